//! The rolls of a game with chance.

use search_core::hash::hash_of;
use search_core::{Notation, ParseError, Player, Random, Rules, Stop, chance};

use crate::{Error, Result};

/// Where a game that can repeat is cut off. Each roll is a ply too, and bad luck makes games long.
pub(crate) const PLY_CAP_WITH_CHANCE: usize = 10_000;

/// Draws the outcomes of one game.
///
/// A roll depends only on the seed, the seat that moved last, how many turns that seat has had, and how many rolls this
/// turn has had. So two games with one seed give each seat the same dice turn by turn, even after one player has rolled
/// more often than the other.
pub(crate) struct Luck {
    seed: u64,
    last_mover: Option<Player>,
    /// By seat. A turn is a run of moves with no other player's between them.
    turns: Vec<u64>,
    rolls_in_turn: u64,
}

impl Luck {
    /// The luck that is left after `moves` from `start`.
    pub(crate) fn after<R: Rules>(rules: &R, seed: u64, start: &R::State, moves: &[R::Move]) -> Self {
        let mut luck = Self { seed, last_mover: None, turns: vec![0; rules.players().into()], rolls_in_turn: 0 };
        if rules.has_chance() {
            let mut state = start.clone();
            for &mv in moves {
                rules.turn(&state).into_iter().for_each(|mover| luck.note_move(mover));
                rules.play(&mut state, mv);
            }
        }
        luck
    }

    /// Counts a move that has been played, chance's own included.
    pub(crate) fn note_move(&mut self, mover: Player) {
        if mover == Player::CHANCE {
            self.rolls_in_turn += 1;
        } else if self.last_mover.replace(mover) != Some(mover) {
            self.turns[mover.index()] += 1;
            self.rolls_in_turn = 0;
        }
    }

    /// The next outcome, for `state`, which is chance's.
    pub(crate) fn roll<R: Rules>(&self, rules: &R, state: &R::State) -> Result<R::Move> {
        if !rules.has_chance() {
            return Err(Error::input("the rules give the turn to chance, but their `has_chance` is false"));
        }
        chance::sample(rules, state, &mut self.random()).map_err(|odds| Error::at("the rules are at fault", odds))
    }

    fn random(&self) -> Random {
        let turn = self.last_mover.map(|mover| (mover, self.turns[mover.index()]));
        Random::new(hash_of(&(self.seed, "luck", turn, self.rolls_in_turn)))
    }
}

/// [`Notation::parse_move`], which also refuses an outcome of weight 0, as a game's own may not.
pub(crate) fn parse_possible_move<R: Notation>(rules: &R, state: &R::State, text: &str) -> Result<R::Move, ParseError> {
    match rules.parse_move(state, text)? {
        mv if chance::is_impossible(rules, state, mv) => {
            Err(ParseError::new(format_args!("{} cannot happen here", ParseError::quote(text))))
        }
        mv => Ok(mv),
    }
}

/// Fails if a search has refused the game. Its move would be no more than the first that is legal.
pub(crate) fn check_supported(stop: Option<Stop>) -> Result {
    match stop {
        Some(stop @ Stop::Unsupported) => Err(Error::input(format_args!("{stop}; `Laws` finds faults in the rules"))),
        _ => Ok(()),
    }
}
