//! What `show --svg` marks in each game.

#![cfg(all(feature = "connect", feature = "freckers", feature = "hex", feature = "onitama"))]

use arena::picture::Picture;

use crate::command::arena;

fn picture(arguments: &str) -> String {
    arena(&format!("show {arguments} --svg")).success()
}

/// The text of each label and each line of the caption.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("<text").skip(1).map(|element| element.split(['>', '<']).nth(1).unwrap()).collect()
}

#[test]
fn every_game_marks_the_last_move_and_the_side_to_move() {
    for (game, mv, mover) in [
        ("connect", "4", "O"),
        ("hex -s 5", "c3", "White"),
        ("freckers", "0-1:1-1", "Blue"),
        ("freckers", "grow", "Blue"),
        ("onitama --cards ox,boar,horse,elephant,cobra", "ox:c1c2", "Blue"),
    ] {
        let (before, after) = (picture(game), picture(&format!("{game} -p {mv}")));
        assert!(texts(&after).ends_with(&[&format!("{mover} to move"), &format!("Last move: {mv}")]), "{after}");
        // Once in the caption, and on the board.
        assert!(!before.contains(Picture::LAST_MOVE) && after.matches(Picture::LAST_MOVE).count() > 1, "{game}");
    }
}

#[test]
fn connect_has_column_numbers_and_each_winning_line() {
    assert_eq!(texts(&picture("connect -s 3x4 --columns-from 0")), ["0", "1", "2", "X to move"]);
    let lines = |position: &str| picture(&format!("connect -p {position}")).matches("class=\"line\"").count();
    assert_eq!(["121212", "1212121", "1122556633774"].map(lines), [0, 1, 1]);
    assert!(picture("connect -p 1212121").contains("d=\"M30,280 30,130\""));
    assert!(texts(&picture("connect -p 4455 --top 1 --nodes 1000")).contains(&"win in 3"));
}

#[test]
fn connect_takes_its_size_in_one_option() {
    assert_eq!(arena("show connect -s 8x5").success(), arena("show connect --width 8 --height 5").success());
    arena("show connect -s 8x").refusal("such as 8x6");
    arena("show connect -s 8x5 --width 7").refusal("--size: it is 8x5");
}

#[test]
fn onitama_has_five_cards() {
    let svg = picture("onitama --cards ox,boar,horse,elephant,cobra");
    assert_eq!(["class=\"card\"", "<circle"].map(|part| svg.matches(part).count()), [5, 10]);
    assert!(["ox", "boar", "horse", "elephant", "cobra"].iter().all(|card| texts(&svg).contains(card)));
}

#[test]
fn hex_has_its_marks_when_asked() {
    let numbered = picture("hex -s 2 --swap -p b1,swap,a1 --mark numbers");
    assert_eq!(texts(&numbered)[4..6], ["2", "3"]);
    let marked = picture("hex -s 3 -p b2 --mark connection,mustplay");
    assert_eq!(marked.matches("class=\"carrier\"").count(), 4);
    assert!(marked.contains("Black's virtual connection") && marked.contains("No mustplay"), "{marked}");
    assert!(picture("hex -s 3 -p a1 --mark mustplay").contains("Mustplay: White loses elsewhere"));
    assert_eq!(texts(&picture("hex -s 3 --top 2 --nodes 1000")).iter().filter(|&&text| text == "win").count(), 2);
    arena("show hex --svg --mark arrows").refusal("numbers");
}
