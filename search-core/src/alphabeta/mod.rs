//! Alpha-beta search for two-player, zero-sum games: iterative deepening over principal variation search.
//!
//! [`AlphaBeta`] has a transposition table, killer and history ordering, aspiration windows and time management.
//! [`Options`] switch late-move reductions, futility pruning and quiescence search. There is no null-move pruning, since
//! [`Rules`](crate::Rules) has no way to skip a turn. An [`Evaluator`] scores the leaves. A [`SlicedSearch`] pauses and
//! resumes.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).
//!
//! ```
//! # use search_core::doctest::RaceToTen;
//! use search_core::alphabeta::{AlphaBeta, Score};
//! use search_core::{Budget, Rules};
//!
//! let mut engine = AlphaBeta::new(RaceToTen, 1 << 20)?;
//! let report = engine.search(&RaceToTen.start(), &Budget::unlimited().nodes(10_000));
//! assert_eq!((report.best, report.score), (Some(2), Score::Win { payoff: 1, plies: 5 }));
//! # Ok::<(), search_core::OutOfMemory>(())
//! ```
//!
//! # Chance
//!
//! In a game with [chance](crate::chance) the same engine is expectimax, with Star1 pruning: it plays for the highest
//! expected payoff. An outcome is a ply, like a move. Evaluations and estimates are expected payoffs, by default in
//! [thousandths](Evaluator::win_value). Only the largest payoff, and only if no luck can prevent it, is reported as a
//! win or a loss.
//!
//! ```
//! # use search_core::doctest::Wager;
//! use search_core::alphabeta::{AlphaBeta, Score};
//! use search_core::{Budget, Rules};
//!
//! // The bet wins 1 three times in four, and otherwise loses 1.
//! let report = AlphaBeta::new(Wager, 1 << 16)?.search(&Wager.start(), &Budget::unlimited());
//! assert_eq!((report.best, report.score, report.stopped), (Some("bet"), Score::Estimate(500), None));
//! # Ok::<(), search_core::OutOfMemory>(())
//! ```

mod deepening;
mod engine;
mod evaluator;
mod expectimax;
mod frontier;
mod minimax;
mod options;
mod ordering;
#[cfg(all(feature = "std", target_has_atomic = "64"))]
mod parallel;
mod pause;
mod probe;
mod quiescence;
mod report;
mod request;
mod scale;
mod score;
mod search;
mod sliced;
mod stack;
mod tablebase;
mod time;
mod transposition;

pub use engine::AlphaBeta;
pub use evaluator::{Evaluator, Indifferent, Weight};
pub use minimax::{Minimax, minimax};
pub use options::{MAX_DEPTH, Options};
pub use report::Report;
pub use request::Request;
pub use score::{MAX_ESTIMATE, Score};
pub use sliced::SlicedSearch;
pub use time::{Phase, TimeControl};
