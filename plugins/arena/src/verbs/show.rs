//! `show`: draw a position.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use search_core::chance::possible_moves;
use search_core::{Notation, Player, Rules};
use serde_json::{Map, Value};

use super::best::parse_top;
use super::status;
use super::top::Ranking;
use crate::engine::move_texts;
use crate::flags::{Format, SearchOptions};
use crate::picture::{self, Scene};
use crate::setup::Setup;
use crate::valuation::GameCursor;
use crate::{Game, History, MoveOf, PlayerSpec, Result, StateOf, Verb, files, note, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Show<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[arg(long = "mark", id = "--mark", value_name = "MARKS", value_delimiter = ',', requires = "svg")]
    #[arg(help = "Add these to the picture", value_parser = mark_parser(G::PICTURE_MARKS), hide = G::PICTURE_MARKS.is_empty())]
    marks: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// Write a picture instead, to this file or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "json")]
    svg: Option<PathBuf>,
    /// Add the values of the N best moves to the picture. They share the limits, by default a second
    #[arg(long = "top", id = "--top", value_name = "N", value_parser = parse_top, requires = "svg")]
    top: Option<NonZeroUsize>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    format: Format,
}

fn mark_parser(marks: &'static [(&'static str, &'static str)]) -> PossibleValuesParser {
    PossibleValuesParser::new(marks.iter().map(|&(name, about)| PossibleValue::new(name).help(about)))
}

impl<G: Game> Verb for Show<G> {
    const NAME: &'static str = "show";
    const ABOUT: &'static str = "Draw a position";
    const EXAMPLE: &'static str = "--json";

    fn run(self, out: &mut dyn Write) -> Result {
        let Self { setup, marks, flags } = self;
        let Some(path) = &flags.svg else {
            let (game, state) = setup.open()?;
            return Ok(match flags.format.json {
                true => writeln!(out, "{}", position_json(&game, &state)),
                false => writeln!(out, "{}\n{}", terminal::diagram(&game, &state), status(game.rules(), &state)),
            }?);
        };
        setup.check_output("--svg", Some(path))?;
        let (game, state, history) = setup.open_with_history()?;
        let history = history.unwrap_or_else(|error| {
            note(format_args!("warning: the picture shows no moves: {error}"));
            History::new(state.clone())
        });
        let values = flags.top.map_or(Ok(Vec::new()), |count| best_moves(&game, &state, count, &flags.search))?;
        let scene = Scene { values: &values, marks: &marks, ..Scene::after(&state, &history.start, &history.moves) };
        files::write_or_print(path, picture::draw(&game, &scene).as_bytes(), out)
    }
}

/// The `count` best moves with their values as text, as `best --top` finds them. There are none unless a player is to move.
fn best_moves<G: Game>(
    game: &G,
    state: &StateOf<G>,
    count: NonZeroUsize,
    search: &SearchOptions,
) -> Result<Vec<(MoveOf<G>, String)>> {
    let rules = game.rules();
    let Some(mover) = rules.turn(state).filter(|&mover| mover != Player::CHANCE) else { return Ok(Vec::new()) };
    let (view, mut values) = (rules.view(state, mover), Vec::new());
    let (moves, is_hidden) = (rules.moves(&view), view != *state);
    let mut cursor = GameCursor::new(game, view, &PlayerSpec::named("engine"), search)?;
    let ranking = Ranking::new(&mut cursor, mover, count, is_hidden, search.seed)?;
    for (index, worth) in ranking.moves {
        // A cell has room for about four characters.
        let label = ranking.wording.plain(worth).replace("unknown", "?").replace("~+0", "+").replace("~-0", "-");
        values.push((moves[index], label));
    }
    ranking.ending.map(|()| values)
}

/// The object that `show --json` prints, for a game with a `show` verb of its own: the fields that every game has, and
/// those from [`Game::describe`].
pub fn position_json<G: Game>(game: &G, state: &StateOf<G>) -> Value {
    let rules = game.rules();
    let mut fields = common_fields(
        rules.identity().name,
        rules.position_text(state),
        rules.turn(state).map(|who| super::mover_name(rules, who)),
        move_texts(rules, &possible_moves(rules, state)),
        rules.players(),
        &|who| rules.payoff(state, who),
    );
    if rules.turn(state) == Some(Player::CHANCE) {
        let weights = possible_moves(rules, state).into_iter().map(|outcome| rules.chance_weight(state, outcome));
        fields.insert("weights".into(), weights.collect());
    }
    game.describe(state, &mut fields);
    fields.into()
}

fn common_fields(
    game: String,
    position: Option<String>,
    turn: Option<String>,
    moves: Vec<String>,
    seats: u8,
    payoff: &dyn Fn(Player) -> i32,
) -> Map<String, Value> {
    let payoffs = turn.is_none().then(|| (0..seats).map(Player::new).map(payoff).collect::<Vec<_>>());
    let mut fields = Map::new();
    fields.insert("game".into(), game.into());
    fields.insert("position".into(), position.into());
    fields.insert("turn".into(), turn.into());
    fields.insert("moves".into(), moves.into());
    fields.insert("payoffs".into(), payoffs.into());
    fields
}
