//! Quiescence search (Shannon, 1950): past the horizon only noisy moves are tried, so that no leaf is evaluated in the
//! middle of an exchange. Like frontier nodes, it uses neither the transposition table nor the history heuristic.

use core::ops::ControlFlow;

use super::Evaluator;
use super::ordering::{Candidate, pick_next};
use super::pause::Locals;
use super::score::INFINITY;
use super::search::{Node, Search, Shared, Window};
use super::transposition::NO_MOVE;
use crate::{List, Probe, Rules, Stop};

impl<R: Rules, E: Evaluator<R>, T: Probe<R>, const SLICED: bool> Search<'_, '_, R, E, T, SLICED> {
    /// The mover may stand pat on the static evaluation, or make a noisy move.
    #[inline(always)]
    pub(super) fn quiescence(&mut self, state: &mut R::State, node: Node, window: Window) -> Result<i32, Stop> {
        self.used_estimate = true;
        let stand_pat = if self.is_resuming() { -INFINITY } else { self.evaluate(state, node.mover) };
        if stand_pat >= window.beta { Ok(stand_pat) } else { self.try_noisy_moves(state, node, window, stand_pat) }
    }

    fn try_noisy_moves(
        &mut self,
        state: &mut R::State,
        node: Node,
        window: Window,
        stand_pat: i32,
    ) -> Result<i32, Stop> {
        let Shared { rules, evaluator, cpu, .. } = self.shared;
        cpu.run(
            #[inline(always)]
            move || {
                let mut candidates = R::List::default();
                let (first, mut best) = if let Some(Locals::Quiescence { listed, next, best }) = self.saved_locals() {
                    self.restore_list(listed, &mut candidates);
                    (next, best)
                } else {
                    let _ = rules.each_move(
                        state,
                        #[inline(always)]
                        |mv| {
                            if evaluator.is_noisy(rules, state, mv) {
                                candidates.push(Candidate {
                                    mv,
                                    index: NO_MOVE,
                                    rank: evaluator.priority(rules, state, mv),
                                });
                            }
                            ControlFlow::Continue(())
                        },
                    );
                    (0, stand_pat)
                };
                for next in first..candidates.len() {
                    self.check_declared(node.mover)?;
                    pick_next(&mut candidates, next);
                    let window = Window { alpha: window.alpha.max(best), ..window };
                    let value =
                        self.child(state, node, candidates[next].mv, node.depth - 1, window).map_err(|stop| {
                            self.save(stop, Locals::Quiescence { listed: candidates.len(), next, best }, &candidates)
                        })?;
                    best = best.max(value);
                    if best >= window.beta {
                        break;
                    }
                }
                Ok(best)
            },
        )
    }
}
