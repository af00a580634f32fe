//! What the rules and the builder's graph say of a position, with no search by the solver.

use core::ops::ControlFlow;

use super::graph::{Graph, Node};
use crate::Rules;
use crate::hash::mix;
use crate::proof::Claim;
use crate::solve::Solve;

/// The graph, read through a solver's keys.
pub(super) struct Lookup<'a, R: Rules, S: ?Sized> {
    pub(super) solver: &'a S,
    pub(super) rules: &'a R,
    pub(super) graph: &'a Graph<R>,
    pub(super) claim: Claim,
}

/// The defender's replies that do not lose at once.
enum OpenReplies<S> {
    None,
    /// The position after the only one, with the claimant to move.
    One(S),
    Other,
}

impl<R: Rules, S: Solve<R> + ?Sized> Lookup<'_, R, S> {
    #[inline(always)]
    pub(super) fn is_claimants_turn(&self, state: &R::State) -> bool {
        self.rules.turn(state) == Some(self.claim.player)
    }

    #[inline(always)]
    fn is_defenders_turn(&self, state: &R::State) -> bool {
        self.rules.turn(state).is_some_and(|mover| mover != self.claim.player)
    }

    /// A key may leave out whose turn it is, so the lowest bit says that.
    #[inline(always)]
    pub(super) fn hash(&self, state: &R::State) -> u32 {
        (mix(self.solver.key_hash(state)) as u32) << 1 | u32::from(self.is_claimants_turn(state))
    }

    /// The node of an unfinished position, live or dead.
    pub(super) fn find(&self, state: &R::State) -> Option<u32> {
        self.graph.find(self.hash(state), |node| self.stands_for(node, state))
    }

    #[inline(always)]
    fn stands_for(&self, node: &Node<R>, state: &R::State) -> bool {
        node.state == *state || self.solver.shares_key(&node.state, state)
    }

    #[inline(always)]
    fn find_live(&self, state: &R::State) -> Option<u32> {
        self.rules.turn(state)?;
        let hash = Some(self.hash(state)).filter(|&hash| self.graph.may_be_live(hash))?;
        self.graph.find(hash, |node| node.references != 0 && self.stands_for(node, state))
    }

    /// The claimant's moves that lead to live nodes, with those nodes.
    pub(super) fn transpositions(&self, state: &R::State) -> impl Iterator<Item = (R::Move, u32)> {
        let moves = self.rules.moves(state).into_iter();
        moves.filter_map(|mv| Some((mv, self.find_live(&self.rules.after(state, mv))?)))
    }

    /// The first of those nodes.
    pub(super) fn transposition(&self, state: &R::State) -> Option<u32> {
        let mut found = None;
        let _ = self.rules.each_move(
            state,
            #[inline(always)]
            |mv| {
                found = self.find_live(&self.rules.after(state, mv));
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        found
    }

    /// Whether the game is over with the claim met.
    #[inline(always)]
    pub(super) fn is_won(&self, state: &R::State) -> bool {
        self.rules.turn(state).is_none() && self.rules.payoff(state, self.claim.player) >= self.claim.at_least
    }

    /// Whether the claim is met now or by the claimant's next move, so that the position adds nothing to a proof.
    #[inline]
    pub(super) fn is_trivial(&self, state: &R::State) -> bool {
        if !self.is_claimants_turn(state) {
            return self.is_won(state);
        }
        let found = self.rules.each_move(
            state,
            #[inline(always)]
            |mv| match self.is_won(&self.rules.after(state, mv)) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            },
        );
        found.is_break()
    }

    fn open_replies(&self, state: &R::State) -> OpenReplies<R::State> {
        if !self.is_defenders_turn(state) {
            return OpenReplies::Other;
        }
        let mut open = OpenReplies::None;
        let _ = self.rules.each_move(state, |reply| {
            let next = self.rules.after(state, reply);
            if self.is_trivial(&next) {
                return ControlFlow::Continue(());
            }
            let is_only = matches!(open, OpenReplies::None) && self.is_claimants_turn(&next);
            open = if is_only { OpenReplies::One(next) } else { OpenReplies::Other };
            if is_only { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        open
    }

    /// The first move of the shortest forcing sequence, and the nodes that it adds: at most `longest`. Each of its moves
    /// leaves one reply that does not lose at once, until none does or a live node is reached.
    ///
    /// It looks at no more than `positions`.
    pub(super) fn forcing_sequence(
        &self,
        state: &R::State,
        mut longest: u32,
        positions: &mut u32,
    ) -> Option<(R::Move, u32)> {
        *positions = positions.checked_sub(1)?;
        let mut best = None;
        let _ = self.rules.each_move(state, |mv| {
            let length = match self.open_replies(&self.rules.after(state, mv)) {
                OpenReplies::None => Some(1),
                OpenReplies::One(next) if self.transposition(&next).is_some() => Some(1),
                OpenReplies::One(next) if longest > 1 => {
                    self.forcing_sequence(&next, longest - 1, positions).map(|(_, length)| length + 1)
                }
                _ => None,
            };
            if let Some(length) = length {
                (best, longest) = (Some((mv, length)), length - 1);
            }
            if longest == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        best
    }

    /// How many of the defender's replies in `state` would each need a new node. It is 1 for an extra turn.
    pub(super) fn uncovered_replies(&self, state: &R::State) -> usize {
        if !self.is_defenders_turn(state) {
            return 1;
        }
        let is_covered = |next: R::State| match self.is_claimants_turn(&next) {
            _ if self.is_trivial(&next) => true,
            true => self.transposition(&next).is_some(),
            false => self.find_live(&next).is_some(),
        };
        self.rules.moves(state).into_iter().filter(|&reply| !is_covered(self.rules.after(state, reply))).count()
    }
}
