//! What the reader and the writer of tablebases agree on. `docs/formats.md` gives the layout.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Identity;

pub(super) const MANIFEST: &str = "manifest";
pub(super) const MAGIC: [u8; 8] = *b"SCTB\r\n\x1a\n";
/// The latest version, which differs from version 1 only in being folded.
pub(super) const VERSION: u32 = 2;
/// The magic bytes and the version.
pub(super) const HEAD_BYTES: u64 = 12;
/// The length and checksum of the index.
pub(super) const TAIL_BYTES: u64 = 12;
/// A block's stored length, plain length and checksum.
pub(super) const ENTRY_BYTES: usize = 12;
/// The most that an index has beside its entries.
pub(super) const MAX_HEADER_BYTES: u64 = 1 << 20;
/// The most binary digits in a level.
pub(super) const MAX_DIGITS: usize = 30;

/// What a tablebase records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// Win, draw or loss (WDL).
    #[doc(alias = "WDL")]
    #[default]
    Outcomes,
    /// Win, draw or loss, with the plies to the end (distance to mate, DTM).
    #[doc(alias = "DTM", alias = "distance to mate")]
    Distances,
    /// Only whether a position is drawn.
    Draws,
}

impl Content {
    /// In the order of their codes in a file.
    pub(super) const ALL: [Self; 3] = [Self::Outcomes, Self::Distances, Self::Draws];

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Outcomes => "outcomes",
            Self::Distances => "distances",
            Self::Draws => "draws",
        }
    }

    pub(super) fn file_name(self, tier: &str) -> String {
        format!("{tier}.{}", self.extension())
    }
}

/// What a tablebase is, as recorded before its first tier is built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The game's [identity](super::Dense::identity).
    pub game: Identity,
    /// What the tablebase records.
    pub content: Content,
    /// The names of its tiers.
    pub tiers: Vec<String>,
    /// Whether it is [folded](super::Dense::folds) by a symmetry.
    pub folded: bool,
}

/// What solving one tier found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub positions: u64,
    pub wins: u64,
    /// The losses of the tier's partner, which are found along with the tier's wins.
    pub partner_losses: u64,
    /// The highest level of a win, if distances were computed. A win at level `n` takes `2n + 1` plies.
    pub top_level: u32,
}
