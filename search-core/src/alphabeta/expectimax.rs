//! Chance nodes: expectimax (Michie, 1966) with fail-soft Star1 pruning (Ballard, 1983).
//!
//! A chance node is worth the weighted mean of its outcomes, for the root's player. Values are bounded, so the outcomes
//! searched so far bound the mean. That gives each further outcome a window, outside which the rest cannot matter.

use core::ops::ControlFlow;

use super::Evaluator;
use super::ordering::{Candidate, pick_next};
use super::pause::Locals;
use super::score::{INFINITY, MAX_ESTIMATE, estimate, is_loss};
use super::search::{Node, Search, Window};
use super::transposition::NO_MOVE;
use crate::chance::{each_outcome, total_weight};
use crate::{List, Probe, Rules, Stop};

/// The likeliest outcomes narrow the bounds most. After this many, the order is not worth finding.
const ORDERED_OUTCOMES: usize = 8;
/// Stands in the stack for the hash of a chance position. No cycle through one is a draw, since nobody can force it.
pub(super) const CHANCE_MARK: u64 = crate::hash::GOLDEN;

/// The value of a chance node, as its outcomes come in.
///
/// If all are certain wins, or all certain losses, it is the slowest of them. Otherwise it is their mean, rounded, in
/// which a certain win counts as [`MAX_ESTIMATE`]. Either way it never falls when an outcome's value rises, which is
/// all that pruning needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mean {
    total: u32,
    /// The weight of the outcomes still to come.
    rest: u32,
    /// The sum of weight times value, plus half of `total` for the rounding. It is under 2^53 in size.
    sum: i64,
    lowest: i32,
    highest: i32,
}

impl Mean {
    fn new(total: u32) -> Self {
        Self { total, rest: total, sum: (total / 2).into(), lowest: INFINITY, highest: -INFINITY }
    }

    #[inline]
    fn add(&mut self, weight: u32, value: i32) {
        self.rest -= weight;
        self.sum += i64::from(weight) * i64::from(estimate(value));
        (self.lowest, self.highest) = (self.lowest.min(value), self.highest.max(value));
    }

    /// The value if each outcome still to come is worth `assumed`, which is plus or minus infinity.
    #[inline]
    fn bound(mut self, assumed: i32) -> i32 {
        if self.rest > 0 {
            self.add(self.rest, assumed);
        }
        match self {
            Self { lowest, .. } if is_loss(-lowest) => lowest,
            Self { highest, .. } if is_loss(highest) => highest,
            Self { sum, total, .. } => sum.div_euclid(total.into()) as i32,
        }
    }

    /// The window for the next outcome. At or below its alpha the node's value cannot pass `window.alpha`, and at or
    /// above its beta that value is sure to reach `window.beta`.
    #[inline]
    fn window_for(&self, weight: u32, window: Window) -> Window {
        const TOP: i64 = MAX_ESTIMATE as i64;
        let is_last = weight == self.rest;
        let (total, later) = (i64::from(self.total), i64::from(self.rest - weight) * TOP);
        // The largest value that leaves the mean below `goal`, if the later outcomes add up to `later`.
        let short_of =
            |goal: i32, later: i64| (i64::from(goal) * total - 1 - self.sum - later).div_euclid(weight.into());

        let alpha = match window.alpha {
            // Only a win after every outcome passes it.
            alpha @ MAX_ESTIMATE.. => alpha,
            // Only a loss after every outcome does not.
            alpha if alpha < -MAX_ESTIMATE => {
                if is_last && is_loss(alpha) && self.highest <= alpha {
                    alpha
                } else {
                    -INFINITY
                }
            }
            alpha => {
                Some(short_of(alpha + 1, later)).filter(|&most| most >= -TOP).map_or(-INFINITY, |most| most as i32)
            }
        };
        let beta = match window.beta {
            beta if beta <= -MAX_ESTIMATE => beta,
            beta if beta > MAX_ESTIMATE => {
                if is_last && is_loss(-beta) && self.lowest >= beta {
                    beta
                } else {
                    INFINITY
                }
            }
            beta => {
                Some(short_of(beta, -later) + 1).filter(|&least| least <= TOP).map_or(INFINITY, |least| least as i32)
            }
        };
        Window { alpha, beta }
    }
}

impl<R: Rules, E: Evaluator<R>, T: Probe<R>, const SLICED: bool> Search<'_, '_, R, E, T, SLICED> {
    /// The value of a chance node for the root's player.
    #[inline(always)]
    pub(super) fn try_outcomes(&mut self, state: &mut R::State, node: Node, window: Window) -> Result<i32, Stop> {
        let rules = &self.shared.rules;
        let node = Node { mover: self.root, ..node };
        self.workspace.stack.frames[node.ply].hash = CHANCE_MARK;

        let mut outcomes = R::List::default();
        let (mut next, mut mean) = if let Some(Locals::Outcomes { listed, next, mean }) = self.saved_locals() {
            self.restore_list(listed, &mut outcomes);
            (next, mean)
        } else {
            let mean = Mean::new(total_weight(rules, state)?);
            let _ = each_outcome(rules, state, |mv, weight| {
                outcomes.push(Candidate { mv, index: NO_MOVE, rank: i32::MIN.wrapping_add_unsigned(weight) });
                ControlFlow::Continue(())
            });
            (0, mean)
        };

        self.chance_above += 1;
        let value = loop {
            if next < ORDERED_OUTCOMES {
                pick_next(&mut outcomes, next);
            }
            let (mv, weight) = (outcomes[next].mv, outcomes[next].rank.abs_diff(i32::MIN));
            let inner = mean.window_for(weight, window);
            let value = self
                .child(state, node, mv, node.depth - 1, inner)
                .map_err(|stop| self.save(stop, Locals::Outcomes { listed: outcomes.len(), next, mean }, &outcomes))?;
            mean.add(weight, value);
            next += 1;
            if value <= inner.alpha {
                break mean.bound(INFINITY);
            }
            if value >= inner.beta || next == outcomes.len() {
                break mean.bound(-INFINITY);
            }
        };
        self.chance_above -= 1;
        // A repetition below returns to a position below, so this value does not depend on the path that led here.
        self.used_repetition = false;
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::super::score::terminal_value;
    use super::*;
    use crate::Random;

    #[test]
    fn an_outcome_leaves_its_window_only_if_the_node_leaves_its_own() {
        let mut random = Random::new(1);
        let edges =
            [0, 1, 2, 7, MAX_ESTIMATE - 1, MAX_ESTIMATE, MAX_ESTIMATE + 1, terminal_value(1, 9), terminal_value(1, 3)];
        for _ in 0..50_000 {
            let weights = [(); 3].map(|()| *random.pick(&[1, 1, 2, 5, u32::MAX / 3]).unwrap());
            let mut value = || *random.pick(&edges).unwrap() * (1 - 2 * random.below(2) as i32);
            let (one, other, values) = (value(), value(), [(); 3].map(|()| value()));
            let window = Window { alpha: one.min(other), beta: one.max(other) + 1 };
            let mut mean = Mean::new(weights.iter().sum());
            for (weight, value) in weights.into_iter().zip(values) {
                let inner = mean.window_for(weight, window);
                mean.add(weight, value);
                assert!(inner.alpha < inner.beta, "{mean:?} {window:?}");
                assert!(value > inner.alpha || mean.bound(INFINITY) <= window.alpha, "{mean:?} {window:?}");
                assert!(value < inner.beta || mean.bound(-INFINITY) >= window.beta, "{mean:?} {window:?}");
                if value <= inner.alpha || value >= inner.beta {
                    break;
                }
            }
        }
    }
}
