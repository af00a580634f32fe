//! Board sizes, and what can be wrong with a board or a stone.

use core::fmt;
use core::str::FromStr;

use search_core::ParseError;

use crate::Cell;

/// Why a board cannot be made, or something cannot be done on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HexError {
    /// A side is shorter than 1 or longer than [`Size::MAX_SIDE`].
    #[error("a board has 1 to {} columns and rows", Size::MAX_SIDE)]
    BadSize,
    /// The bitboard type has fewer bits than the board has cells.
    #[error("a {0} board does not fit this bitboard type")]
    TooFewBits(Size),
    /// A mirrored stone might leave a board that is not square.
    #[error("the swap rule needs a square board, not {0}")]
    NotSquare(Size),
    /// The cell is not on the board.
    #[error("{0} is off the board, whose cells run from a1 to {last}", last = .1.cell(.1.area() - 1))]
    OffBoard(Cell, Size),
    /// The cell has a stone.
    #[error("{0} is occupied")]
    Occupied(Cell),
    /// A swap came at the wrong time.
    #[error("a swap is only possible once, in reply to the first stone")]
    LateSwap,
    /// A record has [`Record::MAX_EVENTS`](crate::Record::MAX_EVENTS) already.
    #[error("a record holds at most {} moves and setup stones", crate::Record::MAX_EVENTS)]
    RecordFull,
    /// A record has an event that an SGF [`Dialect`](crate::Dialect) cannot hold.
    #[error("the dialect cannot hold the game's move or setup stone number {}", .event + 1)]
    #[non_exhaustive]
    NotInDialect {
        /// Its place in [`Record::events`](crate::Record::events).
        event: usize,
    },
}

/// The columns and rows of a board, each from 1 to 19. The default is 14x14.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    columns: u8,
    rows: u8,
}

impl Size {
    /// The longest side.
    pub const MAX_SIDE: usize = 19;
    pub(crate) const MAX_CELLS: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A board of this many columns and rows.
    ///
    /// # Errors
    /// If either is outside 1 to 19.
    pub fn new(columns: usize, rows: usize) -> Result<Self, HexError> {
        let fits = [columns, rows].iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        fits.then_some(Self { columns: columns as u8, rows: rows as u8 }).ok_or(HexError::BadSize)
    }

    /// A board of `side` columns and rows.
    ///
    /// # Errors
    /// If `side` is outside 1 to 19.
    pub fn square(side: usize) -> Result<Self, HexError> {
        Self::new(side, side)
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        self.columns as usize
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        self.rows as usize
    }

    /// The number of cells.
    #[inline]
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// Whether there are as many columns as rows.
    pub const fn is_square(self) -> bool {
        self.columns == self.rows
    }

    /// Whether `cell` is on the board.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.column() < self.width() && cell.row() < self.height()
    }

    /// Every cell, row by row.
    pub fn each_cell(self) -> impl Iterator<Item = Cell> {
        (0..self.area()).map(move |index| self.cell(index))
    }

    #[inline]
    pub(crate) const fn index(self, cell: Cell) -> usize {
        cell.row() * self.width() + cell.column()
    }

    pub(crate) fn checked_index(self, cell: Cell) -> Result<usize, HexError> {
        self.contains(cell).then(|| self.index(cell)).ok_or(HexError::OffBoard(cell, self))
    }

    #[inline]
    pub(crate) const fn cell(self, index: usize) -> Cell {
        let (index, columns) = (index as u16, self.columns as u16);
        Cell::new((index % columns) as u8 as usize, (index / columns) as u8 as usize)
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { columns: 14, rows: 14 }
    }
}

/// Writes `7x5`, columns first.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

/// Reads `11`, or columns and rows as `7x5` or `7:5`.
impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (columns, rows) = text.split_once(['x', 'X', '×', ':']).unwrap_or((text, text));
        let side = |digits: &str| digits.trim().parse().unwrap_or(0);
        Self::new(side(columns), side(rows)).map_err(|error| {
            ParseError::new(format_args!("{} is not a size such as 11 or 7x5: {error}", ParseError::quote(text)))
        })
    }
}
