//! Makes `weights.bin` and the constants of the search, from nothing but this crate's own games:
//!
//! ```sh
//! cargo test --release -p search-core-hex --lib -- --ignored --nocapture train_network
//! ```
//!
//! It is expert iteration (Anthony, Tian and Barber, 2017): the player plays itself, and the network learns its visits
//! and values. The two sides of each game have slightly different constants, so the same games tune those, by
//! simultaneous perturbation (SPSA; Spall, 1992). It prints them, and `HexGuide::tuning` follows them loosely.
//!
//! The shipped weights came from these functions, run a round at a time with about the numbers of [`ROUNDS`]. The search
//! changed between rounds, and its constants were twice set anew. So a run does not give the same bytes, and the
//! strength of its weights has not been measured.

extern crate std;

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU64, Ordering};
use core::time::Duration;
use std::println;

use search_core::mcts::{Advice, Guide, Mcts, Proven, Reached, Trace, Tuning};
use search_core::{Budget, Clock, Cpu, Random, Rules};

use super::fitting::{Example, VALUE_WEIGHT, backpropagate, fit, initial_weights};
use super::layer::{LAYER_ROWS, Row, ZEROS, add_scaled, dot};
use super::{LEARNED, Network, ROWS, STEP};
use crate::analysis::Verdict;
use crate::study::Study;
use crate::{Hex, HexGuide, Move, Size, State};

/// For each round, the pairs of games to play and then the batches to fit. It fits to the last [`WINDOW`] rounds.
const ROUNDS: [(usize, i32); 6] = [(50, 400), (100, 900), (95, 1600), (110, 1800), (220, 3200), (160, 3600)];
const WINDOW: usize = 4;
const LEARNING_RATE: f32 = 0.003;
/// In playouts.
const WORK_A_MOVE: u64 = 9000;
const SIDES: [usize; 8] = [8, 9, 9, 10, 11, 11, 11, 11];
const MEMORY: usize = 16 << 20;
/// What a study costs, in playouts.
const STUDY_COST: u64 = 350;
/// How much of a position's value comes from the next one's, and so from the rest of the game (TD(λ)).
const LAMBDA: f32 = 0.85;
/// One move in so many is drawn by its prior, since a search mostly evaluates positions after worse moves than it plays.
const EXPLORING_PERIOD: u32 = 12;
/// The two sides' constants are this far either way from the present ones, and the winner's draw them by a step; both
/// in logarithms.
const PERTURBATION: f32 = 0.45;
const TUNING_STEP: f32 = 0.015;

/// Counts work in place of time, so that the games are repeatable. A playout is a microsecond.
struct Work(AtomicU64);

impl Clock for Work {
    fn now(&self) -> Duration {
        Duration::from_micros(self.0.load(Ordering::Relaxed))
    }
}

struct Counted<'a>(HexGuide<u128>, &'a Work);

impl Guide<Hex<u128>> for Counted<'_> {
    fn static_look(&mut self, hex: &Hex<u128>, reached: &Reached<'_, Hex<u128>>, advice: &mut Advice<Move>) {
        self.1.0.fetch_add(2, Ordering::Relaxed);
        self.0.static_look(hex, reached, advice);
    }

    fn study(&mut self, hex: &Hex<u128>, reached: &Reached<'_, Hex<u128>>, advice: &mut Advice<Move>) {
        self.0.study(hex, reached, advice);
        self.1.0.fetch_add(STUDY_COST, Ordering::Relaxed);
    }

    fn playout(
        &mut self,
        hex: &Hex<u128>,
        at: &mut State<u128>,
        last: Option<Move>,
        random: &mut Random,
        to: &mut Trace,
    ) {
        self.1.0.fetch_add(1, Ordering::Relaxed);
        self.0.playout(hex, at, last, random, to);
    }
}

/// The constants that are tuned, in the order of [`tuning`]. All are positive.
type Constants = [f32; 7];
const FIRST_CONSTANTS: Constants = [0.3, 3.0, 0.5, 90.0, 1.8, 8.0, 60.0];

fn tuning([fpu, prior, puct, rave, estimate_odds, expand_after, study_after]: Constants) -> Tuning {
    let mut tuning = Tuning::default();
    (tuning.fpu_reduction, tuning.prior_weight, tuning.puct_weight, tuning.rave_visits) = (fpu, prior, puct, rave);
    tuning.exploration = 0.0;
    tuning.estimate_weight = estimate_odds / (1.0 + estimate_odds);
    (tuning.expand_after, tuning.study_after) = (expand_after.round() as u32, study_after.round() as u32);
    tuning.stops_early = false;
    tuning
}

/// A position of a game, and what its search found.
struct Searched {
    position: State<u128>,
    last: Option<usize>,
    visits: Vec<(usize, f32)>,
    reward: f32,
    /// Whether the move played was not the search's.
    explores: bool,
}

/// Plays from `position` until the winner is proven, and says whether that is Black, who has the first of `sides`.
fn play(
    hex: &Hex<u128>,
    mut position: State<u128>,
    (weights, sides): (&[Row], [Constants; 2]),
    work_a_move: u64,
    random: &mut Random,
) -> (Vec<Searched>, bool) {
    let work = Work(AtomicU64::new(0));
    let mut players = sides.map(|constants| {
        let mut guide = HexGuide::new(hex, MEMORY).unwrap();
        let study = guide.study.as_mut().unwrap();
        study.network.weights.copy_from_slice(weights);
        study.favours_root = false;
        let mut player = Mcts::with_guide(*hex, Counted(guide, &work), MEMORY).unwrap().with_seed(random.bits());
        *player.tuning_mut() = tuning(constants);
        player
    });
    let budget = Budget::unlimited().time(Duration::from_micros(work_a_move), &work).nodes(work_a_move);
    let (mut game, mut last) = (Vec::new(), None);
    loop {
        let (mover, player) = (position.mover(), &mut players[position.mover().index()]);
        let decision = player.search(&position, &budget);
        let [won, lost] = [mover, mover.opponent()].map(|colour| Some(Proven::Winner(colour.player())));
        let worth_trying = |proven| proven != lost && (decision.proven != won || proven == won);
        let moves: Vec<_> = player.root_moves().filter(|it| worth_trying(it.proven)).collect();
        let mut mv = decision.best.unwrap();
        if decision.proven.is_none() && random.below(EXPLORING_PERIOD) == 0 {
            let mut left = random.unit() as f32 * moves.iter().map(|it| it.prior).sum::<f32>();
            let drawn = moves.iter().find(|it| {
                left -= it.prior;
                left < 0.0
            });
            mv = drawn.map_or(mv, |it| it.mv);
        }
        let visits = moves.iter().filter_map(|it| Some((hex.cell_index(Some(it.mv))?, it.visits as f32 + 1e-3)));
        let (reward, explores) = (decision.reward, Some(mv) != decision.best);
        game.push(Searched { position, last, visits: visits.collect(), reward, explores });
        // The play goes on past the first proofs, to the positions that static analysis decides.
        if decision.proven.is_some() && decision.nodes == 0 && (decision.reused == 0 || moves.is_empty()) {
            return (game, (decision.proven == won) == (mover.index() == 0));
        }
        hex.play(&mut position, mv);
        last = hex.cell_index(Some(mv));
    }
}

/// Plays one random opening twice, with the colours swapped, and moves `constants` towards those of the better side.
fn play_pair(
    weights: &[Row],
    constants: &mut Constants,
    work_a_move: u64,
    random: &mut Random,
) -> (Hex<u128>, [Vec<Searched>; 2]) {
    let hex = Hex::fitting(Size::square(*random.pick(&SIDES).unwrap()).unwrap()).unwrap();
    let mut opening = hex.start();
    for _ in 0..*random.pick(&[1, 1, 1, 2, 2, 3, 4]).unwrap() {
        let mv = *random.pick(&hex.moves(&opening)).unwrap();
        hex.play(&mut opening, mv);
    }
    let signs = constants.map(|_| if random.below(2) == 0 { 1.0 } else { -1.0 });
    let moved = |from: Constants, by: f32| core::array::from_fn(|index| from[index] * (by * signs[index]).exp());
    let games = [1.0, -1.0].map(|black: f32| {
        let sides = [black, -black].map(|side| moved(*constants, side * PERTURBATION));
        let (game, black_won) = play(&hex, opening, (weights, sides), work_a_move, random);
        *constants = moved(*constants, if black_won { black } else { -black } * TUNING_STEP);
        game
    });
    (hex, games)
}

/// The positions of `game` that the network would be asked about.
fn examples_of(hex: &Hex<u128>, game: &[Searched]) -> Vec<Example> {
    let Study { mut analyser, network, .. } = Study::new(hex.size(), MEMORY).unwrap();
    let (mut examples, mut inputs, mut next_value) = (Vec::new(), network.inputs, None);
    for &Searched { position, last, ref visits, reward, explores } in game.iter().rev() {
        let follows = next_value.filter(|_| !explores && reward > 0.0 && reward < 1.0);
        let value = follows.map_or(reward, |next: f32| reward + LAMBDA * (1.0 - next - reward));
        next_value = Some(value);
        let verdict = analyser.analyse(&hex.board, &position.stones, position.mover(), false, &Budget::unlimited());
        if let Verdict::Open(moves) = verdict
            && inputs.describe(&hex.board, &mut analyser, position.mover(), moves, last)
        {
            // Squares, since even a poor move gets the visits that lead to its study.
            let visits = visits.iter().filter(|&&(cell, _)| moves >> cell & 1 == 1).map(|&(cell, it)| (cell, it * it));
            let total: f32 = visits.clone().map(|(_, visits)| visits).sum();
            let policy = visits.map(|(cell, visits)| (inputs.slot(cell), visits / total)).collect();
            examples.push(Example { inputs: inputs.clone(), policy, value });
        }
    }
    examples
}

/// The mean losses of the policy and the value.
fn losses(weights: &[Row], examples: &[Example]) -> [f32; 2] {
    let mut unused = alloc::vec![ZEROS; ROWS];
    let each = examples.iter().map(|example| backpropagate(weights, example, &mut unused));
    each.fold([0.0; 2], |sum, loss| [sum[0] + loss[0], sum[1] + loss[1]]).map(|sum| sum / examples.len() as f32)
}

/// The contents of `weights.bin` after `rounds`, which are like [`ROUNDS`].
fn train(rounds: &[(usize, i32)], work_a_move: u64) -> Vec<u8> {
    let (mut random, mut constants) = (Random::new(1), FIRST_CONSTANTS);
    let (mut weights, mut examples, mut starts) = (initial_weights(&mut random), Vec::new(), Vec::new());
    for (round, &(pairs, steps)) in rounds.iter().enumerate() {
        starts.push(examples.len());
        for _ in 0..pairs {
            let (hex, games) = play_pair(&weights, &mut constants, work_a_move, &mut random);
            examples.extend(games.iter().flat_map(|game| examples_of(&hex, game)));
        }
        println!("losses on new games {:?}\n{:?}", losses(&weights, &examples[starts[round]..]), tuning(constants));
        fit(&mut weights, &examples[starts[(round + 1).saturating_sub(WINDOW)]..], steps, LEARNING_RATE, &mut random);
    }
    to_bytes(&weights)
}

fn to_bytes(weights: &[Row]) -> Vec<u8> {
    weights.as_flattened().iter().flat_map(|weight| ((weight / STEP).round() as i16).to_le_bytes()).collect()
}

#[test]
#[ignore = "takes about twenty minutes and rewrites the weights"]
fn train_network() {
    let bytes = train(&ROUNDS, WORK_A_MOVE);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/network/weights.bin"), bytes).unwrap();
}

#[test]
fn a_short_training_gives_new_weights_in_the_shipped_format() {
    assert_eq!(to_bytes(&Network::new(Size::default()).unwrap().weights), LEARNED);
    let trained = train(&[(1, 1)], STUDY_COST + 20);
    assert_eq!(trained.len(), LEARNED.len());
    assert_ne!(trained, to_bytes(&initial_weights(&mut Random::new(1))));
}

/// Of a quick game that the shipped weights have not seen.
fn new_examples(side: usize, random: &mut Random) -> Vec<Example> {
    let hex = Hex::fitting(Size::square(side).unwrap()).unwrap();
    let (weights, opening) = (Network::new(hex.size()).unwrap().weights, Move::Place(hex.size().cell(side)));
    let (game, _) = play(&hex, hex.after(&hex.start(), opening), (&weights, [FIRST_CONSTANTS; 2]), 3000, random);
    examples_of(&hex, &game)
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let mut random = Random::new(1);
    let (example, weights) =
        (new_examples(7, &mut random).pop().unwrap(), Network::new(Size::default()).unwrap().weights);
    let mut gradient = alloc::vec![ZEROS; ROWS];
    backpropagate(&weights, &example, &mut gradient);
    // Each layer, and the heads, along their part of the gradient.
    for start in (0..ROWS).step_by(LAYER_ROWS) {
        let rows = start..ROWS.min(start + LAYER_ROWS);
        let length = gradient[rows.clone()].iter().map(|row| dot(row, row)).sum::<f32>().sqrt();
        let [before, after] = [-1e-3, 1e-3].map(|step| {
            let mut moved = weights.clone();
            rows.clone().for_each(|row| add_scaled(&mut moved[row], &gradient[row], step / length));
            let [policy, value] = losses(&moved, core::slice::from_ref(&example));
            policy + VALUE_WEIGHT * value
        });
        assert!(((after - before) / 2e-3 / length - 1.0).abs() < 0.05, "row {start}: {before} {after} {length}");
    }
}

#[test]
fn a_short_fit_lowers_both_losses() {
    let mut random = Random::new(2);
    let (examples, mut weights) = (new_examples(8, &mut random), initial_weights(&mut random));
    let before = losses(&weights, &examples);
    fit(&mut weights, &examples, 10, LEARNING_RATE, &mut random);
    let after = losses(&weights, &examples);
    assert!(after[0] < before[0] && after[1] < before[1], "{before:?} {after:?}");
}

#[test]
fn every_processor_gives_the_same_outputs() {
    let mut network = Network::new(Size::square(7).unwrap()).unwrap();
    network.inputs = new_examples(7, &mut Random::new(3)).pop().unwrap().inputs;
    let [portable, detected] =
        [Cpu::PORTABLE, Cpu::detect()].map(|cpu| (network.evaluate(cpu), network.outputs.clone()));
    assert_eq!(portable, detected);
}
