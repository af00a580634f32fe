//! The heuristics and the solutions, against breadth-first search.

use search_core::path::{Answer, IdaStar, Path, PatternError};
use search_core::{Budget, Random, Rules, Stop};
use search_core_sliding::reference::PlainSliding;
use search_core_sliding::{Additive, Manhattan, Pattern, PatternTable, Size, Sliding, SlidingError, Tiles};

use crate::rules::{scrambled, shuffled, sizes};

fn tables(goal: &Tiles, most: usize) -> Vec<PatternTable> {
    Pattern::partition(goal, most).map(|pattern| pattern.build(1 << 26, &Budget::unlimited()).unwrap()).collect()
}

#[test]
fn small_boards_are_solved_in_the_fewest_moves_for_any_goal() {
    let (mut random, mut search, budget) = (Random::new(1), IdaStar::new(), Budget::unlimited());
    for size in sizes().filter(|size| size.cells() <= 8).flat_map(|size| [size; 3]) {
        let goal = shuffled(size, &mut random);
        let (puzzle, distances) =
            (Sliding::<u64>::new(&goal, &goal).unwrap(), PlainSliding::new(&goal, &goal).distances());
        let tables = tables(&goal, 1 + random.below(6) as usize);
        for _ in 0..40 {
            let start = shuffled(size, &mut random);
            let (position, expected) = (puzzle.position(&start).unwrap(), distances.get(start.as_slice()));
            for answer in [
                puzzle.solve(&mut search, position, &Manhattan::new(&puzzle), &budget),
                puzzle.solve(&mut search, position, &Additive::new(&puzzle, &tables).unwrap(), &budget),
            ] {
                assert_eq!(answer.path().map(|path| path.moves().len() as u8).as_ref(), expected, "{start} to {goal}");
                let end =
                    |path: &Path<_>| path.moves().iter().fold(position, |position, &mv| puzzle.after(&position, mv));
                assert!(answer.path().map_or(answer == Answer::Unreachable, |path| puzzle.tiles(&end(path)) == goal));
            }
        }
    }
}

/// The goals put the blank on every cell, so on each diagonal and off both.
#[test]
fn databases_agree_with_the_manhattan_distance_on_large_boards() {
    let (mut random, mut search, budget) = (Random::new(2), IdaStar::new(), Budget::unlimited());
    for (size, blank) in
        sizes().filter(|size| size.cells() > 8).flat_map(|size| (0..size.cells()).map(move |blank| (size, blank)))
    {
        let mut goal = Vec::from_iter(0..size.cells());
        goal.swap(0, blank.into());
        let goal = Tiles::new(size, &goal).unwrap();
        let (puzzle, tables) =
            (Sliding::<u128>::new(&scrambled(&goal, 60, &mut random), &goal).unwrap(), tables(&goal, 2));
        let expected = puzzle.solve(&mut search, puzzle.start(), &Manhattan::new(&puzzle), &budget);
        let answer = puzzle.solve(&mut search, puzzle.start(), &Additive::new(&puzzle, &tables).unwrap(), &budget);
        assert_eq!(answer.path().unwrap().cost(), expected.path().unwrap().cost());
    }
}

#[test]
fn every_tile_is_in_one_pattern() {
    for (size, most) in sizes().flat_map(|size| (0..8).map(move |most| (size, most))) {
        let patterns = Vec::from_iter(Pattern::partition(&Tiles::ordered(size), most));
        let mut tiles = Vec::from_iter(patterns.iter().flat_map(|pattern| pattern.tiles().iter().copied()));
        tiles.sort_unstable();
        assert!(tiles.into_iter().eq(1..size.cells()));
        assert!(patterns.iter().all(|pattern| pattern.tiles().len() <= most.clamp(1, Pattern::max_tiles(size))));
    }
    let patterns = Vec::from_iter(Pattern::partition(&Tiles::ordered(Size::new(4, 4).unwrap()), 6));
    let expected: [&[u8]; 3] = [&[12, 13, 14], &[1, 2, 4, 5, 8, 9], &[3, 6, 7, 10, 11, 15]];
    assert!(patterns.iter().map(Pattern::tiles).eq(expected));
}

#[test]
fn a_hard_instance_stops_with_a_bound() {
    let goal = Tiles::ordered(Size::new(5, 5).unwrap());
    let reversed = Tiles::new(goal.size(), &Vec::from_iter((0..25).rev())).unwrap();
    let (puzzle, mut search) = (Sliding::<u128>::new(&reversed, &goal).unwrap(), IdaStar::new());
    let answer =
        puzzle.solve(&mut search, puzzle.start(), &Manhattan::new(&puzzle), &Budget::unlimited().nodes(100_000));
    assert_eq!(answer, Answer::Stopped(Stop::Nodes));
    // Its Manhattan distance is 112.
    assert!(search.statistics().lower_bound > 112);
}

#[test]
fn databases_that_cannot_be_added_are_refused() {
    let (goal, other): (Tiles, Tiles) = ("0 1 2 3".parse().unwrap(), "1 0 2 3".parse().unwrap());
    let puzzle = Sliding::<u64>::new(&goal, &goal).unwrap();
    for tables in [tables(&other, 2), [tables(&goal, 1), tables(&goal, 2)].concat()] {
        assert_eq!(Additive::new(&puzzle, &tables).err(), Some(SlidingError::NotAdditive));
    }
    for tiles in [&[][..], &[0], &[4], &[1, 1]] {
        assert_eq!(Pattern::new(&goal, tiles), Err(SlidingError::Pattern(6)));
    }
}

#[test]
fn a_database_of_version_1_opens_in_place() {
    static SAVED: &[u8] = include_bytes!("../fixtures/3x3-012345678-67.v1.patterns");
    let goal = Tiles::ordered(Size::new(3, 3).unwrap());
    let pattern = Pattern::new(&goal, &[6, 7]).unwrap();
    let tables = [pattern.clone().open(SAVED).unwrap()];
    assert_eq!(pattern.build(1 << 20, &Budget::unlimited()).unwrap().as_bytes(), SAVED);
    let puzzle = Sliding::<u64>::new(&"3 1 2 6 4 5 7 0 8".parse().unwrap(), &goal).unwrap();
    let answer = puzzle.solve(
        &mut IdaStar::new(),
        puzzle.start(),
        &Additive::new(&puzzle, &tables).unwrap(),
        &Budget::unlimited(),
    );
    assert_eq!(answer.path().map(Path::cost), Some(3));

    let another_goal = "1 2 3 4 5 6 7 8 0".parse().unwrap();
    for pattern in [Pattern::new(&goal, &[7, 6]), Pattern::new(&another_goal, &[6, 7])] {
        assert!(matches!(pattern.unwrap().open(SAVED), Err(PatternError::Identity { .. })));
    }
}
