//! The shared options that do not depend on a game.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use search_core::{Budget, SystemClock};

use crate::{Bytes, Result, parse_count, parse_duration, parse_threads};

/// `--time`, `--nodes` and `--depth`: the limits on one search.
///
/// ```
/// use arena::options::Limits;
/// use search_core::Budget;
///
/// let mut limits = Limits::default();
/// limits.nodes = Some(5000);
/// assert_eq!(limits.apply(Budget::unlimited()).node_limit(), Some(5000));
/// ```
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[group(skip)]
#[non_exhaustive]
pub struct Limits {
    /// Stop a search after this long, such as 200ms or 5s
    #[arg(long, value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Stop a search after this many nodes, such as 50000 or 2M
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub nodes: Option<u64>,
    /// Look at most this many plies ahead
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
}

impl Limits {
    /// These limits, or `time` if none was given.
    #[must_use]
    pub fn or_time(self, time: Duration) -> Self {
        if self == Self::default() { Self { time: Some(time), ..self } } else { self }
    }

    /// `budget` with these limits.
    pub fn apply<'a>(&self, budget: Budget<'a>) -> Budget<'a> {
        let budget = self.time.map_or(budget, |time| budget.time(time, &SystemClock));
        let budget = self.nodes.map_or(budget, |nodes| budget.nodes(nodes));
        self.depth.map_or(budget, |depth| budget.depth(depth))
    }
}

/// `--memory`, `--time` and `--nodes`: the limits on checking a certificate.
#[derive(Args, Clone, Copy, Debug)]
#[group(skip)]
#[non_exhaustive]
pub struct CheckLimits {
    /// Memory for the positions that the check passes through
    #[arg(long, value_name = "SIZE", default_value = "2GiB")]
    pub memory: Bytes,
    /// Give up after this long, such as 30s
    #[arg(long, value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Give up after passing through this many positions, such as 2M
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub nodes: Option<u64>,
}

/// The values that the options have when none is given.
impl Default for CheckLimits {
    fn default() -> Self {
        Self { memory: Bytes(2 << 30), time: None, nodes: None }
    }
}

impl CheckLimits {
    pub(crate) fn apply<'a>(&self, budget: Budget<'a>) -> Budget<'a> {
        Limits { time: self.time, nodes: self.nodes, depth: None }.apply(budget)
    }
}

/// `--memory`: the size of a search's transposition table or tree.
#[derive(Args, Clone, Copy, Debug)]
#[group(skip)]
pub struct Memory {
    /// Memory for each search, which its threads share, such as 64MiB or 2GiB
    #[arg(long, value_name = "SIZE", default_value = "64MiB")]
    memory: Bytes,
}

impl Memory {
    /// The amount in bytes.
    pub fn bytes(self) -> usize {
        self.memory.as_usize()
    }
}

impl From<Bytes> for Memory {
    fn from(memory: Bytes) -> Self {
        Self { memory }
    }
}

/// The limits, `--memory`, `--threads` and `--seed` of a verb that runs a player. The player's own
/// [settings](crate::Settings) override them.
///
/// ```
/// use arena::clap::{self, Parser};
/// use arena::options::SearchOptions;
///
/// #[derive(Parser)]
/// struct Arguments {
///     #[command(flatten)]
///     search: SearchOptions,
/// }
///
/// let Arguments { search } = Arguments::parse_from(["engine", "--nodes", "50k"]);
/// assert_eq!(search.limits.nodes, Some(50_000));
/// assert_eq!(search.memory.bytes(), SearchOptions::default().memory.bytes());
/// ```
#[derive(Args, Clone, Copy, Debug)]
#[group(skip)]
#[non_exhaustive]
pub struct SearchOptions {
    /// The limits on each move.
    #[command(flatten)]
    pub limits: Limits,
    /// The memory of each player.
    #[command(flatten)]
    pub memory: Memory,
    /// Threads to work on
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_threads)]
    pub threads: NonZeroUsize,
    /// Seeds everything that is left to chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

/// The values that the options have when none is given.
impl Default for SearchOptions {
    fn default() -> Self {
        Self { limits: Limits::default(), memory: Bytes(64 << 20).into(), threads: NonZeroUsize::MIN, seed: 0 }
    }
}

impl SearchOptions {
    /// These options, with `time` for each move if they have no limit.
    #[must_use]
    pub fn or_time(self, time: Duration) -> Self {
        Self { limits: self.limits.or_time(time), ..self }
    }
}

/// `--json`: whether results are for a program to read.
#[derive(Args, Clone, Copy, Debug, Default)]
#[group(skip)]
#[non_exhaustive]
pub struct Format {
    /// Print JSON: an object on one line for each result
    #[arg(long)]
    pub json: bool,
}

/// The value of `--deal`, for a game whose start is dealt: `random`, or a seed.
///
/// ```
/// use arena::options::Deal;
///
/// assert_eq!("7".parse::<Deal>()?.seed(None), 7);
/// assert_eq!("random".parse::<Deal>()?.seed(Some(3)), 3);
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deal {
    /// Left to chance.
    Random,
    /// The deal that this seed always gives.
    Seeded(u64),
}

impl Deal {
    /// The seed to deal by. A random deal takes the verb's `--seed` if that was `given`, and else a new one each time.
    pub fn seed(self, given: Option<u64>) -> u64 {
        match self {
            Self::Seeded(seed) => seed,
            // Short enough to type again.
            Self::Random => given.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000),
        }
    }
}

impl FromStr for Deal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim() {
            word if word.eq_ignore_ascii_case("random") => Ok(Self::Random),
            number => number.parse().map(Self::Seeded).map_err(|_| "expected random, or a seed such as 7"),
        }
    }
}

pub(crate) fn parse_games(text: &str) -> Result<u64, String> {
    let games = parse_count(text).ok().filter(|games| (1..=1_000_000_000).contains(games));
    games.ok_or_else(|| "expected a number of games from 1 to 1000M".into())
}
