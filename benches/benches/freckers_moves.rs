//! Freckers move generation: bitboards against the plain array model.

use std::hint::black_box;
use std::ops::ControlFlow;

use criterion::{Criterion, Throughput};
use search_core::perft::perft;
use search_core::{ArrayVec, Cpu, Rules};
use search_core_freckers::reference::{Board, PlainFreckers};
use search_core_freckers::{Freckers, Move};

/// Too many for the branch predictor to learn.
const POSITIONS: usize = 20_000;

fn measure<R: Rules<Move = Move>>(criterion: &mut Criterion, model: &str, rules: &R, states: &[R::State]) {
    let mut group = criterion.benchmark_group("freckers");
    group.throughput(Throughput::Elements(states.len() as u64));
    let cpu = Cpu::detect();
    // Both models fill the same kind of list, so that the plain one is not charged for allocating.
    group.bench_function(format!("list moves/{model}"), |bencher| {
        bencher.iter(|| {
            cpu.run(
                #[inline(always)]
                || {
                    for state in states {
                        let mut moves = ArrayVec::<Move, 128>::new();
                        let _ = rules.each_move(state, |mv| {
                            moves.push(mv);
                            ControlFlow::Continue(())
                        });
                        black_box(&moves);
                    }
                },
            )
        });
    });
    group.bench_function(format!("count moves/{model}"), |bencher| {
        bencher.iter(|| {
            cpu.run(
                #[inline(always)]
                || {
                    for state in states {
                        black_box(rules.count_moves(state));
                    }
                },
            )
        });
    });
    group.finish();
    criterion.bench_function(&format!("freckers/perft 5/{model}"), |bencher| {
        bencher.iter(|| perft(rules, &rules.start(), 5))
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let positions = benches::random_positions(&Freckers::new(), 40, POSITIONS);
    measure(&mut criterion, "bitboards", &Freckers::new(), &positions);
    measure(&mut criterion, "arrays", &PlainFreckers::new(), &positions.iter().map(Board::from).collect::<Vec<_>>());
    criterion.final_summary();
}
