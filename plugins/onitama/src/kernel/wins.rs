//! The attacker's step: which layouts of a row have a move to a loss.

use search_core::retrograde::{Losses, Row};

use super::lanes::group_width;
use super::loops::{Merge, Retract};
use super::{CHANGED, LaneKernel, Scratch, aligned, entries, live_lanes, select};
use crate::endgames::deals::{self, ATTACKER, SPARE};
use crate::endgames::subsets::{below, rank};

impl LaneKernel<'_> {
    /// Takes back every step of the attacker that leads to one of `losses`. Each column's sum gets the lost deals.
    pub(super) fn retract(&self, scratch: &mut Scratch, row: Row, losses: &dyn Losses) {
        let (shape, attackers) = self.attackers(row);
        let (defenders, width) = (shape.defenders, group_width(shape));
        let Scratch { columns, column_of, sums, flags, .. } = scratch;

        // Sets that overlap the attackers go to one spare column, which saves a test for each.
        let spare = shape.columns();
        column_of.clear();
        column_of.resize(self.sets(defenders).squares.len(), spare as u16);
        let column_of = column_of.as_mut_slice();
        for (column, &rank) in columns.list(attackers, defenders).iter().enumerate() {
            column_of[usize::from(rank)] = column as u16;
        }
        flags.clear();
        flags.resize(spare + 1, 0);
        let cell_words = self.chosen.stride(shape);
        let (sums, touched) = (aligned(sums, (spare + 1) * cell_words), flags.as_mut_slice());

        let capture_tier = self.game.tier(shape.less_a_defender());
        for shift in self.links.shifts(attackers) {
            let (number, deals) = (rank(shift.next), deals::holding(SPARE, shift.cards));
            let (message, entry_words) = (losses.of(Row { number, ..row }), 1 + shape.layout_words());
            if !message.is_empty() {
                let starts = core::array::from_fn(|attacker| 1 + shift.follow(attacker) * defenders);
                self.chosen.run(shape, Retract { message, entry_words, starts, deals, column_of, sums, touched });
            }

            let Some(tier) = capture_tier else { continue };
            let starts: [usize; 5] = core::array::from_fn(|attacker| shift.follow(attacker) * (defenders - 1));
            let smaller_sets = &self.sets(defenders - 1).squares;
            for (set, lost) in entries(losses.of(Row { tier, number }), shape.less_a_defender().layout_words()) {
                let column = usize::from(column_of[rank(smaller_sets[set] | 1 << shift.to)]);
                touched[column] = 1;
                // The captured piece gets a lane of its own, which stays empty: as the master it is a win in one.
                let captured = below(smaller_sets[set], shift.to);
                let sum = &mut sums[column * cell_words..][..cell_words];
                for place in 0..defenders - 1 {
                    let lane = place + usize::from(place >= captured);
                    for (attacker, start) in starts[..shape.attackers].iter().enumerate() {
                        sum[attacker * width + lane] |= lost[start + place] & deals;
                    }
                }
            }
        }
        sums[spare * cell_words..][..cell_words].fill(0);
    }

    /// Adds the wins that the sums stand for to the row, and says whether any was new.
    pub(super) fn merge(&self, scratch: &mut Scratch, row: Row, words: &mut [u32], notes: &mut [u16]) -> bool {
        let (shape, attackers) = self.attackers(row);
        select(&scratch.flags[..notes.len()], &mut scratch.chosen);
        let (live, sums) = (&live_lanes(shape, attackers), aligned(&mut scratch.sums, 0));
        self.chosen.run(shape, Merge { defenders: shape.defenders, live, columns: &scratch.chosen, sums, words, notes })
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
        let (shape, attackers) = self.attackers(row);
        let (passes, size) = (self.links.passes(ATTACKER, attackers), shape.layout_words());
        let mut any_change = false;
        for (set, lost) in entries(if passes == 0 { &[] } else { losses.of(row) }, size) {
            let column = usize::from(scratch.column_of[set]);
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
