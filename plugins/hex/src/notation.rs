//! Moves, positions and the board as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::{Identity, Notation, ParseError, Player};

use crate::{Cell, Colour, Hex, HexError, Move, State};

/// What the next words of a setup are.
#[derive(Clone, Copy)]
enum Heading {
    Stones(Colour),
    Turn,
}

impl Hex {
    /// The game that a saved file is about, if that is Hex under any version of its rules.
    pub fn of_identity(identity: &Identity) -> Option<Self> {
        let size = identity.parameters.strip_prefix("size=")?;
        let (size, swap) = size.strip_suffix(" swap").map_or((size, false), |size| (size, true));
        let hex = Self::new(size.parse().ok()?).with_swap(swap).ok()?;
        (hex.identity().with_version(identity.version) == *identity).then_some(hex)
    }
}

impl<B: Bitboard> Notation for Hex<B> {
    fn identity(&self) -> Identity {
        let swap = if self.has_swap() { " swap" } else { "" };
        Identity::new("hex").with_parameters(format!("size={}{swap}", self.size()))
    }

    fn move_text(&self, mv: Move) -> String {
        mv.to_string()
    }

    /// Reads a [`Cell`], or `swap`.
    fn parse_move(&self, position: &State<B>, text: &str) -> Result<Move, ParseError> {
        let is_swap = ["swap", "swap-pieces"].iter().any(|name| name.eq_ignore_ascii_case(text.trim()));
        let mv = if is_swap { Move::Swap } else { Move::Place(text.parse()?) };
        match mv {
            _ if position.winner().is_some() => Err(ParseError::new("the game is already over")),
            Move::Place(cell) => self.vacant(&position.stones, cell).map(|_| mv).map_err(ParseError::new),
            Move::Swap if !self.has_swap() => Err(ParseError::new("this game is played without the swap rule")),
            Move::Swap if !position.can_swap() => Err(ParseError::new(HexError::LateSwap)),
            Move::Swap => Ok(mv),
        }
    }

    /// Reads the moves from the start, or a setup such as `black: a1 b2 white: c3 turn: white`.
    fn parse_position(&self, text: &str) -> Result<State<B>, ParseError> {
        if !text.contains(':') {
            return search_core::play_moves(self, search_core::words(text));
        }
        let (mut stones, mut mover, mut heading) = (Vec::new(), Colour::Black, None);
        for word in search_core::words(text).flat_map(|word| word.split_inclusive(':')) {
            let unexpected = || ParseError::unexpected(word, "`black:`, `white:` or `turn:`");
            match (word.strip_suffix(':'), heading) {
                (Some(name), _) if name.eq_ignore_ascii_case("turn") => heading = Some(Heading::Turn),
                (Some(name), _) => heading = Some(Heading::Stones(name.parse().map_err(|_| unexpected())?)),
                (None, Some(Heading::Turn)) => mover = word.parse()?,
                (None, Some(Heading::Stones(colour))) => stones.push((word.parse()?, colour)),
                (None, None) => return Err(unexpected()),
            }
        }
        self.set_up(stones, mover).map_err(ParseError::new)
    }

    fn position_text(&self, position: &State<B>) -> Option<String> {
        let list = |colour| self.stones(position, colour).map(|cell| format!(" {cell}")).collect::<String>();
        let (black, white) = (list(Colour::Black), list(Colour::White));
        Some(match position.mover() {
            // Only the moves can say that a swap is still to come.
            _ if position.swap_pending => black.get(1..).unwrap_or("-").to_string(),
            Colour::Black => format!("black:{black} white:{white} turn: black"),
            Colour::White => format!("black:{black} white:{white} turn: white"),
        })
    }

    /// A rhombus of `X` for Black and `O` for White, with the winning chain as `#`.
    fn diagram(&self, position: &State<B>) -> String {
        let (columns, rows) = (self.size().width(), self.size().height());
        let chain = self.winning_chain(position).unwrap_or_default();
        let mark = |cell| match self.stone(position, cell) {
            Some(_) if chain.contains(&cell) => '#',
            Some(colour) => ['X', 'O'][colour.index()],
            None => '.',
        };
        let line = |indent: usize, mark: &dyn Fn(u8) -> char| {
            " ".repeat(indent) + &(0..columns as u8).flat_map(|column| [' ', mark(column)]).collect::<String>()
        };
        let mut lines = Vec::from([line(2, &|column| char::from(b'a' + column))]);
        for row in 0..rows {
            let cells = line(0, &|column| mark(Cell::new(column.into(), row)));
            lines.push(format!("{:>width$} {cells}  {}", row + 1, row + 1, width = row + 2));
        }
        // Column numbers read downwards, for those who type a row and a column.
        lines.push(line(rows + 3, &|column| if column < 9 { char::from(b'1' + column) } else { '1' }));
        if columns > 9 {
            lines.push(line(rows + 3, &|column| if column < 9 { ' ' } else { char::from(b'0' + column - 9) }));
        }
        lines.push(match position.winner() {
            Some(winner) => format!("{winner} ({}) has won with the chain marked #.", ['X', 'O'][winner.index()]),
            None => "Black (X) joins top and bottom, White (O) left and right.".to_string(),
        });
        lines.join("\n")
    }

    fn player_name(&self, who: Player) -> String {
        Colour::from(who).to_string()
    }
}
