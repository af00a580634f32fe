//! Writes a tablebase's files.

use alloc::vec::Vec;

use lz4_flex::block::{CompressTable, compress_into_with_table, get_maximum_output_size};

use super::allocation::{check_available, reserve, zeros};
use super::format::{Counts, ENTRY_BYTES, MAGIC};
use super::storage::Append;
use super::{Content, Manifest, TableError, Tier};
use crate::Identity;

impl Manifest {
    pub(super) fn write(&self, append: &mut Append<'_>) -> Result<(), TableError> {
        let mut index = start_index(&self.game, self.content);
        index.extend((self.tiers.len() as u32).to_le_bytes());
        self.tiers.iter().for_each(|name| put_text(&mut index, name));
        write_head(append, self.folded)?;
        write_index(&index, append)
    }
}

/// One row, compressed.
#[derive(Default)]
pub(super) struct Block {
    stored: Vec<u8>,
    plain_bytes: u32,
}

/// One thread's hash tables for LZ4. Short and long blocks each keep to their own kind, so that a block's bytes do not
/// depend on those that the thread had before it.
pub(super) struct Compressor {
    short: CompressTable,
    long: Option<CompressTable>,
}

impl Compressor {
    const LONG: u64 = u16::MAX as u64;

    /// The size of one for blocks of up to `plain_bytes`.
    pub(super) fn bytes(plain_bytes: u64) -> u64 {
        if plain_bytes < Self::LONG { 8 << 10 } else { 24 << 10 }
    }

    /// `lz4_flex` has no fallible way to make its tables, so this is called before the other threads start.
    pub(super) fn new(plain_bytes: u64) -> Result<Self, TableError> {
        check_available(Self::bytes(plain_bytes))?;
        Ok(Self { short: CompressTable::small(), long: (plain_bytes >= Self::LONG).then(CompressTable::large) })
    }

    pub(super) fn block(&mut self, plain: &[u8]) -> Result<Block, TableError> {
        if plain.is_empty() {
            return Ok(Block::default());
        }
        let table = self.long.as_mut().filter(|_| plain.len() as u64 >= Self::LONG).unwrap_or(&mut self.short);
        let mut stored = zeros(get_maximum_output_size(plain.len()) as u64)?;
        let length = compress_into_with_table(plain, &mut stored, table).expect("the output has room for any block");
        stored.truncate(length);
        Ok(Block { stored, plain_bytes: plain.len() as u32 })
    }
}

/// Writes a tier's file, a block at a time.
pub(super) struct TierWriter<'a, 'b> {
    append: &'a mut Append<'b>,
    index: Vec<u8>,
}

impl<'a, 'b> TierWriter<'a, 'b> {
    pub(super) fn new(
        append: &'a mut Append<'b>,
        manifest: &Manifest,
        content: Content,
        tier: &Tier,
        counts: Counts,
    ) -> Result<Self, TableError> {
        let mut index = start_index(&manifest.game, content);
        put_text(&mut index, &tier.name);
        for field in [tier.size, counts.positions, counts.wins, counts.partner_losses] {
            index.extend(field.to_le_bytes());
        }
        for field in [counts.top_level, tier.row_words as u32] {
            index.extend(field.to_le_bytes());
        }
        reserve(&mut index, ENTRY_BYTES * tier.rows())?;
        write_head(append, manifest.folded)?;
        Ok(Self { append, index })
    }

    pub(super) fn push(&mut self, block: &Block) -> Result<(), TableError> {
        for field in [block.stored.len() as u32, block.plain_bytes, crc32fast::hash(&block.stored)] {
            self.index.extend(field.to_le_bytes());
        }
        (self.append)(&block.stored)
    }

    pub(super) fn finish(self) -> Result<(), TableError> {
        write_index(&self.index, self.append)
    }
}

/// Lists the zero bits of `words`, each as the LEB128 number of ones since the last.
pub(super) fn put_draws(words: &[u32], plain: &mut Vec<u8>) -> Result<(), TableError> {
    let mut next = 0;
    for (word, start) in words.iter().zip((0u32..).step_by(32)) {
        let mut drawn = !word;
        while drawn != 0 {
            let bit = start + drawn.trailing_zeros();
            let mut gap = bit - next;
            reserve(plain, 4)?;
            while gap >= 0x80 {
                plain.push(gap as u8 | 0x80);
                gap >>= 7;
            }
            plain.push(gap as u8);
            next = bit + 1;
            drawn &= drawn - 1;
        }
    }
    Ok(())
}

fn write_head(append: &mut Append<'_>, folded: bool) -> Result<(), TableError> {
    append(&MAGIC)?;
    append(&(1 + u32::from(folded)).to_le_bytes())
}

fn start_index(game: &Identity, content: Content) -> Vec<u8> {
    let mut index = Vec::new();
    put_text(&mut index, &game.name);
    put_text(&mut index, &game.parameters);
    index.extend(game.version.to_le_bytes());
    index.push(content as u8);
    index
}

fn write_index(index: &[u8], append: &mut Append<'_>) -> Result<(), TableError> {
    append(index)?;
    append(&(index.len() as u64).to_le_bytes())?;
    append(&crc32fast::hash(index).to_le_bytes())
}

fn put_text(index: &mut Vec<u8>, text: &str) {
    index.extend((text.len() as u32).to_le_bytes());
    index.extend(text.as_bytes());
}
