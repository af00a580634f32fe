//! Hunting: which loaded rivals are worth chasing, and which moves tighten a trap.

use alloc::vec::Vec;

use super::Skills;
use super::danger::{odds_of_capture, openness};
use super::farm::Farm;
use super::memory::Memory;
use super::survey::{Survey, Vessel};
use crate::{Point, Vector};

/// How far a hunter at each distance blocks the sides that it lies on, once both have moved.
const BLOCKING: [f32; 6] = [1.0, 1.0, 0.95, 0.55, 0.3, 0.12];

/// Moves of prey that are less likely than this are not prepared for.
const UNLIKELY: f32 = 0.08;

/// A loaded rival that can be caught.
pub(super) struct Prey {
    /// Its place among the survey's rivals.
    pub rival: usize,
    /// What sinking it is worth.
    pub prize: f32,
    /// How likely that is, with our ships where they are.
    pub chance: f32,
}

/// What sinking `rival` is worth: its cargo, and its loss to a player who contests our rank.
pub(super) fn prize(survey: &Survey, rival: &Vessel) -> f32 {
    let settings = survey.settings;
    let spite = settings.spite * (0.5 + settings.rivalry * survey.rivalry[rival.owner.index()]);
    rival.cargo.min(1000.0) + spite * (survey.ship_value + rival.cargo)
}

pub(super) fn find_prey(survey: &Survey, farm: &Farm, memory: &Memory) -> Vec<Prey> {
    let torus = survey.torus;
    let mut found = Vec::new();
    for (place, rival) in survey.rivals.iter().enumerate().filter(|_| survey.settings.has(Skills::HARASS)) {
        let home = &survey.homes[rival.owner.index()];
        if rival.is_empty() || home[rival.at] <= 1 || memory.is_spared(rival.id) {
            continue;
        }
        let mut open = [1.0; 4];
        for hunter in survey.own.iter().filter(|ship| ship.is_empty() && torus.distance(ship.at, rival.at) <= 5) {
            open.iter_mut().zip(openness(torus.vector(rival.at, hunter.at))).for_each(|(side, left)| *side *= left);
        }
        let odds = odds_of_capture(torus, rival.at, open, home);
        let trespass = 1.0 + survey.settings.trespass * farm.shelter[rival.at].clamp(0.0, 1.0);
        found.push(Prey { rival: place, prize: prize(survey, rival) * trespass, chance: odds / (1.0 + odds) });
    }
    found
}

/// A cell that prey may move to, and the hunters that have a say in what happens then.
struct Trap {
    cell: Point,
    /// The prize, times the chance that the prey comes here and cannot simply run home.
    stake: f32,
    hunters: Vec<usize>,
}

/// Adds to each empty ship's `gains` what each of its moves does for the traps near it.
///
/// A trap needs several ships, so each in turn answers the others' best moves so far.
pub(super) fn tighten_traps(survey: &Survey, prey: &[Prey], gains: &mut [[f32; 5]]) {
    let traps = traps(survey, prey);
    let favourite =
        |gains: &[f32; 5]| (0..5).fold(0, |best, choice| if gains[choice] > gains[best] { choice } else { best });
    let mut intended: Vec<Point> =
        survey.own.iter().zip(&*gains).map(|(ship, gains)| ship.reach[favourite(gains)]).collect();
    let alone = gains.to_vec();
    for _ in 0..2 {
        for (place, ship) in survey.own.iter().enumerate() {
            gains[place] = alone[place];
            for trap in traps.iter().filter(|trap| trap.hunters.contains(&place)) {
                let others = trap.hunters.iter().filter(|&&other| other != place);
                let net =
                    others.fold(Net::OPEN, |net, &other| net.with(survey.torus.vector(trap.cell, intended[other])));
                for (gain, cell) in gains[place].iter_mut().zip(ship.reach) {
                    // A ship that mines is no longer sure to be the lighter.
                    if cell != ship.at || survey.yield_at(cell) == 0.0 {
                        *gain += trap.stake * (net.with(survey.torus.vector(trap.cell, cell)).catch() - net.catch());
                    }
                }
            }
            intended[place] = ship.reach[favourite(&gains[place])];
        }
    }
}

fn traps(survey: &Survey, prey: &[Prey]) -> Vec<Trap> {
    let mut traps = Vec::new();
    for prey in prey {
        let rival = &survey.rivals[prey.rival];
        let is_near =
            |&place: &usize| survey.own[place].is_empty() && survey.torus.distance(survey.own[place].at, rival.at) <= 5;
        let hunters: Vec<usize> = (0..survey.own.len()).filter(is_near).collect();
        for (cell, chance) in rival.reach.into_iter().zip(rival.chances) {
            let exposure = (f32::from(survey.homes[rival.owner.index()][cell]) - 1.0).clamp(0.0, 3.0) / 3.0;
            if hunters.len() >= 2 && chance >= UNLIKELY && exposure > 0.0 {
                traps.push(Trap {
                    cell,
                    stake: survey.settings.trapping * prey.prize * chance * exposure,
                    hunters: hunters.clone(),
                });
            }
        }
    }
    traps
}

/// The hunters round one cell.
#[derive(Clone, Copy)]
struct Net {
    /// How open each side is.
    sides: [f32; 4],
    /// Whether a hunter is adjacent, so that the prey must move.
    presses: bool,
}

impl Net {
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
