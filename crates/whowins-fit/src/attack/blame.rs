//! Turns a failed one-move test into a start at which the rule is wrong.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{Datum, Error, Evaluator, Instance};

use crate::moves::after_move;
use crate::rule::{unless_faulty, within_steps};
use crate::samples::Bench;
use crate::{Prepared, Rule, Sample, Subject, inputs_of, premises};

/// The steps for solving the start and its options.
const SOLVING_STEPS: u64 = 20_000_000;

/// Given that `rule` is wrong at `inputs` or one move on, the start at which it is, if solving them soon tells.
pub fn blame(subject: &Subject, rule: &Rule, instance: &Instance, inputs: &[Datum], budget: &Budget) -> Option<Sample> {
    let find = |budget: &Budget| culprit(subject, rule, instance, inputs, budget);
    within_steps(SOLVING_STEPS, budget, find).ok()??
}

pub(super) fn culprit(
    subject: &Subject,
    rule: &Rule,
    instance: &Instance,
    inputs: &[Datum],
    budget: &Budget,
) -> Result<Option<Sample>, Error> {
    let prepared = Prepared::new(rule);
    let mut bench = Bench::new(instance, &rule.given, &premises(subject), budget);
    let Some(start) = bench.space.start(inputs, budget)? else { return Ok(None) };
    let mut if_wrong = |inputs: Vec<Datum>| -> Result<Option<Sample>, Error> {
        let verdict = unless_faulty(bench.solve(&inputs, subject.quantity, budget))?.flatten();
        let claimed = prepared.at(instance, &inputs, budget)?;
        let verdict = verdict.filter(|verdict| claimed.as_ref() != Some(verdict));
        Ok(verdict.map(|verdict| Sample { instance: instance.clone(), inputs, verdict }))
    };
    let mut found = if_wrong(inputs.to_vec())?;
    let mut evaluator = Evaluator::new(instance, budget);
    for (index, (part, _)) in start.parts().enumerate() {
        if found.is_none() {
            unless_faulty(evaluator.each_move(part, |left| {
                let option = inputs_of(instance, &after_move(&start, index, left), budget)?;
                found = option.map(&mut if_wrong).transpose()?.flatten();
                Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            }))?;
        }
    }
    Ok(found)
}
