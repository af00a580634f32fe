//! Which legs of a shortest route can follow one another.
//!
//! Two steps in a row turn by at most 45 degrees, or else by 90 round the corner of an obstacle; any sharper turn has a
//! shorter way. The steps of a leg can be taken in any order, so this holds for every step of one leg with every step
//! of the next.

use crate::{Direction, Point};

/// Headings are numbered clockwise from north. An even one is a direction, and an odd one mixes the two beside it.
pub(super) const HEADINGS: usize = 16;

/// The heading of the leg between two different cells.
#[inline(always)]
pub(super) fn heading(from: Point, to: Point) -> usize {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    // From 0 for the vertical to 4 for the horizontal.
    let slant =
        usize::from(across > 0) + usize::from(across >= down) + usize::from(across > down) + usize::from(down == 0);
    let clockwise_from_north = if to.y > from.y { 8 - slant } else { slant };
    if to.x < from.x { HEADINGS - clockwise_from_north } else { clockwise_from_north }
}

/// The first of the headings that can follow `heading` at a cell with these `exits`, and their number, clockwise.
#[inline(always)]
pub(super) const fn continuations(heading: usize, exits: u8) -> (usize, usize) {
    // The nearest straight direction, and how far the heading is clockwise of it.
    let straight = (heading + 1) / 4 % 4;
    let (left, right) = match heading % 4 {
        0 => (2 + corner(exits, straight + 2), 2 + corner(exits, straight + 1)),
        1 => (1, 1 + corner(exits, straight + 1)),
        2 => (2, 2),
        _ => (1 + corner(exits, straight + 2), 1),
    };
    ((heading + HEADINGS - left) % HEADINGS, left + 1 + right)
}

/// The further headings that an obstacle allows, if it is on the diagonal clockwise of the direction `straight`.
#[inline(always)]
const fn corner(exits: u8, straight: usize) -> usize {
    if exits >> (Direction::NorthEast as usize + straight % 4) & 1 == 0 { 2 } else { 0 }
}
