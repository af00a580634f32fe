//! Herding: an empty ship keeps a loaded rival off a whole [`Line`], as one king holds off another.
//!
//! The guard stays on the line and follows the intruder along it, so that it is never farther from any cell of the line
//! than the intruder is. An intruder next to the line has only one cell by which to enter, and the guard moves there.

use core::cmp::Reverse;

use crate::order::STAY;
use crate::{Direction, Halite, Order, Point, Ship, State, Torus};

/// A straight run of cells that one ship can guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    torus: Torus,
    start: Point,
    direction: Direction,
    length: u32,
}

impl Line {
    /// `length` cells from `start` in `direction`. `None` unless `start` is on the board, and the line is a whole row or
    /// column or has from one cell to half of one. An intruder could go round the back of any other line, and reach its
    /// far end before the guard.
    pub fn new(torus: Torus, start: Point, direction: Direction, length: u32) -> Option<Self> {
        let can_be_held = (1..=torus.size() / 2).contains(&length) || length == torus.size();
        (can_be_held && torus.contains(start)).then_some(Self { torus, start, direction, length })
    }

    /// The cells, from the start.
    pub fn cells(self) -> impl Iterator<Item = Point> + Clone {
        let next = move |&cell: &Point| Some(self.torus.neighbour(cell, self.direction));
        core::iter::successors(Some(self.start), next).take(self.length as usize)
    }

    /// Whether `point` is one of the cells.
    pub fn contains(self, point: Point) -> bool {
        self.cells().any(|cell| cell == point)
    }

    /// A cell of the line that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        self.cells().min_by_key(|&cell| self.torus.distance(cell, point)).unwrap_or(self.start)
    }

    /// The fewest moves from `point` onto the line.
    pub fn distance(self, point: Point) -> u32 {
        self.torus.distance(point, self.nearest(point))
    }

    /// By how many moves `guard` is ahead of `intruder`, at the cell where that is least.
    pub(crate) fn lead(self, guard: Point, intruder: Point) -> i32 {
        let lead = |cell| self.torus.distance(intruder, cell) as i32 - self.torus.distance(guard, cell) as i32;
        self.cells().map(lead).min().unwrap_or(0)
    }
}

/// A guard's next move. See [`shadow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shadow {
    /// The guard's order.
    pub order: Order,
    /// The cell that it leads to.
    pub to: Point,
    /// Whether the guarantee applies: the guard is on the line, lighter than the intruder and no farther than it from any
    /// cell of the line, and the line has no shipyard of the guard's rivals.
    pub holds: bool,
}

/// The move by which `guard` keeps `intruder` off `line`. Call it each round.
///
/// If the result [`holds`](Shadow::holds), the intruder is sunk should it step onto the line in this round. Otherwise
/// the next round's result holds too, provided that the guard is still the lighter. The guard never leaves the line to
/// give chase; one that is not yet on it heads straight there. Other ships are not considered.
///
/// A ship that stays mines. The guard stays on a fertile cell only when no move would keep its lead, so an empty
/// guard holds a line without halite for as long as the intruder is loaded.
///
/// ```
/// use search_core::Player;
/// use search_core_halite::herding::{Line, shadow};
/// use search_core_halite::{Action, Direction, Halite, Order, Point};
///
/// let game = Halite::default();
/// let line = Line::new(game.torus(), Point::new(2, 5), Direction::East, 8).unwrap();
/// let setup = game.setup().ship(Player::FIRST, Point::new(4, 5), 0.0);
/// let mut state = setup.ship(Player::SECOND, Point::new(5, 4), 300.0).build()?;
/// let [guard, intruder] = [Player::FIRST, Player::SECOND].map(|player| state.fleet(player).ships()[0]);
///
/// let reply = shadow(&game, &state, line, &guard, &intruder);
/// assert!(reply.holds);
/// let orders = [(guard.id, reply.order), (intruder.id, Order::Move(Direction::South))];
/// game.step(&mut state, &orders.map(|order| Action::from_iter([order])));
/// assert!(state.ship(intruder.id).is_none() && state.ship(guard.id).is_some());
/// # Ok::<(), search_core_halite::SetupError>(())
/// ```
///
/// # Panics
///
/// May panic if the line or a ship is not on the board of `state`.
#[doc(alias = "herd", alias = "opposition")]
pub fn shadow(game: &Halite, state: &State, line: Line, guard: &Ship, intruder: &Ship) -> Shadow {
    let (config, reach) = (game.config(), state.torus().reach(guard.at));
    let is_foreign = |cell| state.yards().any(|yard| yard.at == cell && yard.owner != guard.owner);
    let merit = |&choice: &usize| {
        let mines = choice == STAY && state.halite(guard.at) * config.collect_rate >= 1.0;
        // The intruder moves too, so a lead of one is needed now for none to be lacking afterwards.
        let lead = line.lead(reach[choice], intruder.at);
        (Reverse(line.distance(reach[choice])), lead.min(1), !mines, lead, choice == STAY)
    };
    let choice = (0..reach.len()).filter(|&choice| !is_foreign(reach[choice])).max_by_key(merit).unwrap_or(STAY);
    let holds = line.contains(guard.at)
        && line.lead(guard.at, intruder.at) >= 0
        && guard.cargo < intruder.cargo * (1.0 - config.move_cost)
        && !line.cells().any(is_foreign);
    Shadow { order: Order::ALL[choice], to: reach[choice], holds }
}
