//! Resistance evaluation (Shannon's, extended to virtual connections by Anshelevich, 2002). A colour's cells form an
//! electrical circuit between its edges. The total current scores the position, and each cell's current orders the
//! moves.

use alloc::vec::Vec;

use search_core::bitboard::Bitboard;
use search_core::try_vec;

use crate::board::{cells, has};
use crate::hsearch::HSearch;

/// A small conductance from every point to the second edge, so that a cut-off point has a voltage too.
const LEAK: f32 = 1e-4;

/// Working memory for solving the circuit.
#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    /// The upper triangle of the conductance matrix, in rows as long as there are points.
    matrix: Vec<f32>,
    voltages: Vec<f32>,
    /// Each cell's row.
    rows: Vec<u16>,
}

impl Circuit {
    pub(crate) fn bytes(cells: usize) -> usize {
        cells * (4 * cells + 6)
    }

    pub(crate) fn new(cells: usize) -> Option<Self> {
        Some(Self {
            matrix: try_vec(0.0, cells * cells).ok()?,
            voltages: try_vec(0.0, cells).ok()?,
            rows: try_vec(0, cells).ok()?,
        })
    }

    /// Adds to `cell_currents` the share of the current between the edges that each empty cell carries,
    /// with a wire for every full connection. Returns the whole current.
    pub(crate) fn add_currents<B: Bitboard>(
        &mut self,
        connections: &HSearch<B>,
        empty: B,
        cell_currents: &mut [f32],
    ) -> f32 {
        let points = empty | connections.groups();
        let count = points.count() as usize;
        let ends = [0, 1].map(|end| connections.partners(connections.edge(end)));
        let conductivity = |point| if has(empty, point) { 1.0 } else { 2.0 };
        let to_edge = |point, end: usize| if has(ends[end], point) { 2.0 * conductivity(point) } else { 0.0 };
        for (row, point) in cells(points).enumerate() {
            self.rows[point] = row as u16;
        }
        self.matrix[..count * count].fill(0.0);
        for (row, point) in cells(points).enumerate() {
            let line = &mut self.matrix[row * count..][..count];
            let mut total = to_edge(point, 0) + to_edge(point, 1) + LEAK;
            for partner in cells(connections.partners(point)) {
                let wire = conductivity(point) * conductivity(partner);
                line[usize::from(self.rows[partner])] = -wire;
                total += wire;
            }
            line[row] = total;
            self.voltages[row] = to_edge(point, 0);
        }
        self.solve(count);

        let voltage = |point| self.voltage(point);
        let current: f32 = cells(ends[0]).map(|point| to_edge(point, 0) * (1.0 - voltage(point))).sum();
        for cell in cells(empty) {
            let here = voltage(cell);
            let wires = cells(connections.partners(cell)).map(|to| conductivity(to) * (voltage(to) - here).abs());
            let through = wires.sum::<f32>() + to_edge(cell, 0) * (1.0 - here) + to_edge(cell, 1) * here;
            cell_currents[cell] += through / (2.0 * current.max(LEAK));
        }
        current
    }

    /// Of an empty cell or a group in the last circuit: 1 at the first edge and 0 at the second.
    pub(crate) fn voltage(&self, point: usize) -> f32 {
        self.voltages[usize::from(self.rows[point])]
    }

    /// Gaussian elimination. The matrix is symmetric and diagonally dominant, so it needs no
    /// pivoting and only its upper triangle.
    fn solve(&mut self, count: usize) {
        for pivot in 0..count {
            let (above, below) = self.matrix[..count * count].split_at_mut((pivot + 1) * count);
            let line = &above[pivot * count..];
            for (row, target) in (pivot + 1..).zip(below.chunks_exact_mut(count)) {
                if line[row] != 0.0 {
                    let factor = line[row] / line[pivot];
                    for (entry, &source) in target[row..].iter_mut().zip(&line[row..]) {
                        *entry -= factor * source;
                    }
                    self.voltages[row] -= factor * self.voltages[pivot];
                }
            }
        }
        for row in (0..count).rev() {
            let line = &self.matrix[row * count..][..count];
            let known: f32 = (row + 1..count).map(|column| line[column] * self.voltages[column]).sum();
            self.voltages[row] = (self.voltages[row] - known) / line[row];
        }
    }
}
