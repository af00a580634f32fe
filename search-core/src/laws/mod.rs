//! Property tests for a game: the laws (invariants) that it must obey, checked along any line of play.
//!
//! [`Laws::check`] follows one line, chosen by a string of bytes, so a fuzzer and proptest drive the same laws.
//!
//! With the `proptest` feature, which belongs under `[dev-dependencies]`, a whole test is
//! `Laws::of(MyGame).zero_sum().assert_hold()`. That follows seeded random lines, and shrinks a failure to a short
//! list of moves; `try_random_lines` does the same for any number and length of lines.
//!
//! The examples play `RaceToTen`, the game on the [crate's page](crate).

mod alphabeta;
mod heuristic;
mod knowledge;
mod model;
mod notation;
#[cfg(feature = "proptest")]
mod property;
mod rules;
mod symmetry;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Debug};

use crate::alphabeta::Evaluator;
use crate::chance::possible_moves;
use crate::path::{Graph, Heuristic};
use crate::solve::Knowledge;
use crate::{Notation, Rules};

/// Returns a broken law's description from the enclosing function unless the condition holds.
macro_rules! require {
    ($condition:expr, $($description:tt)+) => {
        if !$condition {
            return Err(alloc::format!($($description)+));
        }
    };
}
use require;

/// A law about the last position of a line, which is given with the moves that led to it.
type Law<'a, R> = Box<dyn FnMut(&R, &[<R as Rules>::Move], &<R as Rules>::State) -> Result<(), String> + 'a>;

/// A broken law, and the moves from the start that lead to where it breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("after the moves {moves:?}: {description}")]
#[non_exhaustive]
pub struct Violation<M: Debug> {
    /// The line of play.
    pub moves: Vec<M>,
    /// What should have held.
    pub description: String,
}

/// A set of laws for one game. [`of`](Self::of) gives those of [`Rules`], and the other methods add more.
#[doc(alias("property test", "invariants"))]
#[must_use]
pub struct Laws<'a, R: Rules> {
    rules: R,
    start: R::State,
    laws: Vec<Law<'a, R>>,
}

impl<R: Rules> Debug for Laws<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Laws").field("laws", &self.laws.len()).finish_non_exhaustive()
    }
}

impl<'a, R: Rules + 'a> Laws<'a, R> {
    /// The laws of [`Rules`]: moves are legal, distinct and fit their list; exactly the finished games have none;
    /// payoffs are within bounds; hashes are right; provided methods that were overridden still agree; positions
    /// recur, and turns are [chance](crate::chance)'s, only if the game says so; each such turn has an outcome, and
    /// weights that add up to between 1 and `u32::MAX`; and a [canonical](Rules::canonical) image is the same game.
    pub fn of(rules: R) -> Self {
        Self { start: rules.start(), rules, laws: Vec::new() }
            .law(rules::basics())
            .law(|rules, _, state| symmetry::check(rules, state))
    }

    /// Follows lines from `start` instead of the game's own start. A model then needs
    /// [`model_starting_at`](Self::model_starting_at).
    pub fn starting_at(self, start: R::State) -> Self {
        Self { start, ..self }
    }

    /// Adds a law of the game's own. It is called on each position of a line in turn, with the moves that led there,
    /// so no moves mean that a new line begins. Its error says what is wrong.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::Laws;
    ///
    /// let not_seven = |_: &RaceToTen, _: &[u8], state: &(u8, _)| if state.0 == 7 { Err("7".into()) } else { Ok(()) };
    /// let violation = Laws::of(RaceToTen).law(not_seven).check(&[2, 2, 0, 0]).unwrap_err();
    /// assert_eq!(violation.to_string(), "after the moves [3, 3, 1]: 7");
    /// ```
    pub fn law(mut self, law: impl FnMut(&R, &[R::Move], &R::State) -> Result<(), String> + 'a) -> Self {
        self.laws.push(Box::new(law));
        self
    }

    /// Adds: the two payoffs of a finished game sum to zero, as two-player searches need.
    pub fn zero_sum(self) -> Self {
        self.law(|rules, _, state| rules::zero_sum(rules, state))
    }

    /// Adds: moves and positions read back as they were written. If positions have no text of their own, lists of
    /// moves must read as positions.
    pub fn notation(self) -> Self
    where
        R: Notation,
    {
        self.law(notation::reads_back())
    }

    /// Adds a differential test: the reference `model`, played from its start, has the same players, turns, moves, move
    /// numbers, probabilities and payoffs.
    #[doc(alias("differential test"))]
    pub fn model<M: Rules<Move = R::Move> + 'a>(self, model: M) -> Self {
        let start = model.start();
        self.model_starting_at(model, start)
    }

    /// [`model`](Self::model), for laws [`starting_at`](Self::starting_at) the position that `start` stands for.
    pub fn model_starting_at<M: Rules<Move = R::Move> + 'a>(self, model: M, start: M::State) -> Self {
        self.law(model::agrees_with(model, start))
    }

    /// Adds: positions with equal keys behave alike, and bounds, candidates and forced moves agree with a search that
    /// knows only the rules, wherever that ends within `nodes`.
    pub fn knowledge<K: Knowledge<R> + 'a>(self, knowledge: K, nodes: u64) -> Self
    where
        R: Clone,
    {
        let law = knowledge::agrees_with_search(self.rules.clone(), knowledge, nodes);
        self.zero_sum().law(law)
    }

    /// Adds: with no [`Options`](crate::alphabeta::Options), the alpha-beta engine finds the value of plain minimax at
    /// `depth`, and a line that leads to it.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::Laws;
    /// use search_core::alphabeta::Indifferent;
    ///
    /// assert_eq!(Laws::of(RaceToTen).evaluator(Indifferent, 4).check(&[1, 2, 0]), Ok(()));
    /// ```
    pub fn evaluator<E: Evaluator<R> + 'a>(self, evaluator: E, depth: u32) -> Self
    where
        R: Clone,
    {
        let law = alphabeta::agrees_with_minimax(self.rules.clone(), evaluator, depth);
        self.zero_sum().law(law)
    }

    /// Adds: the heuristic is admissible for `graph`, the game's [`Puzzle`](crate::path::Puzzle), and updating it by a
    /// move gives the same estimate as computing it anew. A goal is a finished game that the first player has won.
    ///
    /// The estimates are compared with Dijkstra's algorithm wherever that ends within `nodes`, so
    /// [start](Self::starting_at) near a goal.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::path::Puzzle;
    /// use search_core::{Laws, Player};
    ///
    /// let moves_of = |most: u8| move |&(total, _): &(u8, Player)| Some(u64::from((10 - total).div_ceil(most)));
    /// let laws = |most| Laws::of(RaceToTen).heuristic(Puzzle::new(&RaceToTen), moves_of(most), 100);
    /// assert_eq!(laws(3).check(&[0, 1, 2]), Ok(()));
    /// let violation = laws(1).check(&[0, 1, 2]).unwrap_err();
    /// assert_eq!(violation.description, "the estimate is 10, but a goal can be reached for 5");
    /// ```
    #[doc(alias("admissible"))]
    pub fn heuristic<G, H>(self, graph: G, heuristic: H, nodes: u64) -> Self
    where
        G: Graph<Node = R::State, Move = R::Move> + 'a,
        H: Heuristic<G> + 'a,
    {
        self.law(heuristic::is_admissible(graph, heuristic, nodes, false))
    }

    /// [`heuristic`](Self::heuristic), which is also consistent: no move lowers it by more than the move costs.
    pub fn consistent_heuristic<G, H>(self, graph: G, heuristic: H, nodes: u64) -> Self
    where
        G: Graph<Node = R::State, Move = R::Move> + 'a,
        H: Heuristic<G> + 'a,
    {
        self.law(heuristic::is_admissible(graph, heuristic, nodes, true))
    }

    /// Checks every law along one line. Each byte of `choices` picks a move, or two bytes where there are more than
    /// 256; the line ends with the game or the bytes. Outcomes of chance are picked alike, so rare ones are tested too.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// let mut laws = search_core::Laws::of(RaceToTen).zero_sum().notation();
    /// assert_eq!(laws.check(b"any bytes, such as a fuzzer's"), Ok(()));
    /// ```
    ///
    /// # Errors
    /// At the first law that is broken.
    pub fn check(&mut self, choices: &[u8]) -> Result<(), Violation<R::Move>> {
        let mut moves = Vec::new();
        self.follow(choices, &mut moves).map_err(|description| Violation { moves, description })
    }

    /// The caller holds `moves`, so that it still has them if the game panics.
    fn follow(&mut self, choices: &[u8], moves: &mut Vec<R::Move>) -> Result<(), String> {
        let mut choices = choices.iter().map(|&byte| usize::from(byte));
        let mut state = self.start.clone();
        loop {
            self.laws.iter_mut().try_for_each(|law| law(&self.rules, moves, &state))?;
            let legal = possible_moves(&self.rules, &state);
            let Some(low) = choices.next().filter(|_| !legal.is_empty()) else { return Ok(()) };
            let high = if legal.len() > 256 { choices.next().unwrap_or(0) } else { 0 };
            let mv = legal[(high << 8 | low) % legal.len()];
            self.rules.play(&mut state, mv);
            moves.push(mv);
        }
    }
}
