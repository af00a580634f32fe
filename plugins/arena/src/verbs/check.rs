//! `check`: confirm a saved certificate.

use std::io::Write;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use search_core::proof::Certificate;
use search_core::{Notation, ParseError};

use crate::{Error, Game, Result, Verb, files, report_check};

#[derive(Args)]
pub(super) struct Check<G: Game> {
    /// The certificate. It names its own game options and position; any given here must agree with it
    file: PathBuf,
    #[command(flatten)]
    options: IfGiven<G::Options>,
    /// The position that the certificate must be about
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl<G: Game> Verb for Check<G> {
    const NAME: &'static str = "check";
    const ABOUT: &'static str = "Check a certificate against the rules alone";
    const EXAMPLE: &'static str = "answer.proof";

    fn run(self, out: &mut dyn Write) -> Result {
        let certificate = files::read_certificate(&self.file)?;
        let name = files::name(&self.file);
        let game = match self.options.0 {
            Some(options) => G::new(options)?,
            None => game_named_in(&certificate).map_err(|error| Error::at(&name, error))?,
        };
        let rules = game.rules();
        if let Some(text) = self.position {
            let expected = rules.parse_position(&text).map_err(|error| Error::at("--position", error))?;
            if rules.parse_position(&certificate.position).is_ok_and(|root| root != expected) {
                let about = ParseError::quote(&certificate.position);
                return Err(Error::False(format!("{name} is about another position, {about}")));
            }
        }
        report_check(rules, &certificate, &name, self.json, out)
    }
}

fn game_named_in<G: Game>(certificate: &Certificate) -> Result<G> {
    // Another game's parameters mean nothing here; the check then says which game it is about.
    let parameters = if certificate.game.name == G::name() { certificate.game.parameters.as_str() } else { "" };
    let command = G::Options::augment_args(Command::new("options").no_binary_name(true).disable_help_flag(true));
    let matches = command.try_get_matches_from(parameters.split_whitespace().map(|word| format!("--{word}")));
    let options = matches.and_then(|matches| G::Options::from_arg_matches(&matches));
    G::new(
        options.map_err(|_| {
            Error::input(format_args!("{} are no options of {}", ParseError::quote(parameters), G::name()))
        })?,
    )
}

/// A game's options, or `None` if the user gave none of them.
struct IfGiven<O>(Option<O>);

impl<O: Args> FromArgMatches for IfGiven<O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let typed =
            |argument: &clap::Arg| matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine);
        let given = O::augment_args(Command::new("options")).get_arguments().any(typed);
        given.then(|| O::from_arg_matches(matches)).transpose().map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<O: Args> Args for IfGiven<O> {
    fn augment_args(command: Command) -> Command {
        O::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        O::augment_args_for_update(command)
    }
}
