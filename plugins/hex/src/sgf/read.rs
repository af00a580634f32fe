//! The meaning of SGF's properties, in each dialect.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use search_core::ParseError;

use super::scan::{Property, count_games, located, main_line};
use crate::{Action, Cell, Colour, Event, Record, Size};

const WANTED: [&[u8; 2]; 17] = [
    b"GM", b"SZ", b"RU", b"PB", b"PW", b"RE", b"B ", b"W ", b"AB", b"AW", b"AE", b"PL", b"AP", b"EV", b"SO", b"KM",
    b"HA",
];
/// How Little Golem begins the names of events in its other games that it saves as SGF.
const OTHER_GAMES: [(&str, &str); 6] = [
    ("go", "Go"),
    ("havannah", "Havannah"),
    ("twixt", "TwixT"),
    ("connect", "Connect6"),
    ("gomoku", "Gomoku"),
    ("reversi", "Reversi"),
];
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
    /// The file is taken to be UTF-8 or Latin-1. Decode one whose `CA` names another character set first, since in
    /// some, such as Shift_JIS, a letter may hold the byte of `\` or `]`.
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
        let first_move = properties.iter().find(|property| matches!(&property.name, b"B " | b"W "));
        if let Some((sign, game)) = other_game(&properties, first_move).filter(|_| find(b"GM").is_none()) {
            return Err(place(sign, ParseError::new(format_args!("this is a game of {game}, not of Hex"))));
        }
        let size: Size = match find(b"SZ") {
            Some(size) => size.text().parse().map_err(|error| place(size, error))?,
            None => USUAL_SIDE.parse()?,
        };
        // Little Golem names no game, writes cells as two letters, and calls the first mover W in the moves only.
        let is_little_golem = find(b"GM").is_none()
            && first_move.is_some_and(|first| first.name == *b"W " && two_letters(&first.text()).is_some());

        let mut record = Self::new(size);
        let text = |name| find(name).map(Property::text).filter(|text| !text.is_empty());
        (record.players, record.result) = ([text(b"PB"), text(b"PW")], text(b"RE"));
        record.has_swap = size.is_square() && text(b"RU").is_some_and(|rules| rules.eq_ignore_ascii_case("swap"));
        let has_old_swap = text(b"AP").is_some_and(|program| is_old_hexgui(&program));
        for (index, property) in properties.iter().enumerate() {
            // Scripts that only borrow HexGui's name do swap the pieces, which shows when the other colour moves next.
            let is_answered = || {
                let next = properties[index + 1..].iter().find(|next| matches!(&next.name, b"B " | b"W "));
                next.is_some_and(|next| next.name != property.name && !next.text().parse().is_ok_and(Action::gives_up))
            };
            let swaps_sides = || has_old_swap && !is_answered();
            let is_turn = |property: &&Property<'_>| matches!(&property.name, b"B " | b"W ");
            let at_ply = |error: ParseError| match properties[..=index].iter().filter(is_turn).count() {
                ply if is_turn(&property) => ParseError::new(format_args!("{} (ply {ply})", error.cause())),
                _ => error,
            };
            record.apply(property, is_little_golem, swaps_sides).map_err(|error| place(property, at_ply(error)))?;
        }
        Ok(record)
    }

    /// How many games an SGF file holds. [`from_sgf`](Self::from_sgf) reads only the first.
    ///
    /// ```
    /// assert_eq!(search_core_hex::Record::count_sgf_games(b"(;B[a1](;W[a2])(;W[a3])) (;B[b2])"), 2);
    /// ```
    pub fn count_sgf_games(file: &[u8]) -> usize {
        count_games(file)
    }

    /// The comments on the main line of an SGF file, each after the number of turns that come before it. A file that
    /// [`from_sgf`](Self::from_sgf) refuses may have none.
    ///
    /// ```
    /// let comments = search_core_hex::Record::sgf_comments(b"(;C[Round 1];B[a1];C[Too slow]W[a2])");
    /// assert_eq!(comments, [(0, "Round 1".into()), (2, "Too slow".into())]);
    /// ```
    pub fn sgf_comments(file: &[u8]) -> Vec<(usize, String)> {
        let properties = main_line(file, &[b"B ", b"W ", b"C "]).unwrap_or_default();
        let (mut comments, mut turns) = (Vec::new(), 0);
        for node in properties.chunk_by(|first, second| first.node == second.node) {
            let in_node = node.iter().filter(|property| property.name == *b"C ");
            turns += node.len() - in_node.clone().count();
            comments.extend(in_node.map(|comment| (turns, comment.text())));
        }
        comments
    }

    fn apply(
        &mut self,
        property: &Property<'_>,
        colours_exchanged: bool,
        swaps_sides: impl Fn() -> bool,
    ) -> Result<(), ParseError> {
        let colour = |letter| if (letter == b'B') != colours_exchanged { Colour::Black } else { Colour::White };
        let mut push = |event| self.push(event).map_err(ParseError::new);
        let text = property.text();
        match property.name {
            [letter @ (b'B' | b'W'), b' '] => {
                let action = match two_letters(&text) {
                    Some(cell) => Action::Place(cell),
                    None if text.is_empty() => Action::Pass,
                    None if text.eq_ignore_ascii_case("swap-pieces") && swaps_sides() => Action::SwapSides,
                    None => text.parse()?,
                };
                push(Event::Turn(colour(letter), action))
            }
            [b'A', _] if text.is_empty() => Ok(()),
            [b'A', letter @ (b'B' | b'W' | b'E')] => {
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

/// Up to version 0.9, HexGui wrote `swap-pieces` for a swap of sides.
fn is_old_hexgui(program: &str) -> bool {
    let version = program.strip_prefix("HexGui:0.").unwrap_or_default();
    version.bytes().take_while(u8::is_ascii_digit).count() == 1
}

/// The property which shows that a file without `GM` is of another game, and that game.
fn other_game<'a, 'f>(
    properties: &'a [Property<'f>],
    first_move: Option<&'a Property<'f>>,
) -> Option<(&'a Property<'f>, &'static str)> {
    let find = |name: &[u8; 2]| properties.iter().find(|property| property.name == *name);
    // An event is named like `go19.ch.1.1.1`, or `null` for a friendly game.
    if let Some(event) = find(b"EV")
        && let Some((kind, _)) = event.text().split_once('.')
    {
        let kind = kind.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if kind.starts_with("hex") {
            return None;
        } else if let Some(&(_, game)) = OTHER_GAMES.iter().find(|&&(name, _)| name == kind) {
            return Some((event, game));
        }
    }
    let (first, cell) = first_move.map(|first| (first, first.text()))?;
    let is_from_little_golem = find(b"SO").is_some_and(|source| source.text().contains("littlegolem"));
    if two_letters(&cell).is_some() {
        // Little Golem's Hex begins with W.
        let black_first = Some(first).filter(|first| is_from_little_golem && first.name == *b"B ");
        return find(b"KM").or(find(b"HA")).or(black_first).map(|sign| (sign, "Go"));
    }
    let has_capital_column =
        cell.starts_with(|column: char| column.is_ascii_uppercase()) && cell.parse::<Cell>().is_ok();
    (is_from_little_golem && first.name == *b"W " && has_capital_column).then_some((first, "Havannah"))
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
