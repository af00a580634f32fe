//! Exact keys, and the table of proven bounds that each kind selects.

use core::hash::Hash;

use super::packed::PackedMemo;
use crate::hash::hash_of;
use crate::{Bounds, OutOfMemory, Table, Value};

/// A key that no two positions of different value share: [`Whole`] or [`Packed`].
pub trait ExactKey: Clone + Eq + Hash + Stored {}

/// Any value as a key, stored in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Whole<T>(pub T);

/// A key of at most 64 bits. An entry then takes 8 bytes, since its place in the table stands for part of the key.
///
/// Entries hold payoffs of -1, 0 and 1 and distances up to 124 plies. Other bounds are weakened to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(pub u64);

impl<T: Clone + Eq + Hash> ExactKey for Whole<T> {}
impl ExactKey for Packed {}

pub(crate) use sealed::Stored;
pub(super) use sealed::{Fact, Memo};

mod sealed {
    use crate::{Bounds, OutOfMemory};

    pub trait Stored: Sized {
        type Memo: Memo<Self>;

        fn fits(&self, _key_bits: u32) -> bool {
            true
        }
    }

    /// What the table remembers of a position.
    #[derive(Clone, Copy, Debug)]
    pub struct Fact {
        pub(crate) bounds: Bounds,
        /// The [`Memo::label`] of the best child. Naming the child, not the move, needs no mapping through a symmetry,
        /// and it only orders moves, so a wrong match is harmless.
        pub(crate) best: u8,
        /// The logarithm of the nodes spent, at most 31.
        pub(crate) work: u8,
    }

    // It bounds a type of `Stored`, so it must be as public. Rust 1.89 does not see that.
    #[allow(unreachable_pub)]
    pub trait Memo<K>: Sized {
        /// A key made ready for look-up.
        type Address: Clone;

        fn new(bytes: usize, key_bits: u32, key_heap_bytes: usize) -> Result<Self, OutOfMemory>;
        fn clear(&mut self);
        /// Also starts loading the entry.
        fn address(&self, key: K) -> Self::Address;
        fn label(address: &Self::Address) -> u8;
        fn get(&self, address: &Self::Address) -> Option<Fact>;
        fn put(&mut self, address: &Self::Address, fact: Fact);
    }
}

impl Stored for Packed {
    type Memo = PackedMemo;

    fn fits(&self, key_bits: u32) -> bool {
        self.0.unbounded_shr(key_bits) == 0
    }
}

impl<T: Clone + Eq + Hash> Stored for Whole<T> {
    type Memo = Table<T, Fact>;
}

impl<T: Clone + Eq + Hash> Memo<Whole<T>> for Table<T, Fact> {
    type Address = (u64, T);

    fn new(bytes: usize, _key_bits: u32, key_heap_bytes: usize) -> Result<Self, OutOfMemory> {
        Table::with_heap(bytes, key_heap_bytes)
    }

    fn clear(&mut self) {
        Table::clear(self);
    }

    #[inline(always)]
    fn address(&self, Whole(key): Whole<T>) -> (u64, T) {
        let hash = hash_of(&key);
        self.prefetch(hash);
        (hash, key)
    }

    #[inline(always)]
    fn label((hash, _): &(u64, T)) -> u8 {
        *hash as u8
    }

    #[inline(always)]
    fn get(&self, (hash, key): &(u64, T)) -> Option<Fact> {
        Table::get(self, *hash, key).copied()
    }

    #[inline(always)]
    fn put(&mut self, (hash, key): &(u64, T), fact: Fact) {
        // Bounds outlive the search, so they give back any slack of `Value` that they have used.
        let trim = |value: Value| value.delayed(0);
        let bounds = Bounds { lower: trim(fact.bounds.lower), upper: trim(fact.bounds.upper) };
        self.insert(*hash, key.clone(), Fact { bounds, ..fact }, fact.work);
    }
}
