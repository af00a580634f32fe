//! Builds a tablebase, a tier at a time.

use alloc::vec;
use alloc::vec::Vec;
use core::time::Duration;

use super::allocation::{check_headroom, collected};
use super::checkpoint::{self, Schedule};
use super::dense::check;
use super::folding::Folding;
use super::format::{Counts, MANIFEST};
use super::graph::{self, SolvedGraph};
use super::kernel::Folds;
use super::plan::{BuildPlanner, JobLayout, Task};
use super::plane::Codec;
use super::read::TierFile;
use super::tier::dependencies;
use super::tier_job::{JobState, TierJob};
use super::{BuildPlan, Content, Dense, Kernel, Manifest, Resumption, Status, Storage, TableError, Totals};
use crate::{Budget, Clock, Cpu, Meter};

/// Solves every position of a [`Dense`] game and writes the tablebase.
///
/// The files are the same, byte for byte, whatever the kernel, the threads and the memory. Each tier's file appears
/// when the tier is solved, and a build that finds some already there goes on from them. Work within an unfinished tier
/// is kept only by [checkpoints](Self::with_checkpoints).
///
/// A new tablebase is [folded](Dense::folds) if the game and the kernel allow it. One that has been begun stays as it
/// is.
#[doc(alias = "tablebase generator", alias = "retrograde analysis")]
#[derive(Debug)]
pub struct Builder<'a, D, K> {
    game: &'a D,
    kernel: &'a K,
    content: Content,
    threads: usize,
    memory: u64,
    keeps_files: bool,
    may_fold: bool,
    checkpoints: Option<Schedule<'a>>,
    cpu: Cpu,
}

/// What is left to do, and what an earlier run has counted.
struct RemainingWork {
    manifest: Manifest,
    folding: Folding,
    tasks: Vec<Task>,
    counts: Vec<Counts>,
}

/// The part of a build's time that solving the move graph takes, where it does.
const GRAPH_SHARE: f64 = 0.9;

impl<'a, D: Dense, K: Kernel> Builder<'a, D, K> {
    /// A build of outcomes on one thread, with no limit on memory.
    pub fn new(game: &'a D, kernel: &'a K) -> Self {
        let (content, cpu) = (Content::Outcomes, Cpu::detect());
        Self {
            game,
            kernel,
            content,
            threads: 1,
            memory: u64::MAX,
            keeps_files: true,
            may_fold: true,
            checkpoints: None,
            cpu,
        }
    }

    /// Sets what the tablebase records.
    ///
    /// For [`Content::Draws`] the tier being solved is always held packed, which takes less memory and more time. The
    /// outcomes are in the storage as well until the build ends.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, Content, InMemory, Plain};
    /// use search_core::Budget;
    ///
    /// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// let kernel = Plain::new(&game);
    /// let builder = Builder::new(&game, &kernel).with_content(Content::Distances);
    /// assert_eq!(builder.build(&mut files, &Budget::unlimited())?.longest_win, Some(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_content(self, content: Content) -> Self {
        Self { content, ..self }
    }

    /// Sets the number of threads. One that the system refuses leaves its work to the others.
    #[cfg(feature = "std")]
    #[must_use]
    pub fn with_threads(self, threads: core::num::NonZeroUsize) -> Self {
        Self { threads: threads.get(), ..self }
    }

    /// Limits the memory held at once. Tiers that do not fit are packed, and what still does not fit goes to an unnamed
    /// file, if the storage is on disk. What the allocator keeps of freed blocks is not counted.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes as u64, ..self }
    }

    /// Asks only for the totals: files that no later tier needs are not written, so the storage ends without a
    /// tablebase.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, InMemory, Plain};
    /// use search_core::Budget;
    ///
    /// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// let totals = Builder::new(&game, &Plain::new(&game)).totals_only().build(&mut files, &Budget::unlimited())?;
    /// assert_eq!((totals.positions, files.files().count()), (10, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn totals_only(self) -> Self {
        Self { keeps_files: false, ..self }
    }

    /// Solves and stores every row, even if the game [folds](Dense::folds).
    #[must_use]
    pub fn unfolded(self) -> Self {
        Self { may_fold: false, ..self }
    }

    /// Saves the wins of the unfinished tier after each `interval` of work on it, and when the budget ends. A later
    /// build goes on from them at the cost of one sweep, and gives the same files as one that was never stopped.
    ///
    /// A checkpoint takes about as much time and disk as the tier's file. It is removed when that has been written.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use core::time::Duration;
    /// use search_core::retrograde::{Builder, InMemory, Plain};
    /// use search_core::{Budget, SystemClock};
    ///
    /// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// let kernel = Plain::new(&game).sweeping();
    /// let builder = Builder::new(&game, &kernel).with_checkpoints(Duration::from_secs(300), &SystemClock);
    /// assert!(builder.build(&mut files, &Budget::unlimited().nodes(1)).is_err());
    /// assert!(files.files().any(|(name, _)| name == "totals.checkpoint.outcomes"));
    /// assert_eq!(builder.build(&mut files, &Budget::unlimited())?.wins, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_checkpoints(self, interval: Duration, clock: &'a dyn Clock) -> Self {
        Self { checkpoints: Some(Schedule { interval, clock }), ..self }
    }

    /// Packs rows with the instructions of `cpu` instead of the best ones here.
    #[must_use]
    pub fn on_cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// What it would cost to finish the tablebase in `storage`. Nothing is written.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, InMemory, Plain, TableError};
    ///
    /// let (game, files) = (RaceToTenIndex::default(), InMemory::default());
    /// let kernel = Plain::new(&game);
    /// let plan = |bytes| Builder::new(&game, &kernel).with_memory(bytes).plan(&files);
    /// assert!(plan(1 << 20)?.memory <= 1 << 20);
    /// assert!(matches!(plan(100), Err(TableError::TooLittleMemory { allowed: 100, .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the job cannot fit in the memory allowed, the tiers are [unsuited](TableError::Unsuited), or the storage
    /// holds a different or a damaged tablebase.
    pub fn plan(&self, storage: &impl Storage) -> Result<BuildPlan, TableError> {
        let RemainingWork { tasks, folding, .. } = self.remaining_work(storage, false)?;
        let plan = self.lay_out(&tasks, self.codec(&folding), self.memory)?.1;
        let graph_bytes = self.graph_bytes(&tasks).unwrap_or(0);
        let checkpoint = |task: &Task| checkpoint::bytes(storage, self.wins_content(), &self.game.tiers()[task.tier()]);
        let disk = plan.disk.saturating_sub(tasks.first().map_or(Ok(0), checkpoint)?);
        Ok(BuildPlan { memory: plan.memory.saturating_add(graph_bytes).min(self.memory), disk, ..plan })
    }

    /// Builds or finishes the tablebase in `storage`.
    ///
    /// A node of the budget is a batch of rows, and the budget is checked after each. Its depth does not apply.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, InMemory, Plain};
    /// use search_core::Budget;
    ///
    /// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// let totals = Builder::new(&game, &Plain::new(&game)).build(&mut files, &Budget::unlimited())?;
    /// assert_eq!((totals.wins, totals.losses, totals.draws), (8, 2, 0));
    /// assert!(files.files().map(|(name, _)| name).eq(["manifest", "totals.outcomes"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`plan`](Self::plan), before anything is written; then any failure of the storage or the allocator, a
    /// move that [`Dense`] does not allow, or the end of the budget.
    pub fn build(&self, storage: &mut impl Storage, budget: &Budget<'_>) -> Result<Totals, TableError> {
        self.build_watched(storage, budget, &mut |_| {})
    }

    /// Like [`build`](Self::build), and tells `watch` of its progress after each batch of rows and each tier.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, InMemory, Plain, Status};
    /// use search_core::Budget;
    ///
    /// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// let mut log = Vec::new();
    /// let mut watch = |now: &Status<'_>| log.push(format!("{}: {:.0}%", now.tier.name(), 100.0 * now.fraction));
    /// Builder::new(&game, &Plain::new(&game)).build_watched(&mut files, &Budget::unlimited(), &mut watch)?;
    /// assert_eq!(log[0], "totals: 0%");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of `build`.
    pub fn build_watched(
        &self,
        storage: &mut impl Storage,
        budget: &Budget<'_>,
        watch: &mut dyn FnMut(&Status<'_>),
    ) -> Result<Totals, TableError> {
        let mut meter = budget.start();
        let RemainingWork { manifest, folding, tasks, mut counts } = self.remaining_work(storage, true)?;
        let (tiers, folding) = (self.game.tiers(), &folding);
        let files = tiers.len() * if self.content == Content::Draws { 2 } else { 1 };
        let resumed = files - tasks.len();
        let status = |tier: usize, finished, fraction, resumption| Status {
            tier: &tiers[tier],
            finished,
            resumed,
            files,
            fraction,
            resumption,
            solved: None,
        };
        let distances = self.solve_graph(&tasks, &meter, &mut |tier, part| {
            watch(&status(tier, resumed, GRAPH_SHARE * part, Resumption::None));
        })?;
        let laid_out = distances.as_ref().and_then(|distances| {
            let codec = Codec { game: distances, folding, cpu: self.cpu };
            let memory = if self.memory == u64::MAX { u64::MAX } else { self.memory - distances.bytes() };
            Some((codec, self.lay_out(&tasks, codec, memory).ok()?))
        });
        let (distances, (codec, (layouts, plan))) = match laid_out {
            Some(laid_out) => (distances.as_ref(), laid_out),
            None => (None, (self.codec(folding), self.lay_out(&tasks, self.codec(folding), self.memory)?)),
        };
        let before = if distances.is_some() { GRAPH_SHARE } else { 0.0 };
        if self.keeps_files && storage.open(MANIFEST)?.is_none() {
            storage.write(MANIFEST, &mut |append| manifest.write(append))?;
        }
        // A build may have been killed between writing a tier's file and removing its checkpoint. A failure is no
        // matter, since a finished tablebase may be read-only.
        for tier in (0..tiers.len()).filter(|&tier| !tasks.contains(&Task::FindWins(tier))) {
            let _ = storage.remove(&checkpoint::file_name(self.wins_content(), &tiers[tier])?);
        }
        let mut work_done = 0.0;
        for ((task, layout), finished) in tasks.iter().zip(&layouts).zip(resumed..) {
            let (tier, work) = (task.tier(), layout.cost.work);
            let fraction = |part: f64| before + (1.0 - before) * (work_done + part * work) / plan.work;
            let finds_draws = matches!(task, Task::FindDraws(_));
            let report = &mut |sweeps: f64, resumption| {
                let part = if finds_draws { sweeps } else { time_share(sweeps) };
                watch(&status(tier, finished, fraction(part), resumption));
                meter.add(1);
                Ok(meter.poll()?)
            };
            let (manifest, content, checkpoints) = (&manifest, self.wins_content(), self.schedule());
            let state = JobState::default();
            let mut job = TierJob { codec, storage, manifest, content, tier, layout, report, checkpoints, state };
            let solved = match distances {
                Some(distances) => {
                    (job.report)(0.0, Resumption::None).and_then(|()| job.copy_from(distances, finds_draws))?
                }
                None if finds_draws => job.find_draws(self.kernel)?,
                None => job.find_wins(self.kernel, self.game.positions(tier))?,
            };
            if self.is_saved(*task) {
                let checkpoint = checkpoint::file_name(content, &tiers[tier])?;
                job.storage.remove_part(&checkpoint)?;
                job.save(&solved, if finds_draws { Content::Draws } else { content })?;
                job.storage.remove(&checkpoint)?;
            }
            counts[tier] = solved.counts;
            if !finds_draws {
                let (report, resumption) = (job.report_on(&solved), job.state.resumption);
                watch(&Status { solved: Some(report), ..status(tier, finished, fraction(1.0), resumption) });
            }
            work_done += work;
        }
        if self.content == Content::Draws {
            tiers.iter().try_for_each(|tier| storage.remove(&Content::Outcomes.file_name(&tier.name)))?;
        }
        Ok(Totals::of(counts.into_iter(), self.content))
    }

    /// The memory in which the move graph is to be solved, if it is.
    fn graph_bytes(&self, tasks: &[Task]) -> Option<u64> {
        let is_wanted = cfg!(feature = "std") && !tasks.is_empty() && self.kernel.needs(0).prefers_graph;
        is_wanted.then(|| graph::estimate(self.game, self.memory))?
    }

    /// The whole game's distances, unless the sweeps are to find them. It spends none of the budget's nodes, so that a
    /// build that is given a few at a time still makes progress.
    fn solve_graph(
        &self,
        tasks: &[Task],
        meter: &Meter<'_>,
        watch: &mut dyn FnMut(usize, f64),
    ) -> Result<Option<SolvedGraph<'a>>, TableError> {
        let Some(bytes) = self.graph_bytes(tasks) else { return Ok(None) };
        let mut meter = meter.clone();
        let solved = SolvedGraph::solve(self.game, bytes, self.threads, &mut |tier, part| {
            watch(tier, part);
            Ok(meter.poll()?)
        });
        match solved.and_then(|distances| Ok(distances.agrees_with(self.game)?.then_some(distances))) {
            Err(TableError::OutOfMemory(_)) => Ok(None),
            other => other,
        }
    }

    fn codec<'b>(&'b self, folding: &'b Folding) -> Codec<'b> {
        Codec { game: self.game, folding, cpu: self.cpu }
    }

    /// A build that keeps no files has nothing to go on from.
    fn schedule(&self) -> Option<Schedule<'a>> {
        self.checkpoints.filter(|_| self.keeps_files)
    }

    /// What the files of wins hold. Draws are derived from outcomes.
    fn wins_content(&self) -> Content {
        if self.content == Content::Draws { Content::Outcomes } else { self.content }
    }

    fn is_saved(&self, task: Task) -> bool {
        let tiers = self.game.tiers();
        self.keeps_files
            || self.content == Content::Draws
            || (0..tiers.len()).any(|later| dependencies(tiers, later).contains(&task.tier()))
    }

    fn remaining_work<S: Storage>(&self, storage: &S, check_blocks: bool) -> Result<RemainingWork, TableError> {
        check(self.game)?;
        let tiers = self.game.tiers();
        let kernel_folds = (0..tiers.len()).all(|tier| self.kernel.needs(tier).folds != Folds::Nothing);
        let mut manifest = Manifest::of(self.game, self.content, self.may_fold && self.game.folds() && kernel_folds);
        match Manifest::read(storage) {
            Ok(found) => {
                manifest.folded &= found.folded;
                found.expect(&manifest, storage)?;
            }
            Err(TableError::Missing(_)) => {}
            Err(error) => return Err(error),
        }
        let mut counts = vec![Counts::default(); tiers.len()];
        let mut missing = |content: Content| {
            let mut missing = Vec::new();
            for (number, tier) in tiers.iter().enumerate() {
                match TierFile::open(storage, &manifest, content, tier)? {
                    Some(file) if check_blocks => counts[number] = file.check().map(|()| file.counts)?,
                    Some(_) => {}
                    None => missing.push(number),
                }
            }
            Ok::<_, TableError>(missing)
        };
        let lacking_draws = if self.content == Content::Draws { missing(Content::Draws)? } else { Vec::new() };
        let unsolved = missing(self.wins_content())?;
        let is_done = self.content == Content::Draws && lacking_draws.is_empty();
        let tasks = unsolved
            .into_iter()
            .filter(|_| !is_done)
            .map(Task::FindWins)
            .chain(lacking_draws.into_iter().map(Task::FindDraws));
        let tasks = tasks.collect();
        let folding = if manifest.folded { Folding::of(self.game)? } else { Folding::default() };
        Ok(RemainingWork { manifest, folding, tasks, counts })
    }

    /// Fits each task into `memory`.
    fn lay_out(
        &self,
        tasks: &[Task],
        codec: Codec<'_>,
        memory: u64,
    ) -> Result<(Vec<JobLayout>, BuildPlan), TableError> {
        let tiers = self.game.tiers();
        let needs = collected((0..tiers.len()).map(|tier| Ok(self.kernel.needs(tier))))?;
        let planner = BuildPlanner::new(codec, needs, self.content, self.threads, memory, self.schedule().is_some())?;
        let layouts = collected(tasks.iter().map(|&task| check_headroom(tiers).map(|()| planner.lay_out(task))))?;
        let file_bytes = |task| if self.is_saved(task) { planner.file_bytes(task) } else { 0 };
        // The last checkpoint stays until the next, or the tier's file, is whole.
        let checkpoint_bytes = |task| match (task, self.schedule()) {
            (Task::FindWins(_), Some(_)) => planner.file_bytes(task),
            _ => 0,
        };
        let costs =
            tasks.iter().zip(&layouts).map(|(&task, layout)| (layout.cost, file_bytes(task), checkpoint_bytes(task)));
        let plan = BuildPlan::total(costs, memory)?;
        Ok((layouts, plan))
    }
}

/// The part of a tier's time that its first sweeps take. Each sweep finds less to do than the last.
fn time_share(sweeps: f64) -> f64 {
    let left = 1.0 / (1.0 + sweeps / 48.0);
    1.0 - (0..10).fold(1.0, |power, _| power * left)
}
