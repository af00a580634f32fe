//! Predicts the claimant's moves, for compression. `docs/formats.md` defines it, so it must never change.
//!
//! A move tends to serve again where it has just served, above all in answer to the same move. So each has two moving
//! averages of whether it was chosen when it was legal: one over all positions, and one for each previous move.

use alloc::vec::Vec;

use crate::OutOfMemory;
use crate::hash::Map;
use crate::memory::try_push;

/// The latest moves of a line that a token depends on.
const WINDOW: usize = 64;
/// In place of the previous move's token, for the average over all positions.
const ANY: u64 = u64::MAX;

/// A move's number, and how often that came in `line`. In a game like Connect Four this tells the cell from the column.
fn token(number: u32, line: &[u32]) -> u64 {
    let repeats = line[line.len().saturating_sub(WINDOW)..].iter().filter(|&&earlier| earlier == number).count();
    (repeats as u64) << 32 | u64::from(number)
}

#[derive(Default)]
pub(super) struct Predictor {
    /// By the tokens of the previous move and the move.
    weights: Map<(u64, u64), i16>,
    previous: Option<u64>,
    /// The legal moves, each a negated score, an index and a token, the likeliest first.
    ranked: Vec<(i16, usize, u64)>,
}

impl Predictor {
    /// The indices of the moves with the numbers `legal`, the likeliest after `line` first.
    pub(super) fn rank(
        &mut self,
        line: &[u32],
        legal: impl Iterator<Item = u32>,
    ) -> Result<impl Iterator<Item = usize>, OutOfMemory> {
        self.previous = line.split_last().map(|(&last, before)| token(last, before));
        self.ranked.clear();
        for (index, number) in legal.enumerate() {
            let token = token(number, line);
            let score: i16 = self.contexts().filter_map(|context| self.weights.get(&(context, token))).sum();
            try_push(&mut self.ranked, (-score, index, token))?;
        }
        self.ranked.sort_unstable();
        Ok(self.ranked.iter().map(|&(_, index, _)| index))
    }

    /// Records that the move with this rank was played.
    pub(super) fn learn(&mut self, played: usize) -> Result<(), OutOfMemory> {
        for context in self.contexts() {
            self.weights.try_reserve(self.ranked.len())?;
            for (rank, &(_, _, token)) in self.ranked.iter().enumerate() {
                let weight = self.weights.entry((context, token)).or_default();
                *weight += (if rank == played { 256 } else { -256 } - *weight) >> 2;
            }
        }
        Ok(())
    }

    fn contexts(&self) -> impl Iterator<Item = u64> + use<> {
        [ANY].into_iter().chain(self.previous)
    }

    /// The table counts three times, since it holds the old array beside the new while it doubles.
    pub(super) fn bytes(&self) -> usize {
        3 * self.weights.allocation_size()
    }
}
