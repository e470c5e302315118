//! Answers the cases of one job, in order, on one thread.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whowins_budget::{Budget, Meter, Stop};
use whowins_engine::{Answers, Error, Fallible, Pass, Session, Shortcut};
use whowins_rules::format::Slot;
use whowins_rules::{self as rules, Calculator, Datum, Instance, Setup, Sum};
use whowins_words::words;

use super::input::Input;
use super::jobs::Job;
use super::output::Transcript;

/// Independent cases share a session until it has worked this many steps, so that a tiny one costs little.
const STEPS_OF_A_LIGHT_SESSION: u64 = 1_000_000;
/// The first so many sets of params get a session even where a conjecture is at hand, so that tables can refute it.
const CHECKED_PARAMS: usize = 200;

/// What all the jobs share.
pub(super) struct Task<'a> {
    setup: &'a Setup,
    pub(super) input: &'a Input<'a>,
    /// Whether each case has a start of its own.
    plays_each_case: bool,
    /// The inputs that are read as parts of a sum.
    parted: Vec<usize>,
    pass: Option<&'a Pass>,
    /// The case that one thread would answer last.
    last_case: Option<usize>,
    /// Whether every line of a `print one of` is wanted.
    lists_choices: bool,
}

/// A session, and the means to ask it.
struct Desk {
    answers: Arc<Mutex<Answers>>,
    /// Its questions go to `answers`.
    calculator: Calculator,
    meter: Meter,
    /// How many cases it has answered.
    cases: usize,
}

impl Desk {
    fn new(instance: &Instance, pass: Option<&Pass>, budget: &Budget) -> Desk {
        let session = pass.into_iter().fold(Session::new(instance, budget), Session::joining);
        let answers = Arc::new(Mutex::new(Answers::new(session, budget)));
        let calculator = Calculator::new(instance.params(), budget).asking(answers.clone());
        Desk { answers, calculator, meter: budget.meter(), cases: 0 }
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Task<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        input: &'a Input<'a>,
        pass: Option<&'a Pass>,
        last_case: Option<usize>,
        lists_choices: bool,
    ) -> Task<'a> {
        let format = &setup.game.format;
        let parts = format.fields().filter(|field| field.is_parts).flat_map(|field| field.slots());
        let parted = parts.filter_map(|slot| if let Slot::Input(index) = slot { Some(index) } else { None }).collect();
        Task { setup, input, plays_each_case: format.plays_each_case(), parted, pass, last_case, lists_choices }
    }

    /// Answers the cases of `job` that have no answer yet.
    pub(super) fn work(&self, job: &mut Job<'_>, budget: &Budget) -> Result<(), Error> {
        budget.check()?;
        self.take_shortcut(job, budget);
        let cases = &job.cases[job.transcript.len()..];
        let Some(&first) = cases.first() else { return Ok(()) };
        let overrides = &self.input.params[self.input.cases[first].params];
        let instance = Instance::new(&self.setup.game, overrides, budget).map_err(|cause| self.placed(cause, first))?;
        if instance.is_on_numbers() {
            cases.iter().try_for_each(|&case| self.input.require_natural(case))?;
        }
        // A budget of its own counts what a session has cost.
        let new_desk = || {
            Desk::new(
                &instance,
                self.pass,
                &if job.is_independent { budget.with_steps(u64::MAX) } else { budget.clone() },
            )
        };
        let mut desk = new_desk();
        if cases.len() > 1 && !job.is_independent {
            self.announce(cases, &mut desk.answers().session)?;
        }
        for &case in cases {
            if job.is_independent && desk.meter.budget().steps_spent() > STEPS_OF_A_LIGHT_SESSION {
                desk = new_desk();
            }
            let mut result = self.answer(case, &instance, &mut desk, &mut job.transcript);
            // What earlier cases left in a search may be all that stands in the way.
            let is_cluttered = desk.cases > 0 && !instance.plays_on_numbers();
            if is_cluttered && matches!(result, Err(rules::Error::Stop(Stop::Memory))) {
                desk = new_desk();
                result = self.answer(case, &instance, &mut desk, &mut job.transcript);
            }
            result.map_err(|cause| {
                let failure = desk.answers().session.failure(self.placed(cause, case));
                failure.reached(|| words!("see {}", "见{}", self.input.name(case)))
            })?;
            desk.cases += 1;
            let session = &mut desk.answers().session;
            job.basis = job.basis.max(session.basis());
            if self.last_case != Some(case) {
                session.report().map_err(|cause| session.failure(cause))?;
            }
        }
        Ok(())
    }

    /// Answers the cases of `job` by a law for all params, up to the first that it leaves open.
    fn take_shortcut(&self, job: &mut Job<'_>, budget: &Budget) -> Option<()> {
        let (game, cases) = (&*self.setup.game, &job.cases[job.transcript.len()..]);
        let params = self.input.cases[*cases.first()?].params;
        let shortcut = self.pass?.shortcut(&self.input.params[params], params >= CHECKED_PARAMS, budget)?;
        let (basis, mut meter) = (shortcut.basis(), budget.meter());
        let calculator = (!game.format.prints.is_empty()).then(|| Calculator::new(shortcut.params(), budget));
        let shortcut = Arc::new(Mutex::new(shortcut));
        let mut calculator = calculator.map(|calculator| calculator.asking(shortcut.clone()));
        for &case in cases {
            self.input.require_natural(case).ok()?;
            let (variables, number) = (self.input.variables(case), self.input.number(case));
            let mut law = shortcut.lock().unwrap_or_else(PoisonError::into_inner);
            let start = if self.plays_each_case {
                Some(self.with_terms(case, |terms| Shortcut::start(&mut law, terms))?)
            } else {
                None
            };
            job.transcript.begin_answer();
            if let Some(calculator) = &mut calculator {
                law.enter_case(number, start);
                drop(law);
                calculator.at_values(variables.iter().cloned());
                job.transcript.prints(game, calculator, self.lists_choices, &mut meter).ok()?;
            } else {
                job.transcript.say(game, law.starter(variables)?, law.value(&start?)?.outcome, number).ok()?;
            }
            job.transcript.end_answer().ok()?;
            job.basis = job.basis.max(basis);
        }
        Some(())
    }

    /// Checks all starts before any long work, so that one table is planned for them all.
    fn announce(&self, cases: &[usize], session: &mut Session) -> Fallible<()> {
        for &case in cases {
            if let Some(sum) = self.start(case, session).map_err(|cause| self.placed(cause, case))? {
                session.expect(&sum);
            }
        }
        Ok(())
    }

    /// The sum that a case starts from, if it is played.
    fn start(&self, case: usize, session: &mut Session) -> Fallible<Option<Sum>> {
        self.plays_each_case.then(|| self.with_terms(case, |terms| session.start(terms))).transpose()
    }

    /// Hands `start` the inputs of each term of a case's sum.
    fn with_terms<T>(&self, case: usize, start: impl FnOnce(&mut dyn Iterator<Item = Cow<'_, [Datum]>>) -> T) -> T {
        let inputs = &self.input.variables(case)[..self.setup.game.inputs.len()];
        let Some(parts) = self.parted.first().and_then(|&index| inputs[index].as_list()) else {
            return start(&mut std::iter::once(inputs.into()));
        };
        if inputs.len() == 1 {
            return start(&mut parts.chunks(1).map(Cow::from));
        }
        let term = |part: usize| {
            let own = |(index, input): (usize, &Datum)| match input.as_list() {
                Some(parts) if self.parted.contains(&index) => parts[part].clone(),
                _ => input.clone(),
            };
            inputs.iter().enumerate().map(own).collect()
        };
        start(&mut (0..parts.len()).map(term))
    }

    fn answer(&self, case: usize, instance: &Instance, desk: &mut Desk, transcript: &mut Transcript) -> Fallible<()> {
        let game = &*self.setup.game;
        let number = self.input.number(case);
        let start = self.start(case, &mut desk.answers().session)?;
        desk.calculator.at_values(self.input.variables(case).iter().cloned());
        transcript.begin_answer();
        match start {
            Some(start) if game.format.prints.is_empty() => {
                // A sum of no parts has no inputs to show the session, and `first` uses none of theirs.
                let starter = usize::from(!desk.calculator.num(&instance.rules().starter)?.is_zero());
                let outcome = desk.answers().session.outcome(&start)?;
                transcript.say(game, starter, outcome, number)?;
            }
            start => {
                desk.answers().enter_case(number, start);
                transcript.prints(game, &mut desk.calculator, self.lists_choices, &mut desk.meter)?;
            }
        }
        Ok(transcript.end_answer()?)
    }

    /// Adds the case to an input error.
    fn placed(&self, cause: rules::Error, case: usize) -> rules::Error {
        cause.map_input(|cause| {
            let place = words!(
                " ({}, on line {} of the input)",
                "（{}，输入的第 {} 行）",
                self.input.name(case),
                self.input.line(case)
            );
            cause.followed_by(place).within(&self.setup.game.source)
        })
    }
}
