//! The cache of decoded blocks, which threads read without a lock.
//!
//! Blocks lie end to end in a ring buffer, where a new one evicts the oldest. Each row has a seqlock: a reader writes
//! nothing, and drops what it read if the row's version changed meanwhile. One thread at a time adds a block; another
//! that finds the lock taken leaves its block uncached.

use alloc::vec::Vec;
use core::fmt;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, fence};

use super::allocation::reserved;
use crate::memory::ask_for_huge_pages;

/// The words before a block in the ring: its row, and its length.
pub(super) const HEADER: usize = 2;

#[derive(Default)]
pub(super) struct Cache {
    ring: Vec<AtomicU32>,
    rows: Vec<Slot>,
    writer: Writer,
}

#[derive(Default)]
struct Slot {
    /// Odd while the row's block is in the ring.
    version: AtomicU32,
    start: AtomicU32,
}

#[derive(Default)]
struct Writer {
    busy: AtomicBool,
    #[cfg(not(target_has_atomic = "8"))]
    last_caller: AtomicUsize,
    /// Where the next block goes.
    next: AtomicUsize,
    /// The blocks that are left of the previous lap lie in `oldest..lap_end`.
    oldest: AtomicUsize,
    lap_end: AtomicUsize,
}

impl Writer {
    #[cfg(target_has_atomic = "8")]
    fn try_lock(&self) -> bool {
        !self.busy.swap(true, Acquire)
    }

    /// Lamport's splitter, for processors without compare-and-swap. Callers that collide may all lose, and the cache
    /// then keeps the blocks that it has.
    #[cfg(not(target_has_atomic = "8"))]
    fn try_lock(&self) -> bool {
        use core::sync::atomic::Ordering::SeqCst;
        let on_this_stack = 0_u8;
        let caller = (&raw const on_this_stack).addr();
        self.last_caller.store(caller, SeqCst);
        !self.busy.load(SeqCst) && {
            self.busy.store(true, SeqCst);
            self.last_caller.load(SeqCst) == caller
        }
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("words", &self.ring.len()).finish_non_exhaustive()
    }
}

impl Cache {
    /// A cache of `words` for blocks of `rows` rows, or as much smaller as the allocator demands.
    pub(super) fn new(rows: u64, words: u64) -> Self {
        let Some(mut slots) = reserved(rows).ok().filter(|_| u32::try_from(rows).is_ok()) else {
            return Self::default();
        };
        slots.resize_with(rows as usize, Slot::default);
        let mut sizes = (0..u32::BITS).map(|halvings| words.min(u32::MAX.into()) >> halvings);
        let mut ring = sizes.find_map(zeroed).unwrap_or_default();
        ask_for_huge_pages(&mut ring);
        Self { ring, rows: slots, writer: Writer::default() }
    }

    /// What `read` makes of the block of `row`, if that is here. It is given the ring from the block's start on, and
    /// must not panic on arbitrary words.
    #[inline(always)]
    pub(super) fn get<T>(&self, row: usize, read: impl FnOnce(&[AtomicU32]) -> T) -> Option<T> {
        let slot = self.rows.get(row)?;
        let version = slot.version.load(Acquire);
        if version.is_multiple_of(2) {
            return None;
        }
        let found = read(self.ring.get(slot.start.load(Relaxed) as usize..)?);
        fence(Acquire);
        (slot.version.load(Relaxed) == version).then_some(found)
    }

    pub(super) fn put(&self, row: usize, block: &[u32]) {
        let length = HEADER + block.len();
        if length > self.ring.len() || !self.writer.try_lock() {
            return;
        }
        let slot = &self.rows[row];
        let version = slot.version.load(Relaxed);
        if version.is_multiple_of(2) {
            let start = self.evict_for(length);
            // A reader that sees any of the new words must also see the evictions.
            fence(Release);
            let words = [row as u32, block.len() as u32].into_iter().chain(block.iter().copied());
            self.ring[start..].iter().zip(words).for_each(|(cell, word)| cell.store(word, Relaxed));
            slot.start.store((start + HEADER) as u32, Relaxed);
            slot.version.store(version.wrapping_add(1), Release);
        }
        self.writer.busy.store(false, Release);
    }

    /// Evicts the blocks that are in the way of `length` words, and says where those go.
    fn evict_for(&self, length: usize) -> usize {
        let Writer { next, oldest, lap_end, .. } = &self.writer;
        let mut start = next.load(Relaxed);
        if length > self.ring.len() - start {
            self.evict_before(self.ring.len());
            oldest.store(0, Relaxed);
            lap_end.store(start, Relaxed);
            start = 0;
        }
        self.evict_before(start + length);
        next.store(start + length, Relaxed);
        start
    }

    fn evict_before(&self, end: usize) {
        let mut oldest = self.writer.oldest.load(Relaxed);
        while oldest < end.min(self.writer.lap_end.load(Relaxed)) {
            let [row, length] = [oldest, oldest + 1].map(|at| self.ring[at].load(Relaxed) as usize);
            let version = &self.rows[row].version;
            version.store(version.load(Relaxed).wrapping_add(1), Relaxed);
            oldest += HEADER + length;
        }
        self.writer.oldest.store(oldest, Relaxed);
    }
}

/// Pages that cost nothing until they are touched.
#[cfg(target_has_atomic = "32")]
fn zeroed(words: u64) -> Option<Vec<AtomicU32>> {
    super::allocation::zeros(words).ok()
}

/// `bytemuck` knows atomics only where they have compare-and-swap.
#[cfg(not(target_has_atomic = "32"))]
fn zeroed(words: u64) -> Option<Vec<AtomicU32>> {
    crate::memory::filled(words.try_into().ok()?, AtomicU32::default).ok()
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn readers_get_whole_blocks_while_others_evict_them() {
        let block = |row: usize| alloc::vec![row as u32 + 100; 1 + row % 13];
        let cache = Cache::new(40, 100);
        let work = |seed| {
            let (mut random, mut hits) = (Random::new(seed), 0);
            for _ in 0..50_000 {
                let row = random.below(40) as usize;
                let expected = block(row);
                let read = |words: &[AtomicU32]| {
                    words.iter().map(|word| word.load(Relaxed)).zip(&expected).all(|(a, &b)| a == b)
                };
                match cache.get(row, read) {
                    Some(whole) => hits += u32::from(whole.then_some(true).expect("a hit is the row's own block")),
                    None => cache.put(row, &expected),
                }
            }
            assert!(hits > 5_000, "{hits}");
        };
        std::thread::scope(|scope| (0..4).for_each(|seed| drop(scope.spawn(move || work(seed)))));
    }
}
