//! Whichever allocation is refused, a search says so or does with less.
//!
//! The limit holds for the whole process, so this runs without a test harness, whose own thread might meet it.

mod toys;

use std::alloc::System;
use std::ops::ControlFlow;

use cap::Cap;
use search_core::alphabeta::{AlphaBeta, Score};
use search_core::path::{Answer, Cost, Graph, Indexed, Landmarks, Objective, PathFinder, Planner, Reversible, Step};
use search_core::solve::{Aim, ProofNumberSolver, Solution, Solve, Solver};
use search_core::{Budget, Expectations, OutOfMemory, Outcome, Player, Reachable, Rules, Stop};
use toys::{Heap, Kind, Maze};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// Gives `search` no heap, then more and more until it is not stopped, and returns its first full answer.
fn with_growing_heap<T>(mut search: impl FnMut() -> Result<T, Stop>) -> T {
    for bytes in (0..1 << 20).step_by(24) {
        ALLOCATOR.set_limit(ALLOCATOR.allocated() + bytes).unwrap();
        let result = search();
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        match result {
            Ok(answer) => {
                assert!(bytes > 0, "the search allocates nothing, so nothing was tested");
                return answer;
            }
            Err(stop) => assert_eq!(stop, Stop::Memory),
        }
    }
    panic!("no amount of memory was enough");
}

/// A win whose line is too long to be held inline.
const HEAP: Heap = Heap(37);
const PLIES: u32 = 19;

fn alpha_beta() {
    let report = with_growing_heap(|| {
        let report = AlphaBeta::new(HEAP, 1 << 12)?.search(&HEAP.start(), &Budget::unlimited());
        let has_move = report.best.is_some() && report.line.first() == report.best.as_ref();
        report.stopped.filter(|_| has_move).map_or(Ok(report), Err)
    });
    assert_eq!((report.score, report.line.len()), (Score::Win { payoff: 1, plies: PLIES }, PLIES as usize));

    let in_slices = with_growing_heap(|| {
        let mut engine = AlphaBeta::new(HEAP, 1 << 12)?;
        let mut search = engine.begin(&HEAP.start(), &Budget::unlimited());
        while engine.resume(&mut search, &Budget::unlimited().nodes(20)).is_pending() {}
        let report = search.into_report();
        report.stopped.filter(|_| report.best.is_some()).map_or(Ok(report), Err)
    });
    assert_eq!(in_slices, report);
}

fn solvers() {
    let (start, budget) = (HEAP.start(), Budget::unlimited());
    let whole =
        |solution: Solution<u32>| solution.stopped.filter(|_| solution.best.is_some()).map_or(Ok(solution), Err);
    let solution =
        with_growing_heap(|| whole(ProofNumberSolver::new(HEAP, 1 << 13)?.solve(&start, Aim::Outcome, &budget)));
    assert_eq!((solution.outcome(), solution.best), (Some(Outcome::Win), Some(1)));
    assert_eq!(with_growing_heap(|| Solver::new(HEAP, 1 << 12)?.best_line(&start, &budget)).len(), PLIES as usize);

    // With cycles the line also remembers its positions, and a solver that cannot list them all runs out of depth.
    let budget = budget.depth(12);
    for maze in (0..4).map(|seed| Maze::new(seed, Kind { cycles: true, ..Kind::default() })) {
        let mut solver = Solver::new(maze, 1 << 13).unwrap();
        let line = with_growing_heap(|| {
            solver.clear();
            solver.best_line(&0, &budget).map_err(|stop| if stop == Stop::Depth { Stop::Memory } else { stop })
        });
        assert!(!line.is_empty());
    }
}

/// Cells in a row, more than a path holds inline.
struct Corridor;

const LAST: usize = 40;

impl Graph for Corridor {
    type Node = usize;
    type Move = ();

    fn each_edge(&self, &cell: &usize, mut visit: impl FnMut((), usize, Cost)) {
        [cell.wrapping_sub(1), cell + 1].into_iter().filter(|&next| next <= LAST).for_each(|next| visit((), next, 1));
    }
}

impl Indexed for Corridor {
    fn node_count(&self) -> usize {
        LAST + 1
    }

    fn index(&self, &cell: &usize) -> usize {
        cell
    }

    fn node(&self, index: usize) -> usize {
        index
    }
}

impl Reversible for Corridor {
    fn each_edge_into(&self, cell: &usize, visit: impl FnMut((), usize, Cost)) {
        self.each_edge(cell, visit);
    }
}

/// Only steps away from cell 0 are allowed.
impl Objective<Corridor> for Corridor {
    type Past = u8;

    fn reward(&self, _: &u8, step: &Step<usize, ()>) -> Option<f64> {
        (step.to > step.from).then_some(1.0)
    }
}

fn paths() {
    let (budget, is_last) = (Budget::unlimited(), |&cell: &usize| cell == LAST);
    let cost = |answer: Answer<()>| match answer {
        Answer::Stopped(stop) => Err(stop),
        answer => Ok(answer.path().map(|path| path.cost())),
    };
    assert_eq!(
        with_growing_heap(|| cost(PathFinder::hashed().dijkstra(&Corridor, 0, is_last, &budget))),
        Some(LAST as Cost)
    );
    let guided = with_growing_heap(|| {
        let landmarks = Landmarks::spread(&Corridor, 0, 2).or(Err(Stop::Memory))?;
        cost(PathFinder::dense().a_star(&Corridor, 0, is_last, landmarks.heuristic(&Corridor, &0, &LAST), &budget))
    });
    assert_eq!(guided, Some(LAST as Cost));

    let route = with_growing_heap(|| {
        let mut planner = Planner::new(2);
        let plan = planner.plan_from(&Corridor, &Corridor, [0], LAST as u32, &budget)?;
        plan.stopped().map_or(Ok(()), Err)?;
        Ok(plan.route(&LAST, LAST as u32)?)
    });
    assert_eq!(route.unwrap().steps().len(), LAST);
}

/// A [`Heap`] whose every state owns a kilobyte.
struct WithPayload(Heap);

impl Rules for WithPayload {
    type State = (<Heap as Rules>::State, Vec<u8>);
    type Move = u32;
    type List<T> = Vec<T>;

    fn start(&self) -> Self::State {
        (self.0.start(), vec![0; 1 << 10])
    }

    fn turn(&self, state: &Self::State) -> Option<Player> {
        self.0.turn(&state.0)
    }

    fn each_move(&self, state: &Self::State, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0.each_move(&state.0, visit)
    }

    fn play(&self, state: &mut Self::State, taken: u32) {
        self.0.play(&mut state.0, taken);
    }

    fn payoff(&self, state: &Self::State, who: Player) -> i32 {
        self.0.payoff(&state.0, who)
    }

    fn heap_bytes(&self, state: &Self::State) -> usize {
        state.1.len()
    }
}

/// Fills the tables of a solver with far more positions than `memory` holds.
fn counts_the_heap_of_states<S: Solve<WithPayload>>(make: impl Fn(WithPayload, usize) -> Result<S, OutOfMemory>) {
    let (memory, before) = (64 << 10, ALLOCATOR.allocated());
    let mut solver = make(WithPayload(Heap(0)), memory).unwrap();
    for left in (0..400).rev() {
        solver.solve(&WithPayload(Heap(left)).start(), Aim::Outcome, &Budget::unlimited().depth(3));
    }
    let held = ALLOCATOR.allocated() - before;
    assert!((memory / 2..memory + memory / 4).contains(&held), "it holds {held} bytes");
}

/// A game of thousands of plies, with far less memory than its positions take.
fn long_games_keep_within_their_memory() {
    let (game, memory) = (|| WithPayload(Heap(20_000)), 16 << 20);
    let (start, budget) = (game().start(), Budget::unlimited().depth(u32::MAX));
    let stops: [&dyn Fn() -> Result<(), Stop>; 2] =
        [&|| Reachable::new(game(), &start, memory, &budget).map(drop), &|| {
            ProofNumberSolver::new(game(), memory)?.solve(&start, Aim::Outcome, &budget).stopped.map_or(Ok(()), Err)
        }];
    for stop in stops {
        // Cloning a state past this limit would abort.
        ALLOCATOR.set_limit(ALLOCATOR.allocated() + memory).unwrap();
        let result = stop();
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        assert_eq!(result, Err(Stop::Memory));
    }
}

fn expectations() {
    let maze = Maze::new(1, Kind { cycles: true, ..Kind::default() });
    let exact = with_growing_heap(|| Expectations::new(&maze, &0, 1 << 16, &Budget::unlimited()));
    assert_eq!(exact.value(&0).map(|value| value.payoff()), Some(maze.values()[0].payoff().into()));
}

fn main() {
    long_games_keep_within_their_memory();
    counts_the_heap_of_states(Solver::new);
    counts_the_heap_of_states(ProofNumberSolver::new);
    alpha_beta();
    solvers();
    expectations();
    paths();
}
