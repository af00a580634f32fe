//! `arena path sliding`.

use crate::command::{Run, arena, arena_with_input};

const HARDEST: &str = "8,0,6,5,4,7,2,3,1";

fn solve(options: &str, file: &str) -> Run {
    arena_with_input(format!("path sliding --file - {options}").trim_end(), file.as_bytes())
}

#[test]
fn each_instance_gets_a_line_whatever_its_board() {
    let file = "1 2 0 3 4 5 6 7 8\n0 1 2 3\n0 2 1 3\n3 1 2 / 0 4 5\n";
    assert_eq!(solve("", file).success(), "2\tL L\n0\t-\nnone\n1\tU\n");
    assert_eq!(solve("--size 2x3", "2 1 0 3 4 5").success(), "1\tU\n");
    assert_eq!(solve("--goal 1,2,3/4,5,0", "1 2 3 0 4 5").success(), "2\tR R\n");
    let answer = arena(&format!("path sliding --position {HARDEST} --json")).json();
    assert!(answer["length"] == 31 && answer["lower_bound"] == 31 && answer["line"].as_array().unwrap().len() == 31);
}

#[test]
fn files_are_read_as_people_save_them() {
    for file in [
        "\u{feff}# a comment\r\n\r\n1 0 2 3\r\n",
        "Instances of the 3-puzzle\n1,0,2,3,,\n",
        "a,b,c,d\n\"1\",\"0\",\"2\",\"3\"\n",
        "1 0 2 3\t1\t17\n",
        "1 0 2 3;4 5 6 7;8 9 10 11;12 13 14 15\n",
        "\"1,0,2,3\",1\n",
        "id;Tiles;length\n7;1 0 2 3;1\n",
    ] {
        assert_eq!(solve("", file).success(), "1\tL\n", "{file:?}");
    }
}

#[test]
fn a_column_of_goals_is_not_passed_over_in_silence() {
    assert!(solve("", "start,goal\n1 0 2 3,1 3 2 0\n").errors.contains("line 1: a column of goals is not read"));
}

#[test]
fn a_bad_instance_is_refused_with_its_place() {
    solve("", "0 1 2 3\n\n0 1 1 3\n").refusal("line 3: tile 1 is in places 2 and 3, and tile 2 is missing");
    solve("", "0 1 2 3 4 5\n").refusal("line 1: there are 6 tiles");
    solve("", "0 1 two 3\n").refusal("line 1: place 3: found `two`");
    solve("", "0 1 2 3\t4\t5\t6\t7\t8\n").refusal("it may be one instance");
    solve("", "1 0 2 3;4 5 6 7;8 9 10 11;12 13 14 14\n").refusal("tile 14 is in places 15 and 16");
    solve("", "1 0 2 3\t4 5 6 7\n").refusal("there are 8 tiles");
    solve("", "# nothing\n").refusal("it has no instance");
    solve("--goal 0,1,2,3", "0 1 2 3 4 5 6 7 8\n").refusal("a 2x2 board has 4");
    solve("--goal 0,1,2,2", "0 1 2 3\n").refusal("--goal: tile 2");
}

#[test]
fn a_hard_instance_stops_with_its_bound_and_an_unsolvable_one_is_answered_at_once() {
    let reversed = Vec::from_iter((0..25).rev().map(|tile| tile.to_string())).join(" ");
    let file = format!("{reversed}\n{}\n", reversed.replacen("24 23", "23 24", 1));
    let output = solve("--nodes 3100000 --memory 2MiB", &file).success();
    let bound = output.strip_prefix("unknown\tat least ").and_then(|rest| rest.strip_suffix("\nnone\n"));
    assert!(bound.is_some_and(|bound| bound.parse::<u32>().unwrap() > 112), "{output}");
}

#[test]
fn databases_are_kept_and_a_wrong_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |goal: &str| solve(&format!("--tables {} --goal {goal}", folder.path().display()), HARDEST);
    let (usual, other) = ("0,1,2,3,4,5,6,7,8", "1,0,2,3,4,5,6,7,8");
    let [kept, others] = ["012345678", "102345678"].map(|goal| folder.path().join(format!("3x3-{goal}-67.patterns")));
    let first = run(usual).success();
    assert!(first.starts_with("31\t") && run(other).success().starts_with("30\t"));
    assert_eq!(run(usual).success(), first);

    let mut bytes = std::fs::read(&kept).unwrap();
    std::fs::copy(&kept, others).unwrap();
    run(other).refusal("is for sliding size=3x3 goal=0,1,2");
    bytes[100] ^= 1;
    std::fs::write(&kept, bytes).unwrap();
    run(usual).refusal("67.patterns: the pattern database is damaged");
}
