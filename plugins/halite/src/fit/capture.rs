//! The danger model: whether a loaded ship is sunk soon after it comes to a cell.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::regression::{self, sigmoid};
use super::{NoCases, STRIDE};
use crate::bot::CellMap;
use crate::bot::capture::{CLASSES, CaptureModel, SIGHT, WayHome, class_of, head_start, outwards};
use crate::fitted::CAPTURE;
use crate::kaggle::Replay;
use crate::{Event, Vector};

/// A ship counts as caught if a rival sinks it within so many rounds, and before it banks.
const ROUNDS: u32 = 7;

/// A loaded ship on the cell that it moved to, and the hunters as they were when it chose that move.
struct Case {
    hunters: Vec<Vector>,
    way: WayHome,
    lead: i16,
    is_caught: bool,
}

impl Case {
    fn logit(&self, model: &CaptureModel) -> f64 {
        libm::log(model.odds(model.openness_among(self.hunters.iter().copied()), self.way, self.lead).into())
    }
}

pub(super) fn fit(replays: &[Replay]) -> Result<CaptureModel, NoCases> {
    let cases: Vec<Case> = replays.iter().flat_map(cases).collect();
    if !cases.iter().any(|case| case.is_caught) {
        return Err(NoCases("ship sunk by a rival"));
    }
    let model = |parameters: [f64; 10]| CaptureModel {
        closing: core::array::from_fn(|distance| sigmoid(parameters[4 + distance] - 1.0) as f32),
        scales: core::array::from_fn(|lead| libm::exp(parameters[lead]) as f32),
    };
    Ok(model(regression::binary(
        &cases,
        model,
        |model, case| case.logit(model),
        |case| u8::from(case.is_caught).into(),
    )))
}

/// How well the danger model in use foretells some games.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DangerScore {
    /// The moves of loaded ships that were scored.
    pub cases: usize,
    /// The share of them after which the ship was caught.
    pub caught: f64,
    /// The mean chance that the model gave of that.
    pub forecast: f64,
    /// Its mean log loss.
    pub loss: f64,
    /// The mean log loss of always giving the chance [`caught`](Self::caught).
    pub constant_loss: f64,
}

/// Scores the bot's danger model on `replays`. Without cases, the means are NaN.
pub fn score_danger(replays: &[Replay]) -> DangerScore {
    let cases: Vec<Case> = replays.iter().flat_map(cases).collect();
    let mean = |value: &dyn Fn(&Case) -> f64| cases.iter().map(value).sum::<f64>() / cases.len() as f64;
    let loss = |case: &Case, chance: f64| -libm::log(if case.is_caught { chance } else { 1.0 - chance });
    let caught = mean(&|case| u8::from(case.is_caught).into());
    DangerScore {
        cases: cases.len(),
        caught,
        forecast: mean(&|case| sigmoid(case.logit(&CAPTURE))),
        loss: mean(&|case| loss(case, sigmoid(case.logit(&CAPTURE)))),
        constant_loss: mean(&|case| loss(case, caught)),
    }
}

fn cases(replay: &Replay) -> Vec<Case> {
    // The end of each trip, by ship and step: whether it was a capture.
    let mut ends = BTreeMap::new();
    replay.each_event(|step, event| match event {
        Event::Banked(ship) => _ = ends.insert((ship.id, step), false),
        Event::Sunk(ship, Some(winner)) => _ = ends.insert((ship.id, step), winner.owner != ship.owner),
        _ => {}
    });
    let (torus, mut cases) = (replay.game().torus(), Vec::new());
    for pair in replay.states().windows(2).step_by(STRIDE) {
        let (before, after) = (&pair[0], &pair[1]);
        for player in before.players().filter(|&player| !before.fleet(player).yards().is_empty()) {
            let home = CellMap::distances(torus, before.fleet(player).yards().iter().map(|yard| yard.at));
            let outwards = outwards(torus, &home);
            let hunters = CLASSES.map(|(_, heaviest)| {
                let rivals = before.ships().filter(|ship| ship.owner != player && ship.cargo as f32 <= heaviest);
                rivals.map(|ship| ship.at).collect::<Vec<_>>()
            });
            let leads = hunters.each_ref().map(|hunters| head_start(torus, &home, &outwards, hunters.iter().copied()));
            for ship in after.fleet(player).ships().iter().filter(|ship| ship.cargo > 0.0 && home[ship.at] > 0) {
                let class = class_of(ship.cargo as f32);
                let offsets = hunters[class].iter().map(|&hunter| torus.vector(ship.at, hunter));
                let end = ends.range((ship.id, after.step() + 1)..=(ship.id, after.step() + ROUNDS)).next();
                cases.push(Case {
                    hunters: offsets.filter(|offset| offset.length() <= SIGHT).collect(),
                    way: WayHome::new(torus, ship.at, &home),
                    lead: leads[class][ship.at],
                    is_caught: end.is_some_and(|(_, &is_capture)| is_capture),
                });
            }
        }
    }
    cases
}
