//! The exact solver: its memory, and the stages of a solve.

use alloc::vec::Vec;
use core::fmt;

use super::control::Abort;
use super::hints::{MoveHint, hint_moves};
use super::interface::DEFAULT_DEPTH;
use super::knowledge::notes_of;
use super::root::{Root, RootMove, RootSearch};
use super::search::{Parent, Search};
use super::transposition::{BoundsTable, NO_FINGERPRINT};
use super::unproven::Unproven;
use super::workspace::{Context, MemorySplit, Workspace};
use super::{Aim, Knowledge, RulesOnly, Solution, Solve};
use crate::hash::hash_of;
use crate::memory::try_push;
use crate::retrograde::{NoTablebase, ReachableValues, TableError};
use crate::rules::nth_move;
use crate::solution::check_supported;
use crate::{Bounds, Budget, Cpu, Meter, OutOfMemory, Probe, Progress, Rules, Stop};

/// The depth that no budget can raise, well within the slack of [`Value`](crate::Value).
const MAX_DEPTH: u32 = 4000;
/// In a game with cycles, the nodes spent on looking for a quick win before a retrograde analysis of every reachable
/// position.
const NODES_BEFORE_RETROGRADE: u64 = 200_000;
/// The memory that so many nodes can use.
const MEMORY_BEFORE_RETROGRADE: usize = 16 << 20;
/// A small game is analysed much sooner, in so little memory that the transposition tables can stay.
const SMALL_RETROGRADE: (u64, usize) = (2000, 256 << 10);

/// The exact solver: null-window alpha-beta over a transposition table of proven bounds, which it keeps from one
/// position to the next.
///
/// It closes in on the value in the manner of MTD(f), with enhanced transposition cutoffs (both Plaat, Schaeffer, Pijls
/// and de Bruin, 1996). With only the rules, it finds a good move order by itself, from the generator's order, the
/// fewest replies and the history heuristic.
///
/// It recurses once for each ply, to the budget's depth (1,000 by default and 4,000 at most), and allocates only
/// when a line is longer or wider than any before. An unoptimised build takes a few KiB of stack a ply, so a game of
/// many hundreds of plies may need more than a spawned thread has by default. The positions on the line count towards
/// its memory beyond their first 2 MiB, and it [stops](Stop::Memory) if they need more than a quarter of it.
///
/// In a game that [can repeat](Rules::can_repeat), it uses iterative deepening and so finds the quickest win or the
/// slowest loss. It proves a draw by endless play through [retrograde analysis](crate::Reachable), and so only if all
/// reachable positions fit in its memory, which its transposition table gives up meanwhile; otherwise it runs until it
/// is [stopped](Solution::stopped).
#[doc(alias = "enhanced transposition cutoffs", alias = "history heuristic")]
#[doc(alias = "negamax", alias = "null-window search", alias = "MTD(f)", alias = "weak solution")]
pub struct Solver<R: Rules, K: Knowledge<R> = RulesOnly, T = NoTablebase> {
    pub(super) context: Context<R, T>,
    pub(super) knowledge: K,
    pub(super) table: BoundsTable<K::Key>,
    pub(super) workspace: Workspace<R, K>,
    pub(super) root: Root<R::Move>,
    reachable: Option<ReachableValues<R>>,
    memory: usize,
    /// The part of `memory` that the transposition tables hold, or `None` while they are given up.
    allocated: Option<usize>,
    /// The nodes searched since then, which is what giving them up would lose.
    nodes_in_tables: u64,
    pub(super) threads: usize,
}

impl<R: Rules, K: Knowledge<R>, T> fmt::Debug for Solver<R, K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("memory", &self.memory).finish_non_exhaustive()
    }
}

impl<R: Rules> Solver<R> {
    /// A solver that knows only the rules, and takes `memory` bytes. Any size works.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Aim, Budget, Outcome, Rules, Solve, Solver};
    ///
    /// let mut solver = Solver::new(RaceToTen, 1 << 16)?;
    /// let solution = solver.solve(&RaceToTen.start(), Aim::Distance, &Budget::unlimited());
    /// assert_eq!((solution.outcome(), solution.best), (Some(Outcome::Win), Some(2)));
    /// assert_eq!(solution.plies(), Some(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn new(rules: R, memory: usize) -> Result<Self, OutOfMemory> {
        Self::with_knowledge(rules, RulesOnly, memory)
    }
}

impl<R: Rules, K: Knowledge<R>> Solver<R, K> {
    /// A solver that also has `knowledge`, and takes `memory` bytes. Any size works. [`Knowledge`] has an example.
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn with_knowledge(rules: R, knowledge: K, memory: usize) -> Result<Self, OutOfMemory> {
        let split = MemorySplit::new(&rules, &knowledge, memory, 1);
        let mut solver = Self {
            context: Context {
                rules,
                tablebase: NoTablebase,
                unproven: Unproven::default(),
                split,
                cpu: Cpu::detect(),
            },
            knowledge,
            table: BoundsTable::default(),
            workspace: Workspace::empty(),
            root: Root::new(Vec::new(), Aim::Outcome, 0, false),
            reachable: None,
            memory,
            allocated: None,
            nodes_in_tables: 0,
            threads: 1,
        };
        solver.allocate_split(memory)?;
        Ok(solver)
    }

    /// Ends each line where it reaches `tablebase`.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Aim, Budget, Reachable, Rules, Solve, Solver};
    ///
    /// let tablebase = Reachable::new(RaceToTen, &RaceToTen.start(), 1 << 16, &Budget::unlimited())?;
    /// let mut solver = Solver::new(RaceToTen, 1 << 16)?.with_tablebase(&tablebase)?;
    /// let solution = solver.solve(&RaceToTen.start(), Aim::Distance, &Budget::unlimited());
    /// assert_eq!((solution.plies(), solution.nodes), (Some(5), 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the tablebase is for [other rules](Probe::check_game).
    pub fn with_tablebase<T: Probe<R>>(self, tablebase: T) -> Result<Solver<R, K, T>, TableError> {
        let Self { context, knowledge, table, workspace, root, reachable, memory, allocated, nodes_in_tables, threads } =
            self;
        let Context { rules, unproven, split, cpu, .. } = context;
        tablebase.check_game(&rules)?;
        unproven.clear();
        let context = Context { rules, tablebase, unproven, split, cpu };
        Ok(Solver {
            context,
            knowledge,
            table,
            workspace,
            root,
            reachable,
            memory,
            allocated,
            nodes_in_tables,
            threads,
        })
    }
}

/// The last and longest stage of a solve, which threads can share. It returns its nodes.
pub(super) type LastStage<R, K, T> =
    fn(&mut Solver<R, K, T>, &<R as Rules>::State, &Budget<'_>) -> (Result<(), Abort>, u64);

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Solver<R, K, T> {
    /// Uses the instructions of `cpu` instead of the best ones here.
    #[must_use]
    pub fn on_cpu(mut self, cpu: Cpu) -> Self {
        self.context.cpu = cpu;
        self
    }

    /// The tablebase, whose [`fault`](Probe::fault) explains a [`Stop::Tablebase`].
    pub fn tablebase(&self) -> &T {
        &self.context.tablebase
    }

    fn allocate_split(&mut self, memory: usize) -> Result<(), OutOfMemory> {
        let Context { rules, unproven, split, .. } = &mut self.context;
        self.table = BoundsTable::new(split.main, split.shape)?;
        self.workspace.allocate(split)?;
        if rules.can_repeat() {
            *unproven = Unproven::new(split.unproven)?;
        }
        self.allocated = Some(memory);
        Ok(())
    }

    fn free(&mut self) {
        (self.table, self.context.unproven, self.reachable, self.allocated, self.nodes_in_tables) = Default::default();
        self.workspace.met_other_result = core::mem::replace(&mut self.workspace, Workspace::empty()).met_other_result;
    }

    /// Replaces the transposition tables with empty ones that take at most `memory`.
    pub(super) fn reallocate(&mut self, memory: usize) -> Result<(), OutOfMemory> {
        self.free();
        let memory = memory.min(self.memory);
        self.context.split = MemorySplit::new(&self.context.rules, &self.knowledge, memory, self.threads);
        self.allocate_split(memory)
    }

    /// [`Solve::solve`], on this thread for `serial_nodes` and then by `last_stage`.
    #[inline(always)]
    pub(super) fn solve_in_stages(
        &mut self,
        state: &R::State,
        aim: Aim,
        budget: &Budget<'_>,
        (serial_nodes, last_stage): (u64, LastStage<R, K, T>),
    ) -> Solution<R::Move> {
        if let Some(finished) = Solution::of_finished(&self.context.rules, state) {
            return finished;
        }
        let aim = if aim == Aim::Distance && !K::KEEPS_DISTANCE { Aim::Payoff } else { aim };
        let depth = budget.depth_limit().unwrap_or(DEFAULT_DEPTH).min(MAX_DEPTH) as u16;
        self.root.moves.clear();
        self.root = Root::new(core::mem::take(&mut self.root.moves), aim, depth, budget.depth_limit().is_some());

        let (result, nodes) = match check_supported(&self.context.rules, state) {
            Err(stop) => (Err(stop.into()), 0),
            Ok(()) if !self.context.rules.can_repeat() && serial_nodes == u64::MAX => {
                self.search(state, budget, u64::MAX)
            }
            Ok(()) => {
                let mut stages = Stages { budget, meter: budget.start() };
                (self.run_stages(state, &mut stages, serial_nodes, last_stage), stages.meter.nodes())
            }
        };
        let stopped = match result {
            Err(Abort::Stop(stop)) => Some(stop),
            _ => (!self.root.is_done()).then_some(Stop::Depth),
        };
        let bounds = match stopped {
            Some(Stop::Unsupported | Stop::Tablebase) => Bounds::UNKNOWN,
            _ if K::KEEPS_DISTANCE => self.root.bounds(),
            _ => self.root.bounds().without_distance(),
        };
        let best = self.root.best().or_else(|| nth_move(&self.context.rules, state, 0));
        Solution { player: self.context.rules.side_to_move(state), bounds, best, stopped, nodes }
    }

    fn run_stages(
        &mut self,
        state: &R::State,
        stages: &mut Stages<'_, '_>,
        serial_nodes: u64,
        last_stage: LastStage<R, K, T>,
    ) -> Result<(), Abort> {
        let can_repeat = self.context.rules.can_repeat();
        if can_repeat && self.read_reachable(state)? {
            return Ok(());
        }
        if self.allocated.is_none() {
            self.reallocate(MEMORY_BEFORE_RETROGRADE)?;
        }
        if can_repeat {
            for (nodes, memory) in [SMALL_RETROGRADE, (NODES_BEFORE_RETROGRADE.max(self.nodes_in_tables), usize::MAX)] {
                if self.search_first(state, stages, nodes)? || self.run_retrograde(state, stages, memory)? {
                    return Ok(());
                }
            }
        } else if self.search_first(state, stages, serial_nodes)? {
            return Ok(());
        }
        if self.allocated != Some(self.memory) {
            self.reallocate(self.memory)?;
        }
        self.run_stage(stages, |solver, budget| last_stage(solver, state, budget))
    }

    /// Searches on this thread for at most `max_nodes`, and says whether that met the aim.
    fn search_first(&mut self, state: &R::State, stages: &mut Stages<'_, '_>, max_nodes: u64) -> Result<bool, Abort> {
        match self.run_stage(stages, |solver, budget| solver.search(state, budget, max_nodes)) {
            Ok(()) | Err(Abort::NodeCap) => Ok(self.root.is_done()),
            Err(abort) => Err(abort),
        }
    }

    fn run_stage(
        &mut self,
        Stages { budget, meter }: &mut Stages<'_, '_>,
        stage: impl FnOnce(&mut Self, &Budget<'_>) -> (Result<(), Abort>, u64),
    ) -> Result<(), Abort> {
        let (budget, spent) = (*budget, meter.nodes());
        let relay = |progress: Progress| budget.report(spent + progress.nodes);
        let (result, nodes) = stage(self, &meter.rest().on_progress(&relay));
        meter.add(nodes);
        self.nodes_in_tables += nodes;
        result
    }

    /// Searches on this thread, for at most `max_nodes`.
    pub(super) fn search(&mut self, state: &R::State, budget: &Budget<'_>, max_nodes: u64) -> (Result<(), Abort>, u64) {
        let search = self.workspace.search(&self.context, &mut self.knowledge, self.table.view(), state, budget);
        search.prove(state, &mut self.root, max_nodes)
    }

    /// Solves every reachable position by retrograde analysis, and says whether they fit in `memory`.
    fn run_retrograde(&mut self, state: &R::State, stages: &mut Stages<'_, '_>, memory: usize) -> Result<bool, Abort> {
        self.reachable = None;
        if memory > SMALL_RETROGRADE.1 {
            self.free();
        }
        match ReachableValues::new(
            &self.context.rules,
            state,
            memory.min(self.memory),
            self.root.depth.into(),
            &mut stages.meter,
        ) {
            Ok(reachable) => self.reachable = Some(reachable),
            Err(Stop::Memory | Stop::Depth) => {}
            Err(stop) => return Err(stop.into()),
        }
        Ok(self.read_reachable(state)?)
    }

    /// Takes every move's value from the retrograde analysis, if the root is in it.
    fn read_reachable(&mut self, state: &R::State) -> Result<bool, OutOfMemory> {
        let rules = &self.context.rules;
        let Some(reachable) = self.reachable.as_ref().filter(|reachable| reachable.value(rules, state).is_some())
        else {
            return Ok(false);
        };
        self.root.moves.clear();
        for (move_index, mv) in rules.moves(state).into_iter().enumerate() {
            let bounds = reachable.value_of_move(rules, state, mv).map_or(Bounds::UNKNOWN, Bounds::exactly);
            try_push(&mut self.root.moves, RootMove { mv, bounds, move_index, priority: 0 })
                .inspect_err(|_| self.root.moves.clear())?;
        }
        Ok(true)
    }
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Search<'_, R, K, T> {
    /// Works on `root` for at most `max_nodes`, and returns the nodes spent.
    #[inline(always)]
    pub(super) fn prove(
        mut self,
        state: &R::State,
        root: &mut Root<R::Move>,
        max_nodes: u64,
    ) -> (Result<(), Abort>, u64) {
        let notes = notes_of(self.knowledge, self.rules, state, &mut self.meter);
        let position =
            Parent { state, notes: &notes, mover: self.rules.side_to_move(state), hash_move: NO_FINGERPRINT };
        let result = RootSearch { search: &mut self, position, root }.prove(max_nodes);
        self.trials.end_search(self.meter.nodes());
        (result, self.meter.nodes())
    }
}

/// One budget, spent by several searches in turn.
struct Stages<'b, 'a> {
    budget: &'b Budget<'a>,
    meter: Meter<'a>,
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Solve<R> for Solver<R, K, T> {
    fn rules(&self) -> &R {
        &self.context.rules
    }

    fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(MoveHint<R::Move>)) {
        hint_moves((&self.context.rules, &mut self.knowledge), state, at_least, visit);
    }

    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.knowledge.key(&self.context.rules, one) == self.knowledge.key(&self.context.rules, other)
    }

    fn key_hash(&self, state: &R::State) -> u64 {
        hash_of(&self.knowledge.key(&self.context.rules, state))
    }

    fn clear(&mut self) {
        self.table.view().clear();
        self.workspace.clear(&self.context.split);
        if self.context.rules.can_repeat() {
            self.context.unproven.clear();
            (self.reachable, self.nodes_in_tables) = (None, 0);
            if self.allocated != Some(self.memory) {
                // If the allocator refuses, the next solve asks again and reports it.
                let _ = self.reallocate(self.memory);
            }
        }
    }

    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        self.solve_in_stages(
            state,
            aim,
            budget,
            (u64::MAX, |solver, state, budget| solver.search(state, budget, u64::MAX)),
        )
    }
}
