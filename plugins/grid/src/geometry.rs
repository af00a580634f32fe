//! Points, steps and their lengths.

use search_core::path::Cost;

// Costs are whole numbers, so that routes of equal length tie exactly. These two are a convergent of the continued
// fraction of √2: their ratio is within 3e-19 of it, and a route over every cell of the largest map fits 57 bits.
const STRAIGHT: Cost = 1_311_738_121;
const DIAGONAL: Cost = 1_855_077_841;

/// The length of a route that has this cost.
pub fn length(cost: Cost) -> f64 {
    cost as f64 / STRAIGHT as f64
}

/// A cell, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Point {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The next cell in `direction`. Beyond the top or the left it wraps round, to a point that is on no map.
    #[inline]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }

    #[inline(always)]
    pub(crate) const fn steps(self, direction: Direction, count: u16) -> Self {
        let (dx, dy) = direction.offset();
        Self { x: self.x.wrapping_add_signed(dx * count as i16), y: self.y.wrapping_add_signed(dy * count as i16) }
    }

    /// A route to `other` of the octile length: some diagonal steps, and then some straight ones.
    #[inline(always)]
    pub(crate) fn runs_to(self, other: Self) -> [(Direction, u16); 2] {
        use Direction::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
        let (across, down) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        let quadrant = usize::from(other.x > self.x) + 2 * usize::from(other.y > self.y);
        let diagonal = [NorthWest, NorthEast, SouthWest, SouthEast][quadrant];
        let straight = [North, North, South, South, West, East, West, East][quadrant + 4 * usize::from(across > down)];
        [(diagonal, across.min(down)), (straight, across.abs_diff(down))]
    }

    /// The cost of reaching `other` with nothing in the way: the octile distance, an admissible and consistent
    /// heuristic.
    ///
    /// ```
    /// use search_core_grid::{Direction, Point};
    ///
    /// assert_eq!(Point::new(0, 0).octile(Point::new(3, 1)), 2 * Direction::East.cost() + Direction::SouthEast.cost());
    /// ```
    #[inline]
    pub fn octile(self, other: Self) -> Cost {
        let (across, down) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        Cost::from(across.max(down)) * STRAIGHT + Cost::from(across.min(down)) * (DIAGONAL - STRAIGHT)
    }
}

/// A step. North is towards row 0, and west towards column 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Up.
    North,
    /// Right.
    East,
    /// Down.
    South,
    /// Left.
    West,
    /// Up and right.
    NorthEast,
    /// Down and right.
    SouthEast,
    /// Down and left.
    SouthWest,
    /// Up and left.
    NorthWest,
}

impl Direction {
    /// The straight steps, then the diagonal ones.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::East,
        Self::South,
        Self::West,
        Self::NorthEast,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
    ];

    /// The change in `x` and in `y`.
    #[inline]
    pub const fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)][self as usize]
    }

    /// What the step costs; [`length`] turns a sum of these into a length.
    #[inline]
    pub const fn cost(self) -> Cost {
        if (self as u8) < 4 { STRAIGHT } else { DIAGONAL }
    }

    /// The step that undoes this one.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}
