//! The guarantee of `herding::shadow`, by induction over the rounds, and that no guard could do better.

use arena::{Error, Result};
use search_core::Player;
use search_core_halite::herding::{Line, shadow};
use search_core_halite::{Action, Direction, Halite, Order, Point, Ship, State, Torus};

use super::small_game;
use crate::report::{How, Report, ensure};

/// The intruder's cargo. On a fertile board the guard mines less than this in a round, and so stays the lighter.
const CARGO: f64 = 100.0;
const FERTILE: f64 = 40.0;

pub(super) fn prove(largest: u32, report: &mut Report<'_>) -> Result {
    let (mut lines, mut held, mut lost) = (0, 0, 0);
    for size in 2..=largest {
        let game = small_game(size, 2, 400)?;
        let torus = game.torus();
        for line in all_lines(torus) {
            let safe = solve(torus, line);
            for (guard, intruder) in line.cells().flat_map(|guard| torus.points().map(move |other| (guard, other))) {
                if line.contains(intruder) {
                    continue;
                }
                let can_hold = safe[torus.index(guard)][torus.index(intruder)];
                for halite in [0.0, FERTILE] {
                    check(&game, line, &position(&game, guard, intruder, halite)?, can_hold)?;
                }
                *(if can_hold { &mut held } else { &mut lost }) += 1;
            }
            lines += 1;
        }
    }
    report.statement(
        format!(
            "a guard that shadows a heavier intruder sinks it if it steps onto the line, and never leaves the line, \
             from all {held} held positions of all {lines} lines on sizes 2 to {largest}"
        ),
        How::Exhaustive,
        "each move of the intruder was played, on barren and on fertile boards, and sinks it or leads to a held position",
    )?;
    report.statement(
        format!("no guard could be sure to hold the other {lost} positions with the guard on the line"),
        How::Exhaustive,
        "the game of guard and intruder was solved for each line",
    )
}

fn all_lines(torus: Torus) -> impl Iterator<Item = Line> {
    let rays = torus.points().flat_map(|start| [(start, Direction::East), (start, Direction::South)]);
    rays.flat_map(move |(start, way)| (1..=torus.size()).filter_map(move |length| Line::new(torus, start, way, length)))
}

fn steps() -> impl Iterator<Item = Option<Direction>> {
    Direction::ALL.into_iter().map(Some).chain([None])
}

fn position(game: &Halite, guard: Point, intruder: Point, halite: f64) -> Result<State> {
    let cells = game.torus().points().fold(game.setup(), |setup, cell| setup.cell(cell, halite));
    cells.ship(Player::FIRST, guard, 0.0).ship(Player::SECOND, intruder, CARGO).build().map_err(Error::input)
}

/// The guard and the intruder, while they are afloat.
fn ships(state: &State) -> [Option<&Ship>; 2] {
    [Player::FIRST, Player::SECOND].map(|player| state.fleet(player).ships().first())
}

/// Checks that `state` is held just if it can be, and if so, every round that may follow.
fn check(game: &Halite, line: Line, state: &State, can_hold: bool) -> Result {
    let [Some(guard), Some(intruder)] = ships(state) else { return Err(Error::input("a ship is missing")) };
    let fault =
        |what: &str| format!("with the guard at {} and the intruder at {} of {line:?}, {what}", guard.at, intruder.at);
    let reply = shadow(game, state, line, guard, intruder);
    ensure(reply.holds == can_hold, || {
        fault(if can_hold { "a line that can be held is not" } else { "the line is lost" })
    })?;
    ensure(line.contains(reply.to), || fault("the guard leaves the line"))?;
    for order in steps().map(Order::from).filter(|_| can_hold) {
        let mut next = state.clone();
        game.step(&mut next, &[(guard.id, reply.order), (intruder.id, order)].map(|order| Action::from_iter([order])));
        let is_kept = match ships(&next) {
            [Some(moved), Some(intruder)] => {
                let stays_empty = moved.cargo == 0.0 || state.halite(moved.at) > 0.0;
                stays_empty && !line.contains(intruder.at) && shadow(game, &next, line, moved, intruder).holds
            }
            [guard, _] => guard.is_some(),
        };
        ensure(is_kept, || fault(&format!("the intruder's {order} beats the guard's {}", reply.order)))?;
    }
    Ok(())
}

/// By the guard's cell and then the intruder's, whether the guard can be sure for ever that the intruder does not come
/// onto the line and survive. It is the greatest set in which the guard has one move that answers all the intruder's.
fn solve(torus: Torus, line: Line) -> Vec<Vec<bool>> {
    let reach = |from| steps().map(move |way| torus.index(way.map_or(from, |way| torus.neighbour(from, way))));
    let reaches: Vec<Vec<usize>> = torus.points().map(|from| reach(from).collect()).collect();
    let mut safe = vec![torus.points().map(|intruder| !line.contains(intruder)).collect::<Vec<_>>(); torus.area()];
    let mut is_changing = true;
    while std::mem::take(&mut is_changing) {
        for (guard, intruder) in (0..torus.area()).flat_map(|guard| (0..torus.area()).map(move |other| (guard, other)))
        {
            let answers_all = |&to: &usize| reaches[intruder].iter().all(|&next| next == to || safe[to][next]);
            if safe[guard][intruder] && !reaches[guard].iter().any(answers_all) {
                (safe[guard][intruder], is_changing) = (false, true);
            }
        }
    }
    safe
}
