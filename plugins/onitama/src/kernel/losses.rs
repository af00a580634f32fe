//! The defender's step: which layouts of a row leave it no move but into a win.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::retrograde::{Row, TableError, Wins};

use super::lanes::{Lanes, Work, stride};
use super::{CHANGED, LaneKernel, PADDING, Scratch, aligned, group, live_lanes, select};
use crate::endgames::subsets::{below, rank};
use crate::endgames::{Shape, deals};

pub(super) struct FindLosses<'a> {
    pub(super) kernel: &'a LaneKernel<'a>,
    pub(super) scratch: &'a mut Scratch,
    pub(super) row: Row,
    pub(super) afresh: bool,
    pub(super) wins: &'a mut dyn Wins,
    pub(super) notes: &'a mut [u16],
    pub(super) message: &'a mut Vec<u32>,
}

impl Work for FindLosses<'_> {
    type Output = Result<u64, TableError>;

    #[inline(always)]
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) -> Self::Output {
        let Self { kernel, scratch, row, afresh, wins, notes, message } = self;
        let (shape, attackers) = kernel.attackers(row);
        let (sets, defenders) = (kernel.sets(shape.defenders), shape.defenders);
        let stride = stride::<L>(G, A);
        let Scratch { columns, other_columns, cells, flags, chosen, .. } = scratch;
        let ranks = columns.list(attackers, defenders);

        // Only a layout with a move to a changed one can have a new loss. Past a point, most have.
        let mut count = select(chosen, notes.iter().map(|note| note & CHANGED != 0));
        notes.iter_mut().for_each(|note| *note &= !CHANGED);
        if afresh || count > notes.len() / 6 {
            count = select(chosen, notes.iter().map(|_| true));
        } else {
            flags.clear();
            flags.resize(sets.squares.len(), false);
            for &column in &chosen[..count] {
                for &origin in sets.origins.get(ranks[usize::from(column)].into()) {
                    flags[usize::from(origin)] = true;
                }
            }
            count = select(chosen, ranks.iter().map(|&rank| flags[usize::from(rank)]));
        }

        // A cell for each set that the defender can reach, captures included, with the deals that are not yet won.
        let cells = aligned(cells, sets.squares.len() * stride);
        let own = wins.of(row)?;
        for (column, &rank) in ranks.iter().enumerate() {
            let cell = &mut cells[usize::from(rank) * stride..][..G * A];
            fill_cell::<G, A>(cell, own, column * A * defenders, defenders, A);
        }
        let lower = Shape::less_an_attacker(shape);
        for (captured, square) in attackers.ones().enumerate() {
            let left = attackers ^ 1 << square;
            let words = match kernel.game.tier(lower) {
                Some(tier) => wins.of(Row { tier, number: rank(left) })?,
                None => &[],
            };
            let ranks = other_columns.list(left, defenders);
            // A row's columns are numbered as the sets of a smaller board are.
            for &column in sets.holders.get(square as usize - below(left, square)) {
                let Some(&rank) = ranks.get(usize::from(column)) else { break };
                let cell = &mut cells[usize::from(rank) * stride..][..G * A];
                fill_cell::<G, A>(cell, words, usize::from(column) * (A - 1) * defenders, defenders, captured);
            }
        }

        let live = live_lanes::<G>(attackers, defenders);
        let (start, entry) = (message.len(), 1 + A * defenders);
        message.resize(start + count * entry + PADDING, 0);
        let out = &mut message[start..];
        let (mut written, mut found) = (0, 0);
        for &column in &chosen[..count] {
            let set = usize::from(ranks[usize::from(column)]);
            let arrivals = group::<G>(&sets.arrivals, set * defenders);
            let mut lost = lanes.gather::<G, A>(&arrivals, cells, sets.hops.get(set), &kernel.steps);
            for (word, live) in lost[..stride].iter_mut().zip(live) {
                *word = !deals::before_defender(*word & deals::ALL) & live;
            }
            if sets.passes[set] != 0 {
                for (word, cell) in lost[..G * A].iter_mut().zip(&cells[set * stride..]) {
                    *word &= !(deals::before_defender(cell & deals::ALL) & sets.passes[set]);
                }
            }

            // Losses only ever grow, so their number tells whether there is a new one.
            let pairs = lost[..G * A].as_chunks().0.iter();
            let losses = pairs.map(|&[low, high]| (u64::from(high) << 32 | u64::from(low)).count_ones()).sum::<u32>();
            let new = losses as u16 - core::mem::replace(&mut notes[usize::from(column)], losses as u16);
            let slot = &mut out[written..written + entry + PADDING];
            slot[0] = set as u32;
            for attacker in 0..A {
                slot[1 + attacker * defenders..][..G].copy_from_slice(&lost[attacker * G..][..G]);
            }
            written += entry * usize::from(new != 0);
            found += u64::from(new);
        }
        message.truncate(if written == 0 { start } else { start + written + PADDING });
        Ok(found)
    }
}

/// Makes a cell of the complement of the layout at `start`. If the attacker at `captured` is gone, the layout lacks its
/// group; where it was the master, the defender has won.
#[inline(always)]
fn fill_cell<const G: usize, const A: usize>(
    cell: &mut [u32],
    words: &[u32],
    start: usize,
    defenders: usize,
    captured: usize,
) {
    for (attacker, lanes) in cell.as_chunks_mut::<G>().0[..A].iter_mut().enumerate() {
        let place = attacker - usize::from(attacker > captured);
        *lanes =
            if attacker == captured { [!0; G] } else { group::<G>(words, start + place * defenders).map(|won| !won) };
    }
}
