//! The abstraction behind a pattern database: a few tiles, among others that cannot be told apart and move for free.

use alloc::format;
use alloc::vec::Vec;

use search_core::bitboard::{Bitboard, Directions, Grid};
use search_core::path::{Cost, Graph, Indexed, PatternDatabase, PatternError, Reversible};
use search_core::{ArrayVec, Budget, Identity, Stop};

use crate::notation::joined;
use crate::tiles::MAX_CELLS;
use crate::{Size, SlidingError, Tiles};

/// The most tiles in a pattern on any board.
const MAX_TILES: usize = 6;

/// Some of the tiles of a puzzle. Its database holds, for each placement of them, the fewest moves of those tiles that
/// bring them to their places in the goal.
///
/// A placement's index has a digit for each tile's cell, lowest first, in base the number of cells. That leaves some
/// indices unused, and lets a move update an index by one addition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) goal: Tiles,
    tiles: ArrayVec<u8, MAX_TILES>,
}

/// A pattern with its database, held in `D`.
#[derive(Clone, Debug)]
pub struct PatternTable<D: AsRef<[u8]> = Vec<u8>> {
    pub(crate) pattern: Pattern,
    pub(crate) database: PatternDatabase<D>,
}

impl<D: AsRef<[u8]>> PatternTable<D> {
    /// The database as a file, for [`Pattern::open`].
    pub fn as_bytes(&self) -> &[u8] {
        self.database.as_bytes()
    }
}

impl Pattern {
    /// The most tiles in a pattern on a board: 6 up to 16 cells, and 5 beyond. A database is then at most 16 MiB.
    pub const fn max_tiles(size: Size) -> usize {
        if size.cells() <= 16 { MAX_TILES } else { MAX_TILES - 1 }
    }

    /// The pattern of `tiles`, for puzzles with this `goal`.
    ///
    /// # Errors
    /// Unless they are 1 to [`max_tiles`](Self::max_tiles) different tiles of the board, without the blank.
    pub fn new(goal: &Tiles, tiles: &[u8]) -> Result<Self, SlidingError> {
        let most = Self::max_tiles(goal.size());
        let is_new = |(place, tile)| (1..goal.size().cells()).contains(tile) && !tiles[..place].contains(tile);
        let is_valid = (1..=most).contains(&tiles.len()) && tiles.iter().enumerate().all(is_new);
        is_valid
            .then(|| Self { goal: goal.clone(), tiles: tiles.iter().copied().collect() })
            .ok_or(SlidingError::Pattern(most))
    }

    /// Divides all the tiles into patterns of at most `most`, or of as many as the board allows.
    ///
    /// Tiles that are neighbours in the goal get in one another's way most, above all near the blank. So it takes the
    /// row furthest from the blank, but for its far corner, and then the rest column by column from the blank's side.
    /// With 6 on 4x4 that is the 6-6-3 partition.
    pub fn partition(goal: &Tiles, most: usize) -> impl Iterator<Item = Self> + use<> {
        let (size, goal) = (goal.size(), goal.clone());
        let blank = size.coordinates(goal.cell_of(0));
        let from_blanks_side = |line: u8, blank: u8, lines: u8| if 2 * blank < lines { line } else { lines - 1 - line };
        let mut tiles: ArrayVec<u8, MAX_CELLS> = (1..size.cells()).collect();
        tiles.sort_unstable_by_key(|&tile| {
            let (column, row) = size.coordinates(goal.cell_of(tile));
            let column = from_blanks_side(column, blank.0, size.width());
            let row = from_blanks_side(row, blank.1, size.height());
            let is_in_far_row = row == size.height() - 1 && column < size.width() - 1;
            // Columns run down and up in turn, so that each pattern is in one piece.
            (!is_in_far_row, column, if column % 2 == 0 { row } else { size.height() - row })
        });
        let (most, mut done, row_end) = (most.clamp(1, Self::max_tiles(size)), 0, usize::from(size.width() - 1));
        core::iter::from_fn(move || {
            let left = if done < row_end { row_end } else { tiles.len() } - done;
            let count = left.div_ceil(left.div_ceil(most).max(1));
            let mut part: ArrayVec<u8, MAX_TILES> = tiles[done..][..count].iter().copied().collect();
            part.sort_unstable();
            done += count;
            (count > 0).then(|| Self { goal: goal.clone(), tiles: part })
        })
    }

    /// The tiles, in the order of an index's digits.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    /// The entries of the database, which take a byte each.
    pub fn entries(&self) -> usize {
        usize::from(self.goal.size().cells()).pow(self.tiles.len() as u32)
    }

    /// What the database is stored as being for.
    pub fn identity(&self) -> Identity {
        let [goal, tiles] = [self.goal.as_slice(), &self.tiles].map(|tiles| joined(tiles, ","));
        Identity::new("sliding").with_parameters(format!("size={} goal={goal} pattern={tiles}", self.goal.size()))
    }

    /// Builds the database. For each entry, `memory` must have a byte, and two bits for each cell; the frontier takes up
    /// to a byte more.
    ///
    /// # Errors
    /// If the budget or the memory runs out.
    pub fn build(self, memory: usize, budget: &Budget<'_>) -> Result<PatternTable, Stop> {
        let size = self.goal.size();
        let grid = Grid::new(size.width().into(), size.height().into()).ok_or(Stop::Unsupported)?;
        let abstraction = Abstraction { grid, cells: size.cells().into(), tiles: self.tiles.len() as u32 };
        let homes = self.tiles.iter().map(|&tile| u32::from(self.goal.cell_of(tile)));
        let placement = homes.clone().rev().fold(0, |index, cell| index * abstraction.cells + cell);
        let goal = abstraction.with_blank(placement, u32::from_cells(homes), self.goal.cell_of(0).into());
        // A search does not know the blank's region, so an entry is the least over the regions.
        let entries = (self.entries(), |node: &Node| node.placement as usize);
        let database = PatternDatabase::build_merged(&abstraction, [goal], entries, &self.identity(), memory, budget)?;
        Ok(PatternTable { pattern: self, database })
    }

    /// Reads a saved database in place.
    ///
    /// # Errors
    /// If it is damaged, or is for another board, goal or pattern.
    pub fn open<D: AsRef<[u8]>>(self, bytes: D) -> Result<PatternTable<D>, PatternError> {
        Ok(PatternTable { database: PatternDatabase::open(bytes, &self.identity(), self.entries())?, pattern: self })
    }
}

/// A placement, and the region of the other cells in which the blank is.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    placement: u32,
    /// The region's lowest cell.
    blank: u32,
}

/// The graph in which a move takes one of the pattern's tiles into the blank's region.
struct Abstraction {
    grid: Grid<u32>,
    cells: u32,
    tiles: u32,
}

impl Abstraction {
    #[inline(always)]
    fn region(&self, occupied: u32, blank: u32) -> u32 {
        self.grid.flood(u32::bit(blank), self.grid.cells() & !occupied, Directions::ORTHOGONAL)
    }

    #[inline(always)]
    fn with_blank(&self, placement: u32, occupied: u32, blank: u32) -> Node {
        Node { placement, blank: self.region(occupied, blank).trailing_zeros() }
    }
}

impl Graph for Abstraction {
    type Node = Node;
    type Move = ();

    #[inline(always)]
    fn each_edge(&self, node: &Node, mut visit: impl FnMut((), Node, Cost)) {
        let (mut digits, mut rest, mut stride) = (ArrayVec::<(u32, u32), MAX_TILES>::new(), node.placement, 1);
        for _ in 0..self.tiles {
            digits.push((rest % self.cells, stride));
            (rest, stride) = (rest / self.cells, stride * self.cells);
        }
        let occupied = u32::from_cells(digits.iter().map(|&(cell, _)| cell));
        let region = self.region(occupied, node.blank);
        for (from, stride) in digits {
            for to in (self.grid.neighbours(u32::bit(from), Directions::ORTHOGONAL) & region).ones() {
                let placement = node.placement - from * stride + to * stride;
                visit((), self.with_blank(placement, occupied ^ u32::bit(from) ^ u32::bit(to), from), 1);
            }
        }
    }
}

impl Reversible for Abstraction {
    #[inline(always)]
    fn each_edge_into(&self, node: &Node, visit: impl FnMut((), Node, Cost)) {
        self.each_edge(node, visit);
    }
}

impl Indexed for Abstraction {
    fn node_count(&self) -> usize {
        (self.cells as usize).pow(self.tiles + 1)
    }

    #[inline(always)]
    fn index(&self, node: &Node) -> usize {
        (node.placement * self.cells + node.blank) as usize
    }

    #[inline(always)]
    fn node(&self, index: usize) -> Node {
        Node { placement: index as u32 / self.cells, blank: index as u32 % self.cells }
    }
}
