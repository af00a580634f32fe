//! The open list of weighted A*. Its keys may fall from one node to the next, which rules out a radix heap.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use super::Cost;
use crate::OutOfMemory;
use crate::memory_cap::MemoryCap;

/// Ordered by its fields in turn, so ties go to the node that is nearer the goal.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The cost plus the inflated estimate, in hundredths.
    key: u128,
    estimate: Cost,
    total: Cost,
    slot: u32,
}

#[derive(Debug)]
pub(super) struct Inflated {
    entries: BinaryHeap<Reverse<Entry>>,
    /// The weight of the estimate.
    pub(super) percent: u32,
}

impl Inflated {
    pub(super) const fn new() -> Self {
        Self { entries: BinaryHeap::new(), percent: 100 }
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }

    /// Adds a node, whose cost and estimate have a sum that fits.
    pub(super) fn push(
        &mut self,
        cost: Cost,
        estimate: Cost,
        slot: u32,
        cap: &mut MemoryCap,
    ) -> Result<(), OutOfMemory> {
        if self.entries.len() == self.entries.capacity() {
            let mut entries = core::mem::take(&mut self.entries).into_vec();
            let grown = cap.reserve(&mut entries, 1);
            self.entries = entries.into();
            grown?;
        }
        let key = u128::from(cost) * 100 + u128::from(estimate) * u128::from(self.percent);
        self.entries.push(Reverse(Entry { key, estimate, total: cost + estimate, slot }));
        Ok(())
    }

    /// Takes a node of the least key, with its cost plus its plain estimate.
    pub(super) fn pop(&mut self) -> Option<(u32, Cost)> {
        self.entries.pop().map(|Reverse(entry)| (entry.slot, entry.total))
    }

    /// The cost plus the plain estimate, for each entry whose node `is_open`.
    pub(super) fn totals(&self, is_open: impl Fn(u32) -> bool) -> impl Iterator<Item = Cost> {
        self.entries.iter().filter(move |Reverse(entry)| is_open(entry.slot)).map(|Reverse(entry)| entry.total)
    }
}
