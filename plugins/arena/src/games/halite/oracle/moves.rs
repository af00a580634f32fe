//! The likely next moves of ships, beside those that the replay has.

use search_core_halite::oracle::Forecaster;
use search_core_halite::{Direction, Order, Ship, State};
use serde_json::{Map, Value, json};

use super::{Answer, Question, count_rounds, find_ship, parse_rounds, rounded, route_json};
use crate::games::halite::HaliteGame;
use crate::games::halite::overlay::{Overlay, Route};
use crate::games::halite::record::letter;
use arena::Result;

#[derive(clap::Args)]
pub(super) struct Moves {
    /// Only this ship: its id, such as 12-1, or its cell as X,Y
    #[arg(long, allow_hyphen_values = true)]
    ship: Option<String>,
    /// How many rounds to look ahead
    #[arg(long, value_name = "N", default_value = "3", allow_negative_numbers = true, value_parser = parse_rounds)]
    rounds: u32,
}

impl Question for Moves {
    fn answer(&self, game: &HaliteGame, state: &State) -> Result<Answer> {
        let only = self.ship.as_deref().map(|text| find_ship(game, state, text)).transpose()?;
        let is_asked = |ship: &Ship| only.map_or(game.seat() != Some(ship.owner), |only| only.id == ship.id);
        let rounds = self.rounds.min(game.rules.rounds_left(state));
        let mut forecaster = Forecaster::new();
        game.earlier_states().iter().chain([state]).for_each(|seen| forecaster.observe(&game.rules, seen));
        let lines = forecaster.likely_moves(&game.rules, state, rounds as usize);

        let (mut routes, mut ships, width) = (Vec::new(), Vec::new(), (rounds as usize).max("likely".len()));
        let mut table =
            vec![format!("  ship     at      cargo  north  east south  west  stay  {:width$}  played", "likely")];
        for (odds, (_, orders)) in forecaster.odds().iter().zip(lines).filter(|(odds, _)| is_asked(odds.ship())) {
            let (ship, route) = (odds.ship(), Route::new(state.torus(), odds.ship(), orders));
            let played = game.recorded.as_ref().map(|recorded| recorded.orders_played(ship, rounds as usize));
            let choices = Direction::ALL.map(Order::Move).into_iter().chain([Order::Stay]);
            let chances = choices.map(|order| (order, odds.chance(order)));

            let percents: String = chances.clone().map(|(_, chance)| format!("{:5.0}%", 100.0 * chance)).collect();
            let (owner, id, at) = (letter(ship.owner), ship.id.to_string(), ship.at.to_string());
            let (likely, actual) = (initials(&route.orders), played.as_deref().map(initials).unwrap_or_default());
            let row = format!("{owner} {id:8} {at:7} {:5.0} {percents}  {likely:width$}  {actual}", ship.cargo);
            table.push(row.trim_end().into());

            let mut json = route_json(state, ship, &route);
            let by_word = chances.map(|(order, chance)| (order.word().into(), rounded(chance, 4).into()));
            json["chances"] = by_word.collect::<Map<_, _>>().into();
            json["played"] = json!(played.map(|orders| orders.iter().map(|order| order.word()).collect::<Value>()));
            ships.push(json);
            routes.push(route);
        }
        if ships.is_empty() {
            table = vec!["There are no such ships.".into()];
        } else {
            table.push("Percentages are for the next round. N E S W move, . stays, C converts.".into());
            table.push("Likely orders keep a fleet's ships apart. A line ends early if its ship sinks.".into());
        }

        let whose = match (only, game.seat()) {
            (Some(ship), _) => format!("{}'s ship {}", letter(ship.owner), ship.id),
            (None, Some(seat)) => format!("{}'s rivals", letter(seat)),
            (None, None) => "every ship".into(),
        };
        let caption = vec![format!("The likely moves of {whose} in the next {}: an estimate.", count_rounds(rounds))];
        let highlights = only.iter().map(|ship| ship.at).collect();
        let json = json!({ "rounds": rounds, "ships": ships });
        Ok(Answer { overlay: Overlay { highlights, routes, caption }, table, json })
    }
}

fn initials(orders: &[Order]) -> String {
    orders.iter().map(|&order| if order == Order::Stay { "." } else { &order.word()[..1] }).collect()
}
