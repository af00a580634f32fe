//! How the positions of a tablebase are divided into tiers and rows, and which tiers depend on which.

use alloc::string::String;
use alloc::vec::Vec;

/// The address of a position in a tablebase: a tier, and an index within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The position of its tier in [`Dense::tiers`](super::Dense::tiers).
    pub tier: usize,
    /// Its number within the tier.
    pub index: u64,
}

/// A run of neighbouring places: the unit of scheduling, of paging and of compression.
///
/// Bit `b` of word `w` of row `r` is the place `32 * (r * row_words + w) + b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    /// The position of its tier in [`Dense::tiers`](super::Dense::tiers).
    pub tier: usize,
    /// Its number within the tier.
    pub number: usize,
}

/// Positions that are solved together, such as all those with the same material. The literature also calls it a slice
/// or a subgame.
///
/// ```
/// use search_core::retrograde::Tier;
///
/// // Two pieces against one. A quiet move leaves the opponent one against two, which is tier 1.
/// let tier = Tier::new("2v1", 100_000).with_partner(1).with_row_words(100);
/// assert_eq!((tier.name(), tier.size(), tier.rows()), ("2v1", 100_000, 32));
/// ```
#[doc(alias = "slice", alias = "subgame", alias = "material class")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tier {
    pub(super) name: String,
    pub(super) size: u64,
    pub(super) row_words: usize,
    pub(super) part_words: Option<usize>,
    pub(super) partner: Option<usize>,
    pub(super) exits: Vec<usize>,
}

impl Tier {
    /// A tier whose places are numbered from 0 up to `size`. Its name becomes part of a file name, so it
    /// holds only ASCII letters, digits, `-` and `_`.
    pub fn new(name: impl Into<String>, size: u64) -> Self {
        let row_words = size.div_ceil(32).clamp(1, 256) as usize;
        Self { name: name.into(), size, row_words, part_words: None, partner: None, exits: Vec::new() }
    }

    /// Sets the length of a row in 32-bit words. The default is at most 256.
    #[must_use]
    pub fn with_row_words(mut self, words: usize) -> Self {
        self.row_words = words.max(1);
        self
    }

    /// Divides each row into *parts* of this many words, the first 65,536 of which a kernel can
    /// [read on their own](super::Wins::parts_of). By default a row is one part.
    #[must_use]
    pub fn with_part_words(mut self, words: usize) -> Self {
        self.part_words = Some(words.max(1));
        self
    }

    /// Names the tier that quiet moves lead to and come back from, if it is not this one: two
    /// against one is the partner of one against two, when tiers count the mover's pieces first.
    #[must_use]
    pub fn with_partner(mut self, tier: usize) -> Self {
        self.partner = Some(tier);
        self
    }

    /// Names the tiers that the other moves, such as captures, lead to.
    #[must_use]
    pub fn with_exits(mut self, tiers: impl IntoIterator<Item = usize>) -> Self {
        self.exits = tiers.into_iter().collect();
        self
    }

    /// The tier's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of places, holes included.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        usize::try_from(self.size.div_ceil(self.row_bits())).unwrap_or(usize::MAX)
    }

    /// The length of a row in 32-bit words.
    pub fn row_words(&self) -> usize {
        self.row_words
    }

    /// The words of a row that are its part `part`.
    #[inline]
    pub(super) fn part(&self, part: u16) -> core::ops::Range<usize> {
        let words = self.part_words.unwrap_or(self.row_words);
        let start = usize::from(part) * words;
        start..self.row_words.min(start + words)
    }

    pub(super) fn row_bits(&self) -> u64 {
        (self.row_words as u64).saturating_mul(32)
    }

    pub(super) fn words(&self) -> u64 {
        self.rows() as u64 * self.row_words as u64
    }

    /// The row that holds a place of this tier, and its bit there.
    pub(super) fn split(&self, place: Place) -> (Row, usize) {
        let number = (place.index / self.row_bits()) as usize;
        (Row { tier: place.tier, number }, (place.index % self.row_bits()) as usize)
    }
}

pub(super) fn partner(tiers: &[Tier], tier: usize) -> usize {
    tiers[tier].partner.unwrap_or(tier)
}

/// The solved tiers whose rows report the losses in the exits of `tier`. A tier's rows report its partner's losses.
pub(super) fn loss_sources(tiers: &[Tier], tier: usize) -> Vec<usize> {
    distinct(tiers[tier].exits.iter().map(|&exit| partner(tiers, exit)), tier)
}

/// The other tiers whose wins are read while the rows of `tier` look for losses.
pub(super) fn reads(tiers: &[Tier], tier: usize) -> &[usize] {
    &tiers[partner(tiers, tier)].exits
}

/// The other tiers that are read while the [`loss_sources`] of `tier` look for losses.
pub(super) fn source_dependencies(tiers: &[Tier], tier: usize) -> Vec<usize> {
    let loss_sources = loss_sources(tiers, tier);
    let read = loss_sources.iter().flat_map(|&each| reads(tiers, each));
    distinct(read.chain(&loss_sources).copied(), tier)
}

/// The other tiers that are two moves from `tier`: all that solving it needs.
pub(super) fn dependencies(tiers: &[Tier], tier: usize) -> Vec<usize> {
    distinct(source_dependencies(tiers, tier).iter().chain(reads(tiers, tier)).copied(), tier)
}

pub(super) fn distinct(tiers: impl Iterator<Item = usize>, except: usize) -> Vec<usize> {
    let mut tiers: Vec<usize> = tiers.filter(|&tier| tier != except).collect();
    tiers.sort_unstable();
    tiers.dedup();
    tiers
}
