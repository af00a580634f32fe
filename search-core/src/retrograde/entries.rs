//! Checks entries of a tablebase by one step of the rules.
//!
//! An entry says whether a position is won, which follows from the entries two moves on. Those lie all over the files,
//! so the look-ups of many entries are made together, in the order of the files: a block is decoded once for the
//! entries and their moves, and once for the replies.

use alloc::vec::Vec;
use core::num::NonZeroUsize;
use core::ops::ControlFlow;

use super::allocation::{collected, push, reserve};
use super::dense::StateOf;
use super::{Content, Dense, Place, Source, TableError, Tablebase};
use crate::threads::for_each_job;
use crate::{Budget, Meter, Rules};

/// The level of a position that is not won. A win at level `n` takes `2n + 1` plies.
const NOT_WON: u32 = u32::MAX;
/// The positions that a thread takes at a time.
const CHUNK: usize = 1 << 10;

/// Something to learn on behalf of the position numbered `asker`.
#[derive(Clone, Copy)]
struct LookUp {
    /// The index in `tier`, which the level there then replaces.
    index_or_level: u64,
    asker: u32,
    /// `KNOWN` once it holds a level.
    tier: u16,
    /// The number of the move that leads there, or one of the three below.
    about: u16,
}

const KNOWN: u16 = u16::MAX;
/// The asker's own entry.
const OWN: u16 = u16::MAX;
/// A move that ends the game, and so needs no look-up.
const WINS_AT_ONCE: u16 = u16::MAX - 1;
const DRAWS_AT_ONCE: u16 = u16::MAX - 2;

impl<D: Dense, S: Source + Sync> Tablebase<D, S> {
    /// The number of the first of `positions` whose entry is not what one step of `model` makes of the values after its
    /// moves. `model` is best a plain model of the rules, and `convert` leads to its positions and back.
    ///
    /// Checksums show that files are as they were written; this shows that they were solved rightly. If every entry of
    /// a tablebase of distances passes, it is right. Without distances, false wins that lead to each other would pass.
    ///
    /// Look-ups are made in the order of the files, as many at a time as fit in `memory` bytes, so pass many positions
    /// at once. Beside that a position takes 16 bytes, and 8 for each move that does not lose. A node is a look-up.
    ///
    /// ```
    /// # use search_core::doctest::{RaceToTen, RaceToTenIndex};
    /// use std::num::NonZeroUsize;
    ///
    /// use search_core::retrograde::{Builder, InMemory, Plain, Tablebase};
    /// use search_core::{Budget, Player};
    ///
    /// let (game, mut files, budget) = (RaceToTenIndex::default(), InMemory::default(), Budget::unlimited());
    /// Builder::new(&game, &Plain::new(&game)).build(&mut files, &budget)?;
    /// let tablebase = Tablebase::open(game, &files)?;
    /// let positions: Vec<_> = (0..10).map(|total| (total, Player::FIRST)).collect();
    /// let (convert, threads) = ((Clone::clone, Clone::clone), NonZeroUsize::MIN);
    /// assert_eq!(tablebase.find_wrong_entry(&positions, &RaceToTen, convert, threads, 1 << 20, &budget)?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a position is finished or [outside](TableError::Outside) the tablebase; if a block is unreadable or damaged;
    /// or if the budget or the memory runs out. A tablebase of draws alone is [unsuited](TableError::Unsuited).
    pub fn find_wrong_entry<M: Rules + Sync>(
        &self,
        positions: &[StateOf<D>],
        model: &M,
        convert: (impl Fn(&StateOf<D>) -> M::State + Sync, impl Fn(&M::State) -> StateOf<D> + Sync),
        threads: NonZeroUsize,
        memory: usize,
        budget: &Budget<'_>,
    ) -> Result<Option<usize>, TableError>
    where
        StateOf<D>: Sync,
    {
        if self.content() == Content::Draws {
            return Err(TableError::unsuited("draws alone do not follow from one step of the rules", None));
        }
        let ask = |state: &StateOf<D>, asker: usize, about: u16| {
            let Place { tier, index } = self.stored_place(state)?;
            let tier = u16::try_from(tier).ok().filter(|&tier| tier != KNOWN);
            let (asker, tier) = asker.try_into().ok().zip(tier).ok_or_else(too_many)?;
            Ok::<_, TableError>(LookUp { index_or_level: index, asker, tier, about })
        };
        let ask_moves = |state: &M::State, asker: usize, asked: &mut Vec<LookUp>| {
            let (mover, mut number, mut outcome) = (model.side_to_move(state), 0, Ok(()));
            let _ = model.each_move(state, |mv| {
                let next = model.after(state, mv);
                let look_up = if model.turn(&next).is_none() {
                    let about = if model.payoff(&next, mover) > 0 { WINS_AT_ONCE } else { DRAWS_AT_ONCE };
                    Ok(LookUp { index_or_level: NOT_WON.into(), asker: asker as u32, tier: KNOWN, about })
                } else if number < DRAWS_AT_ONCE {
                    ask(&convert.1(&next), asker, number)
                } else {
                    Err(too_many())
                };
                number = number.saturating_add(1);
                outcome = look_up.and_then(|look_up| push(asked, look_up));
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            outcome
        };
        let mut batches = Batches { tablebase: self, threads, memory, meter: budget.start() };

        // The entries, and the positions one move on.
        let mut stored = collected(positions.iter().map(|_| Ok(NOT_WON)))?;
        let mut expected = collected(positions.iter().map(|_| Ok(NOT_WON)))?;
        let mut unwon = Vec::new();
        let ask_first = |number: usize, asked: &mut Vec<LookUp>| {
            push(asked, ask(&positions[number], number, OWN)?)?;
            ask_moves(&convert.0(&positions[number]), number, asked)
        };
        batches.run(positions.len(), &ask_first, &mut |asker, about, level| {
            match about {
                OWN => stored[asker as usize] = level,
                WINS_AT_ONCE => expected[asker as usize] = 0,
                mv if mv != DRAWS_AT_ONCE && level == NOT_WON => push(&mut unwon, (asker, mv))?,
                _ => {}
            }
            Ok(())
        })?;
        unwon.sort_unstable();

        // Such a position that is not won is lost if every reply reaches a win, and as late as the slowest of them.
        // Without distances one loss settles an entry, and draws are rare, so one move of each entry is tried first.
        let has_distances = self.content() == Content::Distances;
        for firsts in [!has_distances, false] {
            unwon.retain(|&(asker, _)| expected[asker as usize] > u32::from(!has_distances));
            let mut tried = Vec::new();
            for moves in unwon.chunk_by(|a, b| a.0 == b.0) {
                moves.iter().take(if firsts { 1 } else { moves.len() }).try_for_each(|&mv| push(&mut tried, mv))?;
            }
            let ask_replies = |number: usize, asked: &mut Vec<LookUp>| {
                let (state, mv) = (convert.0(&positions[tried[number].0 as usize]), usize::from(tried[number].1));
                ask_moves(&model.after(&state, model.moves(&state)[mv]), number, asked)
            };
            let mut slowest = collected(tried.iter().map(|_| Ok(0)))?;
            batches.run(tried.len(), &ask_replies, &mut |asker, _, level| {
                slowest[asker as usize] = level.max(slowest[asker as usize]);
                Ok(())
            })?;
            for (&(asker, _), slowest) in tried.iter().zip(slowest).filter(|&(_, slowest)| slowest != NOT_WON) {
                let level = if has_distances { slowest + 1 } else { 1 };
                expected[asker as usize] = level.min(expected[asker as usize]);
            }
            if !firsts {
                break;
            }
        }
        Ok(stored.iter().zip(&expected).position(|(stored, expected)| stored != expected))
    }
}

fn too_many() -> TableError {
    TableError::unsuited("there are too many positions, tiers or moves to check at once", None)
}

/// Adds the look-ups of the position with some number to a list.
type Ask<'a> = dyn Fn(usize, &mut Vec<LookUp>) -> Result<(), TableError> + Sync + 'a;
/// Takes the `asker`, the `about` and the level of a look-up.
type Answer<'a> = dyn FnMut(u32, u16, u32) -> Result<(), TableError> + 'a;

/// Makes look-ups in batches that fill the memory.
struct Batches<'a, D, S> {
    tablebase: &'a Tablebase<D, S>,
    threads: NonZeroUsize,
    memory: usize,
    meter: Meter<'a>,
}

impl<D: Dense, S: Source + Sync> Batches<'_, D, S> {
    /// Answers, in any order, all that `ask` wants for each number below `count`.
    fn run(&mut self, count: usize, ask: &Ask<'_>, answer: &mut Answer<'_>) -> Result<(), TableError> {
        // A list that grows by doubling may take twice its length.
        let most = self.memory / (2 * size_of::<LookUp>());
        let mut lists = collected((0..self.threads.get()).map(|_| Ok(Vec::new())))?;
        let (mut asked, mut next) = (Vec::new(), 0);
        while next < count {
            self.meter.poll()?;
            // The rounds are short enough that the last overshoots the memory by little.
            let end = count.min(next + (most / 256).clamp(1, 16 * CHUNK * lists.len()));
            let chunks = (next..end).step_by(CHUNK).map(|first| first..end.min(first + CHUNK));
            for_each_job(&mut lists, chunks, |list, mut numbers| numbers.try_for_each(|number| ask(number, list)))?;
            for list in &mut lists {
                reserve(&mut asked, list.len())?;
                asked.append(list);
            }
            next = end;
            if next == count || asked.len() >= most - most / 4 {
                self.look_up_all(&mut asked)?;
                asked.drain(..).try_for_each(|it| answer(it.asker, it.about, it.index_or_level as u32))?;
            }
        }
        Ok(())
    }

    /// Replaces each index by its level. Each thread sorts a part, and then takes whole rows.
    fn look_up_all(&mut self, asked: &mut [LookUp]) -> Result<(), TableError> {
        let Self { tablebase, threads, meter, .. } = self;
        let mut workers = collected((0..threads.get()).map(|_| Ok(())))?;
        let order = |it: &LookUp| (it.tier, it.index_or_level);
        let part = asked.len().div_ceil(workers.len()).max(CHUNK);
        for start in (part..asked.len()).step_by(part) {
            asked[start - part..].select_nth_unstable_by_key(part, order);
        }
        for_each_job(&mut workers, asked.chunks_mut(part), |(), part| {
            part.sort_unstable_by_key(order);
            Ok::<_, TableError>(())
        })?;

        let (tiers, mut rest) = (tablebase.game().tiers(), asked);
        let place = |it: &LookUp| Place { tier: it.tier.into(), index: it.index_or_level };
        let rows = core::iter::from_fn(|| {
            let tier = tiers.get(usize::from(rest.first()?.tier))?;
            let row = tier.split(place(&rest[0])).0;
            let length = rest.partition_point(|it| tier.split(place(it)).0 == row);
            meter.add(length as u64);
            let asked = rest.split_off_mut(..length)?;
            Some(meter.poll().map(|()| (row, asked)))
        });
        for_each_job(&mut workers, rows, |(), job| {
            let (row, asked) = job?;
            let level = tablebase.read_row(row)?;
            for it in asked {
                it.index_or_level = level(tiers[row.tier].split(place(it)).1).unwrap_or(NOT_WON).into();
            }
            Ok(())
        })
    }
}
