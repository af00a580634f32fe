//! Playing Freckers from the command line.

use crate::command::{arena, converse};

#[test]
fn best_reports_each_depth() {
    let run = arena("best freckers --depth 5 --threads 2 --memory 1MiB --json");
    assert_eq!(run.errors.lines().filter(|line| line.starts_with("depth ") && line.contains("hit rate")).count(), 5);
    let result = run.json();
    assert_eq!((&result["depth"], &result["line"][0]), (&5.into(), &result["move"]));
}

#[test]
fn the_engine_with_nothing_optional_scores_as_minimax_on_the_array_model_does() {
    let score = |player| arena(&format!("best freckers {player} --depth 4 --position 0-1:1-1,grow --json")).json();
    let estimate = |player| score(player)["estimate"].as_i64().unwrap();
    assert_eq!(estimate("alphabeta:sound=on,deeper_cutoffs=off"), estimate("minimax"));
}

#[test]
fn the_tuned_weights_beat_the_published_ones() {
    let result =
        arena("match freckers engine engine:weights=published --nodes 1000 --games 40 --memory 64k --json").json();
    assert!(result["players"][0]["score_interval"][0].as_f64().unwrap() > 0.5, "{result}");
}

#[test]
fn the_protocol_answers_every_line_and_survives_bad_ones() {
    let ending = "BBBB**B./B..*..*./**.....*/***.***./*.******/*.*****./****R***/R*RRR**R r 78";
    let conversation = [
        ("play MOVE(0-1, [[↓]])", "="),
        ("PLAY  grow", "="),
        ("play 0-2:5-5", "? "),
        ("jump", "? `jump` is no command"),
        ("go depth", "? `depth`: expected"),
        ("position nonsense", "? "),
        ("position", "= *.RRRRR*/.R*****./......../......../......../......../********/*BBBBBB* r 2"),
        (&format!("position {ending}"), "="),
        ("go clock 10s+1s", "= MOVE(6-4, [[↘]])"),
        ("go nodes 0", "= "),
        ("play 6-4:7-5", "="),
        ("go", "? the game is already over"),
        ("new", "="),
        ("go depth 2", "= "),
        ("quit", "="),
    ];
    converse("engine freckers --memory 1MiB", &conversation);
}

#[test]
fn the_agent_is_written_out_but_never_over_a_changed_copy() {
    let folder = tempfile::tempdir().unwrap();
    let command = format!("package freckers --out {}", folder.path().display());
    let mut from_folder = std::process::Command::new(env!("CARGO_BIN_EXE_arena"));
    assert!(from_folder.args(["package", "freckers"]).current_dir(&folder).output().unwrap().status.success());
    for source in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/python/freckers_agent")).unwrap() {
        let source = source.unwrap();
        if source.path().is_file() {
            let written = std::fs::read(folder.path().join("freckers_agent").join(source.file_name())).unwrap();
            assert_eq!(written, std::fs::read(source.path()).unwrap());
        }
    }
    arena(&command).success();
    std::fs::write(folder.path().join("freckers_agent/agent.py"), "mine").unwrap();
    arena(&command).refusal("agent.py: it exists and differs");
}
