//! The forecaster's weights before it has seen a player.

use alloc::vec::Vec;

use super::{STRIDE, regression};
use crate::Ship;
use crate::kaggle::Replay;
use crate::oracle::features::{FEATURES, FeatureContext};

/// The weights for empty ships and for loaded ones.
pub(super) fn fit(replays: &[Replay]) -> [[f64; FEATURES]; 2] {
    let mut cases = [Vec::new(), Vec::new()];
    for replay in replays {
        let states = replay.states();
        // The choice is read from the orders, so that a move which sinks the ship counts too.
        let choice = |round: usize, ship: &Ship| {
            let order = replay.rounds()[round][ship.owner.index()].order(ship.id);
            Some(order.number()).filter(|&number| number < 5 && states[round].ship(ship.id).is_some())
        };
        for round in (0..replay.rounds().len()).step_by(STRIDE) {
            let context = FeatureContext::new(replay.game(), &states[round]);
            for ship in states[round].ships() {
                let past = [1, 2].map(|ago| choice(round.checked_sub(ago)?, ship));
                let case = choice(round, ship).map(|made| (context.features(ship, past), made));
                cases[usize::from(ship.cargo > 0.0)].extend(case);
            }
        }
    }
    cases.map(|cases| regression::multinomial(&cases))
}
