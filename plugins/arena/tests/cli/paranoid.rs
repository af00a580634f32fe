//! A game of three, with only its rules and notation, is played by alpha-beta and solved for each seat.

use std::ops::ControlFlow;

use arena::{Arena, Error};
use search_core::doctest::RaceOfThree;
use search_core::{Identity, Notation, Player, Rules};
use serde_json::Value;

/// Three players add 1, 2 or 3 to a total, and whoever makes 10 wins.
#[derive(Clone, Default)]
struct Race;

impl Rules for Race {
    type State = (u8, Player);
    type Move = u8;
    type List<T> = Vec<T>;

    fn start(&self) -> Self::State {
        RaceOfThree.start()
    }

    fn turn(&self, state: &Self::State) -> Option<Player> {
        RaceOfThree.turn(state)
    }

    fn each_move(&self, state: &Self::State, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        RaceOfThree.each_move(state, visit)
    }

    fn play(&self, state: &mut Self::State, added: u8) {
        RaceOfThree.play(state, added);
    }

    fn payoff(&self, state: &Self::State, who: Player) -> i32 {
        RaceOfThree.payoff(state, who)
    }

    fn players(&self) -> u8 {
        3
    }
}

impl Notation for Race {
    fn identity(&self) -> Identity {
        Identity::new("race")
    }

    fn move_text(&self, added: u8) -> String {
        added.to_string()
    }

    fn diagram(&self, (total, _): &Self::State) -> String {
        total.to_string()
    }
}

fn run(command: &str) -> Result<String, Error> {
    let mut out = Vec::new();
    Arena::new("race").rules::<Race>().run_with(command.split(' '), &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

fn json(command: &str) -> Value {
    serde_json::from_str(&run(&format!("{command} --json --memory 1MiB")).unwrap()).unwrap()
}

#[test]
fn alpha_beta_takes_a_win_and_calls_nothing_else_proven() {
    for player in ["alphabeta", "minimax"] {
        let won = json(&format!("best {player} --depth 9 -p 3,3,1,1"));
        assert_eq!((&won["move"], &won["outcome"]), (&"2".into(), &"win".into()));
        let open = json(&format!("best {player} --depth 12 -p 1"));
        assert_eq!((&open["outcome"], &open["at_least"]), (&Value::Null, &(-1).into()));
    }
    assert!(run("match alphabeta mcts minimax --nodes 200 --games 3 --memory 1MiB").unwrap().contains("alphabeta"));
}

#[test]
fn each_seat_is_solved_and_certified_whoever_is_to_move() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("race.proof").display().to_string();
    // From 6 the third player cannot reach 10, and must leave it to the first.
    for (seat, outcome, winner) in [(1, "win", "player 1"), (2, "loss", "the coalition"), (3, "loss", "the coalition")]
    {
        assert_eq!(json(&format!("solve --paranoid {seat} -p 3,3 --certificate {file}"))["outcome"], outcome);
        let report = run(&format!("check {file}")).unwrap();
        assert!(report.contains(&format!("race paranoid={seat} ")), "{report}");
        assert!(report.contains(&format!("{winner} can force a win")), "{report}");
        assert!(matches!(run(&format!("check {file} -p 3")), Err(Error::False(_))));
    }
    assert_eq!(run("solve --paranoid 1 -p 3,3 --each-move").unwrap(), "win\t2\t1\nwin\t2\t2\nwin\t2\t3\n");
}

#[test]
fn the_seat_must_be_given_and_exist() {
    for (command, words) in [
        ("solve", "--paranoid SEAT"),
        ("solve --paranoid 4", "--paranoid: there is no player 4 in a game of 3"),
        ("solve --paranoid 0", "1..=255"),
    ] {
        let error = run(command).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
