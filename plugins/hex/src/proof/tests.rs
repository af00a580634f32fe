//! The rules of inference against exhaustive play, and forged proofs.

use alloc::vec::Vec;
use alloc::{format, vec};

use search_core::bitboard::Bitboard;
use search_core::{Budget, Random};

use super::format::StepWriter;
use super::inference::{Fact, Graph, Point, Rule};
use super::{Fallacy, ProofError};
use crate::{Colour, Hex, Size};

/// The game that a fact speaks of, with its own idea of which points touch.
struct PlainGame {
    size: Size,
    is_black: bool,
    ends: [Point; 2],
}

impl PlainGame {
    fn touch(&self, a: Point, b: Point) -> bool {
        let (low, high, cells) = (a.min(b) as usize, a.max(b) as usize, self.size.area());
        let place = |cell: usize| ((cell % self.size.width()) as i32, (cell / self.size.width()) as i32);
        let (column, row) = place(low);
        let (line, lines) = if self.is_black { (row, self.size.height()) } else { (column, self.size.width()) };
        match high.checked_sub(cells) {
            None => {
                [(1, 0), (0, 1), (-1, 1)].map(|(across, down)| (column + across, row + down)).contains(&place(high))
            }
            Some(edge) => low < cells && line == [0, lines as i32 - 1][edge],
        }
    }

    fn is_joined(&self, stones: u64) -> bool {
        let (mut seen, mut waiting) = (0, vec![self.ends[0]]);
        while let Some(point) = waiting.pop() {
            seen |= 1 << point;
            waiting.extend((stones & !seen).ones().filter(|&next| self.touch(point, next)));
        }
        seen.has(self.ends[1])
    }

    fn wins_second(&self, stones: u64, empty: u64) -> bool {
        let wins_first = |empty: u64| empty.ones().any(|mv| self.wins_second(stones | 1 << mv, empty ^ 1 << mv));
        self.is_joined(stones)
            || (!empty.is_empty()
                && self.is_joined(stones | empty)
                && empty.ones().all(|mv| wins_first(empty ^ 1 << mv)))
    }
}

/// Tries random steps, most of them fallacies, and plays out every new fact that one yields.
#[test]
fn every_fact_that_a_rule_yields_holds_in_exhaustive_play() {
    const MAX_CARRIER: u32 = 8;
    let (mut random, mut confirmed, mut refused) = (Random::new(1), [0; 5], [0; 5]);
    for (columns, rows, is_black) in
        [(3, 3, true), (4, 3, false), (3, 4, true), (4, 2, true), (1, 4, false), (4, 4, false)]
    {
        let size = Size::new(columns, rows).unwrap();
        let (graph, cells) = (Graph::<u64>::new(size, is_black).unwrap(), size.area());
        let mut facts: Vec<Fact<u64>> = Vec::new();
        for attempt in 0..40_000 {
            let mut below = |limit: usize| random.below(limit as _) as usize;
            let kind = if attempt < 300 { 0 } else { 1 + below(4) };
            let given = u64::from_cells((0..below(5).saturating_sub(2)).map(|_| below(cells) as Point));
            let premises = [0; 2].map(|_| below(facts.len().max(1)));
            let mut stone_of = |fact: usize| {
                let inner: Vec<_> = (facts[fact].stones & u64::below(cells as u32)).ones().collect();
                inner.get(below(inner.len() + 1)).copied().unwrap_or_else(|| below(cells) as Point)
            };
            let options: Vec<_>;
            let rule = match kind {
                0 => Rule::Touch([0; 2].map(|_| below(cells + 2) as Point)),
                1 => {
                    let meets = |end: &Point| facts[premises[0]].ends.contains(end) || attempt % 16 == 1;
                    let second = (premises[1]..facts.len()).find(|&fact| facts[fact].ends.iter().any(meets));
                    Rule::Chain([premises[0], second.unwrap_or(0)])
                }
                2 => {
                    let fits = |&fact: &usize| facts[fact].ends == facts[premises[0]].ends || fact % 200 == 7;
                    let chosen = (premises[1]..facts.len()).filter(fits).take(1 + attempt % 2).chain([premises[0]]);
                    options = chosen.map(|fact| (stone_of(fact), fact)).collect();
                    Rule::Branch(&options)
                }
                3 => Rule::Dead(premises[0], stone_of(premises[0])),
                _ => Rule::Pair(premises[0], [0; 2].map(|_| stone_of(premises[0]))),
            };
            let Ok(fact) = graph.infer(&facts, given, rule) else {
                refused[kind] += 1;
                continue;
            };
            // Facts that are no stronger than an earlier one would crowd out those that are close to false.
            let is_implied = |old: &Fact<u64>| {
                old.ends == fact.ends
                    && fact.stones.covers(old.stones)
                    && (fact.stones | fact.carrier).covers(old.carrier)
            };
            if fact.carrier.count() <= MAX_CARRIER {
                let game = PlainGame { size, is_black, ends: fact.ends };
                assert!(!fact.stones.meets(fact.carrier), "{size}: {rule:?} gave {fact:?}");
                assert!(game.wins_second(fact.stones, fact.carrier), "{size}: {rule:?} gave {fact:?}");
                confirmed[kind] += usize::from(kind == 0 || !game.is_joined(fact.stones));
                if fact.ends[0] != fact.ends[1] && (attempt % 16 == 0 || !facts.iter().any(is_implied)) {
                    facts.push(fact);
                }
            }
        }
    }
    assert!(confirmed.iter().chain(&refused).all(|&count| count > 200), "{confirmed:?} {refused:?}");
}

// The points of 3x3.
const B1: Point = 1;
const C1: Point = 2;
const A2: Point = 3;
const B2: Point = 4;
const C2: Point = 5;
const A3: Point = 6;
const B3: Point = 7;
const TOP: Point = 9;
const BOTTOM: Point = 10;

type Step = (&'static [Point], Rule<'static>);

/// Black's centre reaches the top by a Branch and the bottom by a Pair.
const CENTRE_WINS: [Step; 6] = [
    (&[B1], Rule::Touch([B2, TOP])),
    (&[C1, A2], Rule::Touch([B2, TOP])),
    (&[], Rule::Dead(1, A2)),
    (&[A3], Rule::Touch([B2, BOTTOM])),
    (&[], Rule::Pair(3, [A3, B3])),
    (&[], Rule::Branch(&[(B1, 0), (C1, 2)])),
];
const LAST: Step = (&[], Rule::Chain([4, 5]));

/// Checks the steps of `CENTRE_WINS` and then `more`, as a saved proof that `winner` wins on 3x3.
fn check(position: &str, winner: Colour, more: &[Step]) -> Result<Colour, ProofError> {
    check_under(Hex::new(Size::square(3).unwrap()), position, winner, more)
}

fn check_under(rules: Hex, position: &str, winner: Colour, more: &[Step]) -> Result<Colour, ProofError> {
    let mut steps = StepWriter::default();
    for &(given, rule) in CENTRE_WINS.iter().chain(more) {
        steps.write((u64::from_cells(given.iter().copied()), rule), |point| point, |premise| premise).unwrap();
    }
    steps.finish(&rules, position, winner)?.check(usize::MAX, &Budget::unlimited())
}

#[test]
fn a_forged_step_of_each_kind_is_refused() {
    let forgeries: [(Step, Fallacy); 13] = [
        ((&[], Rule::Touch([B2, TOP])), Fallacy::NotTouching),
        // The end of one row does not touch the start of the next.
        ((&[], Rule::Touch([C1, A2])), Fallacy::NotTouching),
        ((&[], Rule::Chain([0, 6])), Fallacy::NoSharedEnd),
        ((&[], Rule::Chain([5, 5])), Fallacy::Overlap),
        ((&[], Rule::Branch(&[])), Fallacy::DifferentEnds),
        ((&[], Rule::Branch(&[(B1, 0), (A3, 3)])), Fallacy::DifferentEnds),
        ((&[], Rule::Branch(&[(B1, 0)])), Fallacy::CommonCell),
        ((&[], Rule::Branch(&[(B1, 0), (C2, 5)])), Fallacy::CommonCell),
        ((&[], Rule::Dead(0, B1)), Fallacy::NotDead),
        ((&[], Rule::Dead(0, B2)), Fallacy::NotDead),
        ((&[], Rule::Pair(0, [B1, A2])), Fallacy::NotDead),
        ((&[], Rule::Pair(0, [A2, B1])), Fallacy::NotDead),
        ((&[], Rule::Pair(1, [A2, A2])), Fallacy::NotDead),
    ];
    for (step, expected) in forgeries {
        let result = check("b2", Colour::Black, &[(&[], Rule::Touch([A2, A3])), step, LAST]);
        assert!(matches!(result, Err(ProofError::Unsound { fact: 7, fallacy, .. }) if fallacy == expected), "{step:?}");
    }
}

#[test]
fn true_facts_prove_only_the_positions_that_they_fit() {
    for position in ["b2", "-", "b2 a1", "b2 a2 b1"] {
        assert_eq!(check(position, Colour::Black, &[LAST]), Ok(Colour::Black), "{position}");
    }
    for (position, cell) in [("a1", "b2"), ("a1 b2", "b2"), ("b2 c1", "c1"), ("white: b3 turn: black", "b3")] {
        assert_eq!(check(position, Colour::Black, &[LAST]), Err(ProofError::NeedsCell(cell.parse().unwrap())));
    }
    assert_eq!(check("-", Colour::Black, &[(&[C2], LAST.1)]), Err(ProofError::NeedsCell("c2".parse().unwrap())));
    assert_eq!(check("b2", Colour::Black, &[]), Err(ProofError::NotBetweenEdges));
    let with_swap = Hex::new(Size::square(3).unwrap()).with_swap(true).unwrap();
    assert_eq!(check_under(with_swap, "b2 a1", Colour::Black, &[LAST]), Ok(Colour::Black));
    assert_eq!(check_under(with_swap, "b2", Colour::Black, &[LAST]), Err(ProofError::Swap));
    assert!(matches!(check("b2", Colour::White, &[LAST]), Err(ProofError::Unsound { fact: 0, .. })));
}

#[test]
fn a_cell_off_the_board_or_a_later_premise_is_refused_with_its_place() {
    for (step, fault) in [
        ((&[][..], Rule::Touch([B2, 11])), "byte 52: a cell is off the board"),
        ((&[], Rule::Dead(0, TOP)), "byte 52: a cell is off the board"),
        ((&[], Rule::Chain([0, 6])), "byte 52: a premise is not an earlier fact"),
    ] {
        assert_eq!(format!("{}", check("b2", Colour::Black, &[step]).unwrap_err()), fault);
    }
}
