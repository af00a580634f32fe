//! The defender's step: which layouts of a row leave it no move but into a win.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::retrograde::{Row, TableError, Wins};

use super::loops::{Expand, Gather};
use super::{CHANGED, LaneKernel, PADDING, RowScratch, Scratch, aligned, live_lanes, select};
use crate::endgames::combinations::{below, rank};
use crate::endgames::mirror::{mirrored, mirrored_square};

/// With at most one column in so many chosen, it pays to find out which blocks they need.
const SPARSE: usize = 8;

impl LaneKernel<'_> {
    /// Lists the columns that may have a new loss: those with a move to a changed one.
    pub(super) fn choose_columns(&self, scratch: &mut Scratch, row: Row, afresh: bool, notes: &mut [u16]) {
        let (counts, attackers) = self.attackers(row);
        let sets = self.sets(counts.defenders);
        let Scratch { own: RowScratch { columns, flags, .. }, wanted, chosen, .. } = scratch;
        let ranks = columns.list(attackers, counts.defenders);
        flags.clear();
        flags.extend(notes.iter().map(|note| u8::from(note & CHANGED != 0)));
        notes.iter_mut().for_each(|note| *note &= !CHANGED);
        select(flags, chosen);
        // Past a point nearly every column has such a move, and finding out costs more than it saves.
        if afresh || chosen.len() > notes.len() / 6 {
            chosen.clear();
            chosen.extend_from_slice(&self.all_columns[..notes.len()]);
            return;
        }
        wanted.clear();
        wanted.resize(sets.squares.len(), 0);
        let wanted = wanted.as_mut_slice();
        for &column in &*chosen {
            for &predecessor in sets.predecessors.get(ranks[usize::from(column)].into()) {
                wanted[usize::from(predecessor)] = 1;
            }
        }
        flags.iter_mut().zip(ranks).for_each(|(flag, &rank)| *flag = wanted[usize::from(rank)]);
        select(flags, chosen);
    }

    /// Makes a block for each set that the defender can reach from the chosen columns, captures included.
    pub(super) fn expand(&self, scratch: &mut Scratch, row: Row, wins: &mut dyn Wins) -> Result<(), TableError> {
        let (counts, attackers) = self.attackers(row);
        let (sets, defenders) = (self.sets(counts.defenders), counts.defenders);
        let Scratch { own, other, blocks, wanted, chosen, read } = scratch;
        let blocks = aligned(blocks, sets.squares.len() * self.backend.stride(counts));
        let (ranks, mut columns) = (own.columns.last(), &self.all_columns[..counts.columns()]);
        let is_sparse = chosen.len() <= columns.len() / SPARSE;
        if is_sparse {
            wanted.clear();
            wanted.resize(sets.squares.len(), 0);
            let wanted = wanted.as_mut_slice();
            for set in chosen.iter().map(|&column| usize::from(ranks[usize::from(column)])) {
                wanted[set] |= u8::from(sets.passes[set] != 0);
                sets.successors.get(set).iter().for_each(|successor| wanted[usize::from(successor.set)] = 1);
            }
            columns = those_with(columns, read, |column| wanted[usize::from(ranks[column])]);
        }
        let starts = core::array::from_fn(|attacker| attacker * defenders);
        let (words, layout_words) = (wins.parts_of(row, columns)?, counts.layout_words());
        self.backend
            .run(counts, Expand { words, layout_words, starts, captured: None, columns, ranks, mirror: None, blocks });

        let lower = counts.less_an_attacker();
        let (tier, is_folded) = (self.game.tier(lower), wins.is_folded());
        for (captured, square) in attackers.ones().enumerate() {
            let left = attackers ^ 1 << square;
            let number = tier.map_or(0, |_| self.stored_row(lower.attackers, rank(left), is_folded));
            let mirror = self.mirror(defenders, number != rank(left));
            let seen = |square| if mirror.is_some() { mirrored_square(square) } else { square };
            let left = if mirror.is_some() { mirrored(left) } else { left };
            let ranks = other.columns.list(left, defenders);
            // A row's columns are numbered as the sets of a smaller board are.
            let containing = sets.containing.get(seen(square) as usize - below(left, seen(square)));
            let mut columns = &containing[..containing.partition_point(|&column| usize::from(column) < ranks.len())];
            if is_sparse {
                let set =
                    |column: usize| mirror.map_or(ranks[column].into(), |mirror| mirror.image(ranks[column].into()));
                columns = those_with(columns, read, |column| wanted[set(column)]);
            }
            let words = match tier.filter(|_| !columns.is_empty()) {
                Some(tier) => wins.parts_of(Row { tier, number }, columns)?,
                None => &[0; PADDING],
            };
            let mut starts = [0; 5];
            for (start, attacker) in starts.iter_mut().zip(attackers.ones()).filter(|&(_, other)| other != square) {
                *start = below(left, seen(attacker)) * defenders;
            }
            let (layout_words, captured) = (lower.layout_words(), Some(captured));
            self.backend.run(counts, Expand { words, layout_words, starts, captured, columns, ranks, mirror, blocks });
        }
        Ok(())
    }

    /// Appends the new losses of the chosen columns to `message`, and returns their number.
    pub(super) fn gather(&self, scratch: &mut Scratch, row: Row, notes: &mut [u16], message: &mut Vec<u32>) -> u64 {
        let (counts, attackers) = self.attackers(row);
        let (sets, defenders) = (self.sets(counts.defenders), counts.defenders);
        let start = message.len();
        message.resize(start + scratch.chosen.len() * (1 + counts.layout_words()) + PADDING, 0);
        let gather = Gather {
            sets,
            shuffles: &self.shuffles,
            defenders,
            live: &live_lanes(counts, attackers),
            blocks: aligned(&mut scratch.blocks, 0),
            columns: &scratch.chosen,
            ranks: scratch.own.columns.last(),
            notes,
            out: &mut message[start..],
        };
        let (written, found) = self.backend.run(counts, gather);
        message.truncate(if written == 0 { start } else { start + written + PADDING });
        found
    }
}

/// The columns whose `flag` is 1 and not 0, as a part of `list`.
fn those_with<'a>(columns: &[u16], list: &'a mut Vec<u16>, flag: impl Fn(usize) -> u8) -> &'a [u16] {
    list.resize(list.len().max(columns.len()), 0);
    let (list, mut length) = (list.as_mut_slice(), 0);
    for &column in columns {
        list[length] = column;
        length += usize::from(flag(column.into()));
    }
    &list[..length]
}
