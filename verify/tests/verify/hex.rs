//! `verify hex`, as a user runs it.

use serde_json::Value;

use crate::{statements, verify};

#[test]
fn it_finds_the_known_openings_and_saves_sound_certificates() {
    let folder = tempfile::tempdir().unwrap();
    let known = [
        "a1",
        "a2 b1",
        "a2 a3 b2 c1 c2",
        "a4 b3 c2 d1",
        "a4 a5 b2 b3 b4 c2 c3 c4 d2 d3 d4 e1 e2",
        "a3 a4 a5 a6 b2 b3 b4 b5 c2 c3 c4 c5 d2 d3 d4 d5 e2 e3 e4 e5 f1 f2 f3 f4",
    ];
    let boards = statements(&["hex", "--certificates", folder.path().to_str().unwrap()]);
    assert_eq!(boards.len(), known.len());
    for ((side, board), winning) in (1..).zip(boards).zip(known) {
        assert_eq!(board["winning"], Value::from_iter(winning.split(' ')));
        assert_eq!(board["how"], "certified");
        assert_eq!((board["positions"].is_u64(), board["trusts"].is_string()), (side <= 4, side > 4));
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1 + 4 + 9 + 16 + 25 + 36);
    for (name, winner) in [
        ("hex-4x4-b3.proof", "Black"),
        ("hex-4x4-b2.proof", "White"),
        ("hex-6x6-f4.proof", "Black"),
        ("hex-6x6-f5.proof", "White"),
    ] {
        assert!(verify(&["check", folder.path().join(name).to_str().unwrap()]).1.contains(&format!("{winner} can")));
    }
    let output = verify(&["hex", "--size", "5"]).1;
    assert!(output.contains("5x5 (certified by virtual") && output.contains("never hurts"), "{output}");
    assert!(!output.contains("searched") && !output.contains("plain model"), "{output}");
}

#[test]
fn a_check_of_virtual_connections_keeps_to_its_limits() {
    let folder = tempfile::tempdir().unwrap();
    statements(&["hex", "--size", "5", "--certificates", folder.path().to_str().unwrap()]);
    let file = folder.path().join("hex-5x5-a1.proof");
    let file = file.to_str().unwrap();
    assert_eq!(verify(&["check", file]).0, 0);
    for limit in [["--memory", "100"], ["--nodes", "10"]] {
        let (status, output, errors) = verify(&["check", file, limit[0], limit[1], "--json"]);
        assert!(status == 2 && output.is_empty() && !errors.contains("sound"), "{errors}");
    }
}
