//! The SIMD kernel of retrograde analysis. It solves a *layout* at a time: the squares of both sides, with up to 25
//! choices of masters in vector lanes, each with the 30 deals of the cards in its bits.
//!
//! A row fixes the pieces of the *attacker*, whose wins are being found, and answers for the positions in which the
//! *defender* is to move against them. All the defender's quiet moves then stay within the row. The attacker's moves
//! lead from row to row and leave the defender's set alone, so they apply to a whole message at once. The board is
//! never rotated.
//!
//! A *message* holds a row's new losses for the rows that can move to it. It is a list of entries in order of rank: the
//! rank of the defender's set, then the layout's lost deals, laid out as in a row. [`PADDING`] follows the last. A row
//! has one *note*, a word of the kernel's own state, for each column: the losses counted there, and [`CHANGED`].
//!
//! In a folded tablebase, a row that is not kept is read through its mirror image. Its wins are mirrored as they are
//! read. Its messages are not: the moves that lead to it are unmade in the mirror, and their sum is mirrored back.

mod lanes;
mod loops;
mod losses;
mod moves;
mod wins;
#[cfg(target_arch = "x86_64")]
mod x86;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use search_core::OutOfMemory;
use search_core::bitboard::Bitboard;
use search_core::retrograde::{Dense, Kernel, Losses, Needs, Row, TableError, Wins};

pub use self::lanes::Instructions;
use self::lanes::{Backend, MAX_BLOCK_WORDS, Portable, group_width};
use self::loops::Mirror;
use self::moves::{Columns, MoveTable, Sets, Shuffles};
use crate::Endgames;
use crate::endgames::combinations::{choose, rank};
use crate::endgames::deals::{self, HandSwap};
use crate::endgames::mirror::file_sum;
use crate::endgames::{PADDING, PieceCounts};
use crate::state::{TEMPLES, turned};

/// In a note: the layout has new wins that the defender's step has not seen. The count of losses is at most 750.
const CHANGED: u16 = 1 << 15;

/// The most that the lookup tables beside [`Sets`] take.
const FIXED_BYTES: usize = 192 << 10;

/// The fast [`Kernel`] for [`Endgames`]. It must be used with the endings that it was made for, and may panic on the
/// rows of others. [`Endgames`] has an example.
///
/// Its lookup tables take at least 64 KiB. A smaller device uses [`Plain`](search_core::retrograde::Plain).
#[doc(alias = "SIMD", alias = "retrograde analysis")]
pub struct LaneKernel<'a> {
    game: &'a Endgames,
    backend: Backend,
    move_table: MoveTable,
    shuffles: Shuffles,
    /// By size, from 1.
    sets: Vec<Sets>,
    hand_swap: Box<HandSwap>,
    /// 0, 1, 2...: every column of any row.
    all_columns: Vec<u16>,
}

impl fmt::Debug for LaneKernel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LaneKernel").field("instructions", &self.backend).finish_non_exhaustive()
    }
}

/// One thread's working memory. It grows on demand, within the bytes that [`Kernel::needs`] declares.
#[derive(Default)]
pub struct Scratch {
    own: RowScratch,
    /// For a row after a capture, or the mirror image.
    other: RowScratch,
    blocks: Vec<u32>,
    /// By rank: 1 or 0.
    wanted: Vec<u8>,
    /// The columns that are worked on, and those that are read for them.
    chosen: Vec<u16>,
    read: Vec<u16>,
}

#[derive(Default)]
struct RowScratch {
    columns: Columns,
    column_of: Vec<u16>,
    /// All zero between calls.
    accumulators: Vec<u32>,
    /// By column: 1 or 0.
    flags: Vec<u8>,
}

impl<'a> LaneKernel<'a> {
    /// The kernel with the fastest instructions that this processor has.
    ///
    /// # Errors
    /// If the allocator refuses the memory for its lookup tables.
    pub fn new(game: &'a Endgames) -> Result<Self, OutOfMemory> {
        let most = game.material().most().0 as usize;
        // The lookup tables are many small vectors, so one trial allocation checks that they will all fit. A piece has
        // at most 24 steps of 6 bytes, and as much again goes to the vectors' growth.
        let bytes = FIXED_BYTES + (1..=most).map(|size| choose(25, size) * size * 2 * (24 * 6 + 24)).sum::<usize>();
        let mut reservation = Vec::<u8>::new();
        reservation.try_reserve_exact(bytes)?;
        drop(core::hint::black_box(reservation));

        let backend = Instructions::available().last().and_then(Backend::new).unwrap_or(Backend::Portable(Portable));
        let move_table = MoveTable::of_attacker(game);
        let sets = (1..=most).map(|size| Sets::new(size, &move_table, game.folds())).collect();
        let all_columns = (0..choose(25, most) as u16).collect();
        Ok(Self { game, backend, move_table, shuffles: Shuffles::new(), sets, hand_swap: HandSwap::new(), all_columns })
    }

    /// The kernel with these instructions instead, or `None` if this processor lacks them.
    #[must_use]
    pub fn with_instructions(self, instructions: Instructions) -> Option<Self> {
        Backend::new(instructions).map(|backend| Self { backend, ..self })
    }

    fn sets(&self, size: usize) -> &Sets {
        &self.sets[size - 1]
    }

    /// The mirror for sets of this size, if the tablebase `is_folded`.
    fn mirror(&self, size: usize, is_folded: bool) -> Option<Mirror<'_>> {
        let deals = self.game.mirror.as_ref().filter(|_| is_folded)?;
        Some(Mirror { sets: self.sets(size), shuffles: &self.shuffles, deals })
    }

    /// The row that holds the row `number` of this many attackers, or its mirror image.
    fn stored_row(&self, attackers: usize, number: usize, is_folded: bool) -> usize {
        if is_folded { self.sets(attackers).kept[number].into() } else { number }
    }

    fn attackers(&self, row: Row) -> (PieceCounts, u32) {
        let counts = self.game.piece_counts(row.tier);
        (counts, self.sets(counts.attackers).squares[row.number])
    }
}

impl Kernel for LaneKernel<'_> {
    type Scratch = Scratch;

    fn needs(&self, tier: usize) -> Needs {
        let counts = self.game.piece_counts(tier);
        let shared = self.sets.iter().map(Sets::bytes).sum::<usize>() + FIXED_BYTES;
        // Blocks and accumulators, and the lists of ranks and flags, whose vectors may have grown to twice their need.
        let block = self.backend.stride(counts);
        let arrays = 2 + usize::from(self.game.folds());
        let scratch = self.sets(counts.defenders).squares.len() * (arrays * 4 * block + 2 * 19);
        Needs::new(counts.columns(), counts.columns() * (1 + counts.layout_words()) + PADDING)
            .with_memory(shared as u64, scratch as u64)
            .reading_own_row()
            .folding()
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
        self.choose_columns(scratch, row, afresh, notes);
        if scratch.chosen.is_empty() {
            return Ok(0);
        }
        self.expand(scratch, row, wins)?;
        Ok(self.gather(scratch, row, notes, message))
    }

    fn find_wins(
        &self,
        scratch: &mut Scratch,
        row: Row,
        losses: &dyn Losses,
        words: &mut [u32],
        notes: &mut [u16],
    ) -> bool {
        self.retract(scratch, row, losses);
        self.merge(scratch, row, words, notes) | self.pass(scratch, row, losses, words, notes)
    }

    /// The losses of a layout were found with the board rotated: in the row of its defenders, with the masters in the
    /// opposite order and the hands exchanged.
    fn mark_losses(&self, scratch: &mut Scratch, row: Row, losses: &dyn Losses, words: &mut [u32]) {
        let (counts, attackers) = self.attackers(row);
        let Some(tier) = self.game.tier(counts.swapped()) else { return };
        let (size, wanted) = (counts.layout_words(), rank(turned(attackers)));
        let ranks = scratch.own.columns.list(attackers, counts.defenders);
        for (&set, layout) in ranks.iter().zip(words.chunks_exact_mut(size)) {
            let number = rank(turned(self.sets(counts.defenders).squares[usize::from(set)]));
            let stored = self.stored_row(counts.defenders, number, losses.is_folded());
            let mirror = self.mirror(counts.attackers, stored != number);
            let entry = mirror.map_or(wanted, |mirror| mirror.image(wanted));
            let Some(lost) = find_entry(losses.of(Row { tier, number: stored }), size, entry as u32) else { continue };
            let lane_in_image = |size: usize, set: usize, lane: usize| {
                self.shuffles.get(self.sets(size).images[set].shuffle).order[lane] as usize
            };
            let lost = |defender: usize, attacker: usize| match mirror {
                None => lost[defender * counts.attackers + attacker],
                Some(mirror) => {
                    let defender = lane_in_image(counts.defenders, number, defender);
                    mirror
                        .deals
                        .apply(lost[defender * counts.attackers + lane_in_image(counts.attackers, wanted, attacker)])
                }
            };
            for (attacker, group) in layout.chunks_mut(counts.defenders).rev().enumerate() {
                for (defender, word) in group.iter_mut().rev().enumerate() {
                    *word |= self.hand_swap.apply(lost(defender, attacker));
                }
            }
        }
    }

    fn reads_any(&self, row: Row, test: &dyn Fn(Row) -> bool) -> bool {
        test(row)
    }

    fn hears_any(&self, row: Row, losses: &dyn Losses) -> bool {
        let (counts, attackers) = self.attackers(row);
        let capture_tier = self.game.tier(counts.less_a_defender());
        let is_folded = losses.is_folded();
        let has_losses = |number| {
            let number = self.stored_row(counts.attackers, number, is_folded);
            capture_tier.iter().chain([&row.tier]).any(|&tier| !losses.of(Row { tier, number }).is_empty())
        };
        self.move_table.moves(attackers).any(|mv| has_losses(rank(mv.next)))
            || self.move_table.passes(deals::ATTACKER, attackers) != 0 && has_losses(row.number)
    }

    /// Wins spread from the defender's temple, so the attackers that are the fewest steps from it come first. Rows with
    /// the same sum of files as well seldom have a move to each other, and lose little by being worked on at once.
    fn order(&self, row: Row) -> u32 {
        let (_, attackers) = self.attackers(row);
        let steps = |square: u32| (square / 5).abs_diff(TEMPLES[0] / 5) + (square % 5).abs_diff(TEMPLES[0] % 5);
        32 * attackers.ones().map(steps).sum::<u32>() + file_sum(attackers)
    }
}

/// The entries of a message about layouts of `words` words: the rank of each one's set, and its lost deals.
fn entries(message: &[u32], words: usize) -> impl Iterator<Item = (usize, &[u32])> {
    let entries = message[..message.len().saturating_sub(PADDING)].chunks_exact(1 + words);
    entries.map(|entry| (entry[0] as usize, &entry[1..]))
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

/// The deals in the lanes of a block that hold positions: not the idle ones, nor those of a master on its temple.
fn live_lanes(counts: PieceCounts, attackers: u32) -> [u32; MAX_BLOCK_WORDS] {
    let mut live = [0; MAX_BLOCK_WORDS];
    for (group, square) in live.chunks_mut(group_width(counts)).zip(attackers.ones()) {
        group[..counts.defenders].fill(if square == TEMPLES[0] { 0 } else { deals::ALL });
    }
    live
}

/// The part of `buffer` from its first cache line on, with a vector to spare after `length` words. If the buffer has
/// to grow for that, it becomes all zeros.
fn aligned(buffer: &mut Vec<u32>, length: usize) -> &mut [u32] {
    if buffer.len() < length + 32 {
        *buffer = alloc::vec![0; length + 32];
    }
    let skipped = buffer.as_ptr().addr().wrapping_neg() % 64 / 4;
    &mut buffer[skipped..]
}

/// Lists the indices of the ones in `flags`.
fn select(flags: &[u8], chosen: &mut Vec<u16>) {
    chosen.clear();
    for (run, flags) in flags.chunks(64).enumerate() {
        let (eights, rest) = flags.as_chunks();
        let last = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
        // The product has the low bit of each byte in its top byte.
        let bits_of = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let bits = eights.iter().rev().fold(last, |bits, &eight| bits << 8 | bits_of(eight));
        chosen.extend(bits.ones().map(|bit| (64 * run) as u16 + bit as u16));
    }
}
