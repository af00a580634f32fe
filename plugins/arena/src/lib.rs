//! The command line of the search-core games, as a library that gives any game the same one.
//!
//! A game that implements [`Notation`](search_core::Notation), `Clone` and `Default` needs one line. A `main` would end
//! it with [`run`](Arena::run):
//!
//! ```
//! # use search_core_connect::ConnectFour;
//! let arena = arena::Arena::new("four").rules::<ConnectFour>();
//!
//! let mut out = Vec::new();
//! arena.run_with(["perft", "--depth", "3"], &mut out)?;
//! assert_eq!(out, b"343\n");
//! # Ok::<(), arena::Error>(())
//! ```
//!
//! A game with options, an evaluator or verbs (subcommands) of its own implements [`Game`].
//!
//! | To add | Use |
//! | --- | --- |
//! | A player | [`Players::add_search`] for any [`ChooseMove`](search_core::ChooseMove), or [`Players::add`] for an [`Engine`], with [`Settings`] |
//! | A verb | [`Verb`], with [`options`], [`files`], [`terminal`] and [`ProgressMonitor`] |
//! | An engine protocol, beside the [general one](protocol) | A verb that runs an [`Agent`], and a player that runs a [`Program`](protocol::Program) |
//! | An endgame tablebase | [`TablebaseSolver`], [`TablebaseEngine`], and `with_tablebase` on [`AlphaBetaEngine`] and [`MctsEngine`] |
//! | An opening book | [`Game::book`] |
//! | A picture | [`Game::picture`], with [`picture`] |
//! | A kind of certificate | [`CertificateKind`] |
//! | A faster board type for some sizes | [`SolverAdapter`] and [`EngineAdapter`] |
//!
//! Options are declared with [`clap`], and JSON is built with [`serde_json`]. Both are re-exported, so that
//! `use arena::clap;` is all that `#[derive(clap::Args)]` needs. Each bundled game has a feature of its name, and uses
//! only this public API.

#![cfg_attr(docsrs, feature(doc_cfg))]

// The bundled games name this crate as any other game would, so that `.ci/public-api` can compile them outside it.
extern crate self as arena;

pub mod files;
pub mod picture;
pub mod protocol;
pub mod terminal;

/// Options that mean the same under every verb. Flatten them into a [`Verb`].
pub mod options {
    pub use crate::flags::{CheckLimits, Deal, Format, Limits, Memory, SearchOptions};
    pub use crate::setup::Setup;
}

mod adapters;
mod agent;
mod app;
mod book;
mod checking;
mod engine;
mod error;
mod flags;
mod game;
mod games;
mod luck;
mod matches;
mod output;
mod players;
mod positions;
mod progress;
mod proofs;
mod record;
mod setup;
mod signals;
mod stack;
mod tablebase;
mod units;
mod valuation;
mod verb;
mod verbs;

pub use {clap, serde_json};

pub use adapters::{EngineAdapter, SolverAdapter};
pub use agent::Agent;
pub use app::Arena;
pub use checking::{CertificateFile, CertificateKind, OwnVerdict, report_check};
pub use engine::{Engine, SearchInfo, Turn};
pub use error::{Error, Fault, Result, exit_status, note};
pub use game::{Game, MoveOf, Players, StateOf};
pub use players::{AlphaBetaEngine, GameClock, MctsEngine, MinimaxEngine, PlayerSpec, Settings};
pub use progress::ProgressMonitor;
pub use proofs::{build_certificate, build_stream_certificate};
pub use record::{Ending, History, Record};
pub use signals::SignalGuard;
pub use tablebase::{TablebaseEngine, TablebaseSolver};
pub use units::{Bytes, parse_count, parse_duration, parse_threads};
pub use verb::{Verb, Verbs};
pub use verbs::position_json;

/// The former name of [`SearchInfo`].
#[deprecated(note = "renamed to `SearchInfo`")]
pub type Facts<'a> = SearchInfo<'a>;
/// The former name of [`EngineAdapter`].
#[deprecated(note = "renamed to `EngineAdapter`")]
pub type RecastEngine<R, Fast, E> = EngineAdapter<R, Fast, E>;
/// The former name of [`SolverAdapter`].
#[deprecated(note = "renamed to `SolverAdapter`")]
pub type RecastSolver<R, Fast, S> = SolverAdapter<R, Fast, S>;
/// The former name of [`ProgressMonitor`].
#[deprecated(note = "renamed to `ProgressMonitor`")]
pub type Watch = ProgressMonitor;

impl Arena {
    /// The `arena` command, with each bundled game whose feature is on.
    pub fn bundled() -> Self {
        games::register(Self::new("arena").version(env!("CARGO_PKG_VERSION")))
    }
}
