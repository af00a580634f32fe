//! Objectives for the core's [`Planner`](search_core::path::Planner), all in units of halite, so
//! that they can be [mixed](search_core::path::Mix).
//!
//! Time 0 is the state that an objective is made from. An objective may panic on a cell that is off that
//! state's board.
//!
//! ```
//! use search_core::path::{Mix, Planner};
//! use search_core::{Budget, Player};
//! use search_core_halite::Halite;
//! use search_core_halite::objective::{Harvest, Hazard, Territory};
//!
//! let game = Halite::default();
//! let state = game.map(7);
//! let ship = &state.fleet(Player::new(0)).ships()[0];
//!
//! let objective = Mix::new(Harvest::new(&game, &state), Hazard::new(&game, &state, ship)?.with_loss(800.0))
//!     .and(Territory::by_halite(&state, ship)?, 0.001);
//! let (torus, mut planner) = (game.torus(), Planner::new(4));
//! let plan = planner.plan_from(&torus, &objective, [ship.at], 10, &Budget::unlimited())?;
//! let round_trip = plan.route(&ship.at, 10)?.unwrap();
//! assert_eq!(round_trip.steps().len(), 10);
//! # Ok::<(), search_core::OutOfMemory>(())
//! ```

mod harvest;
mod hazard;
mod territory;

use search_core::path::Step;

pub use self::harvest::{Harvest, Mined};
pub use self::hazard::Hazard;
pub use self::territory::Territory;
use crate::{Direction, Point};

/// One round of a route: a move, or a stay, which mines.
pub type Leg = Step<Point, Direction>;
