//! The orders: a second assignment, of ships and new ships to cells, so that no two of ours meet.

use alloc::vec::Vec;

use super::assignment::{FORBIDDEN, Gains};
use super::harass::{prize, tighten_traps};
use super::survey::{Chart, Vessel};
use super::tasks::{Goal, Task};
use super::yards::cover_value;
use super::{Outlook, Skills};
use crate::order::STAY;
use crate::{Action, Order, Point};

/// What building in this round and not the next is worth.
const SPAWN_URGENCY: f32 = 12.0;

/// In so many last rounds, loaded ships crowd onto a shipyard together.
const PILE_UP_ROUNDS: u32 = 3;

pub(super) fn choose(outlook: &Outlook, tasks: &[Task], routes: &[Vec<Point>], collisions: &[[f32; 5]]) -> Action {
    let survey = &outlook.survey;
    let ships = survey.own.len();
    let gains_of = |place: usize| {
        move_gains(outlook, &survey.own[place], &tasks[place], routes[place].first(), &collisions[place])
    };
    let mut gains: Vec<[f32; 5]> = (0..ships).map(gains_of).collect();
    tighten_traps(survey, &outlook.prey, &mut gains);

    let mut bank = survey.bank();
    let conversions: Vec<f32> =
        (0..ships).map(|place| conversion_gain(outlook, place, &tasks[place], &gains[place], &mut bank)).collect();
    let spawns = spawn_gains(outlook, bank, conversions.iter().any(|&gain| gain > FORBIDDEN));

    // Each row has a column of its own, for converting or for not building; the others are cells.
    let rows = ships + spawns.len();
    let (mut cells, mut columns) = (Vec::new(), Chart::filled(survey.torus, 0));
    for cell in survey.own.iter().flat_map(|ship| ship.reach).chain(survey.yards.iter().copied()) {
        if columns[cell] == 0 {
            columns[cell] = rows + cells.len();
            cells.push(cell);
        }
    }
    let mut table = Gains::new(rows, rows + cells.len());
    for (place, ship) in survey.own.iter().enumerate() {
        let row = table.row(place);
        row[place] = conversions[place];
        ship.reach.into_iter().zip(gains[place]).for_each(|(cell, gain)| row[columns[cell]] = gain);
    }
    for (place, &(yard, gain)) in (ships..).zip(&spawns) {
        (table.row(place)[place], table.row(place)[columns[yard]]) = (0.0, gain);
    }
    let chosen: Vec<Option<Point>> =
        table.assign().into_iter().map(|column| Some(cells[column?.checked_sub(rows)?])).collect();

    let mut destinations = chosen[..ships].to_vec();
    if survey.rounds_left <= PILE_UP_ROUNDS {
        pile_up(outlook, &mut destinations);
    }
    let order = |(ship, destination): (&Vessel, Option<Point>)| {
        let choice = destination.and_then(|cell| ship.reach.iter().position(|&next| next == cell));
        (ship.id, choice.map_or(Order::Convert, |choice| Order::ALL[choice]))
    };
    let building = survey.state.fleet(survey.me).yards().iter().filter(|yard| chosen[ships..].contains(&Some(yard.at)));
    let orders = building.map(|yard| (yard.id, Order::Spawn)).chain(survey.own.iter().zip(destinations).map(order));
    orders.filter(|&(_, order)| order != Order::Stay).collect()
}

/// The halite that each choice is expected to gain, traps aside.
fn move_gains(outlook: &Outlook, ship: &Vessel, task: &Task, next: Option<&Point>, collisions: &[f32; 5]) -> [f32; 5] {
    let Outlook { survey, danger, farm, memory, .. } = outlook;
    let settings = survey.settings;
    let moves_left =
        |cell| if task.goal == Goal::Home { survey.home(cell) } else { survey.torus.distance(cell, task.target) };
    let is_mining = task.goal == Goal::Mine && next == Some(&ship.at);
    let risks = ship
        .reach
        .map(|cell| danger.risk(cell, ship.cargo + if cell == ship.at { survey.yield_at(cell) } else { 0.0 }));
    let neighbours: Vec<&Vessel> = survey.rivals_within(ship.at, 2).collect();

    core::array::from_fn(|choice| {
        let cell = ship.reach[choice];
        let progress = moves_left(ship.at) as f32 - moves_left(cell) as f32;
        let mut gain = task.urgency.max(0.3) * if next == Some(&cell) { 1.0 } else { 0.8 * progress.min(1.0) };
        let (mut collision, mut risk) = (collisions[choice], risks[choice]);

        if choice == STAY && is_mining {
            // The risk of mining here was weighed when the cell was chosen.
            risk = risks.into_iter().fold(risk, f32::min);
        } else if choice == STAY && survey.yield_at(cell) > 0.0 {
            gain -= if ship.is_empty() && task.goal != Goal::Mine { settings.loading } else { 0.0 };
            gain -= if farm.is_growing(survey, cell) { 0.7 * survey.yield_at(cell) } else { 0.0 };
        }
        match survey.yard_owners[cell] {
            Some(owner) if owner != survey.me && task.goal != Goal::Raid => {
                gain -= 2.0 * survey.ship_value + ship.cargo + 100.0
            }
            Some(owner) if owner == survey.me && ship.is_empty() => {
                let cover = cover_value(survey, memory, cell);
                // A guard that sinks with its attacker has done its job.
                (gain, collision) = if cover > 0.0 { (gain + cover, 0.0) } else { (gain - 1.0, collision) };
            }
            _ => {}
        }
        for rival in neighbours.iter().filter(|rival| rival.cargo > ship.cargo && settings.has(Skills::HARASS)) {
            gain +=
                rival.chance_of(cell).unwrap_or(0.0) * prize(survey, rival) * if ship.is_empty() { 1.0 } else { 0.3 };
        }
        // Losing the last ship may be losing the game.
        let stake = ship.cargo + if survey.own.len() == 1 { settings.ship_value } else { survey.ship_value };
        let risk = settings.move_caution * risk + settings.foresight * danger.squeeze(survey, ship, cell);
        gain - (collision + risk) * stake - outlook.trampling(cell)
    })
}

/// What converting gains, where that is worth considering. The price is then set aside from `bank`.
fn conversion_gain(outlook: &Outlook, place: usize, task: &Task, moves: &[f32; 5], bank: &mut f32) -> f32 {
    let survey = &outlook.survey;
    let (ship, config) = (&survey.own[place], survey.game.config());
    let (price, spawn_cost) = (config.convert_cost as f32, config.spawn_cost as f32);
    let funds = *bank + ship.cargo - price;
    let would_eliminate = survey.own.len() == 1 && funds < spawn_cost;
    if survey.yard_owners[ship.at].is_some() || funds < 0.0 || would_eliminate {
        return FORBIDDEN;
    }
    let best_move = moves.iter().copied().fold(FORBIDDEN, f32::max);
    let is_stranded = survey.yards.is_empty() || survey.home(ship.at) > survey.rounds_left;
    let gain = if task.goal == Goal::Site && task.target == ship.at && can_hold(outlook, ship, funds >= spawn_cost) {
        best_move + survey.yard_value
    } else if is_stranded && survey.rounds_left == 1 && ship.cargo > price {
        best_move + ship.cargo
    } else {
        // A trapped ship saves its cargo this way, and keeps it from the hunters.
        -(price + survey.ship_value) + 0.3 * ship.cargo.min(price) - 100.0
    };
    if gain <= best_move {
        return FORBIDDEN;
    }
    *bank = bank.min(funds);
    gain
}

/// Whether a shipyard made by `ship` would outlive its first rounds.
fn can_hold(outlook: &Outlook, ship: &Vessel, can_spawn: bool) -> bool {
    let survey = &outlook.survey;
    let distance = |other: &Vessel| survey.torus.distance(other.at, ship.at);
    let attacker = survey.rivals.iter().filter(|rival| rival.cargo <= 200.0).map(distance).min().unwrap_or(u32::MAX);
    let guard = survey.own.iter().filter(|other| other.id != ship.id).map(distance).min().unwrap_or(u32::MAX);
    let is_pressing = survey.yards.is_empty() && survey.state.step() == 0;
    is_pressing || (attacker > 1 && (can_spawn || guard <= attacker || attacker > 3 || survey.maturity == 0.0))
}

/// The shipyards that may build with `bank`, and what each gains by it.
fn spawn_gains(outlook: &Outlook, mut bank: f32, is_converting: bool) -> Vec<(Point, f32)> {
    let Outlook { survey, memory, spawn_profit, .. } = outlook;
    let config = survey.game.config();
    let is_saving = outlook.site.is_some() && !is_converting;
    let mut wishes: Vec<(Point, f32, bool)> = Vec::new();
    for &yard in &survey.yards {
        let cover = cover_value(survey, memory, yard);
        let usual = if survey.own.is_empty() && survey.rounds_left > 20 {
            SPAWN_URGENCY
        } else {
            spawn_profit.min(SPAWN_URGENCY)
        };
        // Building where few of our ships are spreads the fleet, and keeps out of their way.
        let crowd = survey.own.iter().filter(|ship| survey.torus.distance(ship.at, yard) <= 3).count() as f32;
        let gain = if usual > 0.0 { SPAWN_URGENCY / (1.0 + 0.05 * crowd) } else { usual };
        let is_unguarded = cover > 0.0 && !survey.own.iter().any(|ship| ship.is_empty() && ship.reach.contains(&yard));
        wishes.push((yard, gain + cover, is_unguarded));
    }
    wishes.sort_by(|one, other| other.1.total_cmp(&one.1));
    wishes.retain(|&(_, gain, is_unguarded)| {
        let reserve = if is_saving && !is_unguarded { config.convert_cost as f32 } else { 0.0 };
        let is_affordable = gain > 0.0 && bank - reserve >= config.spawn_cost as f32;
        bank -= if is_affordable { config.spawn_cost as f32 } else { 0.0 };
        is_affordable
    });
    wishes.into_iter().map(|(yard, gain, _)| (yard, gain)).collect()
}

/// Sends every loaded ship beside a shipyard onto it, where one of them is the lightest: that one
/// survives, and banks for all. Ships are worth nothing any more.
fn pile_up(outlook: &Outlook, destinations: &mut [Option<Point>]) {
    let survey = &outlook.survey;
    for &yard in &survey.yards {
        if outlook.lightest[yard] < f32::MAX && survey.rounds_left > 1 {
            continue;
        }
        for (place, ship) in
            survey.own.iter().enumerate().filter(|(_, ship)| !ship.is_empty() && ship.reach.contains(&yard))
        {
            let is_home = destinations[place].is_some_and(|cell| survey.yards.contains(&cell));
            let mut arrivals = survey.own.iter().zip(&*destinations).filter(|&(_, &cell)| cell == Some(yard));
            if !is_home && !arrivals.any(|(other, _)| other.cargo == ship.cargo) {
                destinations[place] = Some(yard);
            }
        }
    }
}
