//! `oracle halite`: the bot's models and the planner, asked about one step.

mod moves;
mod payback;
mod route;

use std::io::Write;

use search_core::ParseError;
use search_core_halite::{Ship, State, UnitId};
use serde_json::{Value, json};

use super::HaliteGame;
use super::overlay::{Overlay, Route};
use super::record::letter;
use super::show::parse_cell;
use super::view::View;
use arena::options::Setup;
use arena::{Error, Result, Verb};

/// The planner's memory grows with the cube of this, on a large board.
const MAX_ROUNDS: u32 = 50;

/// The most ships that an error lists.
const MAX_LISTED: usize = 8;

#[derive(clap::Args)]
#[command(subcommand_value_name = "QUESTION", subcommand_help_heading = "Questions", disable_help_subcommand = true)]
pub(super) struct Oracle {
    #[command(subcommand)]
    question: Questions,
}

#[derive(clap::Subcommand)]
enum Questions {
    /// The likely next moves of the rivals of --seat, or of every ship
    #[command(
        after_help = "Example:\n  arena oracle halite moves --record episode.json --step 200 --seat B --rounds 5"
    )]
    Moves(Asked<moves::Moves>),
    /// Whether a ship built now repays its price, for --seat or for every player
    #[command(after_help = "Example:\n  arena oracle halite payback --record episode.json --step 200")]
    Payback(Asked<payback::Payback>),
    /// The route on which a ship mines most, ignoring all other units
    #[command(
        after_help = "Example:\n  arena oracle halite harvest --record episode.json --step 200 --ship 12-1 --home"
    )]
    Harvest(Asked<route::BestHarvest>),
    /// A ship's best route for a mix of mining, control and hazard
    #[command(
        after_help = "Example:\n  arena oracle halite route --record episode.json --step 200 --ship 12-1 --hazard 3"
    )]
    Route(Asked<route::BestRoute>),
}

impl Verb for Oracle {
    const NAME: &'static str = "oracle";
    const ABOUT: &'static str = "Predict moves, judge a new ship, or plan a ship's route, at any step of a replay";
    const EXAMPLE: &'static str = "route --record episode.json --step 200 --ship 12-1 --control 0.5";

    fn run(self, out: &mut dyn Write) -> Result {
        match self.question {
            Questions::Moves(asked) => asked.run(out),
            Questions::Payback(asked) => asked.run(out),
            Questions::Harvest(asked) => asked.run(out),
            Questions::Route(asked) => asked.run(out),
        }
    }
}

trait Question: clap::Args {
    /// `state` is not the end of the game.
    fn answer(&self, game: &HaliteGame, state: &State) -> Result<Answer>;
}

struct Answer {
    overlay: Overlay,
    /// Lines of detail, for below the caption.
    table: Vec<String>,
    /// An object. Its cells are Kaggle's indices.
    json: Value,
}

#[derive(clap::Args)]
#[group(skip)]
struct Asked<Q: Question> {
    #[command(flatten)]
    question: Q,
    #[command(flatten)]
    view: View,
    #[command(flatten, next_help_heading = "The position")]
    setup: Setup<HaliteGame>,
}

impl<Q: Question> Asked<Q> {
    fn run(self, out: &mut dyn Write) -> Result {
        self.setup.check_output("--svg", self.view.svg.as_deref())?;
        let (game, state) = self.setup.open()?;
        if state.is_over() {
            let (option, step) = (if game.recorded.is_some() { "--step" } else { "--position" }, state.step());
            return Err(Error::at(option, format_args!("the game is over at step {step}; expected an earlier step")));
        }
        let Answer { overlay, table, mut json } = self.question.answer(&game, &state)?;
        if self.view.write_picture(&game, &state, &overlay, out)? {
            return Ok(());
        }
        if self.view.format.json {
            (json["step"], json["size"]) = (state.step().into(), state.torus().size().into());
            return Ok(writeln!(out, "{json}")?);
        }
        let (board, legend) = self.view.diagram(&state, &overlay);
        Ok(writeln!(out, "{board}\n{legend}\n\n{}\n\n{}", overlay.caption.join("\n"), table.join("\n"))?)
    }
}

fn parse_rounds(text: &str) -> Result<u32, String> {
    let rounds = text.trim().parse().ok().filter(|rounds| (1..=MAX_ROUNDS).contains(rounds));
    rounds.ok_or_else(|| format!("expected a number of rounds from 1 to {MAX_ROUNDS}"))
}

/// The ship that `--ship` names, by its id or by its cell.
fn find_ship<'a>(game: &HaliteGame, state: &'a State, text: &str) -> Result<&'a Ship> {
    let (text, step) = (text.trim(), state.step());
    let (id, cell) = (text.parse::<UnitId>().ok(), parse_cell(state.torus(), text));
    if let Some(ship) = state.ships().find(|ship| Some(ship.id) == id || Some(ship.at) == cell) {
        return Ok(ship);
    }
    let states = game.recorded.as_ref().map_or(&[][..], |recorded| recorded.replay.states());
    let mut afloat = states.iter().filter(|other| id.and_then(|id| other.ship(id)).is_some()).map(State::step);
    let cause = match (afloat.next(), afloat.next_back(), cell) {
        (Some(first), last, _) => {
            format!("ship {text} is afloat from step {first} to {}, not at step {step}", last.unwrap_or(first))
        }
        (.., Some(cell)) => format!("no ship is on {cell} at step {step}"),
        _ if state.yards().any(|yard| Some(yard.id) == id) => format!("{text} is a shipyard"),
        _ => format!("there is no ship {} at step {step}", ParseError::quote(text)),
    };
    let ships = state.ships().filter(|ship| game.seat().is_none_or(|seat| seat == ship.owner));
    let mut ids: Vec<String> = ships.clone().take(MAX_LISTED).map(|ship| ship.id.to_string()).collect();
    let expected = match ships.count() - ids.len() {
        _ if ids.is_empty() => "a step at which there are ships".into(),
        more => {
            ids.extend((more > 0).then(|| format!("and {more} more, which `oracle halite moves` lists")));
            format!("a ship's cell as X,Y, or its id: {}", ids.join(", "))
        }
    };
    Err(Error::at("--ship", format_args!("{cause}; expected {expected}")))
}

/// A ship and its route.
fn route_json(state: &State, ship: &Ship, route: &Route) -> Value {
    let torus = state.torus();
    json!({
        "ship": ship.id.to_string(), "player": letter(ship.owner), "cell": torus.index(ship.at), "cargo": ship.cargo,
        "orders": route.orders.iter().map(|order| order.word()).collect::<Value>(),
        "cells": route.cells[1..].iter().map(|&cell| torus.index(cell)).collect::<Value>(),
    })
}

fn count_rounds(rounds: u32) -> String {
    if rounds == 1 { "1 round".into() } else { format!("{rounds} rounds") }
}

/// Rounds to a number of decimals, since the models' further digits mean nothing.
fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns a negative zero into the positive one.
    (value * scale).round() / scale + 0.0
}
