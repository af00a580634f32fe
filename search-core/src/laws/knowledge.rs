//! The laws of a solver's `Knowledge`.

use alloc::format;
use alloc::string::String;

use super::require;
use crate::hash::{Map, hash_of};
use crate::solve::{Aim, Knowledge, Solution, Solve, Solver, Stored};
use crate::{Bounds, Budget, Player, Rules, Value};

const TABLE_BYTES: usize = 1 << 20;
const KEYS_REMEMBERED: usize = 1 << 16;

pub(super) fn agrees_with_search<R: Rules, K: Knowledge<R>>(
    rules: R,
    mut knowledge: K,
    nodes: u64,
) -> impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> {
    let mut plain = Solver::new(rules, TABLE_BYTES);
    let mut digests = Map::default();
    let mut previous: Option<(R::State, K::Notes)> = None;
    move |rules, line, state| {
        require!(!rules.has_chance(), "knowledge is for the solvers, which refuse a game with chance");
        // Notes are carried along the line, as in a search, so that faults in updating them show.
        let notes = match (previous.take(), line.last()) {
            (Some((parent, notes)), Some(&mv)) => {
                let (next, notes) = knowledge.advance(rules, &parent, &notes, mv);
                require!(next == *state, "`advance` differs from `play`");
                notes
            }
            _ => knowledge.study(rules, state),
        };
        previous = Some((state.clone(), notes.clone()));
        if rules.turn(state).is_none() {
            return Ok(());
        }

        if digests.len() >= KEYS_REMEMBERED {
            digests.clear();
        }
        let digest = successor_digest(rules, &knowledge, state);
        let (key, bits) = (knowledge.key(rules, state), knowledge.key_bits(rules));
        require!(key.fits(bits), "the key is wider than `key_bits`, which is {bits}");
        let earlier = *digests.entry(key).or_insert(digest);
        require!(earlier == digest, "an earlier position has the same key, but its moves lead elsewhere");

        let plain = plain.as_mut().map_err(|error| format!("no table for the plain search: {error}"))?;
        let budget = Budget::unlimited().nodes(nodes);
        simplification(rules, &mut knowledge, plain, state, &budget)?;
        claims(rules, &knowledge, plain, state, &notes, &budget)
    }
}

fn simplification<R: Rules, K: Knowledge<R>>(
    rules: &R,
    knowledge: &mut K,
    plain: &mut Solver<R>,
    state: &R::State,
    budget: &Budget<'_>,
) -> Result<(), String> {
    let mut simpler = state.clone();
    knowledge.simplify(rules, &mut simpler);
    if simpler != *state {
        let [before, after] = [state, &simpler].map(|position| {
            let Solution { player, bounds, .. } = plain.solve(position, Aim::Payoff, budget);
            if player == Player::FIRST { bounds } else { -bounds }.without_distance()
        });
        let both = before.and(after);
        require!(both.lower <= both.upper, "`simplify` turns {before:?} into {after:?}");
    }
    Ok(())
}

/// A digest, whatever their order, of where the moves lead.
fn successor_digest<R: Rules, K: Knowledge<R>>(rules: &R, knowledge: &K, state: &R::State) -> u64 {
    let mover = rules.side_to_move(state);
    let digest = |next: R::State| match rules.turn(&next) {
        Some(next_mover) => hash_of(&(knowledge.key(rules, &next), next_mover == mover)),
        None => hash_of(&rules.payoff(&next, mover)),
    };
    rules.moves(state).into_iter().map(|mv| digest(rules.after(state, mv))).fold(0, u64::wrapping_add)
}

fn claims<R: Rules, K: Knowledge<R>>(
    rules: &R,
    knowledge: &K,
    plain: &mut Solver<R>,
    state: &R::State,
    notes: &K::Notes,
    budget: &Budget<'_>,
) -> Result<(), String> {
    let candidates = knowledge.candidates(rules, state, notes);
    let forced = knowledge.forced(rules, state, notes);
    for &mv in candidates.iter().chain(&forced) {
        require!(rules.is_legal(state, mv), "the candidate {mv:?} is not legal");
    }

    let aim = if K::KEEPS_DISTANCE { Aim::Distance } else { Aim::Payoff };
    let comparable = |bounds: Bounds| if K::KEEPS_DISTANCE { bounds } else { bounds.without_distance() };
    // Even a search that is cut short proves bounds, and knowledge must not contradict those.
    let truth = comparable(plain.solve(state, aim, budget).bounds);
    for goal in [Value::DRAW, Value::DRAW.next(), truth.lower, truth.upper.next()] {
        let claimed = comparable(knowledge.bounds(rules, state, notes, goal));
        let both = claimed.and(truth);
        require!(both.lower <= both.upper, "knowledge claims {claimed:?}, but search proves {truth:?}");
        let settled = aim.is_met_by(claimed) || claimed.upper.payoff() <= -rules.max_payoff() && !K::KEEPS_DISTANCE;
        require!(settled || !candidates.is_empty(), "there are no candidates, yet the bounds leave the value open");
    }

    let mut may_be_best = |mv| comparable(plain.solve_move(state, mv, aim, budget).bounds).upper >= truth.lower;
    require!(forced.is_none_or(&mut may_be_best), "the forced move {forced:?} is not a best move");
    require!(candidates.is_empty() || candidates.into_iter().any(may_be_best), "no candidate is a best move");
    Ok(())
}
