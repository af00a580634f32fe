//! The tests of the Halite plugin, in one program so that it is linked once.

mod bot;
mod fit;
mod herding;
mod metric;
mod oracles;
mod planning;
mod replays;
mod rules;

use proptest::test_runner::{Config as Cases, RngSeed};
use search_core::Player;
use search_core_halite::{Action, Agent, Config, Event, Halite, Point, State};

const A: Player = Player::FIRST;
const B: Player = Player::SECOND;

const fn at(x: u8, y: u8) -> Point {
    Point::new(x, y)
}

fn seeded(cases: u32) -> Cases {
    Cases { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Cases::default() }
}

fn game(players: usize, change: impl FnOnce(&mut Config)) -> Halite {
    let mut config = Config::default();
    change(&mut config);
    Halite::new(config, players).unwrap()
}

/// Plays a round. Seats without an agent give no orders.
fn play_round(game: &Halite, state: &mut State, agents: &mut [&mut dyn Agent]) -> Vec<Event> {
    let actions: Vec<Action> =
        state.players().zip(agents).map(|(player, agent)| agent.act(game, state, player)).collect();
    let mut events = Vec::new();
    game.step_with(state, &actions, |event| events.push(event));
    events
}
