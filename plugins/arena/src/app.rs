//! The command tree, and running a command.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, Command};
use clap_complete::Shell;
use search_core::Notation;

use crate::game::PlainGame;
use crate::verb::Entry;
use crate::{Error, Game, Result, StateOf, Verbs, exit_status, stack, terminal};

/// The one verb that takes a shell where the others take a game.
const COMPLETIONS: &str = "completions";

/// A command line that hosts games: `PROGRAM VERB GAME`, with help and shell completions.
///
/// While it hosts only one game, that game's name may be left out, and help and completions do leave it out.
///
/// ```
/// let error = arena::Arena::bundled().run_with(["solve", "chess"], &mut std::io::sink()).unwrap_err();
/// assert!(matches!(error, arena::Error::Input(_)));
/// ```
#[derive(Debug)]
#[must_use]
pub struct Arena {
    program: String,
    about: Option<String>,
    version: Option<String>,
    games: Vec<HostedGame>,
    /// The size of the largest state among the games, which decides how much stack a search needs.
    state_bytes: usize,
}

#[derive(Debug)]
struct HostedGame {
    name: String,
    about: String,
    verbs: Verbs,
}

impl Arena {
    /// A command line with no games. `program` is the name that it is run by, which help and completions use.
    pub fn new(program: impl Into<String>) -> Self {
        Self { program: program.into(), about: None, version: None, games: Vec::new(), state_bytes: 0 }
    }

    /// Sets the first line of help. Where there is one game, it is by default that [game's line](Game::about).
    pub fn about(self, about: impl Into<String>) -> Self {
        Self { about: Some(about.into()), ..self }
    }

    /// Adds `--version`, which prints this.
    pub fn version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// Adds a game, in place of any with the same name.
    pub fn game<G: Game>(mut self) -> Self {
        self.state_bytes = self.state_bytes.max(size_of::<StateOf<G>>());
        self.verbs(G::name(), G::about(), G::add_verbs)
    }

    /// Adds a game that has no options, with the standard verbs. It has no weights, and so no `tune`.
    pub fn rules<R>(self) -> Self
    where
        R: Notation<State: Send + Sync, Move: Send + Sync> + Clone + Default + Send + Sync + 'static,
    {
        self.game::<PlainGame<R>>()
    }

    /// Adds something that is not a [`Game`], with only the verbs that `add` gives it.
    pub fn verbs(self, name: impl Into<String>, about: impl Into<String>, add: impl FnOnce(&mut Verbs)) -> Self {
        let (name, mut verbs) = (name.into(), Verbs::default());
        add(&mut verbs);
        self.host(HostedGame { name, about: about.into(), verbs })
    }

    fn host(mut self, new: HostedGame) -> Self {
        self.games.retain(|game| game.name != new.name);
        self.games.push(new);
        self
    }

    /// Runs the program's own command line, and gives the status to exit with. If the main thread has too little stack
    /// for a deep search, the command runs on a thread of its own.
    ///
    /// # Panics
    /// As [`run_with`](Self::run_with) does.
    pub fn run(&self) -> ExitCode {
        let command = || terminal::attached(|| self.run_with(std::env::args_os().skip(1), &mut io::stdout()));
        exit_status(stack::with_enough_stack(self.state_bytes, command))
    }

    /// Runs `arguments`, which start with the verb, and writes the results to `out`. It stays on this thread, where a
    /// solve may need several MiB of stack.
    ///
    /// # Errors
    /// On bad usage or input, or when what the verb checks is false.
    ///
    /// # Panics
    /// In a debug build, if one of a game's [options](Game::Options) has a name that is reserved for the verb's.
    pub fn run_with(&self, arguments: impl IntoIterator<Item: Into<OsString>>, out: &mut dyn Write) -> Result {
        let words = std::iter::once(self.program.clone().into()).chain(arguments.into_iter().map(Into::into));
        self.execute(words.collect(), out)
    }

    fn only_game(&self) -> Option<&HostedGame> {
        self.games.first().filter(|_| self.games.len() == 1)
    }

    fn execute(&self, mut words: Vec<OsString>, out: &mut dyn Write) -> Result {
        if self.only_game().zip(words.get(2)).is_some_and(|(game, word)| *word == *game.name) {
            words.remove(2);
        }
        let matches = match self.command().try_get_matches_from(words) {
            Ok(matches) => matches,
            Err(help) if !help.use_stderr() => return Ok(write!(out, "{help}")?),
            Err(error) => return Err(Error::input(error.to_string().trim_start_matches("error: ").trim_end())),
        };
        let chosen = matches.subcommand().and_then(|(verb, matches)| {
            if let Some(game) = self.only_game() {
                return Some((game.verbs.find(verb)?, matches));
            }
            let (game, matches) = matches.subcommand()?;
            Some((self.games.iter().find(|hosted| hosted.name == game)?.verbs.find(verb)?, matches))
        });
        let shell = || matches.subcommand().filter(|(verb, _)| *verb == COMPLETIONS)?.1.get_one::<Shell>("SHELL");
        if let Some((entry, matches)) = chosen {
            (entry.run)(matches, out)?;
        } else if let Some(&shell) = shell() {
            // The generator panics if a write fails, as one to a closed pipe would.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut self.command(), &self.program, &mut script);
            out.write_all(&script)?;
        } else {
            write!(out, "{}", self.command().render_help())?;
        }
        Ok(out.flush()?)
    }

    /// The whole tree of verbs and games, for a manual page or for a test such as [`Command::debug_assert`].
    pub fn command(&self) -> Command {
        let program = &self.program;
        let more = match self.only_game() {
            Some(_) => format!("`{program} VERB --help` gives the options and an example."),
            None => format!("`{program} VERB --help` gives examples, and `{program} VERB GAME --help` the options."),
        };
        let statuses = "Exit status: 0 done, 1 the thing checked is false, 2 bad usage or input.";
        let about = self.about.as_ref().or(self.only_game().map(|game| &game.about));
        let about = about.cloned().unwrap_or_else(|| "Count, solve, prove and play games".into());
        let mut root = choice_of("VERB", "Verbs", program).about(about).after_help(format!("{more}\n{statuses}"));
        for entry in self.games.iter().flat_map(|game| &game.verbs.entries) {
            if root.find_subcommand(entry.name).is_none() {
                root = root.subcommand(self.verb(entry));
            }
        }
        if root.find_subcommand(COMPLETIONS).is_none() {
            root = root.subcommand(self.completions());
        }
        match &self.version {
            Some(version) => root.version(version),
            None => root,
        }
    }

    /// The verb that `first` names, with every game that has it.
    fn verb(&self, first: &Entry) -> Command {
        // A derived `Args` sets the `about` from its type's documentation, so ours comes after it.
        let leaf =
            |entry: &Entry, name: &str, about: &str| entry.command(name).about(about.to_owned()).long_about(None);
        if self.only_game().is_some() {
            let example = format!("{} {} {}", self.program, first.name, first.example);
            return leaf(first, first.name, first.about).after_help(listed(&[&example]));
        }
        let mut verb = choice_of("GAME", "Games", first.name).about(first.about).subcommand_required(true);
        let mut examples = Vec::new();
        for game in &self.games {
            let Some(entry) = game.verbs.find(first.name) else { continue };
            let example = format!("{} {} {} {}", self.program, entry.name, game.name, entry.example);
            let command = leaf(entry, &game.name, &game.about).before_help(entry.about);
            verb = verb.subcommand(command.after_help(listed(&[&example])));
            examples.push(example);
        }
        verb.after_help(listed(&examples.iter().map(String::as_str).collect::<Vec<_>>()))
    }

    fn completions(&self) -> Command {
        let program = &self.program;
        Command::new(COMPLETIONS)
            .about("Print the script that completes this command in a shell")
            .arg(Arg::new("SHELL").help("The shell").required(true).value_parser(clap::value_parser!(Shell)))
            .after_help(listed(&[
                &format!("{program} completions bash > ~/.local/share/bash-completion/completions/{program}"),
                &format!("{program} completions zsh > ~/.zfunc/_{program}"),
                &format!("{program} completions fish > ~/.config/fish/completions/{program}.fish"),
            ]))
    }
}

fn listed(examples: &[&str]) -> String {
    let heading = if examples.len() == 1 { "Example:" } else { "Examples:" };
    examples.iter().fold(heading.into(), |text, example| text + "\n  " + example.trim_end())
}

fn choice_of(value: &'static str, heading: &'static str, name: &str) -> Command {
    Command::new(name.to_owned())
        .subcommand_value_name(value)
        .subcommand_help_heading(heading)
        .disable_help_subcommand(true)
}
