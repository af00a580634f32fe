//! `engine freckers`: the line protocol that the Python agent speaks.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use search_core::{Budget, Notation, ParseError, Random, Rules};
use search_core_freckers::Position;

use super::{FreckersGame, Options};
use crate::files::{self, Lines};
use crate::options::{Limits, Memory, parse_threads};
use crate::players::{Contestant, Course, Defaults, GameClock, Spec};
use crate::{Error, Game, Players, Result, Verb, parse_count, parse_duration};

const PACKAGE: &str = "freckers_agent";
const PACKAGE_FILES: [(&str, &str); 3] = [
    ("__init__.py", include_str!("../../../python/freckers_agent/__init__.py")),
    ("agent.py", include_str!("../../../python/freckers_agent/agent.py")),
    ("engine.py", include_str!("../../../python/freckers_agent/engine.py")),
];

#[derive(clap::Args)]
pub(super) struct Serve {
    #[arg(default_value = "engine", help = Players::<FreckersGame>::help("Who plays"))]
    player: Spec,
    #[command(flatten)]
    options: Options,
    /// Write the Python package freckers_agent into this folder, and do nothing else
    #[arg(long, value_name = "DIR")]
    write_agent: Option<PathBuf>,
    /// Play at random in this many of the game's first turns, so that games differ
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_plies: u8,
    /// Seeds the random moves
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    memory: Memory,
    /// Threads to search on
    #[arg(long, default_value = "1", value_parser = parse_threads)]
    threads: NonZeroUsize,
}

impl Verb for Serve {
    const NAME: &'static str = "engine";
    const ABOUT: &'static str = "Speak a game's protocol on standard input and output";
    const EXAMPLE: &'static str = "--write-agent .";

    fn run(self, out: &mut dyn Write) -> Result {
        if let Some(folder) = self.write_agent {
            return write_agent(&folder.join(PACKAGE), out);
        }
        let game = FreckersGame::new(self.options)?;
        let limits = Limits::default().or_time(Duration::from_secs(1));
        let defaults = Defaults { limits, memory: self.memory.bytes(), threads: self.threads };
        let player = Contestant::ready(&game, &self.player, defaults, self.seed)?;
        let mut session = Session {
            usual: (player.settings.limits, player.settings.clock),
            player,
            position: game.start(),
            random: Random::new(self.seed),
            random_plies: self.random_plies,
            game,
        };
        let mut input = Lines::open(Path::new("-"))?;
        while let Some(line) = input.next_line()? {
            let (command, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            match command.to_lowercase().as_str() {
                "" => continue,
                "quit" => return Ok(writeln!(out, "=")?),
                command => match session.obey(command, rest.trim()) {
                    Ok(answer) => writeln!(out, "{}", format!("= {answer}").trim_end())?,
                    Err(error) => writeln!(out, "? {error}")?,
                },
            }
            out.flush()?;
        }
        Ok(())
    }
}

/// Leaves alone a copy that its user has changed.
fn write_agent(package: &Path, out: &mut dyn Write) -> Result {
    for (name, text) in PACKAGE_FILES {
        if std::fs::read(package.join(name)).is_ok_and(|old| old != text.as_bytes()) {
            return Err(Error::at(package.join(name).display(), "it exists and differs; move it away first"));
        }
    }
    std::fs::create_dir_all(package).map_err(|error| Error::at(package.display(), error))?;
    PACKAGE_FILES.iter().try_for_each(|(name, text)| files::write(&package.join(name), text))?;
    Ok(writeln!(out, "{}", package.display())?)
}

struct Session {
    game: FreckersGame,
    player: Contestant<FreckersGame>,
    /// What a bare `go` gets.
    usual: (Limits, Option<GameClock>),
    position: Position,
    random: Random,
    random_plies: u8,
}

impl Session {
    /// A command that fails changes nothing.
    fn obey(&mut self, command: &str, rest: &str) -> Result<String> {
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
        let (mut limits, mut clock) = (Limits::default(), None);
        let mut words = arguments.split_whitespace();
        while let Some(key) = words.next() {
            let value = words.next().unwrap_or_default();
            let read = match key {
                "time" => parse_duration(value).map(|time| limits.time = Some(time)),
                "nodes" => parse_count(value).map(|nodes| limits.nodes = Some(nodes)),
                "depth" => {
                    value.parse().map(|depth| limits.depth = Some(depth)).or(Err("expected a number of plies".into()))
                }
                "clock" => value.parse().map(|given| clock = Some(given)),
                _ => Err("expected time, nodes, depth or clock".into()),
            };
            read.map_err(|cause| Error::at(ParseError::quote(key), cause))?;
        }

        let (rules, position) = (self.game.rules(), &self.position);
        if position.is_over() {
            return Err(Error::input("the game is already over"));
        }
        let chosen = if position.turns() < self.random_plies {
            self.random.pick(&rules.moves(position)).copied()
        } else {
            let course = Course { start: position, moves: &[], state: position };
            (self.player.settings.limits, self.player.settings.clock) =
                if limits == Limits::default() && clock.is_none() { self.usual } else { (limits, clock) };
            self.player.wind_clock();
            self.player.choose(rules, &course, Budget::unlimited(), None)?
        };
        let action = chosen.and_then(|mv| rules.action(position, mv));
        action.map(|action| action.to_string()).ok_or_else(|| Error::input("the player found no move"))
    }
}
