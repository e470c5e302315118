//! The only place that starts threads. Work never depends on getting one.

#![expect(clippy::disallowed_methods, reason = "this is the one place")]

use std::sync::Mutex;
use std::thread::{self, Scope};

use crate::Budget;
use crate::stack::DEEP_STACK;

/// Starts `work` on a new thread, or drops it where there is none to be had.
fn try_spawn<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    let _ = thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, work);
}

impl Budget {
    /// Runs `work` on every job, on as many threads as are allowed. The caller's thread is one of them.
    pub fn for_each<Job: Send>(&self, jobs: impl IntoIterator<Item = Job>, work: impl Fn(Job) + Sync) {
        let jobs: Vec<Job> = jobs.into_iter().collect();
        let threads = self.threads().min(jobs.len());
        if threads <= 1 {
            return jobs.into_iter().for_each(work);
        }
        let waiting = Mutex::new(jobs.into_iter());
        let next_job = || waiting.lock().ok()?.next();
        let drain = || std::iter::from_fn(next_job).for_each(&work);
        thread::scope(|scope| {
            for _ in 1..threads {
                try_spawn(scope, drain);
            }
            drain();
        });
    }

    /// Runs `main` while `helper` runs on a second thread. Without one, `helper` is dropped before `main` starts.
    pub fn alongside<T>(&self, helper: impl FnOnce() + Send, main: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            if self.threads() > 1 {
                try_spawn(scope, helper);
            } else {
                drop(helper);
            }
            main()
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    #[test]
    fn every_job_is_done_once_on_any_number_of_threads() {
        for threads in 1..4 {
            let total = AtomicU64::new(0);
            Budget::root().with_threads(threads).for_each(1..=100, |job| {
                total.fetch_add(job, Relaxed);
            });
            assert_eq!(total.into_inner(), 5050);
        }
    }

    #[test]
    fn a_helper_without_a_thread_is_dropped_first() {
        let received = |threads| {
            let (sender, receiver) = std::sync::mpsc::channel();
            let helper = move || sender.send(7).unwrap();
            Budget::root().with_threads(threads).alongside(helper, || receiver.recv().ok())
        };
        assert_eq!([received(1), received(2)], [None, Some(7)]);
    }
}
