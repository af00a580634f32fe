//! Certificates as bytes. `docs/formats.md` gives the layout.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Certificate, Claim, Step, Strategy};
use crate::{Identity, Player};

const MAGIC: &[u8; 8] = b"SCPROOF\n";
const LONGEST_TEXT: usize = 1 << 16;
const MOST_STRATEGIES: usize = 256;

/// The version of the format that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 1;

/// Why bytes are no certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// They do not begin as one does.
    #[error("not a certificate: it does not begin with `SCPROOF`")]
    NotACertificate,
    /// They are in a version of the format that this release does not know.
    #[error("the certificate has format version {0}, and this release reads version {FORMAT_VERSION}")]
    UnknownVersion(u32),
    /// A field cannot be right.
    #[error("byte {offset}: {field} {fault}")]
    Damaged {
        /// Where the field starts.
        offset: usize,
        /// Which field it is.
        field: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
}

impl Certificate {
    /// The certificate as it is saved.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        write_number(&mut out, FORMAT_VERSION.into());
        write_text(&mut out, &self.game.name);
        write_text(&mut out, &self.game.parameters);
        write_number(&mut out, self.game.version.into());
        write_text(&mut out, &self.position);
        write_number(&mut out, self.strategies.len() as u64);
        for strategy in &self.strategies {
            let Claim { player, at_least } = strategy.claim;
            out.push(player.index() as u8);
            out.extend(at_least.to_le_bytes());
            write_number(&mut out, strategy.positions() as u64);
            for steps in strategy.iter() {
                write_number(&mut out, steps.len() as u64);
                for step in steps {
                    write_number(&mut out, step.number.into());
                    write_number(&mut out, step.target.map_or(0, |target| u64::from(target) + 1));
                }
            }
        }
        out.extend(crc32fast::hash(&out).to_le_bytes());
        out
    }

    /// Reads a saved certificate, without checking what it claims. Memory grows with the bytes actually present, never
    /// with a length that they declare.
    ///
    /// # Errors
    /// If the bytes are cut short, altered, or in a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(MAGIC) {
            return Err(FormatError::NotACertificate);
        }
        let mut reader = Reader { bytes, offset: MAGIC.len() };
        match reader.number("the format version")? {
            FORMAT_VERSION => {}
            other => return Err(FormatError::UnknownVersion(other)),
        }
        let game = Identity::new(reader.text("the game's name")?)
            .with_parameters(reader.text("the game's parameters")?)
            .with_version(reader.number("the rules version")?);
        let position = reader.text("the root position")?;
        let count = reader.length("the number of strategies", MOST_STRATEGIES)?;
        let strategies = (0..count).map(|_| reader.strategy()).collect::<Result<_, _>>()?;

        let offset = reader.offset;
        if u32::from_le_bytes(reader.array("the checksum")?) != crc32fast::hash(&bytes[..offset]) {
            return Err(damaged(offset, "the checksum", "does not match, so the file has been altered"));
        }
        if reader.offset < bytes.len() {
            return Err(damaged(reader.offset, "the file", "goes on after its checksum"));
        }
        Ok(Self { game, position, strategies })
    }
}

/// Seven bits a byte, lowest first, with the top bit set on all but the last.
fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn write_text(out: &mut Vec<u8>, text: &str) {
    write_number(out, text.len() as u64);
    out.extend(text.as_bytes());
}

fn damaged(offset: usize, field: &'static str, fault: &'static str) -> FormatError {
    FormatError::Damaged { offset, field, fault }
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn array<const N: usize>(&mut self, field: &'static str) -> Result<[u8; N], FormatError> {
        let rest = &self.bytes[self.offset..];
        let array = rest.first_chunk().ok_or(damaged(self.offset, field, "is cut off by the end of the file"))?;
        self.offset += N;
        Ok(*array)
    }

    fn number(&mut self, field: &'static str) -> Result<u32, FormatError> {
        let too_large = damaged(self.offset, field, "does not fit in 32 bits");
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let [byte] = self.array(field)?;
            number += u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return u32::try_from(number).map_err(|_| too_large);
            }
        }
        Err(too_large)
    }

    /// A count of items, each of which takes a byte or more.
    fn length(&mut self, field: &'static str, limit: usize) -> Result<usize, FormatError> {
        let offset = self.offset;
        let length = self.number(field)? as usize;
        if length > self.bytes.len() - self.offset {
            return Err(damaged(offset, field, "declares more than the rest of the file can hold"));
        }
        if length > limit { Err(damaged(offset, field, "is past the format's limit")) } else { Ok(length) }
    }

    fn text(&mut self, field: &'static str) -> Result<String, FormatError> {
        let length = self.length(field, LONGEST_TEXT)?;
        let text = str::from_utf8(&self.bytes[self.offset..][..length]);
        let text = text.map_err(|_| damaged(self.offset, field, "is not UTF-8"))?;
        self.offset += length;
        Ok(text.into())
    }

    fn strategy(&mut self) -> Result<Strategy, FormatError> {
        let [seat] = self.array("a strategy's player")?;
        let at_least = i32::from_le_bytes(self.array("a strategy's payoff")?);
        let mut strategy = Strategy::new(Claim { player: Player::new(seat), at_least });
        for _ in 0..self.length("the number of positions", usize::MAX)? {
            let offset = self.offset;
            let steps = self.length("the number of moves", usize::MAX)?;
            let reserved = strategy.steps.try_reserve(steps).and(strategy.ends.try_reserve(1));
            reserved.map_err(|_| damaged(offset, "the strategy", "does not fit in memory"))?;
            for _ in 0..steps {
                let (number, target) = (self.number("a move")?, self.number("a move's target")?);
                strategy.steps.push(Step { number, target: target.checked_sub(1) });
            }
            strategy.ends.push(strategy.steps.len());
        }
        Ok(strategy)
    }
}
