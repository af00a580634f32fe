//! Connect-N, where the solver can check every value.

use search_core::{Notation, Random, Rules};
use search_core_connect::{AnyConnect, Size};
use serde_json::{Value, json};

use super::{column, objects};
use crate::command::{arena, arena_with_input};

const SMALL: &str = "connect --width 4 --height 4 --connect 3 --memory 1MiB --nodes 1M";
const GAME: &str = "1144223";
const HOSTILE: &str =
    "</script><img src=x onerror=alert(1)><!--wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww";

#[test]
fn every_value_and_mistake_of_random_games_is_the_solvers() {
    let (rules, mut random) = (AnyConnect::of_size(Size::new(4, 4, 3).unwrap()), Random::new(5));
    for _ in 0..6 {
        let (mut state, mut game, mut positions) = (rules.start(), String::new(), String::from("-\n"));
        while let Some(&mv) = random.pick(&rules.moves(&state)) {
            rules.play(&mut state, mv);
            game += &rules.move_text(mv);
            positions += &format!("{game}\n");
        }
        let solve = format!("solve {SMALL} --each-move --json --file -");
        let solved = objects(&arena_with_input(&solve, positions.as_bytes()).success());
        let review = objects(&arena(&format!("analyse {SMALL} --position {game} --json")).success());
        assert_eq!(column(&review, "played").replace(' ', ""), game);
        for ((number, ply), exact) in (1..).zip(&review).zip(&solved) {
            let of = |mv: &Value| exact["each_move"].as_array().unwrap().iter().find(|row| row["move"] == *mv).unwrap();
            assert_eq!((&ply["ply"], &ply["before"]), (&json!(number), &exact["outcome"]), "{game}");
            assert_eq!(ply["after"], of(&ply["played"])["outcome"], "{game}: {ply}");
            assert_eq!([&ply["before_plies"], &of(&ply["best"])["plies"]], [&exact["plies"]; 2], "{game}: {ply}");
            assert_eq!([&ply["mistake"], &ply["mistake_proven"]], [ply["before"] != ply["after"]; 2], "{game}: {ply}");
        }
    }
}

#[test]
fn what_is_not_proven_is_marked_as_an_estimate() {
    let command = "analyse connect --width 8 --height 7 --position 4455 --nodes 4000 --memory 1MiB";
    let review = objects(&arena(&format!("{command} --json")).success());
    assert_eq!(column(&review, "after"), "unknown unknown unknown loss");
    assert!(review[0]["before_value"].as_f64().is_some_and(|value| value.abs() < 1.0));
    assert_eq!([&review[3]["mistake"], &review[3]["mistake_proven"]], [true, false]);
    let text = arena(command).success();
    assert!(
        text.lines().last().is_some_and(|line| line.starts_with("4\tO\t5\t") && line.ends_with("\t~mistake")),
        "{text}"
    );
    assert_eq!(text.lines().next().unwrap().matches("\t~").count(), 2, "{text}");
}

#[test]
fn a_game_reads_the_same_from_any_source() {
    let expected = arena(&format!("analyse {SMALL} --position {GAME}")).success();
    let saved = json!({ "game": "connect", "moves": GAME.chars().collect::<Vec<_>>() }).to_string();
    for text in [&saved, "# Round 1\r\n1, 1, 4, 4, 2, 2, 3\r\n", "1\n1\n4\n4\n2\n2\n3\n"] {
        assert_eq!(arena_with_input(&format!("analyse {SMALL} --record -"), text.as_bytes()).success(), expected);
    }
    let first = arena_with_input(&format!("analyse {SMALL} --record - --step 2"), GAME.as_bytes()).success();
    assert!(first.lines().count() == 2 && expected.starts_with(&first));
}

#[test]
fn a_game_that_cannot_be_reviewed_is_refused_with_its_ply() {
    let record = |text: &str| arena_with_input(&format!("analyse {SMALL} --record -"), text.as_bytes());
    arena(&format!("analyse {SMALL} --position 11111")).refusal("--position: ply 5: column 1 is full");
    record(r#"{"game": "connect", "moves": ["1", "9"]}"#).refusal("standard input: ply 2: ");
    record("1 2 1 2 1 2").refusal("ply 6: the game is already over");
    record("112\n334\n").refusal("each of its lines may be a game");
    record("").refusal("it is empty");
    arena(&format!("analyse {SMALL} --position ..../..../..../xox.")).refusal("no moves to review");
    arena("analyse connect").refusal("there is no game to review");
    arena(&format!("analyse {SMALL} --position 11 --out missing/page.html")).refusal("cannot write");
}

#[test]
fn the_top_moves_are_the_solvers_in_order() {
    let mut exact = arena(&format!("solve {SMALL} --position 12 --each-move --json")).json()["each_move"].take();
    let exact = exact.as_array_mut().unwrap();
    exact.sort_by_key(|row| -row["score"].as_i64().unwrap());
    for count in [1, 2, 9] {
        let top = objects(&arena(&format!("best {SMALL} --position 12 --top {count} --json")).success());
        for field in ["outcome", "plies"] {
            assert_eq!(column(&top, field), column(&exact[..count.min(4)], field));
        }
    }
    assert_eq!(arena(&format!("best {SMALL} --position 1212 --top 1")).success(), "1\twin in 1\n");
    assert_eq!(arena(&format!("best {SMALL} --position 12121 --top 3")).success(), "");
    arena("best connect --top 0").refusal("a number of moves from 1");
}

#[test]
fn what_is_proven_of_a_position_holds_for_its_top_moves() {
    // The book ends here, so it knows the position and none of those that follow.
    let position = "connect --position 4444432 --nodes 50 --memory 1MiB";
    let solved = arena(&format!("solve {position} --book --outcome-only --json")).json();
    let top = arena(&format!("best {position} --top 1 --json")).json();
    assert_eq!([&solved["outcome"], &top["outcome"]], ["win"; 2]);
}

#[test]
fn a_game_in_play_is_saved_from_its_first_move_and_can_be_resigned() {
    let folder = tempfile::tempdir().unwrap();
    let [early, whole] = ["an early one.json", "whole.json"].map(|name| folder.path().join(name));
    let typed = format!("4\nsave missing/game.json\nsave \"{}\"\n4\nhint\nResign\n", early.display());
    let run = arena_with_input(&format!("play {SMALL} human human -p 11 --save {}", whole.display()), typed.as_bytes());
    assert!(run.errors.contains("Hint: ") && run.errors.contains(", proven)"), "{}", run.errors);
    let output = run.success();
    assert!(output.contains("Not saved: cannot write") && output.contains("X resigns.\nMoves: 4, 4\n"), "{output}");
    assert!(!output.contains("proven"), "{output}");
    let read = |path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!([&read(&early)["moves"], &read(&early)["ending"]], [&json!(["1", "1", "4"]), &json!("unfinished")]);
    assert_eq!([&read(&whole)["payoffs"], &read(&whole)["ending"]], [&json!([-1, 1]), &json!("resigned")]);

    let record = format!("--memory 1MiB --record {}", whole.display());
    assert_eq!(column(&objects(&arena(&format!("analyse connect {record} --json")).success()), "played"), "1 1 4 4");
    let over_it = format!("save {}\n", whole.display());
    assert!(arena_with_input(&format!("play connect {record}"), over_it.as_bytes()).success().contains("is also read"));
}

fn hostile_page() -> String {
    let moves: Vec<char> = GAME.chars().collect();
    let game = json!({ "game": "connect", "moves": moves, "players": [HOSTILE, "b"], "comments": [HOSTILE] });
    arena_with_input(&format!("analyse {SMALL} --record - --out -"), game.to_string().as_bytes()).success()
}

#[test]
fn the_page_is_self_contained_and_keeps_names_and_comments_out_of_its_markup() {
    let page = hostile_page();
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("href=") && !page.contains("<link"));
}

#[test]
#[ignore = "needs Chromium, on the PATH or named by CHROMIUM"]
fn the_page_works_in_a_browser() {
    let review = objects(&arena(&format!("analyse {SMALL} --position {GAME} --json")).success());
    let mistakes: Vec<_> = review.iter().filter(|ply| ply["mistake"] == true).map(|ply| &ply["ply"]).collect();
    let expected = json!({ "text": HOSTILE, "plies": review.len(), "mistakes": mistakes }).to_string();
    let expected = expected.replace('<', "\\u003c");
    let probe = format!("<script>const expected = {expected};\n{}</script></body>", include_str!("probe.js"));
    // Chromium has no window as narrow as a phone.
    let outer = "<script>onmessage = ({ data }) => document.body.dataset.verdict = data</script>\
                 <iframe src=probed.html width=375 height=667></iframe>";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("probed.html"), hostile_page().replace("</body>", &probe)).unwrap();
    std::fs::write(folder.path().join("outer.html"), outer).unwrap();
    assert_eq!(crate::browser::verdict(folder.path(), "outer.html").as_deref(), Some("passed"));
}
