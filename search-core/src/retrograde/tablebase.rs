//! Probes a finished tablebase.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use super::allocation::reserved;
use super::cache::{Cache, HEADER};
use super::decoded::{decode, level, max_words};
use super::dense::{MoveOf, StateOf, check, stored_place, winning_move};
use super::probe::{SAMPLE, compare_games, sample};
use super::read::TierFile;
use super::{Content, Dense, Manifest, Place, Probe, Row, Source, Storage, TableError, Totals};
use crate::solution::Solution;
use crate::{Bounds, Cpu, Rules, Stop, Value};

const DEFAULT_CACHE_BYTES: usize = if cfg!(feature = "std") { 16 << 20 } else { 0 };

/// A finished tablebase, read a block at a time.
///
/// The files hold only wins. Any other position is lost if every move reaches a win, and drawn if not, so it takes a
/// look-up for each move. Every block is checked against its checksum before it is used.
///
/// As a [`Probe`] it answers through `&self`, and threads share its cache of blocks without a lock.
#[doc(alias = "EGTB", alias = "endgame database", alias = "endgame table")]
#[derive(Debug)]
pub struct Tablebase<D, S> {
    game: D,
    content: Content,
    folded: bool,
    files: Vec<Option<TierFile<S>>>,
    /// For each tier, the rows of the files before it, by which the cache numbers its own.
    rows_before: Vec<usize>,
    cache: Cache,
    cpu: Cpu,
    #[cfg(feature = "std")]
    fault: std::sync::OnceLock<TableError>,
}

impl<D: Dense, S: Source> Tablebase<D, S> {
    /// Opens the tablebase in `storage`. Only the index of each file is read.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Builder, Content, InMemory, Plain, Tablebase};
    /// use search_core::Budget;
    ///
    /// let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// let totals = Builder::new(&game, &Plain::new(&game)).build(&mut files, &Budget::unlimited())?;
    ///
    /// let tablebase = Tablebase::open(game, &files)?;
    /// tablebase.check()?;
    /// assert_eq!((tablebase.content(), tablebase.totals()), (Content::Outcomes, totals));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a file is missing, damaged, of a newer format, or made for another game; or if the allocator refuses.
    pub fn open(game: D, storage: &impl Storage<File = S>) -> Result<Self, TableError> {
        check(&game)?;
        let wanted = Manifest::of(&game, Content::default(), false);
        let found = Manifest::read(storage)?;
        let content = found.content;
        found.expect(&Manifest { content, folded: found.folded && game.folds(), ..wanted }, storage)?;
        let mut files = reserved(game.tiers().len() as u64)?;
        for tier in game.tiers() {
            let missing = || TableError::Missing(storage.describe(&content.file_name(&tier.name)));
            files.push(Some(TierFile::open(storage, &found, content, tier)?.ok_or_else(missing)?));
        }
        Self::of_files(game, content, files)
    }

    /// A tablebase of the given files of tiers, such as byte slices in firmware, in any order and without the manifest.
    /// Positions that need another tier are [outside](TableError::Outside) it.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::Tablebase;
    ///
    /// # use search_core::retrograde::{Builder, InMemory, Plain};
    /// # let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// # let (kernel, budget) = (Plain::new(&game), search_core::Budget::unlimited());
    /// # let content = search_core::retrograde::Content::Outcomes;
    /// # Builder::new(&game, &kernel).with_content(content).build(&mut files, &budget)?;
    /// // In firmware, these bytes would come from `include_bytes!`.
    /// let tiers = files.files().filter(|&(name, _)| name != "manifest").map(|(_, bytes)| bytes);
    /// let tablebase = Tablebase::new(game, tiers)?.with_cache(0);
    /// assert_eq!(tablebase.totals().wins, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        Self::of_files(game, content, files)
    }

    fn of_files(game: D, content: Content, files: Vec<Option<TierFile<S>>>) -> Result<Self, TableError> {
        let folded = game.folds() && files.iter().flatten().any(|file| file.folded);
        files.iter().flatten().try_for_each(|file| file.expect_folding(folded))?;
        let (mut rows_before, mut rows) = (reserved(files.len() as u64)?, 0);
        for (tier, file) in game.tiers().iter().zip(&files) {
            rows_before.push(rows);
            rows += file.as_ref().map_or(0, |_| tier.rows());
        }
        let tablebase = Self {
            game,
            content,
            folded,
            files,
            rows_before,
            cache: Cache::default(),
            cpu: Cpu::detect(),
            #[cfg(feature = "std")]
            fault: std::sync::OnceLock::new(),
        };
        Ok(tablebase.with_cache(DEFAULT_CACHE_BYTES))
    }

    /// Sets the bytes of decoded blocks to keep: by default 16 MiB with `std`, and 0 without. One block is kept even at
    /// 0. The cache is allocated at once, but no larger than the tablebase needs or the allocator grants.
    #[must_use]
    pub fn with_cache(mut self, bytes: usize) -> Self {
        self.resize_cache(bytes);
        self
    }

    fn resize_cache(&mut self, bytes: usize) {
        self.cache = Cache::default();
        let (mut rows, mut all, mut largest) = (0, 0, 0);
        for (tier, file) in self.game.tiers().iter().zip(&self.files) {
            for plain_bytes in file.iter().flat_map(TierFile::plain_bytes) {
                let words = HEADER as u64 + max_words(tier, self.content, plain_bytes);
                (rows, all, largest) = (rows + 1, all + words, words.max(largest));
            }
        }
        self.cache = Cache::new(rows, (bytes as u64 / 4).clamp(largest, all));
    }

    /// The game.
    pub fn game(&self) -> &D {
        &self.game
    }

    /// What the tablebase records.
    pub fn content(&self) -> Content {
        self.content
    }

    /// The totals that its build counted.
    pub fn totals(&self) -> Totals {
        Totals::of(self.files.iter().flatten().map(|file| file.counts), self.content)
    }

    /// A position whose win is the [longest](Totals::longest_win). `None` without distances, or if no win takes more
    /// than one ply. It may read the whole of a tier.
    ///
    /// # Errors
    /// If a block is unreadable, damaged or too large for the allocator.
    pub fn longest_win(&self) -> Result<Option<StateOf<D>>, TableError> {
        let levels =
            self.files.iter().enumerate().filter_map(|(tier, file)| Some((file.as_ref()?.counts.top_level, tier)));
        let Some((top, tier)) = levels.max().filter(|&(top, _)| top > 0) else { return Ok(None) };
        let (rows, bits) = (self.game.tiers()[tier].rows(), self.game.tiers()[tier].row_bits());
        for number in 0..rows {
            let level = self.read_row(Row { tier, number })?;
            if let Some(bit) = (0..bits).find(|&bit| level(bit as usize) == Some(top)) {
                return Ok(self.game.position(Place { tier, index: number as u64 * bits + bit }));
            }
        }
        Ok(None)
    }

    /// The size of the files of its tiers.
    pub fn bytes(&self) -> u64 {
        self.files.iter().flatten().map(TierFile::bytes).sum()
    }

    /// Reads the whole tablebase and compares every block with its checksum.
    ///
    /// # Errors
    /// At the first block that is unreadable or damaged.
    pub fn check(&self) -> Result<(), TableError> {
        self.files.iter().flatten().try_for_each(TierFile::check)
    }

    /// The value for the side to move: exact from a tablebase of distances, and without the distance from one of
    /// outcomes. A tablebase of draws gives [`Bounds::UNKNOWN`] for a position that is decisive. A finished game has
    /// its own result.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::Tablebase;
    /// use search_core::{Bounds, Player};
    ///
    /// # use search_core::retrograde::{Builder, InMemory, Plain};
    /// # let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// # let (kernel, budget) = (Plain::new(&game), search_core::Budget::unlimited());
    /// # let content = search_core::retrograde::Content::Outcomes;
    /// # Builder::new(&game, &kernel).with_content(content).build(&mut files, &budget)?;
    /// // `files` holds outcomes, so there is no distance.
    /// let mut tablebase = Tablebase::open(game, &files)?;
    /// assert_eq!(tablebase.value(&(2, Player::SECOND))?, Bounds::with_payoff(-1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the position is [outside](TableError::Outside) the tablebase, or a block is unreadable, damaged or too large
    /// for the allocator.
    pub fn value(&mut self, state: &StateOf<D>) -> Result<Bounds, TableError> {
        self.retry_with_less_cache(|tablebase| tablebase.look_up(state))
    }

    /// If the allocator refuses, shrinks the cache to one block and tries again.
    fn retry_with_less_cache<T>(&mut self, read: impl Fn(&Self) -> Result<T, TableError>) -> Result<T, TableError> {
        match read(self) {
            Err(TableError::OutOfMemory(_)) => {
                self.resize_cache(0);
                read(self)
            }
            other => other,
        }
    }

    fn look_up(&self, state: &StateOf<D>) -> Result<Bounds, TableError> {
        self.look_up_with(state, Bounds::with_payoff(1))
    }

    /// `later_win` is the answer of a tablebase of outcomes for a win that takes more than one ply.
    fn look_up_with(&self, state: &StateOf<D>, later_win: Bounds) -> Result<Bounds, TableError> {
        if let Some(finished) = Solution::of_finished(self.game.rules(), state) {
            return Ok(finished.bounds);
        }
        Ok(match (self.level(state)?, self.content) {
            (Some(_), Content::Draws) => Bounds::UNKNOWN,
            (None, Content::Draws) => Bounds::exactly(Value::DRAW),
            (Some(1..), Content::Outcomes) => later_win,
            (Some(level), _) => self.result(1, 2 * level + 1),
            (None, _) => self.best_defence(state)?.0,
        })
    }

    /// The [`value`](Self::value) and a best move.
    ///
    /// With distances the winner hurries and the loser delays. With outcomes the move keeps the outcome, but a winner
    /// who follows it may go round in circles. With draws there is a move only in a drawn position.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::Player;
    /// use search_core::retrograde::Tablebase;
    ///
    /// # use search_core::retrograde::{Builder, InMemory, Plain};
    /// # let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// # let (kernel, budget) = (Plain::new(&game), search_core::Budget::unlimited());
    /// # let content = search_core::retrograde::Content::Distances;
    /// # Builder::new(&game, &kernel).with_content(content).build(&mut files, &budget)?;
    /// // `files` holds distances.
    /// let solution = Tablebase::open(game, &files)?.probe(&(0, Player::FIRST))?;
    /// assert_eq!((solution.plies(), solution.best), (Some(5), Some(2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of `value`. The tablebase is also damaged if no move confirms a win or a listed draw.
    pub fn probe(&mut self, state: &StateOf<D>) -> Result<Solution<MoveOf<D>>, TableError> {
        self.retry_with_less_cache(|tablebase| tablebase.solution(state))
    }

    fn solution(&self, state: &StateOf<D>) -> Result<Solution<MoveOf<D>>, TableError> {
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
            (Some(0), _) => (self.result(1, 1), winning_move(self.game.rules(), state)),
            (Some(level), _) => {
                let best = self.move_to(state, self.result(-1, 2 * level))?;
                (self.result(1, 2 * level + 1), Some(best.ok_or_else(|| self.contradicted(state))?))
            }
        };
        Ok(Solution::new(self.game.rules().side_to_move(state), bounds, best))
    }

    /// The error for a position whose stored value follows from none of its moves.
    fn contradicted(&self, state: &StateOf<D>) -> TableError {
        let file = self.game.place(state).and_then(|place| self.files[place.tier].as_ref());
        file.map_or(TableError::Outside, |file| file.damaged("a position has a value that none of its moves gives"))
    }

    fn result(&self, payoff: i32, plies: u32) -> Bounds {
        match self.content == Content::Distances && plies <= Value::MAX_PLIES {
            true => Bounds::exactly(Value::new(payoff, plies)),
            false => Bounds::with_payoff(payoff),
        }
    }

    fn move_to(&self, state: &StateOf<D>, wanted: Bounds) -> Result<Option<MoveOf<D>>, TableError> {
        for mv in self.game.rules().moves(state) {
            if self.look_up(&self.game.rules().after(state, mv))? == wanted {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The value and the best move of a position that is not won.
    fn best_defence(&self, state: &StateOf<D>) -> Result<(Bounds, Option<MoveOf<D>>), TableError> {
        let (mut longest, mut best) = (None, None);
        for mv in self.game.rules().moves(state) {
            let next = self.game.rules().after(state, mv);
            let level = match self.game.rules().turn(&next) {
                None => None,
                Some(_) if self.game.wins_at_once(&next) => Some(0),
                Some(_) => self.level(&next)?,
            };
            if level.is_none() {
                return Ok((Bounds::exactly(Value::DRAW), Some(mv)));
            }
            if level > longest {
                (longest, best) = (level, Some(mv));
            }
        }
        Ok((self.result(-1, 2 * longest.unwrap_or(0) + 2), best))
    }

    fn level(&self, state: &StateOf<D>) -> Result<Option<u32>, TableError> {
        let place = self.stored_place(state)?;
        let file = self.files[place.tier].as_ref().ok_or(TableError::Outside)?;
        let tier = &self.game.tiers()[place.tier];
        let (row, bit) = tier.split(place);
        let key = self.rows_before[place.tier] + row.number;
        let read = |words: &[AtomicU32]| {
            self.cpu.run(
                #[inline(always)]
                || level(|at| words.get(at).map_or(0, |word| word.load(Ordering::Relaxed)), tier, self.content, bit),
            )
        };
        if let Some(level) = self.cache.get(key, read) {
            return Ok(level);
        }
        let block = decode(&self.game, file, row)?;
        self.cache.put(key, &block);
        Ok(level(|at| block[at], tier, self.content, bit))
    }

    /// Where the files have the entry of an unfinished position.
    pub(super) fn stored_place(&self, state: &StateOf<D>) -> Result<Place, TableError> {
        stored_place(&self.game, state, self.folded)?.ok_or(TableError::Outside)
    }

    /// The level at each bit of a row, from a block that is decoded for this alone and not cached.
    pub(super) fn read_row(&self, row: Row) -> Result<impl Fn(usize) -> Option<u32>, TableError> {
        let block = decode(&self.game, self.files[row.tier].as_ref().ok_or(TableError::Outside)?, row)?;
        let tier = &self.game.tiers()[row.tier];
        Ok(move |bit| {
            self.cpu.run(
                #[inline(always)]
                || level(|at| block[at], tier, self.content, bit),
            )
        })
    }
}

impl<D: Dense, S: Source, R: Rules<State = StateOf<D>, Move = MoveOf<D>>> Probe<R> for Tablebase<D, S> {
    fn bounds(&self, state: &R::State) -> Result<Bounds, Stop> {
        // Even a tablebase of outcomes tells the wins in one from the rest, which lets a loser put off the end.
        let later_win = Bounds { upper: Value::win_in(3), ..Bounds::with_payoff(1) };
        match self.look_up_with(state, later_win) {
            Ok(bounds) => Ok(bounds),
            Err(TableError::Outside) => Ok(Bounds::UNKNOWN),
            Err(TableError::OutOfMemory(_)) => Err(Stop::Memory),
            Err(_fault) => {
                #[cfg(feature = "std")]
                self.fault.get_or_init(|| _fault);
                Err(Stop::Tablebase)
            }
        }
    }

    #[cfg(feature = "std")]
    fn fault(&self) -> Option<TableError> {
        self.fault.get().cloned()
    }

    fn tier(&self, state: &R::State) -> Option<usize> {
        self.game.place(state).map(|place| place.tier)
    }

    fn check_game(&self, rules: &R) -> Result<(), TableError> {
        let tiers = self.game.tiers();
        let each = SAMPLE.div_ceil(tiers.len() as u64);
        let places = |tier: usize| sample(tiers[tier].size, each).map(move |index| Place { tier, index });
        let positions = (0..tiers.len()).flat_map(places).filter_map(|place| self.game.position(place));
        compare_games(self.game.rules(), rules, self.game.serves(&rules.start()), positions)
    }
}
