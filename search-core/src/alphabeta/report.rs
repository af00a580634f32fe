//! What a search found.

use super::Score;
use super::score::terminal_value;
use crate::{Line, Rules, Stop};

/// The result of the deepest search that was finished, and the work done in all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<M> {
    /// The move to play. Only a finished game and a turn of chance have none.
    pub best: Option<M>,
    /// The position's worth to the [side to move](Rules::side_to_move).
    pub score: Score,
    /// The deepest search finished, in plies. At 0, `best` is only a legal move that looks promising.
    pub depth: u32,
    /// The principal variation: the expected play, from `best` on, up to the first turn of chance.
    #[doc(alias("PV", "principal variation"))]
    pub line: Line<M>,
    /// Positions visited, on all threads. These are what the budget counts.
    pub nodes: u64,
    /// Probes of the transposition table.
    pub probes: u64,
    /// Probes that found their position.
    pub hits: u64,
    /// What ended the search; `None` if it is still running, or if going deeper could not change the move.
    pub stopped: Option<Stop>,
}

impl<M: Copy> Report<M> {
    pub(super) fn unsearched(best: Option<M>, score: Score) -> Self {
        Self { best, score, depth: 0, line: best.into_iter().collect(), nodes: 0, probes: 0, hits: 0, stopped: None }
    }

    pub(super) fn of_finished<R: Rules<Move = M>>(rules: &R, state: &R::State) -> Self {
        let payoff = rules.payoff(state, rules.side_to_move(state));
        Self::unsearched(None, Score::from_value(terminal_value(payoff, 0), true))
    }

    /// The share of [`probes`](Self::probes) that were [`hits`](Self::hits), from 0 to 1.
    pub fn hit_rate(&self) -> f64 {
        self.hits as f64 / self.probes.max(1) as f64
    }
}
