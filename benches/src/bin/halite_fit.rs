//! Fits the Halite models to the replays named as arguments, and prints `plugins/halite/src/fitted.rs`.
//!
//! Standard error gets the score of the repayment model on each replay when it is fitted to the others.

use std::path::PathBuf;
use std::process::ExitCode;

use benches::Estimate;
use search_core_halite::fit::{self, NoCases, RepaymentScore};
use search_core_halite::kaggle::Replay;

fn main() -> ExitCode {
    let mut paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    // Sums of floats depend on their order, and a game that came twice would be in its own training set.
    paths.sort_by(|one, other| one.file_name().cmp(&other.file_name()));
    let mut replays = Vec::new();
    for path in &paths {
        match benches::try_workload(path, Replay::from_json) {
            Ok(replay) if replays.contains(&replay) => eprintln!("{}: left out as a copy of another", path.display()),
            Ok(replay) => replays.push(replay),
            Err(error) => return fail(error),
        }
    }
    if replays.len() < 2 {
        return fail("expected two or more different replays, as in: halite_fit episodes/*.json");
    }
    run(&replays).map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(error: impl std::fmt::Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::from(2)
}

fn run(replays: &[Replay]) -> Result<(), NoCases> {
    print!("{}", fit::constants(replays)?);
    let scores = fit::cross_validate_repayment(replays)?;
    let per_cent = |right: fn(&RepaymentScore) -> f64| {
        Estimate::of_ratio(scores.iter().map(|score| (100.0 * right(score), score.ships as f64)))
    };
    eprintln!(
        "Of {} ships, each game's told by a fit to the other {}, per cent right and its standard error:",
        scores.iter().map(|score| score.ships).sum::<usize>(),
        scores.len() - 1
    );
    eprintln!("repayment model\t{:.1}", per_cent(|score| score.model as f64));
    eprintln!("if built in the first half\t{:.1}", per_cent(|score| score.first_half as f64));
    eprintln!("difference\t{:.1}", per_cent(|score| score.model as f64 - score.first_half as f64));
    Ok(())
}
