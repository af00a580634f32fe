//! The static evaluation for expectimax.

use search_core::Player;
use search_core::alphabeta::{Evaluator, Weight};

use crate::rules::{Pig, State};

/// Estimates the expected payoff from the lead in points, which matters more as the goal nears.
pub(crate) struct PigEvaluator([Weight; 3]);

impl Default for PigEvaluator {
    fn default() -> Self {
        // In hundredths: the points that a turn is worth, the share of the stake that counts, and the worth of a lead.
        Self([Weight::new("turn", 400, 100), Weight::new("stake", 70, 10), Weight::new("lead", 30, 5)])
    }
}

impl Evaluator<Pig> for PigEvaluator {
    fn evaluate(&self, pig: &Pig, state: &State, who: Player) -> i32 {
        let [turn, stake, lead] = self.0.map(|weight| weight.value() as f32 / 100.0);
        let [own, other] = state.banked.map(|banked| f32::from(pig.goal - banked));
        let own = own - stake * f32::from(state.at_stake);
        let odds = lead * (other - own + turn) / (own + other).max(1.0).sqrt();
        // Expectimax takes means, so 1,000 must stand for a sure win and 0 for an even game.
        let payoff = (1000.0 * odds / (1.0 + odds * odds).sqrt()) as i32;
        if who == state.mover { payoff } else { -payoff }
    }

    fn weights(&self) -> &[Weight] {
        &self.0
    }

    fn set_weight(&mut self, index: usize, value: i32) {
        if let Some(weight) = self.0.get_mut(index) {
            *weight = weight.with_value(value);
        }
    }
}
