//! Rows of words that are paged: the first are in memory, and those that do not fit are in a temporary file.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::allocation::{reserved, zeros};
use super::storage::Overflow;
use super::{Storage, TableError};
use crate::memory::ask_for_huge_pages;

/// Rows of fixed lengths that start as zeros.
pub(super) struct PagedRows {
    /// Where each row starts, in words, and where the last ends.
    starts: Vec<u64>,
    resident: Vec<u32>,
    overflow: Option<Box<dyn Overflow>>,
}

impl PagedRows {
    /// Keeps as many rows in memory as fit in `max_bytes` bytes.
    pub(super) fn new(
        lengths: impl ExactSizeIterator<Item = usize>,
        max_bytes: u64,
        storage: &impl Storage,
    ) -> Result<Self, TableError> {
        let mut starts = reserved(lengths.len() as u64 + 1)?;
        starts.push(0);
        let mut total = 0;
        for length in lengths {
            total += length as u64;
            starts.push(total);
        }
        let kept = starts[starts.partition_point(|&start| start <= max_bytes / 4) - 1];
        let overflow = (kept < total).then(|| storage.overflow(4 * (total - kept))).transpose()?;
        let mut resident = zeros(kept)?;
        ask_for_huge_pages(&mut resident);
        Ok(Self { starts, resident, overflow })
    }

    pub(super) fn is_resident(&self) -> bool {
        self.overflow.is_none()
    }

    pub(super) fn lengths(&self) -> impl ExactSizeIterator<Item = usize> {
        self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize)
    }

    pub(super) fn read<'a>(&'a self, row: usize, buffer: &'a mut Vec<u32>) -> Result<&'a [u32], TableError> {
        let (start, end) = (self.starts[row], self.starts[row + 1]);
        let kept = self.resident.len() as u64;
        match &self.overflow {
            Some(file) if end > kept => {
                load(file.as_ref(), 4 * (start - kept), (end - start) as usize, buffer)?;
                Ok(buffer)
            }
            _ => Ok(&self.resident[start as usize..end as usize]),
        }
    }

    /// Exclusive access to the rows of these ascending numbers, so that threads can change different ones at once.
    pub(super) fn some_rows_mut(
        &mut self,
        numbers: impl Iterator<Item = usize> + Send,
    ) -> impl Iterator<Item = RowMut<'_>> + Send {
        let kept = self.resident.len() as u64;
        let mut rest = self.resident.as_mut_slice();
        let (starts, overflow) = (&self.starts, self.overflow.as_deref());
        numbers.map(move |number| {
            let (start, end) = (starts[number], starts[number + 1]);
            let length = (end - start) as usize;
            match overflow {
                Some(file) if end > kept => RowMut::Disk { file, offset: 4 * (start - kept), length },
                _ => {
                    let _skipped = rest.split_off_mut(..rest.len() - (kept - start) as usize);
                    RowMut::Memory(rest.split_off_mut(..length).unwrap_or_default())
                }
            }
        })
    }

    /// The bytes that are on disk.
    pub(super) fn overflow_bytes(&self) -> u64 {
        self.overflow.as_ref().map_or(0, |file| file.size())
    }
}

pub(super) enum RowMut<'a> {
    Memory(&'a mut [u32]),
    Disk { file: &'a dyn Overflow, offset: u64, length: usize },
}

impl RowMut<'_> {
    /// Lets `change` work on the row, and returns its answer: whether there is anything to save.
    pub(super) fn edit(
        self,
        buffer: &mut Vec<u32>,
        change: impl FnOnce(&mut [u32]) -> bool,
    ) -> Result<bool, TableError> {
        match self {
            Self::Memory(words) => Ok(change(words)),
            Self::Disk { file, offset, length } => {
                load(file, offset, length, buffer)?;
                let changed = change(buffer);
                if changed {
                    file.write_at(offset, bytemuck::cast_slice(buffer))?;
                }
                Ok(changed)
            }
        }
    }
}

fn load(file: &dyn Overflow, offset: u64, length: usize, buffer: &mut Vec<u32>) -> Result<(), TableError> {
    buffer.resize(length, 0);
    file.read_at(offset, bytemuck::cast_slice_mut(buffer))
}
