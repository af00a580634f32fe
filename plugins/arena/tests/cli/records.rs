//! Games that `match --save` wrote, read back by `--record`.

#![cfg(any(feature = "connect", feature = "freckers", feature = "hex", feature = "onitama"))]

use crate::command::arena;

#[test]
fn a_saved_game_is_shown_at_any_step_without_naming_its_options() {
    let games = [
        (cfg!(feature = "connect"), "connect", "--width 5 --height 4 --connect 3", "json"),
        (cfg!(feature = "freckers"), "freckers", "--pads-only", "json"),
        (cfg!(feature = "hex"), "hex", "--size 4", "sgf"),
        (cfg!(feature = "onitama"), "onitama", "--card up:red:0,1 --cards up,eel,ox,crab,boar", "json"),
    ];
    for (_, game, options, extension) in games.into_iter().filter(|game| game.0) {
        let folder = tempfile::tempdir().unwrap();
        let file = format!("{}/game-0001.{extension}", folder.path().display());
        arena(&format!("match {game} random {options} --games 1 --save {}", folder.path().display())).success();
        let show = |more: &str| arena(&format!("show {game} --json --record {file} {more}"));
        assert!(show("").json()["payoffs"].is_array(), "{game}");
        assert_eq!(show("--step 0").json(), arena(&format!("show {game} --json {options}")).json());
        assert_eq!(show(&format!("--step 3 {options}")).json(), show("--step 3").json());
        let chosen = arena(&format!("best {game} random --record {file} --step 3 --json")).json();
        assert!(show("--step 3").json()["moves"].as_array().unwrap().contains(&chosen["move"]));
        show("--step 999").refusal("step 999; expected from 0 to");
        show("--position -").refusal("cannot be used with");
    }
}

#[cfg(feature = "connect")]
mod format {
    use crate::command::{Run, arena_with_input};

    /// As the first release wrote it. Every later one must read it.
    const VERSION_1: &str = r#"{"format_version":1,"game":"connect","parameters":"width=3 height=3 connect=3",
        "rules_version":1,"number":1,"seed":7,"players":["a","b"],"start":".../.../...","moves":["1","2","1","2","1"],
        "end":"x../xo./xo.","ending":"finished","payoffs":[1,-1]}"#;

    fn show(text: &str, options: &str) -> Run {
        arena_with_input(&format!("show connect --record - {options}"), text.as_bytes())
    }

    #[test]
    fn it_reads_with_fields_added_or_left_out() {
        let shown = show(VERSION_1, "").success();
        assert!(shown.ends_with("X wins\n"), "{shown}");
        assert_eq!(show(&VERSION_1.replace("\"number\"", "\"clocks\":[{}],\"number\""), "").success(), shown);
        let bare = r#"{"game": "connect", "moves": ["1", "2", "1", "2", "1"]}"#;
        assert_eq!(show(bare, "--width 3 --height 3 --connect 3").success(), shown);
    }

    #[test]
    fn a_file_that_does_not_fit_is_refused_at_its_fault() {
        for (old, new, fault) in [
            ("\"format_version\":1", "\"format_version\":2", "format version 2; this program reads 1"),
            ("\"rules_version\":1", "\"rules_version\":9", "(rules version 9), not of connect"),
            ("\"connect\"", "\"chess\"", "it is a game of chess"),
            ("width=3", "wide=3", "are no options of connect"),
            ("width=3", "width=0", "standard input: the width is 0"),
            ("\"2\",\"1\"]", "\"1\",\"1\"]", "standard input: move 5: column 1 is full"),
            ("\"2\",\"1\"]", "\"3\",\"1\"]", "end: the moves do not lead to"),
            ("\"moves\"", "\"plies\"", "missing field `moves`"),
        ] {
            show(&VERSION_1.replace(old, new), "").refusal(fault);
        }
        show(VERSION_1, "--width 4").refusal("not of connect width=4 height=3");
        show(&" ".repeat((4 << 20) + 1), "").refusal("larger than the limit of 4 MiB");
    }
}

#[cfg(feature = "onitama")]
#[test]
fn a_saved_game_cannot_name_a_file_to_open() {
    let game = br#"{"game": "onitama", "parameters": "deck=cards.txt", "moves": []}"#;
    crate::command::arena_with_input("show onitama --record -", game).refusal("are no options of onitama");
}

#[cfg(feature = "hex")]
#[test]
fn a_saved_game_keeps_the_swap_rule_and_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("{}/game-0001.sgf", folder.path().display());
    arena(&format!("match hex -s 3 --swap random --games 1 --save {}", folder.path().display())).success();
    let saved = std::fs::read(&file).unwrap();
    assert_eq!(arena(&format!("show hex --record {file} --step 0 --json")).json()["swap"], true);
    for (verb, output) in [("show", "--svg"), ("export", "--out"), ("solve", "--certificate")] {
        arena(&format!("{verb} hex --record {file} {output} {file}")).refusal("is also read");
    }
    assert_eq!(std::fs::read(&file).unwrap(), saved);
    arena("match hex -s 3 random --save -").refusal("no folder");
}

#[cfg(feature = "halite")]
#[test]
fn a_forfeit_at_halite_is_saved_as_a_fault() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().display();
    arena(&format!("match halite random:clock=0 random --players 2 --size 5 --games 1 --save {games}")).success();
    assert!(arena(&format!("replay halite {games}/game-0001.json")).success().starts_with("[null, "));
    let solved = arena(&format!("solve halite --record {games}/game-0001.json --json")).json();
    assert!(solved["position"].is_null(), "{solved}");
}

#[cfg(feature = "connect")]
#[test]
fn an_opening_that_may_end_in_a_score_or_a_move_is_refused() {
    let play = |openings| crate::command::arena_with_input("match connect random --games 2 --openings -", openings);
    play(b"4,4\n4453 1\n4 -1\n").success();
    play(b"4,4\n4 4\n").refusal("line 2: it may be two moves, or a move and a score");
}
