//! The time and memory that a program's estimates must fit.

use std::time::Duration;

use whowins_words::words;

use crate::unfit::{Barrier, roughly};
use crate::{Fit, Unfit};

/// The share of a judge's memory that a program's tables may take. The rest is for its runtime, input and output.
const SHARE_OF_TABLES: f64 = 0.75;
/// More static memory does not link, and a longer array is none in Java.
const MOST_BYTES: f64 = 2e9;

/// What a judge gives one run of a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resources {
    pub(crate) seconds: f64,
    /// For tables.
    pub(crate) bytes: f64,
}

impl Resources {
    /// For a judge with these limits, by default 2 s and 256 MiB.
    pub fn new(time_limit: Option<Duration>, memory_limit: Option<u64>) -> Resources {
        let seconds = time_limit.map_or(2.0, |limit| limit.as_secs_f64());
        let bytes = SHARE_OF_TABLES * memory_limit.unwrap_or(256 << 20) as f64;
        Resources { seconds, bytes: bytes.min(MOST_BYTES) }
    }

    /// Refuses a program with these estimates unless they fit.
    pub(crate) fn admit(self, seconds: f64, bytes: f64) -> Fit<()> {
        let reason = if !seconds.is_finite() {
            words!("no bound on its time was found", "无法估计它的用时")
        } else if seconds > self.seconds {
            words!("it may take {} s", "它可能需要 {} 秒", roughly(seconds))
        } else if bytes > self.bytes {
            words!("it needs {} MB", "它需要 {} MB 内存", roughly(bytes / SHARE_OF_TABLES / 1e6))
        } else {
            return Ok(());
        };
        Err(Unfit::new(reason, Barrier::Speed))
    }
}

impl Default for Resources {
    fn default() -> Resources {
        Resources::new(None, None)
    }
}
