//! Compressed moves: the rank that the `Predictor` gives each, as that many zero bits and a one, under DEFLATE.

use alloc::vec::Vec;

use super::inflate::{Inflater, Stored};
use super::predict::Predictor;
use super::walk::Choice;
use crate::OutOfMemory;
use crate::memory::try_push;
use crate::proof::{CheckError, Flaw, FormatError};

#[derive(Default)]
pub(super) struct RankWriter {
    predictor: Predictor,
    /// Not yet deflated.
    pub(super) bits: Vec<u8>,
    /// The number of bits.
    written: u64,
}

impl RankWriter {
    /// Appends the move with this `index` among those numbered `legal`.
    pub(super) fn put(
        &mut self,
        index: usize,
        line: &[u32],
        legal: impl Iterator<Item = u32>,
    ) -> Result<(), OutOfMemory> {
        let rank = self.predictor.rank(line, legal)?.take_while(|&other| other != index).count();
        self.predictor.learn(rank)?;
        let one = self.written + rank as u64;
        self.written = one + 1;
        let byte = (one / 8) as usize;
        while self.bits.len() <= byte {
            try_push(&mut self.bits, 0)?;
        }
        self.bits[byte] |= 1 << (one % 8);
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.predictor.bytes() + 3 * self.bits.len()
    }
}

pub(super) struct RankReader {
    predictor: Predictor,
    inflater: Inflater,
    /// The unread bits of a byte, the next one lowest, below a one that marks their end.
    bits: u16,
}

impl RankReader {
    const NO_BITS: u16 = 1;

    pub(super) fn new() -> Result<Self, OutOfMemory> {
        Ok(Self { predictor: Predictor::default(), inflater: Inflater::new()?, bits: Self::NO_BITS })
    }

    /// The index of the next move among those numbered `legal`.
    pub(super) fn next(
        &mut self,
        file: &mut impl Stored,
        line: &[u32],
        legal: impl Iterator<Item = u32>,
    ) -> Result<Choice, CheckError> {
        let mut found = None;
        for (rank, index) in self.predictor.rank(line, legal)?.enumerate() {
            if self.bits == Self::NO_BITS {
                let Some(byte) = self.inflater.next(file)? else { return Ok(Err(Flaw::OutOfMoves)) };
                self.bits = u16::from_le_bytes([byte, 1]);
            }
            let is_one = self.bits % 2 == 1;
            self.bits /= 2;
            if is_one {
                found = Some((rank, index));
                break;
            }
        }
        let Some((rank, index)) = found else { return Ok(Err(Flaw::NoSuchMove)) };
        self.predictor.learn(rank)?;
        Ok(Ok(index))
    }

    /// Whether only the zeros that fill the last byte are left.
    pub(super) fn is_spent(&mut self, file: &mut impl Stored) -> Result<bool, FormatError> {
        Ok(self.bits.is_power_of_two() && self.inflater.next(file)?.is_none())
    }

    pub(super) fn bytes(&self) -> usize {
        self.predictor.bytes() + Inflater::BYTES
    }
}
