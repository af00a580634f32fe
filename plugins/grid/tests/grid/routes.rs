//! Routes against the plain model.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use search_core::path::{Answer, Graph, Reversible};
use search_core::{Budget, Random, Stop};
use search_core_grid::reference::{is_step, lengths_from};
use search_core_grid::{Direction, Map, MapError, Point, Router, Terrain, length};

pub(crate) fn maps() -> impl Strategy<Value = Map> {
    (1..20_u16, 1..20_u16, 0..45_u32, any::<u64>()).prop_map(|(width, height, walls, seed)| {
        let mut random = Random::new(seed);
        let shore = random.below(30) as u16;
        let terrain = |point: Point| match random.below(100) {
            roll if roll < walls => Terrain::Blocked,
            _ if point.x + point.y < shore / 2 => Terrain::Water,
            _ => Terrain::Land,
        };
        Map::from_fn(width, height, terrain).unwrap()
    })
}

/// Maps wider than a word of cells, with rectangles of walls and of water, and open ground between them.
fn maps_of_blocks() -> impl Strategy<Value = Map> {
    let block = (0..150_u16, 0..80_u16, 1..25_u16, 1..25_u16, prop::bool::weighted(0.25));
    (1..150_u16, 1..80_u16, prop::collection::vec(block, 0..60)).prop_map(|(width, height, blocks)| {
        let terrain = |point: Point| {
            let covers = |block: &&(u16, u16, u16, u16, bool)| {
                (block.0..block.0 + block.2).contains(&point.x) && (block.1..block.1 + block.3).contains(&point.y)
            };
            blocks
                .iter()
                .find(covers)
                .map_or(Terrain::Land, |block| if block.4 { Terrain::Water } else { Terrain::Blocked })
        };
        Map::from_fn(width, height, terrain).unwrap()
    })
}

pub(crate) fn points(map: &Map) -> Vec<Point> {
    (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Point::new(x, y))).collect()
}

fn edges(map: &Map, point: Point) -> Vec<(Direction, Point, u64)> {
    let mut edges = Vec::new();
    map.each_edge(&point, |direction, to, cost| edges.push((direction, to, cost)));
    edges
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(200) })]

    #[test]
    fn routes_are_legal_and_shortest(map in maps(), start: prop::sample::Index, around: prop::sample::Index, landmarks in 0..5_usize) {
        let all = points(&map);
        let start = *start.get(&all);
        let expected = lengths_from(&map, start);
        let mut router = Router::new(&map);
        router.place_landmarks(*around.get(&all), landmarks).unwrap();
        for &goal in &all {
            let shortest = expected[usize::from(goal.y)][usize::from(goal.x)];
            let answer = router.route(start, goal, &Budget::unlimited());
            let Answer::Found(path) = answer else {
                prop_assert_eq!((answer, shortest), (Answer::Unreachable, f64::INFINITY));
                continue;
            };
            prop_assert!((length(path.cost()) - shortest).abs() < 1e-9);
            let mut at = start;
            for &direction in path.moves() {
                prop_assert!(edges(&map, at).iter().any(|edge| edge.0 == direction));
                at = at.step(direction);
            }
            prop_assert_eq!((at, path.moves().iter().map(|direction| direction.cost()).sum()), (goal, path.cost()));
        }
    }

    #[test]
    fn subgoals_give_the_costs_of_plain_a_star(map in prop_oneof![maps(), maps_of_blocks()], seed: u64, landmarks in 0..5_usize) {
        let (all, budget, mut random) = (points(&map), Budget::unlimited(), Random::new(seed));
        let (mut plain, mut prepared) = (Router::new(&map), Router::new(&map));
        prepared.prepare(landmarks, usize::MAX, &budget).unwrap();
        for _ in 0..100 {
            let [start, goal] = [(); 2].map(|()| *random.pick(&all).unwrap());
            let (expected, answer) = (plain.route(start, goal, &budget), prepared.route(start, goal, &budget));
            let Some(path) = answer.path() else {
                prop_assert_eq!(answer, expected);
                continue;
            };
            let walked = path.moves().iter().try_fold((start, 0), |(at, cost), &direction| {
                is_step(&map, at, direction).then(|| (at.step(direction), cost + direction.cost()))
            });
            prop_assert_eq!(walked, Some((goal, path.cost())));
            prop_assert_eq!(Some(path.cost()), expected.path().map(|path| path.cost()));
        }
    }

    #[test]
    fn the_octile_distance_is_consistent_and_edges_reverse(map in maps(), goal: prop::sample::Index) {
        let all = points(&map);
        let goal = *goal.get(&all);
        for from in all {
            for (direction, to, cost) in edges(&map, from) {
                prop_assert!(from.octile(goal) <= cost + to.octile(goal));
                let mut listed = false;
                map.each_edge_into(&to, |mv, source, price| listed |= (mv, source, price) == (direction, from, cost));
                prop_assert!(listed);
            }
        }
    }

    #[test]
    fn a_map_reads_back_as_it_was_written(map in maps()) {
        prop_assert_eq!(map.to_string().parse(), Ok(map));
    }
}

#[test]
fn points_off_the_map_have_no_route_and_budgets_apply() {
    let map = Map::from_fn(9, 9, |_| Terrain::Land).unwrap();
    let (mut router, corner) = (Router::new(&map), Point::new(0, 0));
    router.place_landmarks(Point::new(99, 0), 4).unwrap();
    assert_eq!(router.route(corner, Point::new(9, 0), &Budget::unlimited()), Answer::Unreachable);
    assert_eq!(router.route(corner, Point::new(8, 3), &Budget::unlimited().nodes(7)), Answer::Stopped(Stop::Nodes));
    assert!(router.route(corner, Point::new(8, 3), &Budget::unlimited().nodes(8)).path().is_some());
}

#[test]
fn a_router_that_cannot_be_prepared_searches_the_cells() {
    let map: Map = "type octile\nheight 3\nwidth 5\nmap\n.@...\n.@.@.\n...@.\n".parse().unwrap();
    let (mut router, unlimited) = (Router::new(&map), Budget::unlimited());
    let (start, goal) = (Point::new(0, 0), Point::new(4, 2));
    let expected = router.route(start, goal, &unlimited);
    assert_eq!((router.expanded().count(), map.subgoal_count()), (11, 4));
    assert_eq!(router.prepare(4, 100, &unlimited), Err(Stop::Memory));
    assert_eq!(router.prepare(4, 1 << 20, &unlimited.nodes(1)), Err(Stop::Nodes));
    assert_eq!(router.route(start, goal, &unlimited), expected);

    assert_eq!(router.prepare(4, 1 << 20, &unlimited), Ok(()));
    assert_eq!(router.route(start, goal, &unlimited), expected);
    assert_eq!(Vec::from_iter(router.expanded().map(|Point { x, y }| (x, y))), [(2, 0), (4, 0), (0, 2), (2, 2)]);
    assert_eq!(router.route(start, goal, &unlimited.nodes(2)), Answer::Stopped(Stop::Nodes));
}

#[test]
fn a_size_past_the_limit_is_refused_before_any_cell_is_asked_for() {
    for (width, height) in [(0, 1), (1, Map::MAX_SIDE + 1), (u16::MAX, u16::MAX)] {
        assert_eq!(Map::from_fn(width, height, |_| unreachable!()), Err(MapError::Size));
    }
}
