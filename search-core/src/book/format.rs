//! The bytes of a book. `docs/formats.md` gives the layout.
//!
//! A file holds no positions. The reader lists them again from the rules, and takes their answers in that order.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_slice_iter_to_slice;

use super::Book;
use crate::fields::Fields;
use crate::solution::check_supported;
use crate::{Bounds, Identity, Notation, OutOfMemory, ParseError, Value, try_vec};

const MAGIC: [u8; 8] = *b"SCBK\r\n\x1a\n";
const VERSION: u32 = 1;
const DEFLATE_LEVEL: u8 = 9;
/// DEFLATE cannot shrink data by more than this factor.
const MAX_RATIO: usize = 1032;
/// The characters of a file's identity that an error repeats.
const SHOWN_CHARS: usize = 200;

/// Why a [`Book`] could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The bytes do not begin as a book does.
    #[error("this is not an opening book")]
    NotABook,
    /// They are in a format with this version, which is unknown.
    #[error("the book has format version {0}; this program reads version {VERSION}")]
    Version(u32),
    /// They were changed or cut short.
    #[error("the book is damaged or cut short")]
    Damaged,
    /// The book is for another game, or for other parameters.
    #[error("the book is for {found}; expected {expected}")]
    #[non_exhaustive]
    Identity {
        /// What the book says that it is for.
        found: String,
        /// What it was opened for.
        expected: String,
    },
    /// The book has the game's identity, but not its positions, moves or payoffs.
    #[error("the book does not fit the game's rules, which may have changed since it was made")]
    OtherRules,
    /// The text of the book's root is no position, or is another position than the root.
    #[error("the book's first position: {0}")]
    Root(ParseError),
    /// The book needs more memory than it was given.
    #[error("the book does not fit in the memory allowed")]
    Memory,
}

impl From<OutOfMemory> for BookError {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

impl<R: Notation> Book<R> {
    /// The book as a file. `root` is its first position, as text that [`Notation::parse_position`] reads.
    ///
    /// # Errors
    /// [`BookError::Root`] if `root` does not read as that position, and [`BookError::Memory`] beyond 4 GiB.
    pub fn to_bytes(&self, root: &str) -> Result<Vec<u8>, BookError> {
        let state = self.rules.parse_position(root).map_err(BookError::Root)?;
        if self.positions().next() != self.rules.turn(&state).map(|_| &state) {
            return Err(BookError::Root(ParseError::new("the text is that of another position")));
        }
        // Like numbers stand together, which compresses better.
        let [mut results, mut moves, mut distances] = [const { Vec::new() }; 3];
        for entry in &self.entries {
            let Some((bounds, best)) = entry.answer else {
                push_varint(&mut results, 0)?;
                continue;
            };
            let plies = bounds.value().and_then(Value::plies);
            let place = self.rules.moves(&entry.state).iter().position(|&mv| mv == best);
            push_varint(&mut results, result_code(bounds.lower.payoff(), plies.is_some()))?;
            push_varint(&mut moves, length(place.ok_or(BookError::OtherRules)?)?)?;
            plies.map_or(Ok(()), |plies| push_varint(&mut distances, plies))?;
        }
        results.try_reserve(moves.len() + distances.len()).or(Err(OutOfMemory))?;
        results.extend(moves.into_iter().chain(distances));
        let positions = length(self.len())?;
        write(&Contents { identity: self.rules.identity(), root, plies: self.plies, positions, answers: results })
    }

    /// Reads a book of the game `rules` into at most `memory` bytes.
    ///
    /// The answers are trusted: a checksum finds damage, but only solving them again would find a forgery.
    ///
    /// # Errors
    /// If the bytes are no book, are damaged, are for another game, or need more memory.
    pub fn from_bytes(rules: R, bytes: &[u8], memory: usize) -> Result<Self, BookError> {
        let Contents { root, plies, positions, answers, .. } = read(bytes, rules.identity(), memory)?;
        let root = rules.parse_position(root).map_err(BookError::Root)?;
        check_supported(&rules, &root).or(Err(BookError::OtherRules))?;
        let mut book = Self::list(rules, &root, plies, memory - answers.len(), Some(positions as usize))?;
        if book.len() != positions as usize {
            return Err(BookError::OtherRules);
        }

        let (mut results, mut moves) = (&answers[..], &answers[..]);
        let solved = (0..positions).try_fold(0, |solved, _| varint(&mut moves).map(|code| solved + code.min(1)))?;
        let mut distances = moves;
        (0..solved).try_for_each(|_| varint(&mut distances).map(drop))?;
        for entry in &mut book.entries {
            let Some((payoff, has_distance)) = result_of(varint(&mut results)?) else { continue };
            let best = book.rules.moves(&entry.state).get(varint(&mut moves)? as usize).copied();
            let best = best.filter(|_| payoff.abs() <= book.rules.max_payoff()).ok_or(BookError::OtherRules)?;
            let bounds = match has_distance.then(|| varint(&mut distances)).transpose()? {
                None => Bounds::with_payoff(payoff),
                Some(plies @ 1..=Value::MAX_PLIES) if payoff != 0 => Bounds::exactly(Value::new(payoff, plies)),
                Some(_) => return Err(BookError::Damaged),
            };
            entry.answer = Some((bounds, best));
        }
        if distances.is_empty() { Ok(book) } else { Err(BookError::Damaged) }
    }
}

/// What a file holds, whatever its game.
struct Contents<'a> {
    identity: Identity,
    root: &'a str,
    plies: u32,
    positions: u32,
    /// Not compressed.
    answers: Vec<u8>,
}

fn write(Contents { identity, root, plies, positions, answers }: &Contents<'_>) -> Result<Vec<u8>, BookError> {
    let mut bytes = Vec::from(MAGIC);
    bytes.extend(VERSION.to_le_bytes());
    for text in [&identity.name, &identity.parameters, *root] {
        bytes.extend(length(text.len())?.to_le_bytes());
        bytes.extend(text.as_bytes());
    }
    for number in [identity.version, *plies, *positions, length(answers.len())?] {
        bytes.extend(number.to_le_bytes());
    }
    bytes.extend(compress_to_vec(answers, DEFLATE_LEVEL));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The contents of a whole file for the game `identity`. The answers take at most `memory` bytes.
fn read(bytes: &[u8], identity: Identity, memory: usize) -> Result<Contents<'_>, BookError> {
    let mut fields = Fields::after(&MAGIC, bytes, BookError::Damaged).ok_or(BookError::NotABook)?;
    match fields.number()? {
        VERSION => {}
        other => return Err(BookError::Version(other)),
    }
    fields.checksum()?;
    let (name, parameters, root, version) = (fields.text()?, fields.text()?, fields.text()?, fields.number()?);
    if (name, parameters, version) != (&identity.name, &identity.parameters, identity.version) {
        let shown = |text: &str| text.chars().take(SHOWN_CHARS).collect::<String>();
        // Escaping may lengthen the parts again.
        let found = Identity::new(shown(name)).with_parameters(shown(parameters)).with_version(version);
        return Err(BookError::Identity { found: shown(&found.to_string()), expected: identity.to_string() });
    }
    let (plies, positions, plain) = (fields.number()?, fields.number()?, fields.number()? as usize);
    // Each position takes a byte at least, so a short file cannot ask for much work.
    if positions as usize > plain || plain / MAX_RATIO > fields.rest.len() {
        return Err(BookError::Damaged);
    }
    let mut answers = if plain <= memory { try_vec(0, plain)? } else { return Err(BookError::Memory) };
    match decompress_slice_iter_to_slice(&mut answers, [fields.rest].into_iter(), false, true) {
        Ok(written) if written == plain => Ok(Contents { identity, root, plies, positions, answers }),
        _ => Err(BookError::Damaged),
    }
}

/// A payoff in zigzag order (0, -1, 1, ...), doubled to make room for the flag. 0 is left for no answer.
fn result_code(payoff: i32, has_distance: bool) -> u32 {
    let zigzag = ((payoff << 1) ^ (payoff >> 31)) as u32;
    1 + 2 * zigzag + u32::from(has_distance)
}

fn result_of(code: u32) -> Option<(i32, bool)> {
    let code = code.checked_sub(1)?;
    let zigzag = (code / 2) as i32;
    Some(((zigzag >> 1) ^ -(zigzag & 1), code % 2 == 1))
}

fn length(length: usize) -> Result<u32, OutOfMemory> {
    u32::try_from(length).or(Err(OutOfMemory))
}

/// LEB128.
fn push_varint(bytes: &mut Vec<u8>, mut number: u32) -> Result<(), OutOfMemory> {
    bytes.try_reserve(5)?;
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    Ok(())
}

fn varint(bytes: &mut &[u8]) -> Result<u32, BookError> {
    let last = bytes.iter().take(5).position(|&byte| byte < 0x80).ok_or(BookError::Damaged)?;
    let digits = bytes.split_off(..=last).ok_or(BookError::Damaged)?;
    let number = digits.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7F));
    u32::try_from(number).or(Err(BookError::Damaged))
}
