//! The Halite verbs.

mod oracle;
mod report;
mod scripted;

use std::io::{Read, Write};
use std::process::Command;

use arena::{Arena, Error};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::arena;

/// The start of an ELF header.
const X86_64_LINUX: &str = "\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3e\0\x01\0\0\0";

/// A folder that holds `game-0001.json`, a short game between the bot and the baselines.
struct Folder(TempDir);

impl Folder {
    fn with_game() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.run("match halite bot miner greedy random --games 1 --size 12 --steps 120 --save @").unwrap();
        folder
    }

    /// Runs a command in which `@` stands for the folder.
    fn run(&self, command: &str) -> Result<String, Error> {
        let (mut out, folder) = (Vec::new(), format!("{}/", self.0.path().display()));
        Arena::bundled().run_with(command.split(' ').map(|word| word.replace('@', &folder)), &mut out)?;
        Ok(String::from_utf8(out).unwrap())
    }

    fn refusal(&self, command: &str) -> String {
        match self.run(command) {
            Err(Error::Input(message)) => message,
            other => panic!("{command}: {other:?}"),
        }
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn game(&self) -> Value {
        serde_json::from_str(&self.read("game-0001.json")).unwrap()
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_saved_match_replays_however_it_is_stored() {
    let folder = Folder::with_game();
    let text = folder.read("game-0001.json");
    assert_eq!(folder.game()["info"]["TeamNames"], json!(["bot", "miner", "greedy", "random"]));
    folder.write("packed", gzip(text.as_bytes()));
    folder.write("wide", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for name in ["game-0001.json", "packed", "wide"] {
        let rewards: Value = serde_json::from_str(&folder.run(&format!("replay halite @{name}")).unwrap()).unwrap();
        assert_eq!(rewards, folder.game()["rewards"]);
    }
}

#[test]
fn an_altered_replay_is_false_and_a_damaged_one_is_bad_input() {
    let folder = Folder::with_game();
    let mut game = folder.game();
    game["steps"][9][0]["observation"]["halite"][3] = json!(0.5);
    folder.write("altered", game.to_string());
    assert!(matches!(folder.run("replay halite @altered"), Err(Error::False(text)) if text.contains("step 9: cell 3")));

    let packed = gzip(game.to_string().as_bytes());
    folder.write("cut", &packed[..packed.len() / 2]);
    assert!(folder.refusal("replay halite @cut").contains("cut, unpacked: "));
    folder.write("bomb", gzip(&vec![b' '; 1 << 20]).repeat(4000));
    assert!(folder.refusal("replay halite @bomb").ends_with("bomb, unpacked: it is larger than the limit of 64 MiB"));
}

#[test]
fn show_highlights_cells_in_yellow() {
    let folder = Folder::with_game();
    let show = |options| {
        folder
            .run(&format!("show halite --record @game-0001.json --step 50 --highlight 2,1 --highlight 0 {options}"))
            .unwrap()
    };
    assert_eq!(show("--color always").matches("\x1b[30;103m").count(), 2);
    let plain = show("--color never");
    assert!(
        plain.contains("step 50") && plain.lines().nth(2).unwrap().split_whitespace().nth(3).unwrap().starts_with('*')
    );
    show("--svg @board.svg");
    assert_eq!(folder.read("board.svg").matches("yellow").count(), 2);
    let fields: Value = serde_json::from_str(&show("--json")).unwrap();
    assert_eq!(fields["players"][1]["bank"].as_f64(), folder.game()["steps"][50][1]["reward"].as_f64());
}

#[test]
fn the_narrow_board_fits_80_columns_and_a_pipe_gets_the_wide_one_alone() {
    let folder = Folder::with_script();
    let narrow = folder.run("show halite --record @scripted.json --step 0 --layout narrow --highlight 8,8").unwrap();
    let row = |y: usize| narrow.lines().nth(y + 1).unwrap();
    assert_eq!((row(1), row(3)), ("  1 a0 #A a0  .  . a1  b  .  .", "  3  .  .  .  a  .  .  .  .  ."));
    assert!(row(8).ends_with("30 *.") && narrow.contains("halite in tens") && narrow.contains("D: bank 9000"));

    let usual = arena("show halite --layout narrow").success();
    assert!(usual.lines().count() > 21 && usual.lines().all(|line| line.len() <= 80), "{usual}");
    let (piped, rules) = (arena("show halite"), search_core_halite::Halite::default());
    assert_eq!(piped.output, rules.map(0).diagram(|_, cell| cell) + "\n");
    assert!(piped.errors.contains("[A] shipyard"), "{}", piped.errors);
}

#[test]
fn the_picture_marks_the_last_round_and_who_moves_or_has_won() {
    let folder = Folder::with_script();
    let picture = |step| folder.run(&format!("show halite --record @scripted.json --step {step} --svg")).unwrap();
    let last_round = |svg: &str| {
        let group = svg.split("class=\"last-round\"").nth(1)?.split("</g>").next()?;
        Some((group.matches("fill=\"black\"").count(), group.matches("class=\"loss\"").count()))
    };
    assert_eq!([0, 9, 10].map(|step| last_round(&picture(step))), [None, Some((0, 0)), Some((1, 1))]);
    assert!(picture(19).contains(">To move: A, B, C, D<") && picture(20).contains(">To move: A, B, C<"));
    assert!(picture(59).contains(">Tied for first: B, C<") && picture(59).contains("Player D: eliminated"));
}

#[test]
fn bad_options_are_named() {
    let folder = Folder::with_game();
    folder.write("marks.json", r#"[{"step": 3, "routes": [[144]]}]"#);
    for (command, expected) in [
        ("show halite --players 3", "1, 2 or 4 players"),
        ("show halite --size 1", "size is 1"),
        ("show halite --highlight 21,0", "--highlight: found `21,0`"),
        ("show halite --record @game-0001.json --step 500", "--step: the replay has no step 500"),
        ("show halite --record @game-0001.json --size 9", "cannot be used with"),
        ("match halite bot:harass=maybe", "expected on or off"),
        ("package halite nobody --out @x", "no such player"),
        ("package halite --program @marks.json --out @marks.json", "is also read"),
        ("report halite @game-0001.json --out @game-0001.json", "is also read"),
        ("report halite @game-0001.json --out @x --marks @marks.json", "mark 1: cell 144 is off the board"),
    ] {
        assert!(folder.refusal(command).contains(expected), "{}", folder.refusal(command));
    }
}

#[test]
fn best_names_the_order_of_each_unit_and_pipes_only_the_first() {
    let folder = Folder::with_game();
    let command = format!("best halite miner --record {}/game-0001.json --step 30 --seat b", folder.0.path().display());
    let (game, answer, run) = (folder.game(), arena(&format!("{command} --json")).json(), arena(&command));
    let (fleet, played) = (&game["steps"][30][0]["observation"]["players"][1], &game["steps"][31][1]["action"]);
    let orders = answer["orders"].as_array().unwrap();
    assert!(
        orders.len() > 3 && orders.len() == fleet[1].as_object().unwrap().len() + fleet[2].as_object().unwrap().len()
    );
    for (order, line) in orders.iter().zip(run.errors.lines()) {
        let (id, word) = (order["id"].as_str().unwrap(), order["move"].as_str().unwrap());
        assert_eq!(word, played[id].as_str().unwrap_or("STAY"), "{id}");
        assert_eq!(order["cell"], *if order["kind"] == "ship" { &fleet[2][id][0] } else { &fleet[1][id] });
        assert!(line.starts_with(word) && line.contains(&format!(" {id} at ")), "{line}");
    }
    assert_eq!(run.errors.lines().count(), orders.len());
    assert_eq!(run.output, format!("{}\n", orders[0]["move"].as_str().unwrap()));
    assert!(
        arena("best halite --top 2 --nodes 20 --size 5 --steps 4").errors.contains("the orders of A's ship 0-1 at ")
    );
}

#[test]
fn a_match_shows_the_halite_banked() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let command = "match halite miner greedy --players 2 --size 7 --steps 60 --games 2 --save";
    let run = arena(&format!("{command} {}", folder.0.path().display()));
    let bank = |name, seat: usize| {
        let game: Value = serde_json::from_str(&folder.read(name)).unwrap();
        game["steps"].as_array().unwrap().last().unwrap()[0]["observation"]["players"][seat][0].as_f64().unwrap()
    };
    let mean = (bank("game-0001.json", 0) + bank("game-0002.json", 1)) / 2.0;
    assert!(run.errors.contains(&format!("banked, mean per game: miner {mean:.0}, greedy ")), "{}", run.errors);
    assert!(!run.output.contains("banked"));
    let resumed: Value = serde_json::from_str(&folder.run(&format!("{command} @ --json")).unwrap()).unwrap();
    assert_eq!(resumed["players"][0]["mean_banked"], mean);
}

#[test]
fn perft_counts_orders() {
    assert_eq!(
        Folder(tempfile::tempdir().unwrap()).run("perft halite --size 2 --players 1 --depth 3").unwrap(),
        "164\n"
    );
}

#[test]
fn the_engine_answers_observations_as_the_bot_played() {
    let folder = Folder::with_game();
    let game = folder.game();
    let steps = game["steps"].as_array().unwrap();
    let call = |step: &Value| {
        format!("{}\n", json!({ "observation": step[0]["observation"], "configuration": game["configuration"] }))
    };
    folder.write("calls", steps[..steps.len() - 1].iter().map(call).collect::<String>() + "{}\n");

    let calls = std::fs::File::open(folder.0.path().join("calls")).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_arena")).args(["engine", "halite"]).stdin(calls).output().unwrap();
    let answers: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    assert!(answers.iter().eq(steps[1..].iter().map(|step| &step[0]["action"])));
    assert_eq!(output.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains(&format!("line {}: missing field `observation`", steps.len()))
    );
}

#[test]
fn a_package_holds_the_agent_with_its_weights_and_the_program() {
    let folder = Folder(tempfile::tempdir().unwrap());
    folder.write("program", X86_64_LINUX);
    folder.write("weights", "caution 150\n");
    folder.run("package halite bot:farm=off,weights=@weights --program @program --out @packed").unwrap();
    let mut archive = tar::Archive::new(GzDecoder::new(std::fs::File::open(folder.0.path().join("packed")).unwrap()));
    let members = archive.entries().unwrap().map(Result::unwrap).map(|mut member| {
        let mut text = String::new();
        member.read_to_string(&mut text).unwrap();
        (member.path().unwrap().display().to_string(), member.header().mode().unwrap(), text)
    });
    let [agent, program] = &members.collect::<Vec<_>>()[..] else { panic!("expected two members") };
    assert!(agent.0 == "main.py" && agent.2.contains("PLAYER = \"bot:farm=off,") && agent.2.contains(",caution=150,"));
    assert_eq!(program, &("arena".into(), 0o755, X86_64_LINUX.into()));
}

#[test]
fn a_program_that_kaggle_cannot_run_is_not_packed() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let changed = |at: usize, byte: u8| {
        let mut header = Vec::from(X86_64_LINUX);
        header[at] = byte;
        header
    };
    let (arm, narrow, free_bsd, object) = (changed(18, 183), changed(4, 1), changed(7, 9), changed(16, 1));
    for program in [&b""[..], b"#!/bin/sh\n", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", &arm, &narrow, &free_bsd, &object] {
        folder.write("program", program);
        let refusal = folder.refusal("package halite --program @program --out @packed");
        assert!(refusal.contains("--target x86_64-unknown-linux-musl"), "{refusal}");
        assert!(!folder.0.path().join("packed").exists());
    }
}
