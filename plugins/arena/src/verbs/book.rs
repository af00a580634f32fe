//! `book`: solve the first plies of a game, and save the answers.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use search_core::book::Book;
use search_core::{Aim, Budget, Notation, Rules, Stop};
use serde_json::json;

use crate::book::{BookChoice, MAX_MEMORY};
use crate::flags::{Format, Limits, Memory};
use crate::setup::{Position, Setup};
use crate::{Error, Game, ProgressMonitor, Result, Verb, files, note, parse_threads};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct MakeBook<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// Solve every position up to this many plies from the first
    #[arg(long = "plies", id = "--plies", value_name = "N")]
    plies: u32,
    /// The file to write
    #[arg(long = "out", id = "--out", value_name = "FILE")]
    out: PathBuf,
    /// Keep the answers that the file has already, from a run that was stopped or had fewer plies
    #[arg(long = "resume", id = "--resume")]
    resume: bool,
    /// Also find the plies to the end, which takes longer
    #[arg(long = "distance", id = "--distance")]
    distance: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    memory: Memory,
    /// Threads that work on each position. The values are the same on any number, but the moves may be others
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_threads)]
    threads: NonZeroUsize,
    #[command(flatten)]
    format: Format,
}

/// What a run has made.
struct Made {
    bytes: Vec<u8>,
    positions: usize,
    solved: usize,
    nodes: Result<u64, Stop>,
}

impl<G: Game> Verb for MakeBook<G> {
    const NAME: &'static str = "book";
    const ABOUT: &'static str = "Make an opening book by solving the first plies; the limits hold for each position";
    const EXAMPLE: &'static str = "--plies 2 --time 1s --out openings.book";

    fn run(self, out: &mut dyn Write) -> Result {
        let flags = self.flags;
        if flags.out == Path::new("-") {
            return Err(Error::at("--out", "the counts go to standard output; expected the name of a file"));
        }
        self.setup.check_output("--out", Some(&flags.out))?;
        let (game, chosen) = self.setup.choose()?;
        let Position { state, text } = chosen.unwrap_or_else(|| Position { state: game.start(), text: None });
        let rules = game.rules_for_files();
        let texts = [Some("-".into()), text, rules.position_text(&state)];
        let root = texts.into_iter().flatten().find(|text| rules.parse_position(text).is_ok_and(|read| read == state));
        let root =
            root.ok_or_else(|| Error::input("the game cannot write this position as text; give it with --position"))?;
        if rules.turn(&state).is_none() {
            return Err(Error::input("the game is over, so there is nothing to put in a book"));
        }

        let mut book = Book::new(rules, &state, flags.plies, MAX_MEMORY.as_usize()).map_err(refusal)?;
        if flags.resume
            && flags.out.exists()
            && let Some(earlier) = BookChoice::File(flags.out.clone()).open(&game)?
        {
            book.copy_answers(&earlier);
            if book.solved() < earlier.solved() {
                return Err(flags.would_lose(earlier.solved() - book.solved(), earlier.plies()));
            }
        }
        let mut solver = game.solver(flags.memory.bytes())?;
        if !solver.set_threads(flags.threads)? {
            note("warning: --threads: this game's solver works on one thread");
        }
        let (monitor, bar) = (ProgressMonitor::new("solving"), progress_bar(book.len()));
        let budget = flags.limits.apply(Budget::unlimited().stop_flag(monitor.stop_flag()));
        let aim = if flags.distance { Aim::Distance } else { Aim::Payoff };
        let nodes = book.fill(&mut *solver, aim, &budget, &mut |done| bar.set_position(done as u64));
        bar.finish_and_clear();
        game.check_solver()?;
        let bytes = book.to_bytes(&root).map_err(Error::input)?;
        flags.save(Made { bytes, positions: book.len(), solved: book.solved(), nodes }, out)?;
        monitor.finish()
    }
}

fn refusal(stop: Stop) -> Error {
    match stop {
        Stop::Memory => {
            Error::at("--plies", format_args!("so many positions need more than the limit of {MAX_MEMORY}"))
        }
        _ => Error::at("no book", stop),
    }
}

/// Added to the whole name, so that it is never `out` itself.
fn partial_path(out: &Path) -> PathBuf {
    let mut path = out.as_os_str().to_owned();
    path.push(".partial");
    path.into()
}

fn progress_bar(positions: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:24} {human_pos} of {human_len} positions in {elapsed} (Ctrl-C stops)");
    ProgressBar::new(positions as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl Flags {
    fn would_lose(&self, answers: usize, plies: u32) -> Error {
        let cause = format!(
            "{} would lose {answers} of its answers; give the first position that it was made from, and --plies {plies} or more",
            files::name(&self.out)
        );
        Error::at("--resume", cause)
    }

    fn save(&self, Made { bytes, positions, solved, nodes }: Made, out: &mut dyn Write) -> Result {
        // Part of a book must not replace a whole one.
        let path = match nodes {
            Err(Stop::Interrupted) if !self.resume && self.out.exists() => partial_path(&self.out),
            Ok(_) | Err(Stop::Interrupted) => self.out.clone(),
            Err(stop) => return Err(refusal(stop)),
        };
        let size = bytes.len();
        files::write(&path, bytes)?;
        if nodes.is_err() {
            note(format_args!("the answers so far are in {0}; go on with --resume --out {0}", path.display()));
        } else if solved < positions {
            let unsolved = positions - solved;
            note(format_args!(
                "warning: {unsolved} positions were not solved within the limits; --resume tries them again"
            ));
        }
        if self.format.json {
            let nodes = nodes.ok();
            return Ok(writeln!(
                out,
                "{}",
                json!({ "positions": positions, "solved": solved, "bytes": size, "nodes": nodes })
            )?);
        }
        Ok(writeln!(out, "{solved} of {positions} positions solved, in {size} bytes")?)
    }
}
