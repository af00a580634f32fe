//! The plain model: lengths in floating point, improved until none changes.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::SQRT_2;

use crate::{Map, Point, Terrain};

/// The length of a shortest route from `start` to each cell, by row and column; infinite where there is none.
pub fn lengths_from(map: &Map, start: Point) -> Vec<Vec<f64>> {
    let mut lengths = vec![vec![f64::INFINITY; map.width().into()]; map.height().into()];
    let kind = map.terrain(start);
    let is_open = |x: i32, y: i32| x >= 0 && y >= 0 && map.terrain(Point::new(x as u16, y as u16)) == kind;
    let mut offers = VecDeque::new();
    if kind != Terrain::Blocked {
        offers.push_back((i32::from(start.x), i32::from(start.y), 0.0));
    }
    while let Some((x, y, length)) = offers.pop_front() {
        let known = &mut lengths[y as usize][x as usize];
        if length < *known - 1e-9 {
            *known = length;
            for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
                if is_open(x + dx, y + dy) && is_open(x + dx, y) && is_open(x, y + dy) {
                    offers.push_back((x + dx, y + dy, length + if dx != 0 && dy != 0 { SQRT_2 } else { 1.0 }));
                }
            }
        }
    }
    lengths
}
