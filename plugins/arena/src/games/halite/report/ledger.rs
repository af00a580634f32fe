//! What each player of a replay mined and lost.

use std::collections::{BTreeMap, BTreeSet};

use search_core::Player;
use search_core_halite::kaggle::{Career, Replay};
use search_core_halite::{Event, Ship, State, Status, UnitId};
use serde::Serialize;

/// With this many rounds left or fewer, ships that crowd onto or beside their own shipyard do it to bank in time.
/// Strong bots begin about 15 rounds from the end.
const ENDGAME: u32 = 20;

pub(super) struct Ledger {
    /// For each state, what each seat mined in the round that led to it.
    pub(super) mined: Vec<[f64; 4]>,
    /// The halite that each seat mined per ship per round, over the whole replay.
    pub(super) rates: [f64; 4],
    /// A ship that banks by crowding has its cargo to its own credit, not to that of the ship that survives.
    pub(super) careers: Vec<Career>,
    /// In order of step.
    pub(super) losses: Vec<Loss>,
    /// The ships whose cargo was banked, by themselves or by a ship that sank them, and the step that it led to.
    deliveries: BTreeSet<(u32, UnitId)>,
}

/// A ship or shipyard that was destroyed. Its cost is the sum of `price`, `cargo` and `mining`.
#[derive(Serialize)]
pub(super) struct Loss {
    id: String,
    owner: usize,
    /// The first step without it.
    step: u32,
    cell: usize,
    fate: Fate,
    /// The seat of the unit that sank it, or that it rammed.
    other: Option<usize>,
    price: u64,
    cargo: u64,
    /// What a ship would still have mined, at its owner's rate.
    mining: u64,
    /// Every ship that came to the cell.
    ships: Vec<Arrival>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Fate {
    /// A lighter rival sank it.
    Caught,
    /// A lighter ship of its own fleet sank it, and kept its cargo.
    Merged,
    /// The lightest ships on its cell had equal cargoes.
    Tied,
    /// It hit a rival's shipyard.
    Rammed,
    /// It was a shipyard, and a rival hit it.
    Razed,
}

#[derive(Clone, Serialize)]
struct Arrival {
    id: String,
    owner: usize,
    /// Its cell and its cargo before the round. A ship built in that round has no cell.
    from: Option<usize>,
    cargo: u64,
}

impl Ledger {
    pub(super) fn new(replay: &Replay) -> Self {
        let (states, torus) = (replay.states(), replay.game().torus());
        let mut mined = vec![[0.0; 4]; states.len()];
        // By the index of the state that the round leads to, and by cell.
        let mut collisions: BTreeMap<(usize, usize), Vec<Event>> = BTreeMap::new();
        let mut deliveries = BTreeSet::new();
        replay.each_event(|step, event| {
            let index = (step - states[0].step()) as usize;
            match event {
                Event::Mined(ship, amount) => mined[index][ship.owner.index()] += amount,
                Event::Sunk(ship, _) | Event::Rammed(ship, _) => {
                    collisions.entry((index, torus.index(ship.at))).or_default().push(event);
                }
                Event::Banked(ship) => _ = deliveries.insert((step, ship.id)),
                _ => {}
            }
        });
        for (&(index, _), events) in &collisions {
            let step = states[index].step();
            for event in events {
                if let Event::Sunk(ship, Some(winner)) = event
                    && winner.owner == ship.owner
                    && deliveries.contains(&(step, winner.id))
                {
                    deliveries.insert((step, ship.id));
                }
            }
        }
        let rates = std::array::from_fn(|seat| {
            let fleets = states[..states.len() - 1].iter().filter_map(|state| state.fleets().get(seat));
            let ship_rounds: usize = fleets.map(|fleet| fleet.ships().len()).sum();
            mined.iter().map(|round| round[seat]).sum::<f64>() / ship_rounds.max(1) as f64
        });
        let mut ledger = Self { mined, rates, careers: replay.careers(), losses: Vec::new(), deliveries };
        for ((index, cell), events) in collisions {
            ledger.add_collision(replay, &states[index - 1], cell, &events);
        }
        ledger
    }

    fn add_collision(&mut self, replay: &Replay, before: &State, cell: usize, events: &[Event]) {
        let (game, step, ships) = (replay.game(), before.step() + 1, arrivals(before, events));
        let loss = |id: UnitId, owner: Player, fate, other: Option<Player>| {
            let (id, owner, other, ships) = (id.to_string(), owner.index(), other.map(Player::index), ships.clone());
            Loss { id, owner, step, cell, fate, other, price: 0, cargo: 0, mining: 0, ships }
        };
        for event in events {
            let ship = event.ship();
            let (fate, other, cargo) = match *event {
                Event::Sunk(_, Some(winner)) if winner.owner == ship.owner => {
                    let is_banked = [step, step + 1].iter().any(|&when| self.deliveries.contains(&(when, winner.id)));
                    if is_banked && game.rounds_left(before) <= ENDGAME {
                        self.credit(ship.id, ship.cargo);
                        self.credit(winner.id, -ship.cargo);
                        continue;
                    }
                    (Fate::Merged, None, 0.0)
                }
                Event::Sunk(_, Some(winner)) => (Fate::Caught, Some(winner.owner), ship.cargo),
                Event::Rammed(_, yard) => {
                    let is_in_game = before.fleet(yard.owner).status() == Status::Active;
                    let price = if is_in_game { game.config().convert_cost.into() } else { 0 };
                    self.losses.push(Loss { price, ..loss(yard.id, yard.owner, Fate::Razed, Some(ship.owner)) });
                    (Fate::Rammed, Some(yard.owner), ship.cargo)
                }
                _ => (Fate::Tied, None, ship.cargo),
            };
            let rounds = last_useful_step(replay, ship.owner).saturating_sub(step);
            self.losses.push(Loss {
                price: game.config().spawn_cost.into(),
                cargo: cargo.round() as u64,
                mining: (self.rates[ship.owner.index()] * f64::from(rounds)).round() as u64,
                ..loss(ship.id, ship.owner, fate, other)
            });
        }
    }

    fn credit(&mut self, ship: UnitId, halite: f64) {
        if let Ok(index) = self.careers.binary_search_by_key(&ship, |career| career.id) {
            self.careers[index].banked += halite;
        }
    }
}

/// Until when a ship of `owner` could have mined: the end of the replay, or the failure of its agent. Elimination does
/// not count, since the ship would have prevented it.
fn last_useful_step(replay: &Replay, owner: Player) -> u32 {
    let states = replay.states();
    let failure = states.partition_point(|state| !matches!(state.fleet(owner).status(), Status::Failed(_)));
    states.get(failure).unwrap_or(replay.last()).step()
}

/// The ships of one cell's `events`, as they were `before` the round.
fn arrivals(before: &State, events: &[Event]) -> Vec<Arrival> {
    let winners =
        events.iter().filter_map(|event| if let Event::Sunk(_, winner) = event { winner.as_ref() } else { None });
    let ships: BTreeMap<UnitId, &Ship> =
        events.iter().map(Event::ship).chain(winners).map(|ship| (ship.id, ship)).collect();
    let arrival = |ship: &Ship| {
        let earlier = before.ship(ship.id);
        Arrival {
            id: ship.id.to_string(),
            owner: ship.owner.index(),
            from: earlier.map(|earlier| before.torus().index(earlier.at)),
            cargo: earlier.map_or(0, |earlier| earlier.cargo.ceil() as u64),
        }
    };
    ships.into_values().map(arrival).collect()
}
