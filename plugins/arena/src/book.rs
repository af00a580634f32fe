//! Opening books from a file or from the game, in front of a player or a solver.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use search_core::book::{Book, BookError};
use search_core::solve::{Aim, MoveHint, Solution, Solve};
use search_core::{Budget, OutOfMemory, Rules};
use serde_json::json;

use crate::engine::result_info;
use crate::players::block_threat;
use crate::{Bytes, Engine, Error, Game, Result, SearchInfo, Settings, Turn, files};

const MAX_FILE_SIZE: Bytes = Bytes(64 << 20);
/// The most that the positions of a book may take.
pub(crate) const MAX_MEMORY: Bytes = Bytes(512 << 20);

/// Which book to use: `on` for the game's own, `off` for none, or a file.
#[derive(Clone, Debug)]
pub(crate) enum BookChoice {
    Own,
    None,
    File(PathBuf),
}

impl FromStr for BookChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "" => Err("expected on, off or a file"),
            "on" | "true" | "yes" | "1" => Ok(Self::Own),
            "off" | "false" | "no" | "0" => Ok(Self::None),
            _ => Ok(Self::File(text.into())),
        }
    }
}

impl BookChoice {
    /// The game's own book if it has one, and else none.
    pub(crate) fn own_if_any<G: Game>(game: &G) -> Self {
        if game.book().is_some() { Self::Own } else { Self::None }
    }

    pub(crate) fn open<G: Game>(&self, game: &G) -> Result<Option<Book<G::Rules>>> {
        let read = |bytes: &[u8]| Book::from_bytes(game.rules_for_files(), bytes, MAX_MEMORY.as_usize());
        match self {
            Self::None => Ok(None),
            Self::Own => read(game.book().ok_or_else(no_book)?).map(Some).map_err(|error| explain("its book", &error)),
            Self::File(path) => read(&files::read_bytes(path, MAX_FILE_SIZE)?)
                .map(Some)
                .map_err(|error| explain(&files::name(path), &error)),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// `search`, with the book in front of it.
    pub(crate) fn before_solver<G: Game>(
        &self,
        game: &G,
        search: Box<dyn Solve<G::Rules>>,
    ) -> Result<Box<dyn Solve<G::Rules>>> {
        Ok(match self.open(game)? {
            Some(book) => Box::new(BookSolver { book, search }),
            None => search,
        })
    }
}

/// `--book`.
pub(crate) struct BookOption(pub BookChoice);

impl BookOption {
    const ID: &'static str = "--book";
}

impl FromArgMatches for BookOption {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.get_one(Self::ID).cloned().unwrap_or(BookChoice::None)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl Args for BookOption {
    fn augment_args(command: Command) -> Command {
        let book = Arg::new(Self::ID).long("book").value_name("FILE").value_parser(BookChoice::from_str);
        let help = "Answer from this opening book, or the game's own. One without distances needs --outcome-only";
        command.arg(book.num_args(0..=1).default_missing_value("on").help(help))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn no_book() -> Error {
    Error::input("the game has no book of its own with these options; make one with `book`, and name its file")
}

fn explain(name: &str, error: &BookError) -> Error {
    match error {
        BookError::Memory => Error::at(name, format_args!("its positions need more than the limit of {MAX_MEMORY}")),
        _ => Error::at(name, error),
    }
}

/// `search`, with the book of the setting `book` in front of it. The game's strongest player has the game's own by
/// default, unless it has a limit on depth, which is how people ask for a weaker opponent.
pub(crate) fn before_player<G: Game>(
    game: &G,
    search: Box<dyn Engine<G::Rules>>,
    is_strongest: bool,
    settings: &mut Settings,
) -> Result<Box<dyn Engine<G::Rules>>> {
    // An outside program is handed the whole position, to mask for itself, and a book must not play from that.
    if settings.is_outside {
        return Ok(search);
    }
    let choice = match settings.take("book", BookChoice::from_str)? {
        Some(choice) => choice,
        None if is_strongest && settings.limits.depth.is_none() => BookChoice::own_if_any(game),
        None => BookChoice::None,
    };
    Ok(match choice.open(game)? {
        Some(book) => Box::new(BookEngine { book, search, rules: game.rules().clone() }),
        None => search,
    })
}

/// Plays the book's move at once. Where every move gets the worst payoff, the search looks for the longest resistance.
struct BookEngine<R: Rules> {
    book: Book<R>,
    search: Box<dyn Engine<R>>,
    rules: R,
}

impl<R: Rules> Engine<R> for BookEngine<R> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let Some(answer) = self.book.get(turn.state) else { return self.search.choose(turn) };
        let known = result_info(answer.outcome(), answer.payoff(), answer.plies());
        let report = |info: SearchInfo<'_>| {
            let missing = known.iter().filter(|(name, _)| info.iter().all(|(given, _)| given != name));
            turn.listener.inspect(|listener| listener(&missing.chain(info).cloned().collect::<Vec<_>>()));
        };
        let is_lost = answer.payoff() == Some(-self.rules.max_payoff());
        if is_lost && answer.plies().is_none() {
            return self.search.choose(&Turn { listener: turn.listener.and(Some(&report)), ..*turn });
        }
        report(&[("nodes", json!(0)), ("book", json!(true))]);
        Ok(answer.best.map(|best| if is_lost { block_threat(&self.rules, turn.state, best) } else { best }))
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.search.new_game(seed)
    }
}

/// Answers from the book where that meets the aim, and where a search for more is cut short.
struct BookSolver<R: Rules> {
    book: Book<R>,
    search: Box<dyn Solve<R>>,
}

impl<R: Rules> Solve<R> for BookSolver<R> {
    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        let known = self.book.get(state);
        if let Some(known) = known.filter(|known| aim.is_met_by(known.bounds)) {
            return known;
        }
        let mut found = self.search.solve(state, aim, budget);
        if let Some(known) = known.filter(|_| found.payoff().is_none()) {
            (found.bounds, found.best) = (known.bounds, known.best);
        }
        found
    }

    fn rules(&self) -> &R {
        self.search.rules()
    }

    fn clear(&mut self) {
        self.search.clear();
    }

    fn set_threads(&mut self, threads: NonZeroUsize) -> Result<bool, OutOfMemory> {
        self.search.set_threads(threads)
    }

    fn key_hash(&self, state: &R::State) -> u64 {
        self.search.key_hash(state)
    }

    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.search.shares_key(one, other)
    }

    fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(MoveHint<R::Move>)) {
        self.search.hint_moves(state, at_least, visit);
    }
}
