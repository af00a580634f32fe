//! Options that mean the same under every verb. Flatten them into a [`Verb`](crate::Verb).

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;
use search_core::{Budget, Notation, SystemClock};

use crate::{Bytes, Error, Game, Result, StateOf, parse_count, parse_duration};

/// A game's own options, and a position of it.
#[derive(Args)]
#[group(skip)]
pub struct Setup<G: Game> {
    #[command(flatten)]
    options: G::Options,
    /// The position, in the game's notation [default: the start]
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
}

impl<G: Game> Setup<G> {
    /// The position as it was typed, if one was.
    pub fn position_text(&self) -> Option<&str> {
        self.position.as_deref()
    }

    /// The game and the position.
    ///
    /// # Errors
    /// If the options make no game, or the text is no position of it.
    pub fn open(self) -> Result<(G, StateOf<G>)> {
        let game = G::new(self.options)?;
        let state = match &self.position {
            Some(text) => game.rules().parse_position(text).map_err(|error| Error::at("--position", error))?,
            None => game.start(),
        };
        Ok((game, state))
    }
}

/// Limits on one search.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Stop a search after this long, such as 200ms or 5s
    #[arg(long, value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Stop a search after this many nodes, such as 50000 or 2M
    #[arg(long, value_parser = parse_count)]
    pub nodes: Option<u64>,
    /// Look at most this many plies ahead
    #[arg(long)]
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

/// The memory of a search.
#[derive(Args, Clone, Copy, Debug)]
pub struct Memory {
    /// Memory for the search's table, such as 64MiB or 2GiB
    #[arg(long, value_name = "SIZE", default_value = "64MiB")]
    memory: Bytes,
}

impl Memory {
    /// The amount in bytes.
    pub fn bytes(self) -> usize {
        self.memory.as_usize()
    }
}

/// Reads a number of threads, from 1 to 1,024.
///
/// # Errors
/// If it is anything else, with the expected form.
pub fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text.trim().parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= 1024);
    threads.ok_or_else(|| "expected a number of threads from 1 to 1024".into())
}

pub(crate) fn parse_games(text: &str) -> Result<u64, String> {
    let games = parse_count(text).ok().filter(|games| (1..=1_000_000_000).contains(games));
    games.ok_or_else(|| "expected a number of games from 1 to 1000M".into())
}
