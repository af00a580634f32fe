//! Building a small certificate. Its size is decided by which of the moves that keep the claim are chosen.
//!
//! Nothing here is trusted. The result is a graph of positions, from which the checker's own walk takes its moves.

mod graph;
mod greedy;
mod lookup;
mod search;
mod trials;

use alloc::vec::Vec;

use self::search::{Failure, Search};
use super::extract::{claims_of, extract};
use super::hidden::knows_root;
use super::{Certificate, CertifyError, Claim, StreamCertificate, StreamStrategy};
use crate::memory::try_push;
use crate::solve::Solve;
use crate::{Budget, Meter, Rules};

/// How hard a [`Builder`] works to make a certificate small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Takes the move that looks cheapest to prove. It suits a certificate that is checked once and dropped.
    Quick,
    /// Builds the proofs of several moves and keeps the smallest. A game with [cycles](Rules::can_repeat) gets only
    /// the quick choice.
    #[default]
    Thorough,
}

/// Solves a position and builds a small [`StreamCertificate`] of its payoff.
///
/// It needs only the rules and a solver, on whose threads its longer searches run. Any
/// [`Knowledge`](crate::solve::Knowledge) of the solver's says which moves to try first and which positions can share a
/// proof.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::{Builder, Effort};
/// use search_core::{Budget, Notation, Outcome, Player, Rules, Solver};
///
/// let (mut solver, budget) = (Solver::new(RaceToTen, 1 << 16)?, Budget::unlimited());
/// let builder = Builder::new(1 << 16).with_effort(Effort::Quick);
/// let certificate = builder.certify(&mut solver, &RaceToTen.start(), &budget)?.about(RaceToTen.identity(), "");
/// // The totals 2 and 6.
/// assert_eq!(certificate.positions(), 2);
///
/// let (_, proven) = certificate.check_as_named(&RaceToTen, 1 << 16, &budget)?;
/// assert_eq!(proven.outcome(Player::FIRST), Some(Outcome::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Builder {
    memory: usize,
    effort: Effort,
}

impl Builder {
    /// A thorough builder that takes at most `memory` bytes beside the solver's own. It allocates them as it needs
    /// them, and compares fewer moves when they run short.
    pub fn new(memory: usize) -> Self {
        Self { memory, effort: Effort::default() }
    }

    /// Sets how hard it works.
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Solves `root` and builds the strategies that prove its payoff.
    ///
    /// The budget's nodes, and its progress, count the solver's nodes and one for each move followed. Where something
    /// is [hidden](Rules::view) from a player, its moves are those of [`certify`](super::certify).
    ///
    /// # Errors
    /// Those of [`certify`](super::certify).
    pub fn certify<R: Rules, S: Solve<R> + ?Sized>(
        self,
        solver: &mut S,
        root: &R::State,
        budget: &Budget<'_>,
    ) -> Result<StreamCertificate, CertifyError> {
        let (mut meter, mut strategies) = (budget.start(), Vec::<StreamStrategy>::new());
        for claim in claims_of(solver, root, budget, &mut meter)? {
            let memory = self.memory.saturating_sub(strategies.iter().map(StreamStrategy::bytes).sum());
            let strategy = match (Self { memory, ..self }).strategy(solver, root, claim, budget, &mut meter) {
                Ok(strategy) => strategy,
                Err(Failure::Hidden) => uniform_strategy(solver, root, claim, memory, &mut meter)?,
                Err(failure) => return Err(failure.into_error()),
            };
            try_push(&mut strategies, strategy)?;
        }
        Ok(StreamCertificate::new(strategies))
    }

    fn strategy<'b, R: Rules, S: Solve<R> + ?Sized>(
        self,
        solver: &mut S,
        root: &R::State,
        claim: Claim,
        budget: &Budget<'b>,
        meter: &mut Meter<'b>,
    ) -> Result<StreamStrategy, Failure> {
        let is_over = solver.rules().turn(root).is_none();
        if !is_over && !knows_root(solver.rules(), root, claim.player, meter)? {
            return Err(CertifyError::HiddenFrom(claim.player).into());
        }
        // Reference counts cannot undo a trial that has closed a cycle.
        let has_trials = self.effort == Effort::Thorough && !solver.rules().can_repeat();
        let mut search = Search::new(solver, (budget, meter), claim, self.memory, has_trials);
        if !is_over {
            search.grow(root)?;
            search.improve()?;
        }
        search.record(root, self.memory)
    }
}

/// A strategy with one move for all the positions that look alike to the claimant.
fn uniform_strategy<R: Rules, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    claim: Claim,
    memory: usize,
    meter: &mut Meter<'_>,
) -> Result<StreamStrategy, CertifyError> {
    let mut strategies = Vec::new();
    try_push(&mut strategies, extract(solver, root, claim, memory, meter)?)?;
    let memory = memory.saturating_sub(strategies[0].bytes.capacity());
    let stream = Certificate::new(strategies).to_stream(solver.rules(), root, memory, &meter.rest());
    let strategy = stream.map_err(|error| Failure::from(error).into_error())?.strategies.pop();
    strategy.ok_or(CertifyError::Contradiction)
}
