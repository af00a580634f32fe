//! `best`: choose one move.

use std::cell::RefCell;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use search_core::{Notation, Rules};
use serde_json::{Map, Value, json};

use crate::options::{Limits, Memory, Setup, parse_threads};
use crate::players::{Contestant, Course, Defaults, Spec};
use crate::{Facts, Game, Players, Result, Verb, Watch, note};

#[derive(clap::Args)]
pub(super) struct Best<G: Game> {
    #[arg(default_value = "engine", help = Players::<G>::help("Who chooses"))]
    player: Spec,
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    memory: Memory,
    /// Threads to search on
    #[arg(long, default_value = "1", value_parser = parse_threads)]
    threads: NonZeroUsize,
    /// Seeds a player that uses chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl<G: Game> Verb for Best<G> {
    const NAME: &'static str = "best";
    const ABOUT: &'static str = "Choose a move, in one second unless given another limit";
    const EXAMPLE: &'static str = "--time 200ms";

    fn run(self, out: &mut dyn Write) -> Result {
        let (game, state) = self.setup.open()?;
        let rules = game.rules();
        let limits = self.limits.or_time(Duration::from_secs(1));
        let defaults = Defaults { limits, memory: self.memory.bytes(), threads: self.threads };
        let mut player = Contestant::ready(&game, &self.player, defaults, self.seed)?;

        let watch = Watch::new("thinking");
        let fields = RefCell::new(Map::new());
        let listener = |facts: Facts<'_>| {
            watch.suspend(|| note(facts.iter().map(describe).collect::<Vec<_>>().join("  ")));
            fields.replace(facts.iter().map(|(name, value)| (name.to_string(), value.clone())).collect());
        };
        let course = Course { start: &state, moves: &[], state: &state };
        let chosen = match rules.turn(&state) {
            Some(_) => player.choose(rules, &course, watch.budget(), Some(&listener))?,
            None => None,
        };
        let (text, mut fields) = (chosen.map(|mv| rules.move_text(mv)), fields.take());
        let ending = watch.finish();
        if self.json {
            fields.insert("move".into(), json!(text));
            writeln!(out, "{}", json!(fields))?;
        } else {
            writeln!(out, "{}", text.as_deref().unwrap_or("-"))?;
        }
        ending
    }
}

fn describe((name, value): &(&str, Value)) -> String {
    fn plain(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
            other => other.to_string(),
        }
    }
    format!("{} {}", name.replace('_', " "), plain(value))
}
