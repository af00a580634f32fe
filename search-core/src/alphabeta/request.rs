//! The input of one search.

use core::fmt;

use super::{Report, TimeControl};
use crate::{Budget, Clock, Rules};

/// A position to search, with all that may go with it.
#[must_use]
pub struct Request<'a, R: Rules> {
    pub(super) state: &'a R::State,
    pub(super) budget: Budget<'a>,
    pub(super) earlier: &'a [u64],
    pub(super) clock: Option<(TimeControl, &'a dyn Clock)>,
    pub(super) on_depth: Option<Listener<'a, R::Move>>,
}

impl<R: Rules> fmt::Debug for Request<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("budget", &self.budget).finish_non_exhaustive()
    }
}

pub(super) type Listener<'a, M> = &'a mut dyn FnMut(&Report<M>);

impl<'a, R: Rules> Request<'a, R> {
    /// Asks for the best move in `state`, within `budget`.
    pub fn new(state: &'a R::State, budget: &Budget<'a>) -> Self {
        Self { state, budget: *budget, earlier: &[], clock: None, on_depth: None }
    }

    /// The [hashes](Rules::hash) of the game's earlier positions, so that a return to one counts as a repetition.
    /// A game with chance has no use for them.
    #[doc(alias("history", "repetition"))]
    pub fn after(self, earlier: &'a [u64]) -> Self {
        Self { earlier, ..self }
    }

    /// Lets the search choose its own time out of a game clock. The budget's limits still hold, timed by `clock`.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use core::time::Duration;
    ///
    /// use search_core::alphabeta::{Request, TimeControl};
    /// use search_core::{AlphaBeta, Budget, Rules, SystemClock};
    ///
    /// let control = TimeControl::new(Duration::from_secs(300)).with_increment(Duration::from_secs(2));
    /// let start = RaceToTen.start();
    /// let request = Request::new(&start, &Budget::unlimited()).on_clock(control, &SystemClock);
    /// assert_eq!(AlphaBeta::new(RaceToTen, 1 << 16)?.run(request).best, Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_clock(self, control: TimeControl, clock: &'a dyn Clock) -> Self {
        Self { clock: Some((control, clock)), ..self }
    }

    /// Calls `listener` after each finished depth.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::alphabeta::{Report, Request};
    /// use search_core::{AlphaBeta, Budget, Rules};
    ///
    /// let (start, budget, mut depths) = (RaceToTen.start(), Budget::unlimited().depth(3), Vec::new());
    /// let mut listener = |report: &Report<u8>| depths.push(report.depth);
    /// AlphaBeta::new(RaceToTen, 1 << 16)?.run(Request::new(&start, &budget).on_depth(&mut listener));
    /// assert_eq!(depths, [1, 2, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_depth(self, listener: &'a mut dyn FnMut(&Report<R::Move>)) -> Self {
        Self { on_depth: Some(listener), ..self }
    }
}
