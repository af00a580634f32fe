//! The growth of cells, rounded exactly as Python's `round(x, 3)` does.

/// Adding and subtracting this rounds a smaller, non-negative double to the nearest integer.
const WHOLE: f64 = (1u64 << 52) as f64;

/// Cells tested together for a tie, so that the loop has no branch and becomes vector code.
const LANES: usize = 8;

/// Makes each cell `min(round(cell * factor, 3), cap)`. The cap is a whole number below 2^32.
pub(crate) fn grow(cells: &mut [f64], factor: f64, cap: f64) {
    // A whole cap rounds to itself, so it may come first, and then bounds the arithmetic.
    let capped = |cell: f64| if cell * factor < cap { cell * factor } else { cap };
    let (chunks, rest) = cells.as_chunks_mut::<LANES>();
    for chunk in chunks {
        let before = *chunk;
        let mut tied = false;
        for cell in chunk.iter_mut() {
            // Rounding the product is monotonic, so it can mislead only by landing on a half.
            let scaled = capped(*cell) * 1000.0;
            let nearest = (scaled + WHOLE) - WHOLE;
            tied |= (scaled - nearest).abs() == 0.5;
            *cell = nearest / 1000.0;
        }
        if tied {
            *chunk = before.map(|cell| round_to_thousandths(capped(cell)));
        }
    }
    for cell in rest {
        *cell = round_to_thousandths(capped(*cell));
    }
}

/// The multiple of 0.001 nearest the exact value of `x`, ties to even, for `x` from 0 to 2^32.
fn round_to_thousandths(x: f64) -> f64 {
    // x = significand / 2^shift, and 1000 times a significand of 53 bits fits 63.
    let shift = 1075 - (x.to_bits() >> 52);
    if shift >= 64 {
        return 0.0;
    }
    let scaled = (x.to_bits() & ((1 << 52) - 1) | 1 << 52) * 1000;
    let odd = (scaled >> shift) & 1;
    let nearest = (scaled + (1 << (shift - 1)) - 1 + odd) >> shift;
    nearest as i64 as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::vec::Vec;

    use super::*;

    /// Formatting rounds the exact value, as Python does.
    fn by_text(x: f64) -> f64 {
        format!("{x:.3}").parse().unwrap()
    }

    #[test]
    fn every_decimal_tie_grows_as_its_text_rounds_however_it_was_mined() {
        let ties = (25..500_000).step_by(50).map(|thousandths| f64::from(thousandths) / 1000.0);
        let mine = |cell: &f64| (*cell >= 4.0).then(|| cell - f64::from((cell * 0.25) as u32));
        let before: Vec<f64> = ties.flat_map(|cell| core::iter::successors(Some(cell), mine)).collect();
        let mut after = before.clone();
        grow(&mut after, 1.02, 500.0);
        for (before, after) in before.into_iter().zip(after) {
            assert_eq!(after, by_text(before * 1.02).min(500.0), "{before}");
        }
    }

    #[test]
    fn a_tie_depends_on_the_history_of_the_cell() {
        let mut cells = [4.225 - 1.0, 3.225, 0.0, 0.024, 490.196, 1492.0, 1e15, 5e-324];
        grow(&mut cells, 1.02, 500.0);
        assert_eq!(cells, [3.289, 3.29, 0.0, 0.024, 500.0, 500.0, 500.0, 0.0]);
    }

    #[test]
    fn exact_ties_go_to_the_even_thousandth() {
        assert_eq!([0.0625, 0.1875, 4e9 + 0.0625].map(round_to_thousandths), [0.062, 0.188, 4_000_000_000.062]);
    }
}
