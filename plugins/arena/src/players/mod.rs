//! The standard players, and their settings: `alphabeta:time=100ms` and the like.

mod blocking;
mod choosing;
mod exact;
mod mcts;
mod paranoid;
mod proof;
mod searches;
mod settings;
mod spec;
mod weights;

pub(crate) use blocking::block_threat;
pub(crate) use choosing::{Hybrid, SearchEngine};
pub(crate) use exact::ExactEngine;
pub(crate) use mcts::MCTS_ABOUT;
pub use mcts::MctsEngine;
pub(crate) use paranoid::ParanoidEngine;
pub(crate) use proof::ProofEngine;
pub(crate) use searches::{ALPHABETA_ABOUT, RandomEngine};
pub use searches::{AlphaBetaEngine, MinimaxEngine};
pub use settings::Settings;
pub use spec::{GameClock, PlayerSpec};
