//! The meaning of SGF's properties, in each dialect.

use alloc::format;

use search_core::ParseError;

use super::scan::{Property, located, main_line};
use crate::{Action, Cell, Colour, Event, Record, Size};

const WANTED: [&[u8; 2]; 12] = [b"GM", b"SZ", b"RU", b"PB", b"PW", b"RE", b"B ", b"W ", b"AB", b"AW", b"AE", b"PL"];
/// The size that SGF gives a Hex board without `SZ`.
const USUAL_SIDE: &str = "11";

impl Record {
    /// The longest SGF file that is read.
    pub const MAX_SGF_BYTES: usize = 16 << 20;
    /// The deepest that variations may be nested.
    pub const MAX_SGF_DEPTH: usize = 2000;

    /// Reads the main line of the first game in an SGF file, as HexGui, Benzene, PlayHex or Little Golem saves it.
    /// Other variations and comments are checked for syntax and left out.
    ///
    /// # Errors
    /// With the line and column, if the syntax is broken, the game is not Hex, a move is impossible, or the file is
    /// past a limit.
    pub fn from_sgf(file: &[u8]) -> Result<Self, ParseError> {
        let properties = main_line(file, &WANTED)?;
        let find = |name: &[u8; 2]| properties.iter().find(|property| property.name == *name);
        let place = |property: &Property<'_>, error| located(error, file, property.offset);
        if let Some(game) = find(b"GM").filter(|game| game.text() != "11") {
            let cause = format!("the game is number {}, but Hex is GM[11]", ParseError::quote(&game.text()));
            return Err(place(game, ParseError::new(cause)));
        }
        let size: Size = match find(b"SZ") {
            Some(size) => size.text().parse().map_err(|error| place(size, error))?,
            None => USUAL_SIDE.parse()?,
        };
        // Little Golem names no game, writes cells as two letters, and calls the first mover W in the moves only.
        let first_move = properties.iter().find(|property| matches!(&property.name, b"B " | b"W "));
        let is_little_golem = find(b"GM").is_none()
            && first_move.is_some_and(|first| first.name == *b"W " && two_letters(&first.text()).is_some());

        let mut record = Self::new(size);
        let text = |name| find(name).map(Property::text).filter(|text| !text.is_empty());
        (record.players, record.result) = ([text(b"PB"), text(b"PW")], text(b"RE"));
        record.has_swap = size.is_square() && text(b"RU").is_some_and(|rules| rules.eq_ignore_ascii_case("swap"));
        for property in &properties {
            record.apply(property, is_little_golem).map_err(|error| place(property, error))?;
        }
        Ok(record)
    }

    fn apply(&mut self, property: &Property<'_>, colours_exchanged: bool) -> Result<(), ParseError> {
        let colour = |letter| if (letter == b'B') != colours_exchanged { Colour::Black } else { Colour::White };
        let mut push = |event| self.push(event).map_err(ParseError::new);
        let text = property.text();
        match property.name {
            [letter @ (b'B' | b'W'), b' '] => {
                let action = match two_letters(&text) {
                    Some(cell) => Action::Place(cell),
                    None if text.is_empty() => Action::Pass,
                    None => text.parse()?,
                };
                push(Event::Turn(colour(letter), action))
            }
            [b'A', _] if text.is_empty() => Ok(()),
            [b'A', letter] => {
                let (from, to) = text.split_once(':').unwrap_or((&text, &text));
                let (from, to) = (point(from)?, point(to)?);
                let span = |first: usize, second: usize| first.min(second)..=first.max(second);
                span(from.row(), to.row())
                    .flat_map(|row| span(from.column(), to.column()).map(move |column| Cell::new(column, row)))
                    .try_for_each(|cell| push(Event::Set(cell, (letter != b'E').then(|| colour(letter)))))
            }
            [b'P', b'L'] => push(Event::ToMove(text.parse()?)),
            _ => Ok(()),
        }
    }
}

fn point(text: &str) -> Result<Cell, ParseError> {
    two_letters(text).map_or_else(|| text.parse(), Ok)
}

/// A cell as a letter for the column and one for the row.
fn two_letters(text: &str) -> Option<Cell> {
    let &[column, row] = text.as_bytes() else { return None };
    let number = |letter: u8| letter.is_ascii_alphabetic().then(|| usize::from(letter.to_ascii_lowercase() - b'a'));
    Some(Cell::new(number(column)?, number(row)?))
}
