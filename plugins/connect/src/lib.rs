//! Connect-N for [`search_core`]: drop stones into columns, and win with a run of them in any direction.
//!
//! [`Connect`] is generic over its [`Shape`]. A [`Fixed`] shape is as fast as a program written for that board, and a
//! [`Variable`] one takes its size at run time; [`Size::with_fastest`] picks for you.
//!
//! | To | Use |
//! | --- | --- |
//! | play by the rules | [`ConnectFour`], [`AnyConnect`] or [`Connect`], with [`State`] and [`Move`] |
//! | choose a move with [`search_core::alphabeta`] | [`ConnectEvaluator`] |
//! | prove who wins with [`search_core::solve`] | [`ConnectKnowledge`] |
//! | look up the first seven plies of Connect Four | [`CONNECT_FOUR_BOOK`] |
//!
//! ```
//! use search_core::solve::{Aim, Solve, Solver};
//! use search_core::{Budget, Notation};
//! use search_core_connect::{ConnectFour, ConnectKnowledge};
//!
//! let rules = ConnectFour::default();
//! let position = rules.parse_position("4455")?;
//! let mut solver = Solver::with_knowledge(rules, ConnectKnowledge, 1 << 20)?;
//! assert_eq!(solver.solve(&position, Aim::Distance, &Budget::unlimited()).plies(), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `reference` adds the plain model that the fast code is tested against.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

mod claimeven;
mod evaluate;
mod knowledge;
mod lines;
mod move_ordering;
mod notation;
#[cfg(feature = "reference")]
pub mod reference;
mod rules;
mod shape;
mod size;
mod state;

pub use evaluate::ConnectEvaluator;
pub use knowledge::{ConnectKnowledge, Notes};
pub use rules::{AnyConnect, Connect, ConnectFour};
pub use shape::{Bits, Fixed, Shape, Variable};
pub use size::{Size, SizeError, Task};
pub use state::{Move, State};

/// The [opening book](search_core::book) of [`ConnectFour`]: the result and a best move of every position with up to
/// seven stones. A program that does not name it does not contain it.
///
/// It is made by `arena book connect --plies 7 --memory 2GiB --out plugins/connect/src/7x6.book`.
///
/// ```
/// use search_core::book::Book;
/// use search_core::{Outcome, Rules};
/// use search_core_connect::{CONNECT_FOUR_BOOK, ConnectFour, Move};
///
/// let rules = ConnectFour::default();
/// let answer = Book::from_bytes(rules, CONNECT_FOUR_BOOK, 16 << 20)?.get(&rules.start()).unwrap();
/// assert_eq!((answer.outcome(), answer.best), (Some(Outcome::Win), Some(Move(3))));
/// # Ok::<(), search_core::book::BookError>(())
/// ```
pub const CONNECT_FOUR_BOOK: &[u8] = include_bytes!("7x6.book");
