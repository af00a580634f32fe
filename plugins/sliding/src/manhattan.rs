//! The Manhattan distance, updated by the move.

use search_core::bitboard::Bitboard;
use search_core::path::{Cost, Heuristic, Puzzle};

use crate::{Position, Slide, Sliding};

/// The sum of each tile's steps from its place in the goal. It is consistent, and needs no preparation.
#[derive(Clone, Debug)]
pub struct Manhattan {
    cells: u8,
    /// By tile and cell. The sides are a power of two, so that a mask replaces each bounds check.
    steps: [[u8; 32]; 32],
}

impl Manhattan {
    /// The heuristic for the goal of `puzzle`.
    pub fn new<B: Bitboard>(puzzle: &Sliding<B>) -> Self {
        let (size, goal) = (puzzle.size(), puzzle.goal());
        let mut steps = [[0; 32]; 32];
        for (tile, cell) in (1..size.cells()).flat_map(|tile| (0..size.cells()).map(move |cell| (tile, cell))) {
            steps[usize::from(tile)][usize::from(cell)] = size.distance(cell, goal.cell_of(tile));
        }
        Self { cells: size.cells(), steps }
    }

    #[inline(always)]
    fn steps(&self, tile: u8, cell: u8) -> u8 {
        self.steps[usize::from(tile % 32)][usize::from(cell % 32)]
    }
}

impl<B: Bitboard> Heuristic<Puzzle<'_, Sliding<B>>> for Manhattan {
    /// The distance, which is at most 8 for each of 24 tiles.
    type Memo = u8;

    fn memo(&self, position: &Position<B>) -> u8 {
        (0..self.cells).map(|cell| self.steps(position.tile_on(cell), cell)).sum()
    }

    #[inline(always)]
    fn update(&self, &distance: &u8, before: &Position<B>, _: Slide, after: &Position<B>) -> u8 {
        let tile = before.tile_on(after.blank);
        distance - self.steps(tile, after.blank) + self.steps(tile, before.blank)
    }

    #[inline(always)]
    fn estimate(&self, &distance: &u8) -> Option<Cost> {
        Some(distance.into())
    }
}
