//! `tablebase`: builds endgame tablebases, for one set of cards or a share of them all.

mod batch;
mod cgroup;
mod job;
mod machine;
mod progress;
mod stats;
mod summary;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use clap::{ArgGroup, ValueHint};
use search_core::ParseError;
use search_core::retrograde::Content;
use search_core_onitama::{Endgames, Material, Onitama};

pub(super) use self::batch::Numbered;
use self::batch::{HEADER, Results, Shard};
use self::job::{Job, KernelName, Options};
use self::stats::Stats;
pub(super) use self::summary::Summary;
use self::summary::content_name;
use super::cards::Cards;
use arena::files::IgnoreClosedPipe;
use arena::options::Format;
use arena::{Bytes, Error, Result, SignalGuard, Verb, files, note, parse_threads};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("size").required(true).args(["men", "material", "merge"]))]
#[command(group = ArgGroup::new("batch").args(["set", "shard"]).conflicts_with_all(["cards", "card", "deck", "deal"]))]
pub(super) struct Tablebase {
    #[command(flatten)]
    cards: Cards,
    /// The most pieces, half of them on each side: 2, 4, 6, 8 or 10
    #[arg(long, value_name = "N", value_parser = parse_men, allow_negative_numbers = true)]
    men: Option<Material>,
    /// The most pieces of each side instead, masters included, such as 5v1
    #[arg(long, value_name = "AvB")]
    material: Option<Material>,
    /// Record the plies to the end as well as win, loss or draw
    #[arg(long)]
    distance: bool,
    /// Record only the draws: less memory, far less disk, more time
    #[arg(long, conflicts_with = "distance")]
    draws_only: bool,
    /// Keep the tablebase in this folder, or finish the one begun there; with --shard, a folder in it for each set
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = files::folder_parser())]
    out: Option<PathBuf>,
    /// Print the memory, disk and time that the job would take, and do nothing
    #[arg(long)]
    plan: bool,
    /// The most memory to use, such as 64MiB; what does not fit is packed, then paged to disk [default: what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<NonZeroUsize>,
    /// The code that solves rows. All give the same files
    #[arg(long, value_enum, default_value = "auto")]
    kernel: KernelName,
    #[command(flatten)]
    options: Options,
    /// Do every Nth card set from the Ith on, counting from 0; 0/1 is all of them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// With --set or --shard, save each set's totals in this folder, and pass by the sets that are there
    #[arg(long, value_name = "DIR", requires = "batch")]
    #[arg(value_hint = ValueHint::DirPath, value_parser = files::folder_parser())]
    results: Option<PathBuf>,
    /// Print the results in this folder as one summary, and build nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["batch", "cards", "deal", "out", "plan", "distance", "draws_only"])]
    merge: Option<PathBuf>,
    /// With --merge, accept that some sets have no result
    #[arg(long, conflicts_with_all = ["men", "material"])]
    partial: bool,
    #[command(flatten)]
    format: Format,
}

fn parse_men(text: &str) -> Result<Material, ParseError> {
    Material::men(text.trim().parse().map_err(|_| ParseError::unexpected(text, "2, 4, 6, 8 or 10"))?)
}

impl Verb for Tablebase {
    const NAME: &'static str = "tablebase";
    const ABOUT: &'static str = "Solve every ending up to some number of pieces";
    const EXAMPLE: &'static str = "--cards boar,crab,elephant,horse,ox --men 4 --distance --out tables";

    fn run(self, out: &mut dyn Write) -> Result {
        let only_prints = self.out.is_none() && self.results.is_none() && self.merge.is_none();
        let out = if only_prints { out } else { &mut IgnoreClosedPipe(out) };
        if let Some(folder) = &self.merge {
            return Results(folder).merge(self.partial, self.format.json, out);
        }
        let material = self.men.or(self.material).ok_or_else(|| Error::input("expected --men or --material"))?;
        let content = match (self.distance, self.draws_only) {
            (true, _) => Content::Distances,
            (_, true) => Content::Draws,
            _ => Content::Outcomes,
        };
        let job = Job::new(content, self.kernel, self.threads.map(usize::from), self.memory, self.options)?;
        let sets = self.shard.map_or_else(|| self.cards.set.into_iter().collect(), Shard::sets);
        if self.plan {
            let rules = sets.first().map_or_else(|| self.cards.default_game(), |first| game_of(*first))?;
            let folder = sets.first().map_or(self.out.clone(), |first| self.folder_of(*first));
            let estimate = job.estimate(&Endgames::new(&rules, material), folder.as_deref())?;
            return job.print_plan(&estimate, if self.shard.is_some() { sets.len() } else { 1 }, self.format.json, out);
        }
        if self.shard.is_some() {
            if !self.format.json {
                writeln!(out, "{HEADER}")?;
            }
            // A signal may come between two builds, or too late to stop one.
            let guard = SignalGuard::new();
            return sets.into_iter().try_for_each(|set| {
                guard.check()?;
                set.print(&self.solve_set(&job, set, material)?.0, self.format.json, out)
            });
        }
        let started = Instant::now();
        let (summary, stats) = match self.cards.set {
            Some(set) => self.solve_set(&job, set, material)?,
            None => {
                let endgames = Endgames::new(&self.cards.default_game()?, material);
                let (totals, stats) = job.build(&endgames, self.out.as_deref())?;
                (Summary::new(&endgames, content, &totals), stats)
            }
        };
        note(format_args!("{} in {:.2} s", summary.subject(), started.elapsed().as_secs_f64()));
        if !self.format.json {
            return summary.print(false, out);
        }
        let mut object = self.cards.set.map_or_else(|| summary.json(), |set| set.json(&summary));
        stats.add_to(&mut object);
        Ok(writeln!(out, "{object}")?)
    }
}

fn game_of(set: Numbered) -> Result<Onitama> {
    Ok(Onitama::new(&set.set.names())?)
}

impl Tablebase {
    fn folder_of(&self, set: Numbered) -> Option<PathBuf> {
        let out = self.out.clone()?;
        Some(if self.shard.is_some() { out.join(set.set.names().join("-")) } else { out })
    }

    /// The totals of one card set: from the results if they are there, and else from a build.
    fn solve_set(&self, job: &Job, set: Numbered, material: Material) -> Result<(Summary, Stats)> {
        let results = self.results.as_deref().map(Results);
        if let Some(results) = &results {
            // A tablebase that is to be kept may still be missing; if it is not, building it again costs only a check.
            let found = results.find(set, material, content_name(job.content))?;
            if let Some(summary) = found.filter(|_| self.out.is_none()) {
                return Ok((summary, Stats::new(false)));
            }
            results.prepare(set)?;
        }
        let endgames = Endgames::new(&game_of(set)?, material);
        let (totals, stats) = job.build(&endgames, self.folder_of(set).as_deref())?;
        let summary = Summary::new(&endgames, job.content, &totals);
        results.map_or(Ok(()), |results| results.write(set, &summary))?;
        Ok((summary, stats))
    }
}
