//! Move cards, and the deck that names them.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use search_core::{ParseError, Player};

use crate::{BLUE, RED};

/// A move card.
///
/// As text it is `name:stamp:steps`, such as `tiger:blue:0,-1/0,2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    name: Cow<'static, str>,
    stamp: Player,
    /// In ascending order.
    steps: Cow<'static, [(i8, i8)]>,
}

const fn card(name: &'static str, stamp: Player, steps: &'static [(i8, i8)]) -> Card {
    Card { name: Cow::Borrowed(name), stamp, steps: Cow::Borrowed(steps) }
}

/// The base game's cards, in order of name.
pub(crate) static BASE_CARDS: [Card; 16] = [
    card("boar", RED, &[(-1, 0), (0, 1), (1, 0)]),
    card("cobra", RED, &[(-1, 0), (1, -1), (1, 1)]),
    card("crab", BLUE, &[(-2, 0), (0, 1), (2, 0)]),
    card("crane", BLUE, &[(-1, -1), (0, 1), (1, -1)]),
    card("dragon", RED, &[(-2, 1), (-1, -1), (1, -1), (2, 1)]),
    card("eel", BLUE, &[(-1, -1), (-1, 1), (1, 0)]),
    card("elephant", RED, &[(-1, 0), (-1, 1), (1, 0), (1, 1)]),
    card("frog", RED, &[(-2, 0), (-1, 1), (1, -1)]),
    card("goose", BLUE, &[(-1, 0), (-1, 1), (1, -1), (1, 0)]),
    card("horse", RED, &[(-1, 0), (0, -1), (0, 1)]),
    card("mantis", RED, &[(-1, 1), (0, -1), (1, 1)]),
    card("monkey", BLUE, &[(-1, -1), (-1, 1), (1, -1), (1, 1)]),
    card("ox", BLUE, &[(0, -1), (0, 1), (1, 0)]),
    card("rabbit", BLUE, &[(-1, -1), (1, 1), (2, 0)]),
    card("rooster", RED, &[(-1, -1), (-1, 0), (1, 0), (1, 1)]),
    card("tiger", BLUE, &[(0, -1), (0, 2)]),
];

/// The cards of the Sensei's Path expansion, in order of name.
static SENSEIS_PATH: [Card; 16] = [
    card("bear", BLUE, &[(-1, 1), (0, 1), (1, -1)]),
    card("dog", BLUE, &[(-1, -1), (-1, 0), (-1, 1)]),
    card("fox", RED, &[(1, -1), (1, 0), (1, 1)]),
    card("giraffe", BLUE, &[(-2, 1), (0, -1), (2, 1)]),
    card("iguana", RED, &[(-2, 1), (0, 1), (1, -1)]),
    card("kirin", RED, &[(-1, 2), (0, -2), (1, 2)]),
    card("mouse", BLUE, &[(-1, -1), (0, 1), (1, 0)]),
    card("otter", RED, &[(-1, 1), (1, -1), (2, 0)]),
    card("panda", RED, &[(-1, -1), (0, 1), (1, 1)]),
    card("phoenix", BLUE, &[(-2, 0), (-1, 1), (1, 1), (2, 0)]),
    card("rat", RED, &[(-1, 0), (0, 1), (1, -1)]),
    card("sable", BLUE, &[(-2, 0), (-1, -1), (1, 1)]),
    card("sea_snake", BLUE, &[(-1, -1), (0, 1), (2, 0)]),
    card("tanuki", BLUE, &[(-1, -1), (0, 1), (2, 1)]),
    card("turtle", RED, &[(-2, 0), (-1, -1), (1, -1), (2, 0)]),
    card("viper", RED, &[(-2, 0), (0, 1), (1, -1)]),
];

impl Card {
    /// The most steps that a card may have.
    pub const MAX_STEPS: usize = 8;
    const MAX_NAME: usize = 24;

    /// A card of your own. A step `(right, forward)` is seen from the mover's seat. The player of the `stamp`'s colour
    /// moves first when this card is the spare.
    ///
    /// # Errors
    /// Unless the name is 1 to 24 ASCII letters, digits and `_`, starting with a letter; the stamp is [`RED`] or
    /// [`BLUE`]; and there are 1 to 8 different steps, each of one or two squares.
    pub fn new(name: &str, stamp: Player, steps: &[(i8, i8)]) -> Result<Self, ParseError> {
        let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !(is_word && name.len() <= Self::MAX_NAME && name.starts_with(|letter: char| letter.is_ascii_alphabetic())) {
            return Err(ParseError::new(format_args!(
                "{} cannot name a card; expected a letter, then up to 23 letters, digits or _",
                ParseError::quote(name)
            )));
        }
        let refuse = |cause: fmt::Arguments<'_>| Err(ParseError::new(cause).at(format_args!("card {name}")));
        let mut steps = steps.to_vec();
        steps.sort_unstable();
        if stamp != RED && stamp != BLUE {
            return refuse(format_args!("the stamp is neither red nor blue"));
        }
        if !(1..=Self::MAX_STEPS).contains(&steps.len()) {
            return refuse(format_args!("it has {} steps; expected 1 to {}", steps.len(), Self::MAX_STEPS));
        }
        if let Some((dx, dy)) =
            steps.iter().find(|(dx, dy)| !(1..=2).contains(&dx.unsigned_abs().max(dy.unsigned_abs())))
        {
            return refuse(format_args!("{dx},{dy} is no step; expected numbers from -2 to 2, not both 0"));
        }
        if let Some(&[(dx, dy), _]) = steps.windows(2).find(|pair| pair[0] == pair[1]) {
            return refuse(format_args!("the step {dx},{dy} is repeated"));
        }
        Ok(Self { name: name.to_ascii_lowercase().into(), stamp, steps: steps.into() })
    }

    /// Its name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who moves first when this card is the spare.
    pub fn stamp(&self) -> Player {
        self.stamp
    }

    /// Its steps as `(right, forward)`, seen from the mover's seat.
    pub fn steps(&self) -> &[(i8, i8)] {
        &self.steps
    }

    /// Whether `other` has this card's steps, left for right.
    pub(crate) fn mirrors(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len() && self.steps.iter().all(|&(dx, dy)| other.steps.contains(&(-dx, dy)))
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name, if self.stamp == RED { "red" } else { "blue" })?;
        let marks = ":".chars().chain(core::iter::repeat('/'));
        self.steps.iter().zip(marks).try_for_each(|((dx, dy), mark)| write!(f, "{mark}{dx},{dy}"))
    }
}

impl FromStr for Card {
    type Err = ParseError;

    /// Reads `name:stamp:dx,dy/dx,dy`. Spaces, tabs or semicolons may stand for the colons and slashes, and fields may
    /// be in quotes, so a row of a spreadsheet reads too. The words of a name are joined by `_`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_gap = |letter: char| letter.is_whitespace() || ":/;,\"".contains(letter);
        let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let expected =
            |cause: String| ParseError::new(cause + "; expected name:stamp:steps, as in tiger:blue:0,-1/0,2");
        if words.len() < 2 {
            return Err(expected(ParseError::quote(text) + " is not a card"));
        }
        // The last colour is the stamp, since a name may have one too.
        let mut stamps = words.iter().enumerate().skip(1).filter_map(|(place, word)| Some((place, parse_stamp(word)?)));
        let Some((place, stamp)) = stamps.next_back() else {
            let letters = words.iter().take_while(|word| word.starts_with(char::is_alphabetic)).count();
            return Err(expected(ParseError::quote(words[letters.max(2) - 1]) + " is neither red nor blue"));
        };
        // A mark within the name shows a field too many.
        if words[..place]
            .windows(2)
            .any(|pair| !gap_between(text, pair[0], pair[1]).trim_matches([' ', '\u{a0}']).is_empty())
        {
            return Err(expected(ParseError::quote(words[1]) + " is neither red nor blue"));
        }
        let name = words[..place].join("_").replace('-', "_");
        let number = |word: &str| {
            let typed = word.replace('\u{2212}', "-");
            typed.parse().map_err(|_| expected(ParseError::quote(word) + " is not a number from -2 to 2"))
        };
        let numbers = words[place + 1..].iter().copied().map(number).collect::<Result<Vec<i8>, _>>()?;
        match numbers.as_chunks() {
            (steps, []) => Self::new(&name, stamp, &steps.iter().map(|&[dx, dy]| (dx, dy)).collect::<Vec<_>>()),
            _ => Err(expected("the last step has one number instead of two".to_string())),
        }
    }
}

fn parse_stamp(word: &str) -> Option<Player> {
    [("red", RED), ("blue", BLUE)].into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, stamp)| stamp)
}

/// What stands between two parts of `text`.
fn gap_between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    &text[offset(before) + before.len()..offset(after)]
}

/// A card's place in its [`Deck`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardId(pub(crate) u8);

impl CardId {
    /// The place, for indexing arrays. The base cards are 0 to 15, in order of name.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The cards that may be dealt: the base game's 16, and any that were added.
///
/// A [game](crate::Onitama::with_deck) adds those of the Sensei's Path expansion that it is dealt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck(Vec<Card>);

impl Default for Deck {
    fn default() -> Self {
        Self(BASE_CARDS.to_vec())
    }
}

impl Deck {
    /// The most cards that a deck holds.
    pub const MAX_CARDS: usize = 64;

    /// Adds a card, unless the deck has that very card already.
    ///
    /// ```
    /// use search_core::Rules;
    /// use search_core_onitama::{Deck, Onitama};
    ///
    /// let mut deck = Deck::default();
    /// let kirin = deck.add("kirin:red:-1,2/1,2/0,-2".parse()?)?;
    /// let game = Onitama::with_deck(deck, &["ox", "boar", "horse", "elephant", "kirin"])?;
    /// assert_eq!(game.start().spare(), kirin);
    /// # Ok::<(), search_core::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If the deck is full, or has another card of that name.
    pub fn add(&mut self, card: Card) -> Result<CardId, ParseError> {
        match self.0.iter().position(|held| held.name == card.name) {
            Some(place) if self.0[place] == card => Ok(CardId(place as u8)),
            Some(place) => {
                Err(ParseError::new(format_args!("there is already a card {}; give yours another name", self.0[place])))
            }
            None if self.0.len() == Self::MAX_CARDS => {
                Err(ParseError::new(format_args!("a deck holds at most {} cards", Self::MAX_CARDS)))
            }
            None => {
                self.0.push(card);
                Ok(CardId(self.0.len() as u8 - 1))
            }
        }
    }

    /// This deck, followed by the cards of Sensei's Path whose names are free, as far as there is room.
    pub(crate) fn with_senseis_path(&self) -> Self {
        Self(self.cards_and_senseis_path().take(Self::MAX_CARDS).collect())
    }

    fn cards_and_senseis_path(&self) -> impl Iterator<Item = Card> {
        self.0.iter().chain(SENSEIS_PATH.iter().filter(|card| self.named(card.name()).is_none())).cloned()
    }

    /// Like [`find_five`](Self::find_five), but first adds those of Sensei's Path that are named, in order of name.
    pub(crate) fn find_or_add_five(&mut self, words: &[&str]) -> Result<[CardId; 5], ParseError> {
        self.find_five(words).or_else(|_| {
            // The user's own cards may leave room for the named ones, but not for all 16.
            let all = Self(self.cards_and_senseis_path().collect());
            let mut named = all.find_five(words)?;
            named.sort_unstable();
            named.iter().try_for_each(|card| self.add(all.0[card.index()].clone()).map(drop))?;
            self.find_five(words)
        })
    }

    /// All the cards, in order of [`CardId::index`].
    pub fn cards(&self) -> &[Card] {
        &self.0
    }

    /// The place of each card.
    pub fn ids(&self) -> Vec<CardId> {
        (0..self.0.len() as u8).map(CardId).collect()
    }

    /// The card of this name, in either case. A space or a hyphen may stand for `_`.
    ///
    /// # Errors
    /// If there is none.
    pub fn find(&self, name: &str) -> Result<CardId, ParseError> {
        self.named(name).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(Card::name).collect();
            ParseError::new(format_args!(
                "unknown card {}; expected one of {}",
                ParseError::quote(name),
                names.join(", ")
            ))
        })
    }

    pub(crate) fn named(&self, name: &str) -> Option<CardId> {
        let name = name.replace([' ', '-'], "_");
        self.0.iter().position(|card| card.name.eq_ignore_ascii_case(&name)).map(|place| CardId(place as u8))
    }

    /// Five different cards by name. Where there are more than five `words`, several may make one name.
    pub(crate) fn find_five(&self, words: &[&str]) -> Result<[CardId; 5], ParseError> {
        let (mut cards, mut rest) = (Vec::new(), words);
        while !rest.is_empty() && cards.len() < 6 {
            let most = if words.len() > 5 { rest.len().min(Card::MAX_NAME / 2) } else { 1 };
            let length = (2..=most).rfind(|&length| self.named(&rest[..length].join("_")).is_some()).unwrap_or(1);
            let name = &rest[..length].join("_");
            rest = &rest[length..];
            let card = self.find(name)?;
            if cards.contains(&card) {
                let name = ParseError::quote(name);
                return Err(ParseError::new(format_args!(
                    "the card {name} is repeated; expected five different cards"
                )));
            }
            cards.push(card);
        }
        let count = cards.len() + rest.len();
        let miscount = |_| ParseError::new(format_args!("{count} cards are named; expected five"));
        cards.try_into().map_err(miscount)
    }

    /// The name of a card of this deck.
    pub(crate) fn name(&self, card: CardId) -> &str {
        self.0[card.index()].name()
    }
}
