//! `engine freckers`: the line protocol that the Python agent speaks.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use search_core::{Budget, Notation, ParseError, Random, Rules};
use search_core_freckers::{Freckers, State};

use super::FreckersGame;
use arena::files::Lines;
use arena::protocol::{ProtocolChoice, Server, answer_commands, parse_go};
use arena::{Agent, Engine, Error, Game, Result, Turn, Verb};

#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    server: Server<FreckersGame>,
    #[command(flatten)]
    protocol: ProtocolChoice,
    /// In the game's own protocol, play at random in this many of the first turns, so that games differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_plies: u8,
}

impl Verb for Serve {
    const NAME: &'static str = "engine";
    const ABOUT: &'static str =
        "Speak the Python agent's protocol, or that of every game, on standard input and output";
    const EXAMPLE: &'static str = "alphabeta --memory 256MiB";

    fn run(self, out: &mut dyn Write) -> Result {
        let Self { server, protocol, random_plies } = self;
        if protocol.is_general() {
            return server.run(out);
        }
        let game = server.game()?;
        let player = Agent::new(&game, &server.player, &server.search.or_time(Duration::from_secs(1)))?;
        let (position, random) = (game.start(), Random::new(server.search.seed));
        let mut session = Session { game, player, position, random, random_plies };
        answer_commands(Lines::open(Path::new("-"))?, out, &mut |command, rest| session.execute(command, rest))
    }
}

struct Session {
    game: FreckersGame,
    player: Agent<Freckers>,
    position: State,
    random: Random,
    random_plies: u8,
}

impl Session {
    /// A command that fails changes nothing.
    fn execute(&mut self, command: &str, rest: &str) -> Result<String> {
        let rules = *self.game.rules();
        match command {
            "new" => {
                self.player.new_game(self.random.bits())?;
                self.position = rules.start();
            }
            "position" if rest.is_empty() => return Ok(self.position.to_string()),
            "position" => self.position = rules.parse_position(rest)?,
            "play" => self.position = rules.after(&self.position, rules.parse_move(&self.position, rest)?),
            "go" => return self.go(rest),
            _ => {
                let command = ParseError::quote(command);
                return Err(Error::input(format_args!(
                    "{command} is no command; expected new, position, play, go or quit"
                )));
            }
        }
        Ok(String::new())
    }

    fn go(&mut self, arguments: &str) -> Result<String> {
        let (limits, clock) = parse_go(arguments)?;
        let (rules, position) = (self.game.rules(), &self.position);
        if position.is_over() {
            return Err(Error::input("the game is already over"));
        }
        let chosen = if position.turns() < self.random_plies {
            self.random.pick(&rules.moves(position)).copied()
        } else {
            // A bare `go` leaves the player its own limits.
            let mut turn = Turn::new(position, limits.apply(Budget::unlimited()));
            turn.clock = clock;
            self.player.choose(&turn)?
        };
        let action = chosen.and_then(|mv| rules.action(position, mv));
        action.map(|action| action.to_string()).ok_or_else(|| Error::input("the player found no move"))
    }
}
