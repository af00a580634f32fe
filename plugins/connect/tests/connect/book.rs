//! The shipped opening book, against the solver and against itself.

use search_core::book::Book;
use search_core::retrograde::bounds_after;
use search_core::{Aim, Budget, Random, Rules, Solve, Solver};
use search_core_connect::{CONNECT_FOUR_BOOK, ConnectFour, ConnectKnowledge, Move};

fn book() -> Book<ConnectFour> {
    Book::from_bytes(ConnectFour::default(), CONNECT_FOUR_BOOK, 16 << 20).unwrap()
}

#[test]
fn it_is_small_and_whole_and_has_the_published_first_moves() {
    let (rules, book) = (ConnectFour::default(), book());
    assert!(CONNECT_FOUR_BOOK.len() <= 100_000);
    assert_eq!((book.plies(), book.solved()), (7, book.len()));
    let payoff = |column| bounds_after(&rules, &book, &rules.start(), Move(column)).unwrap().payoff().unwrap();
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(payoff), [-1, -1, 0, 1, 0, -1, -1]);
}

/// The rest then stands or falls with the deepest positions.
#[test]
fn each_answer_follows_from_those_a_ply_deeper() {
    let (rules, book) = (ConnectFour::default(), book());
    for state in book.positions().filter(|state| state.plies() < book.plies()) {
        let answer = book.get(state).unwrap();
        let payoff = |mv| bounds_after(&rules, &book, state, mv).unwrap().payoff();
        let best = rules.moves(state).into_iter().map(payoff).max().unwrap();
        assert_eq!([best, payoff(answer.best.unwrap())], [answer.payoff(); 2], "{state:?}");
    }
}

#[test]
fn a_sample_of_the_deepest_is_solved_again() {
    let (rules, book, mut random) = (ConnectFour::default(), book(), Random::new(19));
    let deepest = Vec::from_iter(book.positions().filter(|state| state.plies() == book.plies()));
    let mut solver = Solver::with_knowledge(rules, ConnectKnowledge, 16 << 20).unwrap();
    for _ in 0..24 {
        let state = *random.pick(&deepest).unwrap();
        let (answer, budget) = (book.get(state).unwrap(), Budget::unlimited());
        let solved = solver.solve(state, Aim::Outcome, &budget);
        let after_move = solver.solve_move(state, answer.best.unwrap(), Aim::Outcome, &budget);
        assert_eq!([solved.outcome(), after_move.outcome()], [answer.outcome(); 2], "{state:?}");
    }
}
