//! Everything that `solve` says about one position, in each of its formats.

use std::io::Write;

use search_core::solve::{Aim, Solution, Solve};
use search_core::{Budget, Notation, Rules, Stop};
use serde_json::json;

use crate::{Game, MoveOf, Result, StateOf};

#[derive(clap::Args, Clone, Copy)]
pub(super) struct Wanted {
    /// Find only win, draw or loss, which is quicker
    #[arg(long, conflicts_with_all = ["scores", "line"])]
    outcome_only: bool,
    /// Solve every legal move, and print a line for each
    #[arg(long)]
    each_move: bool,
    /// Add the best line of play as a fourth field
    #[arg(long, conflicts_with_all = ["scores", "each_move"])]
    line: bool,
    /// Print `position score` lines, as in the public test sets; with --each-move, a score for every move
    #[arg(long, conflicts_with = "json")]
    scores: bool,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
}

pub(super) struct Answer<'a, G: Game> {
    game: &'a G,
    state: &'a StateOf<G>,
    wanted: Wanted,
    whole: Solution<MoveOf<G>>,
    each_move: Vec<Solution<MoveOf<G>>>,
    line: Option<Vec<String>>,
}

impl<'a, G: Game> Answer<'a, G> {
    /// Each search, of the position, a move or the line, has the whole of `budget`.
    pub(super) fn find(
        game: &'a G,
        solver: &mut dyn Solve<G::Rules>,
        state: &'a StateOf<G>,
        wanted: Wanted,
        budget: &Budget<'_>,
    ) -> Self {
        let rules = game.rules();
        let aim = if wanted.outcome_only { Aim::Outcome } else { Aim::Distance };
        let whole = solver.solve(state, aim, budget);
        let moves = rules.moves(state).into_iter().filter(|_| wanted.each_move);
        let each_move = moves.map(|mv| solver.solve_move(state, mv, aim, budget)).collect();
        let line = (wanted.line && whole.stopped.is_none()).then(|| solver.best_line(state, budget).ok()).flatten();
        let line = line.map(|line| line.into_iter().map(|mv| rules.move_text(mv)).collect());
        Self { game, state, wanted, whole, each_move, line }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.whole.nodes + self.each_move.iter().map(|solution| solution.nodes).sum::<u64>()
    }

    pub(super) fn stopped(&self) -> Option<Stop> {
        self.whole.stopped
    }

    pub(super) fn score(&self) -> Option<i32> {
        self.score_of(&self.whole)
    }

    pub(super) fn write(&self, position: &str, out: &mut dyn Write) -> Result {
        let shown = if self.each_move.is_empty() { std::slice::from_ref(&self.whole) } else { &self.each_move };
        if self.wanted.json {
            let mut object = self.json(&self.whole);
            object["position"] = json!(position);
            if self.wanted.each_move {
                object["moves"] = self.each_move.iter().map(|solution| self.json(solution)).collect();
            }
            if self.wanted.line {
                object["line"] = json!(self.line);
            }
            writeln!(out, "{object}")?;
        } else if self.wanted.scores {
            writeln!(out, "{position} {}", self.scores().join(" "))?;
        } else {
            for solution in shown {
                let (plies, mv) = (or_dash(self.plies(solution)), or_dash(self.move_text(solution)));
                let line = self.line.as_ref().filter(|line| !line.is_empty()).map(|line| line.join(","));
                let line = if self.wanted.line { format!("\t{}", or_dash(line)) } else { String::new() };
                writeln!(out, "{}\t{plies}\t{mv}{line}", outcome(solution))?;
            }
        }
        Ok(out.flush()?)
    }

    /// With `--each-move`, the moves of the start keep their places, so that a full column shows as `-`.
    fn scores(&self) -> Vec<String> {
        let text = |solution| self.score_of(solution).map_or("unknown".into(), |score| score.to_string());
        if !self.wanted.each_move {
            return vec![text(&self.whole)];
        }
        let rules = self.game.rules();
        let opening = rules.moves(&rules.start());
        if !self.each_move.iter().filter_map(|solution| solution.best).all(|mv| opening.contains(&mv)) {
            return self.each_move.iter().map(text).collect();
        }
        opening
            .iter()
            .map(|&mv| or_dash(self.each_move.iter().find(|found| found.best == Some(mv)).map(text)))
            .collect()
    }

    fn json(&self, solution: &Solution<MoveOf<G>>) -> serde_json::Value {
        json!({
            "outcome": outcome(solution),
            "payoff": solution.payoff(),
            "plies": self.plies(solution),
            "score": self.score_of(solution),
            "move": self.move_text(solution),
            "nodes": solution.nodes,
            "stopped": solution.stopped.map(|stop| stop.to_string()),
        })
    }

    /// Bounds may happen to meet with `--outcome-only`, but output should not depend on what the table held.
    fn plies(&self, solution: &Solution<MoveOf<G>>) -> Option<u32> {
        solution.plies().filter(|_| !self.wanted.outcome_only)
    }

    fn score_of(&self, solution: &Solution<MoveOf<G>>) -> Option<i32> {
        let value = solution.bounds.value().filter(|_| !self.wanted.outcome_only)?;
        Some(self.game.score(self.state, value))
    }

    /// The position's own move is named only once it is proven to keep the outcome.
    fn move_text(&self, solution: &Solution<MoveOf<G>>) -> Option<String> {
        let is_guess = std::ptr::eq(solution, &self.whole) && solution.outcome().is_none();
        solution.best.filter(|_| !is_guess).map(|mv| self.game.rules().move_text(mv))
    }
}

fn outcome<M>(solution: &Solution<M>) -> String {
    solution.outcome().map_or("unknown".into(), |outcome| outcome.to_string())
}

fn or_dash(field: Option<impl ToString>) -> String {
    field.map_or("-".into(), |field| field.to_string())
}
