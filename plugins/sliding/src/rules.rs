//! The rules, on positions packed into a word.

use core::hash::{Hash, Hasher};
use core::ops::ControlFlow;

use search_core::bitboard::Bitboard;
use search_core::path::{Answer, Heuristic, IdaStar, Puzzle, Store};
use search_core::{ArrayVec, Budget, Player, Rules};

use crate::{Size, SlidingError, Tiles};

/// A move: the way that the blank goes. The tile beside it goes the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slide {
    /// Towards row 0.
    Up,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
}

impl Slide {
    /// The moves in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];
}

/// The tiles, packed into `B`. [`Sliding::position`] and [`Sliding::tiles`] convert it.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Position<B: Bitboard = u64> {
    /// Each cell's tile, with cell 0 in the lowest bits.
    tiles: B,
    /// The blank's cell, which follows from `tiles`.
    pub(crate) blank: u8,
}

impl<B: Bitboard> PartialEq for Position<B> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl<B: Bitboard> Hash for Position<B> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

impl<B: Bitboard> Position<B> {
    const TILE_BITS: u32 = if B::BITS > u64::BITS { 5 } else { 4 };

    #[inline(always)]
    pub(crate) fn tile_on(&self, cell: u8) -> u8 {
        (self.tiles >> (u32::from(cell) * Self::TILE_BITS)).word(0) as u8 & ((1 << Self::TILE_BITS) - 1)
    }

    #[inline(always)]
    fn shifted(tile: u8, cell: u8) -> B {
        u64::from(tile).resize::<B>() << (u32::from(cell) * Self::TILE_BITS)
    }

    fn pack(arrangement: &Tiles) -> Self {
        let cells = (0..).zip(arrangement.as_slice());
        let tiles = cells.fold(B::EMPTY, |word, (cell, &tile)| word | Self::shifted(tile, cell));
        Self { tiles, blank: arrangement.cell_of(0) }
    }
}

/// A start and a goal, as [`Rules`] for one player. The game is won at the goal, and never lost.
///
/// `B` holds a position: `u64` up to 16 cells, and `u128` up to 25.
#[doc(alias("15-puzzle", "8-puzzle", "n-puzzle"))]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sliding<B: Bitboard = u64> {
    size: Size,
    start: Position<B>,
    goal: Position<B>,
    /// For each move, the cells from which the blank can make it.
    can_slide: [u32; 4],
    /// For each move, the change in the blank's cell.
    offsets: [i8; 4],
}

impl<B: Bitboard> Sliding<B> {
    /// The puzzle of going from `start` to `goal`. It need not have a solution.
    ///
    /// # Errors
    /// If their boards differ, or have too many cells for `B`.
    pub fn new(start: &Tiles, goal: &Tiles) -> Result<Self, SlidingError> {
        let size = goal.size();
        if u32::from(size.cells()) * Position::<B>::TILE_BITS > B::BITS {
            return Err(SlidingError::Word(size));
        }
        let can_slide = Slide::ALL.map(|slide| {
            let has_room = |&cell: &u8| match (slide, size.coordinates(cell)) {
                (Slide::Up, (_, row)) => row > 0,
                (Slide::Left, (column, _)) => column > 0,
                (Slide::Right, (column, _)) => column + 1 < size.width(),
                (Slide::Down, (_, row)) => row + 1 < size.height(),
            };
            u32::from_cells((0..size.cells()).filter(has_room).map(u32::from))
        });
        let (goal, width) = (Position::pack(goal), size.width() as i8);
        let puzzle = Self { size, start: goal, goal, can_slide, offsets: [-width, -1, 1, width] };
        Ok(Self { start: puzzle.position(start)?, ..puzzle })
    }

    /// The board.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The arrangement to reach.
    pub fn goal(&self) -> Tiles {
        self.tiles(&self.goal)
    }

    /// The position of an arrangement.
    ///
    /// # Errors
    /// If it is on another board.
    pub fn position(&self, tiles: &Tiles) -> Result<Position<B>, SlidingError> {
        let (found, goal) = (tiles.size(), self.size);
        if found == goal { Ok(Position::pack(tiles)) } else { Err(SlidingError::Sizes { found, goal }) }
    }

    /// The arrangement of a position.
    pub fn tiles(&self, position: &Position<B>) -> Tiles {
        Tiles::from_fn(self.size, |cell| position.tile_on(cell))
    }

    /// Runs `search` from `position`, for a solution of the fewest moves.
    ///
    /// A position that has none is [`Answer::Unreachable`] at once, by its parity; the search is then not run, and its
    /// statistics are left as they were.
    pub fn solve<'a, T: Store<Puzzle<'a, Self>>>(
        &'a self,
        search: &mut IdaStar<T>,
        position: Position<B>,
        heuristic: &impl Heuristic<Puzzle<'a, Self>>,
        budget: &Budget<'_>,
    ) -> Answer<Slide> {
        if !self.tiles(&position).can_reach(&self.goal()) {
            return Answer::Unreachable;
        }
        search.search(&Puzzle::new(self), position, |position| *position == self.goal, heuristic, budget)
    }
}

impl<B: Bitboard> Rules for Sliding<B> {
    type State = Position<B>;
    type Move = Slide;
    /// At most one move a direction.
    type List<T> = ArrayVec<T, 4>;

    fn start(&self) -> Position<B> {
        self.start
    }

    #[inline(always)]
    fn turn(&self, position: &Position<B>) -> Option<Player> {
        (*position != self.goal).then_some(Player::FIRST)
    }

    #[inline(always)]
    fn each_move(&self, position: &Position<B>, mut visit: impl FnMut(Slide) -> ControlFlow<()>) -> ControlFlow<()> {
        // Unrolled, each move has a branch of its own to predict.
        macro_rules! try_slides {
            ($($slide:ident)*) => {$(
                if self.can_slide[Slide::$slide as usize].has(position.blank.into()) {
                    visit(Slide::$slide)?;
                }
            )*};
        }
        if *position != self.goal {
            try_slides!(Up Left Right Down);
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn play(&self, position: &mut Position<B>, slide: Slide) {
        let from = position.blank.wrapping_add_signed(self.offsets[slide as usize]);
        let tile = position.tile_on(from);
        position.tiles ^= Position::<B>::shifted(tile, from) | Position::<B>::shifted(tile, position.blank);
        position.blank = from;
    }

    fn payoff(&self, _: &Position<B>, _: Player) -> i32 {
        1
    }

    fn players(&self) -> u8 {
        1
    }

    fn can_repeat(&self) -> bool {
        true
    }

    /// The move's index in [`Slide::ALL`].
    #[inline]
    fn move_number(&self, slide: Slide) -> Option<u32> {
        Some(slide as u32)
    }
}
