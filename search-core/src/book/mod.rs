//! Opening books: the proven value and a best move of every position in the first plies of a game.
//!
//! A [`Book`] is filled by any solver, saved as bytes, and then either asked for a move or given to a search as a
//! [`Probe`].
//!
//! ```
//! # use search_core::doctest::RaceToTen;
//! use search_core::book::Book;
//! use search_core::{Aim, Budget, Outcome, Rules, Solve, Solver};
//!
//! let (start, memory) = (RaceToTen.start(), 1 << 16);
//! let mut book = Book::new(RaceToTen, &start, 2, memory)?;
//! book.fill(&mut Solver::new(RaceToTen, memory)?, Aim::Payoff, &Budget::unlimited(), &mut |_| {})?;
//!
//! let book = Book::from_bytes(RaceToTen, &book.to_bytes("-")?, memory)?;
//! let answer = book.get(&start).unwrap();
//! assert_eq!((answer.outcome(), answer.best), (Some(Outcome::Win), Some(2)));
//!
//! let mut solver = Solver::new(RaceToTen, memory)?.with_tablebase(&book)?;
//! assert_eq!(solver.solve(&start, Aim::Outcome, &Budget::unlimited()).nodes, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fill;
mod format;

use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashTable;

pub use self::format::BookError;
use crate::hash::hash_of;
use crate::memory::try_push;
use crate::retrograde::{TableError, compare_games};
use crate::solution::{Solution, check_supported};
use crate::{Bounds, OutOfMemory, Probe, Rules, Stop};

/// The most positions in which a book's rules are compared with a search's.
const COMPARED_POSITIONS: usize = 1 << 10;

/// Every unfinished position within some plies of a root, with what has been proven of it. The [module](self) has an
/// example.
///
/// Positions are compared whole, so no answer rests on a hash.
#[doc(alias = "opening book")]
pub struct Book<R: Rules> {
    rules: R,
    plies: u32,
    /// In breadth-first order from the root, which is also the order of a file.
    entries: Vec<Entry<R>>,
    /// Indices into `entries`.
    index: HashTable<u32>,
}

struct Entry<R: Rules> {
    state: R::State,
    /// The payoff or the exact value, and a move that keeps it.
    answer: Option<(Bounds, R::Move)>,
}

impl<R: Rules> Book<R> {
    /// Both arrays double, and then hold the old one beside the new. A slot of the index is 5 bytes, and 7/8 are used.
    const ENTRY_BYTES: usize = 3 * (size_of::<Entry<R>>() + 6);

    /// Lists the positions at most `plies` from `root`, in `memory` bytes. None has an answer until the book is
    /// [filled](Self::fill).
    ///
    /// # Errors
    /// [`Stop::Memory`] if they do not fit, and [`Stop::Unsupported`] in a game that no solver takes.
    pub fn new(rules: R, root: &R::State, plies: u32, memory: usize) -> Result<Self, Stop> {
        check_supported(&rules, root)?;
        Ok(Self::list(rules, root, plies, memory, None)?)
    }

    /// [`new`](Self::new), which stops listing once it has more positions than `expected`.
    fn list(
        rules: R,
        root: &R::State,
        plies: u32,
        memory: usize,
        expected: Option<usize>,
    ) -> Result<Self, OutOfMemory> {
        let mut book = Self { rules, plies, entries: Vec::new(), index: HashTable::new() };
        // Growing by steps would copy and hash every position again, which is much of the time to read a book.
        let reserved = expected.unwrap_or(0).min(memory / Self::ENTRY_BYTES);
        book.entries.try_reserve_exact(reserved)?;
        book.index.try_reserve(reserved, |_| 0)?;
        let mut room = memory;
        book.add(root.clone(), &mut room)?;
        let mut level = 0..book.len();
        for _ in 0..plies {
            for parent in level.clone() {
                for mv in book.rules.moves(&book.entries[parent].state) {
                    book.add(book.rules.after(&book.entries[parent].state, mv), &mut room)?;
                }
                if expected.is_some_and(|expected| book.len() > expected) {
                    return Ok(book);
                }
            }
            level = level.end..book.len();
            if level.is_empty() {
                break;
            }
        }
        Ok(book)
    }

    /// Adds a position unless it is finished or listed already, and takes its bytes from `room`.
    fn add(&mut self, state: R::State, room: &mut usize) -> Result<(), OutOfMemory> {
        let hash = hash_of(&state);
        if self.rules.turn(&state).is_none() || self.find(hash, &state).is_some() {
            return Ok(());
        }
        *room = room.checked_sub(Self::ENTRY_BYTES + self.rules.heap_bytes(&state)).ok_or(OutOfMemory)?;
        let Self { entries, index, .. } = self;
        let place = u32::try_from(entries.len()).or(Err(OutOfMemory))?;
        try_push(entries, Entry { state, answer: None })?;
        let rehash = |&place: &u32| hash_of(&entries[place as usize].state);
        index.try_reserve(1, rehash)?;
        index.insert_unique(hash, place, rehash);
        Ok(())
    }

    fn find(&self, hash: u64, state: &R::State) -> Option<&Entry<R>> {
        let place = self.index.find(hash, |&place| self.entries[place as usize].state == *state)?;
        Some(&self.entries[*place as usize])
    }

    fn answer(&self, state: &R::State) -> Option<(Bounds, R::Move)> {
        self.find(hash_of(state), state)?.answer
    }

    /// The payoff of a position and a move that keeps it, if the book has them. The distance is there too if the book
    /// was filled with distances.
    pub fn get(&self, state: &R::State) -> Option<Solution<R::Move>> {
        let (bounds, best) = self.answer(state)?;
        Some(Solution::new(self.rules.side_to_move(state), bounds, Some(best)))
    }

    /// The positions, the root first and the deepest last.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = &R::State> + DoubleEndedIterator {
        self.entries.iter().map(|entry| &entry.state)
    }

    /// The number of positions, with an answer or not.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no positions, as when the root is a finished game.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The number of positions that have an answer.
    pub fn solved(&self) -> usize {
        self.entries.iter().filter(|entry| entry.answer.is_some()).count()
    }

    /// How far from the root the deepest positions may be.
    pub fn plies(&self) -> u32 {
        self.plies
    }
}

impl<R: Rules> fmt::Debug for Book<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("plies", &self.plies).field("positions", &self.len()).finish_non_exhaustive()
    }
}

impl<R: Rules> Probe<R> for Book<R> {
    fn bounds(&self, state: &R::State) -> Result<Bounds, Stop> {
        Ok(self.answer(state).map_or(Bounds::UNKNOWN, |(bounds, _)| bounds))
    }

    fn check_game(&self, rules: &R) -> Result<(), TableError> {
        let sample = self.positions().step_by(self.len().div_ceil(COMPARED_POSITIONS).max(1)).cloned();
        compare_games(&self.rules, rules, self.rules.start() == rules.start(), sample)
    }
}
