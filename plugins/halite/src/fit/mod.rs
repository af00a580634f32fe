//! Fits the danger, move and repayment models to replays, by maximum likelihood. Needs the `fit` feature.
//!
//! No fit starts from the constants in use, so the result depends on the replays alone.

mod capture;
mod moves;
mod payback;
mod regression;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use thiserror::Error;

pub use self::capture::{DangerScore, score_danger};
pub use self::payback::{RepaymentScore, cross_validate_repayment};
use crate::kaggle::Replay;

/// The danger and move models learn from one round in so many. Neighbouring rounds are much alike.
const STRIDE: usize = 3;

/// The replays hold nothing for a model to learn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("the replays have no {0} to learn from; expected whole games in which ships are built, mine and sink")]
pub struct NoCases(&'static str);

/// The source of this crate's `fitted.rs`, with the constants that fit `replays` best.
///
/// # Errors
///
/// If a model has nothing to learn from.
pub fn constants(replays: &[Replay]) -> Result<String, NoCases> {
    let (economy, earnings) = payback::fit(replays)?;
    let (capture, prior) = (capture::fit(replays)?, moves::fit(replays));
    let rows =
        |weights: &[f64]| -> String { weights.chunks(14).map(|row| format!("        {},\n", list(row, 2))).collect() };
    Ok(format!(
        "\
//! The fitted constants, as `fit::constants` gives them for {games} games. Do not edit: docs/halite-bot.md has the command.

#![allow(clippy::approx_constant)]

use crate::bot::capture::CaptureModel;
use crate::oracle::forecast::Weights;
use crate::oracle::payback::{{Earnings, Economy}};

#[rustfmt::skip]
pub(crate) const CAPTURE: CaptureModel = CaptureModel {{
    closing: [{closing}],
    scales: [{scales}],
}};

/// The weight of each feature of a move, for an empty ship and for a loaded one, before anything is seen of a player.
#[rustfmt::skip]
pub(crate) const PRIOR: Weights = [
    [
{empty}    ],
    [
{loaded}    ],
];

#[rustfmt::skip]
pub(crate) const ECONOMY: Economy = Economy {{
    most_taken: {most_taken:.4},
    half_crowded: {half_crowded:.4},
}};

#[rustfmt::skip]
pub(crate) const EARNINGS: Earnings = Earnings {{
    weights: [{weights}],
    decay: {decay:.1},
    shape: {shape:.3},
}};
",
        games = replays.len(),
        closing = list(&capture.closing.map(f64::from), 3),
        scales = list(&capture.scales.map(f64::from), 3),
        empty = rows(&prior[0]),
        loaded = rows(&prior[1]),
        most_taken = economy.most_taken,
        half_crowded = economy.half_crowded,
        weights = list(&earnings.weights, 3),
        decay = earnings.decay,
        shape = earnings.shape,
    ))
}

fn list(numbers: &[f64], decimals: usize) -> String {
    numbers.iter().map(|number| format!("{number:.decimals$}")).collect::<Vec<_>>().join(", ")
}
