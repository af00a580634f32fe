//! The odds of one chance position: checking them, and drawing by them.

use core::ops::ControlFlow;

use crate::{List, Player, Random, Rules, Stop};

/// Why the weights of a chance position give no probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadOdds {
    /// `each_move` visits nothing.
    #[error("a chance position has no outcome")]
    NoOutcome,
    /// No outcome can happen.
    #[error("every outcome of a chance position has a weight of 0")]
    AllZero,
    /// The sum of the weights does not fit a `u32`.
    #[error("the weights of a chance position add up to more than {}", u32::MAX)]
    Overflow,
}

impl From<BadOdds> for Stop {
    fn from(_: BadOdds) -> Self {
        Self::Unsupported
    }
}

/// The sum of the weights of a chance position, which is at least 1. An outcome's probability is its share of this.
///
/// # Errors
/// If there is no outcome, or the weights are all 0 or overflow.
#[inline]
pub fn total_weight<R: Rules>(rules: &R, state: &R::State) -> Result<u32, BadOdds> {
    let (mut total, mut has_outcome) = (0_u64, false);
    let _ = rules.each_move(state, |outcome| {
        (total, has_outcome) = (total.saturating_add(rules.chance_weight(state, outcome).into()), true);
        ControlFlow::Continue(())
    });
    match u32::try_from(total) {
        Ok(0) if has_outcome => Err(BadOdds::AllZero),
        Ok(0) => Err(BadOdds::NoOutcome),
        Ok(total) => Ok(total),
        Err(_) => Err(BadOdds::Overflow),
    }
}

/// Visits each outcome of a chance position that can happen, with its weight, until `visit` breaks.
#[inline]
pub fn each_outcome<R: Rules>(
    rules: &R,
    state: &R::State,
    mut visit: impl FnMut(R::Move, u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    rules.each_move(state, |outcome| match rules.chance_weight(state, outcome) {
        0 => ControlFlow::Continue(()),
        weight => visit(outcome, weight),
    })
}

/// Whether `mv`, one of the moves of `state`, is an outcome of weight 0, which must not be played.
#[inline(always)]
pub fn is_impossible<R: Rules + ?Sized>(rules: &R, state: &R::State, mv: R::Move) -> bool {
    rules.has_chance() && rules.turn(state) == Some(Player::CHANCE) && rules.chance_weight(state, mv) == 0
}

/// The legal moves of any position, without the outcomes that [cannot happen](is_impossible).
#[inline]
pub fn possible_moves<R: Rules + ?Sized>(rules: &R, state: &R::State) -> R::List<R::Move> {
    let moves = rules.moves(state);
    if !rules.has_chance() {
        return moves;
    }
    let mut possible = R::List::default();
    moves.into_iter().filter(|&mv| !is_impossible(rules, state, mv)).for_each(|mv| possible.push(mv));
    possible
}

/// Draws an outcome of a chance position by its weight. It takes exactly one number from `random`, so two games with
/// equal generators stay in step.
///
/// ```
/// # use search_core::doctest::Wager;
/// use search_core::{Random, chance};
///
/// let mut random = Random::new(1);
/// let heads = (0..1000).filter(|_| chance::sample(&Wager, &"bet", &mut random) == Ok("heads")).count();
/// assert!((700..800).contains(&heads));
/// ```
///
/// # Errors
/// If there is no outcome, or the weights are all 0 or overflow.
#[doc(alias("roll", "dice", "deal"))]
#[inline]
pub fn sample<R: Rules>(rules: &R, state: &R::State, random: &mut Random) -> Result<R::Move, BadOdds> {
    let total = total_weight(rules, state)?;
    // All 64 bits, since the bias of `Random::below` shows in totals near 2^32.
    let mut left = ((u128::from(random.bits()) * u128::from(total)) >> 64) as u32;
    let mut drawn = None;
    let _ = each_outcome(rules, state, |outcome, weight| {
        if left < weight {
            drawn = Some(outcome);
            return ControlFlow::Break(());
        }
        left -= weight;
        ControlFlow::Continue(())
    });
    drawn.ok_or(BadOdds::NoOutcome)
}

/// A move for random play: an outcome by its weight, or any of a player's moves alike. `None` if the game is over, or
/// the odds are [bad](BadOdds).
#[inline]
pub fn random_move<R: Rules>(rules: &R, state: &R::State, random: &mut Random) -> Option<R::Move> {
    if rules.has_chance() && rules.turn(state) == Some(Player::CHANCE) {
        return sample(rules, state, random).ok();
    }
    random.pick(&rules.moves(state)).copied()
}

/// Refuses a turn of chance, for a search that would take it for an opponent's. Asking
/// [`has_chance`](Rules::has_chance) is not enough, since a game may forget to override it.
#[inline(always)]
pub(crate) fn refuse(mover: Player) -> Result<(), Stop> {
    if mover == Player::CHANCE { Err(Stop::Unsupported) } else { Ok(()) }
}
