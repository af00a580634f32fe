//! The sliding-tile puzzle, from 2x2 to 5x5, as a one-player game for [`search_core::path`].
//!
//! [`Sliding`] is the rules, and [`Manhattan`] and [`Additive`] are heuristics. The searches are the core's.
//!
//! ```
//! use search_core::{Budget, IdaStar, Rules};
//! use search_core_sliding::{Additive, Manhattan, Pattern, Sliding, Tiles};
//!
//! let start: Tiles = "8 6 7 / 2 5 4 / 3 0 1".parse()?;
//! let puzzle: Sliding = Sliding::new(&start, &"1 2 3 / 4 5 6 / 7 8 0".parse()?)?;
//! let (mut search, budget) = (IdaStar::new(), Budget::unlimited());
//! let answer = puzzle.solve(&mut search, puzzle.start(), &Manhattan::new(&puzzle), &budget);
//! assert_eq!(answer.path().map(|path| path.cost()), Some(31));
//!
//! let patterns = Pattern::partition(&puzzle.goal(), 4);
//! let tables = patterns.map(|pattern| pattern.build(1 << 20, &budget)).collect::<Result<Vec<_>, _>>()?;
//! let answer = puzzle.solve(&mut search, puzzle.start(), &Additive::new(&puzzle, &tables)?, &budget);
//! assert_eq!(answer.path().map(|path| path.cost()), Some(31));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `reference` adds the plain model that the fast code is tested against.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

#[cfg(feature = "reference")]
pub mod reference;

mod additive;
mod manhattan;
mod notation;
mod pattern;
mod rules;
mod tiles;

pub use additive::{Additive, Lookups};
pub use manhattan::Manhattan;
pub use pattern::{Pattern, PatternTable};
pub use rules::{Position, Slide, Sliding};
pub use tiles::{Size, SlidingError, Tiles};
