//! The first choice of a move: the cheapest-looking one that the solver confirms.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::search::{Failure, Search};
use crate::memory::try_push;
use crate::proof::CertifyError;
use crate::solve::{Aim, MoveHint, Solution, Solve};
use crate::{Budget, OutOfMemory, Progress, Rules, Stop};

/// The most moves in a forcing sequence, and the most positions that are looked at in search of one.
const FORCING_MOVES: u32 = 4;
const FORCING_POSITIONS: u32 = 12;

/// How many of the best-looking moves have their replies counted.
const WEIGHED_MOVES: usize = 2;
/// What a move costs for each reply that needs a new node, for a lower priority, and for having no proof in the
/// solver's knowledge.
const REPLY_COST: usize = 10;
const PRIORITY_COST: usize = 6;
const UNPROVEN_COST: usize = 5;

/// How many moves are tried before the solver is asked for its own, and the nodes that each gets. A move that is hard to
/// confirm seldom has a small proof.
const TRIED_MOVES: usize = 4;
const NODES_TO_CONFIRM: u64 = 2000;

/// A search with fewer nodes reports no progress of its own.
const SILENT_NODES: u64 = 1 << 12;

/// A move, and what it is sorted by.
pub(super) struct Candidate<M> {
    pub(super) hint: MoveHint<M>,
    order: (usize, usize),
}

impl<R: Rules, S: Solve<R> + ?Sized> Search<'_, '_, R, S> {
    /// The node after the chosen move.
    pub(super) fn choose_greedily(&mut self, state: &R::State) -> Result<u32, Failure> {
        let forcing = self.lookup().forcing_sequence(state, FORCING_MOVES, &mut { FORCING_POSITIONS });
        let mv = forcing.map_or_else(|| self.first_confirmed(state), |(mv, _)| Ok(mv))?;
        self.node_of(self.solver.rules().after(state, mv))
    }

    fn first_confirmed(&mut self, state: &R::State) -> Result<R::Move, CertifyError> {
        let (candidates, mut chosen) = (self.ranked(state)?, None);
        for Candidate { hint, .. } in candidates.iter().take(TRIED_MOVES) {
            if candidates.len() == 1 || self.keeps_claim(state, hint, NODES_TO_CONFIRM)? {
                chosen = Some(hint.mv);
                break;
            }
        }
        try_push(&mut self.spare_lists, candidates)?;
        chosen.map_or_else(|| self.solvers_move(state), Ok)
    }

    /// The moves worth trying, the cheapest-looking first. Give the list back to `spare_lists`.
    pub(super) fn ranked(&mut self, state: &R::State) -> Result<Vec<Candidate<R::Move>>, OutOfMemory> {
        let (mut candidates, mut pushed) = (self.spare_lists.pop().unwrap_or_default(), Ok(()));
        candidates.clear();
        self.solver.hint_moves(state, self.claim.at_least, &mut |hint| {
            pushed = pushed.and(try_push(&mut candidates, Candidate { hint, order: (0, 0) }));
        });
        pushed?;
        let (rules, lookup) = (self.solver.rules(), self.lookup());
        if candidates.is_empty() {
            for mv in rules.moves(state) {
                try_push(&mut candidates, Candidate { hint: MoveHint::new(mv), order: (0, 0) })?;
            }
        }
        if candidates.len() < 2 {
            return Ok(candidates);
        }

        for (place, candidate) in candidates.iter_mut().enumerate() {
            candidate.order = (rules.count_moves(&rules.after(state, candidate.hint.mv)), place);
        }
        candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.hint.priority), candidate.order));
        let (best_priority, weighed) = (candidates[0].hint.priority, candidates.len().min(WEIGHED_MOVES));
        for (place, Candidate { hint, order }) in candidates[..weighed].iter_mut().enumerate() {
            let cost = REPLY_COST * lookup.uncovered_replies(&rules.after(state, hint.mv))
                + PRIORITY_COST * usize::from(hint.priority < best_priority)
                + UNPROVEN_COST * usize::from(!hint.is_proven);
            *order = (cost, place);
        }
        candidates[..weighed].sort_unstable_by_key(|candidate| candidate.order);
        Ok(candidates)
    }

    /// Whether the move goes on with the game, and is known to keep the claim or shown to within `nodes`.
    pub(super) fn keeps_claim(&mut self, state: &R::State, hint: &MoveHint<R::Move>, nodes: u64) -> Result<bool, Stop> {
        let (next, at_least) = (self.solver.rules().after(state, hint.mv), self.claim.at_least);
        if self.solver.rules().turn(&next).is_none() {
            return Ok(false);
        }
        if hint.is_proven || self.lookup().find(&next).is_some() {
            return Ok(true);
        }
        let solution = self.ask(|solver, budget| {
            let budget = budget.nodes(budget.node_limit().map_or(nodes, |left| left.min(nodes)));
            solver.solve_move(state, hint.mv, Aim::AtLeast(at_least), &budget)
        });
        match solution.stopped {
            None | Some(Stop::Nodes | Stop::Depth | Stop::Memory) => Ok(solution.bounds.lower.payoff() >= at_least),
            Some(stop) => Err(stop),
        }
    }

    pub(super) fn solvers_move(&mut self, state: &R::State) -> Result<R::Move, CertifyError> {
        let aim = if self.needs_distance() { Aim::Distance } else { Aim::AtLeast(self.claim.at_least) };
        let Solution { bounds, best, stopped, .. } = self.ask(|solver, budget| solver.solve(state, aim, &budget));
        stopped.map_or(Ok(()), Err)?;
        if self.needs_distance() && bounds.value().is_none() {
            return Err(CertifyError::NoDistance);
        }
        let is_enough = bounds.lower.payoff() >= self.claim.at_least;
        best.filter(|&mv| is_enough && self.solver.rules().is_legal(state, mv)).ok_or(CertifyError::Contradiction)
    }

    /// Runs one search on what is left of the budget.
    fn ask(&mut self, solve: impl FnOnce(&mut S, Budget<'_>) -> Solution<R::Move>) -> Solution<R::Move> {
        let (budget, spent) = (self.budget, self.meter.nodes());
        let relay = |Progress { nodes }| {
            if nodes >= SILENT_NODES {
                budget.report(spent + nodes);
            }
        };
        let solution = solve(self.solver, self.meter.rest().on_progress(&relay));
        self.meter.add(solution.nodes);
        solution
    }
}
