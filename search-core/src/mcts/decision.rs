//! The result of a search, and the final move selection.

use super::Proven;
use super::stats::NodeStats;
use super::tree::{Node, Tree};
use crate::{Player, Stop};

/// The answer of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision<M> {
    /// The move to play. There is one wherever a player is to move, whatever the budget.
    pub best: Option<M>,
    /// The result of the position, if it is proven.
    pub proven: Option<Proven>,
    /// What the side to move can expect, from 0 for a loss to 1 for a win. An estimate, unless `proven`.
    pub reward: f32,
    /// The simulations run.
    pub nodes: u64,
    /// The simulations kept from earlier searches.
    pub reused: u64,
    /// The limit that ended the search; none if it had a proof, or its move could no longer change. A pool too
    /// small for the root's moves gives [`Stop::Memory`] instead of none.
    pub stopped: Option<Stop>,
}

/// What the search knows of one move of the root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveStatistics<M> {
    /// The move.
    pub mv: M,
    /// The simulations that began with it.
    pub visits: u64,
    /// Their mean reward for the root's side to move, from 0 to 1.
    pub reward: f32,
    /// Its share of the guide's priors, or for an outcome of chance its probability.
    pub prior: f32,
    /// The result after it, if that is proven.
    pub proven: Option<Proven>,
    plies: u8,
}

impl<M: Copy> MoveStatistics<M> {
    fn of(node: &Node<M>, &NodeStats { mean, prior, .. }: &NodeStats) -> Option<Self> {
        let &Node { mv, visits, proven, plies, .. } = node;
        Some(Self { mv: mv?, visits: visits.into(), reward: mean.max(0.0), prior, proven, plies })
    }

    /// Adds what another search found for the same move.
    #[cfg(feature = "std")]
    pub(super) fn merge(&mut self, other: &Self) {
        self.visits += other.visits;
        self.reward += (other.reward - self.reward) * other.visits as f32 / self.visits.max(1) as f32;
        if self.proven.is_none() {
            (self.proven, self.plies) = (other.proven, other.plies);
        }
    }

    /// The quickest proven win, else the most visited move that is not lost, else the slowest loss; of equals, the first.
    pub(super) fn best(moves: impl Iterator<Item = Self>, mover: Player, players: u8) -> Option<Self> {
        let rank = |choice: &Self| {
            let (class, speed) = match choice.proven {
                Some(Proven::Winner(winner)) if winner == mover => (2, u8::MAX - choice.plies),
                Some(Proven::Winner(_)) if players == 2 => (0, choice.plies),
                _ => (1, 0),
            };
            // Priors are not negative, so their bits are in their order.
            (class, speed, choice.visits, choice.prior.to_bits())
        };
        moves.min_by_key(|choice| core::cmp::Reverse(rank(choice)))
    }

    /// What `side` can expect from a turn of chance with these `outcomes`.
    pub(super) fn average(outcomes: impl Iterator<Item = Self>, side: Player) -> f32 {
        let (sum, total) = outcomes.fold((0.0, 0.0), |(sum, total), outcome| {
            (sum + outcome.prior * outcome.expected(side), total + outcome.prior)
        });
        if total > 0.0 { sum / total } else { 0.5 }
    }

    pub(super) fn expected(&self, mover: Player) -> f32 {
        self.proven.map_or(self.reward, |proven| proven.reward(mover))
    }
}

impl<M: Copy + Eq> Tree<M> {
    pub(super) fn statistics(&self, node: usize) -> impl Iterator<Item = MoveStatistics<M>> {
        self.nodes[node].children().filter_map(|child| MoveStatistics::of(&self.nodes[child], &self.stats.row(child)))
    }
}
