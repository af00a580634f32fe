//! Tablebases handed to the searches, against plain minimax.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::thread::{self, ThreadId};

use search_core::alphabeta::{Options, Request, Score};
use search_core::mcts::{Proven, search_parallel};
use search_core::retrograde::{Content, TableError, Tablebase};
use search_core::solve::ProofNumberSolver;
use search_core::{
    Aim, AlphaBeta, ArrayVec, Bounds, Budget, Mcts, Outcome, Player, Probe, Reachable, Rules, Solve, Solver, Stop,
    Value, certify,
};

use crate::rook_ending::{Numbered, Position, RookEnding, WHITE};
use crate::toys::{Heap, Maze};

const MEMORY: usize = 1 << 14;
const SMALL: RookEnding = RookEnding::of_side(5);
const THREADS: NonZeroUsize = NonZeroUsize::new(3).unwrap();

/// The values of two rooms in three.
struct SomeRooms {
    values: Vec<Value>,
    has_distances: bool,
}

impl Probe<&Maze> for SomeRooms {
    fn bounds(&self, &room: &usize) -> Result<Bounds, Stop> {
        let bounds = if room % 3 == 0 { Bounds::UNKNOWN } else { Bounds::exactly(self.values[room]) };
        Ok(if self.has_distances || room % 3 == 0 { bounds } else { bounds.without_distance() })
    }

    fn check_game(&self, _: &&Maze) -> Result<(), TableError> {
        Ok(())
    }
}

/// Calls `test` on each unfinished room of many mazes, with each kind of tablebase.
fn each_room(mut test: impl FnMut(&Maze, usize, &SomeRooms)) {
    for (maze, has_distances) in Maze::samples(12).flat_map(|maze| [(maze.clone(), true), (maze, false)]) {
        let table = SomeRooms { values: maze.values(), has_distances };
        (0..maze.rooms.len()).filter(|room| maze.turn(room).is_some()).for_each(|room| test(&maze, room, &table));
    }
}

fn knightless(content: Content) -> &'static Tablebase<Numbered, Vec<u8>> {
    static TABLES: LazyLock<[Tablebase<Numbered, Vec<u8>>; 2]> =
        LazyLock::new(|| [Content::Outcomes, Content::Distances].map(|each| Numbered::knightless(SMALL).table(each)));
    &TABLES[usize::from(content == Content::Distances)]
}

/// The rook pins the knight from the corner, and then takes it.
fn pin() -> Position {
    Position { kings: [(0, 0), (0, 4)], rook: Some((4, 0)), knight: Some((3, 4)), mover: WHITE }
}

/// Take any number from one heap; whoever takes the last wins. Its solves are long enough to start threads.
#[derive(Clone, Copy)]
struct Nim([u8; 6]);

impl Rules for Nim {
    type State = ([u8; 6], Player);
    /// A heap, and what is left of it.
    type Move = (usize, u8);
    type List<T> = ArrayVec<T, 128>;

    fn start(&self) -> Self::State {
        (self.0, Player::FIRST)
    }

    fn turn(&self, &(heaps, mover): &Self::State) -> Option<Player> {
        (heaps != [0; 6]).then_some(mover)
    }

    fn each_move(&self, (heaps, _): &Self::State, visit: impl FnMut(Self::Move) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..heaps.len()).flat_map(|heap| (0..heaps[heap]).map(move |left| (heap, left))).try_for_each(visit)
    }

    fn play(&self, (heaps, mover): &mut Self::State, (heap, left): Self::Move) {
        (heaps[heap], *mover) = (left, mover.opponent());
    }

    fn payoff(&self, &(_, mover): &Self::State, who: Player) -> i32 {
        if who == mover { -1 } else { 1 }
    }
}

#[test]
fn the_solver_with_a_tablebase_finds_every_value_and_distance() {
    each_room(|maze, room, table| {
        let mut solver = Solver::new(maze, MEMORY).unwrap().with_tablebase(table).unwrap();
        for aim in [Aim::Outcome, Aim::Payoff, Aim::Distance] {
            let solution = solver.solve(&room, aim, &Budget::unlimited());
            let kept = maze.value_of_door(&table.values, room, solution.best.unwrap());
            let is_true = solution.bounds.contains(table.values[room]) && kept >= solution.bounds.lower;
            assert!(is_true && aim.is_met_by(solution.bounds), "{solution:?} in room {room} of {maze:?}");
        }
    });
}

#[test]
fn the_solvers_threads_share_a_tablebase() {
    let (nim, budget) = (Nim([2, 3, 4, 4, 5, 6]), Budget::unlimited());
    let truth = Reachable::new(nim, &nim.start(), 1 << 26, &budget).unwrap();
    let table = Reachable::new(nim, &([2; 6], Player::FIRST), 1 << 24, &budget).unwrap();
    let mut solver = Solver::new(nim, 1 << 22).unwrap().with_tablebase(&table).unwrap().with_threads(THREADS).unwrap();
    for root in [nim.start(), ([2, 3, 4, 4, 5, 4], Player::SECOND)] {
        solver.clear();
        let (solution, value) = (solver.solve(&root, Aim::Distance, &budget), truth.value(&root));
        assert_eq!((solution.bounds.value(), truth.value_of_move(&root, solution.best.unwrap())), (value, value));
        assert!(solution.nodes > 5_000, "{} nodes are too few to start threads", solution.nodes);
    }
}

#[test]
fn damage_that_only_a_helper_thread_meets_stops_the_solver() {
    struct ReadableBy(ThreadId);

    impl Probe<Nim> for ReadableBy {
        fn bounds(&self, _: &([u8; 6], Player)) -> Result<Bounds, Stop> {
            if thread::current().id() == self.0 { Ok(Bounds::UNKNOWN) } else { Err(Stop::Tablebase) }
        }

        fn check_game(&self, _: &Nim) -> Result<(), TableError> {
            Ok(())
        }
    }
    // Far too large to be solved before a helper has started.
    let nim = Nim([20; 6]);
    let solver = Solver::new(nim, 1 << 22).unwrap().with_tablebase(ReadableBy(thread::current().id())).unwrap();
    let budget = Budget::unlimited().nodes(3_000_000);
    let solution = solver.with_threads(THREADS).unwrap().solve(&nim.start(), Aim::Outcome, &budget);
    assert_eq!((solution.bounds, solution.stopped), (Bounds::UNKNOWN, Some(Stop::Tablebase)));
    assert!(nim.is_legal(&nim.start(), solution.best.unwrap()));
}

#[test]
fn the_solver_finds_the_skewer_that_wins_the_knight_on_a_chessboard() {
    let (chess, budget) = (RookEnding::CHESS, Budget::unlimited());
    let numbered = Numbered::knightless(chess).table(Content::Outcomes);
    let listed = Reachable::new(chess.symmetric(), &chess.knightless_start(), 1 << 26, &budget).unwrap();
    let tables: [&(dyn Probe<RookEnding> + Sync); 2] = [&numbered, &listed];
    for table in tables {
        let solver = Solver::new(chess, 1 << 20).unwrap().with_tablebase(table).unwrap();
        let solution = solver.with_threads(THREADS).unwrap().solve(&chess.start(), Aim::Outcome, &budget.nodes(1_000));
        assert_eq!((solution.outcome(), solution.best), (Some(Outcome::Win), Some(((0, 0), (0, 7)))));
    }
}

#[test]
fn proof_numbers_with_a_tablebase_prove_only_what_is_true() {
    each_room(|maze, room, table| {
        let mut solver = ProofNumberSolver::new(maze, MEMORY).unwrap().with_tablebase(table).unwrap();
        let solution = solver.solve(&room, Aim::Payoff, &Budget::unlimited().nodes(2_000));
        assert!(solution.bounds.contains(table.values[room]), "{solution:?} in room {room} of {maze:?}");
        assert!(
            maze.value_of_door(&table.values, room, solution.best.unwrap()).payoff() >= solution.bounds.lower.payoff()
        );
        assert!(maze.kind.cycles || solution.stopped.is_none());
    });
}

#[test]
fn alpha_beta_with_a_tablebase_proves_only_what_is_true() {
    let mut proofs = 0;
    each_room(|maze, room, table| {
        let engine = AlphaBeta::new(maze, MEMORY).unwrap().with_options(Options::SOUND);
        let report = engine.with_tablebase(table).unwrap().search(&room, &Budget::unlimited().nodes(3_000));
        let payoff = match report.score {
            Score::Win { payoff, .. } | Score::Loss { payoff, .. } | Score::Proven { payoff } => payoff,
            Score::Draw => 0,
            _ => return assert!(maze.kind.cycles, "{report:?} in room {room} of {maze:?}"),
        };
        let kept = maze.value_of_door(&table.values, room, report.best.unwrap()).payoff();
        // A search that is cut short may have missed a larger win, or a smaller loss.
        let size = |payoff: i32| if report.stopped.is_some() { payoff.signum() } else { payoff };
        let truth = table.values[room].payoff();
        assert_eq!([payoff, kept].map(size), [size(truth); 2], "{report:?} in room {room} of {maze:?}");
        proofs += 1;
    });
    assert!(proofs > 1_000);
}

#[test]
fn monte_carlo_search_with_a_tablebase_proves_only_what_is_true() {
    let mut proofs = 0;
    each_room(|maze, room, table| {
        let mut search = Mcts::new(maze, MEMORY).unwrap().with_tablebase(table).unwrap();
        let decision = search.search(&room, &Budget::unlimited().nodes(100));
        let payoff = match decision.proven {
            Some(Proven::Winner(winner)) => maze.max_payoff() * if winner == maze.rooms[room].mover { 1 } else { -1 },
            Some(_) => 0,
            None => return,
        };
        let kept = maze.value_of_door(&table.values, room, decision.best.unwrap()).payoff();
        assert_eq!([payoff, kept], [table.values[room].payoff(); 2], "{decision:?} in room {room} of {maze:?}");
        proofs += 1;
    });
    assert!(proofs > 1_000);
}

#[test]
fn a_root_in_a_tablebase_is_answered_without_a_search() {
    let (root, no_nodes) = (SMALL.knightless_start(), Budget::unlimited().nodes(0));
    let reachable = Reachable::new(SMALL, &root, 1 << 24, &Budget::unlimited()).unwrap();
    let value = reachable.value(&root).unwrap();
    let tables: [&dyn Probe<RookEnding>; 2] = [&reachable, knightless(Content::Distances)];
    for table in tables {
        let report = AlphaBeta::new(SMALL, MEMORY).unwrap().with_tablebase(table).unwrap().search(&root, &no_nodes);
        assert_eq!((report.score, report.stopped), (Score::Win { payoff: 1, plies: value.plies().unwrap() }, None));
        let decision = Mcts::new(SMALL, MEMORY).unwrap().with_tablebase(table).unwrap().search(&root, &no_nodes);
        assert_eq!((decision.proven, decision.stopped), (Some(Proven::Winner(WHITE)), None));
        let mut solver = ProofNumberSolver::new(SMALL, MEMORY).unwrap().with_tablebase(table).unwrap();
        let solution = solver.solve(&root, Aim::Distance, &no_nodes);
        assert_eq!((solution.bounds.value(), solution.stopped), (Some(value), None));
        let exact =
            Solver::new(SMALL, MEMORY).unwrap().with_tablebase(table).unwrap().solve(&root, Aim::Distance, &no_nodes);
        assert_eq!((exact.bounds.value(), exact.stopped), (Some(value), None));
        for best in [report.best, decision.best, solution.best, exact.best] {
            assert_eq!(reachable.value_of_move(&root, best.unwrap()), Some(value));
        }
    }
    let mut engine = AlphaBeta::new(SMALL, MEMORY).unwrap().with_tablebase(knightless(Content::Outcomes)).unwrap();
    let report = engine.search(&root, &no_nodes);
    assert_eq!((report.score, report.stopped), (Score::Proven { payoff: 1 }, None));
    let mut solver = Solver::new(SMALL, MEMORY).unwrap().with_tablebase(knightless(Content::Outcomes)).unwrap();
    assert_eq!(solver.solve(&root, Aim::Outcome, &no_nodes).outcome(), Some(Outcome::Win));
}

#[test]
fn a_win_three_plies_from_a_tablebase_is_found_on_one_thread_or_several() {
    let (root, budget, pinning) = (pin(), Budget::unlimited().nodes(30_000), Some(((4, 0), (4, 4))));
    for table in [Content::Outcomes, Content::Distances].map(knightless) {
        let mut solver = ProofNumberSolver::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
        assert_eq!(solver.solve(&root, Aim::Outcome, &budget).outcome(), Some(Outcome::Win));
        for threads in [NonZeroUsize::MIN, THREADS] {
            let solver = Solver::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
            let solution = solver.with_threads(threads).unwrap().solve(&root, Aim::Outcome, &budget);
            assert_eq!((solution.outcome(), solution.best), (Some(Outcome::Win), pinning));

            let mut engine = AlphaBeta::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
            let report = engine.run_parallel(Request::new(&root, &budget), threads);
            assert!(matches!(report.score, Score::Win { .. } | Score::Proven { payoff: 1 }), "{report:?}");
            assert_eq!((report.best, report.stopped), (pinning, None));

            let search = |seed| Mcts::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap().with_seed(seed);
            let decision = search_parallel(&mut Vec::from_iter((0..threads.get() as u64).map(search)), &root, &budget);
            assert_eq!(decision.proven, Some(Proven::Winner(WHITE)));
        }
    }
}

#[test]
fn alpha_beta_converts_a_win_from_a_tablebase_of_outcomes() {
    let (table, defender) = (knightless(Content::Outcomes), knightless(Content::Distances));
    let engine = |table| AlphaBeta::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
    let (mut engines, mut state, mut past) = ([engine(table), engine(defender)], SMALL.knightless_start(), Vec::new());
    while let Some(mover) = SMALL.turn(&state) {
        let report = engines[mover.index()].run(Request::new(&state, &Budget::unlimited()).after(&past));
        past.push(SMALL.hash(&state));
        SMALL.play(&mut state, report.best.unwrap());
        assert!(past.len() < 60);
    }
    assert_eq!(SMALL.payoff(&state, WHITE), 1);
}

#[test]
fn alpha_beta_in_slices_probes_as_in_one_run() {
    let (whole, slice) = (Budget::unlimited().nodes(3_000), Budget::unlimited().nodes(17));
    for table in [Content::Outcomes, Content::Distances].map(knightless) {
        for root in [pin(), SMALL.knightless_start()] {
            let engine = || AlphaBeta::new(SMALL, MEMORY).unwrap().with_tablebase(table).unwrap();
            let mut sliced = engine();
            let mut search = sliced.begin(&root, &whole);
            while sliced.resume(&mut search, &slice).is_pending() {}
            assert_eq!(search.into_report(), engine().search(&root, &whole));
        }
    }
}

#[test]
fn a_line_from_a_tablebase_of_outcomes_reaches_its_result_or_is_refused() {
    let truth = Reachable::new(SMALL, &SMALL.knightless_start(), 1 << 24, &Budget::unlimited()).unwrap();
    let solver = ProofNumberSolver::new(SMALL, MEMORY).unwrap();
    let (mut solver, mut ends) = (solver.with_tablebase(knightless(Content::Outcomes)).unwrap(), [0, 0]);
    for (root, value) in truth.iter().step_by(37).filter(|(_, value)| value.payoff() != 0) {
        let line = solver.best_line(root, &Budget::unlimited());
        ends[usize::from(line.is_ok())] += 1;
        let Ok(line) = line else { continue };
        let end = line.iter().fold(*root, |state, &mv| SMALL.after(&state, mv));
        assert_eq!((SMALL.turn(&end), SMALL.payoff(&end, root.mover)), (None, value.payoff()), "{root:?}");
    }
    assert!(ends.iter().all(|&count| count > 0), "{ends:?}");
}

#[test]
fn a_certificate_made_with_a_tablebase_is_checked_without_it() {
    let budget = Budget::unlimited();
    let reachable = Reachable::new(SMALL, &SMALL.knightless_start(), 1 << 24, &budget).unwrap();
    let cases: [(&dyn Probe<RookEnding>, _); 3] = [
        (knightless(Content::Distances), pin()),
        (&reachable, SMALL.knightless_start()),
        // The solver must find the distances itself.
        (knightless(Content::Outcomes), SMALL.knightless_start()),
    ];
    for (table, root) in cases {
        let mut solver = Solver::new(SMALL, 1 << 24).unwrap().with_tablebase(table).unwrap();
        let certificate = certify(&mut solver, &root, 1 << 24, &budget).unwrap();
        assert_eq!(certificate.check(&SMALL, &root, 1 << 24, &budget).unwrap().outcome(WHITE), Some(Outcome::Win));
    }
}

#[test]
fn a_damaged_tablebase_stops_every_search() {
    let game = Numbered::knightless(SMALL);
    let files = game.files(Content::Distances);
    let whole = files.files().find(|(name, _)| name.starts_with("krk")).unwrap().1;
    let mut bytes = whole.to_vec();
    bytes[whole.len() / 20..whole.len() * 9 / 10].iter_mut().for_each(|byte| *byte ^= 0x55);
    let (table, budget) = (&Tablebase::new(game, [bytes]).unwrap(), Budget::unlimited().nodes(30_000));
    for root in [SMALL.knightless_start(), pin()] {
        let mut solver = ProofNumberSolver::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
        let solution = solver.solve(&root, Aim::Outcome, &budget);
        assert_eq!((solution.outcome(), solution.stopped), (None, Some(Stop::Tablebase)));
        let mut solver = Solver::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
        assert_eq!(certify(&mut solver, &root, 1 << 20, &budget), Err(Stop::Tablebase.into()));
        for threads in [NonZeroUsize::MIN, THREADS] {
            let solver = Solver::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
            let solution = solver.with_threads(threads).unwrap().solve(&root, Aim::Outcome, &budget);
            assert_eq!((solution.outcome(), solution.stopped), (None, Some(Stop::Tablebase)));
            let mut engine = AlphaBeta::new(SMALL, MEMORY).unwrap().with_tablebase(table).unwrap();
            let report = engine.run_parallel(Request::new(&root, &budget), threads);
            assert_eq!(report.stopped, Some(Stop::Tablebase));
            let search = |_| Mcts::new(SMALL, 1 << 20).unwrap().with_tablebase(table).unwrap();
            let decision = search_parallel(&mut Vec::from_iter((0..threads.get()).map(search)), &root, &budget);
            assert_eq!((decision.proven, decision.stopped), (None, Some(Stop::Tablebase)));
            assert!(
                [solution.best, report.best, decision.best].iter().all(|best| SMALL.is_legal(&root, best.unwrap()))
            );
        }
    }
    let fault = Probe::<RookEnding>::fault(table).unwrap().to_string();
    assert!(fault.contains("damaged"), "{fault}");
}

#[test]
fn a_tablebase_for_other_rules_is_refused_when_it_is_handed_over() {
    fn refusals<R: Rules + Clone>(rules: R, table: &impl Probe<R>) -> [Option<TableError>; 4] {
        [
            Solver::new(rules.clone(), 0).unwrap().with_tablebase(table).err(),
            ProofNumberSolver::new(rules.clone(), 0).unwrap().with_tablebase(table).err(),
            AlphaBeta::new(rules.clone(), 0).unwrap().with_tablebase(table).err(),
            Mcts::new(rules, 0).unwrap().with_tablebase(table).err(),
        ]
    }
    let are_refusals = |errors: [_; 4]| errors.iter().all(|error| matches!(error, Some(TableError::OtherGame { .. })));
    assert!(are_refusals(refusals(RookEnding::of_side(6), knightless(Content::Outcomes))));
    assert!(are_refusals(refusals(RookEnding::of_side(4), knightless(Content::Distances))));
    assert_eq!(refusals(SMALL.symmetric(), knightless(Content::Outcomes)), [None, None, None, None]);

    let heap = Reachable::new(Heap(9), &Heap(9).start(), MEMORY, &Budget::unlimited()).unwrap();
    assert!(are_refusals(refusals(Heap(10), &heap)));
    for maze in Maze::samples(3) {
        let table = Reachable::new(maze.clone(), &0, MEMORY, &Budget::unlimited()).unwrap();
        let (mut other, last) = (maze.clone(), *table.iter().last().unwrap().0);
        match maze.turn(&last) {
            Some(_) => _ = other.rooms[last].doors.pop(),
            None => other.rooms[last].payoff = 1 - maze.rooms[last].payoff.abs(),
        }
        assert!(are_refusals(refusals(other, &table)), "{maze:?}");
    }
}

#[test]
fn threads_that_share_a_small_cache_read_the_same_values() {
    let truth = Reachable::new(SMALL, &SMALL.knightless_start(), 1 << 24, &Budget::unlimited()).unwrap();
    let positions: Vec<_> = truth.iter().filter(|(state, _)| SMALL.turn(state).is_some()).collect();
    let table = Numbered::knightless(SMALL).table(Content::Distances).with_cache(8 << 10);
    thread::scope(|scope| {
        for thread in 0..THREADS.get() {
            let (table, positions) = (&table, &positions);
            scope.spawn(move || {
                for &(state, value) in positions.iter().skip(thread).step_by(61) {
                    assert_eq!(Probe::<RookEnding>::bounds(table, state), Ok(Bounds::exactly(value)));
                }
            });
        }
    });
}
