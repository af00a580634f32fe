//! Connect-N on the command line.

mod picture;

use std::num::NonZeroUsize;

use search_core::perft::perft;
use search_core::solve::{Solve, Solver};
use search_core::{Bounds, Notation, ParseError};
use search_core_connect::{
    AnyConnect, CONNECT_FOUR_BOOK, Connect, ConnectEvaluator, ConnectFour, ConnectKnowledge, Shape, Size, Task,
    Variable,
};
use serde_json::json;

use super::with_hint;
use arena::files::{self, columns::is_padding};
use arena::picture::{Picture, Scene};
use arena::{
    AlphaBetaEngine, Engine, EngineAdapter, Error, Game, MinimaxEngine, Players, Result, Settings, SolverAdapter,
    StateOf,
};

pub(super) struct ConnectN(AnyConnect);

#[derive(clap::Args)]
pub(super) struct Options {
    /// Columns and rows, such as 8x6, or the side of a square board
    #[arg(long, short, value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Columns [default: 7]
    #[arg(long)]
    width: Option<u32>,
    /// Rows [default: 6]
    #[arg(long)]
    height: Option<u32>,
    /// How many in a row win
    #[arg(long, default_value_t = 4)]
    connect: u32,
    /// The number of the leftmost column, in what is read and written. Saved games and certificates stay the same
    #[arg(long, value_name = "0|1", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=1))]
    columns_from: u8,
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let (columns, rows) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    columns.trim().parse().ok().zip(rows.trim().parse().ok()).ok_or("expected columns and rows, such as 8x6")
}

impl Game for ConnectN {
    type Rules = AnyConnect;
    type Options = Options;

    const HAS_PARANOID: bool = false;

    fn name() -> String {
        "connect".into()
    }

    fn about() -> String {
        "Connect Four on any board. A position is the columns played: 4453".into()
    }

    fn new(Options { size, width, height, connect, columns_from }: Options) -> Result<Self> {
        let (columns, rows) = size.unwrap_or((7, 6));
        let (width, height) = (width.unwrap_or(columns), height.unwrap_or(rows));
        // A saved file gives its width and height too, so the options may agree.
        if size.is_some_and(|size| size != (width, height)) {
            let cause = format!("it is {columns}x{rows}, but --width, --height or the file gives {width}x{height}");
            return Err(Error::at("--size", cause));
        }
        let size = Size::new(width, height, connect).map_err(Error::input)?;
        Ok(Self(AnyConnect::of_size(size).with_columns_from_zero(columns_from == 0)))
    }

    fn rules(&self) -> &AnyConnect {
        &self.0
    }

    fn perft(&self, state: &StateOf<Self>, depth: u32) -> u64 {
        self.0.size().with_fastest(Perft { state, depth })
    }

    fn solver(&self, memory: usize) -> Result<Box<dyn Solve<AnyConnect>>> {
        self.0.size().with_fastest(NewSolver { memory })
    }

    fn book(&self) -> Option<&'static [u8]> {
        (self.0.size() == ConnectFour::default().size()).then_some(CONNECT_FOUR_BOOK)
    }

    fn add_players(players: &mut Players<Self>) {
        players.searching(Self::minimax, Self::alphabeta).solving_first();
    }

    fn score(&self, state: &StateOf<Self>, proven: Bounds) -> Option<i32> {
        proven.value().map(|value| self.0.score(state, value))
    }

    /// A line of the public test sets is `moves score`. A spreadsheet may have put a tab or a semicolon between them,
    /// or a comma, which is told from one between moves by the run of digits before it.
    fn split_score<'a>(&self, line: &'a str) -> (&'a str, Option<i32>) {
        let Some((moves, score)) = line.rsplit_once(|c: char| c.is_whitespace() || c == ';' || c == ',') else {
            return (line, None);
        };
        let after_comma = line[..line.len() - score.len()].trim_end().ends_with(',');
        let moves = moves.trim_end_matches(|c: char| c.is_whitespace() || c == ';' || c == ',').trim_matches('"');
        let is_one_run = !self.is_wide() && moves.len() > 1 && !moves.contains(',') || moves == "-";
        match score.trim_matches('"').replace('\u{2212}', "-").parse() {
            Ok(score) if is_one_run && !moves.contains(char::is_whitespace) => (moves, Some(score)),
            Ok(score) if !after_comma && (moves.contains(',') || !moves.contains(char::is_whitespace)) => {
                (moves, Some(score))
            }
            _ => (line, None),
        }
    }

    /// Spaces may stand between moves, as in `44 53 2`, and also between moves, a score and other columns.
    fn refuse_ambiguous(&self, line: &str) -> Result {
        let is_score = |word: &str| {
            word.parse::<i32>().is_ok_and(|score| score.unsigned_abs() <= self.0.size().area().div_ceil(2))
        };
        let text = line.trim_matches(is_padding);
        let before = &line[..line.len() - line.trim_start_matches(is_padding).len()];
        if before.contains([',', ';', '\t']) && is_score(text) {
            return Err(Error::input(format_args!(
                "it may be the moves {text}, or the start with the score {text}; leave out the empty cell, or write `-` \
                 in it"
            )));
        }
        // A list with commas ends at the first gap that has none.
        let closed = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let cells: Vec<&str> = closed.split_whitespace().collect();
        let is_list = |cell: &&&str| cell.contains(',') && !cell.contains(char::is_alphabetic);
        if let Some(list) = cells.iter().find(is_list).filter(|_| cells.len() > 2) {
            return Err(files::ambiguous_columns(list));
        }
        let words: Vec<&str> = text.split(is_padding).filter(|word| !word.is_empty()).collect();
        let [first, second, ref others @ ..] = words[..] else { return Ok(()) };
        let is_ambiguous = match others.split_last() {
            // On a wide board every word is one move, so only a tab shows where the list ends.
            _ if self.is_wide() => {
                let mut cells = text.split('\t');
                cells.next().is_some_and(|moves| moves.trim().contains(' ')) && cells.nth(1).is_some()
            }
            None => !is_score(second) && self.0.parse_position(text).is_ok(),
            Some((last, middle)) => {
                let is_grouped = middle.iter().chain([&second]).all(|word| word.len() == first.len());
                let has_score = |pair: &[&str]| pair[0].len() > 1 && is_score(pair[1]);
                if is_grouped && last.len() <= first.len() {
                    last.len() < first.len() && is_score(second)
                } else {
                    words.windows(2).any(has_score)
                }
            }
        };
        if is_ambiguous {
            return Err(files::ambiguous_columns(
                words.iter().find(|word| word.len() > 1 && !word.starts_with('-')).unwrap_or(&first),
            ));
        }
        Ok(())
    }

    fn read_position(&self, text: &str) -> Result<StateOf<Self>, ParseError> {
        self.0.parse_position(text).map_err(|error| match error.cause() {
            cause if cause.starts_with("`0` is not") => {
                with_hint(&error, "if columns are counted from 0, add --columns-from 0")
            }
            _ => error,
        })
    }

    fn rules_for_files(&self) -> AnyConnect {
        self.0.with_columns_from_zero(false)
    }

    /// Two characters a column, whose numbers read downwards.
    fn compact_diagram(&self, state: &StateOf<Self>) -> Option<String> {
        let (size, first) = (self.0.size(), self.0.first_column());
        let line = |cell: &dyn Fn(u32) -> String| (0..size.width()).map(cell).collect::<Vec<_>>().join(" ");
        let stone = |column, row| self.0.stone(state, column, row).map_or(".".into(), |who| self.0.player_name(who));
        let rows = (0..size.height()).rev().map(|row| format!("| {} |\n", line(&|column| stone(column, row))));
        let tens = line(&|column| format!("{:2}", first + column)[..1].into());
        Some(format!("{}  {tens}\n  {}", rows.collect::<String>(), line(&|column| ((first + column) % 10).to_string())))
    }

    fn describe(&self, _: &StateOf<Self>, fields: &mut serde_json::Map<String, serde_json::Value>) {
        let size = self.0.size();
        for (name, value) in [("width", size.width()), ("height", size.height()), ("connect", size.run())] {
            fields.insert(name.into(), json!(value));
        }
    }

    fn picture(&self, scene: &Scene<'_, AnyConnect>) -> Option<Picture> {
        Some(picture::draw(&self.0, scene))
    }
}

impl ConnectN {
    /// Whether a column's number may have two digits.
    fn is_wide(&self) -> bool {
        self.0.first_column() + self.0.size().width() > 10
    }

    fn minimax(&self, settings: &mut Settings) -> Result<Box<dyn Engine<AnyConnect>>> {
        Ok(Box::new(MinimaxEngine::new(self.0, ConnectEvaluator::new(&self.0), settings)?))
    }

    /// Fewer shapes than the solver has, since each is another copy of the search.
    fn alphabeta(&self, settings: &mut Settings) -> Result<Box<dyn Engine<AnyConnect>>> {
        fn on<S: Shape>(rules: Connect<S>, settings: &mut Settings) -> Result<Box<dyn Engine<AnyConnect>>> {
            let engine = AlphaBetaEngine::new(rules, ConnectEvaluator::new(&rules), settings)?;
            Ok(Box::new(EngineAdapter::<AnyConnect, Connect<S>, _>::new(engine, |state| state.resized())))
        }
        // The engine writes its own line of play.
        let from_zero = self.0.first_column() == 0;
        if self.0.size() == ConnectFour::default().size() {
            on(ConnectFour::default().with_columns_from_zero(from_zero), settings)
        } else if let Some(shape) = Variable::<u128>::new(self.0.size()) {
            on(Connect::new(shape).with_columns_from_zero(from_zero), settings)
        } else {
            on(self.0, settings)
        }
    }
}

struct Perft<'a> {
    state: &'a StateOf<ConnectN>,
    depth: u32,
}

impl Task for Perft<'_> {
    type Output = u64;

    fn run<S: Shape>(self, rules: Connect<S>) -> u64 {
        perft(&rules, &self.state.resized(), self.depth)
    }
}

struct NewSolver {
    memory: usize,
}

impl Task for NewSolver {
    type Output = Result<Box<dyn Solve<AnyConnect>>>;

    fn run<S: Shape>(self, rules: Connect<S>) -> Self::Output {
        let solver = Solver::with_knowledge(rules, ConnectKnowledge, self.memory)?.with_threads(NonZeroUsize::MIN)?;
        Ok(Box::new(SolverAdapter::new(AnyConnect::of_size(rules.size()), solver, |state| state.resized())))
    }
}
