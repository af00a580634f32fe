//! The laws, the exact values, and the command line.

use std::path::Path;

use arena::Arena;
use arena::serde_json::{self, Value};
use search_core::mcts::Tuning;
use search_core::{Budget, Expectations, Laws, Mcts, Notation, Player, Random, Rules, chance, perft};

use crate::evaluate::PigEvaluator;
use crate::rules::{Move, Pig};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn run(words: &str, last: &[&str]) -> Result<String> {
    let mut out = Vec::new();
    Arena::new("pig").game::<Pig>().run_with(words.split(' ').chain(last.iter().copied()), &mut out)?;
    Ok(String::from_utf8(out)?)
}

fn json(words: &str, last: &[&str]) -> Result<Value> {
    Ok(serde_json::from_str(&run(words, last)?)?)
}

#[test]
fn the_laws_hold() -> Result {
    let pig = Pig { goal: 30 };
    Laws::of(pig).zero_sum().notation().assert_hold();
    // A 1 leaves the other player only a roll, and five faces leave a choice of two.
    assert_eq!(perft(&pig, &pig.start(), 3), 11);
    Ok(Laws::of(pig).evaluator(PigEvaluator::default(), 4).try_random_lines(4, 40)?)
}

#[test]
fn the_first_player_has_the_edge() -> Result {
    let pig = Pig { goal: 40 };
    let exact = Expectations::new(pig, &pig.start(), 16 << 20, &Budget::unlimited())?;
    let value = exact.value(&pig.start()).ok_or("unreachable")?;
    assert_eq!(format!("{:.2}%", 50.0 + 50.0 * value.payoff()), "54.47%");
    assert!(exact.error() < 1e-13);
    assert_eq!(exact.best_move(&pig.parse_position("roll 6 roll 6")?), Some(Move::Roll));
    Ok(())
}

#[test]
fn the_whole_game_is_solved_in_the_default_memory() -> Result {
    let expected = json("solve --json", &[])?["expected"].as_f64().ok_or("no value")?;
    assert_eq!(format!("{:.2}%", 50.0 + 50.0 * expected), "53.06%");
    Ok(())
}

#[test]
fn solve_gives_expected_payoffs_and_no_proofs() -> Result {
    // Any face but 1 wins this game, so the value v is 5/6 - v/6.
    let line = run("solve --goal 2", &[])?;
    let [expected, error, best] = line.trim().split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
    assert!((expected.parse::<f64>()? - 5.0 / 7.0).abs() <= error.parse::<f64>()? + 1e-16 && best == "roll");

    let roll = json("solve --goal 2 --position roll --each-move --json", &[])?;
    assert!(roll["move"].is_null() && roll["each_move"][1]["expected"] == 1.0, "{roll}");
    assert!(roll["each_move"][0]["expected"].as_f64() < Some(-0.71));
    assert_eq!(run("solve --nodes 10", &[])?, "unknown\t-\t-\n");
    let cut_short = json("solve --goal 10 --nodes 5000 --json", &[])?;
    assert!(cut_short["stopped"] == "nodes" && cut_short["error"].as_f64() > Some(0.01), "{cut_short}");
    for option in ["--line", "--scores", "--outcome-only", "--certificate=pig.proof"] {
        assert!(run("solve --goal 2", &[option]).is_err_and(|error| error.to_string().contains("game with chance")));
    }
    Ok(())
}

#[test]
fn it_has_the_other_verbs() -> Result {
    assert_eq!(run("perft --depth 3", &[])?, "11\n");
    assert!(run("show --position roll", &[])?.ends_with("chance to move\n"));
    assert_eq!(json("show --position roll --json", &[])?["weights"], serde_json::json!([1, 1, 1, 1, 1, 1]));
    assert!(run("best --position roll", &[]).is_err_and(|error| error.to_string().contains("chance is to move")));
    let rich = "roll,6,roll,6,roll,6,roll,6,roll,6";
    for player in ["solver", "alphabeta:depth=4", "minimax:depth=4", "mcts:nodes=500"] {
        assert_eq!(run("best --goal 45 --position roll,3", &[player])?, "roll\n", "{player}");
        assert_eq!(run("best --goal 45 --position", &[rich, player])?, "hold\n", "{player}");
    }
    let played = run("play solver random --goal 20 --seed 3", &[])?;
    assert!(played.contains("player 1 plays roll.\nChance plays ") && played.contains(" wins.\n"), "{played}");
    assert_eq!(run("play solver random --goal 20 --seed 3", &[])?, played);
    assert!(run("tune --goal 20 --depth 2 --games 4", &[])?.contains("stake"));
    Ok(())
}

#[test]
fn both_searches_are_a_match_for_exact_play() -> Result {
    for player in ["alphabeta:depth=6", "mcts:nodes=500"] {
        let result = json("match --goal 25 --games 200 --memory 2MiB --json", &[player, "solver"])?;
        assert!(result["players"][0]["score"].as_f64() > Some(0.45), "{result}");
    }
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_program_is_told_every_roll() -> Result {
    let folder = tempfile::tempdir()?;
    let [bot, log, save] = ["bot", "log", "games"].map(|name| folder.path().join(name).display().to_string());
    // It logs the moves that it is told, and holds whenever it may.
    let script = r#"while read c a; do r=; case $c in play) echo $a >>"$1";; legal) m=roll; case $a in *hold*) m=hold; esac;;
        go) r=$m;; quit) exit;; esac; echo = $r; done"#;
    std::fs::write(&bot, script)?;
    let player = format!("program:command=sh '{bot}' '{log}',timeout=600s");
    let result = json("match --goal 20 --games 1 --json --save", &[&save, &player, "random"])?;
    assert_eq!(result["players"][0]["forfeits"], 0);
    let saved: Value = serde_json::from_slice(&std::fs::read(format!("{save}/game-0001.json"))?)?;
    let played: Vec<String> = serde_json::from_value(saved["moves"].clone())?;
    let told: Vec<String> = std::fs::read_to_string(log)?.lines().map(String::from).collect();
    assert!(played.starts_with(&told) && told.iter().any(|mv| mv.len() == 1), "{told:?} of {played:?}");
    Ok(())
}

/// Adding up what each move gives away is far less noisy than counting wins.
#[test]
fn learnt_playouts_bring_the_rules_alone_close_to_exact_play() -> Result {
    let (pig, budget) = (Pig { goal: 40 }, Budget::unlimited().nodes(1000));
    let exact = Expectations::new(pig, &pig.start(), 16 << 20, &Budget::unlimited())?;
    let mut search = Mcts::new(pig, 1 << 20)?;
    let mut loss = |rate, seed| {
        search.tuning_mut().playout_learning = rate;
        search.restart(seed);
        let (mut state, mut dice, mut loss) = (pig.start(), Random::new(!seed), 0.0);
        while let Some(mover) = pig.turn(&state) {
            let mv = match mover {
                Player::CHANCE => chance::random_move(&pig, &state, &mut dice),
                Player::FIRST => search.search(&state, &budget).best,
                _ => exact.best_move(&state),
            };
            let mv = mv.unwrap();
            if mover == Player::FIRST {
                loss += exact.value(&state).unwrap().payoff() - exact.value_of_move(&state, mv).unwrap().payoff();
            }
            pig.play(&mut state, mv);
        }
        loss
    };
    let rates = [Tuning::default().playout_learning, 0.0];
    let uniform_before = loss(0.0, 0);
    let losses = rates.map(|rate| (0..16).map(|seed| loss(rate, seed)).collect::<Vec<_>>());
    let [learnt, uniform] = losses.each_ref().map(|losses| 0.5 - losses.iter().sum::<f64>() / 32.0);
    assert!(learnt > 0.46 && uniform < 0.45, "scores of {learnt} and {uniform}");
    assert_eq!(losses[1][0], uniform_before, "a restart must forget what was learnt");
    Ok(())
}

/// The faces that each turn of a saved game rolled.
fn faces_by_turn(path: &Path) -> Result<Vec<Vec<String>>> {
    let saved: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let moves: Vec<String> = serde_json::from_value(saved["moves"].clone())?;
    let faces = |turn: &[String]| turn.iter().filter(|mv| mv.len() == 1).cloned().collect();
    Ok(moves.split_inclusive(|mv| mv == "hold" || mv == "1").map(faces).collect())
}

#[test]
fn both_games_of_a_pair_give_each_turn_the_same_dice() -> Result {
    let folder = tempfile::tempdir()?;
    let save = folder.path().display().to_string();
    for plies in ["0", "3"] {
        let save = format!("{save}/{plies}");
        let play = || run("match random solver --goal 30 --games 20 --json --random-plies", &[plies, "--save", &save]);
        let played: Value = serde_json::from_str(&play()?)?;
        let games: Vec<_> = (1..=20)
            .map(|game| faces_by_turn(format!("{save}/game-{game:04}.json").as_ref()))
            .collect::<Result<_>>()?;
        for pair in games.chunks(2) {
            assert!(pair[0].iter().zip(&pair[1]).all(|(one, other)| one.starts_with(other) || other.starts_with(one)));
        }
        assert!(games.chunks(2).any(|pair| pair[0] != pair[1]) && games[0] != games[2]);
        let resumed: Value = serde_json::from_str(&play()?)?;
        assert_eq!(resumed["players"][0]["wins"], played["players"][0]["wins"]);
    }
    Ok(())
}
