//! The board as a picture.

use search_core_hex::{Cell, Colour, Hex, State};

/// From a hexagon's centre to a corner, and to the middle of a side.
const RADIUS: f64 = 20.0;
const HALF_WIDTH: f64 = 17.32;
const MARGIN: f64 = 48.0;
const INK: [&str; 2] = ["#1b1b1b", "#ffffff"];

type Point = (f64, f64);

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

pub(super) fn draw(rules: &Hex, position: &State) -> String {
    let size = rules.size();
    let (columns, rows) = (size.width(), size.height());
    let (right, bottom) = middle(Cell::new(columns - 1, rows - 1));
    let (width, height) = (right + HALF_WIDTH + MARGIN, bottom + RADIUS / 2.0 + MARGIN);
    let mut parts = vec![
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.0} {height:.0}\">"),
        format!("<title>Hex, {size}</title>"),
        "<rect width=\"100%\" height=\"100%\" fill=\"#9db4c0\"/>".into(),
    ];

    // Each edge is a thick line along its cells' outer corners, half hidden by the cells.
    let along = |cell: &dyn Fn(usize) -> Cell, length: usize, corners: [usize; 3]| {
        points((0..length).flat_map(|at| corners.map(|index| corner(cell(at), index))))
    };
    let edges = [
        (Colour::White, along(&|row| Cell::new(0, row), rows, [5, 4, 3])),
        (Colour::White, along(&|row| Cell::new(columns - 1, row), rows, [0, 1, 2])),
        (Colour::Black, along(&|column| Cell::new(column, 0), columns, [5, 0, 1])),
        (Colour::Black, along(&|column| Cell::new(column, rows - 1), columns, [4, 3, 2])),
    ];
    parts.extend(edges.map(|(colour, line)| {
        format!("<polyline points=\"{line}\" fill=\"none\" stroke=\"{}\" stroke-width=\"12\"/>", INK[colour.index()])
    }));
    for cell in size.each_cell() {
        let outline = points((0..6).map(|index| corner(cell, index)));
        parts.push(format!("<polygon points=\"{outline}\" fill=\"#e8c887\" stroke=\"#6b5327\"/>"));
    }
    for colour in Colour::BOTH {
        parts.extend(rules.stones(position, colour).map(middle).map(|(x, y)| {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"14\" fill=\"{}\" stroke=\"#333\"/>", INK[colour.index()])
        }));
    }
    let chain = rules.winning_chain(position).unwrap_or_default();
    if let Some(&first) = chain.first() {
        parts.push(format!(
            "<polyline class=\"chain\" points=\"{}\" fill=\"none\" stroke=\"#d62828\" stroke-width=\"6\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\"/>",
            // The first cell comes twice so that a chain of one is drawn too.
            points([first].into_iter().chain(chain).map(middle))
        ));
    }

    parts.push("<g font-family=\"sans-serif\" font-size=\"14\" text-anchor=\"middle\">".into());
    let label = |(x, y): Point, text: String| format!("<text x=\"{x:.1}\" y=\"{:.1}\">{text}</text>", y + 5.0);
    parts.extend(
        (0..columns).map(|column| label(centre(column as f64 + 0.3, -1.3), char::from(b'a' + column as u8).into())),
    );
    parts.extend((0..rows).map(|row| label(centre(-1.15, row as f64), (row + 1).to_string())));
    parts.join("\n") + "\n</g>\n</svg>\n"
}
