//! One simulation: selection, expansion, playout, and backpropagation of the rewards and of any proof.

use core::ops::Range;

use super::chance::expectimax_reward;
use super::estimate::Estimate;
use super::guide::time_for_study;
use super::stats::Stats;
use super::tree::{Node, ROOT, Stage, Tree, UNKNOWN_PLIES};
use super::{Guide, Mcts, Proven, Reached, Tuning};
use crate::memory::try_push;
use crate::{Budget, Cpu, Meter, OutOfMemory, Player, Probe, Rules, Stop};

/// A node that the current simulation has left.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) node: usize,
    /// Its side to move, whose rewards its children keep.
    pub(super) side: Player,
    pub(super) is_chance: bool,
}

impl<R: Rules, G: Guide<R>, T: Probe<R>> Mcts<R, G, T> {
    /// Runs one simulation with at most `depth` plies in the tree, and says whether it made a study.
    pub(super) fn simulate(&mut self, root: &R::State, depth: usize, meter: &Meter<'_>) -> Result<bool, Stop> {
        let mut state = root.clone();
        let (mut node, mut studied) = (ROOT, false);
        let mut estimate = None;
        self.path.clear();
        self.trace.clear();
        loop {
            let Some(mover) = self.rules.turn(&state) else {
                self.trace.ended(&self.rules, &state);
                self.tree.nodes[node].proven = self.result(&state, self.path.last().map(|step| step.side));
                break;
            };
            if mover == Player::CHANCE && !self.rules.has_chance() {
                return Err(Stop::Unsupported);
            }
            let is_chance = self.rules.has_chance() && mover == Player::CHANCE;
            let is_open_leaf = |here: &Node<_>| here.is_leaf() && here.proven.is_none() && !is_chance;
            if !self.tablebase.is_empty() && is_open_leaf(&self.tree.nodes[node]) && self.probe(node, &state, mover)? {
                break;
            }
            let may_descend = self.path.len() < depth;
            if is_chance && may_descend {
                self.expand_chance(node, &state)?;
            } else if node != ROOT && may_descend {
                studied |= self.expand(node, &state, mover, estimate, meter)?;
            }
            let here = &self.tree.nodes[node];
            estimate = here.estimate.map(|own| (own, mover)).or(estimate);
            // With more players a proof does not give the losers' rewards, so its line is followed to the end.
            if let Some(proven) = here.proven.filter(|_| here.is_leaf() || self.rules.players() == 2) {
                self.trace.set_proven(proven);
                break;
            }
            if here.is_leaf() || !may_descend {
                self.guide.playout(&self.rules, &mut state, here.mv, &mut self.random, &mut self.trace);
                if self.rules.has_chance() {
                    self.trace.learn(self.tuning.playout_learning);
                }
                if self.trace.is_unsupported {
                    self.trace.is_unsupported = false;
                    return Err(Stop::Unsupported);
                }
                if let Some(estimate) = estimate {
                    self.trace.blend(estimate, self.estimate_weight());
                }
                break;
            }
            let side = if is_chance { self.rules.side_to_move(&state) } else { mover };
            try_push(&mut self.path, Step { node, side, is_chance })?;
            node = if is_chance { self.draw(node, &state)? } else { self.select(node, mover) };
            if let Some(mv) = self.tree.nodes[node].mv {
                self.rules.play(&mut state, mv);
            }
        }
        self.backpropagate(node);
        Ok(studied)
    }

    /// What a finished game proves. If several players have the largest payoff, `mover`'s is the one that counts.
    pub(super) fn result(&self, state: &R::State, mover: Option<Player>) -> Option<Proven> {
        let payoff = |who| self.rules.payoff(state, who);
        let mut seats = mover.into_iter().chain((0..self.rules.players()).map(Player::new));
        let drawn = self.rules.players() == 2 && payoff(Player::FIRST) == 0 && payoff(Player::SECOND) == 0;
        let winner = seats.find(|&who| payoff(who) >= self.rules.max_payoff().max(1));
        winner.map(Proven::Winner).or(drawn.then_some(Proven::Draw))
    }

    /// Expands or studies `node` if it has had enough visits, and says whether that was a study.
    fn expand(
        &mut self,
        node: usize,
        state: &R::State,
        mover: Player,
        inherited: Option<(Estimate, Player)>,
        meter: &Meter<'_>,
    ) -> Result<bool, OutOfMemory> {
        let here = &self.tree.nodes[node];
        let expands = here.is_leaf() && here.visits >= self.tuning.expand_after;
        let studies = !here.is_leaf() && here.stage == Stage::Fresh && here.visits >= self.tuning.study_after;
        if here.proven.is_some() || !(expands || studies) {
            return Ok(false);
        }
        let budget = if studies { time_for_study(meter) } else { Budget::unlimited() };
        let reached = Reached { state, last: here.mv, is_root: false, budget };
        self.advice.clear();
        if studies {
            self.guide.study(&self.rules, &reached, &mut self.advice);
            self.tree.nodes[node].stage = Stage::Studied;
        } else {
            self.guide.static_look(&self.rules, &reached, &mut self.advice);
        }
        if let Some(estimate) = self.advice.estimate {
            self.replace_estimate(node, (estimate, mover), inherited);
        }
        if let Some(winner) = self.advice.winner {
            self.tree.set_children(node, &mut []);
            let here = &mut self.tree.nodes[node];
            (here.proven, here.plies) = (Some(Proven::Winner(winner)), UNKNOWN_PLIES);
        } else if expands || !self.advice.is_empty() {
            if self.advice.is_empty() {
                self.advice.consider_all(&self.rules, state);
            }
            self.advice.finish(&self.rules)?;
            self.is_full |= !self.tree.set_children(node, &mut self.advice.moves);
            self.prove(node, mover);
        }
        Ok(studies)
    }

    /// Gives `node` an estimate. Its visits so far had another, which would otherwise take as many again to fade.
    fn replace_estimate(&mut self, node: usize, new: (Estimate, Player), inherited: Option<(Estimate, Player)>) {
        let old = self.tree.nodes[node].estimate.replace(new.0).map(|own| (own, new.1)).or(inherited);
        if let (Some(old), Some(&Step { side: chooser, .. })) = (old, self.path.last()) {
            let reward = |(estimate, mover): (Estimate, Player)| estimate.reward(mover, chooser, self.rules.players());
            self.tree.stats.shift(node, self.estimate_weight() * (reward(new) - reward(old)));
        }
    }

    #[inline]
    fn estimate_weight(&self) -> f32 {
        self.tuning.estimate_weight.clamp(0.0, 1.0)
    }

    #[inline]
    fn select(&self, node: usize, mover: Player) -> usize {
        let (here, won) = (&self.tree.nodes[node], Some(Proven::Winner(mover)));
        if here.proven == won
            && let Some(winning) = here.children().find(|&child| self.tree.nodes[child].proven == won)
        {
            return winning;
        }
        select(self.cpu, &self.tree.stats, here.children(), here.visits, &self.tuning)
    }

    fn backpropagate(&mut self, leaf: usize) {
        let mut child = leaf;
        let is_expectimax = self.rules.has_chance() && self.tuning.expectimax_backup && self.rules.players() <= 2;
        for step in (0..self.path.len()).rev() {
            let Step { node, side: mover, is_chance } = self.path[step];
            let Tree { nodes, stats, .. } = &mut self.tree;
            let visited = &mut nodes[child];
            visited.visits = visited.visits.saturating_add(1);
            let (slot, proven) = (stats.visit(child, visited.visits, self.trace.reward_of(mover)), visited.proven);
            if is_expectimax
                && let Some(&below) = self.path.get(step + 1)
                && let Some(reward) = expectimax_reward(nodes, stats, below, self.tuning.expectimax_after)
            {
                stats.set_mean(child, if below.side == mover { reward } else { 1.0 - reward });
            }
            if self.rules.has_chance() && is_chance {
                self.prove_chance(node);
                child = node;
                continue;
            }
            self.trace.played_earlier(slot, mover);
            if self.tuning.rave_visits > 0.0 {
                stats.update_rave(nodes[node].children(), nodes[node].visits, &self.trace, mover);
            }
            if let Some(proven) = proven {
                match proven {
                    Proven::Winner(winner) if winner != mover && self.rules.players() == 2 => stats.mark_lost(child),
                    // With more players, what the losers get is known only from the visits.
                    Proven::Winner(winner) if winner != mover => stats.ignore_rave(child, None),
                    _ => stats.ignore_rave(child, Some(proven.reward(mover))),
                }
                self.prove(node, mover);
            }
            child = node;
        }
        let root = &mut self.tree.nodes[ROOT];
        root.visits = root.visits.saturating_add(1);
    }

    /// The MCTS-Solver rule: `node` is proven if a child wins for `mover`, or all are proven and leave it no better
    /// choice.
    pub(super) fn prove(&mut self, node: usize, mover: Player) {
        let children = self.tree.children(node);
        let won = Some(Proven::Winner(mover));
        let quickest = children.iter().filter(|child| child.proven == won).map(|child| child.plies).min();
        let (proven, plies) = match quickest {
            Some(plies) => (won, plies),
            None if matches!(self.tree.nodes[node].stage, Stage::Partial | Stage::Restricted) => return,
            None => {
                let either = |first, second| match (first, second) {
                    (Some(Proven::Draw), Some(_)) | (Some(_), Some(Proven::Draw)) => Some(Proven::Draw),
                    _ => first.filter(|_| first == second),
                };
                let slowest = children.iter().map(|child| child.plies).max();
                (children.iter().map(|child| child.proven).reduce(either).flatten(), slowest.unwrap_or(0))
            }
        };
        if proven.is_some() {
            let here = &mut self.tree.nodes[node];
            (here.proven, here.plies) = (proven, plies.saturating_add(1));
        }
    }
}

/// Apart from the generic code, so that its two copies serve every game.
fn select(cpu: Cpu, stats: &Stats, siblings: Range<usize>, visits: u32, tuning: &Tuning) -> usize {
    cpu.run(
        #[inline(always)]
        || stats.select(siblings, visits, tuning),
    )
}
