//! Tables of the distance from every node to a set of goals.

use alloc::vec::Vec;

use super::graph::Reversed;
use super::store::{UNREACHED, checked_count};
use super::{Cost, DistanceError, Indexed, PathFinder, Reversible};
use crate::OutOfMemory;
use crate::memory_cap::MemoryCap;

/// The distance from each node to the nearest of some goals, found by searching backwards.
///
/// On the graph that it was built for, it is an exact heuristic. Built for a relaxed graph (fewer obstacles, cheaper
/// edges, or part of the state left out), it is a consistent heuristic for the real one: look up the relaxed node that
/// a real node corresponds to.
///
/// It takes 8 bytes a node, and building it visits each edge once, so it has no budget. For distances below 255, a
/// [`PatternDatabase`](super::PatternDatabase) takes one byte.
#[doc(alias("distance map"))]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distances {
    pub(super) costs: Vec<Cost>,
}

impl Distances {
    /// Counts the moves to the nearest goal, whatever they cost. As a heuristic, this needs every edge to cost at least
    /// 1.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::Distances;
    ///
    /// let to_an_end = Distances::breadth_first(&Corridor, [0, 3])?;
    /// assert_eq!([0, 1, 2, 3].map(|cell| to_an_end.get(cell)), [0, 1, 1, 0].map(Some));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the table does not fit in memory, or the graph has more than 2^32 - 2 nodes.
    #[doc(alias("BFS"))]
    pub fn breadth_first<G: Indexed + Reversible>(
        graph: &G,
        goals: impl IntoIterator<Item = G::Node>,
    ) -> Result<Self, OutOfMemory> {
        let mut table = Self::blank(graph)?;
        let mut queue: Vec<u32> = Vec::new();
        MemoryCap::unlimited().reserve(&mut queue, table.costs.len())?;
        let discover = |costs: &mut [Cost], queue: &mut Vec<u32>, node: &G::Node, moves: Cost| {
            let index = graph.index(node);
            if costs[index] == UNREACHED {
                costs[index] = moves;
                queue.push(index as u32);
            }
        };
        for goal in goals {
            discover(&mut table.costs, &mut queue, &goal, 0);
        }
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            let moves = table.costs[index as usize] + 1;
            graph.each_edge_into(&graph.node(index as usize), |_, source, _| {
                discover(&mut table.costs, &mut queue, &source, moves);
            });
            done += 1;
        }
        Ok(table)
    }

    /// Finds the least cost to a goal, by Dijkstra's algorithm.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::Budget;
    /// use search_core::path::{Distances, PathFinder};
    ///
    /// let distances = Distances::weighted(&Corridor, [3])?;
    /// let exact = |&cell: &usize| distances.get(cell);
    /// let answer = PathFinder::dense().a_star(&Corridor, 0, |&cell| cell == 3, exact, &Budget::unlimited());
    /// assert_eq!(answer.path().map(|path| path.cost()), distances.get(0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`breadth_first`](Self::breadth_first), or if a distance is too great for a [`Cost`].
    pub fn weighted<G: Indexed + Reversible>(
        graph: &G,
        goals: impl IntoIterator<Item = G::Node>,
    ) -> Result<Self, DistanceError> {
        Self::weighted_in(&mut PathFinder::dense(), graph, goals)
    }

    pub(super) fn weighted_in<G: Indexed + Reversible>(
        finder: &mut PathFinder,
        graph: &G,
        goals: impl IntoIterator<Item = G::Node>,
    ) -> Result<Self, DistanceError> {
        let mut table = Self::blank(graph)?;
        finder.distances_from(&Reversed(graph), goals, &mut table.costs)?;
        Ok(table)
    }

    fn blank(graph: &impl Indexed) -> Result<Self, OutOfMemory> {
        let mut costs = Vec::new();
        MemoryCap::unlimited().fill(&mut costs, checked_count(graph)?, UNREACHED)?;
        Ok(Self { costs })
    }

    /// The distance from the node numbered `index`, or `None` if it cannot reach a goal.
    ///
    /// # Panics
    /// If `index` is not below the graph's node count.
    #[inline]
    #[must_use]
    pub fn get(&self, index: usize) -> Option<Cost> {
        Some(self.costs[index]).filter(|&cost| cost != UNREACHED)
    }
}
