//! Players that choose a move within a budget.

use search_core::solve::{Aim, Solve};
use search_core::{Budget, Rules};

/// Something that chooses moves.
pub trait Engine<R: Rules> {
    /// A legal move, however small the budget; `None` only if the game is over.
    fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Option<R::Move>;
}

/// Plays perfectly where the solver finishes, and otherwise takes short wins and avoids short losses.
pub(crate) struct SolverEngine<R: Rules>(pub(crate) Box<dyn Solve<R>>);

impl<R: Rules> Engine<R> for SolverEngine<R> {
    fn choose(&mut self, state: &R::State, budget: &Budget<'_>) -> Option<R::Move> {
        const LOOK_AHEAD: u32 = 8;
        const LOOK_AHEAD_NODES: u64 = 200_000;
        let mut meter = budget.start();
        let nodes = budget.node_limit().map_or(LOOK_AHEAD_NODES, |nodes| nodes.min(LOOK_AHEAD_NODES));
        let depth = budget.depth_limit().map_or(LOOK_AHEAD, |depth| depth.min(LOOK_AHEAD));
        let near = self.0.solve(state, Aim::Distance, &budget.nodes(nodes).depth(depth));
        if near.stopped.is_none() {
            return near.best;
        }
        meter.add(near.nodes);
        let far = self.0.solve(state, Aim::Distance, &meter.rest());
        if far.bounds.lower >= near.bounds.lower { far.best } else { near.best }
    }
}
