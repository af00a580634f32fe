//! Certificates of virtual connections: building, saving and checking.

use search_core::solve::{Aim, Solution, Solve, Solver};
use search_core::{Bounds, Budget, Notation, Random, Rules, Stop};
use search_core_hex::{Colour, ConnectionProof, Hex, ProofError, Size, State};

use crate::common::{endings, rows, small, winner};

const MEMORY: usize = 8 << 20;
const FIXTURE: &[u8] = include_bytes!("../fixtures/hex-5x5-a1.v1.proof");

fn certify(hex: &Hex<u64>, position: &str) -> ConnectionProof {
    hex.certify(&mut hex.solver(MEMORY).unwrap(), position, MEMORY, &Budget::unlimited()).unwrap()
}

fn check(proof: &ConnectionProof) -> Result<Colour, ProofError> {
    ConnectionProof::from_bytes(proof.as_bytes())?.check(MEMORY, &Budget::unlimited())
}

#[test]
fn proofs_of_endings_agree_with_plain_search() {
    for (hex, position) in endings(15, 300) {
        let text = hex.position_text(&position).unwrap();
        assert_eq!(check(&certify(&hex, &text)), Ok(winner(&hex, &position)), "{} {text}", hex.size());
    }
}

#[test]
fn positions_that_another_solver_has_solved_are_certified() {
    for row in rows(include_str!("data/solved.tsv")).filter(|row| row[0] != "7") {
        let side = row[0].parse().unwrap();
        assert_eq!(check(&certify(&small(side, side), row[1])), Ok(row[2].parse().unwrap()), "{row:?}");
    }
}

/// The sizes lie on both sides of each change of bitboard.
#[test]
fn the_last_moves_of_games_on_any_board_are_certified() {
    let mut random = Random::new(2);
    for (columns, rows) in [(1, 1), (1, 5), (9, 1), (10, 6), (9, 7), (8, 8), (14, 9), (16, 8), (19, 19)] {
        let hex = Hex::new(Size::new(columns, rows).unwrap());
        let (mut solver, mut line) = (hex.solver(MEMORY).unwrap(), vec![hex.start()]);
        while let Some(&mv) = random.pick(&hex.moves(&line[line.len() - 1])) {
            line.push(hex.after(&line[line.len() - 1], mv));
        }
        for position in line.iter().rev().take(6) {
            let text = hex.position_text(position).unwrap();
            let proof = hex.certify(&mut solver, &text, 64 << 20, &Budget::unlimited()).unwrap();
            assert!(check(&proof).is_ok() && proof.root() == position, "{} {text}", hex.size());
        }
    }
}

#[test]
fn a_solver_that_knows_only_the_rules_will_do() {
    let hex = small(4, 4);
    let proof = hex.certify(&mut Solver::new(hex, MEMORY).unwrap(), "a1", MEMORY, &Budget::unlimited());
    assert_eq!(check(&proof.unwrap()), Ok(Colour::White));
}

#[test]
fn a_solver_that_lies_gets_no_proof() {
    struct Boaster(Hex<u64>);
    impl Solve<Hex<u64>> for Boaster {
        fn rules(&self) -> &Hex<u64> {
            &self.0
        }

        fn solve(&mut self, state: &State<u64>, _: Aim, _: &Budget<'_>) -> Solution<search_core_hex::Move> {
            Solution::new(state.mover().player(), Bounds::with_payoff(1), self.0.moves(state).first().copied())
        }
    }
    let hex = small(4, 4);
    assert_eq!(hex.certify(&mut Boaster(hex), "b3", MEMORY, &Budget::unlimited()), Err(ProofError::NotDerived));
}

#[test]
fn certifying_does_not_solve_again() {
    let (hex, budget) = (small(6, 6), Budget::unlimited());
    let mut solver = hex.solver(MEMORY).unwrap();
    let nodes = solver.solve(&hex.parse_position("b2").unwrap(), Aim::Outcome, &budget).nodes;
    let mut fewest = |nodes| hex.certify(&mut solver, "b2", MEMORY, &budget.nodes(nodes));
    assert!(fewest(nodes).is_ok(), "{nodes}");
    solver.clear();
    assert_eq!(hex.certify(&mut solver, "b2", MEMORY, &budget.nodes(nodes)), Err(Stop::Nodes.into()));
}

#[test]
fn a_rotated_proof_is_one_of_the_opposite_opening_only() {
    let proof = certify(&small(5, 4), "b1");
    assert_eq!(check(&proof.rotated("d4").unwrap()), check(&proof));
    assert!(matches!(check(&proof.rotated("c2").unwrap()), Err(ProofError::NeedsCell(_))));
}

#[test]
fn a_swap_to_come_and_a_bad_position_are_refused() {
    let hex = small(4, 4).with_swap(true).unwrap();
    let attempt = |position| hex.certify(&mut hex.solver(MEMORY).unwrap(), position, MEMORY, &Budget::unlimited());
    assert_eq!(attempt("b3"), Err(ProofError::Swap));
    assert!(matches!(attempt("z9"), Err(ProofError::Position(_))));
    assert_eq!(check(&attempt("b3 swap").unwrap()), Ok(Colour::White));
}

#[test]
fn limits_stop_the_builder_and_the_checker() {
    let (hex, budget) = (small(6, 6), Budget::unlimited());
    let mut solver = hex.solver(MEMORY).unwrap();
    for memory in [0, 1000, 200_000] {
        assert_eq!(hex.certify(&mut solver, "b2", memory, &budget), Err(Stop::Memory.into()));
    }
    let proof = ConnectionProof::from_bytes(FIXTURE).unwrap();
    assert_eq!(proof.check(24 * proof.facts(), &budget.nodes(proof.facts() as u64)), Ok(Colour::White));
    assert_eq!(proof.check(24 * proof.facts() - 1, &budget), Err(Stop::Memory.into()));
    assert_eq!(proof.check(MEMORY, &budget.nodes(10)), Err(Stop::Nodes.into()));
}

#[test]
fn a_file_of_version_1_opens_and_any_damage_to_it_is_found() {
    let proof = ConnectionProof::from_bytes(FIXTURE).unwrap();
    assert_eq!((proof.rules().size(), proof.position()), (Size::square(5).unwrap(), "a1"));
    assert_eq!(check(&proof), Ok(Colour::White));

    let fault = |bytes: &[u8]| ConnectionProof::from_bytes(bytes).unwrap_err().to_string();
    for len in 0..FIXTURE.len() {
        let (cut, mut flipped) = (fault(&FIXTURE[..len]), FIXTURE.to_vec());
        assert!(if len < 8 { cut.contains("SCHEXVC") } else { cut.starts_with("byte") && cut.ends_with("cut short") });
        flipped[len] ^= 1 << (len % 8);
        assert!(ConnectionProof::from_bytes(&flipped).is_err());
    }
    let left_over = format!("byte {}: the end of the proof has bytes left over after it", FIXTURE.len());
    assert_eq!(fault(&[FIXTURE, &[0]].concat()), left_over);
    assert!(fault(b"SCHEXVC\n\x02").contains("format version 2"));
    assert!(fault(b"SCHEXVC\n\x81\x00").contains("shortest form"));
}
