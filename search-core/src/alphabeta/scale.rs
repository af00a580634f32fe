//! Putting payoffs and evaluations on one scale.
//!
//! Without chance only the order of values matters, and any win is better than any evaluation. With chance values are
//! averaged, so they must be in proportion to payoffs: [`MAX_ESTIMATE`] then stands for the largest payoff. Only that
//! payoff counts as a decided win, since a gamble may be worth more than a certain smaller one.

use super::score::{MAX_ESTIMATE, estimate, is_decided, terminal_value};
use super::{Evaluator, Score};
use crate::{Rules, Stop};

const TOP: i64 = MAX_ESTIMATE as i64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Scale {
    /// For a game without chance.
    Ordinal,
    /// For a game with chance, in which the evaluation `max_evaluation` is as good as `max_payoff`.
    Linear { max_payoff: i64, max_evaluation: i64 },
}

impl Scale {
    /// It is not stored, so that the compiler knows it wherever the game's answers are constants.
    #[inline(always)]
    pub(super) fn of<R: Rules>(rules: &R, evaluator: &impl Evaluator<R>) -> Self {
        if !rules.has_chance() {
            return Self::Ordinal;
        }
        let max_payoff = i64::from(rules.max_payoff().max(1));
        Self::Linear { max_payoff, max_evaluation: max_payoff * i64::from(evaluator.win_value().max(1)) }
    }

    /// The value of a static evaluation.
    #[inline(always)]
    pub(super) fn evaluation(self, evaluation: i32) -> i32 {
        match self {
            Self::Ordinal => estimate(evaluation),
            Self::Linear { max_evaluation: max, .. } => (i64::from(evaluation).clamp(-max, max) * TOP / max) as i32,
        }
    }

    /// The value of a game that ends with `payoff`, `ply` moves below the root.
    #[inline(always)]
    pub(super) fn ending(self, payoff: i32, ply: usize) -> Result<i32, Stop> {
        match (self, i64::from(payoff)) {
            (Self::Linear { max_payoff, .. }, payoff) if payoff.abs() > max_payoff => Err(Stop::Unsupported),
            (Self::Linear { max_payoff, .. }, payoff) if payoff.abs() < max_payoff => {
                Ok((payoff * TOP / max_payoff) as i32)
            }
            _ => Ok(terminal_value(payoff, ply)),
        }
    }

    /// `value` in the evaluator's units. `exhaustive` says that no evaluation went into it.
    pub(super) fn score(self, value: i32, exhaustive: bool) -> Score {
        match self {
            // Even an exhaustive zero is no draw here: it may be an even chance.
            Self::Linear { max_evaluation, .. } if !is_decided(value) => {
                let value = i64::from(estimate(value));
                let size = value.abs().saturating_mul(max_evaluation).saturating_add(TOP / 2) / TOP;
                Score::Estimate((value.signum() * size.min(i32::MAX.into())) as i32)
            }
            _ => Score::from_value(value, exhaustive),
        }
    }
}
