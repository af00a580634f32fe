//! `best --top`: the best few moves, each with its value.

use std::io::Write;
use std::num::NonZeroUsize;

use search_core::{Player, Rules};
use serde_json::json;

use crate::flags::{Format, SearchOptions};
use crate::valuation::{Analyst, Cursor, GameCursor, Wording, Worth};
use crate::{Error, Game, PlayerSpec, ProgressMonitor, Result, StateOf, note, terminal};

pub(super) struct Top {
    pub count: NonZeroUsize,
    pub player: PlayerSpec,
    pub search: SearchOptions,
    pub format: Format,
}

/// The best few moves of a position.
pub(super) struct Ranking {
    /// The index of each among the legal moves, and its worth to the mover; the best first.
    pub moves: Vec<(usize, Worth)>,
    pub wording: Wording,
    /// An error if a signal cut the ranking short.
    pub ending: Result,
}

impl Ranking {
    /// What holds for the mover's view of a game that `is_hidden` need not hold for the game, so it is called unproven.
    pub(super) fn new(
        cursor: &mut dyn Cursor,
        mover: Player,
        count: NonZeroUsize,
        is_hidden: bool,
        seed: u64,
    ) -> Result<Self> {
        let monitor = ProgressMonitor::new("ranking");
        let mut analyst = Analyst::new(cursor, monitor.budget(), seed);
        let (ranked, wording) = (analyst.rank(mover, count.get())?, analyst.wording);
        let moves =
            ranked.iter().map(|found| (found.index, if is_hidden { found.worth.unproven() } else { found.worth }));
        Ok(Self { moves: moves.collect(), wording, ending: monitor.finish() })
    }
}

impl Top {
    pub(super) fn run<G: Game>(&self, game: &G, state: &StateOf<G>, out: &mut dyn Write) -> Result {
        let mover = game.rules().turn(state).filter(|&mover| mover != Player::CHANCE);
        let view = mover.map_or_else(|| state.clone(), |mover| game.rules().view(state, mover));
        let is_hidden = view != *state;
        self.print(&mut GameCursor::new(game, view, &self.player, &self.search)?, is_hidden, out)
    }

    fn print(&self, cursor: &mut dyn Cursor, is_hidden: bool, out: &mut dyn Write) -> Result {
        let mover = match cursor.turn() {
            Some(Player::CHANCE) => {
                return Err(Error::at(
                    "--top",
                    "chance is to move, so nobody chooses; add its outcome to the position",
                ));
            }
            Some(mover) => mover,
            None => {
                note("the game is over, so there are no moves to rank");
                return Ok(());
            }
        };
        let Ranking { moves, wording, ending } = Ranking::new(cursor, mover, self.count, is_hidden, self.search.seed)?;
        let texts: Vec<String> = moves.iter().map(|&(index, _)| cursor.move_text(index)).collect();

        let width = texts.iter().map(String::len).max().unwrap_or(0);
        let heading = format!("Value for {}", wording.name(mover));
        let mut has_estimate = false;
        for ((rank, text), (_, worth)) in (1..).zip(&texts).zip(moves) {
            has_estimate |= worth.outcome().is_none();
            if self.format.json {
                let mut object = json!({ "rank": rank, "move": text, "outcome": worth.outcome_word() });
                worth.details().into_iter().for_each(|(name, value)| object[name] = value);
                writeln!(out, "{object}")?;
            } else if terminal::is_active() {
                let (rank, value) = (rank.to_string(), wording.named(worth, mover));
                terminal::write_row(&[("Rank", 0, &rank), ("Move", width, text), (&heading, 0, &value)], out)?;
            } else {
                writeln!(out, "{text}\t{}", wording.plain(worth))?;
            }
        }
        if has_estimate && terminal::is_active() && !self.format.json {
            writeln!(out, "\n{}", wording.key())?;
        }
        ending
    }
}
