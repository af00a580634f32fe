//! What the path searches need to know of a graph.

/// The cost of an edge or a path. Sums are checked.
pub type Cost = u64;

/// A directed graph whose edges are moves with a cost.
pub trait Graph {
    /// A place that a path may visit.
    type Node: Clone + Eq;
    /// The name of an edge, as paths report it.
    type Move: Copy;

    /// Calls `visit` with the move, the destination and the cost of each edge out of `node`.
    ///
    /// The same node must always give the same edges.
    fn each_edge(&self, node: &Self::Node, visit: impl FnMut(Self::Move, Self::Node, Cost));

    /// [`each_edge`](Self::each_edge), for a search that came to `node` from `parent`; by default, all the edges. At
    /// the start `parent` is `node` itself, and every edge must be given.
    ///
    /// It may leave out an edge if some other way from `parent` to that edge's destination is *strictly* cheaper: a
    /// turn that cutting a corner beats, or a second twist of the same face of a cube.
    #[inline(always)]
    #[doc(alias("move pruning", "operator pruning"))]
    fn each_edge_after(
        &self,
        _parent: &Self::Node,
        node: &Self::Node,
        visit: impl FnMut(Self::Move, Self::Node, Cost),
    ) {
        self.each_edge(node, visit);
    }

    /// The bytes of heap that `node` owns, as in a `Vec`; by default none. A hashed
    /// [`PathFinder`](super::PathFinder) counts them towards its memory.
    #[inline]
    fn heap_bytes(&self, _node: &Self::Node) -> usize {
        0
    }

    /// Whether luck may choose the edges from `node` on; by default it does not. No path can then be promised, and
    /// searches that meet the node stop with [`Stop::Unsupported`](crate::Stop::Unsupported).
    #[inline(always)]
    fn is_left_to_chance(&self, _node: &Self::Node) -> bool {
        false
    }
}

/// A graph whose nodes are numbered, so that searches can use arrays instead of hash tables.
///
/// Searches panic on a node whose index is not below [`node_count`](Self::node_count).
pub trait Indexed: Graph {
    /// One more than the largest index. Some indices may go unused.
    fn node_count(&self) -> usize;

    /// The number of `node`, which no other node shares.
    fn index(&self, node: &Self::Node) -> usize;

    /// The inverse of [`index`](Self::index).
    fn node(&self, index: usize) -> Self::Node;
}

/// A graph that can list the edges into a node, for searches that start at the goals.
pub trait Reversible: Graph {
    /// Calls `visit` with the move, the source and the cost of each edge into `node`.
    fn each_edge_into(&self, node: &Self::Node, visit: impl FnMut(Self::Move, Self::Node, Cost));

    /// Whether every edge has an opposite of the same cost, which halves the work and the memory of
    /// [`Landmarks`](super::Landmarks). `false` is always safe.
    fn is_symmetric(&self) -> bool {
        false
    }
}

/// A graph with every edge reversed.
pub(super) struct Reversed<'a, G>(pub &'a G);

impl<G: Reversible> Graph for Reversed<'_, G> {
    type Node = G::Node;
    type Move = G::Move;

    #[inline]
    fn each_edge(&self, node: &G::Node, visit: impl FnMut(G::Move, G::Node, Cost)) {
        self.0.each_edge_into(node, visit);
    }

    /// Only distances are found on this graph, so it does not matter that a symmetric graph's moves are its forward ones.
    #[inline]
    fn each_edge_after(&self, parent: &G::Node, node: &G::Node, visit: impl FnMut(G::Move, G::Node, Cost)) {
        if self.0.is_symmetric() { self.0.each_edge_after(parent, node, visit) } else { self.each_edge(node, visit) }
    }
}

impl<G: Reversible> Reversible for Reversed<'_, G> {
    #[inline]
    fn each_edge_into(&self, node: &G::Node, visit: impl FnMut(G::Move, G::Node, Cost)) {
        self.0.each_edge(node, visit);
    }
}

impl<G: Reversible + Indexed> Indexed for Reversed<'_, G> {
    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    #[inline]
    fn index(&self, node: &G::Node) -> usize {
        self.0.index(node)
    }

    #[inline]
    fn node(&self, index: usize) -> G::Node {
        self.0.node(index)
    }
}
