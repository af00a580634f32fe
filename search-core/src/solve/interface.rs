//! What all solvers have in common: an [`Aim`], and the trait [`Solve`].

use core::num::NonZeroUsize;

use super::MoveHint;
use crate::hash::Set;
use crate::solution::Solution;
use crate::{Bounds, Budget, Line, OutOfMemory, Progress, Rules, Stop, Value};

/// The depth searched when the budget sets none.
pub(super) const DEFAULT_DEPTH: u32 = 1000;

/// How much to prove. Less is quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Whether the side to move can force this payoff or more, and by which move.
    AtLeast(i32),
    /// Win, draw or loss.
    #[doc(alias = "WDL")]
    Outcome,
    /// The payoff with best play. This is more than the outcome only where endings are [scored](Rules::max_payoff).
    Payoff,
    /// The payoff, and the plies to the end when the winner hurries and the loser delays.
    #[doc(alias = "DTM", alias = "distance to mate")]
    Distance,
}

impl Aim {
    /// Whether `bounds` answer the question.
    ///
    /// ```
    /// use search_core::{Aim, Bounds};
    ///
    /// let won = Bounds::with_payoff(1);
    /// assert!(Aim::Outcome.is_met_by(won) && !Aim::Distance.is_met_by(won));
    /// ```
    pub fn is_met_by(self, bounds: Bounds) -> bool {
        match self {
            Self::AtLeast(payoff) => bounds.decides(Value::floor(payoff)),
            Self::Outcome => bounds.outcome().is_some(),
            Self::Payoff => bounds.payoff().is_some(),
            Self::Distance => bounds.value().is_some(),
        }
    }

    /// The payoff to test next, when the true one is in `low..=high`: it halves what is left to tell apart.
    pub(super) fn next_payoff_goal(self, low: i32, high: i32) -> i32 {
        match self {
            Self::AtLeast(payoff) => payoff,
            Self::Outcome => (low.signum() + high.signum() + 1) >> 1,
            Self::Payoff | Self::Distance => (low + high + 1) >> 1,
        }
    }
}

/// Something that proves the values of positions in a two-player, zero-sum game.
pub trait Solve<R: Rules> {
    /// The game that it solves.
    fn rules(&self) -> &R;

    /// Proves what `aim` asks, as far as `budget` allows.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Aim, Budget, Outcome, Rules, Solve, Solver, Stop};
    ///
    /// let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// let start = RaceToTen.start();
    ///
    /// // A search that is cut short says why, and still gives a legal move.
    /// let partial = solver.solve(&start, Aim::Outcome, &Budget::unlimited().nodes(1));
    /// assert_eq!((partial.outcome(), partial.stopped), (None, Some(Stop::Nodes)));
    /// assert!(partial.best.is_some());
    ///
    /// let solution = solver.solve(&start, Aim::Outcome, &Budget::unlimited());
    /// assert_eq!((solution.outcome(), solution.best), (Some(Outcome::Win), Some(2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move>;

    /// Forgets what earlier calls proved: the next is that of a new solver.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Aim, Budget, Rules, Solve, Solver};
    ///
    /// let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// let (start, budget) = (RaceToTen.start(), Budget::unlimited());
    /// let cold = solver.solve(&start, Aim::Outcome, &budget).nodes;
    /// assert!(solver.solve(&start, Aim::Outcome, &budget).nodes < cold);
    /// solver.clear();
    /// assert_eq!(solver.solve(&start, Aim::Outcome, &budget).nodes, cold);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn clear(&mut self) {}

    /// Works on this many threads from now on, if it can, and says whether it can. It may forget what it has proved.
    ///
    /// A solver from `Solver::with_threads` can. This lets a host choose the number for a solver that it did not make.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Solve, Solver};
    ///
    /// let two = 2.try_into()?;
    /// let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// assert!(!solver.set_threads(two)?);
    /// assert!(solver.with_threads(1.try_into()?)?.set_threads(two)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the allocator refuses.
    fn set_threads(&mut self, threads: NonZeroUsize) -> Result<bool, OutOfMemory> {
        Ok(threads == NonZeroUsize::MIN)
    }

    /// Visits the [candidate](super::Knowledge::candidates) moves of an unfinished position, for a side to move that
    /// wants a payoff of `at_least`. It does no search. If it visits none, as by default, it has no advice.
    ///
    /// They must include a best move. The [builder](crate::proof::Builder) of certificates tries the best-looking first,
    /// and takes an only one with no search.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Rules, Solve, Solver};
    ///
    /// let mut moves = Vec::new();
    /// Solver::new(RaceToTen, 1 << 16)?.hint_moves(&RaceToTen.start(), 1, &mut |hint| moves.push(hint.mv));
    /// assert_eq!(moves, [1, 2, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn hint_moves(&mut self, _state: &R::State, _at_least: i32, _visit: &mut dyn FnMut(MoveHint<R::Move>)) {}

    /// Whether two unfinished positions have one [key](super::Knowledge::key), and so are the same game for their sides
    /// to move. By default the key is the [canonical](Rules::canonical) state.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Player, Solve, Solver};
    ///
    /// let (solver, four, five) = (Solver::new(RaceToTen, 0)?, (4, Player::FIRST), (5, Player::FIRST));
    /// assert!(solver.shares_key(&four, &four) && !solver.shares_key(&four, &five));
    /// assert_ne!(solver.key_hash(&four), solver.key_hash(&five));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.rules().canonical(one) == self.rules().canonical(other)
    }

    /// A hash that is equal for positions that [share a key](Self::shares_key). Override both or neither.
    fn key_hash(&self, state: &R::State) -> u64 {
        self.rules().hash(&self.rules().canonical(state))
    }

    /// Solves the position after a legal move, and gives the result for the player who made it, from before it.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Aim, Budget, Rules, Solve, Solver};
    ///
    /// let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// let payoff = |mv| solver.solve_move(&RaceToTen.start(), mv, Aim::Payoff, &Budget::unlimited()).payoff();
    /// assert_eq!([1, 2, 3].map(payoff), [Some(-1), Some(1), Some(-1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn solve_move(&mut self, state: &R::State, mv: R::Move, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        let rules = self.rules();
        let player = rules.side_to_move(state);
        if rules.turn(state) == Some(crate::Player::CHANCE) {
            return Solution { stopped: Some(Stop::Unsupported), ..Solution::new(player, Bounds::UNKNOWN, Some(mv)) };
        }
        let next = rules.after(state, mv);
        let turn_changed = rules.side_to_move(&next) != player;
        let aim = match aim {
            Aim::AtLeast(payoff) if turn_changed => Aim::AtLeast(1_i32.saturating_sub(payoff)),
            same => same,
        };
        let solution = self.solve(&next, aim, budget);
        let Bounds { lower, upper } = if turn_changed { -solution.bounds } else { solution.bounds };
        let bounds = Bounds { lower: lower.delayed(1), upper: upper.delayed(1) };
        Solution { player, bounds, best: Some(mv), ..solution }
    }

    /// Best play by both sides to the end of the game or, in a draw, until a position recurs. One budget covers the
    /// whole line.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, Rules, Solve, Solver};
    ///
    /// let line = Solver::new(RaceToTen, 1 << 16)?.best_line(&RaceToTen.start(), &Budget::unlimited())?;
    /// assert_eq!((line.len(), line[0], line.iter().sum::<u8>()), (5, 2, 10));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the budget or the memory runs out first. [`Stop::Depth`] if a won game goes round in a circle, as it may with
    /// a solver or a tablebase that has no distances.
    #[doc(alias = "principal variation", alias = "PV")]
    fn best_line(&mut self, state: &R::State, budget: &Budget<'_>) -> Result<Line<R::Move>, Stop> {
        let mut meter = budget.start();
        let mut line = Line::new();
        // Hashes are kept and not states, since no memory limit covers this set.
        let mut seen = Set::default();
        let (root, mut state) = (state, state.clone());
        let mut is_drawn = false;
        while !(seen.contains(&self.rules().hash(&state)) && passes_through(self.rules(), root, &line, &state)) {
            let spent = meter.nodes();
            let relay = |progress: Progress| budget.report(spent + progress.nodes);
            let solution = self.solve(&state, Aim::Distance, &meter.rest().on_progress(&relay));
            meter.add(solution.nodes);
            solution.stopped.map_or(Ok(()), Err)?;
            let Some(mv) = solution.best else { return Ok(line) };
            is_drawn = solution.payoff() == Some(0);
            if self.rules().can_repeat() {
                seen.try_reserve(1).map_err(OutOfMemory::from)?;
                seen.insert(self.rules().hash(&state));
            }
            line.try_reserve(1).or(Err(OutOfMemory))?;
            line.push(mv);
            self.rules().play(&mut state, mv);
        }
        if is_drawn { Ok(line) } else { Err(Stop::Depth) }
    }
}

/// Whether one of the moves of `line`, which starts from `root`, is played in `wanted`.
fn passes_through<R: Rules>(rules: &R, root: &R::State, line: &[R::Move], wanted: &R::State) -> bool {
    let mut state = root.clone();
    line.iter().any(|&mv| {
        let is_wanted = state == *wanted;
        rules.play(&mut state, mv);
        is_wanted
    })
}
