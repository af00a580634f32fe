//! Whatever does not understand chance refuses it, whether or not the game declares it.

use search_core::book::Book;
use search_core::path::{Answer, Puzzle};
use search_core::proof::{self, CertifyError, CheckError, Compression, StreamReader};
use search_core::retrograde::{Builder, Content, Dense, InMemory, Place, Plain, TableError, Tier};
use search_core::solve::ProofNumberSolver;
use search_core::{
    Aim, Bounds, Budget, Expectations, IdaStar, Identity, PathFinder, Player, Reachable, Rules, Solve, Solver, Stop,
    certify,
};

use super::casino::{Casino, Room, State};
use super::{ROLL, bet, mcts};

const MEMORY: usize = 1 << 16;
const UNSUPPORTED: Option<Stop> = Some(Stop::Unsupported);

fn declared_and_not() -> [Casino; 2] {
    [true, false].map(|declares_chance| Casino { declares_chance, ..bet(&[3, 1]) })
}

#[test]
fn the_solvers_refuse() {
    let budget = Budget::unlimited();
    for casino in declared_and_not() {
        let mut solvers: [Box<dyn Solve<Casino>>; 2] = [
            Box::new(Solver::new(casino.clone(), MEMORY).unwrap()),
            Box::new(ProofNumberSolver::new(casino.clone(), MEMORY).unwrap()),
        ];
        for (solver, root) in (0..2).flat_map(|solver| [(solver, casino.start()), (solver, ROLL)]) {
            let solver = &mut *solvers[solver];
            for solution in
                [solver.solve(&root, Aim::Payoff, &budget), solver.solve_move(&root, 1, Aim::Payoff, &budget)]
            {
                assert_eq!((solution.stopped, solution.bounds.outcome()), (UNSUPPORTED, None));
            }
            let refused = Some(CertifyError::Stopped(Stop::Unsupported));
            assert_eq!(certify(solver, &root, MEMORY, &budget).err(), refused);
            assert_eq!(proof::Builder::new(MEMORY).certify(solver, &root, &budget).err(), refused);
            assert_eq!(Reachable::new(casino.clone(), &root, MEMORY, &budget).err(), UNSUPPORTED);
        }
    }
}

/// A solver may prove a result without meeting the chance that a game fails to declare, and it must then be right.
#[test]
fn undeclared_chance_never_gives_a_wrong_value() {
    let (budget, mut solved, mut refused) = (Budget::unlimited(), 0, 0);
    for casino in (0..300).map(|seed| Casino { players: 2, ..Casino::random(seed, 6) }) {
        let (truth, start) = (casino.values()[0], casino.start());
        let casino = Casino { declares_chance: false, ..casino };
        let solutions = [
            Solver::new(casino.clone(), MEMORY).unwrap().solve(&start, Aim::Payoff, &budget),
            ProofNumberSolver::new(casino.clone(), MEMORY).unwrap().solve(&start, Aim::Payoff, &budget.nodes(2000)),
        ];
        for solution in solutions {
            let Bounds { lower, upper } =
                if solution.player == Player::FIRST { solution.bounds } else { -solution.bounds };
            assert!(
                f64::from(lower.payoff()) - 1e-9 <= truth && truth <= f64::from(upper.payoff()) + 1e-9,
                "{casino:?}"
            );
            solved += usize::from(solution.stopped.is_none());
            refused += usize::from(solution.stopped == UNSUPPORTED);
        }
    }
    assert!(solved > 50 && refused > 50, "{solved} solved and {refused} refused");
}

#[test]
fn the_searches_that_understand_chance_refuse_it_undeclared() {
    let ([_, casino], budget) = (declared_and_not(), Budget::unlimited().nodes(100));
    for root in [casino.start(), ROLL] {
        assert_eq!(mcts(&casino).search(&root, &budget).stopped, UNSUPPORTED);
        assert_eq!(Expectations::new(casino.clone(), &root, MEMORY, &budget).err(), UNSUPPORTED);
    }
}

#[test]
fn the_checkers_refuse_a_certificate_that_takes_chance_for_the_opponent() {
    let (start, budget) = ((0, false), Budget::unlimited());
    let mut opposed = Casino { declares_chance: false, ..bet(&[3, 1]) };
    (opposed.rooms[1].mover, opposed.rooms[3].payoff) = (Some(Player::SECOND), 1);
    let certificate = certify(&mut Solver::new(opposed.clone(), MEMORY).unwrap(), &start, MEMORY, &budget).unwrap();
    let stream = certificate.to_stream(&opposed, &start, MEMORY, &budget).unwrap();
    let bytes = stream.to_bytes(Compression::None).unwrap();
    let check_stream = |casino: &Casino| StreamReader::new(bytes.clone())?.check(casino, &start, MEMORY, &budget);
    assert!(check_stream(&opposed).is_ok());
    for mut casino in declared_and_not() {
        casino.rooms[3].payoff = 1;
        let refused = Some(CheckError::Stopped(Stop::Unsupported));
        assert_eq!(certificate.check(&casino, &start, MEMORY, &budget).err(), refused);
        assert_eq!(check_stream(&casino).err(), refused);
    }
}

#[test]
fn opening_books_refuse() {
    for casino in declared_and_not() {
        let mut solver = Solver::new(casino.clone(), MEMORY).unwrap();
        let filled = Book::new(casino, &(0, false), 2, MEMORY)
            .and_then(|mut book| book.fill(&mut solver, Aim::Payoff, &Budget::unlimited(), &mut |_| {}));
        assert_eq!(filled.err(), UNSUPPORTED);
    }
}

#[test]
fn the_path_searches_refuse() {
    for casino in declared_and_not() {
        let (puzzle, budget) = (Puzzle::new(&casino), Budget::unlimited());
        let is_goal = |state: &State| puzzle.is_solved(state);
        let refused = Answer::Stopped(Stop::Unsupported);
        assert_eq!(PathFinder::hashed().dijkstra(&puzzle, casino.start(), is_goal, &budget), refused);
        assert_eq!(IdaStar::new().search(&puzzle, casino.start(), is_goal, &|_: &State| Some(0), &budget), refused);
    }
}

/// The first two rooms.
struct Numbered(Casino, [Tier; 1]);

impl Dense for Numbered {
    type Rules = Casino;

    fn rules(&self) -> &Casino {
        &self.0
    }

    fn identity(&self) -> Identity {
        Identity::new("casino")
    }

    fn tiers(&self) -> &[Tier] {
        &self.1
    }

    fn place(&self, &(room, _): &State) -> Option<Place> {
        Some(Place { tier: 0, index: room as u64 })
    }

    fn position(&self, place: Place) -> Option<State> {
        (place.index < 2).then_some((place.index as usize, false))
    }
}

#[test]
fn dense_tables_refuse() {
    for mut casino in declared_and_not() {
        casino.rooms[3] = Room::ending(0);
        let game = Numbered(casino, [Tier::new("rooms", 2)]);
        let (kernel, budget) = (Plain::new(&game), Budget::unlimited());
        for content in [Content::Outcomes, Content::Distances] {
            let built = Builder::new(&game, &kernel).with_content(content).build(&mut InMemory::default(), &budget);
            assert_eq!(built.err(), Some(TableError::Stopped(Stop::Unsupported)));
        }
    }
}
