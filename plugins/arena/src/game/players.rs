//! A game's players by name.

use std::any::TypeId;

use search_core::alphabeta::{Evaluator, Indifferent};
use search_core::{ChooseMove, ParanoidEvaluator, Rules, Solve};

use super::Game;
use crate::players::{
    ALPHABETA_ABOUT, ExactEngine, Hybrid, MCTS_ABOUT, ParanoidEngine, ProofEngine, RandomEngine, SearchEngine,
};
use crate::protocol::ProgramEngine;
use crate::{AlphaBetaEngine, Engine, Error, MinimaxEngine, Result, Settings, book};

type Built<G> = Result<Box<dyn Engine<<G as Game>::Rules>>>;
type Build<G> = dyn Fn(&G, &mut Settings) -> Built<G>;

/// The players of one game. Every game has `random`, `solver`, `mcts`, `proof` and `program`, and
/// [adds](Game::add_players) the rest.
///
/// ```
/// use arena::{Engine, Game, Players, Result, Turn};
/// use search_core::Rules;
///
/// /// Always plays the first legal move.
/// struct First<R>(R);
///
/// impl<R: Rules> Engine<R> for First<R> {
///     fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
///         Ok(self.0.moves(turn.state).first().copied())
///     }
/// }
///
/// fn add_players<G: Game>(players: &mut Players<G>) {
///     players.add("first", "the first legal move", |game, _| Ok(Box::new(First(game.rules().clone()))));
/// }
/// ```
pub struct Players<G: Game> {
    names: Names,
    builders: Vec<Box<Build<G>>>,
}

impl<G: Game> Players<G> {
    pub(crate) fn of_game() -> Self {
        let mut players =
            Self { names: Names { entries: Vec::new(), strongest: "solver", evaluates: true }, builders: Vec::new() };
        players.add("random", "any legal move", |game, _| Ok(Box::new(RandomEngine::new(game.rules().clone()))));
        players.add("solver", "the exact solver, as far as it gets", |game, settings| {
            let rules = game.rules().clone();
            match rules.has_chance() {
                true => Ok(Box::new(ExactEngine::new(rules, settings.memory())?)),
                false => Ok(Box::new(SearchEngine { search: solver(game, settings)?, rules })),
            }
        });
        players.add("mcts", MCTS_ABOUT, G::mcts);
        players.add("proof", "the strategy of a certificate; file=FILE", |game, settings| {
            Ok(Box::new(ProofEngine::new(game, settings)?))
        });
        players.add("program", ProgramEngine::<G::Rules>::ABOUT, |game, settings| {
            Ok(Box::new(ProgramEngine::new(game, settings)?))
        });
        G::add_players(&mut players);
        players
    }

    /// Adds a player, in place of any with the same name. `about` is its line in help, and names its own settings.
    /// `build` makes it from them.
    pub fn add(
        &mut self,
        name: &'static str,
        about: &'static str,
        build: impl Fn(&G, &mut Settings) -> Built<G> + 'static,
    ) -> &mut Self {
        self.names.add(Entry { name, about, builder: self.builders.len() });
        self.builders.push(Box::new(build));
        self
    }

    /// [`add`](Self::add) for any search that implements [`ChooseMove`]. It gets the limits, or a share of the clock, as its
    /// budget, and `best` prints what it proves or estimates.
    ///
    /// ```
    /// use arena::{Game, Players};
    /// use search_core::solve::ProofNumberSolver;
    ///
    /// fn add_players<G: Game>(players: &mut Players<G>) {
    ///     players.add_search("pns", "proof-number search", |game, settings| {
    ///         Ok(ProofNumberSolver::new(game.rules().clone(), settings.memory())?)
    ///     });
    /// }
    /// ```
    pub fn add_search<C: ChooseMove<G::Rules> + 'static>(
        &mut self,
        name: &'static str,
        about: &'static str,
        build: impl Fn(&G, &mut Settings) -> Result<C> + 'static,
    ) -> &mut Self {
        self.add(name, about, move |game, settings| {
            Ok(Box::new(SearchEngine { search: build(game, settings)?, rules: game.rules().clone() }))
        })
    }

    /// Makes `name` the player that `engine` stands for, and that `best`, `play` and `tune` use unless told otherwise.
    pub fn prefer(&mut self, name: &'static str) -> &mut Self {
        self.names.strongest = name;
        self
    }

    /// Adds `minimax` and `alphabeta` with the evaluator `E`, and prefers `alphabeta`. With more than two players each
    /// is [paranoid](search_core::Paranoid).
    pub fn evaluating<E: Evaluator<G::Rules> + Default + Sync + 'static>(&mut self) -> &mut Self {
        self.searching(
            |game, settings| match game.rules().players() {
                3.. if G::HAS_PARANOID => {
                    Ok(Box::new(ParanoidEngine::new(game.rules(), settings, |rules, settings| {
                        MinimaxEngine::new(rules, ParanoidEvaluator(E::default()), settings)
                    })?))
                }
                _ => Ok(Box::new(MinimaxEngine::new(game.rules().clone(), E::default(), settings)?)),
            },
            |game, settings| match game.rules().players() {
                3.. if G::HAS_PARANOID => {
                    Ok(Box::new(ParanoidEngine::new(game.rules(), settings, |rules, settings| {
                        AlphaBetaEngine::new(rules, ParanoidEvaluator(E::default()), settings)
                    })?))
                }
                _ => Ok(Box::new(AlphaBetaEngine::new(game.rules().clone(), E::default(), settings)?)),
            },
        );
        self.names.evaluates = TypeId::of::<E>() != TypeId::of::<Indifferent>();
        self
    }

    /// [`evaluating`](Self::evaluating), for a game that makes the two itself, as one with a faster type does.
    pub fn searching(
        &mut self,
        minimax: impl Fn(&G, &mut Settings) -> Built<G> + 'static,
        alphabeta: impl Fn(&G, &mut Settings) -> Built<G> + 'static,
    ) -> &mut Self {
        self.names.evaluates = true;
        self.add("minimax", "every line to a depth, with no pruning; weights=FILE", minimax)
            .add("alphabeta", ALPHABETA_ABOUT, alphabeta)
            .prefer("alphabeta")
    }

    /// Adds `hybrid`, and prefers it. It gives the solver half its memory and half its budget, or seven eighths in a
    /// game with a [book](Game::book), and asks `alphabeta` where that proves too little. It suits a game whose
    /// [solver](Game::solver) often finishes.
    pub fn solving_first(&mut self) -> &mut Self {
        self.add("hybrid", "the solver where it finishes, and elsewhere alphabeta", |game, settings| {
            settings.memory /= 2;
            let solver = solver(game, settings)?;
            // A book covers what the solver cannot finish, so there it is seldom worth keeping time for a guess.
            let eighths = if game.book().is_some() { 7 } else { 4 };
            Ok(Box::new(Hybrid { solver, eighths, fallback: Self::of_game().build("alphabeta", game, settings)? }))
        })
        .prefer("hybrid")
    }

    /// The strongest player that estimates values: the preferred one, unless that has no evaluator.
    pub(crate) fn estimator(&self) -> &'static str {
        match self.names.strongest {
            "solver" => "mcts",
            "minimax" | "alphabeta" | "hybrid" if !self.names.evaluates => "mcts",
            preferred => preferred,
        }
    }

    pub(crate) fn build(&self, name: &str, game: &G, settings: &mut Settings) -> Result<Box<dyn Engine<G::Rules>>> {
        self.builders[self.names.find(name)?](game, settings)
    }

    /// `engine`, which is the player `name`, with any opening book in front.
    pub(crate) fn with_book(
        &self,
        name: &str,
        game: &G,
        engine: Box<dyn Engine<G::Rules>>,
        settings: &mut Settings,
    ) -> Built<G> {
        let is_strongest = name == "engine" || name.eq_ignore_ascii_case(self.names.strongest);
        book::before_player(game, engine, is_strongest, settings)
    }

    /// The help for a [`PlayerSpec`](crate::PlayerSpec) argument: `lead`, then this game's players and their settings.
    pub fn help(lead: &str) -> String {
        Self::of_game().names.help(lead)
    }
}

fn solver<G: Game>(game: &G, settings: &Settings) -> Result<Box<dyn Solve<G::Rules>>> {
    let mut solver = game.solver(settings.memory())?;
    solver.set_threads(settings.threads())?;
    Ok(solver)
}

/// The part of [`Players`] that is the same for every game.
struct Names {
    entries: Vec<Entry>,
    strongest: &'static str,
    /// Whether `alphabeta` tells one unfinished position from another.
    evaluates: bool,
}

struct Entry {
    name: &'static str,
    about: &'static str,
    /// An index into `Players::builders`.
    builder: usize,
}

impl Names {
    fn add(&mut self, new: Entry) {
        self.entries.retain(|entry| !entry.name.eq_ignore_ascii_case(new.name));
        self.entries.push(new);
    }

    fn find(&self, name: &str) -> Result<usize> {
        let name = if name == "engine" { self.strongest } else { name };
        let Some(entry) = self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)) else {
            let names: Vec<_> = self.entries.iter().map(|entry| entry.name).collect();
            return Err(Error::input(format_args!("there is no such player; expected engine, {}", names.join(", "))));
        };
        Ok(entry.builder)
    }

    fn help(&self, lead: &str) -> String {
        let lines: String = self.entries.iter().map(|entry| format!("\n  {:10} {}", entry.name, entry.about)).collect();
        format!(
            "{lead}, as NAME or NAME:KEY=VALUE,KEY=VALUE\n  engine     the same as {}{lines}\n\
             Any player takes time=100ms, nodes=50k, depth=8, clock=60s+1s, memory=16MiB and threads=2,\n\
             and any but a program book=FILE, on or off",
            self.strongest
        )
    }
}
