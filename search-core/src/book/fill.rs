//! Solving the positions of a book.

use super::Book;
use crate::solution::Solution;
use crate::{Aim, Budget, Progress, Rules, Solve, Stop};

/// The plies and the nodes of the search for a short win or loss that each position gets first.
const SHALLOW_SOLVE: (u32, u64) = (5, 10_000);

impl<R: Rules> Book<R> {
    /// Solves each position that has no answer yet, and returns the nodes spent. `on_position` is told how many
    /// positions have been dealt with.
    ///
    /// The limits of `budget` hold for each position, and one that exceeds them stays without an answer. The book
    /// keeps exact payoffs, and also distances if `aim` is [`Aim::Distance`] or the game [can repeat](Rules::can_repeat),
    /// where moves that only keep a win may never end the game. Without distances it still takes a win within five plies.
    ///
    /// The deepest positions come first, so that the others are found in the solver's transposition table. Give the
    /// solver as much memory as there is.
    ///
    /// # Errors
    /// [`Stop::Interrupted`], [`Stop::Unsupported`] or [`Stop::Tablebase`]. The answers so far are kept.
    pub fn fill(
        &mut self,
        solver: &mut dyn Solve<R>,
        aim: Aim,
        budget: &Budget<'_>,
        on_position: &mut dyn FnMut(usize),
    ) -> Result<u64, Stop> {
        let aim = if aim == Aim::Distance || self.rules.can_repeat() { Aim::Distance } else { Aim::Payoff };
        let mut nodes = 0;
        for (done, entry) in (1..).zip(self.entries.iter_mut().rev()) {
            if entry.answer.is_none_or(|(bounds, _)| !aim.is_met_by(bounds)) {
                // A solve that needs no search does not look at the flag.
                budget.only_stop_flag().start().poll()?;
                let solution = solve(solver, &entry.state, aim, budget, &mut nodes)?;
                let bounds = match solution.bounds.value() {
                    Some(_) if aim == Aim::Distance => solution.bounds,
                    _ => solution.bounds.without_distance(),
                };
                if let (None, Some(_), Some(best)) = (solution.stopped, bounds.payoff(), solution.best) {
                    entry.answer = Some((bounds, best));
                }
            }
            on_position(done);
        }
        Ok(nodes)
    }

    /// Takes the answers that `other`, a book of the same game, has for positions that have none here. This resumes a
    /// book or deepens it.
    pub fn copy_answers(&mut self, other: &Self) {
        for entry in &mut self.entries {
            entry.answer = entry.answer.or_else(|| other.answer(&entry.state));
        }
    }
}

/// Solves one position, and adds its nodes to `nodes`.
fn solve<R: Rules>(
    solver: &mut dyn Solve<R>,
    state: &R::State,
    aim: Aim,
    budget: &Budget<'_>,
    nodes: &mut u64,
) -> Result<Solution<R::Move>, Stop> {
    let mut meter = budget.start();
    let mut run = |aim, limits: Budget<'_>| {
        let spent = *nodes;
        let relay = |progress: Progress| budget.report(spent + progress.nodes);
        let solution = solver.solve(state, aim, &limits.on_progress(&relay));
        *nodes += solution.nodes;
        match solution.stopped {
            Some(stop @ (Stop::Interrupted | Stop::Unsupported | Stop::Tablebase)) => Err(stop),
            _ => Ok(solution),
        }
    };
    let depth = budget.depth_limit().unwrap_or(u32::MAX).min(SHALLOW_SOLVE.0);
    let most = budget.node_limit().unwrap_or(u64::MAX).min(SHALLOW_SOLVE.1);
    let shallow = run(Aim::Distance, budget.depth(depth).nodes(most))?;
    if shallow.stopped.is_none() {
        return Ok(shallow);
    }
    meter.add(shallow.nodes);
    run(aim, meter.rest())
}
