//! The search stack: a frame for each ply between the root and the current node.

use alloc::vec::Vec;

use super::pause::Paused;
use crate::OutOfMemory;

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame<M> {
    pub hash: u64,
    /// The number of the move that led here.
    pub previous_move: u32,
    /// The killer moves: the last two quiet moves that caused a cutoff at this ply.
    pub killers: [Option<M>; 2],
    /// The length of the principal variation (PV) from here.
    pub pv_len: u8,
}

#[derive(Debug)]
pub(super) struct Stack<M> {
    pub frames: Vec<Frame<M>>,
    /// The triangular PV table: the PV from each ply, in rows as long as `frames`.
    pvs: Vec<M>,
    pub paused: Paused<M>,
}

impl<M: Copy> Stack<M> {
    pub(super) const fn new() -> Self {
        Self { frames: Vec::new(), pvs: Vec::new(), paused: Paused::new() }
    }

    pub(super) fn clear(&mut self) {
        self.frames.clear();
    }

    /// Makes room for a search of `depth` plies, so that the search itself never allocates.
    pub(super) fn reserve(&mut self, depth: usize, filler: M) -> Result<(), OutOfMemory> {
        let rows = depth + 1;
        self.pvs.clear();
        self.pvs.try_reserve(rows * rows)?;
        self.frames.try_reserve(rows.saturating_sub(self.frames.len()))?;
        self.pvs.resize(rows * rows, filler);
        self.frames.resize(rows, Frame { hash: 0, previous_move: 0, killers: [None; 2], pv_len: 0 });
        Ok(())
    }

    /// Sets the PV of `ply` to `mv` followed by the PV of the next ply.
    pub(super) fn update_pv(&mut self, ply: usize, mv: M) {
        let rest = self.frames[ply + 1].pv_len;
        let (row, next_row) = (ply * self.frames.len(), (ply + 1) * self.frames.len());
        self.pvs[row] = mv;
        self.pvs.copy_within(next_row..next_row + usize::from(rest), row + 1);
        self.frames[ply].pv_len = rest + 1;
    }

    pub(super) fn pv(&self) -> &[M] {
        &self.pvs[..usize::from(self.frames[0].pv_len)]
    }
}

/// The hashes of the game's earlier positions, behind a one-hash Bloom filter that spares most nodes a scan of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameHistory<'a> {
    hashes: &'a [u64],
    filter: [u32; 32],
}

impl<'a> GameHistory<'a> {
    pub(super) fn new(hashes: &'a [u64]) -> Self {
        let mut filter = [0; 32];
        for &hash in hashes {
            filter[hash as usize / 32 % 32] |= 1 << (hash % 32);
        }
        Self { hashes, filter }
    }

    #[inline]
    pub(super) fn contains(&self, hash: u64) -> bool {
        self.filter[hash as usize / 32 % 32] >> (hash % 32) & 1 != 0 && self.hashes.contains(&hash)
    }
}
