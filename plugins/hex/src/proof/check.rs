//! Checking a proof: every step follows, and the last fact wins the position.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::{Budget, Stop};

use super::format::StepReader;
use super::inference::{Fact, Graph};
use super::{ConnectionProof, ProofError};
use crate::Colour;

/// `B` must have a bit for each cell and two more.
pub(super) fn check<B: Bitboard>(
    proof: &ConnectionProof,
    memory: usize,
    budget: &Budget<'_>,
) -> Result<(), ProofError> {
    let (size, winner, root) = (proof.rules.size(), proof.winner, &proof.root);
    let (graph, mut facts) = (Graph::<B>::new(size, winner == Colour::Black)?, Vec::new());
    if proof.facts > memory / size_of::<Fact<B>>() || facts.try_reserve_exact(proof.facts).is_err() {
        return Err(Stop::Memory.into());
    }
    let (mut steps, mut meter) = (StepReader::new(&proof.bytes, proof.first_step, size), budget.start());
    for index in 0..proof.facts {
        meter.tick()?;
        let offset = steps.offset();
        let (given, rule) = steps.read(index)?;
        let fact = graph.infer(&facts, given, rule);
        facts.push(fact.map_err(|fallacy| ProofError::Unsound { offset, fact: index, fallacy })?);
    }

    let last = facts.last().filter(|last| last.ends == graph.edges).ok_or(ProofError::NotBetweenEdges)?;
    let [own, other] = [winner, winner.opponent()].map(|colour| root.stones[colour.index()].resize::<B>());
    let missing = last.stones & !own & !B::from_cells(graph.edges);
    // A winner that is to move gets one stone more.
    let unplayable = if root.mover() == winner { missing.without_lowest() } else { missing };
    match (((last.stones | last.carrier) & other) | unplayable).lowest() {
        Some(cell) => Err(ProofError::NeedsCell(size.cell(cell as usize))),
        None if root.swap_pending => Err(ProofError::Swap),
        None => Ok(()),
    }
}
