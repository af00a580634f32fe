//! The bytes of a proof. `docs/formats.md` gives the layout.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use arrayvec::ArrayVec;
use search_core::bitboard::Bitboard;
use search_core::{Identity, Notation, OutOfMemory, try_collect};

use super::inference::{Point, Rule};
use super::{ConnectionProof, ProofError};
use crate::{AnyBits, Colour, Hex, Size};

pub(super) const VERSION: usize = 1;
const MAX_TEXT_BYTES: usize = 1 << 16;
/// A step begins with one number: its rule, plus this many times the number of its given stones.
const RULE_CODES: usize = 8;
/// An option is of use only if it avoids a cell that those before it all need.
pub(super) const MAX_OPTIONS: usize = Size::MAX_CELLS + 1;

fn damaged<T>(offset: usize, field: &'static str, fault: &'static str) -> Result<T, ProofError> {
    Err(ProofError::Damaged { offset, field, fault })
}

struct Cursor<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, len: usize, field: &'static str) -> Result<&'a [u8], ProofError> {
        let Some(bytes) = self.bytes[self.offset..].get(..len) else {
            return damaged(self.offset, field, "is cut short");
        };
        self.offset += len;
        Ok(bytes)
    }

    /// Unsigned LEB128 of at most 32 bits, in its shortest form.
    fn number(&mut self, field: &'static str) -> Result<usize, ProofError> {
        let (start, mut number) = (self.offset, 0_u64);
        for shift in (0..32).step_by(7) {
            let byte = self.take(1, field)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                if (byte == 0 && shift > 0) || number > u32::MAX.into() {
                    break;
                }
                return Ok(number as usize);
            }
        }
        damaged(start, field, "is not a number of 32 bits in its shortest form")
    }

    fn number_in(
        &mut self,
        range: Range<usize>,
        field: &'static str,
        fault: &'static str,
    ) -> Result<usize, ProofError> {
        let (start, number) = (self.offset, self.number(field)?);
        if range.contains(&number) { Ok(number) } else { damaged(start, field, fault) }
    }

    fn text(&mut self, field: &'static str) -> Result<&'a str, ProofError> {
        let (start, len) = (self.offset, self.number_in(0..MAX_TEXT_BYTES + 1, field, "is longer than 65,536 bytes")?);
        str::from_utf8(self.take(len, field)?).or(damaged(start, field, "is not UTF-8"))
    }

    fn point(&mut self, points: usize) -> Result<Point, ProofError> {
        Ok(self.number_in(0..points, "a cell", "is off the board")? as Point)
    }

    /// The index of a premise of the fact `index`, which is stored as the distance back to it.
    fn premise(&mut self, index: usize) -> Result<usize, ProofError> {
        Ok(index - self.number_in(1..index + 1, "a premise", "is not an earlier fact")?)
    }
}

/// Reads steps, and lets through only points of the board and premises that come earlier.
pub(super) struct StepReader<'a> {
    cursor: Cursor<'a>,
    cells: usize,
    options: ArrayVec<(Point, usize), MAX_OPTIONS>,
}

impl<'a> StepReader<'a> {
    pub(super) fn new(bytes: &'a [u8], offset: usize, size: Size) -> Self {
        Self { cursor: Cursor { bytes, offset }, cells: size.area(), options: ArrayVec::new() }
    }

    pub(super) fn offset(&self) -> usize {
        self.cursor.offset
    }

    /// The given stones and the rule of the next step, which derives the fact `index`.
    pub(super) fn read<B: Bitboard>(&mut self, index: usize) -> Result<(B, Rule<'_>), ProofError> {
        const TOO_MANY: &str = "is more than the board allows";
        let Self { cursor, cells, options } = self;
        let (start, cells, mut given) = (cursor.offset, *cells, B::EMPTY);
        let code = cursor.number_in(0..RULE_CODES * (cells + 1), "a step's number of stones", TOO_MANY)?;
        for _ in 0..code / RULE_CODES {
            given |= B::bit(cursor.point(cells)?);
        }
        let rule = match code % RULE_CODES {
            0 => Rule::Touch([cursor.point(cells + 2)?, cursor.point(cells + 2)?]),
            1 => Rule::Chain([cursor.premise(index)?, cursor.premise(index)?]),
            2 => {
                options.clear();
                for _ in 0..cursor.number_in(0..cells + 2, "the number of options", TOO_MANY)? {
                    options.push((cursor.point(cells)?, cursor.premise(index)?));
                }
                Rule::Branch(options)
            }
            3 => Rule::Dead(cursor.premise(index)?, cursor.point(cells)?),
            4 => Rule::Pair(cursor.premise(index)?, [cursor.point(cells)?, cursor.point(cells)?]),
            _ => return damaged(start, "a step's rule", "is none of the five"),
        };
        Ok((given, rule))
    }
}

/// Reads the header, and confirms that the steps are well formed and the checksum right.
pub(super) fn read(bytes: &[u8]) -> Result<ConnectionProof, ProofError> {
    if !bytes.starts_with(ConnectionProof::MAGIC) {
        return Err(ProofError::NotAProof);
    }
    let mut cursor = Cursor { bytes, offset: ConnectionProof::MAGIC.len() };
    let version = cursor.number_in(1..usize::MAX, "the format's version", "is out of range")?;
    if version != VERSION {
        return Err(ProofError::NewerFormat { version: version as u32 });
    }
    let (start, parameters) = (cursor.offset, cursor.text("the game")?);
    let game =
        Identity::new("hex").with_parameters(parameters).with_version(cursor.number("the game's version")? as u32);
    let Some(rules) = Hex::of_identity(&game).filter(|rules| rules.identity() == game) else {
        return damaged(start, "the game", "is not Hex on a board, and in a version, that this program knows");
    };
    let (start, position) = (cursor.offset, cursor.text("the position")?);
    let root = rules.parse_position(position).or(damaged(start, "the position", "is none of this game's"))?;
    let winner = Colour::BOTH[cursor.number_in(0..2, "the winner", "is neither 0 nor 1")?];
    let (facts, first_step) = (cursor.number("the number of steps")?, cursor.offset);

    let mut steps = StepReader::new(bytes, first_step, rules.size());
    (0..facts).try_for_each(|index| steps.read::<AnyBits>(index).map(drop))?;
    let (end, mut cursor) = (steps.offset(), steps.cursor);
    if cursor.take(4, "the checksum")? != crc32fast::hash(&bytes[..end]).to_le_bytes() {
        return damaged(end, "the checksum", "does not match");
    } else if cursor.offset < bytes.len() {
        return damaged(cursor.offset, "the end of the proof", "has bytes left over after it");
    }
    let (bytes, position) = (try_collect(bytes.len(), bytes.iter().copied())?, String::from(position));
    Ok(ConnectionProof { rules, position, root, winner, facts, first_step, bytes })
}

/// Steps as they are written.
#[derive(Debug, Default)]
pub(super) struct StepWriter {
    pub(super) bytes: Vec<u8>,
    pub(super) steps: usize,
}

impl StepWriter {
    /// Appends a step, with its points and premises renumbered.
    pub(super) fn write<B: Bitboard>(
        &mut self,
        (given, rule): (B, Rule<'_>),
        point: impl Fn(Point) -> Point,
        premise: impl Fn(usize) -> usize,
    ) -> Result<(), OutOfMemory> {
        let (point, back) = (|old| point(old) as usize, |old| self.steps - premise(old));
        let mut put = |numbers: &[usize]| put_numbers(&mut self.bytes, numbers);
        let code = match rule {
            Rule::Touch(..) => 0,
            Rule::Chain(..) => 1,
            Rule::Branch(..) => 2,
            Rule::Dead(..) => 3,
            Rule::Pair(..) => 4,
        };
        put(&[code + RULE_CODES * given.count() as usize])?;
        given.ones().try_for_each(|cell| put(&[point(cell)]))?;
        match rule {
            Rule::Touch(ends) => put(&ends.map(point))?,
            Rule::Chain(facts) => put(&facts.map(back))?,
            Rule::Branch(options) => {
                put(&[options.len()])?;
                options.iter().try_for_each(|&(mv, fact)| put(&[point(mv), back(fact)]))?;
            }
            Rule::Dead(fact, cell) => put(&[back(fact), point(cell)])?,
            Rule::Pair(fact, [x, y]) => put(&[back(fact), point(x), point(y)])?,
        }
        self.steps += 1;
        Ok(())
    }

    /// The proof that has these steps.
    pub(super) fn finish(self, rules: &Hex, position: &str, winner: Colour) -> Result<ConnectionProof, ProofError> {
        let (game, mut bytes) = (rules.identity(), Vec::new());
        put_bytes(&mut bytes, ConnectionProof::MAGIC)?;
        put_numbers(&mut bytes, &[VERSION, game.parameters.len()])?;
        put_bytes(&mut bytes, game.parameters.as_bytes())?;
        put_numbers(&mut bytes, &[game.version as usize, position.len()])?;
        put_bytes(&mut bytes, position.as_bytes())?;
        put_numbers(&mut bytes, &[winner.index(), self.steps])?;
        put_bytes(&mut bytes, &self.bytes)?;
        drop(self);
        let checksum = crc32fast::hash(&bytes);
        put_bytes(&mut bytes, &checksum.to_le_bytes())?;
        read(&bytes)
    }
}

fn put_bytes(bytes: &mut Vec<u8>, more: &[u8]) -> Result<(), OutOfMemory> {
    bytes.try_reserve(more.len())?;
    bytes.extend_from_slice(more);
    Ok(())
}

fn put_numbers(bytes: &mut Vec<u8>, numbers: &[usize]) -> Result<(), OutOfMemory> {
    for &number in numbers {
        let mut rest = number;
        while rest >= 0x80 {
            put_bytes(bytes, &[rest as u8 | 0x80])?;
            rest >>= 7;
        }
        put_bytes(bytes, &[rest as u8])?;
    }
    Ok(())
}
