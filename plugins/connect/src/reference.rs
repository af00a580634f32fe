//! The plain model: stacks of stones and loops, written to be obviously right.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::ControlFlow;

use search_core::{Identity, Notation, ParseError, Player, Rules};

use crate::notation::{is_drawn, parse_column, parse_columns, parse_rows};
use crate::{AnyConnect, Connect, Move, Shape, Size};

/// The rules, with no bit tricks.
#[derive(Clone, Copy, Debug)]
pub struct PlainConnect {
    size: Size,
}

impl<S: Shape> From<&Connect<S>> for PlainConnect {
    fn from(rules: &Connect<S>) -> Self {
        Self::new(rules.size())
    }
}

const EMPTY: u8 = b'.';
/// By player.
const STONES: [u8; 2] = *b"XO";

/// A position of the plain model.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// Column by column, each from the bottom.
    cells: Box<[u8]>,
    next: Player,
    winner: Option<Player>,
}

/// The derived `clone_from` would allocate, for each move that a checker tries.
impl Clone for Board {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        (self.next, self.winner) = (source.next, source.winner);
    }
}

impl PlainConnect {
    /// The rules for `size`.
    pub const fn new(size: Size) -> Self {
        Self { size }
    }

    fn cell(&self, state: &Board, column: i32, row: i32) -> u8 {
        let (width, height) = (self.size.width() as i32, self.size.height() as i32);
        let on_board = (0..width).contains(&column) && (0..height).contains(&row);
        if on_board { state.cells[(column * height + row) as usize] } else { EMPTY }
    }

    fn lowest_empty_row(&self, state: &Board, column: i32) -> Option<i32> {
        (0..self.size.height() as i32).find(|&row| self.cell(state, column, row) == EMPTY)
    }

    /// Puts a stone on top of a column that is not full, and records if it wins.
    fn drop_stone(&self, state: &mut Board, column: i32, who: Player) {
        let Some(row) = self.lowest_empty_row(state, column) else { return };
        let stone = STONES[who.index()];
        state.cells[(column * self.size.height() as i32 + row) as usize] = stone;
        state.next = state.next.opponent();
        let beyond = |dx, dy| (1..).take_while(|i| self.cell(state, column + i * dx, row + i * dy) == stone).count();
        let wins = |(dx, dy): (i32, i32)| 1 + beyond(dx, dy) + beyond(-dx, -dy) >= self.size.run() as usize;
        if [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(wins) {
            state.winner = Some(who);
        }
    }
}

impl Rules for PlainConnect {
    type State = Board;
    type Move = Move;
    type List<T> = Vec<T>;

    fn start(&self) -> Board {
        Board { cells: alloc::vec![EMPTY; self.size.area() as usize].into(), next: Player::FIRST, winner: None }
    }

    fn turn(&self, state: &Board) -> Option<Player> {
        (state.winner.is_none() && state.cells.contains(&EMPTY)).then_some(state.next)
    }

    fn each_move(&self, state: &Board, mut visit: impl FnMut(Move) -> ControlFlow<()>) -> ControlFlow<()> {
        for column in 0..self.size.width() as u8 {
            if state.winner.is_none() && self.lowest_empty_row(state, column.into()).is_some() {
                visit(Move(column))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn play(&self, state: &mut Board, Move(column): Move) {
        self.drop_stone(state, column.into(), state.next);
    }

    fn payoff(&self, state: &Board, who: Player) -> i32 {
        state.winner.map_or(0, |winner| if winner == who { 1 } else { -1 })
    }

    fn side_to_move(&self, state: &Board) -> Player {
        state.next
    }

    fn move_number(&self, Move(column): Move) -> Option<u32> {
        Some(column.into())
    }

    fn heap_bytes(&self, state: &Board) -> usize {
        state.cells.len()
    }
}

impl Notation for PlainConnect {
    fn identity(&self) -> Identity {
        self.size.identity()
    }

    fn move_text(&self, Move(column): Move) -> String {
        (u32::from(column) + 1).to_string()
    }

    fn diagram(&self, state: &Board) -> String {
        let cell = |column, row| char::from(self.cell(state, column, row));
        let row = |row| (0..self.size.width() as i32).map(|column| cell(column, row)).collect::<String>();
        (0..self.size.height() as i32).rev().map(row).collect::<Vec<_>>().join("\n")
    }

    fn parse_move(&self, state: &Board, text: &str) -> Result<Move, ParseError> {
        parse_column(self, self.size, 1, state, text)
    }

    fn parse_position(&self, text: &str) -> Result<Board, ParseError> {
        if !is_drawn(text) {
            return parse_columns(self, self.size.width(), text);
        }
        // Only to refuse the same boards, such as one where both sides have a line.
        AnyConnect::of_size(self.size).parse_position(text)?;
        let mut state = self.start();
        for (column, stack) in (0..).zip(parse_rows(self.size, text)?) {
            stack.into_iter().for_each(|who| self.drop_stone(&mut state, column, who));
        }
        Ok(state)
    }

    fn player_name(&self, who: Player) -> String {
        AnyConnect::of_size(self.size).player_name(who)
    }
}
