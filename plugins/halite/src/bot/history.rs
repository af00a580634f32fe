//! What the bot carries from round to round.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::snapshot::{CellMap, Snapshot};
use super::tasks::{Goal, Task};
use super::{Behaviour, Skills};
use crate::{Control, Point, State, Torus, UnitId};

/// The weight of one round in the moving average of who controls a cell.
const CONTROL_SMOOTHING: f32 = 0.04;

/// The rounds without progress after which a target counts as blocked.
const PATIENCE: u32 = 3;

/// The rounds for which a target or prey that was given up is left alone.
const COOLDOWN: u32 = 12;

/// A ship's way to its target.
#[derive(Clone, Copy, Debug)]
struct Approach {
    target: Point,
    nearest: u32,
    cargo: f32,
    stalled: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The share of recent rounds in which we controlled each cell.
    pub control_share: CellMap<f32>,
    /// Where the next shipyard is to be.
    pub site: Option<Point>,
    /// For how many rounds running a rival has been beside each of our shipyards.
    pub sieges: CellMap<u16>,
    step: u32,
    approaches: BTreeMap<UnitId, Approach>,
    /// For how many rounds each rival has been chased.
    chases: BTreeMap<UnitId, u32>,
    /// What was given up, and until when.
    blocked: Vec<(Point, u32)>,
    spared: Vec<(UnitId, u32)>,
}

impl History {
    pub(super) fn new(torus: Torus) -> Self {
        Self { control_share: CellMap::filled(torus, 0.5), sieges: CellMap::filled(torus, 0), ..Self::default() }
    }

    /// Whether `state` can be a later round of the game remembered.
    pub(super) fn is_before(&self, state: &State) -> bool {
        self.step < state.step() && self.control_share.covers(state.torus())
    }

    /// Takes in a new round.
    pub(super) fn begin(&mut self, snapshot: &Snapshot) {
        let (torus, step) = (snapshot.torus, snapshot.state.step());
        self.step = step;
        let control = Control::new(snapshot.state);
        torus.points().for_each(|cell| {
            let held = control.owner(cell).map_or(0.5, |owner| f32::from(u8::from(owner == snapshot.me)));
            self.control_share[cell] += CONTROL_SMOOTHING * (held - self.control_share[cell]);
        });
        for &yard in &snapshot.yards {
            let is_besieged = snapshot.rivals_within(yard, 1).next().is_some();
            self.sieges[yard] = if is_besieged { self.sieges[yard].saturating_add(1) } else { self.sieges[yard] / 2 };
        }
        self.blocked.retain(|&(_, until)| until > step);
        self.spared.retain(|&(_, until)| until > step);
    }

    /// Notes which ships get no nearer to their targets, and which chases drag on.
    pub(super) fn record(&mut self, snapshot: &Snapshot, tasks: &[Task]) {
        // A blocked site is always given up, since no other shipyard is built while it is waited for.
        let may_give_up = |task: &Task| snapshot.settings.has(Skills::GIVE_UP) || task.goal == Goal::Site;
        let (mut approaches, mut chases) = (BTreeMap::new(), BTreeMap::new());
        for (ship, task) in snapshot.own.iter().zip(tasks).filter(|(_, task)| may_give_up(task)) {
            let distance = snapshot.torus.distance(ship.at, task.target);
            if let Goal::Prey(prey) = task.goal {
                let prey = &snapshot.rivals[prey];
                if snapshot.torus.distance(ship.at, prey.at) <= 3 {
                    chases.insert(prey.id, self.chases.get(&prey.id).map_or(1, |rounds| rounds + 1));
                }
            } else if matches!(task.goal.behaviour(), Behaviour::Mine | Behaviour::Settle) {
                let before = self.approaches.get(&ship.id).filter(|before| before.target == task.target);
                let stuck = before.filter(|before| distance >= before.nearest && ship.cargo <= before.cargo);
                let (nearest, stalled) = stuck.map_or((distance, 0), |before| (before.nearest, before.stalled + 1));
                if stalled >= PATIENCE {
                    self.blocked.push((task.target, self.step + COOLDOWN));
                } else {
                    approaches.insert(ship.id, Approach { target: task.target, nearest, cargo: ship.cargo, stalled });
                }
            }
        }
        let endless = chases.iter().filter(|&(_, &rounds)| rounds as f32 >= snapshot.settings.chase);
        self.spared.extend(endless.map(|(&prey, _)| (prey, self.step + COOLDOWN)));
        (self.approaches, self.chases) = (approaches, chases);
    }

    pub(super) fn is_blocked(&self, target: Point) -> bool {
        self.blocked.iter().any(|&(cell, _)| cell == target)
    }

    pub(super) fn is_spared(&self, prey: UnitId) -> bool {
        self.spared.iter().any(|&(id, _)| id == prey)
    }
}
