//! Reads a finished table.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::ToString;
use alloc::vec::Vec;

use super::dense::{MoveOf, StateOf, check, winning_move};
use super::format::{MANIFEST, TierFile};
use super::plain::is_set;
use super::shelf::zeros;
use super::{Content, Dense, Manifest, Row, Source, Storage, TableError, Totals};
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
    blocks: BTreeMap<(usize, usize), Decoded>,
    /// The keys of `blocks`, oldest first.
    arrivals: VecDeque<(usize, usize)>,
    cached_bytes: usize,
    cache_limit: usize,
}

/// A block, ready for look-ups.
#[derive(Debug)]
enum Decoded {
    Draws(Vec<u32>),
    Wins {
        given: Vec<u32>,
        /// The bits that are not given before each run of `RUN` words.
        ranks: Vec<u32>,
        digits: Vec<u32>,
        digit_words: usize,
    },
}

const RUN: usize = 16;

impl Decoded {
    fn bytes(&self) -> usize {
        128 + 4 * match self {
            Self::Draws(draws) => draws.len(),
            Self::Wins { given, ranks, digits, .. } => given.len() + ranks.len() + digits.len(),
        }
    }

    /// The level of the win at a bit, if it is one. In a block of draws, `Some(0)` for any decisive position.
    fn level(&self, bit: usize) -> Option<u32> {
        match self {
            Self::Draws(draws) => draws.binary_search(&(bit as u32)).is_err().then_some(0),
            Self::Wins { given, .. } if is_set(given, bit) => Some(0),
            Self::Wins { given, ranks, digits, digit_words } => {
                let word = bit / 32;
                let rank = ranks[word / RUN]
                    + open_bits(&given[word / RUN * RUN..word])
                    + (!given[word] & ((1 << (bit % 32)) - 1)).count_ones();
                let digits = digits.chunks(*digit_words).rev();
                let level = digits.fold(0, |level, digit| level << 1 | u32::from(is_set(digit, rank as usize)));
                (level > 0).then_some(level)
            }
        }
    }
}

fn open_bits(given: &[u32]) -> u32 {
    given.iter().map(|word| word.count_zeros()).sum()
}

impl<D: Dense, S: Source> Tablebase<D, S> {
    /// Opens the table in `storage`. Only the index of each file is read.
    ///
    /// # Errors
    /// If a file is missing, damaged, of a newer format, or made for another game.
    pub fn open(game: D, storage: &impl Storage<File = S>) -> Result<Self, TableError> {
        let manifest = Manifest::read(storage)?;
        let identity = game.identity();
        let tiers = game.tiers().iter().map(|tier| tier.name.clone()).collect();
        manifest.expect(&Manifest { identity: identity.clone(), tiers, ..manifest }, storage.describe(MANIFEST))?;
        let files = game.tiers().iter().map(|tier| {
            let missing = || TableError::Missing(storage.describe(&manifest.content.file_name(&tier.name)));
            TierFile::open(storage, &identity, manifest.content, tier)?.ok_or_else(missing).map(Some)
        });
        let files = files.collect::<Result<_, _>>()?;
        Self::with_files(game, manifest.content, files)
    }

    /// A table of the given files of tiers, such as byte slices in firmware, in any order and without the manifest.
    /// Positions that need another tier are [outside](TableError::Outside) it.
    ///
    /// # Errors
    /// If there is no file, or one is damaged, of a newer format, or made for another game or content than the rest.
    pub fn new(game: D, sources: impl IntoIterator<Item = S>) -> Result<Self, TableError> {
        let identity = game.identity();
        let mut files: Vec<_> = game.tiers().iter().map(|_| None).collect();
        let mut content = None;
        for source in sources {
            let file = TierFile::new(source)?;
            let tier = game.tiers().iter().position(|tier| tier.name == file.tier_name);
            file.expect(&identity, *content.get_or_insert(file.content), tier.map(|tier| &game.tiers()[tier]))?;
            if let Some(tier) = tier {
                files[tier] = Some(file);
            }
        }
        Self::with_files(game, content.ok_or_else(|| TableError::Missing("every tier".to_string()))?, files)
    }

    fn with_files(game: D, content: Content, files: Vec<Option<TierFile<S>>>) -> Result<Self, TableError> {
        check(game.tiers())?;
        let (blocks, arrivals) = Default::default();
        Ok(Self { game, content, files, blocks, arrivals, cached_bytes: 0, cache_limit: 16 << 20 })
    }

    /// Sets the bytes of decoded blocks to keep: 16 MiB by default. The block in use is kept even at 0.
    #[must_use]
    pub fn with_cache(self, bytes: usize) -> Self {
        Self { cache_limit: bytes, ..self }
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
    /// If the position is [outside](TableError::Outside) the table, or a block is unreadable or damaged.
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
    /// Those of `value`.
    pub fn probe(&mut self, state: &StateOf<D>) -> Result<Solution<MoveOf<D>>, TableError> {
        if let Some(finished) = Solution::of_finished(self.game.rules(), state) {
            return Ok(finished);
        }
        let (bounds, best) = match (self.level(state)?, self.content) {
            (None, _) => self.best_defence(state)?,
            (Some(_), Content::Draws) => (Bounds::UNKNOWN, None),
            (Some(0), _) => (self.bounds(1, 1), winning_move(self.game.rules(), state)),
            (Some(level), _) => (self.bounds(1, 2 * level + 1), self.move_to(state, self.bounds(-1, 2 * level))?),
        };
        Ok(Solution::new(self.game.rules().side_to_move(state), bounds, best))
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
        let place = self.game.place(state).ok_or(TableError::Outside)?;
        let tier = self.game.tiers().get(place.tier).filter(|tier| place.index < tier.size);
        let (row, bit) = tier.ok_or(TableError::Unsuited("a place lies outside its tier"))?.split(place);
        let key = (row.tier, row.number);
        if let Some(block) = self.blocks.get(&key) {
            return Ok(block.level(bit));
        }
        while self.cached_bytes > self.cache_limit
            && let Some(oldest) = self.arrivals.pop_front()
        {
            self.cached_bytes -= self.blocks.remove(&oldest).map_or(0, |block| block.bytes());
        }
        let block = self.decode(row)?;
        self.cached_bytes += block.bytes();
        self.arrivals.push_back(key);
        Ok(self.blocks.entry(key).or_insert(block).level(bit))
    }

    fn decode(&self, row: Row) -> Result<Decoded, TableError> {
        let file = self.files[row.tier].as_ref().ok_or(TableError::Outside)?;
        if self.content == Content::Draws {
            return file.draws(row.number).map(Decoded::Draws);
        }
        let mut given = zeros(self.game.tiers()[row.tier].row_words as u64)?;
        self.game.given(row, &mut given);
        let mut open = 0;
        let mut ranks = Vec::with_capacity(given.len().div_ceil(RUN));
        for run in given.chunks(RUN) {
            ranks.push(open);
            open += open_bits(run);
        }
        let digit_words = open.div_ceil(32) as usize;
        Ok(Decoded::Wins { digits: file.digits(row.number, digit_words)?, given, ranks, digit_words })
    }
}
