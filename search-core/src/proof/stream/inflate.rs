//! Decompression a byte at a time, so that what a file expands to is never held.

use alloc::vec::Vec;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

use crate::OutOfMemory;
use crate::memory::filled;
use crate::proof::FormatError;
use crate::proof::format::{Fields, damaged};

/// A file whose next bytes are a strategy's.
pub(super) trait Stored: Fields {
    /// The strategy's next byte, or `None` after its last.
    fn stored_byte(&mut self) -> Result<Option<u8>, FormatError>;
}

pub(super) struct Inflater {
    /// One state, in a `Vec` since a `Box` cannot be allocated fallibly.
    state: Vec<InflateState>,
    /// A stored byte that it has not yet taken.
    input: Option<u8>,
}

impl Inflater {
    pub(super) const BYTES: usize = size_of::<InflateState>();

    /// The state may pass through the stack, and a caller that reads no compressed file must not need room for it.
    #[inline(never)]
    pub(super) fn new() -> Result<Self, OutOfMemory> {
        filled(1, || InflateState::new(DataFormat::Raw)).map(|state| Self { state, input: None })
    }

    /// The next byte that the strategy in `file` expands to, or `None` after the last.
    pub(super) fn next(&mut self, file: &mut impl Stored) -> Result<Option<u8>, FormatError> {
        let mut output = [0];
        loop {
            let step = inflate(&mut self.state[0], self.input.as_slice(), &mut output, MZFlush::None);
            let invalid = damaged(file.offset(), "a strategy", "does not decompress");
            self.input.take_if(|_| step.bytes_consumed == 1);
            match (step.status, step.bytes_written, self.input) {
                (Ok(_) | Err(MZError::Buf), 1, _) => return Ok(Some(output[0])),
                (Ok(MZStatus::StreamEnd), _, None) => return Ok(None),
                (Ok(_) | Err(MZError::Buf), _, None) => self.input = Some(file.stored_byte()?.ok_or(invalid)?),
                _ => return Err(invalid),
            }
        }
    }
}
