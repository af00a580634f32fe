//! Counting move sequences and positions, to test a move generator and to time it.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::hash::Set;
use crate::{Cpu, OutOfMemory, Rules};

/// The number of move sequences of exactly `depth` plies from `state`. It recurses `depth` deep.
pub fn perft<R: Rules>(rules: &R, state: &R::State, depth: u32) -> u64 {
    count(Cpu::detect(), rules, &mut state.clone(), depth)
}

/// [`perft`] split by first move, for finding where two generators differ. Empty if `depth` is 0.
pub fn divide<R: Rules>(rules: &R, state: &R::State, depth: u32) -> Vec<(R::Move, u64)> {
    let Some(below) = depth.checked_sub(1) else { return Vec::new() };
    rules.moves(state).into_iter().map(|mv| (mv, perft(rules, &rules.after(state, mv), below))).collect()
}

/// The number of distinct positions after 0, 1, 2... plies, until a ply has none or memory runs out.
///
/// It holds two plies of positions at a time, and refuses a ply of more than `max_positions`.
pub fn distinct_by_ply<'a, R: Rules>(
    rules: &'a R,
    state: &R::State,
    max_positions: usize,
) -> impl Iterator<Item = Result<u64, OutOfMemory>> + use<'a, R> {
    let mut ply = Set::from_iter([state.clone()]);
    let later = core::iter::from_fn(move || {
        let next = next_ply(rules, core::mem::take(&mut ply), max_positions);
        let count = next.map(|next| ply = next).map(|()| ply.len() as u64);
        (count != Ok(0)).then_some(count)
    });
    core::iter::once(Ok(1)).chain(later)
}

fn next_ply<R: Rules>(rules: &R, ply: Set<R::State>, max_positions: usize) -> Result<Set<R::State>, OutOfMemory> {
    let mut next = Set::default();
    for state in ply {
        for mv in rules.moves(&state) {
            next.try_reserve(1)?;
            next.insert(rules.after(&state, mv));
        }
        if next.len() > max_positions {
            return Err(OutOfMemory);
        }
    }
    Ok(next)
}

fn count<R: Rules>(cpu: Cpu, rules: &R, state: &mut R::State, depth: u32) -> u64 {
    cpu.run(
        #[inline(always)]
        || match depth {
            0 => 1,
            1 => rules.count_moves(state) as u64,
            // Most of the time goes here, so it has no move list and no call.
            2 => {
                let mut total = 0;
                let _ = rules.each_move(state, |mv| {
                    total += rules.count_moves(&rules.after(state, mv)) as u64;
                    ControlFlow::Continue(())
                });
                total
            }
            _ => {
                let moves = rules.moves(state);
                moves.iter().map(|&mv| rules.with_move(state, mv, |next| count(cpu, rules, next, depth - 1))).sum()
            }
        },
    )
}
