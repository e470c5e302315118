//! Runs someone's solution against the answers.

mod shrink;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::domain::Cases;
use whowins_rules::text;

use crate::batch::{self, Batch};
use crate::domain::Domain;
use crate::sampler::{Kind, Sampler};
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_engine::Fallible;
use whowins_engine::Solution;
use whowins_rules::Int;
use whowins_rules::Outcome;
use whowins_rules::Setup;

/// The most small cases that are tried.
const SMALL_CASES: usize = 20_000;
/// How much more of a wrong output is kept than the right one has.
const SHOWN_EXCESS: usize = 4096;

/// How to check.
#[derive(Clone, Debug)]
pub struct Options {
    /// The same seed gives the same cases.
    pub seed: u64,
    /// About how often the solution is run, before any failure is shrunk.
    pub runs: usize,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Int>,
}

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

/// The least input that was found to break a solution.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What went wrong.
    pub verdict: Verdict,
    /// The whole input.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// The solution's output, cut short if it is very long; or how it crashed.
    pub got: String,
    /// Who wins the input's last case, and how.
    pub solution: Option<Solution>,
}

/// What a check found, and what it covered.
#[derive(Clone, Debug)]
pub struct Report {
    /// `None` if the solution passed.
    pub counterexample: Option<Counterexample>,
    /// How many cases were prepared.
    pub cases: usize,
    /// How many inputs they were packed into.
    pub runs: usize,
    /// How many of them the first player loses.
    pub losses: usize,
    /// How many of them are draws.
    pub draws: usize,
    /// How many of them are the small ones, which are all tried.
    pub small_cases: usize,
    /// Whether they are all that the limits allow.
    pub exhaustive: bool,
    /// The largest number in any of them.
    pub largest: Int,
    /// Where the right answers fell short of the limits: the largest number of the least case that has none.
    pub unreached: Option<Int>,
}

impl Verdict {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["wrong", "crash", "timeout"][self as usize]
    }
}

/// A batch on which the solution failed.
struct FailedRun {
    batch: Batch,
    verdict: Verdict,
    got: String,
}

struct Checker<'a> {
    domain: &'a Domain,
    solution: &'a (dyn Fn(&str) -> Run + Sync),
    budget: &'a Budget,
}

impl Checker<'_> {
    fn run(&self, batch: &Batch) -> Fallible<Option<FailedRun>> {
        let input = batch.input(self.domain);
        self.budget.spend(input.len() as u64)?;
        let ran = (self.solution)(&input);
        let expected = batch.output(self.domain);
        // A run that was interrupted says nothing about the solution.
        self.budget.check()?;
        self.domain.check_budget()?;
        let (verdict, got) = match ran {
            Run::Printed(bytes) => {
                let mut got =
                    text::decode(&bytes, "the output").unwrap_or_else(|_| String::from_utf8_lossy(&bytes)).into_owned();
                if got.split_ascii_whitespace().eq(expected.split_ascii_whitespace()) {
                    return Ok(None);
                }
                got.truncate(got.floor_char_boundary(expected.len() + SHOWN_EXCESS));
                (Verdict::Wrong, got)
            }
            Run::Crashed(how) => (Verdict::Crash, how),
            Run::TimedOut => (Verdict::Timeout, String::new()),
        };
        Ok(Some(FailedRun { batch: batch.clone(), verdict, got }))
    }

    /// Like `run`, but a problem that states no number of cases does not promise time for very many.
    fn run_fairly(&self, batch: &Batch) -> Fallible<Option<FailedRun>> {
        match self.run(batch)? {
            Some(failure) if failure.verdict == Verdict::Timeout && batch.is_unusually_long(self.domain) => {
                batch.usual_pieces().iter().find_map(|piece| self.run(piece).transpose()).transpose()
            }
            result => Ok(result),
        }
    }

    /// The failure of the earliest batch, whatever the number of threads.
    fn first_failure(&self, batches: &[Batch]) -> Fallible<Option<FailedRun>> {
        let first_failed = AtomicUsize::new(batches.len());
        let found = Mutex::new(Vec::new());
        self.budget.for_each(batches.iter().enumerate(), |(index, batch)| {
            if index > first_failed.load(Relaxed) {
                return;
            }
            self.budget.progress("running the solution", index as u64, Some(batches.len() as u64));
            if let Some(result) = self.run_fairly(batch).transpose() {
                first_failed.fetch_min(index, Relaxed);
                found.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push((index, result));
            }
        });
        let found = found.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        found.into_iter().min_by_key(|result| result.0).map(|result| result.1).transpose()
    }
}

/// Tries `solution`, which turns an input into a [`Run`], on cases within the game's `limits`.
pub fn check(
    setup: &Setup,
    options: &Options,
    solution: &(dyn Fn(&str) -> Run + Sync),
    budget: &Budget,
) -> Result<Report, Error> {
    let domain = Domain::new(setup, "checking a solution", options.to.as_ref(), budget)?;
    let mut sampler = Sampler::new(&domain, options.seed, budget);

    // Under `cases n in`, one case asks many questions.
    let asks_many = matches!(domain.layout.cases, Cases::Each(..));
    let most_small = if asks_many { options.runs.clamp(1, SMALL_CASES) } else { SMALL_CASES };
    let runs_for_small = options.runs - options.runs / 3;
    let small = domain.small(most_small, |cases| batch::count(&domain, cases.iter()) <= runs_for_small);
    sampler.add_small(&small.cases)?;
    if !small.complete {
        sampler.add_large()?;
    }
    let trials = batch::affordable(&domain, sampler.trials()?, options);
    let batches = batch::pack(&domain, &trials);

    let checker = Checker { domain: &domain, solution, budget };
    sampler.answers.renew();
    let counterexample = match checker.first_failure(&batches)? {
        Some(failure) => Some(shrink::counterexample(&checker, &mut sampler.answers, failure)?),
        None => None,
    };
    let count = |outcome| trials.iter().filter(|trial| trial.outcomes.last() == Some(&outcome)).count();
    Ok(Report {
        counterexample,
        cases: trials.len(),
        runs: batches.len(),
        losses: count(Outcome::Lose),
        draws: count(Outcome::Draw),
        small_cases: trials.iter().filter(|trial| trial.kind == Kind::Small).count(),
        exhaustive: small.complete && sampler.beyond.is_none(),
        largest: trials.iter().map(|trial| trial.case.height()).max().unwrap_or_default(),
        unreached: sampler.beyond,
    })
}
