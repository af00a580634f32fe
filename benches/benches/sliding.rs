//! IDA* on the 15-puzzle: with the Manhattan distance beside the `pathfinding` crate, and with 6-6-3 pattern databases.
//!
//! `SLIDING_INSTANCES` names a file with an instance on each line, before any tab. Otherwise there are 100 random ones.
//! `pathfinding` would take hours over them all, so the first race takes those that need 1 to 20 million nodes.

use std::path::PathBuf;
use std::time::Duration;

use benches::{setting, timed, workload};
use search_core::path::{Heuristic, IdaStar, Path};
use search_core::{ArrayVec, Budget, Random, Rules};
use search_core_sliding::{Additive, Manhattan, Pattern, Position, Size, Sliding, Tiles};

const RACES: usize = 10;

fn instances(goal: &Tiles) -> Vec<Tiles> {
    if let Some(file) = setting::<PathBuf>("SLIDING_INSTANCES") {
        return workload(&file, |text| {
            let lines = text.lines().filter(|line| !line.starts_with('#'));
            lines.map(|line| line.split('\t').next().unwrap_or(line).parse()).collect()
        });
    }
    let (mut random, mut tiles) = (Random::new(1), goal.as_slice().to_vec());
    let shuffled = || {
        (1..16).for_each(|cell| tiles.swap(cell, random.below(cell as u32 + 1) as usize));
        Tiles::new(goal.size(), &tiles).unwrap()
    };
    std::iter::repeat_with(shuffled).filter(|tiles| tiles.can_reach(goal)).take(100).collect()
}

/// The peer gets the same packed positions and successors on the stack. It has no way to update a heuristic, so each
/// node carries its own estimate. It tries the first successor first, and so gets them in reverse.
fn peer(puzzle: &Sliding, manhattan: &Manhattan, start: Position) -> Option<u64> {
    let successors = |&(position, estimate): &(Position, u8)| {
        let successor = |mv| {
            let next = puzzle.after(&position, mv);
            ((next, manhattan.update(&estimate, &position, mv, &next)), 1)
        };
        puzzle.moves(&position).into_iter().rev().map(successor).collect::<ArrayVec<_, 4>>()
    };
    let start = (start, manhattan.memo(&start));
    let found = pathfinding::prelude::idastar(&start, successors, |node| u64::from(node.1), |node| node.1 == 0);
    found.map(|(_, cost)| cost)
}

fn main() {
    let goal = Tiles::ordered(Size::new(4, 4).unwrap());
    let puzzle: Sliding = Sliding::new(&goal, &goal).unwrap();
    let starts: Vec<Position> = instances(&goal).iter().map(|tiles| puzzle.position(tiles).unwrap()).collect();
    let (manhattan, mut search, budget) = (Manhattan::new(&puzzle), IdaStar::new(), Budget::unlimited());

    let (mut ours, mut theirs, mut races) = (Duration::ZERO, Duration::ZERO, 0);
    for &start in &starts {
        let (time, answer) = timed(|| puzzle.solve(&mut search, start, &manhattan, &budget.nodes(20_000_000)));
        let Some(path) = answer.path().filter(|_| search.statistics().nodes >= 1_000_000) else { continue };
        let (peer_time, cost) = timed(|| peer(&puzzle, &manhattan, start));
        assert_eq!(cost, Some(path.cost()), "the contenders disagree");
        (ours, theirs, races) = (ours + time, theirs + peer_time, races + 1);
        if races == RACES {
            break;
        }
    }
    println!(
        "Manhattan, {races} instances: {ours:.2?}; pathfinding {theirs:.2?}; {:.1} times",
        theirs.div_duration_f64(ours)
    );

    let build = |pattern: Pattern| pattern.build(usize::MAX, &budget).unwrap();
    let (building, tables) = timed(|| Pattern::partition(&goal, 6).map(build).collect::<Vec<_>>());
    let (additive, mut nodes) = (Additive::new(&puzzle, &tables).unwrap(), 0);
    let solve = |&start| {
        let length = puzzle.solve(&mut search, start, &additive, &budget).path().map_or(0, Path::cost);
        nodes += search.statistics().nodes;
        length
    };
    let (solving, moves) = timed(|| starts.iter().map(solve).sum::<u64>());
    println!(
        "6-6-3, {} instances: {solving:.2?}, {nodes} expanded, {moves} moves; built in {building:.2?}",
        starts.len()
    );
}
