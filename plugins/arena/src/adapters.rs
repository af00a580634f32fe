//! Adapters that let a search on a game's fast board type serve its general one.

use std::num::NonZeroUsize;

use search_core::solve::{Aim, MoveHint, Solution, Solve};
use search_core::{Budget, OutOfMemory, Rules};

use crate::{Engine, Result, Turn};

/// Makes a solver for the rules `Fast` serve the rules `R` of the same game, by converting each root.
///
/// ```
/// use arena::SolverAdapter;
/// use search_core::{Solve, Solver};
/// use search_core_connect::{AnyConnect, ConnectFour};
///
/// // Searches a 64-bit board, for verbs that are compiled for boards of any size.
/// fn solver(memory: usize) -> arena::Result<Box<dyn Solve<AnyConnect>>> {
///     let fast = ConnectFour::default();
///     let general = AnyConnect::of_size(fast.size());
///     Ok(Box::new(SolverAdapter::new(general, Solver::new(fast, memory)?, |state| state.resized())))
/// }
/// ```
pub struct SolverAdapter<R: Rules, Fast: Rules, S> {
    rules: R,
    solver: S,
    convert: fn(&R::State) -> Fast::State,
}

impl<R: Rules, Fast: Rules<Move = R::Move>, S: Solve<Fast>> SolverAdapter<R, Fast, S> {
    /// `solver`, taking positions of `rules` through `convert`.
    pub fn new(rules: R, solver: S, convert: fn(&R::State) -> Fast::State) -> Self {
        Self { rules, solver, convert }
    }
}

impl<R: Rules, Fast: Rules<Move = R::Move>, S: Solve<Fast>> Solve<R> for SolverAdapter<R, Fast, S> {
    fn rules(&self) -> &R {
        &self.rules
    }

    fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(MoveHint<R::Move>)) {
        self.solver.hint_moves(&(self.convert)(state), at_least, visit);
    }

    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.solver.shares_key(&(self.convert)(one), &(self.convert)(other))
    }

    fn key_hash(&self, state: &R::State) -> u64 {
        self.solver.key_hash(&(self.convert)(state))
    }

    fn clear(&mut self) {
        self.solver.clear();
    }

    fn set_threads(&mut self, threads: NonZeroUsize) -> Result<bool, OutOfMemory> {
        self.solver.set_threads(threads)
    }

    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        self.solver.solve(&(self.convert)(state), aim, budget)
    }
}

/// Makes an engine for the rules `Fast` serve the rules `R` of the same game, by converting each turn. It is used
/// as [`SolverAdapter`] is.
pub struct EngineAdapter<R: Rules, Fast: Rules, E> {
    engine: E,
    convert: fn(&R::State) -> Fast::State,
}

impl<R: Rules, Fast: Rules<Move = R::Move>, E: Engine<Fast>> EngineAdapter<R, Fast, E> {
    /// `engine`, taking positions through `convert`.
    pub fn new(engine: E, convert: fn(&R::State) -> Fast::State) -> Self {
        Self { engine, convert }
    }
}

impl<R: Rules, Fast: Rules<Move = R::Move>, E: Engine<Fast>> Engine<R> for EngineAdapter<R, Fast, E> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        let &Turn { state, start, start_text, moves, budget, clock, listener } = turn;
        let (state, start) = (&(self.convert)(state), &(self.convert)(start));
        self.engine.choose(&Turn { state, start, start_text, moves, budget, clock, listener })
    }

    fn new_game(&mut self, seed: u64) -> Result {
        self.engine.new_game(seed)
    }
}
