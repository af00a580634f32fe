//! Bitboards of several words.

use core::array;
use core::cmp::Ordering;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use super::Bitboard;

/// A [`Bitboard`] of `WORDS` 64-bit words, lowest first: 6 hold 19x19 and 7 hold 21x21.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Wide<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Bitboard for Wide<WORDS> {
    const BITS: u32 = 64 * WORDS as u32;
    const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn from_words(word: impl FnMut(usize) -> u64) -> Self {
        Self(array::from_fn(word))
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        if index < WORDS { self.0[index] } else { 0 }
    }

    #[inline(always)]
    fn bit(cell: u32) -> Self {
        debug_assert!(cell < Self::BITS);
        Self::from_words(|index| u64::from(index == cell as usize / 64) << (cell % 64))
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn lowest(self) -> Option<u32> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index as u32 + self.0[index].trailing_zeros())
    }

    #[inline(always)]
    fn highest(self) -> Option<u32> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * index as u32 + self.0[index].ilog2())
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        let mut carry = 0;
        Self::from_words(|index| {
            let sum = u128::from(self.0[index]) + u128::from(other.0[index]) + carry;
            carry = sum >> 64;
            sum as u64
        })
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        !(!self).wrapping_add(other)
    }

    #[inline(always)]
    fn has(self, cell: u32) -> bool {
        self.word(cell as usize / 64) >> (cell % 64) & 1 != 0
    }
}

impl<const WORDS: usize> Wide<WORDS> {
    /// The words from `first` on, which may be negative. Out of line, so that short shifts stay small and in registers.
    #[inline(never)]
    fn words_from(self, first: usize) -> Self {
        Self::from_words(|index| self.word(index.wrapping_add(first)))
    }
}

impl<const WORDS: usize> Shl<u32> for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        let moved = if by < 64 { self } else { self.words_from((by as usize / 64).wrapping_neg()) };
        let by = by % 64;
        Self::from_words(|index| moved.0[index] << by | moved.word(index.wrapping_sub(1)) >> 1 >> (63 - by))
    }
}

impl<const WORDS: usize> Shr<u32> for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        let moved = if by < 64 { self } else { self.words_from(by as usize / 64) };
        let by = by % 64;
        Self::from_words(|index| moved.0[index] >> by | moved.word(index + 1) << 1 << (63 - by))
    }
}

impl<const WORDS: usize> Not for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_words(|index| !self.0[index])
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl<const WORDS: usize> $operator for Wide<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_words(|index| self.0[index].$method(other.0[index]))
            }
        }

        impl<const WORDS: usize> $assigning for Wide<WORDS> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

word_by_word!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

impl<const WORDS: usize> Default for Wide<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Written out because comparing arrays calls `memcmp`.
impl<const WORDS: usize> PartialEq for Wide<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).0.iter().fold(0, |any, word| any | word) == 0
    }
}

impl<const WORDS: usize> core::hash::Hash for Wide<WORDS> {
    #[inline]
    fn hash<H: core::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const WORDS: usize> Ord for Wide<WORDS> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<const WORDS: usize> PartialOrd for Wide<WORDS> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
