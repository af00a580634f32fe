//! Building a certificate, checking one, and saying what it proves.

use std::io::Write;

use search_core::proof::{Certificate, CertifyError, CheckError, certify};
use search_core::solve::Solve;
use search_core::{Budget, Notation, Outcome, Stop};
use serde_json::json;

use crate::{Bytes, Error, Result};

/// What a certificate may take while it is built, however small the solver's table is.
const LEAST_MEMORY: Bytes = Bytes(2 << 30);

/// Builds the certificate of `root`, which `position` is the text of. It is not yet checked.
///
/// It may take 2 GiB beside the solver's table, or `memory`, the command's `--memory`, if that is more.
///
/// # Errors
/// [`Error::Input`] if the budget or the memory runs out, [`Error::Interrupted`] at the budget's stop flag, and
/// [`Error::False`] if the solver contradicts itself.
pub fn build_certificate<R: Notation, S: Solve<R> + ?Sized>(
    solver: &mut S,
    root: &R::State,
    position: &str,
    memory: Bytes,
    budget: &Budget<'_>,
) -> Result<Certificate> {
    let memory = memory.max(LEAST_MEMORY);
    let certificate = certify(solver, root, memory.as_usize(), budget).map_err(|error| explain(error, memory))?;
    Ok(certificate.about(solver.rules().identity(), position))
}

fn explain(error: CertifyError, memory: Bytes) -> Error {
    let error = match error {
        CertifyError::Stopped(Stop::Interrupted) => Error::Interrupted,
        CertifyError::Stopped(Stop::Memory) => too_little(memory),
        CertifyError::Stopped(stop) => Error::input(stop),
        CertifyError::NoDistance => Error::input(error),
        other => Error::False(other.to_string()),
    };
    error.within("no certificate")
}

fn too_little(memory: Bytes) -> Error {
    Error::input(format_args!("it needs more than --memory {memory}, or than the system will give"))
}

/// Checks `certificate`, which messages call `name`, against `rules`, and writes what it proves. The
/// positions that it passes through may take `memory`, the command's `--memory`.
///
/// # Errors
/// [`Error::False`] if it is unsound or about another game, and [`Error::Input`] if its root is unreadable or
/// the memory runs out.
pub fn report_check<R: Notation>(
    rules: &R,
    certificate: &Certificate,
    name: &str,
    memory: Bytes,
    json: bool,
    out: &mut dyn Write,
) -> Result {
    let (root, proven) = match certificate.check_as_named(rules, memory.as_usize(), &Budget::unlimited()) {
        Ok(checked) => checked,
        Err(unsound) => return refuse(&unsound, name, memory, json, out),
    };
    let mover = rules.side_to_move(&root);
    let sound = Sound {
        certificate,
        mover: rules.player_name(mover),
        outcome: proven.outcome(mover).filter(|_| rules.players() == 2),
        payoff: proven.payoff(mover).filter(|_| rules.players() == 2),
        is_scored: rules.max_payoff() > 1,
        claims: proven.claims().iter().map(|claim| (rules.player_name(claim.player), claim.at_least)).collect(),
    };
    sound.write(json, out)
}

fn refuse(unsound: &CheckError, name: &str, memory: Bytes, json: bool, out: &mut dyn Write) -> Result {
    match unsound {
        CheckError::Root(_) => return Err(Error::at(name, unsound)),
        CheckError::Stopped(_) => return Err(too_little(memory).within(name)),
        _ => {}
    }
    if json {
        writeln!(out, "{}", json!({ "sound": false, "reason": unsound.to_string() }))?;
    }
    Err(Error::False(format!("{name} is unsound: {unsound}")))
}

/// What a certificate proves, in the game's own words.
struct Sound<'a> {
    certificate: &'a Certificate,
    mover: String,
    outcome: Option<Outcome>,
    payoff: Option<i32>,
    is_scored: bool,
    /// Each player, and the least payoff that it can force.
    claims: Vec<(String, i32)>,
}

impl Sound<'_> {
    fn write(self, json: bool, out: &mut dyn Write) -> Result {
        let Self { certificate, mover, outcome, payoff, is_scored, claims } = self;
        if json {
            let claims = claims.iter().map(|(player, at_least)| json!({ "player": player, "at_least": at_least }));
            let report = json!({
                "sound": true,
                "game": certificate.game.name,
                "parameters": certificate.game.parameters,
                "position": certificate.position,
                "outcome": outcome.map(|outcome| outcome.to_string()),
                "payoff": payoff,
                "claims": claims.collect::<Vec<_>>(),
                "positions": certificate.positions(),
            });
            return Ok(writeln!(out, "{report}")?);
        }
        writeln!(out, "sound: {}, position {}", certificate.game, certificate.position.escape_debug())?;
        for (player, at_least) in claims {
            match at_least {
                1 => writeln!(out, "{player} can force a win")?,
                0 => writeln!(out, "{player} cannot be made to lose")?,
                _ => writeln!(out, "{player} can force a payoff of {at_least} or more")?,
            }
        }
        if let Some(outcome) = outcome {
            let margin = payoff
                .filter(|&payoff| is_scored && payoff != 0)
                .map(|payoff| format!(" by {}", payoff.unsigned_abs()));
            let margin = margin.unwrap_or_default();
            writeln!(out, "certified: a {outcome}{margin} for {mover}, the side to move")?;
        }
        Ok(writeln!(out, "{} positions checked", certificate.positions())?)
    }
}
