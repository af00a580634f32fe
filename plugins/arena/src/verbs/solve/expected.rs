//! What `solve` says in a game with chance: the expected payoff, a bound on its error, and a best move.

use std::io::Write;

use search_core::chance::{Expected, possible_moves};
use search_core::{Budget, Expectations, Notation, Stop};
use serde_json::{Value, json};

use super::answer::{Query, or_dash, stop_word};
use crate::{Result, terminal};

/// Solves positions, and keeps the values for any that can be reached from the last.
pub(super) struct ChanceSolver<'a, R: Notation> {
    rules: &'a R,
    memory: usize,
    solved: Option<Expectations<&'a R>>,
}

pub(super) struct ExpectedAnswer {
    /// The name of the player whose values these are.
    player: String,
    /// Whether no payoff is beyond 1 in a game of two, so that a value can be given as a share of the points.
    has_share: bool,
    root: Row,
    /// `None` unless it was asked for.
    each_move: Option<Vec<Row>>,
    pub nodes: u64,
    pub stopped: Option<Stop>,
}

struct Row {
    value: Option<Expected>,
    mv: Option<String>,
}

impl<'a, R: Notation> ChanceSolver<'a, R> {
    pub(super) fn new(rules: &'a R, memory: usize) -> Self {
        Self { rules, memory, solved: None }
    }

    pub(super) fn solve(&mut self, state: &R::State, query: Query, budget: &Budget<'_>) -> ExpectedAnswer {
        let (rules, mut nodes, mut stopped) = (self.rules, 0, None);
        self.solved.take_if(|exact| exact.stopped().is_some() || exact.value(state).is_none());
        if self.solved.is_none() {
            match Expectations::new(rules, state, self.memory, budget) {
                Ok(exact) => (nodes, stopped, self.solved) = (exact.nodes(), exact.stopped(), Some(exact)),
                Err(stop) => stopped = Some(stop),
            }
        }
        let exact = self.solved.as_ref();
        let best = exact.filter(|_| stopped.is_none()).and_then(|exact| exact.best_move(state));
        let mover = rules.side_to_move(state);
        let player = query.reported_for.unwrap_or(mover);
        let row = |value: Option<Expected>, mv: Option<R::Move>| Row {
            value: value.map(|value| if player == mover { value } else { -value }),
            mv: mv.map(|mv| rules.move_text(mv)),
        };
        let after = |mv| row(exact.and_then(|exact| exact.value_of_move(state, mv)), Some(mv));
        ExpectedAnswer {
            player: rules.player_name(player),
            has_share: rules.max_payoff() == 1 && rules.players() == 2,
            root: row(exact.and_then(|exact| exact.value(state)), best),
            each_move: query.each_move.then(|| possible_moves(rules, state).into_iter().map(after).collect()),
            nodes,
            stopped,
        }
    }
}

impl ExpectedAnswer {
    pub(super) fn to_json(&self, position: Option<&str>) -> Value {
        let mut object = self.root.to_json();
        object["position"] = json!(position);
        object["nodes"] = json!(self.nodes);
        object["stopped"] = json!(self.stopped.map(stop_word));
        if let Some(rows) = &self.each_move {
            object["each_move"] = rows.iter().map(Row::to_json).collect();
        }
        object
    }

    /// Every digit is written, since rounding would add to the error.
    pub(super) fn write_lines(&self, out: &mut dyn Write) -> Result {
        for Row { value, mv } in self.printed() {
            let fields = value.map(|value| format!("{}\t{:e}", value.payoff(), value.error()));
            writeln!(out, "{}\t{}", fields.as_deref().unwrap_or("unknown\t-"), or_dash(mv.as_ref()))?;
        }
        Ok(())
    }

    pub(super) fn write_table(&self, position: Option<&str>, out: &mut dyn Write) -> Result {
        let position = position.map(terminal::printable);
        let heading = if self.each_move.is_some() { "Move" } else { "Best move" };
        for Row { value, mv } in self.printed() {
            let payoff = value.map_or("unknown".into(), |value| format!("{:+.6}", value.payoff()));
            let error = or_dash(value.map(|value| format!("{:.1e}", value.error())));
            let (share, mv) =
                (or_dash(value.map(|value| format!("{:.2}%", 50.0 + 50.0 * value.payoff()))), or_dash(mv.as_ref()));
            let cells = [
                Some(("Player", self.player.len(), &*self.player)),
                Some(("Expected", 11, &payoff)),
                Some(("Error", 7, &error)),
                self.has_share.then_some(("Score", 7, &share)),
                Some((heading, 14, &mv)),
                position.as_deref().map(|text| ("Position", 0, text)),
            ];
            terminal::write_row(&Vec::from_iter(cells.into_iter().flatten()), out)?;
        }
        Ok(())
    }

    fn printed(&self) -> &[Row] {
        self.each_move.as_deref().filter(|rows| !rows.is_empty()).unwrap_or(std::slice::from_ref(&self.root))
    }
}

impl Row {
    fn to_json(&self) -> Value {
        json!({ "expected": self.value.map(Expected::payoff), "error": self.value.map(Expected::error), "move": self.mv })
    }
}
