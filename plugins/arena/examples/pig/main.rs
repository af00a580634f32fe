//! The dice game Pig as a plugin, which `docs/chance.md` explains: `cargo run -p arena --example pig -- play`.

mod evaluate;
mod guide;
mod notation;
mod rules;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use arena::{Arena, Engine, Game, MctsEngine, Players, Settings, clap};
use search_core::Mcts;

use crate::evaluate::PigEvaluator;
use crate::rules::{MAX_GOAL, Pig};

#[derive(clap::Args)]
struct Options {
    /// The points that win
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_GOAL)))]
    goal: u8,
}

impl Game for Pig {
    type Rules = Self;
    type Options = Options;

    const HAS_PARANOID: bool = false;

    fn name() -> String {
        "pig".into()
    }

    fn about() -> String {
        "Roll a die for points, and bank them before a 1 takes them".into()
    }

    fn new(Options { goal }: Options) -> arena::Result<Self> {
        Ok(Self { goal })
    }

    fn rules(&self) -> &Self {
        self
    }

    fn mcts(&self, settings: &mut Settings) -> arena::Result<Box<dyn Engine<Self>>> {
        let guided = |memory| Mcts::with_guide(*self, PigEvaluator::default(), memory);
        Ok(Box::new(MctsEngine::guided(guided, Clone::clone, settings)?))
    }

    fn add_players(players: &mut Players<Self>) {
        players.evaluating::<PigEvaluator>();
        players.add("unguided", "mcts that knows only the rules", |pig, settings| {
            Ok(Box::new(MctsEngine::new(pig, settings)?))
        });
    }
}

fn main() -> ExitCode {
    Arena::new("pig").game::<Pig>().run()
}
