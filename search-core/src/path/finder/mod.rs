//! A* (Hart, Nilsson and Raphael, 1968) and Dijkstra's algorithm (1959).

mod search;
mod sliced;

use alloc::vec::Vec;
use core::hash::Hash;

use smallvec::SmallVec;

use self::search::{End, Search};
pub use self::sliced::SlicedAStar;
use super::inflated::Inflated;
use super::queue::Queue;
use super::store::{DenseStore, HashedStore, NO_PARENT, Record, Store, UNREACHED};
use super::{Answer, Cost, DistanceError, Graph, Indexed, Path, Statistics};
use crate::memory_cap::MemoryCap;
use crate::{Budget, OutOfMemory, Stop};

/// The reusable workspace of A* and Dijkstra's algorithm. No search affects the next, so there is nothing to clear.
///
/// Once it has grown to fit a problem, further searches neither allocate nor clear an array. A path of more than 32
/// moves takes one allocation of its own.
#[derive(Debug)]
#[doc(alias = "astar")]
pub struct PathFinder<S = DenseStore> {
    store: S,
    records: Vec<Record>,
    stamp: u32,
    queue: Queue,
    inflated: Inflated,
    cap: MemoryCap,
    statistics: Statistics,
}

impl PathFinder<DenseStore> {
    /// A workspace for [`Indexed`] graphs, of 16 bytes a node plus the open list.
    #[must_use]
    pub const fn dense() -> Self {
        Self::with_store(DenseStore)
    }

    /// The indices of the nodes that the last search took from its open list, in rising order.
    #[doc(alias("closed list"))]
    pub fn expanded_indices(&self) -> impl Iterator<Item = usize> {
        self.records.iter().enumerate().filter(|(_, record)| record.stamp > self.stamp).map(|(index, _)| index)
    }

    /// Writes the cost from the nearest of `starts` to each node into `costs`, by index.
    pub(super) fn distances_from<G: Indexed>(
        &mut self,
        graph: &G,
        starts: impl IntoIterator<Item = G::Node>,
        costs: &mut [Cost],
    ) -> Result<(), DistanceError> {
        match self.run::<false, G>(graph, starts, |_| false, |_| Some(0), &Budget::unlimited()) {
            Ok(End::Overflow) => return Err(DistanceError::Overflow),
            Err(_) => return Err(OutOfMemory.into()),
            Ok(_) => {}
        }
        for (cost, record) in costs.iter_mut().zip(&self.records) {
            *cost = if record.stamp >= self.stamp { record.cost } else { UNREACHED };
        }
        Ok(())
    }
}

impl<N: Hash> PathFinder<HashedStore<N>> {
    /// A workspace for any graph, even an endless one, that grows with the nodes met.
    #[must_use]
    pub const fn hashed() -> Self {
        Self::with_store(HashedStore::new())
    }
}

impl Default for PathFinder<DenseStore> {
    fn default() -> Self {
        Self::dense()
    }
}

impl<N: Hash> Default for PathFinder<HashedStore<N>> {
    fn default() -> Self {
        Self::hashed()
    }
}

impl<S> PathFinder<S> {
    const fn with_store(store: S) -> Self {
        Self {
            store,
            records: Vec::new(),
            stamp: 0,
            queue: Queue::new(),
            inflated: Inflated::new(),
            cap: MemoryCap::unlimited(),
            statistics: Statistics::NONE,
        }
    }

    /// Caps the workspace at `bytes`. A search that needs more stops with [`Stop::Memory`]. The open list alone takes
    /// 3 KiB.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::{Answer, PathFinder};
    /// use search_core::{Budget, Stop};
    ///
    /// let answer = PathFinder::dense().with_memory(100).dijkstra(&Corridor, 0, |_| false, &Budget::unlimited());
    /// assert_eq!(answer, Answer::Stopped(Stop::Memory));
    /// ```
    #[must_use]
    pub const fn with_memory(mut self, bytes: usize) -> Self {
        self.cap.set_limit(bytes);
        self
    }

    /// The bytes that the workspace holds.
    #[must_use]
    pub const fn bytes_held(&self) -> usize {
        self.cap.used()
    }

    /// The work done by the last search.
    #[must_use]
    pub const fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Finds a cheapest path from `start` to a goal: [`a_star`](Self::a_star) with no heuristic.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::Budget;
    /// use search_core::path::PathFinder;
    ///
    /// let answer = PathFinder::dense().dijkstra(&Corridor, 3, |&cell| cell == 1, &Budget::unlimited());
    /// assert_eq!(answer.path().map(|path| path.moves()), Some(&[-1, -1][..]));
    /// ```
    ///
    /// # Panics
    /// As [`a_star`](Self::a_star).
    #[doc(alias("uniform-cost search"))]
    pub fn dijkstra<G: Graph>(
        &mut self,
        graph: &G,
        start: G::Node,
        is_goal: impl FnMut(&G::Node) -> bool,
        budget: &Budget<'_>,
    ) -> Answer<G::Move>
    where
        S: Store<G>,
    {
        self.a_star(graph, start, is_goal, |_| Some(0), budget)
    }

    /// Finds a path from `start` to a goal, guided by `heuristic`.
    ///
    /// The heuristic estimates the cost from a node to the nearest goal; `None` says that no goal can be reached from
    /// it. The path is a cheapest one if the heuristic is admissible (it never overestimates). If it is also consistent
    /// (it falls by no more than an edge's cost along the edge), no node is expanded twice.
    ///
    /// The budget's limits on nodes and time and its stop flag apply; its depth does not. The search stops with
    /// [`Stop::Memory`] at the memory cap, when an allocation fails, and past 2^32 - 2 nodes; the workspace stays
    /// usable.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::Budget;
    /// use search_core::path::PathFinder;
    ///
    /// let mut finder = PathFinder::dense();
    /// let to_the_end = |&cell: &usize| Some(3 - cell as u64);
    /// let answer = finder.a_star(&Corridor, 1, |&cell| cell == 3, to_the_end, &Budget::unlimited());
    /// assert_eq!((answer.path().map(|path| path.cost()), finder.statistics().nodes), (Some(2), 2));
    /// ```
    ///
    /// # Panics
    /// May panic if the graph gives different edges for the same node, or an index beyond its node count.
    #[doc(alias("A*", "admissible", "shortest path"))]
    pub fn a_star<G: Graph>(
        &mut self,
        graph: &G,
        start: G::Node,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: impl FnMut(&G::Node) -> Option<Cost>,
        budget: &Budget<'_>,
    ) -> Answer<G::Move>
    where
        S: Store<G>,
    {
        let end = self.run::<false, G>(graph, [start], is_goal, heuristic, budget);
        self.answer(graph, end)
    }

    /// Weighted A* (Pohl, 1970): [`a_star`](Self::a_star) with the heuristic multiplied by `percent` / 100. It usually
    /// expands far fewer nodes, for a costlier path.
    ///
    /// With an admissible heuristic the path costs at most `percent` percent of the least possible.
    /// [`Statistics::lower_bound`] is often a closer bound on that least cost. A `percent` below 100 counts as 100.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::Budget;
    /// use search_core::path::PathFinder;
    ///
    /// let (mut finder, to_the_end) = (PathFinder::dense(), |&cell: &usize| Some(3 - cell as u64));
    /// let answer = finder.weighted_a_star(&Corridor, 1, |&cell| cell == 3, to_the_end, 150, &Budget::unlimited());
    /// // The bound shows that this path is a cheapest one.
    /// assert_eq!((answer.path().map(|path| path.cost()), finder.statistics().lower_bound), (Some(2), 2));
    /// ```
    ///
    /// # Panics
    /// As [`a_star`](Self::a_star).
    #[doc(alias("WA*", "bounded suboptimal"))]
    pub fn weighted_a_star<G: Graph>(
        &mut self,
        graph: &G,
        start: G::Node,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: impl FnMut(&G::Node) -> Option<Cost>,
        percent: u32,
        budget: &Budget<'_>,
    ) -> Answer<G::Move>
    where
        S: Store<G>,
    {
        self.inflated.percent = percent.max(100);
        let end = self.run::<true, G>(graph, [start], is_goal, heuristic, budget);
        self.bound_by_open_list();
        self.answer(graph, end)
    }

    /// Some node of a cheapest path is open at its least cost, or was the last that weighted A* took.
    fn bound_by_open_list(&mut self) {
        let is_open = |slot: u32| self.records[slot as usize].stamp == self.stamp;
        let least = &mut self.statistics.lower_bound;
        *least = self.inflated.totals(is_open).fold(*least, Cost::min);
    }

    /// After a search of `graph` that found no path, the node reached that has the least `distance` to the goal, and the
    /// path to it. Of equally near nodes it gives the cheapest to reach.
    ///
    /// After [`Answer::Unreachable`] that is the nearest node that can be reached, by a cheapest path, unless the
    /// heuristic gave `None`: the search goes no further from such a node. After [`Answer::Stopped`] it is the nearest so
    /// far. There is none if the search could not begin, or the path does not fit in memory.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::Budget;
    /// use search_core::path::{Answer, PathFinder};
    ///
    /// let mut finder = PathFinder::hashed();
    /// assert_eq!(finder.dijkstra(&Corridor, 1, |&cell| cell == 9, &Budget::unlimited()), Answer::Unreachable);
    /// let (cell, path) = finder.nearest(&Corridor, |&cell| 9 - cell as u64).unwrap();
    /// assert_eq!((cell, path.moves()), (3, &[1, 1][..]));
    /// ```
    ///
    /// # Panics
    /// May panic if the last search was of another graph.
    #[doc(alias("closest", "partial path"))]
    pub fn nearest<G: Graph>(
        &self,
        graph: &G,
        mut distance: impl FnMut(&G::Node) -> Cost,
    ) -> Option<(G::Node, Path<G::Move>)>
    where
        S: Store<G>,
    {
        let reached =
            (0..).zip(&self.records).filter(|(_, record)| record.stamp >= self.stamp && record.cost != UNREACHED);
        let (slot, _) = reached.min_by_key(|&(slot, record)| (distance(&self.store.node(graph, slot)), record.cost))?;
        Some((self.store.node(graph, slot), self.path_to(graph, slot).ok()?))
    }

    fn answer<G: Graph>(&self, graph: &G, end: Result<End, Stop>) -> Answer<G::Move>
    where
        S: Store<G>,
    {
        match end {
            Ok(End::Goal(slot)) => self.path_to(graph, slot).map_or(Answer::Stopped(Stop::Memory), Answer::Found),
            Ok(End::Exhausted) => Answer::Unreachable,
            Ok(End::Overflow) => Answer::Overflow,
            Ok(End::Paused(_)) => Answer::Stopped(Stop::Interrupted),
            Err(stop) => Answer::Stopped(stop),
        }
    }

    /// Makes every record blank, by moving to a new stamp.
    fn reset(&mut self) {
        if self.stamp >= u32::MAX - 2 {
            self.records.fill(Record::BLANK);
            self.stamp = 0;
        }
        self.stamp += 2;
        self.statistics = Statistics::default();
    }

    fn run<const INFLATES: bool, G: Graph>(
        &mut self,
        graph: &G,
        starts: impl IntoIterator<Item = G::Node>,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: impl FnMut(&G::Node) -> Option<Cost>,
        budget: &Budget<'_>,
    ) -> Result<End, Stop>
    where
        S: Store<G>,
    {
        let mut search = Search::<S, G, _, INFLATES>::new(self, graph, heuristic);
        search.clear()?;
        let mut meter = budget.start();
        for start in starts {
            search.open_start(&start);
        }
        search.expand(is_goal, &mut meter, || false)
    }

    /// Follows the parents back from `goal`. Records hold no moves, so each is looked up again.
    fn path_to<G: Graph>(&self, graph: &G, goal: u32) -> Result<Path<G::Move>, OutOfMemory>
    where
        S: Store<G>,
    {
        let parent_of = |&slot: &u32| Some(self.records[slot as usize].parent).filter(|&parent| parent != NO_PARENT);
        let ancestors = core::iter::successors(parent_of(&goal), parent_of);
        let mut path = Path { moves: SmallVec::new(), cost: 0 };
        path.moves.try_reserve_exact(ancestors.clone().count()).or(Err(OutOfMemory))?;
        let mut child = self.store.node(graph, goal);
        for slot in ancestors {
            let parent = self.store.node(graph, slot);
            let mut cheapest: Option<(G::Move, Cost)> = None;
            // The edge is among those that follow the grandparent, unless the parent has since been reached another way.
            for before in [parent_of(&slot).unwrap_or(slot), slot] {
                graph.each_edge_after(&self.store.node(graph, before), &parent, |mv, next, cost| {
                    if next == child && cheapest.is_none_or(|(_, least)| cost < least) {
                        cheapest = Some((mv, cost));
                    }
                });
                if cheapest.is_some() {
                    break;
                }
            }
            let (mv, cost) = cheapest.expect("a graph gives the same edges each time");
            path.moves.push(mv);
            // This sum is at most the goal's recorded cost, which fits.
            path.cost += cost;
            child = parent;
        }
        path.moves.reverse();
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Line;

    impl Graph for Line {
        type Node = u8;
        type Move = ();

        fn each_edge(&self, &node: &u8, mut visit: impl FnMut((), u8, Cost)) {
            visit((), node.wrapping_add(1), 1);
        }
    }

    #[test]
    fn records_stay_blank_when_the_stamp_wraps() {
        let mut finder = PathFinder::hashed();
        finder.stamp = u32::MAX - 7;
        for start in 0..8 {
            let answer = finder.dijkstra(&Line, start, |&node| node == 20, &Budget::unlimited());
            assert_eq!(answer.path().map(Path::cost), Some(20 - Cost::from(start)));
        }
        assert!(finder.stamp < 20);
    }
}
