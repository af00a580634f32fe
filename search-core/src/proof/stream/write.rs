//! Writes certificates of version 2.

use alloc::string::String;
use alloc::vec::Vec;

use super::ranks::RankWriter;
use super::walk::{Choice, Source, Walk};
use super::{Flags, StreamReader, VERSION};
use crate::hash::Map;
use crate::memory::{make_room, try_push};
use crate::proof::check::Checker;
use crate::proof::write::{NUMBER_BYTES, put_claim, put_header, put_number};
use crate::proof::{Certificate, Certified, CheckError, Claim, Edge, Flaw, FormatError};
use crate::{Budget, Identity, Meter, Notation, OutOfMemory, Rules};

/// How the moves of a [`StreamCertificate`] are saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// By prediction and DEFLATE, where that is shorter. Reading then takes more memory.
    #[default]
    Deflate,
    /// As their numbers, for a microcontroller.
    None,
}

/// A [`Certificate`] in version 2 of the format, which takes a few bits a position. [`StreamReader`] checks a saved one.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::proof::{CheckError, Claim, Compression, StreamCertificate, StreamStrategy};
/// use search_core::{Budget, Notation, Outcome, Player, Rules};
///
/// // Make the total 2, then 6, then 10.
/// let choose = |&(total, _): &(u8, Player)| Ok::<_, CheckError>((10 - total) % 4);
/// let (claim, budget) = (Claim::new(Player::FIRST, 1), Budget::unlimited());
/// let strategy = StreamStrategy::record(&RaceToTen, &RaceToTen.start(), claim, choose, 1 << 16, &budget)?;
/// assert_eq!((strategy.claim(), strategy.positions()), (claim, 2));
///
/// let certificate = StreamCertificate::new(vec![strategy]).about(RaceToTen.identity(), "");
/// let (_, proven) = certificate.check_as_named(&RaceToTen, 1 << 16, &budget)?;
/// assert_eq!((proven.outcome(Player::FIRST), proven.positions()), (Some(Outcome::Win), certificate.positions()));
/// assert!(certificate.to_bytes(Compression::Deflate)?.starts_with(b"SCPROOF\n\x02"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamCertificate {
    /// The game. Blank until [`about`](Self::about) sets it.
    pub game: Identity,
    /// The root, in the game's notation.
    pub position: String,
    /// The strategies.
    pub strategies: Vec<StreamStrategy>,
}

impl StreamCertificate {
    /// A certificate of these strategies that names no game.
    pub fn new(strategies: Vec<StreamStrategy>) -> Self {
        Self { strategies, ..Self::default() }
    }

    /// Names the game and the root, so that the saved file can be checked without knowing them.
    #[must_use]
    pub fn about(self, game: Identity, position: impl Into<String>) -> Self {
        Self { game, position: position.into(), ..self }
    }

    /// The number of [positions](Certified::positions) in all its strategies.
    pub fn positions(&self) -> usize {
        self.strategies.iter().map(StreamStrategy::positions).sum()
    }

    /// The certificate as it is saved. Compressing takes 320 KiB and a copy of the moves, and aborts without them.
    ///
    /// # Errors
    /// If a text has more than 65,536 bytes, a strategy 4 GiB, there are more than 256 strategies, or the allocator
    /// refuses.
    pub fn to_bytes(&self, compression: Compression) -> Result<Vec<u8>, FormatError> {
        let lengths = self.strategies.iter().map(|strategy| strategy.numbers.len());
        let mut out = put_header(VERSION, &self.game, &self.position, lengths)?;
        for &StreamStrategy { claim, flags, ref numbers, ref ranks, .. } in &self.strategies {
            let deflated =
                (compression == Compression::Deflate).then(|| miniz_oxide::deflate::compress_to_vec(ranks, 9));
            let (flags, stored) = match &deflated {
                Some(deflated) if deflated.len() < numbers.len() => (flags | Flags::COMPRESSED, deflated),
                _ => (flags, numbers),
            };
            put_claim(&mut out, claim);
            out.push(flags.bits());
            put_number(&mut out, stored.len().try_into().map_err(|_| FormatError::TooLarge("a strategy"))?);
            out.extend(stored);
        }
        out.extend(crc32fast::hash(&out).to_le_bytes());
        Ok(out)
    }

    /// [Checks](StreamReader::check_as_named) the bytes that it would be saved as.
    ///
    /// # Errors
    /// Those of [`to_bytes`](Self::to_bytes), and of the check.
    pub fn check_as_named<R: Notation>(
        &self,
        rules: &R,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<(R::State, Certified), CheckError> {
        StreamReader::new(self.to_bytes(Compression::None)?)?.check_as_named(rules, memory, budget)
    }
}

/// One strategy of a [`StreamCertificate`]: the claimant's moves, with no replies and no targets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StreamStrategy {
    claim: Claim,
    flags: Flags,
    positions: usize,
    /// The moves, as they are saved without compression.
    numbers: Vec<u8>,
    /// The same moves, as they are given to DEFLATE.
    ranks: Vec<u8>,
}

impl StreamStrategy {
    /// Makes the checker's walk from `root`, with the claimant's moves from `choose`, and records them.
    ///
    /// `choose` is asked only about positions that its own moves lead to, and only where no move ends the game well
    /// enough or reaches a position already proved. If something proves to be [hidden](Rules::view) from the claimant,
    /// the walk is made again and asks about every position. Equal views then need equal moves for the claim to
    /// [hold](Certified::claims). `memory` and `budget` are spent as by [`StreamReader::check`].
    ///
    /// # Errors
    /// If `choose` fails, its moves do not prove `claim`, or the budget or the memory runs out.
    pub fn record<R: Rules, E: From<CheckError>>(
        rules: &R,
        root: &R::State,
        claim: Claim,
        choose: impl FnMut(&R::State) -> Result<R::Move, E>,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Self, E> {
        Self::record_metered(rules, root, claim, choose, memory, &mut budget.start())
    }

    pub(in crate::proof) fn record_metered<R: Rules, E: From<CheckError>>(
        rules: &R,
        root: &R::State,
        claim: Claim,
        mut choose: impl FnMut(&R::State) -> Result<R::Move, E>,
        memory: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self, E> {
        let mut flags = Flags::empty();
        loop {
            let mut encoder = Encoder { choose: &mut choose, numbers: Vec::new(), ranks: RankWriter::default() };
            let mut walk = Walk::new(rules, claim, flags == Flags::EXPLICIT, memory);
            walk.run(root, &mut encoder, meter)?;
            if flags == Flags::EXPLICIT || !walk.meets_hidden {
                let (numbers, ranks) = (encoder.numbers, encoder.ranks.bits);
                return Ok(Self { claim, flags, positions: walk.kept.len(), numbers, ranks });
            }
            flags = Flags::EXPLICIT;
        }
    }

    /// What it proves.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// The number of its [positions](Certified::positions).
    pub fn positions(&self) -> usize {
        self.positions
    }

    /// The memory that it holds.
    pub(in crate::proof) fn bytes(&self) -> usize {
        self.numbers.capacity() + self.ranks.capacity()
    }
}

/// Takes the moves from `choose`, and records them in both forms.
struct Encoder<F> {
    choose: F,
    numbers: Vec<u8>,
    ranks: RankWriter,
}

impl<R: Rules, E: From<CheckError>, F: FnMut(&R::State) -> Result<R::Move, E>> Source<R, E> for Encoder<F> {
    fn choose(&mut self, state: &R::State, line: &[u32], legal: &[(u32, R::Move)]) -> Result<Choice, E> {
        let chosen = (self.choose)(state)?;
        let Some(index) = legal.iter().position(|&(_, mv)| mv == chosen) else { return Ok(Err(Flaw::NoSuchMove)) };
        self.numbers.try_reserve(NUMBER_BYTES).map_err(|_| CheckError::from(OutOfMemory))?;
        put_number(&mut self.numbers, legal[index].0);
        self.ranks.put(index, line, legal.iter().map(|&(number, _)| number)).map_err(CheckError::from)?;
        Ok(Ok(index))
    }

    fn bytes(&self) -> usize {
        self.ranks.bytes() + 3 * self.numbers.len()
    }
}

impl Certificate {
    /// Checks the strategies from `root`, and records them in version 2. It takes about three times the memory of
    /// [`check`](Self::check). [`StreamReader`] has an example.
    ///
    /// # Errors
    /// At the first flaw, or if the budget or the memory runs out first.
    pub fn to_stream<R: Rules>(
        &self,
        rules: &R,
        root: &R::State,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<StreamCertificate, CheckError> {
        let (mut meter, mut strategies) = (budget.start(), Vec::new());
        for strategy in &self.strategies {
            let Checker { states, bytes_left: left, .. } = Checker::walked(rules, root, strategy, memory, &mut meter)?;
            let mut moves = Map::default();
            // Of two positions with one state the later is taken, so that every move of a win still goes forward.
            for (state, mut edges) in states.into_iter().flatten().zip(strategy.iter()) {
                if rules.turn(&state) == Some(strategy.claim.player) {
                    make_room(&mut moves, left)?;
                    let mv = edges.next().and_then(|edge| Edge::move_numbered(rules, &state, edge.number));
                    moves.insert(state, mv);
                }
            }
            // Only rules that contradict themselves lead to a position that the check did not pass through.
            let choose = |state: &R::State| moves.get(state).copied().flatten().ok_or(crate::Stop::Unsupported.into());
            let left = left.saturating_sub(moves.allocation_size());
            let recorded: Result<_, CheckError> =
                StreamStrategy::record_metered(rules, root, strategy.claim, choose, left, &mut meter);
            try_push(&mut strategies, recorded?)?;
        }
        Ok(StreamCertificate::new(strategies).about(self.game.clone(), &self.position))
    }
}
