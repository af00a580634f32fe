//! How often the Halite oracles are right on recorded games, beside naive guesses. Nothing is timed.

use benches::Estimate;
use search_core_halite::fit::score_danger;
use search_core_halite::kaggle::Replay;
use search_core_halite::oracle::{Forecaster, likely_moves, payback};
use search_core_halite::{Event, Order, Ship};

/// How many rounds ahead moves are forecast.
const AHEAD: usize = 3;

/// The share of cases in which each of `N` guesses was right.
#[derive(Clone, Copy)]
struct Score<const N: usize> {
    cases: u32,
    right: [u32; N],
}

impl<const N: usize> Score<N> {
    const NEW: Self = Self { cases: 0, right: [0; N] };

    fn add<T: PartialEq>(&mut self, truth: T, guesses: [T; N]) {
        self.cases += 1;
        self.right.iter_mut().zip(guesses).for_each(|(right, guess)| *right += u32::from(guess == truth));
    }

    fn row(&self) -> String {
        let shares =
            self.right.map(|right| format!("\t{:.1}%", 100.0 * f64::from(right) / f64::from(self.cases.max(1))));
        format!("{}{}", self.cases, shares.concat())
    }
}

fn score_moves(replay: &Replay, scores: &mut [Score<4>; AHEAD]) {
    let (game, mut forecaster) = (replay.game(), Forecaster::new());
    let order = |round: usize, ship: &Ship| replay.rounds()[round][ship.owner.index()].order(ship.id);
    for (now, state) in replay.states().iter().enumerate().take(replay.rounds().len().saturating_sub(AHEAD)) {
        forecaster.observe(game, state);
        let lines = forecaster.likely_moves(game, state, AHEAD).into_iter().zip(likely_moves(game, state, AHEAD));
        for (ship, ((_, watched), (_, fresh))) in state.ships().zip(lines) {
            let last = now.checked_sub(1).map_or(Order::Stay, |round| order(round, ship));
            for ahead in (0..AHEAD).filter(|ahead| replay.states()[now + ahead].ship(ship.id).is_some()) {
                let guesses = [watched.get(ahead).copied(), fresh.get(ahead).copied(), Some(last), Some(Order::Stay)];
                scores[ahead].add(Some(order(now + ahead, ship)), guesses);
            }
        }
    }
}

/// Scores the verdict on each ship that was built, and sums the errors of two estimates of its earnings.
fn score_payback(replay: &Replay, score: &mut Score<3>, earnings: &mut Vec<(f64, f64)>) {
    let (game, first) = (replay.game(), replay.states()[0].step());
    for career in replay.careers() {
        // A ship that became a shipyard was not bought to repay itself.
        if career.id.step > first && !matches!(career.end, Some((_, Event::Converted(..)))) {
            let state = &replay.states()[(career.id.step - first - 1) as usize];
            let forecast = payback(game, state, career.owner);
            let is_first_half = state.step() < game.config().episode_steps / 2;
            score.add(career.banked >= forecast.cost, [forecast.repays(), true, is_first_half]);
            earnings.push((career.banked, forecast.earnings));
        }
    }
}

fn main() {
    let (mut moves, mut repayment, mut earnings) = ([Score::NEW; AHEAD], Score::NEW, Vec::new());
    let (replays, mut leads) = (benches::halite::replays(), Vec::new());
    for replay in &replays {
        score_moves(replay, &mut moves);
        let before = repayment;
        score_payback(replay, &mut repayment, &mut earnings);
        let [oracle, _, first_half] = [0, 1, 2].map(|guess| f64::from(repayment.right[guess] - before.right[guess]));
        leads.push((100.0 * (oracle - first_half), f64::from(repayment.cases - before.cases)));
    }
    println!("move\tcases\thaving watched\tfrom one state\trepeats its last\tstays");
    for (ahead, score) in moves.iter().enumerate() {
        println!("{}\t{}", ahead + 1, score.row());
    }
    println!("\nships\trepayment oracle\talways repays\tif built in the first half\n{}", repayment.row());
    println!("The oracle leads the last by {:.1} points.", Estimate::of_ratio(leads.into_iter()));

    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        earnings.iter().map(|&(banked, forecast)| value(banked, forecast)).sum::<f64>() / earnings.len() as f64
    };
    let mut banked: Vec<f64> = earnings.iter().map(|&(banked, _)| banked).collect();
    banked.sort_by(f64::total_cmp);
    let median = banked.get(banked.len() / 2).copied().unwrap_or(0.0);
    let (error, naive) =
        (mean(&|banked, forecast| (banked - forecast).abs()), mean(&|banked, _| (banked - median).abs()));
    println!("Its earnings were off by {error:.0} on average, and these ships' median of {median:.0} by {naive:.0}.");

    let danger = score_danger(&replays);
    println!("\nloaded moves\tcaught\tforecast\tlog loss\tthat of a constant chance");
    let [caught, forecast] = [danger.caught, danger.forecast].map(|share| 100.0 * share);
    println!("{}\t{caught:.1}%\t{forecast:.1}%\t{:.4}\t{:.4}", danger.cases, danger.loss, danger.constant_loss);
}
