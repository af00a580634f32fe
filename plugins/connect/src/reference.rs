//! The plain model: stacks of stones and loops, written to be obviously right.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::ControlFlow;

use search_core::{Identity, Notation, ParseError, Player, Rules};

use crate::notation::{is_drawn, parse_column, parse_columns, parse_rows};
use crate::{AnyConnect, Column, Size};

/// The rules, with no bit tricks.
#[derive(Clone, Copy, Debug)]
pub struct Model(pub Size);

/// A position of the [`Model`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cells {
    /// Column by column, each from the bottom.
    stones: Vec<Option<Player>>,
    next: Player,
    winner: Option<Player>,
}

impl Model {
    fn stone(&self, state: &Cells, column: i32, row: i32) -> Option<Player> {
        let (width, height) = (self.0.width() as i32, self.0.height() as i32);
        let on_board = (0..width).contains(&column) && (0..height).contains(&row);
        if on_board { state.stones[(column * height + row) as usize] } else { None }
    }

    fn lowest_empty_row(&self, state: &Cells, column: i32) -> Option<i32> {
        (0..self.0.height() as i32).find(|&row| self.stone(state, column, row).is_none())
    }

    /// Puts a stone on top of a column that has room, and notes if it wins.
    fn drop_stone(&self, state: &mut Cells, column: i32, who: Player) {
        let Some(row) = self.lowest_empty_row(state, column) else { return };
        state.stones[(column * self.0.height() as i32 + row) as usize] = Some(who);
        state.next = state.next.opponent();
        let beyond =
            |dx, dy| (1..).take_while(|i| self.stone(state, column + i * dx, row + i * dy) == Some(who)).count();
        let wins = |(dx, dy): (i32, i32)| 1 + beyond(dx, dy) + beyond(-dx, -dy) >= self.0.run() as usize;
        if [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(wins) {
            state.winner = Some(who);
        }
    }
}

impl Rules for Model {
    type State = Cells;
    type Move = Column;
    type List<T> = Vec<T>;

    fn start(&self) -> Cells {
        Cells { stones: alloc::vec![None; self.0.area() as usize], next: Player::FIRST, winner: None }
    }

    fn turn(&self, state: &Cells) -> Option<Player> {
        (state.winner.is_none() && state.stones.contains(&None)).then_some(state.next)
    }

    fn each_move(&self, state: &Cells, mut visit: impl FnMut(Column) -> ControlFlow<()>) -> ControlFlow<()> {
        for column in 0..self.0.width() as u8 {
            if state.winner.is_none() && self.lowest_empty_row(state, column.into()).is_some() {
                visit(Column(column))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn play(&self, state: &mut Cells, Column(column): Column) {
        self.drop_stone(state, column.into(), state.next);
    }

    fn payoff(&self, state: &Cells, who: Player) -> i32 {
        state.winner.map_or(0, |winner| if winner == who { 1 } else { -1 })
    }

    fn side_to_move(&self, state: &Cells) -> Player {
        state.next
    }

    fn move_number(&self, Column(column): Column) -> Option<u32> {
        Some(column.into())
    }
}

impl Notation for Model {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn move_text(&self, Column(column): Column) -> String {
        (u32::from(column) + 1).to_string()
    }

    fn diagram(&self, state: &Cells) -> String {
        let cell = |column, row| self.stone(state, column, row).map_or('.', |who| ['X', 'O'][who.index()]);
        let row = |row| (0..self.0.width() as i32).map(|column| cell(column, row)).collect::<String>();
        (0..self.0.height() as i32).rev().map(row).collect::<Vec<_>>().join("\n")
    }

    fn parse_move(&self, state: &Cells, text: &str) -> Result<Column, ParseError> {
        parse_column(self, self.0, state, text)
    }

    fn parse_position(&self, text: &str) -> Result<Cells, ParseError> {
        if !is_drawn(text) {
            return parse_columns(self, self.0, text);
        }
        // Only to refuse the same boards, such as one where both sides have a line.
        AnyConnect::of_size(self.0).parse_position(text)?;
        let mut state = self.start();
        for (column, stack) in (0..).zip(parse_rows(self.0, text)?) {
            stack.into_iter().for_each(|who| self.drop_stone(&mut state, column, who));
        }
        Ok(state)
    }

    fn player_name(&self, who: Player) -> String {
        AnyConnect::of_size(self.0).player_name(who)
    }
}
