//! The board as text, in a wide form and in a narrow one, with their legends.

use std::fmt::Write;

use search_core::Player;
use search_core_halite::{Direction, Order, State};

use super::overlay::Overlay;
use super::record::letter;
use arena::terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Layout {
    /// Five columns a cell, with exact amounts
    Wide,
    /// Three columns a cell, with rounded amounts: 21 cells fit 80 columns
    Narrow,
}

impl Layout {
    /// The wide form if it fits the terminal, or 80 columns where there is none.
    pub(super) fn fitting(state: &State) -> Self {
        let row = " ".repeat(4 + 5 * state.torus().size() as usize);
        let is_too_wide = if terminal::is_active() { terminal::is_too_narrow_for(&row) } else { row.len() > 80 };
        if is_too_wide { Self::Narrow } else { Self::Wide }
    }

    pub(super) fn legend(self, overlay: &Overlay, is_coloured: bool) -> String {
        let mut legend = String::from(match self {
            Self::Wide => {
                "35 halite   a empty ship of player A   a35 ship with its cargo\n\
                 [A] shipyard   [a] ship on its shipyard"
            }
            Self::Narrow => {
                "35 halite in tens (++ 1000 or more)   #A shipyard   #a ship on its shipyard\n\
                 a empty ship of player A   a3 cargo in hundreds (a0 under 100, a+ 1000 or more)"
            }
        });
        if !overlay.routes.is_empty() {
            legend += "\nLeft of a cell: ^ > v < a route leaves it that way   = a route ends on it";
        } else if !overlay.highlights.is_empty() && !is_coloured {
            legend += "\nLeft of a cell: * highlighted";
        }
        legend
    }
}

/// The board with its coordinates, and a line for each player.
pub(super) fn draw(state: &State, overlay: &Overlay, layout: Layout, is_coloured: bool) -> String {
    let (torus, styles) = (state.torus(), styles(state, overlay));
    let paint = |point, cell: String| styles[torus.index(point)].apply(cell, is_coloured);
    if layout == Layout::Wide {
        return state.diagram(paint);
    }
    let mut text = " ".repeat(3);
    text.extend((0..torus.size()).map(|x| format!("{x:>3}")));
    for (point, cell) in torus.points().zip(narrow_cells(state)) {
        if point.x == 0 {
            let _ = write!(text, "\n{:>3}", point.y);
        }
        text += &paint(point, format!("{cell:>3}"));
    }
    // The lines below the board are those of the wide form.
    let wide = state.diagram(|_, cell| cell);
    wide.lines().skip(torus.size() as usize + 1).fold(text, |text, line| text + "\n" + line)
}

/// At most two characters for each cell.
fn narrow_cells(state: &State) -> Vec<String> {
    let tens = |&halite: &f64| match halite as u64 / 10 {
        _ if halite < 1.0 => ".".into(),
        tens @ ..100 => tens.to_string(),
        _ => "++".into(),
    };
    let (torus, mut cells) = (state.torus(), state.cells().iter().map(tens).collect::<Vec<String>>());
    for yard in state.yards() {
        cells[torus.index(yard.at)] = format!("#{}", letter(yard.owner));
    }
    for ship in state.ships() {
        let (cell, letter) = (&mut cells[torus.index(ship.at)], letter(ship.owner).to_ascii_lowercase());
        *cell = match ship.cargo as u64 / 100 {
            _ if cell.starts_with('#') => format!("#{letter}"),
            _ if ship.cargo == 0.0 => letter.into(),
            hundreds @ ..10 => format!("{letter}{hundreds}"),
            _ => format!("{letter}+"),
        };
    }
    cells
}

#[derive(Clone, Copy, Default)]
struct Style {
    is_highlighted: bool,
    /// Whose unit is on the cell, or else whose route.
    owner: Option<Player>,
    /// What a route does there.
    sign: Option<char>,
}

fn styles(state: &State, overlay: &Overlay) -> Vec<Style> {
    let torus = state.torus();
    let mut styles = vec![Style::default(); torus.area()];
    overlay.highlights.iter().for_each(|&cell| styles[torus.index(cell)].is_highlighted = true);
    // Where routes meet or cross themselves, the earliest move shows.
    let mut signs = Vec::new();
    for route in &overlay.routes {
        for (round, (&cell, &order)) in route.cells.iter().zip(&route.orders).enumerate() {
            signs.extend(arrow(order).map(|arrow| (round, cell, arrow, route.owner)));
        }
        signs.push((route.orders.len(), route.end(), '=', route.owner));
    }
    signs.sort_by_key(|&(round, ..)| std::cmp::Reverse(round));
    for (_, cell, sign, owner) in signs {
        let style = &mut styles[torus.index(cell)];
        (style.sign, style.owner) = (Some(sign), Some(owner));
    }
    let yards = state.yards().map(|yard| (yard.at, yard.owner));
    for (at, owner) in yards.chain(state.ships().map(|ship| (ship.at, ship.owner))) {
        styles[torus.index(at)].owner = Some(owner);
    }
    styles
}

fn arrow(order: Order) -> Option<char> {
    let Order::Move(direction) = order else { return None };
    Some(match direction {
        Direction::North => '^',
        Direction::East => '>',
        Direction::South => 'v',
        Direction::West => '<',
    })
}

impl Style {
    /// `cell` begins with a space, which leaves room for a sign.
    fn apply(self, cell: String, is_coloured: bool) -> String {
        let sign = self.sign.or((self.is_highlighted && !is_coloured).then_some('*'));
        let width = cell.len();
        let cell = sign.map(|sign| format!("{:>width$}", format!("{sign}{}", cell.trim_start()))).unwrap_or(cell);
        match self.owner {
            _ if !is_coloured => cell,
            _ if self.is_highlighted => {
                let (gap, text) = cell.split_at(usize::from(cell.starts_with(' ')));
                format!("{gap}\x1b[30;103m{text}\x1b[0m")
            }
            Some(owner) => format!("\x1b[1;{}m{cell}\x1b[0m", [34, 31, 32, 35][owner.index()]),
            None => cell,
        }
    }
}
