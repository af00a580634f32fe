//! Positions and moves.

use search_core::Player;

use crate::{BLUE, CardId, RED};

/// The temple that each player's master must reach: the middle of the other's home row.
pub(crate) const TEMPLES: [u32; 2] = [22, 2];

/// Rotates a set of squares by 180 degrees.
#[inline]
pub(crate) fn turned(squares: u32) -> u32 {
    squares.reverse_bits() >> 7
}

/// A position.
///
/// A set of squares is a `u32` in which square `5 * row + column` is that bit. Row 0 is Red's home, and column 0 is on
/// Red's left: a1 is 0, e1 is 4 and e5 is 24.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) pieces: [u32; 2],
    /// Those of both sides.
    pub(crate) masters: u32,
    /// Each in ascending order, so that equal positions are equal values.
    pub(crate) hands: [[CardId; 2]; 2],
    pub(crate) spare: CardId,
    pub(crate) mover: Player,
}

#[inline]
pub(crate) fn hand(one: CardId, other: CardId) -> [CardId; 2] {
    [one.min(other), one.max(other)]
}

impl State {
    /// `cards` are Red's two, Blue's two and the spare.
    pub(crate) fn new(pieces: [u32; 2], masters: u32, cards: [CardId; 5], mover: Player) -> Self {
        let hands = [hand(cards[0], cards[1]), hand(cards[2], cards[3])];
        Self { pieces, masters, hands, spare: cards[4], mover }
    }

    /// The squares of a player's pieces, the master included.
    #[inline]
    pub fn pieces(&self, who: Player) -> u32 {
        self.pieces[who.index() & 1]
    }

    /// The square of a player's master, as a set: empty once it is captured.
    #[inline]
    pub fn master(&self, who: Player) -> u32 {
        self.pieces(who) & self.masters
    }

    /// The temple that a player's master wins by reaching, as a set.
    #[inline]
    pub fn temple(who: Player) -> u32 {
        1 << TEMPLES[who.index() & 1]
    }

    /// A player's cards.
    #[inline]
    pub fn hand(&self, who: Player) -> [CardId; 2] {
        self.hands[who.index() & 1]
    }

    /// The card beside the board, which the mover takes for the one played.
    #[inline]
    pub fn spare(&self) -> CardId {
        self.spare
    }

    /// Whose turn it is, or would be if the game were not over.
    #[inline]
    pub fn mover(&self) -> Player {
        self.mover
    }

    /// Who has captured the other's master or reached the temple.
    #[inline]
    pub fn winner(&self) -> Option<Player> {
        [RED, BLUE].into_iter().find(|&who| self.has_won(who))
    }

    #[inline]
    pub(crate) fn has_won(&self, who: Player) -> bool {
        self.master(who) == Self::temple(who) || self.master(who.opponent()) == 0
    }

    /// The same position with the board rotated by 180 degrees and the colours exchanged. It has the same value.
    #[doc(alias = "rotated", alias = "flipped")]
    #[must_use]
    pub fn turned(&self) -> Self {
        Self {
            pieces: [turned(self.pieces[1]), turned(self.pieces[0])],
            masters: turned(self.masters),
            hands: [self.hands[1], self.hands[0]],
            spare: self.spare,
            mover: self.mover.opponent(),
        }
    }

    /// This board and side to move, with the cards of `other`.
    #[must_use]
    pub fn with_cards_of(&self, other: &Self) -> Self {
        Self { hands: other.hands, spare: other.spare, ..*self }
    }

    /// Red's two cards, Blue's two and the spare.
    pub fn cards(&self) -> [CardId; 5] {
        let [[a, b], [c, d]] = self.hands;
        [a, b, c, d, self.spare]
    }
}

/// A card, and the step made with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) card: CardId,
    /// Both 0 for a pass.
    pub(crate) from: u8,
    pub(crate) to: u8,
}

impl Move {
    #[inline]
    pub(crate) fn step(card: CardId, from: u32, to: u32) -> Self {
        Self { card, from: from as u8, to: to as u8 }
    }

    #[inline]
    pub(crate) fn pass(card: CardId) -> Self {
        Self { card, from: 0, to: 0 }
    }

    /// By card, then by the two squares. Certificates store it, so it must not change.
    #[inline]
    pub(crate) fn number(self) -> u32 {
        (u32::from(self.card.0) * 25 + u32::from(self.from)) * 25 + u32::from(self.to)
    }

    /// The card that is given up.
    #[inline]
    pub fn card(self) -> CardId {
        self.card
    }

    /// The numbers of the squares moved from and to, or `None` for a pass.
    #[inline]
    pub fn squares(self) -> Option<(u32, u32)> {
        (self.from != self.to).then_some((self.from.into(), self.to.into()))
    }
}
