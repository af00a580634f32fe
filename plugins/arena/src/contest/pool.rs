//! Numbered jobs on threads.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::{Error, Result};

/// As much as a main thread has, and more, since searches recurse.
const STACK: usize = 32 << 20;

/// Runs `work` on each of `jobs`, with one `worker` a thread, and gives the results to `take` in the jobs' order, so
/// that nothing depends on the number of threads. After an error or a break, jobs under way finish and no more start.
pub(crate) fn in_order<W, T: Send>(
    jobs: Range<u64>,
    threads: NonZeroUsize,
    worker: impl Fn() -> Result<W> + Sync,
    work: impl Fn(&mut W, u64) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result {
    let threads = (jobs.end - jobs.start).min(threads.get() as u64);
    let waiting = Mutex::new(jobs.clone());
    let next_job = || waiting.lock().ok()?.next();
    let cancel = || drop(waiting.lock().map(|mut waiting| *waiting = 0..0));
    let serve = |results: mpsc::Sender<(u64, Result<T>)>| {
        let mut hired = None;
        while let Some(job) = next_job() {
            let result = hired.take().map_or_else(&worker, Ok).and_then(|worker| work(hired.insert(worker), job));
            if result.is_err() {
                cancel();
            }
            let _ = results.send((job, result));
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        let collect = || {
            for sender in std::iter::repeat_n(sender, threads as usize) {
                let started = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || serve(sender));
                started.map_err(|error| Error::at("--threads", error))?;
            }
            let (mut early, mut due) = (BTreeMap::new(), jobs.start);
            for (job, result) in results {
                early.insert(job, result);
                while let Some(result) = early.remove(&due) {
                    due += 1;
                    if take(result?)?.is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let outcome = collect();
        cancel();
        outcome
    })
}
