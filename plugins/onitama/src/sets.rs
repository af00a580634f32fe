//! The 4,368 ways to draw five base cards, and their classes under left-right symmetry.

use core::fmt;

use search_core::ParseError;

use crate::card::BASE_CARDS;

/// Five of the 16 base cards. As text it is their names in order, between commas.
///
/// ```
/// use search_core_onitama::CardSet;
///
/// assert_eq!((CardSet::all().count(), CardSet::folded().count()), (4368, 2348));
/// let first = CardSet::folded().next().unwrap();
/// assert_eq!(first.mirror().to_string(), "boar,crab,crane,dragon,eel");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardSet([u8; 5]);

impl CardSet {
    /// All 4,368 sets, in dictionary order of their names.
    pub fn all() -> impl Iterator<Item = Self> {
        core::iter::successors(Some(Self([0, 1, 2, 3, 4])), |&Self(mut cards)| {
            let raised = (0..5).rev().find(|&place| usize::from(cards[place]) < BASE_CARDS.len() - 5 + place)?;
            let first = cards[raised] + 1;
            cards[raised..].iter_mut().zip(first..).for_each(|(card, next)| *card = next);
            Some(Self(cards))
        })
    }

    /// The 2,348 canonical sets: of a set and its [mirror](Self::mirror), the earlier. A set's *number* is its place
    /// here, counted from 0.
    pub fn folded() -> impl Iterator<Item = Self> {
        Self::all().filter(|&set| set <= set.mirror())
    }

    /// Reads the [number](Self::folded) of a set, and gives it with that set.
    ///
    /// # Errors
    /// If there is none.
    pub fn parse_number(text: &str) -> Result<(usize, Self), ParseError> {
        let found = text.trim().parse().ok().and_then(|number| Self::folded().enumerate().nth(number));
        let last = || Self::folded().count() - 1;
        found.ok_or_else(|| ParseError::new(format_args!("expected the number of a card set, from 0 to {}", last())))
    }

    /// The set with left and right exchanged. Its endgames are the mirror images of this one's.
    #[must_use]
    pub fn mirror(self) -> Self {
        let mut cards = self.0.map(|card| {
            let image = BASE_CARDS.iter().position(|other| other.mirrors(&BASE_CARDS[usize::from(card)]));
            image.map_or(card, |image| image as u8)
        });
        cards.sort_unstable();
        Self(cards)
    }

    /// The names of the cards, in order.
    pub fn names(self) -> [&'static str; 5] {
        self.0.map(|card| BASE_CARDS[usize::from(card)].name())
    }
}

impl fmt::Display for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(","))
    }
}
