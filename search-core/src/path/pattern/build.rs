//! The backward search that fills a pattern database.
//!
//! It takes the nodes in order of distance, from a list for each distance (Dial, 1969). Where every edge costs 1 that is
//! breadth-first search. Only two bits are kept for each node.

use alloc::vec::Vec;

use super::NO_PATH;
use crate::memory_cap::MemoryCap;
use crate::path::store::checked_count;
use crate::path::{Cost, Indexed, Reversible};
use crate::{Budget, Cpu, OutOfMemory, Stop};

const FARTHEST: u8 = NO_PATH - 1;

/// The node waits in the list being emptied or in the next, so only an edge of no cost can bring it nearer.
const DUE: u8 = 1;
const EXPANDED: u8 = 2;

struct Frontier {
    /// Four nodes' marks to a byte.
    marks: Vec<u8>,
    /// The indices of the waiting nodes, by distance.
    lists: Vec<Vec<u32>>,
    cap: MemoryCap,
}

impl Frontier {
    #[inline(always)]
    fn marks(&self, index: usize) -> u8 {
        self.marks[index / 4] >> (index % 4 * 2)
    }

    #[inline(always)]
    fn mark(&mut self, index: usize, mark: u8) {
        self.marks[index / 4] |= mark << (index % 4 * 2);
    }

    /// Takes note of a node that is `step` beyond one at `distance`.
    #[inline(always)]
    fn reach(&mut self, index: usize, distance: u8, step: Cost) -> Result<(), OutOfMemory> {
        if self.marks(index) & if step == 0 { EXPANDED } else { DUE | EXPANDED } != 0 {
            return Ok(());
        }
        if step <= 1 {
            self.mark(index, DUE);
        }
        let distance = step.saturating_add(distance.into()).min(FARTHEST.into()) as usize;
        self.cap.fill(&mut self.lists, distance + 1, Vec::new())?;
        self.cap.reserve(&mut self.lists[distance], 1)?;
        self.lists[distance].push(index as u32);
        Ok(())
    }
}

/// Lowers each of `entries` to the least distance of the nodes that `entry` gives its number.
pub(super) fn fill<G: Indexed + Reversible>(
    graph: &G,
    goals: impl IntoIterator<Item = G::Node>,
    entries: &mut [u8],
    entry: impl Fn(&G::Node) -> usize,
    memory: usize,
    budget: &Budget<'_>,
) -> Result<(), Stop> {
    let (bytes, mut cap) = (checked_count(graph)?.div_ceil(4), MemoryCap::new(memory));
    cap.take(bytes)?;
    let mut frontier = Frontier { marks: crate::try_vec(0, bytes)?, lists: Vec::new(), cap };
    goals.into_iter().try_for_each(|goal| frontier.reach(graph.index(&goal), 0, 0))?;
    let (mut meter, mut distance) = (budget.start(), 0);
    while let Some(list) = frontier.lists.get_mut(usize::from(distance)) {
        if list.is_empty() {
            distance += 1;
            continue;
        }
        let mut list = core::mem::take(list);
        // Nodes with close indices mostly have neighbours with close indices, so in order they miss the cache less.
        list.sort_unstable();
        Cpu::detect().run(
            #[inline(always)]
            || {
                for &index in &list {
                    let index = index as usize;
                    if frontier.marks(index) & EXPANDED != 0 {
                        continue;
                    }
                    meter.tick()?;
                    frontier.mark(index, EXPANDED);
                    let (node, mut result) = (graph.node(index), Ok(()));
                    let stored = &mut entries[entry(&node)];
                    *stored = distance.min(*stored);
                    graph.each_edge_into(
                        &node,
                        #[inline(always)]
                        |_, source, step| result = result.and(frontier.reach(graph.index(&source), distance, step)),
                    );
                    result?;
                }
                Ok::<(), Stop>(())
            },
        )?;
        frontier.cap.refund(list.capacity() * size_of::<u32>());
    }
    Ok(())
}
