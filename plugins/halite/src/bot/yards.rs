//! Shipyards: where to place them, when they need a guard, and whether to build ships.

use alloc::vec::Vec;

use super::Skills;
use super::farm::{Farm, shelter_at};
use super::memory::Memory;
use super::survey::{Survey, Vessel};
use crate::Point;
use crate::oracle::payback;

/// The least distance from a new shipyard to a rival's. Nearer ones get rammed.
const KEEP_AWAY: u8 = 6;

/// How far beyond the least spacing a site may be.
const SPACING_RANGE: u32 = 3;

/// How often the site is thought over.
const SITE_ROUNDS: u32 = 8;

/// A ship that holds more is taken to be going home, and not to be an attacker.
const HEAVIEST_ATTACKER: f32 = 120.0;

/// A call for a ship to be at a shipyard no later than an attacker.
pub(super) struct Alarm {
    pub yard: Point,
    /// The attacker's distance and cargo.
    pub distance: u32,
    pub cargo: f32,
}

impl Alarm {
    /// Whether `ship` would stop the attacker. One that is home first has unloaded.
    pub(super) fn is_met_by(&self, survey: &Survey, ship: &Vessel) -> bool {
        let distance = survey.torus.distance(ship.at, self.yard);
        distance < self.distance || (distance <= self.distance + 1 && ship.cargo <= self.cargo)
    }
}

/// The alarms of `yard`: one for each of the two nearest attackers, unless a guard has time to spare.
pub(super) fn alarms(survey: &Survey, yard: Point) -> Vec<Alarm> {
    if !survey.settings.has(Skills::GUARD) {
        return Vec::new();
    }
    let range = if survey.maturity > 0.0 { survey.settings.guard_range as u32 } else { 2 };
    let alarm = |rival: &Vessel| Alarm { yard, distance: survey.torus.distance(rival.at, yard), cargo: rival.cargo };
    let attackers = survey.rivals_within(yard, range).filter(|rival| rival.cargo <= HEAVIEST_ATTACKER);
    let mut alarms: Vec<Alarm> = attackers.map(alarm).collect();
    alarms.sort_by_key(|alarm| alarm.distance);
    alarms.truncate(if alarms.get(1).is_some_and(|second| second.distance <= 2) { 2 } else { 1 });
    let mut needed = 0;
    alarms.retain(|alarm| {
        needed += 1;
        survey.own.iter().filter(|ship| survey.torus.distance(ship.at, yard) + 2 <= alarm.distance).count() < needed
    });
    alarms
}

/// What it is worth to have an empty ship on `yard` after this round.
pub(super) fn cover_value(survey: &Survey, memory: &Memory, yard: Point) -> f32 {
    if !survey.settings.has(Skills::GUARD) {
        return 0.0;
    }
    // A rival that has long sat beside the shipyard is there to block it, not to ram it.
    let suspicion = 0.3 / (1.0 + f32::from(memory.sieges[yard]) / 3.0);
    let chance =
        |rival: &Vessel| Some(rival.chance_of(yard)? + if rival.cargo <= HEAVIEST_ATTACKER { suspicion } else { 0.0 });
    survey.yard_value * survey.rivals_within(yard, 1).filter_map(chance).sum::<f32>().min(1.0)
}

/// What a ship built now gains beyond its price.
pub(super) fn spawn_profit(survey: &Survey) -> f32 {
    if !survey.settings.has(Skills::PAYBACK) {
        return if survey.rounds_left > 50 { 1.0 } else { -500.0 };
    }
    let payback = payback(survey.game, survey.state, survey.me);
    payback.gain as f32 * survey.settings.presence - payback.cost as f32
}

/// Where the next shipyard should be, if one is wanted.
pub(super) fn choose_site(survey: &Survey, farm: &Farm, memory: &Memory) -> Option<Point> {
    let settings = survey.settings;
    if survey.yards.is_empty() {
        return first_site(survey, farm, memory);
    }
    let fleet_needed = settings.second_yard + settings.ships_per_yard * (survey.yards.len() - 1) as f32;
    if !settings.has(Skills::EXPAND)
        || (survey.own.len() as f32) < fleet_needed
        || (survey.rounds_left as f32) < settings.last_yard
    {
        return None;
    }
    let spacing = (settings.spacing as u32).max(1);
    let is_free = |&site: &Point| {
        (spacing..=spacing + SPACING_RANGE).contains(&survey.home(site))
            && survey.abroad[site] >= KEEP_AWAY
            && !memory.is_blocked(site)
    };
    let is_due = survey.state.step().is_multiple_of(SITE_ROUNDS);
    let worth = |site| site_worth(survey, farm, memory, site) * if memory.site == Some(site) { 1.15 } else { 1.0 };
    memory.site.filter(|site| is_free(site) && !is_due).or_else(|| best(survey.torus.points().filter(is_free), worth))
}

/// Without a shipyard, the best cell that a ship is on, provided that the player then stays in the game.
fn first_site(survey: &Survey, farm: &Farm, memory: &Memory) -> Option<Point> {
    let config = survey.game.config();
    let cargo: f32 = survey.own.iter().map(|ship| ship.cargo).sum();
    let is_worthwhile = survey.rounds_left > 20 || cargo > config.convert_cost as f32;
    let price = config.convert_cost as f32 + if survey.own.len() == 1 { config.spawn_cost as f32 } else { 0.0 };
    let able = survey.own.iter().filter(|ship| is_worthwhile && ship.cargo + survey.bank() >= price);
    let worth =
        |site| (1.0 + site_worth(survey, farm, memory, site)) / (1 + survey.rivals_within(site, 2).count()) as f32;
    best(able.map(|ship| ship.at), worth)
}

fn best(sites: impl Iterator<Item = Point>, worth: impl Fn(Point) -> f32) -> Option<Point> {
    sites.map(|site| (site, worth(site))).max_by(|one, other| one.1.total_cmp(&other.1)).map(|(site, _)| site)
}

/// The fertile ground that a shipyard on `site` would bring under shelter.
fn site_worth(survey: &Survey, farm: &Farm, memory: &Memory, site: Point) -> f32 {
    let settings = survey.settings;
    let fertility =
        |cell| if survey.halite(cell) > 0.0 { 1.0 + survey.halite(cell) / settings.site_halite.max(1.0) } else { 0.0 };
    let safety = |shelter: f32| ((shelter - 0.3) / 0.8).clamp(0.0, 1.0);
    let mut worth = -fertility(site);
    survey.torus.each_within(site, settings.shelter as u32, |cell, offset| {
        let shelter = farm.shelter[cell];
        worth += fertility(cell) * (safety(shelter + shelter_at(survey, offset.length())) - safety(shelter));
    });
    worth.max(0.0) * (1.0 + memory.grip[site])
}
