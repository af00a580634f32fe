//! Reading the fields of a file that is held whole and ends in a CRC-32.

/// The part of a file that is still to be read. Each method fails with the format's own error for damage.
pub(crate) struct Fields<'a, E> {
    file: &'a [u8],
    pub rest: &'a [u8],
    damaged: E,
}

impl<'a, E: Clone> Fields<'a, E> {
    /// The fields after `magic`, if `file` begins with that.
    pub(crate) fn after(magic: &[u8], file: &'a [u8], damaged: E) -> Option<Self> {
        Some(Self { file, rest: file.strip_prefix(magic)?, damaged })
    }

    /// Takes the checksum off the end, and compares it with all that comes before it.
    pub(crate) fn checksum(&mut self) -> Result<(), E> {
        let (rest, &checksum) = self.rest.split_last_chunk().ok_or_else(|| self.damaged.clone())?;
        self.rest = rest;
        let is_whole = crc32fast::hash(&self.file[..self.file.len() - checksum.len()]) == u32::from_le_bytes(checksum);
        if is_whole { Ok(()) } else { Err(self.damaged.clone()) }
    }

    /// Four bytes, little-endian.
    pub(crate) fn number(&mut self) -> Result<u32, E> {
        let (&number, rest) = self.rest.split_first_chunk().ok_or_else(|| self.damaged.clone())?;
        self.rest = rest;
        Ok(u32::from_le_bytes(number))
    }

    /// A length, and that many bytes of UTF-8.
    pub(crate) fn text(&mut self) -> Result<&'a str, E> {
        let length = self.number()? as usize;
        self.rest.split_off(..length).and_then(|text| str::from_utf8(text).ok()).ok_or_else(|| self.damaged.clone())
    }
}
