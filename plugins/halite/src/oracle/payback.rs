//! Whether a new ship will repay its cost.

use search_core::Player;

use crate::fitted::{EARNINGS, ECONOMY};
use crate::{Halite, State};

/// The rounds that a new ship spends on its first trip out and its last trip home.
const IDLE_ROUNDS: u32 = 10;

/// The forecast stops here, when few ships are still afloat.
const LONGEST_LIFE: u32 = 1000;

/// The chance, assumed for [`Payback::gain`], that a ship outlives a round once fleets have stopped growing.
const STEADY_SURVIVAL: f64 = 0.998;

/// The greatest strength that counts: twice the largest rival's fleet. Few of the games fitted to go beyond it.
const STRONGEST: f64 = 2.0 / 3.0;

/// How far from its shipyards a player's nearby halite lies.
const NEARBY: u8 = 4;

/// What a ship built now is expected to bring in. See [`payback`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Payback {
    /// The price of the ship.
    pub cost: f64,
    /// The halite that it will bank, while all players go on building and fighting as usual. This is the median: half of
    /// such ships bank less, and a few far more.
    pub earnings: f64,
    /// The probability that it banks at least its price.
    pub chance: f64,
    /// What it adds to its owner's income if it is the last ship that anyone builds: its yield, less what the owner's
    /// other ships would have mined in its place. A bot should build while this exceeds the cost, since rivals take up
    /// any halite that it leaves.
    pub gain: f64,
}

impl Payback {
    /// Whether the ship is more likely than not to bank at least its price.
    pub fn repays(&self) -> bool {
        self.earnings >= self.cost
    }
}

/// What a ship that `player` builds now will bring in by the end of the game.
///
/// The board is taken as one stock that grows and is mined. All ships share the yield, which rises ever more slowly with
/// their number (crowding), and falls as the stock does (depletion). Earnings are a log-logistic regression on that
/// share, on the rounds left, on its fleet's size against the largest rival's, and on the halite near its
/// shipyards.
///
/// ```
/// use search_core::Player;
/// use search_core_halite::{Halite, oracle::payback};
///
/// let game = Halite::default();
/// let forecast = payback(&game, &game.map(7), Player::FIRST);
/// assert!(forecast.repays() && forecast.chance > 0.5);
/// ```
///
/// # Panics
///
/// If the game has no such player.
pub fn payback(game: &Halite, state: &State, player: Player) -> Payback {
    let cost = f64::from(game.config().spawn_cost);
    let features = Outlook::new(game, state, player).features(&ECONOMY);
    let earnings = features.map_or(0.0, |features| EARNINGS.median(&features));
    let chance = if cost > 0.0 { 1.0 - 1.0 / (1.0 + libm::pow(earnings / cost, EARNINGS.shape)) } else { 1.0 };
    Payback { cost, earnings, chance, gain: gain(game, state, player) }
}

/// [`Payback::gain`] alone.
pub(crate) fn gain(game: &Halite, state: &State, player: Player) -> f64 {
    let (config, crowding) = (game.config(), Crowding::new(game, state, 1));
    let fertile = state.cells().iter().filter(|&&cell| cell > 0.0).count() as f64;
    let (most, share) = (fertile * f64::from(config.max_cell_halite), ECONOMY.share(&crowding));
    let (mut stock, mut afloat, mut banked) = (state.cells().iter().sum::<f64>(), 1.0, 0.0);
    for _ in 0..working_rounds(game, state) {
        banked += afloat * share * stock;
        afloat *= STEADY_SURVIVAL;
        stock = (stock * (1.0 + config.regen_rate - share * crowding.ships)).clamp(0.0, most);
    }
    banked * (1.0 - state.fleet(player).ships().len() as f64 / ECONOMY.crowd(&crowding))
}

fn working_rounds(game: &Halite, state: &State) -> u32 {
    game.rounds_left(state).min(LONGEST_LIFE).saturating_sub(IDLE_ROUNDS)
}

/// The ships that share a board.
#[derive(Clone, Copy)]
pub(crate) struct Crowding {
    pub ships: f64,
    cells: f64,
    collect_rate: f64,
}

impl Crowding {
    /// The ships of `state`, and `more`.
    pub(crate) fn new(game: &Halite, state: &State, more: usize) -> Self {
        let (ships, cells) = ((state.ships().count() + more) as f64, state.cells().len() as f64);
        Self { ships, cells, collect_rate: game.config().collect_rate }
    }
}

/// The fitted rate of mining.
pub(crate) struct Economy {
    /// The share of the board's halite that a great many ships mine in a round, as a multiple of the collect rate.
    pub most_taken: f64,
    /// The ships for each cell at which half of that is mined.
    pub half_crowded: f64,
}

impl Economy {
    /// The share of the board's halite that one ship mines in a round.
    pub(crate) fn share(&self, crowding: &Crowding) -> f64 {
        self.most_taken * crowding.collect_rate / self.crowd(crowding)
    }

    /// Each ship gets one part in this many of the most that can be mined.
    fn crowd(&self, crowding: &Crowding) -> f64 {
        crowding.ships + self.half_crowded * crowding.cells
    }
}

/// What a new ship's earnings depend on.
pub(crate) struct Outlook {
    rounds: u32,
    crowding: Crowding,
    stock: f64,
    /// The owner's part of its own ships and the largest rival's.
    strength: f64,
    /// The part of the stock that is near the owner's shipyards.
    nearby: f64,
}

/// An [`Outlook`] as the regression takes it.
#[derive(Clone, Copy)]
pub(crate) struct Features {
    rounds: f64,
    /// A constant, the logarithm of the yield in a round, the strength, and the logarithm of the part that is nearby.
    terms: [f64; 4],
}

impl Outlook {
    pub(crate) fn new(game: &Halite, state: &State, player: Player) -> Self {
        let (fleet, stock) = (state.fleet(player), state.cells().iter().sum::<f64>());
        let size = |player| state.fleet(player).ships().len() as f64 + 1.0;
        let largest_rival = state.players().filter(|&other| other != player).map(size).fold(1.0, f64::max);
        // Without a shipyard, the oldest ship is taken to become one.
        let settler = fleet.ships().first().map(|ship| ship.at).filter(|_| fleet.yards().is_empty());
        let distances = state.torus().distances(fleet.yards().iter().map(|yard| yard.at).chain(settler));
        let near = state.cells().iter().zip(distances).filter(|&(_, distance)| distance <= NEARBY);
        Self {
            rounds: working_rounds(game, state),
            crowding: Crowding::new(game, state, 1),
            stock,
            strength: (size(player) / (size(player) + largest_rival)).min(STRONGEST),
            nearby: near.map(|(halite, _)| halite).sum::<f64>() / stock,
        }
    }

    /// `None` if there is no time to mine, or nothing.
    pub(crate) fn features(&self, economy: &Economy) -> Option<Features> {
        let mined = economy.share(&self.crowding) * self.stock;
        (self.rounds > 0 && mined > 0.0).then(|| Features {
            rounds: self.rounds.into(),
            terms: [1.0, libm::log(mined), self.strength, libm::log(self.nearby.max(0.01))],
        })
    }
}

/// The fitted log-logistic distribution of a ship's earnings.
pub(crate) struct Earnings {
    /// The weight of each term in the logarithm of the median rate of earning.
    pub weights: [f64; 4],
    /// The rounds in which that rate falls by a factor of e, as ships sink and the board is depleted.
    pub decay: f64,
    /// The odds of banking an amount are the median over that amount, to this power.
    pub shape: f64,
}

impl Earnings {
    pub(crate) fn log_median(&self, features: &Features) -> f64 {
        let life = -self.decay * libm::expm1(-features.rounds / self.decay);
        libm::log(life) + self.weights.iter().zip(features.terms).map(|(weight, term)| weight * term).sum::<f64>()
    }

    pub(crate) fn median(&self, features: &Features) -> f64 {
        libm::exp(self.log_median(features))
    }
}
