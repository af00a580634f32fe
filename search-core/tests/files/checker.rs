//! The checker: a true strategy passes, and each kind of false one is refused for its own reason.

use std::ops::ControlFlow;

use search_core::proof::{Certificate, Certified, CheckError, Claim, Edge, Flaw, Strategy};
use search_core::{Budget, Outcome, Player, Rules, Stop};

use crate::fixtures::CERTIFICATE;
use crate::stairs::Stairs;
use crate::toys::{Heap, Kind, Maze, Room};

/// A position's edges, each a move's number and a position.
type Edges<'a> = &'a [(u32, Option<u32>)];

pub(crate) fn strategy(claim: Claim, positions: &[Edges<'_>]) -> Strategy {
    let mut strategy = Strategy::new(claim);
    for edges in positions {
        strategy.push(&edges.iter().map(|&(number, target)| Edge::new(number, target)).collect::<Vec<_>>()).unwrap();
    }
    strategy
}

/// A certificate of one strategy for the first player.
fn forged(at_least: i32, positions: &[Edges<'_>]) -> Certificate {
    Certificate::new(vec![strategy(Claim::new(Player::FIRST, at_least), positions)])
}

fn checked<R: Rules>(rules: &R, certificate: &Certificate) -> Result<Certified, CheckError> {
    certificate.check(rules, &rules.start(), usize::MAX, &Budget::unlimited())
}

fn flaw<R: Rules>(rules: &R, certificate: &Certificate) -> Option<(usize, Flaw)> {
    match checked(rules, certificate) {
        Ok(_) => None,
        Err(CheckError::Unsound { position, flaw, .. }) => Some((position, flaw)),
        Err(other) => panic!("{other}"),
    }
}

/// From a heap of 5: take 1, and whatever the reply, take the rest.
const WIN: [Edges<'_>; 5] =
    [&[(0, Some(1))], &[(0, Some(2)), (1, Some(3)), (2, Some(4))], &[(2, None)], &[(1, None)], &[(0, None)]];

fn win_with(position: usize, edges: Edges<'static>) -> Option<(usize, Flaw)> {
    let mut positions = WIN;
    positions[position] = edges;
    flaw(&Heap(5), &forged(1, &positions))
}

#[test]
fn a_true_strategy_written_out_here_passes() {
    let proven = checked(&Heap(5), &forged(1, &WIN)).unwrap();
    assert_eq!(
        (proven.outcome(Player::FIRST), proven.outcome(Player::SECOND)),
        (Some(Outcome::Win), Some(Outcome::Loss))
    );
}

#[test]
fn a_reply_left_out_is_refused() {
    assert_eq!(win_with(1, &[(0, Some(2)), (2, Some(4))]), Some((1, Flaw::MissingReply(1))));
    assert_eq!(win_with(1, &[(0, Some(2)), (0, Some(2)), (2, Some(4))]), Some((1, Flaw::MissingReply(1))));
}

#[test]
fn an_illegal_move_is_refused() {
    assert_eq!(win_with(4, &[(1, None)]), Some((4, Flaw::IllegalMove(1))));
}

#[test]
fn the_claimant_must_choose_one_move() {
    assert_eq!(win_with(0, &[]), Some((0, Flaw::NotOneMove)));
    assert_eq!(win_with(3, &[(1, None), (1, None)]), Some((3, Flaw::NotOneMove)));
}

#[test]
fn a_wrong_leaf_is_refused() {
    assert_eq!(win_with(2, &[(1, None)]), Some((2, Flaw::NotOver)));
    assert_eq!(flaw(&Heap(2), &forged(1, &[&[(0, Some(1))], &[(0, None)]])), Some((1, Flaw::PayoffTooLow(-1))));
    assert_eq!(flaw(&Heap(5), &forged(2, &WIN)), Some((2, Flaw::PayoffTooLow(1))));
    assert_eq!(flaw(&Heap(1), &forged(1, &[&[(0, Some(1))], &[]])), Some((1, Flaw::AlreadyOver)));
    assert_eq!(flaw(&Heap(5), &forged(1, &[])), Some((0, Flaw::NotOver)));
    assert_eq!(flaw(&Heap(0), &forged(0, &[])), Some((0, Flaw::PayoffTooLow(-1))));
}

#[test]
fn false_sharing_is_refused() {
    assert_eq!(win_with(1, &[(0, Some(2)), (1, Some(2)), (2, Some(4))]), Some((1, Flaw::WrongPosition(1))));
    assert_eq!(win_with(1, &[(0, Some(2)), (1, Some(5)), (2, Some(4))]), Some((1, Flaw::NoSuchPosition(1))));
    assert_eq!(flaw(&Heap(1), &forged(1, &[&[(0, None)], &[(0, None)]])), Some((1, Flaw::Unreached)));
}

#[test]
fn a_cycle_proves_no_win_but_does_prove_no_loss() {
    let maze = |doors: &[usize]| {
        let room = |(seat, &next)| Room { mover: Player::new(seat), doors: vec![next], payoff: 0 };
        Maze { rooms: (0..).zip(doors).map(room).collect(), kind: Kind { cycles: true, ..Kind::default() } }
    };
    let round: [&[_]; 2] = [&[(0, Some(1))], &[(0, Some(0))]];
    assert_eq!(flaw(&maze(&[1, 0]), &forged(1, &round)), Some((1, Flaw::Cycle(0))));
    assert_eq!(flaw(&maze(&[0]), &forged(1, &[&[(0, Some(0))]])), Some((0, Flaw::Cycle(0))));
    let half_a_draw = checked(&maze(&[1, 0]), &forged(0, &round)).unwrap();
    assert_eq!((half_a_draw.outcome(Player::FIRST), half_a_draw.outcome(Player::SECOND)), (None, None));
}

#[test]
fn more_edges_than_moves_are_refused() {
    assert_eq!(win_with(1, &[(0, Some(2)), (1, Some(3)), (2, Some(4)), (2, Some(4))]), Some((1, Flaw::TooManyMoves)));
}

#[test]
fn an_empty_claim_or_an_unknown_player_is_refused() {
    assert_eq!(checked(&Heap(1), &Certificate::default()), Err(CheckError::NoClaim));
    let stranger = Certificate::new(vec![Strategy::new(Claim::new(Player::new(2), 1))]);
    assert_eq!(flaw(&Heap(0), &stranger), Some((0, Flaw::NoSuchPlayer)));
}

#[test]
fn every_strategy_must_hold() {
    let mut certificate = forged(1, &WIN);
    certificate.strategies.push(Strategy::new(Claim::new(Player::SECOND, 0)));
    let message = checked(&Heap(5), &certificate).unwrap_err().to_string();
    assert_eq!(message, "in the strategy of player 2, at position 0: a line stops before the game is over");
}

#[test]
fn the_strongest_claims_settle_the_outcome_and_the_payoff() {
    let settled = |payoff, claims: &[(u8, i32)]| {
        let finished = Room { mover: Player::FIRST, doors: Vec::new(), payoff };
        let maze = Maze { rooms: vec![finished], kind: Kind { scored: true, ..Kind::default() } };
        let strategies = claims.iter().map(|&(seat, at_least)| Strategy::new(Claim::new(Player::new(seat), at_least)));
        let proven = checked(&maze, &Certificate::new(strategies.collect())).unwrap();
        (proven.outcome(Player::FIRST), proven.payoff(Player::FIRST))
    };
    assert_eq!(settled(3, &[(0, 0), (0, 3), (0, 1), (1, -3)]), (Some(Outcome::Win), Some(3)));
    assert_eq!(settled(3, &[(0, 2), (1, -3)]), (Some(Outcome::Win), None));
    assert_eq!(settled(3, &[(0, 0), (1, -3)]), (None, None));
    assert_eq!(settled(0, &[(0, 0), (1, 0)]), (Some(Outcome::Draw), Some(0)));
    assert_eq!(settled(-2, &[(1, 2)]), (Some(Outcome::Loss), None));
    // Nobody gets less than -5 in a scored maze.
    assert_eq!(settled(-5, &[(1, 5)]), (Some(Outcome::Loss), Some(-5)));
}

#[test]
fn a_named_certificate_is_for_its_own_game_and_root() {
    let altered = |alter: fn(&mut Certificate)| {
        let mut certificate = Certificate::from_bytes(CERTIFICATE).unwrap();
        alter(&mut certificate);
        certificate.check_as_named(&Stairs::new(), 1 << 10, &Budget::unlimited()).unwrap_err()
    };
    assert_eq!(
        altered(|proof| proof.game.version = 1).to_string(),
        "it is about stairs steps=50 (rules version 1), not stairs steps=50 (rules version 200)"
    );
    assert!(matches!(altered(|proof| proof.position = "top".into()), CheckError::Root(_)));
    assert!(matches!(altered(|proof| proof.position = "7".into()), CheckError::Unsound { .. }));
}

/// A heap whose rules are unusual in one way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Odd {
    /// The second player never has a move.
    Stuck,
    /// Taking 2 and taking 3 have one number.
    SharedNumber,
    /// Each state owns 100 bytes.
    Heavy,
}

impl Rules for Odd {
    type State = (u32, Player);
    type Move = u32;
    type List<T> = Vec<T>;

    fn start(&self) -> Self::State {
        Heap(5).start()
    }

    fn turn(&self, state: &Self::State) -> Option<Player> {
        Heap(5).turn(state)
    }

    fn each_move(&self, state: &Self::State, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        let is_stuck = *self == Self::Stuck && state.1 == Player::SECOND;
        if is_stuck { ControlFlow::Continue(()) } else { Heap(5).each_move(state, visit) }
    }

    fn play(&self, state: &mut Self::State, taken: u32) {
        Heap(5).play(state, taken);
    }

    fn payoff(&self, state: &Self::State, who: Player) -> i32 {
        Heap(5).payoff(state, who)
    }

    fn move_number(&self, taken: u32) -> Option<u32> {
        (*self == Self::SharedNumber).then_some(taken.min(2) - 1)
    }

    fn heap_bytes(&self, _: &Self::State) -> usize {
        100
    }
}

#[test]
fn faulty_rules_hide_no_reply() {
    assert_eq!(flaw(&Odd::Stuck, &forged(1, &[&[(0, Some(1))], &[]])), Some((1, Flaw::Stuck)));
    let one_step_for_two = forged(1, &[&[(0, Some(1))], &[(0, Some(2)), (1, Some(3))], &[(1, None)], &[(1, None)]]);
    assert_eq!(flaw(&Odd::SharedNumber, &one_step_for_two), Some((1, Flaw::WrongPosition(1))));
}

#[test]
fn checking_keeps_to_its_budget_and_memory() {
    let (certificate, root) = (forged(1, &WIN), Heap(5).start());
    let stop = |memory, nodes| certificate.check(&Odd::Heavy, &root, memory, &Budget::unlimited().nodes(nodes)).err();
    let needed = 5 * (size_of::<Option<(u32, Player)>>() + 100);
    assert_eq!(stop(needed, 5), None);
    assert_eq!(stop(needed - 1, 5), Some(Stop::Memory.into()));
    assert_eq!(stop(needed, 4), Some(Stop::Nodes.into()));
}
