//! Halite on the command line.

mod diagram;
mod kaggle;
mod oracle;
mod overlay;
mod picture;
mod players;
mod record;
mod report;
mod saving;
mod show;
mod view;

use std::path::{Path, PathBuf};

use search_core::{Player, Rules};
use search_core_halite::{Config, Fleet, Halite, State};

use self::diagram::Layout;
use self::overlay::Overlay;
use self::record::{Recorded, parse_seat, parse_step};
use arena::{Error, Game, Players, Record, Result, Verbs};

pub(super) struct HaliteGame {
    rules: Halite,
    recorded: Option<Recorded>,
}

#[derive(clap::Args)]
#[group(id = "numbers", multiple = true)]
struct Numbers {
    /// The side of the board
    #[arg(long, default_value_t = Config::default().size)]
    size: u32,
    /// 1, 2 or 4
    #[arg(long = "players", value_name = "N", default_value_t = 4)]
    player_count: usize,
    /// The states in a game, one more than its rounds
    #[arg(long, value_name = "N", default_value_t = Config::default().episode_steps)]
    steps: u32,
    /// About how much halite the map holds
    #[arg(long, value_name = "N", default_value_t = Config::default().starting_halite)]
    starting_halite: u32,
    /// The price of a ship
    #[arg(long, value_name = "N", default_value_t = Config::default().spawn_cost)]
    spawn_cost: u32,
    /// The price of a shipyard
    #[arg(long, value_name = "N", default_value_t = Config::default().convert_cost)]
    convert_cost: u32,
    /// The share of its cargo that a ship loses by moving
    #[arg(long, value_name = "RATE", default_value_t = Config::default().move_cost)]
    move_cost: f64,
    /// The share of a cell that is mined in a round
    #[arg(long, value_name = "RATE", default_value_t = Config::default().collect_rate)]
    collect_rate: f64,
    /// How much a cell grows in a round
    #[arg(long, value_name = "RATE", default_value_t = Config::default().regen_rate)]
    regen_rate: f64,
    /// Where growth stops
    #[arg(long, value_name = "N", default_value_t = Config::default().max_cell_halite)]
    max_cell_halite: u32,
    /// The seed of the map [default: 0, or a new one for each round of a match]
    #[arg(long, value_name = "SEED")]
    map: Option<u64>,
}

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    numbers: Numbers,
    /// Take the rules and the position from this Kaggle replay
    #[arg(long, value_name = "FILE", conflicts_with = "numbers")]
    record: Option<PathBuf>,
    /// The step of that replay [default: its last]
    #[arg(long, value_name = "N", requires = "record", allow_negative_numbers = true, value_parser = parse_step)]
    step: Option<u32>,
    /// The player to move at that step, from A to D. Those seated earlier are taken to give no orders
    #[arg(long, value_name = "LETTER", requires = "record", value_parser = parse_seat)]
    seat: Option<Player>,
}

impl HaliteGame {
    /// The player that `--seat` named.
    fn seat(&self) -> Option<Player> {
        self.recorded.as_ref()?.seat
    }

    /// The replay's states before the chosen step.
    fn earlier_states(&self) -> &[State] {
        self.recorded.as_ref().map_or(&[], Recorded::earlier_states)
    }
}

impl Game for HaliteGame {
    type Rules = Halite;
    type Options = Options;

    fn name() -> String {
        "halite".into()
    }

    fn about() -> String {
        "Halite IV as on Kaggle. A move is one unit's order, and a position comes from --record".into()
    }

    fn new(Options { numbers, record, step, seat }: Options) -> Result<Self> {
        if let Some(path) = record {
            let recorded = Recorded::new(record::read(&path)?, step, seat)?;
            return Ok(Self { rules: recorded.replay.game().clone(), recorded: Some(recorded) });
        }
        let mut config = Config::default();
        (config.size, config.episode_steps, config.random_seed) = (numbers.size, numbers.steps, numbers.map);
        (config.starting_halite, config.max_cell_halite) = (numbers.starting_halite, numbers.max_cell_halite);
        (config.spawn_cost, config.convert_cost) = (numbers.spawn_cost, numbers.convert_cost);
        (config.move_cost, config.collect_rate, config.regen_rate) =
            (numbers.move_cost, numbers.collect_rate, numbers.regen_rate);
        Ok(Self { rules: Halite::new(config, numbers.player_count).map_err(Error::input)?, recorded: None })
    }

    fn rules(&self) -> &Halite {
        &self.rules
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard::<Self>().add::<show::Show>().add::<record::CheckReplay>().add::<report::Report>();
        verbs.add::<oracle::Oracle>().add::<kaggle::Serve>().add::<kaggle::Package>();
        verbs.example("solve", "--players 2 --size 2 --steps 2").example("tune", "--games 400 --out weights.txt");
    }

    fn add_players(players: &mut Players<Self>) {
        players::add(players);
        kaggle::seat::add_player(players);
    }

    fn position_for_programs(rules: &Halite, view: &State) -> Option<String> {
        Some(search_core_halite::kaggle::turn_json(rules, view))
    }

    fn read_position(&self, text: &str) -> Result<State, search_core::ParseError> {
        kaggle::seat::read_position(&self.rules, text)
    }

    fn start(&self) -> State {
        self.recorded.as_ref().map_or_else(|| self.rules.start(), |recorded| recorded.start.clone())
    }

    fn seeded_start(&self, seed: u64) -> State {
        if self.recorded.is_some() {
            self.start()
        } else {
            self.rules.map(self.rules.config().random_seed.unwrap_or(seed))
        }
    }

    /// The maps make the rounds of a match differ.
    fn random_plies(&self) -> u32 {
        0
    }

    fn compact_diagram(&self, state: &State) -> Option<String> {
        let (plain, next) = (Overlay::default(), self.units_to_order(state).into_iter().next());
        let (board, legend) =
            (diagram::draw(state, &plain, Layout::Narrow, false), Layout::Narrow.legend(&plain, false));
        Some(format!("{board}{}\n{legend}", next.map(|(unit, _)| format!("\nnext order: {unit}")).unwrap_or_default()))
    }

    fn legend(&self) -> Option<String> {
        Some(Layout::Wide.legend(&Overlay::default(), false))
    }

    fn describe(&self, state: &State, fields: &mut serde_json::Map<String, serde_json::Value>) {
        fields.extend(show::describe(state).map(|(name, value)| (name.to_string(), value)));
    }

    fn amounts(&self, end: &State) -> Option<(&'static str, Vec<f64>)> {
        Some(("banked", end.fleets().iter().map(Fleet::bank).collect()))
    }

    fn units_to_order(&self, state: &State) -> Vec<(String, serde_json::Map<String, serde_json::Value>)> {
        show::units_to_order(&self.rules, state)
    }

    fn svg(&self, state: &State) -> Option<String> {
        Some(picture::draw(&self.rules, state, None, &Overlay::default()))
    }

    fn write_record(&self, record: &Record<Halite>) -> Result<(&'static str, Vec<u8>)> {
        let mut json = Vec::new();
        saving::write(&self.rules, record, &mut json).map(|()| ("json", json))
    }

    fn save_record(&self, record: &Record<Halite>, stem: &Path) -> Result<PathBuf> {
        let path = stem.with_extension("json");
        saving::save(&self.rules, record, &path).map(|()| path)
    }

    fn read_record(&self, path: &Path, record: &mut Record<Halite>) -> Result {
        saving::read(&self.rules, path, record)
    }

    fn check_saving(&self, opening: &Record<Halite>, max_plies: usize) -> Result {
        saving::check(&self.rules, &opening.start, max_plies)
    }
}
