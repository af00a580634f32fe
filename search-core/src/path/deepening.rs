//! Iterative-deepening A* and depth-first search (Korf, 1985).

use alloc::vec::Vec;
use core::hash::Hash;
use core::hint::select_unpredictable;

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
        Self { table, records: Vec::new(), table_cap, stack_bytes: usize::MAX, statistics: Statistics::NONE }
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
        self.statistics = Statistics::NONE;
        self.records.clear();
        let mut search = Search {
            cap: MemoryCap::new(self.stack_bytes),
            owner: self,
            graph,
            is_goal,
            heuristic,
            meter: budget.start(),
            max_moves: budget.depth_limit().map_or(usize::MAX, |depth| depth as usize),
            waiting: Vec::new(),
            line: Vec::new(),
            iteration: 0,
            queued: 0,
            best: None,
        };
        let answer = search.deepen(&start).unwrap_or_else(Answer::Stopped);
        (self.statistics.nodes, self.statistics.queued) = (search.meter.nodes(), search.queued);
        answer
    }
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

/// What a completed iteration left out.
struct Cutoffs {
    /// The least f-value above the threshold.
    costly: Cost,
    /// The least f-value of a node beyond the depth limit.
    deep: Cost,
    /// Whether every route that was cut off had a cycle, or was no better than one in the table.
    is_exhaustive: bool,
}

/// One search in progress.
struct Search<'a, T, G: Graph, F, H: Heuristic<G>> {
    owner: &'a mut IdaStar<T>,
    graph: &'a G,
    is_goal: F,
    heuristic: &'a H,
    meter: Meter<'a>,
    max_moves: usize,
    cap: MemoryCap,
    /// The untried children of the nodes of `line`, deepest last.
    waiting: Vec<Waiting<G, H::Memo>>,
    /// The route from the start to the node being expanded.
    line: Vec<Expanded<G>>,
    iteration: u32,
    queued: u64,
    /// The cheapest path so far. A threshold above the proven bound may admit a costlier one first.
    best: Option<Path<G::Move>>,
}

impl<T: Store<G>, G: Graph, F: FnMut(&G::Node) -> bool, H: Heuristic<G>> Search<'_, T, G, F, H> {
    fn deepen(&mut self, start: &G::Node) -> Result<Answer<G::Move>, Stop> {
        let owner = &mut *self.owner;
        owner.table.begin(self.graph, &mut owner.records, &mut owner.table_cap)?;
        let Some(estimate) = self.heuristic.estimate(&self.heuristic.memo(start)) else {
            return Ok(Answer::Unreachable);
        };
        self.owner.statistics.lower_bound = estimate;
        let mut thresholds = Thresholds::new(estimate);
        loop {
            self.iteration = self.iteration.wrapping_add(1);
            self.waiting.clear();
            self.cap.reserve(&mut self.waiting, 1)?;
            let (node, memo) = (start.clone(), self.heuristic.memo(start));
            self.waiting.push(Waiting { node, mv: None, cost: 0, memo, total: estimate, depth: 0 });

            let (threshold, before) = (thresholds.next(), self.meter.nodes());
            let last_node = before.saturating_add(thresholds.allowance());
            let cutoffs = Cpu::detect().run(
                #[inline(always)]
                || self.iterate(threshold, last_node),
            )?;
            let lower_bound = &mut self.owner.statistics.lower_bound;
            if let Some(Cutoffs { costly, deep, .. }) = cutoffs {
                let found = self.best.as_ref().map_or(UNREACHED, Path::cost);
                *lower_bound = costly.min(deep).min(found).max(*lower_bound);
            }
            let proven = *lower_bound;
            if let Some(path) = self.best.take_if(|path| path.cost <= proven) {
                return Ok(Answer::Found(path));
            }
            match cutoffs {
                None => thresholds.abandon(),
                Some(Cutoffs { deep, .. }) if deep != UNREACHED => return Err(Stop::Depth),
                Some(Cutoffs { is_exhaustive: true, .. }) => return Ok(Answer::Unreachable),
                Some(Cutoffs { costly: UNREACHED, .. }) => return Ok(Answer::Overflow),
                Some(_) => thresholds.complete(self.meter.nodes() - before, proven),
            }
        }
    }

    /// One depth-first search. It gives `None` if it ends early: at `last_node`, or with a path of the proven cost.
    #[inline(always)]
    fn iterate(&mut self, mut threshold: Cost, last_node: u64) -> Result<Option<Cutoffs>, Stop> {
        // From here on a path costs more than the proven bound, so more than 0.
        threshold = self.best.as_ref().map_or(threshold, |path| threshold.min(path.cost - 1));
        let mut cutoffs = Cutoffs { costly: UNREACHED, deep: UNREACHED, is_exhaustive: true };
        let (mut has_free_edges, mut misses, mut next_look) = (false, 0_u64, 0_u64);
        while let Some(Waiting { node, mv, cost, memo, total, depth }) = self.waiting.pop() {
            self.line.truncate(depth);
            self.queued += 1;
            // Looking for cycles costs a pass over the line. It is needed to end the search, which cannot happen
            // once one route is known to go on, and to end an iteration, which only cycles of no cost could prevent.
            // Otherwise it only saves time, so the looks grow further apart until one finds a cycle.
            let is_due = cutoffs.is_exhaustive | (self.queued >= next_look);
            if is_due | has_free_edges {
                let mut ancestors = self.line.iter().rev().take_while(|above| is_due || above.cost == cost);
                if ancestors.any(|above| above.node == node) {
                    (misses, next_look) = (0, 0);
                    continue;
                }
                if is_due {
                    misses += 1;
                    next_look = self.queued + misses / MISSES_PER_SKIP;
                }
            }
            let is_cut_off = (total > threshold) | (depth > self.max_moves);
            if self.is_transposition(&node, cost, !is_cut_off) {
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
            if self.graph.is_left_to_chance(&node) {
                return Err(Stop::Unsupported);
            }
            if (self.is_goal)(&node) {
                self.best = Some(path(&self.line, mv, cost)?);
                if cost <= self.owner.statistics.lower_bound {
                    return Ok(None);
                }
                threshold = cost - 1;
                continue;
            }
            if self.meter.nodes() >= last_node {
                return Ok(None);
            }
            self.meter.tick()?;

            // While the search may be exhaustive, costly children wait too, to be looked at above.
            let admitted = if cutoffs.is_exhaustive { UNREACHED } else { threshold };
            let (parent, mut has_room) = (self.line.last().map_or(&node, |above| &above.node), true);
            self.graph.each_edge_after(
                parent,
                &node,
                #[inline(always)]
                |mv, child, step| {
                    if child == *parent {
                        return;
                    }
                    let memo = self.heuristic.update(&memo, &node, mv, &child);
                    let Some(estimate) = self.heuristic.estimate(&memo) else { return };
                    let cost = cost.saturating_add(step);
                    let total = cost.saturating_add(estimate);
                    has_free_edges |= step == 0;
                    if self.cap.reserve(&mut self.waiting, 1).is_err() {
                        return has_room = false;
                    }
                    // Whether a child is cut off is as good as random, so it is stacked and dropped without a branch.
                    let (kept, is_admitted) = (self.waiting.len(), total <= admitted);
                    self.waiting.push(Waiting { node: child, mv: Some(mv), cost, memo, total, depth: depth + 1 });
                    self.waiting.truncate(kept + usize::from(is_admitted));
                    cutoffs.costly = cutoffs.costly.min(select_unpredictable(is_admitted, UNREACHED, total));
                },
            );
            has_room.then_some(()).ok_or(Stop::Memory)?;
            self.cap.reserve(&mut self.line, 1)?;
            self.line.push(Expanded { node, mv, cost });
        }
        Ok(Some(cutoffs))
    }

    /// Whether the table has a cheaper route to the node, or one as cheap that this iteration has followed.
    #[inline(always)]
    fn is_transposition(&mut self, node: &G::Node, cost: Cost, will_follow: bool) -> bool {
        let IdaStar { table, records, table_cap, .. } = &mut *self.owner;
        let Ok(slot) = table.slot(self.graph, node, records, table_cap) else { return false };
        let record = &mut records[slot as usize];
        if record.cost < cost || (record.cost, record.stamp) == (cost, self.iteration) {
            return true;
        }
        if will_follow {
            (record.cost, record.stamp) = (cost, self.iteration);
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
