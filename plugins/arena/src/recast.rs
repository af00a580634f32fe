//! A search on a game's fast type, offered for its general one.

use search_core::solve::{Aim, Solution, Solve};
use search_core::{Budget, Rules};

/// Makes a solver for the rules `Fast` serve the rules `R` of the same game, by converting each root.
pub struct Recast<R: Rules, Fast: Rules, S> {
    rules: R,
    solver: S,
    convert: fn(&Fast, &R::State) -> Fast::State,
}

impl<R: Rules, Fast: Rules<Move = R::Move>, S: Solve<Fast>> Recast<R, Fast, S> {
    /// `solver`, taking positions of `rules` through `convert`.
    pub fn new(rules: R, solver: S, convert: fn(&Fast, &R::State) -> Fast::State) -> Self {
        Self { rules, solver, convert }
    }
}

impl<R: Rules, Fast: Rules<Move = R::Move>, S: Solve<Fast>> Solve<R> for Recast<R, Fast, S> {
    fn rules(&self) -> &R {
        &self.rules
    }

    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        let state = (self.convert)(self.solver.rules(), state);
        self.solver.solve(&state, aim, budget)
    }
}
