//! Outside programs as players, and any player as an outside program.
//!
//! Every game speaks one line protocol. The controller sends a command, and the program answers with one line: `=` and
//! any result, or `?` and a cause.
//!
//! ```text
//! arena 1                                   =
//! game connect width=7 height=6 connect=4   =
//! new 52817                                 =
//! position -                                =
//! play 4                                    =
//! legal 1 2 3 4 5 6 7                       =
//! go seat 2 time 100ms                      = 4
//! quit
//! ```
//!
//! [`Server`] is the verb `engine`, which answers, and [`ProgramEngine`] is the player `program`, which asks. A game
//! with a protocol of its own adds [`ProtocolChoice`] to the first, and writes its client with [`Program`].

mod client;
mod commands;
mod process;
mod program;
mod server;
mod visible;

pub use client::ProgramEngine;
pub use commands::{answer_commands, parse_go};
pub(crate) use process::exit_with_children;
pub use program::Program;
pub use server::{ProtocolChoice, Server};

/// The first command: the protocol's name and version.
const GREETING: (&str, &str) = ("arena", "1");
/// The position that the rules start from, in any game.
const START: &str = "-";
