//! Pattern databases (Culberson and Schaeffer, 1998), which may be added (Korf and Felner, 2002).

mod build;
mod format;

use alloc::vec::Vec;
use core::fmt;

pub use format::PatternError;

use super::{Cost, Indexed, Reversible};
use crate::{Budget, Identity, Stop};

/// The entry of a node from which no goal can be reached.
const NO_PATH: u8 = u8::MAX;

/// The distance to a goal from each node of an abstraction, in a byte: a heuristic for the real graph.
///
/// An abstraction is a small graph that forgets part of the state, such as all but a few tiles. Each real move must be a
/// move there too, or change nothing, and cost no more. A distance above 254 is stored as 254.
///
/// The database is held as the bytes of its file. `B` is a `Vec` if it was built or loaded, and a slice if it is read in
/// place, as from flash.
///
/// ```
/// # use search_core::doctest::Corridor;
/// use search_core::path::PatternDatabase;
/// use search_core::{Budget, Identity};
///
/// let name = Identity::new("corridor").with_parameters("goal=3");
/// let built = PatternDatabase::build(&Corridor, [3], &name, 1 << 10, &Budget::unlimited())?;
/// let saved: &[u8] = built.as_bytes();
/// let database = PatternDatabase::open(saved, &name, 4)?;
/// assert_eq!([0, 1, 2, 3].map(|cell| database.get(cell)), [3, 2, 1, 0].map(Some));
/// assert!(PatternDatabase::open(saved, &name.with_parameters("goal=0"), 4).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("PDB"))]
#[derive(Clone, PartialEq, Eq)]
pub struct PatternDatabase<B = Vec<u8>> {
    bytes: B,
    /// Where the entries begin. They run up to the checksum.
    first: usize,
}

impl PatternDatabase {
    /// Searches `abstraction` backwards from its `goals`, breadth first. It has an entry for each index.
    ///
    /// `identity` is stored, and must name all that the distances depend on: the puzzle, its goal and the pattern.
    /// `memory` is for a byte and a quarter a node, and 4 bytes for each node of the frontier. The budget counts the
    /// nodes expanded.
    ///
    /// # Errors
    /// If the budget or the memory runs out, or the abstraction has more than 2^32 - 2 nodes.
    pub fn build<G: Indexed + Reversible>(
        abstraction: &G,
        goals: impl IntoIterator<Item = G::Node>,
        identity: &Identity,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Self, Stop> {
        let entry = |node: &G::Node| abstraction.index(node);
        Self::build_merged(abstraction, goals, (abstraction.node_count(), entry), identity, memory, budget)
    }

    /// [`build`](Self::build), with `entries.0` entries. Each holds the least distance of the nodes that `entries.1`
    /// gives its number.
    ///
    /// This compresses a database, or leaves out something that only building needs, such as the place of a blank. The
    /// heuristic stays admissible, and may no longer be consistent.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::PatternDatabase;
    /// use search_core::{Budget, Identity};
    ///
    /// let (name, pairs) = (Identity::new("corridor"), (2, |cell: &usize| cell / 2));
    /// let database = PatternDatabase::build_merged(&Corridor, [3], pairs, &name, 1 << 10, &Budget::unlimited())?;
    /// assert_eq!(database.entries(), [2, 0]);
    /// # Ok::<(), search_core::Stop>(())
    /// ```
    ///
    /// # Errors
    /// As [`build`](Self::build).
    ///
    /// # Panics
    /// If a node's entry is not below the number of entries.
    pub fn build_merged<G: Indexed + Reversible>(
        abstraction: &G,
        goals: impl IntoIterator<Item = G::Node>,
        entries: (usize, impl Fn(&G::Node) -> usize),
        identity: &Identity,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Self, Stop> {
        let (mut bytes, first) = format::blank(identity, entries.0, memory)?;
        let spare = memory.saturating_sub(bytes.len());
        build::fill(abstraction, goals, &mut bytes[first..][..entries.0], entries.1, spare, budget)?;
        format::seal(&mut bytes);
        Ok(Self { bytes, first })
    }
}

impl<B: AsRef<[u8]>> PatternDatabase<B> {
    /// Reads what [`as_bytes`](Self::as_bytes) gave, without copying it. The checksum takes one pass.
    ///
    /// # Errors
    /// If the bytes are damaged or of a newer format, or the database has another `identity` or number of `entries`.
    pub fn open(bytes: B, identity: &Identity, entries: usize) -> Result<Self, PatternError> {
        let first = format::check(bytes.as_ref(), identity, entries)?;
        Ok(Self { bytes, first })
    }

    /// The database as a file, which `docs/formats.md` describes.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }

    /// The distances, with 255 where no goal can be reached.
    #[inline(always)]
    pub fn entries(&self) -> &[u8] {
        let bytes = self.bytes.as_ref();
        &bytes[self.first..bytes.len() - format::CHECKSUM_BYTES]
    }

    /// The distance in the entry at `index`, or `None` if no goal can be reached.
    ///
    /// # Panics
    /// If there is no such entry.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Cost> {
        Some(self.entries()[index]).filter(|&entry| entry != NO_PATH).map(Cost::from)
    }

    /// The greatest of some databases' distances, each given with its index. It is admissible if each of them is.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use search_core::path::PatternDatabase;
    /// use search_core::{Budget, Identity};
    ///
    /// // A puzzle of two corridors, in which a move is a step in either.
    /// let one = PatternDatabase::build(&Corridor, [3], &Identity::new("corridor"), 1 << 10, &Budget::unlimited())?;
    /// let (left, right) = (1, 0);
    /// assert_eq!(PatternDatabase::maximum([(&one, left), (&one, right)]), Some(3));
    /// assert_eq!(PatternDatabase::sum([(&one, left), (&one, right)]), Some(5));
    /// # Ok::<(), search_core::Stop>(())
    /// ```
    ///
    /// # Panics
    /// As [`get`](Self::get).
    #[inline(always)]
    pub fn maximum<'a>(lookups: impl IntoIterator<Item = (&'a Self, usize)>) -> Option<Cost>
    where
        B: 'a,
    {
        lookups.into_iter().try_fold(0, |most, (database, index)| Some(database.get(index)?.max(most)))
    }

    /// The sum of some databases' distances. It is admissible if the cost of each real move is counted in at most one of
    /// them: give the others an edge of cost 0.
    ///
    /// # Panics
    /// As [`get`](Self::get).
    #[inline(always)]
    #[doc(alias("additive", "disjoint"))]
    pub fn sum<'a>(lookups: impl IntoIterator<Item = (&'a Self, usize)>) -> Option<Cost>
    where
        B: 'a,
    {
        lookups.into_iter().map(|(database, index)| database.get(index)).sum()
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for PatternDatabase<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase").field("entries", &self.entries().len()).finish_non_exhaustive()
    }
}
