//! What a person sees at a terminal.

#![allow(dead_code, reason = "any game may be left out")]

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::pty::{self, OpenptFlags};

/// What `arena` writes to a terminal that does not tell its width.
fn on_terminal(arguments: &str, input: &str) -> String {
    shown_on_terminal(&Vec::from_iter(arguments.split_whitespace()), input)
}

fn shown_on_terminal(arguments: &[&str], input: &str) -> String {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&screen).unwrap();
    let device =
        pty::ioctl_tiocgptpeer(&screen, OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.args(arguments).stdin(Stdio::piped()).stdout(device).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    drop(command);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    // Linux ends a terminal's output with an error.
    let mut shown = Vec::new();
    _ = File::from(screen).read_to_end(&mut shown);
    assert!(child.wait().unwrap().success(), "{arguments:?}");
    let shown = String::from_utf8(shown).unwrap().replace('\r', "");
    assert!(shown.lines().all(|line| line.chars().count() <= 80 || line.contains("Position: ")), "{shown}");
    shown
}

/// The same, with one space between words.
fn words_on_terminal(arguments: &str, input: &str) -> String {
    let closed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    on_terminal(arguments, input).lines().map(closed).collect()
}

#[cfg(feature = "connect")]
#[test]
fn results_have_headings_and_name_the_winner() {
    let shown = |verb: &str, rest: &str, input| {
        words_on_terminal(&format!("{verb} connect --width 4 --height 4 --connect 3 {rest}"), input)
    };
    assert_eq!(shown("solve", "-p 1212", ""), "Result Plies Best move\nX wins 1 1\n");
    assert_eq!(
        shown("solve", "--file -", "1212\n12124\n"),
        "Result Plies Best move Position\nX wins 1 1 1212\nO wins 1 2 12124\n"
    );
    assert_eq!(shown("best", "-p 1212", ""), "Player Best move Result\nX 1 X wins in 1\n");
    assert_eq!(shown("best", "-p 1212 --top 1", ""), "Rank Move Value for X\n1 1 X wins in 1\n");
    assert_eq!(shown("perft", "--depth 2", ""), "Depth Sequences\n2 16\n");
    assert!(shown("analyse", "-p 12124", "").contains("\n5 X 4 ?? 1 X wins in 1 O wins in 1\n"));
    let game = shown("play", "human human -p 1212", "hint\nresign\n");
    assert!(game.contains("Hint: 1 (X wins in 1 ply, proven)\n") && game.contains("X resigns.\nO wins.\n"), "{game}");
}

#[cfg(feature = "connect")]
#[test]
fn unknown_says_why_and_what_to_try() {
    let shown = on_terminal("solve connect --nodes 100", "");
    assert!(shown.contains("because the limit of 100 nodes was reached.\nTo try: raise --nodes"), "{shown}");
    assert_eq!(crate::command::arena("solve connect --nodes 100").success(), "unknown\t-\t-\n");
}

#[cfg(feature = "connect")]
#[test]
fn the_widest_connect_board_fits() {
    let shown = on_terminal("show connect --width 32 --height 4 -p 32", "");
    assert!(shown.contains(". . X |\n") && shown.contains("2 3 3 3\n") && shown.contains("9 0 1 2\n"), "{shown}");
}

#[cfg(feature = "sliding")]
#[test]
fn a_puzzles_answers_have_headings() {
    let shown = words_on_terminal("path sliding --file -", "0 1 2 3\n0 2 1 3\n");
    assert_eq!(shown, "Length Moves\n0 -\nnone the goal cannot be reached\n");
}

#[cfg(feature = "grid")]
#[test]
fn a_route_that_is_cut_short_says_why() {
    let map = "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n";
    let shown = on_terminal("path grid - --from 0,0 --to 3,0 --nodes 1", map);
    assert_eq!(shown, "Length\nunknown; the node budget ran out, so raise that limit\n");
}

#[cfg(feature = "onitama")]
#[test]
fn a_tablebases_totals_and_answers_have_headings() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("table").display().to_string();
    let totals = words_on_terminal(&format!("tablebase onitama --men 2 --distance --out {table}"), "");
    assert_eq!(totals, "Positions Wins Losses Draws Longest win\n16590 11514 5076 0 25\n");
    let position = "...../...../..R../...../.B... b horse,ox crab,elephant boar";
    let answer = shown_on_terminal(&["probe", "onitama", "--table", &table, "-p", position], "");
    assert_eq!(answer, "Result     Plies  Best move\nBlue wins  1      elephant:b1c1\n");
}

#[cfg(feature = "halite")]
#[test]
fn the_usual_halite_board_fits() {
    let shown = words_on_terminal("show halite --color never", "");
    let rows: Vec<Vec<&str>> = shown.lines().skip(1).take(21).map(|row| row.split(' ').skip(1).collect()).collect();
    assert!(rows.iter().all(|row| row.len() == 21) && (rows[5][5], rows[15][15]) == ("a", "d"), "{shown}");
    assert!(shown.contains("halite in tens"), "{shown}");
    let narrow = on_terminal("play halite", "");
    assert!(narrow.contains("halite in tens") && narrow.contains("next order: A's ship 0-1 at 5,5"), "{narrow}");
    assert!(on_terminal("play halite --size 9", "").contains("[A] shipyard"));
    assert_eq!(words_on_terminal("best halite miner", ""), "Order Unit\nCONVERT A's ship 0-1 at 5,5\n");
}
