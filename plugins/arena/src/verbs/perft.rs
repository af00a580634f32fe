//! `perft`: count move sequences or positions.

use std::io::Write;

use search_core::chance::possible_moves;
use search_core::perft::distinct_by_ply;
use search_core::{Notation, OutOfMemory, Rules};
use serde_json::json;

use crate::flags::Format;
use crate::setup::Setup;
use crate::{Bytes, Error, Game, Result, Verb, terminal};

/// Each ply is a level of recursion.
const MAX_DEPTH: i64 = 256;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Perft<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[group(skip)]
struct Flags {
    /// The length of the sequences
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MAX_DEPTH))]
    depth: u32,
    /// Give the count after each first move, then the total
    #[arg(long)]
    divide: bool,
    /// Count distinct positions instead, for each ply up to the depth
    #[arg(long, conflicts_with = "divide")]
    distinct: bool,
    /// Memory for the positions of --distinct
    #[arg(long, value_name = "SIZE", default_value = "2GiB")]
    memory: Bytes,
    #[command(flatten)]
    format: Format,
}

impl<G: Game> Verb for Perft<G> {
    const NAME: &'static str = "perft";
    const ABOUT: &'static str = "Count the move sequences of a given length";
    const EXAMPLE: &'static str = "--depth 3";

    fn run(self, out: &mut dyn Write) -> Result {
        let (flags, (game, state)) = (self.flags, self.setup.open()?);
        let rules = game.rules();
        if flags.distinct {
            return flags.print_distinct(&mut distinct_by_ply(rules, &state, flags.memory.as_usize()), out);
        }
        if !flags.divide || flags.depth == 0 {
            return flags.print_total(game.perft(&state, flags.depth), out);
        }
        let mut total = 0;
        for mv in possible_moves(rules, &state) {
            let count = game.perft(&rules.after(&state, mv), flags.depth - 1);
            flags.print_move(&rules.move_text(mv), count, out)?;
            total += count;
        }
        flags.print_total(total, out)
    }
}

impl Flags {
    fn print_distinct(
        &self,
        counts: &mut dyn Iterator<Item = Result<u64, OutOfMemory>>,
        out: &mut dyn Write,
    ) -> Result {
        for (ply, count) in (0..=self.depth).zip(counts.chain(std::iter::repeat(Ok(0)))) {
            let full =
                |_| Error::at("--memory", format_args!("the positions of ply {ply} need more than {}", self.memory));
            match count.map_err(full)? {
                count if self.format.json => writeln!(out, "{}", json!({ "ply": ply, "positions": count }))?,
                count if terminal::is_active() => {
                    terminal::write_row(&[("Ply", 0, &ply.to_string()), ("Positions", 0, &count.to_string())], out)?;
                }
                count => writeln!(out, "{ply}\t{count}")?,
            }
        }
        Ok(())
    }

    fn print_move(&self, text: &str, count: u64, out: &mut dyn Write) -> Result {
        if terminal::is_active() && !self.format.json {
            return terminal::write_row(&[("First move", 14, text), ("Sequences", 0, &count.to_string())], out);
        }
        let line = if self.format.json {
            json!({ "move": text, "count": count }).to_string()
        } else {
            format!("{text}\t{count}")
        };
        Ok(writeln!(out, "{line}")?)
    }

    fn print_total(&self, count: u64, out: &mut dyn Write) -> Result {
        if terminal::is_active() && !self.format.json {
            let (depth, count) = (self.depth.to_string(), count.to_string());
            let label = if self.divide { ("First move", 14, "all") } else { ("Depth", 0, &*depth) };
            return terminal::write_row(&[label, ("Sequences", 0, &count)], out);
        }
        let total = if self.format.json { json!({ "depth": self.depth, "count": count }) } else { json!(count) };
        Ok(writeln!(out, "{total}")?)
    }
}
