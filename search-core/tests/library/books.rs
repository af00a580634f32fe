//! Opening books against plain minimax, in games with extra turns, scores and cycles.

use std::sync::atomic::AtomicBool;

use search_core::book::Book;
use search_core::doctest::Wager;
use search_core::{Aim, Budget, Probe, Rules, Solve, Solver, Stop};

use crate::toys::{Heap, Maze};

const MEMORY: usize = 1 << 20;

fn fill<R: Rules + Clone>(book: &mut Book<R>, rules: &R, aim: Aim, budget: &Budget<'_>) -> Result<u64, Stop> {
    book.fill(&mut Solver::new(rules.clone(), MEMORY).unwrap(), aim, budget, &mut |_| {})
}

#[test]
fn every_answer_is_true_and_its_move_keeps_it() {
    for (maze, aim) in Maze::samples(12).zip([Aim::Outcome, Aim::Distance, Aim::Payoff].into_iter().cycle()) {
        let (values, mut book) = (maze.values(), Book::new(maze.clone(), &0, 3, MEMORY).unwrap());
        fill(&mut book, &maze, aim, &Budget::unlimited()).unwrap();

        let mut near = vec![0];
        (0..3).for_each(|_| near.extend(near.clone().into_iter().flat_map(|room| maze.rooms[room].doors.clone())));
        for (room, &value) in values.iter().enumerate() {
            assert_eq!(book.get(&room).is_some(), near.contains(&room) && maze.turn(&room).is_some());
            let Some(answer) = book.get(&room) else { continue };
            let kept = maze.value_of_door(&values, room, answer.best.unwrap());
            assert_eq!([answer.payoff(), Some(kept.payoff())], [Some(value.payoff()); 2], "{maze:?}");
            if aim == Aim::Distance || maze.kind.cycles {
                assert_eq!([answer.bounds.value(), Some(kept)], [Some(value); 2], "{maze:?}");
            }
        }

        let mut solver = Solver::new(maze.clone(), MEMORY).unwrap().with_tablebase(&book).unwrap();
        assert_eq!(solver.solve(&0, Aim::Distance, &Budget::unlimited()).bounds.value(), Some(values[0]));
    }
}

#[test]
fn a_book_that_is_cut_short_is_resumed() {
    let (heap, unlimited) = (Heap(60), Budget::unlimited());
    let new = |plies| Book::new(heap, &heap.start(), plies, MEMORY).unwrap();
    let (mut shallow, mut deep) = (new(2), new(4));
    assert_eq!(
        fill(&mut shallow, &heap, Aim::Payoff, &unlimited.stop_flag(&AtomicBool::new(true))),
        Err(Stop::Interrupted)
    );
    assert_eq!(fill(&mut shallow, &heap, Aim::Payoff, &unlimited.nodes(0)), Ok(0));
    assert_eq!((shallow.solved(), shallow.get(&heap.start())), (0, None));
    fill(&mut shallow, &heap, Aim::Payoff, &unlimited).unwrap();
    assert_eq!(fill(&mut shallow, &heap, Aim::Payoff, &unlimited), Ok(0));

    deep.copy_answers(&shallow);
    assert!(deep.solved() == shallow.len() && deep.solved() < deep.len());
    fill(&mut deep, &heap, Aim::Distance, &unlimited).unwrap();
    assert_eq!((deep.solved(), deep.get(&heap.start()).unwrap().plies()), (deep.len(), Some(30)));
}

#[test]
fn too_many_positions_chance_and_another_game_are_refused() {
    assert_eq!(Book::new(Heap(9000), &Heap(9000).start(), u32::MAX, 1 << 12).err(), Some(Stop::Memory));
    assert_eq!(Book::new(Wager, &Wager.start(), 1, MEMORY).err(), Some(Stop::Unsupported));
    assert!(Book::new(Heap(9), &Heap(9).start(), u32::MAX, MEMORY).unwrap().check_game(&Heap(8)).is_err());
}
