//! The builder's graph of positions that keep the claim, with reference counts.
//!
//! A node is *live* while the strategy uses it. A dead one stays until the next garbage collection, since it records
//! that its position keeps the claim and how that was last shown.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashTable;

use crate::hash::GOLDEN;
use crate::memory::filled;
use crate::memory_cap::{MemoryCap, insert_reserved, no_rehash};
use crate::{OutOfMemory, Rules};

/// The target of an edge for which no move has been chosen.
pub(super) const NO_NODE: u32 = u32::MAX;

/// A position with the defender to move, or one in which the claimant has an extra turn. It stands for all that share
/// its key.
pub(super) struct Node<R: Rules> {
    pub(super) state: R::State,
    hash: u32,
    /// Where its edges end. They start at the end of the previous node's.
    edges_end: u32,
    /// The edges of live nodes that lead here, and one more for the root.
    pub(super) references: u32,
    /// Counts up as nodes are finished, and is 0 before. Only a game with cycles needs that order, and it has no garbage,
    /// so garbage collection overwrites it.
    pub(super) finished: u32,
}

/// A reply that does not lose at once, and the node that the claimant's answer leads to.
pub(super) struct Edge<M> {
    /// `None` where it is the claimant's turn already.
    pub(super) reply: Option<M>,
    pub(super) target: u32,
}

/// A node whose edges are being followed. Only those before `next_edge` count as references.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) node: u32,
    pub(super) next_edge: u32,
    /// Whether its proof is large enough to choose its moves by trial builds.
    pub(super) is_large: bool,
}

pub(super) struct Graph<R: Rules> {
    pub(super) nodes: Vec<Node<R>>,
    pub(super) edges: Vec<Edge<R::Move>>,
    /// The current line. It is on the heap, since one that only avoids losing may be as long as the game is large.
    pub(super) line: Vec<Frame>,
    pub(super) live: usize,
    index: HashTable<u32>,
    filter: LiveFilter,
    /// The nodes that [`release`](Self::release) has yet to visit.
    released: Vec<u32>,
    memory: MemoryCap,
}

/// How many live nodes have each hash, modulo its length: a counting Bloom filter. Most look-ups are for a live node and
/// find none, which this shows with one read.
#[derive(Default)]
struct LiveFilter(Vec<u8>);

impl LiveFilter {
    #[inline(always)]
    fn place(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.0.len() as u64) >> 32) as usize
    }

    /// A count that has reached the highest value stays there.
    #[inline(always)]
    fn count(&mut self, hash: u32, change: i8) {
        let place = self.place(hash);
        if self.0[place] != u8::MAX {
            self.0[place] = self.0[place].wrapping_add_signed(change);
        }
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(GOLDEN).rotate_left(25)
}

impl<R: Rules> Graph<R> {
    pub(super) fn new(memory: usize) -> Self {
        let (nodes, edges, line, index, filter, released) = Default::default();
        Self { nodes, edges, line, live: 0, index, filter, released, memory: MemoryCap::new(memory) }
    }

    pub(super) fn bytes(&self) -> usize {
        self.memory.used()
    }

    #[inline(always)]
    pub(super) fn node(&self, node: u32) -> &Node<R> {
        &self.nodes[node as usize]
    }

    #[inline(always)]
    pub(super) fn edges_of(&self, node: u32) -> Range<u32> {
        node.checked_sub(1).map_or(0, |previous| self.node(previous).edges_end)..self.node(node).edges_end
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: u32, is_wanted: impl Fn(&Node<R>) -> bool) -> Option<u32> {
        self.index.find(spread(hash), |&node| self.node(node).hash == hash && is_wanted(self.node(node))).copied()
    }

    #[inline(always)]
    pub(super) fn may_be_live(&self, hash: u32) -> bool {
        self.filter.0.get(self.filter.place(hash)).is_some_and(|&count| count != 0)
    }

    /// Adds a dead node, with an edge for each of `replies`.
    pub(super) fn add(
        &mut self,
        rules: &R,
        (state, hash): (R::State, u32),
        replies: &[Option<R::Move>],
    ) -> Result<u32, OutOfMemory> {
        let node = u32::try_from(self.nodes.len()).ok().filter(|&node| node != NO_NODE).ok_or(OutOfMemory)?;
        let edges_end = u32::try_from(self.edges.len() + replies.len()).or(Err(OutOfMemory))?;
        if self.index.len() == self.index.capacity() {
            self.replace_index(self.index.len() + 1)?;
        }
        self.memory.reserve(&mut self.nodes, 1)?;
        self.memory.reserve(&mut self.edges, replies.len())?;
        self.memory.take(rules.heap_bytes(&state))?;
        self.edges.extend(replies.iter().map(|&reply| Edge { reply, target: NO_NODE }));
        self.nodes.push(Node { state, hash, edges_end, references: 0, finished: 0 });
        insert_reserved(&mut self.index, spread(hash), node);
        Ok(node)
    }

    fn index_bytes(&self) -> usize {
        self.index.allocation_size() + self.filter.0.len()
    }

    /// Makes an index and a filter for `capacity` nodes. Filling them reads the nodes in order, which rehashing would not.
    #[cold]
    fn replace_index(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        const FIRST_BYTES: usize = 64;
        let (before, mut index) = (self.index_bytes(), HashTable::new());
        // They double, and the old ones are kept until that has succeeded.
        if 2 * before.max(FIRST_BYTES) > self.memory.left() {
            return Err(OutOfMemory);
        }
        index.try_reserve(capacity, no_rehash)?;
        (self.filter.0, self.index) = (filled(index.capacity(), || 0)?, index);
        self.memory.charge(self.index_bytes() - before);
        self.fill_index();
        Ok(())
    }

    fn fill_index(&mut self) {
        for (id, node) in (0..).zip(&self.nodes) {
            insert_reserved(&mut self.index, spread(node.hash), id);
            self.filter.count(node.hash, i8::from(node.references != 0));
        }
    }

    /// Sets aside a little of the memory for the line, since dead nodes may take all the rest.
    pub(super) fn reserve_line(&mut self) -> Result<(), OutOfMemory> {
        const MOST_FRAMES: usize = 1024;
        self.memory.reserve(&mut self.line, (self.memory.left() / 32 / size_of::<Frame>()).min(MOST_FRAMES))
    }

    /// Adds a reference to `node`, which joins the line if it was dead.
    #[inline(always)]
    pub(super) fn enter(&mut self, node: u32, is_large: bool) -> Result<(), OutOfMemory> {
        if self.node(node).references == 0 {
            self.memory.reserve(&mut self.line, 1)?;
            self.line.push(Frame { node, next_edge: self.edges_of(node).start, is_large });
            self.nodes[node as usize].finished = 0;
            self.count_live(node, 1);
        }
        self.nodes[node as usize].references += 1;
        Ok(())
    }

    #[inline(always)]
    fn count_live(&mut self, node: u32, change: i8) {
        self.live = self.live.wrapping_add_signed(change.into());
        self.filter.count(self.node(node).hash, change);
    }

    /// Takes a reference from a finished node, and so from all that only it leads to. The graph must be acyclic.
    pub(super) fn release(&mut self, mut node: u32) -> Result<(), OutOfMemory> {
        loop {
            self.nodes[node as usize].references -= 1;
            if self.node(node).references == 0 {
                self.count_live(node, -1);
                let Range { start, end } = self.edges_of(node);
                let edges = &self.edges[start as usize..end as usize];
                // It holds a few nodes for each ply, and a failure here would leave the counts wrong.
                self.released.try_reserve(edges.len())?;
                self.released.extend(edges.iter().map(|edge| edge.target));
            }
            let Some(next) = self.released.pop() else { return Ok(()) };
            node = next;
        }
    }

    /// Undoes the entry of every node on the line after the first `length`.
    pub(super) fn unwind(&mut self, length: usize) -> Result<(), OutOfMemory> {
        // But for the last node, the latest edge leads to the next on the line, which has been undone already.
        let mut undone = 0;
        while self.line.len() > length
            && let Some(Frame { node, next_edge, .. }) = self.line.pop()
        {
            for edge in self.edges_of(node).start..next_edge - undone {
                self.release(self.edges[edge as usize].target)?;
            }
            self.nodes[node as usize].references = 0;
            self.count_live(node, -1);
            undone = 1;
        }
        Ok(())
    }

    /// Removes the dead nodes. The others keep their order.
    pub(super) fn collect_garbage(&mut self, rules: &R) {
        let mut kept = 0;
        for node in &mut self.nodes {
            node.finished = if node.references == 0 { NO_NODE } else { kept };
            kept += u32::from(node.references != 0);
        }
        for index in 0..self.line.len() {
            self.line[index].next_edge -= self.edges_of(self.line[index].node).start;
            self.line[index].node = self.node(self.line[index].node).finished;
        }
        let (mut start, mut edges_end) = (0, 0);
        for index in 0..self.nodes.len() {
            let Node { references, edges_end: end, .. } = self.nodes[index];
            if references == 0 {
                self.memory.refund(rules.heap_bytes(&self.nodes[index].state));
            } else {
                for edge in start..end {
                    let Edge { reply, target } = self.edges[edge as usize];
                    let target = self.nodes.get(target as usize).map_or(NO_NODE, |node| node.finished);
                    self.edges[edges_end as usize] = Edge { reply, target };
                    edges_end += 1;
                }
            }
            (self.nodes[index].edges_end, start) = (edges_end, end);
        }
        self.edges.truncate(edges_end as usize);
        self.nodes.retain(|node| node.references != 0);
        for index in 0..self.line.len() {
            self.line[index].next_edge += self.edges_of(self.line[index].node).start;
        }
        self.index.clear();
        self.filter.0.fill(0);
        self.fill_index();
    }

    /// Frees all but the live nodes and an index of them, which are enough to choose moves by.
    pub(super) fn keep_only_live_nodes(&mut self, rules: &R) -> Result<(), OutOfMemory> {
        let edge_bytes = core::mem::take(&mut self.edges).capacity() * size_of::<Edge<R::Move>>();
        self.memory.refund(edge_bytes);
        if self.live == self.nodes.len() {
            return Ok(());
        }
        self.memory.refund(self.index_bytes());
        (self.index, self.filter) = Default::default();
        let dead = self.nodes.iter().filter(|node| node.references == 0);
        self.memory.refund(dead.map(|node| rules.heap_bytes(&node.state)).sum());
        self.nodes.retain(|node| node.references != 0);
        // `shrink_to_fit` would abort if the allocator refused.
        let mut live = Vec::new();
        if self.memory.reserve(&mut live, self.live).is_ok() {
            live.append(&mut self.nodes);
            self.memory.refund(core::mem::replace(&mut self.nodes, live).capacity() * size_of::<Node<R>>());
        }
        self.replace_index(self.live)
    }
}
