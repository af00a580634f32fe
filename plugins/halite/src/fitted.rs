//! The fitted constants, as `fit::constants` gives them for 22 games. Do not edit: docs/halite-bot.md has the command.

#![allow(clippy::approx_constant)]

use crate::bot::capture::CaptureModel;
use crate::oracle::forecast::Weights;
use crate::oracle::payback::{Earnings, Economy};

#[rustfmt::skip]
pub(crate) const CAPTURE: CaptureModel = CaptureModel {
    closing: [0.206, 0.216, 0.272, 0.193, 0.149, 0.076],
    scales: [1.134, 1.166, 1.543, 0.894],
};

/// The weight of each feature of a move, for an empty ship and for a loaded one, before anything is seen of a player.
#[rustfmt::skip]
pub(crate) const PRIOR: Weights = [
    [
        0.49, 4.37, -1.83, -1.42, 2.62, 0.60, -0.69, 2.82, -0.35, 0.47, 1.19, -0.10, 0.00, -0.12,
        0.00, 0.47, 0.47, 0.71, 0.00, -3.09, 0.63, 0.27, 1.53, -0.17, -0.03, 0.16, 0.15, -0.12,
    ],
    [
        0.94, 4.88, -0.53, -1.18, 0.36, 0.00, 1.32, 0.94, -3.53, 1.63, 1.44, 0.05, 0.72, 0.27,
        0.07, 0.62, -0.17, 0.60, -5.03, -5.45, 1.98, 0.47, 1.20, -0.23, -0.08, 0.12, -0.01, -0.01,
    ],
];

#[rustfmt::skip]
pub(crate) const ECONOMY: Economy = Economy {
    most_taken: 0.1292,
    half_crowded: 0.0848,
};

#[rustfmt::skip]
pub(crate) const EARNINGS: Earnings = Earnings {
    weights: [0.068, 0.879, 1.718, 0.256],
    decay: 73.8,
    shape: 1.708,
};
