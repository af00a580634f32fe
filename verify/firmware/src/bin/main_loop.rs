//! Alpha-beta in slices: a Connect Four move, chosen by a main loop that has other work every 10 ms.

#![no_std]
#![cfg_attr(target_os = "none", no_main)]

use firmware::say;
use search_core::alphabeta::{AlphaBeta, Report};
use search_core::{Budget, OutOfMemory, Rules, Stop};
use search_core_connect::{ConnectEvaluator, ConnectFour, Move};

const TRANSPOSITION_TABLE_BYTES: usize = 16 << 10;
const DEPTH: u32 = 10;

firmware::main!(image, stack: 16 << 10);

fn image() {
    let rules = ConnectFour::default();
    let report = think(DEPTH, &Budget::unlimited().nodes(2000), &mut || ()).expect("the table fits");
    let Report { best, score, depth, nodes, .. } = report;
    let Move(column) = best.expect("the game is not over");
    say!("column {} scores {score} at depth {depth} ({nodes} nodes)", column + 1);
    #[cfg(target_os = "none")]
    assert!(think_between_deadlines() == report, "slices of time made another search");
    #[cfg(not(target_os = "none"))]
    assert_eq!(engine().unwrap().search(&rules.start(), &Budget::unlimited().depth(DEPTH)), report);
    firmware::print_memory();
    firmware::test_out_of_memory("alpha-beta in slices", &mut || {
        let Report { best, stopped, .. } = think(4, &Budget::unlimited().nodes(20), &mut || ())?;
        assert!(best.is_some_and(|mv| rules.is_legal(&rules.start(), mv)));
        stopped.filter(|&stop| stop != Stop::Depth).map_or(Ok(()), Err)
    });
}

fn engine() -> Result<AlphaBeta<ConnectFour, ConnectEvaluator<u64>>, OutOfMemory> {
    let rules = ConnectFour::default();
    AlphaBeta::with_evaluator(rules, ConnectEvaluator::new(&rules), TRANSPOSITION_TABLE_BYTES)
}

/// The main loop: `other_work`, then a slice of the search, until that is finished.
fn think(depth: u32, slice: &Budget<'_>, other_work: &mut dyn FnMut()) -> Result<Report<Move>, OutOfMemory> {
    let mut engine = engine()?;
    let mut search = engine.begin(&engine.rules().start(), &Budget::unlimited().depth(depth));
    loop {
        other_work();
        if engine.resume(&mut search, slice).is_ready() {
            return Ok(search.into_report());
        }
    }
}

/// Thinks in slices of time, and fails if one runs into the next period.
#[cfg(target_os = "none")]
fn think_between_deadlines() -> Report<Move> {
    use core::time::Duration;

    use search_core::Clock;

    const PERIOD: Duration = Duration::from_millis(10);
    /// The rest of a period is for the other work, and for the nodes between two polls of the clock.
    const SLICE: Duration = Duration::from_millis(5);

    let timer = cortex_m::Peripherals::take().expect("they are taken once").SYST;
    let clock = firmware::SysTickClock::start(timer);
    let (mut period_start, mut periods, mut longest) = (None, 0, Duration::ZERO);
    let mut wait_for_period = || {
        let start = period_start.get_or_insert_with(|| clock.now());
        longest = longest.max(clock.now() - *start);
        *start += PERIOD;
        assert!(clock.now() < *start, "the main loop missed a deadline");
        while clock.now() < *start {
            cortex_m::asm::wfi();
        }
        // A real program would read its sensors and set its outputs here.
        periods += 1;
    };
    let report = think(DEPTH, &Budget::unlimited().time(SLICE, &clock), &mut wait_for_period).expect("the table fits");
    wait_for_period();
    let (period, longest) = (PERIOD.as_millis(), longest.as_millis() + 1);
    say!("# kept {periods} deadlines {period} ms apart; every slice took under {longest} ms");
    report
}
