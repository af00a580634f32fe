//! The plain model: a grid of cells and a depth-first walk, written to be obviously right.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::ControlFlow;

use search_core::bitboard::Bitboard;
use search_core::{Identity, Notation, ParseError, Player, Rules};

use crate::{Cell, Colour, Hex, Move, Size};

/// The rules, which share only the move type with [`Hex`].
#[derive(Clone, Copy, Debug)]
pub struct PlainHex {
    columns: u8,
    rows: u8,
    swap: bool,
}

/// A position of [`PlainHex`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Board {
    /// Who has a stone on each cell, row by row. The first player is Black.
    pub cells: Vec<Option<Player>>,
    /// Whose turn it is.
    pub mover: Player,
    /// Whether the swap rule applies and the second player has not moved yet.
    pub may_swap: bool,
}

impl<B: Bitboard> From<&Hex<B>> for PlainHex {
    fn from(hex: &Hex<B>) -> Self {
        Self { columns: hex.size().width() as u8, rows: hex.size().height() as u8, swap: hex.has_swap() }
    }
}

impl PlainHex {
    fn parameters(&self) -> String {
        format!("size={}x{}{}", self.columns, self.rows, if self.swap { " swap" } else { "" })
    }

    /// Whether the stones of `who` join its edges: top and bottom for the first player, else left and right.
    pub fn joins(&self, board: &Board, who: Player) -> bool {
        let (columns, rows) = (i32::from(self.columns), i32::from(self.rows));
        let mut seen = vec![false; board.cells.len()];
        let mut waiting: Vec<(i32, i32)> = if who == Player::FIRST {
            (0..columns).map(|column| (column, 0)).collect()
        } else {
            (0..rows).map(|row| (0, row)).collect()
        };
        while let Some((column, row)) = waiting.pop() {
            if column < 0 || column >= columns || row < 0 || row >= rows {
                continue;
            }
            let index = (row * columns + column) as usize;
            if seen[index] || board.cells[index] != Some(who) {
                continue;
            }
            seen[index] = true;
            if (who == Player::FIRST && row == rows - 1) || (who == Player::SECOND && column == columns - 1) {
                return true;
            }
            for (across, down) in [(-1, 0), (1, 0), (0, -1), (0, 1), (1, -1), (-1, 1)] {
                waiting.push((column + across, row + down));
            }
        }
        false
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row() * usize::from(self.columns) + cell.column()
    }
}

impl Rules for PlainHex {
    type State = Board;
    type Move = Move;
    type List<T> = Vec<T>;

    fn start(&self) -> Board {
        Board {
            cells: vec![None; usize::from(self.columns) * usize::from(self.rows)],
            mover: Player::FIRST,
            may_swap: self.swap,
        }
    }

    fn turn(&self, board: &Board) -> Option<Player> {
        let over = self.joins(board, Player::FIRST) || self.joins(board, Player::SECOND);
        (!over).then_some(board.mover)
    }

    fn each_move(&self, board: &Board, mut visit: impl FnMut(Move) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.turn(board).is_none() {
            return ControlFlow::Continue(());
        }
        for row in 0..self.rows {
            for column in 0..self.columns {
                if board.cells[self.index(Cell::new(column.into(), row.into()))].is_none() {
                    visit(Move::Place(Cell::new(column.into(), row.into())))?;
                }
            }
        }
        if board.may_swap && board.mover == Player::SECOND {
            visit(Move::Swap)?;
        }
        ControlFlow::Continue(())
    }

    fn play(&self, board: &mut Board, mv: Move) {
        match mv {
            Move::Place(cell) => board.cells[self.index(cell)] = Some(board.mover),
            Move::Swap => {
                let side = usize::from(self.columns);
                if let Some(index) = board.cells.iter().position(Option::is_some) {
                    board.cells[index] = None;
                    board.cells[index % side * side + index / side] = Some(Player::SECOND);
                }
            }
        }
        if board.mover == Player::SECOND {
            board.may_swap = false;
        }
        board.mover = board.mover.opponent();
    }

    fn payoff(&self, board: &Board, who: Player) -> i32 {
        i32::from(self.joins(board, who)) - i32::from(self.joins(board, who.opponent()))
    }

    fn heap_bytes(&self, board: &Board) -> usize {
        size_of_val(&board.cells[..])
    }

    fn move_number(&self, mv: Move) -> Option<u32> {
        Some(match mv {
            Move::Place(cell) => self.index(cell) as u32,
            Move::Swap => u32::from(self.columns) * u32::from(self.rows),
        })
    }
}

impl Notation for PlainHex {
    fn identity(&self) -> Identity {
        Identity::new("hex").with_parameters(self.parameters())
    }

    fn move_text(&self, mv: Move) -> String {
        mv.to_string()
    }

    /// Reading is the fast rules' job. What they read is shown to the user and checked on this board.
    fn parse_position(&self, text: &str) -> Result<Board, ParseError> {
        let size = Size::new(self.columns.into(), self.rows.into()).map_err(ParseError::new)?;
        let hex = Hex::new(size).with_swap(self.swap).map_err(ParseError::new)?;
        let position = hex.parse_position(text)?;
        let cells = size.each_cell().map(|cell| hex.stone(&position, cell).map(Colour::player)).collect();
        Ok(Board { cells, mover: position.mover().player(), may_swap: position.swap_pending })
    }

    fn diagram(&self, board: &Board) -> String {
        let mark = |cell: &Option<Player>| cell.map_or(" .", |who| [" X", " O"][who.index()]);
        let rows = board.cells.chunks(self.columns.into()).enumerate();
        rows.map(|(row, cells)| " ".repeat(row) + &cells.iter().map(mark).collect::<String>())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn player_name(&self, who: Player) -> String {
        Colour::from(who).to_string()
    }
}
