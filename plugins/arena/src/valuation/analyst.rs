//! Valuing the positions and the moves at a cursor.

use std::cell::RefCell;

use search_core::solve::Aim;
use search_core::{Bounds, Budget, Outcome, Player, Random, Stop, Value};
use serde_json::{Map, Value as Json};

use super::{Cursor, Wording, Worth};
use crate::flags::Limits;
use crate::{Result, SearchInfo};

/// The most positions that are searched to value one roll. More outcomes than this are sampled.
const MAX_OUTCOMES: u64 = 64;
/// The most rolls and forced moves in a row that are played to reach a choice.
const MAX_STEPS: u32 = 16;
/// The positions of random play that show the scale of an evaluator, the plies between them, and the nodes for each.
const SCALE_SAMPLES: (usize, usize, u64) = (80, 3, 400);

/// A position's worth to some player, and the best move of whoever is to choose.
#[derive(Clone, Copy)]
pub(crate) struct Assessment {
    pub worth: Worth,
    pub best: Option<usize>,
}

impl Assessment {
    pub(crate) const UNKNOWN: Self = Self { worth: Worth::UNKNOWN, best: None };

    /// What this, the mover's assessment, proves of a move: that it is no better, and that the best one avoids a loss.
    fn of_move(self, index: usize) -> Worth {
        let Bounds { lower, upper } = self.worth.bounds.without_distance();
        let is_secured = self.best == Some(index) && lower.payoff() >= 0;
        Worth::proven(Bounds { lower: if is_secured { lower } else { Bounds::UNKNOWN.lower }, upper })
    }
}

/// A move, and its worth to the player who makes it. The distance counts the move itself.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub index: usize,
    pub worth: Worth,
    /// A bound on the standard error of an estimate that is a mean of simulations, and else 0.
    pub error: f64,
}

/// What is left for one of the positions among which the limits are divided.
#[derive(Clone, Copy)]
struct Share {
    /// The number of such parts in the whole.
    parts: u64,
    outcomes: u64,
    steps: u32,
}

impl Share {
    fn one_of(parts: usize) -> Self {
        Self { parts: parts as u64, outcomes: MAX_OUTCOMES, steps: MAX_STEPS }
    }
}

pub(crate) struct Analyst<'a> {
    pub cursor: &'a mut dyn Cursor,
    pub wording: Wording,
    /// Has no limit but Ctrl-C.
    unlimited: Budget<'a>,
    random: Random,
    /// A clear lead in the evaluator's units, once that has been measured.
    scale: Option<f64>,
}

impl<'a> Analyst<'a> {
    pub(crate) fn new(cursor: &'a mut dyn Cursor, unlimited: Budget<'a>, seed: u64) -> Self {
        Self { wording: cursor.wording(), cursor, unlimited, random: Random::new(seed), scale: None }
    }

    /// Whether one player's loss is the other's gain, so that a position has one value.
    pub(crate) fn has_two_seats(&self) -> bool {
        self.wording.seats.len() == 2
    }

    /// The position's worth to `who`, in a game of two.
    pub(crate) fn assess(&mut self, who: Player) -> Result<Assessment> {
        self.assess_within(who, Share::one_of(1))
    }

    /// The worth of a move to `mover`, whose turn it is.
    pub(crate) fn assess_move(&mut self, mover: Player, index: usize) -> Result<Worth> {
        if self.has_two_seats() {
            return Ok(self.after(mover, index, Share::one_of(1))?.delayed());
        }
        Ok(self.simulate(mover).iter().find(|tried| tried.index == index).map_or(Worth::UNKNOWN, |tried| tried.worth))
    }

    /// The best `count` moves of `mover`, in order, found within the limits.
    pub(crate) fn rank(&mut self, mover: Player, count: usize) -> Result<Vec<Candidate>> {
        let (mut left, mut searches) = (self.cursor.weights().len(), 1);
        while let Some(fewer) = survivors(left, count) {
            (left, searches) = (fewer, searches + 1);
        }
        self.rank_in_parts(mover, count, searches + left)
    }

    /// [`rank`](Self::rank), where one of so many `parts` of the limits goes to the position, one to each round that
    /// drops moves, and one to each move that is left.
    pub(crate) fn rank_in_parts(&mut self, mover: Player, count: usize, parts: usize) -> Result<Vec<Candidate>> {
        let best_first = |candidates: &mut [Candidate]| candidates.sort_by(|a, b| b.worth.compare(a.worth));
        if !self.has_two_seats() {
            let mut candidates = self.simulate(mover);
            best_first(&mut candidates);
            candidates.sort_by_key(|candidate| candidate.worth.value().is_none());
            candidates.truncate(count);
            return Ok(candidates);
        }
        let position = self.assess_within(mover, Share::one_of(parts))?;
        let favourite = position.best;
        let candidate = |index| Candidate { index, worth: position.of_move(index), error: 0.0 };
        let mut candidates: Vec<_> = (0..self.cursor.weights().len()).map(candidate).collect();
        candidates.sort_by_key(|candidate| Some(candidate.index) != favourite);
        loop {
            let kept = survivors(candidates.len(), count);
            let is_last = kept.is_none();
            let share = Share::one_of(if is_last { parts } else { parts * candidates.len() });
            for candidate in candidates.iter_mut().filter(|candidate| candidate.worth.bounds.value().is_none()) {
                let worth = self.after(mover, candidate.index, share)?.delayed();
                candidate.worth.narrow(worth.bounds);
                // After Ctrl-C a search is too short to replace an earlier one.
                if self.unlimited.start().poll().is_ok() {
                    candidate.worth.estimate = worth.estimate.or(candidate.worth.estimate);
                }
            }
            // The favourite wins ties, and is never dropped on a short look.
            candidates.sort_by_key(|candidate| Some(candidate.index) != favourite);
            best_first(&mut candidates[usize::from(!is_last && favourite.is_some())..]);
            candidates.truncate(kept.unwrap_or(count));
            if is_last {
                return Ok(candidates);
            }
        }
    }

    /// The moves of `mover` in a game that has not two seats, the search's choice first.
    pub(crate) fn simulate(&mut self, mover: Player) -> Vec<Candidate> {
        let mut candidates = self.cursor.simulate(&self.budget(1));
        let is_win = |candidate: &Candidate| candidate.worth.outcome() == Some(Outcome::Win);
        // A proven win ends the search, perhaps before it has looked at the other moves.
        let (is_cut_short, share) =
            (candidates.first().is_some_and(is_win), self.budget(candidates.len().max(1) as u64));
        for candidate in &mut candidates {
            self.cursor.push(candidate.index);
            match self.cursor.turn() {
                None => (candidate.worth, candidate.error) = (self.finished(mover).delayed(), 0.0),
                Some(next) if is_cut_short && next != Player::CHANCE && !is_win(candidate) => {
                    if let Some(reply) = self.cursor.simulate(&share).into_iter().next().filter(is_win) {
                        candidate.worth = if next == mover { reply.worth.delayed() } else { Worth::estimated(-1.0) };
                        candidate.error = 0.0;
                    }
                }
                Some(_) => {}
            }
            self.cursor.pop();
        }
        candidates
    }

    /// The worth of a finished game to `who`.
    pub(crate) fn finished(&self, who: Player) -> Worth {
        Worth::proven(Bounds::exactly(Value::new(self.cursor.payoff(who), 0)))
    }

    fn budget(&self, parts: u64) -> Budget<'a> {
        let Limits { time, nodes, depth } = self.cursor.limits();
        let time = time.map(|time| time / u32::try_from(parts).unwrap_or(u32::MAX));
        Limits { time, nodes: nodes.map(|nodes| nodes.div_ceil(parts)), depth }.apply(self.unlimited)
    }

    fn after(&mut self, who: Player, index: usize, share: Share) -> Result<Worth> {
        self.cursor.push(index);
        let assessed = self.assess_within(who, share);
        self.cursor.pop();
        assessed.map(|assessed| assessed.worth)
    }

    fn assess_within(&mut self, who: Player, share: Share) -> Result<Assessment> {
        let Some(mover) = self.cursor.turn() else { return Ok(Assessment { worth: self.finished(who), best: None }) };
        let (weights, further) = (self.cursor.weights(), Share { steps: share.steps.saturating_sub(1), ..share });
        match (mover == Player::CHANCE, share.steps > 0) {
            (true, true) => Ok(Assessment { worth: self.expectation(who, &weights, further)?, best: None }),
            (true, false) => Ok(Assessment::UNKNOWN),
            // A player does not think about a forced move, and so would give it no value.
            (false, true) if weights.len() == 1 => {
                Ok(Assessment { worth: self.after(who, 0, further)?.delayed(), best: Some(0) })
            }
            (false, _) => {
                let Assessment { worth, best } = self.choose(share.parts)?;
                Ok(Assessment { worth: if mover == who { worth } else { -worth }, best })
            }
        }
    }

    /// The weighted mean over the outcomes of a roll. Only what holds after every one of them is proven.
    fn expectation(&mut self, who: Player, weights: &[u32], share: Share) -> Result<Worth> {
        let mut outcomes: Vec<(usize, u32)> = weights.iter().copied().enumerate().filter(|&(_, w)| w > 0).collect();
        let is_sampled = outcomes.len() as u64 > share.outcomes;
        if is_sampled {
            outcomes =
                (0..share.outcomes).filter_map(|_| Some((pick_by_weight(weights, &mut self.random)?, 1))).collect();
        }
        let count = outcomes.len().max(1) as u64;
        let each = Share { parts: share.parts.saturating_mul(count), outcomes: share.outcomes / count, ..share };
        let (mut hull, mut sum, mut total) = (None::<Bounds>, 0.0, 0.0);
        for (index, weight) in outcomes {
            let worth = self.after(who, index, each)?;
            let Bounds { lower, upper } = hull.unwrap_or(worth.bounds);
            hull = Some(Bounds { lower: lower.min(worth.bounds.lower), upper: upper.max(worth.bounds.upper) });
            if let Some(value) = worth.value() {
                sum += value * f64::from(weight);
                total += f64::from(weight);
            }
        }
        let bounds = hull.filter(|_| !is_sampled).map_or(Bounds::UNKNOWN, Bounds::without_distance);
        Ok(Worth { bounds, estimate: (total > 0.0).then(|| sum / total) })
    }

    /// The worth to the mover. The solver has half of the limits. The rest goes to the margin and the distance if it
    /// finds the outcome, and else to the player.
    fn choose(&mut self, parts: u64) -> Result<Assessment> {
        let (largest, half) = (self.cursor.max_payoff().max(1), self.budget(parts.saturating_mul(2)));
        let mut found = Assessment { worth: Worth::proven(Bounds::with_payoffs(-largest..=largest)), best: None };
        let mut rest = self.budget(parts);
        for aim in [Aim::Outcome, Aim::Distance] {
            let Some(solution) = self.cursor.solve(aim, &half)? else { break };
            if solution.stopped == Some(Stop::Unsupported) {
                break;
            }
            if solution.stopped.is_none() || solution.bounds.lower > found.worth.bounds.lower {
                found.best = solution.best;
            }
            found.worth.narrow(solution.bounds);
            rest = half;
            if found.worth.outcome().is_none() {
                break;
            }
        }
        if found.worth.outcome().is_some() && found.best.is_some() {
            return Ok(found);
        }
        let (chosen, report) = self.search(rest)?;
        let reported = reported_bounds(&report);
        // The solver's move stands if it is proven to avoid a loss, and the player's is not proven to do better.
        let lower = found.worth.bounds.lower;
        if lower.payoff() < 0 || reported.lower > lower {
            found.best = chosen.or(found.best);
        }
        found.worth.narrow(reported);
        let number = |name| report.get(name).and_then(Json::as_f64);
        found.worth.estimate = match (number("expected"), number("estimate")) {
            (Some(payoff), _) => Some(payoff / f64::from(largest)),
            (None, Some(evaluation)) => Some((evaluation / self.scale()?).tanh()),
            (None, None) => number("reward").map(|reward| 2.0 * reward - 1.0),
        };
        Ok(found)
    }

    /// The player's move and its last report.
    fn search(&mut self, budget: Budget<'_>) -> Result<(Option<usize>, Map<String, Json>)> {
        let last = RefCell::new(Map::new());
        let keep = |info: SearchInfo<'_>| {
            last.replace(info.iter().map(|(name, value)| (name.to_string(), value.clone())).collect());
        };
        Ok((self.cursor.search(budget, &keep)?, last.take()))
    }

    /// An evaluator's units are its own, so a clear lead is measured: it is the evaluation that a fifth of the
    /// positions of random play exceed. The games are always the same ones, so that values can be compared.
    fn scale(&mut self) -> Result<f64> {
        if let Some(scale) = self.scale {
            return Ok(scale);
        }
        let (samples, spacing, nodes) = SCALE_SAMPLES;
        let (mut random, mut sizes, mut pushed) = (Random::new(0), Vec::new(), 0);
        for ply in 0..samples * spacing {
            // A long game is begun again, so that its late positions do not outweigh the rest.
            match pick_by_weight(&self.cursor.weights(), &mut random).filter(|_| ply % samples != 0) {
                Some(index) => self.cursor.push(index),
                None => self.cursor.push_start(),
            }
            pushed += 1;
            if ply % spacing == 0 && self.cursor.turn().is_some_and(|mover| mover != Player::CHANCE) {
                let (_, report) = self.search(self.unlimited.nodes(nodes))?;
                sizes.extend(report.get("estimate").and_then(Json::as_i64).map(i64::unsigned_abs));
            }
        }
        (0..pushed).for_each(|_| self.cursor.pop());
        sizes.sort_unstable();
        Ok(*self.scale.insert(sizes.get(sizes.len() * 4 / 5).map_or(1, |&size| size.max(1)) as f64))
    }
}

/// How many of `moves` a round keeps on the way to the best `count`, unless it is the last round.
fn survivors(moves: usize, count: usize) -> Option<usize> {
    (moves.saturating_sub(1) > count).then(|| (moves / 3).max(count + 1))
}

fn pick_by_weight(weights: &[u32], random: &mut Random) -> Option<usize> {
    let total = weights.iter().try_fold(0_u32, |total, &weight| total.checked_add(weight)).filter(|&sum| sum > 0)?;
    let (drawn, mut reached) = (random.below(total), 0);
    weights.iter().position(|weight| {
        reached += weight;
        drawn < reached
    })
}

/// What a player's report proves. The winner of one that gives a distance may have a quicker or a larger win.
pub(crate) fn reported_bounds(report: &Map<String, Json>) -> Bounds {
    let number = |name| report.get(name).and_then(Json::as_i64).and_then(|number| i32::try_from(number).ok());
    let (payoff, plies) = (number("payoff").map_or(1, i32::saturating_abs), number("plies"));
    let win =
        Bounds { lower: Value::new(payoff, plies.map_or(Value::MAX_PLIES, i32::unsigned_abs)), ..Bounds::UNKNOWN };
    match report.get("outcome").and_then(Json::as_str) {
        Some("win") => win,
        Some("loss") => -win,
        Some("draw") => Bounds::exactly(Value::DRAW),
        _ => Bounds::UNKNOWN,
    }
}
