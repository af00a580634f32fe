//! `verify hex`: which first moves win on the small boards.

use std::path::PathBuf;

use arena::{Bytes, CertificateKind, Error, OwnVerdict, ProgressMonitor, Result, files};
use search_core::proof::Effort;
use search_core::solve::{Aim, Solve};
use search_core::{Budget, Notation, Outcome, Rules, Stop};
use search_core_hex::reference::PlainHex;
use search_core_hex::{Cell, Colour, ConnectionProof, Hex, Move, ProofError, Size};
use serde_json::json;

use crate::certify::{Answer, Purpose, save};
use crate::report::{Evidence, Report};

/// A strategy must answer every reply, however weak, and on 5x5 that takes too many positions. Larger boards get
/// virtual connections, which trust more.
const MAX_STRATEGY_SIDE: u8 = 4;
const DEFAULT_MAX_SIDE: u8 = 6;
/// What a proof may take while it is built, however small the solver's transposition table is.
const MIN_PROOF_MEMORY: usize = 2 << 30;

pub(crate) const CONNECTIONS: CertificateKind = CertificateKind::new(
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

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Prove only the board of this side; 7 takes minutes [default: 1 to 6]
    #[arg(long, short, value_parser = clap::value_parser!(u8).range(1..=8))]
    size: Option<u8>,
    /// Save a certificate for each first move in this folder
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    /// Memory for the solver's transposition table
    #[arg(long, value_name = "SIZE", default_value = "64MiB")]
    memory: Bytes,
}

impl Options {
    pub(crate) fn prove(self, report: &mut Report<'_>) -> Result {
        if let Some(folder) = &self.certificates {
            files::create_folder(folder)?;
        }
        report.remark("Black's winning first moves, without the swap rule. Every other first move loses.")?;
        let mut boards = Vec::new();
        for side in self.size.map_or(1..=DEFAULT_MAX_SIDE, |side| side..=side) {
            let monitor = ProgressMonitor::new(format!("{side}x{side}"));
            let solved = self.winning_moves(side, &monitor.budget());
            monitor.finish()?;
            let (winning, evidence) = solved?;
            let text = format!("{side}x{side} ({evidence}): {}", winning.join(" "));
            let mut fields = json!({ "size": side, "winning": winning });
            if let Some(facts) = evidence.facts {
                (fields["facts"], fields["trusts"]) = (facts.into(), ConnectionProof::TRUSTS.into());
            }
            report.board(text, evidence, fields)?;
            boards.push(evidence);
        }
        report.legend(&boards)?;
        if boards.iter().any(|board| board.facts.is_some()) {
            report.remark(format_args!(
                "certified by virtual connections: each was derived from earlier ones and checked, trusting {}",
                ConnectionProof::TRUSTS
            ))?;
        }
        Ok(())
    }

    fn winning_moves(&self, side: u8, budget: &Budget<'_>) -> Result<(Vec<String>, Evidence)> {
        let size = Size::square(side.into()).map_err(Error::input)?;
        let (rules, model) = (Hex::<u64>::fitting(size).map_err(Error::input)?, PlainHex::from(&Hex::new(size)));
        let mut solver = rules.solver(self.memory.as_usize())?;
        let (mut winning, mut evidence, mut to_rotate) = (Vec::new(), Evidence::default(), Vec::new());
        let cells = (0..side).flat_map(|column| (0..side).map(move |row| Cell::new(column.into(), row.into())));
        for (index, cell) in cells.enumerate() {
            let (place, position) = (&format!("{size} after {cell}"), &cell.to_string());
            let path = self.certificates.as_ref().map(|folder| folder.join(format!("hex-{size}-{cell}.proof")));
            let mut solve = || {
                let solution = solver.solve_move(&rules.start(), Move::Place(cell), Aim::Outcome, budget);
                evidence.nodes += solution.nodes;
                solution.outcome().ok_or_else(|| Error::at(place, solution.stopped.unwrap_or(Stop::Depth)))
            };
            let wins = if side <= MAX_STRATEGY_SIDE {
                let (outcome, purpose) = (solve()?, Purpose::Save(Effort::Quick));
                let certificate =
                    Answer { place, position, outcome }.certify(&mut solver, &model, purpose, self.memory, budget)?;
                *evidence.positions.get_or_insert(0) += certificate.positions();
                path.map_or(Ok(()), |path| save(&certificate, &path))?;
                outcome == Outcome::Win
            } else {
                let explain = |error| match error {
                    ProofError::Stopped(stop) => Error::at(place, stop),
                    flaw => Error::False(format!("{place}: unsound: {flaw}")),
                };
                // The second half of the openings are the first half rotated, in reverse order.
                let opposite = to_rotate.pop_if(|_: &mut ConnectionProof| 2 * index >= size.area());
                let proof = match opposite {
                    Some(opposite) => opposite.rotated(position),
                    None => {
                        solve()?;
                        rules.certify(&mut solver, position, self.memory.as_usize().max(MIN_PROOF_MEMORY), budget)
                    }
                };
                let proof = proof.map_err(explain)?;
                let winner = proof.check(usize::MAX, budget).map_err(explain)?;
                *evidence.facts.get_or_insert(0) += proof.facts();
                path.map_or(Ok(()), |path| files::write(&path, proof.as_bytes()))?;
                to_rotate.extend((index < size.area() / 2).then_some(proof));
                winner == Colour::Black
            };
            winning.extend(wins.then(|| position.clone()));
        }
        Ok((winning, evidence))
    }
}
