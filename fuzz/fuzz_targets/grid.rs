//! The steps of any small map, a route puzzle on it, and the router's routes over it, prepared or not.

#![no_main]

use search_core::path::{Answer, Graph, Reversible};
use search_core::{Budget, Laws};
use search_core_fuzz::Input;
use search_core_grid::reference::{PlainRoutePuzzle, is_step, lengths_from};
use search_core_grid::{Direction, Map, Point, RoutePuzzle, Router, Terrain, length};

fn check_steps(map: &Map, point: Point) {
    let (mut out, mut back) = (Vec::new(), Vec::new());
    map.each_edge(&point, |direction, to, cost| out.push((direction, to, cost)));
    map.each_edge_into(&point, |direction, from, cost| back.push((direction.opposite(), from, cost)));
    let steps = Direction::ALL.into_iter().filter(|&direction| is_step(map, point, direction));
    let expected = Vec::from_iter(steps.map(|direction| (direction, point.step(direction), direction.cost())));
    for edges in [out, back] {
        assert!(edges.len() == expected.len() && expected.iter().all(|edge| edges.contains(edge)), "at {point:?}");
    }
}

fn check_route(map: &Map, router: &mut Router<'_>, start: Point, goal: Point) {
    let lengths = lengths_from(map, start);
    let shortest = lengths.get(usize::from(goal.y)).and_then(|row| row.get(usize::from(goal.x)));
    let shortest = shortest.copied().unwrap_or(f64::INFINITY);
    let answer = router.route(start, goal, &Budget::unlimited());
    let Answer::Found(path) = answer else {
        return assert_eq!((answer, shortest), (Answer::Unreachable, f64::INFINITY));
    };
    assert!((length(path.cost()) - shortest).abs() < 1e-9, "the route from {start:?} to {goal:?} is not a shortest");
    let (end, cost) = path.moves().iter().fold((start, 0), |(at, cost), &direction| {
        assert!(is_step(map, at, direction), "the route goes {direction:?} from {at:?}");
        (at.step(direction), cost + direction.cost())
    });
    assert_eq!((end, cost), (goal, path.cost()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (width, height, landmarks) = (input.within(1..=16), input.within(1..=16), input.within(0..=5));
    // The last column and row are off the map.
    let [around, one, two, three] = [(); 4].map(|()| Point::new(input.within(0..=width), input.within(0..=height)));
    let kinds = [Terrain::Land, Terrain::Land, Terrain::Land, Terrain::Blocked, Terrain::Water];
    let map = Map::from_fn(width, height, |_| input.one_of(&kinds)).unwrap();

    (0..height).for_each(|y| (0..width).for_each(|x| check_steps(&map, Point::new(x, y))));
    if let Ok(puzzle) = RoutePuzzle::new(&map, one, two) {
        Laws::of(puzzle).notation().model(PlainRoutePuzzle::from(&puzzle)).check(input.rest(32)).unwrap();
    }

    let mut router = Router::new(&map);
    check_route(&map, &mut router, one, two);
    router.place_landmarks(around, landmarks).unwrap();
    for (start, goal) in [(one, two), (two, three), (three, around)] {
        check_route(&map, &mut router, start, goal);
    }
    router.prepare(landmarks, usize::MAX, &Budget::unlimited()).unwrap();
    for (start, goal) in [(one, two), (two, three), (three, around)] {
        check_route(&map, &mut router, start, goal);
    }
});
