//! Ctrl-C, SIGTERM and SIGHUP as a request to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Signals this close together are one request. `timeout` sends its signal twice, and so may a terminal that closes.
const SAME_REQUEST: Duration = Duration::from_millis(500);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The number of guards. Its lock keeps a signal from setting the flag after the last guard has gone.
fn guards() -> MutexGuard<'static, usize> {
    static GUARDS: Mutex<usize> = Mutex::new(0);
    GUARDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// [`Error::Interrupted`] if there has been a request to stop. Ask once more after dropping a guard, or a signal that
/// came just before would be lost.
pub(crate) fn check() -> Result {
    if INTERRUPTED.load(Ordering::SeqCst) { Err(Error::Interrupted) } else { Ok(()) }
}

/// While one exists, Ctrl-C, SIGTERM and SIGHUP set a flag. At other times, and when repeated, they end the program.
///
/// A signal that is ignored, or that the host program handles, is left as it is. Guards may be nested. A
/// [`ProgressMonitor`](crate::ProgressMonitor) is one that also shows a search's progress.
///
/// ```
/// let guard = arena::SignalGuard::new();
/// for _job in 0..3 {
///     guard.check()?;
/// }
/// assert!(guard.finish().is_ok());
/// # Ok::<(), arena::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct SignalGuard(());

impl SignalGuard {
    /// Starts catching the signals.
    #[expect(clippy::new_without_default, reason = "it installs a signal handler")]
    pub fn new() -> Self {
        let mut guards = guards();
        if *guards == 0 {
            INTERRUPTED.store(false, Ordering::SeqCst);
        }
        *guards += 1;
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let mut requested = None;
            // Without a handler, signals do as they did before.
            _ = set_handler(move || on_signal(&mut requested));
        });
        Self(())
    }

    /// Asks whether a signal has come.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if one has.
    pub fn check(&self) -> Result {
        check()
    }

    /// Drops the guard and then checks, so that no signal is lost between the two.
    ///
    /// # Errors
    /// As for [`check`](Self::check).
    pub fn finish(self) -> Result {
        drop(self);
        check()
    }

    pub(crate) fn flag(&self) -> &'static AtomicBool {
        &INTERRUPTED
    }
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        *guards() -= 1;
    }
}

fn on_signal(requested: &mut Option<Instant>) {
    if INTERRUPTED.load(Ordering::SeqCst) && requested.is_some_and(|time| time.elapsed() < SAME_REQUEST) {
        return;
    }
    *requested = Some(Instant::now());
    let guards = guards();
    if *guards == 0 || INTERRUPTED.swap(true, Ordering::SeqCst) {
        crate::protocol::exit_with_children(130);
    }
}

/// Handles each of the three signals that is neither ignored nor handled by the host program. `ctrlc` takes all or
/// none, which would leave SIGTERM unhandled under `nohup` and in a script's background jobs.
#[cfg(target_os = "linux")]
fn set_handler(mut handler: impl FnMut() + Send + 'static) -> Option<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let status = std::fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = |name| u128::from_str_radix(status.lines().find_map(|line| line.strip_prefix(name))?.trim(), 16).ok();
    let taken = mask("SigIgn:")? | mask("SigCgt:")?;
    let mut signals = signal_hook::iterator::Signals::new([0; 0]).ok()?;
    // The thread comes first, since a signal that was caught with nothing to receive it would be lost.
    let handle = signals.handle();
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| handler())).ok()?;
    let mut free = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| taken >> (signal - 1) & 1 == 0);
    free.try_for_each(|signal| handle.add_signal(signal)).ok()
}

/// Handles the three signals, unless any of them is ignored or handled by the host program.
#[cfg(not(target_os = "linux"))]
fn set_handler(handler: impl FnMut() + Send + 'static) -> Option<()> {
    ctrlc::try_set_handler(handler).ok()
}
