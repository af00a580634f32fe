//! `report halite`: the page's data, and the page itself in a browser.

use serde_json::{Value, json};

use super::Folder;
use super::scripted::HOSTILE_NAME;

impl Folder {
    /// Writes the report of the scripted game to `scripted.html`, with a highlight and a mark at step 40.
    fn scripted_report(&self) -> String {
        self.write("marks.json", r#"[{"step": 40, "cells": [7], "routes": [[8, 0, 9]]}]"#);
        self.run("report halite @scripted.json --out @scripted.html --highlight 8,0 --marks @marks.json").unwrap();
        self.read("scripted.html")
    }
}

fn facts_of(page: &str) -> Value {
    let data = page.split("type=\"application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    serde_json::from_str::<Value>(data).unwrap()["facts"].take()
}

#[test]
fn the_report_is_self_contained_and_keeps_names_out_of_its_markup() {
    let page = Folder::with_script().scripted_report();
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("href=") && !page.contains("<link"));
}

#[test]
fn a_loss_costs_its_price_its_cargo_and_its_mining_and_banking_at_the_end_is_none() {
    let folder = Folder::with_script();
    let facts = facts_of(&folder.scripted_report());

    // A's one miner never banks, so its cargo is all that A mined.
    let replay: Value = serde_json::from_str(&folder.read("scripted.json")).unwrap();
    let ships = |step: usize| replay["steps"][step][0]["observation"]["players"][0][2].as_object().unwrap();
    let rate = ships(59)["0-2"][1].as_f64().unwrap() / (0..59).map(|step| ships(step).len()).sum::<usize>() as f64;
    let mining = |step: u32| (rate * f64::from(59 - step)).round() as u64;
    assert!(mining(10) > 0);

    let brief = |loss: &Value| ["id", "step", "fate", "price", "cargo"].map(|field| loss[field].clone());
    let losses = facts["losses"].as_array().unwrap();
    let expected = json!([
        ["0-5", 5, "merged", 500, 0],
        ["0-7", 10, "caught", 500, 120],
        ["0-10", 20, "razed", 600, 0],
        ["0-9", 20, "rammed", 500, 70],
    ]);
    assert_eq!(json!(losses[..4].iter().map(brief).collect::<Vec<_>>()), expected);
    assert_eq!([0, 1, 2].map(|index| losses[index]["mining"].as_u64().unwrap()), [mining(5), mining(10), 0]);
    assert!(losses.len() == 10 && losses[4..].iter().all(|loss| loss["fate"] == "tied" && loss["step"] == 30));

    let banked = |id| &facts["careers"].as_array().unwrap().iter().find(|career| career["id"] == id).unwrap()["banked"];
    assert_eq!([banked("0-3"), banked("0-4")], [100, 50]);
}

#[test]
fn pooling_cargo_at_the_end_is_a_loss_only_if_it_is_not_banked_by_the_next_round() {
    let facts = facts_of(&Folder::with_script().run("report halite @pooled.json --out -").unwrap());
    let each = |list: &str, field: &str| {
        facts[list].as_array().unwrap().iter().map(|item| item[field].clone()).collect::<Value>()
    };
    assert_eq!(each("losses", "id"), json!(["0-8"]));
    assert_eq!(each("careers", "banked"), json!([90, 20, 5, 70, 30, 0, 0, 0]));
}

#[test]
fn marks_given_as_x_and_y_are_told_their_index() {
    let folder = Folder::with_script();
    let refusal = |marks: &str| {
        folder.write("marks.json", marks);
        folder.refusal("report halite @scripted.json --out @x --marks @marks.json")
    };
    for field in [r#""cells": ["2,1"]"#, r#""cells": [[2, 1]]"#, r#""routes": [[0, {"x": 2, "y": 1}]]"#] {
        let message = refusal(&format!(r#"[{{"step": 1}}, {{"step": 3, {field}}}]"#));
        assert!(message.contains("mark 2: `2,1` is a cell as x,y") && message.ends_with("which is 11"), "{message}");
    }
    for (marks, expected) in [
        (r#"[{"step": 3, "cells": [(2,1)]}]"#, "cells as indices, not x,y"),
        (r#"[{"step": 3, "cells": [-1]}]"#, "mark 1: found `-1`; expected an index from 0 to 80"),
        (r#"[{"step": 60}]"#, "mark 1: the replay has no step 60; expected from 0 to 59"),
    ] {
        assert!(refusal(marks).contains(expected), "{}", refusal(marks));
    }
    assert!(folder.refusal("report halite @scripted.json --out @x --marks 2,1").contains("--highlight takes x,y"));
}

#[test]
#[ignore = "needs Chromium, on the PATH or named by CHROMIUM"]
fn the_report_works_in_a_browser() {
    let folder = Folder::with_game();
    folder.write_script();
    folder.scripted_report();
    folder.run("report halite @game-0001.json --out @played.html").unwrap();
    folder.run("report halite @pooled.json --out @pooled.html").unwrap();
    let expected =
        json!({ "name": HOSTILE_NAME, "rewards": folder.game()["rewards"] }).to_string().replace('<', "\\u003c");
    folder.write(
        "probe.html",
        format!("<body><script>const expected = {expected};\n{}</script>", include_str!("probe.js")),
    );

    assert_eq!(crate::browser::verdict(folder.0.path(), "probe.html").as_deref(), Some("passed"));
}
