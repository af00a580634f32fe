//! Games with chance that Pig is not: uneven odds, an outcome that cannot happen, and rules that are at fault.

use std::ops::ControlFlow;

use arena::{Arena, Error, Game, clap};
use search_core::{ArrayVec, Identity, Notation, ParseError, Player, Rules};

/// The first player bets on a coin or passes. The state is the last move.
#[derive(Clone, clap::Args)]
struct Wager {
    /// The weights of heads, tails and the edge
    #[arg(long, value_delimiter = ',', default_value = "3,1,0")]
    odds: Vec<u32>,
    /// Leave `has_chance` false
    #[arg(long)]
    undeclared: bool,
    /// Hide how the coin fell from the second player
    #[arg(long)]
    covered: bool,
}

const FACES: [&str; 3] = ["heads", "tails", "edge"];

impl Rules for Wager {
    type State = &'static str;
    type Move = &'static str;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> &'static str {
        "start"
    }

    fn turn(&self, &last: &&'static str) -> Option<Player> {
        [("start", Player::FIRST), ("bet", Player::CHANCE)].into_iter().find(|turn| turn.0 == last).map(|turn| turn.1)
    }

    fn each_move(&self, &last: &&'static str, visit: impl FnMut(&'static str) -> ControlFlow<()>) -> ControlFlow<()> {
        let moves: &[_] = match last {
            "start" => &["bet", "pass"],
            "bet" => &FACES,
            _ => &[],
        };
        moves.iter().copied().try_for_each(visit)
    }

    fn play(&self, last: &mut &'static str, mv: &'static str) {
        assert_ne!(mv, "edge");
        *last = mv;
    }

    fn payoff(&self, &last: &&'static str, who: Player) -> i32 {
        [1, -1][who.index()] * (i32::from(last == "heads") - i32::from(last == "tails"))
    }

    fn has_chance(&self) -> bool {
        !self.undeclared
    }

    fn view(&self, &last: &&'static str, who: Player) -> &'static str {
        if self.covered && who == Player::SECOND && FACES.contains(&last) { "covered" } else { last }
    }

    fn chance_weight(&self, _: &&'static str, outcome: &'static str) -> u32 {
        FACES.iter().zip(&self.odds).find(|(face, _)| **face == outcome).map_or(0, |(_, &weight)| weight)
    }
}

impl Notation for Wager {
    fn identity(&self) -> Identity {
        Identity::new("wager")
    }

    fn move_text(&self, mv: &'static str) -> String {
        mv.into()
    }

    fn diagram(&self, &last: &&'static str) -> String {
        last.into()
    }

    /// It does not look at the weights.
    fn parse_move(&self, state: &&'static str, text: &str) -> Result<&'static str, ParseError> {
        self.moves(state).into_iter().find(|&mv| mv == text).ok_or_else(|| ParseError::new("there is no such move"))
    }

    fn player_name(&self, who: Player) -> String {
        ["Punter", "Bookie"][who.index()].into()
    }
}

impl Game for Wager {
    type Rules = Self;
    type Options = Self;

    fn name() -> String {
        "wager".into()
    }

    fn about() -> String {
        "Bet on a coin".into()
    }

    fn new(options: Self) -> arena::Result<Self> {
        Ok(options)
    }

    fn rules(&self) -> &Self {
        self
    }
}

fn run(words: &str, last: &[&str]) -> Result<String, Error> {
    let mut out = Vec::new();
    Arena::new("wager").game::<Wager>().run_with(words.split(' ').chain(last.iter().copied()), &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn the_verbs_go_by_the_weights() {
    assert_eq!(run("solve", &[]).unwrap(), "0.5\t0e0\tbet\n");
    assert_eq!(run("solve --each-move --position bet", &[]).unwrap(), "1\t0e0\theads\n-1\t0e0\ttails\n");
    assert_eq!(run("perft --depth 1 --divide --position bet", &[]).unwrap(), "heads\t1\ntails\t1\n2\n");
    assert!(run("show --svg --position bet", &[]).unwrap().contains("chance to move"));
    assert_eq!(run("best solver --odds 1,3", &[]).unwrap(), "pass\n");

    // The two games of a pair fall alike, and rounds that luck makes alike still count.
    let result = run("match solver solver --games 400 --memory 64KiB --json", &[]).unwrap();
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert!(result["players"][0]["wins"] == 200 && result["repeated_rounds"] == 0, "{result}");
}

/// The human has the seat that never moves, so nothing is read.
#[test]
fn play_names_an_outcome_unless_it_is_hidden_from_a_human() {
    for (words, shown) in [
        ("play random human --covered", "unseen"),
        ("play random human", "heads"),
        ("play random random --covered", "heads"),
    ] {
        let played = run(words, &["--position=bet", "--odds=4294967294,1", "--seed=1"]).unwrap();
        assert!(played.contains(&format!("Chance plays {shown}.\n")), "{words}: {played}");
    }
}

#[test]
fn an_impossible_roll_in_a_saved_game_is_an_error_with_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json").display().to_string();
    let show = |verb, face| {
        std::fs::write(&path, format!(r#"{{"format_version":1,"game":"wager","moves":["bet","{face}"]}}"#)).unwrap();
        run(verb, &["--record", &path]).map_err(|error| error.to_string())
    };
    assert_eq!(show("show", "tails").unwrap(), "tails\nBookie wins\n");
    for (verb, place) in [("show", "move 2"), ("analyse", "ply 2")] {
        assert_eq!(show(verb, "edge").unwrap_err(), format!("{path}: {place}: `edge` cannot happen here"));
    }
    let typed = run("show --position bet,edge", &[]).unwrap_err();
    assert_eq!(typed.to_string(), "--position: move 2: `edge` cannot happen here");
}

#[test]
fn rules_that_are_at_fault_are_refused() {
    for (fault, cause) in [
        ("--odds=0,0", "has a weight of 0"),
        ("--odds=4294967295,1", "add up to more than"),
        ("--undeclared", "`has_chance` is false"),
    ] {
        let refusal = |verb| run(verb, &[fault]).unwrap_err().to_string();
        assert!(refusal("match random random --position bet").contains(cause));
        for verb in
            ["solve", "best mcts --nodes 100", "best alphabeta --depth 4", "best minimax --depth 4", "best solver"]
        {
            assert!(refusal(verb).contains("cannot handle this game's chance"), "{verb} {fault}");
        }
    }
}
