//! The one loop that is written for each instruction set, and the code that picks among them.

use core::fmt;

use super::moves::{Hop, Steps};

/// The vector instructions that a [`LaneKernel`](super::LaneKernel) uses. All give the same tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Instructions {
    /// Only those that the build assumes.
    Portable,
    /// AVX2, with `popcnt` and BMI1 but without `pext`.
    Avx2,
    /// AVX-512F besides.
    Avx512,
}

impl Instructions {
    /// Those that this processor has, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|&instructions| Chosen::new(instructions).is_some())
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// Instructions that this processor was found to have.
#[derive(Clone, Copy, Debug)]
pub(super) enum Chosen {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(super::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(super::x86::Avx512),
}

impl Chosen {
    pub(super) fn new(instructions: Instructions) -> Option<Self> {
        match instructions {
            Instructions::Portable => Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => super::x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => super::x86::Avx512::detect().map(Self::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }

    /// Runs the copy of `work` that is compiled for these instructions and this many pieces.
    pub(super) fn run<W: Work>(self, attackers: usize, defenders: usize, work: W) -> W::Output {
        match self {
            Self::Portable(lanes) => run_sized(lanes, attackers, defenders, work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(lanes) => run_sized(lanes, attackers, defenders, work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(lanes) => run_sized(lanes, attackers, defenders, work),
        }
    }
}

/// Work on *cells*: a layout's words, as one group of `G` lanes for each of the `A` attackers. The lanes of a group are
/// the choices of the defender's master; those beyond the number of defenders hold anything.
pub(super) trait Work {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls, to be compiled for `L`.
    fn run<L: Lanes, const G: usize, const A: usize>(self, lanes: L) -> Self::Output;
}

fn run_sized<L: Lanes, W: Work>(lanes: L, attackers: usize, defenders: usize, work: W) -> W::Output {
    fn by_attackers<L: Lanes, W: Work, const G: usize>(lanes: L, attackers: usize, work: W) -> W::Output {
        match attackers {
            1 => lanes.enable::<W, G, 1>(work),
            2 => lanes.enable::<W, G, 2>(work),
            3 => lanes.enable::<W, G, 3>(work),
            4 => lanes.enable::<W, G, 4>(work),
            _ => lanes.enable::<W, G, 5>(work),
        }
    }
    if defenders <= 4 {
        by_attackers::<L, W, 4>(lanes, attackers, work)
    } else {
        by_attackers::<L, W, 8>(lanes, attackers, work)
    }
}

/// The most words in a cell: five groups of eight, in vectors of 16.
pub(super) const MOST_WORDS: usize = 48;

/// A vector unit. A value of the type is proof that the processor has it.
pub(super) trait Lanes: Copy {
    /// The words in a vector.
    const WIDTH: usize;

    /// Runs `work` with these instructions switched on.
    fn enable<W: Work, const G: usize, const A: usize>(self, work: W) -> W::Output;

    /// ORs together `first` in every group and, for each hop, its cell with the lanes reordered and the deals masked.
    /// The two low bits of each word of the result mean nothing.
    fn gather<const G: usize, const A: usize>(
        self,
        first: &[u32; G],
        cells: &[u32],
        hops: &[Hop],
        steps: &Steps,
    ) -> [u32; MOST_WORDS];
}

/// The words from one cell to the next: whole vectors, so that no load straddles two cache lines.
pub(super) const fn stride<L: Lanes>(group: usize, attackers: usize) -> usize {
    (group * attackers).next_multiple_of(L::WIDTH)
}

/// The safe twin of the vector units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

impl Lanes for Portable {
    const WIDTH: usize = 4;

    #[inline(never)]
    fn enable<W: Work, const G: usize, const A: usize>(self, work: W) -> W::Output {
        work.run::<Self, G, A>(self)
    }

    #[inline(always)]
    fn gather<const G: usize, const A: usize>(
        self,
        first: &[u32; G],
        cells: &[u32],
        hops: &[Hop],
        steps: &Steps,
    ) -> [u32; MOST_WORDS] {
        let mut sums = [*first; A];
        for hop in hops {
            let (cell, step) = (&cells[usize::from(hop.set) * G * A..][..G * A], steps.get(hop.step));
            for (group, sum) in sums.iter_mut().enumerate() {
                for (lane, word) in sum.iter_mut().enumerate().take(5) {
                    *word |= cell[group * G + step.order[lane] as usize % G] & step.deals;
                }
            }
        }
        let mut words = [0; MOST_WORDS];
        words[..G * A].copy_from_slice(sums.as_flattened());
        words
    }
}
