//! Slow and plain counterparts of the fast code, for tests, fuzzers and proofs. Needs the `reference` feature.

mod exhaustive;
mod model;

pub use self::exhaustive::{best_reward, best_reward_pruned};
pub use self::model::{Board, PlainHalite};
