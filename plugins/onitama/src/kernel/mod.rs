//! Solves endings a layout at a time: up to 25 choices of masters in vector lanes, each with 30 deals in its bits.
//!
//! A row has the attacker's pieces fixed, and answers for the positions in which the *defender* is to move against
//! them. All the defender's quiet moves then stay within the row. The attacker's moves lead from row to row and leave
//! the defender's set alone, so they apply to a whole message at once. The board is never turned.
//!
//! A message is a list of entries in order of rank: the rank of the defender's set, then the layout's lost deals, laid
//! out as in a row. A row has one note for each column: the losses counted there, and [`CHANGED`].

mod lanes;
mod losses;
mod moves;
mod wins;
#[cfg(target_arch = "x86_64")]
mod x86;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use search_core::bitboard::Bitboard;
use search_core::retrograde::{Kernel, Losses, Needs, Row, TableError, Wins};

pub use self::lanes::Instructions;
use self::lanes::{Chosen, MOST_WORDS, Portable};
use self::losses::FindLosses;
use self::moves::{Columns, Links, Sets, Steps};
use self::wins::FindWins;
use crate::Endgames;
use crate::endgames::Shape;
use crate::endgames::deals::{self, HandSwap};
use crate::endgames::subsets::rank;
use crate::state::{GOALS, turned};

/// In a note: the layout has new wins that the defender's step has not seen. The count of losses is at most 750.
const CHANGED: u16 = 1 << 15;

/// The words after a message's last entry, so that every group can be read as a whole vector.
const PADDING: usize = 8;

/// The fast [`Kernel`] for [`Endgames`]. It must be used with the endings that it was made for.
pub struct LaneKernel<'a> {
    game: &'a Endgames,
    chosen: Chosen,
    links: Links,
    steps: Steps,
    /// By size, from 1.
    sets: Vec<Sets>,
    hand_swap: Box<HandSwap>,
}

impl fmt::Debug for LaneKernel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LaneKernel").field("instructions", &self.chosen).finish_non_exhaustive()
    }
}

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch {
    columns: Columns,
    other_columns: Columns,
    column_of: Vec<u16>,
    cells: Vec<u32>,
    /// All zero between calls.
    sums: Vec<u32>,
    flags: Vec<bool>,
    chosen: Vec<u16>,
}

impl<'a> LaneKernel<'a> {
    /// The kernel with the fastest instructions that this processor has.
    pub fn new(game: &'a Endgames) -> Self {
        let fastest = Instructions::available().last().and_then(Chosen::new);
        Self::using(game, fastest.unwrap_or(Chosen::Portable(Portable)))
    }

    /// The kernel with these instructions, or `None` if this processor lacks them.
    pub fn with_instructions(game: &'a Endgames, instructions: Instructions) -> Option<Self> {
        Chosen::new(instructions).map(|chosen| Self::using(game, chosen))
    }

    fn using(game: &'a Endgames, chosen: Chosen) -> Self {
        let links = Links::of_attacker(game);
        let most = game.material().tiers().map(|(pieces, _)| pieces).max().unwrap_or(1);
        let sets = (1..=most).map(|size| Sets::new(size, &links)).collect();
        Self { game, chosen, links, steps: Steps::new(), sets, hand_swap: HandSwap::new() }
    }

    fn sets(&self, size: usize) -> &Sets {
        &self.sets[size - 1]
    }

    fn attackers(&self, row: Row) -> (Shape, u32) {
        let shape = self.game.shape(row.tier);
        (shape, self.sets(shape.attackers).squares[row.number])
    }
}

impl Kernel for LaneKernel<'_> {
    type Scratch = Scratch;

    fn needs(&self, tier: usize) -> Needs {
        let shape = self.game.shape(tier);
        let shared = self.sets.iter().map(Sets::bytes).sum::<usize>() + (96 << 10);
        // Cells and sums, and the lists of ranks and flags, whose vectors may have grown to twice their need.
        let cell = (shape.attackers * if shape.defenders > 4 { 8 } else { 4 }).next_multiple_of(16);
        let scratch = self.sets(shape.defenders).squares.len() * (2 * 4 * cell + 2 * 13);
        Needs::new(shape.columns(), shape.columns() * (1 + shape.layout_words()) + PADDING)
            .with_memory(shared as u64, scratch as u64)
    }

    fn find_losses(
        &self,
        scratch: &mut Scratch,
        row: Row,
        afresh: bool,
        wins: &mut dyn Wins,
        notes: &mut [u16],
        message: &mut Vec<u32>,
    ) -> Result<u64, TableError> {
        let Shape { attackers, defenders } = self.game.shape(row.tier);
        self.chosen.run(attackers, defenders, FindLosses { kernel: self, scratch, row, afresh, wins, notes, message })
    }

    fn find_wins(
        &self,
        scratch: &mut Scratch,
        row: Row,
        losses: &dyn Losses,
        words: &mut [u32],
        notes: &mut [u16],
    ) -> bool {
        let Shape { attackers, defenders } = self.game.shape(row.tier);
        self.chosen.run(attackers, defenders, FindWins { kernel: self, scratch, row, losses, words, notes })
    }

    /// The losses of a layout were found with the board turned: in the row of its defenders, with the masters in the
    /// opposite order and the hands exchanged.
    fn mark_losses(&self, scratch: &mut Scratch, row: Row, losses: &dyn Losses, words: &mut [u32]) {
        let (shape, attackers) = self.attackers(row);
        let Some(tier) = self.game.tier(shape.swapped()) else { return };
        let (size, wanted) = (shape.layout_words(), rank(turned(attackers)) as u32);
        for (&set, layout) in scratch.columns.list(attackers, shape.defenders).iter().zip(words.chunks_mut(size)) {
            let number = rank(turned(self.sets(shape.defenders).squares[usize::from(set)]));
            let Some(lost) = find_entry(losses.of(Row { tier, number }), size, wanted) else { continue };
            for (attacker, group) in layout.chunks_mut(shape.defenders).rev().enumerate() {
                for (defender, word) in group.iter_mut().rev().enumerate() {
                    *word |= self.hand_swap.apply(lost[defender * shape.attackers + attacker]);
                }
            }
        }
    }

    fn reads_any(&self, row: Row, test: &dyn Fn(Row) -> bool) -> bool {
        test(row)
    }

    fn hears_any(&self, row: Row, losses: &dyn Losses) -> bool {
        let (shape, attackers) = self.attackers(row);
        let capture_tier = self.game.tier(shape.less_a_defender());
        let has_news =
            |number| capture_tier.iter().chain([&row.tier]).any(|&tier| !losses.of(Row { tier, number }).is_empty());
        self.links.shifts(attackers).any(|shift| has_news(rank(shift.next)))
            || self.links.passes(deals::ATTACKER, attackers) != 0 && has_news(row.number)
    }
}

/// The entries of a message about layouts of `words` words, each with [`PADDING`] more words that may be read.
#[inline(always)]
fn entries(message: &[u32], words: usize) -> impl Iterator<Item = &[u32]> {
    let mut rest = message;
    core::iter::from_fn(move || {
        let entry = rest.get(..1 + words + PADDING)?;
        rest = &rest[1 + words..];
        Some(entry)
    })
}

/// The lost deals that a message gives for the set of rank `wanted`.
fn find_entry(message: &[u32], words: usize, wanted: u32) -> Option<&[u32]> {
    let (mut low, mut high) = (0, message.len().checked_sub(PADDING)? / (1 + words));
    while low < high {
        let middle = low.midpoint(high);
        let entry = &message[middle * (1 + words)..][..1 + words];
        match entry[0].cmp(&wanted) {
            core::cmp::Ordering::Less => low = middle + 1,
            core::cmp::Ordering::Equal => return Some(&entry[1..]),
            core::cmp::Ordering::Greater => high = middle,
        }
    }
    None
}

/// `G` words from `start` on, with zeros for any past the end.
#[inline(always)]
fn group<const G: usize>(words: &[u32], start: usize) -> [u32; G] {
    #[cold]
    fn padded<const G: usize>(words: &[u32], start: usize) -> [u32; G] {
        core::array::from_fn(|lane| words.get(start + lane).copied().unwrap_or(0))
    }
    match words.get(start..start + G) {
        Some(lanes) => core::array::from_fn(|lane| lanes[lane]),
        None => padded(words, start),
    }
}

/// The deals in the lanes of a cell that hold positions: not the idle ones, nor those of a master on its goal.
#[inline(always)]
fn live_lanes<const G: usize>(attackers: u32, defenders: usize) -> [u32; MOST_WORDS] {
    let mut live = [0; MOST_WORDS];
    for (group, square) in live.as_chunks_mut::<G>().0.iter_mut().zip(attackers.ones()) {
        group[..defenders].fill(if square == GOALS[0] { 0 } else { deals::ALL });
    }
    live
}

/// `length` words of `buffer` that start on a cache line. Any new ones are zero.
#[inline(always)]
fn aligned(buffer: &mut Vec<u32>, length: usize) -> &mut [u32] {
    if buffer.len() < length + 16 {
        *buffer = alloc::vec![0; length + 16];
    }
    let skipped = buffer.as_ptr().addr().wrapping_neg() % 64 / 4;
    &mut buffer[skipped..skipped + length]
}

/// Lists the places where `wanted` is true at the start of `chosen`, without a branch, and returns their number.
#[inline(always)]
fn select(chosen: &mut Vec<u16>, wanted: impl ExactSizeIterator<Item = bool>) -> usize {
    chosen.resize(wanted.len(), 0);
    let (chosen, mut count) = (chosen.as_mut_slice(), 0);
    for (place, wanted) in wanted.enumerate() {
        chosen[count] = place as u16;
        count += usize::from(wanted);
    }
    count
}
