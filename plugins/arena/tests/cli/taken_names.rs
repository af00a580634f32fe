//! A game whose own options and verbs have names that the standard verbs have gained since the first release.

use std::collections::BTreeSet;
use std::io::Write;

use arena::clap::{self, Arg, ArgMatches, Args, Command, FromArgMatches};
use arena::{Arena, Error, Game, Result, Verb, Verbs};
use search_core_connect::ConnectFour;

/// The options of the first release's verbs, which no game may have. Any other needs an id like `--top`.
const RESERVED: &str = "certificate depth distinct divide each-move file games json line max-plies memory nodes only \
    openings out outcome-only position random-plies rate record save scores seed skip sprt stats step svg threads time";

/// An option for each name of a standard verb's that is not reserved.
struct Options {
    top: Option<String>,
}

impl Args for Options {
    fn augment_args(command: Command) -> Command {
        let standard = Arena::new("plain").rules::<ConnectFour>().command();
        let names = standard.get_subcommands().flat_map(Command::get_arguments).filter_map(Arg::get_long);
        let names: BTreeSet<_> = names.filter(|&name| RESERVED.split(' ').all(|reserved| reserved != name)).collect();
        command.args(names.into_iter().map(|name| Arg::new(name.replace('-', "_")).long(name.to_owned())))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { top: matches.get_one("top").cloned() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

#[derive(Args)]
struct OwnAnalyse;

impl Verb for OwnAnalyse {
    const NAME: &'static str = "analyse";
    const ABOUT: &'static str = "The game's own";
    const EXAMPLE: &'static str = "";

    fn run(self, out: &mut dyn Write) -> Result {
        Ok(write!(out, "own")?)
    }
}

struct Four(ConnectFour);

impl Game for Four {
    type Rules = ConnectFour;
    type Options = Options;

    fn name() -> String {
        "four".into()
    }

    fn about() -> String {
        "Connect Four".into()
    }

    fn new(options: Options) -> Result<Self> {
        match options.top.as_deref() {
            None | Some("open") => Ok(Self(ConnectFour::default())),
            Some(_) => Err(Error::input("the game has no such top")),
        }
    }

    fn rules(&self) -> &ConnectFour {
        &self.0
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.add::<OwnAnalyse>().standard::<Self>();
    }
}

#[test]
fn the_games_own_names_prevail() {
    let arena = Arena::new("four").game::<Four>();
    arena.command().debug_assert();
    let run = |arguments: &str| {
        let mut out = Vec::new();
        arena.run_with(arguments.split(' '), &mut out).map(|()| String::from_utf8(out).unwrap())
    };
    let best = "best -p 121212 --nodes 1k --memory 1MiB";
    assert_eq!(run(&format!("{best} --top open")).unwrap(), "1\n");
    assert_eq!(run(&format!("{best} --top open --best-top 1")).unwrap(), "1\twin in 1\n");
    assert!(run(&format!("{best} --top 1")).is_err_and(|error| error.to_string().contains("no such top")));
    assert_eq!(run("analyse").unwrap(), "own");
}
