//! A short use of each search, as `docs/searches.md` shows them: `cargo run -p search-core --example searches`.

mod a_star;
mod alphabeta;
mod certificate;
mod choose;
mod dense;
mod mcts;
mod patterns;
mod planner;
mod proof_numbers;
mod reachable;
mod ring;
mod solving;
mod symmetry;
mod tablebase;
mod tic_tac_toe;
mod timed;

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    solving::run()?;
    proof_numbers::run()?;
    certificate::run()?;
    alphabeta::run()?;
    mcts::run()?;
    choose::run()?;
    reachable::run()?;
    dense::run()?;
    tablebase::run()?;
    symmetry::run()?;
    a_star::run()?;
    patterns::run()?;
    timed::run()?;
    planner::run()
}
