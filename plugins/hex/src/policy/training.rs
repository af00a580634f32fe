//! Makes `weights.bin`, from nothing but this crate's own games:
//!
//! ```sh
//! cargo test --release -p search-core-hex --lib -- --ignored train_patterns
//! ```
//!
//! All weights are first learned by policy gradient in self-play. Those of playouts then get simulation balancing
//! (Silver and Tesauro, 2009): they are moved until playouts predict what the solver proves, which strong play does not
//! ensure. The positions to solve come from the player with its present weights, so each run gives slightly different
//! ones.

extern crate std;

use alloc::vec;
use alloc::vec::Vec;

use search_core::solve::{Aim, Solve};
use search_core::{Budget, Outcome, Random, Rules};

use super::PlayoutBoard;
use super::features::{
    AROUND, BESIDE, EVEN_ODDS, FEATURES, Features, LEARNED, OUTERS, PLAYOUT, RINGS, Thresholds, Weights, ZONE, ZONES,
    odds, thresholds,
};
use super::playout::Observer;
use crate::{Colour, Hex, Move, Size, State};

/// The gain in the chance of winning that multiplies a prior by e.
const TEMPERATURE: f64 = 0.012;
/// A feature's advantage is shrunk as if it had made no difference in this many more choices.
const SHRINKAGE: f64 = 300.0;
const PLAYOUTS_A_POSITION: usize = 16;

/// The feature that a symmetry of the game makes the same as `feature`.
fn symmetric_feature(feature: usize) -> usize {
    let mirrored = |digits: usize| digits / 9 * 9 + digits % 3 * 3 + digits / 3 % 3;
    if feature < ZONE {
        feature % 27 * 27 + feature / 27
    } else if feature < AROUND {
        ZONE + ZONES - 1 - (feature - ZONE)
    } else if feature < BESIDE {
        let (inner, outer) = ((feature - AROUND) / OUTERS, (feature - AROUND) % OUTERS);
        AROUND + (mirrored(inner / 9) * 9 + mirrored(inner % 9)) * OUTERS + mirrored(outer)
    } else if feature < PLAYOUT {
        let (zone, direction, sides) = ((feature - BESIDE) / 54, (feature - BESIDE) / 9 % 6, (feature - BESIDE) % 9);
        BESIDE + ((ZONES - 1 - zone) * 6 + (direction + 3) % 6) * 9 + sides
    } else {
        PLAYOUT + symmetric_feature((feature - PLAYOUT) / 6) * 6 + (feature - PLAYOUT + 3) % 6
    }
}

fn rounded(logits: &[f64]) -> Weights {
    core::array::from_fn(|feature| ((8.0 * logits[feature]).round().clamp(-63.0, 63.0) as i8).cast_unsigned())
}

/// Plays a game in which each move is drawn by its prior, from among the replies and two other cells. Adds to each
/// feature's statistics its REINFORCE gradient, and the variance of the choice.
fn play_by_priors(
    hex: &Hex<u128>,
    weights: &Weights,
    playout_board: &mut PlayoutBoard,
    random: &mut Random,
    statistics: &mut [[f64; 2]],
) {
    let (mut position, mut last) = (hex.start(), None);
    let mut empty: Vec<usize> = (0..hex.size().area()).collect();
    let mut choices = Vec::new();
    // Scattered stones give the variety that the positions in a search have.
    let scattered = empty.len() - random.below(11) as usize;
    playout_board.load(&hex.board, &position.stones);
    while position.winner().is_none() {
        let mover = position.mover();
        let any = [(); 2].map(|()| playout_board.slot(*random.pick(&empty).unwrap()));
        let mut draw = |options: &[(Features, u32)], otherwise: u32| {
            let total = otherwise + options.iter().map(|option| option.1).sum::<u32>();
            let (mut left, mut drawn) = (i64::from(random.below(total)), None);
            for (index, &(features, odds)) in options.iter().enumerate().filter(|(_, option)| option.1 > 0) {
                drawn = drawn.or((left < odds.into()).then_some(index));
                left -= i64::from(odds);
                let chance = f64::from(odds) / f64::from(total);
                choices.push((features, mover, f64::from(drawn == Some(index)) - chance, chance * (1.0 - chance)));
            }
            drawn
        };
        let slot = match last.filter(|_| empty.len() <= scattered) {
            None => any[0],
            Some(last) => match draw(&playout_board.replies(weights, last, mover), EVEN_ODDS * empty.len() as u32) {
                Some(direction) => playout_board.beside(last, mover, direction),
                None => {
                    any[draw(&any.map(|slot| playout_board.features(slot, mover)).map(|it| (it, odds(weights, it))), 0)
                        .unwrap()]
                }
            },
        };
        let cell = playout_board.put(slot, mover);
        empty.retain(|&other| other != cell);
        hex.play(&mut position, Move::Place(hex.size().cell(cell)));
        last = Some(slot);
    }
    for (features, mover, score_gradient, variance) in choices {
        let gain = score_gradient * if position.winner() == Some(mover) { 0.5 } else { -0.5 };
        features.into_iter().for_each(|feature| {
            statistics[feature] = [statistics[feature][0] + gain, statistics[feature][1] + variance]
        });
    }
}

/// The same for a playout.
fn play_by_replies(
    hex: &Hex<u128>,
    reply_thresholds: &Thresholds,
    playout_board: &mut PlayoutBoard,
    random: &mut Random,
    statistics: &mut [[f64; 2]],
) {
    let (mut draws, mover) = (Draws(Vec::new()), Colour::BOTH[random.below(2) as usize]);
    let winner = playout_board.play_out_with(reply_thresholds, &hex.board, ([0; 2], mover, None), random, &mut draws);
    for (mover, ring, drawn) in draws.0 {
        for (direction, statistic) in statistics[PLAYOUT + 6 * ring..][..6].iter_mut().enumerate() {
            let chance = chance(reply_thresholds, ring, direction);
            statistic[0] += (f64::from(direction == drawn) - chance) * if mover == winner { 0.5 } else { -0.5 };
            statistic[1] += chance * (1.0 - chance);
        }
    }
}

fn chance(reply_thresholds: &Thresholds, ring: usize, direction: usize) -> f64 {
    f64::from(
        (reply_thresholds[ring] >> (8 * direction)) as u8 - (reply_thresholds[ring] << 8 >> (8 * direction)) as u8,
    ) / 128.0
}

/// Moves each weight towards its feature's advantage over a temperature: a natural policy gradient with an entropy
/// bonus.
fn policy_gradient(logits: &mut [f64], rounds: usize, games: usize, random: &mut Random) {
    let hex = Hex::fitting(Size::square(9).unwrap()).unwrap();
    let mut playout_board = PlayoutBoard::new(hex.size());
    for round in 0..rounds {
        let (weights, mut statistics) = (rounded(logits), vec![[0.0; 2]; FEATURES]);
        let reply_thresholds = thresholds(&weights);
        for _ in 0..games {
            play_by_priors(&hex, &weights, &mut playout_board, random, &mut statistics);
            play_by_replies(&hex, &reply_thresholds, &mut playout_board, random, &mut statistics);
        }
        let step = 0.3 / (1.0 + round as f64 / 8.0);
        for (feature, logit) in logits.iter_mut().enumerate() {
            let [gain, variance] =
                [0, 1].map(|part| statistics[feature][part] + statistics[symmetric_feature(feature)][part]);
            // A prior has two features, which share the credit.
            let share = if feature < PLAYOUT { 0.5 } else { 1.0 };
            *logit += step * (share * gain / (variance + SHRINKAGE) / TEMPERATURE - *logit);
        }
    }
}

/// A position, the move that led to it, and whether Black wins it.
type Example = (State<u64>, usize, bool);

/// The last positions of quick games, as far back as a short solve reaches.
fn solved_positions(hex: &Hex<u64>, count: usize, random: &mut Random) -> Vec<Example> {
    let (mut player, mut solver) = (hex.player(8 << 20).unwrap(), hex.solver(16 << 20).unwrap());
    player.tuning_mut().study_after = u32::MAX;
    let mut examples = Vec::new();
    while examples.len() < count {
        let (mut position, mut line) = (hex.start(), Vec::new());
        player.restart(random.bits());
        loop {
            // Random moves give the variety that the positions in a search have.
            let best = if line.len() < 2 || random.below(8) == 0 {
                random.pick(&hex.moves(&position)).copied()
            } else {
                Some(player.search(&position, &Budget::unlimited().nodes(150)))
                    .filter(|it| it.proven.is_none())
                    .and_then(|it| it.best)
            };
            let Some(mv @ Move::Place(cell)) = best else { break };
            hex.play(&mut position, mv);
            line.push((position, hex.size().index(cell)));
        }
        examples.extend(line.into_iter().rev().map_while(|(position, last)| {
            let outcome = solver.solve(&position, Aim::Outcome, &Budget::unlimited().nodes(40)).outcome()?;
            Some((position, last, (outcome == Outcome::Win) == (position.mover() == Colour::Black)))
        }));
    }
    examples
}

/// The colour, ring and direction of each draw in a playout.
struct Draws(Vec<(Colour, usize, usize)>);

impl Observer for Draws {
    fn played(&mut self, _cell: usize, _colour: Colour) {}

    fn drew(&mut self, colour: Colour, ring: usize, direction: usize) {
        self.0.push((colour, ring, direction));
    }
}

/// Descends the squared error of the playouts' mean result, with AdaGrad's step for each feature.
fn simulation_balancing(
    hex: &Hex<u64>,
    examples: &[Example],
    logits: &mut [f64],
    rounds: usize,
    step: f64,
    random: &mut Random,
) {
    let (mut playout_board, mut draws) = (PlayoutBoard::new(hex.size()), Draws(Vec::new()));
    let mut squares = vec![0.0; FEATURES];
    for batch in (0..rounds).flat_map(|_| examples.chunks(200)) {
        let reply_thresholds = thresholds(&rounded(logits));
        let mut gradients = vec![[0.0; 7]; RINGS];
        for &(position, last, black_wins) in batch {
            let mut black_won = |draws: &mut Draws| {
                draws.0.clear();
                let start = (position.stones, position.mover(), Some(last));
                f64::from(
                    playout_board.play_out_with(&reply_thresholds, &hex.board, start, random, draws) == Colour::Black,
                )
            };
            let mean =
                (0..PLAYOUTS_A_POSITION).map(|_| black_won(&mut draws)).sum::<f64>() / PLAYOUTS_A_POSITION as f64;
            for _ in 0..PLAYOUTS_A_POSITION {
                let credit = (f64::from(black_wins) - mean) * (black_won(&mut draws) - mean);
                draws.0.iter().for_each(|&(_, ring, direction)| gradients[ring][direction] += credit);
            }
        }
        let gradient = |feature: usize| {
            let (ring, direction) = ((feature - PLAYOUT) / 6, (feature - PLAYOUT) % 6);
            gradients[ring][direction]
                - gradients[ring].iter().sum::<f64>() * chance(&reply_thresholds, ring, direction)
        };
        for feature in PLAYOUT..FEATURES {
            let gradient = gradient(feature) + gradient(symmetric_feature(feature));
            squares[feature] += gradient * gradient;
            logits[feature] += step * gradient / (squares[feature] + 100.0).sqrt();
        }
    }
}

#[test]
#[ignore = "takes four minutes and rewrites the weights"]
fn train_patterns() {
    let (mut logits, mut random) = (vec![0.0; FEATURES], Random::new(1));
    policy_gradient(&mut logits, 20, 120_000, &mut random);
    let hex = Hex::fitting(Size::square(8).unwrap()).unwrap();
    let mut examples = solved_positions(&hex, 8000, &mut random);
    random.shuffle(&mut examples);
    simulation_balancing(&hex, &examples, &mut logits, 35, 0.6, &mut random);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/policy/weights.bin"), rounded(&logits)).unwrap();
}

#[test]
fn the_weights_are_in_range_and_symmetric() {
    for (feature, weight) in LEARNED.iter().enumerate() {
        assert!(weight.cast_signed().abs() <= 63);
        assert_eq!(
            (symmetric_feature(symmetric_feature(feature)), LEARNED[symmetric_feature(feature)]),
            (feature, *weight)
        );
    }
}

#[test]
fn a_short_training_discovers_that_a_bridge_is_worth_saving() {
    let mut logits = vec![0.0; FEATURES];
    policy_gradient(&mut logits, 3, 15_000, &mut Random::new(1));
    // The ring of two own stones with the first direction between them, and the same with the opponent's.
    let [own, opposing] = [1, 2].map(|digit| PLAYOUT + 6 * digit * (3 + 243));
    for weights in [&rounded(&logits), LEARNED] {
        assert!(weights[own].cast_signed() > 0.max(weights[opposing].cast_signed()));
    }
}
