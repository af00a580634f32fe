//! Checkpoints: the wins that an unfinished tier has so far.
//!
//! Wins only grow, so a plane is a valid checkpoint after any batch of rows. The kernel's notes are not saved, and the
//! first sweep after a checkpoint finds every loss again.
//!
//! A checkpoint is the file of a tier named `TIER.checkpoint`, which no tier of a game can be. Its count of the
//! partner's losses holds the sweeps made instead.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::time::Duration;

use super::allocation::check_headroom;
use super::format::Counts;
use super::read::TierFile;
use super::{Content, Manifest, Resumption, Source, Storage, TableError, Tier};
use crate::Clock;

/// How often checkpoints are written.
#[derive(Clone, Copy)]
pub(super) struct Schedule<'a> {
    pub interval: Duration,
    pub clock: &'a dyn Clock,
}

// A clock is only read, so a panic leaves nothing half done. Without these a `Builder` could not cross `catch_unwind`.
impl core::panic::UnwindSafe for Schedule<'_> {}
impl core::panic::RefUnwindSafe for Schedule<'_> {}

impl fmt::Debug for Schedule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.interval.fmt(f)
    }
}

/// How far the work on a tier has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Stage {
    /// The sweeps over its own rows that have begun. Once one has, the wins by a move to an exit are all known.
    pub sweeps: u32,
    /// For distances, the highest level of a win so far.
    pub top_level: u32,
}

impl Stage {
    pub(super) fn counts(self) -> Counts {
        Counts { partner_losses: self.sweeps.into(), top_level: self.top_level, ..Counts::default() }
    }

    pub(super) fn of(counts: Counts) -> Self {
        Self { sweeps: counts.partner_losses.min(u64::from(u32::MAX / 2)) as u32, top_level: counts.top_level }
    }
}

/// The tier that the checkpoint of `tier` is written as.
pub(super) fn tier_of(tier: &Tier) -> Result<Tier, TableError> {
    check_headroom(&[])?;
    Ok(Tier { name: format!("{}.checkpoint", tier.name), ..tier.clone() })
}

/// The checkpoint of a tier, if it has one that matches every checksum.
pub(super) fn open<F: Source>(
    storage: &impl Storage<File = F>,
    manifest: &Manifest,
    content: Content,
    tier: &Tier,
) -> Result<(Option<TierFile<F>>, Resumption), TableError> {
    let opened = TierFile::open(storage, manifest, content, &tier_of(tier)?);
    match opened.and_then(|file| file.map(|file| file.check().map(|()| file)).transpose()) {
        Ok(None) => Ok((None, Resumption::None)),
        Ok(file) => Ok((file, Resumption::Checkpoint)),
        // The manifest has been checked, so another version or game can only be damage too.
        Err(TableError::Damaged { .. } | TableError::DifferentTable { .. } | TableError::NewerFormat { .. }) => {
            Ok((None, Resumption::Damaged))
        }
        Err(error) => Err(error),
    }
}

pub(super) fn file_name(content: Content, tier: &Tier) -> Result<String, TableError> {
    Ok(content.file_name(&tier_of(tier)?.name))
}

/// The disk that an unfinished tier holds and will reuse: its checkpoint, and any file that a kill cut short.
pub(super) fn bytes(storage: &impl Storage, content: Content, tier: &Tier) -> Result<u64, TableError> {
    let name = file_name(content, tier)?;
    let parts = storage.part_bytes(&name).saturating_add(storage.part_bytes(&content.file_name(&tier.name)));
    Ok(storage.open(&name)?.map_or(0, |file| file.size()).saturating_add(parts))
}
