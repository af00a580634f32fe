//! Hex: the player's simulations, H-search and the solver.

use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use search_core::bitboard::Bitboard;
use search_core::solve::{Aim, Solve};
use search_core::{Budget, Notation, Rules};
use search_core_hex::{AnyBits, Colour, Hex, HexKnowledge, Size};

const MEMORY: usize = 64 << 20;
const SIMULATIONS: u64 = 10_000;

fn board<B: Bitboard>(side: usize) -> Hex<B> {
    Hex::fitting(Size::square(side).unwrap()).unwrap()
}

/// The whole player on the empty board, studies included. `peers/openspiel.py rate` measures the peer's.
fn simulations(criterion: &mut Criterion) {
    fn on<B: Bitboard>(criterion: &mut Criterion, side: usize) {
        let hex = board::<B>(side);
        let mut player = hex.player(MEMORY).unwrap();
        let mut group = criterion.benchmark_group("hex/simulations");
        group.throughput(Throughput::Elements(SIMULATIONS)).sampling_mode(SamplingMode::Flat);
        group.bench_function(hex.size().to_string(), |bencher| {
            bencher.iter(|| {
                player.restart(0);
                player.search(&hex.start(), &Budget::unlimited().nodes(SIMULATIONS))
            });
        });
    }
    on::<u128>(criterion, 11);
    on::<AnyBits>(criterion, 14);
}

fn connections(criterion: &mut Criterion) {
    let hex = board::<u128>(9);
    let (mut knowledge, position) = (HexKnowledge::new(&hex, MEMORY), hex.parse_position("a2 e5 c6 d4 f4").unwrap());
    criterion.bench_function("hex/h-search/9x9", |bencher| {
        bencher.iter(|| knowledge.virtual_connection(&position, Colour::White));
    });
}

/// `HEX_OPENINGS` names other positions of 7x7, with commas between them.
fn solving(criterion: &mut Criterion) {
    let (hex, mut group) = (board::<u64>(7), criterion.benchmark_group("hex/solve-7x7"));
    group.sampling_mode(SamplingMode::Flat);
    for opening in std::env::var("HEX_OPENINGS").as_deref().unwrap_or("-,d4,d2,a1,c3,b2").split(',') {
        let position = hex.parse_position(opening).unwrap();
        group.bench_function(if opening == "-" { "empty" } else { opening }, |bencher| {
            let solve = |solver: &mut _| Solve::solve(solver, &position, Aim::Outcome, &Budget::unlimited());
            bencher.iter_batched_ref(|| hex.solver(MEMORY).unwrap(), solve, BatchSize::PerIteration);
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    targets = simulations, connections, solving
}
criterion_main!(benches);
