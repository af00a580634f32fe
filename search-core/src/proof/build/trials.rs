//! Choosing a move by trial builds: each makes the greedy proof of one move, counts its new nodes and undoes it.

use super::graph::Frame;
use super::greedy::Candidate;
use super::search::{Failure, Search};
use crate::Rules;
use crate::memory::try_push;
use crate::solve::Solve;

/// The most moves that are considered for trials in one position, and the most that get one.
const CONSIDERED_MOVES: usize = 8;
const TRIALS: usize = 4;
/// The solver's nodes to confirm a move, for each node of the proof that it must beat.
const NODES_PER_NODE: u64 = 200;
/// A proof of so few nodes gets no trials while the graph grows, and while it is improved.
const SMALL_WHILE_GROWING: usize = 100;
const SMALL_WHILE_IMPROVING: usize = 3;
/// How often the finished graph is improved.
const PASSES: usize = 2;

impl<R: Rules, S: Solve<R> + ?Sized> Search<'_, '_, R, S> {
    /// The node to move to from `state`, which may be `first`, and whether it is large enough for trials within it.
    pub(super) fn choose_while_growing(&mut self, state: &R::State, first: u32) -> Result<(u32, bool), Failure> {
        if !self.has_choice(state) {
            return Ok((first, true));
        }
        let (best, size) = self.smallest(state, first, SMALL_WHILE_GROWING)?;
        Ok((best, size > SMALL_WHILE_GROWING))
    }

    fn has_choice(&mut self, state: &R::State) -> bool {
        let mut hints = 0;
        self.solver.hint_moves(state, self.claim.at_least, &mut |_| hints += 1);
        hints > 1 || hints == 0 && self.solver.rules().count_moves(state) > 1
    }

    /// The dead node, of `first` and a few others that `state` leads to, whose trial is smallest, and that size. No other
    /// is tried if that of `first` is `small`, or does not fit in memory.
    fn smallest(&mut self, state: &R::State, first: u32, small: usize) -> Result<(u32, usize), Failure> {
        let (mut best, mut size) = (first, self.trial(first, usize::MAX)?.unwrap_or(usize::MAX));
        if size <= small || self.is_full {
            return Ok((best, size));
        }
        let (candidates, mut trials) = (self.ranked(state)?, 1);
        for Candidate { hint, .. } in candidates.iter().take(CONSIDERED_MOVES) {
            if trials == TRIALS || size == 1 || self.is_full {
                break;
            }
            if !self.keeps_claim(state, hint, NODES_PER_NODE.saturating_mul(size as u64))? {
                continue;
            }
            match self.node_of(self.solver.rules().after(state, hint.mv)) {
                Ok(node) if node == first => {}
                Ok(node) => {
                    trials += 1;
                    if let Some(smaller) = self.trial(node, size - 1)? {
                        (best, size) = (node, smaller);
                    }
                }
                Err(Failure::Full) => self.is_full = true,
                Err(failure) => return Err(failure),
            }
        }
        try_push(&mut self.spare_lists, candidates)?;
        Ok((best, size))
    }

    /// How many nodes a greedy strategy from `node` would add, unless that is more than `most`. It leaves them dead.
    fn trial(&mut self, node: u32, most: usize) -> Result<Option<usize>, Failure> {
        let (length, live) = (self.graph.line.len(), self.graph.live);
        self.graph.enter(node, false).or(Err(Failure::Full))?;
        while self.graph.line.len() > length {
            match self.step() {
                Ok(()) if self.graph.live - live <= most => continue,
                Ok(()) => {}
                Err(Failure::Full) => self.is_full = true,
                Err(failure) => return Err(failure),
            }
            self.graph.unwind(length)?;
            return Ok(None);
        }
        let size = self.graph.live - live;
        self.graph.release(node)?;
        Ok(Some(size))
    }

    /// Chooses each move of the finished graph again, now that it can share nodes with all the rest.
    pub(super) fn improve(&mut self) -> Result<(), Failure> {
        for _ in 0..PASSES {
            let mut node = 0;
            while self.has_trials && (node as usize) < self.graph.nodes.len() {
                if self.graph.node(node).references != 0 {
                    node = self.improve_node(node)?;
                }
                node += 1;
            }
        }
        Ok(())
    }

    /// Returns the node's number afterwards. It is kept on the line, which garbage collection renumbers.
    fn improve_node(&mut self, node: u32) -> Result<u32, Failure> {
        // The line has room, having held the root.
        self.graph.line.push(Frame { node, next_edge: self.graph.edges_of(node).start, is_large: false });
        loop {
            let Frame { node, next_edge, .. } = self.graph.line[0];
            if next_edge == self.graph.edges_of(node).end || !self.has_trials {
                self.graph.line.clear();
                return Ok(node);
            }
            self.meter.tick()?;
            let (state, previous) = (self.state_on(node, next_edge), self.graph.edges[next_edge as usize].target);
            if self.lookup().is_claimants_turn(&state) {
                self.graph.edges[next_edge as usize].target = self.choose_again(&state, previous)?;
            }
            self.graph.line[0].next_edge += 1;
            self.collect_garbage_if_due();
        }
    }

    /// Moves a reference from `previous` to the best node that `state` leads to, which it returns.
    fn choose_again(&mut self, state: &R::State, previous: u32) -> Result<u32, Failure> {
        // Moving references to the nodes that have the most frees the others.
        let others = |&(_, node): &(R::Move, u32)| self.graph.node(node).references - u32::from(node == previous);
        let shared = self.lookup().transpositions(state).filter(|found| others(found) > 0).max_by_key(others);
        if let Some((_, target)) = shared {
            self.graph.enter(target, false)?;
            self.graph.release(previous)?;
            return Ok(target);
        }
        if !self.has_choice(state) {
            return Ok(previous);
        }
        self.graph.release(previous)?;
        let target = match self.smallest(state, previous, SMALL_WHILE_IMPROVING) {
            Err(Failure::Full) => previous,
            smallest => smallest?.0,
        };
        // This adds no node to the graph, since those of a finished trial are all still there.
        self.graph.enter(target, false)?;
        while self.graph.line.len() > 1 {
            self.step()?;
        }
        Ok(target)
    }
}
