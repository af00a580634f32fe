//! Onitama on the command line.

mod cards;
mod deck;
mod entries;
mod picture;
mod probe;
mod saved;
mod tablebase;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use search_core::solve::{Solve, Solver};
use search_core::{Notation, ParseError, Probe, Rules};
use search_core_onitama::{BLUE, Onitama, OnitamaEvaluator, RED, State};
use serde_json::json;

use self::cards::{Cards, Dealer};
use self::saved::SavedTablebase;
use arena::picture::{Picture, Scene};
use arena::{
    AlphaBetaEngine, Engine, Game, MctsEngine, MinimaxEngine, Players, Result, Settings, TablebaseEngine,
    TablebaseSolver, Verbs,
};

pub(super) struct OnitamaGame {
    rules: Onitama,
    dealer: Dealer,
    announced: Once,
    tablebase: Option<Arc<SavedTablebase>>,
}

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    cards: Cards,
    /// Consult the endgame tablebase in this folder; its cards are then the default ones
    #[arg(long = "table", value_name = "DIR")]
    tablebase: Option<PathBuf>,
}

impl Game for OnitamaGame {
    type Rules = Onitama;
    type Options = Options;

    const HAS_PARANOID: bool = false;

    fn name() -> String {
        "onitama".into()
    }

    fn about() -> String {
        "Onitama. A position is like: bbBbb/...../...../...../rrRrr r ox,boar horse,elephant crab".into()
    }

    fn new(options: Options) -> Result<Self> {
        let Options { cards, tablebase } = options;
        let (tablebase, dealer) = match tablebase {
            Some(path) => saved::open(&path, &cards).map(|(tablebase, dealer)| (Some(Arc::new(tablebase)), dealer))?,
            None => (None, cards.dealer(cards.deck()?, None)?),
        };
        Ok(Self { rules: dealer.game(), dealer, announced: Once::new(), tablebase })
    }

    fn rules(&self) -> &Onitama {
        &self.rules
    }

    fn start(&self) -> State {
        self.announced.call_once(|| self.dealer.announce());
        self.rules.start()
    }

    fn seeded_start(&self, seed: u64) -> State {
        self.dealer.game_of_round(seed).map_or_else(|| self.start(), |game| game.start())
    }

    /// A file has its position with the cards, so its game need not change with each deal.
    fn rules_for_files(&self) -> Onitama {
        self.dealer.undealt.clone()
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard::<Self>().add::<tablebase::Tablebase>().add::<probe::Probe>();
    }

    fn add_players(players: &mut Players<Self>) {
        let evaluator = OnitamaEvaluator::default;
        players.searching(
            move |game, settings| Ok(Box::new(MinimaxEngine::new(game.rules.clone(), evaluator(), settings)?)),
            move |game, settings| {
                let engine = AlphaBetaEngine::new(game.rules.clone(), evaluator(), settings)?;
                Ok(Box::new(engine.with_tablebase(game.tablebase.clone())?))
            },
        );
    }

    fn mcts(&self, settings: &mut Settings) -> Result<Box<dyn Engine<Onitama>>> {
        Ok(Box::new(MctsEngine::new(&self.rules, settings)?.with_tablebase(self.tablebase.clone())?))
    }

    fn read_position(&self, text: &str) -> Result<State, ParseError> {
        let state = self.rules.parse_position(text)?;
        let expect_cards = |tablebase: &Arc<SavedTablebase>| saved::expect_cards(tablebase.game(), &self.rules, &state);
        self.tablebase.iter().try_for_each(expect_cards).map(|()| state)
    }

    fn solver(&self, memory: usize) -> Result<Box<dyn Solve<Onitama>>> {
        let search = Solver::new(self.rules.clone(), memory)?.with_tablebase(self.tablebase.clone())?;
        Ok(Box::new(TablebaseSolver::new(Box::new(search.with_threads(NonZeroUsize::MIN)?), self.tablebase.clone())?))
    }

    fn check_solver(&self) -> Result {
        Probe::<Onitama>::fault(&self.tablebase).map_or(Ok(()), |fault| Err(fault.into()))
    }

    fn assist(&self, search: Box<dyn Engine<Onitama>>) -> Box<dyn Engine<Onitama>> {
        match &self.tablebase {
            Some(tablebase) => Box::new(TablebaseEngine::new(self.rules.clone(), search, tablebase.clone())),
            None => search,
        }
    }

    fn picture(&self, scene: &Scene<'_, Onitama>) -> Option<Picture> {
        Some(picture::draw(&self.rules, scene))
    }

    fn describe(&self, state: &State, fields: &mut serde_json::Map<String, serde_json::Value>) {
        let name = |card: search_core_onitama::CardId| self.rules.deck().cards()[card.index()].name();
        let (red, blue) = (state.hand(RED).map(name), state.hand(BLUE).map(name));
        fields.insert("cards".into(), json!({ "red": red, "blue": blue, "spare": name(state.spare()) }));
    }
}
