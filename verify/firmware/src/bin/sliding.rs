//! IDA*: one of the hardest 8-puzzles, solved optimally on a Cortex-M0.

#![no_std]
#![cfg_attr(target_os = "none", no_main)]

use firmware::say;
use search_core::path::{Answer, IdaStar};
use search_core::{Budget, Rules, Stop};
use search_core_sliding::{Manhattan, Size, Sliding, Tiles};

firmware::main!(image, stack: 6 << 10);

fn image() {
    let size = Size::new(3, 3).expect("the size is valid");
    let start = Tiles::new(size, &[8, 0, 6, 5, 4, 7, 2, 3, 1]).expect("each tile is there once");
    let puzzle = Sliding::new(&start, &Tiles::ordered(size)).expect("the boards are the same");
    let (moves, nodes) = solve(&puzzle).expect("the search fits");
    say!("8-puzzle: {moves} moves ({nodes} nodes)");
    firmware::print_memory();
    firmware::test_out_of_memory("IDA*", &mut || solve(&puzzle).map(|again| assert!(again.0 == moves)));
}

#[inline(never)]
fn solve(puzzle: &Sliding) -> Result<(usize, u64), Stop> {
    let mut search = IdaStar::new();
    match puzzle.solve(&mut search, puzzle.start(), &Manhattan::new(puzzle), &Budget::unlimited()) {
        Answer::Found(path) => Ok((path.moves().len(), search.statistics().nodes)),
        Answer::Stopped(stop) => Err(stop),
        _ => panic!("there is no solution"),
    }
}
