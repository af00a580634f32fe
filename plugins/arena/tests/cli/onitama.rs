//! Onitama's tablebases, through the built command.

use std::collections::BTreeMap;
use std::fs;

use crate::command::{arena, arena_with_input, spawn};
use tempfile::{TempDir, tempdir};

const FOUR_MEN: &str = "9174270\t6752579\t2419523\t2168";
/// Commas may stand for a position's spaces.
const WIN_IN_11: &str = "b..../.B.../...../R..../.....,b,elephant,ox,crab,horse,boar";
const LOSS_IN_12: &str = "...../b..../....B/.R.../...r.,r,crab,horse,boar,elephant,ox";
/// A win in 21 that begins with a capture.
const NEAR_A_TABLEBASE: &str = "rB.../...../...../...R./..b..,b,horse,boar,crab,ox,elephant";
const OTHER_CARDS: &str = "...../B..../..b../....R/r....,r,cobra,goose,crane,eel,dragon";

struct Tablebase(TempDir);

impl Tablebase {
    fn build(options: &str) -> Self {
        let table = Self(tempdir().unwrap());
        arena(&format!("tablebase onitama {options} --out {table}")).success();
        table
    }

    fn ask(&self, verb: &str, options: &str) -> crate::command::Run {
        arena(&format!("{verb} onitama --table {self} {options}"))
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
    }

    fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.0.path().join(name)).unwrap();
        change(&mut bytes);
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

impl std::fmt::Display for Tablebase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.path().display().fmt(f)
    }
}

fn verdict(output: String) -> String {
    output.split('\t').take(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_kind_of_tablebase_is_counted_and_probed() {
    for (options, longest, win, loss) in [
        ("", "-", "win -", "loss -"),
        ("--distance", "59", "win 11", "loss 12"),
        ("--draws-only", "-", "decisive -", "decisive -"),
    ] {
        let totals = format!("{FOUR_MEN}\t{longest}\n");
        assert_eq!(arena(&format!("tablebase onitama --men 4 {options}")).success(), totals);
        let table = Tablebase::build(&format!("--cards ox,Crab,boar,horse,elephant --men 4 {options}"));
        assert_eq!(table.ask("probe", "--check").success(), totals);
        assert_eq!(verdict(table.ask("probe", &format!("-p {WIN_IN_11}")).success()), win);
        assert_eq!(verdict(table.ask("probe", &format!("-p {LOSS_IN_12}")).success()), loss);
    }
    let draws = Tablebase::build("--cards cobra,crane,dragon,eel,goose --men 4 --draws-only");
    assert_eq!(draws.ask("probe", &format!("--json -p {OTHER_CARDS}")).json()["outcome"], "draw");
}

#[test]
fn kernels_threads_and_a_memory_limit_give_the_same_files() {
    let expected = Tablebase::build("--men 4").files();
    assert!(Tablebase::build("--material 2v2 --kernel portable --threads 3").files() == expected);
    let plan = |options: &str| arena(&format!("tablebase onitama {options} --plan --json")).json();
    let limit = plan("--men 4 --threads 1")["least_memory"].as_u64().unwrap() + 200_000;
    let tight = format!("--men 4 --threads 1 --memory {limit}");
    let tight_plan = plan(&tight);
    assert!(tight_plan["overflow"].as_u64() > Some(0) && tight_plan["memory"].as_u64() <= Some(limit), "{tight_plan}");
    assert!(Tablebase::build(&tight).files() == expected);
    assert!(
        Tablebase::build("--men 2 --distance --kernel plain").files() == Tablebase::build("--men 2 --distance").files()
    );
}

#[test]
fn a_killed_build_resumes() {
    let (options, table) = ("--material 3v1 --distance --threads 1", Tablebase(tempdir().unwrap()));
    let mut build = spawn(&format!("tablebase onitama {options} --out {table}"));
    while !table.0.path().join("2v1.distances").exists() && build.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    build.kill().unwrap();
    build.wait().unwrap();
    // Whenever the kill came, this leaves it as one in the middle of writing the last tier would.
    let _ = fs::remove_file(table.0.path().join("3v1.distances"));
    fs::write(table.0.path().join("3v1.distances.part"), "half a tier").unwrap();
    table.ask("probe", "").refusal("its build has not finished");
    let resumed = arena(&format!("tablebase onitama {options} --out {table}"));
    assert!(resumed.errors.contains("resuming"), "{}", resumed.errors);
    assert!(table.files() == Tablebase::build(options).files());
}

#[cfg(unix)]
#[test]
fn a_build_that_is_killed_or_stopped_inside_a_tier_goes_on_from_its_checkpoint() {
    let options = "--material 4v1 --threads 1";
    let table = Tablebase::build(options);
    let expected = table.files();
    for (signal, interval, is_damaged) in [("KILL", "0", false), ("TERM", "1h", false), ("KILL", "0", true)] {
        let command = format!("tablebase onitama {options} --out {table}");
        let exists = |name: &str| table.0.path().join(name).exists();
        // The last tier takes a fraction of a second, so a busy machine may finish it before the signal comes.
        let stopped_in_time = (0..20).any(|_| {
            for tier in ["1v4", "4v1"] {
                let _ = fs::remove_file(table.0.path().join(format!("{tier}.outcomes")));
            }
            let mut build = spawn(&format!("{command} --checkpoint-every {interval}"));
            let awaited = if interval == "0" { "4v1.checkpoint.outcomes" } else { "1v4.outcomes" };
            while !exists(awaited) && build.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            if build.try_wait().unwrap().is_none() {
                let mut kill = std::process::Command::new("kill");
                kill.args([format!("-{signal}"), build.id().to_string()]).status().unwrap();
            }
            build.wait().unwrap();
            exists("4v1.checkpoint.outcomes") && !exists("4v1.outcomes")
        });
        assert!(stopped_in_time, "{signal} never left a checkpoint");
        if is_damaged {
            table.edit("4v1.checkpoint.outcomes", |bytes| bytes[20] ^= 1);
        }
        let notice = if is_damaged { "checkpoint of tier 4v1 is damaged" } else { "tier 4v1 from its checkpoint" };
        let resumed = arena(&command);
        assert!(resumed.errors.contains(notice), "{}", resumed.errors);
        assert!(table.files() == expected, "{signal}");
    }
}

#[test]
fn stats_give_each_tier_and_the_plan_is_near_the_disk_taken() {
    let table = Tablebase(tempdir().unwrap());
    let command = format!("tablebase onitama --material 3v2 --out {table} --json");
    let planned = arena(&format!("{command} --plan")).json()["disk"].as_f64().unwrap();
    let run = arena(&format!("{command} --stats"));
    assert!(run.errors.contains("1v1: ") && run.errors.contains("31.2% wins in one"), "{}", run.errors);
    let built = run.json();
    let tiers = built["tiers"].as_array().unwrap();
    assert_eq!((tiers.len(), &built["sweeps"], &built["overflow"]), (8, &tiers[7]["sweeps"], &0.into()));
    assert_eq!(tiers.iter().map(|tier| tier["wins"].as_u64()).sum::<Option<u64>>(), built["wins"].as_u64());
    // The last tier's checkpoint is there until its file is whole.
    let files = table.files();
    let taken = (files.values().map(Vec::len).sum::<usize>() + files["3v2.outcomes"].len()) as f64;
    assert!((0.9..1.3).contains(&(planned / taken)), "{planned} for {taken}");
}

#[test]
fn a_plan_says_how_rough_its_time_is_on_standard_error() {
    let run = arena("tablebase onitama --men 2 --plan");
    assert!(run.errors.contains("half or twice"), "{}", run.errors);
    assert!(run.success().ends_with(", not counting the disk\n"));
}

#[test]
fn an_unfolded_tablebase_is_finished_and_probed_as_it_is() {
    let table = Tablebase::build("--men 4 --distance --unfolded");
    let expected = table.files();
    assert_eq!([expected["manifest"][8], Tablebase::build("--men 2").files()["manifest"][8]], [1, 2]);
    fs::remove_file(table.0.path().join("2v2.distances")).unwrap();
    arena(&format!("tablebase onitama --men 4 --distance --out {table}")).success();
    assert!(table.files() == expected);
    assert_eq!(verdict(table.ask("probe", &format!("-p {WIN_IN_11}")).success()), "win 11");
}

#[test]
fn ten_men_are_planned_within_the_memory_given() {
    for (options, limit) in [("--memory 64GB", 64_000_000_000), ("--draws-only --memory 32GB", 32_000_000_000)] {
        let plan = arena(&format!("tablebase onitama --men 10 --threads 2 --plan --json {options}")).json();
        assert_eq!(plan["positions"], 957_188_203_230_u64);
        assert!(plan["memory"].as_u64() <= Some(limit) && plan["seconds"].as_f64() > Some(0.0), "{plan}");
    }
    for (cards, is_paged) in [("boar,crab,elephant,horse,ox", false), ("cobra,crane,dragon,eel,goose", true)] {
        let options = format!("--cards {cards} --men 10 --threads 2 --memory 21GiB");
        let plan = arena(&format!("tablebase onitama {options} --plan --json")).json();
        assert!(plan["memory"].as_u64() <= Some(21 << 30) && (plan["overflow"] != 0) == is_paged, "{plan}");
    }
    let memory =
        |options| arena(&format!("tablebase onitama --men 6 --plan --json {options}")).json()["memory"].as_u64();
    assert!(memory("--draws-only") < memory(""));
}

#[test]
fn solve_best_and_play_follow_the_tablebase() {
    let table = Tablebase::build("--men 4 --distance");
    let solved = table.ask("solve", &format!("--line --nodes 0 -p {LOSS_IN_12}")).success();
    assert_eq!((verdict(solved.clone()), solved.split(',').count()), ("loss 12".into(), 12));
    let probed = table.ask("probe", &format!("--json -p {WIN_IN_11}")).json();
    assert_eq!(table.ask("best", &format!("--nodes 1 --json -p {WIN_IN_11}")).json()["move"], probed["move"]);
    let played = table.ask("play", &format!("engine engine --nodes 1 -p {WIN_IN_11}")).success();
    let moves = played.lines().find_map(|line| line.strip_prefix("Moves:")).unwrap();
    assert!(played.contains("Blue wins") && moves.matches(':').count() == 11, "{played}");

    // With only the smallest endings in the tablebase, the search has to reach them.
    let small = Tablebase::build("--men 2 --distance");
    let win_in_9 = "...../....B/...../...../r..R.,r,crab,horse,boar,ox,elephant";
    assert_eq!(verdict(small.ask("solve", &format!("-p {win_in_9}")).success()), "win 9");

    let outcomes = Tablebase::build("--men 4");
    assert_eq!(verdict(outcomes.ask("solve", &format!("-p {WIN_IN_11}")).success()), "win -");
    let chosen = outcomes.ask("best", &format!("--nodes 1 -p {WIN_IN_11}")).success();
    let each = table.ask("solve", &format!("--each-move -p {WIN_IN_11}")).success();
    assert!(each.lines().any(|line| line.starts_with("win") && line.ends_with(chosen.trim())), "{chosen}");
    for limit in ["--nodes 1", "--depth 1", "--depth 2", "--depth 3"] {
        let best = outcomes.ask("best", &format!("{limit} --json -p {WIN_IN_11}")).json();
        assert!(best["outcome"] == "win" && (best["line"][0].is_null() || best["line"][0] == best["move"]), "{best}");
    }
}

#[test]
fn a_win_is_played_out_from_a_tablebase_of_outcomes() {
    let outcomes = Tablebase::build("--men 4");
    let circling = "...../R...B/...../...../r..b.,r,ox,boar,horse,elephant,crab";
    for players in ["engine engine --nodes 2000", "minimax minimax --depth 1", "mcts engine --nodes 200"] {
        let played = outcomes.ask("play", &format!("{players} -p {circling}")).success();
        assert!(played.contains("Red wins"), "{players}: {played}");
    }
    let options = format!("minimax engine --nodes 200 --games 2 --random-plies 0 --json -p {circling}");
    let players = &outcomes.ask("match", &options).json()["players"];
    assert_eq!([&players[0]["wins"], &players[1]["wins"]], [1, 1], "{players}");
}

#[test]
fn a_line_from_a_tablebase_of_outcomes_ends_the_game_or_is_absent() {
    let (outcomes, folder) = (Tablebase::build("--men 4"), tempdir().unwrap());
    let circling = "...../R...B/...../...../r..b.,r,ox,boar,horse,elephant,crab";
    let short = "...../....B/...../...../r..R.,r,crab,horse,boar,ox,elephant";
    let mut lines = 0;
    for position in [circling, short, WIN_IN_11, LOSS_IN_12] {
        let answer = outcomes.ask("solve", &format!("--line --json -p {position}")).json();
        let Some(line) = answer["line"].as_array() else { continue };
        let record = folder.path().join("game.json");
        fs::write(&record, serde_json::json!({ "game": "onitama", "start": position, "moves": line }).to_string())
            .unwrap();
        assert!(arena(&format!("show onitama --json --record {}", record.display())).json()["payoffs"].is_array());
        assert_eq!(answer["outcome"], if line.len() % 2 == 1 { "win" } else { "loss" });
        lines += 1;
    }
    assert!((1..4).contains(&lines), "{lines} lines");
}

#[test]
fn the_players_search_down_to_a_tablebase() {
    let small = Tablebase::build("--material 2v1 --distance");
    for player in ["alphabeta", "alphabeta:threads=2", "mcts", "mcts:threads=2"] {
        let best = small.ask("best", &format!("{player} --nodes 2000 --json -p {NEAR_A_TABLEBASE}")).json();
        assert_eq!(best["outcome"], "win", "{player}: {best}");
        let unaided = arena(&format!("best onitama {player} --nodes 2000 --json -p {NEAR_A_TABLEBASE}")).json();
        assert!(unaided["outcome"].is_null(), "{player}: {unaided}");
    }
}

#[test]
fn cards_of_ones_own_travel_with_their_tablebase() {
    let folder = tempdir().unwrap();
    let deck = folder.path().join("deck.csv");
    fs::write(
        &deck,
        "\u{feff}sep=,\r\nMy cards,,\r\nname,stamp,steps\r\n\r\n\"Up\",Red,\"0,1\"\r\nleap;blue;0,2 # far\r\n,,\r\n",
    )
    .unwrap();
    let cards = "--cards up,leap,ox,crab,boar --men 2 --distance";
    let table = Tablebase::build(&format!("--deck {} {cards}", deck.display()));
    assert!(table.files() == Tablebase::build(&format!("--card leap:blue:0,2 --card up:red:0,1 {cards}")).files());
    assert!(table.ask("probe", "-p R..../...../...../...../....B,r,up,leap,ox,crab,boar").success().contains(":pass"));
    table.ask("probe", "--card up:red:1,1").refusal("already a card up");
    fs::write(&deck, "up red 0,1\nleap blue 0,3\n").unwrap();
    arena(&format!("perft onitama --depth 1 --deck {}", deck.display())).refusal("line 2, card leap: 0,3 is no step");
}

#[test]
fn seeded_entries_are_checked_in_every_tier() {
    let table = Tablebase::build("--material 5v1");
    let run = table.ask("probe", "--check --entries 9k --seed 3 --threads 2 --memory 1MiB --json");
    let checked = &run.json()["checked"];
    assert_eq!(checked["all"], serde_json::json!({ "entries": 9000, "passes": 100, "before_passes": 100 }));
    assert_eq!([&checked["3v1"]["entries"], &checked["5v1"]["passes"]], [1000, 100]);
    assert_eq!(table.ask("probe", "--check --entries 10").success(), table.ask("probe", "").success());
    table.ask("probe", "--entries 10").refusal("--check");
    Tablebase::build("--men 2 --draws-only").ask("probe", "--check --entries 10").refusal("a table of outcomes");
}

#[test]
fn a_board_is_probed_in_each_of_the_thirty_deals() {
    let table = Tablebase::build("--material 2v1 --distance");
    let output = table.ask("probe", &format!("--deals -p {WIN_IN_11}")).success();
    let lines: BTreeMap<&str, &str> =
        output.lines().filter_map(|line| line.rsplit_once('\t')).map(|(a, b)| (b, a)).collect();
    assert_eq!(lines.len(), 30);
    let positions = Vec::from_iter(lines.keys().copied()).join("\n");
    let singly = arena_with_input(&format!("probe onitama --table {table} --file -"), positions.as_bytes()).success();
    assert!(singly.lines().eq(lines.into_values()));
    table.ask("probe", "--deals").refusal("--deals needs 10 men");
}

#[test]
fn cards_are_chosen_by_name_by_set_or_by_chance() {
    let cards = |options: &str| arena(&format!("show onitama --json {options}")).json()["cards"].clone();
    assert_eq!(cards("--cards fox,dog,sea-snake,ox,Kirin")["spare"], "kirin");
    assert_eq!(cards("-p bbBbb/...../...../...../rrRrr,r,fox,dog,sea,snake,ox,kirin")["blue"][1], "sea_snake");
    assert_eq!(cards("--set 0"), cards("--cards boar,cobra,crab,crane,dragon"));
    assert_ne!(cards("--deal 1"), cards("--deal 2"));
    let dealt = arena("show onitama --json --deal random");
    let errors = dealt.errors.clone();
    let (seed, names) = errors.trim().split_once(" is ").unwrap();
    assert!(cards(seed) == dealt.json()["cards"] && cards(names) == cards(seed));
    let best = |options: &str| arena(&format!("best onitama --depth 2 {options}")).success();
    assert_eq!(best("--deal random --seed 5"), best("--deal 5 --seed 5"));
    arena("show onitama --set 0 --cards ox,boar,horse,elephant,crab").refusal("cannot be used with");
    arena("show onitama --deal any").refusal("expected random, or a seed");

    let table = Tablebase::build("--men 2 --deal 4");
    assert!(
        table.files()
            == Tablebase::build(&format!(
                "--men 2 {}",
                arena("show onitama --deal 4").errors.split_once(" is ").unwrap().1.trim()
            ))
            .files()
    );
    table.ask("show", "--deal random").success();
    table.ask("probe", "--set 0").refusal("--set: the table is for the cards");
    table.ask("solve", "-p R..../...../...../...../....B,r,fox,dog,ox,crab,boar").refusal("not boar,crab,dog,fox,ox");
}

#[test]
fn a_match_deals_each_round_anew_and_its_files_read_back() {
    let folder = tempdir().unwrap();
    let command = format!("match onitama random random --deal random --games 6 --save {}", folder.path().display());
    arena(&command).success();
    // A second run resumes from the files.
    arena(&command).success();
    let games = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let starts = games.map(|game| arena(&format!("show onitama --step 0 --record {}", game.display())).success());
    assert_eq!(std::collections::BTreeSet::from_iter(starts).len(), 3);

    let proof = folder.path().join("proof").display().to_string();
    let position = "...../..R../...../...../B....,r,fox,dog,panda,bear,kirin";
    arena(&format!("solve onitama --deal random -p {position} --certificate {proof}")).success();
    arena(&format!("check onitama {proof}")).success();
}

#[test]
fn bad_jobs_are_refused_before_anything_is_written() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("table");
    for (options, words) in [
        ("--men 4 --cards boar,crab,elephant,horse,yak", "unknown card `yak`"),
        ("--men 4 --cards boar,crab,elephant,horse,boar", "`boar` is repeated"),
        ("--men 4 --cards boar,crab", "expected five"),
        ("--men 5", "expected 2, 4, 6, 8 or 10"),
        ("--men 12", "expected 2, 4, 6, 8 or 10"),
        ("--men -2", "expected 2, 4, 6, 8 or 10"),
        ("--material 6v1", "expected 1 to 5"),
        ("", "--men"),
        ("--men 2 --set 2348", "from 0 to 2347"),
        ("--men 2 --shard 3/3", "expected I/N"),
        ("--men 2 --distance --draws-only", "cannot be used with"),
        ("--men 8 --memory 20MB", "needs at least"),
    ] {
        arena(&format!("tablebase onitama {options} --out {}", out.display())).refusal(words);
    }
    assert!(!out.exists());

    let table = Tablebase::build("--men 2");
    let before = table.files();
    for options in ["--men 4", "--men 2 --distance", "--men 2 --cards boar,crab,eel,horse,ox"] {
        arena(&format!("tablebase onitama {options} --out {table}")).refusal("belongs to a different table");
    }
    assert!(table.files() == before);
}

#[test]
fn a_position_that_the_tablebase_lacks_is_refused_and_the_rest_are_answered() {
    let table = Tablebase::build("--material 2v1 --distance");
    table.ask("probe", &format!("-p {LOSS_IN_12}")).refusal("is 2v2, outside the table, which goes up to 2v1");
    for verb in ["probe", "solve", "best"] {
        table.ask(verb, &format!("-p {OTHER_CARDS}")).refusal("not cobra,crane,dragon,eel,goose");
    }
    table.ask("solve", "--cards boar,crab,eel,horse,ox").refusal("the table is for the cards");
    let lines = format!(
        "# endings\r\n\"{WIN_IN_11}\",\r\n{LOSS_IN_12}\r\n..R../...../.B.../...../..... b ox,boar horse,elephant crab"
    );
    let run = arena_with_input(&format!("probe onitama --table {table} --file -"), lines.as_bytes());
    assert!(run.output.starts_with("win\t11\t") && run.output.ends_with("\nloss\t0\t-\n"), "{}", run.output);
    run.refusal("line 3");
}

#[test]
fn a_damaged_tablebase_gives_an_error_under_every_verb() {
    type Damage = fn(&mut Vec<u8>);
    let damages: [(Damage, &str); 3] = [
        (|bytes| bytes.truncate(bytes.len() - 1), "cut short"),
        (|bytes| bytes[8] = 3, "format version 3"),
        (|bytes| bytes[12..2_000].fill(0x55), "checksum"),
    ];
    for (damage, words) in damages {
        let table = Tablebase::build("--men 2 --distance");
        table.edit("1v1.distances", |bytes| {
            assert!(bytes.len() > 2_500);
            damage(bytes);
        });
        for verb in ["probe", "solve", "best"] {
            let run = table.ask(verb, "-p B..../...../...../...../....R,r,crab,horse,boar,ox,elephant");
            assert_eq!(run.output, "");
            run.refusal(words);
        }
        arena(&format!("tablebase onitama --men 2 --distance --out {table}")).refusal(words);
    }
}

#[test]
fn shards_can_be_redone_and_merge_into_one_summary() {
    let folder = tempdir().unwrap();
    let results = folder.path().display();
    let run = |options: &str| arena(&format!("tablebase onitama --threads 1 --results {results} {options}"));
    let merge = |options: &str| arena(&format!("tablebase onitama --merge {results} {options}"));
    merge("").refusal("no results here");
    let even = run("--men 2 --shard 0/2").success();
    assert_eq!(merge("--partial").success(), even);
    let unfinished = merge("");
    assert!(unfinished.status == 1 && unfinished.errors.contains("1174 card sets have no result: 1 3 5"));

    fs::write(folder.path().join("0002.tsv"), "2\tboar,cob").unwrap();
    assert_eq!(run("--men 2 --shard 0/2").success(), even);
    let newer = folder.path().join("0001.tsv");
    fs::write(&newer, "# onitama result, version 2\n").unwrap();
    run("--men 2 --set 1").refusal("format version 2; this program reads 1");
    // As the first release wrote it. Every later one must read it.
    let row = "1\tboar,cobra,crab,crane,eel\tboar,cobra,crab,crane,eel";
    fs::write(&newer, format!("# onitama result, version 1\n{row}\t1v1\toutcomes\t6\t3\t2\t1\t-\n")).unwrap();
    assert_eq!(run("--men 2 --set 1").success(), "6\t3\t2\t1\t-\n");
    run("--men 4 --set 2").refusal("give each job its own folder");
    run("--men 2 --shard 1/2").success();
    let summary = merge("").success();
    assert_eq!(summary.lines().count(), 1 + 2_348);
    let known = summary.lines().find(|row| row.contains("\tfrog,mantis,monkey,rabbit,tiger\t")).unwrap();
    assert!(known.ends_with("\t1v1\toutcomes\t16590\t11238\t5352\t0\t-"), "{known}");
    assert_eq!(
        run(&format!("--men 2 --set {}", known.split('\t').next().unwrap())).success(),
        "16590\t11238\t5352\t0\t-\n"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn paging_to_a_tmpfs_gets_a_warning() {
    let mounts = fs::read_to_string("/proc/mounts").unwrap();
    let is_tmpfs = mounts.lines().any(|mount| mount.contains(" /dev/shm tmpfs "));
    let warns = |memory: &str| {
        let mut plan = std::process::Command::new(env!("CARGO_BIN_EXE_arena"));
        plan.args("tablebase onitama --men 6 --threads 1 --plan --memory".split(' ')).arg(memory);
        let ended = plan.env("TMPDIR", "/dev/shm").output().unwrap();
        assert!(ended.status.success(), "{ended:?}");
        String::from_utf8(ended.stderr).unwrap().contains("/dev/shm is a tmpfs")
    };
    assert_eq!([warns("30MiB"), warns("8GiB")], [is_tmpfs, false]);
}

#[cfg(unix)]
#[test]
fn the_slurm_script_takes_the_smaller_limit_unless_it_is_given_one() {
    for (per_node, per_cpu, given, expected) in [
        ("1000", "100", "", "--memory 400MiB --threads 4"),
        ("300", "100", "", "--memory 300MiB --threads 4"),
        ("0", "100", "--threads 2", "--memory 400MiB --threads 2"),
        ("300", "", "--memory=1GiB", "--threads 4 --memory=1GiB"),
        ("", "", "", "--threads 4"),
    ] {
        let mut script = std::process::Command::new("bash");
        script.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../onitama/slurm/tablebase.sbatch"), "out"]);
        script.envs([("ARENA", "echo"), ("SHARDS", "9"), ("SLURM_ARRAY_TASK_ID", "7"), ("SLURM_CPUS_PER_TASK", "4")]);
        script.envs([("SLURM_MEM_PER_NODE", per_node), ("SLURM_MEM_PER_CPU", per_cpu)]).args(given.split_whitespace());
        let command = String::from_utf8(script.output().unwrap().stdout).unwrap();
        assert_eq!(command, format!("tablebase onitama --shard 7/9 --results out {expected}\n"));
    }
}
