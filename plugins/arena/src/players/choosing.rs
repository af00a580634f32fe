//! Any [`ChooseMove`] as a player, the exact solver among them.

use search_core::choose::{Choice, Estimate};
use search_core::{Aim, Bounds, Budget, ChooseMove, Outcome, Rules, Solve};
use serde_json::json;

use super::blocking::block_threat;
use crate::engine::result_info;
use crate::luck::check_supported;
use crate::{Engine, Result, SearchInfo, Turn};

/// A guess at the rest of a game, for dividing a clock without an evaluator.
const MOVES_LEFT: u32 = 20;

pub(crate) struct SearchEngine<R, C> {
    pub rules: R,
    pub search: C,
}

impl<R: Rules, C: ChooseMove<R>> Engine<R> for SearchEngine<R, C> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let earlier = turn.earlier_hashes(&self.rules);
        let choice = self.search.choose_after(turn.state, &earlier, &turn.timed_budget(MOVES_LEFT));
        // A solver may sit at a game of more seats that has no chance, where it plays the first legal move.
        check_supported(choice.stopped.filter(|_| self.rules.players() == 2 || self.rules.has_chance()))?;
        Ok(answer(&self.rules, turn, choice))
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.search.new_game(seed);
        Ok(())
    }
}

/// A solver on part of the budget, and another engine on the rest unless the solver finishes or escapes a loss.
pub(crate) struct Hybrid<R: Rules> {
    pub solver: Box<dyn Solve<R>>,
    /// The solver's part.
    pub eighths: u32,
    pub fallback: Box<dyn Engine<R>>,
}

impl<R: Rules> Engine<R> for Hybrid<R> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let whole = turn.timed_budget(MOVES_LEFT);
        let part = whole
            .node_limit()
            .map_or(whole, |nodes| whole.nodes((u128::from(nodes) * u128::from(self.eighths) / 8) as u64));
        let part = part.time_limit().map_or(part, |(time, clock)| part.time(time / 8 * self.eighths, clock));
        let mut meter = whole.start();
        let mut choice = self.solver.choose(turn.state, &part);
        meter.add(choice.nodes);
        let secured = choice.bounds.lower.payoff();
        if choice.stopped.is_some() && secured == 0 {
            // A guess might give the draw away, so the rest goes to looking for a win.
            let more = self.solver.solve(turn.state, Aim::Outcome, &meter.rest());
            choice.nodes += more.nodes;
            if more.bounds.lower >= choice.bounds.lower {
                (choice.best, choice.bounds) = (more.best, more.bounds);
            }
        }
        if choice.stopped.is_some() && secured < 0 {
            let guess = self.fallback.choose(&Turn { budget: meter.rest(), clock: None, ..*turn })?;
            // The moves that look best are the first that the solver refutes. This asks only its transposition table.
            let mut is_refuted = |mv| {
                let looked_up = self.solver.solve_move(turn.state, mv, Aim::AtLeast(0), &Budget::unlimited().nodes(0));
                looked_up.outcome() == Some(Outcome::Loss)
            };
            if choice.bounds.outcome().is_some()
                || !guess.is_some_and(&mut is_refuted)
                || choice.best.is_none_or(is_refuted)
            {
                return Ok(guess);
            }
        }
        Ok(answer(self.solver.rules(), turn, choice))
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.solver.new_game(seed);
        self.fallback.new_game(seed)
    }
}

fn answer<R: Rules>(rules: &R, turn: &Turn<'_, R>, choice: Choice<R::Move>) -> Option<R::Move> {
    // A player that does not search has nothing to report but its move.
    if let Some(listener) = turn.listener.filter(|_| choice != Choice::new(choice.best)) {
        send_report(listener, choice.bounds, choice.estimate, choice.nodes);
    }
    let is_lost = choice.bounds.outcome() == Some(Outcome::Loss);
    choice.best.map(|best| if is_lost { block_threat(rules, turn.state, best) } else { best })
}

fn send_report(listener: &dyn Fn(SearchInfo<'_>), bounds: Bounds, estimate: Option<Estimate>, nodes: u64) {
    let mut info = result_info(bounds.outcome(), bounds.payoff(), bounds.value().and_then(|value| value.plies()));
    match estimate {
        Some(Estimate::Evaluation(value)) => info.push(("estimate", json!(value))),
        Some(Estimate::Reward(reward)) => info.push(("reward", json!((f64::from(reward) * 1000.0).round() / 1000.0))),
        _ => {}
    }
    info.push(("nodes", json!(nodes)));
    listener(&info);
}
