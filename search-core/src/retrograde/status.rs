//! What a build reports, while it runs and when it ends.

use super::format::Counts;
use super::{Content, Tier};

/// How far a build has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Status<'a> {
    /// The tier being worked on.
    pub tier: &'a Tier,
    /// The files that are finished, those from an earlier run included.
    pub finished: usize,
    /// The files that an earlier run had finished.
    pub resumed: usize,
    /// The files in all.
    pub files: usize,
    /// An estimate of the part of this run's time that has passed, from 0 to 1.
    pub fraction: f64,
    /// How this run began the tier.
    pub resumption: Resumption,
    /// What the tier came to, in the one status that follows the finding of its wins.
    pub solved: Option<TierReport>,
}

/// What a build found of earlier work on a tier that was not finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resumption {
    /// No checkpoint.
    #[default]
    None,
    /// A checkpoint, from which it goes on.
    Checkpoint,
    /// A checkpoint that is damaged, so the tier is begun again.
    Damaged,
}

/// The figures of one solved tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TierReport {
    /// All its positions.
    pub positions: u64,
    /// Its wins, those in one ply included.
    pub wins: u64,
    /// Its wins in one ply.
    pub wins_in_one: u64,
    /// The sweeps over its own rows, those before a checkpoint included; 0 if it was solved from a list of moves.
    pub sweeps: u32,
    /// The most bytes of rows that were on disk at once, because they did not fit in memory.
    pub overflow: u64,
}

/// The positions of a tablebase, counted by their value for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// All positions.
    pub positions: u64,
    /// Wins, those in one ply included.
    pub wins: u64,
    /// Losses.
    pub losses: u64,
    /// Draws.
    pub draws: u64,
    /// The plies of the longest win, if there is a win and distances were computed.
    pub longest_win: Option<u32>,
}

impl Totals {
    pub(super) fn of(counts: impl Iterator<Item = Counts>, content: Content) -> Self {
        let mut totals = Self::default();
        for tier in counts {
            totals.positions = totals.positions.saturating_add(tier.positions);
            totals.wins = totals.wins.saturating_add(tier.wins);
            totals.losses = totals.losses.saturating_add(tier.partner_losses);
            if content == Content::Distances && tier.wins > 0 {
                totals.longest_win = totals.longest_win.max(Some(2 * tier.top_level + 1));
            }
        }
        Self { draws: totals.positions.saturating_sub(totals.wins).saturating_sub(totals.losses), ..totals }
    }
}
