//! Folding by a symmetry: which rows of each tier are kept, and how many rows each stands for.

use alloc::vec::Vec;

use super::allocation::{collected, zeros};
use super::{Dense, Row, TableError};

/// The default keeps every row.
#[derive(Default)]
pub(super) struct Folding {
    /// By tier and row, the rows that it stands for, itself included: 0 if it is not kept.
    weights: Vec<Vec<u32>>,
}

impl Folding {
    pub(super) fn of(game: &impl Dense) -> Result<Self, TableError> {
        let weights = game.tiers().iter().enumerate().map(|(tier, shape)| {
            let kept_row = |number| game.kept_row(Row { tier, number });
            let mut weights: Vec<u32> = zeros(shape.rows() as u64)?;
            for kept in (0..shape.rows()).map(kept_row) {
                if kept >= weights.len() || kept_row(kept) != kept {
                    return Err(TableError::unsuited("a row is folded onto one that is not kept", None));
                }
                weights[kept] += 1;
            }
            Ok(weights)
        });
        Ok(Self { weights: collected(weights)? })
    }

    pub(super) fn is_folded(&self) -> bool {
        !self.weights.is_empty()
    }

    pub(super) fn weight(&self, row: Row) -> u64 {
        self.weights.get(row.tier).map_or(1, |weights| weights[row.number].into())
    }

    pub(super) fn keeps(&self, row: Row) -> bool {
        self.weight(row) > 0
    }

    /// How many of a tier's `rows` are kept.
    pub(super) fn kept_rows(&self, tier: usize, rows: usize) -> usize {
        self.weights.get(tier).map_or(rows, |weights| weights.iter().filter(|&&weight| weight > 0).count())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.weights.iter().map(|weights| size_of_val(&weights[..]) as u64).sum()
    }
}
