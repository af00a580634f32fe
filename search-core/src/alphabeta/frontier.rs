//! Frontier nodes: null-window searches with one ply left before the horizon.
//!
//! Nine nodes in ten are here or in quiescence, and each costs less than a cache miss, so they use neither the
//! transposition table nor the history heuristic.

use core::ops::ControlFlow;

use super::Evaluator;
use super::ordering::{Candidate, pick_next};
use super::pause::Locals;
use super::score::{INFINITY, is_loss};
use super::search::{Futility, Node, Search, Window};
use super::transposition::NO_MOVE;
use crate::{List, Probe, Rules, Stop};

/// If this many of the most promising moves fail, the rest will too, and their order is not worth finding.
const ORDERED_MOVES: usize = 3;

impl<R: Rules, E: Evaluator<R>, T: Probe<R>, const SLICED: bool> Search<'_, '_, R, E, T, SLICED> {
    /// Whether any move beats `alpha`, with one ply left.
    pub(super) fn frontier(&mut self, state: &mut R::State, node: Node, alpha: i32) -> Result<i32, Stop> {
        self.shared.cpu.run(
            #[inline(always)]
            move || self.try_last_moves(state, Node { depth: 1, ..node }, Window::null(alpha)),
        )
    }

    #[inline(always)]
    fn try_last_moves(&mut self, state: &mut R::State, node: Node, window: Window) -> Result<i32, Stop> {
        let (rules, evaluator) = (&self.shared.rules, &self.shared.evaluator);
        if rules.can_repeat() {
            self.workspace.stack.frames[node.ply].hash = rules.hash(state);
        }
        let (futility, mut best, paused_at) = match self.saved_locals() {
            Some(Locals::Frontier { listed, next, best, futility }) => {
                (futility, best, next.map(|next| (listed, next)))
            }
            _ => (self.futility(state, node, window), -INFINITY, None),
        };
        if let Futility::Cutoff(value) = futility {
            return Ok(value);
        }

        // The killer move usually causes a cutoff again, and then no moves need be generated.
        let killer = self.workspace.stack.frames[node.ply].killers[0];
        if paused_at.is_none()
            && let Some(mv) = killer
            && rules.is_legal(state, mv)
        {
            best = self
                .child(state, node, mv, 0, window)
                .map_err(|stop| self.save(stop, Locals::Frontier { listed: 0, next: None, best, futility }, &[]))?;
            if best > window.alpha {
                return Ok(best);
            }
        }

        let mut candidates = R::List::default();
        if let Some((listed, _)) = paused_at {
            self.restore_list(listed, &mut candidates);
        } else {
            let _ = rules.each_move(
                state,
                #[inline(always)]
                |mv| {
                    if Some(mv) != killer {
                        candidates.push(Candidate { mv, index: NO_MOVE, rank: evaluator.priority(rules, state, mv) });
                    }
                    ControlFlow::Continue(())
                },
            );
        }
        for next in paused_at.map_or(0, |(_, next)| next)..candidates.len() {
            if next < ORDERED_MOVES {
                pick_next(&mut candidates, next);
            }
            let mv = candidates[next].mv;
            if let Some(ceiling) = futility.pruned_value(next + 1, node, window)
                && !is_loss(best)
                && !evaluator.is_noisy(rules, state, mv)
            {
                best = best.max(ceiling);
                continue;
            }
            let value = self.child(state, node, mv, 0, window).map_err(|stop| {
                self.save(
                    stop,
                    Locals::Frontier { listed: candidates.len(), next: Some(next), best, futility },
                    &candidates,
                )
            })?;
            best = best.max(value);
            if best > window.alpha {
                self.workspace.stack.frames[node.ply].killers[0] = Some(mv);
                break;
            }
        }
        Ok(best)
    }
}
