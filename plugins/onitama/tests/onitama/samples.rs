//! The deals of a set, samples of its positions, and checking a tablebase's entries by them.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use search_core::retrograde::{Builder, Content, Dense, InMemory, Plain, Tablebase};
use search_core::{Budget, Rules};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{Endgames, LaneKernel, Material, Onitama, State};

use crate::{game, game_with_weak_cards};

fn must_pass(rules: &Onitama, state: &State) -> bool {
    PlainOnitama::from(rules).moves(&state.into()).iter().all(|mv| mv.squares().is_none())
}

#[test]
fn a_set_has_thirty_deals() {
    let endgames = Endgames::new(&game("ox,fox,crab,boar,kirin"), Material::men(2).unwrap());
    let starts: HashSet<State> = endgames.deals().iter().map(Rules::start).collect();
    assert!(starts.len() == 30 && starts.iter().all(|start| endgames.has_cards_of(start)));
}

#[test]
fn a_large_sample_is_every_position_without_a_win_in_one() {
    let rules = game_with_weak_cards();
    let endgames = Endgames::new(&rules, Material::new(2, 1).unwrap());
    let is_stored = |state: &State| rules.moves(state).iter().all(|&mv| rules.after(state, mv).winner().is_none());
    let all: Vec<State> = (0..endgames.count()).filter_map(|index| endgames.nth(index)).filter(is_stored).collect();
    let mut sample: Vec<State> = endgames.sample(u64::MAX, 5).collect();
    sample.sort_by_cached_key(|state| endgames.index(state));
    assert!(sample == all);
    assert!(all.iter().all(|state| !endgames.wins_at_once(&state.turned())));
}

#[test]
fn a_sample_of_ten_men_has_every_tier_and_the_forced_passes() {
    let rules = Onitama::default();
    let endgames = Endgames::new(&rules, Material::men(10).unwrap());
    let sample: HashSet<State> = endgames.sample(2_500, 1).collect();
    for (number, tier) in endgames.tiers().iter().enumerate() {
        let within = || sample.iter().filter(|state| endgames.place(state).unwrap().tier == number);
        let passes = within().filter(|state| must_pass(&rules, state)).count();
        assert_eq!((within().count(), passes), (100, if tier.name().starts_with('5') { 10 } else { 0 }));
    }
}

#[test]
fn senseis_path_builds_as_the_plain_rules_say() {
    for cards in ["bear,giraffe,kirin,otter,tanuki", "dog,fox,phoenix,turtle,kirin", "iguana,mouse,panda,rat,sable"] {
        let rules = game(cards);
        let endgames = Endgames::new(&rules, Material::men(4).unwrap());
        let (kernel, mut files, budget) =
            (LaneKernel::new(&endgames).unwrap(), InMemory::default(), Budget::unlimited());
        Builder::new(&endgames, &kernel).build(&mut files, &budget).unwrap();
        assert_eq!(wrong_entry(&endgames, &files, &rules, 20_000), None);
    }
}

#[test]
fn entries_that_other_rules_gave_are_found() {
    let rules = game_with_weak_cards();
    let endgames = Endgames::new(&rules, Material::men(2).unwrap());
    let other = Onitama::of_identity(&{
        let identity = search_core::Notation::identity(&rules);
        let parameters = identity.parameters.replace("leap:blue:0,2", "leap:blue:0,2/-2,-2");
        identity.with_parameters(parameters)
    });
    for content in [Content::Outcomes, Content::Distances] {
        let mut files = InMemory::default();
        let kernel = Plain::new(&endgames);
        Builder::new(&endgames, &kernel).with_content(content).build(&mut files, &Budget::unlimited()).unwrap();
        assert_eq!(wrong_entry(&endgames, &files, &rules, u64::MAX), None);
        assert!(wrong_entry(&endgames, &files, other.as_ref().unwrap(), u64::MAX).is_some());
    }
}

fn wrong_entry(endgames: &Endgames, files: &InMemory, rules: &Onitama, count: u64) -> Option<usize> {
    let (tablebase, sample) = (Tablebase::open(endgames, files).unwrap(), Vec::from_iter(endgames.sample(count, 0)));
    let convert = (|state: &State| Board::from(state), |board: &Board| State::from(board));
    let (model, threads) = (PlainOnitama::from(rules), NonZeroUsize::new(2).unwrap());
    tablebase.find_wrong_entry(&sample, &model, convert, threads, 1 << 20, &Budget::unlimited()).unwrap()
}
