//! The options that choose a game and a position of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgGroup, ArgMatches, Args, Command, FromArgMatches, ValueHint, value_parser};
use search_core::{Identity, Notation, ParseError};

use crate::game::start_for;
use crate::record::{MAX_FILE_SIZE, SavedGame, history};
use crate::{Error, Game, History, Result, StateOf, files};

/// The group of `--position` and `--record`, for an option that takes their place to conflict with.
pub(crate) const START: &str = "starting_position";

/// A game's own options, and a position of it: `--position TEXT`, or `--record FILE` with `--step N`.
///
/// `--record` reads the JSON that `match --save` writes by default, a list of moves, or what the game
/// [parses](Game::parse_record) itself. A game whose own format also gives its options declares
/// `--record` among its [options](Game::Options), and gives that position as its [`start`](Game::start). [`Verb`](crate::Verb)
/// has an example.
pub struct Setup<G: Game> {
    options: GameOptions<G>,
    start: StartOptions,
}

struct StartOptions {
    position: Option<String>,
    record: Option<PathBuf>,
    step: Option<usize>,
}

impl StartOptions {
    fn new(matches: &ArgMatches) -> Self {
        Self {
            position: matches.get_one("position").cloned(),
            record: matches.try_get_one("saved_game").ok().flatten().cloned(),
            step: matches.try_get_one("saved_step").ok().flatten().copied(),
        }
    }
}

/// A position that the user chose.
pub(crate) struct Position<G: Game> {
    pub state: StateOf<G>,
    /// Text that reads as it, if there is any.
    pub text: Option<String>,
}

impl<G: Game> Setup<G> {
    /// The game and the position.
    ///
    /// # Errors
    /// If the options make no game, or the text or the record gives no position of it.
    pub fn open(self) -> Result<(G, StateOf<G>)> {
        let (game, chosen) = self.choose()?;
        let state = chosen.map_or_else(|| game.start(), |chosen| chosen.state);
        Ok((game, state))
    }

    /// The text of `--position`, if that was given.
    pub fn position_text(&self) -> Option<&str> {
        self.start.position.as_deref().map(str::trim)
    }

    /// Refuses an `output`, named by `option`, that cannot be written or would replace a file which these options read.
    ///
    /// # Errors
    /// In those two cases.
    pub fn check_output(&self, option: &str, output: Option<&Path>) -> Result {
        check_output(option, output, &self.options.given, self.start.record.as_deref())
    }

    /// The game, and the position unless that is left to the game.
    pub(crate) fn choose(self) -> Result<(G, Option<Position<G>>)> {
        if let Some(path) = &self.start.record {
            let (game, position, _) = open_record(self.options, path, self.start.step)?;
            return Ok((game, Some(position)));
        }
        let game = G::new(self.options.parsed)?;
        let Some(text) = self.start.position else { return Ok((game, None)) };
        let state = game.read_position(&text).map_err(|error| Error::at("--position", error))?;
        Ok((game, Some(Position { state, text: Some(text.trim().into()) })))
    }

    /// [`open`](Self::open), with the moves that lead to the position. There are none if it was given as a board, and
    /// the inner error is of a record that gives a position by other means than legal moves.
    pub(crate) fn open_with_history(self) -> Result<(G, StateOf<G>, Recovered<G>)> {
        self.open_and_recover(false)
    }

    /// [`open_with_history`](Self::open_with_history), but the moves may stop short of the position, at a forfeit.
    pub(crate) fn open_for_review(self) -> Result<(G, StateOf<G>, Recovered<G>)> {
        self.open_and_recover(true)
    }

    fn open_and_recover(self, stops_at_forfeit: bool) -> Result<(G, StateOf<G>, Recovered<G>)> {
        if let Some(path) = &self.start.record {
            let (game, position, history) = open_record(self.options, path, self.start.step)?;
            return Ok((game, position.state, history));
        }
        let own_record = self.options.given.iter().find(|option| option.long == "record");
        let own_record = own_record.and_then(|option| option.path.clone());
        let text = self.start.position.clone();
        let (game, state) = self.open()?;
        let history = match (text, own_record) {
            (Some(text), _) => Ok(history::of_position(&game, &text, &state)),
            (None, Some(path)) => history::of_own_record(&game, &path, stops_at_forfeit),
            (None, None) => Ok(History::new(state.clone())),
        };
        Ok((game, state, history))
    }

    /// Whether `--record` was given.
    pub(crate) fn has_record(&self) -> bool {
        self.start.record.is_some() || self.options.has_record()
    }

    /// The files that these options read.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        inputs(&self.options.given, self.start.record.as_deref()).into_iter().map(Path::to_owned).collect()
    }
}

/// The moves that lead to a position, or why they cannot be given.
pub(crate) type Recovered<G> = Result<History<<G as Game>::Rules>>;

/// The game in the file of `--record`, and its position after `step` moves or after them all.
fn open_record<G: Game>(
    options: GameOptions<G>,
    path: &Path,
    step: Option<usize>,
) -> Result<(G, Position<G>, Recovered<G>)> {
    let (text, name) = (files::read_text(path, MAX_FILE_SIZE)?, files::name(path));
    let in_file = |error: Error| error.within(&name);
    if text.trim_start().starts_with('{') {
        let saved = SavedGame::parse(&text, path)?;
        let game = options.game_of(&saved.identity, &name)?;
        let rules = game.rules_for_files();
        let (state, text) = saved.replay(&rules, &start_for(&game), step).map_err(in_file)?;
        let history = saved.history(&rules, &start_for(&game), step).map_err(in_file);
        return Ok((game, Position { state, text }, history));
    }
    let game = G::new(options.parsed)?;
    let mut history =
        game.parse_record(&text, step).unwrap_or_else(|| history::of_list(&game, &text)).map_err(in_file)?;
    if let Some(step) = step.filter(|&step| step > history.moves.len()) {
        return Err(Error::at(
            &name,
            format_args!("it has no --step {step}; expected from 0 to {}", history.moves.len()),
        ));
    }
    history.truncate(step.unwrap_or(usize::MAX));
    let state = history.end(game.rules());
    let text = game.rules_for_files().position_text(&state).or_else(|| history.list(&game.rules_for_files()));
    Ok((game, Position { state, text }, Ok(history)))
}

impl<G: Game> FromArgMatches for Setup<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { options: GameOptions::from_arg_matches(matches)?, start: StartOptions::new(matches) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<G: Game> Args for Setup<G> {
    fn augment_args(command: Command) -> Command {
        with_positions(G::Options::augment_args(command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn check_output(option: &str, output: Option<&Path>, given: &[GivenOption], record: Option<&Path>) -> Result {
    output.map_or(Ok(()), |output| files::check_output(option, output, &inputs(given, record)))
}

fn inputs<'a>(given: &'a [GivenOption], record: Option<&'a Path>) -> Vec<&'a Path> {
    given.iter().filter_map(|given| given.path.as_deref()).chain(record).collect()
}

fn with_positions(command: Command) -> Command {
    let declared = |long| command.get_arguments().find(|arg| arg.get_long() == Some(long)).map(Arg::get_id).cloned();
    let (own_record, own_step) = (declared("record"), declared("step"));
    let position = Arg::new("position").long("position").short('p').value_name("TEXT").allow_hyphen_values(true);
    let command = command.arg(position.help("The position, in the game's notation [default: the start]"));
    if let Some(record) = own_record {
        return command.group(ArgGroup::new(START).arg("position").arg(record));
    }
    let record = Arg::new("saved_game").long("record").value_name("FILE").value_parser(value_parser!(PathBuf));
    let step = Arg::new("saved_step").long("step").value_name("N").value_parser(value_parser!(usize));
    let step = step.requires("saved_game").conflicts_with("position");
    command
        .arg(record.help("Take the position from a list of moves, or with the game's options from a saved game"))
        .args(own_step.is_none().then(|| step.help("Stop after this many of that game's moves [default: all]")))
        .group(ArgGroup::new(START).args(["position", "saved_game"]))
}

/// A game's options, which a saved file may complete.
pub(crate) struct GameOptions<G: Game> {
    parsed: G::Options,
    given: Vec<GivenOption>,
}

/// One option as the user gave it.
struct GivenOption {
    long: String,
    word: OsString,
    /// Its value, if that names a file.
    path: Option<PathBuf>,
}

impl<G: Game> GameOptions<G> {
    /// Whether a `--record` of the game's own was given, which chooses its [start](Game::start).
    pub(crate) fn has_record(&self) -> bool {
        self.given.iter().any(|option| option.long == "record")
    }

    /// The game that the file `name` is about, but for the options that were given. The caller compares the two.
    pub(crate) fn game_of(self, identity: &Identity, name: &str) -> Result<G> {
        // Another game's parameters mean nothing here.
        let parameters = if identity.name == G::name() { identity.parameters.as_str() } else { "" };
        let merged = merge(G::Options::augment_args, &self.given, parameters);
        match (merged.and_then(|matches| G::Options::from_arg_matches(&matches).ok()), self.given.is_empty()) {
            (Some(options), true) => G::new(options).map_err(|error| error.within(name)),
            (Some(options), false) => G::new(options),
            (None, false) => G::new(self.parsed),
            (None, true) => {
                Err(Error::at(name, format_args!("{} are no options of {}", ParseError::quote(parameters), G::name())))
            }
        }
    }
}

fn options_command(declare: fn(Command) -> Command) -> Command {
    declare(Command::new("options").no_binary_name(true).disable_help_flag(true))
}

fn given_options(declare: fn(Command) -> Command, matches: &ArgMatches) -> Vec<GivenOption> {
    let mut given = Vec::new();
    for arg in options_command(declare).get_arguments() {
        let id = arg.get_id().as_str();
        let Some(long) = arg.get_long().filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine)) else {
            continue;
        };
        for value in matches.get_raw(id).into_iter().flatten() {
            let mut word = OsString::from(format!("--{long}"));
            if arg.get_action().takes_values() {
                word.extend(["=".as_ref(), value]);
            }
            let path = matches.try_get_one::<PathBuf>(id).is_ok().then(|| value.into());
            given.push(GivenOption { long: long.into(), word, path });
        }
    }
    given
}

/// Reads the given options together with those of a file's `parameters` that were not given.
fn merge(declare: fn(Command) -> Command, given: &[GivenOption], parameters: &str) -> Option<ArgMatches> {
    let mut command = options_command(declare);
    command.build();
    let mut words: Vec<OsString> = given.iter().map(|option| option.word.clone()).collect();
    for parameter in parameters.split_whitespace() {
        let long = parameter.split('=').next()?;
        let arg = command.get_arguments().find(|arg| arg.get_long() == Some(long))?;
        // A file from someone else must not choose other files to open.
        if matches!(arg.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath) {
            return None;
        }
        if given.iter().all(|option| option.long != long) {
            words.push(format!("--{parameter}").into());
        }
    }
    command.try_get_matches_from(words).ok()
}

impl<G: Game> FromArgMatches for GameOptions<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            parsed: G::Options::from_arg_matches(matches)?,
            given: given_options(G::Options::augment_args, matches),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<G: Game> Args for GameOptions<G> {
    fn augment_args(command: Command) -> Command {
        G::Options::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
