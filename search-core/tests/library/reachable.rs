//! Retrograde analysis from the rules alone, against plain minimax.

use search_core::retrograde::Reachable;
use search_core::{Aim, Budget, Rules, Solve, Solver, Stop};

use crate::toys::{Heap, Maze};

#[test]
fn every_reachable_position_has_its_minimax_value() {
    for maze in Maze::samples(100) {
        let values = maze.values();
        let reachable = Reachable::new(&maze, &0, 1 << 20, &Budget::unlimited()).unwrap();
        for (&room, value) in reachable.iter() {
            assert_eq!(value, values[room], "room {room} of {maze:?}");
            assert!(maze.rooms[room].doors.iter().all(|next| reachable.value(next).is_some()));
            let answer = reachable.probe(&room).unwrap();
            assert_eq!((answer.player, answer.bounds.value()), (maze.rooms[room].mover, Some(value)));
            let best = answer.best.map(|door| maze.value_of_door(&values, room, door));
            assert_eq!(best, maze.turn(&room).map(|_| value));
        }
    }
}

#[test]
fn each_limit_is_named() {
    let heap = Heap(1000);
    let stop = |memory, budget| Reachable::new(heap, &heap.start(), memory, &budget).err();
    assert_eq!(stop(1000, Budget::unlimited()), Some(Stop::Memory));
    assert_eq!(stop(1 << 20, Budget::unlimited().nodes(100)), Some(Stop::Nodes));
    assert_eq!(stop(1 << 20, Budget::unlimited().depth(100)), Some(Stop::Depth));
    assert_eq!(stop(1 << 20, Budget::unlimited()), None);
}

#[test]
fn a_finished_game_is_refused_if_its_other_positions_would_be() {
    let mut maze = Maze::samples(1).next().unwrap();
    (maze.rooms[0].doors, maze.rooms[0].payoff) = (Vec::new(), 40_000);
    assert_eq!(Reachable::new(&maze, &0, 1 << 10, &Budget::unlimited()).err(), Some(Stop::Unsupported));
    let solution = Solver::new(&maze, 0).unwrap().solve(&0, Aim::Payoff, &Budget::unlimited());
    assert_eq!((solution.payoff(), solution.stopped), (None, Some(Stop::Unsupported)));
}
