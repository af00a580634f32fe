//! Commands of the form `VERB GAME`.

use std::io::Write;

use clap::{Arg, ArgMatches, Args, Command};

use crate::{Error, Result};

/// A subcommand for one game. The type holds its command-line arguments, and [`Game::add_verbs`](crate::Game::add_verbs)
/// adds it.
///
/// ```
/// use std::io::Write;
///
/// use arena::options::Setup;
/// use arena::{Game, Result, Verb, Verbs, clap};
/// use search_core::Rules;
///
/// #[derive(clap::Args)]
/// struct Mobility<G: Game> {
///     #[command(flatten)]
///     setup: Setup<G>,
/// }
///
/// impl<G: Game> Verb for Mobility<G> {
///     const NAME: &'static str = "mobility";
///     const ABOUT: &'static str = "Count the legal moves";
///     const EXAMPLE: &'static str = "--position 4453";
///
///     fn run(self, out: &mut dyn Write) -> Result {
///         let (game, state) = self.setup.open()?;
///         Ok(writeln!(out, "{}", game.rules().count_moves(&state))?)
///     }
/// }
///
/// fn add_verbs<G: Game>(verbs: &mut Verbs) {
///     verbs.standard::<G>().add::<Mobility<G>>();
/// }
/// ```
#[doc(alias = "subcommand")]
pub trait Verb: Args {
    /// The word on the command line. Games may share one.
    const NAME: &'static str;
    /// What it does, in a line. Where games share a verb, the list of verbs has the first game's line.
    const ABOUT: &'static str;
    /// Arguments to follow `VERB GAME` in the example that help shows.
    const EXAMPLE: &'static str;

    /// Does it, writing results to `out`. Progress and statistics go to standard error.
    ///
    /// # Errors
    /// On bad input, or when what it checks is false.
    fn run(self, out: &mut dyn Write) -> Result;
}

/// The verbs of one game.
#[derive(Debug, Default)]
pub struct Verbs {
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) example: &'static str,
    arguments: fn(Command) -> Command,
    pub(crate) run: fn(&ArgMatches, &mut dyn Write) -> Result,
}

impl Entry {
    /// The verb's arguments, as a command with this `name`.
    ///
    /// A released game may have an option with the name of one that a verb has gained since. So such an option of a verb
    /// has an id like `--top`, which no field can have, and becomes `--best-top` where the game has taken its name.
    pub(crate) fn command(&self, name: &str) -> Command {
        let command = (self.arguments)(Command::new(name.to_owned()));
        let gives_way = |arg: &Arg| arg.get_id().as_str().starts_with("--");
        let names = command.get_arguments().filter(|arg| !gives_way(arg));
        let names = names.flat_map(|arg| arg.get_all_aliases().into_iter().flatten().chain(arg.get_long()));
        let taken: Vec<String> = names.map(String::from).collect();
        command.mut_args(|arg| match taken.iter().find(|&long| gives_way(&arg) && arg.get_long() == Some(long)) {
            Some(long) => arg.long(format!("{}-{long}", self.name)),
            None => arg,
        })
    }
}

impl Verbs {
    /// Adds a verb, in place of any with the same name.
    pub fn add<V: Verb>(&mut self) -> &mut Self {
        self.insert(Entry {
            name: V::NAME,
            about: V::ABOUT,
            example: V::EXAMPLE,
            arguments: V::augment_args,
            run: |matches, out| V::from_arg_matches(matches).map_err(Error::input)?.run(out),
        })
    }

    /// Adds a verb, unless the game has one of that name.
    pub(crate) fn add_if_absent<V: Verb>(&mut self) -> &mut Self {
        if self.find(V::NAME).is_none() { self.add::<V>() } else { self }
    }

    fn insert(&mut self, new: Entry) -> &mut Self {
        self.entries.retain(|entry| entry.name != new.name);
        self.entries.push(new);
        self
    }

    /// Gives a verb that has been added another [example](Verb::EXAMPLE), where its own does not suit the game.
    pub fn example(&mut self, verb: &str, arguments: &'static str) -> &mut Self {
        self.entries.iter_mut().filter(|entry| entry.name == verb).for_each(|entry| entry.example = arguments);
        self
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }
}
