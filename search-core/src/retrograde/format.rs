//! The bytes of a table's files, as docs/retrograde.md describes them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::shelf::zeros;
use super::{Append, Source, Storage, TableError, Tier};

const MAGIC: [u8; 8] = *b"SCTB\r\n\x1a\n";
const VERSION: u32 = 1;
/// The magic bytes and the version.
const HEAD_BYTES: u64 = 12;
/// The length and checksum of the index.
const TAIL_BYTES: u64 = 12;
/// A block's stored length, plain length and checksum.
const ENTRY_BYTES: usize = 12;
pub(super) const MANIFEST: &str = "manifest";

/// What a table records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// Win, loss or draw.
    #[default]
    Outcomes,
    /// Win, loss or draw, with the plies to the end.
    Distances,
    /// Only whether a position is drawn.
    Draws,
}

impl Content {
    /// In the order of their codes in a file.
    const ALL: [Self; 3] = [Self::Outcomes, Self::Distances, Self::Draws];

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Outcomes => "outcomes",
            Self::Distances => "distances",
            Self::Draws => "draws",
        }
    }

    pub(super) fn file_name(self, tier: &str) -> String {
        format!("{tier}.{}", self.extension())
    }
}

/// What a table is, as recorded before its first tier is built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The game's [identity](super::Dense::identity).
    pub identity: String,
    /// What the table records.
    pub content: Content,
    /// The names of its tiers.
    pub tiers: Vec<String>,
}

impl Manifest {
    /// Reads the manifest of the table in `storage`, to learn which game to open it with.
    ///
    /// # Errors
    /// If it is missing, unreadable, damaged or of a newer format.
    pub fn read(storage: &impl Storage) -> Result<Self, TableError> {
        let file = storage.open(MANIFEST)?.ok_or_else(|| TableError::Missing(storage.describe(MANIFEST)))?;
        let (index, start) = read_index(&file)?;
        let mut fields = Fields(&index);
        let mut parse = || {
            let (identity, content) = (fields.text()?, fields.content()?);
            let tiers = (0..fields.u32()?).map(|_| fields.text()).collect::<Option<_>>()?;
            (fields.0.is_empty() && start == HEAD_BYTES).then_some(Self { identity, content, tiers })
        };
        parse().ok_or_else(|| damaged(&file, "it is not a manifest"))
    }

    pub(super) fn write(&self, append: &mut Append<'_>) -> Result<(), TableError> {
        let mut index = Vec::new();
        put_text(&mut index, &self.identity);
        index.push(self.content as u8);
        index.extend((self.tiers.len() as u32).to_le_bytes());
        self.tiers.iter().for_each(|name| put_text(&mut index, name));
        write_head(append)?;
        write_index(&index, append)
    }

    /// Refuses to stand in for `wanted`.
    pub(super) fn expect(&self, wanted: &Self, file: String) -> Result<(), TableError> {
        let subject = |manifest: &Self| match self.identity == wanted.identity {
            true => format!("the tiers {}", manifest.tiers.join(" ")),
            false => manifest.identity.clone(),
        };
        match self == wanted {
            true => Ok(()),
            false => {
                Err(TableError::different(file, (self.content, &subject(self)), (wanted.content, &subject(wanted))))
            }
        }
    }
}

/// What solving one tier found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub positions: u64,
    pub wins: u64,
    /// The losses of the tier's partner, which are found along with the tier's wins.
    pub partner_losses: u64,
    /// The highest level of a win, if distances were computed. A win at level `n` takes `2n + 1` plies.
    pub top_level: u32,
}

/// One row, compressed.
#[derive(Default)]
pub(super) struct Block {
    stored: Vec<u8>,
    plain_bytes: u32,
}

impl Block {
    pub(super) fn new(plain: &[u8]) -> Self {
        let stored = if plain.is_empty() { Vec::new() } else { lz4_flex::block::compress(plain) };
        Self { stored, plain_bytes: plain.len() as u32 }
    }
}

/// Writes a tier's file, a block at a time.
pub(super) struct TierWriter<'a, 'b> {
    append: &'a mut Append<'b>,
    entries: Vec<u8>,
}

impl<'a, 'b> TierWriter<'a, 'b> {
    pub(super) fn new(append: &'a mut Append<'b>) -> Result<Self, TableError> {
        write_head(append)?;
        Ok(Self { append, entries: Vec::new() })
    }

    pub(super) fn push(&mut self, block: &Block) -> Result<(), TableError> {
        for field in [block.stored.len() as u32, block.plain_bytes, crc32fast::hash(&block.stored)] {
            self.entries.extend(field.to_le_bytes());
        }
        (self.append)(&block.stored)
    }

    pub(super) fn finish(
        self,
        identity: &str,
        content: Content,
        tier: &Tier,
        counts: Counts,
    ) -> Result<(), TableError> {
        let mut index = Vec::new();
        put_text(&mut index, identity);
        index.push(content as u8);
        put_text(&mut index, &tier.name);
        for field in [tier.size, counts.positions, counts.wins, counts.partner_losses] {
            index.extend(field.to_le_bytes());
        }
        for field in [counts.top_level, tier.row_words as u32] {
            index.extend(field.to_le_bytes());
        }
        index.extend(&self.entries);
        write_index(&index, self.append)
    }
}

#[derive(Debug)]
struct Entry {
    offset: u64,
    stored_bytes: u32,
    plain_bytes: u32,
    checksum: u32,
}

/// A tier's file, of which only the index is in memory.
#[derive(Debug)]
pub(super) struct TierFile<S> {
    source: S,
    identity: String,
    pub content: Content,
    pub tier_name: String,
    size: u64,
    row_words: u32,
    pub counts: Counts,
    entries: Vec<Entry>,
}

impl<S: Source> TierFile<S> {
    pub(super) fn new(source: S) -> Result<Self, TableError> {
        let (index, blocks_end) = read_index(&source)?;
        let fault = damaged(&source, "its index does not describe a tier");
        Self::parse(source, Fields(&index), blocks_end).ok_or(fault)
    }

    fn parse(source: S, mut fields: Fields<'_>, blocks_end: u64) -> Option<Self> {
        let (identity, content, tier_name) = (fields.text()?, fields.content()?, fields.text()?);
        let size = fields.u64()?;
        let counts = Counts {
            positions: fields.u64()?,
            wins: fields.u64()?,
            partner_losses: fields.u64()?,
            top_level: fields.u32()?,
        };
        let row_words = fields.u32()?;
        let mut entries = Vec::with_capacity(fields.0.len() / ENTRY_BYTES);
        let mut offset = HEAD_BYTES;
        while !fields.0.is_empty() {
            let (stored_bytes, plain_bytes, checksum) = (fields.u32()?, fields.u32()?, fields.u32()?);
            entries.push(Entry { offset, stored_bytes, plain_bytes, checksum });
            offset += u64::from(stored_bytes);
        }
        let sound = offset == blocks_end && counts.positions <= size && counts.wins <= counts.positions;
        sound.then_some(Self { source, identity, content, tier_name, size, row_words, counts, entries })
    }

    /// Opens the file of a tier, if it is there.
    pub(super) fn open(
        storage: &impl Storage<File = S>,
        identity: &str,
        content: Content,
        tier: &Tier,
    ) -> Result<Option<Self>, TableError> {
        let Some(source) = storage.open(&content.file_name(&tier.name))? else { return Ok(None) };
        let file = Self::new(source)?;
        file.expect(identity, content, Some(tier))?;
        Ok(Some(file))
    }

    /// Refuses to stand in for any other tier, or for one that the game does not have.
    pub(super) fn expect(&self, identity: &str, content: Content, tier: Option<&Tier>) -> Result<(), TableError> {
        let different = |found: &str, wanted: &str| {
            Err(TableError::different(self.source.name(), (self.content, found), (content, wanted)))
        };
        if (self.identity.as_str(), self.content) != (identity, content) {
            return different(&self.identity, identity);
        }
        let name = format!("the tier {}", self.tier_name);
        let Some(tier) = tier else { return different(&name, "a tier of this game") };
        if self.tier_name != tier.name {
            return different(&name, &format!("the tier {}", tier.name));
        }
        let shape = (self.size, self.row_words as usize, self.entries.len());
        match shape == (tier.size, tier.row_words, tier.rows()) {
            true => Ok(()),
            false => Err(self.damaged("its rows are not those of the game")),
        }
    }

    pub(super) fn damaged(&self, fault: &'static str) -> TableError {
        damaged(&self.source, fault)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.source.size()
    }

    fn stored(&self, entry: &Entry) -> Result<Vec<u8>, TableError> {
        let mut stored = zeros(entry.stored_bytes.into())?;
        self.source.read_at(entry.offset, &mut stored)?;
        match crc32fast::hash(&stored) == entry.checksum {
            true => Ok(stored),
            false => Err(self.damaged("a block does not match its checksum")),
        }
    }

    /// Compares every block with its checksum.
    pub(super) fn check(&self) -> Result<(), TableError> {
        self.entries.iter().try_for_each(|entry| self.stored(entry).map(drop))
    }

    /// The plain bytes of a row's block.
    pub(super) fn block(&self, row: usize) -> Result<Vec<u8>, TableError> {
        let entry = &self.entries[row];
        let stored = self.stored(entry)?;
        // LZ4 expands at most 255-fold, which bounds what a forged index can make us allocate.
        if u64::from(entry.plain_bytes) <= 255 * u64::from(entry.stored_bytes) {
            let mut plain = zeros(entry.plain_bytes.into())?;
            let length = lz4_flex::block::decompress_into(&stored, &mut plain);
            if plain.is_empty() || length.is_ok_and(|length| length == plain.len()) {
                return Ok(plain);
            }
        }
        Err(self.damaged("a block cannot be decompressed"))
    }

    /// The digit planes in a row's block, each of `plane_words` packed words, lowest digit first.
    pub(super) fn digits(&self, row: usize, plane_words: usize) -> Result<Vec<u32>, TableError> {
        let plain = self.block(row)?;
        let most = if self.content == Content::Outcomes { 1 } else { 30 };
        if !plain.len().is_multiple_of(4 * plane_words) || plain.len() > most * 4 * plane_words {
            return Err(self.damaged("a block has the wrong length"));
        }
        Ok(plain.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
    }

    /// The drawn bits in a row's block, in ascending order.
    pub(super) fn draws(&self, row: usize) -> Result<Vec<u32>, TableError> {
        let (mut draws, mut next, mut gap, mut shift) = (Vec::new(), 0, 0, 0);
        for byte in self.block(row)? {
            gap |= u64::from(byte & 0x7f) << shift;
            shift += 7;
            if shift > 28 || next + gap >= 32 * u64::from(self.row_words) {
                return Err(self.damaged("a draw lies outside its row"));
            }
            if byte < 0x80 {
                draws.push((next + gap) as u32);
                (next, gap, shift) = (next + gap + 1, 0, 0);
            }
        }
        if shift == 0 { Ok(draws) } else { Err(self.damaged("a list of draws is cut short")) }
    }
}

/// Lists the zero bits of `words`, each as the LEB128 number of ones since the last.
pub(super) fn put_draws(words: &[u32], plain: &mut Vec<u8>) {
    let mut next = 0;
    for (word, start) in words.iter().zip((0u32..).step_by(32)) {
        let mut drawn = !word;
        while drawn != 0 {
            let bit = start + drawn.trailing_zeros();
            let mut gap = bit - next;
            while gap >= 0x80 {
                plain.push(gap as u8 | 0x80);
                gap >>= 7;
            }
            plain.push(gap as u8);
            next = bit + 1;
            drawn &= drawn - 1;
        }
    }
}

fn damaged(source: &impl Source, fault: &'static str) -> TableError {
    TableError::Damaged { file: source.name(), fault }
}

fn write_head(append: &mut Append<'_>) -> Result<(), TableError> {
    append(&MAGIC)?;
    append(&VERSION.to_le_bytes())
}

fn write_index(index: &[u8], append: &mut Append<'_>) -> Result<(), TableError> {
    append(index)?;
    append(&(index.len() as u64).to_le_bytes())?;
    append(&crc32fast::hash(index).to_le_bytes())
}

/// Checks the frame of a file, and returns its index and the offset where that starts.
fn read_index(source: &impl Source) -> Result<(Vec<u8>, u64), TableError> {
    let cut = || damaged(source, "it is cut short, or its index was altered");
    let room = source.size().checked_sub(HEAD_BYTES + TAIL_BYTES).ok_or_else(cut)?;
    let (mut head, mut tail) = ([0; HEAD_BYTES as usize], [0; TAIL_BYTES as usize]);
    source.read_at(0, &mut head)?;
    source.read_at(HEAD_BYTES + room, &mut tail)?;
    let (mut head, mut tail) = (Fields(&head), Fields(&tail));
    match (head.take(), head.u32()) {
        (Some(MAGIC), Some(VERSION)) => {}
        (Some(MAGIC), Some(version)) if version > VERSION => {
            return Err(TableError::NewerFormat { file: source.name(), version });
        }
        _ => return Err(damaged(source, "it does not start as a table's files do")),
    }
    let length = tail.u64().filter(|&length| length <= room).ok_or_else(cut)?;
    let start = HEAD_BYTES + room - length;
    let mut index = zeros(length)?;
    source.read_at(start, &mut index)?;
    if tail.u32() == Some(crc32fast::hash(&index)) { Ok((index, start)) } else { Err(cut()) }
}

fn put_text(index: &mut Vec<u8>, text: &str) {
    index.extend((text.len() as u32).to_le_bytes());
    index.extend(text.as_bytes());
}

/// The part of an index that is still to be read.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.take().map(u64::from_le_bytes)
    }

    fn text(&mut self) -> Option<String> {
        let length = self.u32()? as usize;
        str::from_utf8(self.0.split_off(..length)?).ok().map(ToString::to_string)
    }

    fn content(&mut self) -> Option<Content> {
        let [code] = self.take()?;
        Content::ALL.get(usize::from(code)).copied()
    }
}
