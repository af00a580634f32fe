//! The interface of every player.

use std::time::Duration;

use search_core::alphabeta::{Phase, TimeControl};
use search_core::{Budget, Notation, Outcome, Rules, SystemClock};
use serde_json::{Value, json};

use crate::Result;

/// Something that chooses moves. [`Players`](crate::Players) gives it a name on the command line, and has an
/// example. [`Agent`](crate::Agent) runs one.
pub trait Engine<R: Rules> {
    /// A legal move, however small the budget, or `None` to resign. It is called only when a player is to move.
    ///
    /// # Errors
    /// If the engine has failed. That ends the command, except that in a match [`Error::Forfeit`](crate::Error::Forfeit)
    /// only loses the game.
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>>;

    /// Forgets the last game and seeds any randomness, so that a game does not depend on those before it. It is called
    /// before the first game too.
    ///
    /// # Errors
    /// If the engine has failed. That ends the command.
    fn new_game(&mut self, _seed: u64) -> Result {
        Ok(())
    }
}

/// Named statistics of a search, such as its `depth` and `nodes`, like those on a UCI `info` line.
pub type SearchInfo<'a> = &'a [(&'static str, Value)];

/// The parts of a position's result that are known, named as `solve --json` names them.
pub(crate) fn result_info(
    outcome: Option<Outcome>,
    payoff: Option<i32>,
    plies: Option<u32>,
) -> Vec<(&'static str, Value)> {
    let outcome = outcome.map(|outcome| outcome.to_string());
    let all = [("outcome", json!(outcome)), ("payoff", json!(payoff)), ("plies", json!(plies))];
    all.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// The text of each move. A loop compiles to far less code for each game than `map` and `collect` do.
pub(crate) fn move_texts<R: Notation>(rules: &R, moves: &[R::Move]) -> Vec<String> {
    let mut texts = Vec::new();
    for &mv in moves {
        texts.push(rules.move_text(mv));
    }
    texts
}

/// A request for one move.
///
/// ```
/// use std::time::Duration;
///
/// use search_core::alphabeta::TimeControl;
/// use search_core::{Budget, Rules};
/// # use search_core_connect::ConnectFour;
///
/// let state = ConnectFour::default().start();
/// let mut turn = arena::Turn::<ConnectFour>::new(&state, Budget::unlimited());
/// turn.clock = Some(TimeControl::new(Duration::from_secs(60)));
/// let (share, _) = turn.timed_budget(20).time_limit().unwrap();
/// assert!(share <= Duration::from_secs(3));
/// ```
#[non_exhaustive]
pub struct Turn<'a, R: Rules> {
    /// The position, as the mover may [see](Rules::view) it.
    pub state: &'a R::State,
    /// An earlier position from which `moves` lead to `state`: the game's first, or `state` itself if the view hides
    /// something.
    pub start: &'a R::State,
    /// `start` as the user wrote it, if that is known and nothing is hidden.
    pub start_text: Option<&'a str>,
    /// The moves since `start`.
    pub moves: &'a [R::Move],
    /// The limits on this move. If there is a `clock`, there may be none.
    pub budget: Budget<'a>,
    /// The mover's game clock, if it has one.
    pub clock: Option<TimeControl>,
    /// The callback for the search's progress. `best` prints each report, and adds the last to its JSON.
    pub listener: Option<&'a dyn Fn(SearchInfo<'_>)>,
}

impl<R: Rules> Clone for Turn<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

/// So that an engine can pass a changed copy to another.
impl<R: Rules> Copy for Turn<'_, R> {}

impl<'a, R: Rules> Turn<'a, R> {
    /// A request with no history, clock or listener.
    pub fn new(state: &'a R::State, budget: Budget<'a>) -> Self {
        Self { state, start: state, start_text: None, moves: &[], budget, clock: None, listener: None }
    }

    /// The hashes of the positions before `state`, in a game where one could be repeated.
    pub(crate) fn earlier_hashes(&self, rules: &R) -> Vec<u64> {
        let mut earlier = Vec::new();
        if rules.can_repeat() {
            let mut state = self.start.clone();
            for &mv in self.moves {
                earlier.push(rules.hash(&state));
                rules.play(&mut state, mv);
            }
        }
        earlier
    }

    /// The budget, with an even share of any clock for one of about `moves_left` more moves by this player. For engines
    /// that do not divide a clock themselves.
    pub fn timed_budget(&self, moves_left: u32) -> Budget<'a> {
        let Some(clock) = self.clock else { return self.budget };
        let limit = self.budget.time_limit().map_or(Duration::MAX, |(limit, _)| limit);
        self.budget.time(clock.share(moves_left, Phase::End).min(limit), &SystemClock)
    }
}
