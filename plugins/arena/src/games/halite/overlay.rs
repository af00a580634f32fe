//! What is drawn on top of a position.

use search_core::Player;
use search_core_halite::{Order, Point, Ship, Torus};

#[derive(Default)]
pub(super) struct Overlay {
    pub(super) highlights: Vec<Point>,
    pub(super) routes: Vec<Route>,
    /// Lines that say what it shows. They go into a picture unescaped, so they hold no text from the user.
    pub(super) caption: Vec<String>,
}

/// A ship's orders for the coming rounds.
pub(super) struct Route {
    pub(super) owner: Player,
    pub(super) orders: Vec<Order>,
    /// Where the ship is now, and then after each order.
    pub(super) cells: Vec<Point>,
}

impl Route {
    pub(super) fn new(torus: Torus, ship: &Ship, orders: Vec<Order>) -> Self {
        let mut cells = vec![ship.at];
        for (round, &order) in orders.iter().enumerate() {
            let at = cells[round];
            cells.push(if let Order::Move(direction) = order { torus.neighbour(at, direction) } else { at });
        }
        Self { owner: ship.owner, orders, cells }
    }

    pub(super) fn end(&self) -> Point {
        self.cells[self.orders.len()]
    }
}
