//! A small convolutional network that turns the static analysis of a position into priors and a value.
//!
//! Each layer but the first adds its rectified sums to its input. The *heads* are linear in a cell's inputs and last
//! layer together. No weight belongs to a place on the board, so one network serves every size.

#[cfg(test)]
mod fitting;
mod inputs;
mod layer;
#[cfg(test)]
mod training;

use alloc::vec::Vec;

use search_core::{Cpu, try_vec};

use self::inputs::{CURRENT, Inputs, SIDES};
use self::layer::{CHANNELS, LAYER_ROWS, Layout, Row, ZEROS, add_scaled, convolve, dot};
use crate::Size;

const LAYERS: usize = 4;
/// Where the rows of each head start: one for the inputs, and one for the last layer. A move's logit is its cell's
/// policy head. The value's is the mean of one head over the cells, plus the mean of another weighted by current.
const POLICY: usize = LAYERS * LAYER_ROWS;
const MEAN_VALUE: usize = POLICY + 2;
const CURRENT_VALUE: usize = MEAN_VALUE + 2;
/// The value's bias is the first of this row.
const TEMPO: usize = CURRENT_VALUE + 2;
const ROWS: usize = TEMPO + 1;

/// Made by `training`. Each weight is a little-endian `i16`, in steps of [`STEP`].
static LEARNED: &[u8; 2 * ROWS * CHANNELS] = include_bytes!("weights.bin");
const STEP: f32 = 1.0 / 4096.0;

/// The weights, and the working memory for one size of board.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    weights: Vec<Row>,
    pub(crate) inputs: Inputs,
    /// Each layer's output, by slot.
    outputs: Vec<Row>,
}

impl Network {
    pub(crate) fn bytes(size: Size) -> usize {
        (ROWS + (LAYERS + 1) * Layout::of(size).slots()) * size_of::<Row>()
    }

    pub(crate) fn new(size: Size) -> Option<Self> {
        let mut weights = try_vec(ZEROS, ROWS).ok()?;
        for (weight, &bytes) in weights.as_flattened_mut().iter_mut().zip(LEARNED.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(bytes)) * STEP;
        }
        let outputs = try_vec(ZEROS, LAYERS * Layout::of(size).slots()).ok()?;
        Some(Self { weights, inputs: Inputs::new(size)?, outputs })
    }

    /// The mover's chance of winning the position in `inputs`.
    pub(crate) fn evaluate(&mut self, cpu: Cpu) -> f32 {
        forward(cpu, &self.weights, &self.inputs, &mut self.outputs)
    }

    /// The logarithm of the weight of a move in the position last evaluated.
    pub(crate) fn logit(&self, cell: usize) -> f32 {
        logit(&self.weights, &self.inputs, &self.outputs, self.inputs.slot(cell))
    }
}

/// Fills `outputs`, which has just the room, and returns the mover's chance of winning.
fn forward(cpu: Cpu, weights: &[Row], inputs: &Inputs, outputs: &mut [Row]) -> f32 {
    let layout = inputs.layout();
    // The border moves with the mover on a board that is not square.
    outputs.fill(ZEROS);
    let mut input = inputs.rows.as_slice();
    for (layer, output) in outputs.chunks_exact_mut(layout.slots()).enumerate() {
        let carried = f32::from(layer > 0);
        cpu.run(
            #[inline(always)]
            || {
                convolve(
                    layout,
                    &weights[layer * LAYER_ROWS..][..LAYER_ROWS],
                    input,
                    #[inline(always)]
                    |slot, sums| {
                        let mut row = *sums;
                        row.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
                        add_scaled(&mut row, &input[slot], carried);
                        output[slot] = row;
                    },
                );
            },
        );
        input = output;
    }
    let mut means = [ZEROS; TEMPO - MEAN_VALUE];
    for (slot, shares) in shares(inputs) {
        for (means, share) in means.chunks_exact_mut(2).zip(shares) {
            add_scaled(&mut means[0], &inputs.rows[slot], share);
            add_scaled(&mut means[1], &input[slot], share);
        }
    }
    let logit: f32 = means.iter().zip(&weights[MEAN_VALUE..]).map(|(mean, row)| dot(mean, row)).sum();
    1.0 / (1.0 + libm::expf(-logit - weights[TEMPO][0]))
}

/// Each cell's slot, and its share in the two means that make the value.
fn shares(inputs: &Inputs) -> impl Iterator<Item = (usize, [f32; 2])> {
    let layout = inputs.layout();
    let current =
        |slot: usize| SIDES.iter().map(|side| inputs.rows[slot][side + CURRENT]).map(|it| it * it).sum::<f32>();
    let whole = layout.inside().map(current).sum::<f32>().max(1e-6);
    layout.inside().map(move |slot| (slot, [1.0 / (layout.width * layout.height) as f32, current(slot) / whole]))
}

fn logit(weights: &[Row], inputs: &Inputs, outputs: &[Row], slot: usize) -> f32 {
    let last = &outputs[(LAYERS - 1) * inputs.rows.len() + slot];
    dot(&weights[POLICY], &inputs.rows[slot]) + dot(&weights[POLICY + 1], last)
}
