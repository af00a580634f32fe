//! Writing replays and actions.
//!
//! Units are written oldest first, since the official engine takes their age from the order of keys.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use search_core::Rules;

use super::{Replay, VERSION};
use crate::{Action, Fleet, Halite, Order, State, Status};

/// An action as a Kaggle agent returns it, or `null` for one that failed.
pub fn action_json(action: &Action) -> String {
    if action.fault().is_some() {
        return "null".into();
    }
    let orders: BTreeMap<_, _> = action.orders().iter().copied().collect();
    let given = orders.into_iter().filter(|&(_, order)| order != Order::Stay);
    format!("{{{}}}", list(given.map(|(unit, order)| format!(r#""{unit}":"{order}""#))))
}

/// The two arguments of the Kaggle agent that is to give an order, which [`Observation`](super::Observation) reads. Beside
/// them stand the `unit` to be ordered, and the `orders` that the round has had, which only a [view](Rules::view) hides.
///
/// ```
/// use search_core::Rules;
/// use search_core_halite::kaggle::{Observation, turn_json};
/// use search_core_halite::{Halite, Order};
///
/// let game = Halite::default();
/// let text = turn_json(&game, &game.after(&game.start(), Order::Convert));
/// assert!(text.ends_with(r#""unit":"0-2","orders":["CONVERT"]}"#));
/// assert_eq!(Observation::from_json(&text).unwrap().state, game.start());
/// ```
pub fn turn_json(game: &Halite, state: &State) -> String {
    format!(
        r#"{{"observation":{{{}"player":{},"remainingOverageTime":60}},"configuration":{},"unit":{},"orders":[{}]}}"#,
        board(state),
        game.side_to_move(state).index(),
        serde_json::to_string(game.config()).unwrap_or_default(),
        game.unit_to_order(state).map_or_else(|| "null".into(), |unit| format!(r#""{unit}""#)),
        list(state.given.iter().map(|order| format!(r#""{order}""#))),
    )
}

impl Replay {
    /// The replay in the form of the engine's `toJSON()`, without the embedded specification.
    pub fn to_json(&self) -> String {
        let later = self.states[1..].iter().zip(&self.rounds).map(|(state, actions)| step(state, actions));
        pieces(&self.game, &self.names, &self.states[0], self.last(), later).collect()
    }
}

/// The text of [`Replay::to_json`] a step at a time, for a game too long to hold. `rounds` are played from `start`
/// twice, since the text begins with the result.
///
/// ```
/// use search_core_halite::kaggle::{Replay, replay_json};
/// use search_core_halite::{Action, Halite};
///
/// let game = Halite::default();
/// let (start, rounds) = (game.map(7), std::iter::repeat_n(vec![Action::new(); 4], 3));
/// let text: String = replay_json(&game, &[], &start, rounds.clone()).collect();
///
/// let mut replay = Replay::new(game.clone(), start);
/// rounds.for_each(|actions| replay.play(actions));
/// assert_eq!(text, replay.to_json());
/// ```
pub fn replay_json(
    game: &Halite,
    names: &[String],
    start: &State,
    rounds: impl Iterator<Item = Vec<Action>> + Clone,
) -> impl Iterator<Item = String> {
    let mut last = start.clone();
    for actions in rounds.clone() {
        game.step(&mut last, &actions);
        if last.is_over() {
            break;
        }
    }
    let later = rounds.scan(start.clone(), |state, actions| {
        (!state.is_over()).then(|| {
            game.step(state, &actions);
            step(state, &actions)
        })
    });
    pieces(game, &names[..names.len().min(game.seats())], start, &last, later)
}

/// A replay's text, given that of the steps after `start`.
fn pieces<I: Iterator<Item = String>>(
    game: &Halite,
    names: &[String],
    start: &State,
    last: &State,
    later: I,
) -> impl Iterator<Item = String> + use<I> {
    let first = format!(
        concat!(
            r#"{{"name":"halite","title":"Halite 4","version":"{}","schema_version":1,"configuration":{},"#,
            r#""info":{{"TeamNames":{}}},"rewards":[{}],"statuses":[{}],"steps":[{}"#,
        ),
        VERSION,
        serde_json::to_string(game.config()).unwrap_or_default(),
        serde_json::to_string(names).unwrap_or_default(),
        list(last.fleets().iter().map(reward)),
        list(last.fleets().iter().map(|fleet| format!(r#""{}""#, fleet.status().word()))),
        step(start, &[]),
    );
    [first].into_iter().chain(later.flat_map(|step| [",".into(), step])).chain(["]}".into()])
}

fn step(state: &State, actions: &[Action]) -> String {
    let entry = |(player, fleet): (usize, &Fleet)| {
        let action = match (actions.get(player), fleet.status()) {
            (_, Status::Failed(_)) => "null".into(),
            (Some(action), _) if action.fault().is_none() => action_json(action),
            // The action failed, but the recorded status does not say so. Writing an invalid order preserves that
            // inconsistency, so that `check` still reports it.
            (Some(_), _) => r#"{"":"INVALID"}"#.into(),
            (None, _) => "{}".into(),
        };
        let shared = if player == 0 { board(state) } else { String::new() };
        format!(
            r#"{{"action":{action},"reward":{},"status":"{}","info":{{}},"observation":{{{shared}"player":{player},"remainingOverageTime":60}}}}"#,
            reward(fleet),
            fleet.status().word(),
        )
    };
    format!("[{}]", list(state.fleets().iter().enumerate().map(entry)))
}

fn board(state: &State) -> String {
    let torus = state.torus();
    let holdings = |fleet: &Fleet| {
        let yards = fleet.yards().iter().map(|yard| format!(r#""{}":{}"#, yard.id, torus.index(yard.at)));
        let ships =
            fleet.ships().iter().map(|ship| format!(r#""{}":[{},{}]"#, ship.id, torus.index(ship.at), ship.cargo));
        format!("[{},{{{}}},{{{}}}]", fleet.bank(), list(yards), list(ships))
    };
    let (cells, players) = (list(state.cells().iter().map(f64::to_string)), list(state.fleets().iter().map(holdings)));
    format!(r#""step":{},"halite":[{cells}],"players":[{players}],"#, state.step())
}

fn reward(fleet: &Fleet) -> String {
    fleet.reward().map_or_else(|| "null".into(), |reward| reward.to_string())
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",")
}
