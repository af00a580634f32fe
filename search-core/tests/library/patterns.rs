//! Pattern databases against Bellman-Ford, their files, and the laws of heuristics.

use proptest::prelude::*;
use search_core::doctest::{Corridor, RaceToTen};
use search_core::path::{Cost, Heuristic, PatternDatabase, PatternError, Puzzle};
use search_core::{Budget, Identity, Laws, Player, Stop};

use crate::graphs::{graphs, seeded};
use crate::path::bellman_ford;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn entries_are_the_least_distances_of_their_nodes(graph in graphs(24), other: usize, entries in 1..24_usize) {
        let (goals, name, budget) = ([0, other % graph.nodes], Identity::new("graph"), Budget::unlimited());
        let exact = Vec::from_iter(bellman_ford(&graph, &goals).into_iter().map(|cost| cost.map(|cost| cost.min(254))));
        let whole = PatternDatabase::build(&graph, goals, &name, 1 << 20, &budget).unwrap();
        prop_assert_eq!(&Vec::from_iter((0..graph.nodes).map(|node| whole.get(node))), &exact);
        let merging = (entries, |node: &usize| node % entries);
        let merged = PatternDatabase::build_merged(&graph, goals, merging, &name, 1 << 20, &budget).unwrap();
        for entry in 0..entries {
            prop_assert_eq!(merged.get(entry), exact.iter().skip(entry).step_by(entries).flatten().min().copied());
        }
    }
}

#[test]
fn building_keeps_to_its_budget_and_its_memory() {
    let build = |memory, budget| PatternDatabase::build(&Corridor, [3], &Identity::new("corridor"), memory, &budget);
    assert_eq!(build(1 << 10, Budget::unlimited().nodes(3)), Err(Stop::Nodes));
    let whole = build(1 << 10, Budget::unlimited().nodes(4));
    assert!(whole.is_ok() && build(40, Budget::unlimited()) == Err(Stop::Memory));
    assert!((0..600).all(|memory| [&whole, &Err(Stop::Memory)].contains(&&build(memory, Budget::unlimited()))));
}

#[test]
fn any_damage_and_any_other_subject_is_refused() {
    let name = Identity::new("corridor").with_parameters("goal=3");
    let built = PatternDatabase::build(&Corridor, [3], &name, 1 << 10, &Budget::unlimited()).unwrap();
    let (bytes, open) = (built.as_bytes(), |bytes: &[u8]| PatternDatabase::open(bytes, &name, 4).err());
    assert_eq!(open(bytes), None);
    for place in 0..bytes.len() {
        assert!(open(&bytes[..place]).is_some());
        let mut changed = bytes.to_vec();
        changed[place] ^= 2;
        let expected = match place {
            0..8 => PatternError::NotADatabase,
            8..12 => PatternError::Version(1 ^ 2 << (8 * (place - 8))),
            _ => PatternError::Damaged,
        };
        assert_eq!(open(&changed), Some(expected));
    }
    assert_eq!(open(&[bytes, &[0]].concat()), Some(PatternError::Damaged));
    assert_eq!(PatternDatabase::open(bytes, &name, 5), Err(PatternError::Entries { found: 4, expected: 5 }));
    for other in
        [Identity::new("corridor"), name.clone().with_version(2), Identity::new("hall").with_parameters("goal=3")]
    {
        assert!(matches!(PatternDatabase::open(bytes, &other, 4), Err(PatternError::Identity { .. })));
    }
}

/// The moves that are left, which it fails to update.
struct Stale;

impl Heuristic<Puzzle<'_, RaceToTen>> for Stale {
    type Memo = Cost;

    fn memo(&self, &(total, _): &(u8, Player)) -> Cost {
        (10 - total).div_ceil(3).into()
    }

    fn update(&self, &before: &Cost, _: &(u8, Player), _: u8, _: &(u8, Player)) -> Cost {
        before
    }

    fn estimate(&self, &moves: &Cost) -> Option<Cost> {
        Some(moves)
    }
}

#[test]
fn the_laws_catch_each_fault_of_a_heuristic() {
    let (graph, line) = (Puzzle::new(&RaceToTen), [0, 0]);
    let fault = |mut laws: Laws<'_, RaceToTen>| laws.check(&line).err().map(|violation| violation.description);
    let jumpy = |&(total, _): &(u8, Player)| Some(if total == 0 { 4 } else { 0 });
    assert_eq!(fault(Laws::of(RaceToTen).heuristic(graph, jumpy, 100)), None);
    for (laws, description) in [
        (
            Laws::of(RaceToTen).consistent_heuristic(graph, jumpy, 100),
            "1 costs 1, but takes the estimate from Some(4) to Some(0)",
        ),
        (
            Laws::of(RaceToTen).heuristic(graph, |_: &(u8, Player)| None, 100),
            "the estimate is `None`, but a goal can be reached for 5",
        ),
        (
            Laws::of(RaceToTen).heuristic(graph, Stale, 100),
            "the updated estimate is Some(4), but from scratch it is Some(3)",
        ),
    ] {
        assert_eq!(fault(laws).as_deref(), Some(description));
    }
}
