//! The work on one tier: load the bit planes that it needs, sweep until nothing changes, and write its file.
//!
//! Distances are kept as levels: a win at level `n` takes `2n + 1` plies. Each binary digit of the levels is a plane.

use alloc::vec::Vec;
use core::time::Duration;

use super::allocation::{check_headroom, collected, push, reserved, zeros};
use super::checkpoint::{self, Schedule, Stage};
use super::format::Counts;
use super::graph::SolvedGraph;
use super::packing::{count_ones, packed_words, unpack};
use super::paged_rows::{PagedRows, RowMut};
use super::plan::{CHECKPOINT_ROWS, JobLayout, Placement};
use super::plane::{Buffers, Codec, Form, Plane};
use super::pull::Puller;
use super::read::TierFile;
use super::snapshot::Snapshot;
use super::sweep::{Delivery, Sweeper};
use super::tier::{loss_sources, partner, reads, source_dependencies};
use super::{Content, Kernel, Manifest, Resumption, Row, Storage, TableError, TierReport};
use crate::threads::for_each_job;

/// One task of a build, with all that it needs.
pub(super) struct TierJob<'a, S> {
    pub codec: Codec<'a>,
    pub storage: &'a mut S,
    pub manifest: &'a Manifest,
    /// What the files of wins hold: outcomes or distances.
    pub content: Content,
    pub tier: usize,
    pub layout: &'a JobLayout,
    /// Told how many sweeps have been made, fractions included. An error stops the build.
    pub report: &'a mut dyn FnMut(f64, Resumption) -> Result<(), TableError>,
    pub checkpoints: Option<Schedule<'a>>,
    pub state: JobState,
}

/// What a job learns as it runs.
#[derive(Default)]
pub(super) struct JobState {
    pub resumption: Resumption,
    stage: Stage,
    /// When the last checkpoint was written, or the job began.
    saved_at: Duration,
    /// The most bytes of rows on disk so far.
    overflow: u64,
}

/// A tier's bits, ready to be written.
pub(super) struct Solved {
    plane: Plane,
    /// For distances: the binary digits of each win's level, packed, lowest first.
    digits: Vec<PagedRows>,
    pub counts: Counts,
    wins_in_one: u64,
}

impl Solved {
    fn new(plane: Plane, digits: Vec<PagedRows>, counts: Counts) -> Self {
        Self { plane, digits, counts, wins_in_one: 0 }
    }
}

/// Which of the wins in a file are meant.
#[derive(Clone, Copy)]
enum Levels {
    All,
    Only(u32),
    /// Those whose level has a 1 as this binary digit.
    WithDigit(usize),
}

impl<'a, S: Storage> TierJob<'a, S> {
    /// Finds every win of a tier that has this many positions.
    pub(super) fn find_wins(&mut self, kernel: &impl Kernel, positions: u64) -> Result<Solved, TableError> {
        let shape = &self.codec.tiers()[self.tier];
        let (checkpoint, resumption) = checkpoint::open(self.storage, self.manifest, self.content, shape)?;
        let stage = checkpoint.as_ref().map_or(Stage::default(), |file| Stage::of(file.counts));
        let saved_at = self.checkpoints.map_or(Duration::ZERO, |schedule| schedule.clock.now());
        self.state = JobState { resumption, stage, saved_at, overflow: 0 };
        let mut solved = match self.content {
            Content::Distances => self.solve_by_level(kernel, checkpoint)?,
            _ => self.solve_in_any_order(kernel, checkpoint)?,
        };
        let holes = (32 * shape.words()).saturating_sub(positions);
        let without_holes = |ones: u64| {
            ones.checked_sub(holes).ok_or(TableError::unsuited("a hole in the numbering is not a given bit", None))
        };
        let (ones, given) = self.count_ones(&solved.plane)?;
        solved.counts.positions = positions;
        (solved.counts.wins, solved.wins_in_one) = (without_holes(ones)?, without_holes(given)?);
        Ok(solved)
    }

    pub(super) fn report_on(&self, solved: &Solved) -> TierReport {
        let (Counts { positions, wins, .. }, JobState { stage, overflow, .. }) = (solved.counts, &self.state);
        TierReport { positions, wins, wins_in_one: solved.wins_in_one, sweeps: stage.sweeps, overflow: *overflow }
    }

    /// Reports that `sweeps` have been made, and writes a checkpoint if one is due or the build is to stop.
    fn after_batch(&mut self, sweeps: f64, plane: &Plane, digits: &[PagedRows]) -> Result<(), TableError> {
        let outcome = (self.report)(sweeps, self.state.resumption);
        if let Some(Schedule { interval, clock }) = self.checkpoints
            && (outcome.is_err() || clock.now().saturating_sub(self.state.saved_at) >= interval)
        {
            let tier = &self.codec.tiers()[self.tier];
            let shape = checkpoint::tier_of(tier)?;
            // The plan has disk for two copies of a tier, and a kill may have left most of a third.
            self.storage.remove_part(&self.content.file_name(&tier.name))?;
            let snapshot = Snapshot { plane, digits, counts: self.state.stage.counts() };
            snapshot.save(self, &shape, self.content, CHECKPOINT_ROWS)?;
            self.state.saved_at = clock.now();
        }
        outcome
    }

    fn note_overflow<K: Kernel>(&mut self, sweeper: &Sweeper<'_, K>, digits: &[PagedRows]) {
        let planes = sweeper.planes.iter().chain([&sweeper.next]).flatten().map(|plane| &plane.rows);
        self.state.overflow = self.state.overflow.max(planes.chain(digits).map(PagedRows::overflow_bytes).sum());
    }

    /// The wins by a move to an exit come first, and the tiers that serve only them are then freed.
    fn solve_in_any_order(
        &mut self,
        kernel: &impl Kernel,
        checkpoint: Option<TierFile<S::File>>,
    ) -> Result<Solved, TableError> {
        let (tier, tiers) = (self.tier, self.codec.tiers());
        let mut sweeper = self.sweeper(kernel, checkpoint.as_ref())?;
        if self.state.stage.sweeps == 0 {
            check_headroom(tiers)?;
            self.add_planes(&mut sweeper.planes, &source_dependencies(tiers, tier), true)?;
            self.note_overflow(&sweeper, &[]);
            for source in self.loss_sources()? {
                sweeper.sweep(source, true, Delivery::Wins, &mut |_, plane| self.after_batch(0.0, plane, &[]))?;
            }
        }
        sweeper.release_all_but(reads(tiers, tier));
        self.add_planes(&mut sweeper.planes, reads(tiers, tier), true)?;
        self.note_overflow(&sweeper, &[]);

        let mut counts = Counts::default();
        let Some(pull) = self.layout.pull else {
            loop {
                let (start, done) = (sweeper.now(), self.begin_sweep());
                let report = &mut |part, plane: &Plane| self.after_batch(done + part, plane, &[]);
                counts.partner_losses += sweeper.sweep(tier, false, Delivery::Wins, report)?;
                if !sweeper.changed_since(start)?.contains(&true) {
                    return Ok(Solved::new(sweeper.take_plane(), Vec::new(), counts));
                }
            }
        };
        let mut puller = Puller::new(sweeper, pull, self.layout.row_words)?;
        loop {
            let done = self.begin_sweep();
            if !puller.sweep(&mut |part, plane| self.after_batch(done + part, plane, &[]))? {
                counts.partner_losses = puller.losses();
                return Ok(Solved::new(puller.plane, Vec::new(), counts));
            }
        }
    }

    /// Counts a sweep, and returns the number before it.
    fn begin_sweep(&mut self) -> f64 {
        self.state.stage.sweeps += 1;
        f64::from(self.state.stage.sweeps - 1)
    }

    /// Sweep `n` sees exactly the wins below level `n`, in this tier and in the solved ones, which are replayed from
    /// their files. So the wins that it finds are those of level `n`.
    fn solve_by_level(
        &mut self,
        kernel: &impl Kernel,
        checkpoint: Option<TierFile<S::File>>,
    ) -> Result<Solved, TableError> {
        let others = collected(self.layout.dependencies.iter().map(|&(tier, _)| Ok(tier)))?;
        let files = collected(others.iter().map(|&tier| Ok((tier, self.open(tier)?))))?;
        let replayed = files.iter().map(|(_, file)| file.counts.top_level).max().unwrap_or(0);
        let mut sweeper = self.sweeper(kernel, checkpoint.as_ref())?;
        self.add_planes(&mut sweeper.planes, &others, false)?;
        sweeper.next = Some(self.own_plane(self.layout.own[1], checkpoint.as_ref())?);
        let (mut digits, mut counts) = (Vec::new(), Counts::default());
        // A checkpoint has the levels before the sweep that it was written in.
        let first = self.state.stage.sweeps.max(1);
        if let Some(file) = checkpoint {
            self.add_digits(&mut digits, file.counts.top_level)?;
            for (digit, rows) in digits.iter_mut().enumerate() {
                self.load(self.tier, Form::Packed, rows, &file, Levels::WithDigit(digit))?;
            }
        }
        let mut loaded = 0;
        for level in first.. {
            for (tier, file) in &files {
                let Some(Plane { form, rows }) = &mut sweeper.planes[*tier] else { continue };
                let mut levels = loaded + 1..level.min(file.counts.top_level + 1);
                levels.try_for_each(|level| self.load(*tier, *form, rows, file, Levels::Only(level)))?;
            }
            (loaded, self.state.stage.sweeps) = (level - 1, level);
            self.note_overflow(&sweeper, &digits);

            let (start, sources) = (sweeper.now(), self.loss_sources()?);
            // Levels cost far more evenly than sweeps in any order do, so three are reported as one.
            let mut report =
                |part, plane: &Plane| self.after_batch((f64::from(level - 1) + part) / 3.0, plane, &digits);
            let replaying = level <= replayed + 1;
            for source in sources.into_iter().filter(|_| replaying) {
                sweeper.sweep(source, true, Delivery::NextLevel, &mut |_, plane| report(0.0, plane))?;
            }
            counts.partner_losses += sweeper.sweep(sweeper.tier, replaying, Delivery::NextLevel, &mut report)?;

            let changed = sweeper.changed_since(start)?;
            if changed.contains(&true) {
                self.state.stage.top_level = level;
                self.add_digits(&mut digits, level)?;
                if let (Some(plane), Some(next)) = (&mut sweeper.planes[self.tier], &sweeper.next) {
                    self.promote(plane, next, &changed, &mut digits, level)?;
                }
                sweeper.touch(&changed);
            } else if level > replayed {
                break;
            }
        }
        Ok(Solved::new(sweeper.take_plane(), digits, Counts { top_level: self.state.stage.top_level, ..counts }))
    }

    /// Finds the draws of a solved tier: the bits left at zero once its losses are marked among its wins.
    ///
    /// The marks may be read as wins meanwhile. That makes a position look lost only if it has a move to a loss, so
    /// only if it is won, and its bit is set already.
    pub(super) fn find_draws(&mut self, kernel: &impl Kernel) -> Result<Solved, TableError> {
        let file = self.open(self.tier)?;
        let mut sweeper = self.sweeper(kernel, Some(&file))?;
        let others = collected(self.layout.dependencies.iter().map(|&(tier, _)| Ok(tier)))?;
        self.add_planes(&mut sweeper.planes, &others, true)?;
        let source = partner(self.codec.tiers(), self.tier);
        sweeper.sweep(source, true, Delivery::MarkLosses, &mut |part, _| (self.report)(part, Resumption::None))?;
        Ok(Solved::new(sweeper.take_plane(), Vec::new(), file.counts))
    }

    /// What [`find_wins`](Self::find_wins) would find, or [`find_draws`](Self::find_draws) for `draws`, from the whole
    /// game's distances.
    pub(super) fn copy_from(&self, distances: &SolvedGraph<'_>, draws: bool) -> Result<Solved, TableError> {
        let (codec, tier) = (self.codec, self.tier);
        let (mut counts, mut top_level) = (Counts::default(), 0);
        let mut wins_in_one = 0;
        for plies in distances.of_positions(tier) {
            counts.positions += 1;
            wins_in_one += u64::from(plies == 1);
            counts.wins += u64::from(plies % 2);
            top_level = top_level.max(plies % 2 * (plies / 2));
        }
        let partners = distances.of_positions(partner(codec.tiers(), tier));
        counts.partner_losses = partners.filter(|&plies| plies > 0 && plies % 2 == 0).count() as u64;

        let (mut plane, mut digits) = (self.plane(tier, self.layout.own[0])?, Vec::new());
        if self.content == Content::Distances {
            counts.top_level = top_level;
            self.add_digits(&mut digits, top_level)?;
        }
        let slices = digits.iter_mut().enumerate().map(|(digit, rows)| (Form::Packed, rows, 2 << digit));
        let mut buffers = self.buffers()?;
        for (form, rows, bit) in slices.chain([(plane.form, &mut plane.rows, 1)]) {
            for (row, row_mut) in codec.rows_mut(tier, rows) {
                form.edit(codec, (row, row_mut), &mut buffers, |words| {
                    distances.fill(row, words, |plies| if draws { plies > 0 } else { plies & (bit | 1) == bit | 1 });
                    true
                })?;
            }
        }
        Ok(Solved { plane, digits, counts, wins_in_one })
    }

    /// A sweeper that has only the tier's own plane, with the wins in `file`.
    fn sweeper<'k, K: Kernel>(
        &self,
        kernel: &'k K,
        file: Option<&TierFile<S::File>>,
    ) -> Result<Sweeper<'k, K>, TableError>
    where
        'a: 'k,
    {
        let mut planes = collected(self.codec.tiers().iter().map(|_| Ok(None)))?;
        planes[self.tier] = Some(self.own_plane(self.layout.own[0], file)?);
        Sweeper::new(self.codec, kernel, self.tier, planes, self.layout)
    }

    fn own_plane(&self, placement: Placement, file: Option<&TierFile<S::File>>) -> Result<Plane, TableError> {
        let mut plane = self.plane(self.tier, placement)?;
        if let Some(file) = file {
            self.load(self.tier, plane.form, &mut plane.rows, file, Levels::All)?;
        }
        Ok(plane)
    }

    fn loss_sources(&self) -> Result<Vec<usize>, TableError> {
        check_headroom(self.codec.tiers()).map(|()| loss_sources(self.codec.tiers(), self.tier))
    }

    /// One of what `make` gives for each thread.
    pub(super) fn per_thread<T>(&self, make: impl Fn(&Self) -> Result<T, TableError>) -> Result<Vec<T>, TableError> {
        collected((0..self.layout.threads).map(|_| make(self)))
    }

    pub(super) fn buffers(&self) -> Result<Buffers, TableError> {
        Buffers::new(self.layout.row_words)
    }

    pub(super) fn buffer(&self) -> Result<Vec<u32>, TableError> {
        reserved(self.layout.row_words as u64)
    }

    fn open(&self, tier: usize) -> Result<TierFile<S::File>, TableError> {
        let tier = &self.codec.tiers()[tier];
        TierFile::open(self.storage, self.manifest, self.content, tier)?
            .ok_or_else(|| TableError::Missing(self.storage.describe(&self.content.file_name(&tier.name))))
    }

    /// Adds those of the planes of `tiers` that are lacking. They hold all of their wins if `loaded`, and else the given
    /// bits.
    fn add_planes(&self, planes: &mut [Option<Plane>], tiers: &[usize], loaded: bool) -> Result<(), TableError> {
        for &(tier, placement) in self.layout.dependencies.iter().filter(|(tier, _)| tiers.contains(tier)) {
            if planes[tier].is_none() {
                let Plane { form, rows } = planes[tier].insert(self.plane(tier, placement)?);
                if loaded {
                    self.load(tier, *form, rows, &self.open(tier)?, Levels::All)?;
                }
            }
        }
        Ok(())
    }

    /// A plane that holds the given bits.
    fn plane(&self, tier: usize, Placement { form, max_bytes }: Placement) -> Result<Plane, TableError> {
        let codec = self.codec;
        let shape = &codec.tiers()[tier];
        let (mut lengths, mut buffers) = (zeros(shape.rows() as u64)?, self.per_thread(Self::buffer)?);
        let jobs = lengths.iter_mut().enumerate().map(|(number, length)| (Row { tier, number }, length));
        let jobs = jobs.filter(|&(row, _)| codec.folding.keeps(row));
        if form == Form::Packed {
            for_each_job(&mut buffers, jobs, |buffer, (row, length)| {
                *length = codec.packed_words(row, buffer);
                Ok::<_, TableError>(())
            })?;
            return Ok(Plane { form, rows: PagedRows::new(lengths.into_iter(), max_bytes, self.storage)? });
        }
        jobs.for_each(|(_, length)| *length = shape.row_words);
        let mut rows = PagedRows::new(lengths.into_iter(), max_bytes, self.storage)?;
        for_each_job(&mut buffers, codec.rows_mut(tier, &mut rows), |buffer, (row, row_mut)| {
            let fill = |words: &mut [u32]| {
                codec.game.fill_given(row, words);
                true
            };
            row_mut.edit(buffer, fill).map(drop)
        })?;
        Ok(Plane { form, rows })
    }

    /// Adds wins from a tier's file to its rows.
    fn load(
        &self,
        tier: usize,
        form: Form,
        rows: &mut PagedRows,
        file: &TierFile<S::File>,
        levels: Levels,
    ) -> Result<(), TableError> {
        let codec = self.codec;
        for_each_job(&mut self.per_thread(Self::buffers)?, codec.rows_mut(tier, rows), |buffers, (row, row_mut)| {
            let given = codec.given(row, &mut buffers.given);
            let length = packed_words(codec.cpu, given);
            let digits = file.digits(row.number, length)?;
            if digits.is_empty() || matches!(levels, Levels::Only(level) if level >> (digits.len() / length) != 0) {
                return Ok(());
            }
            let wins = &mut buffers.words;
            wins.clear();
            wins.resize(length, if matches!(levels, Levels::Only(_)) { !0 } else { 0 });
            for (digit, bits) in digits.chunks(length).enumerate() {
                let words = wins.iter_mut().zip(bits);
                match levels {
                    Levels::Only(level) => {
                        let flip = if level >> digit & 1 == 1 { 0 } else { !0 };
                        words.for_each(|(word, bits)| *word &= bits ^ flip);
                    }
                    Levels::WithDigit(wanted) if wanted != digit => {}
                    _ => words.for_each(|(word, bits)| *word |= bits),
                }
            }
            if form == Form::Unpacked {
                unpack(codec.cpu, wins, given);
            }
            or_into(row_mut, &mut buffers.stored, if form == Form::Unpacked { given } else { wins })
        })
    }

    /// Makes sure that there are enough digits to write `level`.
    fn add_digits(&self, digits: &mut Vec<PagedRows>, level: u32) -> Result<(), TableError> {
        while level >> digits.len() != 0 {
            let max_bytes = self
                .layout
                .own
                .get(2 + digits.len())
                .map_or(self.layout.unplanned_bytes, |placement| placement.max_bytes);
            let digit = match digits.first() {
                Some(first) => PagedRows::new(first.lengths(), max_bytes, self.storage)?,
                None => self.plane(self.tier, Placement { form: Form::Packed, max_bytes })?.rows,
            };
            push(digits, digit)?;
        }
        Ok(())
    }

    /// Records the level of the wins that `next` has and `plane` lacks, and gives them to `plane`.
    fn promote(
        &self,
        plane: &mut Plane,
        next: &Plane,
        changed: &[bool],
        digits: &mut [PagedRows],
        level: u32,
    ) -> Result<(), TableError> {
        let (codec, form) = (self.codec, plane.form);
        let ones = digits.iter_mut().enumerate().filter(|(digit, _)| level >> digit & 1 == 1);
        let mut ones =
            collected(ones.map(|(_, rows)| Ok(codec.rows_mut(self.tier, rows).map(|(_, row_mut)| row_mut))))?;
        let jobs = (codec.rows_mut(self.tier, &mut plane.rows))
            .map(|(row, row_mut)| (row, row_mut, collected(ones.iter_mut().filter_map(Iterator::next).map(Ok))))
            .filter(|(row, _, rows_mut)| changed[row.number] || rows_mut.is_err());
        let mut workers = self.per_thread(|job| Ok((job.buffers()?, job.buffers()?, job.buffer()?)))?;
        for_each_job(&mut workers, jobs, |(source, buffers, fresh), (row, row_mut, digit_rows)| {
            let later = next.read(codec, row, source)?;
            form.edit(codec, (row, row_mut), buffers, |words| {
                fresh.clear();
                fresh.extend(later.iter().zip(&*words).map(|(later, earlier)| later & !earlier));
                words.copy_from_slice(later);
                true
            })?;
            buffers.words.clear();
            codec.pack_onto(fresh, codec.given(row, &mut buffers.given), &mut buffers.words);
            digit_rows?.into_iter().try_for_each(|row_mut| or_into(row_mut, &mut buffers.stored, &buffers.words))
        })
    }

    /// The ones of the whole tier, and how many of them are given.
    fn count_ones(&self, plane: &Plane) -> Result<(u64, u64), TableError> {
        let codec = self.codec;
        let mut workers = self.per_thread(|job| Ok((job.buffer()?, 0, 0)))?;
        for_each_job(&mut workers, codec.rows(self.tier), |(buffer, ones, all_given), row| {
            let given = count_ones(codec.cpu, codec.given(row, buffer));
            let stored = count_ones(codec.cpu, plane.rows.read(row.number, buffer)?);
            *ones += codec.folding.weight(row) * if plane.form == Form::Packed { stored + given } else { stored };
            *all_given += codec.folding.weight(row) * given;
            Ok::<_, TableError>(())
        })?;
        Ok(workers.iter().fold((0, 0), |sums, (_, ones, given)| (sums.0 + ones, sums.1 + given)))
    }

    /// Writes the tier's file, in the memory that the message buffers had.
    pub(super) fn save(&mut self, solved: &Solved, content: Content) -> Result<(), TableError> {
        let shape = &self.codec.tiers()[self.tier];
        let snapshot = Snapshot { plane: &solved.plane, digits: &solved.digits, counts: solved.counts };
        snapshot.save(self, shape, content, self.layout.outbox_words / shape.row_words)
    }
}

/// ORs `bits` into a row.
fn or_into(row_mut: RowMut<'_>, buffer: &mut Vec<u32>, bits: &[u32]) -> Result<(), TableError> {
    row_mut
        .edit(buffer, |words| {
            words.iter_mut().zip(bits).for_each(|(word, bits)| *word |= bits);
            true
        })
        .map(drop)
}
