//! The rules, against the plain model and against known counts.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use search_core::laws::Laws;
use search_core::perft::perft;
use search_core::{Notation, Rules};
use search_core_onitama::reference::{Board, PlainOnitama};
use search_core_onitama::{BLUE, Card, CardSet, Deck, Endgames, Material, Onitama, RED};

use crate::{game, game_with_weak_cards, rows};

fn move_texts(position: &str) -> Vec<String> {
    let rules = Onitama::default();
    rules.moves(&rules.parse_position(position).unwrap()).iter().map(|&mv| rules.move_text(mv)).collect()
}

#[test]
fn the_laws_hold_and_the_plain_model_agrees() {
    for rules in [
        Onitama::default(),
        game("frog,dragon,tiger,eel,mantis"),
        game("kirin,sea_snake,iguana,turtle,fox"),
        game_with_weak_cards(),
    ] {
        Laws::of(rules.clone()).zero_sum().notation().model(PlainOnitama::from(&rules)).assert_hold();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_model_agrees_from_any_position_of_any_cards(set in 0..4368_usize, index: u64, turn: bool, line: Vec<u8>) {
        let rules = Onitama::new(&CardSet::all().nth(set).unwrap().names()).unwrap();
        let endgames = Endgames::new(&rules, Material::men(10).unwrap());
        let state = endgames.nth(index % endgames.count()).unwrap();
        let state = if turn { state.turned() } else { state };
        let laws = Laws::of(rules.clone()).starting_at(state).zero_sum().notation();
        prop_assert!(laws.model_starting_at(PlainOnitama::from(&rules), Board::from(&state)).check(&line).is_ok());
    }

    #[test]
    fn perft_equals_the_plain_models_from_random_positions(set in 0..4368_usize, pieces in 1..=5_u32, index: u64, turn: bool) {
        // The weak cards force passes.
        for rules in [Onitama::new(&CardSet::all().nth(set).unwrap().names()).unwrap(), game_with_weak_cards()] {
            let (plain, endgames) = (PlainOnitama::from(&rules), Endgames::new(&rules, Material::men(2 * pieces).unwrap()));
            let state = endgames.nth(index % endgames.count()).unwrap();
            let state = if turn { state.turned() } else { state };
            for depth in 1..=3 {
                prop_assert_eq!(perft(&rules, &state, depth), perft(&plain, &Board::from(&state), depth));
            }
        }
    }
}

#[test]
fn perft_gives_the_known_counts() {
    let rules = Onitama::default();
    for row in rows(include_str!("data/perft.tsv")) {
        let (state, depth, count) =
            (rules.parse_position(row[0]).unwrap(), row[1].parse().unwrap(), row[2].parse().unwrap());
        if count < 10_000_000 {
            assert_eq!(perft(&rules, &state, depth), count, "{row:?}");
        }
        if count < 50_000 {
            assert_eq!(perft(&PlainOnitama::from(&rules), &Board::from(&state), depth), count, "{row:?}");
        }
    }
}

#[test]
fn the_deck_is_the_published_one_and_the_spare_says_who_starts() {
    let cards: Vec<Card> = rows(include_str!("data/cards.tsv")).map(|row| row.join("\t").parse().unwrap()).collect();
    assert_eq!(Deck::default().cards(), cards);
    assert_eq!(game("ox,boar,horse,elephant,crab").start().mover(), BLUE);
    assert_eq!(game("ox,boar,horse,crab,elephant").start().mover(), RED);
}

#[test]
fn senseis_path_is_the_published_one_and_leaves_the_numbers_of_other_cards_alone() {
    let file = include_str!("data/senseis-path.tsv");
    let cards: Vec<Card> = rows(file).map(|row| row.join("\t").parse().unwrap()).collect();
    let all = Onitama::default().with_senseis_path();
    assert_eq!(all.deck().cards(), [Deck::default().cards(), &cards].concat());
    assert_eq!(all.identity(), Onitama::default().identity());

    // A file defines the ones that were dealt, so that it means the same to any reader.
    let dealt = game("ox,Sea Snake,horse,fox,crab");
    let parameters = "cards=ox,sea_snake,horse,fox,crab card=fox:red:1,-1/1,0/1,1 card=sea_snake:blue:-1,-1/0,1/2,0";
    assert_eq!(dealt.with_senseis_path().identity().parameters, parameters);
    assert_eq!(Onitama::of_identity(&dealt.identity()), Some(dealt));

    let mut deck = Deck::default();
    let own = deck.add("kirin:blue:0,1".parse().unwrap()).unwrap();
    (18..Deck::MAX_CARDS).for_each(|number| _ = deck.add(format!("c{number}:red:0,1").parse().unwrap()).unwrap());
    let full =
        Onitama::with_deck(deck.clone(), &["ox", "viper", "horse", "crab", "kirin"]).unwrap().with_senseis_path();
    assert_eq!((own.index(), full.start().spare(), full.start().mover()), (16, own, BLUE));
    assert_eq!(full.deck().cards().len(), Deck::MAX_CARDS);
    let refused = Onitama::with_deck(deck, &["ox", "viper", "horse", "crab", "fox"]).unwrap_err();
    assert!(refused.cause().contains("at most 64 cards"));
}

#[test]
fn a_player_passes_only_without_a_step_and_then_with_either_card() {
    assert_eq!(move_texts("r..../r..B./R...b/r..b./r.... r horse,tiger ox,crab boar"), ["horse:pass", "tiger:pass"]);
    assert_eq!(move_texts("r..../r..B./R...b/r..b./..... r horse,tiger ox,crab boar"), ["horse:a2a1", "tiger:a2a1"]);
}

#[test]
fn only_the_master_wins_at_the_temple_and_its_student_keeps_it_out() {
    let rules = Onitama::default();
    let winner = |board: &str, mv: &str| {
        let state = rules.parse_position(&format!("{board} r ox,boar horse,elephant crab")).unwrap();
        rules.parse_move(&state, mv).map(|mv| rules.after(&state, mv).winner()).ok()
    };
    assert_eq!(winner("..b../..R../...../...../B....", "ox:c4c5"), Some(Some(RED)));
    assert_eq!(winner("...../..r../..R../...../B....", "ox:c4c5"), Some(None));
    assert_eq!(winner("..r../..R../...../...../B....", "ox:c4c5"), None);
    assert_eq!(winner("...../..R../...../r..../B....", "ox:a2a1"), Some(Some(RED)));
}

#[test]
fn mirroring_folds_the_card_sets() {
    assert_eq!(CardSet::all().count(), 4368);
    assert_eq!(CardSet::folded().count(), 2348);
    assert_eq!(CardSet::all().filter(|&set| set.mirror() == set).count(), 328);
    assert!(CardSet::all().all(|set| set.mirror().mirror() == set));
    assert!(CardSet::all().is_sorted_by_key(|set| set.names()));
    let first = CardSet::folded().next().unwrap();
    assert_eq!(
        [first, first.mirror()].map(|set| set.to_string()),
        ["boar,cobra,crab,crane,dragon", "boar,crab,crane,dragon,eel"]
    );
}

#[test]
fn moves_and_positions_read_as_people_type_them() {
    let rules = Onitama::default();
    let start = rules.start();
    for typed in ["horse:c5c4", "Horse c5-c4", " c5c4 "] {
        assert_eq!(rules.move_text(rules.parse_move(&start, typed).unwrap()), "horse:c5c4");
    }
    let typed = "bbBbb/…../...../...../rrRrr  Blue  Boar, OX  \"elephant\";horse\tcrab";
    assert_eq!(rules.parse_position(typed), Ok(start));
    let reply = rules.parse_position("horse:c5c4").unwrap();
    assert_eq!(rules.parse_position("c5c4"), Ok(reply));
    assert!(rules.parse_move(&reply, "a1a2").unwrap_err().cause().contains("expected boar:a1a2 or ox:a1a2"));
    assert_eq!(Onitama::of_identity(&game_with_weak_cards().identity()), Some(game_with_weak_cards()));
}

#[test]
fn bad_positions_name_their_fault() {
    let cards = "ox,boar horse,elephant crab";
    for (text, fault) in [
        ("hello".to_owned(), "is not a position"),
        (format!("bbBbb/...../rrRrr r {cards}"), "has 3 rows"),
        (format!("bbBbb/..x../...../...../rrRrr r {cards}"), "row 4: `..x..`"),
        (format!("bbBbb/...../...../R..../rrRr. r {cards}"), "Red has 2 masters"),
        (format!("bbBbb/b..../...../...../rrRrr r {cards}"), "Blue has 5 students"),
        (format!("bbBbb/...../...../...../rrRrr w {cards}"), "`w` is not a side"),
        (format!("..R../...../...../...../..B.. r {cards}"), "both sides have won"),
        ("bbBbb/...../...../...../rrRrr r ox,boar horse,yak crab".to_owned(), "unknown card `yak`"),
        ("bbBbb/...../...../...../rrRrr r ox,boar horse,ox crab".to_owned(), "`ox` is repeated"),
        ("bbBbb/...../...../...../rrRrr r ox,boar".to_owned(), "2 cards are named"),
    ] {
        let error = Onitama::default().parse_position(&text).unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn bad_cards_name_their_fault() {
    for (text, fault) in [
        ("kirin", "is not a card"),
        ("kirin:green:0,1", "neither red nor blue"),
        ("kirin:red", "0 steps"),
        ("kirin:red:0,3", "0,3 is no step"),
        ("kirin:red:-128,0", "-128,0 is no step"),
        ("kirin:red:0,0", "0,0 is no step"),
        ("kirin:red:0,1/0,1", "is repeated"),
        ("kirin:red:0,1/2", "one number"),
        ("k=n:red:0,1", "cannot name a card"),
        ("ox:red:0,1", "already a card ox:blue:0,-1/0,1/1,0"),
    ] {
        let error = text.parse().and_then(|card| Deck::default().add(card)).unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn moves_and_card_names_may_hold_spaces() {
    let mut deck = Deck::default();
    deck.add("Red Panda:blue:0,1/1,1".parse().unwrap()).unwrap();
    let game = Onitama::with_deck(deck, &["ox", "boar", "red", "panda", "elephant", "crab"]).unwrap();
    let expected = game.parse_position("red_panda:c5c4 ox:a1a2").unwrap();
    for text in [
        "Red Panda c5-c4 Ox a1-a2",
        "1.Red Panda c5-c4 2.Ox a1-a2",
        "1. red-panda c5 - c4, ox a1 a2",
        "Red Panda: c5c4 Ox: a1\u{2013}a2",
    ] {
        assert_eq!(game.parse_position(text), Ok(expected), "{text}");
    }
    let board = "bbBbb/...../...../...../rrRrr b ox,boar Red Panda,elephant crab";
    assert_eq!(game.parse_position(board), Ok(game.start()));
    assert!(game.parse_position("Red Panda c5-c4 Ox").unwrap_err().to_string().starts_with("move 2"));
}
