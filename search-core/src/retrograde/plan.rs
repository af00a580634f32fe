//! What a build will cost, and how each of its tasks is fitted into memory.
//!
//! A task holds several planes, each a bit for every place of a tier. They are unpacked if they fit; otherwise the
//! largest are packed, by leaving out the wins in one and the holes; and what still does not fit is paged to disk.

use alloc::vec::Vec;

use super::allocation::{collected, reserved};
use super::kernel::Folds;
use super::plane::{Codec, Form, RowCache};
use super::tier::{dependencies, distinct, loss_sources, partner, reads, source_dependencies};
use super::write::Compressor;
use super::{Content, Needs, Row, TableError};

/// The binary digits of a distance that memory is set aside for: wins of up to 511 plies. Under a limit, more go to
/// disk.
pub(super) const PLANNED_DIGITS: usize = 8;

/// The rows that each thread compresses at a time for a checkpoint, while the sweeps hold their memory.
pub(super) const CHECKPOINT_ROWS: usize = 4;

/// The batches in a sweep that visits rows once, if they are large enough for the threads. Rows of one batch hear each
/// other a sweep late, and each batch costs a start of the threads.
const PULL_BATCHES: usize = 64;

/// The cost of what is left of a build, from [`Builder::plan`](super::Builder::plan).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BuildPlan {
    /// The most memory held at once, in bytes. It never exceeds the limit, and the allocator must have all of it.
    /// With no limit, wins of more than 511 plies take more.
    pub memory: u64,
    /// The least memory in which the job would run, in bytes.
    pub least_memory: u64,
    /// An estimate of the most disk taken at once, in bytes, with checkpoints and after compression. It takes files
    /// to compress as Onitama's do; they may be half as large again.
    pub disk: u64,
    /// The part of `disk` that is taken by rows that do not fit in memory. Unless it is 0, a build in
    /// [`InMemory`](super::InMemory) may end in [`TableError::OutOfMemory`].
    pub overflow: u64,
    /// The words to be solved, each weighted by the cost of its content and of the way it is kept. Time is about
    /// proportional to it for one game and kernel.
    pub work: f64,
}

/// One task of a build, which ends with one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// Finds the wins of a tier.
    FindWins(usize),
    /// Finds the draws of a tier, once every tier's wins are known.
    FindDraws(usize),
}

impl Task {
    pub(super) fn tier(self) -> usize {
        let (Self::FindWins(tier) | Self::FindDraws(tier)) = self;
        tier
    }
}

/// How a plane is kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    pub form: Form,
    /// The bytes that it may have in memory.
    pub max_bytes: u64,
}

/// How one task is fitted into memory.
#[derive(Debug)]
pub(super) struct JobLayout {
    /// The other tiers that the task reads, and how each is kept.
    pub dependencies: Vec<(usize, Placement)>,
    /// The task's own plane. For distances the wins of the next level and the digits follow it.
    pub own: Vec<Placement>,
    /// The bytes in memory for each digit beyond the planned ones.
    pub unplanned_bytes: u64,
    pub threads: usize,
    /// The words of messages that each thread collects before they are delivered.
    pub outbox_words: usize,
    /// `None` unless the tier's own rows are swept with one visit each.
    pub pull: Option<Pull>,
    /// The longest row of any plane.
    pub row_words: usize,
    pub cost: BuildPlan,
}

/// How the memory for messages is divided in sweeps that visit a row once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pull {
    pub batch_rows: usize,
    pub mailbox_words: usize,
}

/// Whether a plane is held while the wins by a move to an exit are found, and whether it is held after that.
type Phases = [bool; 2];

/// What the planes of one phase take, by this measure.
fn held(sizes: &[PlaneSize], phase: usize, bytes: fn(&PlaneSize) -> u64) -> u64 {
    sizes.iter().filter(|size| size.phases[phase]).map(bytes).fold(0, u64::saturating_add)
}

/// The most that planes take at once.
fn peak(sizes: &[PlaneSize], bytes: fn(&PlaneSize) -> u64) -> u64 {
    held(sizes, 0, bytes).max(held(sizes, 1, bytes))
}

/// A plane's size in each form, and the form chosen so far.
struct PlaneSize {
    unpacked: u64,
    packed: u64,
    form: Form,
    phases: Phases,
}

impl PlaneSize {
    fn bytes(&self) -> u64 {
        if self.form == Form::Unpacked { self.unpacked } else { self.packed }
    }
}

pub(super) struct BuildPlanner<'a> {
    codec: Codec<'a>,
    needs: Vec<Needs>,
    packed_bytes: Vec<u64>,
    content: Content,
    threads: usize,
    memory: u64,
    has_checkpoints: bool,
}

impl<'a> BuildPlanner<'a> {
    pub(super) fn new(
        codec: Codec<'a>,
        needs: Vec<Needs>,
        content: Content,
        threads: usize,
        memory: u64,
        has_checkpoints: bool,
    ) -> Result<Self, TableError> {
        let packed_bytes = collected((0..codec.tiers().len()).map(|tier| estimate_packed_bytes(codec, tier)))?;
        Ok(Self { codec, needs, packed_bytes, content, threads, memory, has_checkpoints })
    }

    /// An estimate of the file that a task leaves.
    pub(super) fn file_bytes(&self, task: Task) -> u64 {
        let packed = self.packed_bytes[task.tier()];
        let index = 12 * self.codec.tiers()[task.tier()].rows() as u64 + 4096;
        index
            + match (task, self.content) {
                (Task::FindDraws(_), _) => packed / 16,
                // Measured on Onitama. The high digits are nearly all zero, and compress to little.
                (_, Content::Distances) => (packed / 2).saturating_mul(5),
                _ => packed / 10 * 7,
            }
    }

    fn plane_size(&self, tier: usize, form: Form) -> PlaneSize {
        PlaneSize {
            unpacked: self.kept_words(tier).saturating_mul(4),
            packed: self.packed_bytes[tier],
            form,
            phases: [true; 2],
        }
    }

    fn kept_words(&self, tier: usize) -> u64 {
        self.codec.kept_rows(tier) as u64 * self.codec.tiers()[tier].row_words as u64
    }

    /// How many rows of a tier look for losses.
    fn looking_rows(&self, tier: usize) -> u64 {
        match self.needs[tier].folds {
            Folds::WinsAndMessages => self.codec.kept_rows(tier) as u64,
            _ => self.codec.tiers()[tier].rows() as u64,
        }
    }

    /// Whether a task finds wins in any order, and not level by level.
    fn finds_outcomes(&self, task: Task) -> bool {
        matches!(task, Task::FindWins(_)) && self.content != Content::Distances
    }

    fn phases(&self, task: Task, dependency: usize) -> Phases {
        let (tiers, tier) = (self.codec.tiers(), task.tier());
        match self.finds_outcomes(task) {
            true => [source_dependencies(tiers, tier).contains(&dependency), reads(tiers, tier).contains(&dependency)],
            false => [true; 2],
        }
    }

    /// Divides `bytes` for sweeps that visit a row once, if the kernel allows those and the bytes are enough.
    fn pull(&self, task: Task, threads: usize, bytes: u64) -> Option<Pull> {
        let (needs, rows) = (self.needs[task.tier()], self.codec.kept_rows(task.tier()));
        let words = usize::try_from(bytes / 4).unwrap_or(usize::MAX / 4);
        let messages = words / needs.message.max(1);
        let batch_rows = (rows / PULL_BATCHES).min(64).max(4 * threads).min(messages / 4).min(rows);
        let pull = Pull { batch_rows, mailbox_words: words - batch_rows * needs.message };
        (needs.reads_own_row && self.finds_outcomes(task) && batch_rows >= threads.min(rows)).then_some(pull)
    }

    /// The tiers that a task reads, and those whose rows look for losses during it.
    fn tiers_involved(&self, task: Task) -> (Vec<usize>, Vec<usize>) {
        let tiers = self.codec.tiers();
        match task {
            Task::FindWins(tier) => {
                (dependencies(tiers, tier), loss_sources(tiers, tier).into_iter().chain([tier]).collect())
            }
            Task::FindDraws(tier) => {
                let source = partner(tiers, tier);
                (distinct(tiers[tier].exits.iter().copied().chain([source]), tier), [source].into())
            }
        }
    }

    /// Fits a task into memory. If nothing will do, `cost.least_memory` exceeds the limit.
    pub(super) fn lay_out(&self, task: Task) -> JobLayout {
        let tiers = self.codec.tiers();
        let tier = task.tier();
        let (dependencies, sources) = self.tiers_involved(task);
        let own_form = if self.content == Content::Draws { Form::Packed } else { Form::Unpacked };
        let size =
            |&other: &usize| PlaneSize { phases: self.phases(task, other), ..self.plane_size(other, Form::Unpacked) };
        let mut sizes: Vec<PlaneSize> = dependencies.iter().map(size).collect();
        sizes.push(self.plane_size(tier, own_form));
        if self.content == Content::Distances {
            sizes.push(self.plane_size(tier, Form::Unpacked));
            sizes.extend((0..PLANNED_DIGITS).map(|_| self.plane_size(tier, Form::Packed)));
        }

        let threads = self.threads.clamp(1, tiers[tier].rows());
        let largest_of =
            |measure: &dyn Fn(usize) -> u64| dependencies.iter().copied().chain([tier]).map(measure).max().unwrap_or(0);
        let message_bytes = 4 * largest_of(&|each| self.needs[each].message as u64);
        let row_copies = if self.content == Content::Distances { 8 + 2 * PLANNED_DIGITS as u64 } else { 8 };
        let row_bytes = 4 * largest_of(&|each| tiers[each].row_words as u64);
        let cached_rows = RowCache::rows(dependencies.iter().chain([&tier]).map(|&each| &tiers[each])) as u64;
        let sweeping =
            largest_of(&|each| self.needs[each].thread_bytes) + cached_rows * (row_bytes + 48) + message_bytes;
        let notes: u64 = sources.iter().map(|&each| 2 * self.needs[each].notes as u64 * self.looking_rows(each)).sum();
        // For each row: its timestamps, order and message references, its offset in each plane, and its entry in each file
        // that is read.
        let row_state_bytes = 128 + 8 * sizes.len() as u64 + 40 * dependencies.len() as u64;
        let row_states = row_state_bytes * largest_of(&|each| tiers[each].rows() as u64);
        // The compressor runs once the sweeps have given their memory back, except for a checkpoint.
        let (sweeping, compressor) = (threads as u64 * sweeping + notes, Compressor::bytes(row_copies * row_bytes));
        let working = match self.has_checkpoints {
            true => sweeping + threads as u64 * (compressor + (row_copies + CHECKPOINT_ROWS as u64) * row_bytes),
            false => sweeping.max(threads as u64 * compressor),
        };
        let least_memory = largest_of(&|each| self.needs[each].shared_bytes)
            + threads as u64 * row_copies * row_bytes
            + working
            + row_states
            + self.codec.folding.bytes();

        // Message buffers are allocated before the planes: whenever they fill, most rows must be visited to empty them.
        let spare = self.memory.saturating_sub(least_memory);
        let all_messages = message_bytes.saturating_mul(largest_of(&|each| self.looking_rows(each)));
        let outbox_bytes = (self.plane_size(tier, own_form).bytes() / 3).max(all_messages.min(1 << 20)).min(spare / 3);
        // They give up as much as half of that if it avoids paging.
        let beside_packed = spare.saturating_sub(peak(&sizes, |size| size.packed));
        let outbox_bytes =
            if beside_packed >= outbox_bytes / 2 { outbox_bytes.min(beside_packed) } else { outbox_bytes };
        let left = spare - outbox_bytes;
        let wanted = |sizes: &[PlaneSize]| peak(sizes, PlaneSize::bytes);
        while wanted(&sizes) > left {
            let too_large = [0, 1].map(|phase| held(&sizes, phase, PlaneSize::bytes) > left);
            let helps = |size: &PlaneSize| (0..2).any(|phase| size.phases[phase] && too_large[phase]);
            let unpacked = sizes.iter_mut().filter(|size| size.form == Form::Unpacked && helps(size));
            let Some(largest) = unpacked.max_by_key(|size| size.unpacked) else { break };
            largest.form = Form::Packed;
        }
        let overflow = wanted(&sizes).saturating_sub(left);
        let memory = least_memory + outbox_bytes + wanted(&sizes).min(left);
        // Packed sizes are estimates, so what is to spare is shared out rather than left unused.
        let slack = left.saturating_sub(wanted(&sizes)) / sizes.len() as u64;
        let mut left = [left; 2];
        let mut placements = sizes.iter().map(|size| {
            let phases = (0..2).filter(|&phase| size.phases[phase]);
            let max_bytes = phases.clone().map(|phase| left[phase]).fold(size.bytes(), u64::min);
            phases.for_each(|phase| left[phase] -= max_bytes);
            Placement { form: size.form, max_bytes: max_bytes + slack }
        });
        let dependencies = dependencies.iter().copied().zip(&mut placements).collect();
        let own: Vec<Placement> = placements.collect();

        let work = self.kept_words(tier) as f64 * self.weight(task, own[0].form, outbox_bytes);
        let cost = BuildPlan { memory, least_memory, disk: overflow, overflow, work };
        let outbox_words = usize::try_from(outbox_bytes / 4 / threads as u64).unwrap_or(usize::MAX / 2);
        let unplanned_bytes = if self.memory == u64::MAX { u64::MAX } else { 0 };
        let (pull, row_words) = (self.pull(task, threads, outbox_bytes), row_bytes as usize / 4);
        JobLayout { dependencies, own, unplanned_bytes, threads, outbox_words, pull, row_words, cost }
    }

    /// The time that a word takes, as a multiple of that for outcomes held unpacked. Measured on Onitama.
    fn weight(&self, task: Task, form: Form, outbox_bytes: u64) -> f64 {
        // Smaller message buffers mean more deliveries, until each concerns so few rows that most are skipped.
        let deliveries = (self.plane_size(task.tier(), Form::Unpacked).unpacked as f64 / outbox_bytes.max(1) as f64)
            .clamp(3.0, 200.0);
        let paging = if form == Form::Packed { 0.8 + deliveries / 7.0 } else { 0.0 };
        match (task, self.content) {
            (Task::FindDraws(_), _) => 0.3 + paging / 10.0,
            (_, Content::Distances) => 6.0 + 2.0 * paging,
            _ => 1.0 + paging,
        }
    }
}

impl BuildPlan {
    /// The cost of tasks that run one after another, each with the sizes of the file that it leaves and of its checkpoint.
    pub(super) fn total(tasks: impl Iterator<Item = (Self, u64, u64)>, allowed: u64) -> Result<Self, TableError> {
        let (mut total, mut files) = (Self::default(), 0_u64);
        for (task, file_bytes, checkpoint_bytes) in tasks {
            files = files.saturating_add(file_bytes);
            total.memory = total.memory.max(task.memory);
            total.least_memory = total.least_memory.max(task.least_memory);
            total.disk = total.disk.max(files.saturating_add(task.overflow).saturating_add(checkpoint_bytes));
            total.overflow = total.overflow.max(task.overflow);
            total.work += task.work;
        }
        match total.least_memory <= allowed {
            true => Ok(total),
            false => Err(TableError::TooLittleMemory { needed: total.least_memory, allowed }),
        }
    }
}

/// The packed size of a tier, from a sample of its rows and with a margin for the error of that.
fn estimate_packed_bytes(codec: Codec<'_>, tier: usize) -> Result<u64, TableError> {
    let rows = codec.kept_rows(tier) as u64;
    // The larger the tier, the more a wide margin would waste, and the less the sample costs beside the build.
    let (sample, margin) = if rows >= 1 << 12 { (512, 32) } else { (64, 16) };
    let mut buffer = reserved(codec.tiers()[tier].row_words as u64)?;
    let mut bytes = |row: Row| 4 * codec.packed_words(row, &mut buffer) as u64;
    if rows <= sample {
        return Ok(codec.rows(tier).map(bytes).sum());
    }
    let (mut kept, mut passed) = (codec.rows(tier), 0);
    let drawn = (0..sample).filter_map(|draw| {
        let index = draw * rows / sample + crate::hash::mix(draw) % (rows / sample);
        let skipped = (index - core::mem::replace(&mut passed, index + 1)) as usize;
        if codec.folding.is_folded() { kept.nth(skipped) } else { Some(Row { tier, number: index as usize }) }
    });
    let sum: u64 = drawn.map(&mut bytes).sum();
    Ok((sum + sum / margin).div_ceil(sample).saturating_mul(rows))
}
