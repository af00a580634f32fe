//! Plain minimax and expectimax, with no pruning, transposition table or move ordering.

use super::scale::Scale;
use super::score::{INFINITY, estimate, is_decided};
use super::{Evaluator, MAX_DEPTH, Report, Score};
use crate::chance::total_weight;
use crate::rules::nth_move;
use crate::{Budget, Meter, Player, Rules, Stop};

/// Searches every line to depth 1, 2 and so on until the budget ends or no line is left unfinished.
///
/// It is written to be obviously right, as a test oracle and a baseline opponent. The report's line holds one move.
/// In a game with [chance](super#chance) it is expectimax.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::alphabeta::{Indifferent, Score, minimax};
/// use search_core::{Budget, Rules};
///
/// let report = minimax(&RaceToTen, &Indifferent, &RaceToTen.start(), &Budget::unlimited());
/// assert_eq!((report.best, report.score), (Some(2), Score::Win { payoff: 1, plies: 5 }));
/// ```
#[doc(alias("expectimax"))]
pub fn minimax<R: Rules, E: Evaluator<R>>(
    rules: &R,
    evaluator: &E,
    state: &R::State,
    budget: &Budget<'_>,
) -> Report<R::Move> {
    let Some(mover) = rules.turn(state) else { return Report::of_finished(rules, state) };
    let first = nth_move(rules, state, 0).filter(|_| mover != Player::CHANCE);
    let mut report = Report::unsearched(first, Score::Estimate(0));
    if rules.players() != 2 {
        return Report { stopped: Some(Stop::Unsupported), ..report };
    }
    let (root, scale) =
        (if mover == Player::CHANCE { rules.side_to_move(state) } else { mover }, Scale::of(rules, evaluator));
    let mut search = Search { rules, evaluator, root, scale, meter: budget.start(), used_estimate: false };
    let mut stopped = Some(Stop::Depth);
    for depth in 1..=budget.depth_limit().unwrap_or(MAX_DEPTH).min(MAX_DEPTH) {
        search.used_estimate = false;
        match search.value(state, depth, 0) {
            Ok((value, best)) => {
                report = Report { depth, ..Report::unsearched(best, scale.score(value, !search.used_estimate)) };
            }
            Err(stop) => {
                stopped = Some(stop);
                break;
            }
        }
        if !search.used_estimate {
            stopped = None;
            break;
        }
    }
    Report { nodes: search.meter.nodes(), stopped, ..report }
}

/// [`minimax`] with its rules and evaluator, as a value that implements [`ChooseMove`](crate::ChooseMove).
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::alphabeta::{Indifferent, Minimax};
/// use search_core::{Budget, ChooseMove, Rules};
///
/// let mut baseline = Minimax::new(RaceToTen, Indifferent);
/// assert_eq!(baseline.choose(&RaceToTen.start(), &Budget::unlimited().depth(5)).best, Some(2));
/// ```
#[derive(Clone, Debug)]
pub struct Minimax<R, E> {
    rules: R,
    evaluator: E,
}

impl<R: Rules, E: Evaluator<R>> Minimax<R, E> {
    /// A search of `rules` that scores its leaves with `evaluator`.
    pub fn new(rules: R, evaluator: E) -> Self {
        Self { rules, evaluator }
    }

    /// The game that it plays.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// Runs [`minimax`].
    pub fn search(&self, state: &R::State, budget: &Budget<'_>) -> Report<R::Move> {
        minimax(&self.rules, &self.evaluator, state, budget)
    }
}

struct Search<'a, R, E> {
    rules: &'a R,
    evaluator: &'a E,
    root: Player,
    scale: Scale,
    meter: Meter<'a>,
    used_estimate: bool,
}

impl<R: Rules, E: Evaluator<R>> Search<'_, R, E> {
    /// The value for the root's player, and the move that leads to it.
    fn value(&mut self, state: &R::State, depth: u32, ply: usize) -> Result<(i32, Option<R::Move>), Stop> {
        self.meter.tick()?;
        let Some(mover) = self.rules.turn(state) else {
            return Ok((self.scale.ending(self.rules.payoff(state, self.root), ply)?, None));
        };
        if depth == 0 {
            self.used_estimate = true;
            return Ok((self.scale.evaluation(self.evaluator.evaluate(self.rules, state, self.root)), None));
        }
        if mover == Player::CHANCE {
            return Ok((self.mean(state, depth, ply)?, None));
        }
        let sign = if mover == self.root { 1 } else { -1 };
        let mut best = (-sign * INFINITY, None);
        for mv in self.rules.moves(state) {
            let (value, _) = self.value(&self.rules.after(state, mv), depth - 1, ply + 1)?;
            if sign * value > sign * best.0 {
                best = (value, Some(mv));
            }
        }
        Ok(best)
    }

    /// The value of a chance position: the rounded mean of its outcomes, or the slowest if one side wins after all.
    fn mean(&mut self, state: &R::State, depth: u32, ply: usize) -> Result<i32, Stop> {
        if !self.rules.has_chance() {
            return Err(Stop::Unsupported);
        }
        let total = i64::from(total_weight(self.rules, state)?);
        let (mut sum, mut lowest, mut highest) = (0, INFINITY, -INFINITY);
        for outcome in self.rules.moves(state) {
            let weight = self.rules.chance_weight(state, outcome);
            if weight > 0 {
                let (value, _) = self.value(&self.rules.after(state, outcome), depth - 1, ply + 1)?;
                sum += i64::from(weight) * i64::from(estimate(value));
                (lowest, highest) = (lowest.min(value), highest.max(value));
            }
        }
        Ok(match (is_decided(lowest) && lowest > 0, is_decided(highest) && highest < 0) {
            (true, _) => lowest,
            (_, true) => highest,
            _ => (sum + total / 2).div_euclid(total) as i32,
        })
    }
}
