//! Reads a certificate of version 2, and feeds its moves to the checker.

use alloc::string::String;
use alloc::vec::Vec;

use super::inflate::Stored;
use super::ranks::RankReader;
use super::walk::{Choice, Source, Walk};
use super::{Flags, PlayableStrategy, VERSION};
use crate::memory::try_push;
use crate::proof::check::named_root;
use crate::proof::format::{Fields, MAGIC, MAX_STRATEGIES, MAX_TEXT_BYTES, damaged};
use crate::proof::{Certified, CheckError, Claim, Flaw, FormatError};
use crate::{Budget, Identity, Meter, Notation, OutOfMemory, Rules, try_vec};

/// A saved certificate of version 2, which is checked as its bytes arrive. They may come from a file, a pipe or flash.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::{Compression, StreamReader};
/// use search_core::{Budget, Notation, Outcome, Player, Rules};
///
/// # let (root, budget) = (RaceToTen.start(), Budget::unlimited());
/// # let certificate = search_core::certify(&mut search_core::Solver::new(RaceToTen, 1 << 16)?, &root, 1 << 16, &budget)?;
/// # let certificate = certificate.to_stream(&RaceToTen, &root, 1 << 16, &budget)?;
/// let bytes = certificate.about(RaceToTen.identity(), "").to_bytes(Compression::Deflate)?;
/// let reader = StreamReader::new(bytes)?;
/// assert_eq!((reader.game(), reader.position()), (&RaceToTen.identity(), ""));
///
/// let (root, proven) = reader.check_as_named(&RaceToTen, 1 << 20, &Budget::unlimited())?;
/// assert_eq!((root, proven.outcome(Player::FIRST)), (RaceToTen.start(), Some(Outcome::Win)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct StreamReader<I> {
    game: Identity,
    position: String,
    file: File<I>,
}

impl<I: Iterator<Item = u8>> StreamReader<I> {
    /// Reads as far as the root position. [`format_version`](crate::proof::format_version) tells if a file is for it.
    ///
    /// # Errors
    /// If that much is damaged or in another version, or the allocator refuses.
    pub fn new(bytes: impl IntoIterator<IntoIter = I>) -> Result<Self, FormatError> {
        let checksum = crc32fast::Hasher::new();
        let mut file = File { bytes: bytes.into_iter(), offset: 0, checksum, strategies_left: 0, moves_left: 0 };
        if file.array("") != Ok(*MAGIC) {
            return Err(FormatError::NotACertificate);
        }
        file.version(VERSION)?;
        let game = file.identity()?;
        let position = file.text("the root position")?;
        file.strategies_left = file.count("the number of strategies", MAX_STRATEGIES)?;
        Ok(Self { game, position, file })
    }

    /// The game that it names.
    pub fn game(&self) -> &Identity {
        &self.game
    }

    /// The root that it names, in the game's notation.
    pub fn position(&self) -> &str {
        &self.position
    }

    /// Reads the rest without checking what it claims. Damage may lie anywhere, so do this before refusing a file for
    /// the game or the root that it names.
    ///
    /// # Errors
    /// If the bytes are cut short or altered.
    pub fn skip(mut self) -> Result<(), FormatError> {
        self.file.finish()
    }

    /// Checks the strategies from `root`, whatever game and position the certificate names.
    ///
    /// It holds the [positions](Certified::positions) of one strategy at a time. Those, with their
    /// [heap](Rules::heap_bytes), must fit in `memory` bytes, and so must what decompressing takes: 43 KiB, and
    /// statistics of the moves. Each position that a line passes through is a node of the budget.
    ///
    /// Success does not mean that every claim holds: one that depends on something hidden from its player is
    /// [set apart](Certified::claims_if_visible). Read the result for what is proven.
    ///
    /// # Errors
    /// If the budget or the memory runs out; else if the bytes are damaged; else at the first flaw.
    pub fn check<R: Rules>(
        mut self,
        rules: &R,
        root: &R::State,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Certified, CheckError> {
        self.file.check(rules, root, memory, budget, |_| Ok(memory))
    }

    /// Confirms that the certificate names this game, then [checks](Self::check) it from the root that it names, which
    /// it returns too.
    ///
    /// # Errors
    /// If it names another game or no position of this one, and those of `check`.
    pub fn check_as_named<R: Notation>(
        mut self,
        rules: &R,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<(R::State, Certified), CheckError> {
        let root = self.root(rules)?;
        let proven = self.check(rules, &root, memory, budget)?;
        Ok((root, proven))
    }

    /// [Checks](Self::check_as_named) the certificate, and keeps the strategies whose claims hold, all within `memory`.
    /// [`PlayableStrategy`] has an example.
    ///
    /// # Errors
    /// Those of `check_as_named`.
    pub fn playable<R: Notation>(
        mut self,
        rules: &R,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Vec<PlayableStrategy<R>>, CheckError> {
        let (root, mut strategies) = (self.root(rules)?, Vec::new());
        self.file.check(rules, &root, memory, budget, |walk| {
            let (strategy, memory_left) = PlayableStrategy::new(rules, walk)?;
            try_push(&mut strategies, strategy).map(|()| memory_left)
        })?;
        Ok(strategies)
    }

    fn root<R: Notation>(&mut self, rules: &R) -> Result<R::State, CheckError> {
        named_root(rules, &self.game, &self.position).map_err(|error| self.file.unless_damaged(error))
    }
}

#[derive(Debug)]
struct File<I> {
    bytes: I,
    offset: usize,
    checksum: crc32fast::Hasher,
    strategies_left: usize,
    /// The stored bytes of the current strategy that have not been read.
    moves_left: u32,
}

impl<I: Iterator<Item = u8>> Fields for File<I> {
    fn offset(&self) -> usize {
        self.offset
    }

    fn array<const N: usize>(&mut self, field: &'static str) -> Result<[u8; N], FormatError> {
        let mut array = [0; N];
        self.fill(&mut array, field).map(|()| array)
    }

    fn text(&mut self, field: &'static str) -> Result<String, FormatError> {
        let mut text = try_vec(0, self.count(field, MAX_TEXT_BYTES)?)?;
        let start = self.offset;
        self.fill(&mut text, field)?;
        String::from_utf8(text).map_err(|_| damaged(start, field, "is not UTF-8"))
    }
}

impl<I: Iterator<Item = u8>> Stored for File<I> {
    fn stored_byte(&mut self) -> Result<Option<u8>, FormatError> {
        let Some(left) = self.moves_left.checked_sub(1) else { return Ok(None) };
        self.moves_left = left;
        self.array("a strategy").map(|[byte]| Some(byte))
    }
}

impl<I: Iterator<Item = u8>> File<I> {
    /// `proved` takes each walk whose claim holds, and returns the memory for the next.
    fn check<'a, R: Rules>(
        &mut self,
        rules: &'a R,
        root: &R::State,
        mut memory: usize,
        budget: &Budget<'_>,
        mut proved: impl FnMut(Walk<'a, R>) -> Result<usize, OutOfMemory>,
    ) -> Result<Certified, CheckError> {
        if self.strategies_left == 0 {
            return Err(self.unless_damaged(CheckError::NoClaim));
        }
        let (mut meter, mut proven) = (budget.start(), Certified::new(rules));
        while let Some((claim, flags)) = self.next_strategy()? {
            let mut walk = Walk::new(rules, claim, flags.contains(Flags::EXPLICIT), memory);
            self.feed(&mut walk, root, flags, &mut meter).map_err(|error| self.unless_damaged(error))?;
            let holds = walk.needs_only_views(root, &meter)?;
            proven.add(claim, holds, walk.kept.len())?;
            if holds {
                memory = proved(walk)?;
            }
        }
        self.finish()?;
        Ok(proven)
    }

    fn feed<R: Rules>(
        &mut self,
        walk: &mut Walk<'_, R>,
        root: &R::State,
        flags: Flags,
        meter: &mut Meter<'_>,
    ) -> Result<(), CheckError> {
        let ranks = flags.contains(Flags::COMPRESSED).then(RankReader::new).transpose()?;
        let mut moves = Moves { file: self, ranks };
        walk.run(root, &mut moves, meter)?;
        walk.require(moves.are_spent()?, Flaw::MovesLeftOver)
    }

    /// The checksum comes last, so a damaged file may first look like a false one.
    fn unless_damaged(&mut self, error: CheckError) -> CheckError {
        match error {
            CheckError::Stopped(_) | CheckError::Format(_) => error,
            _ => self.finish().map_or_else(CheckError::from, |()| error),
        }
    }

    /// Skips what is left of the current strategy, and reads the next as far as its moves.
    fn next_strategy(&mut self) -> Result<Option<(Claim, Flags)>, FormatError> {
        while self.stored_byte()?.is_some() {}
        let Some(left) = self.strategies_left.checked_sub(1) else { return Ok(None) };
        self.strategies_left = left;
        let (claim, offset) = (self.claim()?, self.offset);
        const FLAGS: &str = "a strategy's byte of flags";
        let [flags] = self.array(FLAGS)?;
        let flags = Flags::from_bits(flags).ok_or(damaged(offset, FLAGS, "has an unknown one"))?;
        self.moves_left = self.number("the length of a strategy")?;
        Ok(Some((claim, flags)))
    }

    fn finish(&mut self) -> Result<(), FormatError> {
        while self.next_strategy()?.is_some() {}
        self.end(self.checksum.clone().finalize())?;
        self.bytes.next().map_or(Ok(()), |_| Err(damaged(self.offset, "the file", "goes on after its checksum")))
    }

    fn fill(&mut self, buffer: &mut [u8], field: &'static str) -> Result<(), FormatError> {
        for byte in &mut *buffer {
            *byte = self.bytes.next().ok_or(damaged(self.offset, field, "is cut off by the end of the file"))?;
        }
        self.checksum.update(buffer);
        self.offset = self.offset.wrapping_add(buffer.len());
        Ok(())
    }
}

/// The moves of one strategy.
struct Moves<'a, I> {
    file: &'a mut File<I>,
    /// `None` if they are stored as numbers.
    ranks: Option<RankReader>,
}

impl<I: Iterator<Item = u8>> Moves<'_, I> {
    fn are_spent(&mut self) -> Result<bool, FormatError> {
        let has_no_ranks = self.ranks.as_mut().map_or(Ok(true), |ranks| ranks.is_spent(self.file))?;
        Ok(has_no_ranks && self.file.moves_left == 0)
    }
}

impl<R: Rules, I: Iterator<Item = u8>> Source<R, CheckError> for Moves<'_, I> {
    fn choose(&mut self, _: &R::State, line: &[u32], legal: &[(u32, R::Move)]) -> Result<Choice, CheckError> {
        let mut numbers = legal.iter().map(|&(number, _)| number);
        if let Some(ranks) = &mut self.ranks {
            return ranks.next(self.file, line, numbers);
        }
        let start = self.file.offset;
        if self.file.moves_left == 0 {
            return Ok(Err(Flaw::OutOfMoves));
        }
        let chosen = self.file.number("a move")?;
        let left = self.file.moves_left.checked_sub(self.file.offset.wrapping_sub(start) as u32);
        self.file.moves_left = left.ok_or(damaged(start, "a move", "is cut off by the end of its strategy"))?;
        Ok(numbers.position(|number| number == chosen).ok_or(Flaw::IllegalMove(chosen)))
    }

    fn bytes(&self) -> usize {
        self.ranks.as_ref().map_or(0, RankReader::bytes)
    }
}
