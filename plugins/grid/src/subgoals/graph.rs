//! The subgoals of a map, joined where one reaches another directly.

use alloc::vec::Vec;
use core::array::from_fn;

use search_core::path::{Cost, Graph, Indexed, Reversible};
use search_core::{Budget, Cpu, OutOfMemory, Stop, try_collect, try_vec};

use super::heading::{HEADINGS, continuations, heading};
use super::scan::{Scanner, is_subgoal};
use crate::{Map, Point};

/// A subgoal's number. Tiles of 8x8 cells are numbered in Z-order, so that neighbours share cache lines.
pub(super) type Subgoal = u32;

#[derive(Clone, Copy, Debug)]
struct Edge {
    to: Subgoal,
    /// The leg's extent on each axis, which gives its cost in half the room.
    extent: Point,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    exits: u8,
    first_edge: u32,
    /// Where its edges of each heading begin, from the first, and at last their number. That fits: each cell of a
    /// diagonal gives at most two edges, and the diagonals through a cell have under twice `Map::MAX_SIDE` cells.
    offsets: [u16; HEADINGS + 1],
}

/// The subgoals of a tile, and the number of its first.
#[derive(Clone, Copy, Debug)]
struct Rank {
    subgoals: u64,
    before: Subgoal,
}

#[derive(Debug)]
pub(super) struct SubgoalGraph {
    ranks: Vec<Rank>,
    points: Vec<Point>,
    corners: Vec<Corner>,
    edges: Vec<Edge>,
}

/// A cell's tile, counted row by row, and its bit there.
#[inline(always)]
fn place(map: &Map, Point { x, y }: Point) -> (usize, u16) {
    (usize::from(y / 8) * usize::from(map.width().div_ceil(8)) + usize::from(x / 8), y % 8 * 8 + x % 8)
}

/// Takes `bytes` from what is `left`.
pub(super) fn spend(left: &mut usize, bytes: usize) -> Result<(), OutOfMemory> {
    left.checked_sub(bytes).map(|rest| *left = rest).ok_or(OutOfMemory)
}

impl SubgoalGraph {
    pub(super) fn new(map: &Map, scanner: &Scanner, memory: &mut usize, budget: &Budget<'_>) -> Result<Self, Stop> {
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Point::new(x, y)));
        let subgoals = cells.filter(|&point| is_subgoal(map.exits(point)));
        let (count, words) =
            (map.subgoal_count(), usize::from(map.width().div_ceil(8)) * usize::from(map.height().div_ceil(8)));
        spend(memory, words * size_of::<Rank>() + count * (size_of::<Point>() + size_of::<Corner>()))?;
        let (mut points, mut ranks) = (try_collect(count, subgoals)?, try_vec(Rank { subgoals: 0, before: 0 }, words)?);
        let spread = |coordinate: u16| Cpu::detect().pdep((coordinate / 8).into(), 0x5555_5555);
        points.sort_unstable_by_key(|&point| (spread(point.x) | spread(point.y) << 1, place(map, point).1));
        for (number, &point) in points.iter().enumerate().rev() {
            let (tile, bit) = place(map, point);
            ranks[tile] = Rank { subgoals: ranks[tile].subgoals | 1 << bit, before: number as Subgoal };
        }
        let mut graph = Self { ranks, points, corners: Vec::new(), edges: Vec::new() };
        graph.corners.try_reserve_exact(count).or(Err(OutOfMemory))?;
        let mut meter = budget.start();
        for number in 0..count {
            meter.tick()?;
            let (from, first, mut result) = (graph.points[number], graph.edges.len(), Ok(()));
            scanner.each_reached(map, from, |point| {
                let extent = Point::new(from.x.abs_diff(point.x), from.y.abs_diff(point.y));
                let edge = Edge { to: graph.number(map, point), extent };
                result = result.and_then(|()| push(&mut graph.edges, edge, memory));
            });
            result?;
            let (own, heading_of) =
                (&mut graph.edges[first..], |edge: &Edge| heading(from, graph.points[edge.to as usize]));
            own.sort_unstable_by_key(|edge| (heading_of(edge), edge.to));
            let offsets = from_fn(|least| own.partition_point(|edge| heading_of(edge) < least) as u16);
            let first_edge = u32::try_from(first).or(Err(OutOfMemory))?;
            graph.corners.push(Corner { exits: map.exits(from), first_edge, offsets });
        }
        Ok(graph)
    }

    /// The number of a cell that is a subgoal.
    #[inline(always)]
    pub(super) fn number(&self, map: &Map, point: Point) -> Subgoal {
        let (tile, bit) = place(map, point);
        self.ranks[tile].before + (self.ranks[tile].subgoals & !(!0 << bit)).count_ones()
    }

    #[inline(always)]
    pub(super) fn point(&self, subgoal: Subgoal) -> Point {
        self.points[subgoal as usize]
    }
}

/// Appends an item, and takes what the list grows by from `memory`.
#[inline(always)]
pub(super) fn push<T>(items: &mut Vec<T>, item: T, memory: &mut usize) -> Result<(), OutOfMemory> {
    if items.len() == items.capacity() {
        let more = items.len() / 2 + 16;
        spend(memory, more * size_of::<T>())?;
        items.try_reserve_exact(more)?;
    }
    items.push(item);
    Ok(())
}

impl Graph for SubgoalGraph {
    type Node = Subgoal;
    /// The subgoal to go to.
    type Move = Subgoal;

    #[inline(always)]
    fn each_edge(&self, from: &Subgoal, visit: impl FnMut(Subgoal, Subgoal, Cost)) {
        self.each_edge_after(from, from, visit);
    }

    #[inline(always)]
    fn each_edge_after(&self, &parent: &Subgoal, &from: &Subgoal, mut visit: impl FnMut(Subgoal, Subgoal, Cost)) {
        let Corner { exits, first_edge, offsets } = &self.corners[from as usize];
        let arrival = heading(self.point(parent), self.point(from));
        let (first, count) = if parent == from { (0, HEADINGS) } else { continuations(arrival, *exits) };
        // The headings may run past north, and go on from the first edge.
        let (all, last) = (usize::from(offsets[HEADINGS]), first + count);
        let end = if last > HEADINGS { all + usize::from(offsets[last - HEADINGS]) } else { offsets[last].into() };
        let own = &self.edges[*first_edge as usize..][..all];
        for place in offsets[first].into()..end {
            let edge = &own[if place < all { place } else { place - all }];
            visit(edge.to, edge.to, edge.extent.octile(Point::new(0, 0)));
        }
    }
}

impl Reversible for SubgoalGraph {
    #[inline(always)]
    fn each_edge_into(&self, to: &Subgoal, mut visit: impl FnMut(Subgoal, Subgoal, Cost)) {
        self.each_edge(to, |_, from, cost| visit(*to, from, cost));
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}

impl Indexed for SubgoalGraph {
    fn node_count(&self) -> usize {
        self.points.len()
    }

    #[inline(always)]
    fn index(&self, &subgoal: &Subgoal) -> usize {
        subgoal as usize
    }

    #[inline(always)]
    fn node(&self, index: usize) -> Subgoal {
        index as Subgoal
    }
}
