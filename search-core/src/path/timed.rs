//! Graphs that change with time, searched as graphs of (node, time) pairs.

use core::ops::RangeInclusive;

use super::{Cost, Graph, Indexed};

/// A moment, in ticks.
pub type Time = u32;

/// One leg of a route through time: an edge, or a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<N, M> {
    /// Where the step begins.
    pub from: N,
    /// Where it ends; `from` again for a wait.
    pub to: N,
    /// The edge taken, or `None` for a wait.
    pub mv: Option<M>,
    /// When the step begins.
    pub time: Time,
}

impl<N, M> Step<N, M> {
    /// A step that begins at `time`.
    pub const fn new(from: N, to: N, mv: Option<M>, time: Time) -> Self {
        Self { from, to, mv, time }
    }
}

/// How a graph changes with time. By default nothing does, and each step takes one tick.
pub trait Schedule<G: Graph> {
    /// The cost of `step`, or `None` if it may not begin then.
    ///
    /// `usual` is the edge's cost in the graph, or 1 for a wait. For the earliest arrival, return the step's
    /// [`duration`](Self::duration).
    fn cost(&self, step: &Step<G::Node, G::Move>, usual: Cost) -> Option<Cost> {
        let _ = step;
        Some(usual)
    }

    /// The ticks that `step` takes. It need not be FIFO: leaving later may arrive earlier.
    fn duration(&self, step: &Step<G::Node, G::Move>) -> Time {
        let _ = step;
        1
    }

    /// Whether a step, a wait included, may end on `node` at `time`.
    fn is_open(&self, node: &G::Node, time: Time) -> bool {
        let _ = (node, time);
        true
    }
}

/// A node at a time: the nodes of a [`Timed`] graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visit<N> {
    /// Where.
    pub node: N,
    /// When.
    pub time: Time,
}

/// The time-expanded graph of a graph under a [`Schedule`], with waiting: search it for time-dependent Dijkstra or A*.
///
/// Arriving early is not always cheapest, and a node may close while a route waits on it, so every [`Visit`] is a node
/// of its own, and the answer is exact for any schedule. A dense finder keeps 16 bytes for each node at each tick of
/// the window; a hashed one, only the visits that it meets.
///
/// ```
/// # use search_core::doctest::Corridor;
/// use search_core::Budget;
/// use search_core::path::{PathFinder, Schedule, Time, Timed};
///
/// /// Cell 2 of the corridor 0, 1, 2, 3 opens at time 5.
/// struct Gate;
///
/// impl Schedule<Corridor> for Gate {
///     fn is_open(&self, &cell: &usize, time: Time) -> bool {
///         cell != 2 || time >= 5
///     }
/// }
///
/// let timed = Timed::new(&Corridor, &Gate, 0..=20);
/// let answer = PathFinder::hashed().dijkstra(&timed, timed.start(0), |at| at.node == 3, &Budget::unlimited());
/// let path = answer.path().unwrap();
/// assert_eq!(path.cost(), 6);
/// assert_eq!(path.moves().last().map(|step| (step.from, step.time)), Some((2, 5)));
/// ```
#[doc(alias("time-expanded graph", "space-time", "time-dependent"))]
#[derive(Debug)]
pub struct Timed<'a, G, S> {
    graph: &'a G,
    schedule: &'a S,
    departure: Time,
    deadline: Time,
}

impl<'a, G: Graph<Node: Copy>, S: Schedule<G>> Timed<'a, G, S> {
    /// Routes that leave at the start of `window` and arrive by its end. An empty window allows no step that takes
    /// time.
    pub fn new(graph: &'a G, schedule: &'a S, window: RangeInclusive<Time>) -> Self {
        let (departure, deadline) = window.into_inner();
        Self { graph, schedule, departure, deadline: deadline.max(departure) }
    }

    /// `node` at the start of the window. A route may leave it even if it is closed then.
    pub fn start(&self, node: G::Node) -> Visit<G::Node> {
        Visit { node, time: self.departure }
    }
}

impl<G: Graph<Node: Copy>, S: Schedule<G>> Graph for Timed<'_, G, S> {
    type Node = Visit<G::Node>;
    type Move = Step<G::Node, G::Move>;

    #[inline]
    fn each_edge(&self, at: &Self::Node, mut visit: impl FnMut(Self::Move, Self::Node, Cost)) {
        let mut offer = |mv, to, usual| {
            let step = Step::new(at.node, to, mv, at.time);
            if let Some(time) = at.time.checked_add(self.schedule.duration(&step))
                && time <= self.deadline
                && self.schedule.is_open(&to, time)
                && let Some(cost) = self.schedule.cost(&step, usual)
            {
                visit(step, Visit { node: to, time }, cost);
            }
        };
        // Ties go to the latest offer, so a route moves when it can and waits when it must.
        offer(None, at.node, 1);
        self.graph.each_edge(&at.node, |mv, to, usual| offer(Some(mv), to, usual));
    }

    #[inline(always)]
    fn is_left_to_chance(&self, at: &Self::Node) -> bool {
        self.graph.is_left_to_chance(&at.node)
    }
}

impl<G: Indexed<Node: Copy>, S: Schedule<G>> Indexed for Timed<'_, G, S> {
    fn node_count(&self) -> usize {
        let ticks = ((self.deadline - self.departure) as usize).saturating_add(1);
        self.graph.node_count().saturating_mul(ticks)
    }

    #[inline]
    fn index(&self, at: &Self::Node) -> usize {
        (at.time - self.departure) as usize * self.graph.node_count() + self.graph.index(&at.node)
    }

    #[inline]
    fn node(&self, index: usize) -> Self::Node {
        let count = self.graph.node_count();
        Visit { node: self.graph.node(index % count), time: self.departure + (index / count) as Time }
    }
}
