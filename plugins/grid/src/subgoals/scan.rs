//! Finding the subgoals that a cell reaches directly.
//!
//! A subgoal is a cell diagonally off the corner of an obstacle. One cell reaches another *directly* if every route
//! between them of the octile length is open and passes no subgoal. Those routes fill a parallelogram, so the scan goes
//! along each diagonal, and from each of its cells looks along the row and the column, never further than before.

use alloc::vec::Vec;

use search_core::{OutOfMemory, try_vec};

use crate::{Direction, Map, Point};

/// Whether a cell with these exits is a subgoal: two straight steps are open, and the diagonal between them is not.
#[inline(always)]
pub(super) const fn is_subgoal(exits: u8) -> bool {
    let straight = exits & 0x0F;
    straight & (straight >> 1 | straight << 3) & !(exits >> 4) != 0
}

/// 64 cells, in the order in which a look in one straight direction meets them.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    /// The cells that end a look: subgoals, and cells that cannot be entered in this direction.
    stops: u64,
    /// The subgoals that can be entered.
    subgoals: u64,
}

#[derive(Debug)]
pub(super) struct Scanner {
    /// For each straight direction. The first cell of a row or a column cannot be entered, so it ends a look along the
    /// one before.
    blocks: [Vec<Block>; 4],
    /// For each straight direction, a cell's place among the blocks is `origin + x * per_x + y * per_y`.
    places: [(isize, isize, isize); 4],
    /// Whether each column, and each row, has any subgoal.
    has_subgoal: [Vec<bool>; 2],
}

impl Scanner {
    pub(super) fn bytes(map: &Map) -> usize {
        4 * Self::block_count(map) * size_of::<Block>() + usize::from(map.width() + map.height())
    }

    /// There is room for a stop after the last cell, and for a block after that.
    fn block_count(map: &Map) -> usize {
        usize::from(map.width()) * usize::from(map.height()) / 64 + 2
    }

    pub(super) fn new(map: &Map) -> Result<Self, OutOfMemory> {
        let (width, height) = (map.width() as isize, map.height() as isize);
        let last = width * height - 1;
        let places = [(last, -height, -1), (0, 1, width), (0, height, 1), (last, -1, -width)];
        let blank = || try_vec(Block { stops: !0, subgoals: 0 }, Self::block_count(map));
        let has_subgoal = [try_vec(false, map.width().into())?, try_vec(false, map.height().into())?];
        let mut scanner = Self { blocks: [blank()?, blank()?, blank()?, blank()?], places, has_subgoal };
        for point in (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Point::new(x, y))) {
            let exits = map.exits(point);
            scanner.has_subgoal[0][usize::from(point.x)] |= is_subgoal(exits);
            scanner.has_subgoal[1][usize::from(point.y)] |= is_subgoal(exits);
            for straight in 0..4 {
                let (place, can_enter) = (scanner.place(point, straight), u64::from(exits >> (straight ^ 2) & 1));
                let (block, subgoal) = (&mut scanner.blocks[straight][place / 64], u64::from(is_subgoal(exits)));
                block.stops ^= (can_enter & !subgoal) << (place % 64);
                block.subgoals |= (can_enter & subgoal) << (place % 64);
            }
        }
        Ok(scanner)
    }

    #[inline(always)]
    fn place(&self, point: Point, straight: usize) -> usize {
        let (origin, per_x, per_y) = self.places[straight];
        (origin + point.x as isize * per_x + point.y as isize * per_y) as usize
    }

    /// The steps to the next stop, and whether that is a subgoal which can be entered.
    #[inline(always)]
    fn look(&self, from: Point, straight: usize) -> (u16, bool) {
        let (blocks, first) = (&self.blocks[straight], self.place(from, straight) + 1);
        // Two blocks give the next 64 cells, wherever the first is, and most looks end within those.
        let (pair, _) = blocks[first / 64..].split_at(2);
        let ahead = |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64;
        let stops = ahead(pair[0].stops, pair[1].stops);
        if stops != 0 {
            let bit = stops.trailing_zeros();
            return (bit as u16 + 1, ahead(pair[0].subgoals, pair[1].subgoals) >> bit & 1 != 0);
        }
        let mut index = first / 64 + 1;
        while blocks[index].stops == 0 {
            index += 1;
        }
        let bit = blocks[index].stops.trailing_zeros();
        ((index * 64 + bit as usize + 1 - first) as u16, blocks[index].subgoals >> bit & 1 != 0)
    }

    /// Visits the subgoal that a look meets within `most` steps, and gives the open cells before it, up to `most`.
    #[inline(always)]
    fn visit_along(&self, from: Point, straight: usize, most: u16, visit: &mut impl FnMut(Point)) -> u16 {
        let (steps, is_subgoal) = self.look(from, straight);
        if is_subgoal & (steps <= most) {
            visit(from.steps(Direction::ALL[straight], steps));
        }
        most.min(steps - 1)
    }

    /// Visits each subgoal that `from` reaches directly.
    #[inline(always)]
    pub(super) fn each_reached(&self, map: &Map, from: Point, mut visit: impl FnMut(Point)) {
        let mut open = [0; 4];
        for (straight, open) in open.iter_mut().enumerate() {
            *open = self.visit_along(from, straight, u16::MAX, &mut visit);
        }
        for first in 0..4 {
            let (diagonal, second) = (Direction::ALL[4 + first], (first + 1) % 4);
            let (mut point, mut exits, mut open) = (from, map.exits(from), (open[first], open[second]));
            while exits & 1 << diagonal as u8 != 0 {
                point = point.step(diagonal);
                exits = map.exits(point);
                if is_subgoal(exits) {
                    visit(point);
                    break;
                }
                // A line without subgoals need not shorten later looks: a wall that it meets stops those itself, up to
                // the subgoal where the wall ends.
                let has_subgoal =
                    [self.has_subgoal[0][usize::from(point.x)], self.has_subgoal[1][usize::from(point.y)]];
                if has_subgoal[first % 2] {
                    open.0 = self.visit_along(point, first, open.0, &mut visit);
                }
                if has_subgoal[second % 2] {
                    open.1 = self.visit_along(point, second, open.1, &mut visit);
                }
            }
        }
    }
}
