//! Choosing pattern databases, and loading or building them.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use search_core::{Budget, Progress, Stop};
use search_core_sliding::{Pattern, PatternTable, Tiles};

use arena::options::Limits;
use arena::{Bytes, Error, ProgressMonitor, Result, files};

/// A rough rate of building, which decides only how large the databases are under a time limit.
const ENTRIES_PER_SECOND: f64 = 4e6;
/// A file's bytes beside its entries, with room to spare.
const HEADER_BYTES: usize = 1 << 10;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Tables {
    /// Keep the pattern databases in this folder, and use those that it has
    #[arg(long = "tables", value_name = "DIR", value_parser = files::folder_parser())]
    pub(super) folder: Option<PathBuf>,
    /// Memory for a board's pattern databases and for building them. With under 160MiB they may be smaller
    #[arg(long, value_name = "SIZE", default_value = "256MiB")]
    memory: Bytes,
}

impl Tables {
    pub(super) fn load_or_build(
        &self,
        goal: &Tiles,
        limits: &Limits,
        monitor: &ProgressMonitor,
    ) -> Result<Vec<PatternTable>> {
        let mut memory = self.memory.as_usize();
        let table = |pattern: Pattern| {
            let path = self.folder.as_ref().map(|folder| folder.join(file_name(goal, &pattern)));
            let (spare, size) = (memory, pattern.entries() + HEADER_BYTES);
            memory = memory.saturating_sub(size);
            if let Some(path) = path.as_ref().filter(|path| path.exists()) {
                let refusal =
                    |error| Error::at(path.display(), format_args!("{error}; delete it to have it built again"));
                return pattern.open(files::read_bytes(path, Bytes(size as u64))?).map_err(refusal);
            }
            let table = build(pattern, goal, spare, monitor)?;
            path.map_or(Ok(()), |path| files::write(&path, table.as_bytes()))?;
            Ok(table)
        };
        self.partition(goal, limits)?.into_iter().map(table).collect()
    }

    /// The largest patterns that fit the memory. Unless they are kept, building them must also take no longer than the
    /// search of one instance may.
    fn partition(&self, goal: &Tiles, limits: &Limits) -> Result<Vec<Pattern>> {
        let in_time = limits.time.map(|time| (time.as_secs_f64() * ENTRIES_PER_SECOND) as u64);
        let most_entries = in_time.into_iter().chain(limits.nodes).min().filter(|_| self.folder.is_none());
        let is_affordable = |patterns: &Vec<Pattern>| {
            let entries = patterns.iter().map(Pattern::entries);
            let (all, largest) = (entries.clone().sum::<usize>(), entries.max().unwrap_or(0));
            // Building takes two bits a cell, and under two bytes of frontier, for each entry.
            let building = largest * (usize::from(goal.size().cells()) + 8) / 4 + (64 << 10);
            all + building <= self.memory.as_usize() && most_entries.is_none_or(|most| all as u64 <= most.max(1 << 16))
        };
        let mut partitions =
            (1..=Pattern::max_tiles(goal.size())).rev().map(|most| Pattern::partition(goal, most).collect());
        partitions.find(is_affordable).ok_or_else(|| Error::at("--memory", "pattern databases need at least 1MiB"))
    }
}

/// Such as `3x3-012345678-67.patterns`: the board, the goal and the pattern, with a digit or a letter for each tile.
fn file_name(goal: &Tiles, pattern: &Pattern) -> String {
    let letters = |tiles: &[u8]| tiles.iter().filter_map(|&tile| char::from_digit(tile.into(), 36)).collect::<String>();
    format!("{}-{}-{}.patterns", goal.size(), letters(goal.as_slice()), letters(pattern.tiles()))
}

fn build(pattern: Pattern, goal: &Tiles, memory: usize, monitor: &ProgressMonitor) -> Result<PatternTable> {
    // Each placement is expanded once for each region of the blank, which is about one and a half times.
    let (cells, tiles) = (u64::from(goal.size().cells()), pattern.tiles().len() as u64);
    let nodes = (cells - tiles + 1..=cells).product::<u64>() * 3 / 2;
    let style =
        ProgressStyle::with_template("building the database of tiles {prefix} {wide_bar} {percent}% (Ctrl-C stops)");
    let bar = ProgressBar::new(nodes).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let name = format!("{:?}", pattern.tiles());
    let report = |progress: Progress| {
        // A quick build shows nothing.
        if bar.elapsed() > Duration::from_millis(300) {
            if bar.position() == 0 {
                bar.set_prefix(name.clone());
            }
            bar.set_position(progress.nodes.min(nodes - 1));
        }
    };
    let mut built = Err(Stop::Interrupted);
    let budget = Budget::unlimited().stop_flag(monitor.stop_flag()).on_progress(&report);
    monitor.suspend(|| {
        built = pattern.build(memory, &budget);
        bar.finish_and_clear();
    });
    built.map_err(|stop| if stop == Stop::Interrupted { Error::Interrupted } else { Error::at("--memory", stop) })
}
