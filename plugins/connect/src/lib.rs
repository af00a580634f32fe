//! Connect-N: drop stones into columns, and win with a run of them in any direction.
//!
//! [`Connect`] is generic over its [`Shape`]. A [`Fixed`] shape is as fast as a program written for that board, and a
//! [`Variable`] one takes its size at run time; [`Size::with_fastest`] picks for you.
//!
//! ```
//! use search_core::solve::{Aim, Solve, Solver};
//! use search_core::{Budget, Notation};
//! use search_core_connect::{ConnectFour, Threats};
//!
//! let rules = ConnectFour::default();
//! let position = rules.parse_position("4455")?;
//! let mut solver = Solver::with_knowledge(rules, Threats, 1 << 20)?;
//! assert_eq!(solver.solve(&position, Aim::Distance, &Budget::unlimited()).plies(), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]

extern crate alloc;

mod evaluate;
mod knowledge;
mod lines;
mod notation;
mod order;
mod pairing;
#[cfg(feature = "reference")]
pub mod reference;
mod rules;
mod shape;
mod size;

pub use evaluate::Prospects;
pub use knowledge::{ThreatMap, Threats};
pub use rules::{AnyConnect, Column, Connect, ConnectFour, State};
pub use shape::{Board, Fixed, Shape, Variable};
pub use size::{Size, SizeError, Task};
