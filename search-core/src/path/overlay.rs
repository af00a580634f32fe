//! A start and a goal joined, for one search, to a graph that stays as it is.

use super::{Cost, Graph, Indexed};

/// A node of an [`Overlay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverlayNode<N> {
    /// The added start.
    Start,
    /// A node of the fixed graph.
    Fixed(N),
    /// The added goal.
    Goal,
}

/// An edge of an [`Overlay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverlayMove<M> {
    /// From the start, by the entrance at this place in the list.
    Enter(usize),
    /// An edge of the fixed graph.
    Fixed(M),
    /// To the goal, by the exit at this place in the list.
    Exit(usize),
}

/// A fixed graph with two more nodes: a start with edges into it, and a goal with edges from it.
///
/// It serves a graph that is prepared once and leaves most places out, such as a subgoal graph, a visibility graph or the
/// junctions of a road map. It changes and allocates nothing, so threads can share the fixed graph.
/// [`Landmarks::heuristic_via`](super::Landmarks::heuristic_via) estimates the cost to such a goal.
///
/// ```
/// # use search_core::doctest::Corridor;
/// use search_core::path::{Overlay, OverlayMove, OverlayNode};
/// use search_core::{Budget, PathFinder};
///
/// let overlay = Overlay::new(&Corridor, &[(0, 1), (2, 9)], &[(1, 5), (3, 9)]);
/// let is_goal = |node: &_| *node == OverlayNode::Goal;
/// let answer = PathFinder::dense().dijkstra(&overlay, OverlayNode::Start, is_goal, &Budget::unlimited());
/// let path = answer.path().unwrap();
/// assert_eq!(path.moves(), [OverlayMove::Enter(0), OverlayMove::Fixed(1), OverlayMove::Exit(0)]);
/// assert_eq!(path.cost(), 7);
/// ```
#[derive(Debug)]
pub struct Overlay<'a, G: Graph> {
    graph: &'a G,
    entrances: &'a [(G::Node, Cost)],
    exits: &'a [(G::Node, Cost)],
    /// A bit for the low byte of each exit's index, which spares most nodes a look through the list.
    exit_filter: [u64; 4],
}

impl<'a, G: Indexed> Overlay<'a, G> {
    /// Joins the start to each node of `entrances`, and each node of `exits` to the goal, at the costs given there.
    #[inline]
    pub fn new(graph: &'a G, entrances: &'a [(G::Node, Cost)], exits: &'a [(G::Node, Cost)]) -> Self {
        let mut exit_filter = [0; 4];
        for (node, _) in exits {
            let index = graph.index(node);
            exit_filter[index / 64 % 4] |= 1 << (index % 64);
        }
        Self { graph, entrances, exits, exit_filter }
    }
}

impl<G: Indexed> Graph for Overlay<'_, G> {
    type Node = OverlayNode<G::Node>;
    type Move = OverlayMove<G::Move>;

    #[inline(always)]
    fn each_edge(&self, node: &Self::Node, visit: impl FnMut(Self::Move, Self::Node, Cost)) {
        self.each_edge_after(node, node, visit);
    }

    #[inline(always)]
    fn each_edge_after(
        &self,
        parent: &Self::Node,
        node: &Self::Node,
        mut visit: impl FnMut(Self::Move, Self::Node, Cost),
    ) {
        match node {
            OverlayNode::Start => {
                for (place, (node, cost)) in self.entrances.iter().enumerate() {
                    visit(OverlayMove::Enter(place), OverlayNode::Fixed(node.clone()), *cost);
                }
            }
            OverlayNode::Fixed(node) => {
                self.graph.each_edge_after(
                    if let OverlayNode::Fixed(parent) = parent { parent } else { node },
                    node,
                    #[inline(always)]
                    |mv, next, cost| visit(OverlayMove::Fixed(mv), OverlayNode::Fixed(next), cost),
                );
                let index = self.graph.index(node);
                if self.exit_filter[index / 64 % 4] >> (index % 64) & 1 != 0 {
                    for (place, (_, cost)) in self.exits.iter().enumerate().filter(|(_, (exit, _))| exit == node) {
                        visit(OverlayMove::Exit(place), OverlayNode::Goal, *cost);
                    }
                }
            }
            OverlayNode::Goal => {}
        }
    }

    #[inline(always)]
    fn is_left_to_chance(&self, node: &Self::Node) -> bool {
        matches!(node, OverlayNode::Fixed(node) if self.graph.is_left_to_chance(node))
    }
}

impl<G: Indexed> Indexed for Overlay<'_, G> {
    fn node_count(&self) -> usize {
        self.graph.node_count().saturating_add(2)
    }

    #[inline(always)]
    fn index(&self, node: &Self::Node) -> usize {
        match node {
            OverlayNode::Start => 0,
            OverlayNode::Goal => 1,
            OverlayNode::Fixed(node) => self.graph.index(node) + 2,
        }
    }

    #[inline(always)]
    fn node(&self, index: usize) -> Self::Node {
        match index {
            0 => OverlayNode::Start,
            1 => OverlayNode::Goal,
            _ => OverlayNode::Fixed(self.graph.node(index - 2)),
        }
    }
}
