//! Making certificates. The tests of the checker and of the file format are in `files`.

use search_core::proof::{
    Certificate, Certified, CertifyError, CheckError, Claim, Compression, Edge, Strategy, StreamReader, certify,
};
use search_core::solve::{Knowledge, Solver, Whole};
use search_core::{Bounds, Budget, Player, Random, Rules, Stop, Value};

use crate::toys::{Heap, Maze};

fn certified<R: Rules + Clone>(rules: &R, root: &R::State) -> Certificate {
    certify(&mut Solver::new(rules.clone(), 1 << 14).unwrap(), root, 1 << 20, &Budget::unlimited()).unwrap()
}

fn checked<R: Rules>(certificate: &Certificate, rules: &R, root: &R::State) -> Result<Certified, CheckError> {
    certificate.check(rules, root, 1 << 20, &Budget::unlimited())
}

/// What `certificate` proves once it has been saved in version 2.
pub(crate) fn checked_as_stream<R: Rules>(certificate: &Certificate, rules: &R, root: &R::State) -> Certified {
    let stream = certificate.to_stream(rules, root, 1 << 20, &Budget::unlimited()).unwrap();
    let reader = StreamReader::new(stream.to_bytes(Compression::Deflate).unwrap()).unwrap();
    reader.check(rules, root, 1 << 20, &Budget::unlimited()).unwrap()
}

#[test]
fn every_position_gets_a_certificate_of_its_payoff() {
    for maze in Maze::samples(40) {
        for (room, value) in maze.values().into_iter().enumerate() {
            let certificate = certified(&maze, &room);
            assert_eq!(Certificate::from_bytes(&certificate.to_bytes().unwrap()).as_ref(), Ok(&certificate));
            let proven =
                checked(&certificate, &maze, &room).unwrap_or_else(|flaw| panic!("{flaw}: room {room} of {maze:?}"));
            let mover = maze.rooms[room].mover;
            assert_eq!(proven.outcome(mover), Some(value.outcome()));
            assert_eq!(proven.payoff(mover), Some(value.payoff()));
            assert_eq!(checked_as_stream(&certificate, &maze, &room).claims(), proven.claims());
        }
    }
}

#[test]
fn a_claim_about_another_position_is_refused() {
    let certificate = certified(&Heap(9), &Heap(9).start());
    assert!(
        (5..16).filter(|&heap| heap != 9).all(|heap| checked(&certificate, &Heap(heap), &Heap(heap).start()).is_err())
    );
}

#[test]
fn no_altered_strategy_proves_more_than_is_true() {
    let mut random = Random::new(1);
    for maze in Maze::samples(40) {
        let value = maze.values()[0];
        for honest in certified(&maze, &0).strategies {
            let truth = if honest.claim.player == maze.rooms[0].mover { value } else { -value };
            for _ in 0..30 {
                let mut greedy = Strategy::new(Claim::new(honest.claim.player, truth.payoff() + 1));
                for edges in honest.iter() {
                    let altered = edges.filter_map(|edge| match random.below(12) {
                        0 => None,
                        1 => Some(Edge::new(random.below(4), edge.target)),
                        2 => Some(Edge::new(edge.number, random.below(honest.positions() as u32 + 1).checked_sub(1))),
                        _ => Some(edge),
                    });
                    greedy.push(&altered.collect::<Vec<_>>()).unwrap();
                }
                assert!(matches!(checked(&Certificate::new(vec![greedy]), &maze, &0), Err(CheckError::Unsound { .. })));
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
