//! What a call may spend, and how it is watched and stopped.

use std::sync::Arc;
use std::time::Duration;

/// The time, memory and threads that calls may use. Clones share one deadline and one pool of memory.
///
/// The default has all cores and an amount of memory that is safe for this process. It has no deadline, but a search
/// that might never end stops by itself.
#[derive(Clone, Debug)]
pub struct Budget(pub(crate) whowins_budget::Budget);

impl Default for Budget {
    #[expect(clippy::disallowed_methods, reason = "every budget starts here, at the caller's wish")]
    fn default() -> Budget {
        Budget(whowins_budget::Budget::root())
    }
}

/// A switch that stops the work of every [`Budget`] that holds it, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(whowins_budget::Cancel);

/// Hears about work in progress. It may be called from any thread.
pub trait Observer: Send + Sync {
    /// `done` units of `task` are finished, out of `total` where that is known.
    fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        let _ = (task, done, total);
    }

    /// A remark for people, such as which method runs and why.
    fn note(&self, text: &str) {
        let _ = text;
    }
}

struct Relay(Arc<dyn Observer>);

impl whowins_budget::Observer for Relay {
    fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        self.0.progress(task, done, total);
    }

    fn note(&self, text: &str) {
        self.0.note(text);
    }
}

impl Cancel {
    /// Stops the work at its next check.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl Budget {
    /// Ends after `time` from now, or at the present deadline if that is sooner.
    #[must_use]
    pub fn with_timeout(&self, time: Duration) -> Budget {
        Budget(self.0.with_timeout(time))
    }

    /// Ends after `steps` steps of work, which take roughly 10 ns each. Unlike time, they are the same on every run of
    /// one release. Running out of them is an error of the kind [`Time`](crate::ErrorKind::Time).
    #[must_use]
    pub fn with_steps(&self, steps: u64) -> Budget {
        Budget(self.0.with_steps(steps))
    }

    /// Draws on a fresh pool of `bytes`, cut to what the process's own limits allow.
    #[must_use]
    pub fn with_memory(&self, bytes: u64) -> Budget {
        Budget(self.0.with_memory(bytes))
    }

    /// Uses at most `threads` threads, and at least one.
    #[must_use]
    pub fn with_threads(&self, threads: usize) -> Budget {
        Budget(self.0.with_threads(threads))
    }

    /// Also ends when `cancel` is thrown.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Budget {
        Budget(self.0.with_cancel(&cancel.0))
    }

    /// Whether its deadline has passed, its steps are used up or its switch is thrown.
    pub fn is_spent(&self) -> bool {
        self.0.check().is_err()
    }

    /// Reports to `observer`, in place of any earlier one.
    #[must_use]
    pub fn with_observer(&self, observer: Arc<dyn Observer>) -> Budget {
        Budget(self.0.with_observer(Some(Arc::new(Relay(observer)))))
    }
}
