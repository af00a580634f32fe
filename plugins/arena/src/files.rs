//! Reading files as people save them, and writing files atomically.
//!
//! A path of `-` is standard input or output. Text may have a byte-order mark, be UTF-16, and end its lines in any usual way.

pub mod columns;
mod lines;
mod positions;
mod rows;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use search_core::proof::Certificate;

pub use self::lines::Lines;
pub use self::positions::ambiguous_columns;
pub(crate) use self::positions::refuse_ambiguous_columns;
pub(crate) use self::rows::Row;
pub use crate::output::{
    IgnoreClosedPipe, check_output, check_writable, create_folder, folder_parser, write, write_or_print, write_with,
};
use crate::{Bytes, Error, Result};

/// The longest line of a file that is read line by line.
const MAX_LINE_BYTES: usize = 1 << 16;
/// The largest certificate that is held in memory.
pub(crate) const MAX_CERTIFICATE_SIZE: Bytes = Bytes(1 << 30);

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn BufRead>> {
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
    read_sized(&mut open(path)?, size(path), &name(path), limit)
}

/// The length of a file, or 0 if that is not known.
pub(crate) fn size(path: &Path) -> u64 {
    std::fs::metadata(path).map_or(0, |file| file.len())
}

/// [`read_bytes`] for an open file of this [`size`].
pub(crate) fn read_sized(source: &mut dyn Read, size: u64, name: &str, limit: Bytes) -> Result<Vec<u8>> {
    if size > limit.0 {
        return Err(too_large(name, limit));
    }
    // Room for just the file, where growing would ask for up to twice as much.
    let mut bytes = Vec::new();
    let no_room = |_| Error::at(name, format_args!("the system will not give the {} to read it", Bytes(size)));
    bytes.try_reserve_exact(Bytes(size).as_usize()).map_err(no_room)?;
    read_onto(bytes, source, name, limit)
}

/// The text of a file of at most `limit`, with `\n` between its lines. Bytes that are not text become U+FFFD, which a
/// parser then reports at its place.
///
/// # Errors
/// If it cannot be read or is larger.
pub fn read_text(path: &Path, limit: Bytes) -> Result<String> {
    read_bytes(path, limit).map(decode)
}

/// A saved certificate of version 1, not yet checked. [`CertificateFile`](crate::CertificateFile) reads any.
///
/// # Errors
/// If it cannot be read, is larger than 1 GiB, or is damaged.
pub fn read_certificate(path: &Path) -> Result<Certificate> {
    Certificate::from_bytes(&read_bytes(path, MAX_CERTIFICATE_SIZE)?).map_err(|error| Error::at(name(path), error))
}

fn too_large(name: &str, limit: Bytes) -> Error {
    Error::at(name, format_args!("it is larger than the limit of {limit}"))
}

/// [`read_bytes`] for a stream, such as a decompressor, that messages call `name`.
///
/// # Errors
/// If it cannot be read or is longer than `limit`.
pub fn read_stream(mut source: impl Read, name: &str, limit: Bytes) -> Result<Vec<u8>> {
    read_onto(Vec::new(), &mut source, name, limit)
}

fn read_onto(mut bytes: Vec<u8>, source: &mut dyn Read, name: &str, limit: Bytes) -> Result<Vec<u8>> {
    source.take(limit.0.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| Error::at(name, error))?;
    if bytes.len() as u64 > limit.0 { Err(too_large(name, limit)) } else { Ok(bytes) }
}

/// Decodes as [`read_text`] does: UTF-8, or what a byte-order mark says, with `\n` between the lines.
///
/// ```
/// assert_eq!(arena::files::decode(b"\xef\xbb\xbfa1\r\nb2".to_vec()), "a1\nb2");
/// ```
pub fn decode(bytes: Vec<u8>) -> String {
    let text = UTF_8.decode(&bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}
