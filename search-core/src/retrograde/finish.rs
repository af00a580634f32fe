//! Playing a won game to its end from a tablebase that has no distances.

use core::fmt;

use super::Probe;
use super::proof_graph::{Goal, ProofGraph, keeps};
use crate::hash::Map;
use crate::{Budget, OutOfMemory, Rules, Stop};

/// Finishes won games from a tablebase of outcomes (WDL), whose winning moves may lead round in circles.
///
/// [`prove`](Self::prove) searches the winning moves alone for a strategy that forces progress: the end of the game, or
/// an earlier [tier](Probe::tier). It keeps its work from move to move, and follows a strategy once it has one. Until
/// then [`keep_win`](Self::keep_win) takes the winning moves of a position in turn.
///
/// A player who takes the move of `prove`, or else that of `keep_win`, never gives up the win, and ends the game against
/// any defence and at any budget, if positions are finite in number and repetition is no draw. The win need not be the
/// fastest, and only a strategy bounds its length.
///
/// ```
/// # use search_core::doctest::{RaceToTen, RaceToTenIndex};
/// use search_core::retrograde::{Builder, Finisher, InMemory, Plain, Tablebase};
/// use search_core::{Budget, Rules};
///
/// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
/// Builder::new(&game, &Plain::new(&game)).build(&mut files, &Budget::unlimited())?;
/// let (outcomes, state) = (Tablebase::open(game, &files)?, RaceToTen.start());
///
/// let mut finisher = Finisher::new(1 << 20);
/// let chosen = match finisher.prove(&RaceToTen, &outcomes, &state, &Budget::unlimited().nodes(1000))? {
///     None => finisher.keep_win(&RaceToTen, &outcomes, &state, None)?,
///     proven => proven,
/// };
/// assert_eq!(chosen, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "progress", alias = "bitbase")]
pub struct Finisher<R: Rules> {
    to_end: ProofGraph<R>,
    to_earlier_tier: ProofGraph<R>,
    /// How often `keep_win` has moved to each position.
    visits: Map<R::State, u32>,
}

impl<R: Rules> fmt::Debug for Finisher<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finisher").finish_non_exhaustive()
    }
}

impl<R: Rules> Finisher<R> {
    /// A finisher whose search grows to at most `memory` bytes, beside what positions hold on the heap.
    pub fn new(memory: usize) -> Self {
        let (to_end, to_earlier_tier) = (ProofGraph::new(memory / 4), ProofGraph::new(memory / 4 * 3));
        Self { to_end, to_earlier_tier, visits: Map::default() }
    }

    /// Forgets everything, as before a new game or another tablebase.
    pub fn clear(&mut self) {
        self.to_end.clear();
        self.to_earlier_tier.clear();
        self.visits.clear();
    }

    /// A move of a strategy that forces progress. `None` if `tablebase` has no win for the mover, or if the budget or the
    /// memory ran out first. A node is a position that the search enters; a depth limit is ignored.
    ///
    /// # Errors
    /// Those of [`Probe::bounds`].
    pub fn prove(
        &mut self,
        rules: &R,
        tablebase: &impl Probe<R>,
        state: &R::State,
        budget: &Budget<'_>,
    ) -> Result<Option<R::Move>, Stop> {
        let Some(goal) = Goal::of(rules, tablebase, state)? else { return Ok(None) };
        let mut meter = budget.start();
        let Some(tier) = tablebase.tier(state) else {
            // With no tiers to tell apart, the end is the only goal, and gets the larger graph.
            return self.to_earlier_tier.prove(rules, tablebase, goal, state, &mut meter);
        };
        // The end is tried first, or the winner would give up pieces where a short win is at hand.
        let share = budget.nodes(budget.node_limit().map_or(u64::MAX, |nodes| nodes / 4));
        let mut first = budget.time_limit().map_or(share, |(time, clock)| share.time(time / 4, clock)).start();
        if let Some(mv) = self.to_end.prove(rules, tablebase, goal, state, &mut first)? {
            return Ok(Some(mv));
        }
        meter.add(first.nodes());
        self.to_earlier_tier.prove(rules, tablebase, Goal { tiers_before: tier, ..goal }, state, &mut meter)
    }

    /// The winning move whose position this method has chosen least often, and among those `preferred`, such as another
    /// search's choice. `None` if `tablebase` has no win for the mover.
    ///
    /// A position that keeps coming back thus has each of its winning moves played, the fastest among them.
    ///
    /// # Errors
    /// Those of [`Probe::bounds`].
    pub fn keep_win(
        &mut self,
        rules: &R,
        tablebase: &impl Probe<R>,
        state: &R::State,
        preferred: Option<R::Move>,
    ) -> Result<Option<R::Move>, Stop> {
        let Some(goal) = Goal::of(rules, tablebase, state)? else { return Ok(None) };
        let mut best = None;
        for mv in rules.moves(state) {
            if keeps(rules, tablebase, goal, state, mv)? {
                let next = rules.after(state, mv);
                let visits = self.visits.get(&next).copied().unwrap_or(0);
                let rank = (rules.turn(&next).is_some(), visits, Some(mv) != preferred, rules.count_moves(&next));
                best = best.filter(|&(least, _)| least <= rank).or(Some((rank, mv)));
            }
        }
        let Some((_, mv)) = best else { return Ok(None) };
        self.visits.try_reserve(1).map_err(OutOfMemory::from)?;
        let visits = self.visits.entry(rules.after(state, mv)).or_insert(0);
        *visits = visits.saturating_add(1);
        Ok(Some(mv))
    }
}
