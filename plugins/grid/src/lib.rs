//! Grid maps and scenarios in the formats of the Moving AI benchmarks, for [`search_core::path`].
//!
//! A route moves in eight directions and cuts no corner. A straight step has length 1, and a diagonal one √2.
//!
//! A [`Router`] answers many queries on one map by A*. A [`RoutePuzzle`] is one query as a one-player game of
//! [`Rules`](search_core::Rules).
//!
//! ```
//! use search_core::Budget;
//! use search_core_grid::{Map, Point, Router, length};
//!
//! let map: Map = "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n".parse()?;
//! let answer = Router::new(&map).route(Point::new(0, 0), Point::new(3, 0), &Budget::unlimited());
//! assert!((length(answer.path().unwrap().cost()) - 4.414).abs() < 0.001);
//! # Ok::<(), search_core::ParseError>(())
//! ```
//!
//! # Features
//!
//! `reference` adds the plain model and the plain search that the fast code is tested against.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

#[cfg(feature = "reference")]
pub mod reference;

mod geometry;
mod map;
mod map_file;
mod notation;
mod puzzle;
mod router;
mod scenario;
mod subgoals;

pub use geometry::{Direction, Point, length};
pub use map::{Map, MapError, Terrain};
pub use puzzle::{OffMap, RoutePuzzle};
pub use router::Router;
pub use scenario::{Problem, read_scenario};
