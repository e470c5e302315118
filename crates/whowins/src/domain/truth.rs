//! The right answers to cases, as far as a bounded effort reaches.

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_rules::{Error, Instance, Outcome, ParamValue};

use super::{Case, Domain};
use crate::error::Inner;
use crate::oracle::Oracle;

/// The effort for one case and for all of them. Steps, unlike seconds, make every run the same.
const CASE_STEPS: u64 = 150_000_000;
const ALL_STEPS: u64 = 3_000_000_000;
/// How many values of the params keep their tables.
const KEPT_ORACLES: usize = 8;

pub(crate) enum Known {
    /// One for each of the case's questions.
    Outcomes(Vec<Outcome>),
    /// The start is not legal or the rules fail, so there is no right answer.
    Illegal(Error),
    OutOfReach,
}

pub(crate) struct Truth<'a> {
    domain: &'a Domain,
    /// The caller's own, whose end is an error.
    outer: &'a Budget,
    budget: Budget,
    oracles: FxHashMap<Vec<Option<ParamValue>>, Oracle>,
}

impl<'a> Truth<'a> {
    pub(crate) fn new(domain: &'a Domain, budget: &'a Budget) -> Truth<'a> {
        Truth { domain, outer: budget, budget: budget.with_steps(ALL_STEPS), oracles: FxHashMap::default() }
    }

    /// Starts the count of all steps again.
    pub(crate) fn renew(&mut self) {
        self.budget = self.outer.with_steps(ALL_STEPS);
    }

    /// Asks the oracle for the params of `case`.
    pub(crate) fn ask<T>(&mut self, case: &Case, question: impl FnOnce(&mut Oracle) -> Inner<T>) -> Inner<T> {
        let overrides = self.domain.overrides(case);
        let budget = self.budget.with_steps(CASE_STEPS);
        let mut oracle = match self.oracles.remove(&overrides) {
            Some(oracle) => oracle,
            None => Oracle::new(&Instance::new(&self.domain.game.rules, &overrides, &budget)?, &budget),
        };
        if self.oracles.len() >= KEPT_ORACLES {
            self.oracles.clear();
        }
        oracle.set_budget(&budget);
        let answer = question(&mut oracle);
        self.oracles.insert(overrides, oracle);
        answer
    }

    pub(crate) fn of(&mut self, case: &Case) -> Inner<Known> {
        let Some(questions) = self.domain.questions(case) else { return Ok(Known::OutOfReach) };
        let outcomes = self.ask(case, |oracle| {
            let mut answer = |terms| oracle.start(terms).and_then(|sum| oracle.outcome(&sum));
            // The largest comes first, so that one table serves all.
            let mut outcomes = questions.iter().rev().map(&mut answer).collect::<Inner<Vec<_>>>()?;
            outcomes.reverse();
            Ok(outcomes)
        });
        self.outer.check()?;
        Ok(match outcomes {
            Ok(outcomes) => Known::Outcomes(outcomes),
            Err(Error::Stop(_)) => Known::OutOfReach,
            Err(fault) => Known::Illegal(fault),
        })
    }
}
