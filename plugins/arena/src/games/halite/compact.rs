//! The board in three columns a cell, so that the usual size fits a terminal of 80.

use search_core_halite::{Point, State};

const KEY: [&str; 2] = [
    "Halite is in tens, and ++ is 1000 or more.",
    "a is a ship, a+ has cargo, A is a shipyard, and Aa has a ship on it.",
];

/// As [`State::diagram`], but `paint` gets each cell as a space and two characters.
pub(super) fn diagram(state: &State, mut paint: impl FnMut(Point, String) -> String) -> String {
    let torus = state.torus();
    let mut text: String = (0..torus.size()).fold("  ".into(), |text, x| format!("{text}{x:>3}"));
    for point in torus.points() {
        if point.x == 0 {
            text += &format!("\n{:>2}", point.y);
        }
        text += &paint(point, format!("{:>3}", cell(state, point)));
    }
    let usual = state.diagram(|_, cell| cell);
    let below_board = usual.lines().skip(torus.size() as usize + 1);
    KEY.into_iter().chain(below_board).fold(text, |text, line| text + "\n" + line)
}

fn cell(state: &State, point: Point) -> String {
    let letter = |first: u8, owner: search_core::Player| char::from(first + owner.index() as u8);
    let yard = state.yards().find(|yard| yard.at == point).map(|yard| letter(b'A', yard.owner));
    let ship = state.ships().find(|ship| ship.at == point).map(|ship| (letter(b'a', ship.owner), ship.cargo > 0.0));
    match (yard, ship, (state.halite(point) / 10.0) as u64) {
        (Some(yard), Some((ship, _)), _) => format!("{yard}{ship}"),
        (Some(yard), None, _) => yard.into(),
        (None, Some((ship, has_cargo)), _) => format!("{ship}{}", if has_cargo { "+" } else { "" }),
        (None, None, 0) => ".".into(),
        (None, None, tens @ 1..100) => tens.to_string(),
        (None, None, _) => "++".into(),
    }
}
