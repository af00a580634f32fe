//! The alpha-beta engine against plain minimax, and at the edges of its budgets, transposition tables and clocks.

mod expectimax;
mod slices;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use search_core::alphabeta::{AlphaBeta, Evaluator, Options, Request, Score, TimeControl, minimax};
use search_core::hash::hash_of;
use search_core::laws::Laws;
use search_core::{ArrayVec, Budget, Clock, Player, Random, Rules, Stop};

/// A seeded game on a graph, with transpositions, extra turns and scored endings.
#[derive(Clone, Copy)]
struct RandomGame {
    seed: u64,
    /// Positions in a layer.
    width: u64,
    /// Play ends at this layer, or with `cyclic` goes round again.
    layers: u64,
    /// One position in this many ends the game early.
    endings: u64,
    cyclic: bool,
    players: u8,
    /// The bits of the hash that are kept.
    hash_mask: u64,
    /// Of every four positions, about this many are chance's.
    chance: u64,
    max_payoff: i32,
}

type Position = (u64, u64);

impl RandomGame {
    fn small(seed: u64) -> Self {
        Self {
            seed,
            width: 12,
            layers: 8,
            endings: 7,
            cyclic: false,
            players: 2,
            hash_mask: u64::MAX,
            chance: 0,
            max_payoff: 2,
        }
    }

    fn endless(seed: u64) -> Self {
        Self { width: 1 << 40, layers: 1000, endings: u64::MAX, ..Self::small(seed) }
    }

    fn draw(&self, position: &Position, purpose: u8) -> u64 {
        hash_of(&(self.seed, position, purpose))
    }
}

impl Rules for RandomGame {
    type State = Position;
    type Move = u8;
    type List<T> = ArrayVec<T, 5>;

    fn start(&self) -> Position {
        (0, 0)
    }

    fn turn(&self, position: &Position) -> Option<Player> {
        let over = position.0 == self.layers || position.0 > 0 && self.draw(position, 10).is_multiple_of(self.endings);
        if !over && self.chance > 0 && self.draw(position, 14) % 4 < self.chance {
            return Some(Player::CHANCE);
        }
        (!over).then(|| Player::new((position.0 % 2) as u8 ^ u8::from(self.draw(position, 11).is_multiple_of(5))))
    }

    fn each_move(&self, position: &Position, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..self.turn(position).map_or(0, |_| 1 + (self.draw(position, 12) % 5) as u8)).try_for_each(visit)
    }

    fn play(&self, position: &mut Position, mv: u8) {
        // Skipping a layer brings the search to one position at different depths.
        let layer = position.0 + 1 + u64::from(mv == 3);
        let layer = if self.cyclic { layer % self.layers } else { layer.min(self.layers) };
        *position = (layer, self.draw(position, mv) % self.width);
    }

    fn payoff(&self, position: &Position, who: Player) -> i32 {
        ((self.draw(position, 13) % 5) as i32 - 2).clamp(-self.max_payoff, self.max_payoff)
            * if who == Player::FIRST { 1 } else { -1 }
    }

    fn players(&self) -> u8 {
        self.players
    }

    fn max_payoff(&self) -> i32 {
        self.max_payoff
    }

    fn has_chance(&self) -> bool {
        self.chance > 0
    }

    /// Some are 0, and some nearly overflow.
    fn chance_weight(&self, position: &Position, outcome: u8) -> u32 {
        let weights = [0, 1, 1, 1, 2, 3, 10, u32::MAX / 5];
        weights[self.draw(position, 40 + outcome) as usize % 8].max(u32::from(outcome == 0))
    }

    fn can_repeat(&self) -> bool {
        self.cyclic
    }

    fn hash(&self, position: &Position) -> u64 {
        hash_of(position) & self.hash_mask
    }

    fn move_number(&self, mv: u8) -> Option<u32> {
        Some(mv.into())
    }
}

/// Arbitrary evaluations, which differ between the players.
struct RandomEvaluator;

impl Evaluator<RandomGame> for RandomEvaluator {
    fn evaluate(&self, game: &RandomGame, position: &Position, who: Player) -> i32 {
        (game.draw(position, 20 + who.index() as u8) % 401) as i32 - 200
    }

    fn priority(&self, game: &RandomGame, position: &Position, mv: u8) -> i32 {
        game.draw(position, 30 + mv) as i32
    }

    fn is_noisy(&self, _: &RandomGame, _: &Position, mv: u8) -> bool {
        mv == 2
    }

    /// Some evaluations are beyond a win, and are clamped.
    fn win_value(&self) -> i32 {
        160
    }
}

fn engine(game: RandomGame, memory: usize, options: Options) -> AlphaBeta<RandomGame, RandomEvaluator> {
    AlphaBeta::with_evaluator(game, RandomEvaluator, memory).unwrap().with_options(options)
}

fn depth(plies: u32) -> Budget<'static> {
    Budget::unlimited().depth(plies)
}

#[test]
fn the_value_and_the_line_are_those_of_minimax() {
    for seed in 0..60 {
        for game in [
            RandomGame::small(seed),
            RandomGame { cyclic: true, layers: 4, ..RandomGame::small(seed) },
            RandomGame::endless(seed),
        ] {
            Laws::of(game).evaluator(RandomEvaluator, 1 + seed as u32 % 7).try_random_lines(4, 10).unwrap();
        }
    }
}

#[test]
fn double_steps_land_on_the_depth_asked_for() {
    for game in (0..20).map(|seed| RandomGame { width: 30, ..RandomGame::endless(seed) }) {
        let budget = depth(6 + game.seed as u32 % 2);
        let mut depths = Vec::new();
        let mut engine = engine(game, 1 << 14, Options::DOUBLE_STEPS);
        let report = engine.run(Request::new(&(0, 0), &budget).on_depth(&mut |report| depths.push(report.depth)));
        assert_eq!(report.score, minimax(&game, &RandomEvaluator, &(0, 0), &budget).score);
        assert!(depths == [2, 4, 6] || depths == [1, 3, 5, 7]);
    }
}

#[test]
fn transposition_tables_of_any_size_give_the_same_value() {
    for game in (0..40).map(RandomGame::small) {
        let expected = minimax(&game, &RandomEvaluator, &game.start(), &Budget::unlimited()).score;
        for memory in [0, 1, 40, 100, 1 << 16] {
            let report = engine(game, memory, Options::SOUND).search(&game.start(), &Budget::unlimited());
            assert_eq!((report.score, report.stopped), (expected, None), "seed {} memory {memory}", game.seed);
        }
    }
}

#[test]
fn unsound_options_claim_only_true_results_and_keep_a_won_game_won() {
    let payoff = |score| match score {
        Score::Win { payoff, .. } | Score::Loss { payoff, .. } => Some(payoff),
        Score::Draw => Some(0),
        _ => None,
    };
    let mut claims = 0;
    for game in (0..300).map(RandomGame::small) {
        let truth = |position: &Position| {
            payoff(minimax(&game, &RandomEvaluator, position, &Budget::unlimited()).score).unwrap()
        };
        let start = game.start();
        let report = engine(game, 1 << 12, Options::default()).search(&start, &depth(2 + game.seed as u32 % 7));
        let Some(claimed) = payoff(report.score) else { continue };
        claims += 1;
        assert_eq!(claimed.signum(), truth(&start).signum(), "seed {}", game.seed);
        let next = game.after(&start, report.best.unwrap());
        let sign = if game.side_to_move(&next) == game.side_to_move(&start) { 1 } else { -1 };
        assert!(claimed <= 0 || sign * truth(&next) >= claimed, "seed {}", game.seed);
    }
    assert!(claims > 100);
}

#[test]
fn any_budget_gives_a_legal_move_from_the_last_finished_depth() {
    let game = RandomGame::endless(3);
    let start = game.start();
    for nodes in [0, 1, 2, 10, 100, 1000, 10_000] {
        let cut = engine(game, 1 << 16, Options::default()).search(&start, &Budget::unlimited().nodes(nodes));
        assert!(game.is_legal(&start, cut.best.unwrap()));
        assert_eq!((cut.nodes, cut.stopped), (nodes, Some(Stop::Nodes)));
        let whole = engine(game, 1 << 16, Options::default()).search(&start, &depth(cut.depth));
        assert_eq!((cut.best, cut.score, cut.line), (whole.best, whole.score, whole.line));
    }
    let raised = AtomicBool::new(true);
    let report = engine(game, 0, Options::default()).search(&start, &Budget::unlimited().stop_flag(&raised));
    assert_eq!((report.best.is_some(), report.stopped), (true, Some(Stop::Interrupted)));
}

#[test]
fn colliding_hashes_never_give_an_illegal_move() {
    for game in (0..60).map(|seed| RandomGame { hash_mask: seed % 4, ..RandomGame::endless(seed) }) {
        let mut position = game.start();
        let report = engine(game, 1 << 12, Options::default()).search(&position, &depth(8));
        assert!(report.best.is_some() && report.best == report.line.first().copied());
        assert!(report.line.iter().all(|&mv| game.try_play(&mut position, mv).is_ok()), "seed {}", game.seed);
    }
}

#[test]
fn a_finished_root_gives_its_own_result() {
    let game = RandomGame::small(1);
    let mut engine = engine(game, 1 << 12, Options::default());
    engine.search(&game.start(), &depth(4));
    let end = (0..).map(|place| (game.layers, place)).find(|end| game.payoff(end, Player::FIRST) == 2).unwrap();
    let report = engine.search(&end, &depth(4));
    assert_eq!((report.best, report.score, report.line.len()), (None, Score::Loss { payoff: -2, plies: 0 }, 0));
}

#[test]
fn three_players_are_refused_with_a_legal_move() {
    let report =
        engine(RandomGame { players: 3, ..RandomGame::small(1) }, 0, Options::default()).search(&(0, 0), &depth(3));
    assert_eq!((report.best.is_some(), report.stopped), (true, Some(Stop::Unsupported)));
    assert!(Stop::Unsupported.to_string().contains("search_core::Paranoid"));
}

#[test]
fn each_depth_is_reported_and_clearing_repeats_the_search() {
    let game = RandomGame { width: 200, ..RandomGame::endless(5) };
    let mut engine = engine(game, 1 << 16, Options::default());
    let mut reports = Vec::new();
    let last = engine.run(Request::new(&game.start(), &depth(9)).on_depth(&mut |report| reports.push(report.clone())));
    assert!(reports.iter().map(|report| report.depth).eq(1..=9));
    assert!(reports.is_sorted_by_key(|report| report.nodes));
    assert_eq!((&reports[8].line, reports[8].nodes), (&last.line, last.nodes));
    assert!(0.0 < last.hit_rate() && last.hit_rate() < 1.0);
    assert_ne!(engine.search(&game.start(), &depth(9)), last);
    engine.clear();
    assert_eq!(engine.search(&game.start(), &depth(9)), last);
}

/// A corridor of `length` cells with one move in each, whose last leads to a win for the first player. The second
/// player, in cell 1, may also step back.
#[derive(Clone, Copy)]
struct Corridor {
    length: u8,
    way_back: bool,
}

impl Rules for Corridor {
    type State = u8;
    type Move = i8;
    type List<T> = ArrayVec<T, 2>;

    fn start(&self) -> u8 {
        0
    }

    fn turn(&self, &cell: &u8) -> Option<Player> {
        (cell < self.length).then_some(Player::new(cell % 2))
    }

    fn each_move(&self, &cell: &u8, visit: impl FnMut(i8) -> ControlFlow<()>) -> ControlFlow<()> {
        let count = usize::from(cell < self.length) + usize::from(self.way_back && cell == 1);
        [1, -1].into_iter().take(count).try_for_each(visit)
    }

    fn play(&self, cell: &mut u8, step: i8) {
        *cell = cell.wrapping_add_signed(step);
    }

    fn payoff(&self, _: &u8, who: Player) -> i32 {
        if who == Player::FIRST { 1 } else { -1 }
    }

    fn can_repeat(&self) -> bool {
        true
    }
}

#[test]
fn a_win_of_149_plies_keeps_its_distance() {
    let mut engine = AlphaBeta::new(Corridor { length: 149, way_back: false }, 1 << 16).unwrap();
    assert_eq!(engine.search(&0, &Budget::unlimited()).score, Score::Win { payoff: 1, plies: 149 });
    assert_eq!(engine.search(&9, &Budget::unlimited()).score, Score::Loss { payoff: -1, plies: 140 });
}

#[test]
fn the_side_that_is_behind_repeats() {
    let corridor = Corridor { length: 5, way_back: true };
    let behind = |_: &u8, who| if who == Player::SECOND { -300 } else { 300 };
    let score = |options| {
        AlphaBeta::with_evaluator(corridor, behind, 1 << 12).unwrap().with_options(options).search(&1, &depth(8))
    };
    assert_eq!((score(Options::SOUND).best, score(Options::SOUND).score), (Some(-1), Score::Estimate(0)));
    assert_eq!(score(Options::empty()).score, Score::Estimate(-300));
}

#[test]
fn a_repetition_of_one_game_is_not_remembered_in_another() {
    let mut repetitions = 0;
    for game in
        (0..200).map(|seed| RandomGame { cyclic: true, layers: 100, endings: u64::MAX, ..RandomGame::small(seed) })
    {
        let earlier: Vec<u64> = (0..game.width).step_by(2).map(|place| game.hash(&(5, place))).collect();
        let mut used = engine(game, 1 << 16, Options::REPETITION);
        let with_past = used.run(Request::new(&game.start(), &depth(6)).after(&earlier)).score;
        let plain = minimax(&game, &RandomEvaluator, &game.start(), &depth(6)).score;
        repetitions += u32::from(with_past != plain);
        assert_eq!(used.search(&game.start(), &depth(6)).score, plain, "seed {}", game.seed);
    }
    assert!(repetitions > 20);
}

#[test]
fn threads_find_the_value_of_minimax_within_their_nodes() {
    let threads = NonZeroUsize::new(3).unwrap();
    for game in (0..12).map(|seed| RandomGame { width: 300, ..RandomGame::endless(seed) }) {
        let start = game.start();
        let mut engine = engine(game, 1 << 12, Options::empty());
        let report = engine.run_parallel(Request::new(&start, &depth(11)), threads);
        assert_eq!(report.score, minimax(&game, &RandomEvaluator, &start, &depth(11)).score);
        let report = engine.run_parallel(Request::new(&start, &Budget::unlimited().nodes(3000)), threads);
        assert!(report.nodes <= 3000 && game.is_legal(&start, report.best.unwrap()));
    }
}

/// A clock that runs only while positions are evaluated, a microsecond each.
#[derive(Default)]
struct EvaluationClock(AtomicU64);

impl Clock for EvaluationClock {
    fn now(&self) -> Duration {
        Duration::from_micros(self.0.load(Ordering::Relaxed))
    }
}

#[test]
fn the_clock_is_used_and_never_runs_out() {
    let overhead = Duration::from_micros(300);
    let mut random = Random::new(1);
    // Milliseconds on the clock and added a move, moves between refills, and the game's length in moves.
    for (start, added, period, moves) in
        [(400, 0, None, 40), (400, 0, None, 100), (5, 1, None, 300), (100, 0, Some(10), 50)]
    {
        let (game, clock) = (RandomGame::endless(random.bits()), EvaluationClock::default());
        let slow = |position: &Position, who| {
            clock.0.fetch_add(1, Ordering::Relaxed);
            RandomEvaluator.evaluate(&game, position, who)
        };
        let mut engine = AlphaBeta::with_evaluator(game, slow, 1 << 16).unwrap();
        let (start, added) = (Duration::from_millis(start), Duration::from_millis(added));
        let (mut remaining, mut granted, mut position) = (start, start, game.start());
        for played in 0..moves {
            let mut control = TimeControl::new(remaining).with_increment(added).with_overhead(overhead);
            if let Some(period) = period {
                control = control.with_moves_to_go(period - played % period);
            }
            let before = clock.now();
            let report = engine.run(Request::new(&position, &Budget::unlimited()).on_clock(control, &clock));
            game.play(&mut position, report.best.unwrap());
            remaining = remaining.checked_sub(clock.now() - before + overhead).expect("lost on time");
            let refill = period.is_some_and(|period| (played + 1) % period == 0);
            let gained = if refill { start } else { added };
            (remaining, granted) = (remaining + gained, granted + gained);
        }
        assert!(clock.now() > granted / 3, "used {:?} of {granted:?}", clock.now());
    }
}
