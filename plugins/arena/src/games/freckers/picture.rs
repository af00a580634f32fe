//! A position, or a one-frog puzzle with its route, as SVG.

use search_core::Rules;
use search_core::bitboard::Bitboard;
use search_core_freckers::{Action, Colour, Freckers, OneFrog};

use arena::picture::{Picture, Point, Scene};

const SIDE: u32 = 430;
const COLOURS: [&str; 2] = ["#d1342b", "#1f4fa3"];

fn centre(index: u32) -> u32 {
    50 * index + 50
}

fn middle(cell: u32) -> Point {
    (centre(cell % 8).into(), centre(cell / 8).into())
}

/// The last move is an arrow through the cells that it landed on, or a ring round each pad that it grew.
pub(super) fn draw(rules: &Freckers, scene: &Scene<'_, Freckers>) -> Picture {
    let (state, mut picture) = (scene.state, Picture::new(SIDE.into(), SIDE.into()).with_colours(&COLOURS));
    picture.add(format_args!("{}", board(state.pads(), state.frogs(Colour::Red), state.frogs(Colour::Blue))));
    let Some((mv, before)) = scene.last_move(rules) else { return picture };
    let grown = state.pads() & !before.pads();
    grown.ones().for_each(|cell| picture.ring(middle(cell), 21.0, Picture::LAST_MOVE));
    if let Some(action) = rules.action(&before, mv) {
        let route: Vec<Point> = action.cells(before.occupied()).map(|cell| middle(cell.into())).collect();
        route.last().inspect(|&&end| picture.ring(end, 19.0, Picture::LAST_MOVE));
        picture.arrow(&route, 20.0, Picture::LAST_MOVE);
    }
    picture
}

/// Each move is a line through the cells that it lands on, with its number where it ends.
pub(super) fn route_svg(puzzle: &OneFrog, actions: &[Action]) -> String {
    let start = puzzle.start();
    let (mut lines, mut numbers) = (board(start.pads(), 1 << start.frog(), puzzle.blue()), String::new());
    for (number, action) in (1..).zip(actions) {
        let cells = action.cells(puzzle.blue()).map(|cell| (centre(u32::from(cell % 8)), centre(u32::from(cell / 8))));
        let points: Vec<_> = cells.collect();
        let Some(&(x, y)) = points.last() else { continue };
        let points = points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
        lines += &format!(
            "<polyline points=\"{points}\" fill=\"none\" stroke=\"#d1342b\" stroke-width=\"4\" stroke-linejoin=\"round\"/>\n"
        );
        numbers += &format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"11\" fill=\"white\" stroke=\"#d1342b\" stroke-width=\"2\"/>\
             <text x=\"{x}\" y=\"{}\">{number}</text>\n",
            y + 5
        );
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {SIDE} {SIDE}\" font-family=\"sans-serif\" font-size=\"14\" \
         text-anchor=\"middle\">\n<rect width=\"{SIDE}\" height=\"{SIDE}\" fill=\"white\"/>\n{lines}{numbers}</svg>\n"
    )
}

/// The pond with its coordinates, as SVG elements.
fn board(pads: u64, red: u64, blue: u64) -> String {
    let mut svg = String::from("<rect x=\"25\" y=\"25\" width=\"400\" height=\"400\" rx=\"12\" fill=\"#cfe8f5\"/>\n");
    for index in 0..8 {
        let at = centre(index);
        svg += &format!("<text x=\"{at}\" y=\"18\">{index}</text><text x=\"12\" y=\"{}\">{index}</text>\n", at + 5);
    }
    let layers = [(pads | red | blue, 22, "#8cc97a"), (red, 15, COLOURS[0]), (blue, 15, COLOURS[1])];
    for (cells, radius, colour) in layers {
        for cell in cells.ones() {
            let (x, y) = (centre(cell % 8), centre(cell / 8));
            svg += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{colour}\"/>\n");
        }
    }
    svg
}
