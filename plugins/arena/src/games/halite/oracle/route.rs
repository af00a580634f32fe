//! A ship's best route: for mining alone, or for a mix of objectives.

use search_core::path::{Objective, Planner, Step};
use search_core::{Budget, ParseError};
use search_core_halite::objective::{Harvest, Hazard, Leg, Mined, Territory};
use search_core_halite::oracle::{Ending, best_harvest};
use search_core_halite::{Order, Point, Ship, State, Torus};
use serde_json::json;

use super::{Answer, Question, count_rounds, find_ship, parse_rounds, rounded, route_json};
use crate::games::halite::HaliteGame;
use crate::games::halite::overlay::{Overlay, Route};
use crate::games::halite::record::letter;
use crate::games::halite::show::{expected_cell, parse_cell};
use arena::{Error, Result};

/// The planner's beam width, which is that of [`best_harvest`].
const WIDTH: usize = 16;

const MAX_WEIGHT: f64 = 1e6;

/// The objectives, in the order of every array of three here.
const NAMES: [&str; 3] = ["mining", "control", "hazard"];

#[derive(clap::Args)]
struct Trip {
    /// The ship: its id, such as 12-1, or its cell as X,Y
    #[arg(long, allow_hyphen_values = true)]
    ship: String,
    /// The length of the route, which the end of the game may cut short
    #[arg(long, value_name = "N", default_value = "10", allow_negative_numbers = true, value_parser = parse_rounds)]
    rounds: u32,
    /// End on one of the ship's own shipyards
    #[arg(long)]
    home: bool,
}

#[derive(clap::Args)]
pub(super) struct BestHarvest {
    #[command(flatten)]
    trip: Trip,
}

#[derive(clap::Args)]
pub(super) struct BestRoute {
    #[command(flatten)]
    trip: Trip,
    /// End on this cell: X,Y or Kaggle's index
    #[arg(long, value_name = "CELL", conflicts_with = "home", allow_hyphen_values = true)]
    to: Option<String>,
    /// The worth of each unit of halite mined
    #[arg(long, value_name = "WEIGHT", default_value = "1", allow_hyphen_values = true, value_parser = parse_weight)]
    mining: f64,
    /// The worth of each cell that the ship, if it were empty, would add to its fleet's control for a round
    #[arg(long, value_name = "WEIGHT", default_value = "0", allow_hyphen_values = true, value_parser = parse_weight)]
    control: f64,
    /// The cost of each unit of halite that the ship can expect to lose by being sunk
    #[arg(long, value_name = "WEIGHT", default_value = "1", allow_hyphen_values = true, value_parser = parse_weight)]
    hazard: f64,
}

fn parse_weight(text: &str) -> Result<f64, String> {
    let weight = text.trim().parse().ok().filter(|weight| (0.0..=MAX_WEIGHT).contains(weight));
    weight.ok_or_else(|| format!("expected a number from 0 to {MAX_WEIGHT}, such as 0.5"))
}

impl Question for BestHarvest {
    fn answer(&self, game: &HaliteGame, state: &State) -> Result<Answer> {
        let (ship, rounds) = self.trip.open(game, state)?;
        let ending = if self.trip.home { Ending::Home } else { Ending::Anywhere };
        let best =
            best_harvest(&game.rules, state, ship, rounds, ending, &Budget::unlimited()).map_err(Error::input)?;
        let best = best.ok_or_else(|| no_route("--home", state, ship, &homes(state, ship), rounds))?;
        let objectives = Objectives::new(game, state, ship, [1.0, 0.0, 0.0])?;
        let (mut answer, [mined, ..]) = objectives.describe(state, ship, best.orders, 1);
        answer.overlay.caption.push(format!("It mines about {mined:.0}, if other ships leave its cells alone."));
        Ok(answer)
    }
}

impl Question for BestRoute {
    fn answer(&self, game: &HaliteGame, state: &State) -> Result<Answer> {
        let (torus, (ship, rounds)) = (state.torus(), self.trip.open(game, state)?);
        let (option, ends) = match &self.to {
            Some(text) => {
                let unreadable = || Error::at("--to", ParseError::unexpected(text, expected_cell(torus)));
                ("--to", vec![parse_cell(torus, text).ok_or_else(unreadable)?])
            }
            None if self.trip.home => ("--home", homes(state, ship)),
            None => ("--ship", torus.points().collect()),
        };
        let weights = [self.mining, self.control, self.hazard];
        let (objectives, mut planner) = (Objectives::new(game, state, ship, weights)?, Planner::new(WIDTH));
        let plan = planner.plan_from(&torus, &objectives, [ship.at], rounds, &Budget::unlimited())?;
        if let Some(stop) = plan.stopped() {
            return Err(Error::at("--rounds", stop));
        }
        // Of equally good ends the nearest is taken, so that a ship with nothing to gain is sent nowhere.
        let rank = |end| Some((end, (plan.reward(&end, rounds)?, std::cmp::Reverse(torus.distance(ship.at, end)))));
        let best = ends.iter().copied().filter_map(rank).reduce(|best, next| if next.1 > best.1 { next } else { best });
        let route = best.map(|(end, _)| plan.route(&end, rounds)).transpose()?.flatten();
        let route = route.ok_or_else(|| no_route(option, state, ship, &ends, rounds))?;

        let orders = route.steps().iter().map(|leg| leg.mv.into()).collect();
        let (mut answer, [mining, control, hazard]) = objectives.describe(state, ship, orders, NAMES.len());
        let quality =
            if plan.is_exact() { "No route scores more" } else { "A beam search found it; a better may exist" };
        answer.overlay.caption.extend([
            format!(
                "Score {:.1} = {} x mining {mining:.1} + {} x control {control:.0} - {} x hazard {hazard:.1}",
                route.reward(),
                self.mining,
                self.control,
                self.hazard
            ),
            format!("{quality}."),
        ]);
        answer.json["weights"] = json!({ "mining": self.mining, "control": self.control, "hazard": self.hazard });
        (answer.json["score"], answer.json["exact"]) = (rounded(route.reward(), 2).into(), plan.is_exact().into());
        Ok(answer)
    }
}

impl Trip {
    /// The ship, and the length of its route.
    fn open<'a>(&self, game: &HaliteGame, state: &'a State) -> Result<(&'a Ship, u32)> {
        Ok((find_ship(game, state, &self.ship)?, self.rounds.min(game.rules.rounds_left(state))))
    }
}

fn homes(state: &State, ship: &Ship) -> Vec<Point> {
    state.fleet(ship.owner).yards().iter().map(|yard| yard.at).collect()
}

/// Why no route of `rounds` leads to one of `ends`, which `option` chose.
fn no_route(option: &str, state: &State, ship: &Ship, ends: &[Point], rounds: u32) -> Error {
    let nearest = ends.iter().map(|&end| (state.torus().distance(ship.at, end), end)).min_by_key(|&(moves, _)| moves);
    let cause = match nearest {
        None => format!("player {} has no shipyard at step {}", letter(ship.owner), state.step()),
        Some((moves, end)) if moves > rounds => format!(
            "{end} is {moves} moves from ship {}, but the route has {}; expected --rounds and the rest of the game to \
             allow {moves}",
            ship.id,
            count_rounds(rounds)
        ),
        Some((_, end)) => format!("every route of {} to {end} meets a rival's shipyard", count_rounds(rounds)),
    };
    Error::at(option, cause)
}

/// The three objectives with a weight each. Unlike a [`Mix`](search_core::path::Mix), it also gives their parts.
struct Objectives<'a> {
    harvest: Harvest<'a>,
    territory: Territory,
    hazard: Hazard,
    weights: [f64; 3],
}

impl<'a> Objectives<'a> {
    fn new(game: &HaliteGame, state: &'a State, ship: &Ship, weights: [f64; 3]) -> Result<Self> {
        let (territory, hazard) = (Territory::by_area(state, ship)?, Hazard::new(&game.rules, state, ship)?);
        Ok(Self { harvest: Harvest::new(&game.rules, state), territory, hazard, weights })
    }

    /// The halite mined, the cells gained and the expected loss. A part is `None` if its objective forbids the leg.
    fn parts(&self, mined: &Mined, leg: &Leg) -> [Option<f64>; 3] {
        let loss = self.hazard.reward(&(), leg).map(|reward| -reward);
        [self.harvest.reward(mined, leg), self.territory.reward(&(), leg), loss]
    }

    /// The route round by round, with the parts of the first `shown` objectives, and the totals of all.
    fn describe(&self, state: &State, ship: &Ship, orders: Vec<Order>, shown: usize) -> (Answer, [f64; 3]) {
        let (route, mut mined) = (Route::new(state.torus(), ship, orders), Mined::default());
        let mut rounds = Vec::new();
        let headings: String = NAMES[..shown].iter().map(|name| format!("{name:>9}")).collect();
        let mut table = vec![format!(" step  order  then at{headings}")];
        for (time, (cells, &order)) in (0..).zip(route.cells.windows(2).zip(&route.orders)) {
            let direction = if let Order::Move(direction) = order { Some(direction) } else { None };
            let leg = Step::new(cells[0], cells[1], direction, time);
            let parts = self.parts(&mined, &leg).map(Option::unwrap_or_default);
            self.harvest.remember(&mut mined, &leg);
            let columns: String = parts[..shown].iter().map(|&part| format!("{:9.1}", rounded(part, 1))).collect();
            table.push(format!("{:5}  {order:5}  {:7}{columns}", state.step() + time, leg.to.to_string()));
            rounds.push(parts);
        }
        let totals = [0, 1, 2].map(|part| rounds.iter().map(|parts| parts[part]).sum::<f64>() + 0.0);
        let mut json = route_json(state, ship, &route);
        for (part, name) in NAMES[..shown].iter().enumerate() {
            json[name] = rounded(totals[part], 2).into();
            json["by_round"][name] = rounds.iter().map(|parts| rounded(parts[part], 2)).collect();
        }
        let (owner, length, end) = (letter(ship.owner), count_rounds(rounds.len() as u32), route.end());
        let caption = vec![format!("The route of {owner}'s ship {} for {length}, from {} to {end}.", ship.id, ship.at)];
        let overlay = Overlay { highlights: route.cells.clone(), routes: vec![route], caption };
        (Answer { overlay, table, json }, totals)
    }
}

impl Objective<Torus> for Objectives<'_> {
    type Past = Mined;

    fn reward(&self, mined: &Mined, leg: &Leg) -> Option<f64> {
        let ([mining, control, hazard], weights) = (self.parts(mined, leg), self.weights);
        Some(weights[0] * mining? + weights[1] * control? - weights[2] * hazard?)
    }

    /// Without mining the past does not matter, and with no past the planner is exact.
    fn remember(&self, mined: &mut Mined, leg: &Leg) {
        if self.weights[0] > 0.0 {
            self.harvest.remember(mined, leg);
        }
    }
}
