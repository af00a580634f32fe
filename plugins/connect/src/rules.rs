//! The rules, on bitboards.

use core::ops::ControlFlow;

use arrayvec::ArrayVec;
use search_core::bitboard::{Bitboard, Wide};
use search_core::{Player, Rules};

use crate::lines::has_line;
use crate::{Fixed, Shape, Size, Variable};

/// A move: the column to drop a stone in, counted from 0 at the left. Notation counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(pub u8);

/// A position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State<B> {
    /// The stones of the side to move.
    pub(crate) mover: B,
    pub(crate) filled: B,
    pub(crate) plies: u16,
    /// Whether the last move won.
    pub(crate) won: bool,
}

impl<B: Bitboard> State<B> {
    /// The number of stones on the board.
    #[inline(always)]
    pub fn plies(&self) -> u32 {
        self.plies.into()
    }

    /// A player's stones. Column `c`, row `r` from the bottom, is bit `c * (height + 1) + r`.
    #[inline(always)]
    pub fn stones(&self, who: Player) -> B {
        if who == self.next_player() { self.mover } else { self.waiting() }
    }

    /// The same position in another bitboard type, for rules of the same size.
    #[inline]
    pub fn resize<C: Bitboard>(&self) -> State<C> {
        State { mover: self.mover.resize(), filled: self.filled.resize(), plies: self.plies, won: self.won }
    }

    #[inline(always)]
    pub(crate) fn waiting(&self) -> B {
        self.mover ^ self.filled
    }

    #[inline(always)]
    fn next_player(&self) -> Player {
        Player::new((self.plies & 1) as u8)
    }

    #[inline(always)]
    pub(crate) fn with_stone(&self, cell: B, won: bool) -> Self {
        Self { mover: self.waiting(), filled: self.filled | cell, plies: self.plies + 1, won }
    }
}

/// The rules for one [`Shape`] of board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Connect<S> {
    pub(crate) shape: S,
}

/// The classic game: 7 wide, 6 high, four in a row.
pub type ConnectFour = Connect<Fixed<7, 6, 4>>;

/// Rules that hold any [`Size`], and are slower for it.
pub type AnyConnect = Connect<Variable<Wide<{ Size::MAX_BITS as usize / 64 }>>>;

impl AnyConnect {
    /// The rules for `size`.
    pub fn of_size(size: Size) -> Self {
        Self::new(Variable::fitting(size))
    }
}

impl<S: Shape> Connect<S> {
    /// The rules for `shape`.
    pub const fn new(shape: S) -> Self {
        Self { shape }
    }

    /// The size of the board.
    #[inline(always)]
    pub fn size(&self) -> Size {
        self.shape.size()
    }

    /// Whose stone is in a cell, with both counted from 0 at the bottom left.
    pub fn stone_at(&self, state: &State<S::Board>, column: u32, row: u32) -> Option<Player> {
        let size = self.size();
        let cell = (column < size.width() && row < size.height()).then(|| column * size.stride() + row)?;
        [Player::FIRST, Player::SECOND].into_iter().find(|&who| state.stones(who).has(cell))
    }

    /// The lowest empty cell of each column that has one.
    #[inline(always)]
    pub(crate) fn playable(&self, state: &State<S::Board>) -> S::Board {
        state.filled.wrapping_add(self.shape.bottom()) & self.shape.cells()
    }

    /// The cell that a stone dropped in `column` comes to rest in.
    #[inline(always)]
    pub(crate) fn landing(&self, state: &State<S::Board>, Column(column): Column) -> S::Board {
        state.filled.wrapping_add(self.shape.bottom()) & self.shape.column(column.into())
    }

    #[inline(always)]
    pub(crate) fn column_of(&self, cell: u32) -> Column {
        Column((cell / self.size().stride()) as u8)
    }

    #[inline(always)]
    fn is_over(&self, state: &State<S::Board>) -> bool {
        state.won || state.plies() == self.size().area()
    }
}

impl<S: Shape> Rules for Connect<S> {
    type State = State<S::Board>;
    type Move = Column;
    /// A position has at most one move a column.
    type List<T> = ArrayVec<T, { Size::MAX_WIDTH as usize }>;

    fn start(&self) -> Self::State {
        State::default()
    }

    #[inline(always)]
    fn turn(&self, state: &Self::State) -> Option<Player> {
        (!self.is_over(state)).then(|| state.next_player())
    }

    #[inline(always)]
    fn each_move(&self, state: &Self::State, mut visit: impl FnMut(Column) -> ControlFlow<()>) -> ControlFlow<()> {
        let size = self.size();
        for column in 0..if state.won { 0 } else { size.width() } {
            if !state.filled.has(column * size.stride() + size.height() - 1) {
                visit(Column(column as u8))?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn play(&self, state: &mut Self::State, column: Column) {
        let cell = self.landing(state, column);
        *state = state.with_stone(cell, has_line(self.size(), state.mover | cell));
    }

    #[inline(always)]
    fn payoff(&self, state: &Self::State, who: Player) -> i32 {
        i32::from(state.won) * if who == state.next_player() { -1 } else { 1 }
    }

    #[inline(always)]
    fn side_to_move(&self, state: &Self::State) -> Player {
        state.next_player()
    }

    #[inline(always)]
    fn hash(&self, state: &Self::State) -> u64 {
        search_core::hash::hash_of(&state.mover.wrapping_add(state.filled))
    }

    #[inline(always)]
    fn move_number(&self, Column(column): Column) -> Option<u32> {
        Some(column.into())
    }

    #[inline(always)]
    fn count_moves(&self, state: &Self::State) -> usize {
        if state.won { 0 } else { self.playable(state).count() as usize }
    }

    #[inline(always)]
    fn is_legal(&self, state: &Self::State, column: Column) -> bool {
        !state.won && u32::from(column.0) < self.size().width() && !self.landing(state, column).is_empty()
    }
}
