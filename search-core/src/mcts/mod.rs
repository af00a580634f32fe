//! Monte Carlo tree search: a player for any [`Rules`](crate::Rules), with any number of players and no evaluator.
//!
//! [`Mcts`] is UCT (Kocsis and Szepesvári, 2006) with RAVE (Gelly and Silver, 2007) and MCTS-Solver (Winands, Björnsson
//! and Saito, 2008), which backs up proven wins and losses. It reuses its tree from move to move, and when its pool is
//! full it prunes the least visited lines. A [`Guide`] adds domain knowledge: priors, pruning, proofs, estimates and
//! better playouts. With `std`, `search_parallel` uses several threads. At a turn of [chance](crate::chance) it draws an
//! outcome, and proves only what every outcome leads to.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).
//!
//! ```
//! # use search_core::doctest::RaceToTen;
//! use search_core::mcts::{Mcts, Proven};
//! use search_core::{Budget, Player, Rules};
//!
//! let decision = Mcts::new(RaceToTen, 1 << 20)?.search(&RaceToTen.start(), &Budget::unlimited().nodes(5_000));
//! assert_eq!((decision.best, decision.proven), (Some(2), Some(Proven::Winner(Player::FIRST))));
//! # Ok::<(), search_core::OutOfMemory>(())
//! ```

mod chance;
mod decision;
mod estimate;
mod guide;
#[cfg(feature = "std")]
mod parallel;
mod policy;
mod proven;
mod search;
mod simulation;
mod stats;
mod tablebase;
mod trace;
mod tree;
mod tuning;

pub use decision::{Decision, MoveStatistics};
pub use guide::{Advice, Guide, Reached, Unguided};
#[cfg(feature = "std")]
pub use parallel::search_parallel;
pub use proven::Proven;
pub use search::Mcts;
pub use trace::Trace;
pub use tuning::Tuning;
