//! Reads certificates of version 1.

use alloc::string::String;
use alloc::vec::Vec;

use super::format::{Fields, MAGIC, MAX_STRATEGIES, MAX_TEXT_BYTES, VERSION, damaged};
use super::{Certificate, Edge, FormatError, Strategy};
use crate::OutOfMemory;
use crate::memory::try_push;

impl Certificate {
    /// Reads a saved certificate of version 1, without checking what it claims.
    ///
    /// Whatever the bytes hold or declare, this allocates no more than their length and 16 KiB.
    ///
    /// ```
    /// use search_core::proof::{Certificate, FormatError};
    ///
    /// let bytes = Certificate::default().to_bytes()?;
    /// assert!(Certificate::from_bytes(&bytes).is_ok());
    /// assert!(matches!(Certificate::from_bytes(&bytes[..bytes.len() - 1]), Err(FormatError::Damaged { .. })));
    /// assert_eq!(Certificate::from_bytes(b"a text"), Err(FormatError::NotACertificate));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes are cut short, altered or in a newer format, or the allocator refuses.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(MAGIC) {
            return Err(FormatError::NotACertificate);
        }
        let mut reader = Reader { bytes, offset: MAGIC.len() };
        reader.version(VERSION)?;
        let game = reader.identity()?;
        let position = reader.text("the root position")?;
        let mut strategies = Vec::new();
        for _ in 0..reader.count("the number of strategies", MAX_STRATEGIES)? {
            try_push(&mut strategies, reader.strategy()?)?;
        }

        reader.end(crc32fast::hash(&bytes[..reader.offset]))?;
        if reader.offset != bytes.len() {
            return Err(damaged(reader.offset, "the file", "goes on after its checksum"));
        }
        Ok(Self { game, position, strategies })
    }
}

impl Strategy {
    /// The edges of each position, in order.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// # use search_core::{Budget, Rules};
    /// # use search_core::{Solver, certify};
    /// # let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// # let certificate = certify(&mut solver, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// // The winner's one move at the start, and then all three replies.
    /// let edges: Vec<usize> = certificate.strategies[0].iter().map(|edges| edges.len()).collect();
    /// assert_eq!(edges[..2], [1, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[allow(clippy::missing_panics_doc, reason = "only `push` and the reader make the bytes, as whole positions")]
    pub fn iter(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = Edge> + Clone> {
        let mut reader = Reader { bytes: &self.bytes, offset: 0 };
        const WHOLE: &str = "a strategy holds whole positions";
        (0..self.positions).map(move |_| {
            let (count, mut edges) = reader.position().expect(WHOLE);
            (0..count).map(move |_| edges.edge().expect(WHOLE))
        })
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Fields for Reader<'_> {
    fn offset(&self) -> usize {
        self.offset
    }

    #[inline]
    fn array<const N: usize>(&mut self, field: &'static str) -> Result<[u8; N], FormatError> {
        let rest = &self.bytes[self.offset..];
        let array = rest.first_chunk().ok_or(damaged(self.offset, field, "is cut off by the end of the file"))?;
        self.offset += N;
        Ok(*array)
    }

    #[inline]
    fn may_hold(&self, bytes: usize) -> bool {
        bytes <= self.bytes.len() - self.offset
    }

    fn text(&mut self, field: &'static str) -> Result<String, FormatError> {
        let length = self.count(field, MAX_TEXT_BYTES)?;
        let start = self.offset;
        self.offset += length;
        String::from_utf8(self.copy_from(start)?).map_err(|_| damaged(start, field, "is not UTF-8"))
    }
}

impl Reader<'_> {
    /// The bytes that have been read since `start`.
    fn copy_from(&self, start: usize) -> Result<Vec<u8>, OutOfMemory> {
        let (read, mut copy) = (&self.bytes[start..self.offset], Vec::new());
        copy.try_reserve_exact(read.len())?;
        copy.extend_from_slice(read);
        Ok(copy)
    }

    #[inline]
    fn edge(&mut self) -> Result<Edge, FormatError> {
        Ok(Edge::new(self.number("a move")?, self.number("a move's target")?.checked_sub(1)))
    }

    /// Skips a position. Returns the number of its edges, and a reader at the first.
    #[inline]
    fn position(&mut self) -> Result<(usize, Self), FormatError> {
        let count = self.count("the number of moves", usize::MAX)?;
        let first = *self;
        (0..count).try_for_each(|_| self.edge().map(drop))?;
        Ok((count, first))
    }

    fn strategy(&mut self) -> Result<Strategy, FormatError> {
        let claim = self.claim()?;
        let positions = self.count("the number of positions", usize::MAX)? as u32;
        let start = self.offset;
        (0..positions).try_for_each(|_| self.position().map(drop))?;
        Ok(Strategy { claim, positions, bytes: self.copy_from(start)? })
    }
}
