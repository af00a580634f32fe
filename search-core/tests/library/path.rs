//! A*, Dijkstra's algorithm and the heuristic builders, against Bellman-Ford.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use search_core::hash::hash_of;
use search_core::path::{
    Answer, Cost, DistanceError, Distances, Graph, IndexedRules, Landmarks, Overlay, OverlayMove, OverlayNode, Path,
    PathFinder, Puzzle,
};
use search_core::{Budget, Player, Rules, Stop};

use crate::graphs::{EdgeList, graphs, seeded};

type Heuristic<'a> = dyn Fn(&usize) -> Option<Cost> + 'a;

pub(crate) fn bellman_ford(graph: &EdgeList, goals: &[usize]) -> Vec<Option<Cost>> {
    let mut best: Vec<Option<Cost>> = (0..graph.nodes).map(|node| goals.contains(&node).then_some(0)).collect();
    for _ in 0..graph.nodes {
        for &(from, to, cost) in &graph.edges {
            best[from] = best[from].into_iter().chain(best[to].map(|rest| rest + cost)).min();
        }
    }
    best
}

/// The cost of the path, after walking it; `None` if there is no path.
pub(crate) fn walked(graph: &EdgeList, start: usize, goals: &[usize], answer: &Answer<usize>) -> Option<Cost> {
    let Answer::Found(path) = answer else {
        assert_eq!(answer, &Answer::Unreachable);
        return None;
    };
    let (end, cost) = path.moves().iter().fold((start, 0), |(node, total), &mv| {
        let (from, to, cost) = graph.edges[mv];
        assert_eq!(from, node);
        (to, total + cost)
    });
    assert!(goals.contains(&end));
    assert_eq!(cost, path.cost());
    Some(cost)
}

/// `None` stands for an infinite estimate.
fn is_consistent(graph: &EdgeList, goal: usize, estimate: impl Fn(&usize) -> Option<Cost>) -> bool {
    let holds = |&(from, to, cost): &(usize, usize, Cost)| {
        estimate(&to).is_none_or(|rest| estimate(&from).is_some_and(|here| here <= cost + rest))
    };
    estimate(&goal) == Some(0) && graph.edges.iter().all(holds)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_star_equals_dijkstra_and_bellman_ford(graph in graphs(24), seed: u64) {
        let goals = [0, seed as usize % graph.nodes];
        let exact = bellman_ford(&graph, &goals);
        let is_goal = |node: &usize| goals.contains(node);
        // Admissible, but far from consistent, so nodes have to be opened again.
        let erratic = |&node: &usize| exact[node].map(|cost| hash_of(&(seed, node)) % (cost + 1));
        let (mut dense, mut hashed, budget) = (PathFinder::dense(), PathFinder::hashed(), Budget::unlimited());
        for (start, &cost) in exact.iter().enumerate() {
            for answer in [
                dense.dijkstra(&graph, start, is_goal, &budget),
                hashed.dijkstra(&graph, start, is_goal, &budget),
                dense.a_star(&graph, start, is_goal, erratic, &budget),
                hashed.a_star(&graph, start, is_goal, erratic, &budget),
            ] {
                prop_assert_eq!(walked(&graph, start, &goals, &answer), cost);
            }
            let wild = dense.a_star(&graph, start, is_goal, |node| Some(hash_of(node) >> 8), &budget);
            prop_assert_eq!(walked(&graph, start, &goals, &wild).is_some(), cost.is_some());
        }
    }

    #[test]
    fn weighted_a_star_keeps_its_bounds(graph in graphs(24), seed: u64, percent in 0..400_u32, nodes in 0..20_u64) {
        let exact = bellman_ford(&graph, &[0]);
        let erratic = |&node: &usize| exact[node].map(|cost| cost - hash_of(&(seed, node)) % (cost / 2 + 1));
        let (mut finder, is_goal) = (PathFinder::dense(), |&node: &usize| node == 0);
        for (start, &least) in exact.iter().enumerate() {
            let answer = finder.weighted_a_star(&graph, start, is_goal, erratic, percent, &Budget::unlimited());
            let cost = walked(&graph, start, &[0], &answer);
            prop_assert_eq!(cost.is_some(), least.is_some());
            let (Some(cost), Some(least)) = (cost, least) else { continue };
            let bound = finder.statistics().lower_bound;
            prop_assert!(bound <= least);
            prop_assert!(u128::from(cost) * 100 <= u128::from(bound) * u128::from(percent.max(100)));
            finder.weighted_a_star(&graph, start, is_goal, erratic, percent, &Budget::unlimited().nodes(nodes));
            prop_assert!(finder.statistics().lower_bound <= least);
        }
    }

    #[test]
    fn the_nearest_node_is_the_best_that_can_be_reached(graph in graphs(24), seed: u64) {
        let (distance, mut dense, mut hashed) = (|node: &usize| hash_of(&(seed, node)) % 8, PathFinder::dense(), PathFinder::hashed());
        let costs = Vec::from_iter((0..graph.nodes).map(|node| bellman_ford(&graph, &[node])));
        for start in 0..graph.nodes {
            let expected = costs.iter().enumerate().filter_map(|(node, to)| Some((distance(&node), to[start]?))).min();
            dense.dijkstra(&graph, start, |_| false, &Budget::unlimited());
            hashed.dijkstra(&graph, start, |_| false, &Budget::unlimited());
            for (node, path) in [dense.nearest(&graph, distance).unwrap(), hashed.nearest(&graph, distance).unwrap()] {
                let cost = walked(&graph, start, &[node], &Answer::Found(path));
                prop_assert_eq!(cost.map(|cost| (distance(&node), cost)), expected);
            }
            prop_assert!(dense.expanded_indices().eq((0..graph.nodes).filter(|&node| costs[node][start].is_some())));
        }
    }

    #[test]
    fn an_overlay_equals_the_graph_with_its_ends_added(graph in graphs(24), count in 0..6_usize, links: [[(u8, u8); 3]; 2], used in 0..4_usize) {
        let [entrances, mut exits] = links.map(|links| links.map(|(node, cost)| (usize::from(node) % graph.nodes, Cost::from(cost))).to_vec());
        exits.truncate(used);
        let (start, goal, mut whole) = (graph.nodes, graph.nodes + 1, EdgeList { nodes: graph.nodes + 2, ..graph.clone() });
        whole.edges.extend(entrances.iter().map(|&(node, cost)| (start, node, cost)));
        whole.edges.extend(exits.iter().map(|&(node, cost)| (node, goal, cost)));

        let landmarks = Landmarks::spread(&graph, 0, count).unwrap();
        let bound = landmarks.heuristic_via(&graph, &entrances[0].0, &exits);
        let extended = |node: &usize| if *node < start { bound(node) } else { Some(0) };
        prop_assert!(is_consistent(&whole, goal, extended));
        let estimate = |node: &_| if let OverlayNode::Fixed(node) = node { bound(node) } else { Some(0) };
        let (overlay, is_goal) = (Overlay::new(&graph, &entrances, &exits), |node: &_| *node == OverlayNode::Goal);
        let answer = PathFinder::dense().a_star(&overlay, OverlayNode::Start, is_goal, estimate, &Budget::unlimited());
        let edge = |mv: &OverlayMove<usize>| match *mv {
            OverlayMove::Fixed(edge) => edge,
            OverlayMove::Enter(place) => graph.edges.len() + place,
            OverlayMove::Exit(place) => graph.edges.len() + entrances.len() + place,
        };
        let in_whole = |path: &Path<_>| Answer::Found(Path::new(path.moves().iter().map(edge).collect(), path.cost()));
        let answer = answer.path().map_or(Answer::Unreachable, in_whole);
        prop_assert_eq!(walked(&whole, start, &[goal], &answer), bellman_ford(&whole, &[goal])[start]);
    }

    #[test]
    fn distances_are_exact(graph in graphs(24), other: usize) {
        let goals = [0, other % graph.nodes];
        let table = |distances: Distances| (0..graph.nodes).map(|node| distances.get(node)).collect::<Vec<_>>();
        prop_assert_eq!(table(Distances::weighted(&graph, goals).unwrap()), bellman_ford(&graph, &goals));
        let unit = EdgeList { edges: graph.edges.iter().map(|&(from, to, _)| (from, to, 1)).collect(), ..graph.clone() };
        prop_assert_eq!(table(Distances::breadth_first(&graph, goals).unwrap()), bellman_ford(&unit, &goals));
    }

    #[test]
    fn heuristics_from_a_relaxed_graph_are_consistent(relaxed in graphs(24), count in 0..6_usize, seed: u64) {
        let harder = relaxed.edges.iter().filter(|edge| hash_of(&(seed, edge)) % 8 != 0);
        let edges = harder.map(|&(from, to, cost)| (from, to, cost + from as Cost % 2)).collect();
        let graph = EdgeList { edges, nodes: relaxed.nodes, symmetric: false };
        let landmarks = Landmarks::spread(&relaxed, 0, count).unwrap();
        prop_assert!(landmarks.count() <= count);
        let (mut finder, start) = (PathFinder::dense(), seed as usize % graph.nodes);
        for goal in 0..graph.nodes {
            let distances = Distances::weighted(&relaxed, [goal]).unwrap();
            let heuristics: [&Heuristic<'_>; 2] =
                [&|&node| distances.get(node), &landmarks.heuristic(&graph, &start, &goal)];
            for heuristic in heuristics {
                prop_assert!(is_consistent(&graph, goal, heuristic));
                let answer = finder.a_star(&graph, start, |&node| node == goal, heuristic, &Budget::unlimited());
                prop_assert_eq!(walked(&graph, start, &[goal], &answer), bellman_ford(&graph, &[goal])[start]);
                prop_assert!(finder.statistics().nodes <= graph.nodes as u64);
            }
        }
    }
}

pub(crate) fn line(costs: &[Cost]) -> EdgeList {
    let edges = costs.iter().enumerate().map(|(node, &cost)| (node, node + 1, cost)).collect();
    EdgeList { nodes: costs.len() + 2, edges, symmetric: false }
}

#[test]
fn landmarks_at_the_ends_of_a_line_are_exact() {
    let mut graph = line(&[5; 20]);
    graph.edges.extend((0..20).map(|node| (node + 1, node, 7)));
    let landmarks = Landmarks::spread(&graph, 10, 2).unwrap();
    assert_eq!(landmarks.heuristic(&graph, &4, &15)(&4), Some(55));
    assert_eq!(landmarks.heuristic(&graph, &15, &4)(&15), Some(77));
    assert_eq!(landmarks.heuristic(&graph, &4, &21)(&4), None);
}

#[test]
fn a_cost_that_does_not_fit_is_reported_only_where_it_matters() {
    let mut graph = line(&[Cost::MAX - 1, 5]);
    let search = |graph: &_, goal| PathFinder::dense().dijkstra(graph, 0, |&node| node == goal, &Budget::unlimited());
    assert_eq!(search(&graph, 1).path().map(Path::cost), Some(Cost::MAX - 1));
    assert_eq!(search(&graph, 2), Answer::Overflow);
    assert_eq!(Distances::weighted(&graph, [2]), Err(DistanceError::Overflow));

    graph.edges = vec![(0, 1, 1), (0, 2, Cost::MAX), (1, 2, 1)];
    assert_eq!(search(&graph, 2).path().map(Path::cost), Some(2));
    assert_eq!(search(&graph, 3), Answer::Unreachable);
}

#[test]
fn budgets_stop_a_search_and_leave_a_lower_bound() {
    let (graph, mut finder) = (line(&[2; 10]), PathFinder::dense());
    let mut search = |goal, budget| (finder.dijkstra(&graph, 0, |&node| node == goal, &budget), finder.statistics());
    let (answer, statistics) = search(10, Budget::unlimited().nodes(9));
    assert_eq!((answer, statistics.nodes, statistics.lower_bound), (Answer::Stopped(Stop::Nodes), 9, 18));
    assert_eq!(search(10, Budget::unlimited().nodes(10)).0.path().map(Path::cost), Some(20));
    assert_eq!(search(0, Budget::unlimited().nodes(0)).0.path().map(Path::moves), Some(&[][..]));
    let flag = AtomicBool::new(true);
    assert_eq!(search(10, Budget::unlimited().stop_flag(&flag)).0, Answer::Stopped(Stop::Interrupted));
}

/// Bring a counter from 1 to exactly `.0`, by adding one or doubling.
struct Counter(usize);

impl Rules for Counter {
    type State = usize;
    type Move = char;
    type List<T> = Vec<T>;

    fn start(&self) -> usize {
        1
    }

    fn turn(&self, &count: &usize) -> Option<Player> {
        (count < self.0).then_some(Player::FIRST)
    }

    fn each_move(&self, count: &usize, visit: impl FnMut(char) -> ControlFlow<()>) -> ControlFlow<()> {
        "+*".chars().filter(|_| self.turn(count).is_some()).try_for_each(visit)
    }

    fn play(&self, count: &mut usize, mv: char) {
        *count += if mv == '+' { 1 } else { *count };
    }

    fn payoff(&self, &count: &usize, _: Player) -> i32 {
        if count == self.0 { 1 } else { -1 }
    }
}

impl IndexedRules for Counter {
    fn state_count(&self) -> usize {
        2 * self.0
    }

    fn state_index(&self, &count: &usize) -> usize {
        count
    }

    fn state_at(&self, index: usize) -> usize {
        index
    }
}

#[test]
fn a_puzzle_is_solved_in_the_fewest_moves_or_the_cheapest() {
    let budget = Budget::unlimited();
    for target in 1..200_usize {
        let rules = Counter(target);
        let puzzle = Puzzle::new(&rules);
        let fewest = Some(Cost::from(target.ilog2() + target.count_ones() - 1));
        let solved = |state: &usize| puzzle.is_solved(state);
        assert_eq!(PathFinder::dense().dijkstra(&puzzle, 1, solved, &budget).path().map(Path::cost), fewest);
        assert_eq!(PathFinder::hashed().dijkstra(&puzzle, 1, solved, &budget).path().map(Path::cost), fewest);

        let dear_doubling = puzzle.with_cost(|_, mv| if mv == '*' { 1000 } else { 1 });
        let answer = PathFinder::dense().dijkstra(&dear_doubling, 1, solved, &budget);
        assert_eq!(answer.path().unwrap().moves(), vec!['+'; target - 1]);
    }
}

#[test]
fn a_memory_cap_is_kept_and_the_workspace_survives_it() {
    let (large, small, budget) = (Counter(1 << 20), Counter(10), Budget::unlimited());
    for cap in [0, 100, 3_000, 5_000, 20_000, 64_000] {
        let (mut dense, mut hashed) = (PathFinder::dense().with_memory(cap), PathFinder::hashed().with_memory(cap));
        assert_eq!(dense.dijkstra(&Puzzle::new(&large), 1, |_| false, &budget), Answer::Stopped(Stop::Memory));
        assert_eq!(hashed.dijkstra(&Puzzle::new(&large), 1, |_| false, &budget), Answer::Stopped(Stop::Memory));
        assert!(dense.bytes_held() <= cap && hashed.bytes_held() <= cap);
        if cap >= 5_000 {
            assert!(dense.dijkstra(&Puzzle::new(&small), 1, |&count| count == 10, &budget).path().is_some());
            assert!(hashed.dijkstra(&Puzzle::new(&small), 1, |&count| count == 10, &budget).path().is_some());
        }
    }
}

#[test]
fn what_the_nodes_own_counts_towards_the_cap_of_one_search() {
    /// An endless line of nodes that own 1,000 bytes each.
    struct Heavy;

    impl Graph for Heavy {
        type Node = u32;
        type Move = ();

        fn each_edge(&self, &node: &u32, mut visit: impl FnMut((), u32, Cost)) {
            visit((), node + 1, 1);
        }

        fn heap_bytes(&self, _: &u32) -> usize {
            1000
        }
    }

    let mut finder = PathFinder::hashed().with_memory(30_000);
    let mut reaches = |goal| finder.dijkstra(&Heavy, 0, |&node| node == goal, &Budget::unlimited()).path().is_some();
    assert_eq!([20, 30, 20].map(&mut reaches), [true, false, true]);
}

#[test]
fn a_graph_with_too_many_nodes_is_refused() {
    let graph = EdgeList { nodes: usize::MAX, edges: vec![], symmetric: false };
    assert_eq!(PathFinder::dense().dijkstra(&graph, 0, |_| true, &Budget::unlimited()), Answer::Stopped(Stop::Memory));
    assert!(Distances::breadth_first(&graph, [0]).is_err());
}
