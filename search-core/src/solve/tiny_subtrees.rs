//! The search of subtrees so small that a transposition table and a move order would cost more than they save.

use super::Knowledge;
use super::control::Abort;
use super::knowledge::child_of;
use super::search::{Child, Link, Search};
use crate::{Bounds, Player, Probe, Rules, Value};

/// The nodes after which a subtree that knowledge called tiny uses the transposition table after all.
const MAX_NODES: u64 = 4096;
/// The same for one that is only estimated to be tiny, from the mean size at its ply, which is often wrong.
const MAX_NODES_IF_ESTIMATED: u64 = 64;

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Search<'_, R, K, T> {
    /// The bounds of `child` for its parent, whose `goal` and `depth` these are. `None` if the subtree proves too large
    /// or too deep.
    #[inline]
    pub(super) fn search_without_table(
        &mut self,
        child: &Child<R, K>,
        goal: Value,
        depth: u16,
    ) -> Result<Option<Bounds>, Abort> {
        let (start, outer_cap) = (self.meter.nodes(), self.node_cap);
        let max_nodes = if K::LEARNS_ORDER { MAX_NODES_IF_ESTIMATED } else { MAX_NODES };
        self.node_cap = outer_cap.min(start + max_nodes);
        // The search below takes the child to be one ply from its parent.
        let forced_plies = child.link.plies - 1;
        let parent = if child.link.turn_changed { child.mover.opponent() } else { child.mover };
        let result = self.negamax(
            &child.state,
            &child.notes,
            parent,
            goal.shifted(-i32::from(forced_plies)),
            depth - forced_plies,
        );
        self.node_cap = outer_cap;
        if K::LEARNS_ORDER {
            self.record_size(depth - child.link.plies, self.meter.nodes() - start);
        }
        match result.map(|value| value.shifted(forced_plies.into())) {
            Ok(lower) if lower >= goal => Ok(Some(Bounds { lower, ..Bounds::UNKNOWN })),
            Ok(upper) => Ok(Some(Bounds { upper, ..Bounds::UNKNOWN })),
            Err(Abort::NodeCap) => Ok(None),
            Err(abort) => Err(abort),
        }
    }

    /// Fail-soft negamax for the player who has just moved to `state`: a lower bound that reaches that player's `goal`,
    /// or an upper bound that does not.
    #[inline(always)]
    fn negamax(
        &mut self,
        state: &R::State,
        notes: &K::Notes,
        parent: Player,
        goal: Value,
        depth: u16,
    ) -> Result<Value, Abort> {
        self.cpu.run(
            #[inline(always)]
            move || self.negamax_inline(state, notes, parent, goal, depth),
        )
    }

    // `turn` and the move generator are called from one function, so that the compiler can share their work.
    #[inline(always)]
    fn negamax_inline(
        &mut self,
        state: &R::State,
        notes: &K::Notes,
        parent: Player,
        goal: Value,
        depth: u16,
    ) -> Result<Value, Abort> {
        let rules = self.rules;
        let Some(mover) = rules.turn(state) else { return Ok(self.final_value(state, parent, 1)?) };
        crate::chance::refuse(mover)?;
        let link = Link { plies: 1, turn_changed: mover != parent };
        let up = |value: Value| if link.turn_changed { -value } else { value }.shifted(1);
        let goal = link.down(goal);
        let bounds = self.static_bounds(state, notes, goal)?;
        if bounds.decides(goal) {
            return Ok(up(if bounds.lower >= goal { bounds.lower } else { bounds.upper }));
        }
        let candidates = self.knowledge.candidates(rules, state, notes);
        if depth <= 1 {
            // A single bound cannot say "undecided", so the main search takes over, as for too many nodes.
            return Err(Abort::NodeCap);
        }
        self.tick()?;
        let mut best = bounds.lower;
        for &mv in candidates.iter() {
            let (next, notes) = child_of(self.knowledge, rules, (state, notes), mv, &mut self.meter)?;
            best = best.max(self.negamax(&next, &notes, mover, goal, depth - 1)?);
            if best >= goal {
                break;
            }
        }
        Ok(up(best))
    }
}
