//! The expected payoff of every reachable position.

use core::fmt;
use core::ops::Neg;

use super::graph::Positions;
use super::is_impossible;
use super::iteration::Intervals;
use crate::memory_cap::MemoryCap;
use crate::{Budget, Player, Rules, Stop};

/// What is proven of the payoff that a player can expect with best play: it lies in `lower..=upper`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expected {
    /// The player can make sure of this, on average.
    pub lower: f64,
    /// The opponent can hold the player to this.
    pub upper: f64,
}

impl Expected {
    /// The middle of the bounds.
    pub fn payoff(self) -> f64 {
        (self.lower + self.upper) / 2.0
    }

    /// The most that [`payoff`](Self::payoff) can differ from the true value.
    pub fn error(self) -> f64 {
        (self.upper - self.lower) / 2.0
    }
}

/// The opponent's view.
impl Neg for Expected {
    type Output = Self;

    fn neg(self) -> Self {
        // Subtracting gives no negative zero.
        Self { lower: 0.0 - self.upper, upper: 0.0 - self.lower }
    }
}

/// The expected payoff with best play of every position that can be reached from a root, in a game for one player or
/// a zero-sum game for two.
///
/// Cycles, extra turns and scored endings work, and endless play is worth 0. Each value comes as two bounds that hold
/// in spite of rounding. In a game with a [symmetry](Rules::canonical) it keeps one image of each position. It takes
/// about 40 bytes a position beside the state, and 4 a move, or 8 where the odds are uneven.
///
/// ```
/// # use search_core::doctest::Wager;
/// use search_core::{Budget, Expectations, Rules};
///
/// let start = Wager.start();
/// let exact = Expectations::new(Wager, &start, 1 << 16, &Budget::unlimited())?;
/// assert_eq!(exact.value(&start).map(|value| (value.payoff(), value.error())), Some((0.5, 0.0)));
/// assert_eq!(exact.value_of_move(&start, "pass").map(|value| value.payoff()), Some(0.0));
/// assert_eq!(exact.best_move(&start), Some("bet"));
/// # Ok::<(), search_core::Stop>(())
/// ```
#[doc(alias("value iteration", "interval iteration", "stochastic game", "Markov decision process", "MDP"))]
pub struct Expectations<R: Rules> {
    rules: R,
    positions: Positions<R>,
    intervals: Intervals,
    stopped: Option<Stop>,
    nodes: u64,
}

impl<R: Rules> fmt::Debug for Expectations<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expectations").field("positions", &self.positions()).finish_non_exhaustive()
    }
}

impl<R: Rules> Expectations<R> {
    /// Lists and solves the positions reachable from `root`, in `memory` bytes, the states' own
    /// [heap](Rules::heap_bytes) included. The budget's depth is that of the farthest, and a node is a position listed
    /// or updated. A cycle takes more updates the less likely play is to leave it.
    ///
    /// If the budget runs out after the listing, the bounds are wider but still true; see [`stopped`](Self::stopped).
    ///
    /// # Errors
    /// If the budget runs out during the listing, or the memory at any time. [`Stop::Unsupported`] for more than two
    /// players, payoffs that do not sum to zero or are beyond [`Rules::max_payoff`], and [bad odds](super::BadOdds).
    pub fn new(rules: R, root: &R::State, memory: usize, budget: &Budget<'_>) -> Result<Self, Stop> {
        let max_payoff = u32::try_from(rules.max_payoff()).ok().filter(|_| matches!(rules.players(), 1 | 2));
        let max_payoff = max_payoff.ok_or(Stop::Unsupported)?;
        let (mut cap, mut meter) = (MemoryCap::new(memory), budget.start());
        let depth = budget.depth_limit().unwrap_or(u32::MAX);
        let (positions, graph) = Positions::explore(&rules, root, depth, &mut cap, &mut meter)?;
        let mut intervals = Intervals::new(&graph, max_payoff, &mut cap)?;
        match intervals.narrow(&graph, &mut cap, &mut meter).err() {
            Some(Stop::Memory) => Err(Stop::Memory),
            stopped => Ok(Self { rules, positions, intervals, stopped, nodes: meter.nodes() }),
        }
    }

    /// The game.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The number of unfinished positions, chance's included. Symmetric images count once.
    pub fn positions(&self) -> usize {
        self.positions.len()
    }

    /// The work that it took, as the budget counts it.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The limit that ended the work before the bounds were as close as rounding allows, if one did.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    /// The largest [error](Expected::error) of any position.
    pub fn error(&self) -> f64 {
        self.iter().map(|(_, value)| value.error()).fold(0.0, f64::max)
    }

    /// Every unfinished position with its value for the [side to move](Rules::side_to_move), nearest to the root first.
    /// Of symmetric images it gives the canonical one.
    pub fn iter(&self) -> impl Iterator<Item = (&R::State, Expected)> {
        let unfinished = self.positions.states.iter().enumerate().filter(|(_, state)| self.rules.turn(state).is_some());
        unfinished.map(|(node, state)| (state, self.of_node(node)))
    }

    /// The value for the [side to move](Rules::side_to_move), or `None` if the game is not over and neither `state` nor
    /// an image of it can be reached.
    pub fn value(&self, state: &R::State) -> Option<Expected> {
        self.value_for(state, self.rules.side_to_move(state))
    }

    /// The value after a legal move or outcome, for the side to move before it. `None` if it leads to no listed
    /// position, or cannot happen.
    pub fn value_of_move(&self, state: &R::State, mv: R::Move) -> Option<Expected> {
        let next = (!is_impossible(&self.rules, state, mv)).then(|| self.rules.after(state, mv))?;
        self.value_for(&next, self.rules.side_to_move(state))
    }

    /// A best move, if a player is to move and `state` can be reached. A player who always takes it can expect at least
    /// the [lower](Expected::lower) bound against any opponent, unless the work was [stopped](Self::stopped).
    pub fn best_move(&self, state: &R::State) -> Option<R::Move> {
        let rules = &self.rules;
        let mover = rules.turn(state).filter(|&mover| mover != Player::CHANCE)?;
        let best = self.intervals.best(self.positions.find(rules, state, mover)?.node());
        rules
            .moves(state)
            .into_iter()
            .find(|&mv| self.positions.find(rules, &rules.after(state, mv), mover) == Some(best))
    }

    fn value_for(&self, state: &R::State, who: Player) -> Option<Expected> {
        if self.rules.turn(state).is_none() {
            let payoff = self.rules.payoff(state, who).into();
            return Some(Expected { lower: payoff, upper: payoff });
        }
        let side = self.positions.find(&self.rules, state, who)?;
        let value = self.of_node(side.node());
        Some(if side.index() == 0 { value } else { -value })
    }

    fn of_node(&self, node: usize) -> Expected {
        let (lower, upper) = self.intervals.bounds(node);
        Expected { lower, upper }
    }
}
