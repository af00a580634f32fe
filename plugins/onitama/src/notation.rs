//! Positions and moves as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use search_core::{Identity, Notation, ParseError, Player, Rules, words};

use crate::card::BASE_CARDS;
use crate::{BLUE, Card, CardId, Deck, Move, Onitama, RED, State};

const EXAMPLE: &str = "bbBbb/...../...../...../rrRrr r ox,boar horse,elephant crab";

fn square_text(square: u32) -> String {
    format!("{}{}", char::from(b'a' + (square % 5) as u8), square / 5 + 1)
}

/// A move's text in lower case, without what may stand between its parts.
fn bare(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() || ":-\u{2013},".contains(letter), "").to_ascii_lowercase()
}

fn ends_with_step(text: &str) -> bool {
    let text = bare(text);
    text.ends_with("pass") || matches!(text.as_bytes(), [.., b'a'..=b'z', b'0'..=b'9', b'a'..=b'z', b'0'..=b'9'])
}

/// `word` without a move's number, such as the `1.` of `1.Ox`.
fn without_number(word: &str) -> &str {
    word.split_once('.').filter(|(number, _)| number.parse::<u32>().is_ok()).map_or(word, |(_, rest)| rest)
}

fn piece_letter(state: &State, square: u32) -> char {
    let has = |squares: u32| squares >> square & 1 == 1;
    match (has(state.pieces(RED)), has(state.pieces(BLUE)), has(state.masters)) {
        (true, _, true) => 'R',
        (true, _, false) => 'r',
        (_, true, true) => 'B',
        (_, true, false) => 'b',
        _ => '.',
    }
}

/// The pieces of each side, and the masters.
fn parse_board(text: &str) -> Result<([u32; 2], u32), ParseError> {
    let rows: Vec<&str> = text.split('/').collect();
    if rows.len() != 5 {
        let count = rows.len();
        return Err(ParseError::new(format_args!(
            "the board has {count} rows; expected five between slashes, as in `{EXAMPLE}`"
        )));
    }
    let (mut pieces, mut masters) = ([0_u32; 2], 0_u32);
    for (row, letters) in (0..5).rev().zip(rows) {
        // Word processors turn three dots into an ellipsis.
        let letters = letters.replace('\u{2026}', "...");
        if letters.chars().count() != 5 || !letters.chars().all(|letter| "rRbB.".contains(letter)) {
            let cause = format!("{} is not a row; expected five of r, R, b, B and .", ParseError::quote(&letters));
            return Err(ParseError::new(cause).at(format_args!("row {}", row + 1)));
        }
        for (square, letter) in (5 * row..).zip(letters.chars()).filter(|&(_, letter)| letter != '.') {
            pieces[usize::from(letter.eq_ignore_ascii_case(&'b'))] |= 1 << square;
            masters |= u32::from(letter.is_ascii_uppercase()) << square;
        }
    }
    for (side, name) in pieces.iter().zip(["Red", "Blue"]) {
        for (squares, most, kind) in [(side & masters, 1, "masters"), (side & !masters, 4, "students")] {
            if squares.count_ones() > most {
                let count = squares.count_ones();
                return Err(ParseError::new(format_args!("{name} has {count} {kind}; expected at most {most}")));
            }
        }
    }
    Ok((pieces, masters))
}

impl Onitama {
    pub(crate) const NAME: &str = "onitama";

    /// A game with these cards. Its parameters are `cards=...`, then `card=...` for each of `defined` that is not a
    /// base card.
    pub(crate) fn identity_of<'a>(&self, cards: [CardId; 5], defined: impl Iterator<Item = &'a Card>) -> Identity {
        let own = defined.filter(|card| !BASE_CARDS.contains(card));
        let names = cards.map(|card| self.deck().name(card)).join(",");
        let parameters = own.fold(format!("cards={names}"), |text, card| format!("{text} card={card}"));
        Identity::new(Self::NAME).with_parameters(parameters)
    }

    /// The game of an [identity](Self::identity_of)'s parameters. The cards that they define are added to `deck`.
    pub(crate) fn with_parameters(mut deck: Deck, parameters: &str) -> Result<Self, ParseError> {
        let mut names = Vec::new();
        for parameter in parameters.split(' ') {
            match parameter.split_once('=') {
                Some(("cards", list)) => names = words(list).collect(),
                Some(("card", card)) => drop(deck.add(card.parse()?)?),
                _ => return Err(ParseError::new(ParseError::quote(parameter) + " is no parameter of Onitama")),
            }
        }
        Self::with_deck(deck, &names)
    }

    /// The game that a saved file is about, if that is Onitama of any version.
    pub fn of_identity(identity: &Identity) -> Option<Self> {
        Self::with_parameters(Deck::default(), &identity.parameters).ok().filter(|_| identity.name == Self::NAME)
    }

    /// The moves that the `words` of a list make. `Ox d5-d4` is one, and a number such as `1.` is none.
    fn move_texts(&self, words: &[&str]) -> Vec<String> {
        let words: Vec<&str> = words.iter().map(|word| without_number(word)).filter(|word| !word.is_empty()).collect();
        let (mut moves, mut start) = (Vec::new(), 0);
        for (end, word) in words.iter().enumerate() {
            // A step has at most three words, as in `d5 - d4`. A card may be called `compass`.
            let last_words = words[start.max(end.saturating_sub(2))..=end].concat();
            let is_card = self.deck().named(word).is_some() && bare(word).len() != 4;
            if ends_with_step(&last_words) && !is_card || end + 1 == words.len() {
                moves.push(words[start..=end].join(" "));
                start = end + 1;
            }
        }
        moves
    }

    /// One line of a card's 5x5 grid, as `who` would use it on the board.
    fn card_line(&self, card: CardId, who: Player, row: u32) -> String {
        let reach = self.reach(card, who, 12);
        let mark = |square: u32| match reach >> square & 1 {
            1 => "x",
            _ if square == 12 => "o",
            _ => ".",
        };
        (5 * row..5 * row + 5).map(mark).collect::<Vec<_>>().join(" ")
    }
}

impl Notation for Onitama {
    fn identity(&self) -> Identity {
        self.identity_of(self.deal, self.deck().cards()[..self.recorded].iter())
    }

    /// `ox:c1c2` or `ox:pass`.
    fn move_text(&self, mv: Move) -> String {
        let step = mv.squares().map_or("pass".to_string(), |(from, to)| square_text(from) + &square_text(to));
        format!("{}:{step}", self.deck().name(mv.card))
    }

    /// Ignores case and punctuation, so `Ox c1-c2` reads. The card may be left out if only one makes the step.
    fn parse_move(&self, state: &State, text: &str) -> Result<Move, ParseError> {
        let typed = bare(text);
        let moves = self.moves(state);
        let texts: Vec<String> = moves.iter().map(|&mv| self.move_text(mv)).collect();
        // The words of a card's name may be typed without the `_` between them.
        let is_exact = texts.iter().any(|legal| bare(legal) == typed);
        let spelled = |legal: &str| if is_exact { bare(legal) } else { bare(legal).replace('_', "") };
        let fits = |&place: &usize| spelled(&texts[place]) == typed || texts[place].split(':').nth(1) == Some(&typed);
        let quoted = ParseError::quote(text);
        Err(ParseError::new(match (0..moves.len()).filter(fits).collect::<Vec<_>>()[..] {
            [place] => return Ok(moves[place]),
            [one, other, ..] => format!("either card makes {quoted}; expected {} or {}", texts[one], texts[other]),
            [] if moves.is_empty() => "the game is already over".to_string(),
            [] => format!("{quoted} is not a legal move; expected one of {}", texts.join(" ")),
        }))
    }

    /// Five rows from Blue's home down to Red's, the side to move, Red's cards, Blue's cards and the spare. Text
    /// without a slash is read as the moves from the start.
    fn parse_position(&self, text: &str) -> Result<State, ParseError> {
        // A spreadsheet takes the commas for columns, and may write them back as semicolons or with quotes.
        let unpunctuated = text.replace(['"', ';'], " ");
        let fields: Vec<&str> = words(&unpunctuated).collect();
        if !text.contains('/') {
            let moves = self.move_texts(&fields);
            let begins_with_card = fields.first().is_some_and(|word| self.deck().named(word).is_some());
            if begins_with_card || moves.first().is_none_or(|first| first.contains(':') || ends_with_step(first)) {
                return search_core::play_moves(self, moves.iter().map(String::as_str));
            }
        }
        let [board, mover, cards @ ..] = &fields[..] else {
            let quoted = ParseError::quote(text);
            return Err(ParseError::new(format_args!("{quoted} is not a position; expected one like `{EXAMPLE}`")));
        };
        let (pieces, masters) = parse_board(board)?;
        let mover = match mover.to_ascii_lowercase().as_str() {
            "r" | "red" => RED,
            "b" | "blue" => BLUE,
            _ => {
                let quoted = ParseError::quote(mover);
                return Err(ParseError::new(format_args!("{quoted} is not a side to move; expected r or b")));
            }
        };
        let state = State::new(pieces, masters, self.deck().find_five(cards)?, mover);
        if state.has_won(RED) && state.has_won(BLUE) {
            return Err(ParseError::new("both sides have won, by a capture of the master or by reaching the temple"));
        }
        Ok(state)
    }

    fn position_text(&self, state: &State) -> Option<String> {
        let row = |row: u32| (5 * row..5 * row + 5).map(|square| piece_letter(state, square)).collect::<String>();
        let board = (0..5).rev().map(row).collect::<Vec<_>>().join("/");
        let [a, b, c, d, spare] = state.cards().map(|card| self.deck().name(card));
        Some(format!("{board} {} {a},{b} {c},{d} {spare}", if state.mover == RED { 'r' } else { 'b' }))
    }

    /// The board, and beside it each card the way round that its holder uses it. The spare is shown for the mover.
    fn diagram(&self, state: &State) -> String {
        let cards: Vec<_> = state.cards().into_iter().zip([RED, RED, BLUE, BLUE, state.mover]).collect();
        let width = cards.iter().map(|&(card, _)| self.deck().name(card).len()).fold(9, usize::max) + 2;
        let line = |left: String, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!("{cell:width$}")).collect();
            format!("{left:15}{cells}").trim_end().to_string()
        };
        let mut lines =
            Vec::from([line(String::new(), ["Red", "Red", "Blue", "Blue", "spare"].map(String::from).into())]);
        for row in (0..5).rev() {
            let squares = (5 * row..5 * row + 5).map(|square| format!(" {}", piece_letter(state, square)));
            let board = format!("{}{}", row + 1, squares.collect::<String>());
            lines.push(line(board, cards.iter().map(|&(card, who)| self.card_line(card, who, row)).collect()));
        }
        lines.push(line("  a b c d e".into(), cards.iter().map(|&(card, _)| self.deck().name(card).into()).collect()));
        lines.join("\n")
    }

    fn player_name(&self, who: Player) -> String {
        if who == RED { "Red" } else { "Blue" }.to_string()
    }
}
