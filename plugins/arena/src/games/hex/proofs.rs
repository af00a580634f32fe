//! Certificates of virtual connections, for `solve` and `check`.

use search_core::proof::CertifyError;
use search_core::solve::Solve;
use search_core::{Budget, Notation, Rules};
use search_core_hex::{ConnectionProof, Hex, ProofError};

use arena::{CertificateKind, Error, OwnVerdict, Result};

/// Up to this many empty cells a strategy is small enough. It trusts less, and can be played.
const MAX_STRATEGY_CELLS: usize = 16;

pub(super) const CONNECTIONS: CertificateKind = CertificateKind::new(
    ConnectionProof::MAGIC,
    |bytes| read(bytes).map(|proof| (proof.rules().identity(), proof.position().into())),
    |bytes, memory, budget| {
        let proof = read(bytes)?;
        Ok(match proof.check(memory, budget) {
            Ok(winner) => {
                OwnVerdict::Won { winner: winner.player(), facts: proof.facts(), trusts: ConnectionProof::TRUSTS }
            }
            Err(ProofError::Stopped(stop)) => OwnVerdict::Stopped(stop),
            Err(unsound) => OwnVerdict::Unsound(unsound.to_string()),
        })
    },
);

fn read(bytes: &[u8]) -> Result<ConnectionProof> {
    ConnectionProof::from_bytes(bytes).map_err(Error::input)
}

/// As [`Game::own_certificate`](arena::Game::own_certificate).
pub(super) fn certify(
    rules: &Hex,
    solver: &mut dyn Solve<Hex>,
    position: &str,
    memory: usize,
    budget: &Budget<'_>,
) -> Option<Result<Vec<u8>, CertifyError>> {
    if rules.count_moves(&rules.parse_position(position).ok()?) <= MAX_STRATEGY_CELLS {
        return None;
    }
    match rules.certify(solver, position, memory, budget) {
        Ok(proof) => Some(Ok(proof.as_bytes().into())),
        Err(ProofError::Swap) => None,
        Err(ProofError::Stopped(stop)) => Some(Err(stop.into())),
        Err(_) => Some(Err(CertifyError::Contradiction)),
    }
}
