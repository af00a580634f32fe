//! One layer of the network: a convolution over each cell and its six neighbours.

use crate::Size;

/// The values at each cell, in the inputs and after every layer: three AVX2 registers.
pub(super) const CHANNELS: usize = 24;
pub(super) const TAPS: usize = 7;
/// The rows of a layer's weights: one for each tap and input channel, then the biases.
pub(super) const LAYER_ROWS: usize = TAPS * CHANNELS + 1;

pub(super) type Row = [f32; CHANNELS];
pub(super) const ZEROS: Row = [0.0; CHANNELS];

/// A board as a list of slots, row by row, with a border of one slot all round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Layout {
    pub(super) fn of(size: Size) -> Self {
        Self { width: size.width(), height: size.height() }
    }

    pub(super) fn slots(self) -> usize {
        (self.width + 2) * (self.height + 2)
    }

    #[inline(always)]
    pub(super) fn slot(self, column: usize, row: usize) -> usize {
        (row + 1) * (self.width + 2) + column + 1
    }

    /// The slots of the cells.
    #[inline(always)]
    pub(super) fn inside(self) -> impl Iterator<Item = usize> {
        (0..self.height).flat_map(move |row| self.slot(0, row)..self.slot(self.width, row))
    }

    /// The distances to a slot's neighbours and itself. The reverse order has the opposite ones.
    #[inline(always)]
    pub(super) fn taps(self) -> [isize; TAPS] {
        let row = self.width as isize + 2;
        [-row, 1 - row, -1, 0, 1, row - 1, row]
    }
}

/// Tells `output` each cell's slot and weighted sums. The result is the same whatever the width of the vectors, since
/// each sum is added up in one order.
#[inline(always)]
pub(super) fn convolve(layout: Layout, weights: &[Row], input: &[Row], mut output: impl FnMut(usize, &Row)) {
    let mut inside = layout.inside();
    // Three cells at once share each load of the weights, and their sums still fit the registers.
    while let Some(first) = inside.next() {
        let slots = [first, inside.next().unwrap_or(first), inside.next().unwrap_or(first)];
        let mut sums = [weights[LAYER_ROWS - 1]; 3];
        for (tap, rows) in layout.taps().into_iter().zip(weights.as_chunks::<CHANNELS>().0) {
            let at = |index: usize| &input[slots[index].wrapping_add_signed(tap)];
            let sources = [at(0), at(1), at(2)];
            for (channel, row) in rows.iter().enumerate() {
                add_scaled(&mut sums[0], row, sources[0][channel]);
                add_scaled(&mut sums[1], row, sources[1][channel]);
                add_scaled(&mut sums[2], row, sources[2][channel]);
            }
        }
        for (index, (slot, sum)) in slots.into_iter().zip(sums).enumerate() {
            if index == 0 || slot != first {
                output(slot, &sum);
            }
        }
    }
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Row, row: &Row, scale: f32) {
    for channel in 0..CHANNELS {
        sum[channel] += row[channel] * scale;
    }
}

#[inline(always)]
pub(super) fn dot(first: &Row, second: &Row) -> f32 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use search_core::Random;

    use super::*;

    #[test]
    fn it_equals_a_sum_over_each_cell_and_its_neighbours() {
        const STEPS: [(isize, isize); TAPS] = [(0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1)];
        let mut random = Random::new(1);
        let mut rows =
            |count| -> Vec<Row> { (0..count).map(|_| ZEROS.map(|_| random.below(9) as f32 - 4.0)).collect() };
        for (width, height) in [(1, 1), (2, 1), (3, 3), (2, 5), (7, 2)] {
            let layout = Layout { width, height };
            let (weights, input, mut found) = (rows(LAYER_ROWS), rows(layout.slots()), Vec::new());
            convolve(layout, &weights, &input, |slot, sums| found.push((slot, *sums)));
            let plain = (0..width * height).map(|cell| {
                let (column, row) = ((cell % width) as isize + 1, (cell / width) as isize + 1);
                let slot = |(across, down)| ((row + down) * (width as isize + 2) + column + across) as usize;
                let term = |index: usize, to: usize| {
                    input[slot(STEPS[index / CHANNELS])][index % CHANNELS] * weights[index][to]
                };
                let sum =
                    |to| (0..TAPS * CHANNELS).fold(weights[LAYER_ROWS - 1][to], |sum, index| sum + term(index, to));
                (slot((0, 0)), core::array::from_fn(sum))
            });
            assert_eq!(found, plain.collect::<Vec<(usize, Row)>>());
        }
    }
}
