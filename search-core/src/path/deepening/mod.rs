//! Iterative-deepening A* and depth-first search (Korf, 1985).

mod search;

use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;
use core::task::Poll;

use self::search::{Expanded, Pause, Search, Waiting};
use super::store::{HashedStore, NoTable, Record, Store};
use super::{Answer, Cost, Graph, Heuristic, Path, Statistics};
use crate::memory_cap::MemoryCap;
use crate::{Budget, Meter, Stop};

/// IDA*: depth-first searches under a rising threshold on the cost plus the estimate (the f-value).
///
/// It finds the same costs as [A*](super::PathFinder::a_star) in memory that grows only with the depth, and does not
/// recurse. It never goes straight back to the node that it came from, but other routes to a node are searched again
/// unless it has a [transposition table](Self::with_table). So it suits puzzles, where routes seldom meet, and not maps.
#[doc(alias("IDA*", "idastar", "iterative deepening"))]
#[derive(Debug)]
pub struct IdaStar<T = NoTable> {
    table: T,
    records: Vec<Record>,
    table_cap: MemoryCap,
    stack_bytes: usize,
    statistics: Statistics,
    /// How often the table has been emptied.
    searches: u32,
}

impl IdaStar {
    /// A search with no transposition table.
    #[must_use]
    pub const fn new() -> Self {
        Self::with(NoTable, 0)
    }
}

impl Default for IdaStar {
    fn default() -> Self {
        Self::new()
    }
}

impl<N: Hash> IdaStar<HashedStore<N>> {
    /// A search that remembers the cheapest route to as many nodes as fit in `bytes`, and follows no other route to them.
    ///
    /// The table holds whole nodes, and keeps the first that it meets, which are those with the largest subtrees. It
    /// grows as it fills, and starts empty for each search.
    #[must_use]
    pub const fn with_table(bytes: usize) -> Self {
        Self::with(HashedStore::new(), bytes)
    }
}

impl<T> IdaStar<T> {
    const fn with(table: T, bytes: usize) -> Self {
        let table_cap = MemoryCap::new(bytes);
        Self {
            table,
            records: Vec::new(),
            table_cap,
            stack_bytes: usize::MAX,
            statistics: Statistics::NONE,
            searches: 0,
        }
    }

    /// Caps the stack at `bytes`, not counting heap that its nodes own. A search that needs more stops with
    /// [`Stop::Memory`].
    #[must_use]
    pub const fn with_memory(mut self, bytes: usize) -> Self {
        self.stack_bytes = bytes;
        self
    }

    /// The work done by the last search over all its iterations, and the bound that it proved.
    #[must_use]
    pub const fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Iterative-deepening depth-first search: [`search`](Self::search) with no heuristic.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::Budget;
    /// use search_core::path::{Answer, IdaStar};
    ///
    /// let (mut search, budget) = (IdaStar::new(), Budget::unlimited());
    /// assert_eq!(search.iddfs(&Corridor, 3, |&cell| cell == 1, &budget).path().unwrap().moves(), [-1, -1]);
    /// assert_eq!(search.iddfs(&Corridor, 3, |&cell| cell == 9, &budget), Answer::Unreachable);
    /// ```
    pub fn iddfs<G: Graph>(
        &mut self,
        graph: &G,
        start: G::Node,
        is_goal: impl FnMut(&G::Node) -> bool,
        budget: &Budget<'_>,
    ) -> Answer<G::Move>
    where
        T: Store<G>,
    {
        self.search(graph, start, is_goal, &|_: &G::Node| Some(0), budget)
    }

    /// Finds a path from `start` to a goal, which is a cheapest one if the heuristic is admissible. Of a node's edges,
    /// the last is tried first.
    ///
    /// On a finite graph it ends, cycles and edges of no cost included, and [`Answer::Unreachable`] is a proof. That
    /// takes a visit to every path without a cycle, unless a table holds the whole graph.
    ///
    /// The budget's depth limits the moves of a path. When the search is stopped, [`Statistics::lower_bound`] is what
    /// it has proved.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::{Answer, IdaStar};
    /// use search_core::{Budget, Stop};
    ///
    /// let (mut search, at_the_end) = (IdaStar::new(), |&cell: &usize| cell == 3);
    /// let estimate = |&cell: &usize| Some(u64::from(cell != 3));
    /// let answer = search.search(&Corridor, 0, at_the_end, &estimate, &Budget::unlimited().depth(2));
    /// assert_eq!((answer, search.statistics().lower_bound), (Answer::Stopped(Stop::Depth), 3));
    /// ```
    pub fn search<G: Graph, H: Heuristic<G>>(
        &mut self,
        graph: &G,
        start: G::Node,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: &H,
        budget: &Budget<'_>,
    ) -> Answer<G::Move>
    where
        T: Store<G>,
    {
        match self.run(&mut self.begin(start, budget), graph, is_goal, heuristic, || false) {
            Poll::Ready(answer) => answer,
            Poll::Pending => Answer::Stopped(Stop::Interrupted),
        }
    }

    /// A [`search`](Self::search) from `start` that [`resume`](Self::resume) runs in slices. `whole` limits all of them
    /// together. Its time starts with the first slice, and runs on between slices.
    pub fn begin<'a, G: Graph, M>(&self, start: G::Node, whole: &Budget<'a>) -> SlicedIdaStar<'a, G, M> {
        SlicedIdaStar {
            start,
            meter: whole.start(),
            max_moves: whole.depth_limit().map_or(usize::MAX, |depth| depth as usize),
            cap: MemoryCap::new(self.stack_bytes),
            waiting: Vec::new(),
            line: Vec::new(),
            iteration: 0,
            queued: 0,
            best: None,
            pause: None,
        }
    }

    /// Goes on with `search` until it has its answer, or `slice` is spent. Each slice expands at least one node, and
    /// together they are exactly the search of one run. Give each the same graph, goal and heuristic.
    ///
    /// Another search in between costs only what the transposition table held. A call after the answer starts again, on
    /// what is left of the whole budget.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use core::task::Poll;
    ///
    /// use search_core::{Budget, IdaStar};
    ///
    /// let (mut ida, to_the_end) = (IdaStar::new(), |&cell: &usize| Some(3 - cell as u64));
    /// let (mut search, slice) = (ida.begin(0, &Budget::unlimited()), Budget::unlimited().nodes(2));
    /// let mut next_slice = || ida.resume(&mut search, &Corridor, |&cell| cell == 3, &to_the_end, &slice);
    /// assert!(next_slice().is_pending());
    /// assert_eq!(next_slice().map(|answer| answer.path().map(|path| path.cost())), Poll::Ready(Some(3)));
    /// ```
    #[doc(alias("pause", "time slice"))]
    pub fn resume<G: Graph, H: Heuristic<G>>(
        &mut self,
        search: &mut SlicedIdaStar<'_, G, H::Memo>,
        graph: &G,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: &H,
        slice: &Budget<'_>,
    ) -> Poll<Answer<G::Move>>
    where
        T: Store<G>,
    {
        search.meter.resume();
        let mut slice = slice.start_slice();
        // A slice is asked after each node whether it has room for the next, so its first is counted here.
        let _ = slice.tick();
        self.run(search, graph, is_goal, heuristic, || slice.tick().is_err())
    }

    #[inline(always)]
    fn run<G: Graph, H: Heuristic<G>>(
        &mut self,
        own: &mut SlicedIdaStar<'_, G, H::Memo>,
        graph: &G,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: &H,
        must_pause: impl FnMut() -> bool,
    ) -> Poll<Answer<G::Move>>
    where
        T: Store<G>,
    {
        let answer = Search { owner: self, own, graph, is_goal, heuristic, must_pause }.deepen();
        (self.statistics.nodes, self.statistics.queued) = (own.meter.nodes(), own.queued);
        if let Some(pause) = &mut own.pause {
            pause.left = (self.searches, self.statistics);
        }
        answer.unwrap_or_else(|stop| Poll::Ready(Answer::Stopped(stop)))
    }
}

/// A search of [`IdaStar`] between its slices, with its stack. `M` is the heuristic's [memo](Heuristic::Memo), which for
/// a closure is `Option<Cost>`. Drop it to cancel the search.
#[must_use]
pub struct SlicedIdaStar<'a, G: Graph, M = Option<Cost>> {
    start: G::Node,
    meter: Meter<'a>,
    max_moves: usize,
    cap: MemoryCap,
    /// The untried children of the nodes of `line`, deepest last.
    waiting: Vec<Waiting<G, M>>,
    /// The route from the start to the node being expanded.
    line: Vec<Expanded<G>>,
    iteration: u32,
    queued: u64,
    /// The cheapest path so far. A threshold above the proven bound may admit a costlier one first.
    best: Option<Path<G::Move>>,
    pause: Option<Pause>,
}

impl<G: Graph, M> fmt::Debug for SlicedIdaStar<'_, G, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlicedIdaStar").field("nodes", &self.meter.nodes()).finish_non_exhaustive()
    }
}
