//! Outside programs in a match: the positions that they are sent, and the player that runs a Kaggle agent.

use search_core::{Notation, ParseError, Rules};
use search_core_halite::kaggle::Observation;
use search_core_halite::{Halite, State};

use super::super::super::python;
use super::HaliteGame;
use arena::Players;

const ADAPTER: &str = include_str!("../../../../python/adapters/halite_seat.py");

pub(in super::super) fn add_player(players: &mut Players<HaliteGame>) {
    let about = "a Kaggle agent; agent=FILE, interpreter=python3 and timeout=60s";
    players.add("python", about, |game, settings| python::player(game, settings, ADAPTER));
}

/// Reads the orders from the start, or what [`turn_json`](search_core_halite::kaggle::turn_json) writes.
pub(in super::super) fn read_position(rules: &Halite, text: &str) -> Result<State, ParseError> {
    #[derive(serde::Deserialize)]
    struct Given {
        #[serde(default)]
        orders: Vec<String>,
    }
    if !text.trim_start().starts_with('{') {
        return rules.parse_position(text);
    }
    let Observation { game, mut state, .. } = Observation::from_json(text)?;
    if game.identity() != rules.identity() {
        return Err(ParseError::new(format_args!("it is of {}, not of {}", game.identity(), rules.identity())));
    }
    let Given { orders } = serde_json::from_str(text).map_err(|error| ParseError::new(error).at("orders"))?;
    for (index, order) in orders.iter().enumerate() {
        let order = rules.parse_move(&state, order).map_err(|error| error.at(format_args!("orders[{index}]")))?;
        rules.play(&mut state, order);
    }
    Ok(state)
}
