//! Scenarios that show each of the bot's behaviours, and whole games.

use proptest::prelude::*;
use search_core::{Budget, ChooseMove, Notation, Player, Rules};
use search_core_halite::Direction::{East, North, West};
use search_core_halite::bot::{Behaviour, Bot, Settings, Skills};
use search_core_halite::{Action, Agent, AgentPlayer, Event, Greedy, Halite, Miner, Order, Point, Setup, State};

use crate::{A, B, at, game, play_round, seeded};

const HOME: Point = at(5, 5);

/// Mid-game, with a shipyard each and no money. The rival's ship is far away, and loaded.
fn scene(game: &Halite) -> Setup<'_> {
    game.setup().step(200).yard(A, HOME).yard(B, at(15, 15)).ship(B, at(15, 16), 900.0)
}

fn with(skills: Skills) -> Bot {
    Bot::new(Settings::default().with(skills))
}

fn without(skills: Skills) -> Bot {
    Bot::new(Settings::default().without(skills))
}

fn behaviours(bot: &Bot) -> Vec<Behaviour> {
    bot.intents().iter().map(|intent| intent.behaviour).collect()
}

/// A rival that gives each ship the order that a function chooses.
struct Scripted<F>(F);

impl<F: FnMut(&State, Point) -> Order> Agent for Scripted<F> {
    fn act(&mut self, _: &Halite, state: &State, player: Player) -> Action {
        state.fleet(player).ships().iter().map(|ship| (ship.id, self.0(state, ship.at))).collect()
    }
}

fn play(game: &Halite, state: &mut State, agents: &mut [&mut dyn Agent], rounds: u32) -> Vec<Event> {
    (0..rounds).flat_map(|_| play_round(game, state, agents)).collect()
}

#[test]
fn a_ship_mines_a_rich_cell_and_returns_with_the_cargo() {
    let game = game(2, |_| {});
    let mut state = scene(&game).ship(A, HOME, 0.0).cell(at(8, 6), 500.0).cell(at(4, 5), 10.0).build().unwrap();
    let (mut bot, mut seen) = (without(Skills::FARM), Vec::new());
    while state.fleet(A).bank() == 0.0 {
        play_round(&game, &mut state, &mut [&mut bot]);
        seen.extend(bot.intents().iter().map(|intent| (intent.behaviour, intent.target)));
        assert!(state.step() < 225);
    }
    seen.dedup();
    assert_eq!(seen, [(Behaviour::Mine, at(8, 6)), (Behaviour::Return, HOME)]);
    assert!(state.fleet(A).bank() > 300.0);
}

#[test]
fn the_planner_bends_a_miners_route_through_a_cell_worth_a_stop() {
    let game = game(2, |_| {});
    let state = scene(&game).ship(A, HOME, 0.0).cell(at(8, 8), 500.0).cell(at(5, 7), 220.0).build().unwrap();
    let mut bot = Bot::new(Settings::default().with(Skills::ROUTE).without(Skills::FARM));
    bot.act(&game, &state, A);
    let intent = &bot.intents()[0];
    assert_eq!((intent.target, &intent.route[..3]), (at(8, 8), &[at(5, 6), at(5, 7), at(5, 7)][..]));
}

#[test]
fn the_way_home_goes_round_a_rivals_shipyard() {
    let game = game(2, |_| {});
    for mut bot in [Bot::default(), with(Skills::ROUTE)] {
        let mut state = scene(&game).ship(A, at(11, 5), 400.0).yard(B, at(7, 5)).build().unwrap();
        play(&game, &mut state, &mut [&mut bot], 1);
        assert_eq!(bot.intents()[0].route.last(), Some(&HOME));
        play(&game, &mut state, &mut [&mut bot], 7);
        assert_eq!(state.fleet(A).bank(), 400.0);
    }
}

#[test]
fn a_chased_ship_gets_home() {
    let game = game(2, |_| {});
    let mut state =
        scene(&game).ship(A, at(10, 5), 300.0).cell(at(10, 5), 400.0).ship(B, at(11, 5), 0.0).build().unwrap();
    play(&game, &mut state, &mut [&mut Bot::default(), &mut Scripted(|_: &State, _| Order::Move(West))], 5);
    assert_eq!(state.fleet(A).bank(), 300.0);
}

#[test]
fn a_rich_ship_with_no_way_out_converts() {
    let game = game(2, |_| {});
    let hunters = [at(9, 10), at(11, 10), at(10, 9), at(10, 11)];
    let state = hunters
        .into_iter()
        .fold(scene(&game).ship(A, at(10, 10), 3000.0).ship(A, HOME, 0.0), |setup, cell| setup.ship(B, cell, 0.0));
    let state = state.build().unwrap();
    assert_eq!(Bot::default().act(&game, &state, A).order(state.fleet(A).ships()[0].id), Order::Convert);
}

#[test]
fn harassers_encircle_and_sink_prey_that_dodges() {
    let game = game(2, |_| {});
    let hunters = [at(5, 2), at(9, 6), at(6, 9), at(2, 6), at(9, 9), at(8, 4)];
    let start = hunters
        .into_iter()
        .fold(scene(&game).ship(B, at(6, 6), 300.0), |setup, cell| setup.ship(A, cell, 0.0))
        .build()
        .unwrap();
    let is_caught = |bot: &mut Bot| {
        let events = play(&game, &mut start.clone(), &mut [bot, &mut Miner::default()], 14);
        events
            .iter()
            .any(|event| matches!(event, Event::Sunk(prey, Some(hunter)) if prey.cargo >= 300.0 && hunter.owner == A))
    };
    assert!(is_caught(&mut Bot::default()));
    assert!(!is_caught(&mut without(Skills::HARASS)));
}

#[test]
fn of_two_equal_prey_the_rival_nearest_in_rank_is_harassed() {
    let game = game(4, |_| {});
    let (east, west) = (Player::new(2), Player::new(3));
    for (near, far, side) in [(east, west, East), (west, east, West)] {
        let setup = game
            .setup()
            .step(200)
            .yard(A, at(10, 2))
            .ship(A, at(10, 10), 0.0)
            .bank(A, 400.0)
            .ship(B, at(0, 0), 0.0)
            .bank(B, 20_000.0);
        let state = setup
            .ship(east, at(13, 10), 200.0)
            .ship(west, at(7, 10), 200.0)
            .bank(near, 900.0)
            .bank(far, 40_000.0)
            .build()
            .unwrap();
        let mut bot = Bot::default();
        assert_eq!(bot.act(&game, &state, A).order(state.fleet(A).ships()[0].id), Order::Move(side));
        assert_eq!(behaviours(&bot), [Behaviour::Harass]);
    }
}

#[test]
fn an_endless_chase_is_given_up() {
    let game = game(2, |_| {});
    let start = game.setup().step(200).yard(A, HOME).ship(A, at(1, 12), 0.0).ship(B, at(3, 12), 300.0).build().unwrap();
    let keeps_chasing = |mut bot: Bot| {
        let mut state = start.clone();
        (0..60).all(|_| {
            play_round(&game, &mut state, &mut [&mut bot, &mut Scripted(|_: &State, _| Order::Move(East))]);
            behaviours(&bot) == [Behaviour::Harass]
        })
    };
    assert!(keeps_chasing(Bot::default()));
    assert!(!keeps_chasing(with(Skills::GIVE_UP)));
}

#[test]
fn a_blocked_target_is_given_up() {
    let game = game(2, |_| {});
    let walls =
        [at(7, 5), at(9, 5), at(8, 4), at(8, 6)].into_iter().fold(scene(&game), |setup, cell| setup.yard(B, cell));
    let start = walls.ship(A, HOME, 0.0).cell(at(8, 5), 500.0).cell(at(1, 5), 40.0).build().unwrap();
    let mines = |mut bot: Bot| {
        play(&game, &mut start.clone(), &mut [&mut bot], 16)
            .iter()
            .any(|event| matches!(event, Event::Mined(ship, _) if ship.owner == A))
    };
    assert!(mines(with(Skills::GIVE_UP)));
    assert!(!mines(Bot::default()));
}

/// Eight idle ships, and a young crop round the shipyard.
fn farm(game: &Halite) -> Setup<'_> {
    let crop = [at(4, 4), at(6, 4), at(4, 6), at(6, 6), at(5, 3), at(5, 7), at(3, 5), at(7, 5)];
    let setup = crop.into_iter().fold(scene(game), |setup, cell| setup.cell(cell, 50.0));
    (1..9).fold(setup, |setup, x| setup.ship(A, at(x, 1), 0.0))
}

#[test]
fn the_farm_is_left_to_grow() {
    let game = game(2, |_| {});
    let crop = |mut bot: Bot| {
        let mut state = farm(&game).build().unwrap();
        play(&game, &mut state, &mut [&mut bot], 50);
        state.cells().iter().sum::<f64>()
    };
    assert!(crop(Bot::default()) > 1000.0);
    assert!(crop(without(Skills::FARM | Skills::PATROL)) < 400.0);
}

#[test]
fn the_patrol_holds_its_line_round_the_farm_instead_of_chasing() {
    let game = game(2, |_| {});
    let (mut state, mut bot) = (farm(&game).ship(B, at(0, 12), 40.0).build().unwrap(), Bot::default());
    let mut passer_by = Scripted(|_: &State, _| Order::Move(East));
    play(&game, &mut state, &mut [&mut bot, &mut passer_by], 16);
    let line: Vec<Point> = state.fleet(A).ships().iter().map(|ship| ship.at).collect();
    play(&game, &mut state, &mut [&mut bot, &mut passer_by], 10);

    let holding: Vec<Point> =
        state.fleet(A).ships().iter().map(|ship| ship.at).filter(|cell| line.contains(cell)).collect();
    assert!(
        behaviours(&bot).iter().filter(|&&behaviour| behaviour == Behaviour::Patrol).count() >= 6 && holding.len() >= 6
    );
    let crop = game.torus().points().filter(|&cell| state.halite(cell) > 0.0);
    assert!(crop.into_iter().all(|cell| holding.iter().any(|&post| game.torus().distance(post, cell) <= 2)));
    assert_eq!(state.fleet(A).cargo(), 0.0);
}

#[test]
fn a_loaded_rival_is_shadowed_along_the_edge_of_the_farm_and_sunk_where_it_crosses() {
    let game = game(2, |_| {});
    let crop = (3..8).fold(scene(&game), |setup, x| setup.cell(at(x, 7), 200.0));
    let fleet = [at(4, 8), at(5, 1), at(3, 1)].into_iter().fold(crop, |setup, cell| setup.ship(A, cell, 0.0));
    let start = fleet.ship(B, at(3, 9), 100.0).build().unwrap();
    let (guard, intruder) = (start.fleet(A).ships()[0].id, start.fleet(B).ships()[1].id);
    let is_sunk = |mut bot: Bot| {
        let mut state = start.clone();
        let mut keeps_to_the_edge = true;
        for way in [East, East, East, East, West, North] {
            let action = bot.act(&game, &state, A);
            game.step(&mut state, &[action, Action::from_iter([(intruder, Order::Move(way))])]);
            keeps_to_the_edge &= behaviours(&bot)[0] == Behaviour::Herd && state.ship(guard).unwrap().at.y == 8;
        }
        (keeps_to_the_edge, state.ship(intruder).is_none())
    };
    assert_eq!(is_sunk(without(Skills::HARASS)), (true, true));
    assert_eq!(is_sunk(without(Skills::HARASS | Skills::HERD)), (false, false));
}

#[test]
fn of_two_threatened_edges_the_one_with_more_behind_it_is_guarded() {
    let game = game(2, |_| {});
    for (west, east, edge) in [(300.0, 60.0, 1), (60.0, 300.0, 9)] {
        let crop = scene(&game).cell(at(2, 5), west).cell(at(8, 5), east).ship(A, HOME, 0.0).ship(A, at(5, 15), 50.0);
        let state = crop.ship(B, at(20, 5), 100.0).ship(B, at(11, 5), 100.0).build().unwrap();
        let mut settings = Settings::default().without(Skills::HARASS | Skills::PATROL);
        [("grip", 0.1), ("herd_worth", 100.0)].into_iter().for_each(|(name, value)| settings.set(name, value).unwrap());
        let mut bot = Bot::new(settings);
        bot.act(&game, &state, A);
        assert_eq!((bot.intents()[0].behaviour, bot.intents()[0].target), (Behaviour::Herd, at(edge, 5)));
    }
}

#[test]
fn a_guard_saves_the_shipyard_from_a_ram() {
    let game = game(2, |_| {});
    let start = scene(&game)
        .ship(A, at(5, 4), 0.0)
        .ship(A, at(0, 12), 0.0)
        .cell(at(5, 0), 500.0)
        .ship(B, at(8, 5), 0.0)
        .build()
        .unwrap();
    let yards_left = |mut bot: Bot| {
        let mut state = start.clone();
        play(&game, &mut state, &mut [&mut bot, &mut Scripted(|_: &State, _| Order::Move(West))], 3);
        state.fleet(A).yards().len()
    };
    assert_eq!([yards_left(Bot::default()), yards_left(without(Skills::GUARD))], [1, 0]);
}

#[test]
fn a_grown_fleet_settles_beside_fertile_ground() {
    let game = game(2, |_| {});
    let fertile = (3..8).flat_map(|y| [at(11, y), at(13, y)]).fold(scene(&game), |setup, cell| setup.cell(cell, 60.0));
    let mut state = (0..16).fold(fertile.bank(A, 500.0), |setup, x| setup.ship(A, at(x, 0), 0.0)).build().unwrap();
    play(&game, &mut state, &mut [&mut Bot::default()], 12);
    let yards = state.fleet(A).yards();
    assert!(yards.len() == 2 && game.torus().distance(yards[1].at, at(12, 5)) <= 2, "{yards:?}");
}

#[test]
fn a_site_that_a_rival_sits_on_is_given_up() {
    let game = game(2, |_| {});
    let fleet = || {
        let fertile =
            (3..8).flat_map(|y| [at(11, y), at(13, y)]).fold(scene(&game), |setup, cell| setup.cell(cell, 60.0));
        (0..16).fold(fertile.bank(A, 500.0), |setup, x| setup.ship(A, at(x, 0), 0.0))
    };
    let second_yard = |setup: Setup| {
        let mut state = setup.build().unwrap();
        play(&game, &mut state, &mut [&mut Bot::default()], 60);
        state.fleet(A).yards().get(1).map(|yard| yard.at)
    };
    let site = second_yard(fleet()).unwrap();
    assert!(second_yard(fleet().ship(B, site, 0.0)).is_some_and(|other| other != site));
}

#[test]
fn building_stops_when_ships_no_longer_pay() {
    let game = game(2, |_| {});
    let builds = |step, halite| {
        let cells = game.torus().points().skip(1).step_by(2).fold(scene(&game), |setup, cell| setup.cell(cell, halite));
        let state =
            (0..10).fold(cells, |setup, x| setup.ship(A, at(x, 10), 0.0)).step(step).bank(A, 5000.0).build().unwrap();
        Bot::default().act(&game, &state, A).order(state.fleet(A).yards()[0].id) == Order::Spawn
    };
    assert_eq!([builds(200, 100.0), builds(385, 100.0), builds(200, 1.0)], [true, false, false]);
}

#[test]
fn ships_that_crowd_home_at_the_end_all_bank() {
    let game = game(2, |_| {});
    let ships = [(at(4, 5), 100.0), (at(6, 5), 200.0), (at(5, 4), 300.0), (at(5, 7), 400.0), (at(15, 5), 700.0)];
    let mut state = ships
        .into_iter()
        .fold(scene(&game).step(397), |setup, (cell, cargo)| setup.ship(A, cell, cargo))
        .build()
        .unwrap();
    play(&game, &mut state, &mut [&mut Bot::default()], 2);
    assert_eq!(state.fleet(A).reward(), Some(1000.0 + 700.0 - 500.0));
}

/// Plays a whole game with the bot in the first seat, and checks that it never meets itself by accident.
fn whole_game(game: &Halite, seed: u64) -> State {
    let (mut state, mut bot) = (game.map(seed), Bot::default());
    while !state.is_over() {
        let is_piling_up = game.rounds_left(&state) <= 3;
        let events = play_round(
            game,
            &mut state,
            &mut [&mut bot, &mut Miner::default(), &mut Greedy::default(), &mut Miner::default()],
        );
        let mut sunk: Vec<_> =
            events.iter().filter(|event| matches!(event, Event::Sunk(ship, _) if ship.owner == A)).collect();
        while let Some(Event::Sunk(ship, winner)) = sunk.pop() {
            let met_a_friend =
                winner.is_some_and(|winner| winner.owner == A) || sunk.iter().any(|other| other.ship().at == ship.at);
            assert!(is_piling_up || !met_a_friend, "step {}: {ship:?}", state.step());
        }
    }
    state
}

#[test]
fn it_beats_the_baselines_and_banks_everything() {
    for seed in 0..3 {
        let state = whole_game(&Halite::default(), seed);
        let rewards: Vec<f64> = state.fleets().iter().map(|fleet| fleet.reward().unwrap()).collect();
        assert!(rewards[1..].iter().all(|&other| 3.0 * other < rewards[0]), "{rewards:?}");
        // A game that ends early, with every rival sunk, catches ships at sea.
        assert!(state.fleet(A).cargo() == 0.0 || state.step() < 399);
    }
}

#[test]
fn alone_each_baseline_makes_a_profit() {
    let game = game(1, |_| {});
    let bank = |agent: &mut dyn Agent| {
        let mut state = game.map(5);
        let events = play(&game, &mut state, &mut [agent], 399);
        assert!(!events.iter().any(|event| matches!(event, Event::Sunk(..))));
        state.fleet(A).bank()
    };
    let (miner, greedy) = (bank(&mut Miner::default()), bank(&mut Greedy::default()));
    assert!(miner.min(greedy) > 15_000.0, "{miner} and {greedy}");
}

#[test]
fn the_bot_plays_the_same_game_one_order_at_a_time() {
    let game = game(1, |config| (config.size, config.episode_steps) = (9, 80));
    let mut expected = game.start();
    play(&game, &mut expected, &mut [&mut Bot::default()], 79);
    assert!(expected.ships().count() > 1);

    let mut player = AgentPlayer::new(game.clone(), Bot::default);
    for seed in 0..2 {
        player.new_game(seed);
        let mut state = game.start();
        while let Some(order) = player.choose(&state, &Budget::unlimited()).best {
            game.try_play(&mut state, order).unwrap();
        }
        assert_eq!(state, expected);
    }
}

#[test]
fn an_agents_illegal_order_becomes_a_stay() {
    let game = game(1, |_| {});
    let mut player = AgentPlayer::new(game.clone(), || Scripted(|_: &State, _| Order::Spawn));
    assert_eq!(player.choose(&game.start(), &Budget::unlimited()).best, Some(Order::Stay));
}

#[test]
fn numbers_are_set_by_name() {
    let mut settings = Settings::default();
    settings.set("caution", 2.5).unwrap();
    assert!(settings.numbers().any(|number| (number.name, number.value) == ("caution", 2.5)));
    assert!(settings.set("caution", f32::NAN).is_err() && settings.set("courage", 1.0).is_err());
}

#[test]
fn no_number_is_named_as_a_skill() {
    assert!(Settings::default().numbers().all(|number| Skills::from_name(&number.name.to_uppercase()).is_none()));
}

#[test]
fn a_seat_that_is_not_there_gets_no_orders() {
    let (game, nobody) = (game(2, |_| {}), Player::new(254));
    for agent in [&mut Bot::default() as &mut dyn Agent, &mut Miner::default(), &mut Greedy::default()] {
        assert_eq!(agent.act(&game, &game.map(1), nobody), Action::new());
    }
    assert_eq!(game.player_name(nobody), "player 255");
}

#[test]
fn ships_past_the_limit_stay_idle() {
    let game = game(1, |config| config.size = 48);
    let cells = game.torus().points().filter(|cell| cell.x % 2 == 0 && cell.y % 2 == 0);
    let state = cells.fold(game.setup(), |setup, cell| setup.ship(A, cell, 0.0)).build().unwrap();
    let mut bot = Bot::default();
    bot.act(&game, &state, A);
    let oldest = state.fleet(A).ships()[..Bot::MAX_UNITS].iter().map(|ship| ship.id);
    assert!(state.ships().count() > Bot::MAX_UNITS && bot.intents().iter().map(|intent| intent.ship).eq(oldest));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn it_plays_by_any_rules(
        players in prop::sample::select(&[1, 2, 4][..]), size in 2..12u32, steps in 1..60u32,
        costs in (0..900u32, 0..900u32, 0..900u32), rates in (0.0..0.3, 0.0..=1.0, 0.0..0.3), seed: u64,
    ) {
        let game = game(players, |config| {
            (config.size, config.episode_steps) = (size, steps);
            (config.spawn_cost, config.convert_cost, config.max_cell_halite) = costs;
            (config.move_cost, config.collect_rate, config.regen_rate) = rates;
        });
        whole_game(&game, seed);
    }

    #[test]
    fn it_plays_with_any_numbers(values in prop::collection::vec(prop::sample::select(&[0.0, 1.0, 30.0, 1e6][..]), 64), skills: u32) {
        let mut settings = Settings::default().with(Skills::from_bits_truncate(skills));
        settings.numbers().zip(values).try_for_each(|(number, value)| settings.set(number.name, value)).unwrap();
        let game = game(2, |config| (config.size, config.episode_steps) = (9, 40));
        let mut state = game.map(1);
        play(&game, &mut state, &mut [&mut Bot::new(settings), &mut Miner::default()], 39);
        prop_assert!(state.is_over());
    }
}
