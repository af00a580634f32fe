//! Alternates a kernel's two steps over the rows of a tier.
//!
//! A sweep is one pass over the rows, and goes in batches of two phases. First every plane is read-only, and threads
//! write the losses that they find to their message buffers until those are full. Then the messages are read-only, and
//! each row that they concern takes its new wins. So no row needs a lock, and a row on disk is fetched at most once for
//! a batch.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

use super::allocation::{check_available, collected, push, reserved, zeros};
use super::kernel::Folds;
use super::notes::Notes;
use super::plan::JobLayout;
use super::plane::{Buffers, Codec, Plane, RowCache, View};
use super::{Kernel, Losses, Row, TableError};
use crate::memory::ask_for_huge_pages;
use crate::threads::{for_each_job, take_jobs_while};

/// Told the part of a sweep that has been made, and shown the tier's plane. An error stops the build.
pub(super) type OnProgress<'a> = dyn FnMut(f64, &Plane) -> Result<(), TableError> + 'a;

const HAS_PLANE: &str = "a job allocates its own planes before it sweeps";

/// What is done with the losses that a sweep finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delivery {
    /// They give wins, which the rest of the sweep sees.
    Wins,
    /// They give wins of the next level, which wait in a plane of their own.
    NextLevel,
    /// They are marked in the plane as settled.
    MarkLosses,
}

pub(super) struct Worker<S> {
    pub scratch: S,
    pub buffers: Buffers,
    pub cache: RowCache,
    /// The message buffer: what its rows have reported in this batch.
    outbox: Vec<u32>,
    /// The rows that wrote to `outbox`, and where.
    spans: Vec<(usize, Range<usize>)>,
    pub losses: u64,
    changed: Vec<usize>,
}

/// The messages of one batch.
struct BatchMessages<'a> {
    tier: usize,
    is_folded: bool,
    /// By row.
    messages: Vec<&'a [u32]>,
}

impl Losses for BatchMessages<'_> {
    fn of(&self, row: Row) -> &[u32] {
        match self.messages.get(row.number) {
            Some(message) if row.tier == self.tier => message,
            _ => &[],
        }
    }

    fn is_folded(&self) -> bool {
        self.is_folded
    }
}

/// What is kept for each row of one tier from sweep to sweep.
#[derive(Default)]
struct RowStates {
    /// The kernel's own state.
    notes: Notes,
    /// The batch in which each row last looked for losses; 0 for none.
    scanned_at: Vec<u64>,
    /// The rows that look for losses, in the kernel's order.
    order: Vec<usize>,
}

pub(super) struct Sweeper<'a, K: Kernel> {
    pub codec: Codec<'a>,
    pub kernel: &'a K,
    pub tier: usize,
    pub planes: Vec<Option<Plane>>,
    /// For [`Delivery::NextLevel`]: the tier's wins, with those of the next level added.
    pub next: Option<Plane>,
    /// The batch in which each row of the tier last changed.
    changed_at: Vec<u64>,
    batch: u64,
    row_states: Vec<RowStates>,
    pub workers: Vec<Worker<K::Scratch>>,
    outbox_words: usize,
    /// Whether the kernel has been called, and so has made its scratch.
    has_scratch: bool,
}

impl<'a, K: Kernel> Sweeper<'a, K> {
    pub(super) fn new(
        codec: Codec<'a>,
        kernel: &'a K,
        tier: usize,
        planes: Vec<Option<Plane>>,
        layout: &JobLayout,
    ) -> Result<Self, TableError> {
        let worker = |_| {
            let (scratch, buffers, cache) =
                (K::Scratch::default(), Buffers::new(layout.row_words)?, RowCache::default());
            Ok(Worker {
                scratch,
                buffers,
                cache,
                outbox: Vec::new(),
                spans: Vec::new(),
                losses: 0,
                changed: Vec::new(),
            })
        };
        Ok(Self {
            codec,
            kernel,
            tier,
            next: None,
            changed_at: zeros(codec.tiers()[tier].rows() as u64)?,
            batch: 0,
            row_states: collected(planes.iter().map(|_| Ok(RowStates::default())))?,
            planes,
            workers: collected((0..layout.threads).map(worker))?,
            outbox_words: layout.outbox_words,
            has_scratch: false,
        })
    }

    /// A timestamp after every change so far, and before any to come.
    pub(super) fn now(&mut self) -> u64 {
        self.batch += 1;
        self.batch
    }

    /// Which rows of the tier have changed since `moment`.
    pub(super) fn changed_since(&self, moment: u64) -> Result<Vec<bool>, TableError> {
        collected(self.changed_at.iter().map(|&batch| Ok(batch >= moment)))
    }

    /// Has the rows that read a changed row look again in the next sweep.
    pub(super) fn touch(&mut self, changed: &[bool]) {
        let now = self.now();
        self.changed_at.iter_mut().zip(changed).filter(|&(_, &changed)| changed).for_each(|(batch, _)| *batch = now);
    }

    /// Has the rows of `source` look for losses, and delivers those. Returns how many there were.
    ///
    /// A row is skipped if nothing that it reads in its tier has changed, unless `every_row` is set.
    pub(super) fn sweep(
        &mut self,
        source: usize,
        every_row: bool,
        delivery: Delivery,
        report: &mut OnProgress<'_>,
    ) -> Result<u64, TableError> {
        self.allocate_row_states(source)?;
        if delivery != Delivery::MarkLosses {
            self.allocate_row_states(self.tier)?;
        }
        let rows = self.row_states[source].order.len();
        let mut first = 0;
        while first < rows {
            self.now();
            let end = self.find_losses(source, first, every_row, delivery != Delivery::Wins)?;
            self.deliver(source, delivery)?;
            first = end;
            report(end as f64 / rows as f64, self.planes[self.tier].as_ref().expect(HAS_PLANE))?;
        }
        Ok(self.workers.iter_mut().map(|worker| take(&mut worker.losses)).sum())
    }

    pub(super) fn take_plane(&mut self) -> Plane {
        self.planes[self.tier].take().expect(HAS_PLANE)
    }

    /// Frees the message buffers, the notes of other tiers' rows, and the planes of the other tiers but `wanted`.
    pub(super) fn release_all_but(&mut self, wanted: &[usize]) {
        self.workers.iter_mut().for_each(|worker| worker.outbox = Vec::new());
        for tier in (0..self.planes.len()).filter(|&tier| tier != self.tier) {
            self.row_states[tier] = RowStates::default();
            self.planes[tier].take_if(|_| !wanted.contains(&tier));
        }
    }

    /// The notes of the tier's own rows, and the order in which they are swept.
    pub(super) fn take_notes_and_order(&mut self) -> Result<(Notes, Vec<usize>), TableError> {
        self.allocate_row_states(self.tier)?;
        let RowStates { notes, order, .. } = take(&mut self.row_states[self.tier]);
        Ok((notes, order))
    }

    /// Empties the threads' caches before the rows of `tier` look for losses.
    pub(super) fn prepare_workers(&mut self, tier: usize) -> Result<(), TableError> {
        let in_use = self.codec.tiers().iter().zip(&self.planes).filter(|(_, plane)| plane.is_some());
        let cached_rows = RowCache::rows(in_use.map(|(tier, _)| tier));
        self.workers.iter_mut().try_for_each(|worker| worker.cache.reset(cached_rows))?;
        if !core::mem::replace(&mut self.has_scratch, true) {
            check_available(self.kernel.needs(tier).thread_bytes.saturating_mul(self.workers.len() as u64))?;
        }
        Ok(())
    }

    fn folds_messages(&self, tier: usize) -> bool {
        self.codec.folding.is_folded() && self.kernel.needs(tier).folds == Folds::WinsAndMessages
    }

    fn notes(&self, tier: usize) -> usize {
        self.kernel.needs(tier).notes
    }

    fn allocate_row_states(&mut self, tier: usize) -> Result<(), TableError> {
        if self.row_states[tier].scanned_at.is_empty() {
            let (rows, folds) = (self.codec.tiers()[tier].rows(), self.folds_messages(tier));
            let looking = (0..rows).map(|number| Row { tier, number });
            let looking = looking.filter(|&row| !folds || self.codec.folding.keeps(row));
            let mut keyed = reserved(rows as u64)?;
            keyed.extend(looking.map(|row| (self.kernel.order(row), row.number)));
            keyed.sort_unstable();
            let order = collected(keyed.into_iter().map(|(_, number)| Ok(number)))?;
            let notes = Notes::new(rows, &order, self.notes(tier))?;
            self.row_states[tier] = RowStates { notes, scanned_at: zeros(rows as u64)?, order };
        }
        Ok(())
    }

    /// Looks for losses from the `first` row of the order on, until the message buffers are full. Returns where to go on.
    fn find_losses(
        &mut self,
        tier: usize,
        first: usize,
        every_row: bool,
        from_scratch: bool,
    ) -> Result<usize, TableError> {
        let Self { codec, kernel, batch, outbox_words, .. } = *self;
        let (needs, folds) = (kernel.needs(tier), self.folds_messages(tier));
        for worker in &mut self.workers {
            worker.spans.clear();
            worker.outbox.clear();
            let capacity = outbox_words + needs.message;
            if worker.outbox.capacity() < capacity {
                worker.outbox = Vec::new();
                worker.outbox = reserved(capacity as u64)?;
                ask_for_huge_pages(worker.outbox.spare_capacity_mut());
            }
        }
        self.prepare_workers(tier)?;

        let (planes, changed_at) = (&self.planes, &self.changed_at);
        let RowStates { notes, scanned_at, order } = &mut self.row_states[tier];
        let mut states = collected(notes.of(0..scanned_at.len()).zip(scanned_at).map(|state| Ok(Some(state))))?;
        let mut end = first;
        let jobs = order[first..].iter().inspect(|_| end += 1);
        let jobs = jobs.filter_map(|&number| Some((number, states[number].take()?)));
        let jobs = jobs.filter(|(number, (_, scanned_at))| {
            let has_changed = |read: Row| changed_at[read.number] >= **scanned_at;
            every_row || **scanned_at == 0 || kernel.reads_any(Row { tier, number: *number }, &has_changed)
        });
        take_jobs_while(&mut self.workers, jobs, |worker, (number, (notes, scanned_at))| {
            let Worker { scratch, buffers, cache, outbox, .. } = worker;
            let (row, start) = (Row { tier, number }, outbox.len());
            let wins = &mut View { codec, planes, buffers, cache, visited: None };
            let found = kernel.find_losses(scratch, row, from_scratch || *scanned_at == 0, wins, notes, outbox)?;
            worker.losses += found * if folds { codec.folding.weight(row) } else { 1 };
            *scanned_at = batch;
            if outbox.len() > start {
                push(&mut worker.spans, (number, start..outbox.len()))?;
            }
            Ok::<_, TableError>(outbox.len() <= outbox_words)
        })?;
        Ok(end)
    }

    fn deliver(&mut self, source: usize, delivery: Delivery) -> Result<(), TableError> {
        let Self { codec, kernel, tier, .. } = *self;
        if self.workers.iter().all(|worker| worker.spans.is_empty()) {
            return Ok(());
        }
        let outboxes = collected(self.workers.iter_mut().map(|worker| Ok(take(&mut worker.outbox))))?;
        let messages = collected((0..codec.tiers()[source].rows()).map(|_| Ok(&[][..])))?;
        let mut batch = BatchMessages { tier: source, is_folded: self.folds_messages(source), messages };
        for (worker, outbox) in self.workers.iter().zip(&outboxes) {
            for (number, words) in &worker.spans {
                batch.messages[*number] = &outbox[words.clone()];
            }
        }

        let plane = if delivery == Delivery::NextLevel { &mut self.next } else { &mut self.planes[tier] };
        let Plane { form, rows } = plane.as_mut().expect(HAS_PLANE);
        let notes = self.row_states[tier].notes.of(codec.rows(tier).map(|row| row.number));
        for_each_job(&mut self.workers, codec.rows_mut(tier, rows).zip(notes), |worker, ((row, row_mut), notes)| {
            let scratch = &mut worker.scratch;
            if delivery == Delivery::MarkLosses {
                form.edit(codec, (row, row_mut), &mut worker.buffers, |words| {
                    kernel.mark_losses(scratch, row, &batch, words);
                    true
                })?;
            } else if kernel.hears_any(row, &batch)
                && form.edit(codec, (row, row_mut), &mut worker.buffers, |words| {
                    kernel.find_wins(scratch, row, &batch, words, notes)
                })?
            {
                push(&mut worker.changed, row.number)?;
            }
            Ok::<_, TableError>(())
        })?;

        for (worker, outbox) in self.workers.iter_mut().zip(outboxes) {
            worker.outbox = outbox;
            worker.changed.drain(..).for_each(|number| self.changed_at[number] = self.batch);
        }
        Ok(())
    }
}
