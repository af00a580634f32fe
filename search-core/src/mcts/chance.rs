//! Turns of chance in the tree. Their children are drawn and not selected, and the guide is not asked about them.

use core::ops::ControlFlow;

use super::simulation::Step;
use super::stats::{NodeStats, Stats};
use super::tree::{Node, ROOT};
use super::{Guide, Mcts};
use crate::chance::{each_outcome, sample, total_weight};
use crate::{Probe, Rules, Stop};

impl<R: Rules, G: Guide<R>, T: Probe<R>> Mcts<R, G, T> {
    /// Gives the root, which is chance's, its outcomes.
    pub(super) fn prepare_chance_root(&mut self, state: &R::State) -> Result<(), Stop> {
        // A proven node may have lost its children, and a search needs them.
        if self.tree.nodes[ROOT].is_leaf() {
            self.tree.clear();
            self.add_outcomes(ROOT, state)?;
        }
        if self.tree.nodes[ROOT].is_leaf() { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Gives `node` its outcomes if it has had enough visits.
    pub(super) fn expand_chance(&mut self, node: usize, state: &R::State) -> Result<(), Stop> {
        let here = &self.tree.nodes[node];
        let expands = here.is_leaf() && here.proven.is_none() && here.visits >= self.tuning.expand_after;
        if expands { self.add_outcomes(node, state) } else { Ok(()) }
    }

    /// The priors are the probabilities. An outcome that cannot happen gets no child, so it does not block a proof.
    fn add_outcomes(&mut self, node: usize, state: &R::State) -> Result<(), Stop> {
        total_weight(&self.rules, state)?;
        self.advice.clear();
        let _ = each_outcome(&self.rules, state, |outcome, weight| {
            self.advice.consider(outcome, weight as f32);
            ControlFlow::Continue(())
        });
        self.advice.finish(&self.rules)?;
        self.is_full |= !self.tree.set_children(node, &mut self.advice.moves);
        Ok(())
    }

    /// A child of `node`, drawn by the exact weights.
    pub(super) fn draw(&mut self, node: usize, state: &R::State) -> Result<usize, Stop> {
        let outcome = Some(sample(&self.rules, state, &mut self.random)?);
        self.tree.nodes[node].children().find(|&child| self.tree.nodes[child].mv == outcome).ok_or(Stop::Unsupported)
    }

    /// `node` is proven only if every outcome is, and with the same result.
    pub(super) fn prove_chance(&mut self, node: usize) {
        let children = self.tree.children(node);
        let proven = children.first().and_then(|first| first.proven);
        if proven.is_some() && children.iter().all(|child| child.proven == proven) {
            let slowest = children.iter().map(|child| child.plies).max().unwrap_or(0);
            let here = &mut self.tree.nodes[node];
            (here.proven, here.plies) = (proven, slowest.saturating_add(1));
        }
    }
}

/// What a node's visited children are worth to its side to move: the best of them, or for chance their weighted mean.
/// `None` at a player's position with fewer than `after` visits for each move.
pub(super) fn expectimax_reward<M>(nodes: &[Node<M>], stats: &Stats, step: Step, after: u32) -> Option<f32> {
    let Step { node, side, is_chance } = step;
    if !is_chance && u64::from(nodes[node].visits) < u64::from(after) * nodes[node].children().len() as u64 {
        return None;
    }
    let (mut best, mut sum, mut total) = (0.0_f32, 0.0, 0.0);
    for child in nodes[node].children().filter(|&child| nodes[child].visits > 0) {
        let NodeStats { mean, prior, .. } = stats.row(child);
        let reward = nodes[child].proven.map_or(mean, |proven| proven.reward(side));
        (best, sum, total) = (best.max(reward), sum + prior * reward, total + prior);
    }
    Some(if is_chance { sum / total } else { best })
}
