//! `arena path`.

use std::ffi::OsString;

use arena::{Arena, Error};

/// Runs `path GAME` on files with these contents.
fn path(game: &str, contents: &[&str], options: &[&str]) -> Result<String, Error> {
    let folder = tempfile::tempdir().unwrap();
    let mut words: Vec<OsString> = vec!["path".into(), game.into()];
    for (name, text) in ["first", "second"].into_iter().zip(contents) {
        std::fs::write(folder.path().join(name), text).unwrap();
        words.push(folder.path().join(name).into());
    }
    let mut out = Vec::new();
    Arena::bundled().run_with(words.into_iter().chain(options.iter().map(OsString::from)), &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

#[cfg(feature = "freckers")]
#[test]
fn one_frog_prints_the_course_format() {
    let board = "r,,,,,,,\nb,,,,,,,\n,b,*,,,,,\n,,b,,,,,\n,,*,,,,,\n,*,,,,,,\n,b,,,,,,\n,*,,,,,,\n";
    let route = "$SOLUTION MOVE(0-0, [[↓], [→], [↓]])\n$SOLUTION MOVE(4-2, [[↙]])\n$SOLUTION MOVE(5-1, [[↓]])\n";
    assert_eq!(path("freckers", &[board], &[]).unwrap(), route);
    assert_eq!(path("freckers", &[board], &["--pads-only"]).unwrap(), "$SOLUTION NOT_FOUND\n");
    assert!(path("freckers", &[board], &["--json"]).unwrap().contains("\"length\":3"));
    let error = path("freckers", &[&board.replace('*', "o")], &[]).unwrap_err();
    assert!(matches!(error, Error::Input(text) if text.contains("first, line 3, column 3: found `o`")));
}

#[cfg(feature = "grid")]
#[test]
fn a_scenario_gets_a_line_a_problem() {
    let map = "type octile\nheight 2\nwidth 5\nmap\n...@.\n...@.\n";
    let scenario = "version 1\n".to_owned() + &"0 first 5 2 0 0 2 1 2.41421\n0 first 5 2 0 0 4 0 0\n".repeat(20);
    let grid = |options| path("grid", &[map, &scenario], options);
    for options in [&["--check"][..], &["--landmarks", "0"], &["--memory", "300B"]] {
        assert_eq!(grid(options).unwrap(), "2.41421356\nnone\n".repeat(20));
    }
    assert!(grid(&["--nodes", "1"]).unwrap().starts_with("unknown\n"));
    assert!(grid(&["--json"]).unwrap().contains("\"route\":[[0,0],[1,1],[2,1]]"));
    assert!(matches!(grid(&["--memory", "100B"]), Err(Error::Input(text)) if text.starts_with("--memory")));

    let wrong = path("grid", &[map, &scenario.replacen("2.41421", "2.42", 1)], &["--check"]).unwrap_err();
    assert!(matches!(wrong, Error::False(text) if text.contains("second, line 2: the length is 2.41421356, not 2.42")));
    let error = path("grid", &[&map.replace("width 5", "width 6"), &scenario], &[]).unwrap_err();
    assert!(matches!(error, Error::Input(text) if text.contains("first, line 5, column 6")));
}

#[cfg(feature = "freckers")]
#[test]
fn one_frogs_picture_follows_each_jump() {
    let board = "r,,,,,,,\nb,,,,,,,\n,b,*,,,,,\n,,b,,,,,\n,,*,,,,,\n,*,,,,,,\n,b,,,,,,\n,*,,,,,,\n";
    let svg = path("freckers", &[board], &["--svg", "-"]).unwrap();
    assert!(svg.contains("points=\"50,50 50,150 150,150 150,250\"") && svg.ends_with(">3</text>\n</svg>\n"), "{svg}");
}

#[cfg(feature = "grid")]
#[test]
fn one_route_is_measured_and_drawn() {
    let map = "type octile\nheight 2\nwidth 5\nmap\n.@..W\n....W\n";
    let grid = |options: &str| path("grid", &[map], &Vec::from_iter(options.split(' ')));
    for search in ["auto", "cells", "subgoals"] {
        assert_eq!(grid(&format!("--from 0,0 --to 3,0 --search {search}")).unwrap(), "4.41421356\n");
        assert_eq!(grid(&format!("--from 0,0 --to 4,0 --search {search}")).unwrap(), "none\n");
    }
    let svg = grid("--from 0,0 --to 3,0 --svg -").unwrap();
    for part in ["points=\"0.5,0.5 0.5,1.5 2.5,1.5 3.5,0.5\"", "\"M1 0.5h1\"", "\"M4 0.5h1M4 1.5h1\"", "M0 1.5h3"] {
        assert!(svg.contains(part), "{part} is not in {svg}");
    }
    for (options, words) in [
        ("--from 0,0 --to 5,0", "--to: 5,0 is off the map, whose cells run from 0,0 to 4,1"),
        ("--from -1,0 --to 1,1", "a column and a row counted from 0"),
        ("--from 0,0", "--to"),
        ("--svg -", "--from"),
    ] {
        assert!(matches!(grid(options), Err(Error::Input(text)) if text.contains(words)), "{options}");
    }
}

#[cfg(feature = "grid")]
#[test]
fn a_long_scenario_moves_to_subgoals_unless_nodes_are_limited() {
    let rows = (0..40).map(|y| if y == 20 { "@".repeat(39) + ".\n" } else { ".".repeat(40) + "\n" });
    let map = "type octile\nheight 40\nwidth 40\nmap\n".to_owned() + &String::from_iter(rows);
    let scenario = "0 first 40 40 0 19 0 21 80\n".repeat(300);
    let last_nodes = |options: &[&str]| {
        let output = path("grid", &[&map, &scenario], &[&["--json", "--check", "--landmarks", "0"], options].concat());
        serde_json::from_str::<serde_json::Value>(output.unwrap().lines().last().unwrap()).unwrap()["nodes"].as_u64()
    };
    assert_eq!(last_nodes(&[]), Some(3));
    assert!(last_nodes(&["--nodes", "5000"]) > Some(500) && last_nodes(&["--search", "cells"]) > Some(500));
}

#[cfg(feature = "grid")]
#[test]
fn a_map_of_many_corners_needs_a_longer_scenario_to_move_to_subgoals() {
    let map = "type octile\nheight 128\nwidth 128\nmap\n".to_owned()
        + &format!("{}\n{}\n", "..".repeat(64), ".@".repeat(64)).repeat(64);
    let stays_on_cells = |problems: usize| {
        let scenario = "0 first 128 128 0 0 126 126 252\n".repeat(problems);
        let output = |search: &str| path("grid", &[&map, &scenario], &["--json", "--search", search]).unwrap();
        output("auto") == output("cells")
    };
    assert!(stays_on_cells(15) && !stays_on_cells(40));
}
