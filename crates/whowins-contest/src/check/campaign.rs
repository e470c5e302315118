//! Shares the runs of a check out among the small cases and the stages.

use std::rc::Rc;

use whowins_engine::Fallible;

use super::Report;
use super::run::Runner;
use super::shrink::{Failure, Shrinker};
use crate::batch::{self, MOST_CASES};
use crate::sampler::{Kind, Quota, STAGES, Sampler, Small, Trial};
use crate::space::{Level, Role, Scale, Space};

/// A *sweep* goes once from the small cases to the edges. It has about so many cases, in between so many runs.
const CASES_A_SWEEP: usize = 160_000;
const RUNS_A_SWEEP: (usize, usize) = (100, 1600);
/// What the cases of a sweep may cost.
const STEPS_A_SWEEP: u64 = 200_000_000;
/// The first wave of small cases. Each further one is four times as large.
const FIRST_WAVE: usize = 16;
/// Where an input holds few cases, at least so many are made for each run, and the best are chosen.
const CHOICE: usize = 8;
/// How many inputs are written before they are run.
const FILES_AT_ONCE: usize = 32;

/// Ends a campaign early.
enum End {
    Failed(Box<Failure>),
    Error(whowins_rules::Error),
}

impl<T: Into<whowins_rules::Error>> From<T> for End {
    fn from(error: T) -> End {
        End::Error(error.into())
    }
}

pub(crate) struct Campaign<'a, 'b> {
    space: &'a Space,
    sampler: &'b mut Sampler<'a>,
    runner: Runner<'b>,
    small: Small<'a>,
    /// The cases that wait for a run.
    waiting: Vec<Rc<Trial>>,
    report: Report,
    /// In all, and in a whole sweep.
    runs: usize,
    usual_runs: usize,
    cases_an_input: usize,
}

impl<'a, 'b> Campaign<'a, 'b> {
    /// For so many `runs`; 0 is one sweep.
    pub(crate) fn new(space: &'a Space, sampler: &'b mut Sampler<'a>, runner: Runner<'b>, runs: usize) -> Self {
        let some_case = (0..20).find_map(|bits| space.draw(Scale::new(3, 3 + bits), None, &mut sampler.rng));
        let capacity = some_case.map_or(1, |case| space.most_cases(&case, MOST_CASES)).clamp(1, MOST_CASES);
        // Each header needs an input of its own.
        let has_header =
            space.entries.iter().any(|entry| entry.level < space.deepest_level() && entry.level == Level::Header);
        let (least, most) = RUNS_A_SWEEP;
        let usual_runs = if has_header { most } else { (CASES_A_SWEEP / capacity).clamp(least, most) };
        Campaign {
            space,
            sampler,
            runner,
            small: Small::new(space),
            waiting: Vec::new(),
            report: Report::default(),
            runs: if runs == 0 { usual_runs } else { runs },
            usual_runs,
            cases_an_input: capacity.min(CASES_A_SWEEP / usual_runs),
        }
    }

    /// What was covered, and the failure, shrunk.
    pub(crate) fn run(mut self) -> Fallible<(Report, Option<Failure>)> {
        let failure = match self.sweeps() {
            Ok(()) => None,
            Err(End::Failed(failure)) => Some(*failure),
            Err(End::Error(error)) => return Err(error),
        };
        let beyond = self.sampler.shortfall.beyond.as_ref();
        let is_exact = beyond.is_none() && self.report.conjectured == 0;
        let report = Report {
            exhaustive: self.small.is_complete() && self.space.is_whole() && is_exact && self.waiting.is_empty(),
            unreached: beyond.map(|case| case.size.height.clone()),
            unreached_length: beyond.map_or(0, |case| case.length),
            ..self.report
        };
        Ok((report, failure))
    }

    fn sweeps(&mut self) -> Result<(), End> {
        // A sweep may use fewer runs than it has, where its cases are dear.
        let whole_sweeps = self.runs.div_ceil(self.usual_runs);
        for _ in 0..if self.runs == self.usual_runs { 1 } else { whole_sweeps.saturating_mul(2) } {
            let before = self.report.runs;
            self.sweep(self.usual_runs.min(self.runs - before))?;
            if self.report.runs == before || self.report.runs >= self.runs || self.small.is_complete() {
                break;
            }
        }
        Ok(())
    }

    fn quota(&self, runs: usize, choice: usize) -> Quota {
        let steps = STEPS_A_SWEEP * (runs as u64).max(1) / self.usual_runs as u64;
        Quota { cases: runs.max(1) * self.cases_an_input.max(choice), cases_an_input: self.cases_an_input, steps }
    }

    fn sweep(&mut self, runs: usize) -> Result<(), End> {
        let end = self.report.runs + runs;
        // With one number, the least cases reach far.
        let is_one_number = matches!(&self.space.entries[..], [only] if only.is_number() && only.role == Role::Plain);
        self.small_cases(if is_one_number { runs * 5 / 8 } else { runs / 4 })?;
        if self.small.is_complete() {
            return Ok(());
        }
        let share = (end - self.report.runs).div_ceil(STAGES);
        self.sampler.study(self.quota(share, CHOICE).cases.min(CASES_A_SWEEP / 8))?;
        for stage in 0..STAGES {
            let left = end.saturating_sub(self.report.runs);
            // The edges are few.
            let runs = if stage + 1 == STAGES { left } else { left * 2 / (2 * (STAGES - stage) - 1) };
            self.sampler.add_stage(stage, self.quota(runs.min(2 * share), CHOICE))?;
            self.try_waiting(runs)?;
        }
        self.small_cases(end.saturating_sub(self.report.runs))
    }

    /// Tries the next least cases in growing waves, in up to so many `runs`.
    fn small_cases(&mut self, runs: usize) -> Result<(), End> {
        let quota = self.quota(runs, 1);
        let (end, last_step) = (self.report.runs + runs, self.sampler.steps() + quota.steps);
        let mut wave = if runs < FIRST_WAVE { quota.cases } else { FIRST_WAVE };
        while self.report.runs < end {
            let before = self.report.runs;
            let steps = last_step.saturating_sub(self.sampler.steps());
            self.sampler.add_small(&mut self.small, Quota { cases: wave, steps, ..quota }, end - before)?;
            self.try_waiting(end - before)?;
            if self.report.runs == before {
                break;
            }
            wave = (4 * wave).min(CASES_A_SWEEP / 4);
        }
        Ok(())
    }

    /// Runs the best of the new cases in up to so many inputs. With none, they wait.
    fn try_waiting(&mut self, runs: usize) -> Result<(), End> {
        self.waiting.extend(self.sampler.take());
        if runs == 0 {
            return Ok(());
        }
        let (batches, left) =
            batch::affordable(self.space, std::mem::take(&mut self.waiting), runs, &mut self.sampler.rng);
        self.sampler.forget(&left);
        self.space.note_cut(left.iter().any(|trial| trial.kind() == Kind::Small));
        batches.iter().flatten().for_each(|trial| self.report.count(trial));
        let mut shrinker = Shrinker::new(self.space, self.sampler, self.runner);
        for some in batches.chunks(FILES_AT_ONCE) {
            self.runner.budget.progress("running the solution", self.report.runs as u64, Some(self.runs as u64));
            self.report.runs += some.len();
            if let Some(failure) = shrinker.least_failure(some)? {
                return Err(End::Failed(Box::new(failure)));
            }
        }
        Ok(())
    }
}
