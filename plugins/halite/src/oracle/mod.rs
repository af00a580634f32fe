//! Predictive models for a bot: what rivals will do, whether to build, and where to mine. They are estimates.

pub(crate) mod features;
pub(crate) mod forecast;
pub(crate) mod payback;
mod route;

pub use self::forecast::{Forecaster, Odds, likely_moves};
pub use self::payback::{Payback, payback};
pub use self::route::{Ending, HarvestRoute, best_harvest};
