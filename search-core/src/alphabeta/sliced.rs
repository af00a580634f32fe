//! A search that runs a slice at a time, for a main loop or a web page.

use alloc::vec::Vec;
use core::task::Poll;
use core::{fmt, mem};

use super::deepening::Deepening;
use super::search::{Carried, Search};
use super::stack::Stack;
use super::{AlphaBeta, Evaluator, Options, Report, TimeControl};
use crate::{Budget, Clock, Probe, Rules};

/// A search that can pause at any node and go on from there. [`AlphaBeta::begin`] makes one, and
/// [`AlphaBeta::resume`] runs a slice of it.
///
/// However it is sliced, it visits the nodes that [`AlphaBeta::search`] would, and ends with the same [`Report`]. It
/// owns its position and does not borrow the engine, so the two can be fields of one struct. To cancel it, drop it.
///
/// ```
/// # use search_core::doctest::RaceToTen;
/// use search_core::{AlphaBeta, Budget, Rules};
///
/// let (start, whole, slice) = (RaceToTen.start(), Budget::unlimited().depth(8), Budget::unlimited().nodes(10));
/// let mut engine = AlphaBeta::new(RaceToTen, 1 << 14)?;
/// let mut search = engine.begin(&start, &whole);
/// let mut frames = 0;
/// while engine.resume(&mut search, &slice).is_pending() {
///     frames += 1; // Read the input, draw `search.report()`, and so on.
/// }
///
/// let in_one_run = AlphaBeta::new(RaceToTen, 1 << 14)?.search(&start, &whole);
/// assert_eq!((search.report(), frames), (&in_one_run, (in_one_run.nodes - 1) / 10));
/// # Ok::<(), search_core::OutOfMemory>(())
/// ```
#[doc(alias("pause", "resume", "incremental", "cooperative", "time slicing"))]
#[must_use = "it does nothing until it is passed to `AlphaBeta::resume`"]
pub struct SlicedSearch<'a, R: Rules> {
    state: R::State,
    earlier: Vec<u64>,
    /// Its own, like `stack`, so that what the engine does between slices cannot disturb the paused nodes.
    options: Options,
    stack: Stack<R::Move>,
    deepening: Deepening<'a, R::Move>,
    stage: Stage<'a>,
}

#[derive(Debug)]
enum Stage<'a> {
    New,
    Paused(Carried<'a>),
    Finished,
}

impl<R: Rules> fmt::Debug for SlicedSearch<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlicedSearch").field("report", self.report()).finish_non_exhaustive()
    }
}

impl<'a, R: Rules> SlicedSearch<'a, R> {
    /// The [hashes](Rules::hash) of the game's earlier positions, as for [`Request::after`](super::Request::after).
    /// Give them before the first slice; later they are ignored.
    #[doc(alias("history", "repetition"))]
    pub fn after(mut self, earlier: Vec<u64>) -> Self {
        if let Stage::New = self.stage {
            self.earlier = earlier;
        }
        self
    }

    /// Lets the search choose its own time out of a game clock, as [`Request::on_clock`](super::Request::on_clock)
    /// does. The time between slices counts. Give it before the first slice; later it is ignored.
    pub fn on_clock(mut self, control: TimeControl, clock: &'a dyn Clock) -> Self {
        self.deepening.clock = Some((control, clock));
        self
    }

    /// The last finished depth, and the work of all slices so far. Even before the first, it has a legal move.
    /// Its [`stopped`](Report::stopped) is `None` until the search is finished.
    pub fn report(&self) -> &Report<R::Move> {
        &self.deepening.report
    }

    /// Ends the search, finished or not, and gives its [`report`](Self::report).
    pub fn into_report(self) -> Report<R::Move> {
        self.deepening.report
    }
}

impl<R: Rules, E: Evaluator<R>, T: Probe<R>> AlphaBeta<R, E, T> {
    /// Prepares a search of `state` to be run in slices; [`SlicedSearch`] has an example.
    ///
    /// `budget` limits the whole search. Its time starts with the first slice, and runs on between slices.
    pub fn begin<'a>(&self, state: &R::State, budget: &Budget<'a>) -> SlicedSearch<'a, R> {
        SlicedSearch {
            state: state.clone(),
            earlier: Vec::new(),
            options: self.shared.options,
            stack: Stack::new(),
            deepening: Deepening::new(&self.shared, state, budget, None),
            stage: Stage::New,
        }
    }

    /// Goes on with `search` until it is finished, which is `Ready`, or until the nodes, time or stop flag of `slice`
    /// pause it. A depth in `slice` limits the whole search.
    ///
    /// Every slice visits at least one node, so a loop over them ends whatever their size. The engine may run other
    /// searches in between. Pausing allocates for the moves of each ply; if that fails, the search is finished, with
    /// [`Stop::Memory`](crate::Stop::Memory).
    ///
    /// # Panics
    /// It may, if `search` was begun by an engine with other rules or another tablebase.
    pub fn resume(&mut self, search: &mut SlicedSearch<'_, R>, slice: &Budget<'_>) -> Poll<()> {
        let carried = match mem::replace(&mut search.stage, Stage::Finished) {
            Stage::New => {
                self.shared.tt.next_generation();
                None
            }
            Stage::Paused(carried) => Some(carried),
            Stage::Finished => return Poll::Ready(()),
        };
        let slice_meter = slice.start_slice();
        if let Some(depth) = slice.depth_limit() {
            search.deepening.limit_depth(depth);
        }

        let SlicedSearch { state, earlier, options, stack, deepening, stage } = search;
        mem::swap(&mut self.workspace.stack, stack);
        let mut running =
            Search::<_, _, _, true>::new(&self.shared, &mut self.workspace, state, &deepening.budget, earlier, &[]);
        (running.slice, running.options) = (slice_meter, *options);
        if let Some(carried) = carried {
            running.carry_on(carried);
        }
        let poll = deepening.run(&mut running, state, None);
        if poll.is_pending() {
            *stage = Stage::Paused(running.into_carried());
        }
        mem::swap(&mut self.workspace.stack, stack);
        poll
    }
}
