//! The orders: a second assignment, of ships and new ships to cells, so that no two of ours meet.

use alloc::vec::Vec;

use super::assignment::{FORBIDDEN, GainMatrix};
use super::harass::{prize, tighten_traps};
use super::snapshot::{CellMap, TrackedShip};
use super::tasks::{Goal, Task};
use super::yards::cover_value;
use super::{Analysis, Behaviour, Skills};
use crate::order::STAY;
use crate::{Action, Order, Point};

/// What building in this round and not the next is worth.
const SPAWN_URGENCY: f32 = 12.0;

/// In so many last rounds, loaded ships crowd onto a shipyard together.
const PILE_UP_ROUNDS: u32 = 3;

pub(super) fn choose(analysis: &Analysis, tasks: &[Task], routes: &[Vec<Point>], collisions: &[[f32; 5]]) -> Action {
    let snapshot = &analysis.snapshot;
    let ships = snapshot.own.len();
    let gains_of = |place: usize| {
        let (ship, task) = (&snapshot.own[place], &tasks[place]);
        let next = routes[place].first().filter(|_| follows_route(analysis, ship, task));
        move_gains(analysis, ship, task, next, &collisions[place])
    };
    let mut gains: Vec<[f32; 5]> = (0..ships).map(gains_of).collect();
    tighten_traps(snapshot, &analysis.prey, tasks, &mut gains);

    let mut bank = snapshot.bank();
    let conversions: Vec<f32> =
        (0..ships).map(|place| conversion_gain(analysis, place, &tasks[place], &gains[place], &mut bank)).collect();
    let spawns = spawn_gains(analysis, bank, conversions.iter().any(|&gain| gain > FORBIDDEN));

    // Each row has a column of its own, for converting or for not building; the others are cells.
    let rows = ships + spawns.len();
    let (mut cells, mut columns) = (Vec::new(), CellMap::filled(snapshot.torus, 0));
    for cell in snapshot.own.iter().flat_map(|ship| ship.reach).chain(snapshot.yards.iter().copied()) {
        if columns[cell] == 0 {
            columns[cell] = rows + cells.len();
            cells.push(cell);
        }
    }
    let mut matrix = GainMatrix::new(rows, rows + cells.len());
    for (place, ship) in snapshot.own.iter().enumerate() {
        let row = matrix.row(place);
        row[place] = conversions[place];
        ship.reach.into_iter().zip(gains[place]).for_each(|(cell, gain)| row[columns[cell]] = gain);
    }
    for (place, &(yard, gain)) in (ships..).zip(&spawns) {
        (matrix.row(place)[place], matrix.row(place)[columns[yard]]) = (0.0, gain);
    }
    let chosen: Vec<Option<Point>> =
        matrix.assign().into_iter().map(|column| Some(cells[column?.checked_sub(rows)?])).collect();

    let mut destinations = chosen[..ships].to_vec();
    if snapshot.rounds_left <= PILE_UP_ROUNDS {
        pile_up(analysis, &mut destinations);
    }
    let order = |(ship, destination): (&TrackedShip, Option<Point>)| {
        let choice = destination.and_then(|cell| ship.reach.iter().position(|&next| next == cell));
        (ship.id, choice.map_or(Order::Convert, |choice| Order::ALL[choice]))
    };
    let building =
        snapshot.state.fleet(snapshot.me).yards().iter().filter(|yard| chosen[ships..].contains(&Some(yard.at)));
    let orders = building.map(|yard| (yard.id, Order::Spawn)).chain(snapshot.own.iter().zip(destinations).map(order));
    orders.filter(|&(_, order)| order != Order::Stay).collect()
}

/// Whether `ship` prefers its route to other ways. Moving greedily, it could wait for ever behind a rival's shipyard, or
/// behind the farm on the way to a post.
fn follows_route(analysis: &Analysis, ship: &TrackedShip, task: &Task) -> bool {
    let snapshot = &analysis.snapshot;
    let distance = |from, to| snapshot.torus.distance(from, to);
    let is_on_the_way = |cell| distance(ship.at, cell) + distance(cell, task.target) == distance(ship.at, task.target);
    snapshot.settings.has(Skills::ROUTE)
        || ship.at == task.target
        || task.edge_under(ship).is_some()
        || task.goal.behaviour() == Behaviour::Patrol
        || snapshot.state.yards().any(|yard| yard.owner != snapshot.me && is_on_the_way(yard.at))
}

/// The halite that each choice is expected to gain, traps aside.
fn move_gains(
    analysis: &Analysis,
    ship: &TrackedShip,
    task: &Task,
    next: Option<&Point>,
    collisions: &[f32; 5],
) -> [f32; 5] {
    let Analysis { snapshot, danger, farm, history, .. } = analysis;
    let settings = snapshot.settings;
    let moves_left =
        |cell| if task.goal == Goal::Home { snapshot.home(cell) } else { snapshot.torus.distance(cell, task.target) };
    let is_mining = task.goal == Goal::Mine && next == Some(&ship.at);
    let risks = ship
        .reach
        .map(|cell| danger.risk(cell, ship.cargo + if cell == ship.at { snapshot.yield_at(cell) } else { 0.0 }));
    let may_attack = settings.has(Skills::HARASS) && task.edge_under(ship).is_none();
    let neighbours: Vec<&TrackedShip> = snapshot.rivals_within(ship.at, 2).collect();

    core::array::from_fn(|choice| {
        let cell = ship.reach[choice];
        let progress = moves_left(ship.at) as f32 - moves_left(cell) as f32;
        let mut gain = task.urgency.max(0.3) * if next == Some(&cell) { 1.0 } else { 0.8 * progress.min(1.0) };
        let (mut collision, mut risk) = (collisions[choice], risks[choice]);

        if choice == STAY && is_mining {
            // The risk of mining here was weighed when the cell was chosen.
            risk = risks.into_iter().fold(risk, f32::min);
        } else if choice == STAY && snapshot.yield_at(cell) > 0.0 {
            gain -= if ship.is_empty() && task.goal != Goal::Mine { settings.loading } else { 0.0 };
            gain -= if farm.is_growing(snapshot, cell) { 0.7 * snapshot.yield_at(cell) } else { 0.0 };
        }
        match snapshot.yard_owners[cell] {
            Some(owner) if owner != snapshot.me && task.goal != Goal::Raid => {
                gain -= 2.0 * snapshot.ship_value + ship.cargo + 100.0
            }
            Some(owner) if owner == snapshot.me && ship.is_empty() => {
                let cover = cover_value(snapshot, history, cell);
                // A guard that sinks with its attacker has done its job.
                (gain, collision) = if cover > 0.0 { (gain + cover, 0.0) } else { (gain - 1.0, collision) };
            }
            _ => {}
        }
        for rival in neighbours.iter().filter(|rival| rival.cargo > ship.cargo && may_attack) {
            gain +=
                rival.chance_of(cell).unwrap_or(0.0) * prize(snapshot, rival) * if ship.is_empty() { 1.0 } else { 0.3 };
        }
        // Losing the last ship may be losing the game.
        let stake = ship.cargo + if snapshot.own.len() == 1 { settings.ship_value } else { snapshot.ship_value };
        let risk = settings.move_caution * risk + settings.foresight * danger.lookahead_risk(snapshot, ship, cell);
        gain - (collision + risk) * stake - analysis.trampling(cell)
    })
}

/// What converting gains, where that is worth considering. The price is then set aside from `bank`.
fn conversion_gain(analysis: &Analysis, place: usize, task: &Task, moves: &[f32; 5], bank: &mut f32) -> f32 {
    let snapshot = &analysis.snapshot;
    let (ship, config) = (&snapshot.own[place], snapshot.game.config());
    let (price, spawn_cost) = (config.convert_cost as f32, config.spawn_cost as f32);
    let funds = *bank + ship.cargo - price;
    let would_eliminate = snapshot.own.len() == 1 && funds < spawn_cost;
    if snapshot.yard_owners[ship.at].is_some() || funds < 0.0 || would_eliminate {
        return FORBIDDEN;
    }
    let best_move = moves.iter().copied().fold(FORBIDDEN, f32::max);
    let is_stranded = snapshot.yards.is_empty() || snapshot.home(ship.at) > snapshot.rounds_left;
    let gain = if task.goal == Goal::Site && task.target == ship.at && can_hold(analysis, ship, funds >= spawn_cost) {
        best_move + snapshot.yard_value
    } else if is_stranded && snapshot.rounds_left == 1 && ship.cargo > price {
        best_move + ship.cargo
    } else {
        // A trapped ship saves its cargo this way, and keeps it from the hunters.
        -(price + snapshot.ship_value) + 0.3 * ship.cargo.min(price) - 100.0
    };
    if gain <= best_move {
        return FORBIDDEN;
    }
    *bank = bank.min(funds);
    gain
}

/// Whether a shipyard made by `ship` would outlive its first rounds.
fn can_hold(analysis: &Analysis, ship: &TrackedShip, can_spawn: bool) -> bool {
    let snapshot = &analysis.snapshot;
    let distance = |other: &TrackedShip| snapshot.torus.distance(other.at, ship.at);
    let attacker = snapshot.rivals.iter().filter(|rival| rival.cargo <= 200.0).map(distance).min().unwrap_or(u32::MAX);
    let guard = snapshot.own.iter().filter(|other| other.id != ship.id).map(distance).min().unwrap_or(u32::MAX);
    let is_pressing = snapshot.yards.is_empty() && snapshot.state.step() == 0;
    is_pressing || (attacker > 1 && (can_spawn || guard <= attacker || attacker > 3 || snapshot.maturity == 0.0))
}

/// The shipyards that may build with `bank`, and what each gains by it.
fn spawn_gains(analysis: &Analysis, mut bank: f32, is_converting: bool) -> Vec<(Point, f32)> {
    let Analysis { snapshot, history, spawn_profit, .. } = analysis;
    let config = snapshot.game.config();
    let is_saving = analysis.site.is_some() && !is_converting;
    let mut candidates: Vec<(Point, f32, bool)> = Vec::new();
    for &yard in &snapshot.yards {
        let cover = cover_value(snapshot, history, yard);
        let usual = if snapshot.own.is_empty() && snapshot.rounds_left > 20 {
            SPAWN_URGENCY
        } else {
            spawn_profit.min(SPAWN_URGENCY)
        };
        // Building where few of our ships are spreads the fleet, and keeps out of their way.
        let crowd = snapshot.own.iter().filter(|ship| snapshot.torus.distance(ship.at, yard) <= 3).count() as f32;
        let gain = if usual > 0.0 { SPAWN_URGENCY / (1.0 + 0.05 * crowd) } else { usual };
        let is_unguarded =
            cover > 0.0 && !snapshot.own.iter().any(|ship| ship.is_empty() && ship.reach.contains(&yard));
        candidates.push((yard, gain + cover, is_unguarded));
    }
    candidates.sort_by(|one, other| other.1.total_cmp(&one.1));
    candidates.retain(|&(_, gain, is_unguarded)| {
        let reserve = if is_saving && !is_unguarded { config.convert_cost as f32 } else { 0.0 };
        let is_affordable = gain > 0.0 && bank - reserve >= config.spawn_cost as f32;
        bank -= if is_affordable { config.spawn_cost as f32 } else { 0.0 };
        is_affordable
    });
    candidates.into_iter().map(|(yard, gain, _)| (yard, gain)).collect()
}

/// Sends every loaded ship beside a shipyard onto it, where one of them is the lightest: that one
/// survives, and banks for all. Ships are worth nothing any more.
fn pile_up(analysis: &Analysis, destinations: &mut [Option<Point>]) {
    let snapshot = &analysis.snapshot;
    for &yard in &snapshot.yards {
        if analysis.lightest[yard] < f32::MAX && snapshot.rounds_left > 1 {
            continue;
        }
        for (place, ship) in
            snapshot.own.iter().enumerate().filter(|(_, ship)| !ship.is_empty() && ship.reach.contains(&yard))
        {
            let is_home = destinations[place].is_some_and(|cell| snapshot.yards.contains(&cell));
            let mut arrivals = snapshot.own.iter().zip(&*destinations).filter(|&(_, &cell)| cell == Some(yard));
            if !is_home && !arrivals.any(|(other, _)| other.cargo == ship.cargo) {
                destinations[place] = Some(yard);
            }
        }
    }
}
