//! The rules, on bitboards.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use arrayvec::ArrayVec;
use search_core::bitboard::Bitboard;
use search_core::{ParseError, Player, Random, Rules, hash};

use crate::state::hand;
use crate::{Card, CardId, Deck, Move, State};

/// Five pieces, two cards, and every step of each.
const MAX_MOVES: usize = 5 * 2 * Card::MAX_STEPS;

/// Onitama with a deck, and the five cards of it that a game starts with.
///
/// A [`State`] carries its own cards, so these rules play any position that is dealt from the deck. A method may panic
/// on a position or a card from a larger deck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Onitama {
    deck: Deck,
    /// How many of the deck's cards its identity records. The rest follow from `with_senseis_path`.
    pub(crate) recorded: usize,
    pub(crate) deal: [CardId; 5],
    /// By card, player and square. The last is padded to 32, so that indexing it needs no check.
    reach: Vec<[[u32; 32]; 2]>,
}

impl Default for Onitama {
    /// Red has ox and boar, Blue has horse and elephant, and crab is the spare.
    fn default() -> Self {
        Self::dealt(Deck::default(), [12, 0, 9, 6, 2].map(CardId))
    }
}

impl Onitama {
    /// A game with five cards, of the base game or of Sensei's Path: Red's two, Blue's two, and the spare, whose stamp
    /// says who starts.
    ///
    /// # Errors
    /// If a card is unknown or repeated, or there are not five.
    pub fn new(cards: &[&str]) -> Result<Self, ParseError> {
        Self::with_deck(Deck::default(), cards)
    }

    /// Like [`new`](Self::new), from a deck that may have cards of your own. They take the place of any of Sensei's
    /// Path with the same name.
    ///
    /// # Errors
    /// If a card is unknown or repeated, or there are not five.
    pub fn with_deck(mut deck: Deck, cards: &[&str]) -> Result<Self, ParseError> {
        deck.find_or_add_five(cards).map(|deal| Self::dealt(deck, deal))
    }

    /// The same game, with the same identity, whose positions may also hold the cards of Sensei's Path that were not
    /// dealt. They follow the deck's, as far as it has room.
    ///
    /// ```
    /// use search_core::Notation;
    /// use search_core_onitama::Onitama;
    ///
    /// let position = "bbBbb/...../...../...../rrRrr r fox,dog sea_snake,kirin crab";
    /// assert!(Onitama::default().parse_position(position).is_err());
    /// assert!(Onitama::default().with_senseis_path().parse_position(position).is_ok());
    /// ```
    #[must_use]
    pub fn with_senseis_path(&self) -> Self {
        Self { recorded: self.recorded, ..Self::dealt(self.deck.with_senseis_path(), self.deal) }
    }

    /// The same game, but dealt five different cards of `pool` at random. `None` if it has fewer.
    ///
    /// # Panics
    /// May panic if a card is from a larger deck.
    pub fn redealt(&self, pool: &[CardId], random: &mut Random) -> Option<Self> {
        let mut cards = pool.to_vec();
        cards.sort_unstable();
        cards.dedup();
        random.shuffle(&mut cards);
        cards.first_chunk().map(|&deal| self.with_deal(deal))
    }

    pub(crate) fn with_deal(&self, deal: [CardId; 5]) -> Self {
        Self { deal, ..self.clone() }
    }

    fn dealt(deck: Deck, deal: [CardId; 5]) -> Self {
        let targets = |card: &Card, sign: i8, square: usize| {
            let (column, row) = ((square % 5) as i8, (square / 5) as i8);
            let landings = card.steps().iter().map(|(dx, dy)| (column + sign * dx, row + sign * dy));
            let on_board = landings.filter(|(column, row)| (0..5).contains(column) && (0..5).contains(row));
            on_board.fold(0, |squares, (column, row)| squares | 1 << (5 * row + column))
        };
        let table = |card| [1, -1].map(|sign| core::array::from_fn(|square| targets(card, sign, square)));
        Self { reach: deck.cards().iter().map(table).collect(), recorded: deck.cards().len(), deck, deal }
    }

    /// The deck.
    pub fn deck(&self) -> &Deck {
        &self.deck
    }

    /// The squares that `card` takes a piece of `who` to from the square numbered `from`, on an empty board.
    ///
    /// # Panics
    /// If the card is from a larger deck.
    #[inline]
    pub fn reach(&self, card: CardId, who: Player, from: u32) -> u32 {
        self.reach[card.index()][who.index() & 1][from as usize & 31]
    }

    /// Whether `who` has no step with either card, and so must pass when it is to move.
    pub fn is_blocked(&self, state: &State, who: Player) -> bool {
        let own = state.pieces(who);
        own.ones().all(|from| state.hand(who).iter().all(|&card| self.reach(card, who, from) & !own == 0))
    }
}

impl Rules for Onitama {
    type State = State;
    type Move = Move;
    type List<T> = ArrayVec<T, MAX_MOVES>;

    fn start(&self) -> State {
        let first = self.deck.cards()[self.deal[4].index()].stamp();
        State::new([0b11111, 0b11111 << 20], 1 << 2 | 1 << 22, self.deal, first)
    }

    #[inline(always)]
    fn turn(&self, state: &State) -> Option<Player> {
        state.winner().is_none().then_some(state.mover)
    }

    #[inline(always)]
    fn each_move(&self, state: &State, mut visit: impl FnMut(Move) -> ControlFlow<()>) -> ControlFlow<()> {
        let Some(who) = self.turn(state) else { return ControlFlow::Continue(()) };
        let own = state.pieces(who);
        let mut landings = 0;
        for card in state.hand(who) {
            for from in own.ones() {
                let targets = self.reach(card, who, from) & !own;
                landings |= targets;
                targets.ones().try_for_each(|to| visit(Move::step(card, from, to)))?;
            }
        }
        if landings == 0 {
            state.hand(who).into_iter().try_for_each(|card| visit(Move::pass(card)))?;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn count_moves(&self, state: &State) -> usize {
        let Some(who) = self.turn(state) else { return 0 };
        let own = state.pieces(who);
        let [one, other] = state.hand(who);
        let both =
            |from| u64::from(self.reach(one, who, from) & !own) << 32 | u64::from(self.reach(other, who, from) & !own);
        match own.ones().map(|from| both(from).count_ones()).sum::<u32>() {
            0 => 2,
            steps => steps as usize,
        }
    }

    #[inline(always)]
    fn play(&self, state: &mut State, mv: Move) {
        let (mover, other) = (state.mover.index() & 1, state.mover.opponent().index() & 1);
        if mv.from != mv.to {
            let (from, to) = (1 << mv.from, 1 << mv.to);
            state.pieces[mover] ^= from | to;
            state.pieces[other] &= !to;
            state.masters = state.masters & !(from | to) | (state.masters >> mv.from & 1) << mv.to;
        }
        let [one, two] = state.hands[mover];
        state.hands[mover] = hand(if one == mv.card { two } else { one }, state.spare);
        state.spare = mv.card;
        state.mover = state.mover.opponent();
    }

    #[inline]
    fn payoff(&self, state: &State, who: Player) -> i32 {
        state.winner().map_or(0, |winner| if winner == who { 1 } else { -1 })
    }

    #[inline]
    fn can_repeat(&self) -> bool {
        true
    }

    fn side_to_move(&self, state: &State) -> Player {
        state.mover
    }

    #[inline(always)]
    fn hash(&self, state: &State) -> u64 {
        let board = u64::from(state.pieces[0]) << 32 | u64::from(state.pieces[1]) << 1 | state.mover.index() as u64;
        let cards = state.cards().iter().fold(u64::from(state.masters), |word, card| word << 6 | u64::from(card.0));
        hash::mix(board ^ hash::mix(cards))
    }

    #[inline]
    fn move_number(&self, mv: Move) -> Option<u32> {
        Some(mv.number())
    }
}
