//! A bit plane: one bit for each place of a tier, wherever and however its rows are kept.

use alloc::vec::Vec;

use super::allocation::{reserve_exact, reserved};
use super::dense::rank_parts;
use super::folding::Folding;
use super::packing::{pack, packed_words, unpack, unpack_runs};
use super::paged_rows::{PagedRows, RowMut};
use super::{Dense, Row, TableError, Tier, Wins};
use crate::Cpu;

/// The part of a [`Dense`] game that needs no rules, so that most of the builder is compiled only once.
pub(super) trait Numbering: Sync {
    fn all_tiers(&self) -> &[Tier];
    fn fill_given(&self, row: Row, words: &mut [u32]);

    fn fill_given_parts(&self, row: Row, parts: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        self.fill_given(row, words);
        rank_parts(&self.all_tiers()[row.tier], parts, words, ranks);
    }
}

impl<D: Dense> Numbering for D {
    fn all_tiers(&self) -> &[Tier] {
        self.tiers()
    }

    fn fill_given(&self, row: Row, words: &mut [u32]) {
        self.given(row, words);
    }

    fn fill_given_parts(&self, row: Row, parts: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        self.given_parts(row, parts, words, ranks);
    }
}

/// Packs and unpacks the rows of one game.
#[derive(Clone, Copy)]
pub(super) struct Codec<'a> {
    pub game: &'a dyn Numbering,
    pub folding: &'a Folding,
    pub cpu: Cpu,
}

impl<'a> Codec<'a> {
    pub(super) fn tiers(self) -> &'a [Tier] {
        self.game.all_tiers()
    }

    /// The rows of a tier that are kept.
    pub(super) fn rows(self, tier: usize) -> impl Iterator<Item = Row> + Clone + Send + 'a {
        let rows = (0..self.tiers()[tier].rows()).map(move |number| Row { tier, number });
        rows.filter(move |&row| self.folding.keeps(row))
    }

    /// [`rows`](Self::rows), each with exclusive access to it in `stored`.
    pub(super) fn rows_mut(
        self,
        tier: usize,
        stored: &mut PagedRows,
    ) -> impl Iterator<Item = (Row, RowMut<'_>)> + Send {
        self.rows(tier).zip(stored.some_rows_mut(self.rows(tier).map(|row| row.number)))
    }

    pub(super) fn kept_rows(self, tier: usize) -> usize {
        self.folding.kept_rows(tier, self.tiers()[tier].rows())
    }

    pub(super) fn given(self, row: Row, buffer: &mut Vec<u32>) -> &mut [u32] {
        buffer.resize(self.tiers()[row.tier].row_words, 0);
        self.game.fill_given(row, buffer);
        buffer
    }

    pub(super) fn packed_words(self, row: Row, buffer: &mut Vec<u32>) -> usize {
        packed_words(self.cpu, self.given(row, buffer))
    }

    /// Appends the packed form of `words` to `packed`.
    pub(super) fn pack_onto(self, words: &[u32], given: &[u32], packed: &mut Vec<u32>) {
        let start = packed.len();
        packed.resize(start + packed_words(self.cpu, given), 0);
        pack(self.cpu, words, given, &mut packed[start..]);
    }
}

/// One thread's buffers for rows on their way to or from a plane.
pub(super) struct Buffers {
    pub stored: Vec<u32>,
    pub given: Vec<u32>,
    pub words: Vec<u32>,
}

impl Buffers {
    /// Buffers for rows of up to `words`, so that using them allocates nothing.
    pub(super) fn new(words: usize) -> Result<Self, TableError> {
        let row = || reserved(words as u64);
        Ok(Self { stored: row()?, given: row()?, words: row()? })
    }
}

/// Whether a plane's rows have every bit, or are packed: without the [given](Dense::given) bits. A packed plane of
/// zeros therefore stands for just those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Unpacked,
    Packed,
}

/// A row that is not kept has no words.
pub(super) struct Plane {
    pub form: Form,
    pub rows: PagedRows,
}

impl Plane {
    /// The unpacked words of a row.
    pub(super) fn read<'a>(
        &'a self,
        codec: Codec<'_>,
        row: Row,
        buffers: &'a mut Buffers,
    ) -> Result<&'a [u32], TableError> {
        let stored = self.rows.read(row.number, &mut buffers.stored)?;
        if self.form == Form::Unpacked {
            return Ok(stored);
        }
        let words = codec.given(row, &mut buffers.words);
        unpack(codec.cpu, stored, words);
        Ok(words)
    }
}

impl Form {
    /// Lets `change` work on the unpacked words of a row, and returns its answer: whether it changed any.
    pub(super) fn edit(
        self,
        codec: Codec<'_>,
        (row, row_mut): (Row, RowMut<'_>),
        buffers: &mut Buffers,
        change: impl FnOnce(&mut [u32]) -> bool,
    ) -> Result<bool, TableError> {
        let Buffers { stored, given, words } = buffers;
        row_mut.edit(stored, |stored| {
            if self == Self::Unpacked {
                return change(stored);
            }
            codec.given(row, given);
            words.clone_from(given);
            unpack(codec.cpu, stored, words);
            let changed = change(words);
            if changed {
                pack(codec.cpu, words, given, stored);
            }
            changed
        })
    }
}

/// Rows that one thread has unpacked or read from disk, for kernels that return to them.
#[derive(Default)]
pub(super) struct RowCache {
    entries: Vec<(Option<Row>, Vec<u32>)>,
}

impl RowCache {
    /// What the cache may hold, beyond a single row of any size.
    const BYTES: usize = 256 << 10;

    /// How many rows it keeps while these tiers are read.
    pub(super) fn rows<'a>(tiers: impl Iterator<Item = &'a Tier> + Clone) -> usize {
        let longest = tiers.clone().map(Tier::row_words).max().unwrap_or(1);
        (Self::BYTES / 4 / longest).min(tiers.map(Tier::rows).fold(0, usize::saturating_add)).clamp(1, 255)
    }

    /// Forgets every row, as it must whenever a plane changes.
    pub(super) fn reset(&mut self, rows: usize) -> Result<(), TableError> {
        let lacking = rows.saturating_sub(self.entries.len());
        reserve_exact(&mut self.entries, lacking)?;
        self.entries.resize_with(rows, Default::default);
        self.entries.iter_mut().for_each(|(row, _)| *row = None);
        Ok(())
    }
}

/// The planes in use, as one thread's kernel reads them.
pub(super) struct View<'a> {
    pub codec: Codec<'a>,
    pub planes: &'a [Option<Plane>],
    pub buffers: &'a mut Buffers,
    pub cache: &'a mut RowCache,
    /// A row whose plane is not among `planes`, and its words.
    pub visited: Option<(Row, &'a [u32])>,
}

impl<'a> View<'a> {
    fn plane(&self, row: Row) -> Result<&'a Plane, TableError> {
        let fault = match self.planes.get(row.tier) {
            Some(Some(plane)) if self.codec.folding.keeps(row) => return Ok(plane),
            Some(Some(_)) => "a row is read that is not kept",
            _ if self.visited.is_some_and(|(own, _)| own.tier == row.tier) => "a row reads another of its own tier",
            _ => "a move leads to a tier that is neither the partner nor an exit",
        };
        Err(TableError::unsuited(fault, None))
    }
}

impl Wins for View<'_> {
    fn of(&mut self, row: Row) -> Result<&[u32], TableError> {
        if let Some((_, words)) = self.visited.filter(|&(own, _)| own == row) {
            return Ok(words);
        }
        let plane = self.plane(row)?;
        if plane.form == Form::Unpacked && plane.rows.is_resident() {
            return plane.rows.read(row.number, &mut self.buffers.stored);
        }
        let slot = (row.number + 97 * row.tier) % self.cache.entries.len();
        let (held, words) = &mut self.cache.entries[slot];
        if *held != Some(row) {
            let found = plane.read(self.codec, row, self.buffers)?;
            *held = None;
            words.clear();
            reserve_exact(words, found.len())?;
            words.extend_from_slice(found);
            *held = Some(row);
        }
        Ok(words)
    }

    fn parts_of(&mut self, row: Row, parts: &[u16]) -> Result<&[u32], TableError> {
        let Some(plane) = self.plane(row).ok().filter(|plane| plane.form == Form::Packed) else { return self.of(row) };
        let (tier, Buffers { stored, given: ranks, words }) = (&self.codec.tiers()[row.tier], &mut *self.buffers);
        let packed = plane.rows.read(row.number, stored)?;
        words.resize(tier.row_words, 0);
        ranks.resize(parts.len(), 0);
        self.codec.game.fill_given_parts(row, parts, words, ranks);
        unpack_runs(
            self.codec.cpu,
            packed,
            parts.iter().zip(&*ranks).map(|(&part, &rank)| (tier.part(part), rank)),
            words,
        );
        Ok(words)
    }

    fn is_folded(&self) -> bool {
        self.codec.folding.is_folded()
    }
}
