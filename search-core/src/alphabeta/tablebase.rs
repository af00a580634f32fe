//! Probing a tablebase, at the root and inside the search.

use super::score::{MAX_ESTIMATE, tablebase_value};
use super::search::Search;
use super::{Evaluator, Report, Score};
use crate::hash::mix;
use crate::retrograde::{bounds_after, probe_root};
use crate::solution::Solution;
use crate::{Player, Probe, Rules, Stop};

impl<R: Rules, E: Evaluator<R>, T: Probe<R>, const SLICED: bool> Search<'_, '_, R, E, T, SLICED> {
    /// The tablebase's value of a position at `ply`, for `mover`, if it ends the line.
    #[inline(always)]
    pub(super) fn probe_tablebase(&self, state: &R::State, mover: Player, ply: usize) -> Result<Option<i32>, Stop> {
        let bounds = self.shared.tablebase.bounds(state)?;
        let as_at_root = if mover == self.root { self.root_payoff } else { -self.root_payoff };
        let is_informative = bounds.value().is_some() || bounds.payoff() != Some(as_at_root);
        Ok(tablebase_value(bounds, ply).filter(|_| is_informative))
    }

    /// An evaluation for the root's player. If the tablebase gives the root a win or a loss, it is moved well to that
    /// side of a draw.
    #[inline(always)]
    pub(super) fn shift_to_known_result(&self, value: i32) -> i32 {
        if self.shared.tablebase.is_empty() || self.root_payoff == 0 {
            return value;
        }
        value.clamp(-MAX_ESTIMATE / 4, MAX_ESTIMATE / 4) + self.root_payoff * (MAX_ESTIMATE / 2)
    }

    /// Reports the tablebase's answer for the root, if it has one, and says whether that ends the search.
    ///
    /// A win or a loss without a distance (WDL) does not: moves that keep it may cycle for ever. The search then looks
    /// for the end of the game among the positions with that same result.
    pub(super) fn answer_from_tablebase(
        &mut self,
        state: &R::State,
        report: &mut Report<R::Move>,
    ) -> Result<bool, Stop> {
        let (rules, tablebase) = (&self.shared.rules, &self.shared.tablebase);
        let Some(Solution { bounds, best, .. }) = probe_root(rules, tablebase, state)? else { return Ok(false) };
        *report = Report { depth: 1, ..Report::unsearched(best, Score::of_proven(bounds)) };
        if bounds.value().is_some() || rules.max_payoff() != 1 {
            return Ok(true);
        }
        self.root_payoff = bounds.lower.payoff();
        // These values must not mix with those of an ordinary search in the transposition table.
        self.salt = mix(self.salt ^ self.root_payoff as u64);
        Ok(false)
    }

    /// Whether a root move keeps what the tablebase has proven. A repetition scores as a draw does, so the search
    /// alone cannot be relied on for that.
    pub(super) fn keeps_result(&self, state: &R::State, mv: R::Move) -> Result<bool, Stop> {
        let (rules, tablebase) = (&self.shared.rules, &self.shared.tablebase);
        Ok(self.root_payoff <= 0 || bounds_after(rules, tablebase, state, mv)?.lower.payoff() > 0)
    }
}
