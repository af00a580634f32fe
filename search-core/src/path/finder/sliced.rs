//! Running A* a slice at a time.

use core::task::Poll;

use super::PathFinder;
use super::search::{End, Pause, Search};
use crate::path::{Answer, Cost, Graph, Store};
use crate::{Budget, Meter, Stop};

/// A search of a [`PathFinder`] between its slices. Its open list stays in the finder. Drop it to cancel the search.
#[derive(Debug)]
#[must_use]
pub struct SlicedAStar<'a, N> {
    start: N,
    /// The weight of the heuristic, in weighted A*.
    percent: Option<u32>,
    meter: Meter<'a>,
    pause: Option<Pause>,
}

impl<N> SlicedAStar<'_, N> {
    /// Makes it [weighted A*](PathFinder::weighted_a_star), from the start. Its [lower
    /// bound](crate::path::Statistics::lower_bound) is then 0 until the answer.
    pub fn weighted(self, percent: u32) -> Self {
        Self { percent: Some(percent.max(100)), pause: None, ..self }
    }
}

impl<S> PathFinder<S> {
    /// An [`a_star`](Self::a_star) from `start` that [`resume`](Self::resume) runs in slices. `whole` limits all of
    /// them together. Its time starts with the first slice, and runs on between slices.
    pub fn begin<'a, N>(&self, start: N, whole: &Budget<'a>) -> SlicedAStar<'a, N> {
        SlicedAStar { start, percent: None, meter: whole.start(), pause: None }
    }

    /// Goes on with `search` until it has its answer, or `slice` is spent. Each slice expands at least one node, and
    /// together they are exactly the search of one run. Give each the same graph, goal and heuristic.
    ///
    /// Between slices, [`statistics`](Self::statistics) and [`nearest`](Self::nearest) tell how far it has come. A finder
    /// holds one search at a time: after another, this one ends with [`Stop::Interrupted`]. A call after the answer
    /// starts again, on what is left of the whole budget.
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
            None => self.run_slice::<false, G>(search, graph, is_goal, heuristic, slice),
            Some(_) => self.run_slice::<true, G>(search, graph, is_goal, heuristic, slice),
        }
    }

    /// One slice of `sliced`, from where it paused or else from the start.
    fn run_slice<const INFLATES: bool, G: Graph>(
        &mut self,
        sliced: &mut SlicedAStar<'_, G::Node>,
        graph: &G,
        is_goal: impl FnMut(&G::Node) -> bool,
        heuristic: impl FnMut(&G::Node) -> Option<Cost>,
        slice: &Budget<'_>,
    ) -> Poll<Answer<G::Move>>
    where
        S: Store<G>,
    {
        let pause = sliced.pause.take();
        // If it started again, two searches that took turns on one finder would never end.
        if pause.is_some_and(|pause| pause.left != (self.stamp, self.statistics)) {
            return Poll::Ready(Answer::Stopped(Stop::Interrupted));
        }
        self.inflated.percent = sliced.percent.unwrap_or(100);
        sliced.meter.resume();
        let mut slice = slice.start_slice();
        let mut search = Search::<S, G, _, INFLATES>::new(self, graph, heuristic);
        let ready = match pause {
            Some(pause) => search.reopen(pause),
            None => search.clear().map(|()| search.open_start(&sliced.start)),
        };
        let end = ready
            .map_err(Stop::from)
            .and_then(|()| search.expand(is_goal, &mut sliced.meter, || slice.tick().is_err()));
        if let Ok(End::Paused(pause)) = end {
            sliced.pause = Some(pause);
            return Poll::Pending;
        }
        self.bound_by_open_list();
        Poll::Ready(self.answer(graph, end))
    }
}
