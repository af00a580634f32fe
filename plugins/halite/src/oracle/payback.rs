//! Whether a new ship will repay its cost.

use search_core::Player;

use crate::{Halite, State};

// The constants are fitted to games among strong bots, which spend most of their time holding
// ground, and so mine far less than they could.

/// The share of the board's halite that a great many ships mine in a round, at the usual rate.
const MOST_TAKEN: f64 = 0.024;

/// The ships for each cell at which half of that share is mined.
const HALF_CROWDED: f64 = 10.0 / 441.0;

/// The chance that a ship outlives a round.
const SURVIVAL: f64 = 0.998;

/// The rounds that a new ship spends on its first trip out and its last trip home.
const IDLE_ROUNDS: u32 = 10;

/// The forecast stops here, when few ships are still afloat.
const LONGEST_LIFE: u32 = 1000;

/// What a ship built now is expected to bring in. See [`payback`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Payback {
    /// The price of the ship.
    pub cost: f64,
    /// The halite that it will bank.
    pub earnings: f64,
    /// Its earnings, less what its owner's other ships would have mined in its place.
    pub gain: f64,
}

impl Payback {
    /// Whether the ship will bank at least its price.
    pub fn repays(&self) -> bool {
        self.earnings >= self.cost
    }
}

/// What a ship that `player` builds now will bring in by the end of the game.
///
/// The board is taken as one stock that grows and is mined. All ships share the yield, which rises
/// ever more slowly with their number (crowding), and falls as the stock does (depletion).
///
/// # Panics
///
/// If the game has no such player.
pub fn payback(game: &Halite, state: &State, player: Player) -> Payback {
    let config = game.config();
    let ships = state.ships().count() as f64 + 1.0;
    let crowd = ships + HALF_CROWDED * state.cells().len() as f64;
    let share = MOST_TAKEN * 4.0 * config.collect_rate / crowd;
    let fertile = state.cells().iter().filter(|&&cell| cell > 0.0).count() as f64;
    let most = fertile * f64::from(config.max_cell_halite);
    let (mut stock, mut afloat, mut earnings) = (state.cells().iter().sum::<f64>(), 1.0, 0.0);
    for _ in IDLE_ROUNDS..game.rounds_left(state).min(LONGEST_LIFE) {
        earnings += afloat * share * stock;
        afloat *= SURVIVAL;
        stock = (stock * (1.0 + config.regen_rate - share * ships)).clamp(0.0, most);
    }
    let displaced = state.fleet(player).ships().len() as f64 / crowd;
    Payback { cost: config.spawn_cost.into(), earnings, gain: earnings * (1.0 - displaced) }
}
