//! The laws of a heuristic for the path searches.

use alloc::string::String;
use alloc::vec::Vec;

use super::require;
use crate::path::{Answer, Cost, Graph, Heuristic, PathFinder, Puzzle};
use crate::{Budget, Rules};

pub(super) fn is_admissible<R: Rules, G: Graph<Node = R::State, Move = R::Move>, H: Heuristic<G>>(
    graph: G,
    heuristic: H,
    nodes: u64,
    is_consistent: bool,
) -> impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> {
    let mut finder = PathFinder::hashed();
    let mut previous: Option<(R::State, H::Memo)> = None;
    move |rules, line, state| {
        require!(
            !graph.is_left_to_chance(state),
            "a heuristic is for the path searches, which refuse a game with chance"
        );
        // The memo is carried along the line, as in a search, so that faults in updating it show.
        let memo = match (previous.take(), line.last()) {
            (Some((parent, memo)), Some(&mv)) => heuristic.update(&memo, &parent, mv, state),
            _ => heuristic.memo(state),
        };
        let (estimate, anew) = (heuristic.estimate(&memo), heuristic.estimate(&heuristic.memo(state)));
        require!(estimate == anew, "the updated estimate is {estimate:?}, but from scratch it is {anew:?}");
        previous = Some((state.clone(), memo));

        let is_goal = |state: &R::State| Puzzle::new(rules).is_solved(state);
        let answer = finder.dijkstra(&graph, state.clone(), is_goal, &Budget::unlimited().nodes(nodes));
        if let Answer::Found(path) = answer {
            let cost = path.cost();
            require!(estimate.is_some(), "the estimate is `None`, but a goal can be reached for {cost}");
            let estimate = estimate.unwrap_or_default();
            require!(estimate <= cost, "the estimate is {estimate}, but a goal can be reached for {cost}");
        }
        if is_consistent { no_move_saves_more_than_it_costs(&graph, &heuristic, state) } else { Ok(()) }
    }
}

fn no_move_saves_more_than_it_costs<G: Graph<Move: core::fmt::Debug>, H: Heuristic<G>>(
    graph: &G,
    heuristic: &H,
    node: &G::Node,
) -> Result<(), String> {
    let estimate = |node: &G::Node| heuristic.estimate(&heuristic.memo(node));
    let (here, mut edges) = (estimate(node), Vec::new());
    graph.each_edge(node, |mv, next, cost| edges.push((mv, estimate(&next), cost)));
    for (mv, there, cost) in edges {
        let [before, after] = [here, there].map(|estimate| estimate.unwrap_or(Cost::MAX));
        let holds = before <= after.saturating_add(cost);
        require!(holds, "{mv:?} costs {cost}, but takes the estimate from {here:?} to {there:?}");
    }
    Ok(())
}
