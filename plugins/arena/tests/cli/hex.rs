//! Hex through the built program: its verbs, GTP over a real pipe, and outside engines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command};

use crate::command::{Run, arena, arena_with_input, spawn};
use serde_json::json;

/// A conversation in which each reply is awaited before the next command is sent.
struct Gtp {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Gtp {
    fn start(options: &str) -> Self {
        let mut child = spawn(&format!("engine hex --memory 8MiB {options}"));
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn ask(&mut self, command: impl AsRef<[u8]>) -> String {
        self.child.stdin.as_mut().unwrap().write_all(&[command.as_ref(), b"\n"].concat()).unwrap();
        let mut reply = String::new();
        while !reply.ends_with("\n\n") {
            assert_ne!(self.replies.read_line(&mut reply).unwrap(), 0, "the engine ended");
        }
        reply.trim_end().into()
    }

    #[track_caller]
    fn expect(&mut self, exchanges: &[(&str, &str)]) {
        for (command, reply) in exchanges {
            assert_eq!(self.ask(command), *reply, "{command}");
        }
    }

    fn stones(&mut self) -> String {
        let board = self.ask("showboard");
        let rows = board.lines().filter(|line| line.contains(['.', 'X', 'O', '#']) && !line.contains('('));
        rows.map(|row| row.replace(|mark| !".XO#".contains(mark), "")).collect::<Vec<_>>().join("/")
    }
}

impl Drop for Gtp {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

/// For arguments that hold spaces.
fn run(arguments: &[&str]) -> Run {
    let ended = Command::new(env!("CARGO_BIN_EXE_arena")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: ended.status.code().unwrap(), output: text(ended.stdout), errors: text(ended.stderr) }
}

#[test]
fn a_session_as_hexgui_holds_it() {
    let mut gtp = Gtp::start("--nodes 200");
    gtp.expect(&[("name", "= search-core"), ("7 protocol_version # why not", "=7 2"), ("boardsize 3 3", "=")]);
    gtp.expect(&[("\r\n# a comment\n\tplay\tBLACK B1\r", "="), ("known_command undo", "= true")]);
    // After a swap it clears the board and replays the stones out of turn.
    gtp.expect(&[("clear_board", "="), ("play white a2", "="), ("play white b2", "="), ("genmove white", "= c1")]);
    gtp.expect(&[
        ("final_score", "= W+"),
        ("genmove black", "= resign"),
        ("undo", "="),
        ("final_score", "= cannot score"),
    ]);
    assert_eq!(gtp.stones(), ".../OO./...");
    gtp.expect(&[("mustplay b", "="), ("group-get b2", "= a2 b2"), ("dfpn-solve-state b", "= white")]);
    for line in gtp.ask("hexgui-analyze_commands")[2..].lines() {
        let [_, _, command] = line.split('/').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let reply = gtp.ask(command.replace("%m", "black").replace("%c", "white").replace("%p", "a2"));
        assert!(reply.starts_with('='), "{command}: {reply}");
    }
    gtp.expect(&[
        ("boardsize 4 2", "="),
        ("play b d2", "="),
        ("all_legal_moves", "= a1 b1 c1 d1 a2 b2 c2"),
        ("quit", "="),
    ]);
}

#[test]
fn a_game_as_benzenes_scripts_play_it() {
    let mut gtp = Gtp::start("--nodes 2000");
    gtp.expect(&[("boardsize 5 5", "="), ("param_game allow_swap 1", "="), ("play b c3", "=")]);
    // The scripts mean a swap of sides, and go on with White.
    gtp.expect(&[("genmove w", "= swap-pieces")]);
    let turns = ["w", "b"].into_iter().cycle();
    let resigner = turns.take(26).find(|colour| gtp.ask(format!("genmove {colour}")) == "= resign");
    assert_eq!(resigner, Some("w"));
    gtp.expect(&[("play w resign", "="), ("final_score", "= B+"), ("time_left", "= Black: 0.000, White: 0.000")]);
}

#[test]
fn a_question_after_a_swap_is_about_the_board_as_it_stands() {
    let mut gtp = Gtp::start("-s 4 --swap --nodes 50");
    gtp.expect(&[("play b b3", "="), ("play w swap-pieces", "=")]);
    let empty = "= a1 b1 c1 d1 a2 b2 d2 a3 b3 c3 d3 a4 b4 c4 d4";
    for colour in ["w", "b", ""] {
        gtp.expect(&[
            (&format!("all_legal_moves {colour}"), empty),
            (&format!("dfpn-solve-state {colour}"), "= white"),
        ]);
    }
    assert_ne!(gtp.ask("reg_genmove w"), "= c2");
    assert_eq!(gtp.stones(), "..../..O./..../....");
    assert!(gtp.ask("all_legal_moves green").contains("not a colour"));
}

#[test]
fn an_interrupt_stops_the_search_before_it_and_no_later_one() {
    let mut gtp = Gtp::start("-s 11 --nodes 1000000M");
    gtp.expect(&[("known_command gogui-interrupt", "= true"), ("param_player solve_time 0", "=")]);
    gtp.expect(&[("dfpn-solve-state\n# interrupt", "= unknown")]);
    assert!(gtp.ask("genmove b\n# interrupt").starts_with("= "));
    assert_eq!(gtp.stones().matches('X').count(), 1);
    gtp.expect(&[("# interrupt\nboardsize 5", "="), ("play b a1", "="), ("dfpn-solve-state", "= white")]);
}

#[test]
fn the_clock_limits_a_search_that_nothing_else_would() {
    let mut gtp = Gtp::start("-s 19 --nodes 1000000M");
    gtp.expect(&[("time_settings 600 0 0", "="), ("time_left b", "= 600.000"), ("time_left black 3 0", "=")]);
    assert!(gtp.ask("genmove b").starts_with("= "));
    assert!(gtp.ask("time_left b")[2..].parse::<f64>().unwrap() < 3.0);
    for setting in ["time_left w -3", "time_settings 0 0.05 1", "param_game game_time 1"] {
        gtp.expect(&[(setting, "=")]);
        assert!(gtp.ask("genmove w").starts_with("= "), "{setting}");
    }
}

#[test]
fn a_bad_command_is_refused_and_changes_nothing() {
    let mut gtp = Gtp::start("-s 3");
    gtp.expect(&[("undo", "? cannot undo"), ("play b b2", "="), ("12 dance", "?12 unknown command")]);
    let long = "x".repeat(200_000);
    let faults = [
        ("play w b2", "illegal move: b2 is occupied"),
        ("play w d1", "off the board"),
        ("play green a1", "not a colour"),
        ("play w", "expected play COLOUR MOVE"),
        ("play b swap-pieces", "only possible once"),
        ("play-game a1 a1", "move 2"),
        ("boardsize 20", "unacceptable size"),
        ("time_settings 1e99 NaN 1", "seconds"),
        ("time_left b 5 -1", "whole number"),
        ("param_player max_games many", "expected"),
        ("loadsgf no such file.sgf", "no such file.sgf"),
        ("loadsgf -", "name of a file"),
        ("99", "expected a command"),
        (&long, "longer than"),
    ];
    for (command, cause) in faults {
        let reply = gtp.ask(command);
        assert!(reply.starts_with('?') && reply.contains(cause), "{reply}");
    }
    assert!(gtp.ask(b"play w \xff\xfe\0").starts_with('?'));
    assert_eq!(gtp.stones(), ".../.X./...");
}

#[test]
fn records_go_from_one_command_to_another() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a game.sgf");
    let file = file.to_str().unwrap();
    for dialect in ["hexgui", "little-golem"] {
        run(&["export", "hex", "-s3", "--swap", "-p", "b1 swap c3", "--dialect", dialect, "--out", file]).success();
        let shown = run(&["show", "hex", "--record", file, "--json"]).json();
        assert_eq!([&shown["size"], &shown["black"], &shown["white"]], [&json!(3), &json!(["c3"]), &json!(["a2"])]);
        assert_eq!(shown["moves_to_win"], json!({ "black": 2, "white": 2 }));
    }
    run(&["export", "hex", "--record", file, "--dialect", "old-hexgui"]).refusal("--dialect");
    run(&["show", "hex", "--record", file, "-s", "4"]).refusal("the record is of 3x3");
    let mut gtp = Gtp::start("");
    gtp.expect(&[(&format!("loadsgf {file} 2"), "="), ("play w a1", "="), (&format!("savesgf {file}"), "=")]);
    gtp.expect(&[("boardsize 9", "="), (&format!("loadsgf {file}"), "=")]);
    assert_eq!(gtp.stones(), "OX./.../...");
    // The file had a swap, and so the swap rule, until that is turned off.
    assert!(std::fs::read_to_string(file).unwrap().contains("RU[swap]"));
    gtp.expect(&[("param_game allow_swap 0", "="), (&format!("savesgf {file}"), "=")]);
    assert!(!std::fs::read_to_string(file).unwrap().contains("RU[swap]"));

    let utf16: Vec<u8> = "\u{feff}(;SZ[2];B[b1])".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(arena_with_input("show hex --record - --json", &utf16).json()["black"], json!(["b1"]));
    arena_with_input("show hex --record -", b"(;SZ[2]\n;B[c1])").refusal("standard input, line 2, column 4: c1 is off");
}

#[test]
fn two_humans_play_through_their_mistakes() {
    let output = arena_with_input("play hex -s 2 human human", b"a1\na1\nz9\nwhat\n1 2\n2,1\n").success();
    for said in
        ["a1 is occupied. Try again", "off the board", "is not a cell", "marked #", "Black wins", "Moves: a1, b1, a2"]
    {
        assert!(output.contains(said), "{said}: {output}");
    }
    for input in ["c5\n:q\n", "c5\n"] {
        assert!(arena_with_input("play hex --nodes 50", input.as_bytes()).success().contains("Moves: c5, "));
    }
}

#[test]
fn the_standard_verbs_work() {
    assert_eq!(arena("perft hex -s 3 --depth 6").success(), "54720\n");
    assert_eq!(arena("perft hex --swap --depth 2").success(), format!("{}\n", 196 * 196));
    assert!(arena("solve hex -s 5 -p a1").success().starts_with("win\t-\t"));
    assert!(arena("solve hex -s 12x3").success().starts_with("win"));
    assert!(arena("solve hex -s 19x8 --nodes 3").success().starts_with(['u', 'w']));
    assert_eq!(arena("best hex -s 3 -p b1,a1,b3,a3 --nodes 0").success(), "b2\n");
    let threaded = || arena("best hex -s 9 --nodes 3000 --threads 2 --seed 5 --json").json();
    assert_eq!(threaded()["line"], threaded()["line"]);
    let picture = arena("show hex -s 3x2 -p b1,a1,b2 --svg").success();
    assert_eq!(["<polygon", "<circle", "\"chain\""].map(|part| picture.matches(part).count()), [6, 3, 1]);
    arena("show hex -s 20").refusal("1 to 19");
    arena("show hex -s 5x4 --swap").refusal("square board");
    arena("match hex mcts:exploration=-1 random").refusal("expected a number from 0");
}

#[test]
fn a_match_seats_an_outside_engine_and_saves_sgf() {
    let folder = tempfile::tempdir().unwrap();
    let gtp_player = format!(
        "gtp:command='{}' engine hex --memory 4MiB,setup=param_player max_games 300",
        env!("CARGO_BIN_EXE_arena")
    );
    let arguments = ["match", "hex", "-s5", "--swap", &gtp_player, "random", "--games=6", "--time=60s", "--save"];
    run(&[&arguments[..], &[folder.path().to_str().unwrap()]].concat()).success();
    let mut won = 0;
    for file in std::fs::read_dir(folder.path()).unwrap() {
        let record = search_core_hex::Record::from_sgf(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let winner = record.position(false).winner().unwrap();
        won += usize::from(record.players[winner.index()].as_ref() == Some(&gtp_player));
    }
    assert_eq!(won, 6);
}

#[cfg(unix)]
#[test]
fn a_faulty_outside_engine_forfeits() {
    let against = |script: &str| {
        // Only an engine that never answers has a timeout that can pass.
        let timeout = if script.contains("sleep") { "10ms" } else { "600s" };
        run(&[
            "match",
            "hex",
            "-s3",
            &format!("gtp:command=sh -c '{script}',timeout={timeout}"),
            "random",
            "--games=2",
            "--json",
        ])
    };
    let answering = |mv: &str| {
        against(&format!(
            "while read c a; do case $c in genmove) echo {mv};; quit) exit;; *) echo =;; esac; echo; done"
        ))
    };
    for (run, cause) in [
        (against("exit 3"), "`sh` ended without answering `boardsize 3` (exit status: 3)"),
        (against("echo no board >&2"), "its last words were `no board`"),
        (against("exec sleep 60"), "past its timeout"),
        (against("while read c; do echo \\? no; echo; done"), "refused `boardsize 3 3`"),
        (answering("= banana"), "`banana` is not a cell"),
        (answering("= z9"), "answered `genmove"),
        (answering("= swap-pieces"), "answered `genmove"),
        (answering("\\? no"), "refused `genmove"),
    ] {
        assert_eq!(run.errors.matches(cause).count(), 2, "{}", run.errors);
        assert_eq!(run.json()["players"][0]["forfeits"], 2);
    }
    assert_eq!(answering("= resign").json()["players"][0]["losses"], 2);
    against("while read c; do [ \"$c\" = protocol_version ] && echo = 2 || echo \\? no; echo; done")
        .refusal("refused `boardsize 3 3`");
    arena("match hex gtp random").refusal("needs the program");
    arena("match hex gtp:command=/no/such/program random").refusal("cannot run");
}

#[test]
fn a_position_too_large_for_a_strategy_is_certified_by_virtual_connections() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let file = path.display();
    for (game, outcome, winner) in
        [("-s 6 -p a1", "win", "White"), ("-s 6x5 -p c3", "loss", "Black"), ("-s 5 --swap -p c3,swap", "loss", "White")]
    {
        let answer = arena(&format!("solve hex {game} --certificate {file}")).success();
        assert_eq!(answer, arena(&format!("solve hex {game}")).success());
        let report = arena(&format!("check hex {file} {game} --json")).json();
        assert_eq!((&report["outcome"], &report["claims"][0]["player"]), (&json!(outcome), &json!(winner)));
        assert!(report["facts"].is_u64() && report["trusts"].as_str().unwrap().contains("never hurts"), "{report}");
    }
    for other in ["-s 6", "-p a1"] {
        assert_eq!(arena(&format!("check hex {file} {other}")).status, 1);
    }
    let bytes = std::fs::read(&path).unwrap();
    arena_with_input("check hex -", &bytes[..bytes.len() - 9]).refusal("is cut short");
    arena_with_input("check hex -", &[&bytes[..], b"x"].concat()).refusal("left over");
    arena(&format!("check hex {file} --memory 10")).refusal("--memory");

    let forged = search_core_hex::ConnectionProof::from_bytes(&bytes).unwrap().rotated("c3 a1").unwrap();
    assert_eq!(arena_with_input("check hex -", forged.as_bytes()).status, 1);
    assert_eq!(arena(&format!("solve hex -s 6 --certificate {file} --certificate-memory 1000")).status, 2);
    assert_eq!(std::fs::read(&path).unwrap(), bytes);

    arena(&format!("solve hex -s 4 --certificate {file}")).success();
    assert!(arena(&format!("check hex {file}")).success().ends_with("positions checked\n"));
}
