//! What each tier of a build came to.

use std::time::{Duration, Instant};

use search_core::retrograde::{Status, TierReport};
use serde_json::{Value, json};

use arena::{Bytes, note};

/// The tiers that this run has solved.
pub(super) struct Stats {
    tiers: Vec<(String, TierReport, Duration)>,
    since: Instant,
    /// Whether each tier gets a line on standard error.
    is_shown: bool,
}

impl Stats {
    pub(super) fn new(is_shown: bool) -> Self {
        Self { tiers: Vec::new(), since: Instant::now(), is_shown }
    }

    /// Records the tier, if this status says that it is solved. `suspend` prints beside a progress bar.
    pub(super) fn record(&mut self, status: &Status<'_>, suspend: impl FnOnce(&dyn Fn())) {
        let Some(report) = status.solved else { return };
        let (name, time) = (status.tier.name(), std::mem::replace(&mut self.since, Instant::now()).elapsed());
        if self.is_shown {
            let (sweeps, seconds, percent) = (report.sweeps, time.as_secs_f64(), 100.0 * share_won_in_one(&report));
            let paged = if report.overflow > 0 { format!(", {} paged", Bytes(report.overflow)) } else { String::new() };
            suspend(&|| {
                note(format_args!("{name}: {sweeps} sweeps, {seconds:.2} s, {percent:.1}% wins in one{paged}"))
            });
        }
        self.tiers.push((name.into(), report, time));
    }

    /// Adds the last tier's sweeps and the most bytes that were paged to a JSON object, and every tier if they are
    /// shown.
    pub(super) fn add_to(&self, object: &mut Value) {
        object["sweeps"] = json!(self.tiers.last().map(|(_, report, _)| report.sweeps));
        object["overflow"] = json!(self.tiers.iter().map(|(_, report, _)| report.overflow).max().unwrap_or(0));
        if self.is_shown {
            let tier = |(name, report, time): &(String, TierReport, Duration)| {
                json!({
                    "tier": name, "positions": report.positions, "wins": report.wins, "wins_in_one": report.wins_in_one,
                    "sweeps": report.sweeps, "seconds": time.as_secs_f64(), "overflow": report.overflow,
                })
            };
            object["tiers"] = self.tiers.iter().map(tier).collect();
        }
    }
}

fn share_won_in_one(report: &TierReport) -> f64 {
    report.wins_in_one as f64 / report.positions.max(1) as f64
}
