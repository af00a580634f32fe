//! The browser's clock. `SystemClock` panics on `wasm32-unknown-unknown`, which has no operating system to ask.

use std::time::Duration;

use search_core::Clock;

// SAFETY: the page supplies `performance.now`, which takes nothing and touches none of this module's memory.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

/// The time since the page was opened.
pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now(&self) -> Duration {
        Duration::from_micros((milliseconds() * 1000.0) as u64)
    }
}
