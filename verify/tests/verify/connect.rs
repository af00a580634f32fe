//! `verify connect3`, `connect4` and `check`, as a user runs them.

use search_core::proof::{Certificate, Compression, StreamCertificate};
use search_core::{Budget, Rules};
use search_core_connect::Size;
use search_core_connect::reference::PlainConnect;

use crate::{statements, verify};

#[test]
fn three_wide_is_a_draw_except_at_heights_10_12_and_14() {
    let table = statements(&["connect3"]);
    assert_eq!(table.len(), 14);
    for (height, board) in (1..).zip(table) {
        let expected = if [10, 12, 14].contains(&height) { "first" } else { "draw" };
        assert_eq!(
            (&board["height"], &board["outcome"], &board["how"]),
            (&height.into(), &expected.into(), &"certified".into())
        );
        assert_eq!(board["line"].is_array(), expected == "first");
    }
    let (_, report, _) = verify(&["connect3"]);
    assert!(
        report.starts_with("3 wide, 4 high, connect 3: draw (certified") && report.contains("A winning line"),
        "{report}"
    );
}

#[test]
fn a_result_that_was_only_searched_says_so() {
    let six_by_four = &statements(&["connect4", "--width", "6", "--height", "4"])[0];
    assert_eq!((&six_by_four["outcome"], &six_by_four["how"]), (&"second".into(), &"certified".into()));
    assert!(verify(&["connect4", "--width", "6", "--height", "6"]).1.contains("wins (searched only"));
}

#[test]
fn a_quick_certificate_is_larger_and_both_are_sound() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("board.proof").display().to_string();
    let positions = |effort: &[&str]| {
        let arguments = [&["connect4", "--width", "5", "--height", "4", "--certificate", &file], effort].concat();
        let positions = statements(&arguments)[0]["positions"].as_u64().unwrap();
        let (status, output, _) = verify(&["check", &file]);
        assert!(status == 0 && output.contains("a draw") && output.contains(&format!("\n{positions} positions")));
        positions
    };
    assert!(5 * positions(&[]) < 4 * positions(&["--quick-certificate"]));
}

#[test]
fn a_saved_certificate_is_sound_unsound_or_unreadable() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("board.proof").display().to_string();
    assert_eq!(verify(&["connect3", "--height", "10", "--certificate", &file]).0, 0);
    assert!(verify(&["check", &file]).1.contains("certified: a win for X"));

    let bytes = std::fs::read(&file).unwrap();
    let draw = Certificate::from_bytes(include_bytes!("../fixtures/connect-3x4.v1.proof")).unwrap();
    let rules = PlainConnect::new(Size::new(3, 4, 3).unwrap());
    let check_altered = |alter: fn(&mut StreamCertificate)| {
        let mut certificate = draw.to_stream(&rules, &rules.start(), 1 << 20, &Budget::unlimited()).unwrap();
        alter(&mut certificate);
        std::fs::write(&file, certificate.to_bytes(Compression::None).unwrap()).unwrap();
        verify(&["check", &file]).0
    };
    assert_eq!(check_altered(|_| ()), 0);
    assert_eq!(check_altered(|proof| proof.game.parameters = "width=3 height=4 connect=2".into()), 1);
    assert_eq!(check_altered(|proof| proof.position = "1313".into()), 1);
    assert_eq!(check_altered(|proof| proof.game.version += 1), 1);
    assert_eq!(check_altered(|proof| proof.position = "9".into()), 2);
    assert_eq!(check_altered(|proof| proof.game.name = "chess".into()), 2);

    std::fs::write(&file, &bytes[..bytes.len() - 10]).unwrap();
    let (status, _, errors) = verify(&["check", &file]);
    assert!(status == 2 && errors.contains("board.proof: byte"), "{errors}");
}

#[test]
fn a_certificate_of_format_version_1_still_opens() {
    let (status, output, errors) =
        verify(&["check", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/connect-3x4.v1.proof")]);
    assert_eq!(status, 0, "{errors}");
    // The checker has played every step of every position, so this covers all that the file holds.
    assert_eq!(
        output.lines().collect::<Vec<_>>(),
        [
            "sound: connect width=3 height=4 connect=3 (rules version 1), position -",
            "X cannot be made to lose",
            "O cannot be made to lose",
            "certified: a draw for X, the side to move",
            "250 positions checked",
        ]
    );
}

#[test]
fn an_impossible_board_is_refused() {
    let (status, _, errors) = verify(&["connect3", "--height", "0"]);
    assert!(status == 2 && errors.contains("the height is 0"), "{errors}");
}

#[test]
fn a_certificate_that_cannot_be_saved_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("missing/board.proof").display().to_string();
    let (status, output, errors) = verify(&["connect3", "--height", "4", "--certificate", &file]);
    assert!(status == 2 && output.is_empty() && errors.contains("board.proof"), "{errors}");

    let (status, output, errors) = verify(&["connect3", "--height", "4", "--certificate", "-"]);
    assert!(status == 2 && output.is_empty() && errors.contains("expected the name of a file"), "{errors}");
}
