//! The evaluation function and move-ordering hints that a game supplies.

use super::Phase;
use crate::{Player, Rules};

/// A static evaluation function, with hints about moves. Only [`evaluate`](Self::evaluate) is required; the other
/// methods make the search deeper for the same time.
///
/// A closure `|state, who| value` is an evaluator too.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::alphabeta::{Evaluator, Score};
/// use search_core::{AlphaBeta, Budget, Player, Rules};
///
/// /// The player to move from 2 or 6 is in trouble.
/// struct KeyTotals;
///
/// impl Evaluator<RaceToTen> for KeyTotals {
///     fn evaluate(&self, _: &RaceToTen, &(total, mover): &(u8, Player), who: Player) -> i32 {
///         if (total % 4 == 2) == (mover == who) { -100 } else { 100 }
///     }
/// }
///
/// let mut engine = AlphaBeta::with_evaluator(RaceToTen, KeyTotals, 1 << 16)?;
/// let report = engine.search(&RaceToTen.start(), &Budget::unlimited().depth(1));
/// assert_eq!((report.best, report.score), (Some(2), Score::Estimate(100)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("evaluation function", "heuristic"))]
pub trait Evaluator<R: Rules> {
    /// How good an unfinished `state` is for `who`: zero when level, and more when better.
    /// Clamped to [`MAX_ESTIMATE`](super::MAX_ESTIMATE) either way.
    ///
    /// `who` is always the player that the search is choosing for, whoever is to move in `state`,
    /// so the two players' views need not be opposite.
    ///
    /// In a game with chance it is the payoff to expect, times [`win_value`](Self::win_value), and the turn in `state`
    /// may be [chance's](Player::CHANCE).
    fn evaluate(&self, rules: &R, state: &R::State, who: Player) -> i32;

    /// The evaluation that is as good as a payoff of 1; by default 1,000, so that a 75% chance to win is 500. Only a
    /// game with chance needs it, to average evaluations with the payoffs of finished games.
    ///
    /// There, evaluations are clamped to this times [`max_payoff`](Rules::max_payoff), which should fit an `i32`.
    #[doc(alias("scale", "expectimax"))]
    #[inline]
    fn win_value(&self) -> i32 {
        1000
    }

    /// How promising a legal move looks; the highest is tried first. The killer and history heuristics add up to about
    /// 600 either way.
    #[doc(alias("move ordering"))]
    #[inline]
    fn priority(&self, _rules: &R, _state: &R::State, _mv: R::Move) -> i32 {
        0
    }

    /// Whether a legal move changes the evaluation sharply, as a capture does. Such moves are
    /// never reduced or pruned, and quiescence follows them past the horizon.
    #[doc(alias("capture", "tactical"))]
    #[inline]
    fn is_noisy(&self, _rules: &R, _state: &R::State, _mv: R::Move) -> bool {
        false
    }

    /// The unit of margins, like a pawn in chess: about how much a good quiet move adds to the evaluation. Aspiration
    /// windows, futility margins and the fall in score that earns more time are multiples of it.
    #[doc(alias("margin"))]
    #[inline]
    fn swing(&self) -> i32 {
        100
    }

    /// The phase of the game, for dividing a clock.
    fn phase(&self, _rules: &R, _state: &R::State) -> Phase {
        Phase::Middle
    }

    /// About how many more moves the player to move will make, for dividing a clock.
    fn moves_left(&self, _rules: &R, _state: &R::State) -> u32 {
        30
    }

    /// The numbers that a tuner may change.
    fn weights(&self) -> &[Weight] {
        &[]
    }

    /// Changes the weight at `index` of [`weights`](Self::weights). An index past their end
    /// changes nothing.
    fn set_weight(&mut self, _index: usize, _value: i32) {}
}

impl<R: Rules, F: Fn(&R::State, Player) -> i32> Evaluator<R> for F {
    #[inline]
    fn evaluate(&self, _rules: &R, state: &R::State, who: Player) -> i32 {
        self(state, who)
    }
}

/// The evaluator that always gives zero: the search sees only the results within its depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Indifferent;

impl<R: Rules> Evaluator<R> for Indifferent {
    #[inline]
    fn evaluate(&self, _rules: &R, _state: &R::State, _who: Player) -> i32 {
        0
    }
}

/// A named number in an evaluator, open to tuning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    name: &'static str,
    value: i32,
    step: i32,
}

impl Weight {
    /// Values are clamped to this size, so that sums of weighted counts cannot overflow.
    pub const MAX: i32 = 100_000;

    /// A weight for which a change of `step` makes a small but measurable difference in play.
    #[must_use]
    pub const fn new(name: &'static str, value: i32, step: i32) -> Self {
        Self { name, value: 0, step }.with_value(value)
    }

    /// The same weight with another value.
    ///
    /// ```
    /// use search_core::alphabeta::Weight;
    ///
    /// let mobility = Weight::new("mobility", 12, 2);
    /// assert_eq!(mobility.with_value(mobility.value() + mobility.step()).value(), 14);
    /// assert_eq!(mobility.with_value(i32::MAX).value(), Weight::MAX);
    /// ```
    #[must_use]
    pub const fn with_value(mut self, value: i32) -> Self {
        self.value = if value.unsigned_abs() > Self::MAX as u32 { value.signum() * Self::MAX } else { value };
        self
    }

    /// Its name in settings and files.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its value.
    #[inline]
    #[must_use]
    pub const fn value(&self) -> i32 {
        self.value
    }

    /// How far a tuner moves it to try it out.
    #[must_use]
    pub const fn step(&self) -> i32 {
        self.step
    }
}
