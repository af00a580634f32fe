//! Perft: counting move sequences and positions, to test a move generator and to time it.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::chance::possible_moves;
use crate::hash::Set;
use crate::{Cpu, OutOfMemory, Rules};

/// The number of move sequences of exactly `depth` plies from `state`. A game that ends sooner adds none.
///
/// An outcome of [chance](crate::chance) is a ply, and counts once whatever its weight, unless that is 0.
///
/// It recurses `depth` deep.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::{Rules, perft};
///
/// assert_eq!([1, 2, 3, 4].map(|depth| perft(&RaceToTen, &RaceToTen.start(), depth)), [3, 9, 27, 76]);
/// ```
pub fn perft<R: Rules>(rules: &R, state: &R::State, depth: u32) -> u64 {
    count(Cpu::detect(), rules, &mut state.clone(), depth)
}

/// [`perft()`] split by first move, for finding where two generators differ. Empty if `depth` is 0.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::Rules;
/// use search_core::perft::divide;
///
/// assert_eq!(divide(&RaceToTen, &RaceToTen.start(), 4), [(1, 27), (2, 26), (3, 23)]);
/// ```
pub fn divide<R: Rules>(rules: &R, state: &R::State, depth: u32) -> Vec<(R::Move, u64)> {
    let Some(below) = depth.checked_sub(1) else { return Vec::new() };
    possible_moves(rules, state).into_iter().map(|mv| (mv, perft(rules, &rules.after(state, mv), below))).collect()
}

/// The number of distinct positions after 0, 1, 2... plies, until a ply has none.
///
/// It holds two plies at a time in about `memory` bytes. A ply that does not fit gives an error, which is the last
/// item.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::Rules;
/// use search_core::perft::distinct_by_ply;
///
/// let counts: Result<Vec<u64>, _> = distinct_by_ply(&RaceToTen, &RaceToTen.start(), 1 << 16).take(4).collect();
/// assert_eq!(counts, Ok(vec![1, 3, 5, 7]));
/// ```
pub fn distinct_by_ply<'a, R: Rules>(
    rules: &'a R,
    state: &R::State,
    memory: usize,
) -> impl Iterator<Item = Result<u64, OutOfMemory>> + use<'a, R> {
    let (mut root, mut ply) = (Some(state.clone()), Set::default());
    let later = core::iter::from_fn(move || {
        let next = next_ply(rules, root.take().into_iter().chain(core::mem::take(&mut ply)), memory);
        let count = next.map(|next| ply = next).map(|()| ply.len() as u64);
        (count != Ok(0)).then_some(count)
    });
    core::iter::once(Ok(1)).chain(later)
}

fn next_ply<R: Rules>(
    rules: &R,
    ply: impl Iterator<Item = R::State>,
    memory: usize,
) -> Result<Set<R::State>, OutOfMemory> {
    // A set has a control byte for each state, may be half empty, and is copied as it grows. The heap counts twice, to
    // allow for the ply before.
    let bytes = |state: &R::State| 4 * (size_of::<R::State>() + 1) + 2 * rules.heap_bytes(state);
    let (mut next, mut room) = (Set::default(), memory);
    for state in ply {
        for mv in possible_moves(rules, &state) {
            let child = rules.after(&state, mv);
            let needed = bytes(&child);
            next.try_reserve(1)?;
            if next.insert(child) {
                room = room.checked_sub(needed).ok_or(OutOfMemory)?;
            }
        }
    }
    Ok(next)
}

fn count<R: Rules>(cpu: Cpu, rules: &R, state: &mut R::State, depth: u32) -> u64 {
    cpu.run(
        #[inline(always)]
        || match depth {
            0 => 1,
            1 if !rules.has_chance() => rules.count_moves(state) as u64,
            // Bulk counting: most of the time goes here, so it has no move list and no call.
            2 if !rules.has_chance() => {
                let mut total = 0;
                let _ = rules.each_move(state, |mv| {
                    total += rules.count_moves(&rules.after(state, mv)) as u64;
                    ControlFlow::Continue(())
                });
                total
            }
            _ => {
                let moves = if rules.has_chance() { possible_moves(rules, state) } else { rules.moves(state) };
                moves.iter().map(|&mv| rules.with_move(state, mv, |next| count(cpu, rules, next, depth - 1))).sum()
            }
        },
    )
}
