//! Fits the network to examples: backpropagation of the cross-entropy of both heads, and Adam (Kingma and Ba, 2015).

extern crate std;

use alloc::vec;
use alloc::vec::Vec;

use search_core::{Cpu, Random};

use super::inputs::{CANDIDATE, Inputs, LAST_MOVE, LEAD, LOG_CURRENT, SIDES, VOLTAGE, WHICH_EDGE};
use super::layer::{CHANNELS, LAYER_ROWS, Layout, Row, TAPS, ZEROS, add_scaled, convolve};
use super::{CURRENT_VALUE, LAYERS, MEAN_VALUE, POLICY, ROWS, TEMPO, forward, logit, shares};

const BATCH: usize = 32;
const WEIGHT_DECAY: f32 = 0.05;
/// What the value's loss counts for, against the policy's.
pub(super) const VALUE_WEIGHT: f32 = 1.5;

#[derive(Clone)]
pub(super) struct Example {
    pub(super) inputs: Inputs,
    /// Slots, and shares that add up to 1. None in a lost position.
    pub(super) policy: Vec<(usize, f32)>,
    /// The mover's chance of winning.
    pub(super) value: f32,
}

impl Example {
    /// As the network may meet it: rotated by 180 degrees or not, and at times with no last move known.
    fn varied(&self, random: &mut Random) -> Self {
        let mut varied = self.clone();
        let rows = &mut varied.inputs.rows;
        if random.below(8) == 0 {
            rows.iter_mut().for_each(|row| row[LAST_MOVE] = 0.0);
        }
        if random.below(2) == 0 {
            rows.reverse();
            for channel in SIDES.into_iter().flat_map(|side| [side + VOLTAGE, side + WHICH_EDGE]) {
                rows.iter_mut().for_each(|row| row[channel] = -row[channel]);
            }
            varied.policy.iter_mut().for_each(|(slot, _)| *slot = rows.len() - 1 - *slot);
        }
        varied
    }
}

/// Random layers, and heads that ignore them: a move's weight is the product of its currents, and the value follows
/// the lead in current.
pub(super) fn initial_weights(random: &mut Random) -> Vec<Row> {
    let mut weights = vec![ZEROS; ROWS];
    weights[..POLICY].as_flattened_mut().fill_with(|| 0.25 * (random.unit() as f32 - 0.5));
    SIDES.into_iter().for_each(|side| weights[POLICY][side + LOG_CURRENT] = 4.0);
    (weights[MEAN_VALUE][LEAD], weights[TEMPO][0]) = (3.0, 1.0);
    weights
}

/// Adds the gradient of the loss to `gradient`, and returns the policy's loss and the value's.
pub(super) fn backpropagate(weights: &[Row], example: &Example, gradient: &mut [Row]) -> [f32; 2] {
    let (inputs, layout, cpu) = (&example.inputs, example.inputs.layout(), Cpu::detect());
    let mut outputs = vec![ZEROS; LAYERS * layout.slots()];
    let value = forward(cpu, weights, inputs, &mut outputs).clamp(1e-6, 1.0 - 1e-6);
    let mut losses = [0.0, -example.value * value.ln() - (1.0 - example.value) * (1.0 - value).ln()];
    let output = |layer: usize| &outputs[layer * layout.slots()..][..layout.slots()];

    // The derivative of the loss by the output of the layer in hand.
    let mut errors = vec![ZEROS; layout.slots()];
    let mut through_head = |head: usize, slot: usize, error: f32| {
        add_scaled(&mut gradient[head], &inputs.rows[slot], error);
        add_scaled(&mut gradient[head + 1], &output(LAYERS - 1)[slot], error);
        add_scaled(&mut errors[slot], &weights[head + 1], error);
    };
    let value_error = VALUE_WEIGHT * (value - example.value);
    for (slot, [even, by_current]) in shares(inputs) {
        through_head(MEAN_VALUE, slot, value_error * even);
        through_head(CURRENT_VALUE, slot, value_error * by_current);
    }
    if !example.policy.is_empty() {
        let candidates = layout.inside().filter(|&slot| inputs.rows[slot][CANDIDATE] > 0.0);
        let odds: Vec<_> = candidates.map(|slot| (slot, logit(weights, inputs, &outputs, slot).exp())).collect();
        let total: f32 = odds.iter().map(|&(_, odds)| odds).sum();
        odds.into_iter().for_each(|(slot, odds)| through_head(POLICY, slot, odds / total));
        for &(slot, share) in &example.policy {
            through_head(POLICY, slot, -share);
            losses[0] += share * (total.ln() - logit(weights, inputs, &outputs, slot));
        }
    }
    gradient[TEMPO][0] += value_error;

    for layer in (0..LAYERS).rev() {
        let input = if layer == 0 { &inputs.rows } else { output(layer - 1) };
        let mut sum_errors = errors.clone();
        for slot in layout.inside() {
            let carried = if layer == 0 { &ZEROS } else { &input[slot] };
            for ((error, output), carried) in sum_errors[slot].iter_mut().zip(&output(layer)[slot]).zip(carried) {
                *error *= f32::from(output > carried);
            }
        }
        let rows = layer * LAYER_ROWS..(layer + 1) * LAYER_ROWS;
        cpu.run(
            #[inline(always)]
            || {
                add_layer_gradient(layout, input, &sum_errors, &mut gradient[rows.clone()]);
                if layer > 0 {
                    let backward = transposed(&weights[rows]);
                    convolve(layout, &backward, &sum_errors, |slot, sums| add_scaled(&mut errors[slot], sums, 1.0));
                }
            },
        );
    }
    losses
}

#[inline(always)]
fn add_layer_gradient(layout: Layout, input: &[Row], sum_errors: &[Row], gradient: &mut [Row]) {
    // The border's slots between the rows have no error, and add nothing.
    let first = layout.slot(0, 0);
    let sum_errors = &sum_errors[first..layout.slots() - first];
    for (tap, rows) in layout.taps().into_iter().zip(gradient.as_chunks_mut::<CHANNELS>().0) {
        for (group, rows) in rows.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let mut sums = *rows;
            for (error, source) in sum_errors.iter().zip(&input[first.wrapping_add_signed(tap)..]) {
                add_scaled(&mut sums[0], error, source[3 * group]);
                add_scaled(&mut sums[1], error, source[3 * group + 1]);
                add_scaled(&mut sums[2], error, source[3 * group + 2]);
            }
            *rows = sums;
        }
    }
    sum_errors.iter().for_each(|error| add_scaled(&mut gradient[LAYER_ROWS - 1], error, 1.0));
}

/// The layer that carries errors from the outputs of `layer` back to its inputs.
fn transposed(layer: &[Row]) -> Vec<Row> {
    let mut rows = vec![ZEROS; LAYER_ROWS];
    for (index, row) in layer[..LAYER_ROWS - 1].iter().enumerate() {
        for (output, &weight) in row.iter().enumerate() {
            rows[(TAPS - 1 - index / CHANNELS) * CHANNELS + output][index % CHANNELS] = weight;
        }
    }
    rows
}

/// Takes `steps` batches of `examples`, with a learning rate that rises to `rate` and falls to nothing.
pub(super) fn fit(weights: &mut [Row], examples: &[Example], steps: i32, rate: f32, random: &mut Random) {
    let mut moments = vec![[0.0_f32; 2]; ROWS * CHANNELS];
    for step in 1..=steps {
        let mut gradient = vec![ZEROS; ROWS];
        for _ in 0..BATCH {
            backpropagate(weights, &random.pick(examples).unwrap().varied(random), &mut gradient);
        }
        let rate = rate * (step as f32 / 20.0).min(1.0 - (step - 1) as f32 / steps as f32);
        let warmth = 1.0 - 0.99_f32.powi(step);
        let parameters = weights.as_flattened_mut().iter_mut().zip(gradient.as_flattened()).zip(&mut moments);
        for (index, ((weight, slope), [mean, square])) in parameters.enumerate() {
            (*mean, *square) = (0.9 * *mean + 0.1 * slope + 1e-12, 0.99 * *square + 0.01 * slope * slope + 1e-12);
            let decay = if index < POLICY * CHANNELS { WEIGHT_DECAY * *weight } else { 0.0 };
            *weight -= rate * (*mean / (*square / warmth).sqrt() + decay);
        }
    }
}
