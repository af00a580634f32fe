//! What the readers and the writers of certificates agree on. `docs/formats.md` gives the layout.

use alloc::string::String;

use super::Claim;
use crate::{Identity, OutOfMemory, Player};

pub(super) const MAGIC: &[u8; 8] = b"SCPROOF\n";
pub(super) const VERSION: u32 = 1;
pub(super) const MAX_TEXT_BYTES: usize = 1 << 16;
pub(super) const MAX_STRATEGIES: usize = 256;

/// Why a certificate could not be read from bytes, or written as them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The bytes do not begin as a certificate does.
    #[error("not a certificate: it does not begin with `SCPROOF`")]
    NotACertificate,
    /// They are in a later version of the format than this reader's. [`StreamReader`](super::StreamReader) reads
    /// version 2.
    #[error("the certificate has format version {version}, which is newer than this reader")]
    #[non_exhaustive]
    NewerFormat {
        /// Their version.
        version: u32,
    },
    /// A field cannot be right.
    #[error("byte {offset}: {field} {fault}")]
    #[non_exhaustive]
    Damaged {
        /// Where the field starts.
        offset: usize,
        /// Which field it is.
        field: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// This part of the certificate is more than the format can hold, so nothing was written.
    #[error("{0} is past the format's limit")]
    TooLarge(&'static str),
    /// The allocator refused the memory for a copy.
    #[error("the certificate does not fit in memory")]
    OutOfMemory,
}

impl From<OutOfMemory> for FormatError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

/// The version of the format that a file is in, from its first nine bytes, or `None` if they are not a certificate's.
/// [`Certificate::from_bytes`](super::Certificate::from_bytes) reads version 1, and
/// [`StreamReader`](super::StreamReader) version 2.
///
/// ```
/// use search_core::proof::{Certificate, format_version};
///
/// assert_eq!(format_version(&Certificate::default().to_bytes()?), Some(1));
/// assert_eq!(format_version(b"a text"), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn format_version(start: &[u8]) -> Option<u32> {
    start.strip_prefix(MAGIC)?.first().filter(|&&byte| byte < 0x80).map(|&byte| byte.into())
}

pub(super) fn damaged(offset: usize, field: &'static str, fault: &'static str) -> FormatError {
    FormatError::Damaged { offset, field, fault }
}

/// Reads the fields that both versions have.
pub(super) trait Fields {
    fn offset(&self) -> usize;

    fn array<const N: usize>(&mut self, field: &'static str) -> Result<[u8; N], FormatError>;

    fn text(&mut self, field: &'static str) -> Result<String, FormatError>;

    /// Whether the rest of the file may be this long. A stream cannot tell.
    fn may_hold(&self, _bytes: usize) -> bool {
        true
    }

    /// An unsigned LEB128 number. Only the shortest encoding is accepted, so that equal certificates have equal bytes.
    #[inline]
    fn number(&mut self, field: &'static str) -> Result<u32, FormatError> {
        let (offset, mut number) = (self.offset(), 0);
        let too_large = damaged(offset, field, "does not fit in 32 bits");
        for shift in (0..32).step_by(7) {
            let [byte] = self.array(field)?;
            number += u64::from(byte & 0x7F) << shift;
            if byte == 0 && shift != 0 {
                return Err(damaged(offset, field, "is padded with zeros"));
            }
            if byte < 0x80 {
                return u32::try_from(number).map_err(|_| too_large);
            }
        }
        Err(too_large)
    }

    /// A number of items, each of which takes a byte or more.
    #[inline]
    fn count(&mut self, field: &'static str, limit: usize) -> Result<usize, FormatError> {
        let offset = self.offset();
        let count = self.number(field)? as usize;
        if !self.may_hold(count) {
            return Err(damaged(offset, field, "declares more than the rest of the file can hold"));
        }
        if count > limit { Err(damaged(offset, field, "is past the format's limit")) } else { Ok(count) }
    }

    fn version(&mut self, wanted: u32) -> Result<(), FormatError> {
        const FIELD: &str = "the format version";
        match self.number(FIELD)? {
            0 => Err(damaged(MAGIC.len(), FIELD, "is 0")),
            version if version > wanted => Err(FormatError::NewerFormat { version }),
            version if version < wanted => Err(damaged(MAGIC.len(), FIELD, "is older than this reader")),
            _ => Ok(()),
        }
    }

    fn identity(&mut self) -> Result<Identity, FormatError> {
        Ok(Identity::new(self.text("the game's name")?)
            .with_parameters(self.text("the game's parameters")?)
            .with_version(self.number("the rules version")?))
    }

    fn claim(&mut self) -> Result<Claim, FormatError> {
        let [player] = self.array("a strategy's player")?;
        Ok(Claim::new(Player::new(player), i32::from_le_bytes(self.array("a strategy's payoff")?)))
    }

    /// Reads the checksum, which should be `computed`.
    fn end(&mut self, computed: u32) -> Result<(), FormatError> {
        let mismatch = damaged(self.offset(), "the checksum", "does not match, so the file has been altered");
        if u32::from_le_bytes(self.array("the checksum")?) == computed { Ok(()) } else { Err(mismatch) }
    }
}
