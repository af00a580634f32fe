//! Solving one empty board.

use arena::{Bytes, Error, ProgressMonitor, Result};
use search_core::solve::{Aim, Solve, Solver};
use search_core::{Budget, Notation, Outcome, Player, Rules, Stop};
use search_core_connect::reference::PlainConnect;
use search_core_connect::{Connect, ConnectKnowledge, Move, Shape, Size, Task};
use serde_json::json;

use crate::certify::{Answer, Proof, Purpose};
use crate::report::{Evidence, ensure};

/// What to establish about a board.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) size: Size,
    /// `None` if the board is only to be searched.
    pub(super) purpose: Option<Purpose>,
    pub(super) with_line: bool,
    pub(super) memory: Bytes,
}

/// What was established.
pub(super) struct SolvedBoard {
    pub(super) size: Size,
    /// For the first player.
    outcome: Outcome,
    pub(super) evidence: Evidence,
    /// Best play in a game that is no draw, as `--position` reads it.
    pub(super) line: Option<Vec<String>>,
}

impl Query {
    /// The result, and its certificate if one was wanted. Both were checked against the plain model.
    pub(super) fn solve(self) -> Result<(SolvedBoard, Option<Proof>)> {
        let monitor = ProgressMonitor::new(format!("{}x{}", self.size.width(), self.size.height()));
        let solved = self.size.with_fastest(Search { query: self, budget: monitor.budget() });
        monitor.finish()?;
        solved
    }
}

struct Search<'a> {
    query: Query,
    budget: Budget<'a>,
}

impl Task for Search<'_> {
    type Output = Result<(SolvedBoard, Option<Proof>)>;

    fn run<S: Shape>(self, rules: Connect<S>) -> Self::Output {
        let Self { query: Query { size, purpose, with_line, memory }, budget } = self;
        let start = rules.start();
        let mut solver = Solver::with_knowledge(rules, ConnectKnowledge, memory.as_usize())?;
        let solution = solver.solve(&start, Aim::Outcome, &budget);
        let outcome = solution.outcome().ok_or_else(|| Error::at(size, solution.stopped.unwrap_or(Stop::Depth)))?;

        let line = (with_line && outcome != Outcome::Draw).then(|| solver.best_line(&start, &budget));
        let line = line.transpose().map_err(|stop| Error::at(size, stop))?;
        let line = line.map(|line| replayed(size, &line, outcome)).transpose()?;

        let answer = Answer { place: &size.to_string(), position: "-", outcome };
        let certify = |purpose| answer.certify(&mut solver, &PlainConnect::new(size), purpose, memory, &budget);
        let certificate = purpose.map(certify).transpose()?;
        let evidence =
            Evidence { nodes: solution.nodes, positions: certificate.as_ref().map(Proof::positions), facts: None };
        Ok((SolvedBoard { size, outcome, evidence, line }, certificate))
    }
}

/// The text of `line`, once it has ended in `outcome` on the plain model.
fn replayed(size: Size, line: &[Move], outcome: Outcome) -> Result<Vec<String>> {
    let model = PlainConnect::new(size);
    let mut state = model.start();
    let is_legal = line.iter().all(|&column| model.try_play(&mut state, column).is_ok());
    ensure(is_legal && Outcome::of(model.payoff(&state, Player::FIRST)) == outcome, || {
        format!("{size}: the best line does not end in the solver's answer")
    })?;
    Ok(line.iter().map(|&column| model.move_text(column)).collect())
}

impl SolvedBoard {
    pub(super) fn outcome_text(&self) -> &'static str {
        match self.outcome {
            Outcome::Win => "first player wins",
            Outcome::Draw => "draw",
            Outcome::Loss => "second player wins",
        }
    }

    pub(super) fn fields(&self) -> serde_json::Value {
        let winner = match self.outcome {
            Outcome::Win => "first",
            Outcome::Draw => "draw",
            Outcome::Loss => "second",
        };
        json!({
            "width": self.size.width(),
            "height": self.size.height(),
            "connect": self.size.run(),
            "outcome": winner,
            "line": self.line,
        })
    }
}
