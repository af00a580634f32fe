//! Games on 9x9 in which each kind of loss happens at a known step.

use search_core::Player;
use search_core_halite::Direction::{East, North, South, West};
use search_core_halite::kaggle::Replay;
use search_core_halite::{Action, Config, Halite, Order, Point, UnitId};

use super::Folder;

/// Every player has this name, which attacks the page.
pub(super) const HOSTILE_NAME: &str = "</script><img src=x onerror=\"document.title='hacked'\"><!-- {data} &amp;";

impl Folder {
    pub(super) fn with_script() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write_script();
        folder
    }

    pub(super) fn write_script(&self) {
        self.write("scripted.json", replay().to_json());
        self.write("pooled.json", pooled().to_json());
    }
}

fn replay() -> Replay {
    let mut config = Config::default();
    (config.size, config.episode_steps, config.convert_cost) = (9, 60, 600);
    let (game, [a, b, c, d], at) = (Halite::new(config, 4).unwrap(), [0, 1, 2, 3].map(Player::new), Point::new);
    let mut setup = game.setup().bank(a, 1000.0).bank(b, 2000.0).bank(c, 2000.0).bank(d, 9000.0);
    setup = setup.cell(at(3, 3), 400.0).cell(at(7, 8), 300.0);
    // The units are named 0-1, 0-2 and so on.
    setup = setup.yard(a, at(1, 1)).ship(a, at(3, 3), 0.0);
    setup = setup.ship(a, at(1, 0), 100.0).ship(a, at(0, 1), 50.0).ship(a, at(2, 1), 30.0).ship(a, at(1, 2), 10.0);
    setup = setup.ship(a, at(5, 1), 120.0).ship(b, at(6, 1), 0.0);
    setup = setup.ship(d, at(7, 7), 70.0).yard(c, at(7, 6)).ship(c, at(4, 7), 0.0);
    for x in 0..3 {
        setup = setup.ship(b, at(x, 5), 0.0).ship(c, at(x, 6), 0.0);
    }
    let moves = [
        // Two ships crowd their shipyard early, and the survivor leaves it.
        (4, a, 5, West),
        (4, a, 6, North),
        (44, a, 6, South),
        // B catches a loaded ship.
        (9, b, 8, West),
        // D's only ship rams a shipyard.
        (19, d, 9, North),
        // Three ties.
        (29, c, 13, North),
        (29, c, 15, North),
        (29, c, 17, North),
        // Two ships crowd their shipyard at the end.
        (55, a, 3, South),
        (55, a, 4, East),
    ];
    let mut replay = Replay::new(game.clone(), setup.build().unwrap()).with_names([HOSTILE_NAME; 4]);
    for step in 0..59 {
        let mut actions = vec![Action::new(); 4];
        for &(_, owner, serial, direction) in moves.iter().filter(|&&(when, ..)| when == step) {
            actions[owner.index()].give(UnitId::new(0, serial), Order::Move(direction));
        }
        replay.play(actions);
    }
    replay
}

/// The last two rounds of a lone player, in the first of which three pairs of its ships collide.
fn pooled() -> Replay {
    let mut config = Config::default();
    (config.size, config.episode_steps) = (9, 3);
    let (game, a, at) = (Halite::new(config, 1).unwrap(), Player::FIRST, Point::new);
    let mut setup = game.setup().bank(a, 1000.0).yard(a, at(1, 1));
    // 0-2 and 0-3 meet beside the shipyard, and then crowd it with 0-4.
    setup = setup.ship(a, at(0, 2), 90.0).ship(a, at(2, 2), 20.0).ship(a, at(1, 0), 5.0);
    // 0-5 and 0-6 meet on the shipyard that 0-7 becomes in the same round.
    setup = setup.ship(a, at(4, 4), 70.0).ship(a, at(6, 4), 30.0).ship(a, at(5, 4), 0.0);
    // 0-8 and 0-9 meet far from any, on the last row.
    setup = setup.ship(a, at(4, 8), 60.0).ship(a, at(6, 8), 40.0);
    let [east, south, west, north] = [East, South, West, North].map(Order::Move);
    let first = [(2, east), (3, west), (5, east), (6, west), (7, Order::Convert), (8, east), (9, west)];
    let mut replay = Replay::new(game.clone(), setup.build().unwrap());
    for orders in [&first[..], &[(3, north), (4, south)]] {
        let mut action = Action::new();
        for &(serial, order) in orders {
            action.give(UnitId::new(0, serial), order);
        }
        replay.play(vec![action]);
    }
    replay
}
