//! The proven results of MCTS-Solver.

use crate::Player;

/// A result that holds against any play, and any luck.
#[doc(alias("MCTS-Solver"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proven {
    /// This player gets the game's [largest payoff](crate::Rules::max_payoff).
    Winner(Player),
    /// Best play by two players ends with a payoff of zero.
    Draw,
}

impl Proven {
    pub(super) fn reward(self, who: Player) -> f32 {
        match self {
            Self::Winner(winner) => f32::from(winner == who),
            Self::Draw => 0.5,
        }
    }
}
