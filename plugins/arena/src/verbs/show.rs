//! `show`: draw a position.

use std::io::Write;
use std::path::PathBuf;

use search_core::{Notation, Player, Rules};
use serde_json::{Map, Value};

use super::status;
use crate::engine::move_texts;
use crate::flags::Format;
use crate::picture::{self, Scene};
use crate::setup::Setup;
use crate::{Game, Result, StateOf, Verb, files, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Show<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// Write a picture instead, to this file or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "json")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl<G: Game> Verb for Show<G> {
    const NAME: &'static str = "show";
    const ABOUT: &'static str = "Draw a position";
    const EXAMPLE: &'static str = "--json";

    fn run(self, out: &mut dyn Write) -> Result {
        self.setup.check_output("--svg", self.flags.svg.as_deref())?;
        let (game, state) = self.setup.open()?;
        let (rules, state) = (game.rules(), &state);
        let (diagram, status) = (|| terminal::diagram(&game, state), || status(rules, state));
        self.flags.print(
            &diagram,
            &status,
            &|| picture::draw(&game, &Scene::new(state)),
            &|| position_json(&game, state),
            out,
        )
    }
}

impl Flags {
    fn print(
        &self,
        diagram: &dyn Fn() -> String,
        status: &dyn Fn() -> String,
        svg: &dyn Fn() -> String,
        json: &dyn Fn() -> Value,
        out: &mut dyn Write,
    ) -> Result {
        if let Some(path) = &self.svg {
            files::write_or_print(path, svg().as_bytes(), out)
        } else if self.format.json {
            Ok(writeln!(out, "{}", json())?)
        } else {
            Ok(writeln!(out, "{}\n{}", diagram(), status())?)
        }
    }
}

/// The object that `show --json` prints, for a game with a `show` verb of its own: the fields that every game has, and
/// those from [`Game::describe`].
pub fn position_json<G: Game>(game: &G, state: &StateOf<G>) -> Value {
    let rules = game.rules();
    let mut fields = common_fields(
        rules.identity().name,
        rules.position_text(state),
        rules.turn(state).map(|who| rules.player_name(who)),
        move_texts(rules, &rules.moves(state)),
        rules.players(),
        &|who| rules.payoff(state, who),
    );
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
