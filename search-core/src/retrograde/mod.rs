//! Retrograde analysis: the value of every position, found backwards from the finished ones, cycles included.
//!
//! [`Reachable`] needs only the rules.

mod reachable;

pub use reachable::Reachable;
