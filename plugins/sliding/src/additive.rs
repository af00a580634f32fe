//! Disjoint pattern databases (Korf and Felner, 2002), updated by the move.

use core::fmt;

use search_core::bitboard::Bitboard;
use search_core::path::{Cost, Heuristic, Puzzle};

use crate::{PatternTable, Position, Slide, Sliding, SlidingError, Tiles};

/// The sum of the distances in databases that share no tile. It is admissible, and need not be consistent.
///
/// On a square board with the goal's blank on a diagonal, a position reflected in that diagonal is as far from the goal.
/// The heuristic is then the greater of the two sums.
#[doc(alias("pattern database", "disjoint"))]
#[derive(Clone)]
pub struct Additive<'a> {
    cells: u8,
    /// For the position and for its reflection. The length is a power of two, so that a mask replaces a bounds check.
    digits: [[Digit<'a>; 32]; 2],
    /// The reflection of each cell.
    reflected: [u8; 32],
}

/// Where a tile's cell goes in the indices, which are packed side by side into a word.
#[derive(Clone, Copy)]
struct Digit<'a> {
    entries: &'a [u8],
    /// The bits of its pattern's index.
    shift: u32,
    mask: u32,
    stride: u32,
}

impl Digit<'_> {
    /// That of the blank, or of a tile in no pattern.
    const NONE: Self = Self { entries: &[0], shift: 0, mask: 0, stride: 0 };

    #[inline(always)]
    fn index<B: Bitboard>(&self, indices: B) -> u32 {
        (indices >> self.shift).word(0) as u32 & self.mask
    }
}

/// What [`Additive`] keeps beside a position: its indices and their sum, and the same for its reflection.
#[derive(Clone, Copy, Debug)]
pub struct Lookups<B> {
    indices: [B; 2],
    sums: [u16; 2],
}

impl<'a> Additive<'a> {
    /// The heuristic of `tables`, for `puzzle`. Tiles that are in none of them count for nothing.
    ///
    /// # Errors
    /// If two of them share a tile, or one is for another goal.
    pub fn new<B: Bitboard, D: AsRef<[u8]>>(
        puzzle: &Sliding<B>,
        tables: &'a [PatternTable<D>],
    ) -> Result<Self, SlidingError> {
        let (goal, cells) = (puzzle.goal(), puzzle.size().cells());
        let (mut digits, mut shift) = ([Digit::NONE; 32], 0);
        for PatternTable { pattern, database } in tables {
            // An index takes no more bits than its tiles do in a position, so they all fit `B`.
            let bits = pattern.entries().next_power_of_two().ilog2();
            for (place, &tile) in (0..).zip(pattern.tiles()) {
                let digit = &mut digits[usize::from(tile)];
                if pattern.goal != goal || digit.stride != 0 {
                    return Err(SlidingError::NotAdditive);
                }
                let (entries, stride) = (database.entries(), u32::from(cells).pow(place));
                *digit = Digit { entries, shift, mask: (1 << bits) - 1, stride };
            }
            shift += bits;
        }
        let (reflected, mut images) = (reflection(&goal), [Digit::NONE; 32]);
        for (&tile, &image) in goal.as_slice().iter().zip(&reflected) {
            images[usize::from(tile)] = digits[usize::from(goal.as_slice()[usize::from(image)])];
        }
        Ok(Self { cells, digits: [digits, images], reflected })
    }

    /// Side 0 is the position, and side 1 its reflection.
    #[inline(always)]
    fn digit(&self, side: usize, tile: u8) -> &Digit<'a> {
        &self.digits[side][usize::from(tile % 32)]
    }

    #[inline(always)]
    fn cell(&self, side: usize, cell: u8) -> u32 {
        if side == 0 { cell.into() } else { self.reflected[usize::from(cell % 32)].into() }
    }
}

impl fmt::Debug for Additive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Additive").field("cells", &self.cells).finish_non_exhaustive()
    }
}

/// The image of each cell in a diagonal that holds the goal's blank, or the cell itself if there is none.
fn reflection(goal: &Tiles) -> [u8; 32] {
    let (size, mut images) = (goal.size(), [0; 32]);
    let (side, blank) = (size.width(), size.coordinates(goal.cell_of(0)));
    for (cell, image) in (0..size.cells()).zip(&mut images) {
        let (column, row) = size.coordinates(cell);
        *image = match side == size.height() {
            true if blank.0 == blank.1 => column * side + row,
            true if blank.0 + blank.1 == side - 1 => size.cells() - 1 - (column * side + row),
            _ => cell,
        };
    }
    images
}

impl<B: Bitboard> Heuristic<Puzzle<'_, Sliding<B>>> for Additive<'_> {
    type Memo = Lookups<B>;

    fn memo(&self, position: &Position<B>) -> Lookups<B> {
        let indices = [0, 1].map(|side| {
            (0..self.cells).fold(B::EMPTY, |indices, cell| {
                let digit = self.digit(side, position.tile_on(cell));
                indices.wrapping_add(u64::from(self.cell(side, cell) * digit.stride).resize::<B>() << digit.shift)
            })
        });
        let sums = [0, 1].map(|side| {
            let lowest_digits = self.digits[side].iter().filter(|digit| digit.stride == 1);
            lowest_digits.map(|digit| u16::from(digit.entries[digit.index(indices[side]) as usize])).sum()
        });
        Lookups { indices, sums }
    }

    #[inline(always)]
    fn update(&self, lookups: &Lookups<B>, before: &Position<B>, _: Slide, after: &Position<B>) -> Lookups<B> {
        let (tile, mut next) = (before.tile_on(after.blank), *lookups);
        for side in 0..2 {
            let digit = self.digit(side, tile);
            let old = digit.index(lookups.indices[side]);
            let step = self.cell(side, before.blank).wrapping_sub(self.cell(side, after.blank));
            let new = old.wrapping_add(step.wrapping_mul(digit.stride));
            next.indices[side] ^= u64::from(old ^ new).resize::<B>() << digit.shift;
            let [old, new] = [digit.entries[old as usize], digit.entries[new as usize]];
            next.sums[side] = lookups.sums[side] - u16::from(old) + u16::from(new);
        }
        next
    }

    #[inline(always)]
    fn estimate(&self, lookups: &Lookups<B>) -> Option<Cost> {
        Some(lookups.sums[0].max(lookups.sums[1]).into())
    }
}
