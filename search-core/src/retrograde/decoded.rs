//! A row's block in the form that probes read: one run of words.
//!
//! | Content | Words |
//! | --- | --- |
//! | Draws | their number, and the drawn bits in ascending order |
//! | Wins | the number of binary digits, the words in each, the given bits, the ranks, and the digits, lowest first |
//!
//! A rank counts the bits that are not given before a run of `RUN` words.

use alloc::vec::Vec;

use super::allocation::{reserve_exact, zeros};
use super::format::MAX_DIGITS;
use super::read::TierFile;
use super::{Content, Dense, Row, Source, TableError, Tier};
use crate::Cpu;

const RUN: usize = 8;
/// Where the given bits start.
const GIVEN: usize = 2;

fn digits_start(tier: &Tier) -> usize {
    GIVEN + tier.row_words + tier.row_words.div_ceil(RUN)
}

/// The most words that a block of `plain_bytes` decodes to.
pub(super) fn max_words(tier: &Tier, content: Content, plain_bytes: u32) -> u64 {
    match content {
        Content::Draws => 1 + u64::from(plain_bytes),
        _ => digits_start(tier) as u64 + u64::from(plain_bytes / 4),
    }
}

pub(super) fn decode(game: &impl Dense, file: &TierFile<impl Source>, row: Row) -> Result<Vec<u32>, TableError> {
    if file.content == Content::Draws {
        let mut block = file.draws(row.number)?;
        reserve_exact(&mut block, 1)?;
        block.insert(0, block.len() as u32);
        return Ok(block);
    }
    let tier = &game.tiers()[row.tier];
    let mut block = zeros(digits_start(tier) as u64)?;
    let (given, ranks) = block[GIVEN..].split_at_mut(tier.row_words);
    game.given(row, given);
    let open = Cpu::detect().run(
        #[inline(always)]
        || rank_runs(given, ranks),
    );
    let digit_words = open.div_ceil(32);
    let digits = file.digits(row.number, digit_words as usize)?;
    (block[0], block[1]) = ((digits.len() as u32).checked_div(digit_words).unwrap_or(0), digit_words);
    reserve_exact(&mut block, digits.len())?;
    block.extend(digits);
    Ok(block)
}

/// Writes the rank of each run, and gives the number of bits in the row that are not given.
#[inline(always)]
fn rank_runs(given: &[u32], ranks: &mut [u32]) -> u32 {
    let zeros = |words: &[u32]| words.iter().map(|word| word.count_zeros()).sum::<u32>();
    let ((runs, rest), mut open) = (given.as_chunks::<RUN>(), 0);
    for (run, rank) in runs.iter().zip(&mut *ranks) {
        *rank = open;
        open += zeros(run);
    }
    ranks[runs.len()..].fill(open);
    open + zeros(rest)
}

/// The level of the win at a bit, if it is one: with distances, a win at level `n` takes `2n + 1` plies. In a block of
/// draws, `Some(0)` for any decisive position.
///
/// A cached block may be overwritten while it is read. The answer is then thrown away, but no words may make this
/// panic.
#[inline(always)]
pub(super) fn level(word: impl Fn(usize) -> u32, tier: &Tier, content: Content, bit: usize) -> Option<u32> {
    if content == Content::Draws {
        let (mut low, mut count) = (1, word(0) as usize);
        while count > 1 {
            low += if word(low + count / 2) as usize <= bit { count / 2 } else { 0 };
            count -= count / 2;
        }
        return (count == 0 || word(low) as usize != bit).then_some(0);
    }
    let (at, mask) = (bit / 32, 1 << (bit % 32));
    let given = word(GIVEN + at);
    if given & mask != 0 {
        return Some(0);
    }
    // A loop of fixed length has no branch to mispredict, so the cache misses of several look-ups overlap.
    let mut in_run = 0;
    for earlier in (0..RUN - 1).map(|offset| at.min(at / RUN * RUN + offset)) {
        in_run += word(GIVEN + earlier).count_zeros() * u32::from(earlier < at);
    }
    let rank = word(GIVEN + tier.row_words + at / RUN).wrapping_add(in_run + (!given & (mask - 1)).count_ones());
    let (digits, digit_words) = (MAX_DIGITS.min(word(0) as usize), tier.row_words.min(word(1) as usize));
    let first = digits_start(tier) + rank as usize / 32;
    let level =
        (0..digits).fold(0, |level, digit| level | (word(first + digit * digit_words) >> (rank % 32) & 1) << digit);
    (level != 0).then_some(level)
}
