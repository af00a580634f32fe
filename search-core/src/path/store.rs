//! Where a search keeps what it knows of each node.

use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::HashTable;

use super::{Cost, Graph, Indexed};
use crate::OutOfMemory;
use crate::hash::hash_of;
use crate::memory_cap::{MemoryCap, insert_reserved};

/// The cost of a node that no path has reached.
pub(super) const UNREACHED: Cost = Cost::MAX;
/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

/// The cheapest known path to a node: its g-value and its parent.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub cost: Cost,
    pub parent: u32,
    /// The even number of the search that wrote the record, plus one once the node is expanded. Records of earlier
    /// searches count as blank, so nothing is cleared between searches.
    pub stamp: u32,
}

impl Record {
    pub const BLANK: Self = Self { cost: UNREACHED, parent: NO_PARENT, stamp: 0 };
}

/// The mapping between nodes and the places of their records.
pub trait Slots<G: Graph> {
    /// Prepares for a search of `graph`.
    fn begin(&mut self, graph: &G, records: &mut Vec<Record>, cap: &mut MemoryCap) -> Result<(), OutOfMemory>;

    /// The place of `node`'s record, which is made if need be.
    fn slot(
        &mut self,
        graph: &G,
        node: &G::Node,
        records: &mut Vec<Record>,
        cap: &mut MemoryCap,
    ) -> Result<u32, OutOfMemory>;

    /// The node whose record is at `slot`.
    fn node(&self, graph: &G, slot: u32) -> G::Node;
}

/// The ways in which a search finds its record of a node of `G`: [`DenseStore`], [`HashedStore`] and [`NoTable`].
/// It cannot be implemented outside this crate.
pub trait Store<G: Graph>: Slots<G> {}

/// An array with a record for every node of an [`Indexed`] graph.
#[derive(Debug)]
#[non_exhaustive]
pub struct DenseStore;

impl<G: Indexed> Store<G> for DenseStore {}

impl<G: Indexed> Slots<G> for DenseStore {
    fn begin(&mut self, graph: &G, records: &mut Vec<Record>, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        cap.fill(records, checked_count(graph)?, Record::BLANK)
    }

    #[inline]
    fn slot(&mut self, graph: &G, node: &G::Node, _: &mut Vec<Record>, _: &mut MemoryCap) -> Result<u32, OutOfMemory> {
        Ok(graph.index(node) as u32)
    }

    #[inline]
    fn node(&self, graph: &G, slot: u32) -> G::Node {
        graph.node(slot as usize)
    }
}

/// The node count of `graph`, if every index fits a `u32` with one value to spare.
pub(super) fn checked_count(graph: &impl Indexed) -> Result<usize, OutOfMemory> {
    Some(graph.node_count()).filter(|&count| count < NO_PARENT as usize).ok_or(OutOfMemory)
}

/// A hash table of the nodes that a search has met, for graphs with no index.
#[derive(Debug)]
pub struct HashedStore<N> {
    nodes: Vec<N>,
    slots: HashTable<u32>,
    /// What the nodes own.
    heap_bytes: usize,
}

impl<N> HashedStore<N> {
    pub(super) const fn new() -> Self {
        Self { nodes: Vec::new(), slots: HashTable::new(), heap_bytes: 0 }
    }
}

impl<G: Graph<Node: Hash>> Store<G> for HashedStore<G::Node> {}

impl<G: Graph<Node: Hash>> Slots<G> for HashedStore<G::Node> {
    fn begin(&mut self, _: &G, _: &mut Vec<Record>, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        cap.refund(core::mem::take(&mut self.heap_bytes));
        self.nodes.clear();
        self.slots.clear();
        Ok(())
    }

    #[inline]
    fn slot(
        &mut self,
        graph: &G,
        node: &G::Node,
        records: &mut Vec<Record>,
        cap: &mut MemoryCap,
    ) -> Result<u32, OutOfMemory> {
        let hash = hash_of(node);
        if let Some(&slot) = self.slots.find(hash, |&slot| self.nodes[slot as usize] == *node) {
            return Ok(slot);
        }
        let count = self.nodes.len();
        let slot = u32::try_from(count).ok().filter(|&slot| slot != NO_PARENT).ok_or(OutOfMemory)?;
        cap.fill(records, count + 1, Record::BLANK)?;
        cap.reserve(&mut self.nodes, 1)?;
        cap.reserve_index(&mut self.slots, |&slot| hash_of(&self.nodes[slot as usize]))?;
        let owned = graph.heap_bytes(node);
        cap.take(owned)?;
        self.heap_bytes += owned;
        self.nodes.push(node.clone());
        insert_reserved(&mut self.slots, hash, slot);
        Ok(slot)
    }

    #[inline]
    fn node(&self, _: &G, slot: u32) -> G::Node {
        self.nodes[slot as usize].clone()
    }
}

/// The store of an [`IdaStar`](super::IdaStar) without a transposition table. It has no room for any node.
#[derive(Debug)]
#[non_exhaustive]
pub struct NoTable;

impl<G: Graph> Store<G> for NoTable {}

impl<G: Graph> Slots<G> for NoTable {
    fn begin(&mut self, _: &G, _: &mut Vec<Record>, _: &mut MemoryCap) -> Result<(), OutOfMemory> {
        Ok(())
    }

    #[inline(always)]
    fn slot(&mut self, _: &G, _: &G::Node, _: &mut Vec<Record>, _: &mut MemoryCap) -> Result<u32, OutOfMemory> {
        Err(OutOfMemory)
    }

    fn node(&self, _: &G, _: u32) -> G::Node {
        unreachable!("no slot was given out")
    }
}
