//! Reads a tablebase's files. Every length is checked against what the game's rows can need before anything is
//! allocated.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::allocation::{check_headroom, reserve, reserved, zeros};
use super::format::{
    Counts, ENTRY_BYTES, HEAD_BYTES, MAGIC, MANIFEST, MAX_DIGITS, MAX_HEADER_BYTES, TAIL_BYTES, VERSION,
};
use super::{Content, Manifest, Source, Storage, TableError, Tier};
use crate::Identity;

impl Manifest {
    /// Reads the manifest of the tablebase in `storage`, to learn which game to open it with.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTenIndex;
    /// use search_core::retrograde::{Content, Manifest};
    ///
    /// # use search_core::retrograde::{Builder, InMemory, Plain};
    /// # let (game, mut files) = (RaceToTenIndex::default(), InMemory::default());
    /// # let (kernel, budget) = (Plain::new(&game), search_core::Budget::unlimited());
    /// # let content = search_core::retrograde::Content::Outcomes;
    /// # Builder::new(&game, &kernel).with_content(content).build(&mut files, &budget)?;
    /// let manifest = Manifest::read(&files)?;
    /// assert_eq!((&*manifest.game.name, manifest.content), ("race-to-ten", Content::Outcomes));
    /// assert_eq!(manifest.tiers, ["totals"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it is missing, unreadable, damaged or of a newer format.
    pub fn read(storage: &impl Storage) -> Result<Self, TableError> {
        let file = storage.open(MANIFEST)?.ok_or_else(|| TableError::Missing(storage.describe(MANIFEST)))?;
        let Frame { index, blocks_end, folded } = read_frame(&file, 0)?;
        let mut fields = Fields { file: &file, rest: &index, fault: "it is not a manifest" };
        let mut manifest = Self { game: fields.identity()?, content: fields.content()?, tiers: Vec::new(), folded };
        for _ in 0..fields.u32()? {
            reserve(&mut manifest.tiers, 1)?;
            manifest.tiers.push(fields.text()?);
        }
        fields.require(fields.rest.is_empty() && blocks_end == HEAD_BYTES)?;
        Ok(manifest)
    }

    /// Fails unless it equals `wanted`.
    pub(super) fn expect(&self, wanted: &Self, storage: &impl Storage) -> Result<(), TableError> {
        let file = || storage.describe(MANIFEST);
        expect_tablebase(file, (&self.game, self.content), (&wanted.game, wanted.content))?;
        expect_folding(file, self.folded, wanted.folded)?;
        let tiers = |manifest: &Self| format!("the tiers {}", manifest.tiers.join(" ").escape_debug());
        match self.tiers == wanted.tiers {
            true => Ok(()),
            false => Err(TableError::different(file(), tiers(self), tiers(wanted))),
        }
    }
}

fn expect_tablebase(
    file: impl Fn() -> String,
    (game, content): (&Identity, Content),
    (wanted_game, wanted_content): (&Identity, Content),
) -> Result<(), TableError> {
    if game != wanted_game {
        return Err(TableError::different(file(), game.to_string(), wanted_game.to_string()));
    }
    if content != wanted_content {
        return Err(TableError::different(file(), content.extension().into(), wanted_content.extension().into()));
    }
    Ok(())
}

fn expect_folding(file: impl Fn() -> String, folded: bool, wanted: bool) -> Result<(), TableError> {
    let rows = |folded| if folded { "rows folded by a symmetry" } else { "unfolded rows" }.into();
    if folded == wanted { Ok(()) } else { Err(TableError::different(file(), rows(folded), rows(wanted))) }
}

#[derive(Debug)]
struct Entry {
    offset: u64,
    stored_bytes: u32,
    plain_bytes: u32,
    checksum: u32,
}

impl Entry {
    /// Whether a row of this length could make such a block. LZ4 adds at most a byte in 255, and 16 more.
    fn is_possible(&self, row_words: u32) -> bool {
        let (stored, plain) = (u64::from(self.stored_bytes), u64::from(self.plain_bytes));
        plain <= 4 * MAX_DIGITS as u64 * u64::from(row_words)
            && stored <= plain + plain / 255 + 16
            && (stored == 0) == (plain == 0)
    }
}

/// A tier's file, of which only the index is in memory.
#[derive(Debug)]
pub(super) struct TierFile<S> {
    source: S,
    game: Identity,
    pub content: Content,
    pub folded: bool,
    name: String,
    size: u64,
    row_words: u32,
    pub counts: Counts,
    entries: Vec<Entry>,
}

impl<S: Source> TierFile<S> {
    /// Opens the file of a tier, if it is there.
    pub(super) fn open(
        storage: &impl Storage<File = S>,
        manifest: &Manifest,
        content: Content,
        tier: &Tier,
    ) -> Result<Option<Self>, TableError> {
        let tiers = core::slice::from_ref(tier);
        check_headroom(tiers)?;
        let Some(source) = storage.open(&content.file_name(&tier.name))? else { return Ok(None) };
        let file = Self::for_one_of(source, &manifest.game, Some(content), tiers)?.1;
        file.expect_folding(manifest.folded).map(|()| Some(file))
    }

    pub(super) fn expect_folding(&self, wanted: bool) -> Result<(), TableError> {
        expect_folding(|| self.source.name(), self.folded, wanted)
    }

    /// Reads the index of a file that must be for one of `tiers`, and says which.
    pub(super) fn for_one_of(
        source: S,
        game: &Identity,
        content: Option<Content>,
        tiers: &[Tier],
    ) -> Result<(usize, Self), TableError> {
        let file = Self::parse(source, tiers.iter().map(Tier::rows).max().unwrap_or(0))?;
        let name = || file.source.name();
        expect_tablebase(name, (&file.game, file.content), (game, content.unwrap_or(file.content)))?;
        let Some(number) = tiers.iter().position(|tier| tier.name == file.name) else {
            let wanted = tiers.iter().map(Tier::name).collect::<Vec<_>>().join(" or ");
            return Err(TableError::different(name(), format!("the tier {}", file.name.escape_debug()), wanted));
        };
        let tier = &tiers[number];
        if (file.size, file.row_words as usize, file.entries.len()) != (tier.size, tier.row_words, tier.rows()) {
            return Err(file.damaged("its rows are not those of the game"));
        }
        Ok((number, file))
    }

    fn parse(source: S, max_rows: usize) -> Result<Self, TableError> {
        let Frame { index, blocks_end, folded } = read_frame(&source, max_rows)?;
        let mut fields = Fields { file: &source, rest: &index, fault: "its index does not describe a tier" };
        let (game, content, name, size) = (fields.identity()?, fields.content()?, fields.text()?, fields.u64()?);
        let (positions, wins, partner_losses) = (fields.u64()?, fields.u64()?, fields.u64()?);
        let (top_level, row_words) = (fields.u32()?, fields.u32()?);
        let level_digits = if content == Content::Distances { MAX_DIGITS } else { 0 };
        fields.require(wins <= positions && positions <= size && top_level >> level_digits == 0)?;

        let mut entries = reserved(fields.rest.chunks_exact(ENTRY_BYTES).len() as u64)?;
        let mut offset = HEAD_BYTES;
        while !fields.rest.is_empty() {
            let (stored_bytes, plain_bytes, checksum) = (fields.u32()?, fields.u32()?, fields.u32()?);
            let entry = Entry { offset, stored_bytes, plain_bytes, checksum };
            fields.require(entry.is_possible(row_words))?;
            entries.push(entry);
            offset = offset.saturating_add(stored_bytes.into());
        }
        fields.require(offset == blocks_end)?;
        let counts = Counts { positions, wins, partner_losses, top_level };
        Ok(Self { source, game, content, folded, name, size, row_words, counts, entries })
    }

    pub(super) fn damaged(&self, fault: &'static str) -> TableError {
        damaged(&self.source, fault)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.source.size()
    }

    /// The length of each row's block before compression.
    pub(super) fn plain_bytes(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|entry| entry.plain_bytes)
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
    fn block(&self, row: usize) -> Result<Vec<u8>, TableError> {
        let entry = &self.entries[row];
        let (stored, mut plain) = (self.stored(entry)?, zeros(entry.plain_bytes.into())?);
        let length = lz4_flex::block::decompress_into(&stored, &mut plain);
        match plain.is_empty() || length.is_ok_and(|length| length == plain.len()) {
            true => Ok(plain),
            false => Err(self.damaged("a block cannot be decompressed")),
        }
    }

    /// The binary digits in a row's block, each of `digit_words` packed words, lowest first.
    pub(super) fn digits(&self, row: usize, digit_words: usize) -> Result<Vec<u32>, TableError> {
        let plain = self.block(row)?;
        let most = if self.content == Content::Outcomes { 1 } else { MAX_DIGITS };
        if !plain.len().is_multiple_of(4 * digit_words) || plain.len() > most * 4 * digit_words {
            return Err(self.damaged("a block has the wrong length"));
        }
        let words = plain.as_chunks().0;
        let mut digits = reserved(words.len() as u64)?;
        digits.extend(words.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        Ok(digits)
    }

    /// The drawn bits in a row's block, in ascending order.
    pub(super) fn draws(&self, row: usize) -> Result<Vec<u32>, TableError> {
        let plain = self.block(row)?;
        let mut draws = reserved(plain.len() as u64)?;
        let (mut bit, mut shift) = (0, 0);
        for byte in plain {
            bit += u64::from(byte & 0x7f) << shift;
            shift += 7;
            // Four bytes reach the end of the longest row.
            if shift > 28 || bit >= 32 * u64::from(self.row_words) {
                return Err(self.damaged("a draw lies outside its row"));
            }
            if byte < 0x80 {
                draws.push(bit as u32);
                (bit, shift) = (bit + 1, 0);
            }
        }
        if shift == 0 { Ok(draws) } else { Err(self.damaged("a list of draws is cut short")) }
    }
}

fn damaged(source: &impl Source, fault: &'static str) -> TableError {
    TableError::Damaged { file: source.name(), fault }
}

/// What every file has around its blocks.
struct Frame {
    index: Vec<u8>,
    /// Where the index starts.
    blocks_end: u64,
    folded: bool,
}

fn read_frame(file: &impl Source, max_rows: usize) -> Result<Frame, TableError> {
    const CUT: &str = "it is cut short, or its index was altered";
    let body_bytes = file.size().checked_sub(HEAD_BYTES + TAIL_BYTES).ok_or_else(|| damaged(file, CUT))?;
    let (mut head, mut tail) = ([0; HEAD_BYTES as usize], [0; TAIL_BYTES as usize]);
    file.read_at(0, &mut head)?;
    file.read_at(HEAD_BYTES + body_bytes, &mut tail)?;

    let mut head = Fields { file, rest: &head, fault: "it does not start as a table's files do" };
    let (magic, version) = (head.take()?, head.u32()?);
    head.require(magic == MAGIC && version != 0)?;
    if version > VERSION {
        return Err(TableError::NewerFormat { file: file.name(), version });
    }

    let mut tail = Fields { file, rest: &tail, fault: CUT };
    let (length, checksum) = (tail.u64()?, tail.u32()?);
    tail.require(length <= body_bytes)?;
    if length > MAX_HEADER_BYTES + ENTRY_BYTES as u64 * max_rows as u64 {
        return Err(damaged(file, "its index is longer than any of this game's"));
    }
    let (start, mut index) = (HEAD_BYTES + body_bytes - length, zeros(length)?);
    file.read_at(start, &mut index)?;
    tail.require(checksum == crc32fast::hash(&index))?;
    Ok(Frame { index, blocks_end: start, folded: version == 2 })
}

/// The part of a head, a tail or an index that is still to be read.
struct Fields<'a, S> {
    file: &'a S,
    rest: &'a [u8],
    /// What is wrong with the file if a field is.
    fault: &'static str,
}

impl<S: Source> Fields<'_, S> {
    fn damaged(&self) -> TableError {
        damaged(self.file, self.fault)
    }

    fn require(&self, holds: bool) -> Result<(), TableError> {
        if holds { Ok(()) } else { Err(self.damaged()) }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], TableError> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(|| self.damaged())?;
        self.rest = rest;
        Ok(*taken)
    }

    fn u32(&mut self) -> Result<u32, TableError> {
        self.take().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Result<u64, TableError> {
        self.take().map(u64::from_le_bytes)
    }

    fn text(&mut self) -> Result<String, TableError> {
        let length = self.u32()?;
        let bytes = self.rest.split_off(..length as usize).ok_or_else(|| self.damaged())?;
        let mut text = reserved(length.into())?;
        text.extend_from_slice(bytes);
        String::from_utf8(text).map_err(|_| self.damaged())
    }

    fn identity(&mut self) -> Result<Identity, TableError> {
        Ok(Identity::new(self.text()?).with_parameters(self.text()?).with_version(self.u32()?))
    }

    fn content(&mut self) -> Result<Content, TableError> {
        let [code] = self.take()?;
        Content::ALL.get(usize::from(code)).copied().ok_or_else(|| self.damaged())
    }
}
