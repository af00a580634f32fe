//! The board as a picture.

use search_core::{Notation, Player};
use search_core_connect::{AnyConnect, Move};

use arena::picture::{Picture, Point, Scene};

const CELL: f64 = 50.0;
const RIM: f64 = 5.0;
/// The height of a row of labels.
const LABELS: f64 = 22.0;
const COLOURS: [&str; 2] = ["#e03c31", "#ffd23f"];

/// A column and a row from the bottom left.
type Cell = (i32, i32);

pub(super) fn draw(rules: &AnyConnect, scene: &Scene<'_, AnyConnect>) -> Picture {
    let (columns, rows) = (rules.size().width() as i32, rules.size().height() as i32);
    let (width, height) = (CELL * f64::from(columns) + 2.0 * RIM, CELL * f64::from(rows) + 2.0 * RIM);
    let top = if scene.values.is_empty() { 0.0 } else { LABELS };
    let centre = |(column, row): Cell| -> Point {
        (RIM + CELL * (f64::from(column) + 0.5), top + RIM + CELL * (f64::from(rows - row) - 0.5))
    };
    let stone = |(column, row): Cell| rules.stone(scene.state, column.try_into().ok()?, row.try_into().ok()?);
    let cells = || (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));

    let mut picture = Picture::new(width, top + height + LABELS).with_colours(&COLOURS).with_values_drawn();
    picture.add(format_args!(r##"<rect y="{top}" width="{width}" height="{height}" rx="12" fill="#1f4fa3"/>"##));
    for cell in cells() {
        let ((x, y), colour) = (centre(cell), stone(cell).map_or("white", |who| COLOURS[who.index()]));
        picture.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="20" fill="{colour}"/>"#));
    }
    for column in 0..columns {
        let number = rules.move_text(Move(column as u8));
        picture.label((centre((column, 0)).0, top + height + LABELS / 2.0 + 2.0), &number, 15.0, "black");
    }
    for (Move(column), value) in scene.values {
        let size = Picture::fitting_size(value, 13.0, CELL);
        picture.label((centre(((*column).into(), 0)).0, LABELS / 2.0), value, size, "black");
    }
    if let Some(&Move(column)) = scene.moves.last()
        && let Some(cell) = (0..rows).rev().map(|row| (column.into(), row)).find(|&cell| stone(cell).is_some())
    {
        // The orange alone would be lost against both colours of stone.
        picture.ring(centre(cell), 18.0, "white");
        picture.ring(centre(cell), 22.0, Picture::LAST_MOVE);
    }
    for ends in cells().flat_map(|cell| winning_lines(&stone, cell, rules.size().run() as i32)) {
        let [(x1, y1), (x2, y2)] = ends.map(centre);
        picture.add(format_args!(
            r##"<path class="line" d="M{x1},{y1} {x2},{y2}" stroke="#111" stroke-width="7" stroke-linecap="round"/>"##
        ));
    }
    picture
}

/// The ends of each unbroken line of `run` stones or more that begins at `first`.
fn winning_lines(stone: &dyn Fn(Cell) -> Option<Player>, first: Cell, run: i32) -> impl Iterator<Item = [Cell; 2]> {
    [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().filter_map(move |(right, up)| {
        let (owner, along) = (stone(first)?, |steps: i32| (first.0 + steps * right, first.1 + steps * up));
        let length = (0..).take_while(|&steps| stone(along(steps)) == Some(owner)).count() as i32;
        (length >= run && stone(along(-1)) != Some(owner)).then(|| [first, along(length - 1)])
    })
}
