//! Rows without their given bits: the form they take in files, and in memory when it is short.

use core::ops::Range;

use crate::Cpu;

#[inline]
pub(super) fn is_set(words: &[u32], bit: usize) -> bool {
    words[bit / 32] >> (bit % 32) & 1 == 1
}

/// The length in words of a packed row.
pub(super) fn packed_words(cpu: Cpu, given: &[u32]) -> usize {
    (32 * given.len() - count_ones(cpu, given) as usize).div_ceil(32)
}

pub(super) fn count_ones(cpu: Cpu, words: &[u32]) -> u64 {
    cpu.run(
        #[inline(always)]
        || words.iter().map(|word| u64::from(word.count_ones())).sum(),
    )
}

/// Two words at a time halve the work. The last of an odd number is paired with `filler`.
#[inline(always)]
fn pair(words: &[u32], at: usize, filler: u32) -> u64 {
    match words.get(at..at + 2) {
        Some(&[low, high]) => join([low, high]),
        _ => u64::from(words.get(at).copied().unwrap_or(filler)) | u64::from(filler) << 32,
    }
}

#[inline(always)]
fn set_pair(words: &mut [u32], at: usize, bits: u64) {
    if let Some([low, high]) = words.get_mut(at..at + 2) {
        (*low, *high) = (bits as u32, (bits >> 32) as u32);
    } else if let Some(low) = words.get_mut(at) {
        *low = bits as u32;
    }
}

/// Overwrites `packed` with the bits of `words` that are not given, in order.
pub(super) fn pack(cpu: Cpu, words: &[u32], given: &[u32], packed: &mut [u32]) {
    cpu.run(
        #[inline(always)]
        || {
            let (mut position, mut pending) = (0, 0);
            let ((pairs, last), (given_pairs, given_last)) = (words.as_chunks(), given.as_chunks());
            let mut put = |words: u64, open: u64| {
                let (bits, used) = (cpu.pext(words, open), position % 64);
                pending |= bits << used;
                set_pair(packed, position / 64 * 2, pending);
                let count = open.count_ones() as usize;
                pending = core::hint::select_unpredictable(used + count >= 64, bits >> 1 >> (63 - used), pending);
                position += count;
            };
            for (&words, &given) in pairs.iter().zip(given_pairs) {
                put(join(words), !join(given));
            }
            put(pair(last, 0, 0), !pair(given_last, 0, !0));
            set_pair(packed, position / 64 * 2, pending);
        },
    );
}

/// The inverse of [`pack`], in place: turns the given bits of a row into the whole row.
pub(super) fn unpack(cpu: Cpu, packed: &[u32], given: &mut [u32]) {
    cpu.run(
        #[inline(always)]
        || unpack_from(cpu, packed, 0, given),
    );
}

/// [`unpack`] for some runs of a row's words, each with the position in `packed` of its first bit that is not given.
pub(super) fn unpack_runs(
    cpu: Cpu,
    packed: &[u32],
    runs: impl Iterator<Item = (Range<usize>, u32)>,
    given: &mut [u32],
) {
    cpu.run(
        #[inline(always)]
        || {
            for (run, position) in runs {
                unpack_from(cpu, packed, position as usize, &mut given[run]);
            }
        },
    );
}

#[inline(always)]
fn unpack_from(cpu: Cpu, packed: &[u32], mut position: usize, given: &mut [u32]) {
    let (pairs, last) = given.as_chunks_mut();
    for words in pairs {
        let known = join(*words);
        *words = halves(known | cpu.pdep(bits_at(packed, position), !known));
        position += known.count_zeros() as usize;
    }
    if let [word] = last {
        *word |= cpu.pdep(bits_at(packed, position), (!*word).into()) as u32;
    }
}

/// The 64 bits from `position` on, with zeros past the end.
#[inline(always)]
fn bits_at(packed: &[u32], position: usize) -> u64 {
    let at = position / 32;
    let (low, high) = match packed.get(at..at + 4) {
        Some(&[first, second, third, fourth]) => (join([first, second]), join([third, fourth])),
        _ => (pair(packed, at, 0), pair(packed, at + 2, 0)),
    };
    ((u128::from(high) << 64 | u128::from(low)) >> (position % 32)) as u64
}

#[inline(always)]
fn join([low, high]: [u32; 2]) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::*;
    use crate::Random;

    #[test]
    fn packing_keeps_the_open_bits_in_order_on_every_processor() {
        let mut random = Random::new(1);
        for length in (0..400).map(|round| round % 40) {
            let mut word = |_| [0, !0, random.bits() as u32, random.bits() as u32][random.below(4) as usize];
            let given: Vec<u32> = (0..length).map(&mut word).collect();
            let words: Vec<u32> = (0..length).map(|at| word(at) | given[at]).collect();
            let bit = |words: &[u32], at: usize| words[at / 32] >> (at % 32) & 1;
            let open: Vec<u32> =
                (0..32 * length).filter(|&at| bit(&given, at) == 0).map(|at| bit(&words, at)).collect();
            let expected: Vec<u32> =
                open.chunks(32).map(|bits| bits.iter().rev().fold(0, |word, bit| word << 1 | bit)).collect();
            for cpu in [Cpu::PORTABLE, Cpu::detect()] {
                let mut packed = vec![!0; packed_words(cpu, &given)];
                pack(cpu, &words, &given, &mut packed);
                assert_eq!(packed, expected);
                let mut unpacked = given.clone();
                unpack(cpu, &packed, &mut unpacked);
                assert_eq!(unpacked, words);
            }
        }
    }
}
