//! The search tree, in a pool of nodes that never grows.

use alloc::vec::Vec;
use core::ops::Range;

use super::Proven;
use super::estimate::Estimate;
use super::stats::{NodeStats, Stats};
use crate::OutOfMemory;

/// Whether [`Guide::study`](super::Guide::study) has been called for a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Fresh,
    Studied,
    /// The root, when only some of its moves fit the pool: their loss proves nothing.
    Partial,
    /// The root, when the guide has [left out](super::Advice::leave_out_others) moves that may win.
    Restricted,
}

/// A move and the position that it leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node<M> {
    pub(super) mv: Option<M>,
    pub(super) visits: u32,
    pub(super) proven: Option<Proven>,
    /// For a proven node, the length of the proof's longest line, which stops at [`UNKNOWN_PLIES`].
    pub(super) plies: u8,
    pub(super) stage: Stage,
    pub(super) estimate: Option<Estimate>,
    first: u32,
    children: u16,
    /// Only during compaction: the new index of the parent, in its first child.
    parent: u32,
}

/// The length given to a proof that comes from the guide.
pub(super) const UNKNOWN_PLIES: u8 = u8::MAX;
pub(super) const ROOT: usize = 0;
const NO_PARENT: u32 = u32::MAX;

impl<M> Node<M> {
    pub(super) fn new(mv: Option<M>) -> Self {
        Self {
            mv,
            visits: 0,
            proven: None,
            plies: 0,
            stage: Stage::Fresh,
            estimate: None,
            first: 0,
            children: 0,
            parent: NO_PARENT,
        }
    }

    #[inline]
    pub(super) fn children(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.children)
    }

    #[inline]
    pub(super) fn is_leaf(&self) -> bool {
        self.children == 0
    }
}

/// A node's children are adjacent and lie after it, which lets one pass compact the pool in place.
#[derive(Debug)]
pub(super) struct Tree<M> {
    pub(super) nodes: Vec<Node<M>>,
    /// A row for each node.
    pub(super) stats: Stats,
    capacity: usize,
}

impl<M: Copy + Eq> Tree<M> {
    /// A pool within `bytes`, but of at least the root and one move.
    pub(super) fn new(bytes: usize) -> Result<Self, OutOfMemory> {
        let capacity = (bytes / (size_of::<Node<M>>() + Stats::ROW_BYTES)).clamp(2, NO_PARENT as usize);
        let mut nodes = Vec::new();
        nodes.try_reserve_exact(capacity)?;
        let mut tree = Self { nodes, stats: Stats::new(capacity)?, capacity };
        tree.clear();
        Ok(tree)
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.stats.truncate(0);
        self.put(ROOT, (Node::new(None), NodeStats::new(0.0)));
    }

    /// How many children one more node can be given.
    pub(super) fn room(&self) -> usize {
        (self.capacity - self.nodes.len()).min(u16::MAX.into())
    }

    pub(super) fn children(&self, node: usize) -> &[Node<M>] {
        &self.nodes[self.nodes[node].children()]
    }

    /// Makes `fresh` the children of `node`; a move that it has already keeps its statistics and
    /// subtree if it can stay in place. Returns false, and changes nothing, if there is no room.
    pub(super) fn set_children(&mut self, node: usize, fresh: &mut [(Node<M>, NodeStats)]) -> bool {
        let old = self.nodes[node].children();
        if fresh.len() > old.len().max(self.room()) {
            return false;
        }
        let in_place = fresh.len() <= old.len();
        for (child, row) in fresh.iter_mut() {
            if let Some(known) = old.clone().find(|&known| self.nodes[known].mv == child.mv) {
                let children = if in_place { self.nodes[known].children } else { 0 };
                *child = Node { children, ..self.nodes[known] };
                *row = NodeStats { prior: row.prior, ..self.stats.row(known) };
            }
        }
        let first = if in_place { old.start } else { self.nodes.len() };
        (first..).zip(fresh.iter()).for_each(|(place, &child)| self.put(place, child));
        (self.nodes[node].first, self.nodes[node].children) = (first as u32, fresh.len() as u16);
        true
    }

    /// Writes over a node, or adds one at the end.
    #[inline]
    fn put(&mut self, place: usize, (node, row): (Node<M>, NodeStats)) {
        match self.nodes.get_mut(place) {
            Some(old) => *old = node,
            None => self.nodes.push(node),
        }
        self.stats.put(place, row);
    }

    /// Garbage collection: frees about half of the pool by making leaves of the least visited nodes.
    pub(super) fn prune(&mut self) {
        let mut held = [0; u32::BITS as usize + 1];
        for node in &self.nodes {
            held[node.visits.leading_zeros() as usize] += usize::from(node.children);
        }
        let mut kept = 0;
        let fitting = held.iter().take_while(|&&nodes| {
            kept += nodes;
            kept <= self.capacity / 2
        });
        let least_visits = u32::MAX.checked_shr(fitting.count() as u32).unwrap_or(0);
        self.compact(ROOT, least_visits.saturating_add(1));
    }

    /// Makes `root` the root, and frees all but its children and the children of its descendants
    /// that have `least_visits`.
    pub(super) fn compact(&mut self, root: usize, least_visits: u32) {
        self.relocate(root, ROOT, 0);
        let (mut from, mut to) = (root + 1, 1);
        while from < self.nodes.len() {
            let parent = core::mem::replace(&mut self.nodes[from].parent, NO_PARENT);
            if parent == NO_PARENT {
                from += 1;
                continue;
            }
            let parent = &mut self.nodes[parent as usize];
            parent.first = to as u32;
            for _ in 0..parent.children {
                self.relocate(from, to, least_visits);
                (from, to) = (from + 1, to + 1);
            }
        }
        self.nodes.truncate(to);
        self.stats.truncate(to);
    }

    fn relocate(&mut self, from: usize, to: usize, least_visits: u32) {
        let mut node = self.nodes[from];
        if node.visits < least_visits && !node.is_leaf() {
            (node.children, node.stage) = (0, Stage::Fresh);
        }
        if node.is_leaf() {
            node.first = 0;
        } else {
            self.nodes[node.first as usize].parent = to as u32;
        }
        self.put(to, (node, self.stats.row(from)));
    }
}
