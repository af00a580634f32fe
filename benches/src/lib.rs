//! What the benchmarks share. They are in `benches/`; `docs/performance.md` says how to run each.

pub mod halite;

use std::path::PathBuf;

use search_core::{Random, Rules};

/// The path in the environment variable `name`, for a workload that other people own and that is not shipped.
pub fn path_setting(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from)
}

/// The first `count` unfinished positions that seeded random games of `plies` moves reach.
pub fn random_positions<R: Rules>(rules: &R, plies: u32, count: usize) -> Vec<R::State> {
    let mut random = Random::new(1);
    let game = || {
        (0..plies).try_fold(rules.start(), |state, _| Some(rules.after(&state, *random.pick(&rules.moves(&state))?)))
    };
    std::iter::repeat_with(game).flatten().filter(|state| rules.turn(state).is_some()).take(count).collect()
}
