//! Probing the transposition table, and making entries for it.

use core::ops::ControlFlow;

use super::score::{from_stored, to_stored};
use super::search::{Node, Search, Shared, Window};
use super::transposition::Entry;
use super::{Evaluator, Options};
use crate::{List, Probe, Rules};

impl<R: Rules, E: Evaluator<R>, T: Probe<R>, const SLICED: bool> Search<'_, '_, R, E, T, SLICED> {
    /// The entry's value, if it decides the node. PV nodes take no cutoff, so that the principal variation is whole.
    /// That ends at a chance node, from where on most windows are wide and any node may take one.
    #[inline(always)]
    pub(super) fn tt_cutoff(&self, entry: Entry, node: Node, window: Window) -> Option<i32> {
        let (value, depth) = (from_stored(entry.value, node.ply), i32::from(entry.depth));
        let deep_enough =
            depth == node.depth || self.has(Options::DEEPER_CUTOFFS) && (depth > node.depth || entry.exhaustive);
        if self.is_chance(node.mover) || self.shared.rules.has_chance() && self.chance_above > 0 {
            let decisive =
                (entry.is_lower_bound || value <= window.alpha) && (entry.is_upper_bound || value >= window.beta);
            return (deep_enough && decisive).then_some(value);
        }
        let decisive = if value >= window.beta { entry.is_lower_bound } else { entry.is_upper_bound };
        (deep_enough && decisive && !window.is_pv()).then_some(value)
    }

    /// The entry for a searched node. A repetition is a draw only on the current path (the graph-history interaction),
    /// so after one the only bounds kept are those that promise a side more than a draw.
    #[inline(always)]
    pub(super) fn entry(&self, value: i32, index: u16, node: Node, window: Window) -> Entry {
        Entry {
            value: to_stored(value, node.ply),
            index,
            depth: node.depth as u8,
            is_lower_bound: value > window.alpha && (!self.used_repetition || value > 0),
            is_upper_bound: value < window.beta && (!self.used_repetition || value < 0),
            exhaustive: !self.used_estimate,
        }
    }

    /// Enhanced transposition cutoff (ETC; Plaat et al., 1996): the value and index of a move whose stored result
    /// already reaches `beta`.
    ///
    /// Probing also prefetches every child's entry at once, instead of one cache miss after another. On a
    /// microcontroller it is not inlined, or its list would take most of each ply's stack.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn enhanced_cutoff(&mut self, state: &mut R::State, node: Node, window: Window) -> Option<(i32, u16)> {
        // Nearer the horizon the search that this might save is cheaper than making every move.
        if node.depth < if self.has(Options::FUTILITY) { 6 } else { 3 } || window.is_pv() {
            return None;
        }
        let Shared { rules, tt, .. } = self.shared;
        let below = Node { mover: node.mover.opponent(), ply: node.ply + 1, depth: node.depth - 1 };
        let mut children = R::List::default();
        let _ = rules.each_move(
            state,
            #[inline(always)]
            |mv| {
                children.push((mv, None));
                ControlFlow::Continue(())
            },
        );
        for (mv, key) in children.iter_mut() {
            *key = rules.with_move(
                state,
                *mv,
                #[inline(always)]
                |next| {
                    let is_usual =
                        rules.turn(next) == Some(below.mover) && !(rules.can_repeat() && self.repeats(next, below.ply));
                    is_usual.then_some(rules.hash(next) ^ self.salt)
                },
            );
            tt.prefetch(key.unwrap_or(0));
        }
        for (&(_, key), index) in children.iter().zip(0..=u16::MAX) {
            if let Some(key) = key
                && let Some(entry) = tt.get(key)
                && let Some(value) = self.tt_cutoff(entry, below, Window::null(-window.beta))
                && -value >= window.beta
            {
                self.used_estimate |= !entry.exhaustive;
                return Some((-value, index));
            }
        }
        None
    }
}
