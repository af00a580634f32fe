//! The games of the page. Replace these with your own.

use search_core::AlphaBeta;
use search_core::bitboard::Bitboard;
use search_core_connect::{self as connect, ConnectEvaluator, ConnectFour};
use search_core_hex::{self as hex, Colour, Hex};

use crate::board::{Board, Cell, HEXAGON_ROW, Shape};
use crate::engine::SlicedAlphaBeta;
use crate::session::GameSession;
use crate::{Game, Opened};

/// For each engine.
const MEMORY: usize = 16 << 20;

pub(crate) const GAMES: &[Game] = &[
    Game {
        title: "Connect Four",
        help: "Drop a stone into a column. Four in a line win: across, upright or slanting.",
        open: open_connect_four,
    },
    Game {
        title: "Hex",
        help: "Put a stone on any empty cell. Join the two sides of your colour to win.",
        open: open_hex,
    },
];

fn open_connect_four() -> Opened {
    let rules = ConnectFour::default();
    let engine = SlicedAlphaBeta::new(AlphaBeta::with_evaluator(rules, ConnectEvaluator::new(&rules), MEMORY)?);
    Ok(Box::new(GameSession::new(rules, engine).with_board(connect_four_board)))
}

fn connect_four_board(rules: &ConnectFour, state: &connect::State<u64>) -> Board<connect::Move> {
    let (width, height) = (rules.size().width(), rules.size().height());
    let cell = |column: u32, row: u32| {
        let (name, at) = (format!("column {}, row {}", column + 1, row + 1), (column as f32, (height - row) as f32));
        Cell::new(name, at, rules.stone(state, column, row), connect::Move(column as u8))
    };
    Board {
        shape: Shape::Square,
        colours: &["#c62828", "#fdd835"],
        cells: (0..height).flat_map(|row| (0..width).map(move |column| cell(column, row))).collect(),
        labels: (0..width).map(|column| ((column + 1).to_string(), (column as f32, 0.25))).collect(),
        lines: Vec::new(),
    }
}

fn open_hex() -> Opened {
    let rules = Hex::<u128>::fitting(hex::Size::square(9)?)?;
    let engine = rules.player(MEMORY)?;
    Ok(Box::new(GameSession::new(rules, engine).with_board(hex_board)))
}

fn hex_board<B: Bitboard>(rules: &Hex<B>, state: &hex::State<B>) -> Board<hex::Move> {
    let at = |column: f32, row: f32| (column + row / 2.0, row * HEXAGON_ROW);
    let cell = |cell: hex::Cell| {
        let (middle, owner) = (at(cell.column() as f32, cell.row() as f32), rules.stone(state, cell));
        Cell::new(cell.to_string(), middle, owner.map(Colour::player), hex::Move::Place(cell))
    };
    let size = rules.size();
    let letters =
        (0..size.width() as u8).map(|index| (char::from(b'a' + index).into(), at(f32::from(index) + 0.4, -1.35)));
    let numbers = (0..size.height()).map(|index| ((index + 1).to_string(), at(-1.3, index as f32)));

    let (near, right, bottom) = (-0.8, size.width() as f32 - 0.2, size.height() as f32 - 0.2);
    let across = [near, bottom].map(|row| (Colour::Black.index(), [at(0.0, row), at(right - 0.8, row)]));
    let down = [near, right].map(|column| (Colour::White.index(), [at(column, 0.0), at(column, bottom - 0.8)]));
    Board {
        shape: Shape::Hexagon,
        colours: &["#111", "#fff"],
        cells: size.each_cell().map(cell).collect(),
        labels: letters.chain(numbers).collect(),
        lines: [across, down].concat(),
    }
}
