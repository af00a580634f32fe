//! Moves and positions as text.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::chance::{is_impossible, possible_moves};
use crate::{ParseError, Player, Rules};

/// Which game a saved file is about.
///
/// ```
/// let identity = search_core::Identity::new("connect").with_parameters("width=7 height=6");
/// assert_eq!(identity.to_string(), "connect width=7 height=6 (rules version 1)");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// The game's name, in lower case.
    pub name: String,
    /// Everything that chooses between the game's variants, named as its command-line options are and with spaces
    /// only between them: `width=7 height=6`, or a bare word for a flag.
    pub parameters: String,
    /// Raised whenever a change to the rules or to the numbering of moves would make old files mean something else.
    pub version: u32,
}

impl Identity {
    /// Version 1 of a game without parameters.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), parameters: String::new(), version: 1 }
    }

    /// Sets [`parameters`](Self::parameters).
    #[must_use]
    pub fn with_parameters(self, parameters: impl Into<String>) -> Self {
        Self { parameters: parameters.into(), ..self }
    }

    /// Sets [`version`](Self::version).
    #[must_use]
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.parameters.is_empty() { "" } else { " " };
        write!(
            f,
            "{}{gap}{} (rules version {})",
            self.name.escape_debug(),
            self.parameters.escape_debug(),
            self.version
        )
    }
}

/// How a game is written and read. A command line and saved certificates need it; searches do not.
///
/// A game writes the first three methods, and gets its parsers from them.
pub trait Notation: Rules {
    /// The game's name, parameters and version.
    fn identity(&self) -> Identity;

    /// A move as text. The default [`parse_position`](Self::parse_position) needs it free of spaces and commas.
    fn move_text(&self, mv: Self::Move) -> String;

    /// The position drawn for a terminal, without a final line break.
    fn diagram(&self, state: &Self::State) -> String;

    /// Reads a move that is legal in `state`. By default, looks for one with this text in either case.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Notation, Rules};
    ///
    /// assert_eq!(RaceToTen.parse_move(&RaceToTen.start(), "3"), Ok(3));
    /// let error = RaceToTen.parse_move(&RaceToTen.start(), "4").unwrap_err();
    /// assert_eq!(error.to_string(), "`4` is not a legal move; expected one of 1 2 3");
    /// ```
    ///
    /// # Errors
    /// If the text is no move, the move is illegal, or the game is over.
    fn parse_move(&self, state: &Self::State, text: &str) -> Result<Self::Move, ParseError> {
        const LISTED: usize = 12;
        let moves = possible_moves(self, state);
        let texts: Vec<String> = moves.iter().map(|&mv| self.move_text(mv)).collect();
        let exact = texts.iter().position(|legal| legal == text.trim());
        match exact.or_else(|| texts.iter().position(|legal| legal.eq_ignore_ascii_case(text.trim()))) {
            Some(found) => Ok(moves[found]),
            None if texts.is_empty() => Err(ParseError::new("the game is already over")),
            None => Err(ParseError::new(format_args!(
                "{} is not a legal move; expected one of {}{}",
                ParseError::quote(text),
                texts[..texts.len().min(LISTED)].join(" "),
                if texts.len() > LISTED { " ..." } else { "" },
            ))),
        }
    }

    /// Reads a position. By default it is the moves from the start, between spaces or commas, or `-` for none.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Notation, Player};
    ///
    /// assert_eq!(RaceToTen.parse_position("2, 3 1"), Ok((6, Player::SECOND)));
    /// assert_eq!(RaceToTen.parse_position("3 3 3 3").unwrap_err().place(), "move 4");
    /// ```
    ///
    /// # Errors
    /// If the text describes no position of this game.
    fn parse_position(&self, text: &str) -> Result<Self::State, ParseError> {
        play_moves(self, words(text))
    }

    /// A position as text that [`parse_position`](Self::parse_position) reads back. By default there is none, and
    /// programs name a position by the moves that lead to it.
    #[doc(alias("FEN"))]
    fn position_text(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// What the game calls one of its players: by default `player 1` and so on. It is not asked of chance.
    fn player_name(&self, who: Player) -> String {
        who.to_string()
    }
}

/// The words of a move list: what stands between spaces and commas. A lone `-` is the empty list.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = if text.trim() == "-" { "" } else { text };
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

/// The position after the written `moves` are played from the start.
///
/// # Errors
/// At the first move that cannot be read or played, giving its number.
pub fn play_moves<'a, R: Notation + ?Sized>(
    rules: &R,
    moves: impl IntoIterator<Item = &'a str>,
) -> Result<R::State, ParseError> {
    let mut state = rules.start();
    for (index, text) in moves.into_iter().enumerate() {
        let mv = rules.parse_move(&state, text).and_then(|mv| match is_impossible(rules, &state, mv) {
            true => Err(ParseError::new(format_args!("{} cannot happen here", ParseError::quote(text)))),
            false => Ok(mv),
        });
        let mv = mv.map_err(|error| error.at(format_args!("move {}", index + 1)))?;
        rules.play(&mut state, mv);
    }
    Ok(state)
}
