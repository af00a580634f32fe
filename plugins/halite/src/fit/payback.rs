//! The repayment model: how much fleets mine, and what a new ship banks.

use alloc::vec;
use alloc::vec::Vec;

use super::{NoCases, STRIDE, regression};
use crate::Event;
use crate::kaggle::Replay;
use crate::oracle::payback::{Crowding, Earnings, Economy, Outlook};

/// The multiples of its price that each ship is asked to have banked. Their spread gives the distribution's shape.
const THRESHOLDS: [f64; 3] = [0.7, 1.0, 1.4];

/// A ship that was built, and did not become a shipyard.
struct Purchase {
    outlook: Outlook,
    price: f64,
    banked: f64,
    is_first_half: bool,
}

/// What the model learns from one game.
struct Episode {
    /// For some rounds, the ships and the share of the board's halite that they mined.
    harvests: Vec<(Crowding, f64)>,
    purchases: Vec<Purchase>,
}

impl Episode {
    fn new(replay: &Replay) -> Self {
        let (game, states) = (replay.game(), replay.states());
        let round_before = |step: u32| (step - states[0].step() - 1) as usize;
        let mut mined = vec![0.0; replay.rounds().len()];
        replay.each_event(|step, event| {
            if let (Event::Mined(_, amount), Some(sum)) = (event, mined.get_mut(round_before(step))) {
                *sum += amount;
            }
        });
        let harvests = states.iter().zip(mined).step_by(STRIDE).filter_map(|(state, mined)| {
            let (crowding, stock) = (Crowding::new(game, state, 0), state.cells().iter().sum::<f64>());
            (crowding.ships * stock * game.config().collect_rate > 0.0).then_some((crowding, mined / stock))
        });
        let careers = replay.careers().into_iter();
        let bought = careers.filter(|career| {
            career.id.step > states[0].step() && !matches!(career.end, Some((_, Event::Converted(..))))
        });
        let purchases = bought.filter_map(|career| {
            let state = states.get(round_before(career.id.step))?;
            Some(Purchase {
                outlook: Outlook::new(game, state, career.owner),
                price: game.config().spawn_cost.max(1).into(),
                banked: career.banked,
                is_first_half: state.step() < game.config().episode_steps / 2,
            })
        });
        Self { harvests: harvests.collect(), purchases: purchases.collect() }
    }
}

pub(super) fn fit(replays: &[Replay]) -> Result<(Economy, Earnings), NoCases> {
    fit_episodes(replays.iter().map(Episode::new).collect::<Vec<_>>().iter())
}

fn fit_episodes<'a>(episodes: impl Iterator<Item = &'a Episode> + Clone) -> Result<(Economy, Earnings), NoCases> {
    // The parameters are logarithms, which keeps the rates positive.
    let economy = |[most_taken, half_crowded]: [f64; 2]| Economy {
        most_taken: 0.1 * libm::exp(most_taken),
        half_crowded: 0.1 * libm::exp(half_crowded),
    };
    let harvests: Vec<_> = episodes.clone().flat_map(|episode| &episode.harvests).collect();
    // A share this small is close to its odds.
    let logit =
        |economy: &Economy, (crowding, _): &&(Crowding, f64)| libm::log(economy.share(crowding) * crowding.ships);
    let economy = economy(regression::binary(&harvests, economy, logit, |(_, share)| share / (1.0 + share)));

    let mut cases = Vec::new();
    for purchase in episodes.flat_map(|episode| &episode.purchases) {
        if let Some(features) = purchase.outlook.features(&economy) {
            let amounts = THRESHOLDS.map(|multiple| multiple * purchase.price);
            cases.extend(amounts.map(|amount| (features, libm::log(amount), purchase.banked >= amount)));
        }
    }
    if [false, true].iter().any(|outcome| cases.iter().all(|(_, _, is_banked)| is_banked != outcome)) {
        return Err(NoCases("mix of new ships that repay and that do not"));
    }
    let earnings = |[weights @ .., decay, shape]: [f64; 6]| Earnings {
        weights,
        decay: 100.0 * libm::exp(decay),
        shape: libm::exp(shape),
    };
    let fitted = regression::binary(
        &cases,
        earnings,
        |earnings, (features, amount, _)| earnings.shape * (earnings.log_median(features) - amount),
        |&(_, _, is_banked)| u8::from(is_banked).into(),
    );
    Ok((economy, earnings(fitted)))
}

/// For how many ships of a game it was rightly told whether they would bank their price.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RepaymentScore {
    /// The ships that were built, without those that became shipyards.
    pub ships: usize,
    /// Those for which the model was right.
    pub model: usize,
    /// Those for which "if built in the first half of the game" was.
    pub first_half: usize,
}

/// For each replay, the score of a repayment model that was fitted to all the others.
///
/// # Errors
///
/// If the others hold nothing to learn from.
pub fn cross_validate_repayment(replays: &[Replay]) -> Result<Vec<RepaymentScore>, NoCases> {
    let episodes: Vec<Episode> = replays.iter().map(Episode::new).collect();
    let score = |(held_out, episode): (usize, &Episode)| {
        let (economy, earnings) = fit_episodes(episodes[..held_out].iter().chain(&episodes[held_out + 1..]))?;
        let mut score = RepaymentScore { ships: episode.purchases.len(), ..RepaymentScore::default() };
        for Purchase { outlook, price, banked, is_first_half } in &episode.purchases {
            let repays = outlook.features(&economy).is_some_and(|features| earnings.median(&features) >= *price);
            score.model += usize::from(repays == (banked >= price));
            score.first_half += usize::from(*is_first_half == (banked >= price));
        }
        Ok(score)
    };
    episodes.iter().enumerate().map(score).collect()
}
