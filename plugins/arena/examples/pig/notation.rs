//! Pig as text.

use search_core::{Identity, Notation, Player};

use crate::rules::{Move, Pig, State};

impl Notation for Pig {
    fn identity(&self) -> Identity {
        Identity::new("pig").with_parameters(format!("goal={}", self.goal))
    }

    fn move_text(&self, mv: Move) -> String {
        match mv {
            Move::Roll => "roll".into(),
            Move::Hold => "hold".into(),
            Move::Face(pips) => pips.to_string(),
        }
    }

    fn diagram(&self, state: &State) -> String {
        let row = |who| match who == state.mover {
            true => format!("{who}: {} of {}, and {} at stake", state.banked[0], self.goal, state.at_stake),
            false => format!("{who}: {} of {}", state.banked[1], self.goal),
        };
        [Player::FIRST, Player::SECOND].map(row).join("\n")
    }
}
