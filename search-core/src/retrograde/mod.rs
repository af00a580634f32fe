//! Retrograde analysis and endgame tablebases: the value of every position, found backwards from the finished ones,
//! cycles included (Ströhlein, 1970; Thompson, 1986).
//!
//! [`Reachable`] needs only the rules, and takes extra turns and scored endings too.
//!
//! A game that numbers its positions ([`Dense`]) gets a tablebase of outcomes (WDL) or distances (DTM), which is solved
//! in about a bit a position and need not fit in memory. A [`Builder`] solves it tier by tier into a [`Storage`], with
//! the [`Plain`] kernel or the game's own [`Kernel`], and a [`Tablebase`] reads it.
//!
//! A [`Reachable`] and a [`Tablebase`] are each a [`Probe`], which any search accepts. "Table" in a name or an error
//! message of this module means a tablebase, never a transposition table.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate). `RaceToTenIndex` is its [`Dense`] numbering.

mod allocation;
mod build;
mod cache;
mod checkpoint;
mod chunks;
mod decoded;
mod dense;
mod entries;
mod error;
mod finish;
#[cfg(feature = "std")]
mod folder;
mod folding;
mod format;
mod graph;
mod kernel;
mod mailbox;
mod notes;
mod packing;
mod paged_rows;
mod plain;
mod plan;
mod plane;
mod probe;
mod proof_graph;
mod pull;
mod reachable;
mod read;
mod snapshot;
mod status;
mod storage;
mod sweep;
mod tablebase;
mod tier;
mod tier_job;
mod write;

pub use build::Builder;
pub(crate) use chunks::Chunks;
pub use dense::Dense;
pub use error::TableError;
pub use finish::Finisher;
#[cfg(feature = "std")]
pub use folder::{DiskFile, Folder};
pub use format::{Content, Manifest};
pub use kernel::{Kernel, Losses, Needs, Wins};
pub use plain::Plain;
pub use plan::BuildPlan;
pub(crate) use probe::compare_games;
pub use probe::{NoTablebase, Probe, bounds_after, probe_root};
pub use reachable::Reachable;
pub(crate) use reachable::ReachableValues;
pub use status::{Resumption, Status, TierReport, Totals};
pub use storage::{InMemory, Source, Storage};
pub use tablebase::Tablebase;
pub use tier::{Place, Row, Tier};
