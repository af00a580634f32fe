//! The builder of small certificates.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use search_core::proof::{
    Builder, Certified, CertifyError, Compression, Effort, StreamCertificate, StreamReader, certify,
};
use search_core::solve::{Knowledge, Packed, ProofNumberSolver, Solver};
use search_core::{Bounds, Budget, Player, Progress, Rules, Solve, Stop, Value};

use crate::toys::{Heap, Kind, Maze};

const MEMORY: usize = 1 << 24;

/// Through `dyn`, so that the builder is compiled once for each game.
fn build<R: Rules>(
    solver: &mut dyn Solve<R>,
    root: &R::State,
    builder: Builder,
) -> Result<StreamCertificate, CertifyError> {
    builder.certify(solver, root, &Budget::unlimited())
}

/// What `certificate` proves once it has been saved and read back.
pub(crate) fn checked<R: Rules>(certificate: &StreamCertificate, rules: &R, root: &R::State) -> Certified {
    let reader = StreamReader::new(certificate.to_bytes(Compression::Deflate).unwrap()).unwrap();
    reader.check(rules, root, MEMORY, &Budget::unlimited()).unwrap()
}

/// A maze large enough for trial builds, and its payoff.
fn large_maze(seed: u64, kind: Kind) -> (Maze, i32) {
    let (maze, values) = Maze::layered(seed, kind, 16, 3000);
    (maze, values[0].payoff())
}

fn solver_of(maze: &Maze) -> Solver<Maze> {
    Solver::new(maze.clone(), 1 << 20).unwrap()
}

#[test]
fn every_position_gets_a_certificate_of_its_payoff() {
    for (index, mut maze) in Maze::samples(30).enumerate() {
        maze.kind.numbered = index % 3 == 0;
        let mut solver = Solver::new(maze.clone(), 1 << 14).unwrap();
        for (room, value) in maze.values().into_iter().enumerate() {
            let effort = if (room + index) % 3 == 0 { Effort::Quick } else { Effort::Thorough };
            let certificate = build(&mut solver, &room, Builder::new(MEMORY).with_effort(effort))
                .unwrap_or_else(|error| panic!("{error}: room {room} of {maze:?}"));
            assert_eq!(checked(&certificate, &maze, &room).payoff(maze.rooms[room].mover), Some(value.payoff()));
        }
    }
}

#[test]
fn a_game_with_no_knowledge_gains_from_trial_builds() {
    let (mut released, mut quick, mut thorough) = (0, 0, 0);
    for (seed, kind) in (0..).zip(Kind::all().filter(|kind| !kind.cycles)) {
        let (maze, payoff) = large_maze(seed, kind);
        let mut solver = solver_of(&maze);
        let plain = certify(&mut solver, &0, MEMORY, &Budget::unlimited()).unwrap();
        released += plain.to_stream(&maze, &0, MEMORY, &Budget::unlimited()).unwrap().positions();
        for (effort, total) in [(Effort::Quick, &mut quick), (Effort::Thorough, &mut thorough)] {
            let certificate = build(&mut solver, &0, Builder::new(MEMORY).with_effort(effort)).unwrap();
            assert_eq!(checked(&certificate, &maze, &0).payoff(Player::FIRST), Some(payoff));
            *total += certificate.positions();
        }
    }
    assert!(3 * thorough < 2 * released.min(quick), "{released}, {quick}, {thorough}");
}

#[test]
fn any_memory_gives_a_sound_certificate_or_says_that_it_ran_out() {
    let mut was_cut_short = false;
    let kinds = [Kind::default(), Kind { extra_turns: true, scored: true, ..Kind::default() }];
    for (seed, kind) in (1..5).flat_map(|seed| kinds.map(|kind| (seed, kind))) {
        let (maze, payoff) = large_maze(seed, kind);
        let (mut solver, mut sizes) = (solver_of(&maze), Vec::new());
        for memory in std::iter::successors(Some(0), |memory| Some(memory + memory / 4 + 40)).take(40) {
            match build(&mut solver, &0, Builder::new(memory)) {
                Ok(certificate) => {
                    assert_eq!(checked(&certificate, &maze, &0).payoff(Player::FIRST), Some(payoff));
                    sizes.push(certificate.positions());
                }
                Err(error) => assert_eq!((error, memory < 1 << 18), (Stop::Memory.into(), true), "{memory}"),
            }
        }
        assert!((1..30).contains(&sizes.len()), "{sizes:?}");
        was_cut_short |= sizes.first() != sizes.last();
    }
    assert!(was_cut_short, "no size of memory left room for the strategy and not for every trial");
}

#[test]
fn it_keeps_to_its_budget_and_reports_rising_progress() {
    let (maze, _) = large_maze(2, Kind::default());
    let attempt =
        |budget: Budget<'_>| Builder::new(MEMORY).certify::<_, dyn Solve<_>>(&mut solver_of(&maze), &0, &budget);
    let reports = Mutex::new(Vec::new());
    let whole = attempt(Budget::unlimited().on_progress(&|Progress { nodes, .. }| reports.lock().unwrap().push(nodes)));
    let reports = reports.into_inner().unwrap();
    let last = *reports.last().unwrap();
    assert!(reports.is_sorted() && reports.len() > 10, "{reports:?}");
    assert_eq!(attempt(Budget::unlimited().nodes(2 * last)), Ok(whole.unwrap()));
    for nodes in [0, last / 10, last / 2, last - 1] {
        assert_eq!(attempt(Budget::unlimited().nodes(nodes)), Err(Stop::Nodes.into()));
    }

    let stop = AtomicBool::new(false);
    let stop_half_way = |progress: Progress| stop.store(progress.nodes > last / 2, Ordering::Relaxed);
    assert_eq!(
        attempt(Budget::unlimited().stop_flag(&stop).on_progress(&stop_half_way)),
        Err(Stop::Interrupted.into())
    );
}

#[test]
fn threads_and_proof_numbers_serve_as_the_solver() {
    let (maze, payoff) = large_maze(3, Kind { extra_turns: true, ..Kind::default() });
    let mut threads = solver_of(&maze).with_threads(3.try_into().unwrap()).unwrap();
    let mut proof_numbers = ProofNumberSolver::new(maze.clone(), 1 << 22).unwrap();
    for solver in [&mut threads as &mut dyn Solve<_>, &mut proof_numbers] {
        let certificate = build(solver, &0, Builder::new(MEMORY)).unwrap();
        assert_eq!(checked(&certificate, &maze, &0).payoff(Player::FIRST), Some(payoff));
    }
}

/// Says that the mover loses at the multiples of a number, which is true of four. Its key leaves out whose turn it is.
struct Multiples(u32);

impl Knowledge<Heap> for Multiples {
    type Key = Packed;
    type Notes = ();

    fn key(&self, _: &Heap, &(left, _): &(u32, Player)) -> Packed {
        Packed(left.into())
    }

    fn study(&mut self, _: &Heap, _: &(u32, Player)) {}

    fn bounds(&self, _: &Heap, &(left, _): &(u32, Player), (): &(), _: Value) -> Bounds {
        Bounds::with_payoff(if left % self.0 == 0 { -1 } else { 1 })
    }
}

#[test]
fn knowledge_is_used_but_not_trusted() {
    let heap = Heap(400_002);
    let attempt = |number| {
        let mut solver = Solver::with_knowledge(heap, Multiples(number), 1 << 10).unwrap();
        build(&mut solver, &heap.start(), Builder::new(4 * MEMORY).with_effort(Effort::Quick))
    };
    // The line is far longer than the solver's depth, or than recursion could follow.
    assert_eq!(attempt(4).map(|certificate| certificate.positions()), Ok(100_000));
    assert_eq!(attempt(3), Err(CertifyError::Contradiction));
}
