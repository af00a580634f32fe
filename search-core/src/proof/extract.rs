//! Writing out a strategy, with a solver as the oracle.
//!
//! A pruned search never visits many of the replies that the checker needs, so this is a second pass over the game.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Certificate, Claim, Step, Strategy};
use crate::hash::Map;
use crate::memory::{filled, try_push};
use crate::solve::{Aim, Solution, Solve};
use crate::{Budget, Meter, OutOfMemory, Rules, Stop};

/// Why no certificate was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CertifyError {
    /// The budget or the memory ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The solver's answers contradict each other or the rules, so its knowledge is wrong.
    #[error("the solver's answers contradict each other or the rules")]
    Contradiction,
    /// Positions can recur, and the solver proves no distances, without which its winning moves may go round in
    /// circles. [`Solver`](crate::Solver) does prove them.
    #[error("a win in a game with cycles needs a solver that proves distances")]
    NoDistance,
}

impl From<OutOfMemory> for CertifyError {
    fn from(error: OutOfMemory) -> Self {
        Self::Stopped(error.into())
    }
}

/// Solves `root` and writes out the strategies that prove its payoff, in about `memory` bytes beside the solver's own.
///
/// The budget's nodes cover the solver's and one for each position written.
///
/// # Errors
/// If the budget or the memory runs out, the solver is found to be wrong, or it [lacks
/// distances](CertifyError::NoDistance) that the game needs.
pub fn certify<R: Rules, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    memory: usize,
    budget: &Budget<'_>,
) -> Result<Certificate, CertifyError> {
    let mut meter = budget.start();
    let solution = solver.solve(root, Aim::Payoff, budget);
    meter.add(solution.nodes);
    solution.stopped.map_or(Ok(()), Err)?;
    let payoff = solution.payoff().ok_or(CertifyError::Contradiction)?;

    let mut strategies = Vec::new();
    for (player, at_least) in [(solution.player, payoff), (solution.player.opponent(), -payoff)] {
        // Nobody needs a strategy to get the worst payoff.
        if at_least >= 0 || at_least > -solver.rules().max_payoff() {
            let mut extractor = Extractor {
                solver: &mut *solver,
                meter: &mut meter,
                claim: Claim::new(player, at_least),
                memory,
                found: Map::default(),
                heap_bytes: 0,
                spans: Vec::new(),
                steps: Vec::new(),
            };
            try_push(&mut strategies, extractor.strategy(root)?)?;
        }
    }
    Ok(Certificate::new(strategies))
}

struct Extractor<'a, 'b, R: Rules, S: ?Sized> {
    solver: &'a mut S,
    meter: &'a mut Meter<'b>,
    claim: Claim,
    memory: usize,
    /// Positions, numbered as they were found.
    found: Map<R::State, u32>,
    /// What those states own.
    heap_bytes: usize,
    /// The steps of each position.
    spans: Vec<Range<usize>>,
    steps: Vec<Step>,
}

/// A position on the current line, and the moves not yet followed from it.
struct Frame<R: Rules> {
    state: R::State,
    position: u32,
    moves: Vec<R::Move>,
}

impl<R: Rules, S: Solve<R> + ?Sized> Extractor<'_, '_, R, S> {
    /// Walks depth first, with its own stack since a cannot-lose line may be as long as the game is large.
    fn strategy(&mut self, root: &R::State) -> Result<Strategy, CertifyError> {
        let mut line = Vec::new();
        let mut finished = Vec::new();
        self.reach(root.clone(), &mut line)?;
        while let Some(frame) = line.last_mut() {
            let Some(mv) = frame.moves.pop() else {
                try_push(&mut finished, frame.position)?;
                line.pop();
                continue;
            };
            let step = self.spans[frame.position as usize].start + frame.moves.len();
            let next = self.solver.rules().after(&frame.state, mv);
            self.steps[step].target = self.reach(next, &mut line)?;
        }
        Ok(self.in_forward_order(&finished)?)
    }

    /// The number of the position `state`, which joins `line` if it is new; `None` if the game is over.
    fn reach(&mut self, state: R::State, line: &mut Vec<Frame<R>>) -> Result<Option<u32>, CertifyError> {
        let rules = self.solver.rules();
        let Some(mover) = rules.turn(&state) else {
            let enough = rules.payoff(&state, self.claim.player) >= self.claim.at_least;
            return if enough { Ok(None) } else { Err(CertifyError::Contradiction) };
        };
        if let Some(&position) = self.found.get(&state) {
            return Ok(Some(position));
        }
        self.meter.tick()?;
        let legal = rules.moves(&state);
        let chosen = if mover == self.claim.player { Some(self.choose(&state, &legal)?) } else { None };

        let (start, mut moves) = (self.steps.len(), Vec::new());
        for (place, &mv) in legal.iter().enumerate().filter(|&(_, &mv)| chosen.is_none_or(|chosen| chosen == mv)) {
            try_push(&mut self.steps, Step::new(Step::number_of(self.solver.rules(), mv, place), None))?;
            try_push(&mut moves, mv)?;
        }
        let position = u32::try_from(self.spans.len()).map_err(|_| Stop::Memory)?;
        try_push(&mut self.spans, start..self.steps.len())?;
        self.found.try_reserve(1).map_err(OutOfMemory::from)?;
        self.heap_bytes += self.solver.rules().heap_bytes(&state);
        self.found.insert(state.clone(), position);
        try_push(line, Frame { state, position, moves })?;

        // Spans and steps count twice, for their vectors' spare room and the strategy that is written from them.
        let graph = 2 * (size_of_val(&*self.spans) + size_of_val(&*self.steps));
        let used = self.found.allocation_size() + self.heap_bytes + graph;
        if used > self.memory { Err(Stop::Memory.into()) } else { Ok(Some(position)) }
    }

    /// The claimant's move: one that adds no position if there is one, else the solver's.
    fn choose(&mut self, state: &R::State, legal: &[R::Move]) -> Result<R::Move, CertifyError> {
        let (rules, Claim { player, at_least }) = (self.solver.rules(), self.claim);
        // Where play can go round, only a falling distance makes sure that a win arrives.
        let must_hurry = rules.can_repeat() && at_least > 0;
        let adds_nothing = |next: R::State| match rules.turn(&next) {
            Some(_) => !must_hurry && self.found.contains_key(&next),
            None => rules.payoff(&next, player) >= at_least,
        };
        if let Some(&mv) = legal.iter().find(|&&mv| adds_nothing(rules.after(state, mv))) {
            return Ok(mv);
        }
        let aim = if must_hurry { Aim::Distance } else { Aim::AtLeast(at_least) };
        let Solution { bounds, best, stopped, nodes, .. } = self.solver.solve(state, aim, &self.meter.rest());
        self.meter.add(nodes);
        stopped.map_or(Ok(()), Err)?;
        if must_hurry && bounds.value().is_none() {
            return Err(CertifyError::NoDistance);
        }
        best.filter(|mv| bounds.lower.payoff() >= at_least && legal.contains(mv)).ok_or(CertifyError::Contradiction)
    }

    /// Reversing the order in which a depth-first walk finishes positions makes every step go forward, cycles aside.
    fn in_forward_order(&mut self, finished: &[u32]) -> Result<Strategy, OutOfMemory> {
        let mut renumbered = filled(finished.len(), || 0)?;
        for (new, &old) in (0..).zip(finished.iter().rev()) {
            renumbered[old as usize] = new;
        }
        let mut strategy = Strategy::new(self.claim);
        for &old in finished.iter().rev() {
            let steps = &mut self.steps[self.spans[old as usize].clone()];
            steps.iter_mut().for_each(|step| step.target = step.target.map(|old| renumbered[old as usize]));
            strategy.push(steps)?;
        }
        Ok(strategy)
    }
}
