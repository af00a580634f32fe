//! The answer that solvers and tablebases give.

use crate::{Bounds, Outcome, Player, Rules, Stop, Value};

/// What a solver proved. Nothing in it is an estimate, except `best` when the solver was `stopped`.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::{Aim, Budget, Outcome, Player, Solve, Solver};
///
/// let state = (2, Player::SECOND);
/// let solution = Solver::new(RaceToTen, 1 << 16)?.solve(&state, Aim::Distance, &Budget::unlimited());
/// assert_eq!((solution.player, solution.stopped), (Player::SECOND, None));
/// assert_eq!((solution.outcome(), solution.payoff(), solution.plies()), (Some(Outcome::Loss), Some(-1), Some(4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<M> {
    /// Whose view the bounds take: the [side to move](Rules::side_to_move).
    pub player: Player,
    /// The proven bounds.
    pub bounds: Bounds,
    /// A move for every unfinished position, whatever the budget. It secures the lower bound, except that a search cut
    /// short prefers an open move to one that surely loses.
    pub best: Option<M>,
    /// Why the aim was not met, if it was not.
    pub stopped: Option<Stop>,
    /// The positions whose moves were tried, which are what the budget counts.
    pub nodes: u64,
}

impl<M> Solution<M> {
    /// An answer for `player` that took no search, such as one from a tablebase.
    pub fn new(player: Player, bounds: Bounds, best: Option<M>) -> Self {
        Self { player, bounds, best, stopped: None, nodes: 0 }
    }

    /// The answer for a finished game, or `None` if it is not over. Like any other, it is
    /// [unsupported](Stop::Unsupported) in a game that no solver takes.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::solve::Solution;
    /// use search_core::{Outcome, Player, Rules};
    ///
    /// assert_eq!(Solution::of_finished(&RaceToTen, &RaceToTen.start()), None);
    /// let over = Solution::of_finished(&RaceToTen, &(10, Player::SECOND));
    /// assert_eq!(over.and_then(|solution| solution.outcome()), Some(Outcome::Loss));
    /// ```
    pub fn of_finished<R: Rules<Move = M>>(rules: &R, state: &R::State) -> Option<Self> {
        rules.turn(state).is_none().then(|| {
            let player = rules.side_to_move(state);
            let payoff = rules.payoff(state, player);
            match check_supported(rules, state).is_ok() && payoff.unsigned_abs() <= rules.max_payoff().unsigned_abs() {
                true => Self::new(player, Bounds::exactly(Value::new(payoff, 0)), None),
                false => Self { stopped: Some(Stop::Unsupported), ..Self::new(player, Bounds::UNKNOWN, None) },
            }
        })
    }

    /// Win, draw or loss, if that is proven.
    pub fn outcome(&self) -> Option<Outcome> {
        self.bounds.outcome()
    }

    /// The payoff with best play, if that is proven.
    pub fn payoff(&self) -> Option<i32> {
        self.bounds.payoff()
    }

    /// The plies to the end with best play, if that is proven and the game is no draw.
    pub fn plies(&self) -> Option<u32> {
        self.bounds.value()?.plies()
    }
}

/// Refuses a game, or a `root` of chance, whose results a [`Value`] cannot hold.
pub(crate) fn check_supported<R: Rules>(rules: &R, root: &R::State) -> Result<(), Stop> {
    rules.turn(root).map_or(Ok(()), crate::chance::refuse)?;
    let fits = rules.players() == 2 && !rules.has_chance() && (0..=Value::MAX_PAYOFF).contains(&rules.max_payoff());
    fits.then_some(()).ok_or(Stop::Unsupported)
}
