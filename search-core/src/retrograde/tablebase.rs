//! Reads a finished table.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::decoded::{Cache, Decoded};
use super::dense::{MoveOf, StateOf, check, checked_place, winning_move};
use super::read::TierFile;
use super::room::reserved;
use super::{Content, Dense, Manifest, Source, Storage, TableError, Totals};
use crate::solve::Solution;
use crate::{Bounds, Rules, Value};

/// A finished table, read a block at a time.
///
/// The files hold only wins. Any other position is lost if every move reaches a win, and drawn if not, so it takes a
/// look-up for each move. Every block is checked against its checksum before it is used.
#[derive(Debug)]
pub struct Tablebase<D, S> {
    game: D,
    content: Content,
    files: Vec<Option<TierFile<S>>>,
    cache: Cache,
}

impl<D: Dense, S: Source> Tablebase<D, S> {
    /// Opens the table in `storage`. Only the index of each file is read.
    ///
    /// # Errors
    /// If a file is missing, damaged, of a newer format, or made for another game; or if the allocator refuses.
    pub fn open(game: D, storage: &impl Storage<File = S>) -> Result<Self, TableError> {
        check(&game)?;
        let wanted = Manifest::of(&game, Content::default());
        let found = Manifest::read(storage)?;
        let content = found.content;
        found.expect(&Manifest { content, ..wanted }, storage)?;
        let mut files = reserved(game.tiers().len() as u64)?;
        for tier in game.tiers() {
            let missing = || TableError::Missing(storage.describe(&content.file_name(&tier.name)));
            files.push(Some(TierFile::open(storage, &found.game, content, tier)?.ok_or_else(missing)?));
        }
        Ok(Self { game, content, files, cache: Cache::new(Cache::DEFAULT_BYTES) })
    }

    /// A table of the given files of tiers, such as byte slices in firmware, in any order and without the manifest.
    /// Positions that need another tier are [outside](TableError::Outside) it.
    ///
    /// # Errors
    /// If there is no file, or one is damaged, of a newer format, or made for another game or content than the rest;
    /// or if the allocator refuses.
    pub fn new(game: D, sources: impl IntoIterator<Item = S>) -> Result<Self, TableError> {
        check(&game)?;
        let (identity, mut content) = (game.identity(), None);
        let mut files: Vec<_> = game.tiers().iter().map(|_| None).collect();
        for source in sources {
            let (tier, file) = TierFile::for_one_of(source, &identity, content, game.tiers())?;
            content = Some(file.content);
            files[tier] = Some(file);
        }
        let content = content.ok_or_else(|| TableError::Missing("every tier".to_string()))?;
        Ok(Self { game, content, files, cache: Cache::new(Cache::DEFAULT_BYTES) })
    }

    /// Sets the bytes of decoded blocks to keep: 16 MiB by default. The block in use is kept even at 0, and the others
    /// are given up when the allocator refuses.
    #[must_use]
    pub fn with_cache(self, bytes: usize) -> Self {
        Self { cache: Cache::new(bytes), ..self }
    }

    /// The game.
    pub fn game(&self) -> &D {
        &self.game
    }

    /// What the table records.
    pub fn content(&self) -> Content {
        self.content
    }

    /// The totals that its build counted.
    pub fn totals(&self) -> Totals {
        Totals::of(self.files.iter().flatten().map(|file| file.counts), self.content)
    }

    /// The size of the files of its tiers.
    pub fn bytes(&self) -> u64 {
        self.files.iter().flatten().map(TierFile::bytes).sum()
    }

    /// Reads the whole table and compares every block with its checksum.
    ///
    /// # Errors
    /// At the first block that is unreadable or damaged.
    pub fn check(&self) -> Result<(), TableError> {
        self.files.iter().flatten().try_for_each(TierFile::check)
    }

    /// The value for the side to move: exact from a table of distances, and without the distance from one of outcomes.
    /// A table of draws gives [`Bounds::UNKNOWN`] for a position that is decisive. A finished game has its own result.
    ///
    /// # Errors
    /// If the position is [outside](TableError::Outside) the table, or a block is unreadable, damaged or too large for
    /// the allocator.
    pub fn value(&mut self, state: &StateOf<D>) -> Result<Bounds, TableError> {
        if let Some(finished) = Solution::of_finished(self.game.rules(), state) {
            return Ok(finished.bounds);
        }
        Ok(match (self.level(state)?, self.content) {
            (Some(_), Content::Draws) => Bounds::UNKNOWN,
            (None, Content::Draws) => Bounds::exactly(Value::DRAW),
            (Some(level), _) => self.bounds(1, 2 * level + 1),
            (None, _) => self.best_defence(state)?.0,
        })
    }

    /// The [`value`](Self::value) and a best move.
    ///
    /// With distances the winner hurries and the loser delays. With outcomes the move keeps the outcome, but a winner
    /// who follows it may go round in circles. With draws there is a move only in a drawn position.
    ///
    /// # Errors
    /// Those of `value`. The table is also damaged if no move bears out a win or a listed draw.
    pub fn probe(&mut self, state: &StateOf<D>) -> Result<Solution<MoveOf<D>>, TableError> {
        if let Some(finished) = Solution::of_finished(self.game.rules(), state) {
            return Ok(finished);
        }
        let (bounds, best) = match (self.level(state)?, self.content) {
            (None, Content::Draws) => match self.best_defence(state)? {
                (bounds, best) if bounds == Bounds::exactly(Value::DRAW) => (bounds, best),
                _ => return Err(self.contradicted(state)),
            },
            (None, _) => self.best_defence(state)?,
            (Some(_), Content::Draws) => (Bounds::UNKNOWN, None),
            (Some(0), _) => (self.bounds(1, 1), winning_move(self.game.rules(), state)),
            (Some(level), _) => {
                let best = self.move_to(state, self.bounds(-1, 2 * level))?;
                (self.bounds(1, 2 * level + 1), Some(best.ok_or_else(|| self.contradicted(state))?))
            }
        };
        Ok(Solution::new(self.game.rules().side_to_move(state), bounds, best))
    }

    /// The error for a position whose stored value follows from none of its moves.
    fn contradicted(&self, state: &StateOf<D>) -> TableError {
        let file = self.game.place(state).and_then(|place| self.files[place.tier].as_ref());
        file.map_or(TableError::Outside, |file| file.damaged("a position has a value that none of its moves gives"))
    }

    fn bounds(&self, payoff: i32, plies: u32) -> Bounds {
        match self.content == Content::Distances && plies <= Value::MAX_PLIES {
            true => Bounds::exactly(Value::new(payoff, plies)),
            false => Bounds::with_payoff(payoff),
        }
    }

    fn move_to(&mut self, state: &StateOf<D>, wanted: Bounds) -> Result<Option<MoveOf<D>>, TableError> {
        for mv in self.game.rules().moves(state) {
            if self.value(&self.game.rules().after(state, mv))? == wanted {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The value and the best move of a position that is not won.
    fn best_defence(&mut self, state: &StateOf<D>) -> Result<(Bounds, Option<MoveOf<D>>), TableError> {
        let (mut longest, mut best) = (None, None);
        for mv in self.game.rules().moves(state) {
            let next = self.game.rules().after(state, mv);
            let level = if self.game.rules().turn(&next).is_some() { self.level(&next)? } else { None };
            if level.is_none() {
                return Ok((Bounds::exactly(Value::DRAW), Some(mv)));
            }
            if level > longest {
                (longest, best) = (level, Some(mv));
            }
        }
        Ok((self.bounds(-1, 2 * longest.unwrap_or(0) + 2), best))
    }

    fn level(&mut self, state: &StateOf<D>) -> Result<Option<u32>, TableError> {
        let place = checked_place(&self.game, state)?.ok_or(TableError::Outside)?;
        let file = self.files[place.tier].as_ref().ok_or(TableError::Outside)?;
        let (row, bit) = self.game.tiers()[place.tier].split(place);
        self.cache.level(row, bit, || Decoded::read(&self.game, file, row))
    }
}
