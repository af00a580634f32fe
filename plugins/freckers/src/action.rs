//! Turns as the referee has them: a cell and a list of directions.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use search_core::bitboard::Bitboard;
use search_core::{ParseError, Rules};

use crate::notation::{Cell, parse_cell};
use crate::{Freckers, Move, Reach, State};

/// One of the eight directions. Down is towards row 7, and right towards column 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Written `↑`.
    Up,
    /// Written `↗`.
    UpRight,
    /// Written `→`.
    Right,
    /// Written `↘`.
    DownRight,
    /// Written `↓`.
    Down,
    /// Written `↙`.
    DownLeft,
    /// Written `←`.
    Left,
    /// Written `↖`.
    UpLeft,
}

impl Direction {
    /// Every direction, clockwise from up.
    pub const ALL: [Self; 8] =
        [Self::Up, Self::UpRight, Self::Right, Self::DownRight, Self::Down, Self::DownLeft, Self::Left, Self::UpLeft];

    /// The change in row and in column.
    const fn offset(self) -> (i8, i8) {
        [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)][self as usize]
    }

    const fn arrow(self) -> char {
        ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'][self as usize]
    }

    /// The cell that lies `distance` this way from `cell`, if it is on the board.
    fn beyond(self, cell: u8, distance: i8) -> Option<u8> {
        let (rows, columns) = self.offset();
        let along = |start: u8, change: i8| start.checked_add_signed(change * distance).filter(|&end| end < 8);
        Some(along(cell / 8, rows)? * 8 + along(cell % 8, columns)?)
    }
}

/// A turn as the referee has it. It is written and read as `GROW` or `MOVE(3-2, [[↓], [→]])`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Grows pads round the mover's frogs.
    Grow,
    /// Moves a frog.
    Move {
        /// The frog's cell.
        from: u8,
        /// One direction for a step, or one for each jump.
        directions: Vec<Direction>,
    },
}

impl Action {
    /// The cell that a legal move starts on, and each that it lands on, where `frogs` are there to be jumped. GROW has
    /// none.
    ///
    /// ```
    /// let action: search_core_freckers::Action = "MOVE(0-0, [[↓], [→]])".parse()?;
    /// assert_eq!(action.cells(1 << 8 | 1 << 17).collect::<Vec<_>>(), [0, 16, 18]);
    /// # Ok::<(), search_core::ParseError>(())
    /// ```
    pub fn cells(&self, frogs: u64) -> impl Iterator<Item = u8> {
        let (from, mut directions) = match self {
            Self::Grow => (None, [].iter()),
            Self::Move { from, directions } => (Some(*from), directions.iter()),
        };
        core::iter::successors(from, move |&cell| {
            let direction = directions.next()?;
            let next = direction.beyond(cell, 1)?;
            if frogs >> next & 1 == 0 { Some(next) } else { direction.beyond(cell, 2) }
        })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Move { from, directions } = self else { return f.write_str("GROW") };
        write!(f, "MOVE({}, [", Cell(*from))?;
        for (index, direction) in directions.iter().enumerate() {
            write!(f, "{}[{}]", if index == 0 { "" } else { ", " }, direction.arrow())?;
        }
        f.write_str("])")
    }
}

impl FromStr for Action {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("grow") {
            return Ok(Self::Grow);
        }
        let read = || {
            let (verb, rest) = text.strip_suffix(')')?.split_once('(')?;
            let (from, arrows) = rest.split_once(',')?;
            let directions = arrows
                .chars()
                .filter(|&symbol| !"[], ".contains(symbol))
                .map(|arrow| Direction::ALL.into_iter().find(|direction| direction.arrow() == arrow))
                .collect::<Option<Vec<_>>>()?;
            let well_formed = verb.eq_ignore_ascii_case("move") && !directions.is_empty();
            well_formed.then_some(Self::Move { from: parse_cell(from)?, directions })
        };
        read().ok_or_else(|| {
            ParseError::new(format_args!(
                "{} is no action; expected `GROW` or `MOVE(3-2, [[↓], [→]])`",
                ParseError::quote(text)
            ))
        })
    }
}

impl Reach {
    /// The step, or a shortest chain, that makes `mv`, which must be one of these frogs' moves.
    pub(crate) fn action(&self, mv: Move) -> Option<Action> {
        let (from, mut cell) = (mv.from(), mv.to());
        if let Some(step) = Direction::ALL.into_iter().find(|direction| direction.beyond(from, 1) == Some(cell)) {
            return Some(Action::Move { from, directions: [step].into() });
        }
        // Breadth-first layers: the cells first reached after 0, 1, 2... jumps, up to the jump before the last.
        let mut layers = Vec::new();
        let (mut layer, mut touched) = (1_u64 << from, 0);
        while !layer.has(cell.into()) && layer != 0 {
            layers.push(layer);
            touched |= layer;
            layer = self.jump_once(layer) & !touched;
        }
        let mut directions = Vec::new();
        for layer in layers.into_iter().rev() {
            let (direction, before) = Direction::ALL.into_iter().find_map(|direction| {
                let before = direction.beyond(cell, -2)?;
                self.jump_once(layer & 1 << before).has(cell.into()).then_some((direction, before))
            })?;
            directions.push(direction);
            cell = before;
        }
        directions.reverse();
        Some(Action::Move { from, directions })
    }
}

impl Freckers {
    /// What to send the referee for `mv`, with as few jumps as will do. `None` if the move is illegal.
    ///
    /// ```
    /// use search_core::{Notation, Rules};
    /// use search_core_freckers::Freckers;
    ///
    /// let rules = Freckers::new();
    /// let mv = rules.parse_move(&rules.start(), "0-1:1-2")?;
    /// let action = rules.action(&rules.start(), mv).unwrap();
    /// assert_eq!(action.to_string(), "MOVE(0-1, [[↘]])");
    /// assert_eq!(rules.resolve(&rules.start(), &action), Ok(mv));
    /// # Ok::<(), search_core::ParseError>(())
    /// ```
    pub fn action(&self, position: &State, mv: Move) -> Option<Action> {
        if !self.is_legal(position, mv) {
            return None;
        }
        if mv.is_grow() { Some(Action::Grow) } else { self.reach(position, position.mover()).action(mv) }
    }

    /// The move that `action` makes. As with the referee, a chain may loop.
    ///
    /// # Errors
    /// If the action is illegal, with the reason.
    pub fn resolve(&self, position: &State, action: &Action) -> Result<Move, ParseError> {
        let &Action::Move { from, ref directions } = action else { return self.checked(position, Move::GROW) };
        self.require_frog(position, from)?;
        let reach = self.reach(position, position.mover());
        let mut cell = from;
        for direction in directions {
            let step =
                direction.beyond(cell, 1).filter(|&to| directions.len() == 1 && reach.steps(cell).has(to.into()));
            let jump = direction.beyond(cell, 2).filter(|&to| reach.jump_once(1 << cell).has(to.into()));
            cell = step.or(jump).ok_or_else(|| {
                ParseError::new(format_args!("the frog cannot go {} from {}", direction.arrow(), Cell(cell)))
            })?;
        }
        if cell == from {
            return Err(ParseError::new("a move needs at least one direction"));
        }
        self.checked(position, Move::between(from, cell))
    }
}
