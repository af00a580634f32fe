//! The iterations of IDA*, each a depth-first search on an explicit stack.

use core::hint::select_unpredictable;
use core::task::Poll;

use smallvec::SmallVec;

use super::{IdaStar, SlicedIdaStar};
use crate::path::store::{Store, UNREACHED};
use crate::path::threshold::Thresholds;
use crate::path::{Answer, Cost, Graph, Heuristic, Path, Statistics};
use crate::{Cpu, OutOfMemory, Stop};

/// Each time that this many looks have found no cycle, the gap between looks grows by a node.
const MISSES_PER_SKIP: u64 = 8;

/// Where a slice ended.
pub(super) struct Pause {
    thresholds: Thresholds,
    iteration: Iteration,
    /// The [`IdaStar`] as it was left. If it differs, it has served another search.
    pub left: (u32, Statistics),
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
pub(super) struct Expanded<G: Graph> {
    node: G::Node,
    /// The move that led to it, unless it is the start.
    mv: Option<G::Move>,
    cost: Cost,
}

/// A node that was generated and is not yet expanded.
pub(super) struct Waiting<G: Graph, M> {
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
pub(super) struct Search<'a, 'b, T, G: Graph, F, H: Heuristic<G>, P> {
    pub owner: &'a mut IdaStar<T>,
    pub own: &'a mut SlicedIdaStar<'b, G, H::Memo>,
    pub graph: &'a G,
    pub is_goal: F,
    pub heuristic: &'a H,
    pub must_pause: P,
}

impl<T, G, F, H, P> Search<'_, '_, T, G, F, H, P>
where
    T: Store<G>,
    G: Graph,
    F: FnMut(&G::Node) -> bool,
    H: Heuristic<G>,
    P: FnMut() -> bool,
{
    pub(super) fn deepen(&mut self) -> Result<Poll<Answer<G::Move>>, Stop> {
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
