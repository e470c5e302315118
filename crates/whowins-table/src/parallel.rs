//! Running a few jobs side by side.

use std::sync::Mutex;

/// Runs `work` on every job, with a thread for each. Where no thread can be started, the caller does the work.
pub(crate) fn each<J: Send>(jobs: impl IntoIterator<Item = J>, work: impl Fn(J) + Sync) {
    let jobs: Vec<J> = jobs.into_iter().collect();
    let helpers = jobs.len().saturating_sub(1);
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().ok()?.pop();
    let drain = || std::iter::from_fn(next).for_each(&work);
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}
