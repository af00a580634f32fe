//! A sliding-tile puzzle of any size and goal, with its heuristics; and the readers of tiles and of pattern databases.

#![no_main]

use search_core::path::Puzzle;
use search_core::{Budget, Laws};
use search_core_fuzz::{Input, errors};
use search_core_sliding::reference::PlainSliding;
use search_core_sliding::{Additive, Manhattan, Pattern, Size, Sliding, Tiles};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match String::from_utf8_lossy(bytes).parse::<Tiles>() {
        Ok(tiles) => assert_eq!(tiles.to_string().parse(), Ok(tiles)),
        Err(error) => errors::is_clear(&error),
    }

    let mut input = Input::new(bytes);
    let size = Size::new(input.within(2..=5), input.within(2..=5)).unwrap();
    let mut left = Vec::from_iter(0..size.cells());
    let mut tiles = Vec::from_iter((0..size.cells()).map(|_| input.draw(&mut left)));
    let goal = Tiles::new(size, &tiles).unwrap();
    // One exchange leaves the start near the goal, where the estimates can be tested, or cuts it off.
    let other = input.within(0..=tiles.len() - 1);
    tiles.swap(0, other);
    let start = Tiles::new(size, &tiles).unwrap();

    let patterns = Vec::from_iter(Pattern::partition(&goal, input.within(1..=2)));
    let build = |pattern: &Pattern| pattern.clone().build(1 << 20, &Budget::unlimited()).unwrap();
    let tables = Vec::from_iter(patterns.iter().map(build));
    let mut file = tables[0].as_bytes().to_vec();
    input.edit(&mut file);
    assert_eq!(patterns[0].clone().open(&file).is_ok(), file == tables[0].as_bytes());

    let puzzle = Sliding::<u128>::new(&start, &goal).unwrap();
    Laws::of(puzzle.clone())
        .notation()
        .model(PlainSliding::new(&start, &goal))
        .consistent_heuristic(Puzzle::new(&puzzle), Manhattan::new(&puzzle), 50)
        .heuristic(Puzzle::new(&puzzle), Additive::new(&puzzle, &tables).unwrap(), 50)
        .check(input.rest(32))
        .unwrap();
});
