//! The facts of one round, from the bot's side.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use search_core::Player;

use super::{Bot, Settings};
use crate::oracle::Odds;
use crate::state::SEATS;
use crate::torus::NO_SOURCE;
use crate::{Halite, Point, State, Status, Torus, UnitId};

/// A value for each cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellMap<T> {
    torus: Torus,
    values: Vec<T>,
}

impl<T: Clone> CellMap<T> {
    pub(super) fn filled(torus: Torus, value: T) -> Self {
        Self { torus, values: vec![value; torus.area()] }
    }

    pub(super) fn from_fn(torus: Torus, mut value: impl FnMut(Point) -> T) -> Self {
        let mut values = Vec::with_capacity(torus.area());
        torus.points().for_each(|point| values.push(value(point)));
        Self { torus, values }
    }

    pub(super) fn covers(&self, torus: Torus) -> bool {
        self.values.len() == torus.area()
    }
}

impl CellMap<u8> {
    pub(crate) fn distances(torus: Torus, sources: impl IntoIterator<Item = Point>) -> Self {
        Self { torus, values: torus.distances(sources) }
    }
}

impl<T> Index<Point> for CellMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, point: Point) -> &T {
        &self.values[self.torus.index(point)]
    }
}

impl<T> IndexMut<Point> for CellMap<T> {
    #[inline]
    fn index_mut(&mut self, point: Point) -> &mut T {
        &mut self.values[self.torus.index(point)]
    }
}

/// A ship, with its forecast.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrackedShip {
    pub id: UnitId,
    pub owner: Player,
    pub at: Point,
    pub cargo: f32,
    /// The cells that it may be on next, and how likely each is.
    pub reach: [Point; 5],
    pub chances: [f32; 5],
}

impl TrackedShip {
    pub(super) fn is_empty(&self) -> bool {
        self.cargo == 0.0
    }

    /// The chance that it comes to `cell`, if it can.
    pub(super) fn chance_of(&self, cell: Point) -> Option<f32> {
        self.reach.iter().position(|&to| to == cell).map(|choice| self.chances[choice])
    }
}

pub(super) struct Snapshot<'a> {
    pub game: &'a Halite,
    pub state: &'a State,
    pub settings: &'a Settings,
    pub torus: Torus,
    pub me: Player,
    pub rounds_left: u32,
    pub own: Vec<TrackedShip>,
    pub rivals: Vec<TrackedShip>,
    pub yards: Vec<Point>,
    pub yard_owners: CellMap<Option<Player>>,
    /// For each player, the distance to its nearest shipyard.
    pub yard_distances: Vec<CellMap<u8>>,
    /// The distance to any other player's shipyard.
    pub rival_yard_distance: CellMap<u8>,
    /// For each player, from 0 to 1, how closely it contests our rank.
    pub rivalry: [f32; SEATS],
    pub ship_value: f32,
    pub yard_value: f32,
    pub collect_rate: f32,
    /// From 0 at the start to 1 once rivals can be expected to hunt.
    pub maturity: f32,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(game: &'a Halite, state: &'a State, me: Player, odds: &[Odds], settings: &'a Settings) -> Self {
        let torus = state.torus();
        let tracked = |odds: &Odds| {
            let &crate::Ship { id, owner, at, cargo } = odds.ship();
            TrackedShip { id, owner, at, cargo: cargo as f32, reach: torus.reach(at), chances: odds.chances }
        };
        let (mut own, rivals): (Vec<_>, _) = odds.iter().map(tracked).partition(|tracked| tracked.owner == me);
        own.truncate(Bot::MAX_UNITS);
        let mut yard_owners = CellMap::filled(torus, None);
        state.yards().for_each(|yard| yard_owners[yard.at] = Some(yard.owner));
        let yards_of = |player| state.fleet(player).yards().iter().map(|yard| yard.at);
        let rounds_left = game.rounds_left(state);
        let life = (rounds_left as f32 / settings.fade.max(1.0)).min(1.0);
        Self {
            game,
            state,
            settings,
            torus,
            me,
            rounds_left,
            own,
            rivals,
            yards: yards_of(me).take(Bot::MAX_UNITS).collect(),
            yard_owners,
            yard_distances: state.players().map(|player| CellMap::distances(torus, yards_of(player))).collect(),
            rival_yard_distance: CellMap::distances(
                torus,
                state.players().filter(|&player| player != me).flat_map(yards_of),
            ),
            rivalry: rivalry(state, me, settings.ship_value * life),
            ship_value: settings.ship_value * life,
            // A shipyard keeps much of its worth, because the last harvest is banked there.
            yard_value: settings.yard_value * (0.3 + 0.7 * life),
            collect_rate: game.config().collect_rate as f32,
            maturity: (2.0 * state.step() as f32 / settings.hunting_step.max(1.0) - 1.0).clamp(0.0, 1.0),
        }
    }

    #[inline]
    pub(super) fn halite(&self, cell: Point) -> f32 {
        self.state.halite(cell) as f32
    }

    /// What a ship gets by staying on `cell`.
    #[inline]
    pub(super) fn yield_at(&self, cell: Point) -> f32 {
        (self.halite(cell) * self.collect_rate) as u32 as f32
    }

    /// The distance to our nearest shipyard, or 0 while there is none.
    #[inline]
    pub(super) fn home(&self, cell: Point) -> u32 {
        let distance = self.yard_distances[self.me.index()][cell];
        if distance == NO_SOURCE { 0 } else { distance.into() }
    }

    pub(super) fn nearest_yard(&self, cell: Point) -> Option<Point> {
        self.yards.iter().copied().min_by_key(|&yard| self.torus.distance(cell, yard))
    }

    pub(super) fn bank(&self) -> f32 {
        self.state.fleet(self.me).bank() as f32
    }

    /// A number that goes from `early` to `late` as the game matures.
    pub(super) fn blend(&self, early: f32, late: f32) -> f32 {
        early + (late - early) * self.maturity
    }

    pub(super) fn rivals_within(&self, cell: Point, distance: u32) -> impl Iterator<Item = &TrackedShip> {
        self.rivals.iter().filter(move |rival| self.torus.distance(cell, rival.at) <= distance)
    }
}

/// Only the players just above and just below us can change our place, the nearer the likelier.
fn rivalry(state: &State, me: Player, ship_value: f32) -> [f32; SEATS] {
    let standing = |player| {
        let fleet = state.fleet(player);
        (fleet.bank() + fleet.cargo() / 2.0) as f32 + ship_value * (fleet.ships().len() + fleet.yards().len()) as f32
    };
    let rivals = || state.players().filter(|&player| player != me && state.fleet(player).status() == Status::Active);
    let mut rivalry = [0.0; SEATS];
    for rival in rivals() {
        let gap = standing(rival) - standing(me);
        let is_between =
            |other| (standing(other) - standing(me)) * gap > 0.0 && (standing(other) - standing(me)).abs() < gap.abs();
        let closeness = 1.0 / (1.0 + gap.abs() / (0.3 * standing(me) + 500.0));
        rivalry[rival.index()] = if rivals().any(is_between) { 0.3 * closeness } else { closeness };
    }
    rivalry
}
