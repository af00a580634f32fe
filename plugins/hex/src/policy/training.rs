//! Makes `weights.bin`, from nothing but this crate's own games:
//!
//! ```sh
//! cargo test --release -p search-core-hex --lib -- --ignored train
//! ```
//!
//! All weights are first learned by playing to win. Those of playouts are then balanced: moved until playouts predict
//! what the solver proves, which playing to win does not ensure. The positions to solve come from the player with its
//! present weights, so each run gives slightly different ones.

extern crate std;

use alloc::vec;
use alloc::vec::Vec;

use search_core::solve::{Aim, Solve};
use search_core::{Budget, Outcome, Random, Rules};

use super::Sketch;
use super::features::{
    AROUND, BESIDE, EVEN_ODDS, FEATURES, Features, LEARNED, OUTERS, PLAYOUT, RINGS, Thresholds, Weights, ZONE, ZONES,
    odds, thresholds,
};
use super::playout::Observer;
use crate::{Colour, Hex, Move, Size, State};

/// The gain in the chance of winning that multiplies a prior by e.
const TEMPERATURE: f64 = 0.012;
/// A feature's advantage is shrunk as if it had made no difference in this many more choices.
const DOUBT: f64 = 300.0;
const PLAYOUTS_A_POSITION: usize = 16;

/// The feature that a symmetry of the game makes the same as `feature`.
fn twin(feature: usize) -> usize {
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
        PLAYOUT + twin((feature - PLAYOUT) / 6) * 6 + (feature - PLAYOUT + 3) % 6
    }
}

fn rounded(logits: &[f64]) -> Weights {
    core::array::from_fn(|feature| ((8.0 * logits[feature]).round().clamp(-63.0, 63.0) as i8).cast_unsigned())
}

/// Plays a game in which each move is drawn by its prior, from among the replies and two other cells. Adds to each
/// feature's tally what choosing it gained, and how uncertain the choice was.
fn play_by_priors(
    hex: &Hex<u128>,
    weights: &Weights,
    sketch: &mut Sketch,
    random: &mut Random,
    tallies: &mut [[f64; 2]],
) {
    let (mut position, mut last) = (hex.start(), None);
    let mut empty: Vec<usize> = (0..hex.size().area()).collect();
    let mut surprises = Vec::new();
    // Scattered stones give the variety that the positions in a search have.
    let scattered = empty.len() - random.below(11) as usize;
    sketch.load(&hex.board, &position.stones);
    while position.winner().is_none() {
        let mover = position.mover();
        let any = [(); 2].map(|()| sketch.slot(*random.pick(&empty).unwrap()));
        let mut draw = |options: &[(Features, u32)], otherwise: u32| {
            let total = otherwise + options.iter().map(|option| option.1).sum::<u32>();
            let (mut left, mut drawn) = (i64::from(random.below(total)), None);
            for (index, &(features, odds)) in options.iter().enumerate().filter(|(_, option)| option.1 > 0) {
                drawn = drawn.or((left < odds.into()).then_some(index));
                left -= i64::from(odds);
                let chance = f64::from(odds) / f64::from(total);
                surprises.push((features, mover, f64::from(drawn == Some(index)) - chance, chance * (1.0 - chance)));
            }
            drawn
        };
        let slot = match last.filter(|_| empty.len() <= scattered) {
            None => any[0],
            Some(last) => match draw(&sketch.replies(weights, last, mover), EVEN_ODDS * empty.len() as u32) {
                Some(direction) => sketch.beside(last, mover, direction),
                None => {
                    any[draw(&any.map(|slot| sketch.features(slot, mover)).map(|it| (it, odds(weights, it))), 0)
                        .unwrap()]
                }
            },
        };
        let cell = sketch.put(slot, mover);
        empty.retain(|&other| other != cell);
        hex.play(&mut position, Move::Place(hex.size().cell(cell)));
        last = Some(slot);
    }
    for (features, mover, surprise, variance) in surprises {
        let gain = surprise * if position.winner() == Some(mover) { 0.5 } else { -0.5 };
        features
            .into_iter()
            .for_each(|feature| tallies[feature] = [tallies[feature][0] + gain, tallies[feature][1] + variance]);
    }
}

/// The same for a playout.
fn play_by_replies(
    hex: &Hex<u128>,
    table: &Thresholds,
    sketch: &mut Sketch,
    random: &mut Random,
    tallies: &mut [[f64; 2]],
) {
    let (mut draws, mover) = (Draws(Vec::new()), Colour::BOTH[random.below(2) as usize]);
    let winner = sketch.play_out_with(table, &hex.board, ([0; 2], mover, None), random, &mut draws);
    for (mover, ring, drawn) in draws.0 {
        for (direction, tally) in tallies[PLAYOUT + 6 * ring..][..6].iter_mut().enumerate() {
            let chance = chance(table, ring, direction);
            tally[0] += (f64::from(direction == drawn) - chance) * if mover == winner { 0.5 } else { -0.5 };
            tally[1] += chance * (1.0 - chance);
        }
    }
}

fn chance(table: &Thresholds, ring: usize, direction: usize) -> f64 {
    f64::from((table[ring] >> (8 * direction)) as u8 - (table[ring] << 8 >> (8 * direction)) as u8) / 128.0
}

/// Moves each weight towards its feature's advantage over a temperature: a natural policy gradient with an entropy
/// bonus.
fn learn_to_win(logits: &mut [f64], rounds: usize, games: usize, random: &mut Random) {
    let hex = Hex::fitting(Size::square(9).unwrap()).unwrap();
    let mut sketch = Sketch::new(hex.size());
    for round in 0..rounds {
        let (weights, mut tallies) = (rounded(logits), vec![[0.0; 2]; FEATURES]);
        let table = thresholds(&weights);
        for _ in 0..games {
            play_by_priors(&hex, &weights, &mut sketch, random, &mut tallies);
            play_by_replies(&hex, &table, &mut sketch, random, &mut tallies);
        }
        let step = 0.3 / (1.0 + round as f64 / 8.0);
        for (feature, logit) in logits.iter_mut().enumerate() {
            let [gain, variance] = [0, 1].map(|part| tallies[feature][part] + tallies[twin(feature)][part]);
            // A prior has two features, which share the credit.
            let share = if feature < PLAYOUT { 0.5 } else { 1.0 };
            *logit += step * (share * gain / (variance + DOUBT) / TEMPERATURE - *logit);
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

/// Descends the squared error of the playouts' mean result, with steps scaled feature by feature.
fn balance(hex: &Hex<u64>, examples: &[Example], logits: &mut [f64], rounds: usize, step: f64, random: &mut Random) {
    let (mut sketch, mut draws) = (Sketch::new(hex.size()), Draws(Vec::new()));
    let mut squares = vec![0.0; FEATURES];
    for batch in (0..rounds).flat_map(|_| examples.chunks(200)) {
        let table = thresholds(&rounded(logits));
        let mut slopes = vec![[0.0; 7]; RINGS];
        for &(position, last, black_wins) in batch {
            let mut black_won = |draws: &mut Draws| {
                draws.0.clear();
                let start = (position.stones, position.mover(), Some(last));
                f64::from(sketch.play_out_with(&table, &hex.board, start, random, draws) == Colour::Black)
            };
            let mean =
                (0..PLAYOUTS_A_POSITION).map(|_| black_won(&mut draws)).sum::<f64>() / PLAYOUTS_A_POSITION as f64;
            for _ in 0..PLAYOUTS_A_POSITION {
                let credit = (f64::from(black_wins) - mean) * (black_won(&mut draws) - mean);
                draws.0.iter().for_each(|&(_, ring, direction)| slopes[ring][direction] += credit);
            }
        }
        let slope = |feature: usize| {
            let (ring, direction) = ((feature - PLAYOUT) / 6, (feature - PLAYOUT) % 6);
            slopes[ring][direction] - slopes[ring].iter().sum::<f64>() * chance(&table, ring, direction)
        };
        for feature in PLAYOUT..FEATURES {
            let slope = slope(feature) + slope(twin(feature));
            squares[feature] += slope * slope;
            logits[feature] += step * slope / (squares[feature] + 100.0).sqrt();
        }
    }
}

#[test]
#[ignore = "takes four minutes and rewrites the weights"]
fn train() {
    let (mut logits, mut random) = (vec![0.0; FEATURES], Random::new(1));
    learn_to_win(&mut logits, 20, 120_000, &mut random);
    let hex = Hex::fitting(Size::square(8).unwrap()).unwrap();
    let mut examples = solved_positions(&hex, 8000, &mut random);
    random.shuffle(&mut examples);
    balance(&hex, &examples, &mut logits, 35, 0.6, &mut random);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/policy/weights.bin"), rounded(&logits)).unwrap();
}

#[test]
fn the_weights_are_in_range_and_symmetric() {
    for (feature, weight) in LEARNED.iter().enumerate() {
        assert!(weight.cast_signed().abs() <= 63);
        assert_eq!((twin(twin(feature)), LEARNED[twin(feature)]), (feature, *weight));
    }
}

#[test]
fn a_short_training_discovers_that_a_bridge_is_worth_saving() {
    let mut logits = vec![0.0; FEATURES];
    learn_to_win(&mut logits, 3, 15_000, &mut Random::new(1));
    // The ring of two own stones with the first direction between them, and the same with the opponent's.
    let [own, opposing] = [1, 2].map(|digit| PLAYOUT + 6 * digit * (3 + 243));
    for weights in [&rounded(&logits), LEARNED] {
        assert!(weights[own].cast_signed() > 0.max(weights[opposing].cast_signed()));
    }
}
