//! The steps and positions of a [`RoutePuzzle`] as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::str::FromStr;

use search_core::{Identity, Notation, ParseError, Rules, hash, play_moves, words};

use crate::{Direction, Map, Point, RoutePuzzle};

/// Writes `x,y`.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// Reads `x,y`, with or without brackets.
impl FromStr for Point {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut numbers = words(text.trim().trim_matches(['(', ')', '[', ']'])).map(str::parse);
        match (numbers.next(), numbers.next(), numbers.next()) {
            (Some(Ok(x)), Some(Ok(y)), None) => Ok(Self::new(x, y)),
            _ => Err(ParseError::unexpected(text.trim(), "a column and a row counted from 0, such as `3,0`")),
        }
    }
}

/// Writes the compass point: `N`, `NE` and so on.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["N", "E", "S", "W", "NE", "SE", "SW", "NW"][*self as usize])
    }
}

/// A move is a compass point, such as `NE`. A position is a cell, `3,0`, or the moves from the start.
impl<M: Borrow<Map>> Notation for RoutePuzzle<M> {
    /// A map can be megabytes long, so a hash of its terrain stands for it.
    fn identity(&self) -> Identity {
        let (map, start, goal) = (self.map(), self.start(), self.goal());
        let (width, height) = (map.width(), map.height());
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| map.terrain(Point::new(x, y))));
        let terrain = cells.fold(0_u64, |sum, cell| hash::mix(sum.wrapping_add(cell as u64 + 1)));
        Identity::new("grid")
            .with_parameters(format!("width={width} height={height} terrain={terrain:016x} start={start} goal={goal}"))
    }

    fn move_text(&self, direction: Direction) -> String {
        direction.to_string()
    }

    /// The rows of the map, with `*` on the current cell and `X` on the goal.
    fn diagram(&self, &at: &Point) -> String {
        let symbol = |point| match point {
            _ if point == at => '*',
            _ if point == self.goal() => 'X',
            _ => self.map().terrain(point).symbol(),
        };
        let row = |y| (0..self.map().width()).map(|x| symbol(Point::new(x, y))).collect::<String>();
        (0..self.map().height()).map(row).collect::<Vec<_>>().join("\n")
    }

    fn parse_position(&self, text: &str) -> Result<Point, ParseError> {
        if !text.contains(|symbol: char| symbol.is_ascii_digit()) {
            return play_moves(self, words(text));
        }
        let unreadable = |_| ParseError::unexpected(text.trim(), "a cell such as `3,0`, or steps such as `S E NE`");
        self.on_map(text.parse().map_err(unreadable)?).map_err(ParseError::new)
    }

    fn position_text(&self, at: &Point) -> Option<String> {
        Some(at.to_string())
    }
}
