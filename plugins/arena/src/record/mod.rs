//! The record of a game that has been played.

pub(crate) mod history;
mod json;
mod replay;

use search_core::{Player, Rules};

pub use history::History;
pub(crate) use json::{MAX_FILE_SIZE, SavedGame, to_json};
pub(crate) use replay::{file_stem, read_back, try_saving};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The rules say that it is over.
    Finished,
    /// It reached the match's limit on plies, and is a draw.
    PlyCap,
    /// This seat resigned.
    Resigned(Player),
    /// This seat overran its clock.
    OutOfTime(Player),
    /// This seat chose a move that the rules forbid.
    IllegalMove(Player),
    /// This seat's program crashed, or broke its protocol.
    Failed(Player),
    /// It was saved from `play` before its end.
    Unfinished,
}

impl Ending {
    /// The seat that lost by resignation or forfeit.
    pub fn loser(self) -> Option<Player> {
        match self {
            Self::Resigned(who) | Self::OutOfTime(who) | Self::IllegalMove(who) | Self::Failed(who) => Some(who),
            Self::Finished | Self::PlyCap | Self::Unfinished => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::PlyCap => "ply cap",
            Self::Unfinished => "unfinished",
            Self::Resigned(_) => "resigned",
            Self::OutOfTime(_) => "out of time",
            Self::IllegalMove(_) => "illegal move",
            Self::Failed(_) => "failed",
        }
    }
}

/// One game of a match, for [`Game::write_record`](crate::Game::write_record).
#[derive(Clone)]
#[non_exhaustive]
pub struct Record<R: Rules> {
    /// Its place in the match, from 1.
    pub number: u64,
    /// The seed of its opening, which the games of a round share.
    pub seed: u64,
    /// The player in each seat, as typed.
    pub players: Vec<String>,
    /// The position before any move.
    pub start: R::State,
    /// Every move, the random ones of the opening included.
    pub moves: Vec<R::Move>,
    /// The position after them.
    pub end: R::State,
    /// Why there were no more.
    pub ending: Ending,
    /// What each seat got. After a resignation or forfeit, the loser has -1 and the others 1.
    pub payoffs: Vec<i32>,
    /// `start` as it was typed, for games that cannot write a position.
    pub(crate) start_text: Option<String>,
    /// How many of `moves` were made at random.
    pub(crate) opening_plies: usize,
    /// The command's limits on each move, as a player's settings would give them.
    pub(crate) limits: String,
}

impl<R: Rules> Record<R> {
    /// Sets `payoffs` from `end` and `ending`.
    pub(crate) fn set_payoffs(&mut self, rules: &R) {
        let payoff = |who: Player| match self.ending.loser() {
            Some(loser) if loser == who => -1,
            Some(_) => 1,
            None if self.ending != Ending::Finished => 0,
            None => rules.payoff(&self.end, who),
        };
        self.payoffs = (0..rules.players()).map(Player::new).map(payoff).collect();
    }
}
