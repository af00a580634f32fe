//! A game that is not shipped gets the command line, certificates included, from its rules and notation.

use std::ops::ControlFlow;

use arena::{Arena, Error};
use search_core::{ArrayVec, Identity, Notation, Player, Rules};

/// Players add 1, 2 or 3 to a total, and whoever makes 10 wins.
#[derive(Clone, Default)]
struct RaceToTen;

impl Rules for RaceToTen {
    type State = (u8, Player);
    type Move = u8;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> Self::State {
        (0, Player::FIRST)
    }

    fn turn(&self, &(total, mover): &Self::State) -> Option<Player> {
        (total < 10).then_some(mover)
    }

    fn each_move(&self, &(total, _): &Self::State, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        (1..=3.min(10 - total)).try_for_each(visit)
    }

    fn play(&self, (total, mover): &mut Self::State, added: u8) {
        (*total, *mover) = (*total + added, mover.opponent());
    }

    fn payoff(&self, &(_, mover): &Self::State, who: Player) -> i32 {
        if who == mover { -1 } else { 1 }
    }
}

impl Notation for RaceToTen {
    fn identity(&self) -> Identity {
        Identity::new("race")
    }

    fn move_text(&self, added: u8) -> String {
        format!("+{added}")
    }

    fn diagram(&self, (total, _): &Self::State) -> String {
        format!("<{total}>")
    }
}

fn run(arguments: &[&str]) -> Result<String, Error> {
    let mut out = Vec::new();
    Arena::new("race").rules::<RaceToTen>().run_with(arguments, &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn it_is_counted_solved_and_shown() {
    assert_eq!(run(&["perft", "race", "--depth", "3"]).unwrap(), "27\n");
    assert_eq!(run(&["solve", "race"]).unwrap(), "win\t5\t+2\n");
    assert_eq!(run(&["solve", "--position", "+3 +3 +3"]).unwrap(), "win\t1\t+1\n");
    assert_eq!(run(&["best", "race", "--position", "+3 +3 +1", "--nodes", "1000"]).unwrap(), "+3\n");
    assert_eq!(run(&["show", "race", "--position", "+1"]).unwrap(), "<1>\nplayer 2 to move\n");
    assert!(
        run(&["show", "race", "--svg", "-", "--position", "+4"])
            .is_err_and(|error| error.to_string().contains("expected one of +1 +2 +3"))
    );
}

#[test]
fn its_certificates_are_written_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("race.proof").display().to_string();
    run(&["solve", "race", "--position", "+2", "--certificate", &file]).unwrap();
    assert!(run(&["check", "race", &file]).unwrap().contains("player 1 can force a win"));
    assert!(matches!(run(&["check", "race", &file, "--position", "+1"]), Err(Error::False(_))));
}

#[test]
fn its_diagram_stays_text_in_a_picture() {
    assert!(run(&["show", "race", "--svg"]).unwrap().contains("&lt;0&gt;"));
}

#[test]
fn it_has_its_own_help_version_and_completions() {
    let arena = Arena::new("my-race").about("Race to ten").version("2.0").rules::<RaceToTen>();
    crate::help::assert_examples_parse(&arena);
    let print = |arguments: &[&str]| {
        let mut out = Vec::new();
        arena.run_with(arguments, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    };
    assert!(print(&[]).starts_with("Race to ten\n"));
    assert_eq!(print(&["--version"]), "my-race 2.0\n");
    let script = print(&["completions", "fish"]);
    assert!(script.contains("complete -c my-race") && script.contains("-l certificate") && !script.contains("halite"));
}

#[test]
fn its_saved_games_are_read_back_though_it_writes_no_positions() {
    let folder = tempfile::tempdir().unwrap();
    let [save, game, proof] =
        ["", "game-0001.json", "proof"].map(|name| folder.path().join(name).display().to_string());
    run(&["match", "race", "random", "--games", "1", "-p", "+2", "--random-plies", "0", "--save", &save]).unwrap();
    assert!(run(&["show", "race", "--record", &game]).unwrap().starts_with("<10>\n"));
    assert_eq!(run(&["show", "race", "--record", &game, "--step", "0"]).unwrap(), "<2>\nplayer 2 to move\n");
    run(&["solve", "race", "--record", &game, "--step", "1", "--certificate", &proof]).unwrap();
    assert!(run(&["check", "race", &proof]).unwrap().contains("position +2 +"));
}

#[cfg(unix)]
#[test]
fn a_program_is_told_its_positions_as_moves() {
    // It adds up what it is told, and plays to reach 10.
    let script = "while read c a; do case $c in position) t=0;; play) t=$((t $a));; esac; echo = +$((10 - t)); done";
    let program = format!("program:command=sh -c '{script}'");
    assert_eq!(run(&["best", &program, "--position", "+3,+3,+2"]).unwrap(), "+2\n");
    assert!(run(&["play", &program, &program, "--position", "+3,+3,+1"]).unwrap().contains("player 2 plays +3"));
    let result = run(&["match", &program, "--position", "+3,+3", "--random-plies=1", "--games=4", "--json"]).unwrap();
    assert_eq!(result.matches(r#""forfeits":0"#).count(), 2, "{result}");
}
