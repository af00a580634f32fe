//! The standard verbs as a user runs them, on Connect-N.

use crate::command::{arena, arena_with_input};

const SMALL: &str = "connect --width 3 --height 4 --connect 3";
const TALL: &str = "connect --width 3 --height 10 --connect 3";

#[test]
fn perft_prints_the_count_alone() {
    assert_eq!(arena("perft connect --depth 7").success(), "823536\n");
    assert_eq!(arena("perft connect --position 1212121 --depth 1").success(), "0\n");
    assert_eq!(arena("perft connect --width 15 --height 15 --depth 2").success(), "225\n");
    assert_eq!(arena(&format!("perft {SMALL} --depth 2 --divide")).success(), "1\t3\n2\t3\n3\t3\n9\n");
    assert_eq!(arena("perft connect --depth 3 --distinct").success(), "0\t1\n1\t7\n2\t49\n3\t238\n");
}

#[test]
fn solve_prints_outcome_plies_and_move() {
    assert_eq!(arena("solve connect --position 112233").success(), "win\t1\t4\n");
    assert_eq!(arena("solve connect --position 112233 --outcome-only").success(), "win\t-\t4\n");
    assert_eq!(arena("solve connect --position 1212121").success(), "loss\t0\t-\n");
    assert_eq!(arena("solve connect --nodes 100").success(), "unknown\t-\t-\n");
    assert!(arena(&format!("solve {SMALL}")).success().starts_with("draw\t-\t"));
    assert_eq!(arena("solve connect --width 15 --height 15 --position 7,7,8,8,9,9 --json").json()["plies"], 1);
}

#[test]
fn the_best_line_ends_the_game_at_the_stated_distance() {
    let answer = arena(&format!("solve {TALL} --line")).success();
    let fields: Vec<&str> = answer.trim().split('\t').collect();
    assert_eq!(fields[3].split(',').count().to_string(), fields[1]);
    assert!(arena(&format!("show {TALL} --position {}", fields[3])).success().ends_with("X wins\n"));
}

#[test]
fn test_set_lines_are_read_written_and_checked() {
    let solve = |input: &str| arena_with_input("solve connect --file - --scores", input.as_bytes());
    assert_eq!(solve("112233 18\n4455\n").success(), "112233 18\n4455 18\n");
    let wrong = solve("112233 18\n112233 17\n");
    assert_eq!(wrong.status, 1);
    assert!(wrong.errors.contains("line 2: the file gives the score 17, but it is 18"), "{}", wrong.errors);
}

#[test]
fn every_column_can_be_scored() {
    let scores = arena(&format!("solve {SMALL} --position 222231 --each-move --scores")).success();
    let fields: Vec<&str> = scores.split_whitespace().collect();
    assert_eq!((fields.len(), fields[0], fields[2]), (4, "222231", "-"));
    assert_eq!(
        arena(&format!("solve {SMALL} --position 1122 --each-move")).success().lines().last(),
        Some("win\t1\t3")
    );
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{FEFF}112233 18\r\n4455\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 6] = [
        b"\xEF\xBB\xBF112233 18\r\n\r\n4455",
        b"# a comment\r112233\t18\r  4455  \r",
        b"position,score\n112233,18,\n,,\n4455,18,\n",
        b"\"112233\";\"18\"\n\"4455\"\n",
        b"1,1,2,2,3,3 18\n4, 4, 5, 5\n",
        &utf16,
    ];
    let clean = arena_with_input("solve connect --file -", b"112233\n4455\n").success();
    for saved in variants {
        assert_eq!(arena_with_input("solve connect --file -", saved).success(), clean, "{saved:?}");
    }
}

#[test]
fn a_bad_line_is_reported_and_the_others_are_solved() {
    let run = arena_with_input("solve connect --file -", b"112233\n1111111\n\n48\xFF\n223344\n");
    assert_eq!((run.status, run.output.lines().count()), (2, 2));
    assert!(run.errors.contains("standard input, line 2, move 7: column 1 is full"), "{}", run.errors);
    assert!(run.errors.contains("line 4, move 2: `8` is not a column; expected 1 to 7"), "{}", run.errors);
    arena_with_input("solve connect --file -", &[b'1'; 100_000]).refusal("line 1: it is longer than the limit");
}

#[test]
fn bad_input_names_the_place_and_the_cause() {
    arena("solve connect --position 12121212").refusal("--position: move 8: the game is already over");
    arena("show connect --width 0").refusal("the width is 0; expected 1 to 32");
    arena("show connect --width 30 --height 30").refusal("too large");
    arena("solve connect --memory lots").refusal("expected a size such as 64MiB");
    arena("solve connect --memory 900000TiB").refusal("--memory");
    arena("solve connect --file /no/such/file").refusal("/no/such/file");
    arena("perft connect --depth 99999").refusal("--depth");
    arena("solve chess").refusal("chess");
}

#[test]
fn a_certificate_is_written_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tall.proof").display().to_string();
    for effort in [" --quick-certificate", ""] {
        arena(&format!("solve {TALL} --position 2 --certificate {file}{effort}")).success();
        assert!(arena(&format!("check connect {file}")).success().contains("certified: a loss for O"));
    }
    assert_eq!(arena(&format!("check {TALL} {file} --position 2 --json")).json()["outcome"], "loss");
    assert_eq!(arena(&format!("check connect {file} --height 10 --json")).json()["payoff"], -1);
    arena(&format!("check connect {file} --memory 100")).refusal("needs more than --memory 100 B");
    assert_eq!(arena(&format!("check connect {file} --position 1")).status, 1);
    assert_eq!(arena(&format!("check connect {file} --width 7")).status, 1);

    let bytes = std::fs::read(&file).unwrap();
    arena_with_input("check connect -", &bytes[..bytes.len() / 2]).refusal("standard input: byte");
    arena(&format!("solve connect --nodes 10 --certificate {file}")).refusal("no certificate");
    arena(&format!("solve {TALL} --certificate {file} --certificate-memory 1KiB")).refusal("--certificate-memory 1");
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
}

#[test]
fn best_gives_a_legal_move_on_any_budget() {
    assert_eq!(arena("best connect --position 112233 --depth 1").success(), "4\n");
    assert_eq!(arena("best connect --position 11223 --nodes 1000").success(), "4\n");
    assert_eq!(arena("best connect --position 1212121").success(), "-\n");
    for limit in ["--nodes 0", "--depth 0", "--time 0ms", "--nodes 500 --memory 0"] {
        let column = arena(&format!("best connect --position 444444 {limit}")).success();
        assert!(["1", "2", "3", "5", "6", "7"].contains(&column.trim()), "{limit}: {column}");
    }
}

#[test]
fn show_draws_the_board() {
    assert_eq!(
        arena(&format!("show {SMALL} --position 22")).success(),
        "| . . . |\n| . . . |\n| . O . |\n| . X . |\n  1 2 3\nX to move\n"
    );
    assert_eq!(arena("show connect --position 1212121 --json").json()["payoffs"], serde_json::json!([1, -1]));
    assert_eq!(arena(&format!("show {SMALL} --svg -")).success().matches("<circle").count(), 12);
}

#[test]
fn play_asks_again_undoes_hints_and_quits() {
    let game =
        arena_with_input(&format!("play {SMALL} human human"), b"undo\n9\nx\n1\n2\nundo\n1\n2\n2\nhint\n:q\n3\n")
            .success();
    assert_eq!(game.matches("Try again").count(), 2);
    assert!(game.contains("no move of yours to undo") && game.contains("Hint: 3"), "{game}");
    assert!(game.contains("Moves: 1, 1, 2, 2\n"), "{game}");
    assert!(arena_with_input(&format!("play {SMALL}"), b"1\n").success().contains("Moves: 1, "));
}

#[test]
fn the_engine_wins_three_by_ten_when_it_moves_first() {
    let mut random = search_core::Random::new(1);
    for _ in 0..12 {
        let replies: String = (0..400).map(|_| format!("{}\n", 1 + random.below(3))).collect();
        let game = arena_with_input(&format!("play {TALL} engine human --memory 1MiB"), replies.as_bytes()).success();
        assert!(game.contains("X wins"), "{game}");
    }
    assert!(arena(&format!("play {TALL} engine engine")).success().contains("X wins"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_a_long_solve_and_keeps_the_answers_so_far() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::process::{Command, Stdio};
    // A script's background jobs inherit an ignored SIGINT, and the tests may be one.
    let mut command = Command::new("env");
    command.args(["--default-signal", env!("CARGO_BIN_EXE_arena")]);
    command.args("solve connect --width 9 --height 9 --file -".split(' '));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"112233\n-\n112233\n").unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    let mut lines = String::new();
    output.read_line(&mut lines).unwrap();
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    output.read_to_string(&mut lines).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(["win\t1\t4\n", "win\t1\t4\nunknown\t-\t-\n"].contains(&lines.as_str()), "{lines}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    use std::io::Write;
    let mut child = crate::command::spawn("solve connect --file -");
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"112233\n").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), vec![]));
}

#[test]
fn the_score_of_a_test_set_line_is_no_move_of_an_opening() {
    let folder = tempfile::tempdir().unwrap();
    let command = format!("match connect random --games 1 --openings - --save {}", folder.path().display());
    arena_with_input(&command, b"4453 2\n").success();
    let first = arena(&format!("show connect --step 0 --record {}/game-0001.json", folder.path().display()));
    assert_eq!(first.success(), arena("show connect --position 4453").success());
}
