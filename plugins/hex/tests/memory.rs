//! The searches keep within the memory that they are given, however long they run.

use std::alloc::System;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cap::Cap;
use search_core::solve::{Aim, Knowledge, Solve};
use search_core::{Budget, Clock, Notation, Rules};
use search_core_hex::{Hex, HexGuide, HexKnowledge, Size};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// What the searches allocate beside their node pool or transposition table, for the current line and the widest
/// position.
const SLACK: usize = 64 << 10;

/// Each reading takes a microsecond.
struct Ticking(AtomicU64);

impl Clock for Ticking {
    fn now(&self) -> Duration {
        Duration::from_micros(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

/// One test, since the allocator counts for the whole process.
#[test]
fn the_player_and_the_solver_stay_within_their_memory() {
    let hex = Hex::new(Size::square(19).unwrap());
    let position = hex.parse_position("j10 k8").unwrap();
    for memory in [200_000, 16 << 20] {
        ALLOCATOR.set_limit(ALLOCATOR.allocated() + memory + SLACK).unwrap();
        let mut player = hex.player(memory).unwrap();
        // Expanding at once fills the pool many times over.
        (player.tuning_mut().expand_after, player.tuning_mut().study_after) = (1, 5000);
        let decision = player.search(&position, &Budget::unlimited().nodes(20_000));
        drop(player);
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        assert_eq!(decision.nodes, 20_000);
    }

    let guide = HexGuide::new(&hex, 1 << 20).unwrap();
    let before = ALLOCATOR.allocated();
    let clone = guide.clone();
    let taken = ALLOCATOR.allocated() - before;
    drop(guide);
    assert_eq!(ALLOCATOR.allocated(), before, "a clone of {taken} bytes has another capacity than its original");
    drop(clone);

    let hex = Hex::<u64>::fitting(Size::square(7).unwrap()).unwrap();
    let position = hex.parse_position("a1").unwrap();
    ALLOCATOR.set_limit(ALLOCATOR.allocated() + 400_000 + SLACK).unwrap();
    let solution = hex.solver(400_000).unwrap().solve(&position, Aim::Outcome, &Budget::unlimited());
    ALLOCATOR.set_limit(usize::MAX).unwrap();
    assert_eq!(solution.payoff(), Some(1));

    // With no room for its list of moves, the knowledge prunes none.
    let mut knowledge = HexKnowledge::new(&hex, 1 << 20);
    ALLOCATOR.set_limit(ALLOCATOR.allocated()).unwrap();
    let notes = knowledge.study(&hex, &position);
    ALLOCATOR.set_limit(usize::MAX).unwrap();
    assert_eq!(knowledge.candidates(&hex, &position, &notes).len(), hex.moves(&position).len());

    // Against a clock the player allocates a solver for the root, and must do without any part of it.
    let (mut player, clock) = (hex.player(32 << 20).unwrap(), Ticking(AtomicU64::new(0)));
    for spare in [0, 1 << 19, (1 << 20) + 200, (1 << 20) + 2000, 3 << 19, 2 << 20] {
        ALLOCATOR.set_limit(ALLOCATOR.allocated() + spare).unwrap();
        let decision = player.search(&position, &Budget::unlimited().nodes(1).time(Duration::from_millis(2), &clock));
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        assert!(decision.best.is_some(), "{spare}");
    }
}
