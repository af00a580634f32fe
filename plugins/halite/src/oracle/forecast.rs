//! The likely next moves of every ship.

use alloc::vec;
use alloc::vec::Vec;

use super::features::{FEATURES, FeatureContext, Past};
use crate::fitted::PRIOR;
use crate::order::STAY;
use crate::state::SEATS;
use crate::{Action, Halite, Order, Ship, State, Torus, UnitId};

/// How far one observed choice moves the weights.
const LEARNING_RATE: f32 = 0.02;

pub(crate) type Weights = [[f32; FEATURES]; 2];

/// How likely a ship is to stay, and to move each way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    ship: Ship,
    /// In the order of [`Torus::reach`](crate::Torus::reach).
    pub(crate) chances: [f32; 5],
}

impl Odds {
    /// The ship.
    pub const fn ship(&self) -> &Ship {
        &self.ship
    }

    /// The probability of `order`. Conversions are rare, and are not predicted.
    pub fn chance(&self, order: Order) -> f64 {
        self.chances.get(order.number()).map_or(0.0, |&chance| chance.into())
    }

    /// The most probable order.
    pub fn likeliest(&self) -> Order {
        Order::ALL
            [(0..5).fold(STAY, |best, choice| if self.chances[choice] > self.chances[best] { choice } else { best })]
    }
}

/// An opponent model: it predicts the moves of ships, and learns each player's habits online.
///
/// A ship's five choices are scored by multinomial logistic regression on what is on and near each cell, and on the
/// ship's last two moves. Each observed round takes one gradient step for each ship.
#[doc(alias = "opponent model")]
#[derive(Clone, Debug)]
pub struct Forecaster {
    weights: [Weights; SEATS],
    /// The step last observed, and its ships in the order of [`State::ships`].
    step: u32,
    odds: Vec<Odds>,
    evidence: Vec<(Past, [[f32; FEATURES]; 5])>,
}

impl Default for Forecaster {
    fn default() -> Self {
        Self::new()
    }
}

impl Forecaster {
    /// A forecaster that has seen nothing.
    pub const fn new() -> Self {
        Self { weights: [PRIOR; SEATS], step: 0, odds: Vec::new(), evidence: Vec::new() }
    }

    /// Looks at a state and forecasts its round. If it follows the state last observed, first learns
    /// from what each ship did.
    pub fn observe(&mut self, game: &Halite, state: &State) {
        self.advance(game, state, LEARNING_RATE);
    }

    /// The forecast for each ship of the state last observed, in the order of [`State::ships`].
    pub fn odds(&self) -> &[Odds] {
        &self.odds
    }

    /// The likely next `rounds` orders of each ship of `state`, in the order of [`State::ships`].
    ///
    /// Every ship makes its likeliest move that does not meet a surer ship of its own fleet, the round is played, and so
    /// on. A list is shorter if its ship sinks or the game ends first.
    pub fn likely_moves(&self, game: &Halite, state: &State, rounds: usize) -> Vec<(UnitId, Vec<Order>)> {
        let mut lines: Vec<_> = state.ships().map(|ship| (ship.id, Vec::new())).collect();
        let (mut future, mut state) = (self.clone(), state.clone());
        for _ in 0..rounds {
            if state.is_over() {
                break;
            }
            future.advance(game, &state, 0.0);
            let mut actions = vec![Action::new(); state.fleets().len()];
            // No ship is built, so the survivors come in the order of the lines.
            let mut rest = lines.iter_mut();
            for (odds, order) in future.odds.iter().zip(future.joint_orders(state.torus())) {
                actions[odds.ship.owner.index()].give(odds.ship.id, order);
                if let Some((_, orders)) = rest.find(|(id, _)| *id == odds.ship.id) {
                    orders.push(order);
                }
            }
            game.step(&mut state, &actions);
        }
        lines
    }

    /// An order for each ship. Players keep their own ships apart, so the surest choose first, and the others take their
    /// likeliest cell that is left.
    fn joint_orders(&self, torus: Torus) -> Vec<Order> {
        let mut orders: Vec<Order> = self.odds.iter().map(Odds::likeliest).collect();
        let sureness = |place: usize| self.odds[place].chance(orders[place]);
        let mut places: Vec<usize> = (0..orders.len()).collect();
        places.sort_by(|&one, &other| sureness(other).total_cmp(&sureness(one)));
        let mut taken = vec![[false; SEATS]; torus.area()];
        for place in places {
            let Odds { ship, chances } = &self.odds[place];
            let (cells, seat) = (torus.reach(ship.at).map(|cell| torus.index(cell)), ship.owner.index());
            let free = (0..cells.len()).filter(|&choice| !taken[cells[choice]][seat]);
            if let Some(choice) = free.max_by(|&one, &other| chances[one].total_cmp(&chances[other])) {
                (orders[place], taken[cells[choice]][seat]) = (Order::ALL[choice], true);
            }
        }
        orders
    }

    fn advance(&mut self, game: &Halite, state: &State, rate: f32) {
        let pasts: Vec<Past> = state.ships().map(|ship| self.learn(state, ship, rate).unwrap_or_default()).collect();
        let context = FeatureContext::new(game, state);
        self.step = state.step();
        self.odds.clear();
        self.evidence.clear();
        for (&ship, past) in state.ships().zip(pasts) {
            let features = context.features(&ship, past);
            let weights = &self.weights[ship.owner.index()][usize::from(ship.cargo > 0.0)];
            let scores = features.each_ref().map(|choice| choice.iter().zip(weights).map(|(x, w)| x * w).sum());
            self.odds.push(Odds { ship, chances: softmax(scores) });
            self.evidence.push((past, features));
        }
    }

    /// Finds how `ship` came to where it is, and makes that likelier. Returns its last two choices.
    fn learn(&mut self, state: &State, ship: &Ship, rate: f32) -> Option<Past> {
        let place =
            self.odds.binary_search_by_key(&(ship.owner, ship.id), |odds| (odds.ship.owner, odds.ship.id)).ok()?;
        let (before, (past, features)) = (&self.odds[place], &self.evidence[place]);
        if state.step() == self.step {
            return Some(*past);
        }
        let follows = state.step() == self.step + 1 && state.torus().contains(before.ship.at);
        let made = follows.then(|| state.torus().reach(before.ship.at).iter().position(|&cell| cell == ship.at))??;
        let weights = &mut self.weights[ship.owner.index()][usize::from(before.ship.cargo > 0.0)];
        for (choice, (features, chance)) in features.iter().zip(before.chances).enumerate() {
            let error = rate * (f32::from(u8::from(choice == made)) - chance);
            weights.iter_mut().zip(features).for_each(|(weight, feature)| *weight += error * feature);
        }
        Some([Some(made), past[0]])
    }
}

fn softmax(scores: [f32; 5]) -> [f32; 5] {
    let top = scores.into_iter().fold(f32::MIN, f32::max);
    let weights = scores.map(|score| libm::expf(score - top));
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

/// The likely next `rounds` orders of each ship, from `state` alone.
///
/// A [`Forecaster`] that has watched the game does better.
pub fn likely_moves(game: &Halite, state: &State, rounds: usize) -> Vec<(UnitId, Vec<Order>)> {
    Forecaster::new().likely_moves(game, state, rounds)
}
