//! `solve`: exact results for a position or a file of them.

mod advice;
mod answer;
mod expected;
mod problem;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use search_core::proof::{CheckError, Compression, Effort};
use search_core::{Budget, Player, Rules, Stop, SystemClock};

use self::advice::advice;
use self::answer::Query;
use self::expected::ChanceSolver;
use self::problem::{GameProblem, Problem};
use crate::book::BookOption;
use crate::files::{self, IgnoreClosedPipe, Lines};
use crate::flags::{Limits, Memory};
use crate::game::ParanoidGame;
use crate::luck::check_supported;
use crate::positions::{Entry, Scores, next_entry};
use crate::proofs::{MIN_MEMORY, MemoryLimit};
use crate::setup::{Position, START, Setup};
use crate::{Bytes, Error, Game, ProgressMonitor, Result, StateOf, Verb, note, parse_threads};

/// The most time that is spent on finding out whether a game hides something.
const SAMPLING_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Solve<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    book: BookOption,
    /// In a game of three or more, solve what this seat, counted from 1, can force against all the others
    #[arg(long = "paranoid", id = "--paranoid", value_name = "SEAT", hide = !G::HAS_PARANOID)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    paranoid: Option<u8>,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// Solve each line of this file, or of standard input for -
    #[arg(long, short, conflicts_with = START)]
    file: Option<PathBuf>,
    #[command(flatten)]
    query: Query,
    /// Also write a proof of the exact payoff to this file
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    certificate: Option<PathBuf>,
    /// Memory to build and check that proof in, beside the solver's [default: 2GiB, or --memory if that is more]
    #[arg(long = "certificate-memory", id = "--certificate-memory", value_name = "SIZE", requires = "certificate")]
    certificate_memory: Option<Bytes>,
    /// Build that proof sooner and larger, with no trial builds
    #[arg(long = "quick-certificate", id = "--quick-certificate", requires = "certificate")]
    quick_certificate: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    memory: Memory,
    /// Threads that work on each position. The values are the same on any number, but the best move may be another
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_threads)]
    threads: NonZeroUsize,
    /// Report the nodes and the time on standard error
    #[arg(long)]
    stats: bool,
}

impl<G: Game> Verb for Solve<G> {
    const NAME: &'static str = "solve";
    const ABOUT: &'static str =
        "Find the outcome, the plies to the end and a best move; --scores or --json adds the margin";
    const EXAMPLE: &'static str = "--outcome-only --time 10s";

    fn run(self, out: &mut dyn Write) -> Result {
        let mut flags = self.flags;
        if flags.certificate.as_deref() == Some(Path::new("-")) {
            return Err(Error::at("--certificate", "the answer goes to standard output; expected the name of a file"));
        }
        self.setup.check_output("--certificate", flags.certificate.as_deref())?;
        if let Some((certificate, book)) = flags.certificate.as_deref().zip(self.book.0.path()) {
            files::check_output("--certificate", certificate, &[book])?;
        }
        let (game, chosen) = self.setup.choose()?;
        let Position { state, text } = chosen.unwrap_or_else(|| Position { state: game.start(), text: None });
        match self.paranoid {
            None => flags.run(&game, &self.book, state, text, out),
            Some(seat) if G::HAS_PARANOID => {
                let game = ParanoidGame::of(game, Player::new(seat - 1)).map_err(|error| error.within("--paranoid"))?;
                flags.query.reported_for = Some(Player::FIRST);
                flags.run(&game, &self.book, state, text, out)
            }
            Some(_) => {
                Err(Error::at("--paranoid", "this game has no paranoid search; it is for three or more players"))
            }
        }
    }
}

impl Flags {
    fn run<G: Game>(
        self,
        game: &G,
        book: &BookOption,
        state: StateOf<G>,
        text: Option<String>,
        out: &mut dyn Write,
    ) -> Result {
        let (has_chance, chance) = (game.rules().has_chance(), ChanceSolver::new(game.rules(), self.memory.bytes()));
        let lines = self.open_file(game.rules().players(), has_chance)?;
        let solver = game.solver(if has_chance { 0 } else { self.memory.bytes() })?;
        let mut solver = book.0.before_solver(game, solver).map_err(|error| error.within("--book"))?;
        if !(if has_chance { self.threads.get() == 1 } else { solver.set_threads(self.threads)? }) {
            note("warning: --threads: this game's solver works on one thread");
        }
        self.solve(&mut GameProblem { game, solver, chance, state }, text, lines, out)
    }

    /// Opens any `--file`, if a game with so many `players` can be solved as asked.
    fn open_file(&self, players: u8, has_chance: bool) -> Result<Option<Lines>> {
        let option = self.certificate.as_ref().map(|_| "--certificate").or(self.query.needing_certainty());
        if let Some(option) = option.filter(|_| has_chance) {
            return Err(Error::at(option, "it is unsupported in a game with chance, which has only expected payoffs"));
        }
        if players != 2 && !(has_chance && players == 1) {
            let advice = if players > 2 { "; --paranoid SEAT solves one seat against the others" } else { "" };
            return Err(Error::input(format_args!(
                "only games of two players can be solved, not of {players}{advice}"
            )));
        }
        self.file.as_deref().map(Lines::open).transpose()
    }

    fn solve(
        self,
        problem: &mut dyn Problem,
        text: Option<String>,
        lines: Option<Lines>,
        out: &mut dyn Write,
    ) -> Result {
        let Self { query, certificate, certificate_memory, quick_certificate, limits, memory, stats, .. } = self;
        let mut run = Run {
            problem,
            query,
            limits,
            nodes: 0,
            time: Duration::ZERO,
            hides: None,
            has_file: lines.is_some(),
            shortfall: None,
        };
        let result = if let Some(lines) = lines {
            run.answer_file(lines, out)
        } else {
            let text = text.or_else(|| run.problem.position_text());
            let text = text.as_deref();
            let memory = certificate_memory.unwrap_or(MIN_MEMORY.max(Bytes(memory.bytes() as u64)));
            let limit = MemoryLimit { option: "--certificate-memory", memory };
            let effort = if quick_certificate { Effort::Quick } else { Effort::Thorough };
            match certificate {
                None => run.answer(text, out).map(drop),
                Some(path) => run
                    .answer(text, &mut IgnoreClosedPipe(&mut *out))
                    .and_then(|_| run.certify(text, limit, effort, &path)),
            }
        };
        if let Some((stop, is_decided)) = run.shortfall {
            writeln!(IgnoreClosedPipe(out), "\n{}", advice(stop, limits, is_decided))?;
        }
        if stats {
            note(format_args!("{} nodes in {:.3} s", run.nodes, run.time.as_secs_f64()));
        }
        result
    }
}

struct Run<'a> {
    problem: &'a mut dyn Problem,
    query: Query,
    limits: Limits,
    nodes: u64,
    time: Duration,
    /// Whether the game has been seen to hide something, once that has been looked for.
    hides: Option<bool>,
    has_file: bool,
    /// The worst [shortfall](answer::Answer::shortfall) of an answer so far.
    shortfall: Option<(Stop, bool)>,
}

impl Run<'_> {
    /// Solves and prints one position, and returns its score if that was found.
    fn answer(&mut self, text: Option<&str>, out: &mut dyn Write) -> Result<Option<i32>> {
        let (monitor, started) = (ProgressMonitor::new("solving"), Instant::now());
        let answer = self.problem.solve(self.query, &self.limits.apply(monitor.budget()));
        self.time += started.elapsed();
        self.nodes += answer.nodes();
        let ending = monitor.finish();
        self.problem.check_solver()?;
        check_supported(answer.stopped())?;
        if let Some(stop @ Stop::Tablebase) = answer.stopped() {
            return Err(Error::input(stop));
        }
        if answer.stopped() == Some(Stop::Memory) {
            note("warning: the solver ran out of memory before it had the answer; give it more with --memory");
        }
        if ending.is_ok() {
            self.warn_if_hidden();
        }
        self.shortfall = self.shortfall.into_iter().chain(answer.shortfall()).min_by_key(|&(_, is_decided)| is_decided);
        ending.and(answer.write(text, self.has_file, out)).map(|()| answer.score())
    }

    fn warn_if_hidden(&mut self) {
        if self.hides == Some(true) || self.problem.is_over() {
            return;
        }
        let budget = Budget::unlimited().time(SAMPLING_TIME, &SystemClock);
        // A file may hold many positions, so those after the first get only a few moves each.
        let budget = if self.hides.is_some() { budget.nodes(4) } else { budget };
        if *self.hides.insert(self.problem.hides_information(&budget)) {
            note(
                "warning: this game hides information, but the answer assumes that everything is visible to both players",
            );
        }
    }

    fn answer_file(&mut self, mut lines: Lines, out: &mut dyn Write) -> Result {
        let (mut bad, mut wrong, mut is_empty) = (0, 0, true);
        while let Some(entry) = next_entry(&mut lines, self.problem.syntax(), Scores::Checked)? {
            is_empty = false;
            let set = |entry: Entry| {
                self.problem.set_position(&entry.text).map_err(|error| error.at(lines.place()))?;
                Ok(entry)
            };
            match entry.and_then(set) {
                Err(error) => {
                    bad += 1;
                    note(format_args!("error: {error}"));
                }
                Ok(Entry { text, score: claimed }) => {
                    let found = match self.answer(Some(&text), out) {
                        // What has been found wrong by then still decides the status.
                        Err(Error::ClosedPipe) if bad + wrong > 0 => break,
                        found => found?,
                    };
                    if let Some((claimed, found)) = claimed.zip(found).filter(|(claimed, found)| claimed != found) {
                        wrong += 1;
                        note(format_args!("{}: the file gives the score {claimed}, but it is {found}", lines.place()));
                    }
                }
            }
        }
        if is_empty {
            note("the file holds no positions");
        }
        match (bad, wrong) {
            (0, 0) => Ok(()),
            (0, _) => Err(Error::False(format!("wrong scores in the file: {wrong}"))),
            _ => Err(Error::input(format_args!("lines that could not be read: {bad}"))),
        }
    }

    fn certify(&mut self, text: Option<&str>, limit: MemoryLimit, effort: Effort, path: &Path) -> Result {
        let Some(text) = self.problem.certificate_text(text) else {
            return Err(Error::at(
                "--certificate",
                "the game cannot write this position as text; give it with --position",
            ));
        };
        let monitor = ProgressMonitor::new("certifying");
        if let Some((bytes, checked)) =
            self.problem.own_certificate(&text, limit, &self.limits.apply(monitor.budget()))?
        {
            monitor.finish()?;
            return save_certificate(path, bytes)
                .map(|()| note(format_args!("certified: {checked}; written to {}", path.display())));
        }
        let made = self.problem.certify(&text, limit, effort, &self.limits.apply(monitor.budget()));
        self.problem.check_solver()?;
        let certificate = made?;
        let bytes = certificate.to_bytes(Compression::Deflate).map_err(|error| Error::at("no certificate", error))?;
        let checked = self.problem.check(&bytes, limit.memory.as_usize(), &monitor.budget());
        monitor.finish()?;
        let proven = checked.map_err(|error| match error {
            CheckError::Stopped(stop) => limit.explain(stop).within("no certificate"),
            flaw => Error::False(format!("the solver's proof is unsound: {flaw}")),
        })?;
        if !proven.claims_if_visible().is_empty() {
            return Err(Error::False("the solver's proof needs sight of what is hidden".into()));
        }
        save_certificate(path, bytes)?;
        note(format_args!(
            "certified: {} positions, checked and written to {}",
            certificate.positions(),
            path.display()
        ));
        Ok(())
    }
}

fn save_certificate(path: &Path, bytes: Vec<u8>) -> Result {
    files::write(path, bytes).map_err(|error| match error {
        Error::ClosedPipe => Error::at(path.display(), "it was closed before the certificate was written"),
        other => other,
    })
}
