//! The Halite players, which plan a whole round at once and then give its orders one at a time.

use search_core::alphabeta::Weight;
use search_core_halite::bot::{self, Bot, Skills};
use search_core_halite::{AgentPlayer, Greedy, Miner};

use super::HaliteGame;
use arena::{Error, Players, Result, Settings};

/// The setting that switches each skill on or off.
const SWITCHES: [(&str, Skills); 11] = [
    ("harass", Skills::HARASS),
    ("patrol", Skills::PATROL),
    ("herd", Skills::HERD),
    ("guard", Skills::GUARD),
    ("farm", Skills::FARM),
    ("expand", Skills::EXPAND),
    ("evade", Skills::EVADE),
    ("route", Skills::ROUTE),
    ("payback", Skills::PAYBACK),
    ("give_up", Skills::GIVE_UP),
    ("return", Skills::RETURN),
];

/// The bot's numbers are given in per cent of their defaults, and `tune` tries this much either way.
const TUNING_STEP: i32 = 20;

pub(super) fn add(players: &mut Players<HaliteGame>) {
    let about = "farms, hunts and holds ground; harass, patrol, herd, guard, farm, expand, evade, payback or \
                 return =off; route or give_up =on; weights=FILE";
    players
        .add_search("greedy", "looks only at neighbouring cells", |game, _| {
            Ok(AgentPlayer::new(game.rules.clone(), Greedy::default))
        })
        .add_search("miner", "goes for the most halite per turn", |game, _| {
            Ok(AgentPlayer::new(game.rules.clone(), Miner::default))
        })
        .add_search("bot", about, |game, settings| {
            let settings = bot_settings(settings)?;
            Ok(AgentPlayer::new(game.rules.clone(), move || Bot::new(settings.clone())))
        })
        .prefer("bot");
}

fn bot_settings(given: &mut Settings) -> Result<bot::Settings> {
    let mut settings = bot::Settings::default();
    for (key, skill) in SWITCHES {
        settings = match given.switch(key)? {
            Some(true) => settings.with(skill),
            Some(false) => settings.without(skill),
            None => settings,
        };
    }
    let defaults: Vec<Weight> = settings.numbers().map(|number| Weight::new(number.name, 100, TUNING_STEP)).collect();
    for (number, percent) in settings.numbers().zip(given.weights(&defaults)?) {
        // A tuner may step below zero, where no number has a meaning.
        settings.set(number.name, number.value * (percent.value().max(0) as f32 / 100.0)).map_err(Error::input)?;
    }
    Ok(settings)
}
