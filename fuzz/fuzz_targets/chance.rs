//! A game with chance and cycles that the input makes up, bad odds included.

#![no_main]

use std::ops::ControlFlow;

use search_core::mcts::Proven;
use search_core::{Aim, Budget, Expectations, Laws, Mcts, Player, Rules, Solve, Solver, Stop, chance};
use search_core_fuzz::Input;

const MEMORY: usize = 1 << 16;

struct Position {
    mover: Option<Player>,
    /// Where each move leads, and its weight.
    moves: Vec<(usize, u32)>,
    /// For the first player, if the game is over.
    payoff: i32,
}

struct Graph {
    positions: Vec<Position>,
    declares_chance: bool,
}

impl Graph {
    fn new(input: &mut Input<'_>) -> Self {
        let (last, declares_chance) = (input.within(1..=7), input.within(0..=7) != 7);
        let position = |_| {
            let mover = input.one_of(&[None, Some(Player::CHANCE), Some(Player::FIRST), Some(Player::SECOND)]);
            let count = match mover {
                None => 0,
                Some(Player::CHANCE) => input.one_of(&[2, 2, 3, 3, 1, 1, 2, 0]),
                Some(_) => input.within(1..=3),
            };
            let weights = [1, 1, 2, 3, 7, 0, 1 << 30, u32::MAX];
            let moves = (0..count).map(|_| (input.within(0..=last), input.one_of(&weights))).collect();
            Position { mover, moves, payoff: input.within(-2..=2) }
        };
        Self { positions: (0..=last).map(position).collect(), declares_chance }
    }

    /// The moves to a position where the game breaks the laws of chance, as bytes for [`Laws::check`].
    fn line_to_fault(&self, state: usize, seen: &mut Vec<usize>) -> Option<Vec<u8>> {
        if self.turn(&state) == Some(Player::CHANCE) {
            let total: u64 = self.positions[state].moves.iter().map(|&(_, weight)| u64::from(weight)).sum();
            if !self.declares_chance || !(1..=u32::MAX.into()).contains(&total) {
                return Some(Vec::new());
            }
        }
        seen.push(state);
        (0..).zip(chance::possible_moves(self, &state)).find_map(|(byte, mv)| {
            let next = Some(self.after(&state, mv)).filter(|next| !seen.contains(next))?;
            Some([vec![byte], self.line_to_fault(next, seen)?].concat())
        })
    }
}

impl Rules for Graph {
    type State = usize;
    type Move = usize;
    type List<T> = Vec<T>;

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, &state: &usize) -> Option<Player> {
        self.positions[state].mover
    }

    fn each_move(&self, &state: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..self.positions[state].moves.len()).try_for_each(visit)
    }

    fn play(&self, state: &mut usize, mv: usize) {
        assert!(!chance::is_impossible(self, state, mv));
        *state = self.positions[*state].moves[mv].0;
    }

    fn payoff(&self, &state: &usize, who: Player) -> i32 {
        [1, -1][who.index()] * self.positions[state].payoff
    }

    fn max_payoff(&self) -> i32 {
        2
    }

    fn can_repeat(&self) -> bool {
        true
    }

    fn has_chance(&self) -> bool {
        self.declares_chance
    }

    fn chance_weight(&self, &state: &usize, outcome: usize) -> u32 {
        self.positions[state].moves[outcome].1
    }
}

/// Each position's bounds must overlap those that its moves give it.
fn assert_consistent(exact: &Expectations<&Graph>) {
    let game = exact.rules();
    for (state, value) in exact.iter() {
        let after =
            chance::possible_moves(game, state).into_iter().map(|mv| (mv, exact.value_of_move(state, mv).unwrap()));
        let (lower, upper) = if game.turn(state) == Some(Player::CHANCE) {
            let total = f64::from(chance::total_weight(game, state).unwrap());
            after.fold((0.0, 0.0), |(lower, upper), (mv, next)| {
                let share = f64::from(game.chance_weight(state, mv)) / total;
                (lower + share * next.lower, upper + share * next.upper)
            })
        } else {
            after.fold((f64::MIN, f64::MIN), |(lower, upper), (_, next)| (lower.max(next.lower), upper.max(next.upper)))
        };
        assert!(value.lower <= value.upper && value.lower <= upper + 1e-12 && lower <= value.upper + 1e-12);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let game = Graph::new(&mut input);
    let exact = Expectations::new(&game, &0, MEMORY, &Budget::unlimited().nodes(input.within(16..=20_000)));
    let mut search = Mcts::new(&game, input.within(0..=MEMORY)).unwrap();
    search.tuning_mut().expectimax_backup = input.any();
    let decision = search.search(&0, &Budget::unlimited().nodes(40));
    let solution = Solver::new(&game, MEMORY).unwrap().solve(&0, Aim::Payoff, &Budget::unlimited().nodes(1000));
    assert!(!game.declares_chance || solution.stopped == Some(Stop::Unsupported));

    let mut laws = Laws::of(&game).zero_sum();
    if let Some(line) = game.line_to_fault(0, &mut Vec::new()) {
        assert!(laws.check(&line).is_err());
        assert_eq!(exact.err(), Some(Stop::Unsupported));
        return;
    }
    laws.check(input.rest(32)).unwrap();
    let exact = exact.unwrap();
    assert_consistent(&exact);
    let value = exact.value(&0).unwrap();
    let proven = decision.proven.map(|proven| match proven {
        Proven::Winner(winner) => {
            if winner == game.side_to_move(&0) {
                2
            } else {
                -2
            }
        }
        _ => 0,
    });
    assert!(decision.stopped != Some(Stop::Unsupported) && (0.0..=1.001).contains(&decision.reward));
    for payoff in proven.into_iter().chain(solution.payoff()) {
        assert!((value.lower..=value.upper).contains(&payoff.into()));
    }
});
