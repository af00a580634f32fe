//! Board sizes, and arrangements of the tiles on them.

use search_core::ArrayVec;

/// The cells of the largest board.
pub(crate) const MAX_CELLS: usize = (Size::MAX_SIDE * Size::MAX_SIDE) as usize;

/// Why a puzzle or a heuristic could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SlidingError {
    /// A side is out of range.
    #[error("each side of the board must be from 2 to {}", Size::MAX_SIDE)]
    Side,
    /// There is not one tile for each cell.
    #[error("there are {found} tiles, with the blank; a {size} board has {}", size.cells())]
    Count {
        /// The tiles given.
        found: usize,
        /// The board.
        size: Size,
    },
    /// A tile's number is too high for the board.
    #[error("tile {tile}, in place {}, is too high; a {size} board has 0 to {}", cell + 1, size.cells() - 1)]
    Tile {
        /// The number.
        tile: u8,
        /// Its place in the list, from 0.
        cell: usize,
        /// The board.
        size: Size,
    },
    /// A tile occurs twice, so another is missing.
    #[error("tile {tile} is in places {} and {}, and tile {missing} is missing", cells[0] + 1, cells[1] + 1)]
    Repeated {
        /// The tile.
        tile: u8,
        /// Its first two places in the list, from 0.
        cells: [usize; 2],
        /// The lowest tile that is missing.
        missing: u8,
    },
    /// Two arrangements are on different boards.
    #[error("the board is {found}, but the goal's is {goal}")]
    Sizes {
        /// The board of the arrangement.
        found: Size,
        /// The board of the goal.
        goal: Size,
    },
    /// The board has too many cells for the word that holds a position.
    #[error("a {0} board does not fit this word; `Sliding<u128>` holds any")]
    Word(Size),
    /// A pattern is empty or too large, or has the blank, a tile twice or a tile that the board lacks.
    #[error("a pattern on this board is 1 to {0} different tiles, without the blank")]
    Pattern(usize),
    /// Databases to be added share a tile, or are for another goal.
    #[error("databases that are added must be for the puzzle's goal, and share no tile")]
    NotAdditive,
}

/// The columns and rows of a board. Its cells are numbered row by row, from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The greatest width or height.
    pub const MAX_SIDE: u8 = 5;

    /// The board of `width` columns and `height` rows.
    ///
    /// # Errors
    /// Unless each is from 2 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub const fn new(width: u8, height: u8) -> Result<Self, SlidingError> {
        match (width, height) {
            (2..=Self::MAX_SIDE, 2..=Self::MAX_SIDE) => Ok(Self { width, height }),
            _ => Err(SlidingError::Side),
        }
    }

    /// The number of columns.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The number of cells, the blank's included.
    pub const fn cells(self) -> u8 {
        self.width * self.height
    }

    /// The column and the row of `cell`.
    pub(crate) const fn coordinates(self, cell: u8) -> (u8, u8) {
        (cell % self.width, cell / self.width)
    }

    /// The steps between two cells.
    pub(crate) const fn distance(self, from: u8, to: u8) -> u8 {
        let (from, to) = (self.coordinates(from), self.coordinates(to));
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }
}

/// An arrangement: the tile on each cell, with 0 for the blank.
///
/// [`FromStr`](core::str::FromStr) reads `1 2 0 / 3 4 5`, in which a square board needs no slashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tiles {
    size: Size,
    tiles: ArrayVec<u8, MAX_CELLS>,
}

impl Tiles {
    /// The arrangement with `tiles` on the cells, row by row.
    ///
    /// # Errors
    /// Unless they are the numbers below the count of cells, once each.
    pub fn new(size: Size, tiles: &[u8]) -> Result<Self, SlidingError> {
        if tiles.len() != size.cells().into() {
            return Err(SlidingError::Count { found: tiles.len(), size });
        }
        for (cell, &tile) in tiles.iter().enumerate() {
            if tile >= size.cells() {
                return Err(SlidingError::Tile { tile, cell, size });
            } else if let Some(first) = tiles[..cell].iter().position(|&earlier| earlier == tile) {
                let missing = (0..size.cells()).find(|other| !tiles.contains(other)).unwrap_or_default();
                return Err(SlidingError::Repeated { tile, cells: [first, cell], missing });
            }
        }
        Ok(Self { size, tiles: tiles.iter().copied().collect() })
    }

    /// The usual goal, `0 1 2 ...`, with the blank at the top left.
    pub fn ordered(size: Size) -> Self {
        Self::from_fn(size, |cell| cell)
    }

    pub(crate) fn from_fn(size: Size, tile_on: impl FnMut(u8) -> u8) -> Self {
        Self { size, tiles: (0..size.cells()).map(tile_on).collect() }
    }

    /// The board.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The tile on each cell.
    pub fn as_slice(&self) -> &[u8] {
        &self.tiles
    }

    /// The cell of a tile that the board has.
    pub(crate) fn cell_of(&self, tile: u8) -> u8 {
        self.tiles.iter().take_while(|&&other| other != tile).count() as u8
    }

    /// Whether moves lead from here to `goal`, as they do from half of the arrangements on its board.
    ///
    /// A move exchanges two cells' contents and takes the blank one step. So the permutation and the blank's distance
    /// must be both even or both odd, and that is enough (Johnson and Story, 1879).
    ///
    /// ```
    /// use search_core_sliding::Tiles;
    ///
    /// let goal: Tiles = "0 1 2 3".parse()?;
    /// assert!("1 0 2 3".parse::<Tiles>()?.can_reach(&goal));
    /// assert!(!"0 2 1 3".parse::<Tiles>()?.can_reach(&goal));
    /// # Ok::<(), search_core::ParseError>(())
    /// ```
    pub fn can_reach(&self, goal: &Self) -> bool {
        let inversions = |tiles: &[u8]| -> usize {
            (0..tiles.len()).map(|cell| tiles[..cell].iter().filter(|&&earlier| earlier > tiles[cell]).count()).sum()
        };
        let steps = usize::from(self.size.distance(self.cell_of(0), goal.cell_of(0)));
        self.size == goal.size && (inversions(&self.tiles) + inversions(&goal.tiles) + steps).is_multiple_of(2)
    }
}
