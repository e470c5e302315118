//! Which of a game's premises a formula needs.

use std::ops::ControlFlow;

use whowins_budget::Budget;
use whowins_rules::{Calculator, CmpOp, Cond, Error, Evaluator, Node, Num};

use crate::rule::{unless_faulty, within_steps};
use crate::{Prepared, Rule, Sample, Sampler, Subject, Written, inputs_of};

/// The steps for the very small starts, and for random ones, that try a rule without one premise.
const SMALLEST_STEPS: u64 = 300_000;
const RANDOM_STEPS: u64 = 700_000;
const MOST_MOVED_FROM: usize = 100;

pub(super) fn keeps(sample: &Sample, premise: &Written<Cond>, budget: &Budget) -> Result<bool, Error> {
    let mut calculator = Calculator::new(sample.instance.params(), budget);
    Ok(unless_faulty(calculator.at_values(sample.inputs.iter().cloned()).cond(&premise.tree))? == Some(true))
}

pub(super) fn is_right(rule: &Prepared, sample: &Sample, budget: &Budget) -> Result<bool, Error> {
    // A sample may have a score where the rule tells only its sign.
    let said = rule.at(&sample.instance, &sample.inputs, budget)?;
    let truth = &sample.verdict;
    Ok(said.is_some_and(|said| said.outcome == truth.outcome && (said.number.is_none() || said.number == truth.number)))
}

pub(super) fn is_on_params(premise: &Written<Cond>) -> bool {
    !Node::Cond(&premise.tree).uses_variables()
}

/// Those of `given` that no move from the first of `samples` breaks.
pub(super) fn lasting(
    given: &[Written<Cond>],
    samples: &[Sample],
    budget: &Budget,
) -> Result<Vec<Written<Cond>>, Error> {
    let mut lasting = given.to_vec();
    within_steps(RANDOM_STEPS, budget, |budget| {
        for Sample { instance, inputs, verdict } in samples.iter().take(MOST_MOVED_FROM) {
            let mut evaluator = Evaluator::new(instance, budget);
            let Some(start) = evaluator.try_start(inputs)? else { continue };
            let Some(position) = start.single() else { continue };
            if unless_faulty(evaluator.end(position))?.is_none_or(|end| end.is_some()) {
                continue;
            }
            let _ = unless_faulty(evaluator.each_move(position, |left| {
                if let Some(inputs) = inputs_of(instance, left, budget)? {
                    let option = Sample { instance: instance.clone(), inputs, verdict: verdict.clone() };
                    let kept =
                        lasting.iter().map(|premise| keeps(&option, premise, budget)).collect::<Result<Vec<_>, _>>()?;
                    lasting = lasting
                        .drain(..)
                        .zip(kept)
                        .filter(|(_, is_kept)| *is_kept)
                        .map(|(premise, _)| premise)
                        .collect();
                }
                Ok(ControlFlow::Continue(()))
            }))?;
        }
        Ok(())
    })?;
    Ok(lasting)
}

/// Whether it is the least value of a param. No negative param is ever tried, so nothing could show it to be needless.
fn is_floor(premise: &Written<Cond>) -> bool {
    matches!(premise.tree, Cond::Compare(CmpOp::Ge, Num::Param(_), Num::Const(_)))
}

/// `rule` without the premise at `place`, if it is right at some starts that break that, and wrong at none.
pub(super) fn without(subject: &Subject, rule: &Rule, place: usize, budget: &Budget) -> Result<Option<Rule>, Error> {
    let mut wider = rule.clone();
    let premise = wider.given.remove(place);
    if is_floor(&premise) {
        return Ok(None);
    }
    let prepared = Prepared::new(&wider);
    let mut sampler = Sampler::new(subject, &wider.given, place as u64, budget)?;
    let mut is_tried = false;
    for is_random in [false, true] {
        let samples =
            if is_random { sampler.random(RANDOM_STEPS, budget) } else { sampler.smallest(SMALLEST_STEPS, budget) };
        for sample in samples? {
            if !is_right(&prepared, &sample, budget)? {
                return Ok(None);
            }
            is_tried = is_tried || !keeps(&sample, &premise, budget)?;
        }
    }
    Ok(is_tried.then_some(wider))
}
