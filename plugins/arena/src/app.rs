//! The command tree, and running a command.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;
use search_core::Notation;

use crate::game::Plain;
use crate::{Error, Game, Result, Verbs, exit_status};

/// A command line that hosts games.
#[must_use]
pub struct Arena {
    program: String,
    games: Vec<Hosted>,
}

struct Hosted {
    name: String,
    about: String,
    verbs: Verbs,
}

impl Arena {
    /// A command line with no games, for a program of this name.
    pub fn new(program: impl Into<String>) -> Self {
        Self { program: program.into(), games: Vec::new() }
    }

    /// Adds a game.
    pub fn game<G: Game>(self) -> Self {
        self.verbs(G::name(), G::about(), G::add_verbs)
    }

    /// Adds a game that has no options, with the standard verbs.
    pub fn rules<R>(self) -> Self
    where
        R: Notation<State: Send + Sync, Move: Send + Sync> + Clone + Default + Send + Sync + 'static,
    {
        self.game::<Plain<R>>()
    }

    /// Adds something that is no [`Game`], with only the verbs that `add` gives it.
    pub fn verbs(mut self, name: impl Into<String>, about: impl Into<String>, add: impl FnOnce(&mut Verbs)) -> Self {
        let mut verbs = Verbs::default();
        add(&mut verbs);
        self.games.push(Hosted { name: name.into(), about: about.into(), verbs });
        self
    }

    /// Runs the program's own command line, and gives the status to exit with.
    pub fn run(&self) -> ExitCode {
        exit_status(self.run_with(std::env::args_os().skip(1), &mut io::stdout()))
    }

    /// Runs `arguments`, which start with the verb, and writes the results to `out`.
    ///
    /// # Errors
    /// On bad usage or input, or when what the verb checks is false.
    pub fn run_with(&self, arguments: impl IntoIterator<Item: Into<OsString>>, out: &mut dyn Write) -> Result {
        let words = std::iter::once(self.program.clone().into()).chain(arguments.into_iter().map(Into::into));
        let matches = match self.command().try_get_matches_from::<_, OsString>(words) {
            Ok(matches) => matches,
            Err(help) if !help.use_stderr() => return Ok(write!(out, "{help}")?),
            Err(error) => return Err(Error::input(error.to_string().trim_start_matches("error: ").trim_end())),
        };
        let chosen = matches.subcommand().and_then(|(verb, matches)| {
            let (game, matches) = matches.subcommand()?;
            let game = self.games.iter().find(|hosted| hosted.name == game)?;
            Some((game.verbs.entries.iter().find(|entry| entry.name == verb)?, matches))
        });
        match chosen {
            Some((entry, matches)) => (entry.run)(matches, out)?,
            None => write!(out, "{}", self.command().render_help())?,
        }
        Ok(out.flush()?)
    }

    fn command(&self) -> Command {
        let mut verbs: Vec<Command> = Vec::new();
        for Hosted { name, about, verbs: own } in &self.games {
            for entry in &own.entries {
                let example = format!("Example: {} {} {name} {}", self.program, entry.name, entry.example);
                let leaf = (entry.arguments)(Command::new(name)).about(about).long_about(None).after_help(&example);
                match verbs.iter_mut().find(|verb| verb.get_name() == entry.name) {
                    Some(verb) => *verb = std::mem::take(verb).subcommand(leaf),
                    None => verbs.push(
                        choice_of("GAME", "Games", entry.name)
                            .about(entry.about)
                            .after_help(example)
                            .subcommand(leaf)
                            .subcommand_required(true),
                    ),
                }
            }
        }
        choice_of("VERB", "Verbs", &self.program)
            .about("Count, solve, prove and play games")
            .version(env!("CARGO_PKG_VERSION"))
            .after_help("Exit status: 0 done, 1 the thing checked is false, 2 bad usage or input.")
            .subcommands(verbs)
    }
}

fn choice_of(value: &'static str, heading: &'static str, name: &str) -> Command {
    Command::new(name.to_owned())
        .subcommand_value_name(value)
        .subcommand_help_heading(heading)
        .disable_help_subcommand(true)
}
