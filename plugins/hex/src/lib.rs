//! Hex for [`search_core`]: Black joins the top and bottom of a rhombus of hexagons, White the left and right.
//!
//! | To | Use |
//! | --- | --- |
//! | play by the rules, on any board up to 19x19 | [`Hex`], [`State`], [`Move`] |
//! | find groups, shortest connections and the moves left to win | [`Hex::groups`] and the methods after it |
//! | find virtual connections, mustplay, and dead and captured cells | [`HexKnowledge`] |
//! | choose a strong move | [`Hex::player`] |
//! | prove who wins | [`Hex::solver`] |
//! | write and check a certificate of that | [`Hex::certify`], [`ConnectionProof`] |
//! | read and write SGF | [`Record`] |
//!
//! ```
//! use search_core::solve::{Aim, Solve};
//! use search_core::{Budget, Notation, Outcome};
//! use search_core_hex::{Hex, Size};
//!
//! let hex = Hex::<u64>::fitting(Size::square(5)?)?;
//! let position = hex.parse_position("c3")?;
//! let solution = hex.solver(1 << 20)?.solve(&position, Aim::Outcome, &Budget::unlimited());
//! assert_eq!(solution.outcome(), Some(Outcome::Loss));
//!
//! let decision = hex.player(1 << 20)?.search(&position, &Budget::unlimited().nodes(1000));
//! assert!(decision.best.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `reference` adds the plain model that the fast code is tested against.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

mod analysis;
mod board;
mod carriers;
mod cell;
mod chains;
mod guide;
mod hsearch;
mod inferior;
mod knowledge;
mod move_list;
mod network;
mod notation;
mod patterns;
mod policy;
mod proof;
mod record;
#[cfg(feature = "reference")]
pub mod reference;
mod resistance;
mod rules;
mod sgf;
mod size;
mod state;
mod study;

pub use cell::{Cell, Colour, Move};
pub use chains::{Anchor, Connection};
pub use guide::HexGuide;
pub use knowledge::{HexKnowledge, InferiorCells, Notes, VirtualConnection};
pub use proof::{ConnectionProof, Fallacy, ProofError};
pub use record::{Action, Event, Record};
pub use rules::{AnyBits, Hex};
pub use sgf::Dialect;
pub use size::{HexError, Size};
pub use state::State;
