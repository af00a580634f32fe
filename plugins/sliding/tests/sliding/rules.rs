//! The rules and the notation.

use search_core::path::Puzzle;
use search_core::{Budget, Laws, Random, Rules, perft};
use search_core_sliding::reference::PlainSliding;
use search_core_sliding::{Additive, Manhattan, Pattern, Size, Slide, Sliding, SlidingError, Tiles};

pub(crate) fn sizes() -> impl Iterator<Item = Size> {
    (2..=5).flat_map(|width| (2..=5).map(move |height| Size::new(width, height).unwrap()))
}

pub(crate) fn shuffled(size: Size, random: &mut Random) -> Tiles {
    let mut tiles = Vec::from_iter(0..size.cells());
    (1..tiles.len()).for_each(|cell| tiles.swap(cell, random.below(cell as u32 + 1) as usize));
    Tiles::new(size, &tiles).unwrap()
}

/// An arrangement at most `moves` from `goal`.
pub(crate) fn scrambled(goal: &Tiles, moves: usize, random: &mut Random) -> Tiles {
    // With two tiles exchanged in its goal, this game never ends.
    let mut other = goal.as_slice().to_vec();
    let first = other.iter().position(|&tile| tile == 1).unwrap();
    let second = other.iter().position(|&tile| tile == 2).unwrap();
    other.swap(first, second);
    let plain = PlainSliding::new(goal, &Tiles::new(goal.size(), &other).unwrap());
    let end =
        (0..moves).fold(plain.start(), |tiles, _| plain.after(&tiles, *random.pick(&plain.moves(&tiles)).unwrap()));
    Tiles::new(goal.size(), &end).unwrap()
}

#[test]
fn the_laws_hold_on_every_board_for_any_goal() {
    let mut random = Random::new(1);
    for size in sizes().flat_map(|size| [size; 4]) {
        let goal = shuffled(size, &mut random);
        let start = scrambled(&goal, 5, &mut random);
        let puzzle = Sliding::<u128>::new(&start, &goal).unwrap();
        let patterns = Pattern::partition(&goal, 1 + random.below(3) as usize);
        let tables = Vec::from_iter(patterns.map(|pattern| pattern.build(1 << 20, &Budget::unlimited()).unwrap()));
        let line = Vec::from_iter((0..60).map(|_| random.bits() as u8));
        let mut laws = Laws::of(puzzle.clone())
            .notation()
            .model(PlainSliding::new(&start, &goal))
            .consistent_heuristic(Puzzle::new(&puzzle), Manhattan::new(&puzzle), 300)
            .heuristic(Puzzle::new(&puzzle), Additive::new(&puzzle, &tables).unwrap(), 300);
        assert_eq!(laws.check(&line), Ok(()));
        match Sliding::<u64>::new(&start, &goal) {
            Ok(narrow) => {
                assert_eq!(Laws::of(narrow).notation().model(PlainSliding::new(&start, &goal)).check(&line), Ok(()))
            }
            Err(error) => assert!(size.cells() > 16 && error == SlidingError::Word(size)),
        }
    }
}

#[test]
fn perft_counts_the_walks_of_the_blank() {
    let (start, goal): (Tiles, Tiles) = ("0 2 1 3 4 5 6 7 8".parse().unwrap(), "0 1 2 3 4 5 6 7 8".parse().unwrap());
    let (fast, plain) = (Sliding::<u64>::new(&start, &goal).unwrap(), PlainSliding::new(&start, &goal));
    for (depth, walks) in (1..).zip([2, 6, 16, 48, 128, 384, 1024]) {
        assert_eq!([perft(&fast, &fast.start(), depth), perft(&plain, &plain.start(), depth)], [walks; 2]);
    }
    let nearly = Sliding::<u64>::new(&"1 0 2 3".parse().unwrap(), &"0 1 2 3".parse().unwrap()).unwrap();
    assert_eq!(
        (perft(&nearly, &nearly.start(), 2), nearly.turn(&nearly.after(&nearly.start(), Slide::Left))),
        (2, None)
    );
}

#[test]
fn tiles_are_read_as_people_write_them() {
    let expected: Tiles = "1 0 / 2 3".parse().unwrap();
    for text in ["1 0 2 3", " 1,0,2,3 ", "[1, 0, 2, 3]", "[[1, 0], [2, 3]]", "1;0;2;3", "01\t00\t02\t03", "1 0/2 3"] {
        assert_eq!(text.parse().as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (text, size, message) in [
        ("0 1 2 2", None, "tile 2 is in places 3 and 4, and tile 3 is missing"),
        ("1 2 3 4", None, "tile 4, in place 4, is too high; a 2x2 board has 0 to 3"),
        ("0 1 x 3", None, "place 3: found `x`; expected a tile's number, or 0 for the blank"),
        ("0 1 2 300", None, "place 4: found `300`"),
        ("0 1 2 3 4 5", None, "there are 6 tiles, with the blank; expected 4, 9, 16 or 25, or a rectangle"),
        ("0 1 2 3 4", Some("3x2"), "there are 5 tiles, with the blank; a 3x2 board has 6"),
        ("0 1 2 / 3 4", None, "row 2: it has 2 tiles, but the first row has 3"),
        ("0 1 2 / 3 4 5", Some("2x3"), "the rows make a 3x2 board; expected 2x3"),
        ("0 / 1 / 2 / 3", None, "each side of the board must be from 2 to 5"),
        ("[[0, 1, 2], [3, 4, 5]]", Some("2x3"), "the rows make a 3x2 board; expected 2x3"),
    ] {
        let error = Tiles::parse(text, size.map(|size| size.parse().unwrap())).unwrap_err();
        assert!(error.to_string().starts_with(message), "{text}: {error}");
    }
    assert!(["1", "6x2", "3x", "x", "4x4x4"].iter().all(|text| text.parse::<Size>().is_err()));
}
