//! Playing and planning under every limit on the heap: each reports a lack of memory, and none aborts.
//!
//! There is no test harness, whose own thread would allocate while the heap is full.

use std::alloc::System;
use std::fmt::Debug;

use cap::Cap;
use search_core::{Budget, OutOfMemory, Player, Rules};
use search_core_halite::objective::{Harvest, Hazard, Territory};
use search_core_halite::oracle::{Ending, best_harvest};
use search_core_halite::reference::PlainHalite;
use search_core_halite::{Action, Config, Direction, Halite, Order, Point};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn within<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    ALLOCATOR.set_limit(ALLOCATOR.allocated() + bytes).unwrap();
    let result = work();
    ALLOCATOR.set_limit(usize::MAX).unwrap();
    result
}

/// What `attempt` gives for the least memory that it succeeds with, having failed with none.
fn first_success<T, E: Debug>(mut attempt: impl FnMut(usize) -> Result<T, E>) -> T {
    assert!(attempt(0).is_err());
    (4..1 << 20).step_by(4).find_map(|bytes| attempt(bytes).ok()).unwrap()
}

fn heap_is_counted<R: Rules<Move = Order>>(rules: &R) {
    let before = ALLOCATOR.allocated();
    let mut state = rules.start();
    for order in [Order::Convert, Order::Spawn, Order::Spawn, Order::Stay] {
        rules.play(&mut state, order);
        assert_eq!(rules.heap_bytes(&state), ALLOCATOR.allocated() - before);
    }
}

fn main() {
    let mut config = Config::default();
    (config.size, config.starting_halite) = (4, 2000);
    let game = Halite::new(config, 1).unwrap();
    assert_eq!(first_success(|bytes| within(bytes, || game.try_map(1))), game.map(1));
    heap_is_counted(&game);
    heap_is_counted(&PlainHalite::from(&game));

    let (me, home) = (Player::FIRST, Point::new(0, 0));
    let setup = game.setup().bank(me, 2000.0).cell(Point::new(1, 0), 200.0).yard(me, home);
    let start = setup.ship(me, home, 0.0).ship(me, Point::new(2, 2), 0.0).build().unwrap();
    let (yard, ships) = (start.fleet(me).yards()[0], start.fleet(me).ships());
    let orders = [(yard.id, Order::Spawn), (ships[0].id, Order::Move(Direction::East)), (ships[1].id, Order::Convert)];
    let actions = [first_success(|bytes| {
        let mut action = Action::new();
        within(bytes, || orders.into_iter().try_for_each(|(unit, order)| action.try_give(unit, order))).map(|()| action)
    })];
    assert_eq!(actions[0].orders(), orders);

    let stepped = first_success(|bytes| {
        let mut state = start.clone();
        let result = within(bytes, || game.try_step(&mut state, &actions));
        assert_eq!(result.is_err(), state == start);
        result.map(|()| state)
    });
    let mut expected = start.clone();
    game.step(&mut expected, &actions);
    assert_eq!(stepped, expected);

    first_success(|bytes| {
        within(bytes, || {
            let harvest = Harvest::new(&game, &start).with_clusters(0.1)?.returning(me, 9)?;
            Ok::<_, OutOfMemory>((
                harvest,
                Hazard::new(&game, &start, &ships[0])?,
                Territory::by_area(&start, &ships[0])?,
            ))
        })
    });

    let harvest = || best_harvest(&game, &start, &ships[0], 3, Ending::Home, &Budget::unlimited());
    assert_eq!(first_success(|bytes| within(bytes, harvest)), Some(harvest().unwrap().unwrap()));
}
