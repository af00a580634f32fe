//! `verify halite`: the metric, the searches, the rules and herding, exhaustively on small cases.

mod herding;

use std::collections::VecDeque;

use arena::files::IgnoreClosedPipe;
use arena::{Error, Result};
use search_core::path::{Cost, Mix, Objective, PathFinder, Planner, Schedule, Time, Timed};
use search_core::perft::perft;
use search_core::{Budget, Notation, Random, Rules};
use search_core_halite::objective::{Harvest, Hazard, Leg, Territory};
use search_core_halite::oracle::{Ending, best_harvest};
use search_core_halite::reference::{Board, PlainHalite, best_reward, best_reward_pruned};
use search_core_halite::{Config, Direction, Halite, Point, State, Torus};

use crate::report::{How, Report, ensure};

/// More routes than can meet on the boards here; `Plan::is_exact` confirms it.
const BEAM_WIDTH: usize = 1 << 14;

/// The largest board on which herding is checked, unless it is asked for.
const HERDING_SIZE: u32 = 6;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The largest board whose metric is checked
    #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u32).range(2..=40))]
    max_size: u32,
    /// The longest routes that are all tried
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..=8))]
    horizon: u32,
    /// Maps of the usual size on which the planner's loss is measured
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    maps: u32,
    /// Chooses the maps
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Prove only herding, on boards up to this size. Otherwise it is proved up to 6, on standard error
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u32).range(2..=12))]
    #[arg(conflicts_with_all = ["max_size", "horizon", "maps", "seed"])]
    herding: Option<u32>,
}

impl Options {
    pub(crate) fn prove(self, report: &mut Report<'_>) -> Result {
        if let Some(size) = self.herding {
            return herding::prove(size, report);
        }
        let pairs = (2..=self.max_size).filter_map(Torus::new).map(metric).sum::<Result<u64>>()?;
        report.statement(
            format!("distance and vector are shortest for all {pairs} pairs of cells on sizes 2 to {}", self.max_size),
            How::Exhaustive,
            "compared with breadth-first search, so the distance is a metric",
        )?;

        let mut random = Random::new(self.seed);
        let (mut plans, mut paths) = (0, 0);
        for size in 2..=5 {
            let game = small_game(size, 2, 400)?;
            let state = game.map(random.bits());
            plans += planner(&game, &state, self.horizon)?;
            paths += dijkstra(&game, &state, self.horizon)?;
        }
        report.statement(
            format!(
                "the planner finds the best route in all {plans} cases on sizes 2 to 5, up to horizon {}",
                self.horizon
            ),
            How::Exhaustive,
            "every route from every cell was tried, for mining, returning, and a mix with hazard and control",
        )?;
        report.statement(
            format!("time-dependent Dijkstra finds the safest route between all {paths} pairs of cells on those maps"),
            How::Exhaustive,
            "every route was tried, with waits",
        )?;

        let losses = (0..self.maps).map(|_| loss(&mut random)).collect::<Result<Vec<f64>>>()?;
        let (mean, missed) =
            (losses.iter().sum::<f64>() / f64::from(self.maps), losses.iter().filter(|&&loss| loss > 1e-6).count());
        report.statement(
            format!(
                "at horizon 12 on 21x21, the best-harvest oracle loses {:.2}% on average, \
                 and anything on {missed} of {} maps",
                100.0 * mean,
                self.maps
            ),
            How::Sampled,
            "compared with the optimum from a branch-and-bound search of all routes",
        )?;

        for (size, players, depth) in [(2, 1, 7), (2, 2, 7), (3, 2, 6), (2, 4, 6)] {
            let game = small_game(size, players, 5)?;
            let plain = PlainHalite::from(&game);
            let count = walk(&game, &game.start(), &plain, &plain.start(), depth)?;
            ensure(count == perft(&game, &game.start(), depth), || format!("perft differs for {}", game.identity()))?;
            report.statement(
                format!("perft to depth {depth} is {count} for {}", game.identity().parameters),
                How::Exhaustive,
                "each round's result equals the plain model's to the last bit",
            )?;
        }
        // Scripts rely on the lines above being all of standard output.
        let mut errors = IgnoreClosedPipe(std::io::stderr());
        herding::prove(HERDING_SIZE.min(self.max_size), &mut Report::new("halite", report.is_json(), &mut errors))
    }
}

fn small_game(size: u32, players: usize, steps: u32) -> Result<Halite> {
    let mut config = Config::default();
    (config.size, config.episode_steps, config.starting_halite) = (size, steps, 150 * size * size);
    Halite::new(config, players).map_err(Error::input)
}

fn metric(torus: Torus) -> Result<u64> {
    for from in torus.points() {
        let (mut seen, mut queue) = (vec![false; torus.area()], VecDeque::from([(from, 0)]));
        while let Some((to, moves)) = queue.pop_front() {
            if !std::mem::replace(&mut seen[torus.index(to)], true) {
                let vector = torus.vector(from, to);
                let is_shortest = torus.distance(from, to) == moves && vector.length() == moves;
                let is_right = is_shortest && torus.translate(from, vector) == to && vector == -torus.vector(to, from);
                ensure(is_right, || format!("the metric is wrong from {from} to {to} on size {}", torus.size()))?;
                queue.extend(Direction::ALL.map(|direction| (torus.neighbour(to, direction), moves + 1)));
            }
        }
    }
    Ok((torus.area() as u64).pow(2))
}

/// The map of `state`, with a shipyard under each ship.
fn with_yards(game: &Halite, state: &State) -> Result<State> {
    let cells = state.torus().points().fold(game.setup(), |setup, cell| setup.cell(cell, state.halite(cell)));
    let units = state
        .ships()
        .fold(cells, |setup, ship| setup.cell(ship.at, 0.0).yard(ship.owner, ship.at).ship(ship.owner, ship.at, 0.0));
    units.build().map_err(Error::input)
}

fn planner(game: &Halite, map: &State, horizon: Time) -> Result<u64> {
    let state = &with_yards(game, map)?;
    let (torus, ship, harvest) = (state.torus(), &state.fleets()[0].ships()[0], Harvest::new(game, state));
    let mix = Mix::new(harvest.clone().with_clusters(0.1)?, Hazard::new(game, state, ship)?)
        .and(Territory::by_area(state, ship)?, 3.0);
    let returning = harvest.clone().returning(ship.owner, horizon)?;
    Ok(all_starts(torus, &harvest, horizon)?
        + all_starts(torus, &returning, horizon)?
        + all_starts(torus, &mix, horizon)?)
}

fn all_starts<O: Objective<Torus>>(torus: Torus, objective: &O, horizon: Time) -> Result<u64> {
    let mut planner = Planner::new(BEAM_WIDTH);
    for start in torus.points() {
        let plan = planner.plan_from(&torus, objective, [start], horizon, &Budget::unlimited())?;
        for length in 1..=horizon {
            let (found, best) = (
                plan.layer(length).map(|(_, reward)| reward).reduce(f64::max),
                best_reward(torus, objective, start, length),
            );
            ensure(plan.is_exact() && found == best, || {
                format!(
                    "from {start} on size {} in {length} rounds, the planner finds {found:?}, not {best:?}",
                    torus.size()
                )
            })?;
        }
    }
    Ok(torus.area() as u64 * u64::from(horizon))
}

fn dijkstra(game: &Halite, map: &State, deadline: Time) -> Result<u64> {
    let (torus, hazard) = (map.torus(), Hazard::new(game, map, &map.fleets()[0].ships()[0])?);
    let (timed, mut finder) = (Timed::new(&torus, &hazard, 0..=deadline), PathFinder::dense());
    for from in torus.points() {
        let mut cheapest = vec![None; torus.area()];
        try_routes(torus, &hazard, (from, 0), deadline, 0, &mut cheapest);
        for (to, best) in torus.points().zip(cheapest) {
            let answer = finder.dijkstra(&timed, timed.start(from), |visit| visit.node == to, &Budget::unlimited());
            let found = answer.path().map(|path| path.cost());
            ensure(found == best, || {
                format!("from {from} to {to} on size {}, Dijkstra finds {found:?}, not {best:?}", torus.size())
            })?;
        }
    }
    Ok((torus.area() as u64).pow(2))
}

fn try_routes(
    torus: Torus,
    hazard: &Hazard,
    (at, time): (Point, Time),
    deadline: Time,
    cost: Cost,
    cheapest: &mut [Option<Cost>],
) {
    let best = &mut cheapest[torus.index(at)];
    *best = Some(best.map_or(cost, |best| best.min(cost)));
    for direction in [None].into_iter().chain(Direction::ALL.map(Some)).filter(|_| time < deadline) {
        let to = direction.map_or(at, |direction| torus.neighbour(at, direction));
        if let Some(more) = hazard.cost(&Leg::new(at, to, direction, time), 1).filter(|_| hazard.is_open(&to, time + 1))
        {
            try_routes(torus, hazard, (to, time + 1), deadline, cost + more, cheapest);
        }
    }
}

/// The share of the optimum that the oracle misses, from a random cell of a random map.
fn loss(random: &mut Random) -> Result<f64> {
    let game = Halite::default();
    let (state, torus) = (game.map(random.bits()), game.torus());
    let mut ship = state.fleets()[0].ships()[0];
    ship.at = torus.point(random.below(torus.area() as u32) as usize).unwrap_or(ship.at);
    let found = best_harvest(&game, &state, &ship, 12, Ending::Anywhere, &Budget::unlimited())
        .map_err(Error::input)?
        .map_or(0.0, |route| route.halite);
    let best = best_reward_pruned(torus, &Harvest::new(&game, &state), ship.at, 12).unwrap_or(0.0);
    ensure(found <= best, || format!("the oracle claims {found}, above the optimum of {best}"))?;
    Ok(if best > 0.0 { 1.0 - found / best } else { 0.0 })
}

/// Counts the sequences of `depth` orders, comparing the two models after every round.
fn walk(game: &Halite, state: &State, plain: &PlainHalite, board: &Board, depth: u32) -> Result<u64> {
    let differ = || format!("the models differ in\n{}", game.diagram(state));
    ensure(game.turn(state) == plain.turn(board) && game.count_moves(state) == plain.count_moves(board), differ)?;
    if depth == 0 {
        return Ok(1);
    }
    let count = |order| {
        ensure(game.is_legal(state, order), differ)?;
        let (next, next_board) = (game.after(state, order), plain.after(board, order));
        ensure(next.step() == state.step() || Board::from(&next) == next_board, differ)?;
        walk(game, &next, plain, &next_board, depth - 1)
    };
    plain.moves(board).into_iter().map(count).sum()
}
