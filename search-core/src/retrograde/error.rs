//! Why a tablebase could not be built or read.

use alloc::string::String;

use super::Place;
use super::format::VERSION;
use crate::Stop;

/// Why a tablebase could not be built or read.
#[doc(alias = "TablebaseError")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The game breaks a condition of [`Dense`](super::Dense).
    #[error("the game does not suit a dense table: {fault}{}", located(*.place))]
    #[non_exhaustive]
    Unsuited {
        /// The condition that it breaks.
        fault: &'static str,
        /// Where, if one place is at fault.
        place: Option<Place>,
    },
    /// The job cannot run in the memory allowed, even with its tiers on disk.
    #[error("the job needs at least {needed} bytes of memory, and {allowed} are allowed")]
    #[non_exhaustive]
    TooLittleMemory {
        /// The least that would do, in bytes.
        needed: u64,
        /// The limit, in bytes.
        allowed: u64,
    },
    /// The allocator refused this many bytes.
    #[error("{0} bytes of memory could not be allocated")]
    OutOfMemory(u64),
    /// Reading or writing failed, as when the disk is full.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Storage {
        /// The file or folder.
        file: String,
        /// What the system said.
        cause: String,
    },
    /// A file is cut short, altered, or not part of a tablebase at all.
    #[error("{file} is damaged: {fault}")]
    #[non_exhaustive]
    Damaged {
        /// The file.
        file: String,
        /// The check that failed.
        fault: &'static str,
    },
    /// A file is of a later version of the format.
    #[error("{file} has format version {version}, and this program reads only up to version {VERSION}")]
    #[non_exhaustive]
    NewerFormat {
        /// The file.
        file: String,
        /// Its version.
        version: u32,
    },
    /// A file belongs to another tablebase than the one asked for.
    #[error("{file} belongs to a different table: it holds {found}, not {wanted}")]
    #[non_exhaustive]
    DifferentTable {
        /// The file.
        file: String,
        /// What the file holds.
        found: String,
        /// What was asked for.
        wanted: String,
    },
    /// A file of the tablebase is not there.
    #[error("{0} is missing: the table is not there, or its build has not finished")]
    Missing(String),
    /// The position is in none of the tablebase's tiers, or the game is over.
    #[error("the position is outside the table")]
    Outside,
    /// The budget of a build ran out. Finished tiers are kept.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A tablebase was handed to a search whose rules are not the tablebase's own.
    #[error("the table is for another game than the search, or for other parameters: {difference}")]
    #[non_exhaustive]
    OtherGame {
        /// The first way in which the two games were found to differ.
        difference: &'static str,
    },
}

impl TableError {
    /// The error that a [`Source`](super::Source) reports when it cannot read `file`.
    pub fn storage(file: impl core::fmt::Display, cause: impl core::fmt::Display) -> Self {
        Self::Storage { file: alloc::format!("{file}"), cause: alloc::format!("{cause}") }
    }

    /// The error that a [`Kernel`](super::Kernel) reports when the game breaks a condition.
    pub const fn unsuited(fault: &'static str, place: Option<Place>) -> Self {
        Self::Unsuited { fault, place }
    }

    pub(super) fn different(file: String, found: String, wanted: String) -> Self {
        Self::DifferentTable { file, found: shortened(found), wanted: shortened(wanted) }
    }
}

fn located(place: Option<Place>) -> String {
    place.map(|Place { tier, index }| alloc::format!(" (tier {tier}, index {index})")).unwrap_or_default()
}

/// A file may hold a megabyte of names.
fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(500) {
        text.replace_range(end.., "...");
    }
    text
}
