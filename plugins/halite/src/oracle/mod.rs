//! Answers to the questions that a bot asks: what rivals will do, whether to build, and where to mine.

mod features;
mod forecast;
mod payback;
mod route;

pub use self::forecast::{Forecaster, Odds, likely_moves};
pub use self::payback::{Payback, payback};
pub use self::route::{Ending, HarvestRoute, best_harvest};
