//! The laws of `Rules`.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::require;
use crate::chance::{is_impossible, total_weight};
use crate::hash::{Set, hash_of};
use crate::{List, Player, Rules};

pub(super) fn basics<R: Rules>() -> impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> {
    let mut earlier = Set::default();
    move |rules, line, state| {
        if line.is_empty() {
            earlier.clear();
        }
        let is_new = earlier.insert(state.clone());
        require!(is_new || rules.can_repeat(), "a position recurs, but `can_repeat` is false");
        require!(rules.hash(state) == rules.recomputed_hash(state), "the incremental hash differs from the recomputed");
        let moves = listed_moves(rules, state)?;
        turn_and_payoffs(rules, state, &moves)?;
        let (impossible, possible): (Vec<_>, Vec<_>) = moves.iter().partition(|&&mv| is_impossible(rules, state, mv));
        for &mv in &possible {
            playing(rules, state, mv)?;
        }
        for mv in impossible {
            require!(rules.try_play(&mut state.clone(), mv).is_err(), "`try_play` accepts {mv:?}, whose weight is 0");
        }
        known_positions(rules, state, &possible)?;
        for &mv in line.iter().rev().take(8).filter(|mv| !moves.contains(mv)) {
            require!(!rules.is_legal(state, mv), "`is_legal` accepts {mv:?}, which is not listed");
        }
        Ok(())
    }
}

fn listed_moves<R: Rules>(rules: &R, state: &R::State) -> Result<Vec<R::Move>, String> {
    let mut moves = Vec::new();
    let flow = rules.each_move(state, |mv| {
        moves.push(mv);
        ControlFlow::Continue(())
    });
    require!(flow.is_continue(), "`each_move` breaks though its visitor did not");
    let capacity = R::List::<R::Move>::CAPACITY;
    require!(moves.len() <= capacity, "{} moves do not fit a list of {capacity}", moves.len());
    require!(*rules.moves(state) == *moves, "`moves` differs from `each_move`");
    require!(rules.count_moves(state) == moves.len(), "`count_moves` differs from `each_move`");

    let mut visits = 0;
    let flow = rules.each_move(state, |_| {
        visits += 1;
        ControlFlow::Break(())
    });
    require!(moves.is_empty() || (visits == 1 && flow.is_break()), "`each_move` goes on after its visitor breaks");

    let mut numbers = Set::default();
    for (index, &mv) in moves.iter().enumerate() {
        require!(!moves[..index].contains(&mv), "{mv:?} is listed twice");
        let number = rules.move_number(mv);
        require!(number.is_some() == rules.move_number(moves[0]).is_some(), "only some moves have numbers");
        require!(number.is_none_or(|number| numbers.insert(number)), "{mv:?} shares its number with another move");
    }
    Ok(moves)
}

fn turn_and_payoffs<R: Rules>(rules: &R, state: &R::State, moves: &[R::Move]) -> Result<(), String> {
    let side = rules.side_to_move(state);
    require!(side.index() < rules.players().into(), "{side} has no seat");
    if rules.turn(state) == Some(Player::CHANCE) {
        require!(rules.has_chance(), "it is the turn of chance, but `has_chance` is false");
        return total_weight(rules, state).map(drop).map_err(|error| error.to_string());
    }
    if let Some(mover) = rules.turn(state) {
        require!(!moves.is_empty(), "{mover} is to move but has no moves");
        require!(side == mover, "`side_to_move` differs from `turn`");
        let view = rules.view(state, mover);
        require!(rules.turn(&view) == Some(mover), "it is not the turn of {mover} in its own view");
        require!(*rules.moves(&view) == *moves, "{mover} has other moves in its own view");
        return Ok(());
    }
    require!(moves.is_empty(), "a finished game has moves: `turn` is `None`, but `each_move` gives {moves:?}");
    for who in (0..rules.players()).map(Player::new) {
        let (payoff, most) = (rules.payoff(state, who), rules.max_payoff());
        require!(
            i64::from(payoff).abs() <= most.into(),
            "a payoff of {payoff} is beyond `max_payoff`, which is {most}"
        );
    }
    Ok(())
}

fn playing<R: Rules>(rules: &R, state: &R::State, mv: R::Move) -> Result<(), String> {
    let mut played = state.clone();
    require!(rules.try_play(&mut played, mv).is_ok(), "{mv:?} is listed but not legal");
    let after = rules.after(state, mv);
    require!(after == played, "`after` differs from `play` for {mv:?}");
    require!(hash_of(&after) == hash_of(&played), "equal states have different `Hash` after {mv:?}");
    let mut restored = state.clone();
    require!(rules.with_move(&mut restored, mv, |next| *next == played), "`with_move` differs from `play` for {mv:?}");
    require!(restored == *state, "`with_move` does not undo {mv:?}");
    Ok(())
}

/// A position that is said to be known does not look like one that another move leads to.
fn known_positions<R: Rules>(rules: &R, state: &R::State, moves: &[R::Move]) -> Result<(), String> {
    let seats = (0..rules.players()).map(Player::new);
    for who in seats.filter(|&who| rules.is_known_to(state, who).is_some()) {
        let unfinished =
            moves.iter().map(|&mv| (mv, rules.after(state, mv))).filter(|next| rules.turn(&next.1).is_some());
        let next: Vec<_> = unfinished.map(|(mv, next)| (mv, rules.view(&next, who), next)).collect();
        for (mv, view, known) in next.iter().filter(|next| rules.is_known_to(&next.2, who) == Some(true)) {
            for (other, other_view, other_state) in &next {
                require!(
                    other_view != view || other_state == known,
                    "`is_known_to` holds for {who} after {mv:?}, but its view is the same after {other:?}"
                );
            }
        }
    }
    Ok(())
}

pub(super) fn zero_sum<R: Rules>(rules: &R, state: &R::State) -> Result<(), String> {
    if rules.turn(state).is_none() {
        let sum: i64 = (0..rules.players()).map(|seat| i64::from(rules.payoff(state, Player::new(seat)))).sum();
        require!(sum == 0, "the payoffs sum to {sum}");
    }
    Ok(())
}
