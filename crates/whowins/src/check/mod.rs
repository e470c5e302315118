//! Runs someone's solution against the truth.

mod batch;
mod shrink;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use whowins_rules::format::Cases;
use whowins_rules::text;

use crate::domain::{Domain, Kind, Survey, Trial, Truth};
use crate::error::Inner;
use crate::{Budget, Error, Game, Integer, Outcome, Solution};
pub(crate) use batch::{Batch, MOST_NUMBERS};

/// The most small cases that are tried.
const SMALL_CASES: usize = 20_000;
/// How much more of a wrong output is kept than the right one has.
const SHOWN_EXCESS: usize = 4096;

/// How to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The same seed gives the same cases.
    pub seed: u64,
    /// About how often the solution is run, before any failure is shrunk.
    pub runs: usize,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { seed: 0, runs: 1600, to: None }
    }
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    pub largest: Integer,
    /// Where the truth fell short of the limits: the largest number of the least case that it could not answer.
    pub unreached: Option<Integer>,
}

impl Verdict {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["wrong", "crash", "timeout"][self as usize]
    }
}

/// A batch on which the solution failed.
struct Failure {
    batch: Batch,
    verdict: Verdict,
    got: String,
}

struct Checker<'a> {
    domain: &'a Domain,
    solution: &'a (dyn Fn(&str) -> Run + Sync),
    budget: &'a whowins_budget::Budget,
}

impl Checker<'_> {
    fn run(&self, batch: &Batch) -> Inner<Option<Failure>> {
        let ran = (self.solution)(&batch.input(self.domain));
        let expected = batch.output(self.domain);
        // A run that was interrupted says nothing about the solution.
        self.budget.check()?;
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
        Ok(Some(Failure { batch: batch.clone(), verdict, got }))
    }

    /// Like `run`, but a problem that states no number of cases does not promise time for very many.
    fn run_fairly(&self, batch: &Batch) -> Inner<Option<Failure>> {
        match self.run(batch)? {
            Some(failure) if failure.verdict == Verdict::Timeout && batch.is_unusually_long(self.domain) => {
                batch.usual_pieces().iter().find_map(|piece| self.run(piece).transpose()).transpose()
            }
            result => Ok(result),
        }
    }

    /// The failure of the earliest batch, whatever the number of threads.
    fn first_failure(&self, batches: &[Batch]) -> Inner<Option<Failure>> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(batches.len());
        let found = Mutex::new(Vec::new());
        let work = || {
            while let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&index| index < end.load(Relaxed)) {
                self.budget.progress("running the solution", index as u64, Some(batches.len() as u64));
                if let Some(result) = self.run_fairly(&batches[index]).transpose() {
                    end.fetch_min(index, Relaxed);
                    found.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push((index, result));
                }
            }
        };
        std::thread::scope(|scope| {
            // Without further threads, this one does it all.
            (1..self.budget.threads().min(batches.len()))
                .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let found = found.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        found.into_iter().min_by_key(|result| result.0).map(|result| result.1).transpose()
    }
}

/// The trials of a survey, or why there are none.
pub(crate) fn trials_of(survey: &Survey<'_>) -> Result<Vec<Trial>, Error> {
    match (survey.trials(), &survey.fault, &survey.beyond) {
        (trials, ..) if !trials.is_empty() => Ok(trials),
        (_, _, Some(_)) => {
            Err(Error::of(whowins_budget::Stop::Steps)
                .reached(|| "no case within the limits could be answered".to_owned()))
        }
        (_, Some(fault), _) => Err(Error::of(fault.clone())),
        _ => Err(Error::input("the limits allow no input at all", "check that each range's first end is the smaller")),
    }
}

impl Game {
    /// Tries `solution`, which turns an input into a [`Run`], on cases within the game's `limits`. Outputs are compared
    /// word by word. It is called from up to the budget's number of threads at once.
    pub fn check(
        &self,
        options: &CheckOptions,
        solution: impl Fn(&str) -> Run + Sync,
        budget: &Budget,
    ) -> Result<Report, Error> {
        let domain = Domain::new(self, options.to.as_ref())?;
        let mut survey = Survey::new(&domain, Truth::new(&domain, &budget.0), options.seed);
        // Under `cases n in`, one case asks many questions.
        let most = if matches!(self.rules.format.cases, Cases::Each(..)) {
            options.runs.clamp(1, SMALL_CASES)
        } else {
            SMALL_CASES
        };
        let small = domain.small(most, |cases| batch::count(&domain, cases.iter()) <= options.runs - options.runs / 3);
        survey.add_small(&small.cases).map_err(Error::of)?;
        if !small.complete {
            survey.add_large().map_err(Error::of)?;
        }
        let trials = batch::affordable(&domain, trials_of(&survey)?, options);
        let count =
            |outcome: Outcome| trials.iter().filter(|trial| trial.outcomes.last() == Some(&outcome.inner())).count();
        let batches = batch::pack(&domain, &trials);
        let checker = Checker { domain: &domain, solution: &solution, budget: &budget.0 };
        survey.truth.renew();
        let failure = checker.first_failure(&batches).map_err(Error::of)?;
        let least = failure.map(|failure| shrink::counterexample(&checker, &mut survey.truth, failure));
        Ok(Report {
            counterexample: least.transpose().map_err(Error::of)?,
            cases: trials.len(),
            runs: batches.len(),
            losses: count(Outcome::Lose),
            draws: count(Outcome::Draw),
            small_cases: trials.iter().filter(|trial| trial.kind == Kind::Small).count(),
            exhaustive: small.complete && survey.beyond.is_none(),
            largest: Integer(trials.iter().map(|trial| trial.case.height()).max().unwrap_or_default()),
            unreached: survey.beyond.map(Integer),
        })
    }
}
