//! The edges of the farm, and which of them a loaded rival is about to cross.

use alloc::vec::Vec;

use super::Skills;
use super::farm::Farm;
use super::snapshot::{Snapshot, TrackedShip};
use crate::herding::{Line, shadow};
use crate::{Direction, Point, Vector};

/// How far behind an edge the halite lies that it protects.
const DEPTH: i32 = 3;

/// The halite behind an edge that makes it half as valuable as any can be.
const HALF_VALUABLE: f32 = 500.0;

/// An edge of the farm, with the nearest loaded rival outside it.
pub(super) struct EdgeThreat {
    pub line: Line,
    intruder: TrackedShip,
    /// From 0 to 1: greater for more halite behind the edge, and for a nearer intruder.
    risk: f32,
}

impl EdgeThreat {
    /// The cell of the edge that is nearest to the intruder.
    pub(super) fn entry(&self) -> Point {
        self.line.nearest(self.intruder.at)
    }

    /// The halite per round that `guard` is worth here. A guard that cannot be in time is worth less.
    pub(super) fn rate(&self, snapshot: &Snapshot, guard: &TrackedShip) -> f32 {
        let settings = snapshot.settings;
        let lateness = (-self.line.lead(guard.at, self.intruder.at)).max(0) as f32;
        let appeal = if self.line.contains(guard.at) { settings.loyalty } else { 1.0 };
        settings.herd_worth * self.risk * appeal / (1.0 + lateness)
    }

    /// Where `guard` is bound, and whether it holds the edge. From the edge, that is its next cell.
    pub(super) fn target(&self, snapshot: &Snapshot, guard: &TrackedShip) -> (Point, bool) {
        let Snapshot { game, state, .. } = snapshot;
        let ships = state.ship(guard.id).zip(state.ship(self.intruder.id)).filter(|_| self.line.contains(guard.at));
        let reply = ships.map(|(guard, intruder)| shadow(game, state, self.line, guard, intruder));
        reply.map_or((self.entry(), false), |reply| (reply.to, reply.holds))
    }
}

/// The edges at risk, the most at risk first. No two have the same intruder.
pub(super) fn threatened_edges(snapshot: &Snapshot, farm: &Farm) -> Vec<EdgeThreat> {
    let mut threats = Vec::new();
    if !snapshot.settings.has(Skills::HERD) {
        return threats;
    }
    let homes: Vec<Option<Point>> = farm.cells.iter().map(|&cell| snapshot.nearest_yard(cell)).collect();
    for &yard in &snapshot.yards {
        let cells = farm.cells.iter().zip(&homes).filter(|&(_, &home)| home == Some(yard));
        let field: Vec<Point> = cells.map(|(&cell, _)| cell).collect();
        threats.extend(Direction::ALL.into_iter().filter_map(|outward| threat(snapshot, yard, &field, outward)));
    }
    threats.sort_by(|one, other| other.risk.total_cmp(&one.risk));
    let mut watched = Vec::new();
    threats.retain(|threat| {
        let is_new = !watched.contains(&threat.intruder.id);
        watched.push(threat.intruder.id);
        is_new
    });
    threats
}

/// The threat to the `outward` side of the rectangle round `field`, which is the part of the farm nearest to `yard`.
fn threat(snapshot: &Snapshot, yard: Point, field: &[Point], outward: Direction) -> Option<EdgeThreat> {
    let torus = snapshot.torus;
    let along = Direction::ALL[(outward as usize + 1) % 4];
    let (out, side) = (outward.vector(), along.vector());
    let coordinate = |cell, axis: Vector| {
        let Vector { dx, dy } = torus.vector(yard, cell);
        dx * axis.dx + dy * axis.dy
    };
    let cell_at = |depth: i32, across: i32| {
        torus.translate(yard, Vector::new(depth * out.dx + across * side.dx, depth * out.dy + across * side.dy))
    };
    let outermost = field.iter().map(|&cell| coordinate(cell, out)).max()?.max(0);
    let behind = field.iter().copied().filter(|&cell| coordinate(cell, out) > outermost - DEPTH);
    let across = behind.clone().map(|cell| coordinate(cell, side));
    let (first, last) = (across.clone().min()?, across.max()?);
    let length = (last - first + 1).min(torus.size() as i32 / 2);
    let first = (first + last + 1 - length) / 2;

    // A guard may have to stay on any cell of its line, so the line with less to mine is the better.
    let lines = [outermost + 1, outermost].into_iter().filter_map(|depth| {
        let line = Line::new(torus, cell_at(depth, first), along, length as u32)?;
        let is_open = line.cells().all(|cell| snapshot.yard_owners[cell].is_none_or(|owner| owner == snapshot.me));
        // An edge that faces another of our shipyards lies inside the farm.
        let is_outer = snapshot.nearest_yard(cell_at(depth, 0)) == Some(yard);
        (is_open && is_outer).then_some((depth, line))
    });
    let (depth, line) =
        lines.min_by_key(|(_, line)| line.cells().filter(|&cell| snapshot.yield_at(cell) > 0.0).count())?;

    let outside = snapshot.rivals.iter().filter(|rival| !rival.is_empty() && coordinate(rival.at, out) > depth);
    let (distance, &intruder) =
        outside.map(|rival| (line.distance(rival.at), rival)).min_by_key(|&(distance, _)| distance)?;
    let crop: f32 = behind.map(|cell| snapshot.halite(cell)).sum();
    let risk = crop / (crop + HALF_VALUABLE) / libm::sqrtf(distance.max(1) as f32);
    (distance as f32 <= snapshot.settings.herd_range).then_some(EdgeThreat { line, intruder, risk })
}
