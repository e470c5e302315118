//! The only clock. Deadlines and stopwatches both read it here, so a platform with another clock changes one file.

use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;

#[cfg(target_family = "wasm")]
pub(crate) use web_time::Instant;

#[cfg_attr(not(target_family = "wasm"), expect(clippy::disallowed_methods, reason = "this is the one place"))]
pub(crate) fn now() -> Instant {
    Instant::now()
}

/// Measures time for pacing, such as how often to save or to report. It must never decide an answer.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    /// A stopwatch that runs from now.
    pub fn start() -> Stopwatch {
        Stopwatch(now())
    }

    /// The time since it was started.
    pub fn elapsed(self) -> Duration {
        now().saturating_duration_since(self.0)
    }
}
