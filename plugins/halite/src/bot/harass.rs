//! Hunting: which loaded rivals are worth chasing, and which moves tighten a trap.

use alloc::vec::Vec;

use super::Skills;
use super::capture::{SIGHT, WayHome};
use super::farm::Farm;
use super::history::History;
use super::snapshot::{Snapshot, TrackedShip};
use super::tasks::Task;
use crate::fitted::CAPTURE;
use crate::{Point, Vector};

/// How far a hunter at each distance blocks the sides that it lies on, once both have moved.
const BLOCKING: [f32; 6] = [1.0, 1.0, 0.95, 0.55, 0.3, 0.12];

/// Moves of prey that are less likely than this are not prepared for.
const UNLIKELY: f32 = 0.08;

/// A loaded rival that can be caught.
pub(super) struct Prey {
    /// Its index in [`Snapshot::rivals`].
    pub rival: usize,
    /// What sinking it is worth.
    pub prize: f32,
    /// How likely that is, with our ships where they are.
    pub chance: f32,
}

/// What sinking `rival` is worth: its cargo, and its loss to a player who contests our rank.
pub(super) fn prize(snapshot: &Snapshot, rival: &TrackedShip) -> f32 {
    let settings = snapshot.settings;
    let spite = settings.spite * (0.5 + settings.rivalry * snapshot.rivalry[rival.owner.index()]);
    rival.cargo.min(1000.0) + spite * (snapshot.ship_value + rival.cargo)
}

pub(super) fn find_prey(snapshot: &Snapshot, farm: &Farm, history: &History) -> Vec<Prey> {
    let torus = snapshot.torus;
    let mut found = Vec::new();
    for (place, rival) in snapshot.rivals.iter().enumerate().filter(|_| snapshot.settings.has(Skills::HARASS)) {
        let home = &snapshot.yard_distances[rival.owner.index()];
        if rival.is_empty() || home[rival.at] <= 1 || history.is_spared(rival.id) {
            continue;
        }
        let hunters = snapshot.own.iter().filter(|ship| ship.is_empty() && torus.distance(ship.at, rival.at) <= SIGHT);
        let open = CAPTURE.openness_among(hunters.map(|hunter| torus.vector(rival.at, hunter.at)));
        // Our hunters will close in, so the prey is allowed no head start.
        let odds = CAPTURE.odds(open, WayHome::new(torus, rival.at, home), -1);
        let trespass = 1.0 + snapshot.settings.trespass * farm.shelter[rival.at].clamp(0.0, 1.0);
        found.push(Prey { rival: place, prize: prize(snapshot, rival) * trespass, chance: odds / (1.0 + odds) });
    }
    found
}

/// A cell that prey may move to, and the hunters that are near enough to matter.
struct Trap {
    cell: Point,
    /// The prize, times the chance that the prey comes here and cannot simply run home.
    stake: f32,
    hunters: Vec<usize>,
}

/// Adds to each empty ship's `gains` what each of its moves does for the traps near it.
///
/// A trap needs several ships, so each in turn takes its best response to the others' moves so far. A ship that
/// guards an edge counts in a trap, but is not drawn into one.
pub(super) fn tighten_traps(snapshot: &Snapshot, prey: &[Prey], tasks: &[Task], gains: &mut [[f32; 5]]) {
    let traps = traps(snapshot, prey);
    let favourite =
        |gains: &[f32; 5]| (0..5).fold(0, |best, choice| if gains[choice] > gains[best] { choice } else { best });
    let mut intended: Vec<Point> =
        snapshot.own.iter().zip(&*gains).map(|(ship, gains)| ship.reach[favourite(gains)]).collect();
    let alone = gains.to_vec();
    for _ in 0..2 {
        for (place, ship) in
            snapshot.own.iter().enumerate().filter(|&(place, ship)| tasks[place].edge_under(ship).is_none())
        {
            gains[place] = alone[place];
            for trap in traps.iter().filter(|trap| trap.hunters.contains(&place)) {
                let others = trap.hunters.iter().filter(|&&other| other != place);
                let encirclement = others.fold(Encirclement::OPEN, |encirclement, &other| {
                    encirclement.with(snapshot.torus.vector(trap.cell, intended[other]))
                });
                for (gain, cell) in gains[place].iter_mut().zip(ship.reach) {
                    // A ship that mines is no longer sure to be the lighter.
                    if cell != ship.at || snapshot.yield_at(cell) == 0.0 {
                        *gain += trap.stake
                            * (encirclement.with(snapshot.torus.vector(trap.cell, cell)).catch()
                                - encirclement.catch());
                    }
                }
            }
            intended[place] = ship.reach[favourite(&gains[place])];
        }
    }
}

fn traps(snapshot: &Snapshot, prey: &[Prey]) -> Vec<Trap> {
    let mut traps = Vec::new();
    for prey in prey {
        let rival = &snapshot.rivals[prey.rival];
        let is_near = |&place: &usize| {
            snapshot.own[place].is_empty() && snapshot.torus.distance(snapshot.own[place].at, rival.at) <= 5
        };
        let hunters: Vec<usize> = (0..snapshot.own.len()).filter(is_near).collect();
        for (cell, chance) in rival.reach.into_iter().zip(rival.chances) {
            let exposure = (f32::from(snapshot.yard_distances[rival.owner.index()][cell]) - 1.0).clamp(0.0, 3.0) / 3.0;
            if hunters.len() >= 2 && chance >= UNLIKELY && exposure > 0.0 {
                traps.push(Trap {
                    cell,
                    stake: snapshot.settings.trapping * prey.prize * chance * exposure,
                    hunters: hunters.clone(),
                });
            }
        }
    }
    traps
}

/// The hunters round one cell.
#[derive(Clone, Copy)]
struct Encirclement {
    /// How open each side is.
    sides: [f32; 4],
    /// Whether a hunter is adjacent, so that the prey must move.
    presses: bool,
}

impl Encirclement {
    const OPEN: Self = Self { sides: [1.0; 4], presses: false };

    fn with(mut self, hunter: Vector) -> Self {
        let Vector { dx, dy } = hunter;
        let blocking = BLOCKING.get(hunter.length() as usize).unwrap_or(&0.0);
        for (side, (along, across)) in self.sides.iter_mut().zip([(-dy, dx), (dx, dy), (dy, dx), (-dx, dy)]) {
            if along >= across.abs() && along > 0 {
                *side *= 1.0 - blocking;
            }
        }
        self.presses |= hunter.length() == 1;
        self
    }

    /// About how likely the prey is to be caught.
    fn catch(self) -> f32 {
        self.sides.iter().map(|open| 1.0 - 0.75 * open).product::<f32>() * if self.presses { 0.8 } else { 0.55 }
    }
}
