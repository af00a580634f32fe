//! The ALT heuristic: A*, landmarks and the triangle inequality (Goldberg and Harrelson, 2005).

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::graph::Reversed;
use super::store::UNREACHED;
use super::{Cost, DistanceError, Distances, Indexed, PathFinder, Reversible};
use crate::memory_cap::MemoryCap;

/// How many bounds a heuristic consults. More would save few expansions, and each costs a cache miss.
const ACTIVE_BOUNDS: usize = 3;

/// The ALT heuristic: exact distances to and from a few far-apart nodes, which bound the distance between any two.
///
/// By the triangle inequality, a node that is 90 from a landmark is at least 60 from a goal that is 30 from it.
/// Building them costs a full Dijkstra search and 8 bytes a node for each landmark, or twice that on a graph that is
/// not [symmetric](Reversible::is_symmetric), so they pay when one graph is searched many times.
#[doc(alias("ALT", "differential heuristic"))]
#[derive(Clone, Debug)]
pub struct Landmarks {
    towards: Vec<Distances>,
    /// Empty on a symmetric graph, where they would equal `towards`.
    away: Vec<Distances>,
}

/// One use of the triangle inequality, for one goal.
#[derive(Clone, Copy)]
struct Bound<'a> {
    costs: &'a [Cost],
    at_goal: Cost,
    /// Whether `costs` are measured from the landmark rather than to it.
    away: bool,
}

/// The bounds that a heuristic consults.
struct Active<'a>(ArrayVec<Bound<'a>, ACTIVE_BOUNDS>);

impl Active<'_> {
    #[inline(always)]
    fn at(&self, index: usize) -> Option<Cost> {
        Some(self.0.iter().fold(0, |best, bound| bound.at(index).max(best))).filter(|&cost| cost != UNREACHED)
    }
}

impl Bound<'_> {
    /// Makes this the bound for a goal that is reached from each of `exits` at a further cost. A path may take any of
    /// them, so it is the weakest of their bounds.
    #[inline]
    fn aim_at(&mut self, exits: impl Iterator<Item = (usize, Cost)>) {
        let through = exits.map(|(index, further)| match self.costs[index] {
            UNREACHED => UNREACHED,
            cost if self.away => cost.saturating_add(further).min(UNREACHED - 1),
            cost => cost.saturating_sub(further),
        });
        self.at_goal = if self.away { through.fold(UNREACHED, Cost::min) } else { through.fold(0, Cost::max) };
    }

    /// At most the cost from `index` to the goal, which is `UNREACHED` if there is provably no path.
    #[inline]
    fn at(&self, index: usize) -> Cost {
        let here = self.costs[index];
        let (longer, shorter) = if self.away { (self.at_goal, here) } else { (here, self.at_goal) };
        if longer == UNREACHED && shorter != UNREACHED { UNREACHED } else { longer.saturating_sub(shorter) }
    }
}

impl Landmarks {
    /// Places up to `count` landmarks among the nodes that can reach `around`, each as far as possible from the earlier
    /// ones. In other parts of the graph they estimate nothing.
    ///
    /// # Errors
    /// As [`Distances::weighted`].
    pub fn spread<G: Indexed + Reversible>(graph: &G, around: G::Node, count: usize) -> Result<Self, DistanceError> {
        let mut landmarks = Self { towards: Vec::new(), away: Vec::new() };
        if count == 0 {
            return Ok(landmarks);
        }
        let (mut finder, mut cap) = (PathFinder::dense(), MemoryCap::unlimited());
        let mut nearest = Distances::weighted_in(&mut finder, graph, [around])?.costs;
        for placed in 0..count {
            let candidates = nearest.iter().enumerate().filter(|&(_, &cost)| cost != UNREACHED && cost > 0);
            let Some((index, _)) = candidates.max_by_key(|&(_, &cost)| cost) else { break };
            let table = Distances::weighted_in(&mut finder, graph, [graph.node(index)])?;
            for (least, &cost) in nearest.iter_mut().zip(&table.costs) {
                // `around` is no landmark, so the distance to it stops counting at the first one.
                *least = if placed == 0 && cost != UNREACHED { cost } else { cost.min(*least) };
            }
            cap.reserve(&mut landmarks.towards, 1)?;
            landmarks.towards.push(table);
            if !graph.is_symmetric() {
                cap.reserve(&mut landmarks.away, 1)?;
                landmarks.away.push(Distances::weighted_in(&mut finder, &Reversed(graph), [graph.node(index)])?);
            }
        }
        Ok(landmarks)
    }

    /// The number of landmarks.
    #[must_use]
    pub const fn count(&self) -> usize {
        self.towards.len()
    }

    /// A consistent heuristic for paths to `goal`, from the three landmark bounds that are highest at `start`.
    ///
    /// `graph` is the one that the landmarks were built for, or one with the same indices whose edges are fewer or
    /// costlier.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::Landmarks;
    ///
    /// let landmarks = Landmarks::spread(&Corridor, 0, 2)?;
    /// let to_cell_1 = landmarks.heuristic(&Corridor, &3, &1);
    /// assert_eq!([0, 1, 2, 3].map(|cell| to_cell_1(&cell)), [1, 0, 1, 2].map(Some));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// Here or in the heuristic, on a node whose index the landmarks' graph did not have.
    pub fn heuristic<'a, G: Indexed>(
        &'a self,
        graph: &'a G,
        start: &G::Node,
        goal: &G::Node,
    ) -> impl Fn(&G::Node) -> Option<Cost> + use<'a, G> {
        let active = self.choose(graph.index(start), graph.index(goal));
        move |node| active.at(graph.index(node))
    }

    /// A consistent heuristic for paths to a goal that is outside the graph, as in an [`Overlay`](super::Overlay). It
    /// is reached from each node of `exits` at the cost given there.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::Landmarks;
    ///
    /// let landmarks = Landmarks::spread(&Corridor, 0, 2)?;
    /// let estimate = landmarks.heuristic_via(&Corridor, &0, &[(2, 10), (3, 5)]);
    /// assert_eq!([0, 1, 2, 3].map(|cell| estimate(&cell)), [8, 7, 6, 5].map(Some));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// As [`heuristic`](Self::heuristic).
    pub fn heuristic_via<'a, G: Indexed>(
        &'a self,
        graph: &'a G,
        start: &G::Node,
        exits: &[(G::Node, Cost)],
    ) -> impl Fn(&G::Node) -> Option<Cost> + use<'a, G> {
        // One exit stands for them all in the choice, which would otherwise cost more than a short search.
        let nearest = exits.iter().min_by_key(|(_, cost)| cost).map_or(start, |(node, _)| node);
        let mut active = self.choose(graph.index(start), graph.index(nearest));
        for bound in &mut active.0 {
            bound.aim_at(exits.iter().map(|(node, cost)| (graph.index(node), *cost)));
        }
        move |node| active.at(graph.index(node))
    }

    /// The bounds that are highest at `start`.
    fn choose<'a>(&'a self, start: usize, goal: usize) -> Active<'a> {
        let away = if self.away.is_empty() { &self.towards } else { &self.away };
        let (mut active, mut heights) = (ArrayVec::<Bound<'a>, ACTIVE_BOUNDS>::new(), [0; ACTIVE_BOUNDS]);
        let mut lowest = 0;
        for (tables, away) in [(&self.towards, false), (away, true)] {
            for table in tables {
                let bound = Bound { costs: &table.costs, at_goal: table.costs[goal], away };
                let height = bound.at(start);
                if !active.is_full() {
                    heights[active.len()] = height;
                    active.push(bound);
                } else if heights[lowest] < height {
                    (active[lowest], heights[lowest]) = (bound, height);
                } else {
                    continue;
                }
                lowest = (0..ACTIVE_BOUNDS).min_by_key(|&place| heights[place]).unwrap_or(0);
            }
        }
        Active(active)
    }
}
