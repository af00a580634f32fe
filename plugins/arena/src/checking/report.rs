//! Saying what a check of a certificate found.

use std::io::Write;

use search_core::proof::{Certificate, Certified, CheckError, Claim};
use search_core::{Budget, Identity, Notation, Outcome, Player};
use serde_json::json;

use super::OwnVerdict;
use crate::files::IgnoreClosedPipe;
use crate::proofs::MemoryLimit;
use crate::{Bytes, Error, Result};

/// Checks `certificate`, which messages call `name`, against `rules`, and writes what it proves as the `check` verb does.
///
/// The positions that it visits may take `memory`, which messages call `--memory`. A claim that depends on
/// [hidden](search_core::Rules::view) information is reported as not proven. The result does not change if `out` is closed.
///
/// ```
/// use arena::{Bytes, build_certificate, report_check};
/// use search_core::{Budget, Notation, Solver};
/// # use search_core_connect::ConnectFour;
///
/// let (rules, memory) = (ConnectFour::default(), Bytes(1 << 20));
/// let (mut solver, root) = (Solver::new(rules, memory.as_usize())?, rules.parse_position("121212")?);
/// let certificate = build_certificate(&mut solver, &root, "121212", memory, &Budget::unlimited())?;
///
/// let mut out = Vec::new();
/// report_check(&rules, &certificate, "the proof", memory, false, &mut out)?;
/// assert!(String::from_utf8_lossy(&out).contains("X can force a win"));
/// # Ok::<(), arena::Error>(())
/// ```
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
    match certificate.check_as_named(rules, memory.as_usize(), &Budget::unlimited()) {
        Ok((root, proven)) => report_proven(rules, &certificate.position, &root, &proven, json, out),
        Err(error) => refuse(&error, name, memory, json, out),
    }
}

/// Writes what is `proven` of `root`, which `position` is the text of.
pub(super) fn report_proven<R: Notation>(
    rules: &R,
    position: &str,
    root: &R::State,
    proven: &Certified,
    json: bool,
    out: &mut dyn Write,
) -> Result {
    let (mover, has_two_players, is_scored) = (rules.side_to_move(root), rules.players() == 2, rules.max_payoff() > 1);
    Summary::new(proven, mover, has_two_players, is_scored, &|who| rules.player_name(who)).write(
        &rules.identity(),
        position,
        json,
        &mut IgnoreClosedPipe(out),
    )
}

/// Writes the `verdict` on a certificate of a game's own kind.
pub(super) fn report_own<R: Notation>(
    rules: &R,
    position: &str,
    verdict: OwnVerdict,
    name: &str,
    memory: Bytes,
    json: bool,
    out: &mut dyn Write,
) -> Result {
    let (winner, checked) = match verdict {
        OwnVerdict::Won { winner, facts, trusts } => (winner, Checked::Facts { facts, trusts }),
        OwnVerdict::Unsound(reason) => return report_unsound(&reason, name, json, out),
        OwnVerdict::Stopped(stop) => return refuse(&CheckError::Stopped(stop), name, memory, json, out),
    };
    let mover = rules.side_to_move(&rules.parse_position(position).map_err(|error| Error::at(name, error))?);
    let (outcome, payoff) = if winner == mover { (Outcome::Win, 1) } else { (Outcome::Loss, -1) };
    let summary = Summary {
        checked,
        mover: rules.player_name(mover),
        outcome: Some(outcome),
        payoff: (rules.max_payoff() == 1).then_some(payoff),
        is_scored: false,
        claims: vec![(rules.player_name(winner), 1)],
        claims_if_visible: Vec::new(),
    };
    summary.write(&rules.identity(), position, json, &mut IgnoreClosedPipe(out))
}

pub(super) fn refuse(error: &CheckError, name: &str, memory: Bytes, json: bool, out: &mut dyn Write) -> Result {
    match error {
        CheckError::Root(_) | CheckError::Format(_) => return Err(Error::at(name, error)),
        &CheckError::Stopped(stop) => {
            return Err(MemoryLimit { option: "--memory", memory }.explain(stop).within(name));
        }
        CheckError::OtherGame { .. } => return report_mismatch("game", &error.to_string(), name, json, out),
        _ => {}
    }
    report_unsound(&error.to_string(), name, json, out)
}

fn report_unsound(reason: &str, name: &str, json: bool, out: &mut dyn Write) -> Result {
    if json {
        writeln!(IgnoreClosedPipe(out), "{}", json!({ "sound": false, "reason": reason }))?;
    }
    Err(Error::False(format!("{name} is unsound: {reason}")))
}

/// Refuses a certificate about another `subject` than the one asked about. It may well be sound for its own.
pub(crate) fn report_mismatch(subject: &str, reason: &str, name: &str, json: bool, out: &mut dyn Write) -> Result {
    if json {
        writeln!(IgnoreClosedPipe(out), "{}", json!({ "sound": false, "mismatch": subject, "reason": reason }))?;
    }
    Err(Error::False(format!("{name} was not checked: {reason}")))
}

enum Checked {
    Positions(usize),
    Facts { facts: usize, trusts: &'static str },
}

/// What a certificate proves, with the game's names for the players.
struct Summary {
    checked: Checked,
    mover: String,
    outcome: Option<Outcome>,
    payoff: Option<i32>,
    is_scored: bool,
    /// Each player, and the least payoff that it can force.
    claims: Vec<(String, i32)>,
    /// The same, where it would have to see what is hidden.
    claims_if_visible: Vec<(String, i32)>,
}

impl Summary {
    fn new(
        proven: &Certified,
        mover: Player,
        has_two_players: bool,
        is_scored: bool,
        player_name: &dyn Fn(Player) -> String,
    ) -> Self {
        let named = |claims: &[Claim]| claims.iter().map(|claim| (player_name(claim.player), claim.at_least)).collect();
        Self {
            checked: Checked::Positions(proven.positions()),
            mover: player_name(mover),
            outcome: proven.outcome(mover).filter(|_| has_two_players),
            payoff: proven.payoff(mover).filter(|_| has_two_players),
            is_scored,
            claims: named(proven.claims()),
            claims_if_visible: named(proven.claims_if_visible()),
        }
    }

    fn write(self, game: &Identity, position: &str, json: bool, out: &mut dyn Write) -> Result {
        let Self { checked, mover, outcome, payoff, is_scored, claims, claims_if_visible } = self;
        if json {
            let object = |(player, at_least): &(String, i32)| json!({ "player": player, "at_least": at_least });
            let mut report = json!({
                "sound": true,
                "game": game.name,
                "parameters": game.parameters,
                "position": position,
                "outcome": outcome.map(|outcome| outcome.to_string()),
                "payoff": payoff,
                "claims": claims.iter().map(object).collect::<Vec<_>>(),
                "positions": null,
            });
            match checked {
                Checked::Positions(positions) => report["positions"] = positions.into(),
                Checked::Facts { facts, trusts } => (report["facts"], report["trusts"]) = (facts.into(), trusts.into()),
            }
            if !claims_if_visible.is_empty() {
                report["claims_if_visible"] = claims_if_visible.iter().map(object).collect();
            }
            return Ok(writeln!(out, "{report}")?);
        }
        writeln!(out, "sound: {game}, position {}", position.escape_debug())?;
        for (player, at_least) in claims {
            match at_least {
                1 => writeln!(out, "{player} can force a win")?,
                0 => writeln!(out, "{player} cannot be made to lose")?,
                _ => writeln!(out, "{player} can force a payoff of {at_least} or more")?,
            }
        }
        for (player, at_least) in claims_if_visible {
            writeln!(
                out,
                "not proven: a payoff of {at_least} or more for {player}, \
                 whose strategy is confirmed only if everything is visible to it"
            )?;
        }
        if let Some(outcome) = outcome {
            let margin = payoff
                .filter(|&payoff| is_scored && payoff != 0)
                .map(|payoff| format!(" by {}", payoff.unsigned_abs()));
            let margin = margin.unwrap_or_default();
            writeln!(out, "certified: a {outcome}{margin} for {mover}, the side to move")?;
        }
        Ok(match checked {
            Checked::Positions(positions) => writeln!(out, "{positions} positions checked"),
            Checked::Facts { facts, trusts } => writeln!(out, "{facts} facts checked, trusting {trusts}"),
        }?)
    }
}
