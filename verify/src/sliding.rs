//! `verify sliding`: the rules, the heuristics and IDA* on every position of a small board, against the plain model.

use std::collections::BTreeMap;

use arena::{Error, Result};
use search_core::path::{Heuristic, IdaStar, Puzzle};
use search_core::{Budget, Rules};
use search_core_sliding::reference::PlainSliding;
use search_core_sliding::{Additive, Manhattan, Pattern, Position, Size, Sliding, Tiles};

use crate::report::{How, Report, ensure};

/// The plain model holds every position, which is 1,814,400 with this many cells.
const MAX_CELLS: u8 = 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Columns and rows, with at most 10 cells
    #[arg(short, long, default_value = "3x3")]
    size: Size,
}

impl Options {
    pub(crate) fn prove(self, report: &mut Report<'_>) -> Result {
        let (size, goal, budget) = (self.size, Tiles::ordered(self.size), Budget::unlimited());
        if size.cells() > MAX_CELLS {
            return Err(Error::at(
                "--size",
                format_args!("{size} has too many positions; expected at most {MAX_CELLS} cells"),
            ));
        }
        let (puzzle, plain) = (Sliding::new(&goal, &goal).map_err(Error::input)?, PlainSliding::new(&goal, &goal));
        let distances = plain.distances();
        let arrangements = check_parity(&goal, &distances)?;
        report.statement(
            format_args!(
                "{size}: parity tells the {} arrangements that can be solved among all {arrangements}",
                distances.len()
            ),
            How::Exhaustive,
            "compared with breadth-first search of the plain model",
        )?;

        let patterns = Pattern::partition(&goal, Pattern::max_tiles(size));
        let tables = patterns.map(|pattern| pattern.build(usize::MAX, &budget).map_err(Error::input));
        let tables = tables.collect::<Result<Vec<_>>>()?;
        let (manhattan, additive) = (Manhattan::new(&puzzle), Additive::new(&puzzle, &tables).map_err(Error::input)?);
        let mut search = IdaStar::new();
        for (list, &distance) in &distances {
            let tiles = Tiles::new(size, list).map_err(Error::input)?;
            let position = puzzle.position(&tiles).map_err(Error::input)?;
            let fast = puzzle.moves(&position).into_iter().map(|mv| (mv, puzzle.tiles(&puzzle.after(&position, mv))));
            let same = fast.map(|(mv, next)| (mv, next.as_slice().to_vec()));
            ensure(same.eq(plain.moves(list).into_iter().map(|mv| (mv, plain.after(list, mv)))), || {
                format!("the models have different moves from {tiles}")
            })?;
            let estimates = [estimate(&manhattan, &position), estimate(&additive, &position)];
            ensure(estimates.iter().all(|&estimate| estimate <= u64::from(distance)), || {
                format!("{tiles} takes {distance} moves, but the estimates are {estimates:?}")
            })?;
            let answer = puzzle.solve(&mut search, position, &additive, &budget);
            let moves = answer.path().map_or(&[][..], |path| path.moves());
            let mut end = list.clone();
            let is_legal = moves.iter().all(|&mv| plain.try_play(&mut end, mv).is_ok());
            ensure(is_legal && end == goal.as_slice() && moves.len() == usize::from(distance), || {
                format!("{tiles} takes {distance} moves, but IDA* gives {answer:?}")
            })?;
        }
        let (count, hardest) = (distances.len(), distances.values().max().unwrap_or(&0));
        report.statement(
            format_args!(
                "{size}: the models have the same moves, and neither heuristic overestimates, in all {count} positions"
            ),
            How::Exhaustive,
            "the Manhattan distance and the pattern databases were compared with that search",
        )?;
        report.statement(
            format_args!("{size}: IDA* solves all {count} positions in the fewest moves; the hardest takes {hardest}"),
            How::Exhaustive,
            "each solution was played on the plain model",
        )
    }
}

fn estimate<'a>(heuristic: &impl Heuristic<Puzzle<'a, Sliding>>, position: &Position) -> u64 {
    heuristic.estimate(&heuristic.memo(position)).unwrap_or(u64::MAX)
}

/// Goes through every permutation of the tiles, and gives their number.
fn check_parity(goal: &Tiles, distances: &BTreeMap<Vec<u8>, u8>) -> Result<usize> {
    let count = (1..=goal.as_slice().len()).product();
    for number in 0..count {
        let (mut list, mut digits) = (goal.as_slice().to_vec(), number);
        for cell in 1..list.len() {
            list.swap(cell, digits % (cell + 1));
            digits /= cell + 1;
        }
        let tiles = Tiles::new(goal.size(), &list).map_err(Error::input)?;
        ensure(tiles.can_reach(goal) == distances.contains_key(&list), || format!("parity is wrong about {tiles}"))?;
    }
    Ok(count)
}
