//! Running A* a slice at a time.

use core::task::Poll;

use super::finder::Pause;
use super::{Answer, Cost, Graph, PathFinder, Store};
use crate::{Budget, Meter};

/// A search of a [`PathFinder`] between its slices. Its open list stays in the finder. Drop it to cancel the search.
#[derive(Debug)]
#[must_use]
pub struct SlicedAStar<'a, N> {
    pub(super) start: N,
    pub(super) percent: u32,
    pub(super) meter: Meter<'a>,
    pub(super) pause: Option<Pause>,
}

impl<N> SlicedAStar<'_, N> {
    /// Makes it [weighted A*](PathFinder::weighted_a_star), from the start. Its [lower
    /// bound](super::Statistics::lower_bound) is then 0 until the answer.
    pub fn weighted(self, percent: u32) -> Self {
        Self { percent: percent.max(100), pause: None, ..self }
    }
}

impl<S> PathFinder<S> {
    /// An [`a_star`](Self::a_star) from `start` that [`resume`](Self::resume) runs in slices. `whole` limits all of
    /// them together.
    pub fn begin<'a, N>(&self, start: N, whole: &Budget<'a>) -> SlicedAStar<'a, N> {
        SlicedAStar { start, percent: 100, meter: whole.start(), pause: None }
    }

    /// Goes on with `search` until it has its answer, or `slice` is spent. Each slice expands at least one node, and
    /// together they are exactly the search of one run. Give each the same graph, goal and heuristic.
    ///
    /// Between slices, [`statistics`](Self::statistics) and [`nearest`](Self::nearest) tell how far it has come. A finder
    /// holds one search at a time: after another, or after the answer, this one starts again on what is left of the whole
    /// budget.
    ///
    /// ```
    /// # use search_core::doctest::Corridor;
    /// use core::task::Poll;
    ///
    /// use search_core::{Budget, PathFinder};
    ///
    /// let mut finder = PathFinder::dense();
    /// let (mut search, slice) = (finder.begin(0, &Budget::unlimited()), Budget::unlimited().nodes(2));
    /// let mut next_slice = || finder.resume(&mut search, &Corridor, |&cell| cell == 3, |_| Some(0), &slice);
    /// assert!(next_slice().is_pending());
    /// assert_eq!(next_slice().map(|answer| answer.path().map(|path| path.cost())), Poll::Ready(Some(3)));
    /// ```
    ///
    /// # Panics
    /// As [`a_star`](Self::a_star).
    #[doc(alias("pause", "time slice"))]
    pub fn resume<G: Graph>(
        &mut self,
        search: &mut SlicedAStar<'_, G::Node>,
        graph: &G,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: impl FnMut(&G::Node) -> Option<Cost>,
        slice: &Budget<'_>,
    ) -> Poll<Answer<G::Move>>
    where
        S: Store<G>,
    {
        match search.percent {
            100 => self.run_slice::<false, G>(search, graph, is_goal, heuristic, slice),
            _ => self.run_slice::<true, G>(search, graph, is_goal, heuristic, slice),
        }
    }
}
