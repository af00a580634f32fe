//! Pausing the recursive search, and resuming it at the same node.
//!
//! A slice ends as any budget does, with an error that returns through every node up to the root. On the way each one
//! saves its local variables. The next slice plays the same moves down from the root, and each node takes its variables
//! back in place of starting afresh. No node is counted twice, and nothing depends on the transposition table.
//!
//! In a search that is not `SLICED` all of this compiles away.

use alloc::vec::Vec;

use super::expectimax::Mean;
use super::ordering::Candidate;
use super::search::{Futility, Search, Window};
use crate::{List, Rules, Stop};

/// The local variables of a function that was searching a child. `listed` is the length of its list of moves, and
/// `next` that child's place in the list.
#[derive(Clone, Copy, Debug)]
pub(super) enum Locals {
    /// What an interior node found out before it tried its moves.
    Probed { outer: (bool, bool), tt_move: u16, futility: Futility },
    /// The loop over an interior node's moves.
    Moves { listed: usize, next: usize, all_ranked: bool, alpha: i32, best: (i32, u16), attempt: (i32, Window) },
    /// The loop over a chance node's outcomes.
    Outcomes { listed: usize, next: usize, mean: Mean },
    /// A frontier node. There is no `next` while it tries the killer move.
    Frontier { listed: usize, next: Option<usize>, best: i32, futility: Futility },
    /// The loop over noisy moves.
    Quiescence { listed: usize, next: usize, best: i32 },
}

/// The nodes from where a slice ended up to the root, which comes last.
#[derive(Debug)]
pub(super) struct Paused<M> {
    locals: Vec<Locals>,
    /// Their lists of moves, one after another. They cannot be made again, since the history heuristic has changed.
    candidates: Vec<Candidate<M>>,
}

impl<M> Paused<M> {
    pub(super) const fn new() -> Self {
        Self { locals: Vec::new(), candidates: Vec::new() }
    }
}

impl<R: Rules, E, T, const SLICED: bool> Search<'_, '_, R, E, T, SLICED> {
    /// Counts a node, unless the search is only returning to it.
    #[inline(always)]
    pub(super) fn tick(&mut self) -> Result<(), Stop> {
        if self.is_resuming() {
            return Ok(());
        }
        if SLICED {
            self.slice.tick().inspect_err(|_| self.is_pausing = true)?;
        }
        self.meter.tick()
    }

    /// Whether the search is still on its way down to where the last slice ended.
    #[inline(always)]
    pub(super) fn is_resuming(&self) -> bool {
        SLICED && !self.workspace.stack.paused.locals.is_empty()
    }

    /// Passes `stop` on, having saved a function's variables if it only ends a slice.
    #[inline(always)]
    pub(super) fn save(&mut self, stop: Stop, locals: Locals, candidates: &[Candidate<R::Move>]) -> Stop {
        if SLICED && self.is_pausing { self.push_locals(stop, locals, candidates) } else { stop }
    }

    #[cold]
    fn push_locals(&mut self, stop: Stop, locals: Locals, candidates: &[Candidate<R::Move>]) -> Stop {
        let paused = &mut self.workspace.stack.paused;
        if paused.locals.try_reserve(1).and(paused.candidates.try_reserve(candidates.len())).is_err() {
            self.is_pausing = false;
            return Stop::Memory;
        }
        paused.locals.push(locals);
        paused.candidates.extend_from_slice(candidates);
        stop
    }

    /// The variables that the calling function saved, if the search is resuming.
    #[inline(always)]
    pub(super) fn saved_locals(&mut self) -> Option<Locals> {
        if SLICED { self.workspace.stack.paused.locals.pop() } else { None }
    }

    /// Takes back the list that goes with [`saved_locals`](Self::saved_locals).
    pub(super) fn restore_list(&mut self, listed: usize, list: &mut R::List<Candidate<R::Move>>) {
        let saved = &mut self.workspace.stack.paused.candidates;
        saved.drain(saved.len() - listed..).for_each(|candidate| list.push(candidate));
    }
}
