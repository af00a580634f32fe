//! Edited certificates of virtual connections. A refusal is clear, and an accepted claim is true.

#![no_main]

use search_core::{Aim, Budget, Notation, Outcome, Rules, Solve, Solver};
use search_core_fuzz::Input;
use search_core_fuzz::errors::is_clear;
use search_core_hex::{ConnectionProof, Hex, Size, State};

const MEMORY: usize = 1 << 20;
/// The most that a search by the rules alone decides quickly.
const MAX_EMPTY_CELLS: usize = 12;

fn position(rules: &Hex<u64>, input: &mut Input<'_>) -> State<u64> {
    let (mut position, empty) = (rules.start(), input.within(4..=MAX_EMPTY_CELLS));
    while rules.count_moves(&position) > empty {
        position = rules.after(&position, input.one_of(&rules.moves(&position)));
    }
    position
}

fn confirm(bytes: &[u8]) {
    let budget = Budget::unlimited();
    let checked = ConnectionProof::from_bytes(bytes).and_then(|proof| Ok((proof.check(MEMORY, &budget)?, proof)));
    let Ok((winner, proof)) = checked.map_err(|error| is_clear(&error)) else { return };
    let (rules, root) = (*proof.rules(), proof.root());
    assert_eq!(proof.as_bytes(), bytes);
    if rules.count_moves(root) <= MAX_EMPTY_CELLS {
        let solution = Solver::new(rules, MEMORY).unwrap().solve(root, Aim::Outcome, &budget);
        assert_eq!(solution.outcome() == Some(Outcome::Win), solution.player == winner.player(), "{proof:?}");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    confirm(&[ConnectionProof::MAGIC, bytes].concat());

    let mut input = Input::new(bytes);
    let rules = Hex::<u64>::fitting(Size::new(input.within(1..=5), input.within(1..=5)).unwrap()).unwrap();
    let text = rules.position_text(&position(&rules, &mut input)).unwrap();
    let mut proof = rules.certify(&mut rules.solver(MEMORY).unwrap(), &text, MEMORY, &Budget::unlimited()).unwrap();
    proof.check(MEMORY, &Budget::unlimited()).unwrap();
    if input.any() {
        // True steps, offered for another position.
        proof = proof.rotated(&rules.position_text(&position(&rules, &mut input)).unwrap()).unwrap();
    }
    let mut edited = proof.as_bytes()[..proof.as_bytes().len() - 4].to_vec();
    input.edit(&mut edited);
    edited.extend(crc32fast::hash(&edited).to_le_bytes());
    confirm(&edited);
});
