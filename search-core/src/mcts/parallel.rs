//! Root parallelisation (Chaslot, Winands and van den Herik, 2008): a tree on each thread, merged at the root.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::search::with_default_nodes;
use super::{Decision, Guide, Mcts, MoveStatistics, Proven};
use crate::threads::{may_start, scope, thread_count, with_time_left};
use crate::{Budget, Player, Probe, Rules, Stop};

/// Runs each of `searches` on a thread of its own, and chooses a move from the sum of their statistics.
///
/// Give them different [seeds](Mcts::with_seed). They share the budget's nodes and nothing else, so under a node budget
/// the answer is as repeatable as that of one. Only the first reports progress. A search whose thread the
/// system refuses is left out. So, against a clock, are those beyond one for each processor.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::mcts::search_parallel;
/// use search_core::{Budget, Mcts, Rules};
///
/// let mut searches = [Mcts::new(RaceToTen, 1 << 16)?.with_seed(1), Mcts::new(RaceToTen, 1 << 16)?.with_seed(2)];
/// let decision = search_parallel(&mut searches, &RaceToTen.start(), &Budget::unlimited().nodes(10_000));
/// assert_eq!(decision.best, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// If `searches` is empty, or the game panics.
#[doc(alias("root parallelization", "threads"))]
pub fn search_parallel<R, G>(
    searches: &mut [Mcts<R, G, impl Probe<R> + Send>],
    state: &R::State,
    budget: &Budget<'_>,
) -> Decision<R::Move>
where
    R: Rules<State: Send + Sync, Move: Send> + Send,
    G: Guide<R> + Send,
{
    let (meter, budget) = (&budget.start(), with_default_nodes(budget));
    let count = thread_count(searches.len(), budget.time_limit().is_some());
    let (searches, count) = (&mut searches[..count], count as u64);
    let share = |index: u64| {
        let own = with_time_left(if index == 0 { budget } else { budget.start().rest() }, meter);
        budget.node_limit().map_or(own, |nodes| own.nodes(nodes / count + u64::from(index < nodes % count)))
    };
    let (first, others) = searches.split_first_mut().expect("there is at least one search");
    let mut rest = alloc::vec![None; others.len()];
    let helpers = others.iter_mut().zip(&mut rest).zip(1..);
    let mut decision = scope(None, |spawn| {
        for ((search, decision), index) in helpers.take_while(|_| may_start(meter)) {
            if !spawn(Box::new(move || *decision = Some(search.search(state, &share(index))))) {
                break;
            }
        }
        first.search(state, &share(0))
    });

    let mover = first.rules.side_to_move(state);
    let mut moves: Vec<MoveStatistics<R::Move>> = first.root_moves().collect();
    for (search, other) in others.iter().zip(rest.into_iter().flatten()) {
        decision.nodes += other.nodes;
        decision.reused += other.reused;
        decision.proven = decision.proven.or(other.proven);
        let is_fault = |stop: &Stop| matches!(stop, Stop::Tablebase | Stop::Unsupported);
        let fault = [decision.stopped, other.stopped].into_iter().flatten().find(is_fault);
        decision.stopped = fault.or(decision.stopped.or(other.stopped).filter(|_| decision.proven.is_none()));
        for found in search.root_moves() {
            match moves.iter_mut().find(|known| known.mv == found.mv) {
                Some(known) => known.merge(&found),
                None => moves.push(found),
            }
        }
    }
    if first.rules.turn(state) == Some(Player::CHANCE) {
        let average = MoveStatistics::average(moves.into_iter(), mover);
        return Decision { reward: decision.proven.map_or(average, |proven| proven.reward(mover)), ..decision };
    }
    if decision.proven == Some(Proven::Draw) {
        moves.retain(|choice| choice.proven == decision.proven);
    }
    if let Some(best) = MoveStatistics::best(moves.into_iter(), mover, first.rules.players()) {
        decision.best = Some(best.mv);
        decision.reward = decision.proven.map_or(best.expected(mover), |proven| proven.reward(mover));
    }
    decision
}
