//! The hook through which a game works on many positions at a time.

use alloc::vec::Vec;

use super::{Row, TableError};

/// The two steps of a retrograde analysis, a whole row at a time.
///
/// The builder keeps one bit a position: whether it is known to be won. Losses are never kept. Each row of a tier is
/// responsible for a share of the positions of the tier's [partner](super::Tier::with_partner), which the kernel
/// chooses: [`find_losses`](Self::find_losses) reports those whose every move reaches a win, as a message in a form of
/// the kernel's own. [`find_wins`](Self::find_wins) turns messages into new wins. The builder alternates the two until
/// nothing changes, and does all the scheduling, threading, paging and storing.
///
/// [`Plain`](super::Plain) does this for any game from its rules, and is the oracle for a faster kernel.
pub trait Kernel: Sync {
    /// One thread's working memory.
    type Scratch: Default + Send;

    /// The memory that the kernel takes while a tier is solved.
    fn needs(&self, tier: usize) -> Needs;

    /// Appends to `message` every loss in the row's share that it has not reported before, and returns
    /// their number. It may repeat old losses, but does not count them.
    ///
    /// `notes` are the kernel's own state for the row, which is kept from sweep to sweep and starts as zeros. Unless
    /// `from_scratch` is set, only the row's own tier has changed since the last call, and only through
    /// [`find_wins`](Self::find_wins), which may have recorded that in the notes.
    ///
    /// # Errors
    /// Those of `wins`, and [`TableError::Unsuited`].
    fn find_losses(
        &self,
        scratch: &mut Self::Scratch,
        row: Row,
        from_scratch: bool,
        wins: &mut dyn Wins,
        notes: &mut [u16],
        message: &mut Vec<u32>,
    ) -> Result<u64, TableError>;

    /// Sets the bit of each position of the row that has a move to one of `losses`, and says whether any
    /// bit was new.
    fn find_wins(
        &self,
        scratch: &mut Self::Scratch,
        row: Row,
        losses: &dyn Losses,
        words: &mut [u32],
        notes: &mut [u16],
    ) -> bool;

    /// Sets the bit of each position of the row that is itself one of `losses`. What is left at zero
    /// in the end is drawn.
    fn mark_losses(&self, scratch: &mut Self::Scratch, row: Row, losses: &dyn Losses, words: &mut [u32]);

    /// Whether `test` holds for some row of this tier that `find_losses` reads for `row`. Answering `true` is always
    /// safe; an exact answer lets the builder skip settled rows.
    fn reads_any(&self, row: Row, test: &dyn Fn(Row) -> bool) -> bool {
        let _ = (row, test);
        true
    }

    /// Whether `find_wins` could use any of `losses` for `row`. Answering `true` is always safe; `false` lets the
    /// builder skip the row.
    fn hears_any(&self, row: Row, losses: &dyn Losses) -> bool {
        let _ = (row, losses);
        true
    }

    /// Where a row comes in a sweep: the lowest first, and by number among equals. Fewer sweeps are needed if most
    /// moves lead to a row that came earlier. The order has no effect on the files.
    fn order(&self, row: Row) -> u32 {
        let _ = row;
        0
    }
}

/// The memory that a [`Kernel`] takes for one tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub(super) notes: usize,
    pub(super) message: usize,
    pub(super) shared_bytes: u64,
    pub(super) thread_bytes: u64,
    /// Whether the move graph should replace the kernel where it fits.
    pub(super) prefers_graph: bool,
    pub(super) reads_own_row: bool,
    pub(super) folds: Folds,
}

/// What a kernel can do without, in a folded tablebase, for the rows that are not kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Folds {
    #[default]
    Nothing,
    Wins,
    WinsAndMessages,
}

impl Needs {
    /// Each row has `notes` 16-bit words of state, and its message is at most `message` words long.
    pub fn new(notes: usize, message: usize) -> Self {
        Self { notes, message, ..Self::default() }
    }

    /// Declares the bytes of the kernel's own look-up tables and of each thread's scratch, so that they count towards
    /// the memory limit.
    #[must_use]
    pub fn with_memory(self, shared_bytes: u64, thread_bytes: u64) -> Self {
        Self { shared_bytes, thread_bytes, ..self }
    }

    /// Declares that, of its own tier, a row reads only itself when it looks for losses. A sweep for outcomes then
    /// visits it once for both steps, and its losses count within the sweep that finds them.
    #[must_use]
    pub fn reading_own_row(self) -> Self {
        Self { reads_own_row: true, ..self }
    }

    /// Declares that the kernel can solve a [folded](super::Dense::folds) tablebase, which it is given only if it says
    /// so for every tier. Rows that are not kept then have no wins and write no messages, so it reads those of their
    /// images. The share of a row's image must be the image of its share.
    #[must_use]
    pub fn folding(self) -> Self {
        Self { folds: Folds::WinsAndMessages, ..self }
    }

    /// The number of notes that a row has.
    pub fn notes(&self) -> usize {
        self.notes
    }
}

/// The wins known so far, as a [`Kernel`] reads them.
pub trait Wins {
    /// The words of a row, with the [given](super::Dense::given) bits set.
    ///
    /// # Errors
    /// If the row cannot be read from disk, or its tier was not declared as a partner or an exit.
    fn of(&mut self, row: Row) -> Result<&[u32], TableError>;

    /// Like [`of`](Self::of), but only these ascending [parts](super::Tier::with_part_words) of the row are right, and
    /// the other words hold anything. Of a packed row, only they are unpacked.
    ///
    /// # Errors
    /// Those of `of`.
    fn parts_of(&mut self, row: Row, parts: &[u16]) -> Result<&[u32], TableError> {
        let _ = parts;
        self.of(row)
    }

    /// Whether only the [kept rows](super::Dense::kept_row) can be read.
    fn is_folded(&self) -> bool {
        false
    }
}

/// Messages from [`Kernel::find_losses`].
pub trait Losses {
    /// The message that a row has written; empty if it has none.
    fn of(&self, row: Row) -> &[u32];

    /// Whether only the [kept rows](super::Dense::kept_row) write messages.
    fn is_folded(&self) -> bool {
        false
    }
}
