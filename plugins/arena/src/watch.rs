//! Progress on the terminal and Ctrl-C, for as long as a search runs.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use search_core::{Budget, Progress};

use crate::{Error, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WATCHES: AtomicUsize = AtomicUsize::new(0);

/// While one exists, Ctrl-C stops the search cleanly and a terminal shows its progress. At other times, and when it
/// is pressed twice, Ctrl-C ends the program.
pub struct Watch {
    bar: ProgressBar,
    report: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Watch {
    /// Starts watching a task such as `solving`.
    pub fn new(task: impl Into<String>) -> Self {
        static HANDLER: Once = Once::new();
        // If the host program has a handler already, searches simply cannot be interrupted.
        HANDLER.call_once(|| drop(ctrlc::set_handler(on_interrupt)));
        // Cleared before this watch counts, or a Ctrl-C in between would be lost.
        if WATCHES.load(Ordering::SeqCst) == 0 {
            INTERRUPTED.store(false, Ordering::SeqCst);
        }
        WATCHES.fetch_add(1, Ordering::SeqCst);

        let style = ProgressStyle::with_template("{spinner} {prefix}: {human_pos} nodes in {elapsed} (Ctrl-C stops)");
        let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        let (shown, task) = (bar.clone(), task.into());
        let report = Box::new(move |progress: Progress| {
            // A quick search shows nothing.
            if !shown.is_hidden() && shown.elapsed() > Duration::from_millis(300) {
                if shown.position() == 0 {
                    shown.set_prefix(task.clone());
                }
                shown.set_position(progress.nodes);
            }
        });
        Self { bar, report }
    }

    /// A budget with no limit but Ctrl-C, which reports its progress here.
    pub fn budget(&self) -> Budget<'_> {
        Budget::unlimited().stop_flag(&INTERRUPTED).on_progress(&*self.report)
    }

    /// The flag that Ctrl-C sets, for work that shows its own progress.
    pub fn stop_flag(&self) -> &'static AtomicBool {
        &INTERRUPTED
    }

    /// Runs `print` with the progress line out of its way.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    /// Clears the progress line.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if Ctrl-C was pressed.
    pub fn finish(self) -> Result {
        if INTERRUPTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        WATCHES.fetch_sub(1, Ordering::Relaxed);
    }
}

fn on_interrupt() {
    if WATCHES.load(Ordering::Relaxed) == 0 || INTERRUPTED.swap(true, Ordering::Relaxed) {
        std::process::exit(130);
    }
}
