//! Depth-first proof-number search (df-pn): always expands the line on which the fewest leaves would prove or disprove
//! the goal.
//!
//! The proof and disproof numbers only guide the search. Answers are the proven [`Bounds`] that travel with them, so a
//! line that is given up, at the depth limit or on a repetition, can cost a proof but never make a false one.

use alloc::vec::Vec;
use core::fmt;

use super::hints::{MoveHint, hint_moves};
use super::interface::DEFAULT_DEPTH;
use super::knowledge::{before_child, notes_of};
use super::move_cache::MoveCache;
use super::search::NO_MOVES;
use super::{Aim, Knowledge, RulesOnly, Solution, Solve};
use crate::hash::hash_of;
use crate::memory::try_push;
use crate::retrograde::{NoTablebase, TableError, probe_root};
use crate::rules::nth_move;
use crate::solution::check_supported;
use crate::{Bounds, Budget, Meter, OutOfMemory, Player, Probe, Rules, Stop, TranspositionTable, Value};

const INFINITE: u32 = u32::MAX;
/// Focused df-pn: of ordered candidates, only one more than this fraction of those not yet refuted are considered.
const FOCUS_DIVISOR: usize = 4;
/// The 1 + ε trick: a child is left only when its proof number exceeds its best sibling's by this fraction, which saves
/// going back and forth.
const EPSILON_DIVISOR: u32 = 8;
/// The bytes that the current line may take, however little memory the solver has.
const MIN_LINE_BYTES: usize = 4 << 20;

/// A solver by depth-first proof-number search (df-pn), with the same hooks, budget and answers as
/// [`Solver`](super::Solver).
///
/// Proof-number search is by Allis, van der Meulen and van den Herik (1994), and df-pn by Nagai (2002). This one adds
/// the 1 + ε trick (Pawlewicz and Lew, 2007) and, with [ordered candidates](Knowledge::ORDERS_CANDIDATES), focused
/// df-pn (Arneson, Hayward and Henderson, 2010).
///
/// It proves payoffs and not distances: [`Aim::Distance`] is taken as [`Aim::Payoff`]. Half of its memory is a
/// transposition table, and the rest caches candidate moves, so that a position is seldom studied twice. Both are kept
/// from one position to the next. The current line is on the heap, so it does not recurse. In a game that
/// [can repeat](Rules::can_repeat) it may prove a win or a loss, but never a draw by endless play.
///
/// The line holds every child of each of its positions. If they outgrow a quarter of the memory, or 4 MiB if that is
/// more, the search ends with [`Stop::Memory`]. Where states own [heap](Rules::heap_bytes), that quarter is set aside
/// for it.
#[doc(alias = "df-pn", alias = "dfpn", alias = "PNS", alias = "proof-number search")]
pub struct ProofNumberSolver<R: Rules, K: Knowledge<R> = RulesOnly, T = NoTablebase> {
    rules: R,
    knowledge: K,
    tablebase: T,
    table: TranspositionTable<K::Key, Entry>,
    move_cache: MoveCache<R>,
    line: Vec<Frame>,
    /// The children of every position on the line.
    children: Vec<Node<R, K>>,
    /// The most that they may take.
    line_bytes: usize,
    /// Counts the searches, each for one goal. Proof numbers are valid only in the search that made them.
    search_id: u32,
}

impl<R: Rules, K: Knowledge<R>, T> fmt::Debug for ProofNumberSolver<R, K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProofNumberSolver").finish_non_exhaustive()
    }
}

/// The proof and disproof numbers: how many leaves it would take to show that a player reaches the goal, and that it
/// does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Numbers {
    proof: u32,
    disproof: u32,
}

impl Numbers {
    const UNEXPANDED: Self = Self { proof: 1, disproof: 1 };
    const PROVED: Self = Self { proof: 0, disproof: INFINITE };
    const DISPROVED: Self = Self { proof: INFINITE, disproof: 0 };

    /// Endless play is worth 0, and a line that is given up counts as such.
    fn abandoned(goal: i32) -> Self {
        if goal <= 0 { Self::PROVED } else { Self::DISPROVED }
    }

    fn flipped_if(self, flipped: bool) -> Self {
        if flipped { Self { proof: self.disproof, disproof: self.proof } } else { self }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: Bounds,
    numbers: Numbers,
    search_id: u32,
    /// The nodes spent below it, which decide what the transposition table keeps.
    work: u32,
}

/// A position, and what is known of it for its own side to move.
struct Node<R: Rules, K: Knowledge<R>> {
    state: R::State,
    /// None for a finished game.
    key: Option<(u64, K::Key)>,
    mv: Option<R::Move>,
    mover: Player,
    /// The payoff that the mover is asked to reach.
    goal: i32,
    bounds: Bounds,
    numbers: Numbers,
    work: u32,
    priority: i32,
    /// At least what it and the nodes before it in `children` take.
    bytes: usize,
}

impl<R: Rules, K: Knowledge<R>> Node<R, K> {
    fn tighten(&mut self, bounds: Bounds) {
        self.bounds = self.bounds.and(bounds.without_distance());
        if self.bounds.lower.payoff() >= self.goal {
            self.numbers = Numbers::PROVED;
        } else if self.bounds.upper.payoff() < self.goal {
            self.numbers = Numbers::DISPROVED;
        }
    }

    fn is_open(&self) -> bool {
        self.numbers.proof != 0 && self.numbers.disproof != 0
    }

    fn bounds_for(&self, who: Player) -> Bounds {
        if self.mover == who { self.bounds } else { -self.bounds }
    }

    fn numbers_for(&self, who: Player) -> Numbers {
        self.numbers.flipped_if(self.mover != who)
    }
}

/// A position on the current line.
struct Frame {
    /// Its index in `children`, and that of its first child.
    node: usize,
    first: usize,
    /// The search returns from it when either number gets this high.
    thresholds: Numbers,
    nodes_before: u64,
}

impl<R: Rules> ProofNumberSolver<R> {
    /// A solver that knows only the rules, and takes `memory` bytes. Any size works.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::solve::ProofNumberSolver;
    /// use search_core::{Aim, Budget, Outcome, Rules, Solve};
    ///
    /// let mut solver = ProofNumberSolver::new(RaceToTen, 1 << 16)?;
    /// let solution = solver.solve(&RaceToTen.start(), Aim::Outcome, &Budget::unlimited());
    /// assert_eq!((solution.outcome(), solution.best), (Some(Outcome::Win), Some(2)));
    /// assert_eq!(solution.plies(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn new(rules: R, memory: usize) -> Result<Self, OutOfMemory> {
        Self::with_knowledge(rules, RulesOnly, memory)
    }
}

impl<R: Rules, K: Knowledge<R>> ProofNumberSolver<R, K> {
    /// A solver that also has `knowledge`, and takes `memory` bytes. Any size works. [`Knowledge`] has an example.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn with_knowledge(rules: R, knowledge: K, memory: usize) -> Result<Self, OutOfMemory> {
        let table = TranspositionTable::with_heap(memory / 2, knowledge.key_heap_bytes(&rules))?;
        let move_cache = MoveCache::new(&rules, memory / if rules.heap_bytes(&rules.start()) == 0 { 2 } else { 4 })?;
        let (line, children, line_bytes) = (Vec::new(), Vec::new(), MIN_LINE_BYTES.max(memory / 4));
        Ok(Self {
            rules,
            knowledge,
            tablebase: NoTablebase,
            table,
            move_cache,
            line,
            children,
            line_bytes,
            search_id: 0,
        })
    }

    /// Ends each line where it reaches `tablebase`. A root that is in it gets its answer, distance included.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::solve::ProofNumberSolver;
    /// use search_core::{Aim, Budget, Reachable, Rules, Solve};
    ///
    /// let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// let mut solver = ProofNumberSolver::new(RaceToTen, 1 << 16)?.with_tablebase(&tablebase)?;
    /// let solution = solver.solve(&RaceToTen.start(), Aim::Distance, &Budget::unlimited());
    /// assert_eq!((solution.plies(), solution.nodes), (Some(5), 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the tablebase is for [other rules](Probe::check_game).
    pub fn with_tablebase<T: Probe<R>>(self, tablebase: T) -> Result<ProofNumberSolver<R, K, T>, TableError> {
        tablebase.check_game(&self.rules)?;
        let Self { rules, knowledge, table, move_cache, line, children, line_bytes, search_id, .. } = self;
        Ok(ProofNumberSolver { rules, knowledge, tablebase, table, move_cache, line, children, line_bytes, search_id })
    }
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> ProofNumberSolver<R, K, T> {
    /// The tablebase, whose [`fault`](Probe::fault) explains a [`Stop::Tablebase`].
    pub fn tablebase(&self) -> &T {
        &self.tablebase
    }

    /// Tests goals until `aim` is met. Each test halves the range of payoffs.
    fn converge(
        &mut self,
        state: &R::State,
        aim: Aim,
        depth: usize,
        meter: &mut Meter<'_>,
        solution: &mut Solution<R::Move>,
    ) -> Result<(), Stop> {
        check_supported(&self.rules, state)?;
        if let Some(known) = probe_root(&self.rules, &self.tablebase, state)? {
            *solution = known;
            return Ok(());
        }
        let largest = self.rules.max_payoff();
        solution.bounds = self.any_payoff();
        // The payoffs that are still worth testing. The range is narrower than the bounds after a line was given up.
        let (mut low, mut high) = (-largest, largest);
        while !aim.is_met_by(solution.bounds) {
            let goal = aim.next_payoff_goal(low, high);
            if goal <= low || goal > high {
                return Err(Stop::Depth);
            }
            let is_proved = self.prove_goal(state, goal, depth, meter);
            self.update_solution(solution);
            if is_proved? {
                low = goal
            } else {
                high = goal - 1
            }
            low = low.max(solution.bounds.lower.payoff());
            high = high.min(solution.bounds.upper.payoff());
        }
        Ok(())
    }

    fn any_payoff(&self) -> Bounds {
        let best = Value::new(self.rules.max_payoff(), 0);
        Bounds { lower: -best, upper: best }
    }

    /// Adds to `solution` what the root and its children now show.
    fn update_solution(&self, solution: &mut Solution<R::Move>) {
        let Some(root) = self.children.first() else { return };
        let end = self.line.get(1).map_or(self.children.len(), |frame| frame.first);
        let merit = |child: &&Node<R, K>| {
            let (bounds, numbers) = (child.bounds_for(root.mover), child.numbers_for(root.mover));
            (bounds.lower, bounds.upper, numbers.disproof != 0, child.work)
        };
        if let Some(best) = self.children[1..end].iter().rev().max_by_key(merit) {
            let lower = best.bounds_for(root.mover).lower;
            if lower > solution.bounds.lower || solution.bounds.lower == self.any_payoff().lower {
                (solution.best, solution.bounds.lower) = (best.mv, lower);
            }
        }
        solution.bounds.upper = solution.bounds.upper.min(root.bounds.upper);
    }

    /// Whether the side to move reaches `goal`, taking lines that are given up as draws. The root and its children
    /// are left in `children`.
    fn prove_goal(&mut self, state: &R::State, goal: i32, depth: usize, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        self.search_id = self.search_id.wrapping_add(1);
        self.line.clear();
        self.children.clear();
        let root = self.node(state.clone(), None, self.rules.side_to_move(state), goal)?;
        try_push(&mut self.children, root)?;
        self.expand(0, Numbers { proof: INFINITE, disproof: INFINITE }, depth, meter)?;
        while let Some(frame) = self.line.last() {
            let (node, first, nodes_before) = (frame.node, frame.first, frame.nodes_before);
            if let Some((child, thresholds)) = self.select_child(node, first, frame.thresholds) {
                self.expand(child, thresholds, depth, meter)?;
                continue;
            }
            let left = &mut self.children[node];
            left.work = left.work.saturating_add((meter.nodes() - nodes_before).try_into().unwrap_or(u32::MAX));
            self.store(node);
            self.line.pop();
            if let Some(parent) = self.line.last() {
                self.children.truncate(first);
                // Siblings may have been reached by other lines meanwhile.
                (parent.first..first).filter(|&sibling| sibling != node).for_each(|sibling| self.probe(sibling));
            }
        }
        Ok(self.children[0].numbers.proof == 0)
    }

    /// A node for the position after a move by `parent_mover`, who wants `goal`.
    fn node(&self, state: R::State, mv: Option<R::Move>, parent_mover: Player, goal: i32) -> Result<Node<R, K>, Stop> {
        let turn = self.rules.turn(&state);
        let mover = turn.unwrap_or(parent_mover);
        crate::chance::refuse(mover)?;
        let payoff = turn.is_none().then(|| self.rules.payoff(&state, mover));
        let key = turn.map(|_| self.knowledge.key(&self.rules, &state)).map(|key| (hash_of(&key), key));
        let goal = if mover == parent_mover { goal } else { 1 - goal };
        let (bounds, numbers) = (self.any_payoff(), Numbers::UNEXPANDED);
        // The key may be a copy of the state.
        let own_bytes = size_of::<Node<R, K>>() + 2 * self.rules.heap_bytes(&state);
        let bytes = self.children.last().map_or(0, |last| last.bytes) + own_bytes;
        if bytes > self.line_bytes {
            return Err(Stop::Memory);
        }
        let mut node = Node { state, key, mv, mover, goal, bounds, numbers, work: 0, priority: 0, bytes };
        match payoff {
            Some(payoff) if payoff.unsigned_abs() > self.rules.max_payoff().unsigned_abs() => Err(Stop::Unsupported),
            _ => {
                node.tighten(payoff.map_or(bounds, Bounds::with_payoff));
                Ok(node)
            }
        }
    }

    /// Puts `index` on the line and lists its children, unless knowledge settles it.
    fn expand(&mut self, index: usize, thresholds: Numbers, depth: usize, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let frame = Frame { node: index, first: self.children.len(), thresholds, nodes_before: meter.nodes() };
        let is_root = self.line.is_empty();
        if !is_root {
            meter.tick()?;
        }
        try_push(&mut self.line, frame)?;
        let node = &mut self.children[index];
        let cached = if is_root { None } else { self.move_cache.get(&self.rules, &node.state) };
        let moves = match cached {
            Some(moves) => moves,
            None => {
                let notes = notes_of(&mut self.knowledge, &self.rules, &node.state, meter);
                let bounds = self.knowledge.bounds(&self.rules, &node.state, &notes, Value::floor(node.goal));
                // A lower bound is of no use at the root, since it names no move.
                node.tighten(if is_root { Bounds { lower: node.bounds.lower, ..bounds } } else { bounds });
                if !is_root && !node.is_open() {
                    return Ok(());
                }
                let mut moves = self.knowledge.candidates(&self.rules, &node.state, &notes);
                if moves.is_empty() {
                    moves = self.rules.moves(&node.state);
                }
                self.move_cache.put(&self.rules, &node.state, &moves);
                moves
            }
        };
        let first = self.children.len();
        for mv in moves {
            self.add_child(index, mv, first, depth, meter)?;
            // After the child, so that a root which is cut short still names its first candidate.
            before_child::<R, K>(meter)?;
        }
        Ok(())
    }

    fn add_child(
        &mut self,
        parent: usize,
        mv: R::Move,
        first: usize,
        depth: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let Node { ref state, mover, goal, .. } = self.children[parent];
        let mut next = self.rules.after(state, mv);
        if self.rules.turn(&next).is_some() {
            self.knowledge.simplify(&self.rules, &mut next);
        }
        let child = self.node(next, Some(mv), mover, goal)?;
        let index = self.children.len();
        try_push(&mut self.children, child)?;
        self.probe(index);
        let child = &mut self.children[index];
        if !self.tablebase.is_empty() && child.is_open() {
            child.tighten(self.tablebase.bounds(&child.state)?);
        }
        if !K::ORDERS_CANDIDATES && child.is_open() {
            let notes = notes_of(&mut self.knowledge, &self.rules, &child.state, meter);
            child.tighten(self.knowledge.bounds(&self.rules, &child.state, &notes, Value::floor(child.goal)));
            child.priority = self.knowledge.priority(&self.rules, mv, &child.state, &notes);
        }
        let child = &self.children[index];
        let repeats = || self.line.iter().any(|frame| self.children[frame.node].key == child.key);
        if child.is_open() && (self.line.len() >= depth || (self.rules.can_repeat() && repeats())) {
            self.children[index].numbers = Numbers::abandoned(child.goal);
        }
        for at in (first + 1..=index).rev() {
            if self.children[at - 1].priority >= self.children[at].priority {
                break;
            }
            self.children.swap(at - 1, at);
            self.children[at].bytes = self.children[at - 1].bytes;
        }
        Ok(())
    }

    /// Updates `index` from its children, which start at `first`. Unless it has reached `thresholds`, returns the child
    /// to search and that child's limits.
    fn select_child(&mut self, index: usize, first: usize, thresholds: Numbers) -> Option<(usize, Numbers)> {
        let (above, children) = self.children.split_at_mut(first);
        let node = &mut above[index];
        if children.is_empty() || !node.is_open() {
            return None;
        }
        let mover = node.mover;
        let live = || children.iter().map(|child| child.numbers_for(mover)).zip(first..).filter(|c| c.0.disproof != 0);
        let focus = if K::ORDERS_CANDIDATES { 1 + live().count().div_ceil(FOCUS_DIVISOR) } else { usize::MAX };
        let (mut best, mut second, mut disproof) = ((Numbers::DISPROVED, first), INFINITE, 0_u32);
        for child in live().take(focus) {
            disproof = disproof.saturating_add(child.0.disproof).min(INFINITE - 1);
            second = second.min(child.0.proof.max(best.0.proof));
            best = if child.0.proof < best.0.proof { child } else { best };
        }
        let reached = live().any(|child| child.0.proof == 0);
        node.numbers = if reached { Numbers::PROVED } else { Numbers { proof: best.0.proof, disproof } };
        node.tighten(children.iter().fold(NO_MOVES, |all, child| all.or(child.bounds_for(mover))));
        if node.numbers.proof >= thresholds.proof || node.numbers.disproof >= thresholds.disproof {
            return None;
        }
        let others = if thresholds.disproof == INFINITE { 0 } else { disproof - best.0.disproof };
        let switch_at = second.saturating_add(1 + second / EPSILON_DIVISOR);
        let thresholds = Numbers { proof: thresholds.proof.min(switch_at), disproof: thresholds.disproof - others };
        Some((best.1, thresholds.flipped_if(children[best.1 - first].mover != mover)))
    }

    fn probe(&mut self, index: usize) {
        let node = &self.children[index];
        let Some(entry) = node.key.as_ref().and_then(|(hash, key)| self.table.get(*hash, key)) else { return };
        if entry.search_id == self.search_tag(index) && self.children[index].is_open() {
            self.children[index].numbers = entry.numbers;
        }
        let node = &mut self.children[index];
        node.work = node.work.max(entry.work);
        node.tighten(entry.bounds);
    }

    fn store(&mut self, index: usize) {
        let Node { key: Some((hash, ref key)), bounds, numbers, work, .. } = self.children[index] else { return };
        let entry = Entry { bounds, numbers, search_id: self.search_tag(index), work };
        self.table.insert(hash, key.clone(), entry, (u32::BITS - work.leading_zeros()) as u8);
    }

    /// The search, and which side of its goal the node is on: a key may stand for both sides' positions.
    fn search_tag(&self, index: usize) -> u32 {
        self.search_id << 1 | u32::from(self.children[index].goal > 0)
    }
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Solve<R> for ProofNumberSolver<R, K, T> {
    fn rules(&self) -> &R {
        &self.rules
    }

    fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(MoveHint<R::Move>)) {
        hint_moves((&self.rules, &mut self.knowledge), state, at_least, visit);
    }

    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.knowledge.key(&self.rules, one) == self.knowledge.key(&self.rules, other)
    }

    fn key_hash(&self, state: &R::State) -> u64 {
        hash_of(&self.knowledge.key(&self.rules, state))
    }

    fn clear(&mut self) {
        self.table.clear();
        self.move_cache.clear();
    }

    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        if let Some(finished) = Solution::of_finished(&self.rules, state) {
            return finished;
        }
        let first_move = nth_move(&self.rules, state, 0);
        let mut solution = Solution::new(self.rules.side_to_move(state), Bounds::UNKNOWN, first_move);
        let aim = if aim == Aim::Distance { Aim::Payoff } else { aim };
        let depth = budget.depth_limit().unwrap_or(DEFAULT_DEPTH) as usize;
        let mut meter = budget.start();
        solution.stopped = self.converge(state, aim, depth, &mut meter, &mut solution).err();
        if solution.stopped == Some(Stop::Unsupported) {
            solution.bounds = Bounds::UNKNOWN;
        }
        Solution { nodes: meter.nodes(), ..solution }
    }
}
