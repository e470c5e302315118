//! The one source of answers about an instance, for sums of any size.

pub(crate) mod moves;

use whowins_budget::Budget;
use whowins_rules::{Evaluator, Instance, Int, Outcome, Sum};
use whowins_table::{Solver, Wanted};

use crate::error::Inner;
use crate::{Error, Method};

/// The steps that an extra, such as plies, may cost once the outcome is known.
const EXTRA_STEPS: u64 = 20_000_000;

/// All that is known about a sum.
pub(crate) struct Analysis {
    pub(crate) outcome: Outcome,
    pub(crate) grundy: Option<Int>,
    pub(crate) plies: Option<u64>,
    pub(crate) method: Method,
    /// The moves that keep a win or a draw, best first: a part's index, and what replaces one copy of it.
    pub(crate) moves: Vec<(usize, Sum)>,
    pub(crate) more_moves: bool,
}

/// Answers questions about one instance, and keeps its work for later ones. It stays usable after an error.
pub(crate) struct Oracle {
    budget: Budget,
    evaluator: Evaluator,
    solver: Solver,
}

/// Turns the end of an attempt's own steps or memory into `None`.
fn attempt<T>(result: Inner<T>, budget: &Budget) -> Inner<Option<T>> {
    match result {
        Err(whowins_rules::Error::Stop(_)) => Ok(budget.check().map(|()| None)?),
        other => other.map(Some),
    }
}

impl Oracle {
    /// An oracle that spends `budget` on all its questions together.
    pub(crate) fn new(instance: &Instance, budget: &Budget) -> Oracle {
        Oracle {
            budget: budget.clone(),
            evaluator: Evaluator::new(instance, budget),
            solver: Solver::new(instance, budget),
        }
    }

    /// Spends `budget` from now on.
    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.evaluator.set_budget(budget);
    }

    /// The sum that several lists of inputs mean together.
    pub(crate) fn start(&mut self, terms: impl IntoIterator<Item = impl AsRef<[Int]>>) -> Inner<Sum> {
        let mut sum = Sum::default();
        for inputs in terms {
            sum.extend(&self.evaluator.start(inputs.as_ref())?);
        }
        Ok(sum)
    }

    /// The sum that `inputs` mean, or `None` where they are not legal.
    pub(crate) fn legal_start(&mut self, inputs: &[Int]) -> Inner<Option<Sum>> {
        self.evaluator.try_start(inputs)
    }

    /// The Grundy value of a sum of legal positions, where it has one.
    pub(crate) fn grundy(&mut self, sum: &Sum) -> Inner<Option<Int>> {
        Ok(self.solver.value(sum, Wanted::GRUNDY, &self.budget)?.grundy.map(Int::from))
    }

    /// Who wins a sum of legal positions.
    pub(crate) fn outcome(&mut self, sum: &Sum) -> Inner<Outcome> {
        Ok(self.solver.value(sum, Wanted::OUTCOME, &self.budget)?.outcome)
    }

    /// The outcome, up to `limit` good moves, and the Grundy value and the plies where they come cheaply.
    pub(crate) fn analyse(&mut self, sum: &Sum, limit: usize) -> Inner<Analysis> {
        let outcome = self.outcome(sum)?;
        let mut extra =
            |wanted| attempt(self.solver.value(sum, wanted, &self.budget.with_steps(EXTRA_STEPS)), &self.budget);
        let grundy = extra(Wanted::GRUNDY)?.and_then(|value| value.grundy).map(Int::from);
        let plies = extra(Wanted { plies: true, grundy: false })?.and_then(|value| value.plies);
        let (moves, more_moves) = self.table_moves(sum, outcome, plies.is_some(), limit)?;
        Ok(Analysis { outcome, grundy, plies, method: Method::Table, moves, more_moves })
    }

    /// The public form of an error of this oracle, with what was reached.
    pub(crate) fn failure(&self, cause: whowins_rules::Error) -> Error {
        Error::of(cause).reached(|| "no table reached the position, so the result is unknown".to_owned())
    }
}
