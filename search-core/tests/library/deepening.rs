//! IDA* and iterative-deepening depth-first search, against Bellman-Ford.

use proptest::prelude::*;
use search_core::hash::hash_of;
use search_core::path::{Answer, Cost, Graph, IdaStar, Path, PathFinder};
use search_core::{Budget, Stop};

use crate::graphs::{EdgeList, graphs, seeded};
use crate::path::{bellman_ford, line, walked};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_variant_finds_the_least_cost_or_proves_that_there_is_none(graph in graphs(9), seed: u64, bytes in 0..600_usize) {
        let goals = [0, seed as usize % graph.nodes];
        let (exact, is_goal) = (bellman_ford(&graph, &goals), |node: &usize| goals.contains(node));
        // Admissible, far from consistent, and silent about dead ends.
        let erratic = |&node: &usize| Some(hash_of(&(seed, node)) % (exact[node].unwrap_or(9) + 1));
        let (mut plain, mut small, mut large) = (IdaStar::new(), IdaStar::with_table(bytes), IdaStar::with_table(1 << 16));
        let budget = Budget::unlimited();
        for (start, &cost) in exact.iter().enumerate() {
            for answer in [
                plain.iddfs(&graph, start, is_goal, &budget),
                plain.search(&graph, start, is_goal, &erratic, &budget),
                plain.search(&graph, start, is_goal, &|&node: &usize| exact[node], &budget),
                small.search(&graph, start, is_goal, &erratic, &budget),
                large.iddfs(&graph, start, is_goal, &budget),
                large.search(&graph, start, is_goal, &erratic, &budget),
            ] {
                prop_assert_eq!(walked(&graph, start, &goals, &answer), cost);
            }
            prop_assert!(cost.is_none_or(|cost| large.statistics().lower_bound == cost));
        }
    }

    #[test]
    fn move_pruning_loses_no_cheapest_path(graph in graphs(9), seed: u64, bytes in 0..600_usize) {
        let pruned = Pruned { graph: &graph, costs_to: (0..graph.nodes).map(|node| bellman_ford(&graph, &[node])).collect() };
        let (exact, is_goal, budget) = (&pruned.costs_to[0], |&node: &usize| node == 0, Budget::unlimited());
        let erratic = |&node: &usize| Some(hash_of(&(seed, node)) % (exact[node].unwrap_or(9) + 1));
        let mut finder = PathFinder::hashed();
        for (start, &least) in exact.iter().enumerate() {
            for answer in [
                finder.a_star(&pruned, start, is_goal, erratic, &budget),
                IdaStar::new().search(&pruned, start, is_goal, &erratic, &budget),
                IdaStar::with_table(bytes).search(&pruned, start, is_goal, &erratic, &budget),
            ] {
                prop_assert_eq!(walked(&graph, start, &[0], &answer), least);
            }
            let answer = finder.weighted_a_star(&pruned, start, is_goal, erratic, 200, &budget);
            let cost = walked(&graph, start, &[0], &answer);
            prop_assert!(least <= cost && cost <= least.map(|least| 2 * least));
        }
    }

    #[test]
    fn a_stopped_search_proves_only_what_is_true(graph in graphs(12), nodes in 0..60_u64, depth in 0..8_u32, bytes in 0..900_usize) {
        let mut search = IdaStar::with_table(bytes);
        for (start, cost) in bellman_ford(&graph, &[0]).into_iter().enumerate() {
            let answer = search.iddfs(&graph, start, |&node| node == 0, &Budget::unlimited().nodes(nodes).depth(depth));
            prop_assert!(search.statistics().nodes <= nodes);
            prop_assert!(cost.is_none_or(|cost| search.statistics().lower_bound <= cost));
            if !matches!(answer, Answer::Stopped(Stop::Nodes | Stop::Depth)) {
                prop_assert_eq!(walked(&graph, start, &[0], &answer), cost);
                prop_assert!(answer.path().is_none_or(|path| path.moves().len() <= depth as usize));
            }
        }
    }
}

/// A graph that leaves out every edge that it may.
struct Pruned<'a> {
    graph: &'a EdgeList,
    /// The least costs, by destination and then by source.
    costs_to: Vec<Vec<Option<Cost>>>,
}

impl Graph for Pruned<'_> {
    type Node = usize;
    type Move = usize;

    fn each_edge(&self, node: &usize, visit: impl FnMut(usize, usize, Cost)) {
        self.graph.each_edge(node, visit);
    }

    fn each_edge_after(&self, &parent: &usize, &node: &usize, mut visit: impl FnMut(usize, usize, Cost)) {
        let arrivals = self.graph.edges.iter().filter(|edge| (edge.0, edge.1) == (parent, node));
        let arrival = arrivals.map(|edge| edge.2).min();
        self.graph.each_edge(&node, |mv, next, cost| {
            if parent == node || self.costs_to[next][parent] == arrival.map(|arrival| arrival + cost) {
                visit(mv, next, cost);
            }
        });
    }
}

/// A corridor of `.0` moves, and then a binary tree without end. Each edge has a cost of its own.
struct Funnel(u32);

impl Graph for Funnel {
    /// The depth, and the turns taken.
    type Node = (u32, u64);
    type Move = ();

    fn each_edge(&self, &(depth, turns): &(u32, u64), mut visit: impl FnMut((), (u32, u64), Cost)) {
        for turn in 0..if depth < self.0 { 1 } else { 2 } {
            let next = (depth + 1, turns << 1 | turn);
            visit((), next, 1_000_000 + hash_of(&next) % 1_000_000);
        }
    }
}

#[test]
fn weighted_edges_do_not_take_an_iteration_for_each_cost() {
    for (corridor, tree) in [(0, 12), (2_000, 0), (2_000, 12)] {
        let (graph, is_goal) = (Funnel(corridor), |&node: &(u32, u64)| node == (corridor + tree, 0));
        let (mut finder, mut search) = (PathFinder::hashed(), IdaStar::new());
        let expected = finder.dijkstra(&graph, (0, 0), is_goal, &Budget::unlimited());
        // The textbook thresholds would take half the square of these nodes.
        let budget = Budget::unlimited().nodes(60 * finder.statistics().nodes);
        assert_eq!(search.iddfs(&graph, (0, 0), is_goal, &budget), expected);
    }
}

#[test]
fn a_table_that_holds_the_graph_proves_at_once_that_there_is_no_path() {
    let edges = (0..40).flat_map(|from| (0..40).map(move |to| (from, to, 1))).collect();
    let (graph, budget) = (EdgeList { nodes: 41, edges, symmetric: true }, Budget::unlimited().nodes(5_000));
    assert_eq!(IdaStar::with_table(1 << 16).iddfs(&graph, 0, |&node| node == 40, &budget), Answer::Unreachable);
    assert_eq!(IdaStar::new().iddfs(&graph, 0, |&node| node == 40, &budget), Answer::Stopped(Stop::Nodes));
}

#[test]
fn cheap_cycles_are_not_followed_up_to_a_distant_threshold() {
    let clique = (0..4).flat_map(|from| (0..4).map(move |to| (from, to, 1)));
    let graph = EdgeList { nodes: 6, edges: clique.chain([(0, 4, 1_000_000)]).collect(), symmetric: false };
    let search = |goal| IdaStar::new().iddfs(&graph, 0, |&node| node == goal, &Budget::unlimited().nodes(1_000));
    assert_eq!((search(4).path().map(Path::cost), search(5)), (Some(1_000_000), Answer::Unreachable));
}

#[test]
fn the_last_move_is_never_undone() {
    let mut graph = line(&[1; 30]);
    graph.edges.extend((0..30).map(|node| (node + 1, node, 1)));
    let mut search = IdaStar::new();
    let answer = search.iddfs(&graph, 0, |&node| node == 30, &Budget::unlimited().nodes(200));
    assert_eq!(answer.path().map(Path::cost), Some(30));
}

#[test]
fn costs_and_stacks_that_do_not_fit_are_reported() {
    let (graph, budget) = (line(&[Cost::MAX - 1, 5]), Budget::unlimited());
    let search = |goal| IdaStar::new().iddfs(&graph, 0, |&node| node == goal, &budget);
    assert_eq!((search(1).path().map(Path::cost), search(2)), (Some(Cost::MAX - 1), Answer::Overflow));
    let answer = IdaStar::new().with_memory(1 << 10).iddfs(&line(&[1; 100]), 0, |&node| node == 100, &budget);
    assert_eq!(answer, Answer::Stopped(Stop::Memory));
}
