//! Fallible growth of vectors under a shared cap.

use alloc::vec::Vec;

use crate::OutOfMemory;

/// The bytes that a workspace may hold, and those that it does.
#[derive(Debug)]
pub struct Allowance {
    limit: usize,
    used: usize,
}

impl Allowance {
    pub(super) const fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    pub(super) const fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    pub(super) const fn used(&self) -> usize {
        self.used
    }

    pub(super) const fn left(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    pub(super) const fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
    }

    pub(super) const fn charge(&mut self, bytes: usize) {
        self.used += bytes;
    }

    /// Makes room for `additional` more items.
    #[inline]
    pub(super) fn reserve<T>(&mut self, items: &mut Vec<T>, additional: usize) -> Result<(), OutOfMemory> {
        if items.capacity() - items.len() >= additional {
            return Ok(());
        }
        self.grow(items, additional)
    }

    /// Lengthens `items` to at least `length` with copies of `filler`.
    pub(super) fn fill<T: Clone>(&mut self, items: &mut Vec<T>, length: usize, filler: T) -> Result<(), OutOfMemory> {
        if items.len() < length {
            self.reserve(items, length - items.len())?;
            items.resize(length, filler);
        }
        Ok(())
    }

    /// Doubles while memory is plentiful. Near the cap, or when the allocator refuses, it takes smaller steps, so that
    /// one vector does not starve the others.
    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, additional: usize) -> Result<(), OutOfMemory> {
        let before = items.capacity();
        let spare = before - items.len();
        let affordable = self.left() / size_of::<T>().max(1);
        let needed = additional - spare;
        if needed > affordable {
            return Err(OutOfMemory);
        }
        let mut step = before.max(16).min(affordable / 4).max(needed);
        while items.try_reserve_exact(spare + step).is_err() {
            if step == needed {
                return Err(OutOfMemory);
            }
            step = (step / 2).max(needed);
        }
        self.charge((items.capacity() - before) * size_of::<T>());
        Ok(())
    }
}
