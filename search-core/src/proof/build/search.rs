//! Growing a strategy's graph depth first, and recording it.

use alloc::vec::Vec;

use super::graph::{Frame, Graph, NO_NODE};
use super::greedy::Candidate;
use super::lookup::Lookup;
use crate::memory::try_push;
use crate::proof::{CertifyError, CheckError, Claim, StreamStrategy};
use crate::solve::Solve;
use crate::{Budget, Meter, Rules, Stop};

/// Dead nodes save searches, but slow every look-up. Up to this many are kept, or as many as are live.
const DEAD_NODES: usize = 1 << 22;

/// Why a graph was not finished.
pub(super) enum Failure {
    Error(CertifyError),
    /// Its memory is used up, perhaps by dead nodes.
    Full,
    /// The game hides something from the claimant, whose moves then cannot be chosen one position at a time.
    Hidden,
}

impl<E: Into<CertifyError>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl From<CheckError> for Failure {
    fn from(error: CheckError) -> Self {
        Self::Error(if let CheckError::Stopped(stop) = error { stop.into() } else { CertifyError::Contradiction })
    }
}

impl Failure {
    pub(super) fn into_error(self) -> CertifyError {
        match self {
            Self::Error(error) => error,
            Self::Full => Stop::Memory.into(),
            Self::Hidden => CertifyError::Contradiction,
        }
    }
}

/// The building of one strategy.
pub(super) struct Search<'a, 'b, R: Rules, S: ?Sized> {
    pub(super) solver: &'a mut S,
    /// Where progress is reported.
    pub(super) budget: &'a Budget<'b>,
    pub(super) meter: &'a mut Meter<'b>,
    pub(super) graph: Graph<R>,
    pub(super) claim: Claim,
    /// Whether trial builds are wanted, and the live nodes leave memory for them.
    pub(super) has_trials: bool,
    /// Whether the memory has run out since the last garbage collection.
    pub(super) is_full: bool,
    /// How many nodes have been finished.
    finished: u32,
    pub(super) spare_lists: Vec<Vec<Candidate<R::Move>>>,
    replies: Vec<Option<R::Move>>,
}

impl<'a, 'b, R: Rules, S: Solve<R> + ?Sized> Search<'a, 'b, R, S> {
    pub(super) fn new(
        solver: &'a mut S,
        (budget, meter): (&'a Budget<'b>, &'a mut Meter<'b>),
        claim: Claim,
        memory: usize,
        has_trials: bool,
    ) -> Self {
        let (graph, spare_lists, replies) = (Graph::new(memory), Vec::new(), Vec::new());
        Self { solver, budget, meter, graph, claim, has_trials, is_full: false, finished: 0, spare_lists, replies }
    }

    #[inline(always)]
    pub(super) fn lookup(&self) -> Lookup<'_, R, S> {
        Lookup { solver: self.solver, rules: self.solver.rules(), graph: &self.graph, claim: self.claim }
    }

    /// In a game with cycles, only a falling distance makes sure that a win arrives.
    pub(super) fn needs_distance(&self) -> bool {
        self.solver.rules().can_repeat() && self.claim.at_least > 0
    }

    /// Makes a live node of the unfinished `root`, and of all that its strategy reaches.
    pub(super) fn grow(&mut self, root: &R::State) -> Result<(), Failure> {
        self.graph.reserve_line()?;
        let root = self.node_of(root.clone())?;
        self.graph.enter(root, true)?;
        while !self.graph.line.is_empty() {
            self.collect_garbage_if_due();
            match self.step() {
                // Only trials leave garbage.
                Err(Failure::Full) if self.has_trials => self.is_full = true,
                result => result?,
            }
        }
        Ok(())
    }

    /// It may renumber the nodes.
    pub(super) fn collect_garbage_if_due(&mut self) {
        let (live, all) = (self.graph.live, self.graph.nodes.len());
        if self.is_full || all - live > live.max(DEAD_NODES) {
            // Trials end once collecting frees so little that it would be repeated without end.
            self.has_trials &= !core::mem::take(&mut self.is_full) || live + 2 < all - all / 8;
            self.graph.collect_garbage(self.solver.rules());
        }
    }

    /// Follows the next edge of the last node on the line, or finishes that node. A failure leaves the line as it was.
    pub(super) fn step(&mut self) -> Result<(), Failure> {
        let last = self.graph.line.len() - 1;
        let Frame { node, next_edge, is_large } = self.graph.line[last];
        if next_edge == self.graph.edges_of(node).end {
            self.finished = self.finished.saturating_add(1);
            self.graph.nodes[node as usize].finished = self.finished;
            self.graph.line.pop();
            return Ok(());
        }
        self.meter.tick()?;
        let (state, previous) = (self.state_on(node, next_edge), self.graph.edges[next_edge as usize].target);
        let (target, is_large) = if previous != NO_NODE && self.graph.node(previous).references != 0 {
            (previous, false)
        } else if !self.lookup().is_claimants_turn(&state) {
            (self.node_of(state)?, is_large)
        } else if self.needs_distance() {
            (self.choose_by_distance(&state)?, false)
        } else if let Some(target) = self.lookup().transposition(&state) {
            (target, false)
        } else {
            let first = if previous == NO_NODE { self.choose_greedily(&state)? } else { previous };
            if is_large && self.has_trials { self.choose_while_growing(&state, first)? } else { (first, false) }
        };
        self.graph.enter(target, is_large).or(Err(Failure::Full))?;
        self.graph.edges[next_edge as usize].target = target;
        self.graph.line[last].next_edge += 1;
        Ok(())
    }

    /// The position after the reply of `edge`.
    #[inline(always)]
    pub(super) fn state_on(&self, node: u32, edge: u32) -> R::State {
        let (state, reply) = (&self.graph.node(node).state, self.graph.edges[edge as usize].reply);
        reply.map_or_else(|| state.clone(), |reply| self.solver.rules().after(state, reply))
    }

    /// The node of a position that is known to keep the claim. It must be unfinished, since an ending that does so is
    /// [trivial](Lookup::is_trivial).
    pub(super) fn node_of(&mut self, state: R::State) -> Result<u32, Failure> {
        let (rules, player) = (self.solver.rules(), self.claim.player);
        let lookup = Lookup { solver: &*self.solver, rules, graph: &self.graph, claim: self.claim };
        let mover = rules.turn(&state).ok_or(CertifyError::Contradiction)?;
        crate::chance::refuse(mover).map_err(CertifyError::from)?;
        if let Some(node) = lookup.find(&state) {
            return Ok(node);
        }
        self.replies.clear();
        let mut add = |reply, next: &R::State| {
            if lookup.is_claimants_turn(next) && rules.view(next, player) != *next {
                return Err(Failure::Hidden);
            }
            if !lookup.is_trivial(next) {
                try_push(&mut self.replies, reply)?;
            }
            Ok(())
        };
        if mover == player {
            add(None, &state)?;
        } else {
            rules.moves(&state).into_iter().try_for_each(|reply| add(Some(reply), &rules.after(&state, reply)))?;
        }
        let hash = lookup.hash(&state);
        self.graph.add(rules, (state, hash), &self.replies).or(Err(Failure::Full))
    }

    /// A finished node if a move leads to one, and else that of the quickest win. Neither closes a cycle.
    fn choose_by_distance(&mut self, state: &R::State) -> Result<u32, Failure> {
        let is_finished = |&(_, node): &(R::Move, u32)| self.graph.node(node).finished != 0;
        if let Some((_, node)) = self.lookup().transpositions(state).find(is_finished) {
            return Ok(node);
        }
        let mv = self.solvers_move(state)?;
        let node = self.node_of(self.solver.rules().after(state, mv))?;
        if self.graph.node(node).references == 0 { Ok(node) } else { Err(CertifyError::Contradiction.into()) }
    }

    /// Writes out the finished graph, in `memory` bytes with the graph's own.
    pub(super) fn record(mut self, root: &R::State, memory: usize) -> Result<StreamStrategy, Failure> {
        let (rules, claim) = (self.solver.rules(), self.claim);
        self.graph.keep_only_live_nodes(rules)?;
        let lookup = Lookup { solver: &*self.solver, rules, graph: &self.graph, claim };
        let choose = |state: &R::State| {
            // The node that was finished first is nearer to the end than the one that led here.
            let earliest = lookup.transpositions(state).min_by_key(|&(_, node)| lookup.graph.node(node).finished);
            let ending = || rules.moves(state).into_iter().find(|&mv| lookup.is_won(&rules.after(state, mv)));
            earliest.map(|(mv, _)| mv).or_else(ending).ok_or(Failure::Error(CertifyError::Contradiction))
        };
        let memory = memory.saturating_sub(self.graph.bytes());
        StreamStrategy::record_metered(rules, root, claim, choose, memory, self.meter)
    }
}
