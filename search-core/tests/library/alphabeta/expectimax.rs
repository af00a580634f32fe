//! Games with chance: the engine against plain expectimax, what it calls certain, and what it refuses.

use search_core::alphabeta::Indifferent;
use search_core::retrograde::TableError;
use search_core::{Bounds, ChooseMove, Probe, Value};

use super::*;

/// Games of every mix of chance, with plain and scored endings.
fn with_chance(game: RandomGame) -> RandomGame {
    RandomGame { chance: 1 + game.seed % 3, max_payoff: 1 + (game.seed / 3 % 2) as i32, ..game }
}

/// Textbook expectimax for `who`: the expected payoff, and the least and the most that luck allows.
///
/// It shares nothing with the engine. At the horizon the last two are unknown, and so as wide as can be.
fn expectimax(game: &RandomGame, position: &Position, who: Player, depth: u32) -> (f64, i32, i32) {
    let max = game.max_payoff;
    let Some(mover) = game.turn(position) else {
        let payoff = game.payoff(position, who);
        return (payoff.into(), payoff, payoff);
    };
    if depth == 0 {
        let evaluation = f64::from(RandomEvaluator.evaluate(game, position, who)) / 160.0;
        return (evaluation.clamp((-max).into(), max.into()), -max, max);
    }
    let weight = |mv| if mover == Player::CHANCE { f64::from(game.chance_weight(position, mv)) } else { 1.0 };
    let moves: Vec<u8> = game.moves(position).into_iter().filter(|&mv| weight(mv) > 0.0).collect();
    let total: f64 = moves.iter().map(|&mv| weight(mv)).sum();
    let results = moves.iter().map(|&mv| {
        let (mean, least, most) = expectimax(game, &game.after(position, mv), who, depth - 1);
        (if mover == Player::CHANCE { mean * weight(mv) / total } else { mean }, least, most)
    });
    let both = |a: (f64, i32, i32), b: (f64, i32, i32)| match mover {
        Player::CHANCE => (a.0 + b.0, a.1.min(b.1), a.2.max(b.2)),
        _ if mover == who => (a.0.max(b.0), a.1.max(b.1), a.2.max(b.2)),
        _ => (a.0.min(b.0), a.1.min(b.1), a.2.min(b.2)),
    };
    results.reduce(both).unwrap()
}

#[test]
fn the_value_and_the_move_are_those_of_plain_expectimax() {
    let (mut certain, mut pruned, mut plain_nodes) = (0, 0, 0);
    for seed in 0..600 {
        let cyclic = RandomGame { cyclic: true, layers: 4, ..RandomGame::small(seed) };
        for game in [RandomGame::small(seed), cyclic, RandomGame::endless(seed)].map(with_chance) {
            let (start, plies) = (game.start(), 1 + seed as u32 % 7);
            let memory = [0, 100, 1 << 10, 1 << 14, 1 << 16][seed as usize % 5];
            let report = engine(game, memory, Options::empty()).search(&start, &depth(plies));
            let plain = minimax(&game, &RandomEvaluator, &start, &depth(plies));
            assert_eq!(report.score, plain.score, "seed {seed}");
            (pruned, plain_nodes) = (pruned + report.nodes, plain_nodes + plain.nodes);

            let who = game.side_to_move(&start);
            let (mean, least, most) = expectimax(&game, &start, who, plies);
            match report.score {
                Score::Estimate(estimate) => {
                    assert!((f64::from(estimate) - 160.0 * mean).abs() < 0.51, "seed {seed}");
                    assert!(least < game.max_payoff && most > -game.max_payoff, "seed {seed}");
                }
                Score::Win { payoff, .. } | Score::Loss { payoff, .. } => {
                    assert_eq!((least, most), (payoff, payoff), "seed {seed}");
                    certain += 1;
                }
                score => panic!("seed {seed}: {score}"),
            }
            assert_eq!(report.best.is_none(), game.turn(&start) == Some(Player::CHANCE));
            if let Some(best) = report.best {
                let (after, least_after, _) = expectimax(&game, &game.after(&start, best), who, plies - 1);
                assert!(
                    (after - mean).abs() < 1e-4 && (least < game.max_payoff || least_after == least),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(certain > 50 && 2 * pruned < plain_nodes, "{certain} certain; {pruned} nodes against {plain_nodes}");
}

#[test]
fn one_engine_follows_a_game_to_its_end() {
    for game in (0..30).map(|seed| with_chance(RandomGame::small(seed))) {
        Laws::of(game).evaluator(RandomEvaluator, 3).try_random_lines(2, 10).unwrap();
        let (mut engine, mut position) = (engine(game, 1 << 14, Options::empty()), game.start());
        let mut random = Random::new(game.seed);
        while let Some(mv) = search_core::chance::random_move(&game, &position, &mut random) {
            let plain = minimax(&game, &RandomEvaluator, &position, &depth(5));
            assert_eq!(engine.search(&position, &depth(5)).score, plain.score, "seed {}", game.seed);
            game.play(&mut position, mv);
        }
        let (choice, who) = (engine.choose(&position, &depth(5)), game.side_to_move(&position));
        assert_eq!(
            (choice.best, choice.bounds.payoff(), choice.stopped),
            (None, Some(game.payoff(&position, who)), None)
        );
    }
}

#[test]
fn any_options_call_certain_only_what_no_luck_can_change() {
    let mut claims = 0;
    for game in (0..900).map(|seed| with_chance(RandomGame::small(seed))) {
        let (start, options) = (game.start(), Options::from_bits_truncate(game.draw(&(0, 0), 0) as u32));
        let (mean, least, most) = expectimax(&game, &start, game.side_to_move(&start), u32::MAX);
        let report = engine(game, 1 << 12, options).search(&start, &depth(2 + game.seed as u32 % 11));
        match report.score {
            Score::Win { payoff, .. } | Score::Loss { payoff, .. } => {
                assert_eq!((least, most), (payoff, payoff), "seed {}", game.seed);
                claims += 1;
            }
            Score::Estimate(estimate) if report.stopped.is_none() => {
                assert!((f64::from(estimate) - 160.0 * mean).abs() < 0.51, "seed {}", game.seed);
            }
            score => assert!(matches!(score, Score::Estimate(_)), "seed {}: {score}", game.seed),
        }
    }
    assert!(claims > 50, "{claims}");
}

#[test]
fn threads_find_the_value_of_expectimax() {
    for game in (0..6).map(|seed| with_chance(RandomGame { width: 300, ..RandomGame::endless(seed) })) {
        let (start, threads) = (game.start(), NonZeroUsize::new(3).unwrap());
        let report = engine(game, 1 << 12, Options::empty()).run_parallel(Request::new(&start, &depth(9)), threads);
        assert_eq!(report.score, minimax(&game, &RandomEvaluator, &start, &depth(9)).score);
    }
}

/// A game written out position by position, from position 0. A move is the next position.
#[derive(Clone, Copy)]
struct Listed {
    positions: &'static [Spot],
    max_payoff: i32,
    has_chance: bool,
}

enum Spot {
    First(&'static [usize]),
    Second(&'static [usize]),
    /// Each outcome with its weight.
    Roll(&'static [(usize, u32)]),
    /// The first player's payoff.
    End(i32),
}
use Spot::{End, First, Roll, Second};

impl Listed {
    fn new(positions: &'static [Spot]) -> Self {
        Self { positions, max_payoff: 1, has_chance: true }
    }

    fn search(self, plies: u32) -> (Option<usize>, Score, Option<Stop>) {
        let report = AlphaBeta::new(self, 1 << 12).unwrap().search(&0, &depth(plies));
        (report.best, report.score, report.stopped)
    }
}

impl Rules for Listed {
    type State = usize;
    type Move = usize;
    type List<T> = ArrayVec<T, 2>;

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, &at: &usize) -> Option<Player> {
        match self.positions[at] {
            First(_) => Some(Player::FIRST),
            Second(_) => Some(Player::SECOND),
            Roll(_) => Some(Player::CHANCE),
            End(_) => None,
        }
    }

    fn each_move(&self, &at: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        match self.positions[at] {
            First(moves) | Second(moves) => moves.iter().copied().try_for_each(visit),
            Roll(outcomes) => outcomes.iter().map(|&(next, _)| next).try_for_each(visit),
            End(_) => ControlFlow::Continue(()),
        }
    }

    fn play(&self, at: &mut usize, next: usize) {
        *at = next;
    }

    fn payoff(&self, &at: &usize, who: Player) -> i32 {
        let End(payoff) = self.positions[at] else { panic!("the game is not over") };
        [payoff, -payoff][who.index()]
    }

    fn max_payoff(&self) -> i32 {
        self.max_payoff
    }

    fn can_repeat(&self) -> bool {
        true
    }

    fn has_chance(&self) -> bool {
        self.has_chance
    }

    fn chance_weight(&self, &at: &usize, outcome: usize) -> u32 {
        let Roll(outcomes) = self.positions[at] else { panic!("the turn is not chance's") };
        outcomes.iter().find(|&&(next, _)| next == outcome).unwrap().1
    }
}

#[test]
fn a_near_certainty_is_no_win_and_an_even_chance_no_draw() {
    let nearly = Listed::new(&[First(&[1]), Roll(&[(2, u32::MAX - 1), (3, 1)]), End(1), End(-1)]);
    assert_eq!(nearly.search(9), (Some(1), Score::Estimate(1000), None));
    let surely = Listed::new(&[First(&[1]), Roll(&[(2, 1), (3, 0)]), End(1), End(-1)]);
    assert_eq!(surely.search(9), (Some(1), Score::Win { payoff: 1, plies: 2 }, None));
    let even = Listed::new(&[First(&[1]), Roll(&[(2, 1), (3, 1)]), End(1), End(-1)]);
    assert_eq!(even.search(9), (Some(1), Score::Estimate(0), None));
    let slow_but_sure = Listed::new(&[
        First(&[1, 4]),
        Roll(&[(2, u32::MAX - 1), (3, 1)]),
        End(1),
        End(-1),
        Second(&[5]),
        Roll(&[(2, 1), (6, 1)]),
        First(&[2]),
    ]);
    assert_eq!(slow_but_sure.search(9), (Some(4), Score::Win { payoff: 1, plies: 4 }, None));
}

#[test]
fn a_good_gamble_is_better_than_a_certain_small_win() {
    let game = Listed::new(&[First(&[1, 2]), End(1), Roll(&[(3, 1), (4, 1)]), End(9), End(-2)]);
    assert_eq!(Listed { max_payoff: 9, ..game }.search(9), (Some(2), Score::Estimate(3500), None));
}

#[test]
fn evaluations_and_estimates_keep_their_unit_when_the_largest_payoff_does_not_fit_in_it() {
    let game = Listed::new(&[First(&[1, 2]), End(1_000_000), Roll(&[(3, 1), (4, 1)]), End(-9_000_000), End(0)]);
    let game = Listed { max_payoff: 10_000_000, ..game };
    let half_as_good = |_: &usize, _| 500_000_000;
    let report = AlphaBeta::with_evaluator(game, half_as_good, 1 << 12).unwrap().search(&0, &depth(1));
    assert_eq!((report.best, report.score), (Some(1), Score::Estimate(1_000_000_000)));
    assert_eq!(AlphaBeta::new(game, 1 << 12).unwrap().search(&2, &depth(1)).score, Score::Estimate(-i32::MAX));
}

#[test]
fn a_cycle_is_a_draw_only_if_chance_has_no_part_in_it() {
    // Rolling until it succeeds wins in the end, though each failure repeats the position.
    let retry = Listed::new(&[First(&[1]), Roll(&[(0, 1), (2, 1)]), End(1)]);
    assert_eq!(retry.search(40), (Some(1), Score::Estimate(1000), Some(Stop::Depth)));
    let mut engine = AlphaBeta::new(retry, 1 << 12).unwrap();
    let earlier = [retry.hash(&0), retry.hash(&1)];
    assert_eq!(engine.run(Request::new(&0, &depth(40)).after(&earlier)).score, Score::Estimate(1000));

    // After the roll the second player can go round for ever.
    let stall = Listed::new(&[Roll(&[(1, 1), (3, 1)]), Second(&[2, 3]), First(&[1]), End(1)]);
    let ahead = |_: &usize, _| 800;
    let report = AlphaBeta::with_evaluator(stall, ahead, 1 << 12).unwrap().search(&0, &depth(9));
    assert_eq!((report.best, report.score, report.line.len()), (None, Score::Estimate(500), 0));
}

#[test]
fn bad_odds_undeclared_chance_and_payoffs_out_of_range_are_refused() {
    let fair = Listed::new(&[First(&[1]), Roll(&[(2, 1), (3, 1)]), End(1), End(-1)]);
    for game in [
        Listed::new(&[First(&[1]), Roll(&[])]),
        Listed::new(&[First(&[1]), Roll(&[(2, 0), (3, 0)]), End(1), End(-1)]),
        Listed::new(&[First(&[1]), Roll(&[(2, u32::MAX), (3, 1)]), End(1), End(-1)]),
        Listed::new(&[First(&[1]), Roll(&[(2, 1), (3, 1)]), End(2), End(-1)]),
        Listed { has_chance: false, ..fair },
    ] {
        for (root, best) in [(0, Some(1)), (1, None)] {
            let fast = AlphaBeta::new(game, 1 << 12).unwrap().search(&root, &depth(9));
            for report in [fast, minimax(&game, &Indifferent, &root, &depth(9))] {
                assert_eq!(
                    (report.best, report.score, report.stopped),
                    (best, Score::Estimate(0), Some(Stop::Unsupported))
                );
            }
        }
    }
}

#[test]
fn a_tablebase_is_refused_since_it_holds_no_expectations() {
    struct AllWon;

    impl Probe<Listed> for AllWon {
        fn bounds(&self, _: &usize) -> Result<Bounds, Stop> {
            Ok(Bounds::exactly(Value::win_in(2)))
        }

        fn check_game(&self, _: &Listed) -> Result<(), TableError> {
            Ok(())
        }
    }

    let game = Listed::new(&[First(&[1]), Roll(&[(2, 1), (3, 1)]), End(1), End(-1)]);
    let report = AlphaBeta::new(game, 0).unwrap().with_tablebase(AllWon).unwrap().search(&0, &depth(9));
    assert_eq!((report.best, report.score, report.stopped), (Some(1), Score::Estimate(0), Some(Stop::Unsupported)));
}
