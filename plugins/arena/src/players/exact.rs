//! Best play in a game with chance, from the expected payoff of every position.

use std::time::Duration;

use search_core::{Budget, Expectations, Rules, Stop, SystemClock};
use serde_json::json;

use crate::luck::check_supported;
use crate::{Bytes, Engine, Error, Result, Turn};

/// Solves the game at its first move, whatever its limits, and from then on only looks moves up.
pub(crate) struct ExactEngine<R: Rules> {
    rules: R,
    memory: usize,
    /// With the position that it was solved from.
    solved: Option<(R::State, Expectations<R>)>,
    /// A first position from which the game did not fit in memory.
    too_large: Option<R::State>,
    is_new_game: bool,
}

impl<R: Rules + Clone> ExactEngine<R> {
    pub(crate) fn new(rules: R, memory: usize) -> Result<Self> {
        check_seats(rules.players())?;
        Ok(Self { rules, memory, solved: None, too_large: None, is_new_game: true })
    }

    /// Solves from the game's first position, which serves the next game too, or else from this one.
    fn solve(&mut self, turn: &Turn<'_, R>) -> Result<(R::State, Expectations<R>), Stop> {
        let unlimited = turn.budget.nodes(u64::MAX).depth(u32::MAX).time(Duration::MAX, &SystemClock);
        let from = |root: &R::State| solve_whole(&self.rules, root, self.memory, &unlimited);
        if turn.start != turn.state && self.too_large.as_ref() != Some(turn.start) {
            match from(turn.start) {
                Err(Stop::Memory) => self.too_large = Some(turn.start.clone()),
                solved => return solved,
            }
        }
        from(turn.state)
    }
}

fn solve_whole<R: Rules + Clone>(
    rules: &R,
    root: &R::State,
    memory: usize,
    budget: &Budget<'_>,
) -> Result<(R::State, Expectations<R>), Stop> {
    let exact = Expectations::new(rules.clone(), root, memory, budget)?;
    exact.stopped().map_or(Ok((root.clone(), exact)), Err)
}

fn check_seats(seats: u8) -> Result {
    match seats {
        1 | 2 => Ok(()),
        _ => Err(Error::input(format_args!("only games of one or two players can be solved, not of {seats}"))),
    }
}

impl<R: Rules + Clone> Engine<R> for ExactEngine<R> {
    fn choose(&mut self, turn: &Turn<'_, R>) -> Result<Option<R::Move>> {
        // Which of two equal moves is chosen depends on the root, and a game must not depend on the one before it.
        let is_new_game = std::mem::take(&mut self.is_new_game);
        self.solved.take_if(|(root, exact)| (is_new_game && root != turn.start) || exact.value(turn.state).is_none());
        if self.solved.is_none() {
            match self.solve(turn) {
                Ok(solved) => self.solved = Some(solved),
                Err(Stop::Memory) => {
                    let memory = Bytes(self.memory as u64);
                    return Err(Error::at("--memory", format_args!("the game's positions need more than {memory}")));
                }
                Err(stop) => check_supported(Some(stop))?,
            }
        }
        let Some((_, exact)) = &self.solved else { return Ok(self.rules.moves(turn.state).first().copied()) };
        if let Some((listener, value)) = turn.listener.zip(exact.value(turn.state)) {
            listener(&[("expected", json!(value.payoff())), ("error", json!(value.error()))]);
        }
        Ok(exact.best_move(turn.state))
    }

    fn new_game(&mut self, _seed: u64) -> Result {
        self.is_new_game = true;
        Ok(())
    }
}
