//! `Paranoid` against a plain search of the game's own rules, on random games of three to five players.

use std::ops::ControlFlow;

use search_core::alphabeta::{Options, Score};
use search_core::proof::{Builder, Claim, StreamReader};
use search_core::{
    Aim, AlphaBeta, ArrayVec, Budget, Laws, Paranoid, ParanoidEvaluator, Player, Random, Rules, Solve, Solver, certify,
};

const MAX_PAYOFF: i32 = 3;
const MEMORY: usize = 1 << 16;

/// A random graph without cycles, whose players move in any order and whose payoffs have no fixed sum.
struct Crowd {
    players: u8,
    nodes: Vec<Node>,
}

struct Node {
    mover: Player,
    /// Empty if the game is over.
    children: Vec<usize>,
    /// For each player, the payoff or the evaluation.
    worth: Vec<i32>,
}

impl Crowd {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let (players, count) = (3 + random.below(3) as u8, 10 + random.below(30) as usize);
        let node = |node: usize| {
            let later: Vec<usize> = (node + 1..count).take(12).collect();
            let moves = if node > 0 && random.below(5) == 0 { 0 } else { 1 + random.below(4) };
            Node {
                mover: Player::new(random.below(players.into()) as u8),
                children: (0..moves).filter_map(|_| random.pick(&later).copied()).collect(),
                worth: (0..players).map(|_| random.below(2 * MAX_PAYOFF as u32 + 1) as i32 - MAX_PAYOFF).collect(),
            }
        };
        Self { players, nodes: (0..count).map(node).collect() }
    }

    /// Each seat of many games.
    fn each_seat(mut test: impl FnMut(&Self, Player)) {
        for game in (0..60).map(Self::new) {
            (0..game.players).for_each(|seat| test(&game, Player::new(seat)));
        }
    }

    /// What `seat` can force within `depth` plies. Any win is above every evaluation, and any loss below.
    fn forced(&self, node: usize, seat: Player, depth: u32) -> (i32, i32) {
        let Node { mover, children, worth } = &self.nodes[node];
        if children.is_empty() || depth == 0 {
            return if children.is_empty() { (worth[seat.index()], 0) } else { (0, worth[seat.index()]) };
        }
        let values = children.iter().map(|&child| self.forced(child, seat, depth - 1));
        if *mover == seat { values.max() } else { values.min() }.unwrap()
    }

    /// 1 if searches report the start for `seat`, and -1 if for the others.
    fn sign(&self, seat: Player) -> i32 {
        if self.nodes[0].mover == seat { 1 } else { -1 }
    }
}

impl Rules for Crowd {
    type State = usize;
    type Move = usize;
    type List<T> = ArrayVec<T, 4>;

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, &node: &usize) -> Option<Player> {
        (!self.nodes[node].children.is_empty()).then_some(self.nodes[node].mover)
    }

    fn each_move(&self, &node: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..self.nodes[node].children.len()).try_for_each(visit)
    }

    fn play(&self, node: &mut usize, mv: usize) {
        *node = self.nodes[*node].children[mv];
    }

    fn payoff(&self, &node: &usize, who: Player) -> i32 {
        self.nodes[node].worth[who.index()]
    }

    fn players(&self) -> u8 {
        self.players
    }

    fn max_payoff(&self) -> i32 {
        MAX_PAYOFF
    }

    fn is_known_to(&self, _: &usize, _: Player) -> Option<bool> {
        Some(true)
    }
}

#[test]
fn alpha_beta_equals_plain_search_at_every_depth() {
    Crowd::each_seat(|game, seat| {
        let evaluator = ParanoidEvaluator(|&node: &usize, who: Player| game.nodes[node].worth[who.index()]);
        for depth in 1..6 {
            let engine = AlphaBeta::with_evaluator(Paranoid::new(game, seat).unwrap(), evaluator, MEMORY).unwrap();
            let report = engine.with_options(Options::empty()).search(&0, &Budget::unlimited().depth(depth));
            let (payoff, estimate) = match report.score {
                Score::Estimate(estimate) => (0, estimate),
                Score::Win { payoff, .. } | Score::Loss { payoff, .. } => (payoff, 0),
                _ => (0, 0),
            };
            let expected = game.forced(0, seat, report.depth);
            assert_eq!((payoff * game.sign(seat), estimate * game.sign(seat)), expected);
            assert_eq!(game.forced(game.after(&0, report.best.unwrap()), seat, report.depth - 1), expected);
        }
    });
}

#[test]
fn the_solver_proves_and_certifies_what_a_seat_can_force() {
    let budget = Budget::unlimited();
    Crowd::each_seat(|game, seat| {
        let (rules, (forced, _)) = (Paranoid::new(game, seat).unwrap(), game.forced(0, seat, u32::MAX));
        let mut solver = Solver::new(rules, MEMORY).unwrap();
        assert_eq!(solver.solve(&0, Aim::Payoff, &budget).payoff(), Some(forced * game.sign(seat)));

        let certificate = Builder::new(MEMORY).certify(&mut solver, &0, &budget).unwrap();
        let bytes = certificate.to_bytes(Default::default()).unwrap();
        let proven = StreamReader::new(bytes).unwrap().check(&rules, &0, MEMORY, &budget).unwrap();
        assert_eq!(proven.payoff(Player::FIRST), Some(forced));
    });
}

#[test]
fn a_seats_strategy_passes_on_the_games_own_rules_and_claims_no_more() {
    let (budget, mut checked) = (Budget::unlimited(), 0);
    Crowd::each_seat(|game, seat| {
        let mut solver = Solver::new(Paranoid::new(game, seat).unwrap(), MEMORY).unwrap();
        let mut certificate = certify(&mut solver, &0, MEMORY, &budget).unwrap();
        certificate.strategies.retain(|strategy| strategy.claim.player == Player::FIRST);
        let Some(forced) = certificate.strategies.first().map(|strategy| strategy.claim.at_least) else { return };
        for (at_least, holds) in [(forced, true), (forced + 1, false)] {
            certificate.strategies[0].claim = Claim::new(seat, at_least);
            assert_eq!(certificate.check(game, &0, MEMORY, &budget).is_ok(), holds);
        }
        checked += 1;
    });
    assert!(checked > 100, "{checked}");
}

#[test]
fn the_adapted_game_keeps_the_laws() {
    Crowd::each_seat(|game, seat| {
        let rules = Paranoid::new(game, seat).unwrap();
        assert_eq!(
            Laws::of(rules).zero_sum().check(&[3, 1, 4, 1, 5, 9, 2, 6]).map_err(|error| error.to_string()),
            Ok(())
        );
    });
}

#[test]
fn a_seat_that_the_game_lacks_is_refused() {
    let game = Crowd { players: 3, ..Crowd::new(0) };
    let error = Paranoid::new(&game, Player::new(3)).err().unwrap();
    assert_eq!(error.to_string(), "there is no player 4 in a game of 3");
    assert!(Paranoid::new(&game, Player::CHANCE).is_err());
}
