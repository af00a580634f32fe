//! What the search keeps for each ply between the root and the current node.

use alloc::vec::Vec;

use crate::OutOfMemory;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ply<M> {
    pub hash: u64,
    /// The number of the move that led here.
    pub arrived_by: u32,
    /// The last two quiet moves that refuted something at this ply.
    pub killers: [Option<M>; 2],
    /// The length of the best line from here.
    pub line_len: u8,
}

#[derive(Debug)]
pub(super) struct Trail<M> {
    pub plies: Vec<Ply<M>>,
    /// The best line from each ply, in rows as long as `plies`.
    lines: Vec<M>,
}

impl<M: Copy> Trail<M> {
    pub(super) const fn new() -> Self {
        Self { plies: Vec::new(), lines: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.plies.clear();
    }

    /// Makes room for a search of `depth` plies, so that the search itself never allocates.
    pub(super) fn make_room(&mut self, depth: usize, filler: M) -> Result<(), OutOfMemory> {
        let rows = depth + 1;
        self.lines.clear();
        self.lines.try_reserve(rows * rows)?;
        self.plies.try_reserve(rows.saturating_sub(self.plies.len()))?;
        self.lines.resize(rows * rows, filler);
        self.plies.resize(rows, Ply { hash: 0, arrived_by: 0, killers: [None; 2], line_len: 0 });
        Ok(())
    }

    /// Makes `mv`, followed by the best line from the next ply, the best line from `ply`.
    pub(super) fn extend_line(&mut self, ply: usize, mv: M) {
        let rest = self.plies[ply + 1].line_len;
        let (row, next_row) = (ply * self.plies.len(), (ply + 1) * self.plies.len());
        self.lines[row] = mv;
        self.lines.copy_within(next_row..next_row + usize::from(rest), row + 1);
        self.plies[ply].line_len = rest + 1;
    }

    pub(super) fn root_line(&self) -> &[M] {
        &self.lines[..usize::from(self.plies[0].line_len)]
    }
}

/// The hashes of a game's earlier positions, behind a filter that spares most nodes a walk through them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Earlier<'a> {
    hashes: &'a [u64],
    filter: [u32; 32],
}

impl<'a> Earlier<'a> {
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
