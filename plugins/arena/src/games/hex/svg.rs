//! The board as a picture.

use search_core::Rules;
use search_core_hex::{Cell, Colour, Hex, HexKnowledge, Move, State};

use arena::picture::{Picture, Point, Scene};

const NUMBERS: &str = "numbers";
const MUSTPLAY: &str = "mustplay";
const CONNECTION: &str = "connection";
pub(super) const MARKS: &[(&str, &str)] = &[
    (NUMBERS, "each stone's move number"),
    (MUSTPLAY, "the cells outside which the side to move loses"),
    (CONNECTION, "a virtual connection between a player's edges"),
];

/// From a hexagon's centre to a corner, and to the middle of a side.
const RADIUS: f64 = 20.0;
const HALF_WIDTH: f64 = 17.32;
const MARGIN: f64 = 48.0;
const INK: [&str; 2] = ["#1b1b1b", "#ffffff"];
const MUSTPLAY_COLOUR: &str = "#8fd694";
const CONNECTION_COLOUR: &str = "#7b2cbf";
/// As much as H-search can use on 19x19.
const KNOWLEDGE_BYTES: usize = 64 << 20;

fn centre(column: f64, row: f64) -> Point {
    (MARGIN + HALF_WIDTH * (2.0 * column + row + 1.0), MARGIN + 1.5 * RADIUS * row + RADIUS / 2.0)
}

fn middle(cell: Cell) -> Point {
    centre(cell.column() as f64, cell.row() as f64)
}

/// Corner 0 is the top one, and they run clockwise.
fn corner(cell: Cell, corner: usize) -> Point {
    let (x, y) = middle(cell);
    let (across, down) = [(0.0, -1.0), (1.0, -0.5), (1.0, 0.5), (0.0, 1.0), (-1.0, 0.5), (-1.0, -0.5)][corner];
    (x + across * HALF_WIDTH, y + down * RADIUS)
}

fn points(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

pub(super) fn draw(rules: &Hex, scene: &Scene<'_, Hex>) -> Picture {
    let (size, position) = (rules.size(), scene.state);
    let (right, bottom) = middle(Cell::new(size.width() - 1, size.height() - 1));
    let (width, height) = ((right + HALF_WIDTH + MARGIN).round(), (bottom + RADIUS / 2.0 + MARGIN).round());
    let mut picture = Picture::new(width, height).with_colours(&INK).with_values_drawn();
    picture.add(format_args!(r##"<rect width="{width}" height="{height}" fill="#9db4c0"/>"##));
    edges(&mut picture, size.width(), size.height());

    let is_open = position.winner().is_none();
    let must = if is_open && scene.has_mark(MUSTPLAY) { mustplay(&mut picture, rules, position) } else { Vec::new() };
    for cell in size.each_cell() {
        let outline = points((0..6).map(|index| corner(cell, index)));
        let fill = if must.contains(&cell) { MUSTPLAY_COLOUR } else { "#e8c887" };
        picture.add(format_args!(r##"<polygon points="{outline}" fill="{fill}" stroke="#6b5327"/>"##));
    }
    if is_open && scene.has_mark(CONNECTION) {
        connection(&mut picture, rules, position);
    }

    // Numbers go over the chain, and must still be read there.
    let chain = rules.winning_chain(position).unwrap_or_default();
    let has_numbers = scene.has_mark(NUMBERS);
    if has_numbers {
        winning_chain(&mut picture, &chain, 14);
    }
    for colour in Colour::BOTH {
        for (x, y) in rules.stones(position, colour).map(middle) {
            let ink = INK[colour.index()];
            picture.add(format_args!(r##"<circle cx="{x:.1}" cy="{y:.1}" r="14" fill="{ink}" stroke="#333"/>"##));
        }
    }
    if !has_numbers {
        winning_chain(&mut picture, &chain, 6);
    }
    history(&mut picture, rules, scene);
    values(&mut picture, scene.values);
    picture
}

/// Each edge is a thick line along its cells' outer corners, half hidden by the cells, with the coordinates beside it.
fn edges(picture: &mut Picture, columns: usize, rows: usize) {
    let along = |cell: &dyn Fn(usize) -> Cell, length: usize, corners: [usize; 3]| {
        points((0..length).flat_map(|at| corners.map(|index| corner(cell(at), index))))
    };
    let edges = [
        (Colour::White, along(&|row| Cell::new(0, row), rows, [5, 4, 3])),
        (Colour::White, along(&|row| Cell::new(columns - 1, row), rows, [0, 1, 2])),
        (Colour::Black, along(&|column| Cell::new(column, 0), columns, [5, 0, 1])),
        (Colour::Black, along(&|column| Cell::new(column, rows - 1), columns, [4, 3, 2])),
    ];
    for (colour, line) in edges {
        let ink = INK[colour.index()];
        picture.add(format_args!(r#"<polyline points="{line}" fill="none" stroke="{ink}" stroke-width="12"/>"#));
    }
    for (column, letter) in (0..columns).zip('a'..) {
        picture.label(centre(column as f64 + 0.3, -1.3), &letter.to_string(), 14.0, "black");
    }
    for row in 0..rows {
        picture.label(centre(-1.15, row as f64), &(row + 1).to_string(), 14.0, "black");
    }
}

fn winning_chain(picture: &mut Picture, chain: &[Cell], thickness: u32) {
    let Some(first) = chain.first() else { return };
    picture.add(format_args!(
        "<polyline class=\"chain\" points=\"{}\" fill=\"none\" stroke=\"#d62828\" stroke-width=\"{thickness}\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\"/>",
        // The first cell comes twice so that a chain of one is drawn too.
        points([first].into_iter().chain(chain).copied().map(middle))
    ));
}

/// Marks the last stone, and numbers them all if that was asked for. A swapped stone has the number of the swap.
fn history(picture: &mut Picture, rules: &Hex, scene: &Scene<'_, Hex>) {
    let (mut position, mut placed) = (*scene.start, Vec::new());
    for (number, &mv) in (1_usize..).zip(scene.moves) {
        let mover = position.mover();
        rules.play(&mut position, mv);
        match mv {
            Move::Place(cell) => placed.push((cell, mover, number)),
            Move::Swap => placed = rules.stones(&position, mover).map(|cell| (cell, mover, number)).collect(),
        }
    }
    if let Some(&(cell, ..)) = placed.last() {
        picture.ring(middle(cell), 14.5, Picture::LAST_MOVE);
    }
    for (cell, colour, number) in placed.into_iter().filter(|_| scene.has_mark(NUMBERS)) {
        picture.label(middle(cell), &number.to_string(), 12.0, INK[colour.opponent().index()]);
    }
}

/// Writes each candidate's value in its cell, and the best in bold.
fn values(picture: &mut Picture, values: &[(Move, String)]) {
    for (rank, (mv, value)) in values.iter().enumerate() {
        let Move::Place(cell) = *mv else {
            picture.explain("white", format!("swap: {value}"));
            continue;
        };
        picture.add(format_args!(r#"<g font-weight="{}">"#, if rank == 0 { "bold" } else { "normal" }));
        picture.label(middle(cell), value, Picture::fitting_size(value, 12.0, 1.6 * HALF_WIDTH), "#10307a");
        picture.add(format_args!("</g>"));
    }
}

/// Explains the mustplay, and returns the cells to shade: none if it is the whole board.
fn mustplay(picture: &mut Picture, rules: &Hex, position: &State) -> Vec<Cell> {
    let (mover, mut cells) = (position.mover(), HexKnowledge::new(rules, KNOWLEDGE_BYTES).mustplay(position));
    let empty = rules.size().each_cell().filter(|&cell| rules.stone(position, cell).is_none()).count();
    let meaning = match cells.len() {
        0 => format!("No mustplay: every stone of {mover}'s loses"),
        count if count == empty => {
            cells.clear();
            "Mustplay: any empty cell".into()
        }
        _ => format!("Mustplay: {mover} loses elsewhere"),
    };
    picture.explain(MUSTPLAY_COLOUR, meaning);
    cells
}

/// Outlines the carrier of the connection that matters most: one that wins for the mover, or else the opponent's.
fn connection(picture: &mut Picture, rules: &Hex, position: &State) {
    let (mover, mut knowledge) = (position.mover(), HexKnowledge::new(rules, KNOWLEDGE_BYTES));
    let mut of = |colour| Some((colour, knowledge.virtual_connection(position, colour)?));
    let Some((colour, found)) = of(mover).or_else(|| of(mover.opponent())) else {
        return picture.explain(CONNECTION_COLOUR, "No virtual connection was found");
    };
    let key = found.first_move.filter(|key| !found.carrier.contains(key));
    for cell in found.carrier.iter().copied().chain(key) {
        let (x, y) = middle(cell);
        let inner =
            points((0..6).map(|index| corner(cell, index)).map(|at| (x + 0.8 * (at.0 - x), y + 0.8 * (at.1 - y))));
        let opacity = if found.first_move == Some(cell) { 0.45 } else { 0.0 };
        picture.add(format_args!(
            "<path class=\"carrier\" d=\"M{inner}Z\" fill=\"{CONNECTION_COLOUR}\" fill-opacity=\"{opacity}\" \
             stroke=\"{CONNECTION_COLOUR}\" stroke-width=\"2\"/>"
        ));
    }
    let condition = found.first_move.map_or(String::new(), |key| format!(", after {key}"));
    picture.explain(CONNECTION_COLOUR, format!("{colour}'s virtual connection{condition}"));
}
