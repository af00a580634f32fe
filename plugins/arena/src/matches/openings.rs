//! Where the games of a match begin, and where they are cut off.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use search_core::hash::hash_of;
use search_core::{List, ParseError, Player, Random, Rules};

use crate::files::{self, Lines};
use crate::luck::{Luck, PLY_CAP_WITH_CHANCE};
use crate::positions::{Entry, PositionSyntax, Scores, next_entry};
use crate::setup::{Position, START, Setup};
use crate::{Bytes, Ending, Error, Game, Record, Result, parse_threads};

/// The most positions in a file of openings, and the most text in them.
const MAX_OPENINGS: usize = 1_000_000;
const MAX_TEXT: Bytes = Bytes(64 << 20);
/// Where positions can recur, two players might never finish.
const PLY_CAP: usize = 400;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Schedule {
    /// Begin the rounds at the positions in this file, one a line, in turn
    #[arg(long, value_name = "FILE", conflicts_with = START)]
    pub openings: Option<PathBuf>,
    /// Random moves at the beginning of each round [default: a few, or none with --openings]
    #[arg(long, value_name = "N")]
    random_plies: Option<u16>,
    /// Call a game drawn after this many moves [default: 400 where positions can recur, or 10000 with chance]
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,
    /// Seeds everything that is left to chance: the openings, the dice and the players
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads to work on, each playing a game
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_threads)]
    pub threads: NonZeroUsize,
}

pub(super) struct Openings<G: Game> {
    /// The position of `--position` or `--record`.
    chosen: Option<Position<G>>,
    /// Those of `--openings`, as text, which may be far smaller than a state.
    listed: Vec<String>,
    random_plies: u32,
    pub max_plies: usize,
    seed: u64,
}

impl Schedule {
    pub(super) fn open<G: Game>(&self, setup: Setup<G>) -> Result<(G, Openings<G>)> {
        let (game, chosen) = setup.choose()?;
        let rules = game.rules();
        let listed = self.openings.as_deref().map_or(Ok(Vec::new()), |path| {
            read(&game, &|text| Ok(rules.turn(&game.read_position(text)?).is_none()), path)
        })?;
        if listed.is_empty()
            && rules.turn(&chosen.as_ref().map_or_else(|| game.seeded_start(0), |at| at.state.clone())).is_none()
        {
            return Err(Error::input("the game is already over; choose an earlier --position or --step"));
        }
        let cap = if rules.has_chance() { PLY_CAP_WITH_CHANCE } else { PLY_CAP };
        let max_plies = self.max_plies.unwrap_or(if rules.can_repeat() { cap } else { usize::MAX });
        let random_plies = self.random_plies.map_or(if listed.is_empty() { game.random_plies() } else { 0 }, u32::from);
        Ok((game, Openings { chosen, listed, random_plies, max_plies, seed: self.seed }))
    }
}

fn read(
    game: &dyn PositionSyntax,
    is_over: &dyn Fn(&str) -> Result<bool, ParseError>,
    path: &Path,
) -> Result<Vec<String>> {
    let (mut lines, mut positions, mut bytes) = (Lines::open(path)?, Vec::new(), 0);
    while let Some(Entry { text, .. }) = next_entry(&mut lines, game, Scores::Ignored)?.transpose()? {
        let is_over = is_over(&text).map_err(|error| error.at(lines.place()))?;
        bytes += text.len() as u64;
        if positions.len() == MAX_OPENINGS || bytes > MAX_TEXT.0 {
            let cause = format!("it is past the limit of {MAX_OPENINGS} openings, or {MAX_TEXT} of them");
            return Err(Error::at(lines.place(), cause));
        }
        if is_over {
            return Err(Error::at(lines.place(), "the game is already over"));
        }
        positions.push(text);
    }
    if positions.is_empty() {
        return Err(Error::at(files::name(path), "it is empty; expected a position on each line"));
    }
    Ok(positions)
}

impl<G: Game> Openings<G> {
    /// The record of a game of `round`, up to where the players take over.
    pub(super) fn begin(&self, game: &G, round: u64) -> Result<Record<G::Rules>> {
        let rules = game.rules();
        // 53 bits, so that any JSON reader keeps it whole.
        let seed = hash_of(&(self.seed, round)) >> 11;
        let listed = round.checked_rem(self.listed.len() as u64).map(|place| &self.listed[place as usize]);
        let (start, start_text) = match (listed, &self.chosen) {
            (Some(text), _) => (game.read_position(text)?, Some(text.clone())),
            (None, Some(Position { state, text })) => (state.clone(), text.clone()),
            (None, None) => (game.seeded_start(seed), None),
        };
        let (mut random, mut end, mut moves) = (Random::new(seed), start.clone(), Vec::new());
        let mut luck = Luck::after(rules, seed, &start, &[]);
        for _ in 0..self.random_plies {
            let Some(mover) = rules.turn(&end) else { break };
            let mut legal = rules.moves(&end);
            random.shuffle(&mut legal);
            // A roll that would end the game is left for the referee, who draws the same one.
            if mover == Player::CHANCE {
                let outcome = luck.roll(rules, &end)?;
                legal.truncate(1);
                legal.fill(outcome);
            }
            let Some(&mv) = legal.iter().find(|&&mv| rules.turn(&rules.after(&end, mv)).is_some()) else { break };
            rules.play(&mut end, mv);
            moves.push(mv);
            luck.note_move(mover);
        }
        Ok(Record {
            number: 0,
            seed,
            players: Vec::new(),
            start,
            opening_plies: moves.len(),
            moves,
            end,
            ending: Ending::Finished,
            payoffs: Vec::new(),
            start_text,
            limits: String::new(),
        })
    }
}
