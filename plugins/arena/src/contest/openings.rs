//! Where the games of a match begin, and where they are cut off.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use search_core::hash::hash_of;
use search_core::{Notation, Random, Rules};

use super::{Ending, Record};
use crate::options::{Setup, parse_threads};
use crate::{Bytes, Error, Game, Result, StateOf, files};

const LARGEST_FILE: Bytes = Bytes(16 << 20);
/// Where positions can recur, two players might never finish.
const PLY_CAP: usize = 400;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Schedule<G: Game> {
    #[command(flatten)]
    setup: Setup<G>,
    /// Begin the rounds at the positions in this file, one a line, in turn
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    openings: Option<PathBuf>,
    /// Random moves at the beginning of each round [default: a few, or none with --openings]
    #[arg(long, value_name = "N")]
    random_plies: Option<u16>,
    /// Call a game drawn after this many moves [default: 400 where positions can recur]
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,
    /// Chooses the openings and seeds the players
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Games to play at once
    #[arg(long, default_value = "1", value_parser = parse_threads)]
    pub threads: NonZeroUsize,
}

pub(crate) struct Openings<G: Game> {
    /// The positions that the user gave, with their text.
    given: Vec<(StateOf<G>, String)>,
    random_plies: u32,
    pub max_plies: usize,
    seed: u64,
}

impl<G: Game> Schedule<G> {
    pub(crate) fn open(self) -> Result<(G, Openings<G>)> {
        let typed = self.setup.position_text().map(String::from);
        let (game, state) = self.setup.open()?;
        let (given, usual_plies) = match &self.openings {
            Some(path) => (read(game.rules(), path)?, 0),
            None => (typed.map(|text| (state, text)).into_iter().collect(), game.random_plies()),
        };
        if self.openings.is_none() && given.iter().any(|(state, _)| game.rules().turn(state).is_none()) {
            return Err(Error::at("--position", "the game is already over"));
        }
        let max_plies = self.max_plies.unwrap_or(if game.rules().can_repeat() { PLY_CAP } else { usize::MAX });
        let random_plies = self.random_plies.map_or(usual_plies, u32::from);
        Ok((game, Openings { given, random_plies, max_plies, seed: self.seed }))
    }
}

fn read<R: Notation>(rules: &R, path: &Path) -> Result<Vec<(R::State, String)>> {
    let mut positions = Vec::new();
    for (index, line) in files::read_text(path, LARGEST_FILE)?.lines().enumerate() {
        let text = line.trim_matches(|c: char| c.is_whitespace() || "\",;".contains(c));
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let place = || format!("{}, line {}", files::name(path), index + 1);
        let state = rules.parse_position(text).map_err(|error| Error::at(place(), error))?;
        if rules.turn(&state).is_none() {
            return Err(Error::at(place(), "the game is already over"));
        }
        positions.push((state, text.into()));
    }
    if positions.is_empty() {
        return Err(Error::at(files::name(path), "it is empty; expected a position on each line"));
    }
    Ok(positions)
}

impl<G: Game> Openings<G> {
    /// The record of a game of `round`, up to where the players take over.
    pub(super) fn begin(&self, game: &G, round: u64) -> Record<G::Rules> {
        let rules = game.rules();
        // 53 bits, so that any JSON reader keeps it whole.
        let seed = hash_of(&(self.seed, round)) >> 11;
        let (start, start_text) = match round.checked_rem(self.given.len() as u64) {
            Some(place) => (self.given[place as usize].0.clone(), Some(self.given[place as usize].1.clone())),
            None => (game.seeded_start(seed), None),
        };
        let (mut random, mut end, mut moves) = (Random::new(seed), start.clone(), Vec::new());
        for _ in 0..self.random_plies {
            let mut legal = rules.moves(&end);
            random.shuffle(&mut legal);
            let Some(&mv) = legal.iter().find(|&&mv| rules.turn(&rules.after(&end, mv)).is_some()) else { break };
            rules.play(&mut end, mv);
            moves.push(mv);
        }
        let (players, payoffs) = (Vec::new(), Vec::new());
        Record { number: 0, seed, players, start, moves, end, ending: Ending::Finished, payoffs, start_text }
    }
}
