//! The move of a player who knows that the game is lost.
//!
//! To a search all losing moves are alike, so it may ignore a threat that any person would block. An opponent might
//! still miss the win that is left.

use search_core::Rules;

/// `chosen`, unless the opponent can answer it by winning at once. Then it is the move that leaves the fewest such
/// answers, and among equals one that takes the place of an answer, as a stone in the threatened column does.
pub(crate) fn block_threat<R: Rules>(rules: &R, state: &R::State, chosen: R::Move) -> R::Move {
    let mover = rules.side_to_move(state);
    // Only the largest win counts, so that no other move can be worse in a game with scores.
    let is_lost = |state: &R::State| rules.turn(state).is_none() && rules.payoff(state, mover) <= -rules.max_payoff();
    let winning_answers = |next: &R::State| {
        let mut answers = Vec::new();
        if rules.turn(next) == Some(mover.opponent()) {
            answers.extend(rules.moves(next).into_iter().filter(|&answer| is_lost(&rules.after(next, answer))));
        }
        answers
    };
    if rules.players() != 2 || winning_answers(&rules.after(state, chosen)).is_empty() {
        return chosen;
    }

    let (mut threats, mut counts) = (Vec::new(), Vec::new());
    for mv in rules.moves(state) {
        let next = rules.after(state, mv);
        let answers = winning_answers(&next);
        counts.push((mv, if is_lost(&next) { usize::MAX } else { answers.len() }));
        for answer in answers {
            // An answer that only this very move makes possible is no threat yet.
            if answer != mv && !threats.contains(&answer) {
                threats.push(answer);
            }
        }
    }
    let best = counts.into_iter().min_by_key(|(mv, answers)| (*answers, !threats.contains(mv), *mv != chosen));
    best.map_or(chosen, |(mv, _)| mv)
}
