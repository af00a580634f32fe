//! Iterative-deepening A* and depth-first search (Korf, 1985).

use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;
use core::hint::select_unpredictable;
use core::task::Poll;

use smallvec::SmallVec;

use super::store::{HashedStore, NoTable, Record, Store, UNREACHED};
use super::threshold::Thresholds;
use super::{Answer, Cost, Graph, Heuristic, Path, Statistics};
use crate::memory_cap::MemoryCap;
use crate::{Budget, Cpu, Meter, OutOfMemory, Stop};

/// Each time that this many looks have found no cycle, the gap between looks grows by a node.
const MISSES_PER_SKIP: u64 = 8;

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
    /// together.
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

/// Where a slice ended.
struct Pause {
    thresholds: Thresholds,
    iteration: Iteration,
    /// The [`IdaStar`] as it was left. If it differs, it has served another search.
    left: (u32, Statistics),
}

/// One depth-first search, apart from its stack.
#[derive(Clone, Copy)]
struct Iteration {
    threshold: Cost,
    /// The nodes expanded before it.
    first_node: u64,
    /// Where it is abandoned.
    last_node: u64,
    cutoffs: Cutoffs,
    has_free_edges: bool,
    /// The looks for a cycle since one was found, and the count of nodes taken at which the next is due.
    looks: (u64, u64),
}

/// How a depth-first search ended.
enum End {
    Completed(Cutoffs),
    /// At its last node, or with a path of the proven cost.
    Early,
    Paused(Iteration),
}

/// A node on the route being followed.
struct Expanded<G: Graph> {
    node: G::Node,
    /// The move that led to it, unless it is the start.
    mv: Option<G::Move>,
    cost: Cost,
}

/// A node that was generated and is not yet expanded.
struct Waiting<G: Graph, M> {
    node: G::Node,
    mv: Option<G::Move>,
    cost: Cost,
    memo: M,
    /// Its f-value.
    total: Cost,
    /// The moves from the start.
    depth: usize,
}

/// What an iteration has left out.
#[derive(Clone, Copy)]
struct Cutoffs {
    /// The least f-value above the threshold.
    costly: Cost,
    /// The least f-value of a node beyond the depth limit.
    deep: Cost,
    /// Whether every route that was cut off had a cycle, or was no better than one in the table.
    is_exhaustive: bool,
}

/// One search in progress.
struct Search<'a, 'b, T, G: Graph, F, H: Heuristic<G>, P> {
    owner: &'a mut IdaStar<T>,
    own: &'a mut SlicedIdaStar<'b, G, H::Memo>,
    graph: &'a G,
    is_goal: F,
    heuristic: &'a H,
    must_pause: P,
}

impl<T, G, F, H, P> Search<'_, '_, T, G, F, H, P>
where
    T: Store<G>,
    G: Graph,
    F: FnMut(&G::Node) -> bool,
    H: Heuristic<G>,
    P: FnMut() -> bool,
{
    fn deepen(&mut self) -> Result<Poll<Answer<G::Move>>, Stop> {
        let (owner, pause) = (&mut *self.owner, self.own.pause.take());
        if pause.as_ref().is_none_or(|pause| pause.left != (owner.searches, owner.statistics)) {
            owner.statistics = pause.as_ref().map_or(Statistics::NONE, |pause| pause.left.1);
            owner.searches = owner.searches.wrapping_add(1);
            owner.records.clear();
            owner.table.begin(self.graph, &mut owner.records, &mut owner.table_cap)?;
        }
        let Some(estimate) = self.heuristic.estimate(&self.heuristic.memo(&self.own.start)) else {
            return Ok(Poll::Ready(Answer::Unreachable));
        };
        owner.statistics.lower_bound = owner.statistics.lower_bound.max(estimate);
        let (mut thresholds, mut resumed) =
            pause.map_or((Thresholds::new(estimate), None), |pause| (pause.thresholds, Some(pause.iteration)));
        loop {
            let iteration = resumed.take().map_or_else(|| self.next_iteration(&thresholds, estimate), Ok)?;
            let cutoffs = match Cpu::detect().run(
                #[inline(always)]
                || self.iterate(iteration),
            )? {
                End::Completed(cutoffs) => Some(cutoffs),
                End::Early => None,
                End::Paused(iteration) => {
                    self.own.pause = Some(Pause { thresholds, iteration, left: Default::default() });
                    return Ok(Poll::Pending);
                }
            };
            let lower_bound = &mut self.owner.statistics.lower_bound;
            if let Some(Cutoffs { costly, deep, .. }) = cutoffs {
                let found = self.own.best.as_ref().map_or(UNREACHED, Path::cost);
                *lower_bound = costly.min(deep).min(found).max(*lower_bound);
            }
            let proven = *lower_bound;
            if let Some(path) = self.own.best.take_if(|path| path.cost <= proven) {
                return Ok(Poll::Ready(Answer::Found(path)));
            }
            match cutoffs {
                None => thresholds.abandon(),
                Some(Cutoffs { deep, .. }) if deep != UNREACHED => return Err(Stop::Depth),
                Some(Cutoffs { is_exhaustive: true, .. }) => return Ok(Poll::Ready(Answer::Unreachable)),
                Some(Cutoffs { costly: UNREACHED, .. }) => return Ok(Poll::Ready(Answer::Overflow)),
                Some(_) => thresholds.complete(self.own.meter.nodes() - iteration.first_node, proven),
            }
        }
    }

    /// Stacks the start, whose f-value is `total`.
    fn next_iteration(&mut self, thresholds: &Thresholds, total: Cost) -> Result<Iteration, OutOfMemory> {
        let own = &mut *self.own;
        own.iteration = own.iteration.wrapping_add(1);
        own.waiting.clear();
        own.cap.reserve(&mut own.waiting, 1)?;
        let (node, memo) = (own.start.clone(), self.heuristic.memo(&own.start));
        own.waiting.push(Waiting { node, mv: None, cost: 0, memo, total, depth: 0 });
        Ok(Iteration {
            // A path that is kept costs more than the proven bound, so more than 0.
            threshold: thresholds.next().min(own.best.as_ref().map_or(UNREACHED, |path| path.cost - 1)),
            first_node: own.meter.nodes(),
            last_node: own.meter.nodes().saturating_add(thresholds.allowance()),
            cutoffs: Cutoffs { costly: UNREACHED, deep: UNREACHED, is_exhaustive: true },
            has_free_edges: false,
            looks: (0, 0),
        })
    }

    /// Runs one depth-first search, or the rest of it.
    #[inline(always)]
    fn iterate(&mut self, iteration: Iteration) -> Result<End, Stop> {
        let Iteration { mut threshold, last_node, mut cutoffs, mut has_free_edges, .. } = iteration;
        let (mut misses, mut next_look) = iteration.looks;
        let (owner, own, graph, heuristic) = (&mut *self.owner, &mut *self.own, self.graph, self.heuristic);
        while let Some(Waiting { node, mv, cost, memo, total, depth }) = own.waiting.pop() {
            own.line.truncate(depth);
            own.queued += 1;
            // Looking for cycles costs a pass over the line. It is needed to end the search, which cannot happen
            // once one route is known to go on, and to end an iteration, which only cycles of no cost could prevent.
            // Otherwise it only saves time, so the looks grow further apart until one finds a cycle.
            let is_due = cutoffs.is_exhaustive | (own.queued >= next_look);
            if is_due | has_free_edges {
                let mut ancestors = own.line.iter().rev().take_while(|above| is_due || above.cost == cost);
                if ancestors.any(|above| above.node == node) {
                    (misses, next_look) = (0, 0);
                    continue;
                }
                if is_due {
                    misses += 1;
                    next_look = own.queued + misses / MISSES_PER_SKIP;
                }
            }
            let is_cut_off = (total > threshold) | (depth > own.max_moves);
            if owner.is_transposition(graph, &node, cost, own.iteration, !is_cut_off) {
                continue;
            }
            if is_cut_off {
                if total > threshold {
                    cutoffs.costly = cutoffs.costly.min(total);
                } else {
                    cutoffs.deep = cutoffs.deep.min(total);
                }
                cutoffs.is_exhaustive = false;
                continue;
            }
            if graph.is_left_to_chance(&node) {
                return Err(Stop::Unsupported);
            }
            if (self.is_goal)(&node) {
                own.best = Some(path(&own.line, mv, cost)?);
                if cost <= owner.statistics.lower_bound {
                    return Ok(End::Early);
                }
                threshold = cost - 1;
                continue;
            }
            if own.meter.nodes() >= last_node {
                return Ok(End::Early);
            }
            own.meter.tick()?;

            // While the search may be exhaustive, costly children wait too, to be looked at above.
            let admitted = if cutoffs.is_exhaustive { UNREACHED } else { threshold };
            let (parent, mut has_room) = (own.line.last().map_or(&node, |above| &above.node), true);
            graph.each_edge_after(
                parent,
                &node,
                #[inline(always)]
                |mv, child, step| {
                    if child == *parent {
                        return;
                    }
                    let memo = heuristic.update(&memo, &node, mv, &child);
                    let Some(estimate) = heuristic.estimate(&memo) else { return };
                    let cost = cost.saturating_add(step);
                    let total = cost.saturating_add(estimate);
                    has_free_edges |= step == 0;
                    if own.cap.reserve(&mut own.waiting, 1).is_err() {
                        return has_room = false;
                    }
                    // Whether a child is cut off is as good as random, so it is stacked and dropped without a branch.
                    let (kept, is_admitted) = (own.waiting.len(), total <= admitted);
                    own.waiting.push(Waiting { node: child, mv: Some(mv), cost, memo, total, depth: depth + 1 });
                    own.waiting.truncate(kept + usize::from(is_admitted));
                    cutoffs.costly = cutoffs.costly.min(select_unpredictable(is_admitted, UNREACHED, total));
                },
            );
            has_room.then_some(()).ok_or(Stop::Memory)?;
            own.cap.reserve(&mut own.line, 1)?;
            own.line.push(Expanded { node, mv, cost });
            if (self.must_pause)() {
                let looks = (misses, next_look);
                return Ok(End::Paused(Iteration { threshold, cutoffs, has_free_edges, looks, ..iteration }));
            }
        }
        Ok(End::Completed(cutoffs))
    }
}

impl<T> IdaStar<T> {
    /// Whether the table has a cheaper route to the node, or one as cheap that this iteration has followed.
    #[inline(always)]
    fn is_transposition<G: Graph>(
        &mut self,
        graph: &G,
        node: &G::Node,
        cost: Cost,
        iteration: u32,
        will_follow: bool,
    ) -> bool
    where
        T: Store<G>,
    {
        let Self { table, records, table_cap, .. } = self;
        let Ok(slot) = table.slot(graph, node, records, table_cap) else { return false };
        let record = &mut records[slot as usize];
        if record.cost < cost || (record.cost, record.stamp) == (cost, iteration) {
            return true;
        }
        if will_follow {
            (record.cost, record.stamp) = (cost, iteration);
        }
        false
    }
}

/// The moves of `line`, and then `last`.
fn path<G: Graph>(line: &[Expanded<G>], last: Option<G::Move>, cost: Cost) -> Result<Path<G::Move>, OutOfMemory> {
    let mut moves = SmallVec::new();
    moves.try_reserve_exact(line.len()).or(Err(OutOfMemory))?;
    moves.extend(line.iter().filter_map(|above| above.mv).chain(last));
    Ok(Path { moves, cost })
}
