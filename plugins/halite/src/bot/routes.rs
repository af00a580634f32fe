//! The way to each target: by the finite-horizon planner for a miner near its cell, which may then mine on the way, and
//! by time-dependent A* for every other ship. Without [`Skills::ROUTE`], A* finds them all.

use alloc::vec;
use alloc::vec::Vec;

use search_core::Budget;
use search_core::path::{Cost, Mix, Objective, PathFinder, Planner, Schedule, Time, Timed, Visit};

use super::snapshot::{CellMap, TrackedShip};
use super::tasks::{Goal, Task};
use super::{Analysis, Skills};
use crate::objective::{Harvest, Leg, Mined};
use crate::{Direction, Point, Torus};

/// The farthest target that the planner is used for.
const PLANNED_DISTANCE: u32 = 8;

/// How many rounds longer than the shortest a route may be.
const DETOUR: u32 = 3;

/// The cost of a round in the whole numbers of A*.
const ROUND: Cost = 64;

/// How much of the risk of each later cell counts. Risks along a route overlap, and rivals move.
const RISK_SHARES: [f32; 5] = [1.0, 0.4, 0.25, 0.15, 0.1];

/// The searches' memory, kept from ship to ship.
#[derive(Debug)]
pub(super) struct Router {
    planner: Planner<Direction, (Mined, ())>,
    finder: PathFinder,
}

impl Router {
    pub(super) const fn new() -> Self {
        Self { planner: Planner::new(1), finder: PathFinder::dense() }
    }

    /// For each ship, its cell after each round until it arrives. A route is empty where none was found, and the ship
    /// then moves greedily towards its target.
    pub(super) fn route_all(
        &mut self,
        analysis: &Analysis,
        tasks: &[Task],
        collisions: &[[f32; 5]],
    ) -> Vec<Vec<Point>> {
        let snapshot = &analysis.snapshot;
        let harvest = Harvest::new(snapshot.game, snapshot.state);
        let mut claimed = CellMap::filled(snapshot.torus, false);
        tasks.iter().filter(|task| task.goal == Goal::Mine).for_each(|task| claimed[task.target] = true);

        let route = |((ship, task), collisions): ((&TrackedShip, &Task), &[f32; 5])| {
            let distance = snapshot.torus.distance(ship.at, task.target);
            let deadline = (distance + DETOUR).min(snapshot.rounds_left.max(distance));
            let costs = RouteCosts { analysis, ship, task, collisions, claimed: &claimed, distance, deadline };
            match task.goal {
                _ if distance == 0 || task.edge_under(ship).is_some() => vec![task.target],
                Goal::Mine if distance <= PLANNED_DISTANCE && snapshot.settings.has(Skills::ROUTE) => {
                    self.plan(&harvest, costs).unwrap_or_default()
                }
                _ => self.find(&costs).unwrap_or_default(),
            }
        };
        snapshot.own.iter().zip(tasks).zip(collisions).map(route).collect()
    }

    fn plan(&mut self, harvest: &Harvest, costs: RouteCosts) -> Option<Vec<Point>> {
        let RouteCosts { analysis, ship, task, distance, deadline, .. } = costs;
        let objective = Mix::new(harvest, costs);
        let plan = self
            .planner
            .plan_from(&analysis.snapshot.torus, &objective, [ship.at], deadline, &Budget::unlimited())
            .ok()?;
        let rewards = (distance..=deadline).filter_map(|length| Some((length, plan.reward(&task.target, length)?)));
        let (length, _) = rewards.max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some(plan.route(&task.target, length).ok()??.steps().iter().map(|leg| leg.to).collect())
    }

    fn find(&mut self, costs: &RouteCosts) -> Option<Vec<Point>> {
        let timed = Timed::new(&costs.analysis.snapshot.torus, costs, 0..=costs.deadline);
        let is_there = |at: &Visit<Point>| costs.moves_left(at.node) == 0;
        let estimate = |at: &Visit<Point>| Some(Cost::from(costs.moves_left(at.node)) * ROUND);
        let outcome = self.finder.a_star(&timed, timed.start(costs.ship.at), is_there, estimate, &Budget::unlimited());
        Some(outcome.path()?.moves().iter().map(|leg| leg.to).collect())
    }
}

/// What each step towards one ship's target costs.
#[derive(Clone, Copy)]
struct RouteCosts<'a> {
    analysis: &'a Analysis<'a>,
    ship: &'a TrackedShip,
    task: &'a Task,
    collisions: &'a [f32; 5],
    /// The cells that miners are bound for.
    claimed: &'a CellMap<bool>,
    distance: u32,
    deadline: Time,
}

impl RouteCosts<'_> {
    /// Any shipyard will do for a ship that is going home.
    #[inline]
    fn moves_left(&self, cell: Point) -> u32 {
        let snapshot = &self.analysis.snapshot;
        if self.task.goal == Goal::Home { snapshot.home(cell) } else { snapshot.torus.distance(cell, self.task.target) }
    }

    /// The halite that `leg` is expected to lose.
    #[inline]
    fn loss(&self, leg: &Leg) -> f32 {
        let Analysis { snapshot, danger, .. } = self.analysis;
        let collision = if leg.time == 0 { self.collisions[crate::Order::from(leg.mv).number()] } else { 0.0 };
        let share = RISK_SHARES[(leg.time as usize).min(RISK_SHARES.len() - 1)];
        let risk = collision + share * snapshot.settings.move_caution * danger.risk(leg.to, self.ship.cargo);
        // A ship with two ways to its target loses no time when one of them is barred.
        let left = self.moves_left(leg.to);
        let ways = snapshot.torus.reach(leg.to)[..4].iter().filter(|&&next| self.moves_left(next) < left).count();
        let delay = if ways == 1 { snapshot.settings.one_way * self.task.urgency.max(1.0) } else { 0.0 };
        delay + risk * (snapshot.ship_value + self.ship.cargo) + self.analysis.trampling(leg.to)
    }
}

impl Schedule<Torus> for RouteCosts<'_> {
    #[inline]
    fn cost(&self, leg: &Leg, _: Cost) -> Option<Cost> {
        let would_load = leg.mv.is_none() && self.ship.is_empty() && self.analysis.snapshot.yield_at(leg.to) > 0.0;
        (!would_load).then(|| ROUND + (self.loss(leg) / self.task.urgency.max(1.0) * ROUND as f32) as u32 as Cost)
    }

    #[inline]
    fn is_open(&self, &cell: &Point, time: Time) -> bool {
        let snapshot = &self.analysis.snapshot;
        let is_foreign = snapshot.yard_owners[cell].is_some_and(|owner| owner != snapshot.me);
        time + self.moves_left(cell) <= self.deadline && (!is_foreign || cell == self.task.target)
    }
}

impl Objective<Torus> for RouteCosts<'_> {
    type Past = ();

    #[inline]
    fn reward(&self, (): &(), leg: &Leg) -> Option<f64> {
        let Analysis { snapshot, danger, farm, .. } = self.analysis;
        if !self.is_open(&leg.to, leg.time + 1) || leg.from == self.task.target {
            return None;
        }
        let mut loss = self.loss(leg) + snapshot.settings.snack * self.task.urgency.max(0.0);
        if leg.mv.is_none() {
            if self.claimed[leg.to] || farm.is_growing(snapshot, leg.to) {
                return None;
            }
            // Cargo taken on the way makes the ship prey for the rest of it.
            let cargo = self.ship.cargo + snapshot.yield_at(leg.to);
            let risk = danger.risk(leg.to, cargo).max(danger.risk(self.task.target, cargo));
            loss += snapshot.settings.caution * risk * (snapshot.ship_value + cargo);
        }
        Some(f64::from(-loss))
    }
}
