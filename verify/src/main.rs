//! `verify CLAIM`: proves things about the games, and says of each statement how it was established.

mod certify;
mod check;
mod connect;
mod freckers;
mod halite;
mod hex;
mod onitama;
mod report;
mod sliding;

use std::io::{self, Write};
use std::process::ExitCode;

use arena::{Error, Result, exit_status};
use clap::{CommandFactory, Parser, Subcommand};

use crate::report::Report;

const CLOSING_HELP: &str = "\
Each statement says how it was established:
  certified   a strategy was written out, and checked against a plain model of the rules;
              or, in Hex from 5x5, virtual connections were, against five rules of inference
  exhaustive  every case was compared with a plain model
  sampled     seeded random cases were compared with a plain model
  searched    the solver says so

Example: verify connect3
Exit status: 0 proven, 1 false or unsound, 2 bad usage or input.";

/// Proves claims about the search-core games
#[derive(Parser)]
#[command(name = "verify", version, subcommand_value_name = "CLAIM", subcommand_help_heading = "Claims")]
#[command(disable_help_subcommand = true, after_help = CLOSING_HELP)]
struct Arguments {
    #[command(subcommand)]
    claim: Option<Claim>,
    /// Print a line of JSON for each statement
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Claim {
    /// Connect-Three on a board 3 wide: who wins at each height, certified
    #[command(after_help = "Example: verify connect3 --height 10 --certificate tall.proof")]
    Connect3(connect::Connect3),
    /// Connect Four: who wins on 23 boards up to 8x5, certified in some minutes, and on any other on request
    #[command(after_help = "Example: verify connect4 --width 6 --height 4")]
    Connect4(connect::Connect4),
    /// Freckers: the move generator equals the plain model, and the one-frog heuristic is exact
    #[command(after_help = "Example: verify freckers --depth 4 --seed 2")]
    Freckers(freckers::Options),
    /// Halite: the metric, the planner, the rules and herding are right on every small case
    #[command(after_help = "Example: verify halite --horizon 4 --maps 10")]
    Halite(halite::Options),
    /// Hex: the winning first moves on boards up to 6x6, certified
    #[command(after_help = "Example: verify hex --size 4 --certificates proofs")]
    Hex(hex::Options),
    /// Onitama: every entry of a 4-men DTM tablebase follows from one step of the plain rules
    #[command(after_help = "Example: verify onitama --men 2 --cards tiger,dragon,frog,rabbit,crab")]
    Onitama(onitama::Options),
    /// Sliding tiles: IDA* solves every position of the 8-puzzle in the fewest moves
    #[command(after_help = "Example: verify sliding --size 4x2")]
    Sliding(sliding::Options),
    /// Every claim above
    #[command(after_help = "Example: verify all --json")]
    All,
    /// Check a saved certificate against the plain model of its game, or against Hex's rules of inference
    #[command(after_help = "Example: verify check tall.proof\nExit status: 0 sound, 1 unsound, 2 unreadable.")]
    Check(check::Options),
}

fn main() -> ExitCode {
    let Arguments { claim, json } = Arguments::parse();
    exit_status(run(claim, json, &mut arena::files::IgnoreClosedPipe(io::stdout())))
}

fn run(claim: Option<Claim>, json: bool, out: &mut dyn Write) -> Result {
    match claim {
        None => Ok(write!(out, "{}", Arguments::command().render_help())?),
        Some(Claim::Connect3(options)) => options.prove(&mut Report::new("connect3", json, out)),
        Some(Claim::Connect4(options)) => options.prove(&mut Report::new("connect4", json, out)),
        Some(Claim::Freckers(options)) => options.prove(&mut Report::new("freckers", json, out)),
        Some(Claim::Halite(options)) => options.prove(&mut Report::new("halite", json, out)),
        Some(Claim::Hex(options)) => options.prove(&mut Report::new("hex", json, out)),
        Some(Claim::Onitama(options)) => options.prove(&mut Report::new("onitama", json, out)),
        Some(Claim::Sliding(options)) => options.prove(&mut Report::new("sliding", json, out)),
        Some(Claim::All) => prove_all(json, out),
        Some(Claim::Check(options)) => options.check(json, out),
    }
}

/// Proves each claim that is listed before `all`, with its default options, but sparing Connect Four its minutes.
fn prove_all(json: bool, out: &mut dyn Write) -> Result {
    let command = Arguments::command();
    for name in command.get_subcommands().map(|claim| claim.get_name()).take_while(|&name| name != "all") {
        Report::new("all", json, out).remark(format_args!("== {name} =="))?;
        let words = ["verify", name].into_iter().chain((name == "connect4").then_some("--quick"));
        run(Arguments::try_parse_from(words).map_err(Error::input)?.claim, json, out)?;
        Report::new("all", json, out).remark("")?;
    }
    Report::new("all", json, out).remark("Every claim holds.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_claim_has_an_example_that_parses() {
        for claim in Arguments::command().get_subcommands() {
            let help = claim.get_after_help().unwrap().to_string();
            let example = help.lines().next().unwrap().strip_prefix("Example: ").unwrap();
            assert!(example.contains(claim.get_name()) && Arguments::try_parse_from(example.split(' ')).is_ok());
        }
    }
}
