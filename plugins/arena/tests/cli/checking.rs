//! `check` on each version and kind of certificate, and the player `proof`.

use std::io::Write;

use arena::{Arena, CertificateKind, Error, Game, Result};
use search_core::proof::{Certificate, Claim, Compression, StreamCertificate};
use search_core::{Budget, Identity, Notation, Player, Solver, certify};
use search_core_connect::{AnyConnect, Size};
use tempfile::NamedTempFile;

use crate::command::{arena, arena_with_input};

const BOARD: &str = "connect --width 4 --height 4 --connect 3";

fn rules() -> AnyConnect {
    AnyConnect::of_size(Size::new(4, 4, 3).unwrap())
}

/// The first player's win from `position`, in both versions.
fn certificates(position: &str) -> (Certificate, StreamCertificate) {
    let (root, budget) = (rules().parse_position(position).unwrap(), Budget::unlimited());
    let graph = certify(&mut Solver::new(rules(), 1 << 16).unwrap(), &root, 1 << 24, &budget).unwrap();
    let graph = graph.about(rules().identity(), position);
    let stream = graph.to_stream(&rules(), &root, 1 << 24, &budget).unwrap();
    assert_eq!(stream.strategies[0].claim(), Claim::new(Player::FIRST, 1));
    (graph, stream)
}

fn saved(bytes: &[u8]) -> (NamedTempFile, String) {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let path = file.path().display().to_string();
    (file, path)
}

#[test]
fn a_stream_is_checked_from_a_pipe_and_within_limits() {
    let (_, stream) = certificates("-");
    for compression in [Compression::None, Compression::Deflate] {
        let check = |options: &str| {
            arena_with_input(&format!("check connect - {options}"), &stream.to_bytes(compression).unwrap())
        };
        let report = check("--json").json();
        assert!(report["outcome"] == "win" && report["positions"] == stream.positions(), "{report}");
        for (limit, words) in
            [("--memory 100", "more than --memory 100 B"), ("--nodes 3", "node"), ("--time 0s", "time")]
        {
            let stopped = check(&format!("--json {limit}"));
            assert!(stopped.output.is_empty() && !stopped.errors.contains("sound"), "{}", stopped.errors);
            stopped.refusal(words);
        }
        assert_eq!([check("--position 1").status, check("--width 5").status], [1, 1]);
    }
}

#[test]
fn a_damaged_stream_is_unreadable_whatever_it_seems_to_be_about() {
    let bytes = certificates("-").1.to_bytes(Compression::None).unwrap();
    let check = |bytes: &[u8], options| arena_with_input(&format!("check connect - {options}"), bytes);
    let (end, width) = (bytes.len(), bytes.iter().position(|&byte| byte == b'4').unwrap());
    for options in ["", "--position 1", "--width 5"] {
        check(&bytes[..end - 6], options).refusal(&format!("standard input: byte {}: a ", end - 6));
        check(&[&bytes[..], b"\n"].concat(), options).refusal(&format!("byte {end}: the file goes on"));
    }
    for digit in *b"5x" {
        check(&[&bytes[..width], &[digit], &bytes[width + 1..]].concat(), "").refusal("the checksum does not match");
    }
    check(b"", "").refusal("not a certificate");
    check(b"SCPROOF\n\x03", "").refusal("format version 3");
}

#[test]
fn a_false_stream_is_unsound_at_a_place_and_is_not_played() {
    let bytes = certificates("-").1.about(rules().identity(), "2222").to_bytes(Compression::None).unwrap();
    let (_file, path) = saved(&bytes);
    let run = arena(&format!("check connect {path} --json"));
    assert!(run.status == 1 && run.output.contains(r#""sound":false"#), "{}", run.output);
    assert!(run.errors.contains("is unsound: in the strategy of player 1, at position"), "{}", run.errors);
    arena(&format!("best {BOARD} proof:file={path}")).refusal("is unsound");
}

#[test]
fn the_player_wins_from_either_version_and_warns_outside_its_strategy() {
    let (graph, stream) = certificates("-");
    for bytes in [graph.to_bytes().unwrap(), stream.to_bytes(Compression::Deflate).unwrap()] {
        let (_file, path) = saved(&bytes);
        // At no depth the engine that stands in would not win.
        let proof = format!("proof:file={path},depth=0");
        for opponent in ["solver", "random --seed 1", "random --seed 2"] {
            let game = arena(&format!("play {BOARD} {proof} {opponent}"));
            assert!(game.errors.is_empty() && game.output.contains("X wins"), "{}{}", game.output, game.errors);
        }
        let game = arena(&format!("play {BOARD} solver {proof}"));
        assert_eq!(game.errors.matches("so `engine` plays; it is for X from position").count(), 1, "{}", game.errors);
        assert!(game.success().contains("X wins"));
        arena(&format!("play connect {proof}")).refusal("it is about connect width=4");
    }
    arena("play connect proof").refusal("proof:file=");
    arena("play connect proof:file=missing.proof").refusal("missing.proof: ");
}

struct WithOwnKind(AnyConnect);

fn subject(bytes: &[u8]) -> Result<(Identity, String)> {
    match bytes {
        b"OWN here" => Ok((rules().identity(), "1".into())),
        b"OWN elsewhere" => Ok((Identity::new("chess"), "1".into())),
        _ => Err(Error::input("no subject")),
    }
}

fn check(_: &[u8], memory: usize, budget: &search_core::Budget<'_>) -> Result<arena::OwnVerdict> {
    Ok(match budget.start().tick() {
        Ok(()) => arena::OwnVerdict::Won { winner: search_core::Player::FIRST, facts: memory, trusts: "luck" },
        Err(stop) => arena::OwnVerdict::Stopped(stop),
    })
}

impl Game for WithOwnKind {
    type Rules = AnyConnect;
    type Options = ();

    const CERTIFICATE_KINDS: &'static [CertificateKind] = &[CertificateKind::new(b"OWN", subject, check)];

    fn name() -> String {
        "own".into()
    }

    fn about() -> String {
        "Has a kind of certificate".into()
    }

    fn new((): ()) -> Result<Self> {
        Ok(Self(rules()))
    }

    fn rules(&self) -> &AnyConnect {
        &self.0
    }
}

#[test]
fn a_game_checks_its_own_kind_of_certificate() {
    let run = |bytes: &[u8], options: &[&str]| {
        let ((_file, path), mut out) = (saved(bytes), Vec::new());
        Arena::new("own").game::<WithOwnKind>().run_with([&["check", &path], options].concat(), &mut out)?;
        Ok::<_, Error>(String::from_utf8(out).unwrap())
    };
    let report = run(b"OWN here", &["--memory", "9", "-p", "1"]).unwrap();
    assert!(report.ends_with("a loss for O, the side to move\n9 facts checked, trusting luck\n"), "{report}");
    assert!(matches!(run(b"OWN here", &["--time", "0s"]), Err(Error::Input(_))));
    assert!(matches!(run(b"OWN here", &["-p", "2"]), Err(Error::False(_))));
    assert!(matches!(run(b"OWN elsewhere", &[]), Err(Error::False(_))));
    assert!(matches!(run(b"OWN", &[]), Err(Error::Input(message)) if message.ends_with(": no subject")));
    assert!(run(&certificates("-").0.to_bytes().unwrap(), &[]).unwrap().contains("X can force a win"));
}
