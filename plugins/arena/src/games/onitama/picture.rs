//! The board and the five cards as a picture.

use search_core::bitboard::Bitboard;
use search_core::{Player, Rules};
use search_core_onitama::{BLUE, CardId, Onitama, RED, State};

use arena::picture::{Picture, Point, Scene};

const COLOURS: [&str; 2] = ["#c62828", "#1f4fa3"];
const SQUARE: f64 = 56.0;
const BOARD: f64 = 5.0 * SQUARE;
/// The side of a square on a card.
const CARD_SQUARE: f64 = 16.0;
const CARD: Point = (124.0, 116.0);
const GAP: f64 = 12.0;
/// The board's top left corner. Blue's cards are above it, and the ranks to its left.
const CORNER: Point = (28.0, CARD.1 + 2.0 * GAP);
/// The height of the files' letters, between the board and Red's cards.
const LETTERS: f64 = 26.0;
const MIDDLE_SQUARE: u32 = 12;

/// The top left corner of a square, in a grid of this `corner` and `side`. Row 0 is at the bottom.
fn place(square: u32, (left, top): Point, side: f64) -> Point {
    (left + side * f64::from(square % 5), top + side * f64::from(4 - square / 5))
}

fn centre(square: u32) -> Point {
    place(square, (CORNER.0 + SQUARE / 2.0, CORNER.1 + SQUARE / 2.0), SQUARE)
}

pub(super) fn draw(rules: &Onitama, scene: &Scene<'_, Onitama>) -> Picture {
    let (state, (left, top)) = (scene.state, CORNER);
    let mut picture =
        Picture::new(left + BOARD + CARD.0 + 2.0 * GAP, top + BOARD + LETTERS + CARD.1 + 2.0).with_colours(&COLOURS);
    let last_step = scene.moves.last().and_then(|mv| mv.squares());
    board(&mut picture, last_step);
    [RED, BLUE].into_iter().for_each(|who| pieces(&mut picture, state, who));
    if let Some((from, to)) = last_step {
        picture.arrow(&[centre(from), centre(to)], 19.0, Picture::LAST_MOVE);
    }

    for (who, y) in [(BLUE, GAP), (RED, top + BOARD + LETTERS)] {
        let outline = (rules.turn(state) == Some(who)).then_some(COLOURS[who.index()]);
        for (id, x) in state.hand(who).into_iter().zip([left + GAP / 2.0, left + BOARD - CARD.0 - GAP / 2.0]) {
            card(&mut picture, rules, (id, who), (x, y), outline);
        }
    }
    // The spare is the card that was just played, and is shown the way round that the mover will hold it.
    let (x, y) = (left + BOARD + GAP, top + (BOARD - CARD.1) / 2.0);
    card(&mut picture, rules, (state.spare(), state.mover()), (x, y), scene.moves.last().map(|_| Picture::LAST_MOVE));
    picture.label((x + CARD.0 / 2.0, y - GAP), "spare", 13.0, "#555");
    picture
}

fn board(picture: &mut Picture, last_step: Option<(u32, u32)>) {
    for square in 0..25 {
        let fill = match square {
            _ if last_step.is_some_and(|(from, to)| square == from || square == to) => "#ffd9a0",
            _ if State::temple(BLUE).has(square) => "#efc4c0",
            _ if State::temple(RED).has(square) => "#c3d2ee",
            _ => "#f3ead7",
        };
        let (x, y) = place(square, CORNER, SQUARE);
        picture.add(format_args!(
            r##"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}" stroke="#8a7a5c"/>"##
        ));
    }
    for (line, letter) in (0..).zip(["a", "b", "c", "d", "e"]) {
        picture.label((centre(line).0, CORNER.1 + BOARD + 11.0), letter, 14.0, "black");
        picture.label((CORNER.0 / 2.0, centre(5 * line).1), &(line + 1).to_string(), 14.0, "black");
    }
}

/// A master is larger than a student, and has a crown.
fn pieces(picture: &mut Picture, state: &State, who: Player) {
    for square in state.pieces(who).ones() {
        let ((x, y), is_master) = (centre(square), state.master(who).has(square));
        let (radius, colour) = (if is_master { 22 } else { 16 }, COLOURS[who.index()]);
        picture.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>"#));
        if is_master {
            picture.add(format_args!(r#"<path d="M{x},{y}m-10,8 -3,-15 7,6 6,-10 6,10 7,-6 -3,15z" fill="white"/>"#));
        }
    }
}

/// A card with its steps as they go on the board when `who` plays it.
fn card(picture: &mut Picture, rules: &Onitama, (id, who): (CardId, Player), (x, y): Point, outline: Option<&str>) {
    let (width, height) = CARD;
    let (stroke, thickness) = outline.map_or(("#8a7a5c", 1), |colour| (colour, 3));
    picture.add(format_args!(
        "<rect class=\"card\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#fbf7ee\" \
         stroke=\"{stroke}\" stroke-width=\"{thickness}\"/>"
    ));
    let (grid, reach) = ((x + (width - 5.0 * CARD_SQUARE) / 2.0, y + 9.0), rules.reach(id, who, MIDDLE_SQUARE));
    for square in 0..25 {
        let fill = match square {
            MIDDLE_SQUARE => "#333",
            _ if reach.has(square) => COLOURS[who.index()],
            _ => "white",
        };
        let (x, y) = place(square, grid, CARD_SQUARE);
        picture.add(format_args!(
            r##"<rect x="{x}" y="{y}" width="{CARD_SQUARE}" height="{CARD_SQUARE}" fill="{fill}" stroke="#bbb"/>"##
        ));
    }
    let name = rules.deck().cards()[id.index()].name();
    picture.label((x + width / 2.0, y + height - 14.0), name, Picture::fitting_size(name, 14.0, width - 8.0), "black");
}
