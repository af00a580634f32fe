//! Signals, closed pipes and paths that cannot be written: no work is lost, and no failure is hidden.

#![cfg(all(feature = "connect", feature = "grid", feature = "halite", feature = "hex", feature = "onitama"))]

use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempDir;

/// A folder to run shell commands in, where `arena` is the built program.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The program takes the shell's place, and so its process id, in the last line of `script`.
    fn command(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &script.replace("arena ", "exec \"$0\" "), env!("CARGO_BIN_EXE_arena")]);
        command.current_dir(&self.0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn with_closed_output(&self, script: &str) -> Option<i32> {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        self.command(script).stdout(writer).output().unwrap().status.code()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Starts `script`, and waits until it has made the file `name`.
    fn start(&self, script: &str, name: &str) -> Child {
        let (mut child, started) = (self.command(script).spawn().unwrap(), Instant::now());
        while !self.has(name) {
            assert!(child.try_wait().unwrap().is_none() && started.elapsed().as_secs() < 60, "{name} was not made");
            std::thread::sleep(Duration::from_millis(5));
        }
        child
    }
}

fn stop(child: Child, signal: &str) -> Output {
    assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130), "{ended:?}");
    ended
}

const LONG_MATCH: &str = "arena match connect alphabeta:nodes=1000,memory=1MiB --games 1000000 --save games --json";

#[test]
fn sigterm_and_sighup_leave_the_standings_of_the_games_saved() {
    for signal in ["-TERM", "-HUP"] {
        let shell = Shell::new();
        // The tests themselves may have been started by `nohup`.
        let command = format!("exec env --default-signal {}", LONG_MATCH.replace("arena", "\"$0\""));
        let ended = stop(shell.start(&command, "games/game-0002.json"), signal);
        let result: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
        assert_eq!(result["games"], shell.0.path().join("games").read_dir().unwrap().count());
    }
}

#[test]
fn ignored_signals_stay_ignored_and_the_others_still_stop_it() {
    let shell = Shell::new();
    let child = shell.start(&format!("trap '' INT HUP; {LONG_MATCH}"), "games/game-0001.json");
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(!stop(child, "-TERM").stdout.is_empty());
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    // SIGHUP is the lowest bit, and SIGINT the next.
    assert_eq!(u128::from_str_radix(ignored.trim(), 16).unwrap() & 3, 3);
}

#[test]
fn a_hosts_own_handler_is_kept() {
    // Handlers belong to a process, so the test runs itself again as the host.
    if std::env::var_os("IS_HOST").is_none() {
        let mut host = Command::new(std::env::current_exe().unwrap());
        let ended = host.arg("a_hosts_own_handler_is_kept").env("IS_HOST", "1").output().unwrap();
        return assert!(String::from_utf8_lossy(&ended.stdout).contains(" 1 passed"), "{ended:?}");
    }
    let mut own = signal_hook::iterator::Signals::new([SIGINT]).unwrap();
    let monitor = arena::ProgressMonitor::new("waiting");
    signal_hook::low_level::raise(SIGINT).unwrap();
    assert_eq!(own.forever().next(), Some(SIGINT));
    std::thread::sleep(Duration::from_millis(100));
    assert!(!monitor.stop_flag().load(Ordering::SeqCst));
    signal_hook::low_level::raise(SIGTERM).unwrap();
    assert!((0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        monitor.stop_flag().load(Ordering::SeqCst)
    }));
}

#[test]
fn a_signal_ends_the_wait_for_an_outside_engine_and_the_engine_too() {
    for (verb, hangs_at) in [("best", "boardsize"), ("match", "clear_board"), ("play", "genmove")] {
        let shell = Shell::new();
        let hang = "echo $$ >id; mv id hung; exec sleep 600";
        shell.write("engine", &format!("while read c a; do case $c in {hangs_at}) {hang};; esac; echo =; echo; done"));
        stop(shell.start(&format!("arena {verb} hex 'gtp:command=sh engine,timeout=600s'"), "hung"), "-TERM");
        let engine = fs::read_to_string(shell.0.path().join("hung")).unwrap();
        assert!(!fs::exists(format!("/proc/{}", engine.trim())).unwrap(), "{verb}");
    }
}

#[test]
fn a_signal_at_a_prompt_leaves_no_program_running() {
    let shell = Shell::new();
    shell.write("bot", "echo $$ >id; for _ in 1 2 3; do read c; echo =; done; exec sleep 600");
    let (keyboard, _open) = std::io::pipe().unwrap();
    let mut command = shell.command("arena play connect human 'program:command=sh bot,timeout=600s'");
    let mut child = command.stdin(keyboard).spawn().unwrap();
    // The first line comes once the players are ready.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    stop(child, "-TERM");
    crate::command::assert_ends(&fs::read_to_string(shell.0.path().join("id")).unwrap());
}

#[test]
fn a_closed_pipe_skips_no_file() {
    let shell = Shell::new();
    shell.write("commands", "name\nplay b a1\nsavesgf game.sgf\n");
    for (command, file) in [
        ("arena tune connect --width 4 --height 4 --nodes 5 --games 2 --out weights", "weights"),
        ("arena match connect random --games 2 --save games", "games/game-0002.json"),
        ("arena tablebase onitama --men 2 --shard 0/2000 --results results", "results/2000.tsv"),
        ("arena engine hex <commands", "game.sgf"),
        ("arena solve connect --width 3 --height 3 --certificate proof", "proof"),
    ] {
        assert_eq!(shell.with_closed_output(command), Some(0), "{command}");
        assert!(shell.has(file), "{command}");
    }
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let shell = Shell::new();
    shell.write("map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    shell.write("scenario", "version 1\n0 map 2 1 0 0 1 0 1\n0 map 2 1 0 0 1 0 7\n");
    let position = "..B../...../...../...../..R.. r ox,boar horse,elephant crab";
    shell.write("last", &format!("{position}\nnonsense\n"));
    shell.write("first", &format!("nonsense\n{position}\n"));
    // It ends in its first game, and when started again refuses the board.
    shell.write(
        "engine",
        "mkdir started && exit; while read c a; do [ $c = boardsize ] && echo ? no || echo = 2; echo; done",
    );
    for (command, status) in [
        ("arena path grid map scenario --check", 1),
        ("arena tablebase onitama --men 2 --set 0 --results results", 0),
        ("arena tablebase onitama --merge results", 1),
        ("arena tablebase onitama --men 2 --out table", 0),
        ("arena probe onitama --table table --file last", 2),
        ("arena probe onitama --table table --file - <first", 2),
        ("arena match hex 'gtp:command=sh engine' random", 2),
        ("arena solve onitama --nodes 1 --file first", 2),
        ("arena solve hex -s 2 --certificate /dev/stdout", 2),
        ("arena solve hex -s 2 --certificate proof", 0),
        ("arena check hex proof --json", 0),
        ("arena check hex proof --json --position a1", 1),
        ("arena check hex proof --json --size 3", 1),
    ] {
        assert_eq!(shell.with_closed_output(command), Some(status), "{command}");
    }
}

#[test]
fn a_deep_solve_works_on_a_small_main_thread() {
    for command in ["solve halite --players 2", "best halite --players 2 solver"] {
        let ended = Shell::new().command(&format!("ulimit -s 256; arena {command} --nodes 2000")).output().unwrap();
        assert!(ended.status.success() && !ended.stdout.is_empty(), "{command}: {ended:?}");
    }
}

/// Each command would otherwise run for hours, or fail on its input.
#[test]
fn an_output_path_is_tried_before_the_work() {
    let shell = Shell::new();
    shell.write("file", "");
    for command in [
        "solve connect --width 9 --height 9 --certificate",
        "tune connect --games 1000M --out",
        "match hex --time 3600s mcts --save",
        "tablebase onitama --men 8 --kernel plain --out",
        "tablebase onitama --men 8 --kernel plain --set 0 --results",
        "show connect -p nonsense --svg",
        "export hex -p nonsense --out",
        "report halite missing --out",
        "package halite --program missing --out",
    ] {
        let ended = shell.command(&format!("arena {command} file/below")).output().unwrap();
        let errors = String::from_utf8(ended.stderr).unwrap();
        assert!(ended.status.code() == Some(2) && errors.contains("file/below"), "{command}: {errors}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_solve_whose_line_outgrows_the_memory_stays_within_it_and_says_so() {
    let script = "ulimit -d 150000; arena solve halite --players 2 --size 127 --memory 16MiB --nodes 100000";
    let ended = Shell::new().command(script).output().unwrap();
    assert!(ended.status.success() && ended.stdout.starts_with(b"unknown\t"), "{ended:?}");
    assert!(String::from_utf8_lossy(&ended.stderr).contains("give it more with --memory"), "{ended:?}");
}
