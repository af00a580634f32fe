//! Opening books as a user makes and uses them, and the play of an engine that is lost.

use search_core::{Aim, Budget, Notation, Player, Random, Rules, Solve, Solver};
use search_core_connect::{ConnectFour, ConnectKnowledge};

use crate::command::arena;

const SMALL: &str = "connect -s 4x4 --connect 3";

#[test]
fn a_book_is_made_resumed_and_used_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("small.book").display().to_string();
    let make = |options: &str| arena(&format!("book {SMALL} --out {file} {options}"));
    let cut_short = make("--plies 2 --nodes 0");
    assert!(cut_short.errors.contains("were not solved within the limits"), "{}", cut_short.errors);
    assert!(make("--plies 2").success().starts_with("21 of 21 positions solved"));
    assert_eq!(make("--plies 2 --resume --json").json()["nodes"], 0);
    assert_eq!(make("--plies 3 --resume --nodes 0 --json").json()["positions"], 73);

    let solve = |options: &str| arena(&format!("solve {SMALL} --json {options}")).json();
    let (searched, looked_up) = (solve("--outcome-only"), solve(&format!("--outcome-only --book {file}")));
    assert!(searched["nodes"] != 0 && looked_up["nodes"] == 0 && searched["outcome"] == looked_up["outcome"]);
    assert_eq!(solve(&format!("--book {file}"))["plies"], solve("")["plies"]);
    assert_eq!(solve(&format!("--book {file} --nodes 0"))["outcome"], searched["outcome"]);

    // A book means the same however the columns are numbered.
    let best = arena(&format!("best {SMALL} random:book={file} --columns-from 0 --json")).json();
    let column = |answer: &serde_json::Value| answer["move"].as_str().unwrap().parse::<u8>().unwrap();
    assert!(best["book"] == true && column(&best) + 1 == column(&looked_up), "{best}");
}

#[test]
fn a_bad_book_or_a_bad_request_for_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("small.book").display().to_string();
    arena(&format!("book {SMALL} --plies 1 --out {file}")).success();
    arena(&format!("solve connect --book {file}")).refusal("is for connect width=4 height=4 connect=3");
    arena(&format!("solve {SMALL} --book")).refusal("--book: the game has no book of its own");
    arena(&format!("book {SMALL} -p 12121 --plies 1 --out {file}")).refusal("the game is over");

    let mut bytes = std::fs::read(&file).unwrap();
    for smaller in ["--plies 0", "--plies 1 -p 1"] {
        arena(&format!("book {SMALL} {smaller} --resume --out {file}"))
            .refusal("small.book would lose 4 of its answers");
    }
    assert_eq!(std::fs::read(&file).unwrap(), bytes);

    *bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    std::fs::write(&file, &bytes).unwrap();
    for command in
        ["solve {game} --book {file}", "best {game} engine:book={file}", "book {game} --plies 1 --resume --out {file}"]
    {
        arena(&command.replace("{game}", SMALL).replace("{file}", &file)).refusal("small.book: the book is damaged");
    }
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
}

#[test]
fn the_default_player_has_the_book_of_connect_four() {
    let best = |options: &str| arena(&format!("best connect --nodes 100 --json {options}")).json();
    let opening = best("");
    assert!(opening["move"] == "4" && opening["outcome"] == "win" && opening["book"] == true, "{opening}");
    for without in ["engine:book=off", "alphabeta", "--depth 2"] {
        assert!(best(without)["outcome"].is_null(), "{without}");
    }
    let lost = best("-p 4");
    assert!(lost["outcome"] == "loss" && lost["book"].is_null(), "{lost}");
    assert_eq!(arena("solve connect --book --outcome-only --nodes 0").success(), "win\t-\t4\n");
}

#[test]
fn a_lost_engine_blocks_a_threat() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lost.book").display().to_string();
    // Two threats side by side, and one with another above it.
    for (position, blocks) in [("44553", &["2", "6"][..]), ("......./......./......./......./.oxxx.o/ooxxx.o", &["6"])]
    {
        arena(&format!("book connect -p {position} --plies 0 --distance --memory 1MiB --out {file}")).success();
        for player in ["engine", "solver", "alphabeta", "minimax:depth=3", "mcts", &format!("engine:book={file}")] {
            let best = arena(&format!("best connect {player} -p {position} --nodes 20k --memory 1MiB --json")).json();
            assert!(best["outcome"] == "loss" && blocks.contains(&best["move"].as_str().unwrap()), "{player}: {best}");
            assert!(best["line"].is_null() || best["line"][0] == best["move"], "{player}: {best}");
        }
    }
}

/// Those of `count` positions of random play in which `best connect` gives the result away, as a solver with no book finds.
fn results_given_away(count: usize, plies: impl Fn(usize) -> usize, options: &str) -> Vec<String> {
    let (rules, mut random, budget) = (ConnectFour::default(), Random::new(19), Budget::unlimited());
    let mut solver = Solver::with_knowledge(rules, ConnectKnowledge, count << 21).unwrap();
    let mut failures = Vec::new();
    for number in 0..count {
        let mut state = rules.start();
        while state.plies() < plies(number) as u32 {
            state = rules.after(&state, *random.pick(&rules.moves(&state)).unwrap());
            state = if rules.turn(&state).is_some() { state } else { rules.start() };
        }
        let text = rules.position_text(&state).unwrap();
        let chosen = rules.parse_move(&state, &arena(&format!("best connect -p {text} {options}")).success()).unwrap();
        let kept = solver.solve_move(&state, chosen, Aim::Outcome, &budget).payoff().unwrap();
        if kept < 1 && solver.solve(&state, Aim::AtLeast(kept + 1), &budget).bounds.lower.payoff() > kept {
            failures.push(text);
        }
    }
    failures
}

#[test]
fn the_default_player_keeps_the_result_where_the_book_ends() {
    assert_eq!(results_given_away(6, |number| 7 + number, "--nodes 1M"), [""; 0]);
}

#[test]
#[ignore = "takes minutes, and needs an idle machine"]
fn at_its_default_time_it_keeps_the_result_in_500_positions() {
    assert_eq!(results_given_away(500, |number| number % 13, ""), [""; 0]);
}

/// The second player picks at random among the moves that do not lose at once.
#[test]
#[ignore = "takes a minute, and needs an idle machine"]
fn at_its_default_time_it_wins_every_game_that_it_begins() {
    let (rules, mut random) = (ConnectFour::default(), Random::new(19));
    let mut solver = Solver::with_knowledge(rules, ConnectKnowledge, 0).unwrap();
    for _ in 0..20 {
        let mut state = rules.start();
        while let Some(mover) = rules.turn(&state) {
            let (text, mut replies) = (rules.position_text(&state).unwrap(), Vec::new());
            let chosen = if mover == Player::FIRST {
                rules.parse_move(&state, &arena(&format!("best connect -p {text}")).success()).unwrap()
            } else {
                solver.hint_moves(&state, 0, &mut |hint| replies.push(hint.mv));
                *random.pick(&replies).unwrap_or(&rules.moves(&state)[0])
            };
            rules.play(&mut state, chosen);
        }
        assert_eq!(rules.payoff(&state, Player::FIRST), 1, "{state:?}");
    }
}
