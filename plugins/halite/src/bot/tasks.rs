//! The strategy layer: one assignment of ships to mines, prey, posts, edges, shipyards and home.

use alloc::vec::Vec;

use super::assignment::{FORBIDDEN, GainMatrix};
use super::edges::{EdgeThreat, threatened_edges};
use super::snapshot::TrackedShip;
use super::yards::{YardThreat, threats};
use super::{Analysis, Behaviour, Skills};
use crate::Point;
use crate::herding::Line;

/// The rate of a task that must be done, far above what mining gives.
const MANDATORY_RATE: f32 = 1000.0;

/// The rounds that a ship keeps in hand for its last trip home.
const LAST_MARGIN: u32 = 2;

/// From this many rounds before the end, idle ships ram the shipyards of the nearest rivals in rank.
const RAID_ROUNDS: u32 = 18;

/// The urgency of a guard that holds its edge: enough that it keeps its place even where it must mine.
const HOLDING_URGENCY: f32 = 40.0;

/// How long to mine a cell, by the rounds spent travelling, for the most halite per round.
const STAYS: [usize; 12] = [1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6];

/// What a ship is after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Goal {
    Mine,
    Home,
    /// A rival ship, by its index in the snapshot's rivals.
    Prey(usize),
    /// A rival's shipyard.
    Raid,
    Post,
    /// An edge of the farm to guard.
    Edge(Line),
    Guard,
    Site,
}

impl Goal {
    pub(super) const fn behaviour(self) -> Behaviour {
        match self {
            Self::Mine => Behaviour::Mine,
            Self::Home => Behaviour::Return,
            Self::Prey(_) | Self::Raid => Behaviour::Harass,
            Self::Post => Behaviour::Patrol,
            Self::Edge(_) => Behaviour::Herd,
            Self::Guard => Behaviour::Guard,
            Self::Site => Behaviour::Settle,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub goal: Goal,
    pub target: Point,
    /// The halite that one round of progress is worth.
    pub urgency: f32,
}

impl Task {
    /// The edge that `ship` is to guard, once it is there.
    pub(super) fn edge_under(&self, ship: &TrackedShip) -> Option<Line> {
        match self.goal {
            Goal::Edge(line) if line.contains(ship.at) => Some(line),
            _ => None,
        }
    }
}

/// Work for one ship.
enum Job {
    /// The halite that may be taken in 1, 2... rounds, while the cell is ripe.
    Mine {
        yields: [f32; 6],
        stays: usize,
    },
    /// One side of a prey, by its index among the prey.
    Flank(usize),
    Raid(f32),
    Post(f32),
    Edge(EdgeThreat),
    Guard(YardThreat),
    Site,
}

/// A task for each of our ships, with the greatest total of halite per round.
pub(super) fn assign(analysis: &Analysis) -> Vec<Task> {
    let own = &analysis.snapshot.own;
    let jobs = jobs(analysis);
    let fallbacks: Vec<Task> = own.iter().map(|ship| fallback(analysis, ship)).collect();
    let mut rates = GainMatrix::new(own.len(), jobs.len() + own.len());
    for (place, ship) in own.iter().enumerate() {
        let row = rates.row(place);
        row[jobs.len() + place] = fallbacks[place].urgency;
        if !is_due_home(analysis, ship) {
            row.iter_mut().zip(&jobs).for_each(|(slot, (target, job))| *slot = rate(analysis, ship, *target, job));
        }
    }
    let task = |(place, column): (usize, Option<usize>)| {
        let Some((target, job)) = column.and_then(|column| jobs.get(column)) else { return fallbacks[place] };
        let rate = rate(analysis, &own[place], *target, job);
        let (goal, urgency) = match job {
            Job::Mine { .. } => (Goal::Mine, rate),
            Job::Flank(prey) => (Goal::Prey(analysis.prey[*prey].rival), rate),
            Job::Raid(_) => (Goal::Raid, rate),
            Job::Post(_) => (Goal::Post, rate),
            Job::Edge(threat) => {
                let (target, holds) = threat.target(analysis.snapshot, &own[place]);
                let urgency = if holds { rate.max(HOLDING_URGENCY) } else { rate };
                return Task { goal: Goal::Edge(threat.line), target, urgency };
            }
            Job::Guard(threat) if analysis.snapshot.torus.distance(own[place].at, *target) >= threat.distance => {
                (Goal::Guard, 60.0)
            }
            Job::Guard(_) => (Goal::Guard, 10.0),
            Job::Site => (Goal::Site, 30.0),
        };
        Task { goal, target: *target, urgency }
    };
    rates.assign().into_iter().enumerate().map(task).collect()
}

fn jobs(analysis: &Analysis) -> Vec<(Point, Job)> {
    let Analysis { snapshot, farm, history, .. } = analysis;
    let mut jobs = Vec::new();
    for cell in snapshot.torus.points() {
        if snapshot.yield_at(cell) >= 2.0 && !farm.is_growing(snapshot, cell) && !history.is_blocked(cell) {
            let (mut yields, mut stays, mut left) = ([0.0; 6], 0, snapshot.halite(cell));
            while stays < yields.len() && left >= farm.ripe[cell] {
                left *= 1.0 - snapshot.collect_rate;
                yields[stays] = snapshot.halite(cell) - left;
                stays += 1;
            }
            jobs.push((cell, Job::Mine { yields, stays }));
        }
    }
    for (place, prey) in analysis.prey.iter().enumerate() {
        let flanks = &snapshot.rivals[prey.rival].reach[..4];
        jobs.extend(
            flanks.iter().filter(|&&cell| snapshot.yard_owners[cell].is_none()).map(|&cell| (cell, Job::Flank(place))),
        );
    }
    if snapshot.settings.has(Skills::PATROL) {
        jobs.extend(farm.posts(snapshot).into_iter().map(|(post, worth)| (post, Job::Post(worth))));
    }
    jobs.extend(threatened_edges(snapshot, farm).into_iter().map(|threat| (threat.entry(), Job::Edge(threat))));
    if snapshot.settings.has(Skills::HARASS) && snapshot.rounds_left <= RAID_ROUNDS {
        for yard in snapshot.state.yards().filter(|yard| yard.owner != snapshot.me) {
            jobs.extend([(); 2].map(|()| (yard.at, Job::Raid(snapshot.rivalry[yard.owner.index()]))));
        }
    }
    let escorted =
        analysis.site.filter(|&site| snapshot.own.iter().any(|ship| snapshot.torus.distance(ship.at, site) <= 2));
    for yard in snapshot.yards.iter().copied().chain(escorted) {
        jobs.extend(threats(snapshot, yard).into_iter().map(|threat| (yard, Job::Guard(threat))));
    }
    jobs.extend(analysis.site.map(|site| (site, Job::Site)));
    jobs
}

/// The halite per round that `ship` makes at `job`.
#[inline]
fn rate(analysis: &Analysis, ship: &TrackedShip, target: Point, job: &Job) -> f32 {
    let (snapshot, settings) = (&analysis.snapshot, analysis.snapshot.settings);
    let distance = snapshot.torus.distance(ship.at, target);
    match *job {
        Job::Mine { ref yields, stays } => mining_rate(analysis, ship, target, distance, &yields[..stays]),
        Job::Guard(ref threat) if threat.is_met_by(snapshot, ship) => {
            let is_late = distance > threat.distance;
            if is_late { MANDATORY_RATE / 2.0 } else { MANDATORY_RATE - distance as f32 }
        }
        Job::Site if ship.cargo + snapshot.bank() >= snapshot.game.config().convert_cost as f32 => {
            3.0 * MANDATORY_RATE - 50.0 * distance as f32
        }
        Job::Flank(prey) if ship.is_empty() => {
            let prey = &analysis.prey[prey];
            let rival = &snapshot.rivals[prey.rival];
            let home = &snapshot.yard_distances[rival.owner.index()];
            // A hunter that is farther from the prey's home than the prey is can only trail it.
            let position =
                if u32::from(home[ship.at]) <= u32::from(home[rival.at]) + 1 || distance <= 2 { 1.0 } else { 0.5 };
            let hope = settings.hope * f32::from(home[rival.at].min(6)) / 6.0;
            settings.harass_worth * snapshot.blend(0.3, 1.0) * position * prey.prize * (hope + prey.chance)
                / (distance as f32 + 2.0)
        }
        Job::Raid(rivalry) if ship.is_empty() && distance < snapshot.rounds_left => {
            3.0 * rivalry / (1.0 + 0.1 * distance as f32)
        }
        Job::Post(worth) if ship.is_empty() => {
            settings.patrol_worth * worth / (1.0 + settings.post_distance * distance as f32)
        }
        Job::Edge(ref threat) if ship.is_empty() => threat.rate(snapshot, ship),
        _ => FORBIDDEN,
    }
}

#[inline]
fn mining_rate(analysis: &Analysis, ship: &TrackedShip, cell: Point, distance: u32, yields: &[f32]) -> f32 {
    let Analysis { snapshot, danger, .. } = analysis;
    let settings = snapshot.settings;
    let spare = snapshot.rounds_left.saturating_sub(distance + snapshot.home(cell) + LAST_MARGIN - 1) as usize;
    // A loaded ship has to go home anyway, so only a longer way counts against the cell.
    let further = snapshot.home(cell) as f32 - if ship.is_empty() { 0.0 } else { snapshot.home(ship.at) as f32 };
    let travel = (distance as f32 + settings.way_home * further).max(0.0) + settings.overhead;
    let stays = STAYS[(travel as usize).min(STAYS.len() - 1)].min(yields.len()).min(spare);
    if stays == 0 {
        return FORBIDDEN;
    }
    let mined = yields[stays - 1];
    let exposed = |cell, cargo| danger.risk(cell, cargo) * (snapshot.ship_value + cargo);
    let risk = settings.caution * (exposed(cell, ship.cargo + mined) - 0.5 * exposed(ship.at, ship.cargo)).max(0.0);
    let contest = (1.0
        + settings.contest
            * (snapshot.home(cell) as f32 - f32::from(snapshot.rival_yard_distance[cell])).clamp(-8.0, 0.0))
    .max(0.1);
    let appeal = if distance == 0 {
        snapshot.blend(settings.early_loyalty, settings.loyalty)
    } else {
        1.0 / (1.0 + settings.impatience * distance as f32)
    };
    // A cell within reach of a rival that is no heavier cannot be mined until that rival leaves.
    let nuisance = if distance <= 1 && analysis.lightest[cell] <= ship.cargo { 0.3 } else { 1.0 };
    (mined * contest - risk) * appeal * nuisance / (travel + stays as f32)
}

fn is_due_home(analysis: &Analysis, ship: &TrackedShip) -> bool {
    let snapshot = &analysis.snapshot;
    let margin = if ship.cargo > 300.0 { LAST_MARGIN + 2 } else { LAST_MARGIN };
    !ship.is_empty() && !snapshot.yards.is_empty() && snapshot.rounds_left <= snapshot.home(ship.at) + margin
}

/// What a ship does that has no job: a loaded one goes home, and an empty one waits where it stays empty.
fn fallback(analysis: &Analysis, ship: &TrackedShip) -> Task {
    let (snapshot, settings) = (&analysis.snapshot, analysis.snapshot.settings);
    let Some(yard) = snapshot.nearest_yard(ship.at).filter(|_| !ship.is_empty()) else {
        let is_rest = |&cell: &Point| snapshot.yield_at(cell) == 0.0 && snapshot.yard_owners[cell].is_none();
        let near = ship.reach.into_iter().rev().filter(is_rest).min_by_key(|&cell| snapshot.home(cell).max(3));
        return Task {
            goal: Goal::Post,
            target: near.or(snapshot.nearest_yard(ship.at)).unwrap_or(ship.at),
            urgency: 0.3,
        };
    };
    let home = snapshot.home(ship.at);
    let urgency = if is_due_home(analysis, ship) {
        ship.cargo / (1 + snapshot.rounds_left.saturating_sub(home)) as f32
    } else if settings.has(Skills::RETURN) {
        let interest = if analysis.spawn_profit > 0.0 { settings.interest } else { settings.late_interest };
        let danger = analysis.danger.risk(ship.at, ship.cargo) * (snapshot.ship_value + ship.cargo);
        let is_chased = analysis.lightest[ship.at] < ship.cargo;
        ship.cargo * (interest + settings.homing / (home + 1) as f32)
            + settings.flight * danger
            + settings.homesickness
            + if is_chased { 6.0 } else { 0.0 }
    } else if ship.cargo >= 1000.0 {
        MANDATORY_RATE / 10.0
    } else {
        0.1
    };
    Task { goal: Goal::Home, target: yard, urgency }
}
