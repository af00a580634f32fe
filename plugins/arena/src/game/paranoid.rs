//! One seat of a hosted game against all the others, for `solve --paranoid` and its certificates.

use search_core::{Paranoid, ParseError, Player};

use super::{Game, StateOf};
use crate::{Error, Result};

pub(crate) struct ParanoidGame<G: Game> {
    game: G,
    rules: Paranoid<G::Rules>,
}

impl<G: Game> ParanoidGame<G> {
    pub(crate) fn of(game: G, seat: Player) -> Result<Self> {
        Ok(Self { rules: Paranoid::new(game.rules().clone(), seat).map_err(Error::input)?, game })
    }
}

impl<G: Game> Game for ParanoidGame<G> {
    type Rules = Paranoid<G::Rules>;
    type Options = G::Options;

    fn name() -> String {
        G::name()
    }

    fn about() -> String {
        G::about()
    }

    fn new(options: G::Options) -> Result<Self> {
        Self::of(G::new(options)?, Player::FIRST)
    }

    fn rules(&self) -> &Self::Rules {
        &self.rules
    }

    fn start(&self) -> StateOf<G> {
        self.game.start()
    }

    fn refuse_ambiguous(&self, line: &str) -> Result {
        self.game.refuse_ambiguous(line)
    }

    fn read_position(&self, text: &str) -> Result<StateOf<G>, ParseError> {
        self.game.read_position(text)
    }

    fn rules_for_files(&self) -> Self::Rules {
        Paranoid::new(self.game.rules_for_files(), self.rules.seat()).expect("notation does not change the seats")
    }
}
