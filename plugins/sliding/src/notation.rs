//! Sizes, arrangements and moves as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use search_core::bitboard::Bitboard;
use search_core::{Identity, Notation, ParseError, Rules, play_moves, words};

use crate::{Position, Size, Slide, Sliding, Tiles};

pub(crate) fn joined(tiles: &[u8], separator: &str) -> String {
    tiles.iter().map(u8::to_string).collect::<Vec<_>>().join(separator)
}

/// Writes the columns and then the rows: `4x3`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width(), self.height())
    }
}

/// Reads `4x3`, or `4` for a square.
impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
        let size = sides.and_then(|(width, height)| Self::new(width, height).ok());
        size.ok_or_else(|| {
            ParseError::unexpected(text, "columns and rows from 2 to 5, such as `4x3`, or `4` for a square")
        })
    }
}

/// Writes the rows with slashes between them: `1 2 0 / 3 4 5`.
impl fmt::Display for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.as_slice().chunks(self.size().width().into());
        f.write_str(&rows.map(|row| joined(row, " ")).collect::<Vec<_>>().join(" / "))
    }
}

impl FromStr for Tiles {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, None)
    }
}

impl Tiles {
    /// Reads tiles row by row, between spaces, commas or semicolons, and in any brackets.
    ///
    /// The board is that of the rows, if slashes or brackets divide them. Otherwise it is `size`, or else square.
    ///
    /// ```
    /// use search_core_sliding::Tiles;
    ///
    /// assert_eq!(Tiles::parse("[1, 2, 0, 3, 4, 5]", Some("3x2".parse()?))?.to_string(), "1 2 0 / 3 4 5");
    /// let error = Tiles::parse("0 1 1 3", None).unwrap_err();
    /// assert_eq!(error.to_string(), "tile 1 is in places 2 and 3, and tile 2 is missing");
    /// # Ok::<(), search_core::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If they are not the tiles of one board, or the rows disagree with `size`.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, ParseError> {
        let (mut tiles, mut widths) = (Vec::new(), Vec::new());
        // In a list of lists, a bracket that closes before another opens ends a row too.
        let inner = text.trim_end_matches([']', ')', '}', ' ']);
        for row in inner.split(['/', ']', ')', '}']) {
            let before = tiles.len();
            for word in row.split([';', '[', '(', '{']).flat_map(words) {
                let unreadable = |_| ParseError::unexpected(word, "a tile's number, or 0 for the blank");
                tiles.push(
                    word.parse().map_err(|error| unreadable(error).at(format_args!("place {}", tiles.len() + 1)))?,
                );
            }
            widths.push(tiles.len() - before);
        }
        let size = match (widths.len(), size) {
            (1, Some(size)) => size,
            (1, None) => square(tiles.len())?,
            _ => size_of_rows(&widths, size)?,
        };
        Self::new(size, &tiles).map_err(ParseError::new)
    }
}

fn square(count: usize) -> Result<Size, ParseError> {
    let mut squares = (2..=Size::MAX_SIDE).filter_map(|side| Size::new(side, side).ok());
    squares.find(|size| count == size.cells().into()).ok_or_else(|| {
        ParseError::new(format_args!(
            "there are {count} tiles, with the blank; expected 4, 9, 16 or 25, or a rectangle with its size or with \
             slashes between its rows"
        ))
    })
}

fn size_of_rows(widths: &[usize], expected: Option<Size>) -> Result<Size, ParseError> {
    if let Some((row, width)) = (1..).zip(widths).find(|(_, width)| **width != widths[0]) {
        let cause = format_args!("it has {width} tiles, but the first row has {}", widths[0]);
        return Err(ParseError::new(cause).at(format_args!("row {row}")));
    }
    let [width, height] = [widths[0], widths.len()].map(|side| u8::try_from(side).unwrap_or(0));
    let size = Size::new(width, height).map_err(ParseError::new)?;
    match expected.filter(|&expected| expected != size) {
        Some(expected) => Err(ParseError::new(format_args!("the rows make a {size} board; expected {expected}"))),
        None => Ok(size),
    }
}

/// Writes `U`, `L`, `R` or `D`.
impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["U", "L", "R", "D"][*self as usize])
    }
}

/// A move is the blank's: `U`, `L`, `R` or `D`. A position is its [`Tiles`], or the moves from the start.
impl<B: Bitboard> Notation for Sliding<B> {
    fn identity(&self) -> Identity {
        let [start, goal] = [self.tiles(&self.start()), self.goal()].map(|tiles| joined(tiles.as_slice(), ","));
        Identity::new("sliding").with_parameters(format!("size={} start={start} goal={goal}", self.size()))
    }

    fn move_text(&self, slide: Slide) -> String {
        slide.to_string()
    }

    fn diagram(&self, position: &Position<B>) -> String {
        let cell = |&tile: &u8| if tile == 0 { " .".into() } else { format!("{tile:2}") };
        let tiles = self.tiles(position);
        let rows = tiles.as_slice().chunks(self.size().width().into());
        rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("\n")
    }

    fn parse_position(&self, text: &str) -> Result<Position<B>, ParseError> {
        if !text.contains(|symbol: char| symbol.is_ascii_digit()) {
            return play_moves(self, words(text));
        }
        self.position(&Tiles::parse(text, Some(self.size()))?).map_err(ParseError::new)
    }

    fn position_text(&self, position: &Position<B>) -> Option<String> {
        Some(self.tiles(position).to_string())
    }
}
