//! `engine`: any player of any game, answering the line protocol.

use std::io::{self, BufRead, IsTerminal, Write};
use std::marker::PhantomData;
use std::path::Path;
use std::time::Duration;

use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use search_core::{Budget, Identity, Notation, ParseError, Player, Rules};

use super::{GREETING, START, answer_commands, parse_go};
use crate::files::Lines;
use crate::flags::{Limits, SearchOptions};
use crate::setup::GameOptions;
use crate::{Agent, Engine, Error, Game, MoveOf, PlayerSpec, Players, Result, Settings, StateOf, Turn, Verb};

/// The longest command. A position of a large game is far longer than any answer.
const MAX_LINE_BYTES: usize = 4 << 20;
/// For a move that nothing else limits.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The verb `engine`, which is among the [standard](crate::Verbs::standard) ones. [`ProtocolChoice`] has an example of
/// putting it in a verb of the game's own.
#[derive(Args)]
#[group(skip)]
pub struct Server<G: Game> {
    /// Who plays.
    #[arg(id = "PLAYER", default_value = "engine", help = Players::<G>::help("Who plays"))]
    pub player: PlayerSpec,
    #[command(flatten)]
    options: Unparsed<G>,
    /// The player's limits, memory, threads and seed.
    #[command(flatten)]
    pub search: SearchOptions,
}

impl<G: Game> Server<G> {
    /// The game that the options ask for.
    ///
    /// # Errors
    /// If there is none.
    pub fn game(&self) -> Result<G> {
        G::new(self.options.parse()?)
    }
}

impl<G: Game> Verb for Server<G> {
    const NAME: &'static str = "engine";
    const ABOUT: &'static str = "Play for another program, by a protocol on standard input and output";
    const EXAMPLE: &'static str = "mcts --memory 256MiB";

    fn run(self, out: &mut dyn Write) -> Result {
        let mut session = Session::new(&self, self.game()?)?;
        let input = Lines::open(Path::new("-"))?.with_longest(MAX_LINE_BYTES);
        answer_commands(input, out, &mut |command, rest| session.execute(command, rest))
    }
}

/// A game's options, kept as they were given so that each `game` command can complete them.
struct Unparsed<G>(ArgMatches, PhantomData<G>);

impl<G> Unparsed<G> {
    fn parse<T: FromArgMatches>(&self) -> Result<T> {
        T::from_arg_matches(&self.0).map_err(Error::input)
    }
}

impl<G> FromArgMatches for Unparsed<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

impl<G: Game> Args for Unparsed<G> {
    fn augment_args(command: Command) -> Command {
        G::Options::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// `--protocol`, for the `engine` of a game that also has a protocol of its own.
///
/// ```
/// use std::io::Write;
///
/// use arena::protocol::{ProtocolChoice, Server};
/// use arena::{Game, Result, Verb, clap};
///
/// #[derive(clap::Args)]
/// struct Serve<G: Game> {
///     #[command(flatten)]
///     server: Server<G>,
///     #[command(flatten)]
///     protocol: ProtocolChoice,
/// }
///
/// impl<G: Game> Verb for Serve<G> {
///     const NAME: &'static str = "engine";
///     const ABOUT: &'static str = "Speak UCI";
///     const EXAMPLE: &'static str = "--time 5s";
///
///     fn run(self, out: &mut dyn Write) -> Result {
///         if self.protocol.is_general() {
///             return self.server.run(out);
///         }
///         Ok(writeln!(out, "uciok")?)
///     }
/// }
/// ```
#[derive(Args, Clone, Copy, Debug)]
#[group(skip)]
pub struct ProtocolChoice {
    /// The protocol to speak [default: own, unless a program's first line is `arena 1`]
    #[arg(long = "protocol", id = "--protocol", value_name = "NAME")]
    protocol: Option<Protocol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Protocol {
    /// This game's own
    Own,
    /// The line protocol of every game
    Arena,
}

impl ProtocolChoice {
    /// Whether to speak the protocol of every game. Without the option, this waits for input from a pipe, and looks
    /// for the greeting without taking it.
    pub fn is_general(self) -> bool {
        let mut input = io::stdin().lock();
        let greeting = format!("{} ", GREETING.0);
        let greets =
            |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').starts_with(&greeting);
        match self.protocol {
            Some(protocol) => protocol == Protocol::Arena,
            None => !input.is_terminal() && input.fill_buf().is_ok_and(greets),
        }
    }
}

struct Session<'a, G: Game> {
    server: &'a Server<G>,
    game: G,
    /// Those of saved games, whose notation no option changes.
    rules: G::Rules,
    agent: Agent<G::Rules>,
    /// The limits that the player was given here.
    limits: Limits,
    start: StateOf<G>,
    moves: Vec<MoveOf<G>>,
    state: StateOf<G>,
}

impl<'a, G: Game> Session<'a, G> {
    fn new(server: &'a Server<G>, game: G) -> Result<Self> {
        let agent = Agent::new(&game, &server.player, &server.search.or_time(DEFAULT_TIME))?;
        let limits = Settings::new(&server.player, &server.search)?.limits;
        let (rules, start) = (game.rules_for_files(), game.start());
        Ok(Self { server, game, rules, agent, limits, state: start.clone(), start, moves: Vec::new() })
    }

    /// A command that fails changes nothing.
    fn execute(&mut self, command: &str, rest: &str) -> Result<String> {
        match command {
            "game" => self.choose_game(rest)?,
            "new" => {
                self.agent.new_game(parse_seed(rest)? ^ self.server.search.seed)?;
                self.set_position(self.game.start());
            }
            "position" if rest == START => self.set_position(self.rules.start()),
            "position" => {
                self.set_position(self.rules.parse_position(rest).or_else(|_| self.game.read_position(rest))?)
            }
            "play" => {
                let mv = crate::luck::parse_possible_move(&self.rules, &self.state, rest)?;
                self.rules.play(&mut self.state, mv);
                self.moves.push(mv);
            }
            "go" => return self.go(rest),
            _ => execute_for_any_game(command, rest)?,
        }
        Ok(String::new())
    }

    fn set_position(&mut self, state: StateOf<G>) {
        (self.start, self.moves, self.state) = (state.clone(), Vec::new(), state);
    }

    fn choose_game(&mut self, text: &str) -> Result {
        let asked = parse_identity(text);
        if require_same(&asked, &self.rules.identity()).is_err() {
            let game = self.server.options.parse::<GameOptions<G>>()?.game_of(&asked, "game")?;
            require_same(&asked, &game.rules_for_files().identity())?;
            *self = Self::new(self.server, game)?;
        }
        Ok(())
    }

    fn go(&mut self, arguments: &str) -> Result<String> {
        let (limits, clock) = parse_go(arguments)?;
        match self.rules.turn(&self.state) {
            None => return Err(Error::input("the game is already over")),
            Some(Player::CHANCE) => return Err(Error::input("chance is to move; play its outcome")),
            Some(_) => {}
        }
        let turn = Turn::new(&self.state, tighter(limits, self.limits).apply(Budget::unlimited()));
        let chosen = self.agent.choose(&Turn { start: &self.start, moves: &self.moves, clock, ..turn })?;
        Ok(chosen.map_or_else(|| "resign".into(), |mv| self.rules.move_text(mv)))
    }
}

fn execute_for_any_game(command: &str, rest: &str) -> Result {
    let (name, version) = GREETING;
    match command {
        "legal" => Ok(()),
        _ if command == name && rest == version => Ok(()),
        _ if command == name => Err(ParseError::unexpected(rest, format_args!("version {version}")).into()),
        _ => Err(ParseError::unexpected(command, "arena, game, new, position, play, legal, go or quit").into()),
    }
}

fn parse_seed(text: &str) -> Result<u64, ParseError> {
    if text.is_empty() { Ok(0) } else { text.parse().map_err(|_| ParseError::unexpected(text, "a seed, such as 7")) }
}

fn parse_identity(text: &str) -> Identity {
    let mut words = text.split_whitespace();
    Identity::new(words.next().unwrap_or_default()).with_parameters(words.collect::<Vec<_>>().join(" "))
}

fn require_same(asked: &Identity, own: &Identity) -> Result {
    let words = |identity: &Identity| format!("{} {}", identity.name, identity.parameters);
    let (asked, own) = (words(asked), words(own));
    if asked.split_whitespace().eq(own.split_whitespace()) {
        return Ok(());
    }
    Err(Error::input(format_args!("with its options, this engine plays `{}`", own.trim_end())))
}

fn tighter(one: Limits, other: Limits) -> Limits {
    fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
        one.into_iter().chain(other).min()
    }
    Limits {
        time: least(one.time, other.time),
        nodes: least(one.nodes, other.nodes),
        depth: least(one.depth, other.depth),
    }
}
