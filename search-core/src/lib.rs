//! Write a game's rules once and get every search, on a server or a microcontroller, with answers that can be checked.
//!
//! A game is a type that implements [`Rules`]. Everything else takes one:
//!
//! | To | Use |
//! | --- | --- |
//! | count positions and test a move generator | [`perft`], [`laws`] |
//! | choose a move in a given time | [`alphabeta`] |
//! | find the exact result of a position | [`solve`] |
//! | choose a move with no evaluator, for any number of players | [`mcts`] |
//! | write and check a proof of that result | [`proof`] |
//! | give every position its value, cycles included | [`retrograde`] |
//! | find shortest paths, and plan routes through time | [`path`] |
//!
//! Every search stops at a [`Budget`], uses the memory that its caller gave it, prints nothing and is repeatable.
//!
//! # Features
//!
//! The crate needs `alloc` and no more. `std` adds threads and a system clock; `proptest` adds a test driver for the
//! [`laws`].

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod alphabeta;
pub mod bitboard;
pub mod hash;
pub mod laws;
pub mod mcts;
pub mod path;
pub mod perft;
pub mod proof;
pub mod retrograde;
pub mod solve;
pub mod text;

mod budget;
mod cpu;
mod list;
mod memory;
mod notation;
mod random;
mod rules;
mod table;
mod value;
mod zobrist;

pub use arrayvec::ArrayVec;
pub use smallvec::SmallVec;

#[cfg(feature = "std")]
pub use budget::SystemClock;
pub use budget::{Budget, Clock, Meter, Progress, Stop};
pub use cpu::Cpu;
pub use list::{Line, List};
pub use memory::OutOfMemory;
pub use notation::{Identity, Notation, ParseError, play_moves, words};
pub use random::Random;
pub use rules::{IllegalMove, Player, Rules};
pub use table::Table;
pub use value::{Bounds, Outcome, Value};
pub use zobrist::Zobrist;
