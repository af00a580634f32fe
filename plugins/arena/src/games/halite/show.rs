//! `show halite`: one step in the terminal, as SVG or as JSON, with chosen cells in yellow.

use std::io::Write;

use search_core::{ParseError, Rules};
use search_core_halite::{Control, Halite, Point, State, Torus, UnitId};
use serde_json::{Map, Value, json};

use super::HaliteGame;
use super::diagram::Layout;
use super::overlay::Overlay;
use super::record::letter;
use super::view::View;
use arena::options::Setup;
use arena::{Error, Result, Verb, note, position_json, terminal};

#[derive(clap::Args)]
pub(super) struct Show {
    #[command(flatten)]
    setup: Setup<HaliteGame>,
    #[command(flatten)]
    highlight: Highlight,
    #[command(flatten)]
    view: View,
}

#[derive(clap::Args)]
pub(super) struct Highlight {
    /// Cells to show in yellow, each as X,Y from the top left or as Kaggle's index: "5,5 6,5 110"
    #[arg(long = "highlight", value_name = "CELLS")]
    lists: Vec<String>,
}

impl Highlight {
    pub(super) fn cells(&self, torus: Torus) -> Result<Vec<Point>> {
        let list = self.lists.join(" ").split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let words =
            list.split(|c: char| c.is_whitespace() || "();".contains(c)).filter(|word| !matches!(*word, "" | ","));
        let unreadable = |word| Error::at("--highlight", ParseError::unexpected(word, expected_cell(torus)));
        words.map(|word| parse_cell(torus, word).ok_or_else(|| unreadable(word))).collect()
    }
}

/// A cell as `X,Y`, in brackets or not, or as Kaggle's index.
pub(super) fn parse_cell(torus: Torus, text: &str) -> Option<Point> {
    let text = text.trim().trim_matches(['(', ')']);
    let Some((x, y)) = text.split_once(',') else { return torus.point(text.parse().ok()?) };
    Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|&point| torus.contains(point))
}

pub(super) fn expected_cell(torus: Torus) -> String {
    format!("X,Y below {} or an index below {}", torus.size(), torus.area())
}

impl Verb for Show {
    const NAME: &'static str = "show";
    const ABOUT: &'static str = "Draw a position";
    const EXAMPLE: &'static str = "--record episode.json --step 200 --highlight \"5,5 6,5\"";

    fn run(mut self, out: &mut dyn Write) -> Result {
        self.setup.check_output("--svg", self.view.svg.as_deref())?;
        let (game, state) = self.setup.open()?;
        let overlay = Overlay { highlights: self.highlight.cells(state.torus())?, ..Overlay::default() };
        if self.view.write_picture(&game, &state, &overlay, out)? {
            return Ok(());
        }
        if self.view.format.json {
            return Ok(writeln!(out, "{}", position_json(&game, &state))?);
        }
        // Scripts rely on a pipe getting the wide board and nothing else.
        let is_for_script = self.view.layout.is_none() && !terminal::is_active();
        if is_for_script {
            self.view.layout = Some(Layout::Wide);
        }
        let (board, legend) = self.view.diagram(&state, &overlay);
        writeln!(out, "{board}")?;
        if is_for_script {
            note(legend);
            return Ok(());
        }
        Ok(writeln!(out, "{legend}")?)
    }
}

/// The position in the terms of a Kaggle observation, with the board control.
pub(super) fn describe(state: &State) -> [(&'static str, Value); 4] {
    let (torus, control) = (state.torus(), Control::new(state));
    let player = |player| {
        let fleet = state.fleet(player);
        let ships = fleet
            .ships()
            .iter()
            .map(|ship| json!({ "id": ship.id.to_string(), "cell": torus.index(ship.at), "cargo": ship.cargo }));
        let yards = fleet.yards().iter().map(|yard| json!({ "id": yard.id.to_string(), "cell": torus.index(yard.at) }));
        json!({
            "bank": fleet.bank(), "status": fleet.status().word(), "reward": fleet.reward(),
            "ships": ships.collect::<Value>(), "yards": yards.collect::<Value>(),
            "control": { "area": control.area(player), "halite": control.halite(player) },
        })
    };
    let players: Value = state.players().map(player).collect();
    [
        ("size", json!(torus.size())),
        ("step", json!(state.step())),
        ("halite", json!(state.cells())),
        ("players", players),
    ]
}

/// The units that the player to move has yet to order, as [`Game::units_to_order`](arena::Game::units_to_order) asks.
pub(super) fn units_to_order(rules: &Halite, state: &State) -> Vec<(String, Map<String, Value>)> {
    let Some((player, next)) = rules.turn(state).zip(rules.unit_to_order(state)) else { return Vec::new() };
    let fleet = state.fleet(player);
    let yards = fleet.yards().iter().map(|yard| ("shipyard", yard.id, yard.at, 0.0));
    let units = yards.chain(fleet.ships().iter().map(|ship| ("ship", ship.id, ship.at, ship.cargo)));
    let describe = |(kind, id, at, cargo): (&str, UnitId, Point, f64)| {
        let load = if cargo > 0.0 { format!(" with {cargo:.0}") } else { String::new() };
        let fields = [("id", json!(id.to_string())), ("kind", json!(kind)), ("cell", json!(state.torus().index(at)))];
        let text = format!("{}'s {kind} {id} at {at}{load}", letter(player));
        (text, fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    };
    units.skip_while(|&(_, id, ..)| id != next).map(describe).collect()
}
