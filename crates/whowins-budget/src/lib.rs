//! Time, steps, memory, cancellation and progress, as one value that is passed in.
//!
//! It is also the only way to the clock, to threads and to files, so that all the crates above it are plain
//! computation. The workspace's `clippy.toml` holds them to that.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod clock;
pub mod file;
mod memory;
mod schedule;
mod stack;
mod system;
mod threads;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use clock::Instant;
pub use clock::Stopwatch;
use memory::Pool;
pub use memory::Reservation;
pub use schedule::{Account, SHORTEST_TURN, Schedule, Turn};
pub use stack::{DEEP_STACK, with_deep_stack};

/// Which budget ended the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The deadline passed.
    #[error("out of time")]
    Time,
    /// More memory was needed than the budget allows.
    #[error("out of memory")]
    Memory,
    /// An attempt used up its share of steps; see [`Budget::with_steps`].
    #[error("out of steps")]
    Steps,
    /// Someone called [`Cancel::cancel`].
    #[error("interrupted")]
    Cancelled,
}

/// Hears about work in progress, so that libraries never print.
pub trait Observer: Send + Sync {
    /// `done` units of `task` are finished, out of `total` where that is known.
    fn progress(&self, task: &str, done: u64, total: Option<u64>);
    /// A remark for `--verbose`, such as which kernel runs and why.
    fn note(&self, text: &str);
}

/// A switch that stops every budget that holds it, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the work at its next check.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A count of steps. What a child spends, its parents spend too.
struct Steps {
    spent: AtomicU64,
    limit: u64,
    parent: Option<Arc<Steps>>,
}

/// What a piece of work may spend. Clones draw on the same memory and steps.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    steps: Option<Arc<Steps>>,
    pool: Arc<Pool>,
    cancels: Vec<Cancel>,
    threads: usize,
    observer: Option<Arc<dyn Observer>>,
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("deadline", &self.deadline)
            .field("memory", &self.pool.limit())
            .finish_non_exhaustive()
    }
}

impl Budget {
    /// No time limit, all cores, and memory that is safe for this process. Only a door makes one: all other budgets
    /// are drawn from the caller's.
    pub fn root() -> Budget {
        Budget {
            deadline: None,
            steps: None,
            pool: Pool::new(system::default_memory()),
            cancels: Vec::new(),
            threads: system::cores(),
            observer: None,
        }
    }

    /// Ends after `time` from now, or at the present deadline if that is sooner.
    #[must_use]
    pub fn with_timeout(&self, time: Duration) -> Budget {
        let ends = [self.deadline, clock::now().checked_add(time)];
        Budget { deadline: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// For open-ended searches: ends after `time` unless a deadline is already set.
    #[must_use]
    pub fn or_timeout(&self, time: Duration) -> Budget {
        if self.deadline.is_some() { self.clone() } else { self.with_timeout(time) }
    }

    /// For an open-ended search that other work must follow: ends when three quarters of what is left are gone.
    #[must_use]
    pub fn sparing_a_quarter(&self) -> Budget {
        let timed = self.time_left().map_or_else(|| self.clone(), |left| self.with_timeout(left / 4 * 3));
        match self.step_counts().map(|steps| steps.limit.saturating_sub(steps.spent.load(Relaxed))).min() {
            Some(left) => timed.with_steps(left / 4 * 3),
            None => timed,
        }
    }

    /// Its own count of steps, and those of the budgets that it was drawn from.
    fn step_counts(&self) -> impl Iterator<Item = &Steps> {
        std::iter::successors(self.steps.as_deref(), |steps| steps.parent.as_deref())
    }

    /// Ends after `limit` steps of roughly 10 ns each. Unlike time, steps are the same on every run.
    #[must_use]
    pub fn with_steps(&self, limit: u64) -> Budget {
        let steps = Steps { spent: AtomicU64::new(0), limit, parent: self.steps.clone() };
        Budget { steps: Some(Arc::new(steps)), ..self.clone() }
    }

    /// Draws on a fresh pool of `bytes`, cut to what the process's own limits allow.
    #[must_use]
    pub fn with_memory(&self, bytes: u64) -> Budget {
        Budget { pool: Pool::new(bytes.min(system::process_memory())), ..self.clone() }
    }

    /// Also ends when `cancel` is thrown.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Budget {
        let mut budget = self.clone();
        budget.cancels.push(cancel.clone());
        budget
    }

    /// Uses at most `threads` threads, and at least one.
    #[must_use]
    pub fn with_threads(&self, threads: usize) -> Budget {
        Budget { threads: threads.max(1), ..self.clone() }
    }

    /// Reports to `observer`, or to nobody.
    #[must_use]
    pub fn with_observer(&self, observer: Option<Arc<dyn Observer>>) -> Budget {
        Budget { observer, ..self.clone() }
    }

    /// How many threads the work may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(clock::now()))
    }

    /// The steps that were spent since the last [`Budget::with_steps`].
    pub fn steps_spent(&self) -> u64 {
        self.steps.as_ref().map_or(0, |steps| steps.spent.load(Relaxed))
    }

    /// The bytes that are not reserved.
    pub fn memory_left(&self) -> u64 {
        self.pool.left()
    }

    /// Fails once any budget is spent. It reads the clock, so hot loops use a [`Meter`].
    pub fn check(&self) -> Result<(), Stop> {
        self.spend(0)
    }

    /// Spends `count` steps, then checks every budget.
    pub fn spend(&self, count: u64) -> Result<(), Stop> {
        if self.cancels.iter().any(Cancel::is_cancelled) {
            return Err(Stop::Cancelled);
        }
        if self.deadline.is_some_and(|end| clock::now() >= end) {
            return Err(Stop::Time);
        }
        // The cap keeps the running totals from wrapping.
        let count = count.min(1 << 48);
        let mut result = Ok(());
        for steps in self.step_counts() {
            if steps.spent.fetch_add(count, Relaxed) + count > steps.limit {
                result = Err(Stop::Steps);
            }
        }
        result
    }

    /// A cheap step counter for hot loops.
    pub fn meter(&self) -> Meter {
        Meter { budget: self.clone(), pending: 0, batch: Meter::BATCH }
    }

    /// A meter that never stops its work, and settles when it is dropped. It is for handing over results that are
    /// already paid for, in a time that their size bounds.
    pub fn meter_on_credit(&self) -> Meter {
        Meter { budget: self.clone(), pending: 0, batch: u64::MAX }
    }

    /// Sets `bytes` aside until the reservation is dropped. Reserve before you allocate.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Stop> {
        let mut reservation = self.reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// An empty reservation, to grow later.
    pub fn reservation(&self) -> Reservation {
        Reservation::empty(&self.pool)
    }

    /// Tells the observer how far `task` has come.
    pub fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        if let Some(observer) = &self.observer {
            observer.progress(task, done, total);
        }
    }

    /// Tells the observer something for `--verbose`.
    pub fn note(&self, text: impl FnOnce() -> String) {
        if let Some(observer) = &self.observer {
            observer.note(&text());
        }
    }
}

/// Counts steps locally and settles them with its budget in batches.
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    pending: u64,
    /// How many steps are settled at once.
    batch: u64,
}

impl Meter {
    const BATCH: u64 = 4096;

    /// Spends `count` steps.
    #[inline]
    pub fn tick(&mut self, count: u64) -> Result<(), Stop> {
        self.pending = self.pending.saturating_add(count);
        if self.pending < self.batch { Ok(()) } else { self.budget.spend(std::mem::take(&mut self.pending)) }
    }

    /// The budget that this meter draws on.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}

impl Drop for Meter {
    /// Many short-lived meters must still add up; the next check reports any excess.
    fn drop(&mut self) {
        if self.pending > 0 && self.budget.steps.is_some() {
            let _ = self.budget.spend(self.pending);
        }
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "a test is a door")]
mod tests {
    use super::*;

    #[test]
    fn a_child_spends_its_parents_steps() {
        let parent = Budget::root().with_steps(100);
        assert_eq!(parent.with_steps(10).spend(60), Err(Stop::Steps));
        assert_eq!(parent.spend(40), Ok(()));
        assert_eq!(parent.spend(1), Err(Stop::Steps));
    }

    #[test]
    fn a_dropped_meter_settles() {
        let budget = Budget::root().with_steps(5);
        assert_eq!(budget.meter().tick(6), Ok(()));
        assert_eq!(budget.check(), Err(Stop::Steps));
    }

    #[test]
    fn the_sooner_deadline_counts_and_a_default_yields() {
        let over = Budget::root().with_timeout(Duration::ZERO);
        assert_eq!(over.with_timeout(Duration::MAX).check(), Err(Stop::Time));
        let long = Budget::root().with_timeout(Duration::from_secs(3600));
        assert_eq!(long.or_timeout(Duration::ZERO).check(), Ok(()));
    }

    #[test]
    fn memory_returns_when_a_reservation_is_dropped() {
        let budget = Budget::root().with_memory(100);
        let held = budget.reserve(80);
        assert_eq!(budget.reserve(21).err(), Some(Stop::Memory));
        assert_eq!(budget.reserve(u64::MAX).err(), Some(Stop::Memory));
        drop(held);
        assert!(budget.reserve(100).is_ok());
    }

    #[test]
    fn cancelling_reaches_derived_budgets() {
        let cancel = Cancel::default();
        let budget = Budget::root().with_cancel(&cancel).with_steps(9);
        cancel.cancel();
        assert_eq!(budget.check(), Err(Stop::Cancelled));
    }
}
