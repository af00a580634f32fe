//! Takes the place of `src/games.rs` in a copy of the template: a game of three players and a die, with no board.

use std::ops::ControlFlow;

use search_core::{ArrayVec, Identity, Mcts, Notation, Player, Rules};

use crate::Game;
use crate::session::GameSession;

pub(crate) const GAMES: &[Game] = &[Game {
    title: "Race to 20",
    help: "Choose a die of 2, 4 or 6 sides, and add its roll to the total. Whoever makes 20 or more wins.",
    open: || Ok(Box::new(GameSession::new(Race, Mcts::new(Race, 1 << 20)?))),
}];

struct Race;

impl Rules for Race {
    /// The total, the seat to move, and the sides of the die that it has chosen.
    type State = (u8, u8, Option<u8>);
    type Move = u8;
    type List<T> = ArrayVec<T, 6>;

    fn start(&self) -> Self::State {
        (0, 0, None)
    }
    fn turn(&self, &(total, seat, die): &Self::State) -> Option<Player> {
        (total < 20).then_some(if die.is_some() { Player::CHANCE } else { Player::new(seat) })
    }
    fn each_move(&self, &(total, _, die): &Self::State, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        (1..=die.unwrap_or(6)).filter(|side| total < 20 && (die.is_some() || side % 2 == 0)).try_for_each(visit)
    }
    fn play(&self, (total, seat, die): &mut Self::State, mv: u8) {
        match die.take() {
            Some(_) => (*total, *seat) = (*total + mv, (*seat + 1) % 3),
            None => *die = Some(mv),
        }
    }
    fn payoff(&self, &(_, seat, _): &Self::State, who: Player) -> i32 {
        if (who.index() + 1) % 3 == usize::from(seat) { 1 } else { -1 }
    }
    fn players(&self) -> u8 {
        3
    }
    fn has_chance(&self) -> bool {
        true
    }
}

impl Notation for Race {
    fn identity(&self) -> Identity {
        Identity::new("race")
    }
    fn move_text(&self, mv: u8) -> String {
        mv.to_string()
    }
    fn diagram(&self, (total, ..): &Self::State) -> String {
        format!("<b>{total}</b> of 20")
    }
}
