//! Reading an SGF file in the character set that it names.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::Encoding;
use search_core_hex::Record;

use arena::{Bytes, Error, Result, files, note};

/// The first game of a file.
pub(super) fn read_sgf(path: &Path) -> Result<Record> {
    read_commented(path).map(|(record, _)| record)
}

/// [`read_sgf`], with the game's [comments](Record::sgf_comments).
pub(super) fn read_commented(path: &Path) -> Result<(Record, Vec<(usize, String)>)> {
    let (bytes, name) = (files::read_bytes(path, Bytes(Record::MAX_SGF_BYTES as u64))?, files::name(path));
    let file = match Encoding::for_bom(&bytes).map(|(encoding, _)| encoding).or_else(|| named_encoding(&bytes)) {
        Some(encoding) => Cow::Owned(encoding.decode(&bytes).0.into_owned().into_bytes()),
        None if str::from_utf8(&bytes).is_err() && may_hide_a_property(&bytes) => {
            let cause = "a `\\` before a `]` may be an escape, or half of a letter; name the character set, as in \
                         CA[Shift_JIS] or CA[ISO-8859-1]";
            return Err(Error::at(name, cause));
        }
        None => Cow::Borrowed(&bytes[..]),
    };
    let record = Record::from_sgf(&file).map_err(|error| error.at(&name))?;
    if let games @ 2.. = Record::count_sgf_games(&file) {
        note(format_args!("warning: {name} holds {games} games; only the first is read"));
    }
    Ok((record, Record::sgf_comments(&file)))
}

/// Whether what looks like a property follows a `\]` whose `\` may be the second byte of a letter.
fn may_hide_a_property(file: &[u8]) -> bool {
    (0..file.len()).any(|at| match &file[at..] {
        [0x80..=0xFF, b'\\', b']', rest @ ..] => {
            matches!(
                rest.trim_ascii_start(),
                [b';' | b'(' | b')', ..] | [b'A'..=b'Z', b'[', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..]
            )
        }
        _ => false,
    })
}

/// The value of `CA`. It is sought in the bytes, since the properties before it cannot be told apart without it.
fn named_encoding(file: &[u8]) -> Option<&'static Encoding> {
    let starts = (1..file.len()).filter(|&at| file[at..].starts_with(b"CA") && !file[at - 1].is_ascii_alphabetic());
    let mut values = starts.filter_map(|at| file[at + 2..].trim_ascii_start().strip_prefix(b"["));
    let label = |value: &[u8]| value.iter().take(32).position(|&byte| byte == b']').map(|end| value[..end].to_vec());
    // A name that can be read as ASCII is not in UTF-16, whatever it says.
    values.find_map(|value| Encoding::for_label_no_replacement(&label(value)?)).map(Encoding::output_encoding)
}
