//! The right answers to cases, as far as a bounded effort reaches: exactly where that is cheap, and else by a conjecture.
//! The effort is counted in steps, so that every run is the same.

mod desk;
mod reach;

use std::rc::Rc;

use whowins_budget::{Budget, Stop};
use whowins_engine::{Basis, Entry, Fallible, Findings, Session};
use whowins_prove::{Goal, Proved};
use whowins_rules::{Error, Question, Sum};

use crate::judge::asks;
use crate::space::{Case, Digest, Space};
use desk::Desk;
pub(crate) use desk::{Said, Truth};
use reach::Reach;

/// What a case may cost before a law or a rule has been sought, and beside a conjecture. Each member adds to that.
const FIRST_STEPS: u64 = 20_000_000;
const STEPS_BESIDE_GUESS: u64 = 2_000_000;
const STEPS_A_MEMBER: u64 = 400;
/// What a guess may cost, and a question that only steers the search for cases.
const GUESS_STEPS: u64 = 50_000_000;
const STEERING_STEPS: u64 = 1_000_000;
/// What the searches for a theorem and for a law get at once, and once a case is out of reach.
const BRIEF_SEARCH: u64 = 60_000_000;
const LONG_SEARCH: u64 = 300_000_000;
/// What fitting a rule over lists gets, and proving it.
const FITTING_STEPS: u64 = 640_000_000;
const PROVING_STEPS: u64 = 200_000_000;
/// How many values of the params keep their tables, and the bytes that the idle ones may hold.
const KEPT_DESKS: usize = 8;
const IDLE_BYTES: u64 = 64 << 20;
/// Cases that play on lists of their own share a session until it has worked this many steps.
const STEPS_OF_A_LIGHT_DESK: u64 = 2_000_000;

pub(crate) enum Answer {
    Known(Rc<Truth>),
    /// The start is not legal or the rules fail, so there is no right answer.
    Illegal(Error),
    OutOfReach,
}

pub(crate) struct AnswerKey<'a> {
    space: &'a Space,
    /// The caller's own, whose end is an error.
    budget: &'a Budget,
    findings: Findings,
    /// The latest is last.
    desks: Vec<Desk>,
    reach: Reach,
    allows_guess: bool,
    has_searched: bool,
    /// Whether a conjecture was used and then contradicted.
    is_refuted: bool,
    /// The steps that went into searches, and into cases that got no answer.
    pub(crate) overhead: u64,
    memory_at_start: u64,
}

impl<'a> AnswerKey<'a> {
    /// `fund` is about what may be spent on cases that prove to be out of reach. The dearest case gets half of it.
    pub(crate) fn new(space: &'a Space, allows_guess: bool, fund: u64, budget: &'a Budget) -> AnswerKey<'a> {
        let format = &space.game().format;
        let entry = Entry {
            instance: space.instance.clone(),
            overrides: space.setup.overrides.clone(),
            param_sets: if format.read_params().next().is_some() { KEPT_DESKS } else { 1 },
            cases: 1000,
            has_sums: format.reads_parts(),
            asks_grundy: asks(format, Question::Grundy),
            asks_moves: asks(format, Question::Best),
            allows_conjecture: false,
        };
        AnswerKey {
            space,
            budget,
            findings: Findings::new(entry, budget),
            desks: Vec::new(),
            reach: Reach::new(fund),
            allows_guess,
            has_searched: false,
            is_refuted: false,
            overhead: 0,
            memory_at_start: budget.memory_left(),
        }
    }

    pub(crate) fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Whether a conjecture would answer more, were it allowed.
    pub(crate) fn has_conjecture(&self) -> bool {
        !self.is_refuted && self.findings.guessing().is_some()
    }

    /// Whether the guesses so far must be withdrawn.
    pub(crate) fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    fn guesses(&self) -> bool {
        self.allows_guess && self.has_conjecture()
    }

    /// What a theorem must be about to answer the cases.
    pub(crate) fn goal(&self) -> Goal {
        let (format, instance) = (&self.space.game().format, &self.space.instance);
        let needs_values = format.reads_parts() || !instance.rules().starts_single() || asks(format, Question::Grundy);
        if needs_values && instance.has_grundy_values() { Goal::Grundy } else { Goal::Outcome }
    }

    /// Does `work` at the desk for the params of `case`, within `steps`.
    fn at_desk<T>(
        &mut self,
        case: &Case,
        guesses: bool,
        steps: u64,
        work: impl FnOnce(&Desk, &Budget) -> Fallible<T>,
    ) -> Fallible<T> {
        let overrides = self.space.overrides(case);
        let known = self.desks.iter().rposition(|desk| desk.guesses == guesses && desk.overrides == overrides);
        let mut desk = match known {
            Some(index) => self.desks.remove(index),
            None => {
                let is_heavy = self.memory_at_start.saturating_sub(self.budget.memory_left()) > IDLE_BYTES;
                self.desks.retain(|desk| !is_heavy || desk.overrides == overrides);
                self.desks.drain(..self.desks.len().saturating_sub(KEPT_DESKS - 1));
                let pass = self.findings.guessing().filter(|_| guesses).unwrap_or(self.findings.exact());
                self.budget.spend(2000)?;
                Desk::new(self.space, overrides, pass, guesses, self.budget)?
            }
        };
        let budget = self.budget.with_steps(steps);
        desk.answers().session.set_budget(&budget);
        let result = work(&desk, &budget);
        desk.steps += budget.steps_spent();
        // What one list leaves in a search is of little use to the next.
        let is_cluttered = !self.space.game().has_numeric_state() && desk.steps > STEPS_OF_A_LIGHT_DESK;
        let is_full = matches!(result, Err(Error::Stop(Stop::Memory))) && !self.space.instance.plays_on_numbers();
        self.desks.extend((!is_cluttered && !is_full).then_some(desk));
        self.is_refuted |= guesses && self.findings.guessing().is_none();
        self.budget.check()?;
        self.space.check_budget()?;
        result
    }

    /// The answer within `steps`, and what was spent.
    fn attempt(&mut self, case: &Case, number: usize, guesses: bool, steps: u64) -> Fallible<(Answer, u64)> {
        let (space, mut spent) = (self.space, 0);
        let result = self.at_desk(case, guesses, steps, |desk, budget| {
            let truth = desk.answer(space, case, number, budget);
            spent = budget.steps_spent();
            truth
        });
        self.budget.check()?;
        let charged = match result {
            Ok(truth) => return Ok((Answer::Known(Rc::new(truth)), spent)),
            Err(Error::Input(fault)) if !fault.is_about_size() => return Ok((Answer::Illegal(fault.into()), spent)),
            // Running out of memory takes time that no step has counted.
            Err(Error::Stop(Stop::Memory)) => spent.max(steps / 4),
            Err(_) => spent,
        };
        self.overhead += spent;
        Ok((Answer::OutOfReach, charged))
    }

    /// The answer to `case`, as the first of its input.
    pub(crate) fn of(&mut self, case: &Case, digest: &Digest) -> Fallible<Answer> {
        let for_members = STEPS_A_MEMBER * digest.size.bulk as u64;
        while !self.reach.is_beyond(digest) {
            let steps = match self.has_searched {
                false => FIRST_STEPS,
                true if self.has_conjecture() => STEPS_BESIDE_GUESS * if self.allows_guess { 1 } else { 16 },
                true => self.reach.allowance(),
            };
            match self.attempt(case, 1, false, steps + for_members)? {
                (Answer::OutOfReach, _) if !self.has_searched => self.search(case)?,
                (Answer::OutOfReach, spent) => {
                    self.reach.note_miss(digest, spent);
                    break;
                }
                (answer, spent) => {
                    self.reach.note_answer(spent);
                    return Ok(answer);
                }
            }
        }
        if !self.guesses() {
            return Ok(Answer::OutOfReach);
        }
        Ok(self.attempt(case, 1, true, GUESS_STEPS + 5 * for_members)?.0)
    }

    /// The answer to a case that had one, where it has another `number`.
    pub(crate) fn renumbered(&mut self, case: &Case, number: usize, is_guess: bool) -> Fallible<Option<Rc<Truth>>> {
        let (answer, _) = self.attempt(case, number, is_guess, self.reach.fund)?;
        Ok(if let Answer::Known(truth) = answer { Some(truth) } else { None })
    }

    /// The exact answer to a case that was `guessed`, at a great effort. Where they differ, no more guesses are made.
    pub(crate) fn confirm(&mut self, case: &Case, guessed: &Truth) -> Fallible<Option<Rc<Truth>>> {
        let truth = self.renumbered(case, 1, false)?;
        self.is_refuted |= truth.as_ref().is_some_and(|truth| truth.rounds != guessed.rounds);
        Ok(truth)
    }

    /// A cheap question about the start of `case`, to steer by. The answer may rest on a conjecture.
    pub(crate) fn ask<T>(
        &mut self,
        case: &Case,
        question: impl FnOnce(&mut Session, &Sum) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        let digest = self.space.digest(case);
        let is_beyond = self.reach.is_beyond(&digest);
        if is_beyond && !self.guesses() {
            return Ok(None);
        }
        let steps = STEERING_STEPS + 5 * STEPS_A_MEMBER * digest.size.bulk as u64;
        self.ask_within(case, self.guesses(), steps, question)
    }

    pub(crate) fn ask_within<T>(
        &mut self,
        case: &Case,
        guesses: bool,
        steps: u64,
        question: impl FnOnce(&mut Session, &Sum) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        let space = self.space;
        let answer = self.at_desk(case, guesses, steps, |desk, _| {
            let session = &mut desk.answers().session;
            let start = session.start(space.terms(case))?;
            question(session, &start)
        });
        self.budget.check()?;
        Ok(answer.ok())
    }

    /// The theorem under the params of `case`, if one is found within `steps`.
    pub(crate) fn theorem(&mut self, case: &Case, steps: u64) -> Fallible<Option<Proved>> {
        if !self.space.instance.plays_on_numbers() {
            return Ok(None);
        }
        let (goal, mut spent) = (self.goal(), 0);
        let theorem = self.at_desk(case, false, steps, |desk, budget| {
            let theorem = desk.answers().session.theorem(goal, budget).ok();
            spent = budget.steps_spent();
            Ok(theorem)
        });
        self.overhead += spent;
        self.budget.check()?;
        Ok(theorem.ok().flatten())
    }

    /// Seeks a theorem, where all cases have the params of `case`, and else a law. Says whether there is either.
    fn seek_on_numbers(&mut self, case: &Case, steps: u64) -> Fallible<bool> {
        let has_law = |key: &Self| key.findings.authority().is_some_and(|own| own.basis() == Basis::Theorem);
        let reads_params = self.space.game().format.read_params().next().is_some();
        let format = &self.space.game().format;
        // A theorem about single positions says nothing of misère sums.
        let would_do = !reads_params && (!format.reads_parts() || self.goal() == Goal::Grundy);
        if has_law(self) || (would_do && self.theorem(case, steps)?.is_some()) {
            return Ok(true);
        }
        let budget = self.budget.with_steps(steps);
        self.findings.seek_law(&budget);
        self.overhead += budget.steps_spent();
        self.budget.check()?;
        Ok(has_law(self))
    }

    /// A short search for what cases can be drawn from, even where tables answer them all.
    pub(crate) fn study(&mut self, case: &Case) -> Fallible<()> {
        if self.has_searched { Ok(()) } else { self.seek_on_numbers(case, BRIEF_SEARCH).map(drop) }
    }

    /// The one long search, for anything that answers more than tables do.
    fn search(&mut self, case: &Case) -> Fallible<()> {
        self.has_searched = true;
        if self.seek_on_numbers(case, BRIEF_SEARCH)? || self.seek_on_numbers(case, LONG_SEARCH)? {
            return Ok(());
        }
        self.findings.adopt_conjectures();
        let budget = self.budget.with_steps(FITTING_STEPS + PROVING_STEPS);
        self.findings.seek_rule(FITTING_STEPS, &budget)?;
        self.overhead += budget.steps_spent();
        if self.findings.rule().is_some() {
            self.desks.clear();
        }
        Ok(self.budget.check()?)
    }
}
