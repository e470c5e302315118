//! Makes a failing input as small as it can: first fewer cases, by halving, then one smaller case, greedily. An answer
//! that rests on a conjecture is then confirmed, if an exact one can be had.

use std::rc::Rc;

use whowins_engine::Fallible;
use whowins_rules::Node;
use whowins_rules::format::{Repeat, Slot};

use super::run::{Fault, Runner, Verdict};
use super::smaller::{self, WAYS};
use crate::batch::{self, Batch, File};
use crate::domain::USUAL_CASES;
use crate::sampler::{Sampler, Trial};
use crate::space::Space;

/// The runs and the steps that shrinking may spend, and what a run that times out counts as.
const RUNS: usize = 1000;
const STEPS: u64 = 1_000_000_000;
const TIMEOUT_RUNS: usize = 130;
/// The smaller cases of one that has more members than this are made and tried one at a time.
const LONG: usize = 1000;
/// The most guessed answers of one input that are confirmed.
const MOST_CONFIRMED: usize = 4;

/// An input on which the solution failed.
pub(crate) struct Failure {
    pub(crate) batch: Batch,
    pub(crate) file: File,
    pub(crate) fault: Fault,
}

pub(super) struct Shrinker<'a, 'b> {
    space: &'a Space,
    sampler: &'b mut Sampler<'a>,
    runner: Runner<'b>,
    runs_left: usize,
    last_step: u64,
}

impl<'a, 'b> Shrinker<'a, 'b> {
    pub(super) fn new(space: &'a Space, sampler: &'b mut Sampler<'a>, runner: Runner<'b>) -> Self {
        Shrinker { space, sampler, runner, runs_left: 0, last_step: 0 }
    }

    /// The failure of the earliest batch. A problem that states no number of cases does not promise time for very many.
    fn first_failure(&mut self, batches: &[Batch]) -> Fallible<Option<Failure>> {
        let mut files = Vec::new();
        for batch in batches {
            let is_trusted = |trial: &&Rc<Trial>| !trial.truth.is_guess || !self.sampler.key.is_refuted();
            let trusted: Batch = batch.iter().filter(is_trusted).cloned().collect();
            if !trusted.is_empty() {
                files.extend(File::all_of(self.space, &mut self.sampler.key, &trusted)?);
            }
        }
        loop {
            let inputs: Vec<&File> = files.iter().map(|(_, file)| file).collect();
            let Some((index, fault)) = self.runner.faults(&inputs, false)?.pop() else { return Ok(None) };
            let later = files.split_off(index + 1);
            let (batch, file) = files.swap_remove(index);
            if fault.0 != Verdict::Timeout || batch.len() <= USUAL_CASES || self.states_count() {
                return Ok(Some(Failure { batch, file, fault }));
            }
            if let Some(failure) = self.first_failure(&Vec::from_iter(batch.chunks(USUAL_CASES).map(<[_]>::to_vec)))? {
                return Ok(Some(failure));
            }
            files = later;
        }
    }

    /// Whether the problem says how many cases an input may hold.
    fn states_count(&self) -> bool {
        let format = &self.space.game().format;
        let is_bounded = |repeat: &Repeat| match repeat {
            Repeat::Counted(amount) => {
                let slot = Slot::of(Node::Num(&amount.value), self.space.game().inputs.len());
                slot.is_none_or(|slot| format.limits.iter().any(|limit| limit.slot == slot))
            }
            repeat => matches!(repeat, Repeat::Each(..)),
        };
        format.levels().all(|cases| is_bounded(&cases.repeat))
    }

    fn is_spent(&self) -> bool {
        self.runs_left == 0 || self.space.budget().steps_spent() > self.last_step
    }

    fn run(&mut self, trials: &[Rc<Trial>]) -> Fallible<Option<Failure>> {
        if self.is_spent() {
            return Ok(None);
        }
        let failure = self.first_failure(&[trials.to_vec()])?;
        let is_slow = failure.as_ref().is_some_and(|failure| failure.fault.0 == Verdict::Timeout);
        self.runs_left = self.runs_left.saturating_sub(if is_slow { TIMEOUT_RUNS } else { 1 });
        Ok(failure)
    }

    /// Drops cases for as long as the rest still fail. Later cases are larger, so they go first.
    fn fewer_cases(&mut self, mut failure: Failure) -> Fallible<Failure> {
        let alone = if failure.batch.len() > 1 { self.run(&failure.batch[..1])? } else { None };
        failure = alone.unwrap_or(failure);
        let mut cut = failure.batch.len() / 2;
        while cut > 0 {
            let trials = &failure.batch;
            let (front, back) = (&trials[..trials.len() - cut], &trials[cut..]);
            match self.run(front)?.map_or_else(|| self.run(back), |smaller| Ok(Some(smaller)))? {
                Some(smaller) => (cut, failure) = (cut.min(smaller.batch.len() / 2), smaller),
                None => cut /= 2,
            }
        }
        Ok(failure)
    }

    /// A failure on one case that `way` makes of `failing`, and that is smaller.
    fn smaller_case(&mut self, failing: &Trial, way: usize) -> Fallible<Option<Failure>> {
        let space = self.space;
        let mut candidates = smaller::cases(space, &failing.case, way).peekable();
        while candidates.peek().is_some() && !self.is_spent() {
            let mut trials: Batch = Vec::new();
            for case in candidates.by_ref().take(if failing.digest.size.bulk > LONG { 1 } else { usize::MAX }) {
                let Some(case) = space.repaired(case, true, &mut self.sampler.rng) else { continue };
                let digest = space.digest(&case);
                let is_new =
                    digest.size < failing.digest.size && trials.iter().all(|own| own.digest.mark() != digest.mark());
                if is_new && !self.is_spent() {
                    trials.extend(self.sampler.answered(&case, digest)?);
                }
            }
            // An exact answer is never traded for a guess.
            trials.retain(|trial| failing.truth.is_guess || !trial.truth.is_guess);
            trials.sort_by(|a, b| a.digest.size.cmp(&b.digest.size));
            for batch in batch::pack(space, trials, usize::MAX).0 {
                if let Some(failure) = self.run(&batch)? {
                    return Ok(Some(self.fewer_cases(failure)?).filter(|failure| failure.batch.len() == 1));
                }
            }
        }
        Ok(None)
    }

    fn shrunk(&mut self, failure: Failure) -> Fallible<Failure> {
        (self.runs_left, self.last_step) = (RUNS, self.space.budget().steps_spent() + STEPS);
        let mut failure = self.fewer_cases(failure)?;
        let (mut way, mut in_vain) = (0, 0);
        while let [only] = &failure.batch[..]
            && in_vain < WAYS
        {
            match self.smaller_case(&Rc::clone(only), way)? {
                Some(smaller) => (failure, in_vain) = (smaller, 0),
                None => in_vain += 1,
            }
            way = (way + 1) % WAYS;
        }
        Ok(failure)
    }

    /// `failure` with exact answers, where they can be had. Nothing where the fault was the conjecture's.
    fn confirmed(&mut self, failure: Failure) -> Fallible<Option<Failure>> {
        let guessed = failure.batch.iter().filter(|trial| trial.truth.is_guess).count();
        if guessed == 0 || guessed > MOST_CONFIRMED {
            return Ok(Some(failure));
        }
        let mut exact = Batch::new();
        for trial in &failure.batch {
            let truth = if trial.truth.is_guess {
                self.sampler.key.confirm(&trial.case, &trial.truth)?
            } else {
                Some(Rc::clone(&trial.truth))
            };
            let Some(truth) = truth else { return Ok((!self.sampler.key.is_refuted()).then_some(failure)) };
            exact.push(Trial::new(trial.case.clone(), trial.digest.clone(), truth, self.space.budget())?);
        }
        if self.sampler.key.is_refuted() {
            return self.first_failure(&[exact]);
        }
        let mut failure = Failure { batch: exact, ..failure };
        failure.file.is_guess = false;
        Ok(Some(failure))
    }

    /// The least failure that is found from the first of `batches` to fail.
    pub(super) fn least_failure(&mut self, batches: &[Batch]) -> Fallible<Option<Failure>> {
        let Some(failure) = self.first_failure(batches)? else { return Ok(None) };
        let failure = self.shrunk(failure)?;
        match self.confirmed(failure)? {
            // With the guesses withdrawn, the exact cases get their turn.
            None => self.first_failure(batches)?.map(|failure| self.shrunk(failure)).transpose(),
            confirmed => Ok(confirmed),
        }
    }
}
