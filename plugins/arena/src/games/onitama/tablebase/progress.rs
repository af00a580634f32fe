//! A build's progress: a bar on a terminal, and in a log a line a minute.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use search_core::retrograde::{Resumption, Status};

use arena::note;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
    /// When the last line was logged; `None` before the first status.
    logged: Option<Instant>,
    /// The files that were finished at the last status.
    finished: Option<usize>,
}

impl Progress {
    pub(super) fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(1000).with_style(style);
        Self { bar, started: Instant::now(), logged: None, finished: None }
    }

    /// Hides the bar while `print` runs.
    pub(super) fn suspend(&self, print: &dyn Fn()) {
        self.bar.suspend(print);
    }

    pub(super) fn show(&mut self, status: &Status<'_>) {
        if self.logged.is_none() && status.resumed > 0 {
            note(format_args!("resuming: {} of {} files were finished", status.resumed, status.files));
        }
        if self.finished.replace(status.finished) != Some(status.finished) {
            let tier = status.tier.name();
            match status.resumption {
                Resumption::Checkpoint => {
                    self.suspend(&|| note(format_args!("resuming tier {tier} from its checkpoint")))
                }
                Resumption::Damaged => {
                    self.suspend(&|| {
                        note(format_args!("the checkpoint of tier {tier} is damaged; the tier starts again"))
                    });
                }
                _ => {}
            }
        }
        let (logged, elapsed) = (self.logged.get_or_insert_with(Instant::now), self.started.elapsed());
        let describe = || {
            let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 / status.fraction - 1.0).max(0.0));
            let left = left.map_or(String::new(), |left| format!(", about {} left", HumanDuration(left)));
            let (percent, file) = (100.0 * status.fraction, status.finished + 1);
            format!("{percent:.0}%, tier {} (file {file} of {}){left}", status.tier.name(), status.files)
        };
        if !self.bar.is_hidden() && elapsed > Duration::from_millis(300) {
            self.bar.set_message(describe());
            self.bar.set_position((1000.0 * status.fraction) as u64);
        } else if logged.elapsed() >= LOG_INTERVAL {
            note(describe());
            *logged = Instant::now();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
