//! Valuing each move of a game, and finding the mistakes.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use search_core::{Bounds, Budget, Outcome, Player};

use crate::valuation::{Analyst, Assessment, Cursor, Wording, Worth};
use crate::{Result, SignalGuard};

/// The least fall of an estimate that is a mistake. It is 15 points in a percentage of wins.
const MISTAKE: f64 = 0.3;
/// A loss within so many plies would have been found after a better move too, however poor that one's estimate.
const QUICK_LOSS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mistake {
    /// The move is proven to give a lower payoff than the best one.
    Proven,
    Estimated,
}

/// One move of the game.
pub(super) struct Ply {
    pub mover: Player,
    /// Whom the values are for: the mover, or for a roll the last player to have moved.
    pub seat: Player,
    pub played: String,
    pub best: Option<String>,
    pub before: Worth,
    pub after: Worth,
    pub mistake: Option<Mistake>,
}

pub(super) struct Review {
    pub wording: Wording,
    pub plies: Vec<Ply>,
    /// Whether Ctrl-C has left the earlier moves without values.
    pub is_interrupted: bool,
}

impl Review {
    /// Reviews the moves `played`, which `cursor` is at the end of. It works backwards, so that what the solver proves
    /// of the late positions helps with the earlier ones.
    pub(super) fn new(cursor: &mut dyn Cursor, played: &[usize], seed: u64) -> Result<Self> {
        let (signals, bar) = (SignalGuard::new(), progress_bar(played.len()));
        let mut analyst = Analyst::new(cursor, Budget::unlimited().stop_flag(signals.flag()), seed);
        let has_two_seats = analyst.has_two_seats();
        let mut later = if has_two_seats { analyst.assess(Player::FIRST)?.worth } else { Worth::UNKNOWN };
        let mut plies = Vec::new();
        for &index in played.iter().rev() {
            analyst.cursor.pop();
            let mover = analyst.cursor.turn().unwrap_or(Player::CHANCE);
            let seat = if mover == Player::CHANCE { Player::FIRST } else { mover };
            let judged = match signals.check() {
                Err(_) => None,
                Ok(()) if has_two_seats => Some(judge(&mut analyst, index, seat, for_seat(later, seat))?),
                Ok(()) => (mover != Player::CHANCE).then(|| judge_by_simulation(&mut analyst, index, mover)),
            };
            // A search that Ctrl-C has cut short gives no estimate worth showing.
            let Judged { before, after, mistake } = judged.filter(|_| signals.check().is_ok()).unwrap_or(Judged::NONE);
            later = for_seat(before.worth, seat);
            let (played, best) =
                (analyst.cursor.move_text(index), before.best.map(|best| analyst.cursor.move_text(best)));
            plies.push(Ply { mover, seat, played, best, before: before.worth, after, mistake });
            bar.inc(1);
        }
        plies.reverse();
        let wording = analyst.wording;
        if has_two_seats {
            carry_forwards(&mut plies);
        }
        Ok(Self { wording, plies, is_interrupted: signals.finish().is_err() })
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = (usize, &Ply)> {
        (1..).zip(&self.plies).filter(|(_, ply)| ply.mistake.is_some())
    }

    /// A sentence or two on a move.
    pub(super) fn verdict(&self, ply: &Ply) -> String {
        let best = ply.best.as_deref().unwrap_or("-");
        match ply.mistake {
            Some(Mistake::Proven) => format!("A mistake, proven. The best move is {best}."),
            Some(Mistake::Estimated) => {
                format!("Probably a mistake, by the estimates. The best move seems to be {best}.")
            }
            None if ply.mover == Player::CHANCE => "Luck, and nobody's choice.".into(),
            None if ply.best.is_none() => "Not reviewed.".into(),
            None if best == ply.played => "No better move was found.".into(),
            None => format!("No mistake was found, though {best} is preferred."),
        }
    }
}

fn progress_bar(plies: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("reviewing: {pos} of {len} plies in {elapsed} (Ctrl-C stops)");
    let bar = ProgressBar::new(plies as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.with_finish(ProgressFinish::AndClear)
}

/// Turns a worth to the first of two players into that to `seat`, or back.
pub(super) fn for_seat(worth: Worth, seat: Player) -> Worth {
    if seat == Player::FIRST { worth } else { -worth }
}

struct Judged {
    before: Assessment,
    after: Worth,
    mistake: Option<Mistake>,
}

impl Judged {
    const NONE: Self = Self { before: Assessment::UNKNOWN, after: Worth::UNKNOWN, mistake: None };
}

/// Judges the move `played`, which is known to be worth `after` to `seat`, in a game of two.
fn judge(analyst: &mut Analyst<'_>, played: usize, seat: Player, mut after: Worth) -> Result<Judged> {
    let (weights, is_roll) = (analyst.cursor.weights(), analyst.cursor.turn() == Some(Player::CHANCE));
    if weights.len() == 1 {
        let before = Assessment { worth: after.delayed(), best: (!is_roll).then_some(played) };
        return Ok(Judged { before, after, mistake: None });
    }
    let mut before = analyst.assess(seat)?;
    if is_roll {
        return Ok(Judged { before, after, mistake: None });
    }
    // The best move is worth at least what this one is.
    let secured = after.delayed().bounds.lower;
    let is_lost = before.worth.outcome() == Some(Outcome::Loss) && after.bounds.value().is_none();
    if after.outcome().is_some() && secured >= before.worth.bounds.lower && !is_lost && is_settled(before.worth, after)
    {
        before.best = Some(played);
    }
    before.worth.narrow(Bounds { lower: secured, ..Bounds::UNKNOWN });
    after.narrow(Bounds { upper: before.worth.bounds.without_distance().upper, ..Bounds::UNKNOWN });
    if before.best == Some(played) && before.worth.outcome().is_some() && after.outcome().is_none() {
        after.narrow(before.worth.bounds.without_distance());
    }

    let mut mistake = mistake_between(before.worth, after);
    if mistake == Some(Mistake::Estimated) && before.worth.outcome().is_none() {
        // Searches from different plies see different things, so a move that does better must be shown beside this one.
        let rival = match before.best.filter(|&best| best != played) {
            Some(best) => Some((best, analyst.assess_move(seat, best)?)),
            None => analyst
                .rank_in_parts(seat, 2, 1)?
                .iter()
                .find(|rival| rival.index != played)
                .map(|rival| (rival.index, rival.worth)),
        };
        mistake = rival.and_then(|(_, worth)| mistake_between(worth, after));
        if let Some((index, worth)) = rival.filter(|_| mistake.is_some()) {
            before.best = Some(index);
            before.worth.narrow(Bounds { lower: worth.bounds.lower, ..Bounds::UNKNOWN });
        }
    }
    Ok(Judged { before, after, mistake })
}

/// Whether no move can have a better outcome than the one that is worth `after`.
fn is_settled(before: Worth, after: Worth) -> bool {
    after.bounds.lower.outcome() >= before.bounds.upper.outcome()
}

/// Judges the move `played` against the search's choice, in a game that has not two seats.
fn judge_by_simulation(analyst: &mut Analyst<'_>, played: usize, mover: Player) -> Judged {
    let tried = analyst.simulate(mover);
    let before = tried.first().map_or(Assessment::UNKNOWN, |best| {
        // A move that ends the game proves nothing of the others, unless it wins.
        let is_proof = best.worth.outcome() == Some(Outcome::Win) || tried.len() == 1;
        Assessment { worth: if is_proof { best.worth } else { best.worth.unproven() }, best: Some(best.index) }
    });
    analyst.cursor.push(played);
    let ended = analyst.cursor.turn().is_none().then(|| analyst.finished(mover));
    analyst.cursor.pop();
    let own = tried.iter().find(|candidate| candidate.index == played);
    let after = ended.or(own.map(|own| own.worth)).unwrap_or(Worth::UNKNOWN);
    // A few simulations can differ by much through luck alone.
    let is_clear = tried.first().zip(own).is_some_and(|(best, own)| {
        let fall = best.worth.value().zip(after.value()).map_or(0.0, |(best, after)| best - after);
        best.index != played && fall >= 2.0 * best.error.hypot(own.error)
    });
    Judged { before, after, mistake: mistake_between(before.worth, after).filter(|_| is_clear) }
}

/// Whether a move worth `played` is a mistake where `best` can be had.
fn mistake_between(best: Worth, played: Worth) -> Option<Mistake> {
    if played.bounds.upper.payoff() < best.bounds.lower.payoff() {
        return Some(Mistake::Proven);
    }
    let is_quick_loss =
        played.outcome() == Some(Outcome::Loss) && played.plies().is_some_and(|plies| plies <= QUICK_LOSS);
    if is_quick_loss && best.outcome().is_none() {
        return Some(Mistake::Estimated);
    }
    // A move that is not proven to win may win all the same, as long as it seems to lead.
    let is_unproven_win = best.outcome() == Some(Outcome::Win) && played.outcome().is_none();
    let standard = if is_unproven_win { MISTAKE } else { best.value()? };
    (standard - played.value()? >= MISTAKE).then_some(Mistake::Estimated)
}

/// Passes on what is proven of each position to the next, and gives each roll's values for the player who led to it.
fn carry_forwards(plies: &mut [Ply]) {
    let (mut known, mut last_mover) = (Worth::UNKNOWN, Player::FIRST);
    for ply in plies {
        if ply.mover == Player::CHANCE {
            ply.seat = last_mover;
            (ply.before, ply.after) = (for_seat(ply.before, ply.seat), for_seat(ply.after, ply.seat));
        } else {
            ply.before.narrow(for_seat(known, ply.seat).bounds);
            ply.after.narrow(Bounds { upper: ply.before.bounds.without_distance().upper, ..Bounds::UNKNOWN });
            let revised = mistake_between(ply.before, ply.after).filter(|_| ply.best.as_ref() != Some(&ply.played));
            ply.mistake = if revised == Some(Mistake::Proven) { revised } else { ply.mistake.and(revised) };
            last_mover = ply.mover;
        }
        known = for_seat(ply.after, ply.seat);
    }
}
