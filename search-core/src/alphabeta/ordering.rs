//! Move ordering: the history heuristic, and picking the best move left.

use alloc::vec::Vec;

use crate::memory::filled;
use crate::{List, OutOfMemory, Player};

/// The history heuristic (Schaeffer, 1983): how often each numbered move has caused a cutoff. One count is kept for
/// each player, and one for each previous move (counter-move history).
#[derive(Debug)]
pub(super) struct History {
    /// Two halves, for the two counts. Each has a power-of-two length, and numbers wrap round in it.
    counts: Vec<i16>,
    mask: usize,
}

impl History {
    const LIMIT: i32 = 1 << 13;
    const LONGEST_HALF: usize = 1 << 15;

    /// Takes at most an eighth of `memory`, and never under four bytes.
    pub(super) fn new(memory: usize) -> Result<Self, OutOfMemory> {
        let half = 1 << (memory / 32).clamp(1, Self::LONGEST_HALF).ilog2();
        Ok(Self { counts: filled(2 * half, || 0)?, mask: half - 1 })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.counts[..])
    }

    pub(super) fn clear(&mut self) {
        self.counts.fill(0);
    }

    /// The counts that apply when `mover` answers the move numbered `previous`.
    #[inline(always)]
    pub(super) fn context(&self, mover: Player, previous: u32) -> Context {
        let by_player = mover.index() * self.mask.div_ceil(2);
        Context { by_player, by_reply: by_player ^ (previous.wrapping_mul(0x9E37_79B9) >> 16) as usize }
    }

    #[inline(always)]
    fn indices(&self, context: Context, number: u32) -> [usize; 2] {
        let number = number as usize;
        [(context.by_player ^ number) & self.mask, ((context.by_reply ^ number) & self.mask) + self.mask + 1]
    }

    /// From -512 to 512.
    #[inline(always)]
    pub(super) fn score(&self, context: Context, number: u32) -> i32 {
        let [general, reply] = self.indices(context, number).map(|index| i32::from(self.counts[index]));
        (general + reply) >> 5
    }

    /// Moves the counts towards the limit on the side of `bonus`, the more slowly the nearer they are.
    #[inline(always)]
    pub(super) fn update(&mut self, context: Context, number: u32, bonus: i32) {
        for index in self.indices(context, number) {
            let count = i32::from(self.counts[index]);
            self.counts[index] = (count + bonus - count * bonus.abs() / Self::LIMIT) as i16;
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Context {
    by_player: usize,
    by_reply: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate<M> {
    pub mv: M,
    /// Its index in the generator's order.
    pub index: u16,
    pub rank: i32,
}

/// Moves the first best candidate from `next` on to `next`, and keeps the order of the rest. Most nodes need only the
/// first few, so nothing is sorted.
#[inline(always)]
pub(super) fn pick_next<M: Copy>(candidates: &mut impl List<Candidate<M>>, next: usize) {
    let rest = &mut candidates[next..];
    let (mut best, mut best_rank) = (0, i32::MIN);
    for (index, candidate) in rest.iter().enumerate() {
        (best, best_rank) =
            core::hint::select_unpredictable(candidate.rank > best_rank, (index, candidate.rank), (best, best_rank));
    }
    if best > 0 {
        let mut carried = rest[best];
        rest[..=best].iter_mut().for_each(|candidate| core::mem::swap(candidate, &mut carried));
    }
}
