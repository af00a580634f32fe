//! `Rules::canonical` in the searches and the laws.

use std::ops::ControlFlow;

use search_core::proof::Builder;
use search_core::solve::ProofNumberSolver;
use search_core::{Aim, ArrayVec, Budget, Laws, Player, Reachable, Rules, Solve, Solver, Value, certify};

use crate::rook_ending::{Position, RookEnding};
use crate::toys::Maze;

/// A maze and its image, in which the doors are in reverse order and the players are exchanged.
#[derive(Clone, Copy, Debug)]
struct Mirrored<'a> {
    maze: &'a Maze,
    /// A room whose image is wrongly taken for that of the room before it.
    mistaken: Option<usize>,
}

/// A room, and whether it is in the image.
type Room = (usize, bool);

impl Mirrored<'_> {
    fn door(&self, &(room, is_image): &Room, mv: u8) -> u8 {
        if is_image { self.maze.rooms[room].doors.len() as u8 - 1 - mv } else { mv }
    }

    fn seat(&(_, is_image): &Room, who: Player) -> Player {
        if is_image { who.opponent() } else { who }
    }
}

impl Rules for Mirrored<'_> {
    type State = Room;
    type Move = u8;
    type List<T> = ArrayVec<T, 4>;

    fn start(&self) -> Room {
        (0, true)
    }

    fn turn(&self, state: &Room) -> Option<Player> {
        self.maze.turn(&state.0).map(|mover| Self::seat(state, mover))
    }

    fn each_move(&self, state: &Room, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        self.maze.each_move(&state.0, visit)
    }

    fn play(&self, state: &mut Room, mv: u8) {
        state.0 = self.maze.after(&state.0, self.door(state, mv));
    }

    fn payoff(&self, state: &Room, who: Player) -> i32 {
        self.maze.payoff(&state.0, Self::seat(state, who))
    }

    fn max_payoff(&self) -> i32 {
        self.maze.max_payoff()
    }

    fn can_repeat(&self) -> bool {
        self.maze.can_repeat()
    }

    fn side_to_move(&self, state: &Room) -> Player {
        Self::seat(state, self.maze.side_to_move(&state.0))
    }

    /// Odd rooms stand for themselves in the maze, and even ones in the image, so that lines of images change sides.
    fn canonical(&self, &(room, is_image): &Room) -> Room {
        let room = room - usize::from(is_image && self.mistaken == Some(room));
        (room, room % 2 == 0)
    }
}

#[test]
fn every_search_gives_the_values_and_the_moves_of_the_position_asked_about() {
    for maze in Maze::samples(15) {
        let (game, values) = (Mirrored { maze: &maze, mistaken: None }, maze.values());
        let budget = Budget::unlimited().nodes(300_000);
        let reachable = Reachable::new(game, &game.start(), 1 << 20, &budget).unwrap();
        let plain = Reachable::new(&maze, &0, 1 << 20, &budget).unwrap();
        let (mut solver, mut prover) =
            (Solver::new(game, 1 << 16).unwrap(), ProofNumberSolver::new(game, 1 << 16).unwrap());
        let rooms = plain.iter().map(|(&room, _)| room).filter(|room| maze.turn(room).is_some());
        for state in rooms.flat_map(|room| [(room, false), (room, true)]) {
            let value = values[state.0];
            let value_of = |best: Option<u8>| maze.value_of_door(&values, state.0, game.door(&state, best.unwrap()));
            for exact in [reachable.probe(&state).unwrap(), solver.solve(&state, Aim::Distance, &budget)] {
                let found = (Some(exact.player), exact.bounds.value(), value_of(exact.best));
                assert_eq!(found, (game.turn(&state), Some(value), value), "{state:?} of {maze:?}");
            }
            let proven = prover.solve(&state, Aim::Payoff, &budget.nodes(2_000));
            assert!(proven.bounds.contains(value) && value_of(proven.best).payoff() >= proven.bounds.lower.payoff());
            assert!(maze.kind.cycles || proven.stopped.is_none());
        }
        let certificate = certify(&mut solver, &game.start(), 1 << 20, &Budget::unlimited()).unwrap();
        let checked = certificate.check(&game, &game.start(), 1 << 20, &budget).unwrap();
        assert_eq!(checked.payoff(game.side_to_move(&game.start())), Some(values[0].payoff()));
        let small = Builder::new(1 << 20).certify(&mut solver, &game.start(), &Budget::unlimited()).unwrap();
        assert_eq!(crate::small_certificates::checked(&small, &game, &game.start()).claims(), checked.claims());
    }
}

#[test]
fn eight_symmetries_leave_about_an_eighth_of_the_positions() {
    let game = RookEnding::of_side(5);
    let solved = |game: RookEnding| Reachable::new(game, &game.knightless_start(), 1 << 24, &Budget::unlimited());
    let (whole, folded) = (solved(game).unwrap(), solved(game.symmetric()).unwrap());
    assert!(folded.positions() * 7 < whole.positions());
    for (state, value) in whole.iter() {
        assert_eq!(folded.value(state), Some(value), "{state:?}");
    }
    for (state, value) in whole.iter().step_by(29).filter(|(state, _)| game.turn(state).is_some()) {
        let best = folded.probe(state).unwrap().best.unwrap();
        assert!(game.is_legal(state, best) && whole.value_of_move(state, best) == Some(value), "{state:?}");
    }
}

#[test]
fn proof_numbers_work_out_images_once() {
    let game = RookEnding::of_side(5);
    let root = Position { kings: [(2, 2), (4, 4)], rook: Some((1, 1)), ..game.knightless_start() };
    let nodes = |game| {
        let solution =
            ProofNumberSolver::new(game, 1 << 20).unwrap().solve(&root, Aim::AtLeast(1), &Budget::unlimited());
        assert!(solution.bounds.lower > Value::DRAW);
        solution.nodes
    };
    assert!(nodes(game.symmetric()) < nodes(game));
}

#[test]
fn the_solver_works_out_images_once() {
    let mut spared = 0;
    for maze in Maze::samples(5).filter(|maze| !maze.kind.cycles) {
        let mut solver = Solver::new(Mirrored { maze: &maze, mistaken: None }, 1 << 16).unwrap();
        let [first, image] = [false, true].map(|side| solver.solve(&(0, side), Aim::Distance, &Budget::unlimited()));
        assert_eq!((image.bounds, image.nodes), (first.bounds, 0), "{maze:?}");
        spared += first.nodes;
    }
    assert!(spared > 100);
}

#[test]
fn the_laws_accept_a_symmetry() {
    Laws::of(RookEnding::CHESS.symmetric()).zero_sum().try_random_lines(4, 30).unwrap();
    for maze in Maze::samples(4) {
        Laws::of(Mirrored { maze: &maze, mistaken: None }).try_random_lines(8, 30).unwrap();
    }
}

#[test]
fn the_laws_catch_a_false_symmetry_with_a_short_line() {
    let mut caught = 0;
    for maze in Maze::samples(10) {
        let (values, room) =
            (maze.values(), maze.rooms[0].doors.first().and_then(|&next| maze.rooms[next].doors.first()));
        let Some(&room) = room.filter(|&&room| room > 0 && maze.turn(&room).is_some()) else { continue };
        if values[room] != values[room - 1] {
            let violation =
                Laws::of(Mirrored { maze: &maze, mistaken: Some(room) }).try_random_lines(64, 400).unwrap_err();
            assert!(violation.description.contains("`canonical`") && violation.moves.len() <= 6, "{violation}");
            caught += 1;
        }
    }
    assert!(caught > 10);
}
