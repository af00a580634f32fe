//! Writing out a strategy, with a solver as the oracle.
//!
//! A pruned search never visits many of the replies that the checker needs, so this is a second pass over the game.
//!
//! In a game that hides something, the claimant must have one move for all the positions with the same view. The first
//! that is found is tried in the others. Where it fails it is ruled out for that view, and the pass is made again. A
//! view with no move left rules out the claimant's move that led to it.

use alloc::vec::Vec;
use core::ops::Range;

use super::hidden::knows_root;
use super::{Certificate, Claim, Edge, Strategy};
use crate::hash::Map;
use crate::memory::{filled, make_room, try_push};
use crate::solve::{Aim, Solution, Solve};
use crate::{Budget, Meter, OutOfMemory, Player, Rules, Stop};

/// Why no certificate was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CertifyError {
    /// The budget or the memory ran out, or the game is [unsupported](Stop::Unsupported).
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The solver's answers contradict each other or the rules, so its knowledge is wrong.
    #[error("the solver's answers contradict each other or the rules")]
    Contradiction,
    /// Positions can recur, and the solver proves no distances, without which its winning moves may go round in
    /// circles. [`Solver`](crate::Solver) does prove them.
    #[error("a win in a game with cycles needs a solver that proves distances")]
    NoDistance,
    /// The solver's answer assumes that this player sees what the game [hides](Rules::view) from it, and no strategy
    /// was found that does without. Not every one is tried, so there may still be one.
    #[error("the answer assumes that {0} sees what is hidden from it, and no strategy was found that does without")]
    HiddenFrom(Player),
}

impl From<OutOfMemory> for CertifyError {
    fn from(error: OutOfMemory) -> Self {
        Self::Stopped(error.into())
    }
}

/// Solves `root` and writes out the strategies that prove its payoff, in about `memory` bytes beside the solver's own.
///
/// The budget's nodes cover the solver's and one for each position written. It takes the solver's moves as they come:
/// a [`Builder`](super::Builder) makes smaller certificates.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::Claim;
/// use search_core::{Budget, Player, Rules, Solver, certify};
///
/// let mut solver = Solver::new(RaceToTen, 1 << 16)?;
/// let certificate = certify(&mut solver, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
/// assert_eq!(certificate.strategies[0].claim, Claim::new(Player::FIRST, 1));
/// // The totals 0 and 2 to 9.
/// assert_eq!(certificate.positions(), 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the budget or the memory runs out, the solver is found to be wrong, it [lacks
/// distances](CertifyError::NoDistance) that the game needs, or a player would have to see what is
/// [hidden](CertifyError::HiddenFrom) from it.
pub fn certify<R: Rules, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    memory: usize,
    budget: &Budget<'_>,
) -> Result<Certificate, CertifyError> {
    let (mut meter, mut strategies, mut memory) = (budget.start(), Vec::new(), memory);
    for claim in claims_of(solver, root, budget, &mut meter)? {
        if solver.rules().turn(root).is_some() && !knows_root(solver.rules(), root, claim.player, &meter)? {
            return Err(CertifyError::HiddenFrom(claim.player));
        }
        let strategy = extract(solver, root, claim, memory, &mut meter)?;
        memory = memory.saturating_sub(strategy.bytes.capacity());
        try_push(&mut strategies, strategy)?;
    }
    Ok(Certificate::new(strategies))
}

/// Solves `root`, and gives the claims that together prove its payoff.
pub(super) fn claims_of<R: Rules, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    budget: &Budget<'_>,
    meter: &mut Meter<'_>,
) -> Result<impl Iterator<Item = Claim> + use<R, S>, CertifyError> {
    if solver.rules().has_chance() {
        return Err(Stop::Unsupported.into());
    }
    let solution = solver.solve(root, Aim::Payoff, budget);
    meter.add(solution.nodes);
    solution.stopped.map_or(Ok(()), Err)?;
    let (payoff, worst) = (solution.payoff().ok_or(CertifyError::Contradiction)?, -solver.rules().max_payoff());
    let claims = [Claim::new(solution.player, payoff), Claim::new(solution.player.opponent(), -payoff)];
    // Nobody needs a strategy to get the worst payoff.
    Ok(claims.into_iter().filter(move |claim| claim.at_least >= 0 || claim.at_least > worst))
}

/// The strategy for one claim.
pub(super) fn extract<R: Rules, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    claim: Claim,
    memory: usize,
    meter: &mut Meter<'_>,
) -> Result<Strategy, CertifyError> {
    let (found, spans, edges, views, heap_bytes, view_bytes) = Default::default();
    Extractor { solver, meter, claim, memory, found, heap_bytes, spans, edges, views, view_bytes, is_uniform: true }
        .strategy(root)
}

struct Extractor<'a, 'b, R: Rules, S: ?Sized> {
    solver: &'a mut S,
    meter: &'a mut Meter<'b>,
    claim: Claim,
    memory: usize,
    /// Positions, numbered as they were found.
    found: Map<R::State, u32>,
    /// What those states own, and their copies on the current line.
    heap_bytes: usize,
    /// The edges of each position.
    spans: Vec<Range<usize>>,
    edges: Vec<Edge>,
    /// The claimant's views that differ from their positions, or have a move ruled out. It stays empty in a game that
    /// hides nothing.
    views: Map<R::State, ViewChoice<R::Move>>,
    /// What those own.
    view_bytes: usize,
    /// Whether this pass has given every view one move so far.
    is_uniform: bool,
}

/// The claimant's move for one view.
struct ViewChoice<M> {
    /// In this pass.
    chosen: Option<M>,
    /// The moves that have failed in some position with this view.
    ruled_out: Vec<M>,
}

/// A position on the current line, and the moves not yet followed from it.
struct Frame<R: Rules> {
    state: R::State,
    position: u32,
    moves: Vec<R::Move>,
    /// The one move, if it is the claimant's turn.
    chosen: Option<R::Move>,
    heap_bytes: usize,
}

impl<R: Rules, S: Solve<R> + ?Sized> Extractor<'_, '_, R, S> {
    /// Each pass but the last adds a view or rules out a move, so they come to an end.
    fn strategy(&mut self, root: &R::State) -> Result<Strategy, CertifyError> {
        loop {
            let finished = self.walk(root)?;
            self.found.clear();
            self.heap_bytes = 0;
            if core::mem::replace(&mut self.is_uniform, true) {
                return Ok(self.in_forward_order(&finished)?);
            }
            self.spans.clear();
            self.edges.clear();
            self.views.values_mut().for_each(|choice| choice.chosen = None);
        }
    }

    /// Walks depth first, with its own stack since a line that only avoids losing may be as long as the game is large.
    /// Returns the positions in the order in which they were finished.
    fn walk(&mut self, root: &R::State) -> Result<Vec<u32>, CertifyError> {
        let mut line = Vec::new();
        let mut finished = Vec::new();
        self.reach(root.clone(), &mut line)?;
        while let Some(frame) = line.last_mut() {
            let Some(mv) = frame.moves.pop() else {
                try_push(&mut finished, frame.position)?;
                self.heap_bytes -= frame.heap_bytes;
                line.pop();
                continue;
            };
            let edge = self.spans[frame.position as usize].start + frame.moves.len();
            let next = self.solver.rules().after(&frame.state, mv);
            match self.reach(next, &mut line) {
                Err(CertifyError::HiddenFrom(_)) => return self.rule_out_last_choice(&line).map(|()| finished),
                target => self.edges[edge].target = target?,
            }
        }
        Ok(finished)
    }

    fn rule_out_last_choice(&mut self, line: &[Frame<R>]) -> Result<(), CertifyError> {
        let last = line.iter().rev().find_map(|frame| Some((&frame.state, frame.chosen?)));
        let (state, mv) = last.ok_or(CertifyError::HiddenFrom(self.claim.player))?;
        let view = self.solver.rules().view(state, self.claim.player);
        self.rule_out(view, mv)
    }

    /// Invalidates this pass, which has given `mv` to a position with this view.
    fn rule_out(&mut self, view: R::State, mv: R::Move) -> Result<(), CertifyError> {
        self.is_uniform = false;
        self.view_bytes += 4 * size_of::<R::Move>();
        let choice = self.choice_for(view)?;
        choice.chosen = None;
        Ok(try_push(&mut choice.ruled_out, mv)?)
    }

    fn choice_for(&mut self, view: R::State) -> Result<&mut ViewChoice<R::Move>, OutOfMemory> {
        if !self.views.contains_key(&view) {
            self.view_bytes += self.solver.rules().heap_bytes(&view);
            let others = self.found.allocation_size() + self.heap_bytes + self.view_bytes;
            make_room(&mut self.views, self.memory.checked_sub(others).ok_or(OutOfMemory)?)?;
        }
        Ok(self.views.entry(view).or_insert(ViewChoice { chosen: None, ruled_out: Vec::new() }))
    }

    /// The number of the position `state`, which joins `line` if it is new; `None` if the game is over.
    fn reach(&mut self, state: R::State, line: &mut Vec<Frame<R>>) -> Result<Option<u32>, CertifyError> {
        let rules = self.solver.rules();
        let Some(mover) = rules.turn(&state) else {
            let enough = rules.payoff(&state, self.claim.player) >= self.claim.at_least;
            return if enough { Ok(None) } else { Err(CertifyError::Contradiction) };
        };
        crate::chance::refuse(mover)?;
        if let Some(&position) = self.found.get(&state) {
            return Ok(Some(position));
        }
        self.meter.tick()?;
        let legal = rules.moves(&state);
        let chosen = if mover == self.claim.player { Some(self.choose(&state, &legal)?) } else { None };

        let (start, mut moves) = (self.edges.len(), Vec::new());
        for (index, &mv) in legal.iter().enumerate().filter(|&(_, &mv)| chosen.is_none_or(|chosen| chosen == mv)) {
            try_push(&mut self.edges, Edge::new(Edge::number_of(self.solver.rules(), mv, index), None))?;
            try_push(&mut moves, mv)?;
        }
        let position = u32::try_from(self.spans.len()).map_err(|_| Stop::Memory)?;
        try_push(&mut self.spans, start..self.edges.len())?;
        let state_bytes = self.solver.rules().heap_bytes(&state);
        let heap_bytes = state_bytes + moves.capacity() * size_of::<R::Move>();
        self.heap_bytes += state_bytes + heap_bytes;

        // Spans and edges count twice, for their vectors' spare capacity and the strategy that is written from them.
        let graph = 2 * (size_of_val(&*self.spans) + size_of_val(&*self.edges) + size_of_val(&**line));
        let others = self.heap_bytes + graph + self.views.allocation_size() + self.view_bytes;
        make_room(&mut self.found, self.memory.checked_sub(others).ok_or(Stop::Memory)?)?;
        self.found.insert(state.clone(), position);
        try_push(line, Frame { state, position, moves, chosen, heap_bytes })?;
        Ok(Some(position))
    }

    /// The claimant's move: that of the other positions with this view, if it keeps the claim.
    fn choose(&mut self, state: &R::State, legal: &[R::Move]) -> Result<R::Move, CertifyError> {
        let view = self.solver.rules().view(state, self.claim.player);
        if !self.views.contains_key(&view) {
            if view == *state {
                return self.choose_freely(state, legal);
            }
            // A position that equals this view has been given a move which was not recorded.
            self.is_uniform &= !self.found.contains_key(&view);
        }
        if let Some(mv) = self.choice_for(view.clone())?.chosen {
            if legal.contains(&mv) && self.keeps_claim(state, mv)? {
                return Ok(mv);
            }
            self.rule_out(view.clone(), mv)?;
        }
        for &mv in legal {
            if !self.views[&view].ruled_out.contains(&mv) && self.keeps_claim(state, mv)? {
                self.choice_for(view)?.chosen = Some(mv);
                return Ok(mv);
            }
        }
        Err(CertifyError::HiddenFrom(self.claim.player))
    }

    /// In a game with cycles, only a falling distance makes sure that a win arrives.
    fn needs_distance(&self) -> bool {
        self.solver.rules().can_repeat() && self.claim.at_least > 0
    }

    fn aim(&self) -> Aim {
        if self.needs_distance() { Aim::Distance } else { Aim::AtLeast(self.claim.at_least) }
    }

    fn keeps_claim(&mut self, state: &R::State, mv: R::Move) -> Result<bool, CertifyError> {
        let solution = self.solver.solve_move(state, mv, self.aim(), &self.meter.rest());
        let lower = self.counted(solution)?.bounds.lower;
        if self.needs_distance() {
            return Ok(lower >= self.solve(state)?.bounds.lower);
        }
        Ok(lower.payoff() >= self.claim.at_least)
    }

    /// A move that adds no position if there is one, else the solver's.
    fn choose_freely(&mut self, state: &R::State, legal: &[R::Move]) -> Result<R::Move, CertifyError> {
        let (rules, Claim { player, at_least }) = (self.solver.rules(), self.claim);
        let adds_nothing = |next: R::State| match rules.turn(&next) {
            Some(_) => !self.needs_distance() && self.found.contains_key(&next),
            None => rules.payoff(&next, player) >= at_least,
        };
        if let Some(&mv) = legal.iter().find(|&&mv| adds_nothing(rules.after(state, mv))) {
            return Ok(mv);
        }
        let Solution { bounds, best, .. } = self.solve(state)?;
        best.filter(|mv| bounds.lower.payoff() >= at_least && legal.contains(mv)).ok_or(CertifyError::Contradiction)
    }

    fn solve(&mut self, state: &R::State) -> Result<Solution<R::Move>, CertifyError> {
        let solution = self.solver.solve(state, self.aim(), &self.meter.rest());
        let solution = self.counted(solution)?;
        let lacks_distance = self.needs_distance() && solution.bounds.value().is_none();
        if lacks_distance { Err(CertifyError::NoDistance) } else { Ok(solution) }
    }

    fn counted(&mut self, solution: Solution<R::Move>) -> Result<Solution<R::Move>, Stop> {
        self.meter.add(solution.nodes);
        solution.stopped.map_or(Ok(solution), Err)
    }

    /// Reversing the order in which a depth-first walk finishes positions makes every edge go forward, cycles aside.
    fn in_forward_order(&mut self, finished: &[u32]) -> Result<Strategy, OutOfMemory> {
        let mut renumbered = filled(finished.len(), || 0)?;
        for (new, &old) in (0..).zip(finished.iter().rev()) {
            renumbered[old as usize] = new;
        }
        let mut strategy = Strategy::new(self.claim);
        for &old in finished.iter().rev() {
            let edges = &mut self.edges[self.spans[old as usize].clone()];
            edges.iter_mut().for_each(|edge| edge.target = edge.target.map(|old| renumbered[old as usize]));
            strategy.push(edges)?;
        }
        Ok(strategy)
    }
}
