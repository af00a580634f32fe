//! A strong [`Agent`], and its settings.
//!
//! Each round it evaluates the board, assigns every ship a [`Behaviour`] and a target, finds a route there, and assigns
//! the ships to next cells. Both assignments use the Hungarian algorithm. Every choice is weighed in halite.

mod assignment;
pub(crate) mod capture;
mod danger;
mod edges;
mod farm;
mod harass;
mod history;
mod moves;
mod routes;
mod settings;
mod snapshot;
mod tasks;
mod yards;

use alloc::vec::Vec;

use search_core::Player;

use self::danger::Danger;
use self::farm::Farm;
use self::harass::Prey;
use self::history::History;
use self::routes::Router;
pub use self::settings::{Number, Settings, Skills};
pub(crate) use self::snapshot::CellMap;
use self::snapshot::Snapshot;
use crate::oracle::Forecaster;
use crate::{Action, Agent, Halite, Point, State, Status, UnitId};

/// What a ship is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Behaviour {
    /// Going to a cell, or mining it.
    Mine,
    /// Taking cargo to a shipyard.
    Return,
    /// Closing in on a loaded rival or, at the very end, on a rival's shipyard.
    Harass,
    /// Holding a post of the line round the farm.
    Patrol,
    /// Keeping as near a shipyard as its attacker.
    Guard,
    /// Going to become a shipyard.
    Settle,
    /// Keeping a loaded rival off an edge of the farm, by [shadowing](crate::herding::shadow) it along that edge.
    Herd,
}

/// What the bot means a ship to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intent {
    /// The ship.
    pub ship: UnitId,
    /// Its behaviour.
    pub behaviour: Behaviour,
    /// Where it is bound.
    pub target: Point,
    /// Its cell after each round on the way. Its order may differ, to dodge or to make room. Without
    /// [`Skills::ROUTE`] it may take any step towards its target.
    pub route: Vec<Point>,
}

/// A player that farms, hunts and holds ground. It is deterministic.
///
/// It learns as a game goes on, so show it every round, and use one for each seat. A step that is
/// not later than the last begins a new game.
///
/// ```
/// use search_core_halite::bot::Bot;
/// use search_core_halite::{Agent, Config, Halite};
///
/// let mut config = Config::default();
/// config.episode_steps = 100;
/// let game = Halite::new(config, 1)?;
/// let (mut state, mut bot) = (game.map(1), Bot::default());
/// let me = state.players().next().unwrap();
/// while !state.is_over() {
///     let action = bot.act(&game, &state, me);
///     game.step(&mut state, &[action]);
/// }
/// assert!(state.fleet(me).bank() > 5000.0);
/// # Ok::<(), search_core_halite::ConfigError>(())
/// ```
#[doc(alias = "Hungarian algorithm")]
#[derive(Debug)]
pub struct Bot {
    settings: Settings,
    forecaster: Forecaster,
    history: History,
    router: Router,
    intents: Vec<Intent>,
}

impl Default for Bot {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl Bot {
    /// The most ships that it commands, and the most shipyards: the oldest, while the rest stay idle. This bounds its
    /// assignments, whose time is cubic in the fleet. The usual board has fewer cells.
    pub const MAX_UNITS: usize = 512;

    /// A bot that has seen nothing.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            forecaster: Forecaster::new(),
            history: History::default(),
            router: Router::new(),
            intents: Vec::new(),
        }
    }

    /// What it meant each of its ships to do when it last acted, oldest ship first.
    pub fn intents(&self) -> &[Intent] {
        &self.intents
    }
}

impl Agent for Bot {
    fn act(&mut self, game: &Halite, state: &State, player: Player) -> Action {
        self.intents.clear();
        if state.fleets().get(player.index()).is_none_or(|fleet| fleet.status() != Status::Active) {
            return Action::new();
        }
        if !self.history.is_before(state) {
            (self.history, self.forecaster) = (History::new(state.torus()), Forecaster::new());
        }
        self.forecaster.observe(game, state);
        let snapshot = Snapshot::new(game, state, player, self.forecaster.odds(), &self.settings);
        self.history.begin(&snapshot);

        let analysis = Analysis::new(&snapshot, &self.history);
        let tasks = tasks::assign(&analysis);
        let collisions: Vec<[f32; 5]> =
            snapshot.own.iter().map(|ship| danger::collision_chances(&snapshot, ship)).collect();
        let routes = self.router.route_all(&analysis, &tasks, &collisions);
        let action = moves::choose(&analysis, &tasks, &routes, &collisions);

        self.history.site = analysis.site;
        self.history.record(&snapshot, &tasks);
        for ((ship, task), route) in snapshot.own.iter().zip(tasks).zip(routes) {
            self.intents.push(Intent { ship: ship.id, behaviour: task.goal.behaviour(), target: task.target, route });
        }
        action
    }
}

/// The snapshot, and what follows from it before any ship has a task.
struct Analysis<'a> {
    snapshot: &'a Snapshot<'a>,
    history: &'a History,
    danger: Danger,
    farm: Farm,
    prey: Vec<Prey>,
    /// The cargo of the lightest rival that can be on each cell next.
    lightest: CellMap<f32>,
    site: Option<Point>,
    spawn_profit: f32,
}

impl<'a> Analysis<'a> {
    fn new(snapshot: &'a Snapshot<'a>, history: &'a History) -> Self {
        let farm = Farm::new(snapshot, &history.control_share);
        let mut lightest = CellMap::filled(snapshot.torus, f32::MAX);
        for rival in &snapshot.rivals {
            rival.reach.into_iter().for_each(|cell| lightest[cell] = lightest[cell].min(rival.cargo));
        }
        Self {
            snapshot,
            history,
            danger: Danger::new(snapshot),
            prey: harass::find_prey(snapshot, &farm, history),
            lightest,
            site: yards::choose_site(snapshot, &farm, history),
            spawn_profit: yards::spawn_profit(snapshot),
            farm,
        }
    }

    /// The growth that a ship on `cell` costs the farm.
    #[inline]
    fn trampling(&self, cell: Point) -> f32 {
        let Self { snapshot, farm, .. } = self;
        let growth = snapshot.halite(cell) * snapshot.game.config().regen_rate as f32;
        if farm.is_growing(snapshot, cell) { snapshot.settings.trampling * growth } else { 0.0 }
    }
}
