//! Files that a release wrote, and that every later one must open. They are never made anew.

use search_core::proof::{
    Certificate, CheckError, Claim, Compression, StreamCertificate, StreamReader, StreamStrategy,
};
use search_core::retrograde::{Content, InMemory, Manifest, Tablebase};
use search_core::{Bounds, Budget, Notation, Outcome, Player, Rules, Value};

use crate::checker::strategy;
use crate::stairs::{Spot, Stairs, WAIT};

pub(crate) const CERTIFICATE: &[u8] = include_bytes!("fixtures/stairs.v1.proof");

macro_rules! table {
    ($content:literal) => {{
        let mut files = InMemory::default();
        files.insert("manifest", include_bytes!(concat!("fixtures/", $content, ".v1/manifest")).into());
        files.insert(
            concat!("low.", $content),
            include_bytes!(concat!("fixtures/", $content, ".v1/low.", $content)).into(),
        );
        files.insert(
            concat!("high.", $content),
            include_bytes!(concat!("fixtures/", $content, ".v1/high.", $content)).into(),
        );
        files
    }};
}

pub(crate) fn tables() -> [(Content, InMemory); 3] {
    [
        (Content::Outcomes, table!("outcomes")),
        (Content::Distances, table!("distances")),
        (Content::Draws, table!("draws")),
    ]
}

#[test]
fn the_certificate_of_version_1_holds_both_halves_of_a_draw() {
    let finish = [&[(4, Some(5))][..], &[(3, None)], &[(4, None)], &[(1, Some(6))], &[(1, None)]];
    let replies = |wait| [(WAIT, Some(wait)), (1, Some(2)), (3, Some(4)), (4, Some(3))];
    let (first, second) = (Claim::new(Player::FIRST, 0), Claim::new(Player::SECOND, 0));
    let expected = Certificate::new(vec![
        strategy(first, &[&[&[(WAIT, Some(1))][..], &replies(0)], &finish[..]].concat()),
        strategy(second, &[&[&replies(1)[..], &[(WAIT, Some(0))]], &finish[..]].concat()),
    ]);

    let certificate = Certificate::from_bytes(CERTIFICATE).unwrap();
    assert_eq!(certificate, expected.about(Stairs::name(), "757"));
    let (root, proven) = certificate.check_as_named(&Stairs::new(), 1 << 10, &Budget::unlimited()).unwrap();
    assert_eq!((root, proven.claims()), ((757, Player::FIRST), &[first, second][..]));
    assert_eq!(proven.outcome(Player::FIRST), Some(Outcome::Draw));
    assert_eq!(certificate.to_bytes().unwrap(), CERTIFICATE);
}

#[test]
fn the_certificate_of_version_2_holds_a_draw_with_cycles_and_compressed_moves() {
    let (game, root, budget) = (Stairs::new(), (799, Player::FIRST), Budget::unlimited());
    let bytes = include_bytes!("fixtures/stairs.v2.proof");
    let reader = StreamReader::new(*bytes).unwrap();
    assert_eq!((reader.game(), reader.position()), (&game.identity(), "799"));
    let (_, proven) = reader.check_as_named(&game, 1 << 16, &budget).unwrap();

    let values = values(&game);
    let record = |&claim: &Claim| {
        let best = |spot: &Spot| game.moves(spot).into_iter().max_by_key(|&mv| value_of_move(&values, spot.0, mv));
        StreamStrategy::record(&game, &root, claim, |spot| best(spot).ok_or(CheckError::NoClaim), 1 << 16, &budget)
            .unwrap()
    };
    let again = StreamCertificate::new(proven.claims().iter().map(record).collect()).about(game.identity(), "799");
    assert_eq!((proven.payoff(Player::FIRST), proven.positions()), (Some(0), again.positions()));
    assert!(bytes.len() < again.to_bytes(Compression::None).unwrap().len());
}

/// The value of each step for its mover.
fn values(game: &Stairs) -> Vec<Value> {
    let mut values = Vec::new();
    for token in 0..2000 {
        let options = game.moves(&(token, Player::FIRST)).into_iter().map(|mv| value_of_move(&values, token, mv));
        values.push(options.max().unwrap_or(Value::loss_in(0)));
    }
    values
}

/// The value of a move, given those of the lower steps. To wait is to hand over the same choice, which draws at best.
fn value_of_move(values: &[Value], token: u32, mv: u32) -> Value {
    let (next, _) = Stairs(Vec::new()).after(&(token, Player::FIRST), mv);
    if next < token { (-values[next as usize]).delayed(1) } else { Value::DRAW }
}

#[test]
fn the_tablebases_of_version_1_hold_every_value_and_best_move() {
    let game = Stairs::new();
    let values = values(&game);
    let count =
        |outcome| values.iter().filter(|value| value.plies() != Some(0) && value.outcome() == outcome).count() as u64;
    let longest = values.iter().filter(|value| value.payoff() > 0).filter_map(|value| value.plies()).max();

    for (content, files) in tables() {
        let manifest = Manifest::read(&files).unwrap();
        assert_eq!(
            (manifest.game, manifest.content, manifest.tiers),
            (Stairs::name(), content, vec!["low".into(), "high".into()])
        );
        let mut table = Tablebase::open(&game, &files).unwrap();
        let (totals, tier_files) = (table.totals(), files.files().filter(|&(name, _)| name != "manifest"));
        assert_eq!((table.content(), table.check()), (content, Ok(())));
        assert_eq!(table.bytes(), tier_files.map(|(_, bytes)| bytes.len() as u64).sum());
        assert_eq!([totals.wins, totals.losses, totals.draws], [Outcome::Win, Outcome::Loss, Outcome::Draw].map(count));
        assert_eq!((totals.positions, totals.longest_win), (1960, longest.filter(|_| content == Content::Distances)));

        let told = |value: Value| match content {
            _ if value == Value::DRAW || value.plies() == Some(0) => Bounds::exactly(value),
            Content::Distances => Bounds::exactly(value),
            Content::Outcomes => Bounds::with_payoff(value.payoff()),
            _ => Bounds::UNKNOWN,
        };
        for (token, &value) in (0..).zip(&values) {
            let spot = (token, Player::SECOND);
            let answer = table.probe(&spot).unwrap();
            assert_eq!(
                (answer.player, answer.bounds, table.value(&spot)),
                (spot.1, told(value), Ok(told(value))),
                "{token}"
            );
            let has_move = token % 50 != 0 && answer.bounds != Bounds::UNKNOWN;
            let after_best = answer.best.map(|mv| told(value_of_move(&values, token, mv)));
            assert_eq!(after_best, has_move.then_some(answer.bounds), "{content:?} {token}");
        }
    }
}
