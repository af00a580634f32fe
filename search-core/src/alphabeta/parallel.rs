//! Searching on several threads.
//!
//! All threads run the same search over one transposition table, as in Lazy SMP. Each also defers the moves that
//! another is searching, so they divide a node's moves between them and then read each other's results. That is a
//! simplified ABDADA (Weill, 1996).

use alloc::boxed::Box;
use core::num::NonZeroUsize;
use core::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::deepening::deepen;
use super::search::Workspace;
use super::transposition::Word;
use super::{AlphaBeta, Evaluator, Report, Request};
use crate::memory::{filled, try_push};
use crate::threads::{StopOnDrop, may_start, scope, thread_count, with_time_left};
use crate::{Budget, Probe, Progress, Rules, Stop};

/// Far more than the moves that all threads are searching at once.
const BUSY_SLOTS: usize = 1 << 12;
/// The memory for which a [`Workspace`] gets the largest history table.
const HELPER_MEMORY: usize = 1 << 20;
const HELPER_STACK: usize = 16 << 20;

impl<R, E, T> AlphaBeta<R, E, T>
where
    R: Rules<State: Sync, Move: Send> + Sync,
    E: Evaluator<R> + Sync,
    T: Probe<R> + Sync,
{
    /// [`run`](Self::run) on this thread and `threads - 1` more, or on as many as the system grants. Against a clock
    /// it runs at most one for each processor, and starting them counts towards the time.
    ///
    /// A node limit is shared out evenly. Each further thread takes 128 KiB and a stack of 16 MiB, and results vary from
    /// run to run. Unlike the search itself, starting a thread aborts if the allocator refuses a few bytes.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use std::num::NonZeroUsize;
    ///
    /// use search_core::alphabeta::Request;
    /// use search_core::{AlphaBeta, Budget, Rules};
    ///
    /// let (start, threads) = (RaceToTen.start(), NonZeroUsize::new(2).unwrap());
    /// let mut engine = AlphaBeta::new(RaceToTen, 1 << 16)?;
    /// assert_eq!(engine.run_parallel(Request::new(&start, &Budget::unlimited()), threads).best, Some(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If the rules or the evaluator panic on any thread.
    #[doc(alias("ABDADA", "Lazy SMP", "threads"))]
    pub fn run_parallel(&mut self, request: Request<'_, R>, threads: NonZeroUsize) -> Report<R::Move> {
        let meter = request.budget.start();
        let wanted = thread_count(threads.get(), request.budget.time_limit().is_some() || request.clock.is_some()) - 1;
        self.helpers.truncate(wanted);
        while self.helpers.len() < wanted
            && may_start(&meter)
            && Workspace::new(HELPER_MEMORY).and_then(|helper| try_push(&mut self.helpers, helper)).is_ok()
        {}
        if self.helpers.is_empty() {
            return self.run(request);
        }
        let Ok(busy) = filled(BUSY_SLOTS, Word::default) else { return self.run(request) };
        self.shared.tt.next_generation();

        let Request { state, mut budget, earlier, clock, mut on_depth } = request;
        let (shared, busy) = (&self.shared, &busy[..]);
        let (done, helped) = (AtomicBool::new(false), AtomicU64::new(0));
        let mut helper_budget = Budget::unlimited().stop_flag(&done).depth(budget.depth_limit().unwrap_or(u32::MAX));
        if let Some(nodes) = budget.node_limit() {
            let share = nodes / (self.helpers.len() as u64 + 1);
            (budget, helper_budget) = (budget.nodes(share), helper_budget.nodes(share));
        }
        let [nodes, probes, hits] = [0; 3].map(AtomicU64::new);
        let is_tablebase_damaged = AtomicBool::new(false);
        let help = &|workspace: &mut Workspace<R::Move>| {
            let counted = AtomicU64::new(0);
            let count = |progress: Progress| {
                helped.fetch_add(progress.nodes - counted.swap(progress.nodes, Ordering::Relaxed), Ordering::Relaxed);
            };
            let request = Request::new(state, &helper_budget.on_progress(&count)).after(earlier);
            let report = deepen(shared, workspace, request, busy);
            for (total, own) in [(&nodes, report.nodes), (&probes, report.probes), (&hits, report.hits)] {
                total.fetch_add(own, Ordering::Relaxed);
            }
            is_tablebase_damaged.fetch_or(report.stopped == Some(Stop::Tablebase), Ordering::Relaxed);
        };

        let helpers = self.helpers.iter_mut();
        let mut report = scope(Some(HELPER_STACK), |spawn| {
            let _finish = StopOnDrop(&done);
            for workspace in helpers.take_while(|_| may_start(&meter)) {
                spawn(Box::new(move || help(workspace)));
            }
            let mut relay = |report: &Report<R::Move>| {
                if let Some(listener) = &mut on_depth {
                    listener(&Report { nodes: report.nodes + helped.load(Ordering::Relaxed), ..report.clone() });
                }
            };
            let progress = |own: Progress| budget.report(own.nodes + helped.load(Ordering::Relaxed));
            let budget = with_time_left(budget, &meter).on_progress(&progress);
            let request = Request { state, budget, earlier, clock, on_depth: Some(&mut relay) };
            deepen(shared, &mut self.workspace, request, busy)
        });
        report.nodes += nodes.into_inner();
        report.probes += probes.into_inner();
        report.hits += hits.into_inner();
        report.stopped = is_tablebase_damaged.into_inner().then_some(Stop::Tablebase).or(report.stopped);
        report
    }
}
