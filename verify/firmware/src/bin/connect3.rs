//! Solves Connect-Three, 3 wide and 4 high, on a Cortex-M0.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use cortex_m_rt::entry;
use cortex_m_semihosting::hprintln;
use search_core::solve::{Aim, Solve, Solver};
use search_core::{Budget, Rules};
use search_core_connect::{Connect, Fixed, Threats};

const HEAP_BYTES: usize = 7 << 10;
const TABLE_BYTES: usize = 2 << 10;

#[entry]
fn main() -> ! {
    let heap = cortex_m::singleton!(: [MaybeUninit<u8>; HEAP_BYTES] = [MaybeUninit::uninit(); HEAP_BYTES]);
    firmware::use_heap(heap.expect("main runs once"));

    let rules = Connect::new(Fixed::<3, 4, 3>);
    let Ok(mut solver) = Solver::with_knowledge(rules, Threats, TABLE_BYTES) else {
        hprintln!("the table does not fit");
        firmware::finish(false)
    };
    let solution = solver.solve(&rules.start(), Aim::Outcome, &Budget::unlimited());
    match solution.outcome() {
        Some(outcome) => hprintln!("3 wide, 4 high, connect 3: {} (searched, {} nodes)", outcome, solution.nodes),
        None => hprintln!("the search was stopped"),
    }
    firmware::finish(solution.stopped.is_none())
}
