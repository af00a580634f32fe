//! Exact solving of two-player, zero-sum games: the outcome or the distance, a best move and the best line.
//!
//! [`Solver`] is null-window alpha-beta over a transposition table. It needs only the [`Rules`](crate::Rules), and
//! takes what else is known of a game through [`Knowledge`]. [`ProofNumberSolver`] is depth-first proof-number search
//! (df-pn). It takes the same and answers in the same way, but proves no distances. It is the quicker one where lines
//! differ widely in how many replies they leave, as in connection games.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).
//!
//! ```
//! # use search_core::doctest::RaceToTen;
//! use search_core::solve::{Aim, ProofNumberSolver, Solve, Solver};
//! use search_core::{Budget, Outcome, Rules};
//!
//! let (start, budget) = (RaceToTen.start(), Budget::unlimited().nodes(1_000_000));
//! let mut solver = Solver::new(RaceToTen, 1 << 20)?;
//! let solution = solver.solve(&start, Aim::Distance, &budget);
//! assert_eq!((solution.outcome(), solution.plies(), solution.best), (Some(Outcome::Win), Some(5), Some(2)));
//! assert_eq!(solver.best_line(&start, &budget)?.len(), 5);
//!
//! let mut solver = ProofNumberSolver::new(RaceToTen, 1 << 20)?;
//! assert_eq!(solver.solve_move(&start, 3, Aim::Outcome, &budget).outcome(), Some(Outcome::Loss));
//! # Ok::<(), search_core::Stop>(())
//! ```

#[cfg(feature = "std")]
mod abdada;
mod control;
mod hints;
mod interface;
mod keys;
mod knowledge;
mod move_cache;
mod ordering;
#[cfg(feature = "std")]
mod parallel;
mod playouts;
mod proof_numbers;
mod root;
mod search;
mod solver;
mod subtree_sizes;
mod table_policy;
mod tiny_subtrees;
mod transposition;
mod trial_search;
mod trials;
mod unproven;
#[cfg(feature = "std")]
mod workers;
mod workspace;

pub use hints::MoveHint;
pub use interface::{Aim, Solve};
pub(crate) use keys::Stored;
pub use keys::{ExactKey, Packed, Packed128, Whole};
pub use knowledge::{Knowledge, RulesOnly};
#[cfg(feature = "std")]
pub use parallel::ParallelSolver;
pub use proof_numbers::ProofNumberSolver;
pub use solver::Solver;

pub use crate::solution::Solution;
