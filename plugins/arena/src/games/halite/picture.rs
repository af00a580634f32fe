//! The board as SVG. A cell has its halite in its upper half and any ship in its lower half, so that both can be read.

use std::fmt::Write;

use search_core::Player;
use search_core_halite::{Direction, Event, Halite, Order, Point, State, Status, Vector};

use super::overlay::{Overlay, Route};
use super::record::letter;

/// The players' colours. They differ to the colour-blind too, and none is the yellow of a highlight.
pub(super) const COLOURS: [&str; 4] = ["#0072b2", "#d55e00", "#009e73", "#a64d9b"];

/// The side of a cell.
const CELL: i32 = 36;
/// How far below the centre of its cell a ship is, and so a route.
const SHIP_DROP: i32 = 6;
const PANEL_WIDTH: i32 = 310;
const PANEL_HEIGHT: i32 = 440;
const CAPTION_LINE: i32 = 20;
/// Room for a line of 80 characters.
const CAPTION_WIDTH: i32 = 680;

/// The round that led to a position.
pub(super) struct LastRound<'a> {
    pub(super) before: &'a State,
    pub(super) events: Vec<Event>,
}

struct Svg(String);

/// Adds a line to an [`Svg`].
macro_rules! add {
    ($svg:expr, $($element:tt)+) => {
        _ = writeln!($svg.0, $($element)+)
    };
}

pub(super) fn draw(rules: &Halite, state: &State, last: Option<&LastRound<'_>>, overlay: &Overlay) -> String {
    let side = CELL * (state.torus().size() as i32 + 1);
    let width = (side + PANEL_WIDTH).max(if overlay.caption.is_empty() { 0 } else { CAPTION_WIDTH });
    let bottom = (side + CELL / 2).max(PANEL_HEIGHT);
    let height = bottom + CAPTION_LINE * overlay.caption.len() as i32 + 8;
    let mut svg = Svg(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" \
         font-size=\"11\" text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    ));
    svg.cells(rules, state, overlay);
    state.yards().for_each(|yard| svg.yard(centre(yard.at), COLOURS[yard.owner.index()]));
    overlay.routes.iter().for_each(|route| svg.route(route));
    svg.amounts(state);
    for ship in state.ships() {
        let label = if ship.cargo > 0.0 { amount(ship.cargo) } else { letter(ship.owner).into() };
        svg.ship(centre(ship.at), COLOURS[ship.owner.index()], &label);
    }
    last.into_iter().for_each(|last| svg.last_round(state, last));

    add!(svg, r#"<g transform="translate({} 50)" text-anchor="start" font-size="12">"#, side + CELL / 2);
    svg.standings(rules, state);
    svg.legend(last.is_some(), !overlay.routes.is_empty());
    add!(svg, "</g>");
    for (line, text) in (1..).zip(&overlay.caption) {
        let y = bottom + CAPTION_LINE * line - 6;
        add!(svg, r#"<text x="{CELL}" y="{y}" text-anchor="start" font-size="14">{text}</text>"#);
    }
    svg.0 + "</svg>\n"
}

fn centre(point: Point) -> (i32, i32) {
    (CELL * (i32::from(point.x) + 1) + CELL / 2, CELL * (i32::from(point.y) + 1) + CELL / 2)
}

/// Short enough for a cell.
fn amount(halite: f64) -> String {
    match halite as u64 {
        whole @ ..10_000 => whole.to_string(),
        whole @ ..1_000_000 => format!("{}k", whole / 1000),
        whole => format!("{whole:.0e}"),
    }
}

impl Svg {
    fn cells(&mut self, rules: &Halite, state: &State, overlay: &Overlay) {
        let half = CELL / 2;
        for line in 0..state.torus().size() as i32 {
            let along = CELL * (line + 1) + half;
            add!(self, r#"<text x="{along}" y="{}">{line}</text>"#, CELL - 8);
            add!(self, r#"<text x="{half}" y="{}">{line}</text>"#, along + 4);
        }
        let richest = f64::from(rules.config().max_cell_halite.max(1));
        for point in state.torus().points() {
            let shade = 255 - (110.0 * (state.halite(point) / richest).min(1.0).sqrt()) as u32;
            let is_highlighted = overlay.highlights.contains(&point);
            let fill = if is_highlighted { "yellow".into() } else { format!("rgb({shade},{shade},{shade})") };
            let (x, y) = (centre(point).0 - half, centre(point).1 - half);
            add!(self, r##"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}" stroke="#ddd"/>"##);
        }
    }

    fn amounts(&mut self, state: &State) {
        add!(self, r#"<g paint-order="stroke" stroke="white" stroke-width="2" stroke-opacity="0.6">"#);
        for point in state.torus().points().filter(|&point| state.halite(point) >= 1.0) {
            let (x, y) = centre(point);
            add!(self, r#"<text x="{x}" y="{}">{}</text>"#, y - 5, amount(state.halite(point)));
        }
        add!(self, "</g>");
    }

    fn yard(&mut self, (x, y): (i32, i32), colour: &str) {
        let (x, y) = (x - 16, y - 16);
        add!(self, r#"<rect x="{x}" y="{y}" width="32" height="32" fill="none" stroke="{colour}" stroke-width="3"/>"#);
    }

    fn ship(&mut self, (x, y): (i32, i32), colour: &str, label: &str) {
        let (left, top) = (x - 14, y + SHIP_DROP - 8);
        add!(self, r#"<rect x="{left}" y="{top}" width="28" height="16" rx="8" fill="{colour}" stroke="white"/>"#);
        add!(self, r#"<text x="{x}" y="{}" fill="white" font-size="11" text-anchor="middle">{label}</text>"#, top + 12);
    }

    /// Each move is drawn as two halves, which lie on opposite sides of the board if it crosses an edge.
    fn route(&mut self, route: &Route) {
        let colour = COLOURS[route.owner.index()];
        let spot = |point| (centre(point).0, centre(point).1 + SHIP_DROP);
        add!(self, r#"<g class="route" stroke="{colour}" stroke-width="2.5">"#);
        for (cells, &order) in route.cells.windows(2).zip(&route.orders) {
            let ((x, y), (to_x, to_y)) = (spot(cells[0]), spot(cells[1]));
            let Order::Move(direction) = order else { continue };
            let (dx, dy) = (direction.vector().dx * CELL / 2, direction.vector().dy * CELL / 2);
            add!(self, r#"<path d="M{x} {y}l{dx} {dy}M{to_x} {to_y}l{} {}"/>"#, -dx, -dy);
            self.arrow((to_x - dx * 2 / 3, to_y - dy / 3), direction, colour);
        }
        let stays = route.cells.iter().zip(&route.orders).filter(|&(_, &order)| order == Order::Stay);
        stays.for_each(|(&cell, _)| self.stay(spot(cell), colour));
        add!(self, "</g>");
    }

    /// A ring, which shows round a ship too.
    fn stay(&mut self, (x, y): (i32, i32), colour: &str) {
        add!(self, r#"<ellipse cx="{x}" cy="{y}" rx="16" ry="10" fill="none" stroke="{colour}" stroke-width="2"/>"#);
    }

    fn arrow(&mut self, (x, y): (i32, i32), direction: Direction, colour: &str) {
        let Vector { dx, dy } = direction.vector();
        let [tip, left, right] = [(4, 0), (-3, 4), (-3, -4)]
            .map(|(ahead, aside)| format!("{} {}", x + ahead * dx - aside * dy, y + ahead * dy + aside * dx));
        add!(self, r#"<path d="M{tip}L{left}L{right}Z" fill="{colour}" stroke="none"/>"#);
    }

    fn cross(&mut self, (x, y): (i32, i32)) {
        let (x, y) = (x - 4, y - 4);
        add!(self, r##"<path class="loss" d="M{x} {y}l8 8m0 -8l-8 8" stroke="#d00000" stroke-width="2.5"/>"##);
    }

    fn last_round(&mut self, state: &State, last: &LastRound<'_>) {
        add!(self, r#"<g class="last-round">"#);
        for ship in state.ships() {
            let from = last.before.ship(ship.id).map(|earlier| earlier.at);
            let leads_here = |&way: &Direction| from.is_some_and(|from| state.torus().neighbour(from, way) == ship.at);
            let Some(direction) = Direction::ALL.into_iter().find(leads_here) else { continue };
            let ((x, y), Vector { dx, dy }) = (centre(ship.at), direction.vector());
            self.arrow((x - dx * CELL / 2, y - dy * CELL / 2 + dx.abs() * SHIP_DROP), direction, "black");
        }
        for event in last.events.iter().filter(|event| matches!(event, Event::Sunk(..) | Event::Rammed(..))) {
            let (x, y) = centre(event.ship().at);
            self.cross((x + 14, y - 14));
        }
        add!(self, "</g>");
    }

    fn standings(&mut self, rules: &Halite, state: &State) {
        let heading = format!("Step {} of {}", state.step(), state.step() + rules.rounds_left(state));
        add!(self, r#"<text font-size="15" font-weight="bold">{heading}</text>"#);
        add!(self, r#"<text y="18">{}</text>"#, status(state));
        for (player, fleet) in state.players().zip(state.fleets()) {
            let (y, colour) = (48 + 42 * player.index(), COLOURS[player.index()]);
            let standing = match fleet.reward() {
                None => format!("out, {}", fleet.status().word()),
                Some(reward) if reward < 0.0 => format!("eliminated, {reward:.0}"),
                Some(reward) => format!("score {reward:.0}"),
            };
            let name = format!("Player {}: {standing}", letter(player));
            add!(self, r#"<text y="{y}" fill="{colour}" font-size="14" font-weight="bold">{name}</text>"#);
            let (cargo, ships, yards) = (fleet.cargo(), fleet.ships().len(), fleet.yards().len());
            add!(self, r#"<text y="{}">cargo {cargo:.0}, ships {ships}, shipyards {yards}</text>"#, y + 16);
        }
    }

    fn legend(&mut self, has_last_round: bool, has_routes: bool) {
        const GREY: &str = "#5b6570";
        let mut y = 200;
        let mut entry = |svg: &mut Self, height: i32, text: &str| {
            y += height;
            add!(svg, r#"<text x="42" y="{}">{text}</text>"#, y + 4);
            (16, y)
        };
        let at = entry(self, 30, "shipyard");
        self.yard(at, GREY);
        let (x, y) = entry(self, 32, "ship: its cargo, or its letter if empty");
        self.ship((x, y - SHIP_DROP), GREY, "35");
        if has_last_round {
            let at = entry(self, 24, "how a ship arrived in the last round");
            self.arrow(at, Direction::East, "black");
            let at = entry(self, 24, "a ship was lost in the last round");
            self.cross(at);
        }
        if has_routes {
            let at = entry(self, 24, "a move to come");
            add!(self, r#"<path d="M0 {}h32" stroke="{GREY}" stroke-width="2.5"/>"#, at.1);
            self.arrow(at, Direction::East, GREY);
            let at = entry(self, 24, "the ship will stay, and mine");
            self.stay(at, GREY);
        }
    }
}

/// Who moves next, or who has won.
fn status(state: &State) -> String {
    let names = |is_named: &dyn Fn(Player) -> bool| {
        state.players().filter(|&player| is_named(player)).map(|player| letter(player).into()).collect::<Vec<String>>()
    };
    if !state.is_over() {
        return format!("To move: {}", names(&|player| state.fleet(player).status() == Status::Active).join(", "));
    }
    let leads = |player| state.fleets().iter().all(|rival| rival.reward() <= state.fleet(player).reward());
    match &names(&leads)[..] {
        _ if state.fleets().len() == 1 => "The game is over".into(),
        [winner] => format!("Player {winner} wins"),
        tied => format!("Tied for first: {}", tied.join(", ")),
    }
}
