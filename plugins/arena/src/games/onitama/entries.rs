//! `probe --check --entries`: checks a sample of a tablebase's entries by the plain model of the rules.

use std::num::NonZeroUsize;
use std::thread::available_parallelism;
use std::time::Instant;

use search_core::retrograde::{Content, Dense};
use search_core::{Budget, Notation};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{Onitama, State};
use serde_json::{Value, json};

use super::saved::SavedTablebase;
use arena::{Bytes, Error, Result, note, parse_count, parse_threads};

/// The memory allowed for each position of a batch, beside that for look-ups.
const POSITION_BYTES: u64 = 128;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Entries {
    /// With --check, also confirm this many entries, such as 10M, by one step of the plain rules
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "check")]
    entries: Option<u64>,
    /// Seeds the choice of those entries
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to confirm them on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads, requires = "entries")]
    threads: Option<NonZeroUsize>,
    /// Memory to confirm them in; with more, the tablebase is read less often [default: 1GiB]
    #[arg(long, value_name = "SIZE", requires = "entries")]
    memory: Option<Bytes>,
}

/// What was checked in a tier.
#[derive(Clone, Copy, Default)]
struct Tally {
    entries: u64,
    /// Those in which the mover must pass.
    passes: u64,
    /// Those in which the other side would have to, if it were to move.
    before_passes: u64,
}

impl Tally {
    fn add(&mut self, rules: &Onitama, state: &State) {
        self.entries += 1;
        self.passes += u64::from(rules.is_blocked(state, state.mover()));
        self.before_passes += u64::from(rules.is_blocked(state, state.mover().opponent()));
    }
}

impl Entries {
    pub(super) fn expect_suited(&self, tablebase: &SavedTablebase) -> Result {
        if self.entries.is_some() && tablebase.content() == Content::Draws {
            return Err(Error::at(
                "--entries",
                "draws alone do not follow from one step; expected a table of outcomes",
            ));
        }
        Ok(())
    }

    /// Checks the entries, if any were asked for. It reports on standard error, and gives the same as JSON.
    pub(super) fn check(&self, tablebase: &SavedTablebase) -> Result<Option<Value>> {
        let Some(count) = self.entries else { return Ok(None) };
        let (endgames, started) = (tablebase.game(), Instant::now());
        let (rules, model) = (endgames.rules(), PlainOnitama::from(endgames.rules()));
        let threads = self.threads.or(available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let half = Bytes(self.memory.map_or(1 << 30, |memory| memory.0) / 2);
        let most = (half.0 / POSITION_BYTES).clamp(1 << 10, u32::MAX.into());
        let (mut sample, mut batch) = (endgames.sample(count, self.seed), Vec::new());
        let (mut tallies, mut all) = (vec![Tally::default(); endgames.tiers().len()], Tally::default());
        batch.try_reserve_exact(most.min(count) as usize).map_err(search_core::OutOfMemory::from)?;
        while all.entries < count {
            // The largest tiers come last, and are the slowest to read, so it is the first batch that is short.
            batch.extend(sample.by_ref().take(((count - all.entries - 1) % most + 1) as usize));
            if batch.is_empty() {
                break;
            }
            let convert = (|state: &State| Board::from(state), |board: &Board| State::from(board));
            let (memory, budget) = (half.as_usize(), Budget::unlimited());
            if let Some(wrong) = tablebase.find_wrong_entry(&batch, &model, convert, threads, memory, &budget)? {
                let text = rules.position_text(&batch[wrong]).unwrap_or_default();
                return Err(Error::False(format!("the entry of {text} does not follow from those after its moves")));
            }
            for state in batch.drain(..) {
                endgames.place(&state).inspect(|place| tallies[place.tier].add(rules, &state));
                all.add(rules, &state);
            }
        }

        note("tier    entries  forced passes  before a pass");
        let names = endgames.tiers().iter().map(|tier| tier.name()).chain(["all"]);
        let mut rows = serde_json::Map::new();
        for (name, Tally { entries, passes, before_passes }) in names.zip(tallies.into_iter().chain([all])) {
            note(format_args!("{name:4} {entries:10} {passes:14} {before_passes:14}"));
            rows.insert(name.into(), json!({ "entries": entries, "passes": passes, "before_passes": before_passes }));
        }
        note(format_args!("each follows from one step of the rules; {:.1} s", started.elapsed().as_secs_f64()));
        Ok(Some(rows.into()))
    }
}
