//! The model of encirclement: the odds that a loaded ship is sunk within a few rounds.
//!
//! A ship can always step away from one hunter, so what matters is being shut in on every side, and above all on the
//! side of home.

use alloc::vec::Vec;

use super::snapshot::CellMap;
use crate::{Point, Torus, Vector};

/// The distance of the farthest hunter that counts.
pub(crate) const SIGHT: u32 = 5;

/// A ship with cargo up to the first number of a pair is threatened by ships that hold up to the second.
pub(crate) const CLASSES: [(f32, f32); 3] = [(60.0, 10.0), (200.0, 70.0), (f32::MAX, 200.0)];

/// The place of `cargo` in [`CLASSES`].
#[inline]
pub(crate) fn class_of(cargo: f32) -> usize {
    usize::from(cargo > CLASSES[0].0) + usize::from(cargo > CLASSES[1].0)
}

/// How open each side of a cell is, clockwise from north: 1 without hunters.
pub(crate) type Openness = [f32; 4];

/// The model's fitted numbers.
pub(crate) struct CaptureModel {
    /// How far a hunter at each distance closes the sides that it lies on.
    pub closing: [f32; SIGHT as usize + 1],
    /// The factor of the odds for a [`head_start`] below 0, of 0, of 1, and of more.
    pub scales: [f32; 4],
}

impl CaptureModel {
    /// How much of each side a hunter at `offset` leaves open. It is on a side if it can head off a run that way.
    #[inline]
    pub(crate) fn openness(&self, offset: Vector) -> Openness {
        let Vector { dx, dy } = offset;
        let closing = self.closing.get(offset.length() as usize).unwrap_or(&0.0);
        [(-dy, dx), (dx, dy), (dy, dx), (-dx, dy)]
            .map(|(along, across)| if along + 1 >= across.abs() { 1.0 - closing } else { 1.0 })
    }

    /// How open the sides are with hunters at all of `offsets`.
    pub(crate) fn openness_among(&self, offsets: impl Iterator<Item = Vector>) -> Openness {
        offsets.fold([1.0; 4], |open, offset| {
            let left = self.openness(offset);
            core::array::from_fn(|side| open[side] * left[side])
        })
    }

    /// The odds of being caught, with a [`head_start`] of `lead`.
    #[inline]
    pub(crate) fn odds(&self, open: Openness, way: WayHome, lead: i16) -> f32 {
        let shut = open.map(|open| 1.0 - 0.5 * open);
        let (mut homeward, mut ways) = (0.0, 0.0);
        for (is_homeward, shut) in way.sides.into_iter().zip(shut) {
            if is_homeward {
                (homeward, ways) = (homeward + shut, ways + 1.0);
            }
        }
        let (all, homeward) = (shut.iter().product::<f32>(), if ways > 0.0 { homeward / ways } else { 0.7 });
        let scale = self.scales[(lead + 1).clamp(0, 3) as usize];
        scale * all * all * homeward * homeward * homeward * f32::from(way.distance.min(8))
    }
}

/// How a ship gets to its nearest shipyard.
#[derive(Clone, Copy)]
pub(crate) struct WayHome {
    /// Whether each side, clockwise from north, leads nearer.
    sides: [bool; 4],
    distance: u8,
}

impl WayHome {
    /// The way from `cell`, given each cell's distance from home.
    #[inline]
    pub(crate) fn new(torus: Torus, cell: Point, home: &CellMap<u8>) -> Self {
        let reach = torus.reach(cell);
        Self { sides: core::array::from_fn(|side| home[reach[side]] < home[cell]), distance: home[cell] }
    }
}

/// Every cell, the nearest to home first.
pub(crate) fn outwards(torus: Torus, home: &CellMap<u8>) -> Vec<Point> {
    let mut cells: Vec<Point> = torus.points().collect();
    cells.sort_unstable_by_key(|&cell| home[cell]);
    cells
}

/// By how many rounds a ship that runs home from each cell stays ahead of every hunter.
pub(crate) fn head_start(
    torus: Torus,
    home: &CellMap<u8>,
    outwards: &[Point],
    hunters: impl Iterator<Item = Point>,
) -> CellMap<i16> {
    let nearest = CellMap::distances(torus, hunters);
    let mut lead = CellMap::filled(torus, i16::from(u8::MAX));
    for &cell in outwards.iter().filter(|&&cell| home[cell] > 0) {
        let onward = torus.reach(cell).into_iter().filter(|&next| home[next] < home[cell]).map(|next| lead[next]).max();
        lead[cell] = i16::from(nearest[cell]).min(onward.unwrap_or(0)) - 1;
    }
    lead
}
