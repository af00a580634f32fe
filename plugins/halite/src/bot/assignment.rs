//! The assignment problem, by shortest augmenting paths (the Hungarian method).

use alloc::vec;
use alloc::vec::Vec;

/// Marks a pair that may not be chosen.
pub(super) const FORBIDDEN: f32 = f32::NEG_INFINITY;

/// A table of what each row gains from each column. Every pair starts forbidden.
pub(super) struct Gains {
    columns: usize,
    gains: Vec<f32>,
}

impl Gains {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        Self { columns, gains: vec![FORBIDDEN; rows * columns] }
    }

    pub(super) fn row(&mut self, row: usize) -> &mut [f32] {
        &mut self.gains[row * self.columns..][..self.columns]
    }

    /// A different column for each row, with the greatest total gain. A row gets none only if it
    /// cannot be served together with the rows before it.
    pub(super) fn assign(&self) -> Vec<Option<usize>> {
        let rows = self.gains.len().checked_div(self.columns).unwrap_or(0);
        let mut column_of: Vec<Option<usize>> = vec![None; rows];
        let mut row_of: Vec<Option<usize>> = vec![None; self.columns];
        // Prices keep `row + column - gain` non-negative, and zero for chosen pairs.
        let (mut row_prices, mut column_prices) = (vec![0.0; rows], vec![0.0; self.columns]);
        let (mut distances, mut came_from) = (vec![0.0; self.columns], vec![0u32; self.columns]);
        let (mut open_prices, mut settled) = (column_prices.clone(), Vec::new());

        'rows: for start in 0..rows {
            distances.fill(f32::INFINITY);
            open_prices.copy_from_slice(&column_prices);
            settled.clear();
            let (mut row, mut reached) = (start, 0.0);
            let mut column = loop {
                let gains = &self.gains[row * self.columns..][..self.columns];
                for (((distance, from), price), gain) in
                    distances.iter_mut().zip(&mut came_from).zip(&open_prices).zip(gains)
                {
                    let through = reached + row_prices[row] + price - gain;
                    (*distance, *from) = if through < *distance { (through, row as u32) } else { (*distance, *from) };
                }
                reached = least(&distances);
                let Some(nearest) = distances.iter().position(|&distance| distance == reached && reached.is_finite())
                else {
                    continue 'rows;
                };
                let Some(holder) = row_of[nearest] else { break nearest };
                // An infinite price keeps a settled column out of the loop above, without a branch.
                (distances[nearest], open_prices[nearest]) = (f32::INFINITY, f32::INFINITY);
                settled.push((nearest, holder, reached));
                row = holder;
            };

            row_prices[start] -= reached;
            for &(column, holder, distance) in &settled {
                column_prices[column] += reached - distance;
                row_prices[holder] -= reached - distance;
            }
            loop {
                let row = came_from[column] as usize;
                row_of[column] = Some(row);
                let Some(freed) = column_of[row].replace(column) else { break };
                column = freed;
            }
        }
        column_of
    }
}

/// The least of `values`, found in lanes so that it becomes vector code.
fn least(values: &[f32]) -> f32 {
    let lesser = |one: f32, other: f32| if other < one { other } else { one };
    let (chunks, rest) = values.as_chunks::<8>();
    let lanes = chunks
        .iter()
        .fold([f32::INFINITY; 8], |lanes, chunk| core::array::from_fn(|lane| lesser(lanes[lane], chunk[lane])));
    lanes.iter().chain(rest).copied().fold(f32::INFINITY, lesser)
}

#[cfg(test)]
mod tests {
    use search_core::Random;

    use super::*;

    fn best_total(table: &Gains, row: usize, used: u32) -> f32 {
        let Some(gains) = table.gains.chunks(table.columns).nth(row) else { return 0.0 };
        let free = (0..table.columns).filter(|column| used >> column & 1 == 0);
        free.map(|column| gains[column] + best_total(table, row + 1, used | 1 << column)).fold(FORBIDDEN, f32::max)
    }

    #[test]
    fn the_total_is_the_best_of_all_assignments() {
        let mut random = Random::new(1);
        for _ in 0..500 {
            let rows = 1 + random.below(5) as usize;
            let mut table = Gains::new(rows, rows + random.below(3) as usize);
            for gain in &mut table.gains {
                *gain = if random.below(4) == 0 { FORBIDDEN } else { random.below(40) as f32 - 20.0 };
            }
            let chosen = table.assign();
            let gain = |(row, column): (usize, &Option<usize>)| {
                column.map_or(FORBIDDEN, |column| table.gains[row * table.columns + column])
            };
            assert_eq!(chosen.iter().enumerate().map(gain).sum::<f32>(), best_total(&table, 0, 0));
            assert!(
                chosen
                    .iter()
                    .flatten()
                    .all(|column| chosen.iter().flatten().filter(|&other| other == column).count() == 1)
            );
        }
    }
}
