//! Deciding, as the problems go by, when preparing a map will pay.

use search_core::path::Indexed;
use search_core::{Budget, Stop};
use search_core_grid::{Map, Point, Router};

use arena::{Bytes, Error, Result, note};

/// The map, the search's records, and the distances that are held while a landmark is placed.
const BYTES_PER_CELL: usize = MAP_BYTES_PER_CELL + 16 + 8;
const MAP_BYTES_PER_CELL: usize = 2;
const BYTES_PER_CELL_PER_LANDMARK: usize = 8;
const CELL_LANDMARKS: u8 = 8;
const SUBGOAL_LANDMARKS: u8 = 48;
/// Fewer nodes than this take no time that a person would notice.
const NOTICEABLE_NODES: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Search {
    /// The subgoals once that will pay, unless --nodes is given
    Auto,
    /// The cells of the map
    Cells,
    /// A subgoal graph, which is built first
    Subgoals,
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// The graph that A* searches
    #[arg(long, value_enum, default_value_t = Search::Auto)]
    search: Search,
    /// Landmarks to place once they will pay; 0 for none [default: 8 among cells, 48 among subgoals]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=64))]
    landmarks: Option<u8>,
    /// Memory for the cells: 26 bytes each, and 8 more for each landmark that fits. A subgoal graph must fit it too
    #[arg(long, value_name = "SIZE", default_value = "2GiB")]
    memory: Bytes,
}

pub(super) struct Preparation<'a> {
    options: &'a Options,
    cells: usize,
    /// Whether a subgoal graph may yet be built.
    may_prepare: bool,
    /// The cells that could be expanded in the time that building one takes.
    break_even: u64,
    /// The landmarks that may yet be placed among the cells, and those that have been.
    unplaced: usize,
    placed: usize,
    problems: u64,
    pub(super) expanded: u64,
    /// The most nodes that a problem took, and its start.
    hardest: (u64, Point),
}

impl<'a> Preparation<'a> {
    /// A limit on nodes means one on cells, so it keeps the search there.
    pub(super) fn new(options: &'a Options, map: &Map, has_node_limit: bool) -> Result<Self> {
        let cells = map.node_count();
        let Some(spare) = (options.memory.as_usize() / cells).checked_sub(BYTES_PER_CELL) else {
            let needed = Bytes(((cells * BYTES_PER_CELL) as u64).next_multiple_of(1 << 20));
            return Err(Error::at("--memory", format_args!("this map needs {needed}")));
        };
        let unplaced = (spare / BYTES_PER_CELL_PER_LANDMARK).min(options.landmarks.unwrap_or(CELL_LANDMARKS).into());
        let may_prepare = options.search == Search::Subgoals || options.search == Search::Auto && !has_node_limit;
        // Measured in expansions of a cell: two for each cell, and for each subgoal four, and one and a half a landmark.
        let per_subgoal = 4 + u64::from(options.landmarks.unwrap_or(SUBGOAL_LANDMARKS)) * 3 / 2;
        let break_even =
            if may_prepare { 2 * cells as u64 + per_subgoal * map.subgoal_count() as u64 } else { u64::MAX };
        Ok(Self {
            options,
            cells,
            may_prepare,
            break_even,
            unplaced,
            placed: 0,
            problems: 0,
            expanded: 0,
            hardest: (0, Point::new(0, 0)),
        })
    }

    /// Prepares `router` if that pays for the problems that are `left`.
    pub(super) fn consider(&mut self, router: &mut Router<'_>, left: usize, budget: &Budget<'_>) {
        let to_come = (self.expanded / self.problems.max(1)).saturating_mul(left as u64);
        let pays = to_come > NOTICEABLE_NODES.max(self.break_even);
        if self.may_prepare && (pays || self.options.search == Search::Subgoals) {
            self.may_prepare = false;
            let landmarks = self.options.landmarks.unwrap_or(SUBGOAL_LANDMARKS).into();
            // The router keeps the cells' landmarks until the graph is built.
            let held = (MAP_BYTES_PER_CELL + self.placed * BYTES_PER_CELL_PER_LANDMARK) * self.cells;
            match router.prepare(landmarks, self.options.memory.as_usize() - held, budget) {
                Ok(()) | Err(Stop::Interrupted) => self.unplaced = 0,
                Err(stop) => note(format_args!("warning: going on without a subgoal graph: {stop}")),
            }
        }
        if self.unplaced > 0 && self.expanded > (self.unplaced * self.cells) as u64 {
            self.placed = std::mem::take(&mut self.unplaced);
            if let Err(error) = router.place_landmarks(self.hardest.1, self.placed) {
                note(format_args!("warning: going on without landmarks: {error}"));
            }
        }
    }

    /// Takes note of a search from `start` that expanded `nodes`.
    pub(super) fn count(&mut self, start: Point, nodes: u64) {
        (self.problems, self.expanded) = (self.problems + 1, self.expanded + nodes);
        if nodes > self.hardest.0 {
            self.hardest = (nodes, start);
        }
    }
}
