//! Exact solving of two-player, zero-sum games: the outcome or the distance, a best move and the best line.
//!
//! [`Solver`] needs only the [`Rules`](crate::Rules), and takes what else is known of a game through [`Knowledge`].

mod knowledge;
mod memo;
mod packed;
mod search;
mod solution;
mod solver;

pub use knowledge::{Knowledge, RulesOnly};
pub use memo::{ExactKey, Packed, Whole};
pub use solution::{Aim, Solution, Solve};
pub use solver::Solver;
