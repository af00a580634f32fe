//! `path sliding`: optimal solutions of sliding-tile puzzles.

mod instances;
mod tables;

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use search_core::bitboard::Bitboard;
use search_core::path::{Answer, IdaStar};
use search_core::{Budget, Rules, Stop};
use search_core_sliding::{Additive, Manhattan, PatternTable, Size, Slide, Sliding, Tiles};
use serde_json::json;

use self::tables::Tables;
use arena::options::{Format, Limits};
use arena::{Error, ProgressMonitor, Result, Verb, Verbs, files, note, terminal};

pub(super) const ABOUT: &str = "Sliding-tile puzzles, from 2x2 to 5x5";

/// An instance that the Manhattan distance solves in this many nodes, a tenth of a second, waits for no databases.
const TRIAL_NODES: u64 = 3_000_000;

pub(super) fn add_verbs(verbs: &mut Verbs) {
    verbs.add::<Path>();
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("instances").required(true)))]
struct Path {
    /// One instance: its tiles row by row, with 0 for the blank
    #[arg(long, value_name = "TILES", group = "instances")]
    position: Option<String>,
    /// A file with an instance on each line. - is standard input
    #[arg(long, value_name = "FILE", group = "instances")]
    file: Option<PathBuf>,
    /// Columns and rows, such as 4x3 [default: the goal's, or square, or as slashes divide the rows]
    #[arg(short, long)]
    size: Option<Size>,
    /// The tiles to reach [default: 0 1 2 ...]
    #[arg(long, value_name = "TILES")]
    goal: Option<String>,
    /// Use the Manhattan distance alone, and no pattern databases
    #[arg(long, conflicts_with = "folder")]
    manhattan: bool,
    #[command(flatten)]
    tables: Tables,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    format: Format,
}

/// What the searches of one instance found.
struct Found {
    answer: Answer<Slide>,
    nodes: u64,
    lower_bound: u64,
}

impl Verb for Path {
    const NAME: &'static str = "path";
    const ABOUT: &'static str = "Find shortest routes";
    const EXAMPLE: &'static str = "--position '8 0 6 5 4 7 2 3 1'";

    fn run(self, out: &mut dyn Write) -> Result {
        let goal = self.goal.as_deref().map(|text| Tiles::parse(text, self.size).map_err(|error| error.at("--goal")));
        let goal = goal.transpose()?;
        let size = self.size.or(goal.as_ref().map(Tiles::size));
        let instances = match (&self.file, &self.position) {
            (Some(file), _) => instances::read(file, size)?,
            (None, text) => {
                vec![(1, Tiles::parse(text.as_deref().unwrap_or(""), size).map_err(|error| error.at("--position"))?)]
            }
        };
        self.tables.folder.as_deref().map_or(Ok(()), files::create_folder)?;

        let (monitor, started) = (ProgressMonitor::new("solving"), Instant::now());
        let (mut built, mut expanded) = (HashMap::new(), 0);
        for (line, start) in &instances {
            let goal = goal.clone().unwrap_or_else(|| Tiles::ordered(start.size()));
            let tables = built.entry(start.size()).or_default();
            let found = match Sliding::<u64>::new(start, &goal) {
                Ok(puzzle) => self.solve(&puzzle, tables, &monitor)?,
                Err(_) => self.solve(&Sliding::<u128>::new(start, &goal).map_err(Error::input)?, tables, &monitor)?,
            };
            expanded += found.nodes;
            let mut printed = Ok(());
            monitor.suspend(|| printed = found.write(*line, self.format, out));
            printed?;
            if found.answer == Answer::Stopped(Stop::Interrupted) {
                break;
            }
        }
        monitor.finish()?;
        note(format_args!("{expanded} nodes expanded, {:.2?}", started.elapsed()));
        Ok(())
    }
}

impl Path {
    /// `tables` are those of the puzzle's board, and are empty until one of its instances needs them.
    fn solve<B: Bitboard>(
        &self,
        puzzle: &Sliding<B>,
        tables: &mut Vec<PatternTable>,
        monitor: &ProgressMonitor,
    ) -> Result<Found> {
        let (mut search, start, budget) = (IdaStar::new(), puzzle.start(), self.limits.apply(monitor.budget()));
        let mut found = Found { answer: Answer::Unreachable, nodes: 0, lower_bound: 0 };
        if !puzzle.tiles(&start).can_reach(&puzzle.goal()) {
            return Ok(found);
        }
        if tables.is_empty() && self.tables.folder.is_none() {
            let is_trial = !self.manhattan && self.limits.nodes.is_none_or(|nodes| nodes > TRIAL_NODES);
            let budget = if is_trial { budget.nodes(TRIAL_NODES) } else { budget };
            found.add(puzzle.solve(&mut search, start, &Manhattan::new(puzzle), &budget), &search);
            if !is_trial || found.answer != Answer::Stopped(Stop::Nodes) {
                return Ok(found);
            }
        }
        if tables.is_empty() {
            *tables = self.tables.load_or_build(&puzzle.goal(), &self.limits, monitor)?;
        }
        let rest: Budget<'_> = self.limits.nodes.map_or(budget, |nodes| budget.nodes(nodes - found.nodes));
        let heuristic = Additive::new(puzzle, tables).map_err(Error::input)?;
        found.add(puzzle.solve(&mut search, start, &heuristic, &rest), &search);
        Ok(found)
    }
}

impl Found {
    fn add(&mut self, answer: Answer<Slide>, search: &IdaStar) {
        let work = search.statistics();
        *self = Self { answer, nodes: self.nodes + work.nodes, lower_bound: self.lower_bound.max(work.lower_bound) };
    }

    fn moves(&self) -> Option<Vec<String>> {
        self.answer.path().map(|path| path.moves().iter().map(Slide::to_string).collect())
    }

    fn write(&self, line: usize, format: Format, out: &mut dyn Write) -> Result {
        if format.json || !terminal::is_active() {
            return Ok(writeln!(out, "{}", if format.json { self.json(line) } else { self.text() })?);
        }
        let text = self.text();
        let (length, moves) = text.split_once('\t').unwrap_or((&text, "the goal cannot be reached"));
        let moves = match self.answer {
            Answer::Stopped(stop) if stop != Stop::Interrupted => format!("{moves}; {stop}, so raise that limit"),
            _ => moves.into(),
        };
        terminal::write_row(&[("Length", 7, length), ("Moves", 0, &moves)], out)
    }

    fn text(&self) -> String {
        match self.moves() {
            Some(moves) if moves.is_empty() => "0\t-".into(),
            Some(moves) => format!("{}\t{}", moves.len(), moves.join(" ")),
            None if self.answer == Answer::Unreachable => "none".into(),
            None => format!("unknown\tat least {}", self.lower_bound),
        }
    }

    fn json(&self, line: usize) -> String {
        let (outcome, lower_bound) = match self.answer {
            Answer::Found(_) => ("found", Some(self.lower_bound)),
            Answer::Unreachable => ("none", None),
            _ => ("unknown", Some(self.lower_bound)),
        };
        json!({
            "line_number": line,
            "outcome": outcome,
            "length": self.answer.path().map(|path| path.cost()),
            "line": self.moves(),
            "lower_bound": lower_bound,
            "nodes": self.nodes,
        })
        .to_string()
    }
}
