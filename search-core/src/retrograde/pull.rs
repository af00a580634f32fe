//! Sweeps that visit a row once: it takes its wins from the messages that it has not heard, and then looks for its own
//! losses, while it is unpacked and in the cache. They need a kernel whose rows read no other row of their tier.
//!
//! The rows go in small batches, the same in every sweep. Threads share a batch, and its messages are posted when it
//! ends. So every row has had a visit, and has heard a message, by the time that its sender writes the next. When the
//! [`Mailbox`] fills sooner than that, the rows that have yet to hear its oldest messages get an extra visit.

use alloc::vec::Vec;

use super::allocation::{collected, reserve_exact, reserved};
use super::mailbox::Mailbox;
use super::notes::Notes;
use super::plan::Pull;
use super::plane::{Buffers, Codec, Plane, View};
use super::sweep::{OnProgress, Sweeper, Worker};
use super::{Kernel, Row, TableError};
use crate::threads::for_each_job;

/// The words of rows for which it pays to start a thread.
const WORDS_FOR_A_THREAD: usize = 1 << 15;

/// What a row's wins have done since it last looked for losses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Since {
    NeverLooked,
    Changed,
    Unchanged,
}

pub(super) struct Puller<'a, K: Kernel> {
    codec: Codec<'a>,
    kernel: &'a K,
    tier: usize,
    pub plane: Plane,
    /// The planes of the other tiers.
    planes: Vec<Option<Plane>>,
    notes: Notes,
    since: Vec<Since>,
    /// The rows, batch by batch, and by number within each.
    order: Vec<usize>,
    mailbox: Mailbox,
    /// A message buffer for each row of a batch.
    outboxes: Vec<Vec<u32>>,
    /// Each has buffers for the row that it visits, beside those for the rows that it reads.
    workers: Vec<(Worker<K::Scratch>, Buffers)>,
}

impl<'a, K: Kernel> Puller<'a, K> {
    /// Takes over from a sweeper that has not swept its own tier.
    pub(super) fn new(mut sweeper: Sweeper<'a, K>, pull: Pull, row_words: usize) -> Result<Self, TableError> {
        let (codec, kernel, tier) = (sweeper.codec, sweeper.kernel, sweeper.tier);
        let (notes, mut order) = sweeper.take_notes_and_order()?;
        order.chunks_mut(pull.batch_rows).for_each(<[usize]>::sort_unstable);
        sweeper.prepare_workers(tier)?;
        let (plane, rows) = (sweeper.take_plane(), codec.tiers()[tier].rows());
        Ok(Self {
            codec,
            kernel,
            tier,
            plane,
            planes: sweeper.planes,
            notes,
            since: collected((0..rows).map(|_| Ok(Since::NeverLooked)))?,
            order,
            mailbox: Mailbox::new(tier, rows, pull.mailbox_words, codec.folding.is_folded())?,
            outboxes: collected((0..pull.batch_rows).map(|_| reserved(kernel.needs(tier).message as u64)))?,
            workers: collected(sweeper.workers.into_iter().map(|worker| Ok((worker, Buffers::new(row_words)?))))?,
        })
    }

    /// The losses found so far.
    pub(super) fn losses(&self) -> u64 {
        self.workers.iter().map(|(worker, _)| worker.losses).sum()
    }

    /// Visits every row that has something to hear or to look at, and says whether any wrote a message.
    pub(super) fn sweep(&mut self, report: &mut OnProgress<'_>) -> Result<bool, TableError> {
        let (posted, batch_rows) = (self.mailbox.posted(), self.outboxes.len());
        let mut due = reserved(batch_rows as u64)?;
        for first in (0..self.order.len()).step_by(batch_rows) {
            let batch = first..self.order.len().min(first + batch_rows);
            let is_due = |&row: &usize| self.since[row] != Since::Unchanged || self.hears_any(row, u64::MAX);
            due.clear();
            due.extend(self.order[batch.clone()].iter().copied().filter(is_due));
            self.visit(&due, true)?;
            for &row in &self.order[batch.clone()] {
                self.mailbox.mark_heard(row);
                self.mailbox.drop_through(row);
            }
            for (slot, &row) in due.iter().enumerate() {
                self.post(row, slot)?;
            }
            report(batch.end as f64 / self.order.len() as f64, &self.plane)?;
        }
        Ok(self.mailbox.posted() > posted)
    }

    fn hears_any(&self, number: usize, end: u64) -> bool {
        let unheard = self.mailbox.unheard(number, end.min(self.mailbox.posted()));
        !unheard.is_empty() && self.kernel.hears_any(Row { tier: self.tier, number }, &unheard)
    }

    fn post(&mut self, row: usize, slot: usize) -> Result<(), TableError> {
        if self.outboxes[slot].len() > self.kernel.needs(self.tier).message {
            return Err(TableError::unsuited("a message is longer than its kernel declared", None));
        }
        while !self.outboxes[slot].is_empty() && !self.mailbox.post(row, &self.outboxes[slot]) {
            let end = self.mailbox.end_of_oldest();
            let mut hearers = Vec::new();
            reserve_exact(&mut hearers, self.order.len())?;
            hearers.extend(self.order.iter().copied().filter(|&row| self.hears_any(row, end)));
            hearers.sort_unstable();
            self.visit(&hearers, false)?;
            hearers.into_iter().for_each(|row| self.mailbox.mark_heard(row));
            self.mailbox.drop_before(end);
        }
        Ok(())
    }

    /// Gives the rows of these ascending numbers their new wins. If `looks`, each then writes its new losses to the
    /// next outbox.
    fn visit(&mut self, numbers: &[usize], looks: bool) -> Result<(), TableError> {
        let Self { codec, kernel, tier, .. } = *self;
        let (planes, mailbox, form) = (&self.planes, &self.mailbox, self.plane.form);
        let mut since = collected(numbers.iter().map(|&number| Ok(self.since[number])))?;
        let mut outboxes = self.outboxes.iter_mut().filter(|_| looks);
        let jobs = (numbers.iter().zip(self.plane.rows.some_rows_mut(numbers.iter().copied())))
            .zip(self.notes.of(numbers.iter().copied()).zip(&mut since))
            .map(|job| (job, outboxes.next()));
        let words = numbers.len().saturating_mul(codec.tiers()[tier].row_words);
        let threads = (words / WORDS_FOR_A_THREAD).clamp(1, self.workers.len());
        for_each_job(
            &mut self.workers[..threads],
            jobs,
            |(worker, own), (((&number, row_mut), (notes, since)), outbox)| {
                let Worker { scratch, buffers, cache, losses, .. } = worker;
                let (row, unheard) = (Row { tier, number }, mailbox.unheard(number, mailbox.posted()));
                let mut found = Ok(0);
                form.edit(codec, (row, row_mut), own, |words| {
                    let changed =
                        kernel.hears_any(row, &unheard) && kernel.find_wins(scratch, row, &unheard, words, notes);
                    if changed && *since == Since::Unchanged {
                        *since = Since::Changed;
                    }
                    if let Some(outbox) = outbox {
                        outbox.clear();
                        if *since != Since::Unchanged {
                            let wins = &mut View { codec, planes, buffers, cache, visited: Some((row, words)) };
                            found = kernel.find_losses(scratch, row, *since == Since::NeverLooked, wins, notes, outbox);
                        }
                        *since = Since::Unchanged;
                    }
                    changed
                })?;
                *losses += found? * codec.folding.weight(row);
                Ok::<_, TableError>(())
            },
        )?;
        numbers.iter().zip(since).for_each(|(&number, since)| self.since[number] = since);
        Ok(())
    }
}
