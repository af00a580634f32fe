//! Shadowing on the usual board, and the limits of its guarantee. `verify halite` has every small case.

use proptest::prelude::*;
use search_core_halite::Direction::{self, East, North, South};
use search_core_halite::herding::{Line, Shadow, shadow};
use search_core_halite::{Action, Halite, Order, Setup, Torus};

use crate::{A, B, at, game, seeded};

/// The reply of the first player's ship to the second's, on the line from 2,5 to 9,5.
fn reply(game: &Halite, setup: Setup<'_>) -> Shadow {
    let (state, line) = (setup.build().unwrap(), Line::new(game.torus(), at(2, 5), East, 8).unwrap());
    shadow(game, &state, line, &state.fleet(A).ships()[0], &state.fleet(B).ships()[0])
}

#[test]
fn only_lines_that_one_ship_can_hold_exist() {
    let torus = Torus::default();
    let lengths: Vec<u32> = (0..30).filter(|&length| Line::new(torus, at(0, 0), East, length).is_some()).collect();
    assert_eq!(lengths, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 21]);
    assert_eq!(Line::new(torus, at(21, 0), East, 1), None);
    assert!(Line::new(torus, at(3, 1), North, 3).unwrap().cells().eq([at(3, 1), at(3, 0), at(3, 20)]));
}

#[test]
fn nothing_is_promised_for_a_guard_that_is_late_heavy_or_barred_by_a_shipyard() {
    let (usual, costly) = (game(2, |_| {}), game(2, |config| config.move_cost = 0.5));
    let facing = |game, x, cargo| Halite::setup(game).ship(A, at(x, 5), cargo).ship(B, at(5, 4), 100.0);
    assert!(reply(&usual, facing(&usual, 4, 60.0)).holds);
    assert!(!reply(&usual, facing(&usual, 3, 0.0)).holds);
    assert!(!reply(&usual, facing(&usual, 4, 100.0)).holds);
    assert!(!reply(&costly, facing(&costly, 4, 60.0)).holds);
    let barred = reply(&usual, facing(&usual, 4, 0.0).yard(B, at(5, 5)));
    assert!(!barred.holds && barred.to != at(5, 5));
}

#[test]
fn a_guard_off_the_line_heads_for_it_and_not_for_the_intruder() {
    let game = game(2, |_| {});
    let reply = reply(&game, game.setup().ship(A, at(5, 2), 0.0).ship(B, at(5, 1), 100.0));
    assert_eq!((reply.order, reply.holds), (Order::Move(South), false));
}

#[test]
fn a_guard_mines_only_when_it_must() {
    let game = game(2, |_| {});
    let stays = |y| {
        let setup = game.setup().cell(at(5, 5), 100.0).ship(A, at(5, 5), 0.0).ship(B, at(5, y), 100.0);
        reply(&game, setup).order == Order::Stay
    };
    assert_eq!([stays(3), stays(4)], [false, true]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_intruder_lives_on_a_held_line(
        length in prop::sample::select(&[1, 4, 10, 21][..]), way in 0..4usize, start in (0..21u8, 0..21u8),
        moves in prop::collection::vec(0..5usize, 150),
    ) {
        let game = game(2, |_| {});
        let (torus, start) = (game.torus(), at(start.0, start.1));
        let line = Line::new(torus, start, Direction::ALL[way], length).unwrap();
        let beside = torus.neighbour(start, Direction::ALL[(way + 1) % 4]);
        let mut state = game.setup().ship(A, start, 0.0).ship(B, beside, 1.0).build().unwrap();
        for way in moves {
            let Some(&intruder) = state.fleet(B).ships().first() else { break };
            let guard = state.fleet(A).ships()[0];
            let reply = shadow(&game, &state, line, &guard, &intruder);
            prop_assert!(reply.holds && line.contains(reply.to) && !line.contains(intruder.at));
            let orders = [(guard.id, reply.order), (intruder.id, Direction::ALL.get(way).copied().into())];
            game.step(&mut state, &orders.map(|order| Action::from_iter([order])));
        }
        prop_assert_eq!(state.fleet(A).ships().len(), 1);
    }
}
