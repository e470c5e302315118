//! Runs a solution on inputs, and judges what it does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use whowins_budget::{Budget, Stop};
use whowins_rules::text;

use crate::batch::File;
use crate::compare::Comparison;

/// How much more of a wrong output is kept than the right one has.
const SHOWN_EXCESS: usize = 4096;

/// Turns an input into what became of a run on it.
pub type Solver<'a> = dyn Fn(&str) -> Run + Sync + 'a;

/// How one run of a solution ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Run {
    /// Normally, with this output.
    Printed(Vec<u8>),
    /// With an error, as this text describes.
    Crashed(String),
    /// Not in time.
    TimedOut,
}

/// What is wrong with a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Its output differs from the right one.
    Wrong,
    /// It ended with an error.
    Crash,
    /// It took too long.
    Timeout,
}

impl Verdict {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["wrong", "crash", "timeout"][self as usize]
    }
}

/// What went wrong, and the output or how it crashed.
pub(crate) type Fault = (Verdict, String);

#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub(crate) solution: &'a Solver<'a>,
    pub(crate) comparison: Comparison,
    pub(crate) budget: &'a Budget,
}

impl Runner<'_> {
    pub(crate) fn fault(&self, file: &File) -> Result<Option<Fault>, Stop> {
        self.budget.check()?;
        let ran = (self.solution)(&file.input);
        // A run that was interrupted says nothing about the solution.
        self.budget.check()?;
        Ok(Some(match ran {
            Run::Printed(bytes) if file.expected.accepts(&bytes, self.comparison, self.budget)? => return Ok(None),
            Run::Printed(bytes) => {
                let mut got =
                    text::decode(&bytes, "the output").unwrap_or_else(|_| String::from_utf8_lossy(&bytes)).into_owned();
                got.truncate(got.floor_char_boundary(file.expected.text().len() + SHOWN_EXCESS));
                (Verdict::Wrong, got)
            }
            Run::Crashed(how) => (Verdict::Crash, how),
            Run::TimedOut => (Verdict::Timeout, String::new()),
        }))
    }

    /// The files on which it fails, by index and in order; only the first, unless `all` are wanted. They are the same
    /// whatever the number of threads.
    pub(crate) fn faults(&self, files: &[&File], all: bool) -> Result<Vec<(usize, Fault)>, Stop> {
        let first_failed = AtomicUsize::new(files.len());
        let found = Mutex::new(Vec::new());
        self.budget.for_each(files.iter().enumerate(), |(index, file)| {
            if (all || index < first_failed.load(Relaxed))
                && let Some(result) = self.fault(file).transpose()
            {
                first_failed.fetch_min(index, Relaxed);
                found.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push((index, result));
            }
        });
        let mut found = found.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        found.sort_by_key(|(index, _)| *index);
        found.truncate(if all { files.len() } else { 1 });
        found.into_iter().map(|(index, result)| Ok((index, result?))).collect()
    }
}
