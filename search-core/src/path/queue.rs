//! The open list: a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990) in base 64.
//!
//! Keys never fall below the last one taken (the floor), so an entry goes in the bucket of the highest base-64 digit in
//! which it differs from the floor. Two bit scans find the lowest bucket; unless it holds one key only, it is
//! redistributed against its own minimum. An entry moves at most once a level, and never sifts through a tree.

use alloc::vec::Vec;

use super::Cost;
use crate::OutOfMemory;
use crate::memory_cap::MemoryCap;

const DIGIT_BITS: u32 = 6;
const BASE: usize = 1 << DIGIT_BITS;
const LEVELS: usize = Cost::BITS.div_ceil(DIGIT_BITS) as usize;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: Cost,
    item: u32,
    /// The next entry of the same bucket, or of the free list.
    next: u32,
}

#[derive(Debug)]
pub(super) struct Queue {
    entries: Vec<Entry>,
    free: u32,
    floor: Cost,
    /// The first entry of bucket `level * BASE + digit`.
    heads: Vec<u32>,
    /// For each level, the digits whose bucket holds something.
    digits: [u64; LEVELS],
    /// The levels that hold something.
    levels: u32,
}

impl Queue {
    pub(super) const fn new() -> Self {
        Self { entries: Vec::new(), free: END, floor: 0, heads: Vec::new(), digits: [0; LEVELS], levels: 0 }
    }

    /// Empties the queue; this comes before its first use too.
    pub(super) fn reset(&mut self, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        cap.fill(&mut self.heads, LEVELS * BASE, END)?;
        while let Some((level, digit)) = self.lowest_bucket() {
            self.take_bucket(level, digit);
        }
        self.entries.clear();
        self.free = END;
        self.floor = 0;
        Ok(())
    }

    /// The key of the last item taken.
    pub(super) const fn floor(&self) -> Cost {
        self.floor
    }

    /// Adds `item`. A key below the floor counts as the floor. Ties at the floor go to the newest item, so that A* goes
    /// depth first across a plateau of equal f-values.
    #[cfg_attr(target_arch = "x86_64", inline(always))]
    #[cfg_attr(not(target_arch = "x86_64"), inline)]
    pub(super) fn push(&mut self, key: Cost, item: u32, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        let entry = Entry { key: key.max(self.floor), item, next: END };
        let mut index = self.free;
        if let Some(vacant) = self.entries.get_mut(index as usize) {
            self.free = vacant.next;
            *vacant = entry;
        } else {
            index = u32::try_from(self.entries.len()).ok().filter(|&index| index != END).ok_or(OutOfMemory)?;
            cap.reserve(&mut self.entries, 1)?;
            self.entries.push(entry);
        }
        self.insert(index, entry.key);
        Ok(())
    }

    /// Takes an item of the least key.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let (level, digit) = self.lowest_bucket()?;
        let head = self.heads[level * BASE + digit];
        let Entry { key, next, .. } = self.entries[head as usize];
        self.floor = key;
        let least = if next == END {
            self.take_bucket(level, digit)
        } else if level == 0 {
            self.heads[digit] = next;
            head
        } else {
            let bucket = self.take_bucket(level, digit);
            self.redistribute(bucket)
        };
        let entry = &mut self.entries[least as usize];
        entry.next = self.free;
        self.free = least;
        Some(entry.item)
    }

    /// Raises the floor to the least entry of a bucket, returns that entry and moves the others to lower buckets.
    fn redistribute(&mut self, bucket: u32) -> u32 {
        let (mut least, mut index) = (bucket, bucket);
        while let Some(entry) = self.entries.get(index as usize) {
            if entry.key < self.floor {
                (least, self.floor) = (index, entry.key);
            }
            index = entry.next;
        }
        index = bucket;
        while let Some(&Entry { key, next, .. }) = self.entries.get(index as usize) {
            if index != least {
                self.insert(index, key);
            }
            index = next;
        }
        least
    }

    #[inline]
    fn insert(&mut self, index: u32, key: Cost) {
        let level = ((key ^ self.floor) | 1).ilog2() / DIGIT_BITS;
        let digit = (key >> (level * DIGIT_BITS)) as usize % BASE;
        let head = &mut self.heads[level as usize * BASE + digit];
        self.entries[index as usize].next = core::mem::replace(head, index);
        self.digits[level as usize] |= 1 << digit;
        self.levels |= 1 << level;
    }

    #[inline]
    fn lowest_bucket(&self) -> Option<(usize, usize)> {
        let level = self.levels.trailing_zeros() as usize;
        Some((level, self.digits.get(level)?.trailing_zeros() as usize))
    }

    #[inline]
    fn take_bucket(&mut self, level: usize, digit: usize) -> u32 {
        self.digits[level] &= !(1 << digit);
        self.levels &= !(u32::from(self.digits[level] == 0) << level);
        core::mem::replace(&mut self.heads[level * BASE + digit], END)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::Random;

    #[test]
    fn gives_keys_in_order_at_every_scale() {
        let mut random = Random::new(1);
        let (mut queue, mut cap) = (Queue::new(), MemoryCap::unlimited());
        for scale in 0..64 {
            queue.reset(&mut cap).unwrap();
            let (mut keys, mut waiting) = (Vec::new(), BTreeSet::new());
            for _ in 0..2_000 {
                if random.bits() % 5 < 3 {
                    let key = queue.floor().saturating_add(random.bits() >> scale);
                    queue.push(key, keys.len() as u32, &mut cap).unwrap();
                    waiting.insert((key, keys.len() as u32));
                    keys.push(key);
                } else if let Some(item) = queue.pop() {
                    assert_eq!(keys[item as usize], waiting.first().unwrap().0);
                    assert_eq!(keys[item as usize], queue.floor());
                    assert!(waiting.remove(&(queue.floor(), item)));
                } else {
                    assert!(waiting.is_empty());
                }
            }
        }
    }
}
