//! The bytes of a pattern database. `docs/formats.md` gives the layout.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::NO_PATH;
use crate::fields::Fields;
use crate::{Identity, OutOfMemory, try_vec};

const MAGIC: [u8; 8] = *b"SCPD\r\n\x1a\n";
const VERSION: u32 = 1;
pub(super) const CHECKSUM_BYTES: usize = 4;

/// Why bytes were refused as a [`PatternDatabase`](super::PatternDatabase).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatternError {
    /// They do not begin as one does.
    #[error("this is not a pattern database")]
    NotADatabase,
    /// They are in a format with this version, which is unknown.
    #[error("the pattern database has format version {0}; this program reads version {VERSION}")]
    Version(u32),
    /// They were changed or cut short.
    #[error("the pattern database is damaged or cut short")]
    Damaged,
    /// The database is for another puzzle, goal or pattern.
    #[error("the pattern database is for {found}; expected {expected}")]
    Identity {
        /// What the database says that it is for.
        found: String,
        /// What it was opened for.
        expected: String,
    },
    /// The database has the right identity, and the wrong number of entries.
    #[error("the pattern database has {found} entries; expected {expected}")]
    Entries {
        /// The entries that it has.
        found: usize,
        /// The entries that it was opened for.
        expected: usize,
    },
}

/// A file with no path in any entry and no checksum yet, and the place of its first entry.
pub(super) fn blank(identity: &Identity, entries: usize, memory: usize) -> Result<(Vec<u8>, usize), OutOfMemory> {
    let length = |text: &str| u32::try_from(text.len()).map(u32::to_le_bytes).or(Err(OutOfMemory));
    let Identity { name, parameters, version } = identity;
    let header: [&[u8]; 7] = [
        &MAGIC,
        &VERSION.to_le_bytes(),
        &length(name)?,
        name.as_bytes(),
        &length(parameters)?,
        parameters.as_bytes(),
        &version.to_le_bytes(),
    ];
    let first: usize = header.iter().map(|field| field.len()).sum();
    let size = entries.checked_add(first + CHECKSUM_BYTES).filter(|&size| size <= memory).ok_or(OutOfMemory)?;
    let mut bytes = try_vec(NO_PATH, size)?;
    bytes.iter_mut().zip(header.into_iter().flatten()).for_each(|(byte, &value)| *byte = value);
    Ok((bytes, first))
}

/// Writes the checksum of a file from [`blank`].
pub(super) fn seal(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_at_mut(bytes.len() - CHECKSUM_BYTES);
    checksum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
}

/// The place of the first entry, if the file is whole and is the one expected.
pub(super) fn check(bytes: &[u8], identity: &Identity, entries: usize) -> Result<usize, PatternError> {
    let mut fields = Fields::after(&MAGIC, bytes, PatternError::Damaged).ok_or(PatternError::NotADatabase)?;
    match fields.number()? {
        VERSION => {}
        other => return Err(PatternError::Version(other)),
    }
    fields.checksum()?;
    let (name, parameters, version) = (fields.text()?, fields.text()?, fields.number()?);
    if (name, parameters, version) != (&identity.name, &identity.parameters, identity.version) {
        let shown = |text: &str| text.chars().take(200).collect::<String>();
        let found = Identity::new(shown(name)).with_parameters(shown(parameters)).with_version(version);
        return Err(PatternError::Identity { found: found.to_string(), expected: identity.to_string() });
    }
    if fields.rest.len() != entries {
        return Err(PatternError::Entries { found: fields.rest.len(), expected: entries });
    }
    Ok(bytes.len() - CHECKSUM_BYTES - entries)
}
