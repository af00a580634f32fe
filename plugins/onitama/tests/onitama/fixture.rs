//! What saved files rest on, as they were first written. None of it may change.

use search_core::retrograde::{Builder, Content, Dense, InMemory, Manifest, Resumption, Row, Tablebase};
use search_core::{Budget, Identity, Notation, Outcome, Rules};
use search_core_onitama::{Deck, Endgames, LaneKernel, Material, Onitama};

use crate::game_with_weak_cards;
use crate::tablebases::confirmed;

#[test]
fn every_entry_of_the_tablebase_of_version_1_follows_from_the_plain_rules() {
    let mut files = InMemory::default();
    files.insert("manifest", include_bytes!("fixtures/2-men.v1/manifest").into());
    files.insert("1v1.distances", include_bytes!("fixtures/2-men.v1/1v1.distances").into());
    confirm_every_entry(&files, false);
}

#[test]
fn every_entry_of_the_folded_tablebase_of_version_2_follows_from_the_plain_rules() {
    let mut files = InMemory::default();
    files.insert("manifest", include_bytes!("fixtures/2-men.v2/manifest").into());
    files.insert("1v1.distances", include_bytes!("fixtures/2-men.v2/1v1.distances").into());
    confirm_every_entry(&files, true);
}

/// It was written in the fifth of thirteen sweeps.
#[test]
fn a_build_goes_on_from_a_saved_checkpoint() {
    let mut files = InMemory::default();
    files.insert("manifest", include_bytes!("fixtures/2-men.v2/manifest").into());
    files.insert("1v1.checkpoint.distances", include_bytes!("fixtures/2-men.v2/1v1.checkpoint.distances").into());
    let endgames = Endgames::new(&Onitama::default(), Material::men(2).unwrap());
    let (kernel, mut found) = (LaneKernel::new(&endgames).unwrap(), Resumption::None);
    let builder = Builder::new(&endgames, &kernel).with_content(Content::Distances);
    builder.build_watched(&mut files, &Budget::unlimited(), &mut |status| found = status.resumption).unwrap();
    assert_eq!(found, Resumption::Checkpoint);
    confirm_every_entry(&files, true);
}

fn confirm_every_entry(files: &InMemory, folded: bool) {
    let manifest = Manifest::read(files).unwrap();
    assert_eq!(manifest.folded, folded);
    assert_eq!(manifest.game, Identity::new("onitama").with_parameters("cards=boar,crab,elephant,horse,ox"));
    let endgames = Endgames::of_table(&manifest, Deck::default()).unwrap();
    let mut tablebase = Tablebase::open(endgames.clone(), files).unwrap();

    let values: Vec<_> =
        (0..endgames.count()).map(|index| confirmed(&mut tablebase, &endgames.nth(index).unwrap())).collect();
    let count = |outcome| values.iter().filter(|value| value.outcome() == outcome).count() as u64;
    assert_eq!([Outcome::Win, Outcome::Loss, Outcome::Draw].map(count), [11_514, 5_076, 0]);
    let totals = tablebase.totals();
    assert_eq!([totals.wins, totals.losses, totals.draws], [11_514, 5_076, 0]);
    assert_eq!((tablebase.content(), totals.longest_win), (Content::Distances, Some(25)));
}

/// Two men leave most of the numbering unused. These were worked out from docs/formats.md by a separate program.
#[test]
fn larger_tiers_keep_their_places() {
    let endgames = Endgames::new(&Onitama::default(), Material::men(10).unwrap());
    for (position, tier, index) in [
        ("bbBbb/...../...../...../rrRrr r ox,boar horse,elephant crab", "5v5", 12_402_813),
        ("b..../.B.../...../R...r/...r. b elephant,ox crab,horse boar", "2v3", 11_104_024),
        ("....b/r.b../..R../B...b/..... r crab,boar ox,elephant horse", "2v4", 267_254_535),
    ] {
        let place = endgames.place(&endgames.rules().parse_position(position).unwrap()).unwrap();
        assert_eq!((endgames.tiers()[place.tier].name(), place.index), (tier, index));
    }
}

/// Of a row and its image, the one with the smaller sum of files is kept, and then the one with the smaller number.
#[test]
fn folded_tiers_keep_their_rows() {
    let endgames = Endgames::new(&Onitama::default(), Material::men(4).unwrap());
    let kept = |tier, number| endgames.kept_row(Row { tier, number });
    assert_eq!([0, 1, 2, 3, 4, 24].map(|square| kept(0, square)), [0, 1, 2, 1, 0, 20]);
    // The squares a < b are the row b(b - 1)/2 + a. The images of 0 and 9 are 4 and 5, whose files have the same sum.
    assert_eq!([kept(3, 36), kept(3, 14), kept(3, 9)], [14, 14, 0]);
}

#[test]
fn certificates_keep_their_parameters_and_move_numbers() {
    let rules = game_with_weak_cards();
    let added = "card=up:red:0,1 card=leap:blue:0,2 card=left:red:-2,1/-1,0 card=back:blue:1,-1/1,0";
    assert_eq!(rules.identity().parameters, format!("cards=up,leap,left,back,tiger {added}"));
    let number = |position: &str, mv| {
        let state = rules.parse_position(position).unwrap();
        rules.move_number(rules.parse_move(&state, mv).unwrap())
    };
    assert_eq!(number("B..../...../...../...../.R... r ox,leap left,back tiger", "ox:b1c1"), Some(625 * 12 + 25 + 2));
    assert_eq!(number("B...R/...../...../...../..... r up,leap left,back tiger", "leap:pass"), Some(625 * 17));
}
