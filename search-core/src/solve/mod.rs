//! Exact solving of two-player, zero-sum games: the outcome or the distance, a best move and the best line.
//!
//! [`Solver`] needs only the [`Rules`](crate::Rules), and takes what else is known of a game through [`Knowledge`].
//! [`ProofNumberSolver`] takes the same and answers in the same way, but for distance. It is the quicker one where
//! lines differ widely in how many replies they leave, as in connection games.

mod knowledge;
mod listings;
mod memo;
mod packed;
mod proof_numbers;
mod search;
mod solution;
mod solver;

pub use knowledge::{Knowledge, RulesOnly};
pub use memo::{ExactKey, Packed, Whole};
pub use proof_numbers::ProofNumberSolver;
pub use solution::{Aim, Solution, Solve};
pub use solver::Solver;
