//! The law that ties the alpha-beta engine to plain minimax.

use alloc::string::{String, ToString};

use super::require;
use crate::alphabeta::{AlphaBeta, Evaluator, MAX_ESTIMATE, Options, Score, minimax};
use crate::{Budget, Rules};

/// Small, so that entries are replaced as they are in a long search.
const MEMORY: usize = 1 << 14;

pub(super) fn agrees_with_minimax<R: Rules, E: Evaluator<R>>(
    rules: R,
    evaluator: E,
    depth: u32,
) -> impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> {
    let mut engine =
        AlphaBeta::with_evaluator(rules, evaluator, MEMORY).map(|engine| engine.with_options(Options::empty()));
    move |rules, _, state| {
        let engine = engine.as_mut().map_err(|error| error.to_string())?;
        let budget = Budget::unlimited().depth(depth);
        let (fast, plain) = (engine.search(state, &budget), minimax(rules, engine.evaluator(), state, &budget));
        // Pruning may prove a draw where the plain search also looked at a line that it could not finish.
        let value = |score| if score == Score::Draw { Score::Estimate(0) } else { score };
        require!(
            value(fast.score) == value(plain.score),
            "at depth {depth} alpha-beta scores {:?} and minimax {:?}",
            fast.score,
            plain.score
        );
        let mut end = state.clone();
        require!(
            fast.line.iter().all(|&mv| rules.try_play(&mut end, mv).is_ok()),
            "the line {:?} is illegal",
            fast.line
        );
        let who = rules.side_to_move(state);
        let reached = match fast.score {
            // The line stops short of what its score averages.
            _ if rules.has_chance() => true,
            Score::Win { payoff, .. } | Score::Loss { payoff, .. } => {
                rules.turn(&end).is_none() && rules.payoff(&end, who) == payoff
            }
            _ if rules.turn(&end).is_none() => value(fast.score) == Score::Estimate(rules.payoff(&end, who)),
            score => {
                score
                    == Score::Estimate(engine.evaluator().evaluate(rules, &end, who).clamp(-MAX_ESTIMATE, MAX_ESTIMATE))
            }
        };
        require!(reached, "the line {:?} does not end in the score {:?}", fast.line, fast.score);
        Ok(())
    }
}
