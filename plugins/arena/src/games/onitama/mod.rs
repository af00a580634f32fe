//! Onitama on the command line.

mod cards;

use search_core_onitama::{BLUE, Onitama, RED, State};
use serde_json::json;

use self::cards::Cards;
use crate::{Game, Result};

pub(super) struct OnitamaGame {
    rules: Onitama,
}

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    cards: Cards,
}

impl Game for OnitamaGame {
    type Rules = Onitama;
    type Options = Options;

    fn name() -> String {
        "onitama".into()
    }

    fn about() -> String {
        "Onitama. A position is like: bbBbb/...../...../...../rrRrr r ox,boar horse,elephant crab".into()
    }

    fn new(options: Options) -> Result<Self> {
        Ok(Self { rules: options.cards.usual_game()? })
    }

    fn rules(&self) -> &Onitama {
        &self.rules
    }

    fn describe(&self, state: &State, fields: &mut serde_json::Map<String, serde_json::Value>) {
        let name = |card: search_core_onitama::CardId| self.rules.deck().cards()[card.index()].name();
        let (red, blue) = (state.hand(RED).map(name), state.hand(BLUE).map(name));
        fields.insert("cards".into(), json!({ "red": red, "blue": blue, "spare": name(state.spare()) }));
    }
}
