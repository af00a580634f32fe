//! `verify`, as a user runs it.

mod connect;
mod hex;

use std::process::Command;

use serde_json::Value;

/// The exit status, the output and the errors.
fn verify(arguments: &[&str]) -> (i32, String, String) {
    let ended = Command::new(env!("CARGO_BIN_EXE_verify")).args(arguments).output().unwrap();
    (ended.status.code().unwrap(), String::from_utf8(ended.stdout).unwrap(), String::from_utf8(ended.stderr).unwrap())
}

/// The lines of JSON of a claim that holds. Each must name its claim and say how it was established.
fn statements(arguments: &[&str]) -> Vec<Value> {
    let (status, output, errors) = verify(&[arguments, &["--json"]].concat());
    assert_eq!(status, 0, "{errors}");
    let lines: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for line in &lines {
        assert_eq!(line["claim"], arguments[0]);
        assert!(["certified", "exhaustive", "sampled", "searched"].iter().any(|&how| line["how"] == how), "{line}");
    }
    lines
}

/// Its second strategy answers each order of the first player, which the second cannot see, with another move.
#[test]
fn a_saved_certificate_that_needs_hidden_information_is_reported_for_what_it_proves() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/halite-2x2.v1.proof");
    let (status, output, errors) = verify(&["check", file, "--json"]);
    assert_eq!(status, 0, "{errors}");
    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(report["claims"], serde_json::json!([{ "player": "player 1", "at_least": 0 }]));
    assert_eq!(report["claims_if_visible"], serde_json::json!([{ "player": "player 2", "at_least": 0 }]));
    assert!(report["outcome"].is_null() && report["payoff"].is_null() && report["positions"] == 20);
}

#[test]
fn a_compressed_certificate_of_format_version_2_still_opens() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/connect-4x4.v2.proof");
    let (status, output, errors) = verify(&["check", file]);
    assert_eq!(status, 0, "{errors}");
    assert!(output.ends_with("certified: a draw for X, the side to move\n1768 positions checked\n"), "{output}");

    let (status, output, errors) = verify(&["check", file, "--nodes", "1000"]);
    assert!(status == 2 && output.is_empty() && !errors.contains("sound"), "{errors}");
}

fn states(statements: &[Value], text: &str) -> bool {
    statements.iter().any(|line| line["statement"].as_str().unwrap().contains(text))
}

#[test]
fn with_no_claim_it_lists_them() {
    let (status, output, _) = verify(&[]);
    assert!(status == 0 && output.contains("connect3") && output.contains("connect4"));
}

#[test]
fn freckers_has_the_known_perft_in_both_variants() {
    let found = statements(&["freckers", "--depth", "3", "--games", "2", "--boards", "30", "--seed", "2"]);
    assert!(states(&found, "[21, 441, 7917]") && states(&found, "[21, 441, 7791]"), "{found:?}");
}

#[test]
fn halite_covers_every_pair_of_cells() {
    let found = statements(&["halite", "--max-size", "3", "--horizon", "2", "--maps", "1"]);
    assert!(states(&found, "all 97 pairs of cells on sizes 2 to 3"), "{found:?}");
}

#[test]
fn herding_is_proved_on_standard_error_unless_it_is_asked_for() {
    let (status, output, errors) = verify(&["halite", "--max-size", "3", "--horizon", "1", "--maps", "1"]);
    assert!(status == 0 && !output.contains("guard") && errors.contains("on sizes 2 to 3"), "{errors}");
    // Each cell starts two lines of each length: 1 and 2, 1 and 3, and 1, 2 and 4.
    let found = statements(&["halite", "--herding", "4"]);
    assert!(found.len() == 2 && states(&found, "all 148 lines on sizes 2 to 4"), "{found:?}");
}

#[test]
fn sliding_has_the_known_counts_of_the_five_puzzle() {
    let found = statements(&["sliding", "--size", "3x2"]);
    assert!(states(&found, "all 360 positions") && states(&found, "the hardest takes 21"), "{found:?}");
    assert_eq!(verify(&["sliding", "--size", "4"]).0, 2);
}

#[test]
fn onitama_has_the_known_totals_on_any_number_of_threads() {
    for threads in ["1", "7"] {
        let found = statements(&["onitama", "--men", "2", "--threads", threads]);
        assert!(states(&found, "11514 wins, 5076 losses and 0 draws; the longest win takes 25"), "{found:?}");
    }
    assert!(states(&statements(&["onitama", "--men", "2", "--set", "0"]), "boar,cobra,crab,crane,dragon"));
    assert!(states(&statements(&["onitama", "--men", "2", "--deal", "random"]), "all 16590 distances"));
}
