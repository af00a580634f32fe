//! All that the page shows of a replay, as JSON. Cells are Kaggle's indices.

use search_core::Player;
use search_core_halite::bot::{Behaviour, Bot, Intent};
use search_core_halite::kaggle::{Career, Replay};
use search_core_halite::{Agent, Control, Event, State};
use serde_json::{Value, json};

use super::ledger::Ledger;
use crate::games::halite::picture::COLOURS;
use crate::games::halite::record::letter;

/// The bot's plans are left out once a game has had this many ships times cells, over all its
/// steps. That is ten full games, and bounds the time that a huge replay takes.
const PLANNING_WORK: usize = 200_000_000;

/// Larger fleets are not planned for, since assignment takes the cube of their size.
const MAX_PLANNED_FLEET: usize = 200;

/// `about` is JSON already.
pub(super) fn of(replay: &Replay, about: &str) -> String {
    let (game, ledger) = (replay.game(), Ledger::new(replay));
    let player = |player: Player| {
        // The letter tells apart players of one name.
        let name = match replay.names().get(player.index()).filter(|name| !name.trim().is_empty()) {
            Some(name) => format!("{}: {name}", letter(player)),
            None => format!("Player {}", letter(player)),
        };
        let (colour, rate) = (COLOURS[player.index()], ledger.rates[player.index()]);
        json!({ "letter": letter(player), "name": name, "colour": colour, "rate": rate })
    };
    let career = |career: &Career| {
        json!({
            "id": career.id.to_string(), "owner": career.owner.index(), "built": career.id.step,
            "banked": career.banked as u64, "converted": matches!(career.end, Some((_, Event::Converted(..)))),
        })
    };
    let facts = json!({
        "size": game.torus().size(),
        "spawnCost": game.config().spawn_cost,
        "richest": game.config().max_cell_halite.max(1),
        "players": replay.last().players().map(player).collect::<Value>(),
        "careers": ledger.careers.iter().map(career).collect::<Value>(),
        "losses": ledger.losses,
    });

    let mut bots: Vec<Bot> = replay.last().players().map(|_| Bot::default()).collect();
    let mut work = 0usize;
    let step = |(state, mined): (&State, [f64; 4])| {
        work = work.saturating_add(state.ships().count() * state.cells().len());
        let is_planned =
            work <= PLANNING_WORK && state.fleets().iter().all(|fleet| fleet.ships().len() <= MAX_PLANNED_FLEET);
        for (player, bot) in state.players().zip(&mut bots).filter(|_| is_planned) {
            bot.act(game, state, player);
        }
        step_json(state, mined, if is_planned { &bots } else { &[] }).to_string()
    };
    let steps: Vec<String> = replay.states().iter().zip(ledger.mined).map(step).collect();
    format!(r#"{{"about":{about},"facts":{facts},"steps":[{}]}}"#, steps.join(","))
}

fn step_json(state: &State, mined: [f64; 4], bots: &[Bot]) -> Value {
    let (torus, control) = (state.torus(), Control::new(state));
    let plan = |intent: &Intent| {
        let route: Value = intent.route.iter().map(|&cell| torus.index(cell)).collect();
        // A ship going home is routed to whichever shipyard costs least, which need not be its target.
        let end = intent.route.last().filter(|_| intent.behaviour == Behaviour::Return).unwrap_or(&intent.target);
        json!([format!("{:?}", intent.behaviour), torus.index(*end), route])
    };
    let fleet = |player: Player| {
        let (fleet, intents) = (state.fleet(player), bots.get(player.index()).map_or(&[][..], Bot::intents));
        let ships = fleet.ships().iter().enumerate().map(|(place, ship)| {
            json!([ship.id.to_string(), torus.index(ship.at), ship.cargo.ceil() as u64, intents.get(place).map(plan)])
        });
        json!({
            "bank": fleet.bank() as u64, "status": fleet.status().word(), "reward": fleet.reward(),
            "mined": mined[player.index()] as u64, "area": control.area(player), "held": control.halite(player) as u64,
            "yards": fleet.yards().iter().map(|yard| torus.index(yard.at)).collect::<Value>(),
            "ships": ships.collect::<Value>(),
        })
    };
    let owner = |cell| control.owner(cell).map_or('.', |owner| char::from(b'0' + owner.index() as u8));
    json!({
        "step": state.step(),
        "cells": state.cells().iter().map(|&cell| cell as u64).collect::<Value>(),
        "control": torus.points().map(owner).collect::<String>(),
        "fleets": state.players().map(fleet).collect::<Value>(),
    })
}
