//! A player that has been built from its name and settings.

use std::time::Duration;

use search_core::alphabeta::{TimeControl, Weight};
use search_core::{Budget, ParseError, Player, Rules};

use crate::flags::SearchOptions;
use crate::{Engine, Error, Game, PlayerSpec, Players, Result, Settings, Turn};

/// One of a game's [`Players`], ready to move: its [`Engine`] with its limits and time control. `best`, `play` and
/// `match` use it, and so does a verb that speaks an engine protocol:
///
/// ```
/// use std::io::Write;
/// use std::time::Duration;
///
/// use arena::files::Lines;
/// use arena::options::SearchOptions;
/// use arena::{Agent, Engine, Game, PlayerSpec, Players, Result, Turn, Verb, clap};
/// use search_core::{Budget, Notation, Rules};
///
/// #[derive(clap::Args)]
/// struct Serve<G: Game> {
///     #[arg(default_value = "engine", help = Players::<G>::help("Who plays"))]
///     player: PlayerSpec,
///     #[command(flatten)]
///     options: G::Options,
///     #[command(flatten)]
///     search: SearchOptions,
/// }
///
/// impl<G: Game> Verb for Serve<G> {
///     const NAME: &'static str = "engine";
///     const ABOUT: &'static str = "Answer each position on standard input with a move";
///     const EXAMPLE: &'static str = "mcts --time 200ms";
///
///     fn run(self, out: &mut dyn Write) -> Result {
///         let game = G::new(self.options)?;
///         let mut agent = Agent::new(&game, &self.player, &self.search.or_time(Duration::from_secs(1)))?;
///         let (rules, mut input) = (game.rules(), Lines::open("-".as_ref())?);
///         while let Some(line) = input.next_line()? {
///             let state = rules.parse_position(&line)?;
///             let chosen = agent.choose(&Turn::new(&state, Budget::unlimited()))?;
///             writeln!(out, "{}", chosen.map_or("-".into(), |mv| rules.move_text(mv)))?;
///             out.flush()?;
///         }
///         Ok(())
///     }
/// }
/// ```
pub struct Agent<R: Rules> {
    rules: R,
    engine: Box<dyn Engine<R>>,
    settings: Settings,
    /// What is left on the clock in this game.
    remaining: Duration,
}

impl<R: Rules + Clone> Agent<R> {
    /// Builds the player that `spec` names, and begins a game with the seed in `options`. If neither gives it a limit or
    /// a clock, each turn must: see [`SearchOptions::or_time`].
    ///
    /// # Errors
    /// If the game has no such player, a setting is wrong or unknown, or the memory cannot be allocated.
    pub fn new<G: Game<Rules = R>>(game: &G, spec: &PlayerSpec, options: &SearchOptions) -> Result<Self> {
        let mut agent = Self::build(game, spec, options)?;
        agent.new_game(options.seed).map(|()| agent)
    }

    /// [`new`](Self::new), for a caller that begins each game itself.
    pub(crate) fn build<G: Game<Rules = R>>(game: &G, spec: &PlayerSpec, options: &SearchOptions) -> Result<Self> {
        let build = || {
            let (players, mut settings) = (Players::of_game(), Settings::new(spec, options)?);
            let engine = players.build(&spec.name, game, &mut settings)?;
            let is_unaided = settings.is_outside || matches!(&*spec.name, "random" | "proof");
            let engine = if is_unaided { engine } else { game.assist(engine) };
            let engine = players.with_book(&spec.name, game, engine, &mut settings)?;
            settings.refuse_unread()?;
            Ok(Self { rules: game.rules().clone(), engine, settings, remaining: Duration::ZERO })
        };
        build().map_err(|error| in_player(error, spec))
    }
}

impl<R: Rules> Agent<R> {
    /// The [weights](Settings::weights) that the player has, with their values.
    pub fn weights(&self) -> &[Weight] {
        &self.settings.weights
    }

    /// Takes a move's `time` off the player's clock and adds the increment. Returns whether the move was in time, as it
    /// always is without a clock. A protocol whose controller keeps the time sets [`Turn::clock`] instead.
    pub fn charge_clock(&mut self, time: Duration) -> bool {
        let Some(clock) = self.settings.clock else { return true };
        let in_time = time <= self.remaining;
        self.remaining = self.remaining.saturating_sub(time).saturating_add(clock.increment);
        in_time
    }
}

impl<R: Rules> Engine<R> for Agent<R> {
    /// Shows the engine only the mover's [view](Rules::view), and answers `None` if the game is over. A turn with a limit
    /// or a clock of its own overrides all of the player's. A turn of chance is an error.
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let Some(mover) = self.rules.turn(turn.state) else { return Ok(None) };
        if mover == Player::CHANCE {
            return Err(Error::input("chance is to move, so nobody chooses; add its outcome to the position"));
        }
        let view = self.rules.view(turn.state, mover);
        let mut turn = if self.settings.applies_views || view == *turn.state {
            *turn
        } else {
            Turn { state: &view, start: &view, start_text: None, moves: &[], ..*turn }
        };
        if turn.clock.is_none() && !has_limit(&turn.budget) {
            turn.budget = self.settings.limits.apply(turn.budget);
            turn.clock =
                self.settings.clock.map(|clock| TimeControl::new(self.remaining).with_increment(clock.increment));
        }
        self.engine.choose(&turn)
    }

    /// Also resets the clock.
    fn new_game(&mut self, seed: u64) -> Result {
        self.remaining = self.settings.clock.map_or(Duration::ZERO, |clock| clock.base);
        self.engine.new_game(seed)
    }
}

fn in_player(error: Error, spec: &PlayerSpec) -> Error {
    error.within(format_args!("player {}", ParseError::quote(&spec.text)))
}

fn has_limit(budget: &Budget<'_>) -> bool {
    budget.time_limit().is_some() || budget.node_limit().is_some() || budget.depth_limit().is_some()
}
