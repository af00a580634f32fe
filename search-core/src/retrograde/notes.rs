//! The kernel's own state for the rows of a tier.

use alloc::vec::Vec;

use super::TableError;
use super::allocation::zeros;
use crate::memory::ask_for_huge_pages;

/// The default gives every row no notes.
#[derive(Default)]
pub(super) struct Notes {
    notes: Vec<u16>,
    /// For each row and for the end, how many rows before it have notes.
    before: Vec<u32>,
    /// The notes in a row that has them.
    length: usize,
}

impl Notes {
    /// `length` zeros for each of the rows `holders`, of `rows` in all.
    pub(super) fn new(rows: usize, holders: &[usize], length: usize) -> Result<Self, TableError> {
        let mut before: Vec<u32> = zeros(rows as u64 + 1)?;
        holders.iter().for_each(|&row| before[row + 1] = 1);
        (0..rows).for_each(|row| before[row + 1] += before[row]);
        let mut notes = zeros(holders.len() as u64 * length as u64)?;
        ask_for_huge_pages(&mut notes);
        Ok(Self { notes, before, length })
    }

    /// Exclusive access to the notes of the rows of these ascending numbers.
    pub(super) fn of(&mut self, numbers: impl Iterator<Item = usize>) -> impl Iterator<Item = &mut [u16]> {
        let (before, length, all) = (&self.before, self.length, self.notes.len());
        let mut rest = self.notes.as_mut_slice();
        numbers.map(move |number| {
            let [start, end] =
                [number, number + 1].map(|row| before.get(row).map_or(0, |&rows| rows as usize * length));
            let _skipped = rest.split_off_mut(..rest.len() - (all - start));
            rest.split_off_mut(..end - start).unwrap_or_default()
        })
    }
}
