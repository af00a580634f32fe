//! The strongly connected components of a graph (Tarjan, 1972), without recursion.

use alloc::vec::Vec;

use super::graph::{EdgesLeft, Graph};
use crate::Stop;
use crate::memory_cap::MemoryCap;

const UNSEEN: u32 = u32::MAX;
/// Above any rank, so that an edge into a finished component joins nothing.
const DONE: u32 = u32::MAX - 1;

/// A node on the path of the depth-first search.
struct Frame {
    node: u32,
    edges_left: EdgesLeft,
    /// The lowest rank of a node that it is known to reach.
    lowest: u32,
}

/// Visits each component after all those that it leads to. Every node must be reachable from node 0.
///
/// A component's nodes come in postorder, so that only an edge that closes a cycle leads to a later one.
pub(super) fn each_component(
    graph: &Graph,
    cap: &mut MemoryCap,
    mut visit: impl FnMut(&[u32], &mut MemoryCap) -> Result<(), Stop>,
) -> Result<(), Stop> {
    // A node's rank is the number of nodes that were open, or seen but in no component, when it was first seen.
    let (mut ranks, mut open) = (Vec::new(), 0);
    cap.fill(&mut ranks, graph.len(), UNSEEN)?;
    let (mut path, mut left, mut entered) = (Vec::new(), Vec::new(), Some(0));
    loop {
        if let Some(node) = entered.take() {
            cap.reserve(&mut path, 1)?;
            path.push(Frame { node: node as u32, edges_left: graph.edges_left(node), lowest: open });
            (ranks[node], open) = (open, open + 1);
        }
        let Some(frame) = path.last_mut() else { return Ok(()) };
        if let Some(edge) = graph.next_edge(&mut frame.edges_left) {
            let to = edge.to.node();
            entered = (ranks[to] == UNSEEN).then_some(to);
            frame.lowest = frame.lowest.min(ranks[to]);
            continue;
        }
        let (node, lowest) = (frame.node, frame.lowest);
        path.pop();
        cap.reserve(&mut left, 1)?;
        left.push(node);
        if lowest == ranks[node as usize] {
            let first = left.len() - (open - lowest) as usize;
            visit(&left[first..], cap)?;
            left.drain(first..).for_each(|node| ranks[node as usize] = DONE);
            open = lowest;
        } else if let Some(parent) = path.last_mut() {
            parent.lowest = parent.lowest.min(lowest);
        }
    }
}
