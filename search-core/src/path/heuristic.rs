//! Heuristics that are updated by the move.

use super::{Cost, Graph};

/// An estimate of the cost from a node to the nearest goal, for [`IdaStar`](super::IdaStar).
///
/// Any `Fn(&Node) -> Option<Cost>` is one. Implement the trait where a move changes little of the estimate, as it moves
/// one tile of a Manhattan distance. [`Laws::heuristic`](crate::Laws::heuristic) tests an implementation.
///
/// ```
/// # use search_core::doctest::Corridor;
/// use search_core::Budget;
/// use search_core::path::{Cost, Heuristic, IdaStar};
///
/// struct ToTheEnd;
///
/// impl Heuristic<Corridor> for ToTheEnd {
///     type Memo = Cost;
///
///     fn memo(&self, &cell: &usize) -> Cost {
///         3 - cell as Cost
///     }
///     fn update(&self, before: &Cost, _: &usize, step: isize, _: &usize) -> Cost {
///         before.wrapping_add_signed(-step as i64)
///     }
///     fn estimate(&self, &distance: &Cost) -> Option<Cost> {
///         Some(distance)
///     }
/// }
///
/// let answer = IdaStar::new().search(&Corridor, 0, |&cell| cell == 3, &ToTheEnd, &Budget::unlimited());
/// assert_eq!(answer.path().map(|path| path.moves()), Some(&[1, 1, 1][..]));
/// ```
#[doc(alias("incremental"))]
pub trait Heuristic<G: Graph> {
    /// What is kept beside each node: the estimate, and whatever else updating it needs.
    type Memo;

    /// The memo of `node`, from scratch.
    fn memo(&self, node: &G::Node) -> Self::Memo;

    /// The memo of `next`, which `mv` leads to from `node`. It must give the same estimate as [`memo`](Self::memo),
    /// which is the default.
    #[inline(always)]
    fn update(&self, _before: &Self::Memo, _node: &G::Node, _mv: G::Move, next: &G::Node) -> Self::Memo {
        self.memo(next)
    }

    /// The estimate. `None` says that no goal can be reached.
    fn estimate(&self, memo: &Self::Memo) -> Option<Cost>;
}

impl<G: Graph, F: Fn(&G::Node) -> Option<Cost>> Heuristic<G> for F {
    type Memo = Option<Cost>;

    #[inline(always)]
    fn memo(&self, node: &G::Node) -> Option<Cost> {
        self(node)
    }

    #[inline(always)]
    fn estimate(&self, &estimate: &Option<Cost>) -> Option<Cost> {
        estimate
    }
}
