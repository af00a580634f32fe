//! Writes certificates of version 1, and the fields that version 2 shares.

use alloc::vec::Vec;

use super::format::{MAGIC, MAX_STRATEGIES, MAX_TEXT_BYTES, VERSION};
use super::{Certificate, Claim, Edge, FormatError, Strategy};
use crate::{Identity, OutOfMemory};

/// The most bytes that a number takes.
pub(super) const NUMBER_BYTES: usize = 5;

impl Certificate {
    /// The certificate as it is saved.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// # use search_core::{Budget, Rules};
    /// use search_core::proof::Certificate;
    ///
    /// # use search_core::{Solver, certify};
    /// # let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// # let certificate = certify(&mut solver, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// let bytes = certificate.to_bytes()?;
    /// assert!(bytes.starts_with(b"SCPROOF\n"));
    /// assert_eq!(Certificate::from_bytes(&bytes)?, certificate);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a text has more than 65,536 bytes, there are more than 256 strategies, or the allocator refuses.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FormatError> {
        let Self { game, position, strategies } = self;
        let mut out = put_header(VERSION, game, position, strategies.iter().map(|strategy| strategy.bytes.len()))?;
        for strategy in strategies {
            put_claim(&mut out, strategy.claim);
            put_number(&mut out, strategy.positions);
            out.extend(&strategy.bytes);
        }
        out.extend(crc32fast::hash(&out).to_le_bytes());
        Ok(out)
    }
}

impl Strategy {
    /// Adds the next position. An earlier one must have an edge to it; in a win, no later one may.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::proof::{Certificate, Claim, Edge, Strategy};
    /// use search_core::{Budget, Outcome, Player};
    ///
    /// // From a total of 6, whatever the second player adds, the first makes 10. Move `n` adds `n + 1`.
    /// let mut strategy = Strategy::new(Claim::new(Player::FIRST, 1));
    /// strategy.push(&[Edge::new(0, Some(1)), Edge::new(1, Some(2)), Edge::new(2, Some(3))])?;
    /// for reply in [2, 1, 0] {
    ///     strategy.push(&[Edge::new(reply, None)])?;
    /// }
    /// let certificate = Certificate::new(vec![strategy]);
    /// let proven = certificate.check(&RaceToTen, &(6, Player::SECOND), 1 << 16, &Budget::unlimited())?;
    /// assert_eq!(proven.outcome(Player::FIRST), Some(Outcome::Win));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the allocator refuses, or the strategy already has 2^32 - 1 positions. It is then unchanged.
    pub fn push(&mut self, edges: &[Edge]) -> Result<(), OutOfMemory> {
        let positions = self.positions.checked_add(1).ok_or(OutOfMemory)?;
        put_position(&mut self.bytes, edges)?;
        self.positions = positions;
        Ok(())
    }
}

/// A file of either version as far as its strategies, with room for the rest if their bodies have these `lengths`.
pub(super) fn put_header(
    version: u32,
    game: &Identity,
    position: &str,
    lengths: impl ExactSizeIterator<Item = usize>,
) -> Result<Vec<u8>, FormatError> {
    let strategies = lengths.len();
    if strategies > MAX_STRATEGIES {
        return Err(FormatError::TooLarge("the number of strategies"));
    }
    // Eight bytes of magic, six numbers and the checksum; and a player, a payoff, flags and a number for each strategy.
    let frame = 8 + 6 * NUMBER_BYTES + 4 + game.name.len() + game.parameters.len() + position.len();
    let bodies: usize = lengths.map(|length| 1 + 4 + 1 + NUMBER_BYTES + length).sum();
    let mut out = Vec::new();
    out.try_reserve_exact(frame + bodies).map_err(OutOfMemory::from)?;

    out.extend(MAGIC);
    put_number(&mut out, version);
    put_text(&mut out, &game.name, "the game's name")?;
    put_text(&mut out, &game.parameters, "the game's parameters")?;
    put_number(&mut out, game.version);
    put_text(&mut out, position, "the root position")?;
    put_number(&mut out, strategies as u32);
    Ok(out)
}

pub(super) fn put_claim(out: &mut Vec<u8>, claim: Claim) {
    out.push(claim.player.index() as u8);
    out.extend(claim.at_least.to_le_bytes());
}

/// Appends one position of a strategy, or nothing at all.
fn put_position(out: &mut Vec<u8>, edges: &[Edge]) -> Result<(), OutOfMemory> {
    let count = u32::try_from(edges.len()).map_err(|_| OutOfMemory)?;
    out.try_reserve((1 + 2 * edges.len()).saturating_mul(NUMBER_BYTES))?;
    put_number(out, count);
    for edge in edges {
        put_number(out, edge.number);
        put_number(out, edge.target.map_or(0, |target| target.saturating_add(1)));
    }
    Ok(())
}

/// Unsigned LEB128: seven bits a byte, lowest first, with the top bit set on all but the last.
pub(super) fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_text(out: &mut Vec<u8>, text: &str, field: &'static str) -> Result<(), FormatError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(FormatError::TooLarge(field));
    }
    put_number(out, text.len() as u32);
    out.extend(text.as_bytes());
    Ok(())
}
