//! The solver on several threads.

use alloc::boxed::Box;
use core::fmt;
use core::num::NonZeroUsize;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use super::control::Abort;
use super::knowledge::notes_of;
use super::search::{Parent, Search};
use super::transposition::NO_FINGERPRINT;
use super::workers::{Coordinator, Worker};
use super::workspace::Workspace;
use super::{Aim, Knowledge, MoveHint, RulesOnly, Solution, Solve, Solver};
use crate::retrograde::NoTablebase;
use crate::threads::{StopOnDrop, may_start, scope, thread_count};
use crate::{Budget, OutOfMemory, Probe, Progress, Rules, Stop};

/// A solve that takes fewer nodes than this would not repay starting threads.
const SERIAL_NODES: u64 = 1 << 12;
/// Enough for the greatest depth in an unoptimised build.
const HELPER_STACK: usize = 64 << 20;

/// A [`Solver`] on several threads, from [`Solver::with_threads`].
///
/// The threads share one transposition table, and each defers a move that another is searching: a simplified ABDADA
/// (Weill, 1996). It proves the same values. Its node counts, and its choice among equally good moves, vary from run to
/// run.
#[doc(alias = "ABDADA")]
pub struct ParallelSolver<R: Rules, K: Knowledge<R> = RulesOnly, T = NoTablebase>(Solver<R, K, T>);

impl<R: Rules, K: Knowledge<R>, T> fmt::Debug for ParallelSolver<R, K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParallelSolver").field("solver", &self.0).field("threads", &self.0.threads).finish()
    }
}

impl<R, K, T> Solver<R, K, T>
where
    R: Rules<State: Sync, Move: Sync> + Sync,
    K: Knowledge<R, Key: Send> + Clone + Send,
    T: Probe<R> + Sync,
{
    /// Solves on the calling thread and `threads - 1` more, which start and end inside each call.
    ///
    /// They share the solver's memory and one transposition table, which starts empty. Each has a clone of the
    /// knowledge, and an even share of a node limit. Against a clock at most one runs for each processor. Unlike the
    /// search itself, starting a thread aborts if the allocator refuses a few bytes.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use search_core::{Aim, Budget, Rules, Solve, Solver};
    ///
    /// let mut solver = Solver::new(RaceToTen, 1 << 20)?.with_threads(std::thread::available_parallelism()?)?;
    /// assert_eq!(solver.solve(&RaceToTen.start(), Aim::Distance, &Budget::unlimited()).plies(), Some(5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the allocator refuses.
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Result<ParallelSolver<R, K, T>, OutOfMemory> {
        if self.threads != threads.get() {
            self.threads = threads.get();
            self.reallocate(usize::MAX)?;
        }
        Ok(ParallelSolver(self))
    }

    /// Works on the root until it is done, and returns the nodes of all threads.
    fn search_in_parallel(&mut self, state: &R::State, budget: &Budget<'_>) -> (Result<(), Abort>, u64) {
        let Self { context, knowledge, table, workspace, root, threads, .. } = self;
        let (context, meter) = (&*context, budget.start());
        let threads = thread_count(*threads, budget.time_limit().is_some());
        let (Ok(coordinator), Ok(table)) = (Coordinator::new(), table.share()) else {
            return (Err(OutOfMemory.into()), 0);
        };
        let (done, helped, ordering) = (AtomicBool::new(false), AtomicU64::new(0), workspace.ordering.clone());
        let share = budget.node_limit().map_or(u64::MAX, |nodes| nodes / threads as u64);

        let met_other_result = AtomicBool::new(false);
        let help = &|mut knowledge: K| {
            let _fault = FaultOnPanic(&coordinator);
            let mut workspace = Workspace::empty();
            if workspace.allocate(&context.split).is_err() {
                return;
            }
            workspace.ordering.clone_from(&ordering);
            workspace.trials.reset(false);
            let counted = AtomicU64::new(0);
            let count = |Progress { nodes }| _ = helped.fetch_add(nodes - counted.swap(nodes, Relaxed), Relaxed);
            let budget = Budget::unlimited().nodes(share).stop_flag(&done).on_progress(&count);
            let mut search = workspace.search(context, &mut knowledge, table.view(), state, &budget);
            search.worker = Some(Worker::new(&coordinator, true));
            if let Err(stop @ (Stop::Tablebase | Stop::Unsupported)) = search.help(state) {
                _ = coordinator.fault.set(stop);
            }
            budget.report(search.meter.nodes());
            met_other_result.fetch_or(workspace.met_other_result, Relaxed);
        };
        let (result, nodes) = scope(Some(HELPER_STACK), |spawn| {
            let _ends = (coordinator.end_on_drop(), StopOnDrop(&done));
            for _ in (1..threads).take_while(|_| may_start(&meter)) {
                let knowledge = knowledge.clone();
                if !spawn(Box::new(move || help(knowledge))) {
                    break;
                }
            }

            let relay = |own: Progress| budget.report(own.nodes + helped.load(Relaxed));
            let budget = meter.rest().nodes(share).on_progress(&relay);
            let mut search = workspace.search(context, knowledge, table.view(), state, &budget);
            search.worker = Some(Worker::new(&coordinator, false));
            search.prove(state, root, u64::MAX)
        });
        workspace.met_other_result |= met_other_result.into_inner();
        (coordinator.fault.get().map_or(result, |&stop| Err(stop.into())), nodes + helped.into_inner())
    }
}

/// Stops the main thread if a helper panics, so that the panic reaches the caller soon.
struct FaultOnPanic<'a>(&'a Coordinator);

impl Drop for FaultOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            _ = self.0.fault.set(Stop::Interrupted);
        }
    }
}

impl<R: Rules, K: Knowledge<R>, T: Probe<R>> Search<'_, R, K, T> {
    /// Searches each move that the main thread assigns. What it proves reaches that thread through the transposition
    /// table.
    fn help(&mut self, state: &R::State) -> Result<(), Stop> {
        let notes = notes_of(self.knowledge, self.rules, state, &mut self.meter);
        let root = Parent { state, notes: &notes, mover: self.rules.side_to_move(state), hash_move: NO_FINGERPRINT };
        let moves = self.root_moves(&root);
        while let Some(job) = self.worker.as_mut().and_then(Worker::next_job) {
            self.mode = job.mode;
            let Some(&mv) = moves.get(job.move_index) else { continue };
            if let Err(Abort::Stop(stop)) = self.search_from_root(&root, (job.move_index, mv), job.goal) {
                return Err(stop);
            }
        }
        Ok(())
    }
}

impl<R, K, T> Solve<R> for ParallelSolver<R, K, T>
where
    R: Rules<State: Sync, Move: Sync> + Sync,
    K: Knowledge<R, Key: Send> + Clone + Send,
    T: Probe<R> + Sync,
{
    fn rules(&self) -> &R {
        self.0.rules()
    }

    fn hint_moves(&mut self, state: &R::State, at_least: i32, visit: &mut dyn FnMut(MoveHint<R::Move>)) {
        self.0.hint_moves(state, at_least, visit);
    }

    fn shares_key(&self, one: &R::State, other: &R::State) -> bool {
        self.0.shares_key(one, other)
    }

    fn key_hash(&self, state: &R::State) -> u64 {
        self.0.key_hash(state)
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn set_threads(&mut self, threads: NonZeroUsize) -> Result<bool, OutOfMemory> {
        if self.0.threads != threads.get() {
            self.0.threads = threads.get();
            self.0.reallocate(usize::MAX)?;
        }
        Ok(true)
    }

    /// # Panics
    /// If the rules or the knowledge panic on any thread.
    fn solve(&mut self, state: &R::State, aim: Aim, budget: &Budget<'_>) -> Solution<R::Move> {
        if self.0.threads == 1 {
            return self.0.solve(state, aim, budget);
        }
        self.0.solve_in_stages(state, aim, budget, (SERIAL_NODES, Solver::search_in_parallel))
    }
}
