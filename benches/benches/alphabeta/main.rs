//! Time to a fixed depth beside the `minimax` crate, and the depth that one second reaches.
//!
//! `PEER_OPTIONS=mtdf+double,countermoves` times the peer with other options than its best.

mod peer;

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use benches::timed;
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use minimax::Strategy;
use search_core::alphabeta::{AlphaBeta, Options, Request, Score};
use search_core::{Budget, Random, Rules, SystemClock};
use search_core_connect::{ConnectEvaluator, ConnectFour};
use search_core_freckers::{Freckers, FreckersEvaluator};

use peer::{State, Subject};

const MEMORY: usize = 16 << 20;
const POSITIONS: u32 = 12;

struct Connect4;

impl Subject for Connect4 {
    type Rules = ConnectFour;
    type Evaluator = ConnectEvaluator<u64>;
    const MAX_MOVE_NUMBER: u16 = 6;

    #[inline(always)]
    fn rules() -> ConnectFour {
        ConnectFour::default()
    }

    #[inline(always)]
    fn evaluator() -> &'static ConnectEvaluator<u64> {
        static EVALUATOR: LazyLock<ConnectEvaluator<u64>> =
            LazyLock::new(|| ConnectEvaluator::new(&ConnectFour::default()));
        &EVALUATOR
    }
}

struct Frogs;

impl Subject for Frogs {
    type Rules = Freckers;
    type Evaluator = FreckersEvaluator;
    const MAX_MOVE_NUMBER: u16 = 4095;

    #[inline(always)]
    fn rules() -> Freckers {
        Freckers::new()
    }

    #[inline(always)]
    fn evaluator() -> &'static FreckersEvaluator {
        static EVALUATOR: LazyLock<FreckersEvaluator> = LazyLock::new(FreckersEvaluator::default);
        &EVALUATOR
    }
}

/// Positions after `random_plies` seeded moves and then sensible ones, `plies` to `plies + 7` in all.
fn positions<S: Subject>(random_plies: u32, plies: u32) -> Vec<State<S>> {
    let (rules, mut random) = (S::rules(), Random::new(1));
    let sensible =
        |state: &_| search_core::alphabeta::minimax(&rules, S::evaluator(), state, &Budget::unlimited().depth(2));
    let game = |number: u32| {
        (0..plies + number % 8).try_fold(rules.start(), |state, ply| {
            let mv =
                if ply < random_plies { random.pick(&rules.moves(&state)).copied() } else { sensible(&state).best };
            Some(rules.after(&state, mv?))
        })
    };
    (0..).filter_map(game).filter(|state| rules.turn(state).is_some()).take(POSITIONS as usize).collect()
}

/// Benchmarks the total time that `search` reports for `positions`.
fn bench<P>(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    positions: &[P],
    mut search: impl FnMut(&P) -> Duration,
) {
    let mut group = criterion.benchmark_group(group);
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    group.measurement_time(Duration::from_secs(2)).bench_function(name, |bencher| {
        bencher.iter_custom(|times| (0..times).flat_map(|_| positions).map(&mut search).sum());
    });
}

/// Each search starts with an empty table, made off the clock. Threads are compared at a greater depth, since waking a
/// second core can take as long as a short search.
fn time_to_depth<S>(criterion: &mut Criterion, name: &str, positions: &[State<S>], [depth, greater]: [u8; 2])
where
    S: Subject<Rules: Rules<State: Sync, Move: Send> + Sync, Evaluator: Clone + Sync>,
{
    let options = Options::SOUND | Options::DOUBLE_STEPS;
    let mut engine =
        AlphaBeta::with_evaluator(S::rules(), S::evaluator().clone(), MEMORY).unwrap().with_options(options);
    let mut ours = |state: &State<S>, depth: u8, threads| {
        engine.clear();
        let request = Request::new(state, &Budget::unlimited().depth(depth.into()));
        timed(|| engine.run_parallel(request, NonZeroUsize::new(threads).unwrap()).score)
    };
    let theirs = |state: &State<S>, options: &str| {
        let mut engine = peer::engine::<S>(state, depth, peer::options(options, MEMORY));
        (timed(|| engine.choose_move(state)).0, engine.root_value())
    };

    // The two take turns at each position, since a shared machine's speed changes from one second to the next.
    for options in std::env::var("PEER_OPTIONS").as_deref().unwrap_or("double+mtdf").split(',') {
        let (mut our_time, mut their_time, mut searches) = (Duration::ZERO, Duration::ZERO, 0);
        bench(criterion, &format!("{name} to depth {depth}"), options, positions, |state| {
            let ((time, score), (peer_time, value)) = (ours(state, depth, 1), theirs(state, options));
            if let Score::Estimate(ours) = score {
                assert_eq!(ours, i32::from(value), "the two searches disagree");
            }
            (our_time, their_time, searches) = (our_time + time, their_time + peer_time, searches + 1);
            time
        });
        if let Some(peer_time) = (their_time * POSITIONS).checked_div(searches) {
            let ratio = their_time.div_duration_f64(our_time);
            println!("the minimax crate with {options} takes {peer_time:.2?}, {ratio:.2} times as long\n");
        }
    }
    for threads in [1, 2] {
        let group = format!("{name} on threads to depth {greater}");
        bench(criterion, &group, &threads.to_string(), &positions[..3], |state| ours(state, greater, threads).0);
    }
}

fn connect_four(criterion: &mut Criterion) {
    time_to_depth::<Connect4>(criterion, "Connect Four", &positions::<Connect4>(2, 2), [14, 18]);
}

fn freckers(criterion: &mut Criterion) {
    let positions = positions::<Frogs>(4, 20);
    time_to_depth::<Frogs>(criterion, "Freckers", &positions, [8, 10]);

    // What matters here is what each search prints; the time is always a second.
    let mut engine = AlphaBeta::with_evaluator(Freckers::new(), FreckersEvaluator::default(), MEMORY).unwrap();
    let mut positions = positions.iter().cycle();
    let mut group = criterion.benchmark_group("Freckers middle game");
    group.sample_size(POSITIONS as usize).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    group.bench_function("one second", |bencher| {
        bencher.iter(|| {
            engine.clear();
            let second = Budget::unlimited().time(Duration::from_secs(1), &SystemClock);
            let report = engine.search(positions.next().unwrap(), &second);
            println!("depth {}, {} nodes, {:.1}% hits", report.depth, report.nodes, 100.0 * report.hit_rate());
        });
    });
}

criterion_group!(all, connect_four, freckers);
criterion_main!(all);
