//! Shortest paths, and routes through time.
//!
//! | To | Use |
//! | --- | --- |
//! | find a cheapest path through a [`Graph`] | [`PathFinder::a_star`], [`PathFinder::dijkstra`] |
//! | find one in memory that grows only with its length | [`IdaStar::search`], [`IdaStar::iddfs`] |
//! | find a good path sooner, or get as near as possible | [`PathFinder::weighted_a_star`], [`PathFinder::nearest`] |
//! | search a little in each pass of a main loop | [`PathFinder::resume`], [`IdaStar::resume`] |
//! | solve a one-player game in the fewest moves | any of those, on its [`Puzzle`] |
//! | build a heuristic for fixed goals, or for any goal | [`Distances`], [`PatternDatabase`], [`Landmarks`] (ALT) |
//! | search a prepared graph between points that are not in it | [`Overlay`] |
//! | route where costs change and nodes close over time | a [`PathFinder`] on a [`Timed`] graph |
//! | find the most rewarding route of each length | [`Planner`] |
//!
//! ```
//! use search_core::Budget;
//! use search_core::path::{Cost, Graph, PathFinder};
//!
//! /// Reach a number from 1 by adding one or doubling.
//! struct Calculator;
//!
//! impl Graph for Calculator {
//!     type Node = u64;
//!     type Move = &'static str;
//!
//!     fn each_edge(&self, &number: &u64, mut visit: impl FnMut(&'static str, u64, Cost)) {
//!         visit("+1", number + 1, 1);
//!         visit("*2", number * 2, 1);
//!     }
//! }
//!
//! // Every move at most doubles, and nothing leads back from beyond the goal.
//! let estimate = |&number: &u64| (24 / number).checked_ilog2().map(Cost::from);
//! let answer = PathFinder::hashed().a_star(&Calculator, 1, |&number| number == 24, estimate, &Budget::unlimited());
//! assert_eq!(answer.path().unwrap().moves()[1..], ["+1", "*2", "*2", "*2"]);
//! ```
//!
//! The other examples search `Corridor`: the cells 0, 1, 2 and 3 in a row, with moves of -1 and 1 that each cost 1. It
//! is [`Indexed`] and [`Reversible`].

mod answer;
mod deepening;
mod distances;
mod finder;
mod graph;
mod heuristic;
mod inflated;
mod landmarks;
mod objective;
mod overlay;
mod pattern;
mod plan;
mod planner;
mod puzzle;
mod queue;
mod store;
mod threshold;
mod timed;

pub use answer::{Answer, DistanceError, Path, Statistics};
pub use deepening::{IdaStar, SlicedIdaStar};
pub use distances::Distances;
pub use finder::{PathFinder, SlicedAStar};
pub use graph::{Cost, Graph, Indexed, Reversible};
pub use heuristic::Heuristic;
pub use landmarks::Landmarks;
pub use objective::{Mix, Objective};
pub use overlay::{Overlay, OverlayMove, OverlayNode};
pub use pattern::{PatternDatabase, PatternError};
pub use plan::{Plan, Route};
pub use planner::Planner;
pub use puzzle::{IndexedRules, MoveCost, Puzzle};
pub use store::{DenseStore, HashedStore, NoTable, Store};
pub use timed::{Schedule, Step, Time, Timed, Visit};
