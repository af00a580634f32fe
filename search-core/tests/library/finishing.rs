//! Using a tablebase of a game that is not Onitama: playing wins out from outcomes, and checking entries.

use std::num::NonZeroUsize;

use search_core::retrograde::{Content, Dense, Finisher, Place};
use search_core::{Budget, Rules};

use crate::rook_ending::{Numbered, Position, RookEnding};

const RULES: RookEnding = RookEnding::of_side(4);

fn positions(game: &Numbered) -> Vec<Position> {
    let places = (0..2).flat_map(|tier| (0..game.tiers()[tier].size()).map(move |index| Place { tier, index }));
    places.filter_map(|place| game.position(place)).collect()
}

#[test]
fn wins_are_finished_from_outcomes_at_any_budget_and_in_any_memory() {
    let outcomes = Numbered::whole(RULES).table(Content::Outcomes);
    let mut distances = Numbered::whole(RULES).table(Content::Distances);
    let longest = distances.longest_win().unwrap().unwrap();
    assert_eq!(distances.probe(&longest).unwrap().plies(), distances.totals().longest_win);
    assert_eq!(outcomes.longest_win().unwrap(), None);
    let mut starts: Vec<Position> = positions(outcomes.game()).into_iter().step_by(401).chain([longest]).collect();
    starts.retain(|state| distances.probe(state).unwrap().payoff() == Some(1));
    assert!(starts.len() > 10);

    let mut total_plies = |nodes: u64, memory: usize| {
        let mut plies = 0;
        for start in &starts {
            let (mut state, mut finisher) = (*start, Finisher::new(memory));
            while let Some(mover) = RULES.turn(&state) {
                let mv = if mover == start.mover {
                    let proven = finisher.prove(&RULES, &outcomes, &state, &Budget::unlimited().nodes(nodes)).unwrap();
                    assert!(proven.is_some() || nodes != u64::MAX);
                    proven.or_else(|| finisher.keep_win(&RULES, &outcomes, &state, None).unwrap())
                } else {
                    distances.probe(&state).unwrap().best
                };
                RULES.play(&mut state, mv.unwrap());
                plies += 1;
                assert!(plies < 1_000_000);
            }
            assert_eq!(RULES.payoff(&state, start.mover), 1);
        }
        plies
    };
    let [unaided, _, _, proven] = [(0, 1 << 20), (1_000, 0), (1_000, 4_000), (u64::MAX, 16 << 20)]
        .map(|(nodes, bytes)| total_plies(nodes, bytes));
    assert!(proven < unaided, "{proven} {unaided}");
}

#[test]
fn every_entry_follows_from_one_step_in_a_game_with_drawn_endings() {
    for content in [Content::Outcomes, Content::Distances] {
        let table = Numbered::whole(RULES).table(content);
        let (all, budget) = (positions(table.game()), Budget::unlimited());
        let check = |back: fn(&Position) -> Position, budget: &Budget<'_>| {
            table.find_wrong_entry(&all, &RULES, (Clone::clone, back), NonZeroUsize::MIN, 1 << 20, budget)
        };
        assert_eq!(check(Clone::clone, &budget).unwrap(), None);
        // As if every move took the knight.
        assert!(check(|state| Position { knight: None, ..*state }, &budget).unwrap().is_some());
        assert!(check(Clone::clone, &budget.nodes(10)).is_err());
    }
}
