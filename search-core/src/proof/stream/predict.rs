//! Predicts the claimant's moves, for compression. `docs/formats.md` defines it, so it must never change.
//!
//! The writer and the reader both rank the legal moves by what has been played after similar lines. A move's code is
//! its rank, which is mostly 0 and so compresses well.

use alloc::vec::Vec;

use crate::OutOfMemory;
use crate::hash::Map;
use crate::memory::try_push;

#[derive(Default)]
pub(super) struct Predictor {
    scores: Map<(u32, u32), i32>,
    context: u32,
    /// The legal moves, each a negated score, an index and a number, the likeliest first.
    ranked: Vec<(i32, usize, u32)>,
}

impl Predictor {
    /// The indices of the moves with the numbers `legal`, the likeliest after `line` first.
    pub(super) fn rank(
        &mut self,
        line: &[u32],
        legal: impl Iterator<Item = u32>,
    ) -> Result<impl Iterator<Item = usize>, OutOfMemory> {
        self.context = line.last().copied().unwrap_or(0);
        self.ranked.clear();
        for (index, number) in legal.enumerate() {
            try_push(&mut self.ranked, (-self.scores.get(&(self.context, number)).unwrap_or(&0), index, number))?;
        }
        self.ranked.sort_unstable();
        Ok(self.ranked.iter().map(|&(_, index, _)| index))
    }

    /// Records that the move with this rank was played.
    pub(super) fn learn(&mut self, rank: usize) -> Result<(), OutOfMemory> {
        self.scores.try_reserve(1)?;
        *self.scores.entry((self.context, self.ranked[rank].2)).or_default() += 1;
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        3 * self.scores.allocation_size()
    }
}
