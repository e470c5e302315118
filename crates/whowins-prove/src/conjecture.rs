//! The best guess where there may be no proof: a table over the inputs, and a period or formulas that fit all of it.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Diagnostic, Instance, Outcome};
use whowins_verify::{Expression, Goal, Periodic, Verdict, Verifier};

use crate::input_table::Tabulator;
use crate::obstacle::{Attempt, Obstacle, bounded};
use crate::synthesis::{Evidence, Question, Vocabulary};
use crate::{Formulas, InputTable};

/// What the table behind a conjecture may cost.
pub(crate) const TABLE_STEPS: u64 = 40_000_000;
/// What the verifier may spend on looking for a mistake beyond the table.
const REFUTATION_STEPS: u64 = 20_000_000;
/// Fewer values than this make no conjecture.
const LEAST_EVIDENCE: usize = 64;

/// A pattern that fits a table.
pub(crate) struct Fit {
    pub formulas: Formulas,
    pub period: Option<Periodic>,
    pub table: InputTable,
}

/// A search for a conjecture, which has its best so far ready whenever it is stopped.
pub(crate) struct Conjecturer {
    instance: Instance,
    goal: Goal,
    tabulator: Tabulator,
    pub best: Option<Fit>,
    /// An error of the rules at some input.
    pub fault: Option<Diagnostic>,
}

impl Conjecturer {
    pub fn new(instance: &Instance, goal: Goal, budget: &Budget) -> Conjecturer {
        let tabulator = Tabulator::new(instance, goal, TABLE_STEPS, budget);
        Conjecturer { instance: instance.clone(), goal, tabulator, best: None, fault: None }
    }

    pub fn into_table(self) -> InputTable {
        self.tabulator.table
    }

    /// Enlarges the table and fits a pattern to it. Says whether there is no more to do.
    pub fn advance(&mut self, budget: &Budget) -> Result<bool, Stop> {
        if let Err(fault) = self.tabulator.grow(&budget.sparing_a_quarter(), |_| Ok(())) {
            self.fault = Some(fault);
            return Ok(true);
        }
        match self.refit(budget) {
            Err(Obstacle::Stop(stop)) => Err(stop),
            _ => Ok(self.tabulator.is_done()),
        }
    }

    fn refit(&mut self, budget: &Budget) -> Attempt<()> {
        let table = &self.tabulator.table;
        // The search may be stopped, so what was fitted to a smaller table is first kept or dropped.
        if let Some(best) = &mut self.best {
            let period = table.period();
            if period == best.period && fits(&best.formulas, table, budget)? {
                best.table = table.clone();
            } else {
                self.best = None;
            }
        }
        let wants_a_search = self.best.is_none() || self.tabulator.is_done();
        if wants_a_search && table.rows.len() >= LEAST_EVIDENCE {
            self.best = self.search(table, budget)?.or(self.best.take());
        }
        Ok(())
    }

    fn search(&self, table: &InputTable, budget: &Budget) -> Attempt<Option<Fit>> {
        let vocabulary = Vocabulary::new(&self.instance, self.instance.game().inputs.len(), None);
        let period = table.period();
        let formulas = match &period {
            Some(periodic) => Formulas::of_period(periodic, self.goal, vocabulary, budget)?,
            None => {
                Formulas::fit(self.goal, &vocabulary, &|question| Ok(Box::new(table.evidence(question))), 2, budget)?
            }
        };
        let says_something = period.is_some() || formulas.answers(self.goal);
        if !says_something || self.is_refuted(&formulas, budget)? {
            return Ok(None);
        }
        Ok(Some(Fit { formulas, period, table: table.clone() }))
    }

    /// Whether formulas that fit the table are known to fail beyond it. Only rules within the logic can show that.
    fn is_refuted(&self, formulas: &Formulas, budget: &Budget) -> Attempt<bool> {
        let instance = &self.instance;
        if !instance.rules().starts_at_inputs(instance.game().inputs.len()) {
            return Ok(false);
        }
        let goal = if instance.rules().has_splits() { Goal::Grundy } else { self.goal };
        let verdict = bounded(REFUTATION_STEPS, budget, |budget| {
            let mut verifier = match Verifier::new(instance, budget) {
                Err(whowins_verify::Error::Rules(_)) => return Ok(None),
                verifier => verifier?,
            };
            let guess = formulas.to_values(goal, instance.width(), verifier.model().numeration, budget)?;
            Ok(guess.map(|guess| verifier.induction(&guess, &[], budget)).transpose()?)
        })?;
        Ok(matches!(verdict, Some(Verdict::Violated(_))))
    }
}

/// Whether each of the formulas that there are is right throughout `table`.
fn fits(formulas: &Formulas, table: &InputTable, budget: &Budget) -> Attempt<bool> {
    let claims = [
        (Question::Is(Outcome::Lose), formulas.lose.clone().map(Expression::Cond)),
        (Question::Is(Outcome::Draw), formulas.draw.clone().map(Expression::Cond)),
        (Question::Grundy, formulas.grundy.clone().map(Expression::Num)),
    ];
    for (question, expression) in claims {
        if let Some(expression) = expression
            && table.evidence(question).mistakes(&expression, budget)?.is_some()
        {
            return Ok(false);
        }
    }
    Ok(true)
}
