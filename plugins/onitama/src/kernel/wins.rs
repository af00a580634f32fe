//! The attacker's step: which layouts of a row have a move to a loss.

use search_core::retrograde::{Losses, Row};

use super::lanes::{Lanes, MOST_WORDS, Work};
use super::{CHANGED, LaneKernel, Scratch, aligned, entries, group, live_lanes, select};
use crate::endgames::deals::{self, ATTACKER, SPARE};
use crate::endgames::subsets::{below, rank};

pub(super) struct FindWins<'a> {
    pub(super) kernel: &'a LaneKernel<'a>,
    pub(super) scratch: &'a mut Scratch,
    pub(super) row: Row,
    pub(super) losses: &'a dyn Losses,
    pub(super) words: &'a mut [u32],
    pub(super) notes: &'a mut [u16],
}

impl Work for FindWins<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, _: L) -> bool {
        let Self { kernel, scratch, row, losses, words, notes } = self;
        let (shape, attackers) = kernel.attackers(row);
        let defenders = shape.defenders;
        let Scratch { columns, column_of, sums, flags, chosen, .. } = scratch;

        // Sets that overlap the attackers go to one spare column, which saves a test for each.
        let spare = notes.len();
        column_of.clear();
        column_of.resize(kernel.sets(defenders).squares.len(), spare as u16);
        for (&rank, column) in columns.list(attackers, defenders).iter().zip(0..=u16::MAX) {
            column_of[usize::from(rank)] = column;
        }
        flags.clear();
        flags.resize(spare + 1, false);
        let sums = aligned(sums, (spare + 1) * G * A).as_chunks_mut::<G>().0.as_chunks_mut::<A>().0;

        let capture_tier = kernel.game.tier(shape.less_a_defender());
        for shift in kernel.links.shifts(attackers) {
            let (number, deals) = (rank(shift.next), deals::holding(SPARE, shift.cards));
            let starts: [usize; A] = core::array::from_fn(|attacker| 1 + shift.follow(attacker) * defenders);
            for entry in entries(losses.of(Row { number, ..row }), A * defenders) {
                let column = usize::from(column_of[entry[0] as usize]);
                flags[column] = true;
                let mut sum = sums[column];
                for (lanes, start) in sum.iter_mut().zip(starts) {
                    let lost = &entry[start..][..G];
                    *lanes = core::array::from_fn(|lane| lanes[lane] | lost[lane] & deals);
                }
                sums[column] = sum;
            }

            let Some(tier) = capture_tier else { continue };
            for entry in entries(losses.of(Row { tier, number }), A * (defenders - 1)) {
                let left = kernel.sets(defenders - 1).squares[entry[0] as usize];
                let column = usize::from(column_of[rank(left | 1 << shift.to)]);
                flags[column] = true;
                // The captured piece gets a lane of its own, which stays empty: as the master it is a win in one.
                let captured = below(left, shift.to);
                for (attacker, lanes) in sums[column].iter_mut().enumerate() {
                    let lost = &entry[1 + shift.follow(attacker) * (defenders - 1)..][..defenders - 1];
                    for (place, lost) in lost.iter().enumerate() {
                        lanes[(place + usize::from(place >= captured)) % G] |= lost & deals;
                    }
                }
            }
        }

        let live = live_lanes::<G>(attackers, defenders);
        let count = select(chosen, flags[..spare].iter().copied());
        let mut any_change = false;
        for &column in &chosen[..count] {
            let column = usize::from(column);
            let mut won = [0; MOST_WORDS];
            for ((won, sum), live) in won.iter_mut().zip(sums[column].as_flattened()).zip(live) {
                *won = deals::before_attacker(*sum) & live;
            }
            sums[column] = [[0; G]; A];
            let changed = add_layout::<G, A>(words, column * A * defenders, defenders, &won);
            notes[column] |= CHANGED * u16::from(changed);
            any_change |= changed;
        }
        sums[spare] = [[0; G]; A];

        let passes = kernel.links.passes(ATTACKER, attackers);
        if passes != 0 {
            for entry in entries(losses.of(row), A * defenders) {
                let column = usize::from(column_of[entry[0] as usize]);
                for (word, &lost) in words[column * A * defenders..][..A * defenders].iter_mut().zip(&entry[1..]) {
                    let new = deals::before_attacker(lost) & passes & !*word;
                    *word |= new;
                    notes[column] |= CHANGED * u16::from(new != 0);
                    any_change |= new != 0;
                }
            }
        }
        any_change
    }
}

/// ORs a cell, whose idle lanes are zero, into the layout at `start`. Says whether any bit was new.
#[inline(always)]
fn add_layout<const G: usize, const A: usize>(words: &mut [u32], start: usize, defenders: usize, cell: &[u32]) -> bool {
    let old: [[u32; G]; A] = core::array::from_fn(|attacker| group(words, start + attacker * defenders));
    let mut new = [0; G];
    // Groups overlap, so all are read first and then written in order: each mends the idle lanes of the last.
    for (attacker, old) in old.iter().enumerate() {
        let won = &cell[attacker * G..][..G];
        new = core::array::from_fn(|lane| new[lane] | won[lane] & !old[lane]);
        let merged: [u32; G] = core::array::from_fn(|lane| old[lane] | won[lane]);
        let rest = &mut words[start + attacker * defenders..];
        match rest.first_chunk_mut() {
            Some(lanes) => *lanes = merged,
            None => rest.copy_from_slice(&merged[..rest.len()]),
        }
    }
    new != [0; G]
}
