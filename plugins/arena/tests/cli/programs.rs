//! The line protocol: `engine`, the player `program`, and programs that fail.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{Run, assert_ends, converse};

/// Runs `arena` in `folder`, with no other `arena` on the `PATH`.
fn run_in(folder: &TempDir, words: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    let ended = command.args(shlex::split(words).unwrap()).env("PATH", "/usr/bin:/bin").current_dir(folder).output();
    let (ended, text) = (ended.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    Run { status: ended.status.code().unwrap(), output: text(ended.stdout), errors: text(ended.stderr) }
}

fn read(folder: &TempDir, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

/// A folder with the script `bot`, which logs its commands and plays the first legal move, but for `cases`.
fn bot(cases: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "while read -r c a; do echo \"$c $a\" >>log; case $c in {cases} \
         legal) first=${{a%% *}}; echo =;; go) echo '# thinking'; echo = $first;; quit) exit;; *) echo =;; esac; done"
    );
    std::fs::write(folder.path().join("bot"), script).unwrap();
    folder
}

const SMALL_MATCH: &str = "match connect --width 4 --height 4 --random-plies 0 --json";

#[test]
fn a_player_behind_the_protocol_plays_the_same_games_as_without_it() {
    let games = [
        (true, "connect", "--width 5 --height 4 --columns-from 0 --position 12", "minimax"),
        (cfg!(feature = "freckers"), "freckers", "--pads-only --max-plies 40", "minimax"),
        (cfg!(feature = "hex"), "hex", "--size 3 --swap", "solver"),
        (cfg!(feature = "onitama"), "onitama", "--deal random --card newt:red:-1,2/1,2 --max-plies 30", "alphabeta"),
        (cfg!(feature = "halite"), "halite", "--size 7 --steps 30 --spawn-cost 100", "miner"),
    ];
    for (_, game, options, player) in games.into_iter().filter(|game| game.0) {
        let folder = tempfile::tempdir().unwrap();
        let outside = format!("program:command=arena engine {game} {player} --memory 1MiB");
        for (name, spec) in [("inside", player), ("outside", &outside)] {
            let words =
                format!("match {game} '{spec}' random {options} --depth 2 --memory 1MiB --games 4 --save {name}");
            run_in(&folder, &words).success();
        }
        for number in 1..=4 {
            let file = format!("game-000{number}.{}", if game == "hex" { "sgf" } else { "json" });
            let played = read(&folder, &format!("outside/{file}")).replace(&outside, player);
            assert_eq!(played, read(&folder, &format!("inside/{file}")), "{game}");
        }
    }
}

#[test]
fn a_program_is_told_the_game_its_moves_and_its_limits() {
    let folder = bot("");
    let words = format!("{SMALL_MATCH} 'program:command=sh bot,time=2s,nodes=5k' 'program:command=sh bot,clock=1m+1s'");
    run_in(&folder, &format!("{words} --games 1 --position 2,3 --max-plies 2")).success();
    let log = read(&folder, "log");
    // A slow program may be killed before it has logged `quit`.
    let told: Vec<_> = log.lines().map(str::trim).filter(|line| !line.starts_with("new ") && *line != "quit").collect();
    let greeting = ["arena 1", "game connect width=4 height=4 connect=4"];
    let opening = ["position ..../..../..../....", "play 2", "play 3"];
    let first = ["legal 1 2 3 4", "go seat 1 time 2000ms nodes 5000"];
    let second = ["play 1", "legal 1 2 3 4", "go seat 2 clock 60000ms+1000ms"];
    assert_eq!(told, [&greeting[..], &greeting, &opening, &first, &opening, &second].concat());
}

#[test]
fn a_program_that_keeps_no_board_is_sent_each_position() {
    let folder = bot("play) echo ?;;");
    let result =
        run_in(&folder, &format!("{SMALL_MATCH} random 'program:command=sh bot' --games 1 --max-plies 6")).json();
    assert_eq!(result["players"][1]["forfeits"], 0);
    let log = read(&folder, "log");
    let stones =
        log.lines().filter_map(|line| Some(line.strip_prefix("position")?.matches(char::is_alphabetic).count()));
    assert_eq!((stones.collect::<Vec<_>>(), log.matches("play").count()), (vec![0, 1, 3, 5], 1));
}

#[test]
fn a_fault_costs_one_game_and_leaves_no_process() {
    for (fault, ending, cause) in [
        ("echo out of cheese >&2; exit 7", "failed", "its last words were `out of cheese`"),
        ("echo hello", "failed", "with `hello`; expected a line that begins with"),
        (r"printf '\377\033[2J\n'", "failed", "expected a line that begins with"),
        ("echo ? no idea", "failed", "no idea"),
        ("echo = 9", "illegal move", "chose `9`"),
        ("echo =", "illegal move", "chose ``"),
        ("yes '#'", "failed", "over 100000 lines"),
        ("cat /dev/zero", "failed", "a line of over 65536 bytes"),
    ] {
        // The first `go` starts a child and fails. The child holds none of the pipes, so only a kill ends it.
        let child = "sleep 600 >/dev/null 2>&1 & echo $! >child";
        let folder = bot(&format!("go) if [ -e child ]; then echo = $first; else {child}; {fault}; fi;;"));
        let words = format!("{SMALL_MATCH} 'program:command=sh bot,timeout=600s' random --games 2 --save games");
        let run = run_in(&folder, &words);
        assert!(run.errors.contains("game 1: X forfeits") && run.errors.contains(cause), "{fault}: {}", run.errors);
        assert!(!run.errors.contains('\x1b'));
        assert_eq!(run.json()["players"][0]["forfeits"], 1, "{fault}");
        assert_eq!(run_in(&folder, &words).json()["players"][0]["forfeits"], 1, "{fault}");
        let saved = [1, 2].map(|n| serde_json::from_str::<Value>(&read(&folder, &format!("games/game-000{n}.json"))));
        assert_eq!(saved.map(|game| game.unwrap()["ending"].take()), [ending, "finished"]);
        assert_ends(&read(&folder, "child"));
    }
}

/// These never answer, so that no outcome depends on the machine's speed.
#[test]
fn silence_loses_on_time() {
    for script in ["sleep 600", "yes >&2"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bot"), script).unwrap();
        let words = format!("{SMALL_MATCH} 'program:command=sh bot,timeout=100ms' random --games 2 --save games");
        let run = run_in(&folder, &words);
        assert_eq!(run.errors.matches("went past its timeout of 100ms").count(), 2, "{}", run.errors);
        assert!(read(&folder, "games/game-0002.json").contains(r#""ending":"out of time""#));
    }
}

#[cfg(feature = "halite")]
#[test]
fn a_forfeited_halite_game_is_resumed_and_reviewed() {
    let folder = bot("go) [ -e moved ] && exit; : >moved; echo = STAY;;");
    let words = "match halite --size 7 --players 2 greedy 'program:command=sh bot' --games 1 --save games --json";
    for _ in 0..2 {
        assert_eq!(run_in(&folder, words).json()["players"][1]["forfeits"], 1);
    }
    run_in(&folder, "analyse halite greedy --record games/game-0001.json --nodes 9 --memory 1MiB --out page").success();
    assert!(read(&folder, "page").contains("player B lost: failed"));
    run_in(&folder, "match halite python:agent=mian.py greedy").refusal("mian.py: No such file");
}

#[test]
fn a_program_that_never_plays_loses_every_game_and_one_that_cannot_be_run_is_bad_usage() {
    let folder = bot("");
    for command in ["false", "cat", "yes", "yes ="] {
        let result =
            run_in(&folder, &format!("{SMALL_MATCH} 'program:command={command}' random --games 4 --threads 2"));
        assert_eq!(result.json()["players"][0]["forfeits"], 4, "{command}");
    }
    run_in(&folder, "match connect program:command=./none random").refusal("cannot run `./none`");
    run_in(&folder, "match connect program random").refusal("needs the program");
    run_in(&folder, "match connect 'program:command=sh a,b' random").refusal(r"a comma within a value is written \,");
    run_in(&folder, "best connect program:command=false").refusal("ended without answering `arena 1`");
}

#[cfg(feature = "halite")]
#[test]
fn a_program_that_does_not_read_blocks_no_write() {
    // Two positions are more than a pipe holds.
    let words = "match halite --size 127 --players 2 'program:command=yes = STAY' greedy --games 1 --json";
    let run = run_in(&bot(""), words);
    assert!(run.errors.contains("does not read its input"), "{}", run.errors);
    assert_eq!(run.json()["players"][0]["forfeits"], 1);
}

#[test]
fn ending_between_games_and_resigning_are_no_forfeits() {
    for (cases, settings, starts) in [("", "", 1), ("", ",restart=on", 3), ("go) echo = resign; exit;;", "", 3)] {
        let folder = bot(cases);
        let result =
            run_in(&folder, &format!("{SMALL_MATCH} 'program:command=sh bot{settings}' random --games 3")).json();
        assert_eq!(result["players"][0]["forfeits"], 0);
        assert_eq!(read(&folder, "log").matches("arena 1").count(), starts);
    }
}

#[test]
fn the_engine_answers_every_line_and_survives_bad_ones() {
    let conversation = [
        ("\u{feff}arena 1", "="),
        ("arena 2", "? found `2`; expected version 1"),
        ("game chess", "? with its options, this engine plays `connect width=7 height=4 connect=4`"),
        ("game connect width=5 height=5 connect=4", "? with its options"),
        ("game connect width=99999 height=4 connect=4", "? "),
        ("game connect width=5 height=4 connect=3", "="),
        ("new x", "? found `x`; expected a seed"),
        ("NEW", "="),
        ("position 1212", "="),
        ("position 9", "? "),
        ("play 6", "? "),
        ("legal 1 2 3 4 5", "="),
        ("dance", "? found `dance`; expected arena, game"),
        ("go soon", "? `soon`"),
        ("go seat 1 time 1h", "= 1"),
        ("play 1", "="),
        ("go", "? the game is already over"),
        ("position -", "="),
        ("go clock 0ms+0ms", "= "),
        ("quit", "="),
    ];
    converse("engine connect minimax --height 4 --depth 2", &conversation);
}

#[cfg(feature = "hex")]
#[test]
fn an_option_chooses_between_a_games_own_protocol_and_this_one() {
    use crate::command::arena_with_input;

    let answer = |options: &str, input: &[u8]| arena_with_input(&format!("engine hex -s 1 {options}"), input);
    assert_eq!(answer("--protocol arena", b"go nodes 1\n").success(), "= a1\n");
    assert_eq!(answer("", "\u{feff}arena 1\n".as_bytes()).success(), "=\n");
    assert_eq!(answer("", b"genmove b\n").success(), "= a1\n\n");
    assert!(answer("--protocol own", b"arena 1\n").success().starts_with("? unknown command"));
    answer("random", b"genmove b\n").refusal("--protocol arena");
}
