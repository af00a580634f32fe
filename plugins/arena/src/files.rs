//! Reading files as people save them, and writing files whole or not at all.
//!
//! A path of `-` is standard input. Text may have a byte-order mark, be UTF-16, and end its lines in any usual way.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::Path;

use search_core::proof::Certificate;

use crate::{Bytes, Error, Result};

/// The longest line of a file that is read line by line.
pub const LONGEST_LINE: usize = 1 << 16;
/// The largest certificate that is read.
pub const LARGEST_CERTIFICATE: Bytes = Bytes(1 << 30);
/// The largest UTF-16 file that is read line by line, since it is converted whole.
const LARGEST_UTF16: Bytes = Bytes(256 << 20);

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
///
/// # Errors
/// If it cannot be opened.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(BufReader::new(File::open(path).map_err(|error| Error::at(name(path), error))?)))
}

/// The whole of a file of at most `limit`.
///
/// # Errors
/// If it cannot be read or is larger.
pub fn read_bytes(path: &Path, limit: Bytes) -> Result<Vec<u8>> {
    if std::fs::metadata(path).is_ok_and(|file| file.len() > limit.0) {
        return Err(too_large(&name(path), limit));
    }
    read_all(open(path)?, &name(path), limit)
}

/// The text of a file of at most `limit`, with `\n` between its lines. Bytes that are not text become U+FFFD, which a
/// parser then reports at its place.
///
/// # Errors
/// If it cannot be read or is larger.
pub fn read_text(path: &Path, limit: Bytes) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?))
}

/// A saved certificate, not yet checked.
///
/// # Errors
/// If it cannot be read, is larger than [`LARGEST_CERTIFICATE`], or is damaged.
pub fn read_certificate(path: &Path) -> Result<Certificate> {
    Certificate::from_bytes(&read_bytes(path, LARGEST_CERTIFICATE)?).map_err(|error| Error::at(name(path), error))
}

/// Writes a file through a temporary one beside it, so that a failure leaves what was there.
///
/// # Errors
/// If it cannot be written.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result {
    let write = || -> io::Result<()> {
        if path == Path::new("-") {
            return io::stdout().write_all(contents.as_ref());
        }
        // Renaming over a device, a pipe or a link would replace it instead of writing to it.
        if std::fs::symlink_metadata(path).is_ok_and(|old| !old.is_file()) {
            return std::fs::write(path, &contents);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |temporary| File::create_new(temporary))?;
        file.write_all(contents.as_ref())?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Error::ClosedPipe,
        _ => Error::at(format_args!("cannot write {}", path.display()), error),
    })
}

fn too_large(name: &str, limit: Bytes) -> Error {
    Error::at(name, format_args!("it is larger than the limit of {limit}"))
}

pub(crate) fn read_all(source: impl Read, name: &str, limit: Bytes) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit.0.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| Error::at(name, error))?;
    if bytes.len() as u64 > limit.0 { Err(too_large(name, limit)) } else { Ok(bytes) }
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&units.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, units @ ..] => utf16(units, u16::from_le_bytes),
        [0xFE, 0xFF, units @ ..] => utf16(units, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => String::from_utf8_lossy(text).into_owned(),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The lines of a file, each given as soon as it has arrived, so that another program can converse through a pipe.
pub struct Lines {
    source: Box<dyn BufRead>,
    name: String,
    number: usize,
    after_return: bool,
    longest: usize,
}

impl Lines {
    /// Opens a file, or standard input for `-`.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { source: open(path)?, name: name(path), number: 0, after_return: false, longest: LONGEST_LINE })
    }

    /// Allows lines of up to `bytes`, instead of [`LONGEST_LINE`].
    #[must_use]
    pub fn with_longest(self, bytes: usize) -> Self {
        Self { longest: bytes, ..self }
    }

    /// The file and the line last read, for a message.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.name, self.number)
    }

    /// The next line without its ending, or `None` at the end of the file.
    ///
    /// # Errors
    /// If reading fails, or the line is too long. Reading should not go on after either.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        self.number += 1;
        let mut line = Vec::new();
        loop {
            let Some(byte) = self.source.by_ref().bytes().next() else {
                return Ok((!line.is_empty()).then(|| decode(&line)));
            };
            let byte = byte.map_err(|error| Error::at(&self.name, error))?;
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => {}
                b'\n' | b'\r' => return Ok(Some(decode(&line))),
                0xFE | 0xFF if self.number == 1 && line.is_empty() => {
                    let whole = read_all([byte].chain(&mut self.source), &self.name, LARGEST_UTF16)?;
                    self.source = Box::new(Cursor::new(decode(&whole)));
                }
                _ if line.len() == self.longest => {
                    return Err(Error::at(
                        self.place(),
                        format_args!("it is longer than the limit of {} bytes", self.longest),
                    ));
                }
                _ => line.push(byte),
            }
        }
    }
}
