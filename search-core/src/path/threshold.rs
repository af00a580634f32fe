//! The choice of each cost threshold of IDA*.
//!
//! The textbook threshold is the least f-value that the last iteration cut off. With weighted edges that may admit one
//! more node each time, and make the search quadratic. So while iterations grow slowly the threshold is raised by a
//! margin that doubles, and an iteration that the margin makes far larger than the last is abandoned. This follows
//! budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant, 2019).

use super::Cost;

/// An iteration that grows by less than this factor widens the margin.
const SLOW_GROWTH: u64 = 2;
/// One that grows by more than this narrows it.
const FAST_GROWTH: u64 = 4;
/// One with a margin is abandoned when it has grown by this.
const MOST_GROWTH: u64 = 8;

#[derive(Debug)]
pub(super) struct Thresholds {
    /// No path costs less.
    proven: Cost,
    margin: Cost,
    /// The nodes of the last iteration that was completed.
    last_nodes: u64,
}

impl Thresholds {
    pub(super) const fn new(proven: Cost) -> Self {
        Self { proven, margin: 0, last_nodes: 0 }
    }

    /// The next threshold. `Cost::MAX` stands for a sum that overflowed, so it is below that.
    pub(super) fn next(&self) -> Cost {
        self.proven.saturating_add(self.margin).min(Cost::MAX - 1)
    }

    /// The nodes after which the next iteration is abandoned.
    pub(super) const fn allowance(&self) -> u64 {
        if self.margin == 0 { u64::MAX } else { self.last_nodes.saturating_mul(MOST_GROWTH) }
    }

    pub(super) const fn abandon(&mut self) {
        self.margin /= 2;
    }

    /// Takes note of an iteration that expanded `nodes`, and proved that no path costs less than `proven`.
    pub(super) fn complete(&mut self, nodes: u64, proven: Cost) {
        if nodes < self.last_nodes.saturating_mul(SLOW_GROWTH) {
            self.margin = self.margin.saturating_mul(2).max(proven - self.proven);
        } else if nodes > self.last_nodes.saturating_mul(FAST_GROWTH) {
            self.margin /= 2;
        }
        (self.proven, self.last_nodes) = (proven, nodes);
    }
}
