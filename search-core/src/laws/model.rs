//! Agreement between a game and its reference model.

use alloc::format;
use alloc::string::{String, ToString};

use super::require;
use crate::chance::{possible_moves, total_weight};
use crate::{Player, Rules};

pub(super) fn agrees_with<R: Rules, M: Rules<Move = R::Move>>(
    model: M,
    start: M::State,
) -> impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> {
    let mut model_state = start.clone();
    move |rules, line, state| {
        match line.last() {
            Some(&mv) => model.play(&mut model_state, mv),
            None => model_state = start.clone(),
        }
        let (seats, expected_seats) = (rules.players(), model.players());
        require!(seats == expected_seats, "there are {seats} seats, but {expected_seats} in the model");
        let (turn, expected_turn) = (rules.turn(state), model.turn(&model_state));
        require!(turn == expected_turn, "the turn is {turn:?}, but {expected_turn:?} in the model");
        let (moves, expected) = (possible_moves(rules, state), possible_moves(&model, &model_state));
        for &mv in moves.iter() {
            require!(expected.contains(&mv), "{mv:?} is not a move in the model");
            require!(rules.move_number(mv) == model.move_number(mv), "{mv:?} has another number in the model");
        }
        for mv in expected {
            require!(moves.contains(&mv), "the model's move {mv:?} is missing");
        }
        if turn == Some(Player::CHANCE) {
            let total = total_weight(rules, state).map_err(|error| error.to_string())?;
            let expected_total =
                total_weight(&model, &model_state).map_err(|error| format!("in the model, {error}"))?;
            for mv in moves {
                let (weight, expected) = (rules.chance_weight(state, mv), model.chance_weight(&model_state, mv));
                require!(
                    u64::from(weight) * u64::from(expected_total) == u64::from(expected) * u64::from(total),
                    "{mv:?} happens {weight} times in {total}, but {expected} in {expected_total} in the model"
                );
            }
        }
        for who in (0..seats).map(Player::new).filter(|_| turn.is_none()) {
            let (payoff, expected) = (rules.payoff(state, who), model.payoff(&model_state, who));
            require!(payoff == expected, "{who} gets {payoff}, but {expected} in the model");
        }
        Ok(())
    }
}
