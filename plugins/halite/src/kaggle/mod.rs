//! Kaggle's JSON: replays, and the observations and actions of a live game. Needs the `kaggle` feature.
//!
//! Errors name the field at fault, as in `steps[12][0].observation.halite`.

mod career;
mod read;
mod replay;
mod write;

pub use self::career::Career;
pub use self::read::Observation;
pub(crate) use self::read::{whole, whole_or_null};
pub use self::replay::{Difference, Replay};
pub use self::write::{action_json, replay_json, turn_json};

/// The version of the rules that this crate plays: that of Halite IV as the competition ended.
const VERSION: &str = "1.2.1";
