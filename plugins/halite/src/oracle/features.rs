//! The forecaster's features of each of a ship's five choices.

use alloc::vec;
use alloc::vec::Vec;

use search_core::Player;

use crate::order::STAY;
use crate::{Halite, Point, Ship, State};

/// How many numbers describe a choice: the length of the list in [`FeatureContext::features`].
pub(crate) const FEATURES: usize = 28;

/// How far away another ship still sways a choice.
const NEARBY_RADIUS: u32 = 4;

/// A ship's last two choices, the latest first, as indices in [`Torus::reach`](crate::Torus::reach).
pub(crate) type Past = [Option<usize>; 2];

/// What nearby ships mean for one choice.
#[derive(Clone, Copy, Default)]
struct NearbyShips {
    lighter_reaches: bool,
    equal_reaches: bool,
    heavier_reaches: bool,
    heavier_there: bool,
    rival_there: bool,
    friend_there: bool,
    /// How much the choice approaches ships of each kind, the nearer the more.
    towards_prey: f32,
    towards_hunters: f32,
    towards_friends: f32,
}

/// The data that the features of all ships share.
pub(crate) struct FeatureContext<'a> {
    state: &'a State,
    ships: Vec<Ship>,
    yards: Vec<Option<Player>>,
    /// For each player, the distance from each cell to its nearest shipyard.
    yard_distances: Vec<Vec<u8>>,
    rounds_left: u32,
}

impl<'a> FeatureContext<'a> {
    pub(crate) fn new(game: &Halite, state: &'a State) -> Self {
        let torus = state.torus();
        let mut yards = vec![None; torus.area()];
        state.yards().for_each(|yard| yards[torus.index(yard.at)] = Some(yard.owner));
        let yard_distances =
            state.fleets().iter().map(|fleet| torus.distances(fleet.yards().iter().map(|yard| yard.at)));
        Self {
            state,
            ships: state.ships().copied().collect(),
            yards,
            yard_distances: yard_distances.collect(),
            rounds_left: game.rounds_left(state),
        }
    }

    pub(crate) fn features(&self, ship: &Ship, past: Past) -> [[f32; FEATURES]; 5] {
        let torus = self.state.torus();
        let cells = torus.reach(ship.at);
        let nearby = self.nearby(ship, cells);
        let home = |point| f32::from(self.yard_distances[ship.owner.index()][torus.index(point)]);
        let load = ship.cargo as f32 / (ship.cargo as f32 + 200.0);
        let hurry = flag(self.rounds_left as f32 <= home(ship.at) + 8.0);
        let chased = flag(nearby[STAY].lighter_reaches);
        core::array::from_fn(|choice| {
            let (to, near) = (cells[choice], nearby[choice]);
            let (stay, go) = (flag(choice == STAY), flag(choice != STAY));
            let yard = self.yards[torus.index(to)];
            let (own_yard, rival_yard) =
                (flag(yard == Some(ship.owner)), flag(yard.is_some_and(|owner| owner != ship.owner)));
            let homewards = home(ship.at) - home(to);
            let richness = self.richness(to);
            let beyond =
                if choice == STAY { 0.0 } else { torus.reach(to).iter().map(|&next| self.richness(next)).sum() };
            let equal = flag(near.equal_reaches);
            [
                stay,
                stay * richness,
                stay * richness * richness,
                stay * flag(self.state.halite(to) < 4.0),
                stay * flag(past[0] == Some(STAY)),
                stay * own_yard,
                go * own_yard,
                own_yard * flag(near.equal_reaches || near.lighter_reaches),
                rival_yard,
                go * richness * flag(!near.friend_there),
                beyond / 2.0,
                homewards,
                homewards * load,
                homewards * hurry,
                homewards * chased,
                go * flag(past[0] == Some(choice)),
                go * flag(past[0].is_some_and(|last| last != STAY && (last + 2) % 4 == choice)),
                go * flag(past[1] == Some(choice)),
                flag(near.lighter_reaches),
                equal,
                equal * stay + equal * flag(home(to) <= 2.0),
                flag(near.heavier_reaches),
                flag(near.heavier_there),
                flag(near.rival_there),
                flag(near.friend_there),
                near.towards_prey,
                near.towards_hunters,
                near.towards_friends,
            ]
        })
    }

    fn richness(&self, point: Point) -> f32 {
        let halite = self.state.halite(point) as f32;
        halite / (halite + 150.0)
    }

    fn nearby(&self, ship: &Ship, cells: [Point; 5]) -> [NearbyShips; 5] {
        let torus = self.state.torus();
        let mut nearby = [NearbyShips::default(); 5];
        for other in &self.ships {
            let now = torus.distance(ship.at, other.at);
            if now == 0 || now > NEARBY_RADIUS {
                continue;
            }
            for (near, cell) in nearby.iter_mut().zip(cells) {
                let next = torus.distance(cell, other.at);
                let approach = (now as f32 - next as f32) / now as f32;
                if other.owner == ship.owner {
                    near.friend_there |= next == 0;
                    near.towards_friends += approach;
                } else if other.cargo > ship.cargo {
                    near.heavier_reaches |= next <= 1;
                    near.heavier_there |= next == 0;
                    near.towards_prey += approach;
                } else {
                    near.lighter_reaches |= next <= 1 && other.cargo < ship.cargo;
                    near.equal_reaches |= next <= 1 && other.cargo == ship.cargo;
                    near.rival_there |= next == 0;
                    near.towards_hunters += approach;
                }
            }
        }
        nearby
    }
}

fn flag(fact: bool) -> f32 {
    f32::from(u8::from(fact))
}
