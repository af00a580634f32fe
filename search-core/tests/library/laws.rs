//! The laws hold for sound games, and catch each kind of planted fault with a short line.

use std::ops::ControlFlow;

use search_core::laws::Laws;
use search_core::solve::{Knowledge, Packed, RulesOnly, Whole};
use search_core::{ArrayVec, Bounds, Identity, Notation, Player, Rules, Value};

use crate::toys::{Heap, Maze};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    RepeatedMove,
    MovesAfterTheEnd,
    NoMoves,
    IgnoresBreak,
    StaleHash,
    Recurs,
    HugePayoff,
    BothWin,
    MissingMove,
    Panics,
    ViewPassesTheTurn,
    SameText,
    SpacedText,
    SharedKey,
    WrongBound,
    PrunesTheBest,
}

/// A heap of 20 with a fault, most of which show only when 10 are left.
#[derive(Clone, Copy)]
struct Faulty(Fault);

type State = (u32, Player);
const SOUND: Heap = Heap(20);

impl Faulty {
    fn strikes(&self, fault: Fault, state: &State) -> bool {
        self.0 == fault && state.0 == 10
    }
}

impl Rules for Faulty {
    type State = State;
    type Move = u32;
    type List<T> = ArrayVec<T, 4>;

    fn start(&self) -> State {
        SOUND.start()
    }

    fn turn(&self, state: &State) -> Option<Player> {
        SOUND.turn(state).filter(|_| !self.strikes(Fault::MovesAfterTheEnd, state))
    }

    fn each_move(&self, state: &State, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        match self.0 {
            Fault::RepeatedMove if state.0 == 10 => [1, 2, 3, 1].into_iter().try_for_each(visit),
            Fault::MissingMove if state.0 == 10 => (1..3).try_for_each(visit),
            Fault::NoMoves if state.0 == 10 => ControlFlow::Continue(()),
            Fault::IgnoresBreak if state.0 == 10 => {
                let flows = [1, 2, 3].map(&mut visit);
                flows[2]
            }
            _ => SOUND.each_move(state, visit),
        }
    }

    fn play(&self, state: &mut State, taken: u32) {
        assert!(!self.strikes(Fault::Panics, state), "ten are left");
        if !self.strikes(Fault::Recurs, state) {
            SOUND.play(state, taken);
        }
    }

    fn payoff(&self, state: &State, who: Player) -> i32 {
        match self.0 {
            Fault::HugePayoff => 7 * SOUND.payoff(state, who),
            Fault::BothWin => 1,
            _ => SOUND.payoff(state, who),
        }
    }

    fn view(&self, state: &State, _: Player) -> State {
        (state.0, if self.strikes(Fault::ViewPassesTheTurn, state) { state.1.opponent() } else { state.1 })
    }

    fn recomputed_hash(&self, state: &State) -> u64 {
        self.hash(state) ^ u64::from(self.strikes(Fault::StaleHash, state))
    }
}

impl Notation for Faulty {
    fn identity(&self) -> Identity {
        Identity::new("heap")
    }

    fn move_text(&self, taken: u32) -> String {
        match self.0 {
            Fault::SameText => "take".into(),
            Fault::SpacedText => format!("take {taken}"),
            _ => taken.to_string(),
        }
    }

    fn diagram(&self, state: &State) -> String {
        state.0.to_string()
    }
}

impl Knowledge<Faulty> for Faulty {
    type Key = Whole<u32>;
    type Notes = ();

    fn key(&self, _: &Faulty, state: &State) -> Whole<u32> {
        Whole(if self.strikes(Fault::SharedKey, state) { 12 } else { state.0 })
    }

    fn study(&mut self, _: &Faulty, _: &State) {}

    fn bounds(&self, _: &Faulty, state: &State, (): &(), _: Value) -> Bounds {
        if self.strikes(Fault::WrongBound, state) { Bounds::exactly(Value::win_in(3)) } else { Bounds::UNKNOWN }
    }

    fn candidates(&self, rules: &Faulty, state: &State, (): &()) -> ArrayVec<u32, 4> {
        rules
            .moves(state)
            .into_iter()
            .filter(|&taken| taken != 2 || !self.strikes(Fault::PrunesTheBest, state))
            .collect()
    }
}

#[test]
fn sound_games_pass() {
    let game = Faulty(Fault::None);
    Laws::of(game).notation().model(SOUND).knowledge(game, 1000).assert_hold();
    for maze in Maze::samples(2) {
        Laws::of(maze).knowledge(RulesOnly, 1000).try_random_lines(8, 30).unwrap();
    }
}

#[test]
fn each_fault_is_named_with_a_short_line() {
    let faults = [
        (Fault::RepeatedMove, "listed twice"),
        (Fault::MovesAfterTheEnd, "a finished game has moves"),
        (Fault::NoMoves, "has no moves"),
        (Fault::IgnoresBreak, "goes on after its visitor breaks"),
        (Fault::StaleHash, "incremental hash"),
        (Fault::Recurs, "`can_repeat` is false"),
        (Fault::HugePayoff, "beyond `max_payoff`"),
        (Fault::BothWin, "sum to 2"),
        (Fault::MissingMove, "the model's move 3 is missing"),
        (Fault::Panics, "a panic: ten are left"),
        (Fault::ViewPassesTheTurn, "not the turn"),
        (Fault::SameText, "reads as Ok(1)"),
        (Fault::SpacedText, "the position `take 1` is unreadable"),
        (Fault::SharedKey, "same key"),
        (Fault::WrongBound, "knowledge claims"),
        (Fault::PrunesTheBest, "no candidate is a best move"),
    ];
    for (fault, description) in faults {
        let game = Faulty(fault);
        let laws = match fault {
            Fault::MissingMove => Laws::of(game).model(SOUND),
            Fault::SharedKey | Fault::WrongBound | Fault::PrunesTheBest => Laws::of(game).knowledge(game, 1000),
            _ => Laws::of(game).zero_sum().notation(),
        };
        let violation = laws.try_random_lines(64, 400).unwrap_err();
        assert!(violation.description.contains(description), "{fault:?}: {violation}");
        assert!(violation.moves.len() <= 12, "{fault:?}: {violation}");
    }
}

#[test]
fn an_evaluator_may_go_beyond_what_the_engine_clamps_to() {
    Laws::of(Faulty(Fault::None)).evaluator(|_: &State, _| i32::MAX, 2).try_random_lines(4, 30).unwrap();
}

#[test]
fn a_packed_key_must_fit_its_bits() {
    struct FourBits;

    impl Knowledge<Faulty> for FourBits {
        type Key = Packed;
        type Notes = ();

        fn key(&self, _: &Faulty, state: &State) -> Packed {
            Packed(u64::from(state.0) << 4)
        }

        fn key_bits(&self, _: &Faulty) -> u32 {
            4
        }

        fn study(&mut self, _: &Faulty, _: &State) {}
    }

    let violation = Laws::of(Faulty(Fault::None)).knowledge(FourBits, 100).check(&[]).unwrap_err();
    assert!(violation.description.contains("wider than `key_bits`"), "{violation}");
}

#[test]
#[should_panic(expected = "after the moves")]
fn the_one_line_form_panics_with_the_moves() {
    Laws::of(Faulty(Fault::StaleHash)).assert_hold();
}
