//! The rules of Pig.

use std::ops::ControlFlow;

use search_core::{ArrayVec, Player, Rules};

/// So that a score and a roll fit a byte.
pub(crate) const MAX_GOAL: u8 = 249;

/// The first to reach `goal` points wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pig {
    pub(crate) goal: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) mover: Player,
    /// The points that the mover has banked, and then the other player's.
    pub(crate) banked: [u8; 2],
    /// The points of this turn.
    pub(crate) at_stake: u8,
    /// Whether the die is in the air.
    pub(crate) is_rolling: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Roll,
    Hold,
    /// What the die shows, which is chance's move.
    Face(u8),
}

impl State {
    fn next_turn(self, gained: u8) -> Self {
        let banked = [self.banked[1], self.banked[0] + gained];
        Self { mover: self.mover.opponent(), banked, at_stake: 0, is_rolling: false }
    }
}

impl Rules for Pig {
    type State = State;
    type Move = Move;
    type List<T> = ArrayVec<T, 6>;

    fn start(&self) -> State {
        State::default()
    }

    fn turn(&self, state: &State) -> Option<Player> {
        let is_over = state.banked[0] + state.at_stake >= self.goal;
        (!is_over).then_some(if state.is_rolling { Player::CHANCE } else { state.mover })
    }

    fn each_move(&self, state: &State, visit: impl FnMut(Move) -> ControlFlow<()>) -> ControlFlow<()> {
        match self.turn(state) {
            None => ControlFlow::Continue(()),
            Some(Player::CHANCE) => (1..=6).map(Move::Face).try_for_each(visit),
            Some(_) if state.at_stake == 0 => [Move::Roll].into_iter().try_for_each(visit),
            Some(_) => [Move::Roll, Move::Hold].into_iter().try_for_each(visit),
        }
    }

    fn play(&self, state: &mut State, mv: Move) {
        *state = match mv {
            Move::Roll => State { is_rolling: true, ..*state },
            Move::Hold => state.next_turn(state.at_stake),
            Move::Face(1) => state.next_turn(0),
            Move::Face(pips) => State { at_stake: state.at_stake + pips, is_rolling: false, ..*state },
        };
    }

    fn payoff(&self, state: &State, who: Player) -> i32 {
        if who == state.mover { 1 } else { -1 }
    }

    fn has_chance(&self) -> bool {
        true
    }

    fn can_repeat(&self) -> bool {
        true
    }

    fn side_to_move(&self, state: &State) -> Player {
        state.mover
    }

    fn canonical(&self, state: &State) -> State {
        State { mover: Player::FIRST, ..*state }
    }
}
