//! A* on grids, beside the `pathfinding` crate.
//!
//! With `GRID_MAP=FILE.map`, every 10th problem of `FILE.map.scen` is solved once by each contender, since one pass can
//! take half a minute; `GRID_EVERY` sets another step. Otherwise criterion measures them on two generated maps.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use benches::{setting, timed, workload};
use criterion::Criterion;
use search_core::path::{Cost, Graph};
use search_core::{ArrayVec, Budget, Random};
use search_core_grid::{Map, Point, Router, Terrain, read_scenario};

const LANDMARKS: usize = 8;
const SUBGOAL_LANDMARKS: usize = 48;

type Problem = (Point, Point);
/// The cost of a problem's route, and the nodes expanded.
type Solver<'a> = Box<dyn FnMut(Problem) -> (Option<Cost>, u64) + 'a>;
/// Prepares a solver for a map, given a point in its main part. This is timed too.
type Contender = for<'a> fn(&'a Map, Point) -> Solver<'a>;

const CONTENDERS: [(&str, Contender); 4] = [
    ("pathfinding", |map, _| Box::new(|problem| peer(map, problem))),
    ("octile", |map, _| ours(map, |_| ())),
    ("landmarks", |map, around| ours(map, |router| router.place_landmarks(around, LANDMARKS).unwrap())),
    ("subgoals", |map, _| {
        ours(map, |router| router.prepare(SUBGOAL_LANDMARKS, usize::MAX, &Budget::unlimited()).unwrap())
    }),
];

fn ours(map: &Map, prepare: impl FnOnce(&mut Router<'_>)) -> Solver<'_> {
    let mut router = Router::new(map);
    prepare(&mut router);
    Box::new(move |(start, goal)| {
        let answer = router.route(start, goal, &Budget::unlimited());
        (answer.path().map(|path| path.cost()), router.statistics().nodes)
    })
}

/// The peer gets the same edges, costs and heuristic, nodes that hash as one word, and successors on the stack.
fn peer(map: &Map, (start, goal): Problem) -> (Option<Cost>, u64) {
    let pack = |point: Point| u32::from(point.y) << 16 | u32::from(point.x);
    let unpack = |node: u32| Point::new(node as u16, (node >> 16) as u16);
    let mut expanded = 0;
    let successors = |&node: &u32| {
        expanded += 1;
        let mut edges = ArrayVec::<(u32, Cost), 8>::new();
        map.each_edge(&unpack(node), |_, next, cost| edges.push((pack(next), cost)));
        edges
    };
    let found = pathfinding::prelude::astar(
        &pack(start),
        successors,
        |&node| unpack(node).octile(goal),
        |&node| node == pack(goal),
    );
    (found.map(|(_, cost)| cost), expanded)
}

fn charged<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let (time, result) = timed(work);
    *total += time;
    result
}

/// The contenders take turns on batches of problems, so that a drift in the machine's speed affects them alike.
fn race(file: &Path) {
    let map: Map = workload(file, str::parse);
    let every = setting::<NonZeroUsize>("GRID_EVERY").map_or(10, usize::from);
    let problems: Vec<Problem> = workload(format!("{}.scen", file.display()).as_ref(), |text| {
        read_scenario(text, &map).map(|all| all.iter().step_by(every).map(|one| (one.start, one.goal)).collect())
    });

    let (mut preparing, mut times, mut expanded) = ([Duration::ZERO; 4], [Duration::ZERO; 4], [0; 4]);
    let around = problems.last().expect("the scenario has a problem").0;
    let mut solvers = [0, 1, 2, 3].map(|at| charged(&mut preparing[at], || CONTENDERS[at].1(&map, around)));
    for batch in problems.chunks(20) {
        let costs = [0, 1, 2, 3].map(|at| {
            let answers: Vec<_> =
                charged(&mut times[at], || batch.iter().map(|&problem| solvers[at](problem)).collect());
            expanded[at] += answers.iter().map(|(_, nodes)| nodes).sum::<u64>();
            answers.into_iter().map(|(cost, _)| cost).collect::<Vec<_>>()
        });
        assert!(costs.iter().all(|own| *own == costs[0]), "the contenders disagree");
    }
    println!("{}: {} problems", file.display(), problems.len());
    for (at, (name, _)) in CONTENDERS.iter().enumerate() {
        let (each, nodes) = (times[at] / problems.len() as u32, expanded[at] / problems.len() as u64);
        println!("{name:<12} {each:>9.2?} a query, {nodes:>7} expanded, after {:>8.2?}", preparing[at]);
    }
}

/// Square rooms with one door in each of two walls, or else scattered rubble.
fn generated(rooms: bool) -> (Map, Vec<Problem>) {
    const SIDE: u16 = 256;
    let mut random = Random::new(1);
    let is_door =
        |along: u16, wall: u16| u64::from(along % 16) == 1 + search_core::hash::hash_of(&(along / 16, wall)) % 15;
    let terrain = |Point { x, y }| {
        let is_wall = (x % 16 == 0 && !is_door(y, x)) || (y % 16 == 0 && !is_door(x, y + 1));
        if if rooms { is_wall } else { random.below(5) == 0 } { Terrain::Blocked } else { Terrain::Land }
    };
    let map = Map::from_fn(SIDE, SIDE, terrain).unwrap();
    let mut point = || Point::new(random.below(SIDE.into()) as u16, random.below(SIDE.into()) as u16);
    let mut router = Router::new(&map);
    let has_route = |&(start, goal): &Problem| router.route(start, goal, &Budget::unlimited()).path().is_some();
    let problems = std::iter::repeat_with(|| (point(), point())).filter(has_route).take(100).collect();
    (map, problems)
}

fn main() {
    if let Some(file) = setting::<PathBuf>("GRID_MAP") {
        return race(&file);
    }
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, (map, problems)) in [("rooms", generated(true)), ("rubble", generated(false))] {
        let mut group = criterion.benchmark_group(format!("grid/{name}"));
        for (name, prepare) in CONTENDERS {
            group.bench_function(name, |bencher| {
                bencher.iter(|| problems.iter().copied().map(prepare(&map, problems[0].0)).collect::<Vec<_>>());
            });
        }
    }
    criterion.final_summary();
}
