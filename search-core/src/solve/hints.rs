//! What a solver's knowledge says of a position's moves, with no search.

use super::Knowledge;
use crate::{Bounds, Player, Rules, Value};

/// A move worth trying, from [`Solve::hint_moves`](super::Solve::hint_moves).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveHint<M> {
    /// The move.
    pub mv: M,
    /// How good it looks: its [`priority`](Knowledge::priority).
    pub priority: i32,
    /// Whether the knowledge's [`bounds`](Knowledge::bounds) prove that it gets the payoff asked for.
    pub is_proven: bool,
}

impl<M> MoveHint<M> {
    /// A move of which nothing is known.
    pub const fn new(mv: M) -> Self {
        Self { mv, priority: 0, is_proven: false }
    }
}

/// [`Solve::hint_moves`](super::Solve::hint_moves) for a solver with `knowledge`.
pub(super) fn hint_moves<R: Rules, K: Knowledge<R>>(
    (rules, knowledge): (&R, &mut K),
    state: &R::State,
    at_least: i32,
    visit: &mut dyn FnMut(MoveHint<R::Move>),
) {
    // There is no budget here to keep a slow study to.
    if K::SLOW_STUDY {
        return;
    }
    let (notes, mover) = (knowledge.study(rules, state), rules.turn(state));
    for (place, mv) in (0..).zip(knowledge.candidates(rules, state, &notes)) {
        let (next, notes) = knowledge.advance(rules, state, &notes, mv);
        let mut hint = MoveHint::new(mv);
        if let Some(next_mover) = rules.turn(&next).filter(|&who| who != Player::CHANCE) {
            let keeps_turn = Some(next_mover) == mover;
            let goal = Value::floor(if keeps_turn { at_least } else { 1 - at_least });
            let bounds = knowledge.bounds(rules, &next, &notes, goal);
            let Bounds { lower, .. } = if keeps_turn { bounds } else { -bounds };
            hint.is_proven = lower.payoff() >= at_least;
            hint.priority = if K::ORDERS_CANDIDATES { -place } else { knowledge.priority(rules, mv, &next, &notes) };
        }
        visit(hint);
    }
}
