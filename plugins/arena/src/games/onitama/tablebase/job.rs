//! Plans or builds the tablebase of one set of cards.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use search_core::retrograde::{
    BuildPlan, Builder, Content, Dense, Folder, InMemory, Kernel, Plain, TableError, Totals,
};
use search_core::{Budget, Cpu, SystemClock};
use search_core_onitama::{Endgames, Instructions, LaneKernel, Material};
use serde_json::json;

use super::machine;
use super::progress::Progress;
use super::stats::Stats;
use arena::{Bytes, Error, ProgressMonitor, Result, files, note, parse_duration};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum KernelName {
    /// The fastest that this processor has
    Auto,
    Avx512,
    Avx2,
    /// Many positions at a time, with no special instructions
    Portable,
    /// One position at a time, from the rules: the oracle for the others
    Plain,
}

pub(super) struct Job {
    pub(super) content: Content,
    /// `None` for the plain kernel.
    instructions: Option<Instructions>,
    threads: usize,
    memory: u64,
    options: Options,
}

/// How a tablebase is built, beside the machine that builds it.
#[derive(Clone, Copy, clap::Args)]
pub(super) struct Options {
    /// With --out, save the unfinished tier this often, and when the build is stopped
    #[arg(long, value_name = "TIME", default_value = "7m", value_parser = parse_duration)]
    checkpoint_every: Duration,
    /// Store every row even if the cards are their own mirror image, in format version 1
    #[arg(long)]
    unfolded: bool,
    /// Report each tier's sweeps, time and share of wins in one
    #[arg(long)]
    stats: bool,
}

/// The figures that `--plan` prints.
pub(super) struct Estimate {
    plan: BuildPlan,
    positions: u64,
    place: PathBuf,
    seconds: f64,
}

/// Calls `$work` with the job's kernel, which may be of either of two types.
macro_rules! with_kernel {
    ($job:expr, $endgames:expr, |$kernel:ident| $work:expr) => {
        match $job.lane_kernel($endgames)? {
            Some(ref $kernel) => $work,
            None => {
                let $kernel = &Plain::new($endgames);
                $work
            }
        }
    };
}

impl Job {
    pub(super) fn new(
        content: Content,
        kernel: KernelName,
        threads: Option<usize>,
        memory: Option<Bytes>,
        options: Options,
    ) -> Result<Self> {
        let instructions = match kernel {
            KernelName::Auto => Instructions::available().last(),
            KernelName::Avx512 => Some(Instructions::Avx512),
            KernelName::Avx2 => Some(Instructions::Avx2),
            KernelName::Portable => Some(Instructions::Portable),
            KernelName::Plain => None,
        };
        if let Some(lacking) = instructions.filter(|&wanted| Instructions::available().all(|had| had != wanted)) {
            let names: Vec<String> = Instructions::available().map(|had| had.to_string()).collect();
            let cause = format!("this processor has no {lacking}; expected auto, plain, {}", names.join(", "));
            return Err(Error::at("--kernel", cause));
        }
        machine::release_freed_memory_promptly();
        let memory = memory.map(|bytes| bytes.0).or_else(machine::free_memory).unwrap_or(u64::MAX);
        Ok(Self { content, instructions, threads: threads.unwrap_or_else(machine::cores), memory, options })
    }

    /// The memory of the program itself, and of each thread's stack and allocator, which the builder does not count.
    fn overhead(&self) -> u64 {
        (6 << 20) + (256 << 10) * self.threads as u64
    }

    /// `None` for the plain kernel.
    fn lane_kernel<'a>(&self, endgames: &'a Endgames) -> Result<Option<LaneKernel<'a>>> {
        let Some(instructions) = self.instructions else { return Ok(None) };
        Ok(LaneKernel::new(endgames)?.with_instructions(instructions))
    }

    fn builder<'a, K: Kernel>(&self, endgames: &'a Endgames, kernel: &'a K, keeps: bool) -> Builder<'a, Endgames, K> {
        let cpu = if self.instructions == Some(Instructions::Portable) { Cpu::PORTABLE } else { Cpu::detect() };
        let threads = NonZeroUsize::new(self.threads).unwrap_or(NonZeroUsize::MIN);
        let builder = Builder::new(endgames, kernel).with_content(self.content).with_threads(threads).on_cpu(cpu);
        let builder = builder.with_memory(Bytes(self.memory.saturating_sub(self.overhead())).as_usize());
        let builder = if self.options.unfolded { builder.unfolded() } else { builder };
        if keeps {
            builder.with_checkpoints(self.options.checkpoint_every, &SystemClock)
        } else {
            builder.totals_only()
        }
    }

    fn explain(&self, error: TableError) -> Error {
        match error {
            TableError::TooLittleMemory { needed, .. } => {
                let needed = Bytes((needed + self.overhead()).next_multiple_of(1 << 20));
                let (threads, allowed) = (self.threads, Bytes(self.memory));
                Error::input(format_args!(
                    "the job needs at least {needed} of memory with --threads {threads}, even with its tiers on disk, \
                     and has {allowed}; raise --memory"
                ))
            }
            TableError::DifferentTable { .. } => Error::input(format_args!("{error}; give --out another folder")),
            other => other.into(),
        }
    }

    /// Builds or finishes the tablebase in `out`; with no folder, only counts it.
    pub(super) fn build(&self, endgames: &Endgames, out: Option<&Path>) -> Result<(Totals, Stats)> {
        with_kernel!(self, endgames, |kernel| self.run(&self.builder(endgames, kernel, out.is_some()), out))
    }

    fn run(&self, builder: &Builder<'_, Endgames, impl Kernel>, out: Option<&Path>) -> Result<(Totals, Stats)> {
        let (mut folder, place) = storage(out);
        let plan = builder.plan(&folder).map_err(|error| self.explain(error))?;
        if let Some(shortage) = disk_shortage(&plan, &place) {
            return Err(Error::input(shortage));
        }
        self.warn_of_tmpfs(&plan, &place);
        // A finished tablebase is only checked, and may be read-only.
        out.filter(|_| plan.work > 0.0).map_or(Ok(()), files::create_folder)?;
        let (mut progress, mut stats) = (Progress::new(), Stats::new(self.options.stats));
        let monitor = ProgressMonitor::new("building");
        let budget = Budget::unlimited().stop_flag(monitor.stop_flag());
        let built = builder.build_watched(&mut folder, &budget, &mut |status| {
            progress.show(status);
            stats.record(status, |print| progress.suspend(print));
        });
        drop((progress, monitor));
        if out.is_some() && matches!(built, Err(TableError::Stopped(_) | TableError::Storage { .. })) {
            note("the finished tiers and the last checkpoint are kept; the same command goes on from them");
        }
        Ok((built.map_err(|error| self.explain(error))?, stats))
    }

    /// Files in a tmpfs take memory, so moving rows there frees none.
    fn warn_of_tmpfs(&self, plan: &BuildPlan, place: &Path) {
        static WARNING: Once = Once::new();
        if (plan.overflow > 0 || plan.memory + self.overhead() + plan.disk > self.memory) && machine::is_tmpfs(place) {
            WARNING.call_once(|| {
                note(format_args!(
                    "warning: {} is a tmpfs, so the {} of files there take memory that --memory does not count; \
                     give TMPDIR or --out a folder on a disk",
                    place.display(),
                    Bytes(plan.disk)
                ));
            });
        }
    }

    pub(super) fn estimate(&self, endgames: &Endgames, out: Option<&Path>) -> Result<Estimate> {
        let (folder, place) = storage(out);
        let plan = with_kernel!(self, endgames, |kernel| self.builder(endgames, kernel, out.is_some()).plan(&folder));
        let plan = plan.map_err(|error| self.explain(error))?;
        let seconds = plan.work * self.seconds_per_word(endgames)? / self.threads.min(machine::cores()) as f64;
        Ok(Estimate { plan, positions: endgames.count(), place, seconds })
    }

    /// Times a small tablebase of the same cards on one thread, and scales that to the material asked for.
    fn seconds_per_word(&self, endgames: &Endgames) -> Result<f64> {
        let small = Endgames::new(endgames.rules(), Material::men(if self.instructions.is_some() { 4 } else { 2 })?);
        let trial = with_kernel!(self, &small, |kernel| {
            let builder = Builder::new(&small, kernel).totals_only();
            let started = Instant::now();
            builder.build(&mut InMemory::default(), &Budget::unlimited())?;
            started.elapsed().as_secs_f64() / builder.plan(&InMemory::default())?.work
        });
        Ok(trial * GROWTH[endgames.material().most().0 as usize - 1])
    }

    /// Prints the cost of `tables` tablebases like the one estimated.
    pub(super) fn print_plan(&self, estimate: &Estimate, tables: usize, json: bool, out: &mut dyn Write) -> Result {
        let Estimate { plan, positions, place, .. } = estimate;
        let (memory, least) = (plan.memory + self.overhead(), plan.least_memory + self.overhead());
        let seconds = estimate.seconds * tables as f64;
        let kernel = self.instructions.map_or("plain".into(), |instructions| instructions.to_string());
        if json {
            let object = json!({
                "tables": tables, "positions": positions, "memory": memory, "least_memory": least, "disk": plan.disk,
                "overflow": plan.overflow, "seconds": seconds, "threads": self.threads, "kernel": kernel,
            });
            writeln!(out, "{object}")?;
        } else {
            let each = if tables > 1 { format!(" in each of {tables} tables") } else { String::new() };
            let time = HumanDuration(Duration::try_from_secs_f64(seconds.max(1.0)).unwrap_or(Duration::MAX));
            writeln!(out, "positions\t{positions}{each}")?;
            writeln!(out, "memory\t{} (the least that would do is {})", Bytes(memory), Bytes(least))?;
            writeln!(
                out,
                "disk\t{}{each}, of which {} is rows that do not fit in memory",
                Bytes(plan.disk),
                Bytes(plan.overflow)
            )?;
            writeln!(
                out,
                "time\tabout {time} with --kernel {kernel} --threads {}, not counting the disk",
                self.threads
            )?;
            note("the time is scaled from a small trial build, and may be half or twice that");
        }
        self.warn_of_tmpfs(plan, place);
        disk_shortage(plan, place).into_iter().for_each(note);
        Ok(())
    }
}

/// The time that a 64-bit word of results takes with 1 to 5 pieces a side, as a multiple of that with 2. More pieces fill the vectors
/// better, until five no longer fit them. Measured up to 4; the last is a guess.
const GROWTH: [f64; 5] = [1.0, 1.0, 0.75, 0.7, 1.2];

/// Where a build's files go, and the folder whose disk they take.
fn storage(out: Option<&Path>) -> (Folder, PathBuf) {
    match out {
        Some(path) => (Folder::new(path), path.into()),
        None => (Folder::temporary(std::env::temp_dir()), std::env::temp_dir()),
    }
}

fn disk_shortage(plan: &BuildPlan, place: &Path) -> Option<String> {
    let free = machine::free_disk(place).filter(|&free| free < plan.disk)?;
    Some(format!(
        "the job needs about {} of disk in {}, and {} is free",
        Bytes(plan.disk),
        place.display(),
        Bytes(free)
    ))
}
