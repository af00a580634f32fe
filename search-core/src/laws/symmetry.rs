//! The laws of `Rules::canonical`.

use alloc::string::String;
use alloc::vec::Vec;

use super::require;
use crate::chance::{possible_moves, total_weight};
use crate::{Player, Rules};

/// What a move leads to, in terms that a symmetry does not change.
#[derive(PartialEq)]
enum Successor<State> {
    Terminal { payoff: i32 },
    Position { image: State, moves_again: bool },
}

pub(super) fn check<R: Rules>(rules: &R, state: &R::State) -> Result<(), String> {
    let Some(image) = image_of(rules, state) else { return Ok(()) };
    same_game(rules, state, &image)?;
    // `Reachable` plays on from the image, to positions that no line from the start need reach.
    for mv in possible_moves(rules, &image) {
        let next = rules.after(&image, mv);
        if let Some(next_image) = image_of(rules, &next) {
            same_game(rules, &next, &next_image)
                .map_err(|error| alloc::format!("after {mv:?} in the image, {error}"))?;
        }
    }
    Ok(())
}

/// The canonical image of an unfinished position, if that is another.
fn image_of<R: Rules>(rules: &R, state: &R::State) -> Option<R::State> {
    rules.turn(state).map(|_| rules.canonical(state)).filter(|image| image != state)
}

fn same_game<R: Rules>(rules: &R, state: &R::State, image: &R::State) -> Result<(), String> {
    require!(rules.turn(image).is_some(), "`canonical` gives a finished game");
    require!(rules.canonical(image) == *image, "`canonical` changes a position that it gave");
    require!(rules.hash(image) == rules.recomputed_hash(image), "`canonical` leaves a stale hash in its position");
    let is_chance = |state| rules.turn(state) == Some(Player::CHANCE);
    require!(is_chance(state) == is_chance(image), "`canonical` exchanges chance with a player");
    let hint = if rules.has_chance() { "; if it exchanges the players, `side_to_move` must follow" } else { "" };
    let (own, mirrored) = (successors(rules, state), successors(rules, image));
    for (moves, others, side) in [(&own, &mirrored, "the position"), (&mirrored, &own, "its image")] {
        for (mv, successor) in moves {
            require!(
                others.iter().any(|(_, other)| other == successor),
                "`canonical` is not a symmetry: {mv:?} in {side} has no counterpart in the other{hint}"
            );
        }
    }
    if is_chance(state) {
        let total = |state| total_weight(rules, state).map(u64::from).map_err(|error| alloc::format!("{error}"));
        let weight = |state, moves: &[(R::Move, _)], successor| -> u64 {
            let alike = moves.iter().filter(|(_, other)| other == successor);
            alike.map(|&(mv, _)| u64::from(rules.chance_weight(state, mv))).sum()
        };
        let totals = (total(state)?, total(image)?);
        for (mv, successor) in &own {
            require!(
                weight(state, &own, successor) * totals.1 == weight(image, &mirrored, successor) * totals.0,
                "`canonical` is not a symmetry: what {mv:?} leads to is more or less likely in the image"
            );
        }
    }
    Ok(())
}

fn successors<R: Rules>(rules: &R, state: &R::State) -> Vec<(R::Move, Successor<R::State>)> {
    let mover = rules.side_to_move(state);
    let successor = |next: R::State| match rules.turn(&next) {
        Some(_) => {
            Successor::Position { image: rules.canonical(&next), moves_again: rules.side_to_move(&next) == mover }
        }
        None => Successor::Terminal { payoff: rules.payoff(&next, mover) },
    };
    possible_moves(rules, state).into_iter().map(|mv| (mv, successor(rules.after(state, mv)))).collect()
}
