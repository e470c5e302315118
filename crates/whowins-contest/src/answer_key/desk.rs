//! A session for one value of the params, and what a correct solution prints for a case by it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whowins_budget::{Budget, Stop};
use whowins_engine::{Answers, Basis, Fallible, Pass, Session};
use whowins_rules::{Calculator, Instance, Outcome, Overrides, Sum};

use crate::compare::Expected;
use crate::judge::output::Transcript;
use crate::space::{Case, Level, Space};

/// What is printed for one round of a case.
#[derive(Debug, PartialEq)]
pub(crate) enum Said {
    /// The word for this result of the player of that index.
    Word(u8, Outcome),
    Lines(Box<Expected>),
    Nothing,
}

/// The right answer to a case.
#[derive(Debug)]
pub(crate) struct Truth {
    /// For each outer round, what is said in each inner one.
    pub(crate) rounds: Vec<Vec<Said>>,
    /// That of its last start, if its starts are played.
    pub(crate) outcome: Option<Outcome>,
    /// Whether it rests on a conjecture.
    pub(crate) is_guess: bool,
}

impl Truth {
    pub(crate) fn bytes(&self) -> usize {
        let others = |lines: &Expected| {
            lines.choices().iter().flat_map(|own| &own.others).map(|line| 48 + line.len()).sum::<usize>()
        };
        let bytes = |said: &Said| {
            size_of::<Said>() + if let Said::Lines(lines) = said { 96 + lines.text().len() + others(lines) } else { 0 }
        };
        size_of::<Truth>() + self.rounds.iter().map(|round| 48 + round.iter().map(bytes).sum::<usize>()).sum::<usize>()
    }
}

pub(super) struct Desk {
    pub(super) overrides: Overrides,
    pub(super) guesses: bool,
    /// What its questions have cost.
    pub(super) steps: u64,
    instance: Instance,
    answers: Arc<Mutex<Answers>>,
}

impl Desk {
    /// `lasting` pays for what outlives a question.
    pub(super) fn new(
        space: &Space,
        overrides: Overrides,
        pass: &Pass,
        guesses: bool,
        lasting: &Budget,
    ) -> Fallible<Desk> {
        let instance = Instance::new(&space.setup.game, &overrides, lasting)?;
        let answers = Answers::new(Session::new(&instance, lasting).joining(pass), lasting);
        Ok(Desk { overrides, guesses, steps: 0, instance, answers: Arc::new(Mutex::new(answers)) })
    }

    pub(super) fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self, space: &Space, round: &Case) -> Fallible<Option<Sum>> {
        space.game().format.plays_each_case().then(|| self.answers().session.start(space.terms(round))).transpose()
    }

    /// What is printed for one round, which has that `number`, and the outcome of its start.
    fn say(&self, space: &Space, round: &Case, number: usize, budget: &Budget) -> Fallible<(Said, Option<Outcome>)> {
        let game = space.game();
        let start = self.start(space, round)?;
        let calculator = || {
            let mut calculator = Calculator::new(self.instance.params(), budget).asking(self.answers.clone());
            calculator.at_values(space.variables(&round.0, 0, |_| true));
            calculator
        };
        if let Some(start) = start.as_ref().filter(|_| game.format.prints.is_empty()) {
            let starter = match &self.instance.rules().starter {
                fixed if let Some(starter) = fixed.constant() => starter.clone(),
                starter => calculator().num(starter)?,
            };
            let outcome = self.answers().session.outcome(start)?;
            return Ok((Said::Word(u8::from(!starter.is_zero()), outcome), Some(outcome)));
        }
        self.answers().enter_case(number, start.clone());
        let mut transcript = Transcript::new(budget.reservation());
        transcript.prints(game, &mut calculator(), true, &mut budget.meter())?;
        transcript.end_answer()?;
        let mut lines = Expected::default();
        transcript.move_answer(0, &mut lines, &mut budget.reservation())?;
        let said = if transcript.answer(0).is_some() { Said::Lines(Box::new(lines)) } else { Said::Nothing };
        Ok((said, start.map(|start| self.answers().session.outcome(&start)).transpose()?))
    }

    /// The answer to `case`, whose first round has that `number`.
    pub(super) fn answer(&self, space: &Space, case: &Case, number: usize, budget: &Budget) -> Fallible<Truth> {
        let mut truth = Truth { rounds: Vec::new(), outcome: None, is_guess: false };
        let mut failure = None;
        let is_nested = space.game().format.inner_cases.is_some();
        // One table should serve all rounds.
        let mut announce = |round: &Case| {
            self.start(space, round).ok()?.inspect(|start| self.answers().session.expect(start)).map(drop)
        };
        if space.has_rounds() {
            space.each_round(Level::Outer, case, |outer| space.each_round(Level::Inner, outer, &mut announce));
        }
        let whole = space.each_round(Level::Outer, case, |outer| {
            let mut round = Vec::new();
            space.each_round(Level::Inner, outer, |inner| {
                let number = number + if is_nested { round.len() } else { truth.rounds.len() };
                let (said, outcome) =
                    self.say(space, inner, number, budget).map_err(|cause| failure = Some(cause)).ok()?;
                round.push(said);
                truth.outcome = outcome;
                Some(())
            })?;
            truth.rounds.push(round);
            Some(())
        });
        whole.ok_or(failure.unwrap_or(Stop::Steps.into()))?;
        Ok(Truth { is_guess: self.answers().session.basis() == Basis::Conjecture, ..truth })
    }
}
