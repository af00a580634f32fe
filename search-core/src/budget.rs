//! Limits on a search, and the meter that enforces them.

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering};
use core::time::Duration;

use crate::OutOfMemory;

/// A source of time: the operating system's, a hardware timer, or a fake one in a test.
pub trait Clock: Sync {
    /// The time since any fixed moment. It never goes back.
    fn now(&self) -> Duration;
}

/// The operating system's monotonic clock.
///
/// It panics on `wasm32-unknown-unknown`. In a browser, implement [`Clock`] on `performance.now()`.
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

#[cfg(feature = "std")]
impl Clock for SystemClock {
    fn now(&self) -> Duration {
        static ORIGIN: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
        ORIGIN.get_or_init(std::time::Instant::now).elapsed()
    }
}

/// Why a search ended before it had a full answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The budget's nodes were spent.
    #[error("the node budget ran out")]
    Nodes,
    /// The budget's time was spent.
    #[error("the time ran out")]
    Time,
    /// The answer lies beyond the budget's depth, or the search's own cap.
    #[error("the depth limit was reached")]
    Depth,
    /// The budget's stop flag was set.
    #[error("the search was interrupted")]
    Interrupted,
    /// The search needed more memory than it was given.
    #[error("the memory ran out")]
    Memory,
    /// The game is outside what the search can handle: the wrong number of players, a payoff beyond
    /// [`Rules::max_payoff`](crate::Rules::max_payoff) or [`Value::MAX_PAYOFF`](crate::Value::MAX_PAYOFF), chance that
    /// the search does not understand or the game does not [declare](crate::Rules::has_chance), or
    /// [bad odds](crate::chance::BadOdds).
    #[error(
        "the search cannot handle this game's chance or number of players (`search_core::Paranoid` makes two sides of \
         three or more), or a payoff is beyond its `max_payoff`"
    )]
    Unsupported,
    /// The search's tablebase is unreadable or damaged. [`Probe::fault`](crate::Probe::fault) says how.
    #[error("the tablebase is unreadable or damaged")]
    Tablebase,
}

impl From<OutOfMemory> for Stop {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Nodes visited so far.
    pub nodes: u64,
}

/// When a search must stop. The default sets no limit; with several, the first one reached ends the search.
///
/// ```
/// let budget = search_core::Budget::unlimited().nodes(1_000_000).depth(12);
/// assert_eq!(budget.depth_limit(), Some(12));
/// ```
#[doc(alias("limits"))]
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Budget<'a> {
    nodes: Option<u64>,
    depth: Option<u32>,
    time: Option<(Duration, &'a dyn Clock)>,
    stop: Option<&'a AtomicBool>,
    progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl<'a> Budget<'a> {
    /// No limit at all.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// Visit at most this many nodes.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Look at most this many plies ahead.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Take at most this long on `clock`, from the start of the search.
    ///
    /// ```
    /// use core::time::Duration;
    ///
    /// use search_core::{Budget, Clock, Stop};
    ///
    /// /// On a microcontroller this would read a timer. With `std` there is `SystemClock`.
    /// struct Frozen;
    ///
    /// impl Clock for Frozen {
    ///     fn now(&self) -> Duration {
    ///         Duration::ZERO
    ///     }
    /// }
    ///
    /// assert_eq!(Budget::unlimited().time(Duration::from_millis(5), &Frozen).start().tick(), Ok(()));
    /// assert_eq!(Budget::unlimited().time(Duration::ZERO, &Frozen).start().tick(), Err(Stop::Time));
    /// ```
    pub fn time(self, limit: Duration, clock: &'a dyn Clock) -> Self {
        Self { time: Some((limit, clock)), ..self }
    }

    /// Stop soon after `flag` is set, from another thread, a signal or an interrupt.
    ///
    /// The flag is read at least every 2,048 nodes. With a [time limit](Self::time), slow nodes make it more often.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use core::sync::atomic::AtomicBool;
    ///
    /// use search_core::{AlphaBeta, Budget, Rules, Stop};
    ///
    /// let stop = AtomicBool::new(true);
    /// let budget = Budget::unlimited().stop_flag(&stop);
    /// let report = AlphaBeta::new(RaceToTen, 1 << 16)?.search(&RaceToTen.start(), &budget);
    /// assert_eq!((report.stopped, report.best.is_some()), (Some(Stop::Interrupted), true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("cancel", "abort"))]
    pub fn stop_flag(self, flag: &'a AtomicBool) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Call `report` whenever the limits are looked at: at least every 2,048 nodes.
    ///
    /// ```
    /// # use search_core::doctest::RaceToTen;
    /// use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    ///
    /// use search_core::{AlphaBeta, Budget, Progress, Rules};
    ///
    /// let seen = AtomicUsize::new(0);
    /// let note = |progress: Progress| seen.store(progress.nodes as usize, Relaxed);
    /// let budget = Budget::unlimited().on_progress(&note);
    /// let report = AlphaBeta::new(RaceToTen, 1 << 16)?.search(&RaceToTen.start(), &budget);
    /// assert!((1..=report.nodes as usize).contains(&seen.load(Relaxed)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_progress(self, report: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// The limit on nodes.
    pub fn node_limit(&self) -> Option<u64> {
        self.nodes
    }

    /// The limit on depth.
    pub fn depth_limit(&self) -> Option<u32> {
        self.depth
    }

    /// The limit on time, with its clock.
    pub fn time_limit(&self) -> Option<(Duration, &'a dyn Clock)> {
        self.time
    }

    /// The stop flag, and no other limit.
    pub(crate) fn only_stop_flag(&self) -> Self {
        Self { stop: self.stop, ..Self::default() }
    }

    /// The time and the stop flag, and no other limit.
    pub(crate) fn only_time_and_stop_flag(&self) -> Self {
        Self { time: self.time, ..self.only_stop_flag() }
    }

    /// Tells the progress callback, if there is one, that `nodes` have been visited.
    ///
    /// A [`Meter`] does so itself. This is for passing on the progress of a search that runs on [`Meter::rest`].
    pub fn report(&self, nodes: u64) {
        if let Some(report) = self.progress {
            report(Progress { nodes });
        }
    }

    /// Starts spending.
    pub fn start(&self) -> Meter<'a> {
        let started = self.time.map_or(Duration::ZERO, |(_, clock)| clock.now());
        Meter { budget: *self, nodes: 0, next_poll: 0, poll_interval: 1, started, polled: started }
    }

    /// Starts one slice of a search. Its first node is free of any limit, so that no slice is too small to progress.
    pub(crate) fn start_slice(&self) -> Meter<'a> {
        Meter { next_poll: 1, ..self.start() }
    }
}

impl fmt::Debug for Budget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("nodes", &self.nodes)
            .field("depth", &self.depth)
            .field("time", &self.time.map(|(limit, _)| limit))
            .finish_non_exhaustive()
    }
}

/// A [`Budget`] being spent. A search calls [`tick`](Self::tick) at each node; it keeps to the depth itself.
#[derive(Clone, Debug)]
pub struct Meter<'a> {
    budget: Budget<'a>,
    nodes: u64,
    next_poll: u64,
    /// Nodes between polls. It adapts, since a node may take nanoseconds or milliseconds.
    poll_interval: u64,
    started: Duration,
    polled: Duration,
}

impl<'a> Meter<'a> {
    const LONGEST_POLL_INTERVAL: u64 = 2048;
    const POLL_PERIOD: Duration = Duration::from_micros(100);
    /// What one node may take before it is cut short. Quick ones finish, so that even no time finds a win in one.
    const SLOW_NODE: Duration = Duration::from_millis(5);

    /// Counts one node.
    ///
    /// ```
    /// use search_core::{Budget, Stop};
    ///
    /// let mut meter = Budget::unlimited().nodes(2).start();
    /// assert_eq!([meter.tick(), meter.tick(), meter.tick()], [Ok(()), Ok(()), Err(Stop::Nodes)]);
    /// assert_eq!(meter.nodes(), 2);
    /// ```
    ///
    /// # Errors
    /// If the budget is spent. The node is then not counted, and later calls fail too.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Counts nodes that were visited elsewhere, such as in a search run on [`rest`](Self::rest).
    #[inline]
    pub fn add(&mut self, nodes: u64) {
        self.nodes = self.nodes.saturating_add(nodes);
    }

    /// The nodes counted so far.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the start, if the budget has a clock.
    pub fn elapsed(&self) -> Option<Duration> {
        self.budget.time.map(|(_, clock)| clock.now().saturating_sub(self.started))
    }

    /// What is left, for a search within this one. It reports no progress of its own.
    ///
    /// ```
    /// let mut meter = search_core::Budget::unlimited().nodes(100).start();
    /// meter.add(30);
    /// assert_eq!(meter.rest().node_limit(), Some(70));
    /// ```
    pub fn rest(&self) -> Budget<'a> {
        let spent = self.elapsed().unwrap_or_default();
        Budget {
            nodes: self.budget.nodes.map(|limit| limit.saturating_sub(self.nodes)),
            time: self.budget.time.map(|(limit, clock)| (limit.saturating_sub(spent), clock)),
            progress: None,
            ..self.budget
        }
    }

    /// Makes the next tick look at the limits, after work that may have taken long.
    pub(crate) fn poll_at_next_tick(&mut self) {
        self.next_poll = self.nodes;
    }

    /// Goes on after a pause of any length. Before the first node, the time starts afresh.
    pub(crate) fn resume(&mut self) {
        if self.nodes == 0 {
            *self = self.budget.start();
        }
        self.poll_at_next_tick();
    }

    /// Looks at the limits that can be reached in the middle of a node.
    pub(crate) fn check_time_and_stop_flag(&self) -> Result<(), Stop> {
        if self.budget.stop.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Interrupted);
        }
        let is_late = self.budget.time.zip(self.elapsed()).is_some_and(|((limit, _), spent)| spent >= limit);
        if is_late { Err(Stop::Time) } else { Ok(()) }
    }

    /// Looks at the clock in the middle of a node, if nodes have been so slow that each one is polled.
    #[inline(always)]
    pub(crate) fn check_time_if_slow(&self) -> Result<(), Stop> {
        if self.poll_interval == 1 && self.is_late_in_slow_node() { Err(Stop::Time) } else { Ok(()) }
    }

    #[cold]
    fn is_late_in_slow_node(&self) -> bool {
        self.budget.time.is_some_and(|(limit, clock)| {
            let now = clock.now();
            now.saturating_sub(self.started) >= limit && now.saturating_sub(self.polled) >= Self::SLOW_NODE
        })
    }

    /// Looks at every limit now.
    ///
    /// # Errors
    /// If the budget is spent.
    #[cold]
    pub fn poll(&mut self) -> Result<(), Stop> {
        self.next_poll = self.nodes;
        let node_limit = self.budget.nodes.unwrap_or(u64::MAX);
        if self.nodes >= node_limit {
            return Err(Stop::Nodes);
        }
        if self.budget.stop.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Interrupted);
        }
        let mut gap = Duration::ZERO;
        if let Some((limit, clock)) = self.budget.time {
            let now = clock.now();
            if now.saturating_sub(self.started) >= limit {
                return Err(Stop::Time);
            }
            gap = now.saturating_sub(self.polled);
            self.polled = now;
        }
        self.budget.report(self.nodes);
        self.poll_interval = match gap {
            // Halving would take as long again to catch up with nodes that have become slow.
            _ if gap >= Self::SLOW_NODE => 1,
            _ if gap > Self::POLL_PERIOD => (self.poll_interval / 2).max(1),
            _ => (self.poll_interval * 2).min(Self::LONGEST_POLL_INTERVAL),
        };
        self.next_poll = self.nodes.saturating_add(self.poll_interval).min(node_limit);
        Ok(())
    }
}
