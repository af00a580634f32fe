//! The verbs that every game gets.
//!
//! A verb is compiled once for each game, so its flags, control flow and printing are kept in code that names no
//! game, and reaches one through closures or a trait object.

mod analyse;
mod best;
mod book;
mod check;
mod matches;
mod perft;
mod play;
mod show;
mod solve;
mod top;
mod tune;

use search_core::{Notation, Player};

pub use self::show::position_json;
use crate::protocol::Server;
use crate::{Game, Verbs};

impl Verbs {
    /// Adds the verbs that work on any game: `perft`, `solve`, `check`, `best`, `show`, `play`, `match`, `tune` and,
    /// unless the game has its own, `analyse`, `book` and `engine`.
    pub fn standard<G: Game>(&mut self) -> &mut Self {
        self.standard_without_tune::<G>().add::<tune::Tune<G>>()
    }

    /// Adds the [standard](Self::standard) verbs except `tune`, for a game whose players have no weights.
    pub fn standard_without_tune<G: Game>(&mut self) -> &mut Self {
        self.add::<perft::Perft<G>>()
            .add::<solve::Solve<G>>()
            .add::<check::Check<G>>()
            .add_if_absent::<book::MakeBook<G>>()
            .add::<best::Best<G>>()
            .add_if_absent::<analyse::Analyse<G>>()
            .add::<show::Show<G>>()
            .add::<play::Play<G>>()
            .add::<matches::Match<G>>()
            .add_if_absent::<Server<G>>()
    }
}

/// A game names only its players, and may index an array by them.
fn mover_name(rules: &impl Notation, mover: Player) -> String {
    if mover == Player::CHANCE { mover.to_string() } else { rules.player_name(mover) }
}

/// Whose turn it is, or how the game ended.
pub(crate) fn status<R: Notation>(rules: &R, state: &R::State) -> String {
    if let Some(mover) = rules.turn(state) {
        return format!("{} to move", mover_name(rules, mover));
    }
    final_status(&|who| (rules.player_name(who), rules.payoff(state, who)), rules.players())
}

fn final_status(name_and_payoff: &dyn Fn(Player) -> (String, i32), seats: u8) -> String {
    let payoffs: Vec<_> = (0..seats).map(Player::new).map(name_and_payoff).collect();
    match &payoffs[..] {
        [(_, 0), (_, 0)] => "The game is a draw".into(),
        [(winner, 1), (_, -1)] | [(_, -1), (winner, 1)] => format!("{winner} wins"),
        _ => {
            let scores: Vec<_> = payoffs.iter().map(|(name, payoff)| format!("{name} {payoff}")).collect();
            format!("The game is over: {}", scores.join(", "))
        }
    }
}
