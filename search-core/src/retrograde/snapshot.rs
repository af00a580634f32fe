//! Turns a tier's bits into a file.

use alloc::vec::Vec;

use super::allocation::{check_headroom, reserve, reserved};
use super::format::Counts;
use super::paged_rows::PagedRows;
use super::plane::{Buffers, Codec, Form, Plane};
use super::tier_job::TierJob;
use super::write::{Block, Compressor, TierWriter, put_draws};
use super::{Content, Row, Storage, TableError, Tier};
use crate::threads::for_each_job;

/// A tier's bits, finished or at a checkpoint.
pub(super) struct Snapshot<'a> {
    pub plane: &'a Plane,
    /// For distances: the binary digits of each win's level, packed, lowest first.
    pub digits: &'a [PagedRows],
    pub counts: Counts,
}

impl Snapshot<'_> {
    /// Writes the file of `shape`, compressing up to `rows_each` rows on each thread at a time.
    pub(super) fn save(
        &self,
        job: &mut TierJob<'_, impl Storage>,
        shape: &Tier,
        content: Content,
        rows_each: usize,
    ) -> Result<(), TableError> {
        let TierJob { codec, manifest, tier, layout, .. } = *job;
        // A draw takes at most a byte for each bit up to it.
        let word_bytes = if content == Content::Draws { 32 } else { 4 * self.digits.len().max(1) };
        let plain_bytes = word_bytes as u64 * shape.row_words as u64;
        let mut workers = job.per_thread(|job| Ok((job.buffers()?, job.buffer()?, Compressor::new(plain_bytes)?)))?;
        let group = layout.threads * (rows_each / self.digits.len().max(1)).clamp(1, 64);
        let mut blocks: Vec<Block> = reserved(group.min(shape.rows()) as u64)?;
        check_headroom(&[])?;
        job.storage.write(&content.file_name(&shape.name), &mut |append| {
            let mut writer = TierWriter::new(append, manifest, content, shape, self.counts)?;
            for first in (0..shape.rows()).step_by(group) {
                blocks.resize_with(group.min(shape.rows() - first), Block::default);
                let jobs = blocks.iter_mut().zip((first..).map(|number| Row { tier, number }));
                let jobs = jobs.filter(|&(_, row)| codec.folding.keeps(row));
                for_each_job(&mut workers, jobs, |(buffers, packed, compressor), (block, row)| {
                    *block = compressor.block(&self.plain_block(codec, row, content, buffers, packed)?)?;
                    Ok::<_, TableError>(())
                })?;
                blocks.drain(..).try_for_each(|block| writer.push(&block))?;
            }
            writer.finish()
        })
    }

    fn plain_block(
        &self,
        codec: Codec<'_>,
        row: Row,
        content: Content,
        buffers: &mut Buffers,
        packed: &mut Vec<u32>,
    ) -> Result<Vec<u8>, TableError> {
        let mut plain = Vec::new();
        let mut kept = 0;
        // Leading zeros are left out, a whole digit at a time.
        let mut put_digit = |bits: &[u32]| {
            reserve(&mut plain, size_of_val(bits))?;
            plain.extend(bits.iter().flat_map(|word| word.to_le_bytes()));
            if bits.iter().any(|&word| word != 0) {
                kept = plain.len();
            }
            Ok::<_, TableError>(())
        };
        match (content, self.plane.form) {
            (Content::Draws, _) => {
                put_draws(self.plane.read(codec, row, buffers)?, &mut plain)?;
                return Ok(plain);
            }
            (Content::Distances, _) => {
                for digit in self.digits {
                    put_digit(digit.read(row.number, &mut buffers.stored)?)?;
                }
            }
            (Content::Outcomes, Form::Packed) => put_digit(self.plane.rows.read(row.number, &mut buffers.stored)?)?,
            (Content::Outcomes, Form::Unpacked) => {
                packed.clear();
                let words = self.plane.rows.read(row.number, &mut buffers.stored)?;
                codec.pack_onto(words, codec.given(row, &mut buffers.given), packed);
                put_digit(packed)?;
            }
        }
        plain.truncate(kept);
        Ok(plain)
    }
}
