//! What a certificate holds.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{Identity, Player, Rules};

/// Strategies that prove bounds on the result of one position.
///
/// A win needs the winner's strategy. A draw needs both players', as does a score below the highest.
#[doc(alias = "strategy certificate", alias = "proof")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// The game. Blank until [`about`](Self::about) sets it.
    pub game: Identity,
    /// The root, in the game's notation.
    pub position: String,
    /// The strategies.
    pub strategies: Vec<Strategy>,
}

impl Certificate {
    /// A certificate of these strategies that names no game.
    pub fn new(strategies: Vec<Strategy>) -> Self {
        Self { strategies, ..Self::default() }
    }

    /// Names the game and the root, so that the saved file can be checked without knowing them.
    #[must_use]
    pub fn about(self, game: Identity, position: impl Into<String>) -> Self {
        Self { game, position: position.into(), ..self }
    }

    /// The number of positions in all its strategies.
    pub fn positions(&self) -> usize {
        self.strategies.iter().map(Strategy::positions).sum()
    }
}

/// That a player can force a payoff, whatever the others do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// Whose strategy it is.
    pub player: Player,
    /// The least that the player gets. Endless play gives 0.
    pub at_least: i32,
}

impl Claim {
    /// That `player` can force a payoff of `at_least` or more.
    pub const fn new(player: Player, at_least: i32) -> Self {
        Self { player, at_least }
    }
}

/// A move in a strategy, and where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// The move's [number](Rules::move_number), or its index in the move list if the game numbers none.
    pub number: u32,
    /// The strategy's position that it leads to, or `None` if it ends the game.
    pub target: Option<u32>,
}

/// The former name of [`Edge`].
#[deprecated(note = "renamed to `Edge`")]
pub type Step = Edge;

impl Edge {
    /// The move with this number, leading to `target`.
    pub const fn new(number: u32, target: Option<u32>) -> Self {
        Self { number, target }
    }

    pub(super) fn number_of<R: Rules>(rules: &R, mv: R::Move, index_in_list: usize) -> u32 {
        rules.move_number(mv).unwrap_or(index_in_list as u32)
    }

    pub(super) fn move_numbered<R: Rules>(rules: &R, state: &R::State, number: u32) -> Option<R::Move> {
        let mut moves = rules.moves(state).into_iter().enumerate();
        moves.find(|&(index, mv)| Self::number_of(rules, mv, index) == number).map(|(_, mv)| mv)
    }
}

/// A graph of unfinished positions, the root first, that proves a [`Claim`]. For a win it is a proof DAG: a proof tree
/// whose transpositions are merged.
///
/// A position has one edge where the claimant moves, and one for every legal move elsewhere. States are not stored: the
/// checker plays the moves. A root that is already finished needs no positions.
#[doc(alias = "proof DAG", alias = "proof tree", alias = "solution tree")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy {
    /// What it proves.
    pub claim: Claim,
    pub(super) positions: u32,
    /// The positions as a file has them, so that reading one takes no more memory than its size.
    pub(super) bytes: Vec<u8>,
}

impl Strategy {
    /// A strategy with no positions yet.
    pub fn new(claim: Claim) -> Self {
        Self { claim, positions: 0, bytes: Vec::new() }
    }

    /// The number of positions.
    pub fn positions(&self) -> usize {
        self.positions as usize
    }
}
