//! How a search probes a tablebase.

use alloc::boxed::Box;

use super::TableError;
use crate::solution::Solution;
use crate::{Bounds, Rules, Stop, Value};

/// Proven values that a search can look up: a [`Tablebase`](super::Tablebase), a [`Reachable`](super::Reachable), or a
/// reference, `Box`, `Arc` or `Option` of one. A search takes it through its `with_tablebase`.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::{Bounds, Budget, Player, Probe, Reachable, Value};
///
/// // The endgames from a total of 5 on.
/// let tablebase = Reachable::new(RaceToTen, &(5, Player::FIRST), 1 << 16, &Budget::unlimited())?;
/// let probe: &dyn Probe<RaceToTen> = &tablebase;
/// probe.check_game(&RaceToTen)?;
/// assert_eq!(probe.bounds(&(6, Player::SECOND))?, Bounds::exactly(Value::loss_in(2)));
/// assert_eq!(probe.bounds(&(2, Player::SECOND))?, Bounds::UNKNOWN);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "tablebase", alias = "endgame")]
pub trait Probe<R: Rules> {
    /// What is proven of an unfinished position, for the side to move: [`Bounds::UNKNOWN`] outside the tablebase.
    ///
    /// # Errors
    /// [`Stop::Tablebase`] if the tablebase is unreadable or damaged, and [`Stop::Memory`] if the allocator refuses.
    fn bounds(&self, state: &R::State) -> Result<Bounds, Stop>;

    /// Refuses `rules` that are not the tablebase's own. A search calls it once, when it is given the tablebase.
    ///
    /// The tablebases of this crate compare the starting position, and then the moves and their results in positions
    /// from all over the tablebase: in every one, up to 16,384.
    ///
    /// # Errors
    /// [`TableError::OtherGame`], with the first difference.
    fn check_game(&self, rules: &R) -> Result<(), TableError>;

    /// The file and the cause behind the first [`Stop::Tablebase`], if the tablebase keeps them.
    fn fault(&self) -> Option<TableError> {
        None
    }

    /// The number of an unfinished position's tier, if the tablebase has tiers. It never rises from one of a player's
    /// turns to the next, so a [`Finisher`](super::Finisher) takes a fall for progress.
    fn tier(&self, _state: &R::State) -> Option<usize> {
        None
    }

    /// Whether every answer is [`Bounds::UNKNOWN`], so that a search need not ask.
    #[inline(always)]
    fn is_empty(&self) -> bool {
        false
    }
}

/// What a search has until it is given a tablebase. It costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoTablebase;

impl<R: Rules> Probe<R> for NoTablebase {
    #[inline(always)]
    fn bounds(&self, _state: &R::State) -> Result<Bounds, Stop> {
        Ok(Bounds::UNKNOWN)
    }

    fn check_game(&self, _rules: &R) -> Result<(), TableError> {
        Ok(())
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        true
    }
}

#[deny(clippy::missing_trait_methods)]
impl<R: Rules, T: Probe<R>> Probe<R> for Option<T> {
    #[inline(always)]
    fn bounds(&self, state: &R::State) -> Result<Bounds, Stop> {
        self.as_ref().map_or(Ok(Bounds::UNKNOWN), |tablebase| tablebase.bounds(state))
    }

    fn check_game(&self, rules: &R) -> Result<(), TableError> {
        self.as_ref().map_or(Ok(()), |tablebase| tablebase.check_game(rules))
    }

    fn fault(&self) -> Option<TableError> {
        self.as_ref()?.fault()
    }

    fn tier(&self, state: &R::State) -> Option<usize> {
        self.as_ref()?.tier(state)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.as_ref().is_none_or(T::is_empty)
    }
}

macro_rules! probe_through {
    ($($pointer:ty),*) => {$(
        #[deny(clippy::missing_trait_methods)]
        impl<R: Rules, T: Probe<R> + ?Sized> Probe<R> for $pointer {
            #[inline(always)]
            fn bounds(&self, state: &R::State) -> Result<Bounds, Stop> {
                T::bounds(self, state)
            }

            fn check_game(&self, rules: &R) -> Result<(), TableError> {
                T::check_game(self, rules)
            }

            fn fault(&self) -> Option<TableError> {
                T::fault(self)
            }

            fn tier(&self, state: &R::State) -> Option<usize> {
                T::tier(self, state)
            }

            #[inline(always)]
            fn is_empty(&self) -> bool {
                T::is_empty(self)
            }
        }
    )*};
}

probe_through!(&T, Box<T>);
#[cfg(target_has_atomic = "ptr")]
probe_through!(alloc::sync::Arc<T>);

/// What `tablebase` proves of a legal move, for the player who makes it and counted from before it.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::retrograde::bounds_after;
/// use search_core::{Bounds, Budget, Player, Reachable, Value};
///
/// let tablebase = Reachable::new(RaceToTen, &(5, Player::FIRST), 1 << 16, &Budget::unlimited())?;
/// // The position is outside the tablebase, but this move leads into it.
/// assert_eq!(bounds_after(&RaceToTen, &tablebase, &(3, Player::FIRST), 3)?, Bounds::exactly(Value::win_in(3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of [`Probe::bounds`].
pub fn bounds_after<R: Rules>(
    rules: &R,
    tablebase: &(impl Probe<R> + ?Sized),
    state: &R::State,
    mv: R::Move,
) -> Result<Bounds, Stop> {
    let (mover, next) = (rules.side_to_move(state), rules.after(state, mv));
    let Bounds { lower, upper } = match rules.turn(&next) {
        None => Bounds::exactly(Value::new(rules.payoff(&next, mover), 0)),
        Some(crate::Player::CHANCE) => return Ok(Bounds::UNKNOWN),
        Some(player) if player == mover => tablebase.bounds(&next)?,
        Some(_) => -tablebase.bounds(&next)?,
    };
    Ok(Bounds { lower: lower.delayed(1), upper: upper.delayed(1) })
}

/// The value of an unfinished position and the first best move, if `tablebase` has its payoff and a move that keeps it.
/// Without distances that move may lead round in circles.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::retrograde::probe_root;
/// use search_core::{Budget, Player, Reachable};
///
/// let tablebase = Reachable::new(RaceToTen, &(5, Player::FIRST), 1 << 16, &Budget::unlimited())?;
/// let solution = probe_root(&RaceToTen, &tablebase, &(5, Player::FIRST))?;
/// assert_eq!(solution.and_then(|solution| solution.best), Some(1));
/// assert_eq!(probe_root(&RaceToTen, &tablebase, &(0, Player::FIRST))?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of [`Probe::bounds`], and [`Stop::Tablebase`] if the values of the moves contradict that of the position.
pub fn probe_root<R: Rules>(
    rules: &R,
    tablebase: &(impl Probe<R> + ?Sized),
    state: &R::State,
) -> Result<Option<Solution<R::Move>>, Stop> {
    let known = tablebase.bounds(state)?;
    if tablebase.is_empty() || known.payoff().is_none() || rules.turn(state) == Some(crate::Player::CHANCE) {
        return Ok(None);
    }
    let (mut any, mut best) = (Bounds::exactly(Value::MIN), None);
    for mv in rules.moves(state) {
        let bounds = bounds_after(rules, tablebase, state, mv)?;
        best = if bounds.lower > any.lower { Some(mv) } else { best };
        any = any.or(bounds);
    }
    let bounds = known.and(any);
    if bounds.lower > bounds.upper {
        return Err(Stop::Tablebase);
    }
    Ok((any.lower >= known.lower).then(|| Solution::new(rules.side_to_move(state), bounds, best)))
}

/// The most positions of a tablebase in which its rules are compared with a search's.
pub(super) const SAMPLE: u64 = 1 << 14;

/// The numbers below `size` if there are at most `count`, or else one at random from each of `count` equal parts. A
/// fixed stride could keep missing one digit of a numbering.
pub(super) fn sample(size: u64, count: u64) -> impl Iterator<Item = u64> {
    let (count, mut random) = (count.min(size), crate::Random::new(size));
    let start = move |part: u64| (u128::from(size) * u128::from(part) / u128::from(count)) as u64;
    (0..count).map(move |part| start(part) + random.bits() % (start(part + 1) - start(part)))
}

/// Refuses `rules` unless they agree with the tablebase's `own` in all of `positions`, and one move on.
///
/// The starts are compared first, since a position of another board size may make the rules panic.
pub(crate) fn compare_games<Own: Rules, R: Rules<State = Own::State, Move = Own::Move>>(
    own: &Own,
    rules: &R,
    same_start: bool,
    positions: impl Iterator<Item = Own::State>,
) -> Result<(), TableError> {
    let require = |holds: bool, difference| if holds { Ok(()) } else { Err(TableError::OtherGame { difference }) };
    let same_result = |state: &Own::State| {
        let (turn, player) = (own.turn(state), crate::Player::FIRST);
        require(turn == rules.turn(state), "they differ on whose turn it is, or on when the game is over")?;
        require(
            turn.is_some() || own.payoff(state, player) == rules.payoff(state, player),
            "they pay an ending differently",
        )
    };
    require(own.players() == rules.players(), "they have different numbers of players")?;
    require(own.max_payoff() == rules.max_payoff(), "their largest payoffs differ")?;
    require(same_start, "they start from different positions")?;
    for state in positions {
        same_result(&state)?;
        let (own_moves, moves) = (own.moves(&state), rules.moves(&state));
        let reordered = || own_moves.len() == moves.len() && moves.iter().all(|mv| own_moves.contains(mv));
        require(own_moves[..] == moves[..] || reordered(), "they allow different moves")?;
        for mv in moves {
            let next = own.after(&state, mv);
            require(next == rules.after(&state, mv), "a move leads to different positions")?;
            same_result(&next)?;
        }
    }
    Ok(())
}
