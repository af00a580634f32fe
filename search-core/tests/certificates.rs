//! Certificates: true ones pass, and false or damaged ones do not.

mod toys;

use search_core::proof::{Certificate, CertifyError, Claim, Flaw, FormatError, Step, Strategy, Unsound, certify};
use search_core::solve::{Knowledge, Solver, Whole};
use search_core::{Bounds, Budget, Identity, Outcome, Player, Random, Rules, Stop, Value};
use toys::{Heap, Kind, Maze, Room};

fn certified<R: Rules + Clone>(rules: &R, root: &R::State) -> Certificate {
    certify(&mut Solver::new(rules.clone(), 1 << 14).unwrap(), root, 1 << 20, &Budget::unlimited()).unwrap()
}

/// A certificate of one strategy for the first player. A step is a move's number and a position.
fn forged(at_least: i32, positions: &[&[(u32, Option<u32>)]]) -> Certificate {
    let mut strategy = Strategy::new(Claim { player: Player::FIRST, at_least });
    for steps in positions {
        strategy.push(steps.iter().map(|&(number, target)| Step { number, target }));
    }
    Certificate::new(vec![strategy])
}

fn flaw<R: Rules>(rules: &R, certificate: &Certificate) -> Option<(usize, Flaw)> {
    match certificate.check(rules, &rules.start()) {
        Ok(_) => None,
        Err(Unsound::Strategy { position, flaw, .. }) => Some((position, flaw)),
        Err(other) => panic!("{other}"),
    }
}

/// From a heap of 5: take 1, and whatever the reply, take the rest.
const WIN: [&[(u32, Option<u32>)]; 5] =
    [&[(0, Some(1))], &[(0, Some(2)), (1, Some(3)), (2, Some(4))], &[(2, None)], &[(1, None)], &[(0, None)]];

fn win_with(position: usize, steps: &'static [(u32, Option<u32>)]) -> Option<(usize, Flaw)> {
    let mut positions = WIN;
    positions[position] = steps;
    flaw(&Heap(5), &forged(1, &positions))
}

#[test]
fn every_position_gets_a_certificate_of_its_payoff() {
    for maze in Maze::samples(40) {
        for (room, value) in maze.values().into_iter().enumerate() {
            let certificate = certified(&maze, &room);
            assert_eq!(Certificate::from_bytes(&certificate.to_bytes()).as_ref(), Ok(&certificate));
            let proven =
                certificate.check(&maze, &room).unwrap_or_else(|flaw| panic!("{flaw}: room {room} of {maze:?}"));
            let mover = maze.rooms[room].mover;
            assert_eq!(proven.outcome(mover), Some(value.outcome()));
            let forced = |player| {
                proven
                    .claims()
                    .iter()
                    .find(|claim| claim.player == player)
                    .map_or(-maze.max_payoff(), |claim| claim.at_least)
            };
            assert_eq!((forced(mover), forced(mover.opponent())), (value.payoff(), -value.payoff()));
        }
    }
}

#[test]
fn a_true_strategy_written_out_here_passes() {
    let proven = forged(1, &WIN).check(&Heap(5), &Heap(5).start()).unwrap();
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
    let half_a_draw = forged(0, &round).check(&maze(&[1, 0]), &0).unwrap();
    assert_eq!((half_a_draw.outcome(Player::FIRST), half_a_draw.outcome(Player::SECOND)), (None, None));
}

#[test]
fn a_claim_about_another_position_is_refused() {
    let certificate = certified(&Heap(9), &Heap(9).start());
    assert!((5..16).filter(|&heap| heap != 9).all(|heap| flaw(&Heap(heap), &certificate).is_some()));
}

#[test]
fn an_empty_claim_or_a_stranger_is_refused() {
    assert_eq!(Certificate::default().check(&Heap(1), &Heap(1).start()), Err(Unsound::NoClaim));
    let stranger = Certificate::new(vec![Strategy::new(Claim { player: Player::new(2), at_least: 1 })]);
    assert_eq!(flaw(&Heap(0), &stranger), Some((0, Flaw::NoSuchPlayer)));
}

#[test]
fn no_altered_strategy_proves_more_than_is_true() {
    let mut random = Random::new(1);
    for maze in Maze::samples(40) {
        let value = maze.values()[0];
        for honest in certified(&maze, &0).strategies {
            let truth = if honest.claim.player == maze.rooms[0].mover { value } else { -value };
            for _ in 0..30 {
                let mut greedy = Strategy::new(Claim { at_least: truth.payoff() + 1, ..honest.claim });
                for steps in honest.iter() {
                    greedy.push(steps.iter().filter_map(|&step| match random.below(12) {
                        0 => None,
                        1 => Some(Step { number: random.below(4), ..step }),
                        2 => Some(Step { target: random.below(honest.positions() as u32 + 1).checked_sub(1), ..step }),
                        _ => Some(step),
                    }));
                }
                assert!(Certificate::new(vec![greedy]).check(&maze, &0).is_err());
            }
        }
    }
}

#[test]
fn wrong_knowledge_yields_no_certificate() {
    struct EveryoneLoses;
    impl Knowledge<Heap> for EveryoneLoses {
        type Key = Whole<(u32, Player)>;
        type Notes = ();

        fn key(&self, _: &Heap, state: &(u32, Player)) -> Self::Key {
            Whole(*state)
        }

        fn study(&mut self, _: &Heap, _: &(u32, Player)) {}

        fn bounds(&self, _: &Heap, &(left, _): &(u32, Player), (): &(), _: Value) -> Bounds {
            if left < 12 { Bounds::with_payoff(-1) } else { Bounds::UNKNOWN }
        }
    }
    let mut solver = Solver::with_knowledge(Heap(12), EveryoneLoses, 1 << 10).unwrap();
    assert_eq!(
        certify(&mut solver, &Heap(12).start(), 1 << 20, &Budget::unlimited()),
        Err(CertifyError::Contradiction)
    );
}

#[test]
fn certifying_keeps_to_its_budget_and_memory() {
    let attempt =
        |memory, budget| certify(&mut Solver::new(Heap(201), 1 << 16).unwrap(), &Heap(201).start(), memory, &budget);
    assert_eq!(attempt(1 << 20, Budget::unlimited().nodes(20)), Err(Stop::Nodes.into()));
    assert_eq!(attempt(500, Budget::unlimited()), Err(Stop::Memory.into()));
}

fn saved() -> Vec<u8> {
    certified(&Heap(200), &Heap(200).start()).about(Identity::new("heap").with_parameters("size=200"), "-").to_bytes()
}

#[test]
fn every_truncation_and_every_flipped_bit_is_unreadable() {
    let bytes = saved();
    for index in 0..bytes.len() {
        assert!(Certificate::from_bytes(&bytes[..index]).is_err());
        for bit in 0..8 {
            let mut altered = bytes.clone();
            altered[index] ^= 1 << bit;
            assert!(Certificate::from_bytes(&altered).is_err());
        }
    }
    assert!(Certificate::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn damage_is_named_with_its_place() {
    let error = |bytes: &[u8]| Certificate::from_bytes(bytes).unwrap_err();
    assert_eq!(error(b"hello"), FormatError::NotACertificate);
    assert_eq!(error(b"SCPROOF\n\x02"), FormatError::UnknownVersion(2));
    let absurd = b"SCPROOF\n\x01\0\0\x01\0\x01\0\x01\0\0\0\xFF\xFF\xFF\xFF\x0F";
    assert_eq!(
        error(absurd).to_string(),
        "byte 19: the number of positions declares more than the rest of the file can hold"
    );
    assert_eq!(
        error(b"SCPROOF\n\x01\xFF\xFF\xFF\xFF\x7F").to_string(),
        "byte 9: the game's name does not fit in 32 bits"
    );
    assert_eq!(error(b"SCPROOF\n\x01\x01\xFF").to_string(), "byte 10: the game's name is not UTF-8");
}
