//! The objectives, against exhaustive search and the simulator.

use search_core::path::{Mix, Objective, PathFinder, Planner, Timed};
use search_core::{Budget, Random, Stop};
use search_core_halite::objective::{Harvest, Hazard, Leg, Territory};
use search_core_halite::oracle::{Ending, best_harvest};
use search_core_halite::reference::{best_reward, best_reward_pruned};
use search_core_halite::{Action, Control, Direction, Halite, Order, Point, State, Torus};

use crate::{A, B, at, game};

/// The best route's reward and cells.
fn plan<O: Objective<Torus>>(state: &State, objective: &O, rounds: u32, width: usize) -> (f64, Vec<Point>) {
    let (torus, mut planner) = (state.torus(), Planner::new(width));
    let plan =
        planner.plan_from(&torus, objective, [state.fleet(A).ships()[0].at], rounds, &Budget::unlimited()).unwrap();
    let (end, reward) = plan.layer(rounds).max_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
    (reward, plan.route(&end, rounds).unwrap().unwrap().steps().iter().map(|leg| leg.to).collect())
}

/// A generated map with one ship, which is on its shipyard.
fn lone_ship(game: &Halite, seed: u64) -> State {
    let (map, torus) = (game.map(seed), game.torus());
    let start = torus.point(Random::new(seed).below(torus.area() as u32) as usize).unwrap();
    let setup = torus.points().fold(game.setup(), |setup, point| setup.cell(point, map.halite(point).min(500.0)));
    setup.cell(start, 0.0).yard(A, start).ship(A, start, 0.0).build().unwrap()
}

#[test]
fn a_wide_planner_finds_the_optimum_of_a_mix() {
    let game = game(4, |config| (config.size, config.starting_halite) = (6, 4000));
    for seed in 0..10 {
        let state = game.map(seed);
        let ship = &state.fleet(A).ships()[0];
        let mix = Mix::new(
            Harvest::new(&game, &state).with_clusters(0.1).unwrap(),
            Hazard::new(&game, &state, ship).unwrap(),
        )
        .and(Territory::by_area(&state, ship).unwrap(), 2.0);
        let best = best_reward(game.torus(), &mix, ship.at, 6);
        assert_eq!(Some(plan(&state, &mix, 6, 4096).0), best);
        assert_eq!(best_reward_pruned(game.torus(), &mix, ship.at, 6), best);
    }
}

#[test]
fn pruning_is_sound_beside_a_cell_that_starts_above_the_cap() {
    let game = game(1, |_| {});
    let state = game.setup().ship(A, at(3, 3), 0.0).cell(at(3, 3), 900.0).cell(at(4, 3), 1400.0).build().unwrap();
    let (torus, harvest) = (game.torus(), Harvest::new(&game, &state));
    for rounds in 1..=7 {
        assert_eq!(
            best_reward_pruned(torus, &harvest, at(3, 3), rounds),
            best_reward(torus, &harvest, at(3, 3), rounds)
        );
    }
}

#[test]
fn the_best_harvest_is_within_one_percent_at_horizon_12() {
    let game = game(1, |_| {});
    let share = |seed| {
        let state = lone_ship(&game, seed);
        let ship = &state.fleet(A).ships()[0];
        let found =
            best_harvest(&game, &state, ship, 12, Ending::Anywhere, &Budget::unlimited()).unwrap().unwrap().halite;
        let best = best_reward_pruned(game.torus(), &Harvest::new(&game, &state), ship.at, 12).unwrap();
        assert!(found <= best);
        found / best
    };
    assert!((0..10).map(share).sum::<f64>() / 10.0 >= 0.99);
}

#[test]
fn a_route_banks_in_the_simulator_what_it_promises() {
    let game = game(1, |_| {});
    for (seed, rounds) in (0..12).zip([6, 14, 20, 60].into_iter().cycle()) {
        let mut state = lone_ship(&game, seed);
        let ship = state.fleet(A).ships()[0];
        let route = best_harvest(&game, &state, &ship, rounds, Ending::Home, &Budget::unlimited()).unwrap().unwrap();
        for (&order, &cell) in route.orders.iter().zip(&route.cells) {
            game.step(&mut state, &[Action::from_iter([(ship.id, order)])]);
            assert_eq!(state.fleet(A).ships()[0].at, cell);
        }
        // The rules round each yield down, and the model does not.
        let banked = state.fleet(A).bank();
        assert!(banked >= 0.98 * route.halite - f64::from(rounds), "{banked} of {}", route.halite);
        assert!(rounds > 12 || banked <= route.halite + 0.01);
        assert_eq!(state.fleet(A).cargo(), 0.0);
    }
}

#[test]
fn there_is_no_way_home_without_time_or_a_shipyard() {
    let game = game(1, |_| {});
    let homeless = game.setup().ship(A, at(0, 0), 0.0);
    for (setup, rounds) in [(homeless.clone(), 300), (homeless.clone(), 0), (homeless.yard(A, at(3, 3)), 5)] {
        let state = setup.build().unwrap();
        assert_eq!(
            best_harvest(&game, &state, &state.fleet(A).ships()[0], rounds, Ending::Home, &Budget::unlimited()),
            Ok(None)
        );
    }
}

#[test]
fn a_harvest_that_is_cut_short_says_so() {
    let game = game(1, |_| {});
    let (state, budget) = (lone_ship(&game, 1), Budget::unlimited().nodes(100));
    assert_eq!(best_harvest(&game, &state, &state.fleet(A).ships()[0], 300, Ending::Home, &budget), Err(Stop::Nodes));
}

#[test]
fn regrowth_and_clusters_change_the_choice_of_cell() {
    let game = game(1, |_| {});
    let ship = game.setup().ship(A, at(10, 10), 0.0);
    let state = ship.clone().cell(at(10, 14), 100.0).build().unwrap();
    assert!((plan(&state, &Harvest::new(&game, &state), 5, 1).0 - 25.0 * 1.02f64.powi(3)).abs() < 1e-3);
    assert_eq!(plan(&state, &Harvest::new(&game, &state).without_regrowth(), 5, 1).0, 25.0);

    let state = ship
        .cell(at(7, 10), 110.0)
        .cell(at(13, 10), 100.0)
        .cell(at(14, 10), 90.0)
        .cell(at(14, 11), 90.0)
        .build()
        .unwrap();
    assert_eq!(plan(&state, &Harvest::new(&game, &state), 4, 1).1[3], at(7, 10));
    assert_eq!(plan(&state, &Harvest::new(&game, &state).with_clusters(0.5).unwrap(), 4, 1).1[3], at(13, 10));
}

#[test]
fn one_backward_plan_serves_every_cell() {
    let game = game(1, |config| (config.size, config.starting_halite) = (5, 3000));
    let (state, torus) = (lone_ship(&game, 1), game.torus());
    let harvest = Harvest::new(&game, &state).without_regrowth();
    let mut planner = Planner::new(4096);
    let plan = planner.plan_to(&torus, &harvest, [state.fleet(A).yards()[0].at], 6, &Budget::unlimited()).unwrap();
    for start in torus.points() {
        let best = best_reward(torus, &harvest.clone().returning(A, 6).unwrap(), start, 6).unwrap();
        assert!((plan.reward(&start, 6).unwrap() - best).abs() < 1e-3);
    }
}

#[test]
fn hazard_steers_both_searches_round_hunters_and_shipyards() {
    let game = game(2, |_| {});
    let setup = game.setup().ship(A, at(5, 5), 300.0).ship(B, at(7, 5), 0.0).yard(B, at(5, 6));
    let state = setup.cell(at(6, 5), 200.0).cell(at(4, 5), 150.0).build().unwrap();
    let (harvest, hazard) =
        (Harvest::new(&game, &state), Hazard::new(&game, &state, &state.fleet(A).ships()[0]).unwrap());
    assert_eq!(plan(&state, &harvest, 2, 1).1[0], at(6, 5));
    assert_eq!(plan(&state, &Mix::new(harvest, hazard.clone()), 2, 1).1[0], at(4, 5));

    let torus = game.torus();
    let timed = Timed::new(&torus, &hazard, 0..=12);
    let answer = PathFinder::dense().dijkstra(
        &timed,
        timed.start(at(5, 5)),
        |visit| visit.node == at(5, 7),
        &Budget::unlimited(),
    );
    let orders: Vec<Order> = answer.path().unwrap().moves().iter().map(|leg| leg.mv.into()).collect();
    assert_eq!(orders[..3], [Direction::West, Direction::South, Direction::South].map(Order::Move));
}

#[test]
fn control_goes_to_the_nearest_empty_ship_and_territory_is_its_gain() {
    let game = game(2, |config| (config.size, config.starting_halite) = (8, 5000));
    let (map, torus) = (game.map(4), game.torus());
    let others = torus.points().fold(game.setup(), |setup, point| setup.cell(point, map.halite(point)));
    let others = others.ship(A, at(0, 0), 0.0).ship(B, at(4, 2), 0.0).ship(B, at(6, 7), 0.0).ship(B, at(1, 1), 9.0);
    let without = others.clone().build().unwrap();
    let before = Control::new(&without);
    for point in torus.points() {
        let nearest = |player| {
            without
                .fleet(player)
                .ships()
                .iter()
                .filter(|ship| ship.cargo == 0.0)
                .map(|ship| torus.distance(ship.at, point))
                .min()
        };
        assert_eq!(
            before.owner(point),
            (nearest(A) != nearest(B)).then(|| if nearest(A) < nearest(B) { A } else { B })
        );

        let Ok(with) = others.clone().ship(A, point, 0.0).build() else { continue };
        let (after, ship, stay) = (Control::new(&with), &with.fleet(A).ships()[1], Leg::new(point, point, None, 0));
        assert_eq!(
            Territory::by_area(&with, ship).unwrap().reward(&(), &stay),
            Some((after.area(A) - before.area(A)) as f64)
        );
        assert_eq!(
            Territory::by_halite(&with, ship).unwrap().reward(&(), &stay),
            Some(after.halite(A) - before.halite(A))
        );
    }
}
