//! One-player games as graphs.

use core::ops::ControlFlow;

use super::{Cost, Graph, Indexed};
use crate::{Player, Rules};

/// A game whose positions are numbered, so that its [`Puzzle`] suits a dense [`PathFinder`](super::PathFinder).
pub trait IndexedRules: Rules {
    /// One more than the largest index. Some indices may go unused.
    fn state_count(&self) -> usize;

    /// The number of `state`, which no other position shares.
    fn state_index(&self, state: &Self::State) -> usize;

    /// The inverse of [`state_index`](Self::state_index).
    fn state_at(&self, index: usize) -> Self::State;
}

/// The graph of a one-player game: positions are nodes, and moves are edges.
///
/// Given a game with more players, it takes every player's moves to be its own. Searches refuse one with chance.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::path::{PathFinder, Puzzle};
/// use search_core::{Budget, Rules};
///
/// // The shortest game, if both players hurry.
/// let is_over = |state: &_| RaceToTen.turn(state).is_none();
/// let puzzle = Puzzle::new(&RaceToTen);
/// let answer = PathFinder::hashed().dijkstra(&puzzle, RaceToTen.start(), is_over, &Budget::unlimited());
/// assert_eq!(answer.path().map(|path| path.cost()), Some(4));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Puzzle<'a, R, C = ()> {
    rules: &'a R,
    cost: C,
}

/// The cost of a move in a [`Puzzle`]: `()` for 1, or a function of the position and the move.
pub trait MoveCost<R: Rules> {
    /// The cost of playing `mv` in `state`.
    fn cost(&self, state: &R::State, mv: R::Move) -> Cost;
}

impl<R: Rules> MoveCost<R> for () {
    #[inline]
    fn cost(&self, _: &R::State, _: R::Move) -> Cost {
        1
    }
}

impl<R: Rules, F: Fn(&R::State, R::Move) -> Cost> MoveCost<R> for F {
    #[inline]
    fn cost(&self, state: &R::State, mv: R::Move) -> Cost {
        self(state, mv)
    }
}

impl<'a, R: Rules> Puzzle<'a, R> {
    /// The graph in which every move costs 1.
    pub const fn new(rules: &'a R) -> Self {
        Self { rules, cost: () }
    }

    /// Gives each move a cost of its own.
    pub fn with_cost<C: Fn(&R::State, R::Move) -> Cost>(&self, cost: C) -> Puzzle<'a, R, C> {
        Puzzle { rules: self.rules, cost }
    }
}

impl<R: Rules, C> Puzzle<'_, R, C> {
    /// The usual goal: the game is over, with a positive payoff for the first player.
    #[inline]
    pub fn is_solved(&self, state: &R::State) -> bool {
        self.rules.turn(state).is_none() && self.rules.payoff(state, Player::FIRST) > 0
    }
}

impl<R: Rules, C: MoveCost<R>> Graph for Puzzle<'_, R, C> {
    type Node = R::State;
    type Move = R::Move;

    #[inline(always)]
    fn each_edge(&self, state: &R::State, mut visit: impl FnMut(R::Move, R::State, Cost)) {
        let _ = self.rules.each_move(
            state,
            #[inline(always)]
            |mv| {
                visit(mv, self.rules.after(state, mv), self.cost.cost(state, mv));
                ControlFlow::Continue(())
            },
        );
    }

    #[inline]
    fn heap_bytes(&self, state: &R::State) -> usize {
        self.rules.heap_bytes(state)
    }

    #[inline(always)]
    fn is_left_to_chance(&self, state: &R::State) -> bool {
        self.rules.has_chance() || self.rules.turn(state) == Some(Player::CHANCE)
    }
}

impl<R: IndexedRules, C: MoveCost<R>> Indexed for Puzzle<'_, R, C> {
    fn node_count(&self) -> usize {
        self.rules.state_count()
    }

    #[inline]
    fn index(&self, state: &R::State) -> usize {
        self.rules.state_index(state)
    }

    #[inline]
    fn node(&self, index: usize) -> R::State {
        self.rules.state_at(index)
    }
}
