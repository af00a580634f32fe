//! How a game tells the page to draw a position. Lengths are in cells, from the top left.

use search_core::Player;
use serde::Serialize;

/// A position as cells that can be clicked.
#[derive(Serialize)]
pub struct Board<M> {
    /// The outline of every cell.
    pub shape: Shape,
    /// A CSS colour for each seat.
    pub colours: &'static [&'static str],
    /// The same cells in every position of a game, in the same order.
    pub cells: Vec<Cell<M>>,
    /// Text beside the cells, such as coordinates, and where its middle is.
    pub labels: Vec<(String, Point)>,
    /// Lines in the colour of a seat, such as the sides that it must join.
    pub lines: Vec<(usize, [Point; 2])>,
}

/// How far across, and how far down.
pub type Point = (f32, f32);

/// The outline of a cell.
#[derive(Serialize)]
pub enum Shape {
    /// One wide and one high.
    Square,
    /// One wide, with a corner at the top. Rows are [`HEXAGON_ROW`] apart.
    Hexagon,
}

/// Half the square root of 3.
pub const HEXAGON_ROW: f32 = 0.866;

/// One place of a board.
#[derive(Serialize)]
pub struct Cell<M> {
    /// What a screen reader calls it.
    pub name: String,
    /// Its middle.
    pub at: Point,
    /// The seat whose stone is there.
    pub owner: Option<usize>,
    /// The move that a click makes, where that is legal. A legal move that no cell has gets a button.
    pub click: Option<M>,
}

impl<M> Cell<M> {
    /// A cell that makes the move `click`.
    pub fn new(name: String, at: Point, owner: Option<Player>, click: M) -> Self {
        Self { name, at, owner: owner.map(Player::index), click: Some(click) }
    }
}

impl<M: PartialEq> Board<M> {
    /// The same board, with each move as its index among the `legal` ones.
    pub(crate) fn with_indices(self, legal: &[M]) -> Board<usize> {
        let Self { shape, colours, cells, labels, lines } = self;
        let index = |click: Option<M>| click.and_then(|click| legal.iter().position(|mv| *mv == click));
        let cells =
            cells.into_iter().map(|Cell { name, at, owner, click }| Cell { name, at, owner, click: index(click) });
        Board { shape, colours, cells: cells.collect(), labels, lines }
    }
}
