//! Whether a strategy can be played by someone who sees only a [view](Rules::view) of each position.
//!
//! Two things make it so. The claimant knows the root, so that play is in one of the strategy's positions. And the
//! strategy is *uniform*: positions with the same view (an information set) have the same move, so that the view is
//! enough to choose by.

use crate::hash::Map;
use crate::memory::make_room;
use crate::{Budget, Meter, OutOfMemory, Player, Random, Rules, Stop};

/// The moves that are played at random in search of something hidden, and the most in one line.
const SAMPLED_PLIES: u32 = 4096;
const MAX_SAMPLED_LINE: u32 = 1024;

/// Whether anything is hidden from a player in `state`, or along a few thousand random moves from it and from the
/// start. Searches see whole states, so their answers for such a game assume that everything is visible.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::hides_information;
/// use search_core::{Budget, Rules};
///
/// assert!(!hides_information(&RaceToTen, &RaceToTen.start(), &Budget::unlimited())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the budget runs out first. Each move is a node.
pub fn hides_information<R: Rules>(rules: &R, state: &R::State, budget: &Budget<'_>) -> Result<bool, Stop> {
    let is_hidden = |state: &R::State| (0..rules.players()).any(|player| is_masked(rules, state, Player::new(player)));
    let (mut meter, start) = (budget.start(), rules.start());
    Ok(sample(rules, state, &mut meter, is_hidden)?
        || (*state != start && sample(rules, &start, &mut meter, is_hidden)?))
}

/// Whether `who` can tell the unfinished `root` from every other position.
///
/// That its view equals it does not settle this: a view may show every secret choice as the one that was made here. So
/// unless the rules say, a root past the start is known only in a game that is not seen to hide anything from `who`.
pub(super) fn knows_root<R: Rules>(rules: &R, root: &R::State, who: Player, meter: &Meter<'_>) -> Result<bool, Stop> {
    if let Some(is_known) = rules.is_known_to(root, who) {
        return Ok(is_known);
    }
    let start = rules.start();
    if *root == start {
        return Ok(!is_masked(rules, root, who));
    }
    let mut meter = meter.rest().only_time_and_stop_flag().start();
    let is_hidden = |state: &R::State| is_masked(rules, state, who);
    Ok(!sample(rules, root, &mut meter, is_hidden)? && !sample(rules, &start, &mut meter, is_hidden)?)
}

fn is_masked<R: Rules>(rules: &R, state: &R::State, who: Player) -> bool {
    rules.is_known_to(state, who) == Some(false) || rules.view(state, who) != *state
}

/// Whether `holds` of an unfinished position on some seeded random lines that begin with `from`.
fn sample<R: Rules>(
    rules: &R,
    from: &R::State,
    meter: &mut Meter<'_>,
    holds: impl Fn(&R::State) -> bool,
) -> Result<bool, Stop> {
    if rules.turn(from).is_none() {
        return Ok(false);
    }
    let (mut state, mut random, mut plies) = (from.clone(), Random::new(0), 0);
    for _ in 0..SAMPLED_PLIES {
        if holds(&state) {
            return Ok(true);
        }
        meter.tick()?;
        let played = crate::chance::random_move(rules, &state, &mut random).map(|mv| rules.play(&mut state, mv));
        plies += 1;
        if played.is_none() || rules.turn(&state).is_none() || plies == MAX_SAMPLED_LINE {
            (state, plies) = (from.clone(), 0);
        }
    }
    Ok(false)
}

/// Whether the `choices` of `who`, each a position and a way to get its move, agree wherever the views do. The views
/// may take `memory` bytes.
pub(super) fn is_uniform<'a, R: Rules<State: 'a>, I: Iterator<Item = (&'a R::State, impl Fn() -> Option<R::Move>)>>(
    rules: &R,
    who: Player,
    choices: impl Fn() -> I,
    memory: usize,
) -> Result<bool, OutOfMemory> {
    // Only views that differ from their positions are stored, so a game that hides nothing takes no memory.
    let (mut moves, mut heap_bytes) = (Map::default(), 0_usize);
    for (state, mv) in choices() {
        let view = rules.view(state, who);
        if view != *state && !moves.contains_key(&view) {
            heap_bytes = heap_bytes.saturating_add(rules.heap_bytes(&view));
            make_room(&mut moves, memory.checked_sub(heap_bytes).ok_or(OutOfMemory)?)?;
            moves.insert(view, mv());
        }
    }
    let agrees = |state, mv: &dyn Fn() -> _| moves.get(&rules.view(state, who)).is_none_or(|first| *first == mv());
    Ok(moves.is_empty() || choices().all(|(state, mv)| agrees(state, &mv)))
}
