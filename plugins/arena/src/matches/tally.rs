//! The results of a match so far, with the rounds that only repeat earlier games told apart.

use std::collections::HashSet;
use std::time::Duration;

use super::standings::Standing;
use crate::Ending;

/// The most games that are remembered, to find those that repeat them.
const MAX_REMEMBERED: usize = 3_000_000;

/// What a match keeps of a game.
#[derive(Clone)]
pub(crate) struct GameResult {
    pub number: u64,
    /// The player in each seat, as an index into the list of players.
    pub seating: Vec<usize>,
    pub payoffs: Vec<i32>,
    /// See [`Game::amounts`](crate::Game::amounts).
    pub amounts: Option<(&'static str, Vec<f64>)>,
    pub ending: Ending,
    /// What a player that failed did wrong, which a saved game does not keep.
    pub forfeit: Option<String>,
    /// The moves that each seat chose, and the time that they took, which a saved game does not keep.
    pub move_times: Option<Vec<(u64, Duration)>>,
    /// A hash of the seating and of all that followed the opening, by whichever moves that was reached.
    pub key: u64,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub standings: Vec<Standing>,
    pub games: u64,
    pub distinct_games: u64,
    /// Rounds with no new game. They are no evidence, so the intervals and the sequential test leave them out.
    pub repeated_rounds: u64,
    seen: HashSet<u64>,
    /// Whether the round under way has a new game; `None` between rounds.
    round_is_new: Option<bool>,
}

impl Tally {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self { standings: names.map(Standing::new).collect(), ..Self::default() }
    }

    pub(crate) fn add(&mut self, game: &GameResult) {
        for (seat, &player) in game.seating.iter().enumerate() {
            let move_times = game.move_times.as_ref().map(|move_times| move_times[seat]);
            self.standings[player].add(seat, &game.payoffs, game.ending, move_times);
            if let Some((name, amounts)) = &game.amounts {
                self.standings[player].amount.get_or_insert((name, 0.0)).1 += amounts.get(seat).unwrap_or(&0.0);
            }
        }
        let is_new =
            if self.seen.len() < MAX_REMEMBERED { self.seen.insert(game.key) } else { !self.seen.contains(&game.key) };
        self.games += 1;
        self.distinct_games += u64::from(is_new);
        *self.round_is_new.get_or_insert(false) |= is_new;
        if game.number.is_multiple_of(self.standings.len() as u64) {
            self.end_round();
        }
    }

    /// A round counts whole or not at all, since a part of it would favour a seat.
    pub(crate) fn end_round(&mut self) {
        let Some(is_new) = self.round_is_new.take() else { return };
        self.repeated_rounds += u64::from(!is_new);
        self.standings.iter_mut().for_each(|standing| standing.end_round(is_new));
    }
}
