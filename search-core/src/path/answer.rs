//! The results and errors of the path searches.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::Cost;
use crate::{OutOfMemory, Stop};

/// Paths and routes up to this long need no allocation.
pub(super) const INLINE_MOVES: usize = 32;

/// The moves from a start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<M> {
    pub(super) moves: SmallVec<[M; INLINE_MOVES]>,
    pub(super) cost: Cost,
}

impl<M> Path<M> {
    /// A path that was found some other way, as by refining one through an abstract graph. Nothing is checked.
    #[must_use]
    pub fn new(moves: Vec<M>, cost: Cost) -> Self {
        Self { moves: SmallVec::from_vec(moves), cost }
    }

    /// The moves in order; none if the start is a goal.
    #[must_use]
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The sum of the moves' costs.
    #[must_use]
    pub const fn cost(&self) -> Cost {
        self.cost
    }
}

/// The answer of a path search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer<M> {
    /// A goal was reached.
    Found(Path<M>),
    /// No path leads to a goal.
    Unreachable,
    /// No path costs less than `Cost::MAX`, and whether a costlier one exists is unknown.
    Overflow,
    /// The budget or the memory ran out first.
    Stopped(Stop),
}

impl<M> Answer<M> {
    /// The path, if one was found.
    #[must_use]
    pub const fn path(&self) -> Option<&Path<M>> {
        match self {
            Self::Found(path) => Some(path),
            Self::Unreachable | Self::Overflow | Self::Stopped(_) => None,
        }
    }
}

/// The work done by a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Nodes expanded. These are the nodes that a [`Budget`](crate::Budget) counts.
    pub nodes: u64,
    /// Entries added to the open list.
    pub queued: u64,
    /// No path costs less than this, provided that the heuristic is admissible.
    pub lower_bound: Cost,
}

impl Statistics {
    pub(super) const NONE: Self = Self { nodes: 0, queued: 0, lower_bound: 0 };
}

/// Why a table of weighted distances could not be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DistanceError {
    /// An allocation failed, or the graph has more than 2^32 - 2 nodes.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// Some distance is `Cost::MAX` or more.
    #[error("a distance is more than 64 bits can hold")]
    Overflow,
}
