//! One interface to every search that can choose a move, so that a program can swap one for another.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).
//!
//! ```
//! # use search_core::doctest::RaceToTen;
//! use search_core::{AlphaBeta, Budget, ChooseMove, Mcts, Outcome, Rules, Solver};
//!
//! let memory = 1 << 16;
//! let searches: [Box<dyn ChooseMove<RaceToTen>>; 3] = [
//!     Box::new(AlphaBeta::new(RaceToTen, memory)?),
//!     Box::new(Mcts::new(RaceToTen, memory)?),
//!     Box::new(Solver::new(RaceToTen, memory)?),
//! ];
//! for mut search in searches {
//!     let choice = search.choose(&RaceToTen.start(), &Budget::unlimited().nodes(10_000));
//!     assert_eq!((choice.best, choice.bounds.outcome()), (Some(2), Some(Outcome::Win)));
//! }
//! # Ok::<(), search_core::OutOfMemory>(())
//! ```

use alloc::boxed::Box;

use crate::alphabeta::{AlphaBeta, Evaluator, Minimax, Report, Request, Score};
use crate::mcts::{Guide, Mcts, Proven};
#[cfg(feature = "std")]
use crate::solve::ParallelSolver;
use crate::solve::{Aim, Knowledge, ProofNumberSolver, Solution, Solve, Solver};
use crate::{Bounds, Budget, Probe, Progress, Rules, Stop, Value};

/// A solver first searches this many plies, in at most this many nodes.
const SHALLOW_SOLVE: (u32, u64) = (8, 200_000);

/// Anything that chooses a move: [`AlphaBeta`], [`Minimax`], [`Mcts`], each solver, and `dyn` [`Solve`].
///
/// It can be a trait object. Each search's own method tells more, such as the principal variation.
///
/// A solver aims at the [distance](Aim::Distance). It first searches eight plies, so that it takes a short win and
/// avoids a short loss even where it cannot finish. One that proves no distances may never end a won game that
/// [can repeat](Rules::can_repeat).
#[doc(alias = "Strategy", alias = "Engine", alias = "Agent", alias = "Bot", alias = "best_move")]
pub trait ChooseMove<R: Rules> {
    /// Searches `state` within `budget`. If a player is to move there is a legal move, however small the budget.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, ChooseMove, Rules, Solver, Stop};
    ///
    /// let start = RaceToTen.start();
    /// let choice = Solver::new(RaceToTen, 1 << 16)?.choose(&start, &Budget::unlimited().nodes(0));
    /// assert_eq!((choice.stopped, choice.bounds.outcome()), (Some(Stop::Nodes), None));
    /// assert!(choice.best.is_some_and(|mv| RaceToTen.is_legal(&start, mv)));
    /// # Ok::<(), search_core::OutOfMemory>(())
    /// ```
    fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Choice<R::Move>;

    /// [`choose`](Self::choose), given the [hashes](Rules::hash) of the game's earlier positions. Alpha-beta scores a
    /// return to one as a draw by repetition. By default they are ignored.
    fn choose_after(&mut self, state: &R::State, _earlier: &[u64], budget: &Budget<'_>) -> Choice<R::Move> {
        self.choose(state, budget)
    }

    /// Forgets earlier searches and seeds any random numbers, so that a game does not depend on those before it.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Budget, ChooseMove, Mcts, Rules};
    ///
    /// let mut search = Mcts::new(RaceToTen, 1 << 16)?;
    /// let [first, second] = [7, 7].map(|seed| {
    ///     search.new_game(seed);
    ///     search.choose(&RaceToTen.start(), &Budget::unlimited().nodes(50))
    /// });
    /// assert_eq!(first, second);
    /// # Ok::<(), search_core::OutOfMemory>(())
    /// ```
    fn new_game(&mut self, _seed: u64) {}
}

/// A chosen move, with what any search can say of it. Values are for the [side to move](Rules::side_to_move).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<M> {
    /// The move to play. Only a finished game and a turn of chance have none.
    pub best: Option<M>,
    /// What is proven of the position's value. Alpha-beta's bounds assume that no two 64-bit hashes collided.
    pub bounds: Bounds,
    /// The estimated value, if the search did not find the result. Solvers have none.
    pub estimate: Option<Estimate>,
    /// The work done, as the budget counts it: positions, or MCTS simulations.
    pub nodes: u64,
    /// What ended the search, or `None` if more search could not change the move.
    pub stopped: Option<Stop>,
}

impl<M> Choice<M> {
    /// A move with nothing proven or estimated. An implementation of [`ChooseMove`] then sets the fields that it knows.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::choose::Choice;
    /// use search_core::{Budget, ChooseMove, Player, Random, Rules};
    ///
    /// struct RandomMover(Random);
    ///
    /// impl ChooseMove<RaceToTen> for RandomMover {
    ///     fn choose(&mut self, state: &(u8, Player), _: &Budget<'_>) -> Choice<u8> {
    ///         Choice::new(self.0.pick(&RaceToTen.moves(state)).copied())
    ///     }
    /// }
    ///
    /// assert_eq!(RandomMover(Random::new(1)).choose(&(9, Player::FIRST), &Budget::unlimited()).best, Some(1));
    /// ```
    pub fn new(best: Option<M>) -> Self {
        Self { best, bounds: Bounds::UNKNOWN, estimate: None, nodes: 0, stopped: None }
    }

    fn of_solution(Solution { best, bounds, nodes, stopped, .. }: Solution<M>) -> Self {
        Self { best, bounds, estimate: None, nodes, stopped }
    }

    fn of_report<R: Rules<Move = M>>(rules: &R, state: &R::State, report: Report<M>) -> Self {
        if let Some(finished) = Solution::of_finished(rules, state).filter(|_| !rules.has_chance()) {
            return Self::of_solution(finished);
        }
        let (bounds, estimate) = match report.score {
            Score::Estimate(evaluation) => (Bounds::UNKNOWN, Some(Estimate::Evaluation(evaluation))),
            Score::Draw => (Bounds::exactly(Value::DRAW), None),
            Score::Win { payoff, plies: 0 } | Score::Loss { payoff, plies: 0 } if rules.turn(state).is_none() => {
                (Bounds::exactly(Value::new(payoff, 0)), None)
            }
            Score::Win { payoff, plies } | Score::Loss { payoff, plies } => (forced(rules, payoff, plies), None),
            Score::Proven { payoff } => (forced(rules, payoff, Value::MAX_PLIES), None),
        };
        Self { best: report.best, bounds, estimate, nodes: report.nodes, stopped: report.stopped }
    }
}

/// An unproven value of a position, in the units of the search that gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Estimate {
    /// A minimax value in the [`Evaluator`]'s units: zero when level, and more when better. In a game with chance it is
    /// the expected payoff times [`Evaluator::win_value`].
    Evaluation(i32),
    /// The mean reward of MCTS simulations, from 0 for a loss to 1 for a win.
    Reward(f32),
}

/// The bounds when the winner can force `payoff` within `plies`. It may have a quicker or a larger win.
fn forced(rules: &impl Rules, payoff: i32, plies: u32) -> Bounds {
    let size = payoff.saturating_abs();
    let largest = rules.max_payoff().max(size);
    let upper = if largest <= Value::MAX_PAYOFF { Value::new(largest, 0) } else { Value::MAX };
    let winners = Bounds { lower: Value::new(size, plies), upper };
    if payoff > 0 { winners } else { -winners }
}

impl<R: Rules, E: Evaluator<R>, T: Probe<R>> ChooseMove<R> for AlphaBeta<R, E, T> {
    fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Choice<R::Move> {
        self.choose_after(state, &[], budget)
    }

    fn choose_after(&mut self, state: &R::State, earlier: &[u64], budget: &Budget<'_>) -> Choice<R::Move> {
        let report = self.run(Request::new(state, budget).after(earlier));
        Choice::of_report(self.rules(), state, report)
    }

    fn new_game(&mut self, _seed: u64) {
        self.clear();
    }
}

impl<R: Rules, E: Evaluator<R>> ChooseMove<R> for Minimax<R, E> {
    fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Choice<R::Move> {
        Choice::of_report(self.rules(), state, self.search(state, budget))
    }
}

impl<R: Rules, G: Guide<R>, T: Probe<R>> ChooseMove<R> for Mcts<R, G, T> {
    fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Choice<R::Move> {
        let decision = self.search(state, budget);
        let rules = self.rules();
        if let Some(finished) = Solution::of_finished(rules, state).filter(|finished| finished.stopped.is_none()) {
            return Choice::of_solution(finished);
        }
        let largest = rules.max_payoff().max(1);
        let bounds = match decision.proven {
            Some(Proven::Draw) => Some(Bounds::exactly(Value::DRAW)),
            Some(Proven::Winner(winner)) if winner == rules.side_to_move(state) => {
                Some(forced(rules, largest, Value::MAX_PLIES))
            }
            // With more players, another's win does not give the mover's payoff.
            Some(Proven::Winner(_)) if rules.players() == 2 => Some(forced(rules, -largest, Value::MAX_PLIES)),
            _ => None,
        };
        Choice {
            best: decision.best,
            bounds: bounds.unwrap_or(Bounds::UNKNOWN),
            estimate: bounds.is_none().then_some(Estimate::Reward(decision.reward)),
            nodes: decision.nodes,
            stopped: decision.stopped,
        }
    }

    fn new_game(&mut self, seed: u64) {
        self.restart(seed);
    }
}

/// A depth-first solver may spend its whole budget below one move, so a shallow search of all of them comes first.
fn choose_by_solving<R: Rules>(
    solver: &mut (impl Solve<R> + ?Sized),
    state: &R::State,
    budget: &Budget<'_>,
) -> Choice<R::Move> {
    let mut meter = budget.start();
    let depth = budget.depth_limit().unwrap_or(u32::MAX).min(SHALLOW_SOLVE.0);
    let nodes = budget.node_limit().unwrap_or(u64::MAX).min(SHALLOW_SOLVE.1);
    let shallow = solver.solve(state, Aim::Distance, &budget.depth(depth).nodes(nodes));
    // After one of these no bound can be trusted, and a second search might stop for another reason.
    let is_fatal = |stopped| matches!(stopped, Some(Stop::Unsupported | Stop::Tablebase));
    if shallow.stopped.is_none() || is_fatal(shallow.stopped) {
        return Choice::of_solution(shallow);
    }
    meter.add(shallow.nodes);
    let relay = |progress: Progress| budget.report(shallow.nodes + progress.nodes);
    let deep = solver.solve(state, Aim::Distance, &meter.rest().on_progress(&relay));
    let better = if is_fatal(deep.stopped) || deep.bounds.lower >= shallow.bounds.lower { deep } else { shallow };
    Choice { nodes: shallow.nodes + deep.nodes, stopped: deep.stopped, ..Choice::of_solution(better) }
}

/// One implementation for every `Solve` would overlap with those above, so each solver gets its own.
macro_rules! solver_methods {
    () => {
        fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Choice<R::Move> {
            choose_by_solving::<R>(self, state, budget)
        }

        fn new_game(&mut self, _seed: u64) {
            Solve::<R>::clear(self);
        }
    };
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> ChooseMove<R> for Solver<R, K, T> {
    solver_methods!();
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> ChooseMove<R> for ProofNumberSolver<R, K, T> {
    solver_methods!();
}

#[cfg(feature = "std")]
impl<R: Rules, K: Knowledge<R>, T> ChooseMove<R> for ParallelSolver<R, K, T>
where
    Self: Solve<R>,
{
    solver_methods!();
}

impl<R: Rules> ChooseMove<R> for dyn Solve<R> + '_ {
    solver_methods!();
}

macro_rules! choose_through {
    ($($pointer:ty),*) => {$(
        #[deny(clippy::missing_trait_methods)]
        impl<R: Rules, C: ChooseMove<R> + ?Sized> ChooseMove<R> for $pointer {
            fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Choice<R::Move> {
                C::choose(self, state, budget)
            }

            fn choose_after(&mut self, state: &R::State, earlier: &[u64], budget: &Budget<'_>) -> Choice<R::Move> {
                C::choose_after(self, state, earlier, budget)
            }

            fn new_game(&mut self, seed: u64) {
                C::new_game(self, seed);
            }
        }
    )*};
}

choose_through!(&mut C, Box<C>);
