//! Games with dice, cards or any other chance.
//!
//! A game says that it [has chance](crate::Rules::has_chance), and gives the turn to
//! [`Player::CHANCE`](crate::Player::CHANCE) where luck decides. The moves of such a position are its *outcomes*, each
//! as likely as its [weight](crate::Rules::chance_weight). The examples here play this game, `Wager`:
//!
//! ```
//! use core::ops::ControlFlow;
//!
//! use search_core::{ArrayVec, Player, Rules, chance};
//!
//! /// The first player passes, for a draw, or bets on a coin that falls heads three times in four.
//! struct Wager;
//!
//! impl Rules for Wager {
//!     /// The last move.
//!     type State = &'static str;
//!     type Move = &'static str;
//!     type List<T> = ArrayVec<T, 2>;
//!
//!     fn start(&self) -> &'static str {
//!         "start"
//!     }
//!     fn turn(&self, &last: &&'static str) -> Option<Player> {
//!         match last {
//!             "start" => Some(Player::FIRST),
//!             "bet" => Some(Player::CHANCE),
//!             _ => None,
//!         }
//!     }
//!     fn each_move(&self, &last: &&'static str, visit: impl FnMut(&'static str) -> ControlFlow<()>) -> ControlFlow<()> {
//!         match last {
//!             "start" => ["pass", "bet"].into_iter().try_for_each(visit),
//!             "bet" => ["heads", "tails"].into_iter().try_for_each(visit),
//!             _ => ControlFlow::Continue(()),
//!         }
//!     }
//!     fn play(&self, last: &mut &'static str, mv: &'static str) {
//!         *last = mv;
//!     }
//!     fn payoff(&self, &last: &&'static str, who: Player) -> i32 {
//!         let first = i32::from(last == "heads") - i32::from(last == "tails");
//!         if who == Player::FIRST { first } else { -first }
//!     }
//!     fn has_chance(&self) -> bool {
//!         true
//!     }
//!     fn chance_weight(&self, _: &&'static str, outcome: &'static str) -> u32 {
//!         if outcome == "heads" { 3 } else { 1 }
//!     }
//! }
//!
//! assert_eq!(chance::total_weight(&Wager, &"bet"), Ok(4));
//! ```
//!
//! [`AlphaBeta`](crate::AlphaBeta) plays such a game by expectimax, [`Mcts`](crate::Mcts) draws its outcomes, and
//! [`Expectations`] solves it. The solvers, certificates, tablebases and path searches refuse it with
//! [`Stop::Unsupported`](crate::Stop::Unsupported).

mod components;
mod expectations;
mod graph;
mod iteration;
mod odds;

pub use expectations::{Expectations, Expected};
pub(crate) use odds::refuse;
pub use odds::{BadOdds, each_outcome, is_impossible, possible_moves, random_move, sample, total_weight};
