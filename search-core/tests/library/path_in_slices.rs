//! A* and IDA* in slices, against the same searches in one run.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::task::Poll;
use std::time::Duration;

use proptest::prelude::*;
use search_core::hash::hash_of;
use search_core::path::{Answer, Cost, Graph, IdaStar, PathFinder};
use search_core::{Budget, Clock, Stop};

use crate::graphs::{graphs, seeded};
use crate::path::{bellman_ford, walked};

/// The answer of the last slice, and the number of slices.
fn finish<T>(mut next_slice: impl FnMut() -> Poll<T>) -> (T, u64) {
    let mut slices = 1;
    loop {
        match next_slice() {
            Poll::Ready(answer) => return (answer, slices),
            Poll::Pending => slices += 1,
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn slices_make_exactly_the_search_of_one_run(
        graph in graphs(10), seed: u64, nodes in 0..6_u64, limit in 0..120_u64, depth in 2..12_u32, bytes in 0..600_usize,
    ) {
        let (exact, is_goal) = (bellman_ford(&graph, &[0]), |&node: &usize| node == 0);
        let erratic = |&node: &usize| Some(hash_of(&(seed, node)) % (exact[node].unwrap_or(9) + 1));
        let (whole, slice) = (Budget::unlimited().nodes(limit).depth(depth), Budget::unlimited().nodes(nodes));
        let (mut finder, mut ida) = (PathFinder::dense(), IdaStar::with_table(bytes));
        for start in 0..graph.nodes {
            for percent in [None, Some(100), Some(250)] {
                let expected = match percent {
                    None => finder.a_star(&graph, start, is_goal, erratic, &whole),
                    Some(percent) => finder.weighted_a_star(&graph, start, is_goal, erratic, percent, &whole),
                };
                let (work, mut search) = (finder.statistics(), finder.begin(start, &whole));
                if let Some(percent) = percent {
                    search = search.weighted(percent);
                }
                let (answer, slices) = finish(|| finder.resume(&mut search, &graph, is_goal, erratic, &slice));
                prop_assert_eq!((answer, finder.statistics()), (expected, work));
                prop_assert!(slices >= work.nodes.div_ceil(nodes.max(1)));
            }

            let expected = ida.search(&graph, start, is_goal, &erratic, &whole);
            let (work, mut search) = (ida.statistics(), ida.begin(start, &whole));
            let (answer, slices) = finish(|| ida.resume(&mut search, &graph, is_goal, &erratic, &slice));
            prop_assert_eq!((answer, ida.statistics()), (expected, work));
            prop_assert!(slices >= work.nodes.div_ceil(nodes.max(1)));
        }
    }

    #[test]
    fn another_search_between_slices_gives_no_wrong_cost(graph in graphs(10), other in graphs(10), intruding_at in 1..8_u64) {
        let (whole, slice, is_goal) = (Budget::unlimited(), Budget::unlimited().nodes(1), |&node: &usize| node == 0);
        let (mut finder, mut ida) = (PathFinder::hashed(), IdaStar::with_table(1 << 12));
        for (start, cost) in bellman_ford(&graph, &[0]).into_iter().enumerate() {
            let (mut search, mut slices) = (finder.begin(start, &whole), 0..);
            let (mut answer, count) = finish(|| {
                if slices.next() == Some(intruding_at) {
                    finder.dijkstra(&other, other.nodes - 1, is_goal, &whole);
                }
                finder.resume(&mut search, &graph, is_goal, |_| Some(0), &slice)
            });
            if count > intruding_at {
                prop_assert_eq!(answer, Answer::Stopped(Stop::Interrupted));
                answer = finish(|| finder.resume(&mut search, &graph, is_goal, |_| Some(0), &slice)).0;
            }
            prop_assert_eq!(walked(&graph, start, &[0], &answer), cost);

            let (mut search, mut slices) = (ida.begin(start, &whole), 0..);
            let (answer, _) = finish(|| {
                if slices.next() == Some(intruding_at) {
                    ida.iddfs(&other, other.nodes - 1, is_goal, &whole);
                }
                ida.resume(&mut search, &graph, is_goal, &|_: &usize| Some(0), &slice)
            });
            prop_assert_eq!(walked(&graph, start, &[0], &answer), cost);
        }
    }
}

/// A stack of seven pancakes, of which a move flips the top few.
struct Pancakes;

impl Graph for Pancakes {
    type Node = [u8; 7];
    type Move = usize;

    fn each_edge(&self, &stack: &[u8; 7], mut visit: impl FnMut(usize, [u8; 7], Cost)) {
        for count in 2..=7 {
            let mut flipped = stack;
            flipped[..count].reverse();
            visit(count, flipped, 1);
        }
    }
}

#[test]
fn slices_of_2000_nodes_repeat_no_work_with_a_table_of_16_kib() {
    let (start, is_goal, blind) = ([0, 2, 6, 4, 1, 5, 3], |stack: &[u8; 7]| stack.is_sorted(), |_: &[u8; 7]| Some(0));
    let (whole, slice) = (Budget::unlimited(), Budget::unlimited().nodes(2_000));

    let mut finder = PathFinder::hashed();
    let (expected, nodes) = (finder.a_star(&Pancakes, start, is_goal, blind, &whole), finder.statistics().nodes);
    let mut search = finder.begin(start, &whole);
    let sliced = finish(|| finder.resume(&mut search, &Pancakes, is_goal, blind, &slice));
    assert_eq!((sliced, finder.statistics().nodes), ((expected, nodes.div_ceil(2_000)), nodes));
    assert!(nodes > 4_000, "{nodes}");

    let mut ida = IdaStar::with_table(16 << 10);
    let (expected, nodes) = (ida.search(&Pancakes, start, is_goal, &blind, &whole), ida.statistics().nodes);
    let mut search = ida.begin(start, &whole);
    let sliced = finish(|| ida.resume(&mut search, &Pancakes, is_goal, &blind, &slice));
    assert_eq!((sliced, ida.statistics().nodes), ((expected, nodes / 2_000 + 1), nodes));
    assert!(nodes > 20_000, "{nodes}");
}

struct Seconds(AtomicU64);

impl Clock for Seconds {
    fn now(&self) -> Duration {
        Duration::from_secs(self.0.load(Relaxed))
    }
}

#[test]
fn the_whole_time_runs_from_the_first_slice_and_each_slice_looks_at_the_whole_budget() {
    let (start, slice, blind) = ([0, 1, 2, 3, 4, 5, 6], Budget::unlimited().nodes(600), |_: &[u8; 7]| Some(0));
    for stop in [Stop::Time, Stop::Interrupted] {
        let (clock, flag) = (Seconds(AtomicU64::new(0)), AtomicBool::new(false));
        let whole = Budget::unlimited().time(Duration::from_secs(1), &clock).stop_flag(&flag);
        let (mut finder, mut ida) = (PathFinder::hashed(), IdaStar::new());
        let (mut first, mut second) = (finder.begin(start, &whole), ida.begin(start, &whole));
        let mut next_slices = || {
            let by_a_star = finder.resume(&mut first, &Pancakes, |_| false, blind, &slice);
            [by_a_star, ida.resume(&mut second, &Pancakes, |_| false, &blind, &slice)]
        };
        clock.0.store(10, Relaxed);
        assert_eq!(next_slices(), [Poll::Pending, Poll::Pending]);
        match stop {
            Stop::Time => clock.0.store(11, Relaxed),
            _ => flag.store(true, Relaxed),
        }
        assert_eq!(next_slices(), [(); 2].map(|()| Poll::Ready(Answer::Stopped(stop))));
        assert_eq!([finder.statistics().nodes, ida.statistics().nodes], [600; 2]);
    }
}

#[test]
fn a_lack_of_memory_ends_a_sliced_search() {
    let (whole, slice, blind) = (Budget::unlimited(), Budget::unlimited().nodes(1), |_: &[u8; 7]| Some(0));
    let (mut finder, mut ida) = (PathFinder::hashed().with_memory(8_000), IdaStar::new().with_memory(500));
    let (mut first, mut second) =
        (finder.begin([0, 1, 2, 3, 4, 5, 6], &whole), ida.begin([0, 1, 2, 3, 4, 5, 6], &whole));
    assert_eq!(
        finish(|| finder.resume(&mut first, &Pancakes, |_| false, blind, &slice)).0,
        Answer::Stopped(Stop::Memory)
    );
    assert_eq!(
        finish(|| ida.resume(&mut second, &Pancakes, |_| false, &blind, &slice)).0,
        Answer::Stopped(Stop::Memory)
    );
}
