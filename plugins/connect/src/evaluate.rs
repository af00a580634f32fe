//! The static evaluation and move ordering for alpha-beta.

use search_core::Player;
use search_core::alphabeta::{Evaluator, Phase, Weight};
use search_core::bitboard::Bitboard;

use crate::lines::completions;
use crate::{Bits, Connect, Move, Shape, Size, State};

const CENTRE: usize = 0;
const THREAT: usize = 1;
const PARITY: usize = 2;
const STACKED: usize = 3;
const TEMPO: usize = 4;
const WEIGHTS: [Weight; 5] = [
    Weight::new("centre", 10, 3),
    Weight::new("threat", 40, 15),
    Weight::new("parity", 80, 25),
    Weight::new("stacked", 150, 60),
    Weight::new("tempo", 25, 10),
];

/// A win that the next move or two will bring, scored far above any other evaluation.
const IMMINENT_WIN: i32 = 20_000;

/// The evaluator for any size. It counts stones on cells that many lines cross, and threats: empty cells that would
/// complete a line. A threat counts for more on a row that zugzwang gives its owner (the odd and even threats of Allis,
/// 1988), or directly below another.
///
/// ```
/// use search_core::alphabeta::Evaluator;
/// use search_core::{Notation, Player};
/// use search_core_connect::{ConnectEvaluator, ConnectFour};
///
/// let rules = ConnectFour::default();
/// let evaluator = ConnectEvaluator::new(&rules);
/// let (centre, edge) = (rules.parse_position("4")?, rules.parse_position("1")?);
/// assert!(evaluator.evaluate(&rules, &centre, Player::FIRST) > evaluator.evaluate(&rules, &edge, Player::FIRST));
/// # Ok::<(), search_core::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConnectEvaluator<B> {
    weights: [Weight; 5],
    /// Each cell's centrality, from 0 to 7, as three bit planes.
    centrality: [B; 3],
    /// The cells that each player gets if the columns fill in pairs, the last mover taking the top row.
    own_rows: [B; 2],
}

/// The winning lines through a cell.
fn lines_through(size: Size, column: u32, row: u32) -> u32 {
    let cells_towards = |dx: i64, dy: i64| {
        let is_on_board = |&steps: &i64| {
            (0..size.width().into()).contains(&(i64::from(column) + dx * steps))
                && (0..size.height().into()).contains(&(i64::from(row) + dy * steps))
        };
        (1..i64::from(size.run())).take_while(is_on_board).count() as u32
    };
    let along = |(dx, dy)| (cells_towards(dx, dy) + cells_towards(-dx, -dy) + 2).saturating_sub(size.run());
    [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().map(along).sum()
}

impl<B: Bits> ConnectEvaluator<B> {
    /// The evaluator for the board of `rules`.
    pub fn new<S: Shape<Bits = B>>(rules: &Connect<S>) -> Self {
        let size = rules.size();
        let cells = || (0..size.width()).flat_map(|column| (0..size.height()).map(move |row| (column, row)));
        let lines = || cells().map(|(column, row)| lines_through(size, column, row));
        let (fewest, most) = (lines().min().unwrap_or(0), lines().max().unwrap_or(0));
        let mut centrality = [B::EMPTY; 3];
        for ((column, row), lines) in cells().zip(lines()) {
            let level = 7 * (lines - fewest) / (most - fewest).max(1);
            for (digit, cells) in centrality.iter_mut().enumerate() {
                if level >> digit & 1 != 0 {
                    *cells |= B::bit(column * size.stride() + row);
                }
            }
        }
        let last_movers = rules.shape.top_parity();
        let mut own_rows = [rules.shape.cells() & !last_movers, last_movers];
        own_rows.rotate_left(size.area() as usize % 2);
        Self { weights: WEIGHTS, centrality, own_rows }
    }

    #[inline(always)]
    fn centrality(&self, cells: B) -> i32 {
        let [ones, twos, fours] = self.centrality;
        ((cells & ones).count() + 2 * (cells & twos).count() + 4 * (cells & fours).count()) as i32
    }

    #[inline(always)]
    fn side(&self, who: usize, stones: B, threats: B) -> i32 {
        let weigh = |term: usize, cells: B| self.weights[term].value() * cells.count() as i32;
        self.weights[CENTRE].value() * self.centrality(stones)
            + weigh(THREAT, threats)
            + weigh(PARITY, threats & self.own_rows[who])
            + weigh(STACKED, threats & threats >> 1)
    }
}

/// The empty cells that would complete a line for the side to move, and for the other.
#[inline(always)]
fn threats<S: Shape>(rules: &Connect<S>, state: &State<S::Bits>) -> [S::Bits; 2] {
    let empty = rules.shape.cells() & !state.filled;
    [completions(rules.size(), state.mover) & empty, completions(rules.size(), state.waiting()) & empty]
}

impl<S: Shape> Evaluator<Connect<S>> for ConnectEvaluator<S::Bits> {
    #[inline(always)]
    fn evaluate(&self, rules: &Connect<S>, state: &State<S::Bits>, who: Player) -> i32 {
        let ([own, _], playable) = (threats(rules, state), rules.playable(state));
        let mover = state.plies() as usize % 2;
        if own.meets(playable) {
            return if who.index() == mover { IMMINENT_WIN } else { -IMMINENT_WIN };
        }
        // Asked for only now, so that the leaves which end above do not pay for it.
        let [_, other] = threats(rules, state);
        let value = if (other & playable).has_several() || (other & playable).meets(other >> 1) {
            -IMMINENT_WIN
        } else {
            // A threat directly above the opponent's is never reached.
            self.side(mover, state.mover, own & !(other << 1))
                - self.side(1 - mover, state.waiting(), other & !(own << 1))
                + self.weights[TEMPO].value()
        };
        if who.index() == mover { value } else { -value }
    }

    /// Wins, then blocks, then central cells; last, a cell under a threat.
    #[inline(always)]
    fn priority(&self, rules: &Connect<S>, state: &State<S::Bits>, column: Move) -> i32 {
        let ([own, other], cell) = (threats(rules, state), rules.landing(state, column));
        let on = |cells: S::Bits| i32::from(cells.meets(cell));
        20_000 * on(own) + 10_000 * on(other) - 5000 * on(other >> 1) - 500 * on(own >> 1) + 60 * self.centrality(cell)
    }

    #[inline(always)]
    fn is_noisy(&self, rules: &Connect<S>, state: &State<S::Bits>, column: Move) -> bool {
        let [own, other] = threats(rules, state);
        (own | other).meets(rules.landing(state, column))
    }

    #[inline]
    fn swing(&self) -> i32 {
        80
    }

    fn phase(&self, rules: &Connect<S>, state: &State<S::Bits>) -> Phase {
        match 10 * state.plies() / rules.size().area() {
            0 => Phase::Opening,
            1..6 => Phase::Middle,
            _ => Phase::End,
        }
    }

    /// The last third of a game is seen to its end at once, and needs no time.
    fn moves_left(&self, rules: &Connect<S>, state: &State<S::Bits>) -> u32 {
        (rules.size().area() - state.plies()).div_ceil(3)
    }

    fn weights(&self) -> &[Weight] {
        &self.weights
    }

    fn set_weight(&mut self, index: usize, value: i32) {
        if let Some(weight) = self.weights.get_mut(index) {
            *weight = weight.with_value(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_through_the_classic_board_are_the_known_ones() {
        let size = Size::new(7, 6, 4).unwrap();
        let row = |row| [0, 1, 2, 3, 4, 5, 6].map(|column| lines_through(size, column, row));
        assert_eq!((row(0), row(2)), ([3, 4, 5, 7, 5, 4, 3], [5, 8, 11, 13, 11, 8, 5]));
    }
}
