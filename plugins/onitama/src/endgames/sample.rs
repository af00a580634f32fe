//! Lists of positions to look up: the deals, and samples for checking a tablebase.

use alloc::vec::Vec;

use search_core::Random;
use search_core::retrograde::Dense;

use super::combinations::{choose, nth, unrank};
use super::{Endgames, PieceCounts};
use crate::{BLUE, Onitama, RED, State};

/// Each kind of position with a forced pass gets at most one part in this many of a tier's sample.
const PASS_SHARE: u64 = 10;

impl Endgames {
    /// The game of each of the 30 deals of the five cards, in order of the names in Red's hand and then in Blue's.
    pub fn deals(&self) -> Vec<Onitama> {
        let cards = |deal| self.assemble([0; 2], 0, deal).cards();
        let mut deals: Vec<_> = (0..30).map(cards).collect();
        deals.sort_by_key(|cards| cards.map(|card| self.rules.deck().name(card)));
        deals.into_iter().map(|deal| self.rules.with_deal(deal)).collect()
    }

    /// `count` different positions, or all if there are fewer, that have no win in one. A tablebase stores only those.
    ///
    /// The tiers come smallest first, with equal shares as far as they can fill them. Forced passes are too rare to be
    /// met by chance, so up to a tenth of a share has the mover [blocked](Onitama::is_blocked), and a tenth the other
    /// side.
    pub fn sample(&self, count: u64, seed: u64) -> impl Iterator<Item = State> {
        let mut tiers = self.piece_counts.clone();
        tiers.sort_by_key(|counts| core::cmp::Reverse(counts.positions()));
        let (mut random, mut left, mut current) = (Random::new(seed), count, None);
        core::iter::from_fn(move || {
            loop {
                if let Some(state) = current.as_mut().and_then(Iterator::next) {
                    left -= 1;
                    return Some(state);
                }
                let counts = tiers.pop()?;
                current = Some(self.sample_tier(counts, left / (tiers.len() as u64 + 1), random.bits()));
            }
        })
    }

    fn sample_tier(&self, counts: PieceCounts, share: u64, seed: u64) -> impl Iterator<Item = State> {
        let length = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        let is_stored = |state: &State| state.winner().is_none() && !self.wins_at_once(state);
        let is_blocked = |state: &State, who| self.rules.is_blocked(state, who);
        let passes = self.with_red_blocked(counts, seed).filter(is_stored);
        let before_passes = self
            .with_red_blocked(counts.swapped(), seed)
            .map(|state| State { mover: BLUE, ..state }.turned())
            .filter(move |state| is_stored(state) && !is_blocked(state, RED));
        let first: u64 =
            self.piece_counts.iter().take_while(|&&tier| tier != counts).map(|tier| tier.positions()).sum();
        let others = scattered(counts.positions(), seed)
            .filter_map(move |index| self.nth(first + index))
            .filter(move |state| is_stored(state) && !is_blocked(state, RED) && !is_blocked(state, BLUE));
        // A tier that the share could exhaust keeps every pass.
        let most = length(if share >= counts.positions() { share } else { share.div_ceil(PASS_SHARE) });
        passes.take(most).chain(before_passes.take(most)).chain(others).take(length(share))
    }

    /// Every placement of a tier's pieces in which Red is to move and blocked, finished games included.
    fn with_red_blocked(&self, counts: PieceCounts, seed: u64) -> impl Iterator<Item = State> {
        let hands: Vec<State> = (0..30).map(|deal| self.assemble([0; 2], 0, deal)).collect();
        let squares = (0..choose(25, counts.attackers)).map(|rank| unrank(rank, counts.attackers, 0));
        let all = squares.flat_map(|reds| hands.iter().map(move |&hand| State { pieces: [reds, 0], ..hand }));
        let blocked: Vec<State> = all.filter(|state| self.rules.is_blocked(state, RED)).collect();
        let (columns, choices) = (counts.columns() as u64, counts.layout_words() as u64);
        scattered(blocked.len() as u64 * columns * choices, seed).map(move |number| {
            let (state, masters) = (blocked[(number / choices / columns) as usize], (number % choices) as usize);
            let reds = state.pieces[0];
            let blues = unrank((number / choices % columns) as usize, counts.defenders, reds);
            let masters = nth(reds, masters / counts.defenders) | nth(blues, masters % counts.defenders);
            State { pieces: [reds, blues], masters, ..state }
        })
    }
}

/// Each number below `size` once. The stride is near the golden section, which spreads any prefix evenly.
fn scattered(size: u64, seed: u64) -> impl Iterator<Item = u64> {
    let is_coprime = |&stride: &u64| {
        let (mut a, mut b) = (size, stride);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a <= 1
    };
    let stride = (((u128::from(size) * 0x9e37_79b9_7f4a_7c15) >> 64) as u64..size).find(is_coprime).unwrap_or(1);
    let first = seed.checked_rem(size);
    core::iter::successors(first, move |number| Some((number + stride) % size).filter(|&next| Some(next) != first))
}
