//! `show halite`: one step in the terminal, as SVG or as JSON, with chosen cells in yellow.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::ColorChoice;
use search_core::{Notation, ParseError, Rules};
use search_core_halite::{Control, Halite, Point, State, Torus, UnitId};
use serde_json::{Map, Value, json};

use super::record::letter;
use super::{HaliteGame, compact};
use arena::options::{Format, Setup};
use arena::{Error, Result, Verb, files, position_json, terminal};

/// The players' colours. They differ to the colour-blind too, and none is the yellow of a highlight.
pub(super) const COLOURS: [&str; 4] = ["#0072b2", "#d55e00", "#009e73", "#a64d9b"];

/// The side of a cell in the picture.
const CELL: u32 = 32;

#[derive(clap::Args)]
pub(super) struct Show {
    #[command(flatten)]
    setup: Setup<HaliteGame>,
    #[command(flatten)]
    highlight: Highlight,
    /// Whether the terminal gets colours. Without them, a highlighted cell is marked with *
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Write a picture instead, to this file or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "json")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(super) struct Highlight {
    /// Cells to show in yellow, each as X,Y from the top left or as Kaggle's index: "5,5 6,5 110"
    #[arg(long = "highlight", value_name = "CELLS")]
    lists: Vec<String>,
}

impl Highlight {
    pub(super) fn cells(&self, torus: Torus) -> Result<Vec<Point>> {
        let cell = |word: &str| match word.split_once(',') {
            Some((x, y)) => Some(Point::new(x.parse().ok()?, y.parse().ok()?)).filter(|&point| torus.contains(point)),
            None => torus.point(word.parse().ok()?),
        };
        let expected = format!("X,Y below {} or an index below {}", torus.size(), torus.area());
        let list = self.lists.join(" ").split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let words =
            list.split(|c: char| c.is_whitespace() || "();".contains(c)).filter(|word| !matches!(*word, "" | ","));
        words
            .map(|word| cell(word).ok_or_else(|| Error::at("--highlight", ParseError::unexpected(word, &expected))))
            .collect()
    }
}

impl Verb for Show {
    const NAME: &'static str = "show";
    const ABOUT: &'static str = "Draw a position";
    const EXAMPLE: &'static str = "--record episode.json --step 200 --highlight \"5,5 6,5\"";

    fn run(self, out: &mut dyn Write) -> Result {
        self.setup.check_output("--svg", self.svg.as_deref())?;
        let (game, state) = self.setup.open()?;
        let marked = self.highlight.cells(state.torus())?;
        if let Some(path) = self.svg {
            return files::write_or_print(&path, svg(&game.rules, &state, &marked).as_bytes(), out);
        }
        if self.format.json {
            return Ok(writeln!(out, "{}", position_json(&game, &state))?);
        }
        let is_coloured = match self.color {
            ColorChoice::Auto => {
                io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            }
            choice => choice == ColorChoice::Always,
        };
        let paint = |point, cell: String| {
            let owner =
                state.ships().map(|ship| (ship.at, ship.owner)).chain(state.yards().map(|yard| (yard.at, yard.owner)));
            match (marked.contains(&point), is_coloured, owner.into_iter().find(|&(at, _)| at == point)) {
                (true, true, _) => format!(" \x1b[30;103m{}\x1b[0m", &cell[1..]),
                (true, false, _) => format!("{:>1$}", format!("*{}", cell.trim_start()), cell.len()),
                (false, true, Some((_, owner))) => format!("\x1b[1;{}m{cell}\x1b[0m", [34, 31, 32, 35][owner.index()]),
                (false, ..) => cell,
            }
        };
        let usual = state.diagram(paint);
        Ok(writeln!(
            out,
            "{}",
            if terminal::is_too_narrow_for(&usual) { compact::diagram(&state, paint) } else { usual }
        )?)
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

fn svg(rules: &Halite, state: &State, marked: &[Point]) -> String {
    let size = state.torus().size();
    let (side, half) = (CELL * (size + 1), CELL / 2);
    let (width, height) = (side + 230, (side + half).max(290));
    let centre = |point: Point| (CELL * (u32::from(point.x) + 1) + half, CELL * (u32::from(point.y) + 1) + half);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"11\" \
         text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    let mut add = |element: std::fmt::Arguments| _ = writeln!(svg, "{element}");

    for line in 0..size {
        let along = CELL * (line + 1) + half;
        add(format_args!(
            r#"<text x="{along}" y="{}">{line}</text><text x="{half}" y="{}">{line}</text>"#,
            CELL - 8,
            along + 4
        ));
    }
    let richest = f64::from(rules.config().max_cell_halite.max(1));
    for point in state.torus().points() {
        let ((x, y), halite) = (centre(point), state.halite(point));
        let shade = 255 - (110.0 * (halite / richest).min(1.0).sqrt()) as u32;
        let fill = if marked.contains(&point) { "yellow".into() } else { format!("rgb({shade},{shade},{shade})") };
        add(format_args!(
            r##"<rect x="{}" y="{}" width="{CELL}" height="{CELL}" fill="{fill}" stroke="#ddd"/>"##,
            x - half,
            y - half
        ));
        if halite >= 1.0 {
            add(format_args!(r#"<text x="{x}" y="{}">{}</text>"#, y + 4, halite as u64));
        }
    }
    for yard in state.yards() {
        let ((x, y), colour) = (centre(yard.at), COLOURS[yard.owner.index()]);
        add(format_args!(
            r#"<rect x="{}" y="{}" width="26" height="26" fill="none" stroke="{colour}" stroke-width="4"/>"#,
            x - 13,
            y - 13
        ));
    }
    for ship in state.ships() {
        let ((x, y), colour) = (centre(ship.at), COLOURS[ship.owner.index()]);
        add(format_args!(r#"<circle cx="{x}" cy="{y}" r="12" fill="{colour}"/>"#));
        if ship.cargo > 0.0 {
            add(format_args!(r#"<text x="{x}" y="{}" fill="white">{}</text>"#, y + 4, ship.cargo as u64));
        }
    }

    add(format_args!(
        r#"<g transform="translate({} 44)" text-anchor="start" font-size="14"><text>Step {}</text>"#,
        side + half,
        state.step()
    ));
    for (player, fleet) in state.players().zip(state.fleets()) {
        let (y, colour, name) = (36 + 54 * player.index(), COLOURS[player.index()], rules.player_name(player));
        add(format_args!(r#"<text y="{y}" fill="{colour}" font-weight="bold">{name}: {:.0}</text>"#, fleet.bank()));
        let (cargo, ships, yards) = (fleet.cargo(), fleet.ships().len(), fleet.yards().len());
        add(format_args!(
            r#"<text y="{}" font-size="12">cargo {cargo:.0}, ships {ships}, yards {yards}</text>"#,
            y + 18
        ));
    }
    svg + "</g>\n</svg>\n"
}
