//! The games and the graph that the examples in this crate's documentation share. They are no part of the API.
//!
//! Doctests are merged into one program, so with one type each search is compiled once for all of them.

use alloc::format;
use alloc::string::{String, ToString};
use core::ops::ControlFlow;

use crate::path::{Cost, Graph, Indexed, Reversible};
use crate::retrograde::{Dense, Place, Tier};
use crate::{ArrayVec, Identity, Notation, Player, Rules};

/// The game on the crate's page: the players add 1, 2 or 3 to a total, and whoever makes 10 wins.
///
/// A state is the total and the player to move. That player loses from 2 and 6, and wins from any other total.
#[derive(Clone, Copy, Debug)]
pub struct RaceToTen;

impl Rules for RaceToTen {
    type State = (u8, Player);
    type Move = u8;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> Self::State {
        (0, Player::FIRST)
    }

    fn turn(&self, &(total, mover): &Self::State) -> Option<Player> {
        (total < 10).then_some(mover)
    }

    fn each_move(&self, &(total, _): &Self::State, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        (1..=3.min(10 - total)).try_for_each(visit)
    }

    fn play(&self, (total, mover): &mut Self::State, added: u8) {
        (*total, *mover) = (*total + added, mover.opponent());
    }

    fn payoff(&self, &(_, mover): &Self::State, who: Player) -> i32 {
        if who == mover { -1 } else { 1 }
    }
}

impl Notation for RaceToTen {
    fn identity(&self) -> Identity {
        Identity::new("race-to-ten")
    }

    fn move_text(&self, added: u8) -> String {
        added.to_string()
    }

    fn diagram(&self, &(total, _): &Self::State) -> String {
        format!("total {total}")
    }
}

/// [`RaceToTen`] for three players in turn.
#[derive(Clone, Copy, Debug)]
pub struct RaceOfThree;

impl Rules for RaceOfThree {
    type State = (u8, Player);
    type Move = u8;
    type List<T> = ArrayVec<T, 3>;

    fn start(&self) -> Self::State {
        RaceToTen.start()
    }

    fn turn(&self, state: &Self::State) -> Option<Player> {
        RaceToTen.turn(state)
    }

    fn each_move(&self, state: &Self::State, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        RaceToTen.each_move(state, visit)
    }

    fn play(&self, (total, mover): &mut Self::State, added: u8) {
        (*total, *mover) = (*total + added, Player::new((mover.index() as u8 + 1) % 3));
    }

    fn payoff(&self, &(_, mover): &Self::State, who: Player) -> i32 {
        if (who.index() + 1) % 3 == mover.index() { 1 } else { -1 }
    }

    fn players(&self) -> u8 {
        3
    }
}

/// The game on the page of [`chance`](crate::chance): the first player passes, for a draw, or bets on a coin that falls
/// heads three times in four.
#[derive(Clone, Copy, Debug)]
pub struct Wager;

impl Rules for Wager {
    /// The last move.
    type State = &'static str;
    type Move = &'static str;
    type List<T> = ArrayVec<T, 2>;

    fn start(&self) -> &'static str {
        "start"
    }

    fn turn(&self, &last: &&'static str) -> Option<Player> {
        match last {
            "start" => Some(Player::FIRST),
            "bet" => Some(Player::CHANCE),
            _ => None,
        }
    }

    fn each_move(&self, &last: &&'static str, visit: impl FnMut(&'static str) -> ControlFlow<()>) -> ControlFlow<()> {
        match last {
            "start" => ["pass", "bet"].into_iter().try_for_each(visit),
            "bet" => ["heads", "tails"].into_iter().try_for_each(visit),
            _ => ControlFlow::Continue(()),
        }
    }

    fn play(&self, last: &mut &'static str, mv: &'static str) {
        *last = mv;
    }

    fn payoff(&self, &last: &&'static str, who: Player) -> i32 {
        let first = i32::from(last == "heads") - i32::from(last == "tails");
        if who == Player::FIRST { first } else { -first }
    }

    fn has_chance(&self) -> bool {
        true
    }

    fn chance_weight(&self, _: &&'static str, outcome: &'static str) -> u32 {
        if outcome == "heads" { 3 } else { 1 }
    }
}

/// The cells 0, 1, 2 and 3 in a row. A move is a step of -1 or 1, and costs 1.
#[derive(Clone, Copy, Debug)]
pub struct Corridor;

impl Graph for Corridor {
    type Node = usize;
    type Move = isize;

    fn each_edge(&self, &cell: &usize, mut visit: impl FnMut(isize, usize, Cost)) {
        for step in [-1, 1] {
            if let Some(next @ 0..4) = cell.checked_add_signed(step) {
                visit(step, next, 1);
            }
        }
    }
}

impl Indexed for Corridor {
    fn node_count(&self) -> usize {
        4
    }

    fn index(&self, &cell: &usize) -> usize {
        cell
    }

    fn node(&self, index: usize) -> usize {
        index
    }
}

impl Reversible for Corridor {
    fn each_edge_into(&self, cell: &usize, mut visit: impl FnMut(isize, usize, Cost)) {
        self.each_edge(cell, |step, neighbour, cost| visit(-step, neighbour, cost));
    }
}

/// Numbers the positions of [`RaceToTen`] by their total, in one tier.
#[derive(Clone, Debug)]
pub struct RaceToTenIndex([Tier; 1]);

impl Default for RaceToTenIndex {
    fn default() -> Self {
        Self([Tier::new("totals", 10)])
    }
}

impl Dense for RaceToTenIndex {
    type Rules = RaceToTen;

    fn rules(&self) -> &RaceToTen {
        &RaceToTen
    }

    fn identity(&self) -> Identity {
        RaceToTen.identity()
    }

    fn tiers(&self) -> &[Tier] {
        &self.0
    }

    fn place(&self, &(total, _): &(u8, Player)) -> Option<Place> {
        Some(Place { tier: 0, index: total.into() })
    }

    fn position(&self, place: Place) -> Option<(u8, Player)> {
        (place.index < 10).then_some((place.index as u8, Player::FIRST))
    }
}
