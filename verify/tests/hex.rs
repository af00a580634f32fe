//! `verify hex`, as a user runs it.

use std::process::Command;

use serde_json::Value;

fn verify(arguments: &[&str]) -> String {
    let ended = Command::new(env!("CARGO_BIN_EXE_verify")).args(arguments).output().unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    String::from_utf8(ended.stdout).unwrap()
}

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
    let output = verify(&["hex", "--json", "--certificates", folder.path().to_str().unwrap()]);
    assert_eq!(output.lines().count(), known.len());
    for ((side, line), winning) in (1..).zip(output.lines()).zip(known) {
        let board: Value = serde_json::from_str(line).unwrap();
        assert_eq!(board["winning"], Value::from_iter(winning.split(' ')));
        assert_eq!(board["certified"], side <= 4);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1 + 4 + 9 + 16);
    for (name, winner) in [("hex-4x4-b3.cert", "Black"), ("hex-4x4-b2.cert", "White")] {
        assert!(verify(&["check", folder.path().join(name).to_str().unwrap()]).contains(winner));
    }
    assert!(verify(&["hex", "--size", "5"]).contains("5x5 (searched only"));
}
