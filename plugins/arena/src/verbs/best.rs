//! `best`: choose one move.

use std::io::Write;
use std::time::Duration;

use search_core::{Notation, Rules};
use serde_json::json;

use crate::options::{Limits, Memory, Setup};
use crate::{Game, Result, Verb, Watch};

#[derive(clap::Args)]
pub(super) struct Best<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    memory: Memory,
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
        let mut engine = game.engine(self.memory.bytes())?;
        let watch = Watch::new("thinking");
        let budget = self.limits.or_time(Duration::from_secs(1)).apply(watch.budget());
        let chosen = rules.turn(&state).and_then(|mover| engine.choose(&rules.view(&state, mover), &budget));
        let ending = watch.finish();
        match chosen.map(|mv| rules.move_text(mv)) {
            text if self.json => writeln!(out, "{}", json!({ "move": text }))?,
            text => writeln!(out, "{}", text.as_deref().unwrap_or("-"))?,
        }
        ending
    }
}
