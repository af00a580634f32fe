//! Node statistics, and selection by UCT with RAVE and priors.
//!
//! Each step of a simulation reads or changes them for every sibling, so they are kept as a structure of arrays, whose
//! loops use vector instructions. Rewards are those of the player who makes the move.

use alloc::vec::Vec;
use core::ops::Range;

use super::trace::NO_SLOT;
use super::{Trace, Tuning};
use crate::{OutOfMemory, Player};

/// A new move starts with this many drawn RAVE results, so that one bad result does not rule it out.
const RAVE_START: f32 = 8.0;
/// What each of a move's first RAVE results counts for, in visits.
const EARLY_RAVE_WEIGHT: f32 = 2.0;
/// On one visit in so many, selection ignores RAVE, which underrates a move that is good only if played now.
const RAVE_SKIP_PERIOD: u32 = 32;
/// Past this many visits a position's RAVE means are steady, and only one simulation in so many updates them.
const RAVE_SAMPLED_AFTER: u32 = 1000;
const RAVE_SAMPLING: u32 = 4;
/// RAVE sums are halved above this, before `f32` stops counting.
const RAVE_CEILING: u32 = 1 << 21;
/// The weight that lets a mean outweigh RAVE altogether.
const PROVEN_WEIGHT: f32 = 1e12;
/// Siblings are scored this many at a time.
const BATCH: usize = 64;
const INDEX_BITS: i32 = BATCH as i32 - 1;

/// One node's statistics: a row of [`Stats`].
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeStats {
    /// What `mean` counts for: the visits, until the move is proven.
    pub(super) weight: f32,
    pub(super) mean: f32,
    /// `1 / sqrt(visits + 1)`, which scales the exploration terms.
    pub(super) uncertainty: f32,
    pub(super) prior: f32,
    /// The all-moves-as-first (AMAF) count and sum of rewards: of the simulations in which the player made this move
    /// here or later.
    pub(super) rave: [f32; 2],
    /// Where playouts record the move.
    pub(super) slot: u16,
}

impl NodeStats {
    pub(super) fn new(prior: f32) -> Self {
        Self { weight: 0.0, mean: 0.5, uncertainty: 1.0, prior, rave: [RAVE_START, RAVE_START / 2.0], slot: NO_SLOT }
    }
}

#[derive(Debug)]
pub(super) struct Stats {
    weights: Vec<f32>,
    means: Vec<f32>,
    uncertainties: Vec<f32>,
    priors: Vec<f32>,
    raves: Vec<[f32; 2]>,
    slots: Vec<u16>,
}

impl Stats {
    pub(super) const ROW_BYTES: usize = 26;

    pub(super) fn new(capacity: usize) -> Result<Self, OutOfMemory> {
        fn column<T>(capacity: usize) -> Result<Vec<T>, OutOfMemory> {
            let mut column = Vec::new();
            column.try_reserve_exact(capacity)?;
            Ok(column)
        }
        let [weights, means, uncertainties, priors] =
            [column(capacity)?, column(capacity)?, column(capacity)?, column(capacity)?];
        Ok(Self { weights, means, uncertainties, priors, raves: column(capacity)?, slots: column(capacity)? })
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for column in [&mut self.weights, &mut self.means, &mut self.uncertainties, &mut self.priors] {
            column.truncate(len);
        }
        self.raves.truncate(len);
        self.slots.truncate(len);
    }

    #[inline]
    pub(super) fn row(&self, node: usize) -> NodeStats {
        NodeStats {
            weight: self.weights[node],
            mean: self.means[node],
            uncertainty: self.uncertainties[node],
            prior: self.priors[node],
            rave: self.raves[node],
            slot: self.slots[node],
        }
    }

    /// Writes over a row, or adds one at the end.
    #[inline]
    pub(super) fn put(&mut self, node: usize, row: NodeStats) {
        fn put<T>(column: &mut Vec<T>, node: usize, value: T) {
            match column.get_mut(node) {
                Some(old) => *old = value,
                None => column.push(value),
            }
        }
        put(&mut self.weights, node, row.weight);
        put(&mut self.means, node, row.mean);
        put(&mut self.uncertainties, node, row.uncertainty);
        put(&mut self.priors, node, row.prior);
        put(&mut self.raves, node, row.rave);
        put(&mut self.slots, node, row.slot);
    }

    /// Counts the node's latest of `visits`, and returns its slot.
    #[inline(always)]
    pub(super) fn visit(&mut self, node: usize, visits: u32, reward: f32) -> u16 {
        self.weights[node] = visits as f32;
        self.means[node] += (reward - self.means[node]) / visits as f32;
        self.uncertainties[node] = 1.0 / libm::sqrtf(visits as f32 + 1.0);
        self.slots[node]
    }

    #[inline]
    pub(super) fn set_mean(&mut self, node: usize, mean: f32) {
        self.means[node] = mean;
    }

    /// Changes the mean as if each visit had been given `change` more.
    pub(super) fn shift(&mut self, node: usize, change: f32) {
        self.means[node] = (self.means[node] + change).clamp(0.0, 1.0);
    }

    /// Makes selection value `node` by its mean alone, which is first set to `mean` if that is given.
    pub(super) fn ignore_rave(&mut self, node: usize, mean: Option<f32>) {
        self.weights[node] = PROVEN_WEIGHT;
        self.means[node] = mean.unwrap_or(self.means[node]);
    }

    /// Puts `node` behind every sibling that is not lost.
    pub(super) fn mark_lost(&mut self, node: usize) {
        self.ignore_rave(node, Some(-1.0));
        self.uncertainties[node] = 0.0;
    }

    /// The first of `siblings` with the highest score, by the formula of [`Tuning`]. Their parent has had `visits`.
    #[inline(always)]
    pub(super) fn select(&self, siblings: Range<usize>, visits: u32, tuning: &Tuning) -> usize {
        // Every score also gains the whole reduction, which keeps it positive.
        let reduction = tuning.fpu_reduction.clamp(0.0, 1.0);
        let exploration = tuning.exploration * libm::sqrtf(libm::logf(visits as f32 + 1.0)) - reduction;
        let puct = tuning.puct_weight * libm::sqrtf(visits as f32);
        // A RAVE mean of r results counts as r / (first + r * fading) visits.
        let uses_rave = tuning.rave_visits > 0.0 && visits % RAVE_SKIP_PERIOD != RAVE_SKIP_PERIOD - 1;
        let (first, fading) =
            if uses_rave { (1.0 / EARLY_RAVE_WEIGHT, 1.0 / tuning.rave_visits.max(1e-3)) } else { (1e9, 0.0) };
        let mut best = (i32::MIN, siblings.start);
        for start in siblings.clone().step_by(BATCH) {
            let len = BATCH.min(siblings.end - start);
            let (weights, means) = (&self.weights[start..][..len], &self.means[start..][..len]);
            let (uncertainties, priors) = (&self.uncertainties[start..][..len], &self.priors[start..][..len]);
            let raves = &self.raves[start..][..len];
            let mut top = i32::MIN;
            for index in 0..len {
                let [rave_visits, rave_rewards] = raves[index];
                let own = weights[index] * (first + rave_visits * fading);
                let reward = (own * means[index] + rave_rewards) / (own + rave_visits);
                let prior_scale = tuning.prior_weight + puct * uncertainties[index];
                let score = reward + reduction + (exploration + prior_scale * priors[index]) * uncertainties[index];
                // Positive floats order as their bits. The lowest few count the index down, so one maximum finds both.
                top = top.max((score.to_bits().cast_signed() | INDEX_BITS) - index as i32);
            }
            if top | INDEX_BITS > best.0 {
                best = (top | INDEX_BITS, start + (!top & INDEX_BITS) as usize);
            }
        }
        best.1
    }

    /// RAVE: each of `siblings` that `mover` played at any later time shares the reward.
    #[inline(always)]
    pub(super) fn update_rave(&mut self, siblings: Range<usize>, visits: u32, trace: &Trace, mover: Player) {
        if visits > RAVE_SAMPLED_AFTER && visits % RAVE_SAMPLING != RAVE_SAMPLING - 1 {
            return;
        }
        let (raves, reward) = (&mut self.raves[siblings.clone()], trace.reward_of(mover));
        // Looking up first and adding afterwards leaves neither loop a branch, which would be mispredicted half the time.
        for (raves, slots) in raves.chunks_mut(BATCH).zip(self.slots[siblings].chunks(BATCH)) {
            let mut played = [0; BATCH];
            played.iter_mut().zip(slots).for_each(|(played, &slot)| *played = u8::from(trace.was_played(slot, mover)));
            for (rave, &played) in raves.iter_mut().zip(&played) {
                *rave = [rave[0] + f32::from(played), rave[1] + f32::from(played) * reward];
            }
        }
        if visits % RAVE_CEILING == RAVE_CEILING - 1 {
            for rave in raves.iter_mut().filter(|rave| rave[0] > RAVE_CEILING as f32) {
                *rave = rave.map(|sum| sum / 2.0);
            }
        }
    }
}
