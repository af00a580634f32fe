//! The endings of five cards, numbered for [`search_core::retrograde`].
//!
//! A position is rotated so that the mover, the *attacker*, is Red. Its tier is the number of pieces of each side. Its
//! row is the set of the attacker's squares and its column the set of the defender's; the two are a *layout*. A layout
//! has a word for each choice of the attacker's master and then the defender's, and the word's bits are the [`deals`].

pub(crate) mod combinations;
pub(crate) mod deals;
mod given;
mod index;
mod material;
pub(crate) mod mirror;
mod sample;

use alloc::format;
use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::retrograde::{Dense, Manifest, Place, Row, Tier};
use search_core::{Identity, ParseError};

use self::combinations::{below, choose, nth, rank, rank_avoiding, unrank};
use self::deals::FIRST_BIT;
use self::given::Given;
pub use self::material::Material;
use self::mirror::{DealMirror, kept, mirrored};
use crate::{CardId, Deck, Onitama, RED, State};

/// The unused words that end a row, so that a vector can be loaded from any of its words.
pub(crate) const PADDING: usize = 8;

/// Every ending of five cards with at most some material: the [`Dense`] game that tablebases are built for, of win,
/// draw and loss (WDL) or of depth to mate (DTM).
///
/// ```
/// use search_core::retrograde::{Builder, Content, InMemory, Tablebase};
/// use search_core::{Budget, Notation, Rules};
/// use search_core_onitama::{Endgames, LaneKernel, Material, Onitama};
///
/// let game = Onitama::new(&["boar", "crab", "elephant", "horse", "ox"])?;
/// let endgames = Endgames::new(&game, Material::men(2)?);
/// let mut files = InMemory::default();
/// let kernel = LaneKernel::new(&endgames)?;
/// let builder = Builder::new(&endgames, &kernel).with_content(Content::Distances);
/// let totals = builder.build(&mut files, &Budget::unlimited())?;
/// assert_eq!((totals.positions, totals.longest_win), (16_590, Some(25)));
///
/// let state = game.parse_position("...../...../..R../...../B.... r horse,ox crab,elephant boar")?;
/// let answer = Tablebase::open(&endgames, &files)?.probe(&state)?;
/// assert!(answer.plies().is_some() && game.is_legal(&state, answer.best.unwrap()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "tablebase", alias = "EGTB", alias = "WDL", alias = "DTM")]
#[derive(Clone, Debug)]
pub struct Endgames {
    rules: Onitama,
    /// In order of name. A set of them is five bits.
    cards: [CardId; 5],
    material: Material,
    piece_counts: Vec<PieceCounts>,
    tiers: Vec<Tier>,
    /// `None` unless the cards are their own mirror image.
    pub(crate) mirror: Option<DealMirror>,
}

/// The pieces of each side in a tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PieceCounts {
    pub(crate) attackers: usize,
    pub(crate) defenders: usize,
}

impl PieceCounts {
    pub(crate) fn columns(self) -> usize {
        choose(25 - self.attackers as u32, self.defenders)
    }

    pub(crate) fn layout_words(self) -> usize {
        self.attackers * self.defenders
    }

    pub(crate) fn row_words(self) -> usize {
        self.columns() * self.layout_words() + PADDING
    }

    pub(crate) fn swapped(self) -> Self {
        Self { attackers: self.defenders, defenders: self.attackers }
    }

    /// After the attacker captures, before the board is turned.
    pub(crate) fn less_a_defender(self) -> Self {
        Self { defenders: self.defenders - 1, ..self }
    }

    pub(crate) fn less_an_attacker(self) -> Self {
        Self { attackers: self.attackers - 1, ..self }
    }
}

impl Endgames {
    /// The endings of the five cards that `game` starts with, in whichever hands.
    pub fn new(game: &Onitama, material: Material) -> Self {
        let mut cards = game.deal;
        cards.sort_by_key(|&card| game.deck().name(card));
        let piece_counts: Vec<PieceCounts> =
            material.tiers().map(|(attackers, defenders)| PieceCounts { attackers, defenders }).collect();
        let find = |wanted: PieceCounts| piece_counts.iter().position(|&counts| counts == wanted);
        let tier = |(number, counts): (usize, &PieceCounts)| {
            let row_words = counts.row_words();
            let size = 32 * row_words as u64 * choose(25, counts.attackers) as u64;
            Tier::new(format!("{}v{}", counts.attackers, counts.defenders), size)
                .with_row_words(row_words)
                .with_part_words(counts.layout_words())
                .with_partner(find(counts.swapped()).unwrap_or(number))
                .with_exits(find(counts.less_a_defender().swapped()))
        };
        let tiers = piece_counts.iter().enumerate().map(tier).collect();
        Self { rules: game.clone(), cards, material, piece_counts, tiers, mirror: DealMirror::new(game, cards) }
    }

    /// The endings that a saved tablebase holds. Its cards are taken from `deck`, to which any that it defines are
    /// added.
    ///
    /// # Errors
    /// If the tablebase is for another game, or one of its cards differs from the card of that name in `deck`.
    #[doc(alias = "of_tablebase")]
    pub fn of_table(manifest: &Manifest, deck: Deck) -> Result<Self, ParseError> {
        let Manifest { game, tiers, .. } = manifest;
        if game.name != Onitama::NAME {
            let found = ParseError::quote(&game.name);
            return Err(ParseError::new(format_args!("the table is for {found}; expected one for onitama")));
        }
        let material = tiers.last().ok_or_else(|| ParseError::new("the table has no tiers"))?.parse()?;
        Ok(Self::new(&Onitama::with_parameters(deck, &game.parameters)?, material))
    }

    /// The five cards, in order of name.
    pub fn cards(&self) -> [CardId; 5] {
        self.cards
    }

    /// The most material.
    pub fn material(&self) -> Material {
        self.material
    }

    /// Whether a position is played with these five cards.
    pub fn has_cards_of(&self, state: &State) -> bool {
        state.cards().iter().all(|card| self.cards.contains(card))
    }

    pub(crate) fn piece_counts(&self, tier: usize) -> PieceCounts {
        self.piece_counts[tier]
    }

    pub(crate) fn tier(&self, counts: PieceCounts) -> Option<usize> {
        self.piece_counts.iter().position(|&held| held == counts)
    }

    /// For each square, the cards that take a piece of the attacker there from `from`.
    pub(crate) fn cards_by_target(&self, from: u32) -> [u8; 25] {
        let mut cards_by_target = [0; 25];
        for (bit, &card) in self.cards.iter().enumerate() {
            self.rules.reach(card, RED, from).ones().for_each(|to| cards_by_target[to as usize] |= 1 << bit);
        }
        cards_by_target
    }

    /// An unfinished position of these endings, rotated so that Red is to move, with its tier and its deal.
    fn classify(&self, state: &State) -> Option<(State, usize, usize)> {
        let state = if state.mover == RED { *state } else { state.turned() };
        let [attackers, defenders] = state.pieces.map(|pieces| pieces.count_ones() as usize);
        // No branch depends on the cards, since a probe would mispredict it.
        let bits = |[one, other]: [CardId; 2]| {
            self.cards.iter().rev().fold(0, |bits, &held| bits << 1 | u8::from(held == one) | u8::from(held == other))
        };
        let deal = deals::find(bits(state.hands[0]), bits(state.hands[1])).filter(|_| bits([state.spare; 2]) != 0)?;
        state.winner().is_none().then_some((state, self.tier(PieceCounts { attackers, defenders })?, deal))
    }

    fn place_of(&self, tier: usize, [attackers, defenders]: [u32; 2], masters: u32, deal: usize) -> Place {
        let counts = self.piece_counts[tier];
        let master = |pieces: u32| below(pieces, (pieces & masters).trailing_zeros());
        let masters = master(attackers) * counts.defenders + master(defenders);
        let word = rank_avoiding(defenders, attackers) * counts.layout_words() + masters;
        let word = rank(attackers) as u64 * counts.row_words() as u64 + word as u64;
        Place { tier, index: 32 * word + u64::from(FIRST_BIT) + deal as u64 }
    }

    /// The position with Red to move.
    fn assemble(&self, pieces: [u32; 2], masters: u32, deal: usize) -> State {
        let mut order = deals::cards(deal).into_iter().flat_map(|cards| u32::from(cards).ones());
        let cards = core::array::from_fn(|_| self.cards[order.next().unwrap_or(0) as usize]);
        State::new(pieces, masters, cards, RED)
    }
}

impl Dense for Endgames {
    type Rules = Onitama;

    fn rules(&self) -> &Onitama {
        &self.rules
    }

    /// Its version must be raised if the places change, as well as the rules.
    fn identity(&self) -> Identity {
        let defined = self.cards.iter().map(|card| &self.rules.deck().cards()[card.index()]);
        self.rules.identity_of(self.cards, defined)
    }

    fn tiers(&self) -> &[Tier] {
        &self.tiers
    }

    fn place(&self, state: &State) -> Option<Place> {
        let (state, tier, deal) = self.classify(state)?;
        Some(self.place_of(tier, state.pieces, state.masters, deal))
    }

    fn position(&self, Place { tier, index }: Place) -> Option<State> {
        let counts = *self.piece_counts.get(tier).filter(|_| index < self.tiers[tier].size())?;
        let deal = (index % 32).checked_sub(FIRST_BIT.into())? as usize;
        let row_words = counts.row_words() as u64;
        let (row, word) = ((index / 32 / row_words) as usize, (index / 32 % row_words) as usize);
        let (column, masters) = (word / counts.layout_words(), word % counts.layout_words());
        let attackers = unrank(row, counts.attackers, 0);
        let defenders = (column < counts.columns()).then(|| unrank(column, counts.defenders, attackers))?;
        let masters = nth(attackers, masters / counts.defenders) | nth(defenders, masters % counts.defenders);
        Some(self.assemble([attackers, defenders], masters, deal)).filter(|state| state.winner().is_none())
    }

    fn serves(&self, start: &State) -> bool {
        self.has_cards_of(start)
    }

    #[inline]
    fn wins_at_once(&self, state: &State) -> bool {
        let (mover, other) = (state.mover, state.mover.opponent());
        let ([one, two], own) = (state.hand(mover), state.pieces(mover));
        // The other side's steps are the mover's in reverse, so they lead from a square to those that attack it.
        let attacking = |square: u32| self.rules.reach(one, other, square) | self.rules.reach(two, other, square);
        let temple = State::temple(mover);
        let homing = if own & temple == 0 { state.master(mover) } else { 0 };
        attacking(state.master(other).trailing_zeros()) & own | attacking(temple.trailing_zeros()) & homing != 0
    }

    fn positions(&self, tier: usize) -> u64 {
        self.piece_counts[tier].positions()
    }

    fn given(&self, row: Row, words: &mut [u32]) {
        Given::new(self, row).fill(words);
    }

    fn given_parts(&self, row: Row, parts: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        Given::new(self, row).fill_columns(parts, words, ranks);
    }

    /// Whether exchanging left and right maps the five cards onto themselves.
    fn folds(&self) -> bool {
        self.mirror.is_some()
    }

    fn kept_row(&self, row: Row) -> usize {
        let attackers = unrank(row.number, self.piece_counts[row.tier].attackers, 0);
        if self.folds() { rank(kept(attackers)) } else { row.number }
    }

    fn kept_place(&self, state: &State) -> Option<Place> {
        let (State { pieces, masters, .. }, tier, deal) = self.classify(state)?;
        Some(match self.mirror.as_ref().filter(|_| kept(pieces[0]) != pieces[0]) {
            Some(mirror) => self.place_of(tier, pieces.map(mirrored), mirrored(masters), mirror.image(deal)),
            None => self.place_of(tier, pieces, masters, deal),
        })
    }
}
