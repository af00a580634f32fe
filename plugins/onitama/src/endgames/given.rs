//! The given bits of a row: the wins in one, and the holes.

use arrayvec::ArrayVec;
use search_core::bitboard::Bitboard;
use search_core::retrograde::Row;

use super::combinations::{BOARD, unrank};
use super::deals::{self, ATTACKER};
use super::{Endgames, PADDING};
use crate::state::TEMPLES;
use crate::{RED, State};

/// A word is given the deals that capture its defending master, and those that bring its attacking master home.
pub(super) struct Given {
    /// For each square that the attackers leave free.
    captures: ArrayVec<u32, 25>,
    /// For each attacker.
    temple_wins: ArrayVec<u32, 5>,
    defenders: usize,
}

impl Given {
    pub(super) fn new(game: &Endgames, row: Row) -> Self {
        let counts = game.piece_counts[row.tier];
        let attackers = unrank(row.number, counts.attackers, 0);
        let mut threats = [0; 25];
        let mut temple_wins = ArrayVec::new();
        for from in attackers.ones() {
            let cards_by_target = game.cards_by_target(from);
            threats.iter_mut().zip(cards_by_target).for_each(|(threat, cards)| *threat |= cards);
            // A student on the temple keeps the master out; a master there has won already, so its index is unused.
            let cards = if attackers & State::temple(RED) == 0 { cards_by_target[TEMPLES[0] as usize] } else { 0 };
            temple_wins.push(if from == TEMPLES[0] { !0 } else { deals::holding(ATTACKER, cards) | !deals::ALL });
        }
        let capture = |square: u32| match square == TEMPLES[1] {
            true => !0,
            false => deals::holding(ATTACKER, threats[square as usize]),
        };
        Self { captures: (BOARD & !attackers).ones().map(capture).collect(), temple_wins, defenders: counts.defenders }
    }

    pub(super) fn fill(&self, words: &mut [u32]) {
        let fill = [Self::all::<1>, Self::all::<2>, Self::all::<3>, Self::all::<4>, Self::all::<5>];
        fill[self.defenders - 1](self, words);
        words.iter_mut().rev().take(PADDING).for_each(|word| *word = !0);
    }

    /// Fills the layouts of these ascending columns, and writes for each the number of bits before it that are not
    /// given.
    pub(super) fn fill_columns(&self, columns: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        let fill = [Self::some::<1>, Self::some::<2>, Self::some::<3>, Self::some::<4>, Self::some::<5>];
        fill[self.defenders - 1](self, columns, words, ranks);
    }

    fn all<const DEFENDERS: usize>(&self, words: &mut [u32]) {
        let mut layouts = words.as_chunks_mut::<DEFENDERS>().0.chunks_exact_mut(self.temple_wins.len());
        self.each_run(|squares: [usize; DEFENDERS], length| {
            let mut lanes = squares.map(|square| self.captures[square]);
            for (&capture, layout) in self.captures[..length].iter().zip(&mut layouts) {
                lanes[0] = capture;
                self.fill_layout(lanes, layout);
            }
        });
    }

    fn some<const DEFENDERS: usize>(&self, columns: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        // A layout's open bits are a sum over its defenders' squares, so those of a run follow from prefix sums.
        let (mut open, mut open_below) = ([0; 25], [0; 26]);
        for (square, capture) in self.captures.iter().enumerate() {
            open[square] = self.temple_wins.iter().map(|temple_win| (capture | temple_win).count_zeros()).sum();
            open_below[square + 1] = open_below[square] + open[square];
        }
        let (groups, attackers) = (words.as_chunks_mut::<DEFENDERS>().0, self.temple_wins.len());
        let (mut next, mut first, mut rank) = (0, 0, 0);
        self.each_run(|squares: [usize; DEFENDERS], length| {
            let others: u32 = squares[1..].iter().map(|&square| open[square]).sum();
            while let Some(column) = columns.get(next).map(|&column| usize::from(column))
                && column < first + length
            {
                let (lowest, mut lanes) = (column - first, squares.map(|square| self.captures[square]));
                lanes[0] = self.captures[lowest];
                self.fill_layout(lanes, &mut groups[column * attackers..][..attackers]);
                ranks[next] = rank + open_below[lowest] + lowest as u32 * others;
                next += 1;
            }
            rank += open_below[length] + length as u32 * others;
            first += length;
        });
    }

    #[inline(always)]
    fn fill_layout<const DEFENDERS: usize>(&self, captures: [u32; DEFENDERS], layout: &mut [[u32; DEFENDERS]]) {
        for (group, temple_win) in layout.iter_mut().zip(&self.temple_wins) {
            *group = captures.map(|capture| capture | temple_win);
        }
    }

    /// Steps through the combinations of free squares in rank order, a *run* at a time: those that differ only in the
    /// lowest square. `visit` is given the first of each run, and its length.
    #[inline(always)]
    fn each_run<const DEFENDERS: usize>(&self, mut visit: impl FnMut([usize; DEFENDERS], usize)) {
        let mut combination: [usize; DEFENDERS] = core::array::from_fn(|piece| piece);
        loop {
            let limit = |piece: usize| combination.get(piece + 1).copied().unwrap_or(self.captures.len());
            visit(combination, limit(0));
            let Some(advanced) = (1..DEFENDERS).find(|&piece| combination[piece] + 1 < limit(piece)) else { return };
            combination[advanced] += 1;
            (1..advanced).for_each(|piece| combination[piece] = piece);
        }
    }
}
