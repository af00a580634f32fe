//! The fields of `--json` that scripts rely on, as docs/arena.md lists them.

#![cfg(all(feature = "connect", feature = "hex"))]

use serde_json::{Value, json};

use crate::command::arena;

fn fields(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn best_gives_a_result_or_an_estimate_as_numbers() {
    for player in ["solver", "alphabeta", "minimax"] {
        let won = arena(&format!("best connect {player} -p 4455 --depth 4 --json")).json();
        assert_eq!([&won["outcome"], &won["payoff"], &won["plies"]], [&json!("win"), &json!(1), &json!(3)], "{player}");
    }
    let open = arena("best connect alphabeta --depth 2 --json").json();
    assert!(fields(&open) == "depth estimate hit_rate line move nodes" && open["estimate"].is_i64(), "{open}");
    let lost = arena("best connect mcts -p 44553 --nodes 100k --json").json();
    assert_eq!(fields(&lost), "line move nodes outcome reused reward");
    assert_eq!((&lost["outcome"], &lost["reward"]), (&json!("loss"), &json!(0.0)));
}

#[test]
fn solve_names_its_limit_in_a_word() {
    let stopped = arena("solve connect --nodes 10 --each-move --json").json();
    assert_eq!(fields(&stopped), "each_move move nodes outcome payoff plies position score stopped");
    assert_eq!((&stopped["stopped"], &stopped["each_move"][6]["stopped"]), (&json!("nodes"), &json!("nodes")));
}

#[test]
fn a_score_needs_no_distance_unless_the_game_counts_one() {
    assert_eq!(arena("solve hex -s 3 -p b2 --scores").success(), "b2 -1\n");
}

#[test]
fn check_answers_in_json_for_a_certificate_of_another_position() {
    let folder = tempfile::tempdir().unwrap();
    let [proof, record] = ["empty.proof", "game.sgf"].map(|name| folder.path().join(name).display().to_string());
    arena(&format!("solve hex -s 3 --certificate {proof}")).success();
    arena(&format!("export hex -s 3 -p a1,b2 --out {record}")).success();
    let check = |options: &str| arena(&format!("check hex {proof} --json {options}"));
    let sound = check(&format!("--record {record} --step 0")).json();
    assert_eq!(fields(&sound), "claims game outcome parameters payoff position positions sound");
    for other in [check("-p a1,b2"), check(&format!("--record {record}"))] {
        assert!(other.status == 1 && other.output.contains("\"sound\":false"), "{}", other.errors);
    }
}
