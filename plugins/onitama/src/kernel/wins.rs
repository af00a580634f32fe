//! The attacker's step: which layouts of a row have a move to a loss.

use arrayvec::ArrayVec;
use search_core::retrograde::{Losses, Row};

use super::lanes::group_width;
use super::loops::{Merge, Reflect, Retract};
use super::moves::SetMove;
use super::{CHANGED, LaneKernel, RowScratch, Scratch, aligned, entries, live_lanes, select};
use crate::endgames::combinations::{below, rank};
use crate::endgames::deals::{self, ATTACKER, SPARE};
use crate::endgames::mirror::mirrored;

/// Each of five pieces has at most 20 squares to go to.
const MAX_MOVES: usize = 100;

/// The words of accumulators that are worked on at a time: half of a small second-level cache.
const CACHED_WORDS: usize = 1 << 17;

impl LaneKernel<'_> {
    /// Unmoves every step of the attacker that leads to one of `losses`. Each column's accumulator gets the lost deals.
    pub(super) fn retract(&self, scratch: &mut Scratch, row: Row, losses: &dyn Losses) {
        let (counts, attackers) = self.attackers(row);
        let Scratch { own, other, chosen, .. } = scratch;
        self.retract_moves(own, row, self.move_table.moves(attackers), losses);

        let Some(mirror) = self.mirror(counts.defenders, losses.is_folded()) else { return };
        let (sets, image) = (self.sets(counts.attackers), mirrored(attackers));
        let is_dropped = |number: u16| sets.kept[usize::from(number)] != number;
        let mut moves = self.move_table.moves(image).filter(|mv| is_dropped(sets.images[rank(mv.next)].set)).peekable();
        if moves.peek().is_none() {
            return;
        }
        self.retract_moves(other, Row { number: rank(image), ..row }, moves, losses);
        select(&other.flags[..counts.columns()], chosen);
        let order = self.shuffles.get(sets.images[row.number].shuffle).order;
        let reflect = Reflect {
            mirror,
            starts: core::array::from_fn(|attacker| order[attacker] as usize * group_width(counts)),
            columns: chosen,
            ranks: other.columns.last(),
            images: aligned(&mut other.accumulators, 0),
            column_of: &own.column_of,
            accumulators: aligned(&mut own.accumulators, 0),
            touched: &mut own.flags,
        };
        self.backend.run(counts, reflect);
    }

    fn retract_moves(
        &self,
        scratch: &mut RowScratch,
        row: Row,
        moves: impl Iterator<Item = SetMove>,
        losses: &dyn Losses,
    ) {
        let (counts, attackers) = self.attackers(row);
        let (defenders, width) = (counts.defenders, group_width(counts));
        let RowScratch { columns, column_of, accumulators, flags } = scratch;

        // Sets that overlap the attackers go to one spare column, which saves a test for each.
        let spare = counts.columns();
        column_of.clear();
        column_of.resize(self.sets(defenders).squares.len(), spare as u16);
        let column_of = column_of.as_mut_slice();
        for (column, &rank) in columns.list(attackers, defenders).iter().enumerate() {
            column_of[usize::from(rank)] = column as u16;
        }
        flags.clear();
        flags.resize(spare + 1, 0);
        let block_words = self.backend.stride(counts);
        let (accumulators, touched) = (aligned(accumulators, (spare + 1) * block_words), flags.as_mut_slice());

        let (capture_tier, entry_words) = (self.game.tier(counts.less_a_defender()), 1 + counts.layout_words());
        let mut quiet = ArrayVec::<_, MAX_MOVES>::new();
        for mv in moves {
            let (number, deals) = (rank(mv.next), deals::holding(SPARE, mv.cards));
            let message = losses.of(Row { number, ..row });
            if !message.is_empty() {
                quiet.push((message, mv));
            }

            let Some(tier) = capture_tier else { continue };
            let starts: [usize; 5] = core::array::from_fn(|attacker| mv.follow(attacker) * (defenders - 1));
            let smaller_sets = &self.sets(defenders - 1).squares;
            for (set, lost) in entries(losses.of(Row { tier, number }), counts.less_a_defender().layout_words()) {
                let column = usize::from(column_of[rank(smaller_sets[set] | 1 << mv.to)]);
                touched[column] = 1;
                // The captured piece gets a lane of its own, which stays empty: as the master it is a win in one.
                let captured = below(smaller_sets[set], mv.to);
                let accumulator = &mut accumulators[column * block_words..][..block_words];
                for place in 0..defenders - 1 {
                    let lane = place + usize::from(place >= captured);
                    for (attacker, start) in starts[..counts.attackers].iter().enumerate() {
                        accumulator[attacker * width + lane] |= lost[start + place] & deals;
                    }
                }
            }
        }

        // All the messages go through one range of sets before the next, so that its accumulators stay in the cache.
        let range = CACHED_WORDS / block_words;
        for end in (0..column_of.len()).step_by(range).map(|start| (start + range) as u32) {
            for (message, mv) in quiet.iter_mut().filter(|(message, _)| message[0] < end) {
                let starts = core::array::from_fn(|attacker| 1 + mv.follow(attacker) * defenders);
                let deals = deals::holding(SPARE, mv.cards);
                let retract = Retract { message, end, entry_words, starts, deals, column_of, accumulators, touched };
                *message = &message[self.backend.run(counts, retract)..];
            }
        }
        accumulators[spare * block_words..][..block_words].fill(0);
    }

    /// Adds the wins that the accumulators stand for to the row, and says whether any was new.
    pub(super) fn merge(&self, scratch: &mut Scratch, row: Row, words: &mut [u32], notes: &mut [u16]) -> bool {
        let (counts, attackers) = self.attackers(row);
        select(&scratch.own.flags[..notes.len()], &mut scratch.chosen);
        let (live, accumulators) = (&live_lanes(counts, attackers), aligned(&mut scratch.own.accumulators, 0));
        self.backend.run(
            counts,
            Merge { defenders: counts.defenders, live, columns: &scratch.chosen, accumulators, words, notes },
        )
    }

    /// Adds the wins by a forced pass, which leaves the attacker in its row, and says whether any was new.
    pub(super) fn pass(
        &self,
        scratch: &Scratch,
        row: Row,
        losses: &dyn Losses,
        words: &mut [u32],
        notes: &mut [u16],
    ) -> bool {
        let (counts, attackers) = self.attackers(row);
        let (passes, size) = (self.move_table.passes(ATTACKER, attackers), counts.layout_words());
        let mut any_change = false;
        for (set, lost) in entries(if passes == 0 { &[] } else { losses.of(row) }, size) {
            let column = usize::from(scratch.own.column_of[set]);
            for (word, &lost) in words[column * size..].iter_mut().zip(lost) {
                let new = deals::before_attacker(lost) & passes & !*word;
                *word |= new;
                notes[column] |= CHANGED * u16::from(new != 0);
                any_change |= new != 0;
            }
        }
        any_change
    }
}
