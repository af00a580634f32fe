//! What the benchmarks share. They are in `benches/`; `docs/performance.md` says how to run each.
//!
//! Settings are environment variables, since criterion owns the command line. A bad one panics with its name.

pub mod halite;

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;
use std::time::{Duration, Instant};

use search_core::{Random, Rules};

/// The value of the environment variable `name`, if it is set.
///
/// # Panics
/// If it is no `T`.
pub fn setting<T: FromStr<Err: Display>>(name: &str) -> Option<T> {
    let text = std::env::var_os(name)?;
    Some(text.to_string_lossy().parse().unwrap_or_else(|error| panic!("{name} is {text:?}: {error}")))
}

/// What `parse` makes of a workload that other people own, and that is therefore not shipped.
///
/// # Panics
/// If the file cannot be read or parsed.
pub fn workload<T, E: Display>(path: &Path, parse: impl FnOnce(&str) -> Result<T, E>) -> T {
    let hint = if path.is_relative() && !path.exists() { "; cargo runs benchmarks in benches/" } else { "" };
    try_workload(path, parse).unwrap_or_else(|error| panic!("{error}{hint}"))
}

/// [`workload`], for a program that reports its own errors.
///
/// # Errors
/// If the file cannot be read or parsed. The message names it.
pub fn try_workload<T, E: Display>(path: &Path, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T, String> {
    let text = read_text(path).map_err(|error| format!("{}: {error}", path.display()))?;
    parse(&text).map_err(|error| format!("{}: {error}", path.display()))
}

fn read_text(path: &Path) -> std::io::Result<String> {
    const GZIP: [u8; 2] = [0x1f, 0x8b];
    let bytes = std::fs::read(path)?;
    if bytes.starts_with(&GZIP) {
        return std::io::read_to_string(flate2::read::MultiGzDecoder::new(&bytes[..]));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// A measured value and its standard error. Both are displayed with the precision given.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    value: f64,
    error: f64,
}

impl Estimate {
    /// The mean over all cases, from the sum and the number of cases of each independent group, such as a game.
    pub fn of_ratio(groups: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let (count, cases) = (groups.clone().count() as f64, groups.clone().map(|(_, cases)| cases).sum::<f64>());
        let value = groups.clone().map(|(sum, _)| sum).sum::<f64>() / cases;
        let squares: f64 = groups.map(|(sum, cases)| (sum - value * cases).powi(2)).sum();
        Self { value, error: (squares * count / (count - 1.0)).sqrt() / cases }
    }
}

impl Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let decimals = f.precision().unwrap_or(2);
        write!(f, "{:.decimals$}", self.value)?;
        // One group gives no error.
        if self.error.is_finite() { write!(f, " ± {:.decimals$}", self.error) } else { Ok(()) }
    }
}

/// The time that `work` takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed(), result)
}

/// The first `count` unfinished positions that seeded random games of `plies` moves reach.
pub fn random_positions<R: Rules>(rules: &R, plies: u32, count: usize) -> Vec<R::State> {
    let mut random = Random::new(1);
    let game = || {
        (0..plies).try_fold(rules.start(), |state, _| Some(rules.after(&state, *random.pick(&rules.moves(&state))?)))
    };
    std::iter::repeat_with(game).flatten().filter(|state| rules.turn(state).is_some()).take(count).collect()
}
