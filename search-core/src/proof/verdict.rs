//! What a check of either version finds.

use alloc::vec::Vec;
use core::fmt;

use super::{Claim, FormatError};
use crate::memory::try_push;
use crate::{Identity, OutOfMemory, Outcome, ParseError, Player, Rules, Stop};

/// Why a certificate was not confirmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The budget or the memory ran out, or the game has chance. That says nothing about the certificate.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// It names another game, other parameters or another version of the rules.
    #[error("it is about {found}, not {wanted}")]
    #[non_exhaustive]
    OtherGame {
        /// The game that it names.
        found: Identity,
        /// The game that it was checked against.
        wanted: Identity,
    },
    /// Its root is no position of the game.
    #[error("its root position is unreadable: {0}")]
    Root(ParseError),
    /// It has no strategy.
    #[error("it claims nothing")]
    NoClaim,
    /// One of its strategies fails.
    #[error("in the strategy of {}, at position {position}{}: {flaw}", claim.player, After(line))]
    #[non_exhaustive]
    Unsound {
        /// What the strategy claims.
        claim: Claim,
        /// Where it fails; the root is 0. In version 2 it is the number of [positions](Certified::positions) met so far.
        position: usize,
        /// How it fails.
        flaw: Flaw,
        /// In version 2, the numbers of the moves that lead there from the root.
        line: Vec<u32>,
    },
    /// Its bytes, which version 2 reads during the check, are damaged.
    #[error(transparent)]
    Format(FormatError),
}

/// The end of a line of move numbers, as part of a message.
struct After<'a>(&'a [u32]);

impl fmt::Display for After<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 64;
        let (skipped, shown) = self.0.split_at(self.0.len().saturating_sub(MOST_SHOWN));
        match (skipped.len(), shown) {
            (_, []) => return Ok(()),
            (0, _) => f.write_str(", after the moves numbered")?,
            (skipped, _) => write!(f, ", after {skipped} moves and those numbered")?,
        }
        shown.iter().try_for_each(|number| write!(f, " {number}"))
    }
}

impl From<OutOfMemory> for CheckError {
    fn from(error: OutOfMemory) -> Self {
        Self::Stopped(error.into())
    }
}

impl From<FormatError> for CheckError {
    fn from(error: FormatError) -> Self {
        if error == FormatError::OutOfMemory { OutOfMemory.into() } else { Self::Format(error) }
    }
}

/// How a strategy fails at one position. Moves are named by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The claim is for a player that the game lacks.
    #[error("the game has no such player")]
    NoSuchPlayer,
    /// No earlier position has an edge to this one.
    #[error("no earlier position leads to it")]
    Unreached,
    /// A finished game is listed as a position.
    #[error("it has moves, but the game is over")]
    AlreadyOver,
    /// The rules are at fault: they give an unfinished game no move, not even a pass.
    #[error("the rules give no move, although the game is not over")]
    Stuck,
    /// The claimant is to move, and has no edge or several.
    #[error("the claimant must have exactly one move")]
    NotOneMove,
    /// There are more edges than legal moves.
    #[error("it has more moves than are legal")]
    TooManyMoves,
    /// No legal move has this number.
    #[error("move {0} is not legal")]
    IllegalMove(u32),
    /// This legal move of another player has no edge.
    #[error("the reply {0} is left out")]
    MissingReply(u32),
    /// An edge says that the game ends, and it goes on.
    #[error("a line stops before the game is over")]
    NotOver,
    /// The game ends with this payoff, which is less than the claim.
    #[error("a line ends with a payoff of only {0}")]
    PayoffTooLow(i32),
    /// In a claim to more than 0, this move does not lead to a later position, or returns to one on its line.
    #[error("move {0} goes back, so the win may never come")]
    Cycle(u32),
    /// This move's target is past the last position.
    #[error("move {0} leads to a position that is not listed")]
    NoSuchPosition(u32),
    /// An earlier edge reached this move's target with another state.
    #[error("move {0} reaches a different state from the one listed")]
    WrongPosition(u32),
    /// In version 2, the claimant's move is none of the legal ones.
    #[error("the claimant's move is not legal")]
    NoSuchMove,
    /// In version 2, the claimant needs a move and none is left.
    #[error("its moves run out")]
    OutOfMoves,
    /// In version 2, more follows the last move that is needed.
    #[error("it has moves left over")]
    MovesLeftOver,
}

/// What a checked certificate proves.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::Claim;
/// use search_core::{Budget, Outcome, Player, Rules};
///
/// # use search_core::{Solver, certify};
/// # let mut solver = Solver::new(RaceToTen, 1 << 16)?;
/// # let certificate = certify(&mut solver, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
/// let proven = certificate.check(&RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
/// assert_eq!(proven.claims(), [Claim::new(Player::FIRST, 1)]);
/// assert!(proven.claims_if_visible().is_empty());
/// assert_eq!((proven.outcome(Player::SECOND), proven.payoff(Player::SECOND)), (Some(Outcome::Loss), Some(-1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certified {
    claims: Vec<Claim>,
    claims_if_visible: Vec<Claim>,
    worst_payoff: i32,
    positions: usize,
}

impl Certified {
    pub(super) fn new(rules: &impl Rules) -> Self {
        let worst_payoff = rules.max_payoff().saturating_neg();
        Self { claims: Vec::new(), claims_if_visible: Vec::new(), worst_payoff, positions: 0 }
    }

    /// Adds the claim of a strategy that has been walked, which `holds` if its player's views are enough to play it.
    pub(super) fn add(&mut self, claim: Claim, holds: bool, positions: usize) -> Result<(), OutOfMemory> {
        self.positions = self.positions.saturating_add(positions);
        try_push(if holds { &mut self.claims } else { &mut self.claims_if_visible }, claim)
    }

    /// The number of positions that the check kept, over all the strategies. In version 2 those are the ones where the
    /// claimant is not to move or has an extra turn, unless something is hidden from it. Otherwise it keeps them all.
    pub fn positions(&self) -> usize {
        self.positions
    }

    /// The claims that hold. Each can be forced by a player who sees only its [view](Rules::view).
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// The other claims, which are proven only for a player who could see what the game hides from it. They count
    /// towards no [outcome](Self::outcome) or [payoff](Self::payoff). A game that hides nothing has none.
    pub fn claims_if_visible(&self) -> &[Claim] {
        &self.claims_if_visible
    }

    /// The outcome for `who` in a two-player, zero-sum game, if the claims settle it.
    pub fn outcome(&self, who: Player) -> Option<Outcome> {
        match (self.forced_by(who), self.forced_by(who.opponent())) {
            (Some(1..), _) => Some(Outcome::Win),
            (_, Some(1..)) => Some(Outcome::Loss),
            (Some(0), Some(0)) => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// The payoff for `who` with best play in a two-player, zero-sum game, if the claims settle it.
    ///
    /// A player without a strategy is taken to get at least the worst payoff, by [`Rules::max_payoff`].
    pub fn payoff(&self, who: Player) -> Option<i32> {
        let least = |player| self.forced_by(player).unwrap_or(i32::MIN).max(self.worst_payoff);
        (least(who) == least(who.opponent()).saturating_neg()).then(|| least(who))
    }

    fn forced_by(&self, player: Player) -> Option<i32> {
        self.claims.iter().filter(|claim| claim.player == player).map(|claim| claim.at_least).max()
    }
}
