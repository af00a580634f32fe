//! Freckers on the command line.

mod engine;
mod log;
mod package;
mod path;
mod picture;

use search_core::bitboard::Bitboard;
use search_core_freckers::reference::{PlainEvaluator, PlainFreckers};
use search_core_freckers::{Colour, Freckers, FreckersEvaluator, State};
use serde_json::json;

use arena::picture::{Picture, Scene};
use arena::{AlphaBetaEngine, EngineAdapter, Game, History, MinimaxEngine, Players, Result, Settings, Verbs};

const ADAPTER: &str = include_str!("../../../python/adapters/freckers_seat.py");

pub(super) struct FreckersGame(Freckers);

#[derive(clap::Args)]
pub(super) struct Options {
    /// Play the variant in which a chain of jumps may not touch down on water
    #[arg(long)]
    pads_only: bool,
}

impl Options {
    fn rules(&self) -> Freckers {
        if self.pads_only { Freckers::pads_only() } else { Freckers::new() }
    }
}

fn evaluator(settings: &mut Settings) -> FreckersEvaluator {
    if settings.take_keyword("weights", "published") {
        FreckersEvaluator::published()
    } else {
        FreckersEvaluator::default()
    }
}

impl Game for FreckersGame {
    type Rules = Freckers;
    type Options = Options;

    const HAS_PARANOID: bool = false;

    fn name() -> String {
        "freckers".into()
    }

    fn about() -> String {
        "A race of frogs across lily pads. A position is `ROWS SIDE TURNS`, or the moves played: 0-1:1-1 grow".into()
    }

    fn new(options: Options) -> Result<Self> {
        Ok(Self(options.rules()))
    }

    fn rules(&self) -> &Freckers {
        &self.0
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard::<Self>();
        verbs.add::<path::Path>().add::<engine::Serve>().add::<package::Package>();
    }

    /// `minimax` runs on the array model, as a first attempt at the game would.
    fn add_players(players: &mut Players<Self>) {
        players.searching(
            |game, settings| {
                let rules = if game.0.is_pads_only() { PlainFreckers::pads_only() } else { PlainFreckers::new() };
                let engine = MinimaxEngine::new(rules, PlainEvaluator(evaluator(settings)), settings)?;
                Ok(Box::new(EngineAdapter::<Freckers, PlainFreckers, _>::new(engine, |position| position.into())))
            },
            |game, settings| Ok(Box::new(AlphaBetaEngine::new(game.0, evaluator(settings), settings)?)),
        );
        let about = "an Agent for the course's referee; agent=PACKAGE, interpreter=python3 and timeout=60s";
        players.add("python", about, |game, settings| super::python::player(game, settings, ADAPTER));
    }

    fn random_plies(&self) -> u32 {
        6
    }

    fn parse_record(&self, text: &str, step: Option<usize>) -> Option<Result<History<Freckers>>> {
        log::read(&self.0, text, step).transpose()
    }

    fn describe(&self, position: &State, fields: &mut serde_json::Map<String, serde_json::Value>) {
        let (red, blue) = (position.frogs(Colour::Red), position.frogs(Colour::Blue));
        for (name, cells) in [("red", red), ("blue", blue), ("pads", position.pads())] {
            fields.insert(name.into(), cells.ones().map(|cell| json!([cell / 8, cell % 8])).collect());
        }
        fields.insert("turns".into(), json!(position.turns()));
    }

    fn picture(&self, scene: &Scene<'_, Freckers>) -> Option<Picture> {
        Some(picture::draw(&self.0, scene))
    }
}
