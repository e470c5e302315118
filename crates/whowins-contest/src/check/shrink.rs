//! Makes a failing input as small as it can: first fewer cases, by halving, then one smaller case, greedily.

use std::collections::BTreeSet;

use crate::answer_key::{Answer, AnswerKey};
use crate::batch::{self, Batch};
use crate::domain::{Amount, Case, Domain};
use crate::sampler::{Kind, Trial};
use whowins_rules::Int;

use super::{Checker, Counterexample, FailedRun, Verdict};
use whowins_engine::Fallible;
use whowins_engine::Solution;

/// The runs that shrinking may spend, and what a run that times out counts as.
const RUNS: usize = 600;
const TIMEOUT_RUNS: usize = 80;
/// How many items of a list are changed one by one.
const ITEMS: usize = 8;

struct Shrinker<'a> {
    checker: &'a Checker<'a>,
    runs_left: usize,
}

impl Shrinker<'_> {
    fn run(&mut self, trials: &[Trial]) -> Fallible<Option<FailedRun>> {
        if self.runs_left == 0 {
            return Ok(None);
        }
        let failure = self.checker.run_fairly(&Batch(trials.to_vec()))?;
        let slow = failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Timeout);
        self.runs_left = self.runs_left.saturating_sub(if slow { TIMEOUT_RUNS } else { 1 });
        Ok(failure)
    }

    /// Drops cases for as long as the rest still fail. Later cases are larger, so they go first.
    fn fewer_cases(&mut self, mut failure: FailedRun) -> Fallible<FailedRun> {
        let alone = if failure.batch.0.len() > 1 { self.run(&failure.batch.0[..1])? } else { None };
        failure = alone.unwrap_or(failure);
        let mut cut = failure.batch.0.len() / 2;
        while cut > 0 {
            let trials = &failure.batch.0;
            let front = &trials[..trials.len() - cut];
            let back = &trials[cut..];
            match self.run(front)?.map_or_else(|| self.run(back), |smaller| Ok(Some(smaller)))? {
                Some(smaller) => (cut, failure) = (cut.min(smaller.batch.0.len() / 2), smaller),
                None => cut /= 2,
            }
        }
        Ok(failure)
    }

    /// A failure on one case that is smaller than `case`.
    fn smaller_case(&mut self, answers: &mut AnswerKey<'_>, case: &Case) -> Fallible<Option<FailedRun>> {
        let domain = self.checker.domain;
        let mut trials = Vec::new();
        for candidate in candidates(domain, case) {
            match answers.of(&candidate)? {
                Answer::Outcomes(outcomes) => trials.push(Trial { case: candidate, outcomes, kind: Kind::Small }),
                Answer::Illegal(_) => {}
                Answer::OutOfReach => break,
            }
        }
        for batch in batch::pack(domain, &trials) {
            if let Some(failure) = self.run(&batch.0)? {
                return Ok(Some(self.fewer_cases(failure)?).filter(|failure| failure.batch.0.len() == 1));
            }
        }
        Ok(None)
    }
}

/// `case` with one number lowered by a power of 2.
fn with_a_number_lowered(domain: &Domain, case: &Case, entry: usize) -> Vec<Case> {
    // Each try of a long case is dear, so it must get shorter first.
    if case.numbers() >= 1000 && !domain.entries[entry].counts {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (item, value) in case.0[entry].iter().enumerate().take(ITEMS) {
        for bit in (0..=value.bits()).step_by(1 + value.bits() as usize / 128) {
            let lowered = value - &Int::ONE.shifted_left(bit);
            found.extend(
                domain
                    .altered(case, |at, which, old| if (at, which) == (entry, item) { &lowered } else { old }.clone()),
            );
        }
    }
    found
}

/// `case` without a stretch of the items of the lists that `entry` counts.
fn with_shorter_lists(domain: &Domain, case: &Case, entry: usize) -> Vec<Case> {
    let count = Some(Amount::Read(domain.entries[entry].slot));
    let lists: Vec<usize> = (0..case.0.len()).filter(|&list| domain.entries[list].length == count).collect();
    let length = lists.first().map_or(0, |&list| case.0[list].len());
    let stretch = length.div_ceil(ITEMS).max(1);
    let without = |start: usize| {
        let dropped = start..length.min(start + stretch);
        let mut shorter = case.clone();
        for &list in &lists {
            shorter.0[list].drain(dropped.clone());
        }
        shorter.0[entry][0] = (length - dropped.len()).into();
        domain.altered(&shorter, |_, _, old| old.clone())
    };
    (0..length).step_by(stretch).filter_map(without).collect()
}

/// Cases a little or much smaller than `case`, least first.
fn candidates(domain: &Domain, case: &Case) -> Vec<Case> {
    let mut found = BTreeSet::new();
    for entry in 0..case.0.len() {
        found.extend(with_a_number_lowered(domain, case, entry));
        found.extend(with_shorter_lists(domain, case, entry));
    }
    let with_all = |change: fn(&Int) -> Int| {
        domain.altered(case, |entry, _, old| if domain.entries[entry].counts { old.clone() } else { change(old) })
    };
    found.extend(with_all(|old| old - 1));
    found.extend(with_all(|old| old.shifted_right(1)));
    let size = case.size();
    let mut smaller: Vec<Case> =
        found.into_iter().filter(|other| other.size() < size && domain.capacity(other).is_some()).collect();
    smaller.sort_by_cached_key(Case::size);
    smaller
}

pub(super) fn counterexample(
    checker: &Checker<'_>,
    answers: &mut AnswerKey<'_>,
    failure: FailedRun,
) -> Fallible<Counterexample> {
    let domain = checker.domain;
    let mut shrinker = Shrinker { checker, runs_left: RUNS };
    let mut failure = shrinker.fewer_cases(failure)?;
    while let [only] = &failure.batch.0[..]
        && let Some(smaller) = shrinker.smaller_case(answers, &only.case)?
    {
        failure = smaller;
    }
    let FailedRun { batch, verdict, got } = failure;
    let solution = batch.0.last().and_then(|trial| {
        let terms = domain.questions(&trial.case)?.pop()?;
        answers
            .ask(&trial.case, |session| {
                let start = session.start(&terms)?;
                session.solve(&start, Solution::LISTED_MOVES)
            })
            .ok()
    });
    Ok(Counterexample { verdict, input: batch.input(domain), expected: batch.output(domain), got, solution })
}
