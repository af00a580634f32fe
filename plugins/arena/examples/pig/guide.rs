//! The evaluator as a guide for Monte Carlo tree search.

use search_core::alphabeta::Evaluator;
use search_core::mcts::{Guide, Trace, Tuning};
use search_core::{Player, Random};

use crate::evaluate::PigEvaluator;
use crate::rules::{Move, Pig, State};

/// Evaluates a leaf in place of playing it out. The luck of one playout would swamp the difference between two moves.
impl Guide<Pig> for PigEvaluator {
    fn tuning(&self, _: &Pig) -> Tuning {
        let mut tuning = Tuning::default();
        (tuning.expectimax_after, tuning.rave_visits) = (0, 0.0);
        tuning
    }

    fn playout(&mut self, pig: &Pig, state: &mut State, _: Option<Move>, _: &mut Random, trace: &mut Trace) {
        for who in [Player::FIRST, Player::SECOND] {
            trace.reward(who, 0.5 + self.evaluate(pig, state, who) as f32 / 2000.0);
        }
    }
}
