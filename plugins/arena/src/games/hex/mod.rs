//! Hex on the command line.

mod export;
mod gtp;
mod history;
mod proofs;
mod saving;
mod sgf;
mod svg;

use std::path::{Path, PathBuf};

use search_core::bitboard::Bitboard;
use search_core::perft::perft;
use search_core::proof::CertifyError;
use search_core::solve::Solve;
use search_core::{Budget, Notation, ParseError, Rules};
use search_core_hex::{AnyBits, Cell, Colour, Dialect, Event, Hex, Move, Record, Size, State};
use serde_json::json;

use self::sgf::{read_commented, read_sgf};
use super::with_hint;
use arena::picture::{Picture, Scene};
use arena::{
    CertificateKind, Engine, Error, Game, History, MctsEngine, Players, Result, Settings, SolverAdapter, Verbs,
};

pub(super) struct HexGame {
    rules: Hex,
    /// What `--record` held, or an empty board.
    record: Record,
    comments: Vec<(usize, String)>,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// The board's side from 1 to 19, or its columns and rows such as 7x5 [default: 14]
    #[arg(long, short)]
    size: Option<Size>,
    /// Let White answer the first stone by taking it over
    #[arg(long)]
    swap: bool,
    /// Take the size, the swap rule and the position from the main line of this SGF file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after this many of that game's moves [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    step: Option<usize>,
    #[command(flatten)]
    link: Link,
}

/// What a link in `--position` says about the game. It declares no option of its own.
#[derive(Default)]
struct Link {
    size: Option<Size>,
    has_swap: bool,
}

impl clap::FromArgMatches for Link {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let text = matches.try_get_one::<String>("position").ok().flatten().map_or("", String::as_str);
        let Some(size) = Size::of_link(text) else { return Ok(Self::default()) };
        let reads = |swap| Hex::new(size).with_swap(swap).is_ok_and(|rules| rules.parse_position(text).is_ok());
        Ok(Self { size: Some(size), has_swap: !reads(false) && reads(true) })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl clap::Args for Link {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

impl Game for HexGame {
    type Rules = Hex;
    type Options = Options;

    const HAS_PARANOID: bool = false;
    const CERTIFICATE_KINDS: &'static [CertificateKind] = &[proofs::CONNECTIONS];
    const PICTURE_MARKS: &'static [(&'static str, &'static str)] = svg::MARKS;

    fn name() -> String {
        "hex".into()
    }

    fn about() -> String {
        "Hex on boards up to 19x19. A position is the cells played: a2 b4 c1".into()
    }

    fn new(Options { size, swap, record, step, link }: Options) -> Result<Self> {
        let (size, swap) = (size.or(link.size), swap || link.has_swap);
        let empty = || Ok((Record::new(size.unwrap_or_default()), Vec::new()));
        let (mut record, comments) = record.map_or_else(empty, |path| read_commented(&path))?;
        if let Some(step) = step {
            let moves = record.keep_moves(step);
            if moves < step {
                return Err(Error::at(
                    "--step",
                    format_args!("the record has no step {step}; expected from 0 to {moves}"),
                ));
            }
        }
        if let Some(size) = size.filter(|&size| size != record.size()) {
            return Err(Error::at("--size", format_args!("it is {size}, but the record is of {}", record.size())));
        }
        record.has_swap |= swap;
        Ok(Self {
            rules: Hex::new(record.size()).with_swap(record.has_swap).map_err(|error| Error::at("--swap", error))?,
            record,
            comments,
        })
    }

    fn rules(&self) -> &Hex {
        &self.rules
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard_without_tune::<Self>().add::<gtp::Serve>().add::<export::Export>();
        verbs.example("solve", "--size 6 --position c3");
    }

    fn add_players(players: &mut Players<Self>) {
        players
            .add("gtp", gtp::GtpClient::ABOUT, |game, settings| {
                Ok(Box::new(gtp::GtpClient::start(game.rules, settings)?))
            })
            .prefer("mcts");
    }

    fn start(&self) -> State {
        self.record.position(self.rules.has_swap())
    }

    fn random_plies(&self) -> u32 {
        if self.rules.has_swap() { 0 } else { 2 }
    }

    fn perft(&self, position: &State, depth: u32) -> u64 {
        match self.rules.resized::<u64>() {
            Ok(fast) => perft(&fast, &position.resized(), depth),
            Err(_) => perft(&self.rules, position, depth),
        }
    }

    fn solver(&self, memory: usize) -> Result<Box<dyn Solve<Hex>>> {
        solver(&self.rules, memory)
    }

    fn own_certificate(
        &self,
        solver: &mut dyn Solve<Hex>,
        position: &str,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Option<Result<Vec<u8>, CertifyError>> {
        proofs::certify(&self.rules, solver, position, memory, budget)
    }

    fn mcts(&self, settings: &mut Settings) -> Result<Box<dyn Engine<Hex>>> {
        mcts(&self.rules, settings)
    }

    fn write_record(&self, game: &arena::Record<Hex>) -> Result<(&'static str, Vec<u8>)> {
        saving::write(&self.rules, game)
    }

    fn read_record(&self, path: &Path, game: &mut arena::Record<Hex>) -> Result {
        saving::read(&self.rules, path, game)
    }

    fn history(&self) -> Option<Result<History<Hex>>> {
        Some(history::of_record(&self.rules, &self.record, &self.comments))
    }

    fn read_position(&self, text: &str) -> Result<State, ParseError> {
        self.rules.parse_position(text).map_err(|error| {
            let option = match Size::of_link(text).filter(|&size| size != self.rules.size()) {
                Some(size) => format!("--size {size}"),
                None if self.rules.with_swap(true).is_ok_and(|rules| rules.parse_position(text).is_ok()) => {
                    "--swap".into()
                }
                None => return error,
            };
            with_hint(&error, format_args!("use {option}"))
        })
    }

    fn describe(&self, position: &State, fields: &mut serde_json::Map<String, serde_json::Value>) {
        let (rules, size) = (&self.rules, self.rules.size());
        let names = |cells: Vec<Cell>| json!(cells.iter().map(Cell::to_string).collect::<Vec<_>>());
        let by_colour =
            |value: &dyn Fn(Colour) -> _| json!({ "black": value(Colour::Black), "white": value(Colour::White) });
        let values: [(&str, serde_json::Value); 7] = [
            ("size", if size.is_square() { json!(size.width()) } else { json!(size.to_string()) }),
            ("swap", json!(rules.has_swap())),
            ("black", names(rules.stones(position, Colour::Black).collect())),
            ("white", names(rules.stones(position, Colour::White).collect())),
            ("groups", by_colour(&|colour| rules.groups(position, colour).into_iter().map(names).collect())),
            ("moves_to_win", by_colour(&|colour| json!(rules.moves_to_win(position, colour).ok()))),
            ("winning_chain", names(rules.winning_chain(position).unwrap_or_default())),
        ];
        fields.extend(values.map(|(name, value)| (name.to_string(), value)));
    }

    fn picture(&self, scene: &Scene<'_, Hex>) -> Option<Picture> {
        Some(svg::draw(&self.rules, scene))
    }
}

/// The solver on the narrowest bitboard that holds the board.
fn solver(rules: &Hex, memory: usize) -> Result<Box<dyn Solve<Hex>>> {
    fn on<B: Bitboard>(rules: &Hex, memory: usize) -> Option<Result<Box<dyn Solve<Hex>>>> {
        let solver = rules.resized::<B>().ok()?.solver(memory).map_err(Error::from);
        Some(solver.map(|solver| Box::new(SolverAdapter::new(*rules, solver, |position| position.resized())) as _))
    }
    let narrow = on::<u64>(rules, memory).or_else(|| on::<u128>(rules, memory));
    narrow.unwrap_or_else(|| Ok(Box::new(Hex::<AnyBits>::solver(rules, memory)?)))
}

/// MCTS with the playout policy and priors of Hex, on one of two bitboards.
fn mcts(rules: &Hex, settings: &mut Settings) -> Result<Box<dyn Engine<Hex>>> {
    Ok(match rules.resized::<u128>() {
        Ok(fast) => Box::new(MctsEngine::guided(|bytes| fast.player(bytes), State::resized, settings)?),
        Err(_) => Box::new(MctsEngine::guided(|bytes| rules.player(bytes), State::clone, settings)?),
    })
}

fn sgf_text(record: &Record, dialect: Dialect) -> Result<String> {
    record.to_sgf(dialect).map_err(|error| Error::at("--dialect", format_args!("{error}; hexgui holds any game")))
}

/// The record of legal `moves` from `start`.
fn replayed(rules: &Hex, start: &State, moves: &[Move]) -> Result<Record> {
    let (mut record, mut position) = (Record::starting_at(rules, start), *start);
    for &mv in moves {
        record.push(Event::Turn(position.mover(), mv.into())).map_err(Error::input)?;
        rules.play(&mut position, mv);
    }
    Ok(record)
}
