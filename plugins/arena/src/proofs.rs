//! Checking a certificate and saying what it proves.

use std::io::Write;

use search_core::Notation;
use search_core::proof::{Certificate, Unsound};
use serde_json::json;

use crate::{Error, Result};

/// Checks `certificate`, which messages call `name`, against `rules`, and writes what it proves.
///
/// # Errors
/// [`Error::False`] if it is unsound or about another game, and [`Error::Input`] if its root is unreadable.
pub fn report_check<R: Notation>(
    rules: &R,
    certificate: &Certificate,
    name: &str,
    json: bool,
    out: &mut dyn Write,
) -> Result {
    let (root, proven) = match certificate.check_as_named(rules) {
        Ok(checked) => checked,
        Err(unreadable @ Unsound::Root(_)) => return Err(Error::at(name, unreadable)),
        Err(unsound) => {
            if json {
                writeln!(out, "{}", json!({ "sound": false, "reason": unsound.to_string() }))?;
            }
            return Err(Error::False(format!("{name} is unsound: {unsound}")));
        }
    };
    let mover = rules.side_to_move(&root);
    let outcome = proven.outcome(mover).filter(|_| rules.players() == 2);
    let claims = proven.claims().iter().map(|claim| (rules.player_name(claim.player), claim.at_least));
    if json {
        let report = json!({
            "sound": true,
            "game": certificate.game.name,
            "parameters": certificate.game.parameters,
            "position": certificate.position,
            "outcome": outcome.map(|outcome| outcome.to_string()),
            "claims": claims.map(|(player, at_least)| json!({ "player": player, "at_least": at_least })).collect::<Vec<_>>(),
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
        writeln!(out, "certified: a {outcome} for {}, the side to move", rules.player_name(mover))?;
    }
    Ok(writeln!(out, "{} positions checked", certificate.positions())?)
}
