//! Everything that `solve` says about one position, in each of its formats.

use std::io::Write;

use search_core::solve::{Aim, Solution, Solve};
use search_core::{Bounds, Budget, Notation, Outcome, Player, Rules, Stop};
use serde_json::json;

use super::expected::ExpectedAnswer;
use crate::engine::move_texts;
use crate::flags::Format;
use crate::{Game, MoveOf, Result, StateOf, terminal};

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
pub(super) struct Query {
    /// Find only win, draw or loss, which is quicker
    #[arg(long, conflicts_with_all = ["scores", "line"])]
    outcome_only: bool,
    /// Solve every legal move, and print a line for each
    #[arg(long)]
    pub each_move: bool,
    /// Add the best line of play as a fourth field
    #[arg(long, conflicts_with_all = ["scores", "each_move"])]
    line: bool,
    /// Print `position score` lines, where the score is the payoff unless the game has its own; with --each-move, a
    /// score for every move
    #[arg(long, conflicts_with = "json")]
    scores: bool,
    #[command(flatten)]
    format: Format,
    /// Whose results to give, in place of the side to move's.
    #[arg(skip)]
    pub reported_for: Option<Player>,
}

impl Query {
    /// An option that was given, and has no meaning in a game with chance.
    pub(super) fn needing_certainty(self) -> Option<&'static str> {
        let options = [(self.outcome_only, "--outcome-only"), (self.line, "--line"), (self.scores, "--scores")];
        options.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
    }

    fn is_for_person(self) -> bool {
        terminal::is_active() && !self.format.json
    }
}

pub(super) enum Answer {
    Certain(CertainAnswer),
    Expected(ExpectedAnswer, Query),
}

pub(super) struct CertainAnswer {
    query: Query,
    root: Row,
    each_move: Vec<Row>,
    /// The order in which `--scores` lists `each_move`, with a gap for each move that is no longer legal.
    columns: Vec<Option<usize>>,
    line: Option<Vec<String>>,
}

/// One search's result, as it is printed.
struct Row {
    /// The outcome with the winner's name, for a terminal.
    result: String,
    outcome: Option<Outcome>,
    payoff: Option<i32>,
    plies: Option<u32>,
    score: Option<i32>,
    best: Option<String>,
    nodes: u64,
    stopped: Option<Stop>,
}

impl Answer {
    pub(super) fn nodes(&self) -> u64 {
        match self {
            Self::Certain(answer) => answer.root.nodes + answer.each_move.iter().map(|found| found.nodes).sum::<u64>(),
            Self::Expected(answer, _) => answer.nodes,
        }
    }

    pub(super) fn stopped(&self) -> Option<Stop> {
        match self {
            Self::Certain(answer) => answer.root.stopped,
            Self::Expected(answer, _) => answer.stopped,
        }
    }

    pub(super) fn score(&self) -> Option<i32> {
        if let Self::Certain(answer) = self { answer.root.score } else { None }
    }

    /// Why some search did not finish, and whether the outcomes are known all the same, if a person is to be told.
    pub(super) fn shortfall(&self) -> Option<(Stop, bool)> {
        match self {
            Self::Certain(answer) => {
                let stop =
                    answer.printed().iter().find_map(|row| row.stopped).filter(|_| answer.query.is_for_person())?;
                Some((stop, answer.printed().iter().all(|row| row.outcome.is_some())))
            }
            Self::Expected(answer, query) => Some((answer.stopped.filter(|_| query.is_for_person())?, false)),
        }
    }

    /// `is_one_of_many` says whether a person needs the position to tell this answer from others.
    pub(super) fn write(&self, position: Option<&str>, is_one_of_many: bool, out: &mut dyn Write) -> Result {
        match self {
            Self::Certain(answer) => answer.write(position, is_one_of_many, out)?,
            Self::Expected(answer, query) if query.format.json => writeln!(out, "{}", answer.to_json(position))?,
            Self::Expected(answer, query) if query.is_for_person() => {
                answer.write_table(position.filter(|_| is_one_of_many), out)?;
            }
            Self::Expected(answer, _) => answer.write_lines(out)?,
        }
        Ok(out.flush()?)
    }
}

impl CertainAnswer {
    /// Each search, of the position, a move or the line, has the whole of `budget`.
    pub(super) fn find<G: Game>(
        game: &G,
        solver: &mut dyn Solve<G::Rules>,
        state: &StateOf<G>,
        query: Query,
        budget: &Budget<'_>,
    ) -> Self {
        let rules = game.rules();
        let aim = if query.outcome_only { Aim::Outcome } else { Aim::Distance };
        // With `--outcome-only` a margin is left out, as the plies are.
        let margin = |bounds: Bounds| match bounds.outcome().filter(|_| query.outcome_only) {
            Some(Outcome::Win) => Bounds::with_payoffs(1..=i32::MAX),
            Some(Outcome::Loss) => Bounds::with_payoffs(i32::MIN..=-1),
            _ => bounds,
        };
        let row = |solution: Solution<MoveOf<G>>| Row {
            result: terminal::result_text(rules, solution.player, margin(solution.bounds)),
            outcome: solution.outcome(),
            payoff: solution.payoff(),
            // Bounds may happen to meet with `--outcome-only`, but output should not depend on what the transposition table held.
            plies: solution.plies().filter(|_| !query.outcome_only),
            score: game.score(state, solution.bounds).filter(|_| !query.outcome_only),
            best: solution.best.map(|mv| rules.move_text(mv)),
            nodes: solution.nodes,
            stopped: solution.stopped,
        };
        let found = |mut solution: Solution<MoveOf<G>>| {
            if let Some(player) = query.reported_for.filter(|&player| player != solution.player) {
                (solution.player, solution.bounds) = (player, -solution.bounds);
            }
            row(solution)
        };
        let mut root = found(solver.solve(state, aim, budget));
        // The position's own move is named only once it is proven to keep the outcome.
        root.best = root.best.filter(|_| root.outcome.is_some());

        let (mut each_move, mut columns) = (Vec::new(), Vec::new());
        if query.each_move {
            let (moves, opening) = (rules.moves(state), rules.moves(&rules.start()));
            for &mv in moves.iter() {
                each_move.push(found(solver.solve_move(state, mv, aim, budget)));
            }
            // The moves of the start keep their places, so that a full column shows as `-`.
            let listed = if moves.iter().all(|mv| opening.contains(mv)) { &opening } else { &moves };
            for mv in listed.iter() {
                columns.push(moves.iter().position(|legal| legal == mv));
            }
        }
        let line = (query.line && root.stopped.is_none()).then(|| solver.best_line(state, budget).ok()).flatten();
        let line = line.map(|line| move_texts(rules, &line));
        Self { query, root, each_move, columns, line }
    }

    fn printed(&self) -> &[Row] {
        if self.each_move.is_empty() { std::slice::from_ref(&self.root) } else { &self.each_move }
    }

    fn line_text(&self) -> String {
        or_dash(self.line.as_ref().filter(|line| !line.is_empty()).map(|line| line.join(",")))
    }

    /// The position comes last, since only it has no usual width.
    fn write_table(&self, position: Option<&str>, out: &mut dyn Write) -> Result {
        let position = position.map(terminal::printable);
        let position = position.as_deref().map(|text| ("Position", 0, text));
        if self.query.scores {
            let (heading, scores) = (if self.query.each_move { "Score of each move" } else { "Score" }, self.scores());
            let scores = scores.join(" ");
            return terminal::write_row(&Vec::from_iter([(heading, 7, &*scores)].into_iter().chain(position)), out);
        }
        let (heading, line) = (if self.each_move.is_empty() { "Best move" } else { "Move" }, self.line_text());
        for found in self.printed() {
            let (plies, best) = (or_dash(found.plies), or_dash(found.best.as_ref()));
            let cells = [("Result", 19, &*found.result), ("Plies", 0, &plies), (heading, 14, &best)];
            let line = self.query.line.then_some(("Best line", 0, &*line));
            terminal::write_row(&Vec::from_iter(cells.into_iter().chain(line).chain(position)), out)?;
        }
        Ok(())
    }

    fn write(&self, position: Option<&str>, is_one_of_many: bool, out: &mut dyn Write) -> Result {
        if self.query.is_for_person() {
            self.write_table(position.filter(|_| is_one_of_many), out)?;
        } else if self.query.format.json {
            let mut object = self.root.json();
            object["position"] = json!(position);
            if self.query.each_move {
                object["each_move"] = self.each_move.iter().map(Row::json).collect();
            }
            if self.query.line {
                object["line"] = json!(self.line);
            }
            writeln!(out, "{object}")?;
        } else if self.query.scores {
            writeln!(out, "{} {}", position.unwrap_or("?"), self.scores().join(" "))?;
        } else {
            let line = if self.query.line { format!("\t{}", self.line_text()) } else { String::new() };
            for found in self.printed() {
                writeln!(out, "{}\t{}\t{}{line}", found.outcome(), or_dash(found.plies), or_dash(found.best.as_ref()))?;
            }
        }
        Ok(())
    }

    fn scores(&self) -> Vec<String> {
        let text = |found: &Row| found.score.map_or("unknown".into(), |score| score.to_string());
        if !self.query.each_move {
            return vec![text(&self.root)];
        }
        self.columns.iter().map(|place| or_dash(place.map(|place| text(&self.each_move[place])))).collect()
    }
}

impl Row {
    fn outcome(&self) -> String {
        self.outcome.map_or("unknown".into(), |outcome| outcome.to_string())
    }

    fn json(&self) -> serde_json::Value {
        json!({
            "outcome": self.outcome(),
            "payoff": self.payoff,
            "plies": self.plies,
            "score": self.score,
            "move": self.best,
            "nodes": self.nodes,
            "stopped": self.stopped.map(stop_word),
        })
    }
}

pub(super) fn stop_word(stop: Stop) -> &'static str {
    match stop {
        Stop::Nodes => "nodes",
        Stop::Time => "time",
        Stop::Depth => "depth",
        Stop::Memory => "memory",
        Stop::Interrupted => "interrupted",
        _ => "unsupported",
    }
}

pub(super) fn or_dash(field: Option<impl ToString>) -> String {
    field.map_or("-".into(), |field| field.to_string())
}
