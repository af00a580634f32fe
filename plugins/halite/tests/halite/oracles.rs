//! The forecasts of moves and of repayment.

use search_core_halite::Direction::{East, North, West};
use search_core_halite::oracle::{Forecaster, likely_moves, payback};
use search_core_halite::{Action, Agent, Halite, Miner, Order};

use crate::{A, B, at, game};

#[test]
fn a_rich_ship_is_expected_to_go_home_and_an_empty_one_to_mine() {
    let game = game(2, |_| {});
    let setup = game.setup().step(100).ship(A, at(3, 3), 600.0).ship(B, at(12, 12), 0.0).yard(A, at(6, 3));
    let lines = likely_moves(&game, &setup.cell(at(12, 12), 450.0).build().unwrap(), 3);
    assert_eq!((&lines[0].1[..], &lines[1].1[..]), (&[Order::Move(East); 3][..], &[Order::Stay; 3][..]));
}

#[test]
fn ships_of_one_fleet_are_not_expected_to_meet() {
    let game = game(1, |_| {});
    let setup = game.setup().step(100).yard(A, at(3, 3)).ship(A, at(2, 3), 600.0).ship(A, at(4, 3), 600.0);
    let (state, mut forecaster) = (setup.build().unwrap(), Forecaster::new());
    forecaster.observe(&game, &state);
    assert!(forecaster.odds().iter().map(|odds| odds.likeliest()).eq([East, West].map(Order::Move)));
    assert!(likely_moves(&game, &state, 4).iter().all(|(_, orders)| orders.len() == 4));
}

#[test]
fn forecasts_stop_with_the_game() {
    let game = game(1, |_| {});
    assert_eq!(likely_moves(&game, &game.setup().step(397).ship(A, at(0, 0), 0.0).build().unwrap(), 9)[0].1.len(), 2);
}

#[test]
fn a_habit_is_learnt() {
    let game = game(1, |_| {});
    let mut state = game.setup().ship(A, at(3, 3), 0.0).build().unwrap();
    let (mut forecaster, mut chances) = (Forecaster::new(), Vec::new());
    for _ in 0..200 {
        forecaster.observe(&game, &state);
        let odds = forecaster.odds()[0];
        chances.push(odds.chance(Order::Move(North)));
        game.step(&mut state, &[Action::from_iter([(odds.ship().id, Order::Move(North))])]);
    }
    assert!(chances[3] < 0.5 && chances[199] > 0.8, "{chances:?}");
}

#[test]
fn the_forecast_beats_guessing_that_a_ship_repeats_itself() {
    let game = Halite::default();
    let (mut state, mut forecaster, mut last) = (game.map(2), Forecaster::new(), vec![Action::new(); 4]);
    let (mut right, mut naively_right) = (0, 0);
    while state.step() < 150 {
        forecaster.observe(&game, &state);
        let actions: Vec<Action> = state.players().map(|player| Miner::default().act(&game, &state, player)).collect();
        for odds in forecaster.odds() {
            let order = |actions: &[Action]| actions[odds.ship().owner.index()].order(odds.ship().id);
            right += u32::from(odds.likeliest() == order(&actions));
            naively_right += u32::from(order(&last) == order(&actions));
        }
        game.step(&mut state, &actions);
        last = actions;
    }
    assert!(right > naively_right, "{right} against {naively_right}");
}

#[test]
fn the_chance_of_repaying_agrees_with_the_verdict_and_falls_with_the_price() {
    let chances = [0, 100, 500, 5000].map(|price| {
        let game = game(4, |config| config.spawn_cost = price);
        let forecast = payback(&game, &game.map(3), A);
        assert_eq!(forecast.repays(), forecast.chance >= 0.5);
        forecast.chance
    });
    assert!(chances[0] == 1.0 && chances.is_sorted_by(|one, other| one > other) && chances[3] > 0.0, "{chances:?}");
}

#[test]
fn a_ship_with_no_time_or_nothing_to_mine_earns_nothing() {
    let game = game(2, |_| {});
    let setup = || game.setup().yard(A, at(3, 3));
    for setup in [setup(), setup().cell(at(3, 4), 500.0).step(395)] {
        let forecast = payback(&game, &setup.build().unwrap(), A);
        assert_eq!([forecast.earnings, forecast.chance, forecast.gain], [0.0; 3]);
    }
}

#[test]
fn lateness_crowding_and_depletion_each_stop_a_ship_from_repaying() {
    let game = game(1, |_| {});
    let forecast = |step, ships, halite| {
        let cells =
            game.torus().points().step_by(2).fold(game.setup().step(step), |setup, point| setup.cell(point, halite));
        payback(
            &game,
            &game.torus().points().take(ships).fold(cells, |setup, point| setup.ship(A, point, 0.0)).build().unwrap(),
            A,
        )
    };
    let usual = forecast(250, 40, 100.0);
    assert!(usual.repays() && usual.gain > 0.0);
    assert_eq!(
        [forecast(380, 40, 100.0), forecast(250, 200, 100.0), forecast(250, 40, 10.0)].map(|payback| payback.repays()),
        [false; 3]
    );
}
