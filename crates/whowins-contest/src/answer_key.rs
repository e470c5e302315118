//! The right answers to cases, as far as a bounded effort reaches.

use rustc_hash::FxHashMap;
use whowins_budget::Budget;
use whowins_rules::{Error, Instance, Outcome, ParamValue};

use crate::domain::{Case, Domain};
use whowins_engine::{Entry, Fallible, Pass, Session};

/// The effort for one case and for all of them. Steps, unlike seconds, make every run the same.
const CASE_STEPS: u64 = 150_000_000;
const ALL_STEPS: u64 = 3_000_000_000;
/// How many values of the params keep their tables.
const KEPT_SESSIONS: usize = 8;

pub(crate) enum Answer {
    /// One for each of the case's questions.
    Outcomes(Vec<Outcome>),
    /// The start is not legal or the rules fail, so there is no right answer.
    Illegal(Error),
    OutOfReach,
}

pub(crate) struct AnswerKey<'a> {
    domain: &'a Domain,
    /// The caller's own, whose end is an error.
    outer: &'a Budget,
    budget: Budget,
    sessions: FxHashMap<Vec<Option<ParamValue>>, Session>,
    /// What the sessions share, where the cases give params.
    pass: Option<Pass>,
}

impl<'a> AnswerKey<'a> {
    pub(crate) fn new(domain: &'a Domain, budget: &'a Budget) -> AnswerKey<'a> {
        AnswerKey {
            domain,
            outer: budget,
            budget: budget.with_steps(ALL_STEPS),
            sessions: FxHashMap::default(),
            pass: None,
        }
    }

    /// Starts the count of all steps again.
    pub(crate) fn renew(&mut self) {
        self.budget = self.outer.with_steps(ALL_STEPS);
    }

    /// A new session. One law may serve those for all params.
    fn session(&mut self, instance: &Instance, budget: &Budget) -> Session {
        let (session, format) = (Session::new(instance, budget), &instance.game().format);
        if format.read_params().next().is_none() {
            return session;
        }
        let entry = || Entry {
            instance: instance.clone(),
            overrides: self.domain.setup.overrides.clone(),
            param_sets: KEPT_SESSIONS,
            cases: KEPT_SESSIONS,
            has_sums: format.reads_parts(),
            asks_grundy: false,
            asks_moves: false,
            allows_conjecture: false,
        };
        session.joining(self.pass.get_or_insert_with(|| entry().lawful_pass(budget)))
    }

    /// Asks the session for the params of `case`.
    pub(crate) fn ask<T>(&mut self, case: &Case, question: impl FnOnce(&mut Session) -> Fallible<T>) -> Fallible<T> {
        let overrides = self.domain.overrides(case);
        let budget = self.budget.with_steps(CASE_STEPS);
        let mut session = match self.sessions.remove(&overrides) {
            Some(session) => session,
            None => self.session(&Instance::new(&self.domain.setup.game, &overrides, &budget)?, &budget),
        };
        if self.sessions.len() >= KEPT_SESSIONS {
            self.sessions.clear();
        }
        session.set_budget(&budget);
        let answer = question(&mut session);
        self.sessions.insert(overrides, session);
        answer
    }

    pub(crate) fn of(&mut self, case: &Case) -> Fallible<Answer> {
        let Some(questions) = self.domain.questions(case) else {
            self.domain.check_budget()?;
            return Ok(Answer::OutOfReach);
        };
        let outcomes = self.ask(case, |session| {
            let mut answer = |terms| session.start(terms).and_then(|sum| session.outcome(&sum));
            // The largest comes first, so that one table serves all.
            let mut outcomes = questions.iter().rev().map(&mut answer).collect::<Fallible<Vec<_>>>()?;
            outcomes.reverse();
            Ok(outcomes)
        });
        self.outer.check()?;
        Ok(match outcomes {
            Ok(outcomes) => Answer::Outcomes(outcomes),
            Err(Error::Stop(_)) => Answer::OutOfReach,
            Err(fault) => Answer::Illegal(fault),
        })
    }
}
