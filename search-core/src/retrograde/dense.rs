//! What a game tells the tablebase builder: its index function, which numbers its positions.

use core::ops::ControlFlow;

use super::allocation::check_headroom;
use super::format::MAX_HEADER_BYTES;
use super::tier::{dependencies, partner};
use super::{Content, Manifest, Place, Row, TableError, Tier};
use crate::{Identity, Rules};

/// A game whose positions are numbered, tier by tier, so that a tablebase needs one bit for each.
///
/// The game has two players who move in turn. It ends in a win, a loss or a draw, with no score. A move may win or draw
/// at once, but not lose at once. Positions may recur; one that neither side can force to an end is a draw.
/// [`Reachable`](super::Reachable) takes the games that break these conditions.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::retrograde::{Dense, Place, Tier};
/// use search_core::{Identity, Player};
///
/// /// Both players have the same moves, so the total alone is the index.
/// struct ByTotal([Tier; 1]);
///
/// impl Dense for ByTotal {
///     type Rules = RaceToTen;
///
///     fn rules(&self) -> &RaceToTen {
///         &RaceToTen
///     }
///     fn identity(&self) -> Identity {
///         Identity::new("race-to-ten")
///     }
///     fn tiers(&self) -> &[Tier] {
///         &self.0
///     }
///     fn place(&self, &(total, _): &(u8, Player)) -> Option<Place> {
///         Some(Place { tier: 0, index: total.into() })
///     }
///     fn position(&self, place: Place) -> Option<(u8, Player)> {
///         Some((place.index as u8, Player::FIRST))
///     }
/// }
///
/// let game = ByTotal([Tier::new("totals", 10)]);
/// assert_eq!(game.positions(0), 10);
/// assert_eq!(game.place(&(7, Player::SECOND)).and_then(|place| game.position(place)), Some((7, Player::FIRST)));
/// ```
#[doc(alias = "index function", alias = "perfect hash", alias = "ranking")]
pub trait Dense: Sync {
    /// The rules of the game.
    type Rules: Rules;

    /// The rules that the positions are played by.
    fn rules(&self) -> &Self::Rules;

    /// The game's name and the parameters that decide its values, with a version that is raised when the rules or the
    /// numbering change. Files record it, and are refused by a game with another identity.
    fn identity(&self) -> Identity;

    /// The tiers, in the order in which they are solved. Two moves from a tier must never lead to a
    /// later one.
    fn tiers(&self) -> &[Tier];

    /// The index function: where an unfinished position is kept, or `None` if it is in no tier. Positions of equal
    /// value, such as mirror images, may share a place.
    fn place(&self, state: &StateOf<Self>) -> Option<Place>;

    /// The inverse of [`place`](Self::place): the unfinished position there, or `None` at a *hole*, an index that
    /// stands for no position.
    fn position(&self, place: Place) -> Option<StateOf<Self>>;

    /// Whether the tablebase is valid for a game that begins at `start`. By default only the start of its own rules
    /// will do, since another means other parameters. Override it if games that are set up differently share their
    /// endings.
    fn serves(&self, start: &StateOf<Self>) -> bool {
        *start == self.rules().start()
    }

    /// A quick test for a move that wins at once, in an unfinished position. It may miss some, and by default misses
    /// all. Most moves of a lost position allow such a reply, so it saves a probe most of its look-ups.
    fn wins_at_once(&self, _state: &StateOf<Self>) -> bool {
        false
    }

    /// How many places of a tier hold a position. By default they are counted one by one.
    ///
    /// # Panics
    /// May panic if there is no such tier.
    fn positions(&self, tier: usize) -> u64 {
        (0..self.tiers()[tier].size).filter(|&index| self.position(Place { tier, index }).is_some()).count() as u64
    }

    /// Overwrites `words` with the *given* bits of a row: 1 for each win in one and each hole, 0 for
    /// the rest. Files spend no space on given bits, so this runs whenever a row is packed or
    /// unpacked. By default it asks the rules about each position.
    ///
    /// # Panics
    /// May panic if there is no such row, or `words` has another length.
    fn given(&self, row: Row, words: &mut [u32]) {
        let tier = &self.tiers()[row.tier];
        let first = row.number as u64 * tier.row_bits();
        for (word, start) in words.iter_mut().zip((first..).step_by(32)) {
            *word = 0;
            for (bit, index) in (start..tier.size.min(start + 32)).enumerate() {
                let state = self.position(Place { tier: row.tier, index });
                let open = state.is_some_and(|state| winning_move(self.rules(), &state).is_none());
                *word |= u32::from(open) << bit;
            }
            *word = !*word;
        }
    }

    /// Like [`given`](Self::given), but need only fill these ascending [parts](Tier::with_part_words) of `words`. For
    /// each, it writes to `ranks` the number of bits before it in the row that are not given. By default it fills the
    /// whole row, and counts.
    ///
    /// # Panics
    /// May panic if there is no such row or part, or `words` or `ranks` has another length.
    fn given_parts(&self, row: Row, parts: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        self.given(row, words);
        rank_parts(&self.tiers()[row.tier], parts, words, ranks);
    }

    /// Whether a symmetry of the game maps whole rows onto rows of the same tier, so that a tablebase can be *folded*:
    /// of rows that are images of each other, only one is solved and stored. A game that says so overrides
    /// [`kept_row`](Self::kept_row) and [`kept_place`](Self::kept_place).
    ///
    /// Files record that they are folded, but not how, so a change to either needs a new [identity](Self::identity).
    #[doc(alias = "symmetry", alias = "mirror")]
    fn folds(&self) -> bool {
        false
    }

    /// The number of the row that a folded tablebase keeps for `row`: itself, or a row that holds one image of each of
    /// its positions and no other position. A row that is kept for another is also kept for itself.
    fn kept_row(&self, row: Row) -> usize {
        row.number
    }

    /// Where a folded tablebase has a position: at its [`place`](Self::place) if that row is kept, and else at the
    /// place of its image in the [kept row](Self::kept_row).
    fn kept_place(&self, state: &StateOf<Self>) -> Option<Place> {
        self.place(state)
    }
}

impl<D: Dense> Dense for &D {
    type Rules = D::Rules;

    fn rules(&self) -> &D::Rules {
        D::rules(self)
    }

    fn identity(&self) -> Identity {
        D::identity(self)
    }

    fn tiers(&self) -> &[Tier] {
        D::tiers(self)
    }

    fn place(&self, state: &StateOf<D>) -> Option<Place> {
        D::place(self, state)
    }

    fn position(&self, place: Place) -> Option<StateOf<D>> {
        D::position(self, place)
    }

    fn serves(&self, start: &StateOf<D>) -> bool {
        D::serves(self, start)
    }

    fn wins_at_once(&self, state: &StateOf<D>) -> bool {
        D::wins_at_once(self, state)
    }

    fn positions(&self, tier: usize) -> u64 {
        D::positions(self, tier)
    }

    fn given(&self, row: Row, words: &mut [u32]) {
        D::given(self, row, words);
    }

    fn given_parts(&self, row: Row, parts: &[u16], words: &mut [u32], ranks: &mut [u32]) {
        D::given_parts(self, row, parts, words, ranks);
    }

    fn folds(&self) -> bool {
        D::folds(self)
    }

    fn kept_row(&self, row: Row) -> usize {
        D::kept_row(self, row)
    }

    fn kept_place(&self, state: &StateOf<D>) -> Option<Place> {
        D::kept_place(self, state)
    }
}

/// Writes to `ranks` the number of zeros in `given` before each of these ascending parts.
pub(super) fn rank_parts(tier: &Tier, parts: &[u16], given: &[u32], ranks: &mut [u32]) {
    let (mut counted, mut zeros) = (0, 0);
    for (&part, rank) in parts.iter().zip(ranks) {
        let start = tier.part(part).start;
        zeros += given[counted..start].iter().map(|word| word.count_zeros()).sum::<u32>();
        (counted, *rank) = (start, zeros);
    }
}

pub(super) type StateOf<D> = <<D as Dense>::Rules as Rules>::State;
pub(super) type MoveOf<D> = <<D as Dense>::Rules as Rules>::Move;

impl Manifest {
    pub(super) fn of(game: &impl Dense, content: Content, folded: bool) -> Self {
        let tiers = game.tiers().iter().map(|tier| tier.name.clone()).collect();
        Self { game: game.identity(), content, tiers, folded }
    }
}

/// A move that wins at once.
pub(super) fn winning_move<R: Rules>(rules: &R, state: &R::State) -> Option<R::Move> {
    let mover = rules.turn(state).filter(|&mover| mover != crate::Player::CHANCE)?;
    let mut found = None;
    let _ = rules.each_move(state, |mv| {
        let next = rules.after(state, mv);
        if rules.turn(&next).is_none() && rules.payoff(&next, mover) > 0 {
            found = Some(mv);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    found
}

/// The place of an unfinished position, if it is in a tier.
pub(super) fn checked_place<D: Dense>(game: &D, state: &StateOf<D>) -> Result<Option<Place>, TableError> {
    checked(game, game.place(state))
}

/// Where the files of a tablebase have an unfinished position, if it is in a tier.
pub(super) fn stored_place<D: Dense>(game: &D, state: &StateOf<D>, folded: bool) -> Result<Option<Place>, TableError> {
    checked(game, if folded { game.kept_place(state) } else { game.place(state) })
}

fn checked(game: &impl Dense, place: Option<Place>) -> Result<Option<Place>, TableError> {
    match place {
        Some(place) if game.tiers().get(place.tier).is_none_or(|tier| place.index >= tier.size) => {
            Err(TableError::unsuited("a place lies outside its tier", Some(place)))
        }
        place => Ok(place),
    }
}

/// Refuses a game that a tablebase cannot hold, or whose tiers cannot be solved in their order.
pub(super) fn check(game: &impl Dense) -> Result<(), TableError> {
    let require = |holds: bool, fault| if holds { Ok(()) } else { Err(TableError::unsuited(fault, None)) };
    let tiers = game.tiers();
    check_headroom(tiers)?;
    if game.rules().has_chance() {
        return Err(crate::Stop::Unsupported.into());
    }
    require(game.rules().players() == 2, "it is not for two players")?;
    require(game.rules().max_payoff() == 1, "its endings are scored")?;
    require(!tiers.is_empty(), "it has no tiers")?;
    let Identity { name, parameters, .. } = game.identity();
    let texts = name.len() + parameters.len() + tiers.iter().map(|tier| 4 + tier.name.len()).sum::<usize>();
    // The numbers in an index take under 64 bytes.
    require(texts as u64 + 64 <= MAX_HEADER_BYTES, "its identity and the names of its tiers take more than 1 MiB")?;
    for (number, tier) in tiers.iter().enumerate() {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        require(
            !tier.name.is_empty() && tier.name.chars().all(is_allowed),
            "a tier's name must be made of ASCII letters, digits, - and _",
        )?;
        require(
            tiers[..number].iter().all(|other| !other.name.eq_ignore_ascii_case(&tier.name)),
            "two tiers have the same name",
        )?;
        require(tier.size > 0, "a tier has no places")?;
        require(tier.row_words <= 1 << 22, "a row is longer than 4,194,304 words")?;
        require(tier.rows() < u32::MAX as usize, "a tier has 2^32 rows or more")?;
        require(
            tier.exits.iter().chain(&tier.partner).all(|&other| other < tiers.len()),
            "a tier's partner or exit is not in the list of tiers",
        )?;
    }
    for number in 0..tiers.len() {
        require(partner(tiers, partner(tiers, number)) == number, "a tier is not the partner of its own partner")?;
        require(
            dependencies(tiers, number).iter().all(|&dependency| dependency < number),
            "two moves lead from a tier to a later one",
        )?;
    }
    Ok(())
}
