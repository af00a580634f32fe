//! Connect-N on the command line.

use search_core::perft::perft;
use search_core::solve::{Solve, Solver};
use search_core::{Bounds, Player};
use search_core_connect::{
    AnyConnect, Connect, ConnectEvaluator, ConnectFour, ConnectKnowledge, Shape, Size, Task, Variable,
};
use serde_json::json;

use crate::{
    AlphaBetaEngine, Engine, Error, Game, MinimaxEngine, Players, RecastEngine, RecastSolver, Result, Settings, StateOf,
};

pub(super) struct ConnectN(AnyConnect);

#[derive(clap::Args)]
pub(super) struct Options {
    /// Columns
    #[arg(long, default_value_t = 7)]
    width: u32,
    /// Rows
    #[arg(long, default_value_t = 6)]
    height: u32,
    /// How many in a row win
    #[arg(long, default_value_t = 4)]
    connect: u32,
}

impl Game for ConnectN {
    type Rules = AnyConnect;
    type Options = Options;

    fn name() -> String {
        "connect".into()
    }

    fn about() -> String {
        "Connect Four on any board. A position is the columns played: 4453".into()
    }

    fn new(Options { width, height, connect }: Options) -> Result<Self> {
        Ok(Self(AnyConnect::of_size(Size::new(width, height, connect).map_err(Error::input)?)))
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
        let is_one_run = self.0.size().width() <= 9 && moves.len() > 1 && !moves.contains(',');
        match score.trim_matches('"').parse() {
            Ok(score) if is_one_run && !moves.contains(char::is_whitespace) => (moves, Some(score)),
            Ok(score) if !after_comma && (moves.contains(',') || !moves.contains(char::is_whitespace)) => {
                (moves, Some(score))
            }
            _ => (line, None),
        }
    }

    fn describe(&self, _: &StateOf<Self>, fields: &mut serde_json::Map<String, serde_json::Value>) {
        let size = self.0.size();
        for (name, value) in [("width", size.width()), ("height", size.height()), ("connect", size.run())] {
            fields.insert(name.into(), json!(value));
        }
    }

    fn svg(&self, state: &StateOf<Self>) -> Option<String> {
        let (width, height) = (self.0.size().width(), self.0.size().height());
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1}\">\n\
             <rect width=\"{0}\" height=\"{1}\" rx=\"12\" fill=\"#1f4fa3\"/>\n",
            50 * width + 10,
            50 * height + 10,
        );
        for (column, row) in (0..width).flat_map(|column| (0..height).map(move |row| (column, row))) {
            let colour = match self.0.stone(state, column, row) {
                None => "white",
                Some(Player::FIRST) => "#e03c31",
                Some(_) => "#ffd23f",
            };
            let (x, y) = (50 * column + 30, 50 * (height - row) - 20);
            svg += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"20\" fill=\"{colour}\"/>\n");
        }
        Some(svg + "</svg>\n")
    }
}

impl ConnectN {
    fn minimax(&self, settings: &mut Settings) -> Result<Box<dyn Engine<AnyConnect>>> {
        Ok(Box::new(MinimaxEngine::new(self.0, ConnectEvaluator::new(&self.0), settings)?))
    }

    /// Fewer shapes than the solver has, since each is another copy of the search.
    fn alphabeta(&self, settings: &mut Settings) -> Result<Box<dyn Engine<AnyConnect>>> {
        fn on<S: Shape>(rules: Connect<S>, settings: &mut Settings) -> Result<Box<dyn Engine<AnyConnect>>> {
            let engine = AlphaBetaEngine::new(rules, ConnectEvaluator::new(&rules), settings)?;
            Ok(Box::new(RecastEngine::<AnyConnect, Connect<S>, _>::new(engine, |state| state.resized())))
        }
        if self.0.size() == ConnectFour::default().size() {
            on(ConnectFour::default(), settings)
        } else if let Some(shape) = Variable::<u128>::new(self.0.size()) {
            on(Connect::new(shape), settings)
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
        let solver = Solver::with_knowledge(rules, ConnectKnowledge, self.memory)?;
        Ok(Box::new(RecastSolver::new(AnyConnect::of_size(rules.size()), solver, |state| state.resized())))
    }
}
