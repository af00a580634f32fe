//! The main loop of A*: take the best open node, and relax its edges.

use super::PathFinder;
use crate::path::store::{NO_PARENT, Record, Store, UNREACHED};
use crate::path::{Cost, Graph, Statistics};
use crate::{Meter, OutOfMemory, Stop};

/// How the main loop ended.
pub(super) enum End {
    Goal(u32),
    Exhausted,
    Overflow,
    Paused(Pause),
}

/// What a paused search needs beside the workspace.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pause {
    /// The node that was taken from the open list and not expanded.
    slot: u32,
    /// Its f-value.
    total: Cost,
    overflowed: bool,
    /// The workspace as it was left. If it differs, it has served another search.
    pub left: (u32, Statistics),
}

/// One search in progress, which is weighted A* if it `INFLATES` the heuristic.
pub(super) struct Search<'a, S, G, H, const INFLATES: bool> {
    finder: &'a mut PathFinder<S>,
    graph: &'a G,
    heuristic: H,
    /// Whether a path was dropped because its cost did not fit.
    overflowed: bool,
    /// An error met inside the graph's callback, which cannot return one.
    error: Option<OutOfMemory>,
}

impl<'a, G: Graph, S: Store<G>, H: FnMut(&G::Node) -> Option<Cost>, const INFLATES: bool>
    Search<'a, S, G, H, INFLATES>
{
    #[inline(always)]
    pub(super) fn new(finder: &'a mut PathFinder<S>, graph: &'a G, heuristic: H) -> Self {
        Self { finder, graph, heuristic, overflowed: false, error: None }
    }

    /// Empties the workspace.
    #[inline(always)]
    pub(super) fn clear(&mut self) -> Result<(), OutOfMemory> {
        let finder = &mut *self.finder;
        finder.reset();
        finder.inflated.clear();
        finder.store.begin(self.graph, &mut finder.records, &mut finder.cap)?;
        if !INFLATES {
            finder.queue.reset(&mut finder.cap)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn open_start(&mut self, start: &G::Node) {
        self.relax(start, 0, NO_PARENT);
    }

    /// Puts back the node at which the search paused. It is the next to come out of either open list.
    pub(super) fn reopen(&mut self, Pause { slot, total, overflowed, .. }: Pause) -> Result<(), OutOfMemory> {
        let PathFinder { records, queue, inflated, cap, .. } = &mut *self.finder;
        let record = &mut records[slot as usize];
        record.stamp -= 1;
        self.overflowed = overflowed;
        if INFLATES { inflated.push(record.cost, total - record.cost, slot, cap) } else { queue.push(total, slot, cap) }
    }

    /// The main loop.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        mut is_goal: impl FnMut(&G::Node) -> bool,
        meter: &mut Meter<'_>,
        mut must_pause: impl FnMut() -> bool,
    ) -> Result<End, Stop> {
        let graph = self.graph;
        loop {
            if let Some(error) = self.error {
                return Err(error.into());
            }
            let finder = &mut *self.finder;
            let Some((slot, total)) = (if INFLATES {
                finder.inflated.pop()
            } else {
                finder.queue.pop().map(|slot| (slot, finder.queue.floor()))
            }) else {
                return Ok(if self.dropped_a_node() { End::Overflow } else { End::Exhausted });
            };
            let record = &mut finder.records[slot as usize];
            if record.stamp != finder.stamp {
                // A cheaper entry for the same node came out earlier.
                continue;
            }
            record.stamp += 1;
            let (cost, parent) = (record.cost, if record.parent == NO_PARENT { slot } else { record.parent });
            let node = finder.store.node(graph, slot);
            finder.statistics.lower_bound = total;
            if graph.is_left_to_chance(&node) {
                return Err(Stop::Unsupported);
            }
            if is_goal(&node) {
                return Ok(End::Goal(slot));
            }
            if must_pause() {
                if INFLATES {
                    // Its bound takes a pass over the open list, which a slice has no time for.
                    finder.statistics.lower_bound = 0;
                }
                let (overflowed, left) = (self.overflowed, (finder.stamp, finder.statistics));
                return Ok(End::Paused(Pause { slot, total, overflowed, left }));
            }
            meter.tick()?;
            finder.statistics.nodes += 1;
            graph.each_edge_after(
                &finder.store.node(graph, parent),
                &node,
                #[inline(always)]
                |_, next, step| self.relax(&next, cost.saturating_add(step), slot),
            );
        }
    }

    /// Relaxes an edge into `node`, and queues the node if no path so cheap was known.
    #[inline(always)]
    fn relax(&mut self, node: &G::Node, cost: Cost, parent: u32) {
        let finder = &mut *self.finder;
        let slot = match finder.store.slot(self.graph, node, &mut finder.records, &mut finder.cap) {
            Ok(slot) => slot,
            Err(error) => return self.error = Some(error),
        };
        let record = &mut finder.records[slot as usize];
        if (record.stamp < finder.stamp) | (cost < record.cost) {
            *record = Record { cost, parent, stamp: finder.stamp };
            self.open(node, slot, cost);
        }
    }

    /// Whether, with the queue empty, some node that may lead to a goal was left out because its cost overflowed.
    fn dropped_a_node(&mut self) -> bool {
        let finder = &*self.finder;
        self.overflowed
            && (0..).zip(&finder.records).any(|(slot, record)| {
                record.stamp == finder.stamp && (self.heuristic)(&finder.store.node(self.graph, slot)).is_some()
            })
    }

    #[inline(always)]
    fn open(&mut self, node: &G::Node, slot: u32, cost: Cost) {
        let Some(estimate) = (self.heuristic)(node) else { return };
        let finder = &mut *self.finder;
        match cost.saturating_add(estimate) {
            UNREACHED => self.overflowed = true,
            total => {
                finder.statistics.queued += 1;
                let pushed = match INFLATES {
                    true => finder.inflated.push(cost, estimate, slot, &mut finder.cap),
                    false => finder.queue.push(total, slot, &mut finder.cap),
                };
                if let Err(error) = pushed {
                    self.error = Some(error);
                }
            }
        }
    }
}
