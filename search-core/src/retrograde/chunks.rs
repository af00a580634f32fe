//! A list that grows a chunk at a time. A `Vec` holds its old and new allocation at once while it grows, which a limit
//! on memory would have to allow for.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use crate::OutOfMemory;
use crate::memory_cap::MemoryCap;

pub(crate) struct Chunks<T> {
    chunks: Vec<Vec<T>>,
    /// A chunk holds `1 << shift` items.
    shift: u32,
    len: usize,
}

impl<T> Chunks<T> {
    /// A list whose chunks are a small part of `memory`.
    pub(crate) fn new(memory: usize) -> Self {
        Self { chunks: Vec::new(), shift: (memory / 64 / size_of::<T>().max(1)).clamp(2, 1024).ilog2(), len: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flatten()
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        let chunk = self.len >> self.shift;
        if chunk == self.chunks.len() {
            self.add_chunk(cap)?;
        }
        self.chunks[chunk].push(item);
        self.len += 1;
        Ok(())
    }

    #[cold]
    fn add_chunk(&mut self, cap: &mut MemoryCap) -> Result<(), OutOfMemory> {
        // The list of chunks doubles, so it takes up to three slots for each while it grows.
        cap.take((size_of::<T>() << self.shift) + 3 * size_of::<Vec<T>>())?;
        if self.chunks.len() == self.chunks.capacity() {
            self.chunks.try_reserve_exact(self.chunks.len().max(1))?;
        }
        let mut chunk = Vec::new();
        chunk.try_reserve_exact(1 << self.shift)?;
        self.chunks.push(chunk);
        Ok(())
    }
}

impl<T> Index<usize> for Chunks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.chunks[index >> self.shift][index & ((1 << self.shift) - 1)]
    }
}

impl<T> IndexMut<usize> for Chunks<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.chunks[index >> self.shift][index & ((1 << self.shift) - 1)]
    }
}
