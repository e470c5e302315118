//! The searches for a session's theorems. Each is made at most once, and goes on from where it stopped.

use std::time::Duration;

use whowins_budget::{Budget, Stop, Stopwatch};
use whowins_prove::{DEFAULT_TIME, Finding, Goal, Obstacle, Proved, Prover};
use whowins_rules::Instance;

use crate::Fallible;

#[derive(Default)]
struct Search {
    /// `None` before the search and after it.
    prover: Option<Box<Prover>>,
    result: Option<Result<Proved, Obstacle>>,
    /// How long it has run beside tables. Without a deadline it is given up at the default time.
    time: Duration,
}

/// The searches for a theorem about outcomes, and for one about Grundy values.
pub(super) struct Proofs {
    instance: Instance,
    has_grundy_values: bool,

    outcomes: Search,
    grundy: Search,
}

impl Proofs {
    pub(super) fn new(instance: &Instance) -> Proofs {
        let has_grundy_values = instance.has_grundy_values();
        Proofs { instance: instance.clone(), has_grundy_values, outcomes: Search::default(), grundy: Search::default() }
    }

    fn search(&mut self, goal: Goal) -> &mut Search {
        match goal {
            Goal::Outcome => &mut self.outcomes,
            Goal::Grundy => &mut self.grundy,
        }
    }

    fn results(&self) -> impl Iterator<Item = &Result<Proved, Obstacle>> {
        self.outcomes.result.iter().chain(&self.grundy.result)
    }

    fn prover(&mut self, goal: Goal, budget: &Budget) -> Box<Prover> {
        if !self.instance.is_on_numbers() {
            // The session asks its theorems only about positions.
            self.instance = self.instance.with_state_as_inputs();
        }
        self.search(goal).prover.take().unwrap_or_else(|| Box::new(Prover::new(&self.instance, goal, budget)))
    }

    /// A theorem that knows `goal`, if there is one by now.
    pub(super) fn theorem(&self, goal: Goal) -> Option<&Proved> {
        self.results().flatten().find(|theorem| goal == Goal::Outcome || theorem.knows() == Goal::Grundy)
    }

    /// Why there is no theorem, where a search has ended.
    pub(super) fn obstacle(&self) -> Option<&Obstacle> {
        self.results().find_map(|result| result.as_ref().err())
    }

    /// Whether a search for `goal` could still lead anywhere.
    pub(super) fn is_hopeful(&mut self, goal: Goal) -> bool {
        let is_meaningful = self.instance.plays_on_numbers() && (goal == Goal::Outcome || self.has_grundy_values);
        is_meaningful && self.theorem(goal).is_none() && self.search(goal).result.is_none()
    }

    /// Whether the search for `goal` is yet to begin.
    pub(super) fn is_untried(&mut self, goal: Goal) -> bool {
        self.is_hopeful(goal) && self.search(goal).prover.is_none()
    }

    /// The theorem for `goal`, searching on within `budget`. The end of that budget does not end the search.
    pub(super) fn prove(&mut self, goal: Goal, budget: &Budget) -> Result<Proved, Obstacle> {
        if let Some(theorem) = self.theorem(goal) {
            return Ok(theorem.asking(goal));
        }
        if let Some(result) = &self.search(goal).result {
            return result.clone();
        }
        let mut prover = self.prover(goal, budget);
        let result = prover.run(budget);
        if matches!(result, Err(Obstacle::Stop(_))) && budget.check().is_err() {
            self.search(goal).prover = Some(prover);
        } else {
            self.end(goal, result.clone(), budget);
        }
        result
    }

    /// Like [`Proofs::prove`], but a search that fails is kept for [`Proofs::find`], which needs what it has seen.
    pub(super) fn attempt(&mut self, goal: Goal, budget: &Budget) -> Result<Proved, Obstacle> {
        if let Some(theorem) = self.theorem(goal) {
            return Ok(theorem.asking(goal));
        }
        let mut prover = self.prover(goal, budget);
        let result = prover.run(budget);
        match &result {
            Ok(_) => self.end(goal, result.clone(), budget),
            Err(_) => self.search(goal).prover = Some(prover),
        }
        result
    }

    /// Uses one turn beside a table.
    pub(super) fn pursue(&mut self, goal: Goal, turn: &Budget) {
        let stopwatch = Stopwatch::start();
        let time_left = DEFAULT_TIME.saturating_sub(self.search(goal).time);
        let result = self.prove(goal, &turn.or_timeout(time_left));
        self.search(goal).time += stopwatch.elapsed();
        let is_past_default_time = matches!(result, Err(Obstacle::Stop(Stop::Time))) && turn.time_left().is_none();
        if is_past_default_time {
            self.end(goal, result, turn);
        }
    }

    /// The theorem for `goal`, or else the best that can be said instead. The search ends with this.
    pub(super) fn find(&mut self, goal: Goal, budget: &Budget) -> Fallible<Finding> {
        if let Some(theorem) = self.theorem(goal) {
            return Ok(Finding::Proved(theorem.asking(goal)));
        }
        let finding = self.prover(goal, budget).find(budget)?;
        self.search(goal).result = Some(match &finding {
            Finding::Proved(theorem) => Ok(theorem.clone()),
            Finding::Conjecture(conjecture) => Err(conjecture.unproved.reason.clone()),
            Finding::Unknown(unproved) => Err(unproved.reason.clone()),
        });
        Ok(finding)
    }

    fn end(&mut self, goal: Goal, result: Result<Proved, Obstacle>, budget: &Budget) {
        if let Err(obstacle) = &result {
            budget.note(|| format!("no theorem: {obstacle}"));
        }
        *self.search(goal) = Search { result: Some(result), ..Search::default() };
    }
}
