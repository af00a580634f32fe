//! [`Lanes`] for AVX2 and AVX-512: one loop, over five operations that each of them supplies.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use super::lanes::{Lanes, MOST_WORDS, Work, stride};
use super::moves::{Hop, Step, Steps};

cpufeatures::new!(has_avx2, "avx2", "bmi1", "popcnt");
cpufeatures::new!(has_avx512, "avx512f", "avx2", "fma", "bmi1", "popcnt");

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        has_avx2::get().then_some(Self(()))
    }
}

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        has_avx512::get().then_some(Self(()))
    }
}

/// The operations of [`Lanes::gather`]. A value of the type is proof that the processor has them.
pub(super) trait Unit: Copy {
    type Vector: Copy;

    fn switch_on<W: Work, const G: usize, const A: usize>(self, work: W) -> W::Output;

    /// The first words of a slice. Panics if there are too few.
    fn load(self, words: &[u32]) -> Self::Vector;

    /// Overwrites the first words of a slice. Panics if there are too few.
    fn store(self, vector: Self::Vector, words: &mut [u32]);

    /// One group of 4 or 8 lanes, repeated.
    fn repeat<const G: usize>(self, group: &[u32; G]) -> Self::Vector;

    /// `sum | (cell & step.deals)`, with the lanes of each group of `cell` taken in the step's order.
    fn add<const G: usize>(self, sum: Self::Vector, cell: Self::Vector, step: &Step) -> Self::Vector;
}

impl<U: Unit> Lanes for U {
    const WIDTH: usize = size_of::<U::Vector>() / 4;

    fn enable<W: Work, const G: usize, const A: usize>(self, work: W) -> W::Output {
        self.switch_on::<W, G, A>(work)
    }

    #[inline(always)]
    fn gather<const G: usize, const A: usize>(
        self,
        first: &[u32; G],
        cells: &[u32],
        hops: &[Hop],
        steps: &Steps,
    ) -> [u32; MOST_WORDS] {
        let stride = stride::<U>(G, A);
        let mut sums = [self.repeat(first); A];
        let sums = &mut sums[..stride / U::WIDTH];
        for hop in hops {
            let (cell, step) = (&cells[usize::from(hop.set) * stride..][..stride], steps.get(hop.step));
            for (part, sum) in sums.iter_mut().enumerate() {
                *sum = self.add::<G>(*sum, self.load(&cell[part * U::WIDTH..]), step);
            }
        }
        let mut words = [0; MOST_WORDS];
        for (part, &sum) in sums.iter().enumerate() {
            self.store(sum, &mut words[part * U::WIDTH..]);
        }
        words
    }
}

impl Unit for Avx2 {
    type Vector = __m256i;

    fn switch_on<W: Work, const G: usize, const A: usize>(self, work: W) -> W::Output {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn run<W: Work, const G: usize, const A: usize>(lanes: Avx2, work: W) -> W::Output {
            work.run::<Avx2, G, A>(lanes)
        }
        // SAFETY: only `detect` makes an `Avx2`, after finding each feature that `run` enables.
        unsafe { run::<W, G, A>(self, work) }
    }

    #[inline(always)]
    fn load(self, words: &[u32]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the slice has the 8 words that are read.
        unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i, words: &mut [u32]) {
        // SAFETY: `self` proves AVX2, and the slice has the 8 words that are written.
        unsafe { _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn repeat<const G: usize>(self, group: &[u32; G]) -> __m256i {
        if G == 8 {
            return self.load(group);
        }
        // SAFETY: `self` proves AVX2, and the slice has the 4 words that are read.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(group[..4].as_ptr().cast())) }
    }

    #[inline(always)]
    fn add<const G: usize>(self, sum: __m256i, cell: __m256i, step: &Step) -> __m256i {
        // SAFETY: `self` proves AVX2, and these instructions touch no memory.
        unsafe {
            let (moved, deals) = if G == 8 {
                (_mm256_permutevar8x32_epi32(cell, self.load(&step.order)), _mm256_set1_epi32(step.deals as i32))
            } else {
                let fused = self.repeat(&step.fused);
                (_mm256_castps_si256(_mm256_permutevar_ps(_mm256_castsi256_ps(cell), fused)), fused)
            };
            _mm256_or_si256(sum, _mm256_and_si256(moved, deals))
        }
    }
}

impl Unit for Avx512 {
    type Vector = __m512i;

    fn switch_on<W: Work, const G: usize, const A: usize>(self, work: W) -> W::Output {
        #[target_feature(enable = "avx512f,avx2,bmi1,popcnt")]
        fn run<W: Work, const G: usize, const A: usize>(lanes: Avx512, work: W) -> W::Output {
            work.run::<Avx512, G, A>(lanes)
        }
        // SAFETY: only `detect` makes an `Avx512`, after finding each feature that `run` enables.
        unsafe { run::<W, G, A>(self, work) }
    }

    #[inline(always)]
    fn load(self, words: &[u32]) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and the slice has the 16 words that are read.
        unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, words: &mut [u32]) {
        // SAFETY: `self` proves AVX-512F, and the slice has the 16 words that are written.
        unsafe { _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn repeat<const G: usize>(self, group: &[u32; G]) -> __m512i {
        // SAFETY: `self` proves AVX-512F and AVX2, and the instruction touches no memory.
        unsafe { _mm512_broadcast_i64x4(Avx2(()).repeat(group)) }
    }

    #[inline(always)]
    fn add<const G: usize>(self, sum: __m512i, cell: __m512i, step: &Step) -> __m512i {
        // SAFETY: `self` proves AVX-512F, and these instructions touch no memory.
        unsafe {
            let (moved, deals) = if G == 8 {
                // The upper group takes its lanes from the upper half.
                let order = _mm512_or_si512(self.repeat(&step.order), _mm512_maskz_set1_epi32(0xff00, 8));
                (_mm512_permutexvar_epi32(order, cell), _mm512_set1_epi32(step.deals as i32))
            } else {
                let fused = self.repeat(&step.fused);
                (_mm512_castps_si512(_mm512_permutevar_ps(_mm512_castsi512_ps(cell), fused)), fused)
            };
            _mm512_or_si512(sum, _mm512_and_si512(moved, deals))
        }
    }
}
