//! A position: the cells, and what each player owns.

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use search_core::{ArrayVec, ParseError, Player};

use crate::{Fault, Order, Point, Torus};

/// The most players in a game.
pub(crate) const SEATS: usize = 4;

/// The name of a ship or shipyard, written `12-3` for the third unit made in step 12. Older units
/// sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId {
    /// The first step at which the unit existed.
    pub step: u32,
    /// Its place, from 1, among the units of all players made in that step.
    pub serial: u32,
}

impl UnitId {
    /// The unit named `step-serial`.
    pub const fn new(step: u32, serial: u32) -> Self {
        Self { step, serial }
    }

    /// A single number that sorts as the names do, and is faster to search by.
    #[inline]
    pub(crate) const fn rank(self) -> u64 {
        (self.step as u64) << 32 | self.serial as u64
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            let plain = digits == "0" || !digits.starts_with(['0', '+']);
            digits.parse().ok().filter(|_| plain)
        };
        let (step, serial) = text.split_once('-')?;
        Some(Self::new(number(step)?, number(serial)?))
    }
}

/// Reads a name exactly as it is displayed: `01-1` names no unit.
impl FromStr for UnitId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text).ok_or_else(|| ParseError::unexpected(text, "a step and a number, as in `12-3`"))
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.step, self.serial)
    }
}

/// A ship.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ship {
    /// Its name.
    pub id: UnitId,
    /// Whose it is.
    pub owner: Player,
    /// Where it is.
    pub at: Point,
    /// The halite on board: a whole number, unless moving has a cost.
    pub cargo: f64,
}

/// A shipyard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Yard {
    /// Its name.
    pub id: UnitId,
    /// Whose it is.
    pub owner: Player,
    /// Where it is.
    pub at: Point,
}

/// Whether a player is still in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It is.
    Active,
    /// It was eliminated, or the game is over.
    Done,
    /// Its agent failed.
    Failed(Fault),
}

impl Status {
    /// Every status.
    #[cfg(feature = "kaggle")]
    pub(crate) const ALL: [Self; 5] = [
        Self::Active,
        Self::Done,
        Self::Failed(Fault::Error),
        Self::Failed(Fault::Invalid),
        Self::Failed(Fault::Timeout),
    ];

    /// Kaggle's word for the status.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Active => "ACTIVE",
            Self::Done => "DONE",
            Self::Failed(Fault::Error) => "ERROR",
            Self::Failed(Fault::Invalid) => "INVALID",
            Self::Failed(Fault::Timeout) => "TIMEOUT",
        }
    }
}

/// All that one player has.
#[derive(Clone, Debug, PartialEq)]
pub struct Fleet {
    pub(crate) bank: f64,
    pub(crate) status: Status,
    pub(crate) reward: Option<f64>,
    pub(crate) ships: Vec<Ship>,
    pub(crate) yards: Vec<Yard>,
}

impl Fleet {
    /// The bank that every player starts with.
    pub(crate) const FIRST_BANK: f64 = 5000.0;

    pub(crate) const fn new(bank: f64) -> Self {
        Self { bank, status: Status::Active, reward: Some(bank), ships: Vec::new(), yards: Vec::new() }
    }

    /// The halite banked and not yet spent.
    pub const fn bank(&self) -> f64 {
        self.bank
    }

    /// Whether the player is still in the game.
    pub const fn status(&self) -> Status {
        self.status
    }

    /// The score as Kaggle keeps it: the bank; a negative number, higher for a later exit, once
    /// eliminated; or `None` after a fault.
    pub const fn reward(&self) -> Option<f64> {
        self.reward
    }

    /// The ships, oldest first.
    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// The shipyards, oldest first.
    pub fn yards(&self) -> &[Yard] {
        &self.yards
    }

    /// The halite on all the ships.
    pub fn cargo(&self) -> f64 {
        self.ships.iter().fold(0.0, |sum, ship| sum + ship.cargo)
    }

    /// Whether the player has a ship or can build one.
    pub(crate) fn is_viable(&self, spawn_cost: u32) -> bool {
        !self.ships.is_empty() || (!self.yards.is_empty() && self.bank >= f64::from(spawn_cost))
    }

    /// How many orders the player gives in a round: one for each shipyard, then one for each ship.
    pub(crate) fn order_count(&self) -> usize {
        if self.status == Status::Active { self.yards.len() + self.ships.len() } else { 0 }
    }
}

/// A position. Get one from [`Halite::map`](crate::Halite::map) or a [`Setup`](crate::Setup).
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) torus: Torus,
    pub(crate) step: u32,
    pub(crate) cells: Vec<f64>,
    pub(crate) fleets: ArrayVec<Fleet, SEATS>,
    /// The orders given one at a time so far in this round.
    pub(crate) given: Vec<Order>,
}

// No amount is ever NaN or a negative zero, so equality is that of the bits.
impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.step, &self.given).hash(hasher);
        self.cells.iter().for_each(|cell| cell.to_bits().hash(hasher));
        for fleet in &self.fleets {
            (fleet.bank.to_bits(), fleet.status, fleet.reward.map(f64::to_bits), &fleet.yards).hash(hasher);
            fleet.ships.iter().for_each(|ship| (ship.id, ship.owner, ship.at, ship.cargo.to_bits()).hash(hasher));
        }
    }
}

impl State {
    /// The board.
    pub const fn torus(&self) -> Torus {
        self.torus
    }

    /// How many rounds have been played.
    pub const fn step(&self) -> u32 {
        self.step
    }

    /// The halite in every cell, by [`Torus::index`].
    pub fn cells(&self) -> &[f64] {
        &self.cells
    }

    /// The halite in one cell.
    ///
    /// # Panics
    ///
    /// May panic if `point` is off the board.
    #[inline]
    pub fn halite(&self, point: Point) -> f64 {
        self.cells[self.torus.index(point)]
    }

    /// What each player has, in seat order.
    pub fn fleets(&self) -> &[Fleet] {
        &self.fleets
    }

    /// What one player has.
    ///
    /// # Panics
    ///
    /// If the game has no such player.
    pub fn fleet(&self, player: Player) -> &Fleet {
        &self.fleets[player.index()]
    }

    /// Every ship, in seat order and then oldest first.
    pub fn ships(&self) -> impl Iterator<Item = &Ship> + Clone {
        self.fleets.iter().flat_map(|fleet| &fleet.ships)
    }

    /// Every shipyard, in seat order and then oldest first.
    pub fn yards(&self) -> impl Iterator<Item = &Yard> + Clone {
        self.fleets.iter().flat_map(|fleet| &fleet.yards)
    }

    /// The ship with this name, if it is afloat.
    pub fn ship(&self, id: UnitId) -> Option<&Ship> {
        self.fleets
            .iter()
            .find_map(|fleet| fleet.ships.get(fleet.ships.binary_search_by_key(&id, |ship| ship.id).ok()?))
    }

    /// Whether nobody is left to act.
    pub fn is_over(&self) -> bool {
        self.fleets.iter().all(|fleet| fleet.status != Status::Active)
    }

    /// The players, in seat order.
    pub fn players(&self) -> impl Iterator<Item = Player> + Clone + use<> {
        (0..self.fleets.len()).map(seat)
    }
}

/// The player in seat `index`, which is below [`SEATS`].
pub(crate) const fn seat(index: usize) -> Player {
    Player::new(index as u8)
}
