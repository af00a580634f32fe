//! Games that have only their rules: with a die or without, and for any number of seats.

use std::cell::Cell;
use std::ops::ControlFlow;

use arena::clap::{self, Args};
use arena::{Arena, Error, Game, Verbs};
use search_core::{ArrayVec, Identity, Notation, Player, Rules};
use serde_json::Value;

use super::{column, objects};

/// Players add 1 or 2 to a total, and whoever reaches the `goal` wins. With a `die` they may instead roll, which adds 4 three
/// times in four and else nothing.
#[derive(Args, Clone)]
struct Race {
    #[arg(long, default_value_t = 2)]
    seats: u8,
    #[arg(long)]
    goal: u8,
    #[arg(long)]
    die: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    total: u8,
    turns: u8,
    is_rolling: bool,
}

thread_local! {
    static MOVES_PLAYED: Cell<u64> = const { Cell::new(0) };
}

impl Rules for Race {
    type State = State;
    type Move = &'static str;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> State {
        State { total: 0, turns: 0, is_rolling: false }
    }

    fn turn(&self, state: &State) -> Option<Player> {
        let mover = if state.is_rolling { Player::CHANCE } else { Player::new(state.turns % self.seats) };
        (state.total < self.goal && state.turns < 100).then_some(mover)
    }

    fn each_move(&self, state: &State, visit: impl FnMut(Self::Move) -> ControlFlow<()>) -> ControlFlow<()> {
        let moves = if state.is_rolling { &["4", "0"] } else { &["1", "2", "roll"][..2 + usize::from(self.die)] };
        moves.iter().copied().try_for_each(visit)
    }

    fn play(&self, state: &mut State, mv: Self::Move) {
        MOVES_PLAYED.set(MOVES_PLAYED.get() + 1);
        state.is_rolling = mv == "roll";
        state.total += mv.parse().unwrap_or(0);
        state.turns += u8::from(!state.is_rolling);
    }

    fn payoff(&self, state: &State, who: Player) -> i32 {
        if who == Player::new((state.turns - 1) % self.seats) { 1 } else { -1 }
    }

    fn players(&self) -> u8 {
        self.seats
    }

    fn has_chance(&self) -> bool {
        self.die
    }

    fn chance_weight(&self, _: &State, outcome: Self::Move) -> u32 {
        if outcome == "4" { 3 } else { 1 }
    }
}

impl Notation for Race {
    fn identity(&self) -> Identity {
        Identity::new("race")
    }

    fn move_text(&self, mv: Self::Move) -> String {
        mv.into()
    }

    fn diagram(&self, state: &State) -> String {
        state.total.to_string()
    }
}

impl Game for Race {
    type Rules = Self;
    type Options = Self;

    fn name() -> String {
        "race".into()
    }

    fn about() -> String {
        "A race to a total".into()
    }

    fn new(options: Self) -> arena::Result<Self> {
        Ok(options)
    }

    fn rules(&self) -> &Self {
        self
    }

    fn add_verbs(verbs: &mut Verbs) {
        verbs.standard_without_tune::<Self>();
    }
}

fn run(arguments: &str) -> Result<String, Error> {
    let (mut out, words) = (Vec::new(), arguments.split_whitespace().chain(["--json", "--memory", "1MiB"]));
    Arena::new("race").game::<Race>().run_with(words, &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

fn rows(arguments: &str) -> Vec<Value> {
    objects(&run(arguments).unwrap())
}

#[test]
fn a_game_with_no_evaluator_is_proven_or_else_estimated_by_simulation() {
    let review = rows("analyse --goal 7 -p 1,1,1,2,2 --nodes 10k");
    assert_eq!(column(&review, "before"), "win loss win win win");
    assert_eq!(column(&review, "mistake"), "false false true true false");
    let review = rows("analyse --goal 90 -p 1,1,1 --nodes 60");
    assert_eq!(column(&review, "before"), "unknown unknown unknown");
    assert!(review.iter().any(|ply| ply["before_value"].as_f64().is_some_and(|value| value != 0.0)), "{review:?}");
}

#[test]
fn a_roll_is_valued_by_its_odds_and_is_no_mistake() {
    // With 3 to go, 1 and 2 lose. A roll wins with p = 3/4 + (1 - p)/4 = 0.8, which is worth 0.6.
    let top = rows("best --goal 3 --die --top 3 --nodes 24k");
    assert_eq!((&top[0]["move"], &top[0]["outcome"]), (&"roll".into(), &"unknown".into()));
    assert!((top[0]["value"].as_f64().unwrap() - 0.6).abs() < 0.1 && top[1]["value"].as_f64() < Some(-0.9), "{top:?}");

    let review = rows("analyse --goal 3 --die -p roll,0,1,2 --nodes 6k");
    assert_eq!(column(&review, "player"), "player 1 chance player 2 player 1");
    assert_eq!(
        [column(&review, "mistake"), column(&review[..3], "best")],
        ["false false true false", "roll null roll"]
    );
    assert!(review[1]["values_for"] == "player 1" && review[1]["after_value"].as_f64() < Some(-0.3), "{review:?}");
    assert!(run("analyse --goal 3 --die -p roll,0,roll --nodes 100 --out -").unwrap().contains("Luck"));
    assert!(
        run("best --goal 3 --die -p roll --top 1").is_err_and(|error| error.to_string().contains("chance is to move"))
    );
}

#[test]
fn the_top_moves_share_the_limits() {
    let work = |arguments: &str| {
        MOVES_PLAYED.set(0);
        rows(&format!("best mcts:stops_early=off --goal 90 --die --nodes 600 {arguments}"));
        MOVES_PLAYED.get()
    };
    let (alone, ranking) = (work(""), [work("--top 1"), work("--top 3")]);
    assert!(ranking.iter().all(|work| (alone / 2..alone * 3 / 2).contains(work)), "{alone} {ranking:?}");
}

#[test]
fn each_of_three_seats_has_its_own_values() {
    let review = rows("analyse --seats 3 --goal 6 -p 2,2,1,1 --nodes 2k");
    assert_eq!(column(&review, "player"), "player 1 player 2 player 3 player 1");
    assert_eq!([column(&review[2..], "best"), column(&review[2..], "mistake")], ["2 1", "true false"]);
    assert_eq!([&review[2]["before"], &review[3]["after"]], ["win", "win"]);
    assert_eq!(column(&rows("best --seats 3 --goal 6 -p 2,2 --top 2 --nodes 2k"), "move"), "2 1");
    let by_luck = rows("analyse --seats 3 --goal 90 -p 1,2,1,2,1,2,1,2 --nodes 8");
    assert!(by_luck.iter().all(|ply| ply["mistake"] == false), "{by_luck:?}");
    assert!(run("best random --seats 3 --goal 6 --top 2").is_err_and(|error| error.to_string().contains("only mcts")));
}
