//! Scores: one `i32` inside the search, a [`Score`] outside it.
//!
//! From the best down: wins (a larger payoff first, then a quicker one), estimates and the draw
//! at zero, losses. A win is `DECIDED + payoff * BAND - ply`.

use core::fmt;

use crate::value::Payoff;
use crate::{Bounds, Value};

/// Evaluations are clamped to this size, so that none can pass for a win.
pub const MAX_ESTIMATE: i32 = 1_000_000;

pub(super) const INFINITY: i32 = 2_100_000_000;
const DECIDED: i32 = 1 << 20;
/// Plies told apart within one payoff. Transpositions let a win lie beyond the deepest search.
const BAND: i32 = 4096;
/// The plies given to a result from a tablebase that has no distance for it. The ply of the probe is added.
const NO_DISTANCE: u32 = 3072;
/// Longer distances from a tablebase count as none, so that no search adds enough to them to reach `NO_DISTANCE`.
const LONGEST_DISTANCE: u32 = 2048;
const MAX_PAYOFF: i32 = 500_000;

const _: () = assert!(MAX_ESTIMATE < DECIDED && DECIDED + (MAX_PAYOFF + 1) * BAND < INFINITY);

/// The result of a search, for the player to move.
///
/// Results are told apart by 64-bit hashes, so "forced" is almost certain but is no proof.
///
/// ```
/// use search_core::alphabeta::Score;
///
/// let scores = [Score::Estimate(35), Score::Loss { payoff: -1, plies: 2 }, Score::Win { payoff: 4, plies: 8 }];
/// assert_eq!(scores.map(|score| score.to_string()), ["+35", "loss in 2", "+4 in 8"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// The static evaluation at the end of the principal variation.
    ///
    /// In a game with chance it is the expected payoff times [`win_value`](super::Evaluator::win_value). It then stands
    /// for every result but a certain [`max_payoff`](crate::Rules::max_payoff), to one side or the other.
    Estimate(i32),
    /// The mover can force a win, whatever the luck.
    Win {
        /// The mover's payoff where the line ends.
        payoff: i32,
        /// The length of the forced line.
        plies: u32,
    },
    /// The opponent can force a win, whatever the luck.
    Loss {
        /// The mover's payoff where the line ends.
        payoff: i32,
        /// The length of the forced line.
        plies: u32,
    },
    /// Every line that matters was followed to the end of the game or to a tablebase, and best play draws.
    Draw,
    /// A win or a loss that a tablebase proves, at an unknown distance.
    Proven {
        /// The mover's payoff.
        payoff: i32,
    },
}

impl Score {
    /// `exhaustive` says that no estimate went into `value`.
    pub(super) fn from_value(value: i32, exhaustive: bool) -> Self {
        if !is_decided(value) {
            return if exhaustive && value == 0 { Self::Draw } else { Self::Estimate(value) };
        }
        let above = value.abs() - DECIDED;
        let payoff = (above + BAND - 1) / BAND;
        let plies = (payoff * BAND - above).unsigned_abs();
        Self::decided(payoff * value.signum(), Some(plies).filter(|&plies| plies < NO_DISTANCE))
    }

    /// For bounds that settle the payoff.
    pub(super) fn of_proven(bounds: Bounds) -> Self {
        Self::decided(bounds.lower.payoff(), bounds.value().and_then(Value::plies))
    }

    fn decided(payoff: i32, plies: Option<u32>) -> Self {
        match (payoff, plies) {
            (0, _) => Self::Draw,
            (_, None) => Self::Proven { payoff },
            (1.., Some(plies)) => Self::Win { payoff, plies },
            (_, Some(plies)) => Self::Loss { payoff, plies },
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Estimate(value) => write!(f, "{value:+}"),
            Self::Win { payoff, plies } | Self::Loss { payoff, plies } => write!(f, "{} in {plies}", Payoff(*payoff)),
            Self::Draw => f.write_str("draw"),
            Self::Proven { payoff } => write!(f, "{}", Payoff(*payoff)),
        }
    }
}

/// The value of a game that ends with `payoff`, `ply` moves below the root.
#[inline]
pub(super) fn terminal_value(payoff: i32, ply: usize) -> i32 {
    payoff.clamp(-MAX_PAYOFF, MAX_PAYOFF) * BAND + payoff.signum() * (DECIDED - ply as i32)
}

/// The value of a position `ply` moves below the root, if a tablebase's `bounds` settle its payoff.
#[inline]
pub(super) fn tablebase_value(bounds: Bounds, ply: usize) -> Option<i32> {
    let payoff = bounds.payoff()?;
    let plies = bounds.value().and_then(Value::plies).filter(|&plies| plies <= LONGEST_DISTANCE);
    Some(terminal_value(payoff, ply + plies.unwrap_or(NO_DISTANCE) as usize))
}

#[inline]
pub(super) fn estimate(evaluation: i32) -> i32 {
    evaluation.clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
}

#[inline]
pub(super) fn is_decided(value: i32) -> bool {
    value.abs() > DECIDED
}

#[inline]
pub(super) fn is_loss(value: i32) -> bool {
    value < -DECIDED
}

/// Counts a win from the node at `ply` instead of from the root, as the transposition table needs.
#[inline]
pub(super) fn to_stored(value: i32, ply: usize) -> i32 {
    if is_decided(value) { value + value.signum() * ply as i32 } else { value }
}

/// Undoes [`to_stored`].
#[inline]
pub(super) fn from_stored(value: i32, ply: usize) -> i32 {
    if is_decided(value) { value - value.signum() * ply as i32 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_values_keep_their_payoff_and_distance() {
        for payoff in [1, 6, MAX_PAYOFF] {
            for plies in [0, 1, 149, 3000] {
                let score = |payoff| Score::from_value(terminal_value(payoff, plies as usize), false);
                assert_eq!(score(payoff), Score::Win { payoff, plies });
                assert_eq!(score(-payoff), Score::Loss { payoff: -payoff, plies });
            }
        }
    }

    #[test]
    fn larger_wins_come_before_quicker_ones_and_both_before_estimates() {
        let best_first = [
            terminal_value(2, 200),
            terminal_value(1, 1),
            terminal_value(1, 200),
            MAX_ESTIMATE,
            terminal_value(0, 9),
            terminal_value(-1, 9),
        ];
        assert!(best_first.is_sorted_by(|a, b| a > b));
    }

    #[test]
    fn a_stored_win_is_as_far_from_its_node_at_any_ply() {
        assert_eq!(from_stored(to_stored(terminal_value(1, 10), 4), 7), terminal_value(1, 13));
        assert_eq!(from_stored(to_stored(terminal_value(-1, 10), 4), 1), terminal_value(-1, 7));
    }
}
