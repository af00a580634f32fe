//! What each of several changes to the Halite bot is worth, from one series of four-player games.
//!
//! It is a randomised factorial experiment. In every game each change is made for two seats, drawn afresh for each
//! change, so every game compares every change with its absence on the same map.

use std::process::ExitCode;

use benches::Estimate;
use search_core::{Player, Random};
use search_core_halite::bot::{Bot, Settings, Skills};
use search_core_halite::{Action, Agent, Direction, Halite, Order, State};

const USAGE: &str = "\
usage: halite_skills GAMES SEED [ram] CHANGE...
  CHANGE  SKILL=off, SKILL=on, or NUMBER=PER_CENT of its default, as in herd=off caution=150
  ram     every bot also rams a rival's shipyard whenever no empty ship can defend it";

/// The ways to choose two seats of four, as sets of bits.
const PAIRS: [u32; 6] = [0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100];

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if let Err(error) = run(&words) {
        eprintln!("error: {error}\n{USAGE}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn run(words: &[String]) -> Result<(), String> {
    let [games, seed, changes @ ..] = words else { return Err("expected the games and a seed".into()) };
    let number = |text: &str| text.parse::<u64>().map_err(|_| format!("`{text}` is not a whole number"));
    let (games, mut random) = (number(games)?, Random::new(number(seed)?));
    let (rams, changes) = (changes.iter().any(|word| word == "ram"), changes.iter().filter(|&word| word != "ram"));
    let changes: Vec<&String> = changes.collect();
    changes.iter().try_fold(Settings::default(), |settings, change| apply(settings, change))?;
    if games < 2 || changes.is_empty() {
        return Err("expected two or more games, and a change".into());
    }

    // For each change and game, what the seats with it gained over the others, in places and in per cent.
    let mut effects = vec![Vec::new(); changes.len()];
    for _ in 0..games {
        let pairs: Vec<u32> = changes.iter().map(|_| PAIRS[random.below(6) as usize]).collect();
        let bot = |seat: usize| {
            let mut made = changes.iter().zip(&pairs).filter(|&(_, pair)| pair >> seat & 1 == 1);
            made.try_fold(Settings::default(), |settings, (change, _)| apply(settings, change)).map(Bot::new)
        };
        let rewards = play((0..4).map(bot).collect::<Result<_, _>>()?, random.bits(), rams);
        let beaten =
            |reward: f64| rewards.iter().map(|other| f64::from(reward.total_cmp(other) as i8)).sum::<f64>() / 2.0;
        let mean = rewards.iter().map(|reward| reward.max(0.0)).sum::<f64>().max(1.0) / 4.0;
        for (effects, pair) in effects.iter_mut().zip(pairs) {
            let contrast = |value: &dyn Fn(f64) -> f64| -> f64 {
                (0..4).map(|seat| value(rewards[seat]) * if pair >> seat & 1 == 1 { 0.5 } else { -0.5 }).sum()
            };
            effects.push([contrast(&beaten), contrast(&|reward| 100.0 * reward.max(0.0) / mean)]);
        }
    }
    println!(
        "{games} games; each gain has its standard error\nchange\tplaces gained\treward gained, % of the game's mean"
    );
    for (change, effects) in changes.iter().zip(effects) {
        let [places, reward] = [0, 1].map(|kind| Estimate::of_ratio(effects.iter().map(|effect| (effect[kind], 1.0))));
        println!("{change}\t{places:.2}\t{reward:.1}");
    }
    Ok(())
}

fn apply(mut settings: Settings, change: &str) -> Result<Settings, String> {
    let (name, value) = change.split_once('=').ok_or_else(|| format!("`{change}` has no `=`"))?;
    if let Some(skill) = Skills::from_name(&name.to_uppercase()) {
        return match (value, Settings::default().skills().contains(skill)) {
            ("off", true) => Ok(settings.without(skill)),
            ("on", false) => Ok(settings.with(skill)),
            (_, true) => Err(format!("`{change}`: expected `off`, as it is on by default")),
            (_, false) => Err(format!("`{change}`: expected `on`, as it is off by default")),
        };
    }
    // For an unknown name, `set` lists the known ones.
    let default = Settings::default().numbers().find(|number| number.name == name).map_or(0.0, |number| number.value);
    settings.set(name, default).map_err(|error| error.to_string())?;
    let per_cent: f32 = value.parse().map_err(|_| format!("`{change}`: expected a number after `=`"))?;
    settings.set(name, default * per_cent / 100.0).map_err(|error| error.to_string())?;
    Ok(settings)
}

/// The rewards of a game on the map of `seed`.
fn play(mut bots: Vec<Bot>, seed: u64, rams: bool) -> Vec<f64> {
    let game = Halite::default();
    let mut state = game.map(seed);
    while !state.is_over() {
        let act = |(player, bot): (Player, &mut Bot)| {
            let mut action = bot.act(&game, &state, player);
            if rams {
                ram(&state, player, &mut action);
            }
            action
        };
        let actions: Vec<Action> = state.players().zip(&mut bots).map(act).collect();
        game.step(&mut state, &actions);
    }
    state.fleets().iter().map(|fleet| fleet.reward().unwrap_or(f64::MIN)).collect()
}

/// Sends an empty ship onto each undefended shipyard that one is beside. The bot itself rams only at the very end, so
/// without this its guards meet no attacker.
fn ram(state: &State, player: Player, action: &mut Action) {
    let torus = state.torus();
    for yard in state.yards().filter(|yard| yard.owner != player) {
        let beside = |owner| {
            state.fleet(owner).ships().iter().find(|ship| ship.cargo == 0.0 && torus.distance(ship.at, yard.at) <= 1)
        };
        if let (Some(ship), None) = (beside(player), beside(yard.owner)) {
            let way = Direction::ALL.into_iter().find(|&way| torus.neighbour(ship.at, way) == yard.at);
            action.give(ship.id, Order::from(way));
        }
    }
}
