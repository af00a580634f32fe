//! How likely a loaded ship is to be caught.

use alloc::vec::Vec;

use super::Skills;
use super::capture::{CLASSES, SIGHT, WayHome, class_of, head_start, outwards};
use super::snapshot::{CellMap, Snapshot, TrackedShip};
use crate::Point;
use crate::fitted::CAPTURE;

/// The chance that a hunter closes in, whatever the forecast says.
const PURSUIT_CHANCE: f32 = 0.6;

/// The chance of being caught, sooner or later, with no safe move left.
const CORNERED: f32 = 0.7;

pub(super) struct Danger {
    /// For each class of cargo, the chance of being caught from each cell.
    risks: [CellMap<f32>; CLASSES.len()],
}

impl Danger {
    pub(super) fn new(snapshot: &Snapshot) -> Self {
        let (torus, settings) = (snapshot.torus, snapshot.settings);
        if !settings.has(Skills::EVADE) {
            return Self { risks: CLASSES.map(|_| CellMap::filled(torus, 0.0)) };
        }
        let home = &snapshot.yard_distances[snapshot.me.index()];
        let outwards = outwards(torus, home);
        let mut stencil = Vec::new();
        torus.each_within(Point::default(), SIGHT, |_, offset| stencil.push(CAPTURE.openness(-offset)));
        let scale = snapshot.blend(settings.early_caution, 1.0);

        let mut open = CellMap::filled(torus, [1.0; 4]);
        let mut counted = -1.0;
        let risks = CLASSES.map(|(_, heaviest)| {
            let hunters = snapshot.rivals.iter().filter(|rival| rival.cargo <= heaviest);
            for hunter in hunters.clone().filter(|hunter| hunter.cargo > counted) {
                let mut stencil = stencil.iter();
                torus.each_within(hunter.at, SIGHT, |cell, _| {
                    open[cell]
                        .iter_mut()
                        .zip(stencil.next().unwrap_or(&[1.0; 4]))
                        .for_each(|(side, left)| *side *= left);
                });
            }
            counted = heaviest;
            let lead = head_start(torus, home, &outwards, hunters.map(|hunter| hunter.at));
            CellMap::from_fn(torus, |cell| {
                let odds = CAPTURE.odds(open[cell], WayHome::new(torus, cell, home), lead[cell]);
                // The fit looks seven rounds ahead, and a long way home meets hunters not yet in sight.
                let remoteness = if lead[cell] > 2 { 0.0 } else { f32::from(home[cell].clamp(3, 15) - 3) };
                scale * (odds / (1.0 + odds) + settings.remoteness * remoteness)
            })
        });
        Self { risks }
    }

    /// The chance that a ship with `cargo`, once on `cell`, is caught before it gets home.
    #[inline]
    pub(super) fn risk(&self, cell: Point, cargo: f32) -> f32 {
        if cargo > 0.0 { self.risks[class_of(cargo)][cell] } else { 0.0 }
    }

    /// What [`risk`](Self::risk) misses by not looking ahead: the chance of being caught because the
    /// hunters' next moves leave `ship` only bad ways out of `cell`, or none.
    pub(super) fn lookahead_risk(&self, snapshot: &Snapshot, ship: &TrackedShip, cell: Point) -> f32 {
        let cargo = ship.cargo + if cell == ship.at { snapshot.yield_at(cell) } else { 0.0 };
        if cargo == 0.0 || snapshot.yard_owners[cell].is_some() || !snapshot.settings.has(Skills::EVADE) {
            return 0.0;
        }
        let (torus, exits) = (snapshot.torus, snapshot.torus.reach(cell));
        let set_of =
            |is_in: &dyn Fn(Point) -> bool| (0..5).fold(0, |set, exit| set | usize::from(is_in(exits[exit])) << exit);
        let sheltered = set_of(&|exit| snapshot.yard_owners[exit] == Some(snapshot.me));

        // The chance that each set of exits is covered, one hunter at a time.
        let mut covered = [0.0; 32];
        covered[set_of(&|exit| snapshot.yard_owners[exit].is_some()) & !sheltered] = 1.0;
        for hunter in snapshot.rivals_within(cell, 3).filter(|rival| rival.cargo < cargo) {
            let is_closer =
                hunter.reach.map(|to| to != cell && torus.distance(to, cell) < torus.distance(hunter.at, cell).max(2));
            let closer = is_closer.iter().filter(|&&is_closer| is_closer).count().max(1) as f32;
            let before = core::mem::take(&mut covered);
            for ((to, forecast), is_closer) in hunter.reach.into_iter().zip(hunter.chances).zip(is_closer) {
                let chance = (1.0 - PURSUIT_CHANCE) * forecast + if is_closer { PURSUIT_CHANCE / closer } else { 0.0 };
                let covers = set_of(&|exit| torus.distance(to, exit) <= 1) & !sheltered;
                before.iter().enumerate().for_each(|(set, earlier)| covered[set | covers] += earlier * chance);
            }
        }
        let risks = exits.map(|exit| self.risk(exit, cargo).min(CORNERED));
        let best =
            |set: usize| (0..5).filter(|exit| set >> exit & 1 == 0).map(|exit| risks[exit]).fold(CORNERED, f32::min);
        covered
            .iter()
            .enumerate()
            .filter(|&(_, &chance)| chance > 0.0)
            .map(|(set, chance)| chance * (best(set) - best(0)))
            .sum()
    }
}

/// For each choice of `ship`, the chance that it sinks there in this round.
pub(super) fn collision_chances(snapshot: &Snapshot, ship: &TrackedShip) -> [f32; 5] {
    let settings = snapshot.settings;
    let mut survival = [1.0; 5];
    for rival in snapshot.rivals_within(ship.at, 2).filter(|rival| rival.cargo <= ship.cargo) {
        for (survival, &cell) in survival.iter_mut().zip(&ship.reach) {
            let Some(chance) = rival.chance_of(cell) else { continue };
            // An attacker sinks with the shipyard, so few try there.
            let chance = if rival.cargo < ship.cargo && snapshot.yard_owners[cell] != Some(snapshot.me) {
                chance + settings.least_attack * (1.0 - chance)
            } else {
                settings.least_tie + settings.tie_caution * chance
            };
            *survival *= 1.0 - chance.min(1.0);
        }
    }
    survival.map(|survival| 1.0 - survival)
}
