//! `oracle halite`.

use search_core::Player;
use search_core_halite::kaggle::Replay;
use search_core_halite::oracle::{Forecaster, payback};
use serde_json::{Value, json};

use super::Folder;

impl Folder {
    fn ask(&self, question: &str) -> Value {
        serde_json::from_str(&self.run(&format!("oracle halite {question} --json")).unwrap()).unwrap()
    }
}

#[test]
fn moves_and_payback_are_those_of_the_library_having_watched_the_game() {
    let folder = Folder::with_game();
    let replay = Replay::from_json(&folder.read("game-0001.json")).unwrap();
    let (rules, state, mut forecaster) = (replay.game(), &replay.states()[40], Forecaster::new());
    replay.states()[..=40].iter().for_each(|seen| forecaster.observe(rules, seen));

    let answer = folder.ask("moves --record @game-0001.json --step 40 --seat B --rounds 4");
    let lines = forecaster.odds().iter().zip(forecaster.likely_moves(rules, state, 4));
    let rivals: Vec<_> = lines.filter(|(odds, _)| odds.ship().owner != Player::SECOND).collect();
    assert!(rivals.len() > 3 && rivals.len() == answer["ships"].as_array().unwrap().len());
    for (ship, (odds, (id, orders))) in answer["ships"].as_array().unwrap().iter().zip(rivals) {
        assert_eq!(ship["ship"], id.to_string());
        assert_eq!(ship["orders"], orders.iter().map(|order| order.word()).collect::<Value>());
        assert!((ship["chances"][orders[0].word()].as_f64().unwrap() - odds.chance(orders[0])).abs() < 1e-4);
        assert_eq!(ship["played"][0], replay.rounds()[40][odds.ship().owner.index()].order(id).word());
    }

    let answer = folder.ask("payback --record @game-0001.json --step 40 --seat B");
    let ([player], forecast) = (&answer["players"].as_array().unwrap()[..], payback(rules, state, Player::SECOND))
    else {
        panic!("expected one player: {answer}")
    };
    assert!((player["earnings"].as_f64().unwrap() - forecast.earnings).abs() < 0.1 && player["player"] == "B");
    assert!((player["chance"].as_f64().unwrap() - forecast.chance).abs() < 1e-4);
    assert_eq!(folder.ask("payback")["players"][3]["repays"], true);
    assert_eq!(folder.ask("payback --record @game-0001.json --step 118")["players"][0]["repays"], false);
}

#[test]
fn a_harvest_goes_to_the_halite_and_home_if_asked() {
    let folder = Folder::with_script();
    let ask = |options| folder.ask(&format!("harvest --record @scripted.json --step 0 {options}"));
    let route = ask("--ship 0-9 --rounds 3");
    assert_eq!((&route["orders"], &route["cells"]), (&json!(["SOUTH", "STAY", "STAY"]), &json!([79, 79, 79])));
    assert!((route["mining"].as_f64().unwrap() - (75.0 + 56.25)).abs() < 4.0, "{route}");
    let home = ask("--ship 3,3 --rounds 5 --home");
    assert_eq!([&home["ship"], &home["mining"], &home["cells"][4]], [&json!("0-2"), &json!(100.0), &json!(10)]);
    assert_eq!(
        folder.ask("harvest --record @scripted.json --step 57 --ship 0-2")["orders"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn each_weight_changes_the_route_its_own_way() {
    let folder = Folder::with_script();
    let ask = |weights| folder.ask(&format!("route --record @scripted.json --step 0 --ship 0-2 --rounds 6 {weights}"));
    let part = |route: &Value, name| route[name].as_f64().unwrap();
    let mixes = ["--hazard 0", "--mining 0 --hazard 0 --control 1", "--mining 0"].map(ask);
    for other in &mixes {
        assert!(
            part(&mixes[0], "mining") >= part(other, "mining") && part(&mixes[1], "control") >= part(other, "control")
        );
        assert!(part(&mixes[2], "hazard") <= part(other, "hazard"));
    }
    assert!(
        part(&mixes[0], "mining") > part(&mixes[2], "mining") && part(&mixes[0], "hazard") > part(&mixes[2], "hazard"),
        "{mixes:?}"
    );
    assert!(part(&mixes[1], "control") > part(&mixes[2], "control") && mixes[1]["exact"] == true);

    let mix = ask("--mining 2 --control 0.5 --hazard 3 --to 3,2");
    let sum = 2.0 * part(&mix, "mining") + 0.5 * part(&mix, "control") - 3.0 * part(&mix, "hazard");
    assert!((part(&mix, "score") - sum).abs() < 0.1 && mix["cells"][5] == 21, "{mix}");
}

#[test]
fn every_answer_is_drawn_in_80_columns_and_as_a_picture() {
    let folder = Folder::with_script();
    for (question, routes) in [
        ("moves --seat A --record @scripted.json --step 0", 9),
        ("payback", 0),
        ("harvest --ship 0-1", 1),
        ("route --ship 0-1", 1),
    ] {
        let text = folder.run(&format!("oracle halite {question} --color never")).unwrap();
        assert!(text.contains("shipyard") && text.lines().all(|line| line.len() <= 80), "{text}");
        let picture = folder.run(&format!("oracle halite {question} --svg")).unwrap();
        assert_eq!(picture.matches("class=\"route\"").count(), routes, "{question}");
    }
    let alone = folder.run("oracle halite moves --record @pooled.json --step 0 --seat A").unwrap();
    assert!(alone.ends_with("There are no such ships.\n"), "{alone}");
    let text = folder.run("oracle halite harvest --record @scripted.json --step 0 --ship 0-9 --rounds 3 --color never");
    assert!(text.as_ref().unwrap().contains(" vd70 ") && text.as_ref().unwrap().contains(" =300 "), "{text:?}");
}

#[test]
fn a_bad_question_is_named_with_what_was_expected() {
    let folder = Folder::with_script();
    for (question, found, expected) in [
        ("harvest --step 3 --ship 9-9", "--ship: there is no ship `9-9` at step 3", "its id: 0-2, 0-3"),
        ("moves --step 12 --ship 0-7", "ship 0-7 is afloat from step 0 to 9, not at step 12", "X,Y"),
        ("route --step 3 --ship 8,8", "no ship is on 8,8", "its id"),
        ("route --step 3 --ship 0-1", "0-1 is a shipyard", "its id"),
        ("payback --step 60", "--step: the replay has no step 60", "from 0 to 59"),
        ("payback --step -1", "'-1' for '--step", "a step of the replay"),
        ("payback", "--step: the game is over at step 59", "an earlier step"),
        ("payback --step 25 --seat D", "--seat: no player D is in the game at step 25", "A, B, C"),
        ("moves --step 3 --rounds 0", "'0' for '--rounds", "from 1 to 50"),
        ("route --step 3 --ship 0-2 --mining lots", "'lots' for '--mining", "a number from 0"),
        ("route --step 3 --ship 0-2 --control NaN", "'NaN' for '--control", "a number from 0"),
        ("route --step 3 --ship 0-2 --hazard -inf", "'-inf' for '--hazard", "a number from 0"),
        ("route --step 3 --ship 0-2 --to 9,9", "--to: found `9,9`", "X,Y below 9"),
        ("route --step 3 --ship 0-2 --to 7,6", "--to: every route", "a rival's shipyard"),
        ("harvest --step 3 --ship 0-2 --home --rounds 3", "--home: 1,1 is 4 moves from ship 0-2", "--rounds"),
        ("harvest --step 3 --ship 0-8 --home", "--home: player B has no shipyard", "step 3"),
    ] {
        let message = folder.refusal(&format!("oracle halite {question} --record @scripted.json"));
        assert!(message.contains(found) && message.contains(expected), "{question}: {message}");
    }
}
