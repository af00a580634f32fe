//! The solver's inner loop: does a position reach a goal?
//!
//! This is null-window, fail-soft alpha-beta in negamax form, with the goal as beta. It returns both bounds. Everything
//! returned or stored is a proven fact about the position alone, so one transposition table serves all goals, depths,
//! roots and threads.

use alloc::vec::Vec;

use super::Knowledge;
use super::control::{Abort, Mode};
use super::knowledge::{child_of, known_priority};
use super::ordering::{Failures, MoveOrdering};
use super::subtree_sizes::SubtreeSizes;
use super::table_policy::TablePolicy;
use super::transposition::{Address, Entry, NO_FINGERPRINT, View};
use super::trials::Trials;
use super::unproven::Unproven;
use crate::memory::try_push;
use crate::{Bounds, Cpu, Meter, Player, Probe, Rules, Stop, Value};

/// The bounds of a player with no move to choose from yet.
pub(super) const NO_MOVES: Bounds = Bounds { lower: Value::MIN, upper: Value::MIN };

/// How a descendant's values convert to an ancestor's.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) plies: u16,
    pub(super) turn_changed: bool,
}

impl Link {
    #[inline(always)]
    fn up(self, bounds: Bounds) -> Bounds {
        let Bounds { lower, upper } = if self.turn_changed { -bounds } else { bounds };
        Bounds { lower: lower.shifted(self.plies.into()), upper: upper.shifted(self.plies.into()) }
    }

    /// The descendant's goal whose answer decides the ancestor's.
    #[inline(always)]
    pub(super) fn down(self, goal: Value) -> Value {
        let goal = goal.shifted(-i32::from(self.plies));
        if self.turn_changed { (-goal).next() } else { goal }
    }
}

/// A goal equivalent to `goal`, but outside the unused values between a draw and the slowest win or loss. Knowledge may
/// return its goal as a bound, and one from there would be shifted to a draw or past it on the way up.
#[inline(always)]
fn away_from_draw(goal: Value) -> Value {
    let slowest_win = Value::win_in(Value::MAX_PLIES);
    match goal {
        _ if goal > Value::DRAW => goal.max(slowest_win),
        _ if goal > -slowest_win => Value::DRAW,
        _ => goal,
    }
}

/// Which of [`Search::tables`] holds a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableKind {
    Main,
    /// A small transposition table that stays in the processor's cache.
    NearEnd,
    /// One that is cleared for each trial of a move order.
    Trial,
}

/// The position after a move and any forced moves that follow, when static bounds leave its goal undecided.
pub(super) struct Child<R: Rules, K: Knowledge<R>> {
    pub(super) state: R::State,
    pub(super) notes: K::Notes,
    pub(super) address: Address<K::Key>,
    /// For its own side to move.
    bounds: Bounds,
    pub(super) table_kind: TableKind,
    /// Whether to search it [with no transposition table](Search::search_without_table).
    pub(super) is_tiny: bool,
    pub(super) link: Link,
    pub(super) mover: Player,
    mv: R::Move,
    /// Its priority in the high half. In the low half earlier moves have more, so that ties keep their order.
    pub(super) rank: i64,
}

impl<R: Rules, K: Knowledge<R>> Child<R, K> {
    #[inline(always)]
    pub(super) fn priority(&self) -> i32 {
        (self.rank >> 32) as i32
    }

    #[inline(always)]
    pub(super) fn set_priority(&mut self, priority: i32) {
        self.rank = i64::from(priority) << 32 | i64::from(self.rank as u32);
    }

    /// Adds the parts of its priority that [`Search::look`] leaves out, since a cutoff may come first. `parent` moved.
    #[inline(always)]
    pub(super) fn finish_priority(
        &mut self,
        rules: &R,
        knowledge: &K,
        ordering: &mut MoveOrdering<R::Move>,
        parent: Player,
    ) {
        let mut priority = self.priority();
        if self.link.plies == 1 {
            priority = priority.saturating_add(known_priority(knowledge, rules, self.mv, (&self.state, &self.notes)));
        }
        if K::LEARNS_ORDER {
            let candidate = (!(self.rank as u32) as usize, self.mv);
            priority = priority.saturating_add(ordering.priority(
                rules,
                parent,
                candidate,
                &self.state,
                self.link.turn_changed,
            ));
        }
        self.set_priority(priority);
    }

    pub(super) fn stored_in(&self, table_kind: TableKind) -> Self {
        Self {
            state: self.state.clone(),
            notes: self.notes.clone(),
            address: self.address.clone(),
            table_kind,
            ..*self
        }
    }
}

/// What a static look at a move, with no search, tells the player who makes it.
pub(super) enum Look<R: Rules, K: Knowledge<R>> {
    Decided(Bounds),
    Open(Child<R, K>),
}

/// A position whose moves are being tried.
pub(super) struct Parent<'p, R: Rules, K: Knowledge<R>> {
    pub(super) state: &'p R::State,
    pub(super) notes: &'p K::Notes,
    pub(super) mover: Player,
    /// The fingerprint of the child that the transposition table has as best.
    pub(super) hash_move: u8,
}

enum Opened {
    Known(Bounds),
    Expanded(Visit),
}

/// The search of one position.
#[derive(Clone, Copy)]
struct Visit {
    /// From before its moves were tried.
    known: Bounds,
    /// What the moves so far give it.
    found: Bounds,
    best: u8,
    /// The stored entry's best child and work, from before this visit.
    hash_move: u8,
    work: u8,
    is_cut: bool,
    nodes_before: u64,
}

impl Visit {
    /// The visit ended by a move with these `bounds`. The untried ones may be better still.
    #[inline(always)]
    fn cut(self, bounds: Bounds, best: u8) -> Self {
        Self { found: Bounds { upper: Value::MAX, ..bounds }, best, is_cut: true, ..self }
    }
}

pub(super) struct Search<'a, R: Rules, K: Knowledge<R>, T> {
    pub(super) rules: &'a R,
    pub(super) knowledge: &'a mut K,
    pub(super) tablebase: &'a T,
    /// By [`TableKind`].
    pub(super) tables: [View<'a, K::Key>; 3],
    pub(super) unproven: &'a Unproven,
    /// The untried children of every position on the current line. On the heap, since a game may have hundreds a ply.
    pub(super) untried: &'a mut Vec<Child<R, K>>,
    /// The most positions that fit in memory: the untried ones and those on the line.
    pub(super) max_positions: usize,
    pub(super) ordering: &'a mut MoveOrdering<R::Move>,
    pub(super) trials: &'a mut Trials,
    pub(super) sizes: &'a mut SubtreeSizes,
    pub(super) table_policy: &'a mut TablePolicy,
    #[cfg(feature = "std")]
    pub(super) worker: Option<super::workers::Worker<'a>>,
    pub(super) mode: Mode,
    /// The count of nodes at which to abort.
    pub(super) node_cap: u64,
    /// Whether a line has ended in a result other than a quick win of the highest payoff.
    pub(super) met_other_result: &'a mut bool,
    pub(super) meter: Meter<'a>,
    pub(super) cpu: Cpu,
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Search<'_, R, K, T> {
    /// Whether the game may have results that asking for the quickest win misses. Otherwise the code for depth-limited
    /// searches is left out.
    #[inline(always)]
    pub(super) fn needs_depth_limits(&self) -> bool {
        self.rules.can_repeat() || self.rules.max_payoff() > 1 || !K::KEEPS_DISTANCE || !self.tablebase.is_empty()
    }

    #[inline(always)]
    pub(super) fn ply(&self, depth: u16) -> usize {
        usize::from(self.mode.depth - depth)
    }

    /// Whether this is neither a trial, nor a search for a short win, nor limited in depth.
    #[inline(always)]
    pub(super) fn is_main_search(&self) -> bool {
        !self.mode.seeks_short_win && self.mode.prover.is_none() && !self.trials.is_running()
    }

    #[inline(always)]
    pub(super) fn tick(&mut self) -> Result<(), Abort> {
        if self.meter.nodes() >= self.node_cap {
            return Err(Abort::NodeCap);
        }
        Ok(self.meter.tick()?)
    }

    /// What the rules, the knowledge and the tablebase say of an unfinished position.
    #[inline(always)]
    pub(super) fn static_bounds(&mut self, state: &R::State, notes: &K::Notes, goal: Value) -> Result<Bounds, Stop> {
        let best = Value::new(self.rules.max_payoff(), 1);
        let mut bounds = self
            .knowledge
            .bounds(self.rules, state, notes, away_from_draw(goal))
            .and(Bounds { lower: -best, upper: best });
        if !self.tablebase.is_empty() {
            bounds = bounds.and(self.tablebase.bounds(state)?);
        }
        if self.needs_depth_limits() && (bounds.lower >= Value::DRAW || bounds.upper <= Value::DRAW) {
            *self.met_other_result = true;
        }
        Ok(bounds)
    }

    /// What a finished game is worth to `who`, from `plies` earlier.
    #[inline(always)]
    pub(super) fn final_value(&mut self, state: &R::State, who: Player, plies: u16) -> Result<Value, Stop> {
        let (payoff, largest) = (self.rules.payoff(state, who), self.rules.max_payoff().unsigned_abs());
        if payoff.unsigned_abs() > largest {
            return Err(Stop::Unsupported);
        }
        if self.needs_depth_limits() {
            *self.met_other_result |= payoff.unsigned_abs() < largest;
        }
        Ok(Value::new(payoff, plies.into()))
    }

    /// Plays `mv`, the parent's candidate at `move_index`, and then forced moves to at most `depth` plies, until the
    /// parent's `goal` is decided or there is a choice.
    // One copy in firmware, where flash is scarce.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn look(
        &mut self,
        parent: &Parent<'_, R, K>,
        (move_index, mv): (usize, R::Move),
        goal: Value,
        depth: u16,
    ) -> Result<Look<R, K>, Stop> {
        let rules = self.rules;
        let (mut state, mut notes) =
            child_of(self.knowledge, rules, (parent.state, parent.notes), mv, &mut self.meter)?;
        let mut priority = 0;
        let mut plies = 1;
        loop {
            let Some(mover) = rules.turn(&state) else {
                return Ok(Look::Decided(Bounds::exactly(self.final_value(&state, parent.mover, plies)?)));
            };
            crate::chance::refuse(mover)?;
            let link = Link { plies, turn_changed: mover != parent.mover };
            let own_goal = link.down(goal);
            let bounds = self.static_bounds(&state, &notes, own_goal)?;
            if bounds.decides(own_goal) {
                return Ok(Look::Decided(link.up(bounds)));
            }
            match self.knowledge.forced(rules, &state, &notes) {
                Some(reply) if plies < depth => {
                    if plies == 1 {
                        priority = known_priority(self.knowledge, rules, mv, (&state, &notes));
                    }
                    (state, notes) = child_of(self.knowledge, rules, (&state, &notes), reply, &mut self.meter)?;
                    plies += 1;
                }
                _ => {
                    let (table_kind, is_tiny) = self.choose_table(&state, self.ply(depth) + usize::from(plies));
                    let table = &self.tables[table_kind as usize];
                    let address = table.address(self.knowledge.key(rules, &state));
                    if !is_tiny {
                        table.prefetch(&address);
                    }
                    if address.fingerprint() == parent.hash_move {
                        priority = priority.saturating_add(K::REMEMBERED_PRIORITY);
                    }
                    let rank = i64::from(priority) << 32 | i64::from(!(move_index as u32));
                    return Ok(Look::Open(Child {
                        state,
                        notes,
                        address,
                        bounds,
                        table_kind,
                        is_tiny,
                        link,
                        mover,
                        mv,
                        rank,
                    }));
                }
            }
        }
    }

    /// The transposition table for a position at `ply`, and whether to try first with none.
    #[inline(always)]
    fn choose_table(&self, state: &R::State, ply: usize) -> (TableKind, bool) {
        let mut is_near_end = self.knowledge.is_near_end(self.rules, state);
        let mut is_tiny = self.knowledge.skips_table(self.rules, state);
        if K::LEARNS_ORDER && !self.mode.seeks_short_win {
            let size = self.sizes.mean(ply);
            is_near_end |= size < self.table_policy.limits.near_end;
            is_tiny |= size < self.table_policy.limits.tiny;
            if self.trials.is_running() {
                return (TableKind::Trial, is_tiny);
            }
        }
        (if is_near_end { TableKind::NearEnd } else { TableKind::Main }, is_tiny)
    }

    #[inline(always)]
    fn probe(&self, child: &Child<R, K>) -> Option<Entry> {
        self.tables[child.table_kind as usize].get(&child.address)
    }

    /// What is known of `child` without searching it, for its parent.
    #[inline(always)]
    pub(super) fn known_bounds(&self, child: &Child<R, K>) -> Bounds {
        child.link.up(self.probe(child).map_or(child.bounds, |entry| child.bounds.and(entry.bounds)))
    }

    /// Searches `child` until its parent's `goal` is decided or the parent's `depth` is used up.
    #[inline(always)]
    pub(super) fn descend(&mut self, child: &Child<R, K>, goal: Value, depth: u16) -> Result<Bounds, Abort> {
        if child.is_tiny
            && let Some(bounds) = self.search_without_table(child, goal, depth)?
        {
            return Ok(bounds);
        }
        let (goal, depth) = (child.link.down(goal), depth - child.link.plies);
        #[cfg(feature = "std")]
        if self.is_shared(child) {
            return Ok(child.link.up(self.visit_shared(child, goal, depth)?));
        }
        Ok(child.link.up(self.visit(child, goal, depth)?))
    }

    /// The bounds of `node` for its own side to move.
    // One copy in firmware, where flash is scarce.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn visit(&mut self, node: &Child<R, K>, goal: Value, depth: u16) -> Result<Bounds, Abort> {
        self.cpu.run(
            #[inline(always)]
            move || self.visit_inline(node, goal, depth),
        )
    }

    #[inline(always)]
    fn visit_inline(&mut self, node: &Child<R, K>, goal: Value, depth: u16) -> Result<Bounds, Abort> {
        let first = self.untried.len();
        let opened = in_own_frame(
            self.cpu,
            #[inline(always)]
            || self.open(node, goal, depth),
        );
        let result = match opened {
            Ok(Opened::Known(bounds)) => return Ok(bounds),
            Ok(Opened::Expanded(mut visit)) => self.try_moves(node, &mut visit, first, goal, depth).map(|()| {
                in_own_frame(
                    self.cpu,
                    #[inline(always)]
                    || self.close(node, &visit, goal, depth),
                )
            }),
            Err(abort) => Err(abort),
        };
        self.untried.truncate(first);
        result
    }

    /// Probes for `node`, and unless that decides `goal`, adds its children to the untried ones.
    #[inline(always)]
    fn open(&mut self, node: &Child<R, K>, goal: Value, depth: u16) -> Result<Opened, Abort> {
        let entry = self.probe(node);
        let known = entry.map_or(node.bounds, |entry| node.bounds.and(entry.bounds));
        let is_unproven = |key| self.unproven.contains(key, depth);
        if known.decides(goal) || depth == 0 || self.unproven_key(node, goal).is_some_and(is_unproven) {
            return Ok(Opened::Known(known));
        }
        if K::LEARNS_ORDER && self.trials.is_due(self.meter.nodes()) {
            self.run_trial(node, goal, depth)?;
        }
        let (best, work) = entry.map_or((NO_FINGERPRINT, 0), |entry| (entry.best, entry.work));
        let mut visit = Visit {
            known,
            found: NO_MOVES,
            best,
            hash_move: best,
            work,
            is_cut: false,
            nodes_before: self.meter.nodes(),
        };
        self.tick()?;

        // Look at every move before searching any: one may cause a cutoff, and the prefetches complete meanwhile.
        let first = self.untried.len();
        let parent = Parent { state: &node.state, notes: &node.notes, mover: node.mover, hash_move: best };
        for candidate in self.knowledge.candidates(self.rules, &node.state, &node.notes).iter().copied().enumerate() {
            match self.look(&parent, candidate, goal, depth)? {
                Look::Decided(bounds) if bounds.lower >= goal => return Ok(Opened::Expanded(visit.cut(bounds, best))),
                Look::Decided(bounds) => visit.found = visit.found.or(bounds),
                Look::Open(_) if self.untried.len() + self.ply(depth) >= self.max_positions => Err(Stop::Memory)?,
                Look::Open(child) => try_push(self.untried, child)?,
            }
        }

        // Enhanced transposition cutoffs: probe every child before searching any. Those known to fail low are dropped.
        let (listed, mut index) = (self.untried.len(), first);
        while let Some(child) = self.untried.get(index) {
            let bounds = if child.is_tiny { Bounds::UNKNOWN } else { self.known_bounds(child) };
            if bounds.lower >= goal {
                let fingerprint = child.address.fingerprint();
                self.record_probe(true);
                return Ok(Opened::Expanded(visit.cut(bounds, fingerprint)));
            } else if bounds.upper < goal {
                visit.found = visit.found.or(bounds);
                self.untried.swap_remove(index);
            } else {
                index += 1;
            }
        }
        self.record_probe(index < listed);
        if index > first + 1 {
            for child in &mut self.untried[first..] {
                child.finish_priority(self.rules, self.knowledge, self.ordering, node.mover);
            }
            if let Some(playouts) = self.playouts_each(index - first, depth).filter(|_| best == NO_FINGERPRINT) {
                self.order_by_playouts(first, node.mover, playouts)?;
            }
        }
        Ok(Opened::Expanded(visit))
    }

    /// Searches the untried children from `first` on, until one causes a cutoff.
    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Child<R, K>,
        visit: &mut Visit,
        first: usize,
        goal: Value,
        depth: u16,
    ) -> Result<(), Abort> {
        let mut failed = Failures::new();
        #[cfg(feature = "std")]
        let mut is_first_move = true;
        while !visit.is_cut
            && let Some(child) = self.take_first_ranked(first)
        {
            #[cfg(feature = "std")]
            if !core::mem::take(&mut is_first_move) && self.is_busy(&child, goal, depth) {
                self.defer(child)?;
                continue;
            }
            let nodes_before = self.meter.nodes();
            let bounds = self.descend(&child, goal, depth)?;
            if bounds.lower < goal && !(self.defends(node) == Some(true) && bounds.upper >= goal) {
                visit.found = visit.found.or(bounds);
                if K::LEARNS_ORDER {
                    _ = failed.try_push(child.mv);
                }
                continue;
            }
            if K::LEARNS_ORDER && !self.mode.seeks_short_win {
                self.ordering.update_history(
                    self.rules,
                    node.mover,
                    child.mv,
                    &failed,
                    self.meter.nodes() - nodes_before,
                );
            }
            *visit = visit.cut(bounds, child.address.fingerprint());
        }
        Ok(())
    }

    /// Stores what `visit` has proven of `node`, and returns it.
    #[inline(always)]
    fn close(&mut self, node: &Child<R, K>, visit: &Visit, goal: Value, depth: u16) -> Bounds {
        let Visit { known, found, .. } = *visit;
        let bounds = known.and(Bounds { upper: found.upper.max(known.lower), ..found });
        let nodes = self.meter.nodes() - visit.nodes_before;
        let work = (nodes.ilog2().min(31) as u8).max(visit.work);
        // Nearly any move avoids a short loss, so the one that did says nothing of which is best.
        let best = if self.mode.seeks_short_win { visit.hash_move } else { visit.best };
        self.tables[node.table_kind as usize].put(&node.address, Entry { bounds, best, work });
        if let Some(key) = self.unproven_key(node, goal).filter(|_| !bounds.decides(goal)) {
            self.unproven.insert(key, depth);
        }
        if K::LEARNS_ORDER {
            self.record_size(depth, nodes);
        }
        bounds
    }

    /// In a depth-limited search, whether the side to move is the prover's opponent.
    #[inline(always)]
    fn defends(&self, node: &Child<R, K>) -> Option<bool> {
        self.mode.prover.filter(|_| self.needs_depth_limits()).map(|prover| prover != node.mover)
    }

    #[inline(always)]
    fn unproven_key(&self, node: &Child<R, K>, goal: Value) -> Option<u64> {
        self.defends(node).map(|defends| Unproven::key_of(node.address.hash, goal, defends))
    }

    #[inline(always)]
    fn record_probe(&mut self, is_hit: bool) {
        if K::LEARNS_ORDER && !self.mode.seeks_short_win && !self.trials.is_running() {
            self.table_policy.record(is_hit);
        }
    }

    #[inline(always)]
    pub(super) fn record_size(&mut self, depth: u16, nodes: u64) {
        if !self.mode.seeks_short_win && !self.trials.is_running() {
            self.sizes.record(self.ply(depth), nodes);
        }
    }

    /// Most nodes need only their first child, so selecting beats sorting.
    #[inline(always)]
    fn take_first_ranked(&mut self, first: usize) -> Option<Child<R, K>> {
        let (head, rest) = self.untried.get(first..)?.split_first()?;
        let mut best = (head.rank, 0);
        for (index, child) in rest.iter().enumerate() {
            best = core::hint::select_unpredictable(child.rank > best.0, (child.rank, index + 1), best);
        }
        Some(self.untried.swap_remove(first + best.1))
    }
}

/// Keeps `step` out of the stack frame that each ply holds. Only a debug build's frames are large enough to need it.
#[inline(always)]
fn in_own_frame<T>(cpu: Cpu, step: impl FnOnce() -> T) -> T {
    if cfg!(debug_assertions) { cpu.run(step) } else { step() }
}
