//! The board, and what a move does to it.

use core::fmt;
use core::hash::{Hash, Hasher};

use search_core::bitboard::{Directions, Grid};
use search_core::{Player, Zobrist};

use crate::{FROGS, MAX_TURNS, Move};

const GRID: Grid<u64> = Grid::of_u64(8, 8);

/// Red frogs, blue frogs and free pads, by cell.
static CELL_KEYS: Zobrist<3, 64> = Zobrist::new(0xF706);
const PAD: usize = 2;
/// The side to move, by turns played. The turn limit makes equal boards differ in value.
static TURN_KEYS: Zobrist<2, { MAX_TURNS as usize + 1 }> = Zobrist::new(0x7012);

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    /// Moves first, and heads for row 7.
    Red,
    /// Heads for row 0.
    Blue,
}

impl Colour {
    /// The side's seat.
    #[inline]
    pub const fn player(self) -> Player {
        Player::new(self as u8)
    }

    /// The opposing side.
    #[inline]
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Red => Self::Blue,
            Self::Blue => Self::Red,
        }
    }

    /// The cells that the side heads for.
    #[inline]
    pub const fn goal_row(self) -> u64 {
        match self {
            Self::Red => 0xFF << 56,
            Self::Blue => 0xFF,
        }
    }
}

impl From<Player> for Colour {
    #[inline]
    fn from(player: Player) -> Self {
        if player == Player::FIRST { Self::Red } else { Self::Blue }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Red { "Red" } else { "Blue" })
    }
}

/// A position of the two-player game. It always has six frogs a side.
///
/// It is written as rows 0 to 7 joined by `/` (`R` and `B` frogs, `*` a free pad, `.` water), the side to move and the
/// turns played. [`Display`](fmt::Display) and [`FromStr`](core::str::FromStr) use that form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State {
    // Held by role, not by colour, so that playing a move indexes nothing and a position can stay in registers.
    moving: u64,
    waiting: u64,
    pads: u64,
    key: u64,
    turns: u8,
    mover: Colour,
}

impl State {
    pub(crate) fn start() -> Self {
        Self::new(0x7E, 0x7E << 56, 0x817E_0000_0000_7E81, Colour::Red, 0)
    }

    /// The three sets must be disjoint, and `turns` at most `MAX_TURNS`.
    pub(crate) fn new(red: u64, blue: u64, pads: u64, mover: Colour, turns: u8) -> Self {
        let (moving, waiting) = if mover == Colour::Red { (red, blue) } else { (blue, red) };
        let position = Self { moving, waiting, pads, key: 0, turns, mover };
        Self { key: position.recomputed_key(), ..position }
    }

    /// The cells of a side's frogs.
    #[inline]
    pub const fn frogs(&self, colour: Colour) -> u64 {
        if colour as u8 == self.mover as u8 { self.moving } else { self.waiting }
    }

    /// The cells of all the frogs.
    #[inline]
    pub const fn occupied(&self) -> u64 {
        self.moving | self.waiting
    }

    /// The pads on which no frog stands.
    #[inline]
    pub const fn pads(&self) -> u64 {
        self.pads
    }

    /// The side to move, or that would be if the game were not over.
    #[inline]
    pub const fn mover(&self) -> Colour {
        self.mover
    }

    /// The turns played, counting both sides.
    #[inline]
    pub const fn turns(&self) -> u8 {
        self.turns
    }

    /// The Zobrist key of the board, the side to move and the turns played.
    #[inline]
    pub(crate) const fn key(&self) -> u64 {
        self.key
    }

    /// How many of a side's frogs are on its goal row.
    #[inline]
    pub const fn score(&self, colour: Colour) -> u32 {
        (self.frogs(colour) & colour.goal_row()).count_ones()
    }

    /// Whether a side has all its frogs home, or the turns have run out.
    #[inline]
    pub const fn is_over(&self) -> bool {
        let goal = self.mover.goal_row();
        (self.moving & !goal == 0) | (self.waiting & !goal.swap_bytes() == 0) | (self.turns >= MAX_TURNS)
    }

    /// The water that a GROW by `colour` would turn into pads.
    #[inline]
    pub fn growth(&self, colour: Colour) -> u64 {
        let frogs = self.frogs(colour);
        let across = frogs | GRID.neighbours(frogs, Directions::EAST | Directions::WEST);
        (across | across << 8 | across >> 8) & !(self.pads | self.occupied())
    }

    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move) {
        let mut key = self.key ^ self.turn_key();
        if mv.is_grow() {
            let grown = self.growth(self.mover);
            self.pads |= grown;
            key ^= CELL_KEYS.board(PAD, grown);
        } else {
            let (from, to) = (usize::from(mv.from()), usize::from(mv.to()));
            self.moving ^= 1 << from | 1 << to;
            self.pads ^= 1 << to;
            key ^= CELL_KEYS.moved(self.mover as usize, from, to) ^ CELL_KEYS.key(PAD, to);
        }
        (self.moving, self.waiting) = (self.waiting, self.moving);
        self.mover = self.mover.opponent();
        self.turns += 1;
        self.key = key ^ self.turn_key();
    }

    /// The `min` spares a bounds check, so that a caller who never reads the key does not pay for it.
    #[inline(always)]
    fn turn_key(&self) -> u64 {
        TURN_KEYS.key(self.mover as usize, usize::from(self.turns.min(MAX_TURNS)))
    }

    pub(crate) fn recomputed_key(&self) -> u64 {
        let frogs = |colour: Colour| CELL_KEYS.board(colour as usize, self.frogs(colour));
        frogs(Colour::Red) ^ frogs(Colour::Blue) ^ CELL_KEYS.board(PAD, self.pads) ^ self.turn_key()
    }

    /// The cells of a side's frogs, lowest first.
    #[inline(always)]
    pub(crate) fn cells_of(mut frogs: u64) -> [u8; FROGS as usize] {
        let mut cells = [0; FROGS as usize];
        for cell in &mut cells {
            *cell = frogs.trailing_zeros() as u8 & 63;
            frogs &= frogs.wrapping_sub(1);
        }
        cells
    }
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key);
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
