//! Shipyards: where to place them, when they need a guard, and whether to build ships.

use alloc::vec::Vec;

use super::Skills;
use super::farm::{Farm, shelter_at};
use super::history::History;
use super::snapshot::{Snapshot, TrackedShip};
use crate::Point;
use crate::oracle::payback::gain;

/// The least distance from a new shipyard to a rival's. Nearer ones get rammed.
const KEEP_AWAY: u8 = 6;

/// How far beyond the least spacing a site may be.
const SPACING_RANGE: u32 = 3;

/// How often the site is chosen again.
const SITE_ROUNDS: u32 = 8;

/// A ship that holds more is taken to be going home, and not to be an attacker.
const HEAVIEST_ATTACKER: f32 = 120.0;

/// An attacker near a shipyard. A guard must be there no later than it.
pub(super) struct YardThreat {
    pub yard: Point,
    /// The attacker's distance and cargo.
    pub distance: u32,
    pub cargo: f32,
}

impl YardThreat {
    /// Whether `ship` would stop the attacker. One that is home first has unloaded.
    pub(super) fn is_met_by(&self, snapshot: &Snapshot, ship: &TrackedShip) -> bool {
        let distance = snapshot.torus.distance(ship.at, self.yard);
        distance < self.distance || (distance <= self.distance + 1 && ship.cargo <= self.cargo)
    }
}

/// The threats to `yard`: one for each of the two nearest attackers, unless a guard has time to spare.
pub(super) fn threats(snapshot: &Snapshot, yard: Point) -> Vec<YardThreat> {
    if !snapshot.settings.has(Skills::GUARD) {
        return Vec::new();
    }
    let range = if snapshot.maturity > 0.0 { snapshot.settings.guard_range as u32 } else { 2 };
    let threat = |rival: &TrackedShip| YardThreat {
        yard,
        distance: snapshot.torus.distance(rival.at, yard),
        cargo: rival.cargo,
    };
    let attackers = snapshot.rivals_within(yard, range).filter(|rival| rival.cargo <= HEAVIEST_ATTACKER);
    let mut threats: Vec<YardThreat> = attackers.map(threat).collect();
    threats.sort_by_key(|threat| threat.distance);
    threats.truncate(if threats.get(1).is_some_and(|second| second.distance <= 2) { 2 } else { 1 });
    let mut needed = 0;
    threats.retain(|threat| {
        needed += 1;
        snapshot.own.iter().filter(|ship| snapshot.torus.distance(ship.at, yard) + 2 <= threat.distance).count()
            < needed
    });
    threats
}

/// What it is worth to have an empty ship on `yard` after this round.
pub(super) fn cover_value(snapshot: &Snapshot, history: &History, yard: Point) -> f32 {
    if !snapshot.settings.has(Skills::GUARD) {
        return 0.0;
    }
    // A rival that has long sat beside the shipyard is there to block it, not to ram it.
    let suspicion = 0.3 / (1.0 + f32::from(history.sieges[yard]) / 3.0);
    let chance = |rival: &TrackedShip| {
        Some(rival.chance_of(yard)? + if rival.cargo <= HEAVIEST_ATTACKER { suspicion } else { 0.0 })
    };
    snapshot.yard_value * snapshot.rivals_within(yard, 1).filter_map(chance).sum::<f32>().min(1.0)
}

/// What a ship built now gains beyond its price.
pub(super) fn spawn_profit(snapshot: &Snapshot) -> f32 {
    if !snapshot.settings.has(Skills::PAYBACK) {
        return if snapshot.rounds_left > 50 { 1.0 } else { -500.0 };
    }
    let Snapshot { game, state, me, settings, .. } = *snapshot;
    gain(game, state, me) as f32 * settings.presence - game.config().spawn_cost as f32
}

/// Where the next shipyard should be, if one is wanted.
pub(super) fn choose_site(snapshot: &Snapshot, farm: &Farm, history: &History) -> Option<Point> {
    let settings = snapshot.settings;
    if snapshot.yards.is_empty() {
        return first_site(snapshot, farm, history);
    }
    let fleet_needed = settings.second_yard + settings.ships_per_yard * (snapshot.yards.len() - 1) as f32;
    if !settings.has(Skills::EXPAND)
        || (snapshot.own.len() as f32) < fleet_needed
        || (snapshot.rounds_left as f32) < settings.last_yard
    {
        return None;
    }
    let spacing = (settings.spacing as u32).max(1);
    let is_free = |&site: &Point| {
        (spacing..=spacing + SPACING_RANGE).contains(&snapshot.home(site))
            && snapshot.rival_yard_distance[site] >= KEEP_AWAY
            && !history.is_blocked(site)
    };
    let is_due = snapshot.state.step().is_multiple_of(SITE_ROUNDS);
    let worth = |site| site_worth(snapshot, farm, history, site) * if history.site == Some(site) { 1.15 } else { 1.0 };
    history
        .site
        .filter(|site| is_free(site) && !is_due)
        .or_else(|| best(snapshot.torus.points().filter(is_free), worth))
}

/// Without a shipyard, the best cell that a ship is on, provided that the player then stays in the game.
fn first_site(snapshot: &Snapshot, farm: &Farm, history: &History) -> Option<Point> {
    let config = snapshot.game.config();
    let cargo: f32 = snapshot.own.iter().map(|ship| ship.cargo).sum();
    let is_worthwhile = snapshot.rounds_left > 20 || cargo > config.convert_cost as f32;
    let price = config.convert_cost as f32 + if snapshot.own.len() == 1 { config.spawn_cost as f32 } else { 0.0 };
    let able = snapshot.own.iter().filter(|ship| is_worthwhile && ship.cargo + snapshot.bank() >= price);
    let worth =
        |site| (1.0 + site_worth(snapshot, farm, history, site)) / (1 + snapshot.rivals_within(site, 2).count()) as f32;
    best(able.map(|ship| ship.at), worth)
}

fn best(sites: impl Iterator<Item = Point>, worth: impl Fn(Point) -> f32) -> Option<Point> {
    sites.map(|site| (site, worth(site))).max_by(|one, other| one.1.total_cmp(&other.1)).map(|(site, _)| site)
}

/// The fertile ground that a shipyard on `site` would bring under shelter.
fn site_worth(snapshot: &Snapshot, farm: &Farm, history: &History, site: Point) -> f32 {
    let settings = snapshot.settings;
    let fertility = |cell| {
        if snapshot.halite(cell) > 0.0 { 1.0 + snapshot.halite(cell) / settings.site_halite.max(1.0) } else { 0.0 }
    };
    let safety = |shelter: f32| ((shelter - 0.3) / 0.8).clamp(0.0, 1.0);
    let mut worth = -fertility(site);
    snapshot.torus.each_within(site, settings.shelter as u32, |cell, offset| {
        let shelter = farm.shelter[cell];
        worth += fertility(cell) * (safety(shelter + shelter_at(snapshot, offset.length())) - safety(shelter));
    });
    worth.max(0.0) * (1.0 + history.control_share[site])
}
