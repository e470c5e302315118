//! Judges a formula that a user claims.

use whowins_budget::Budget;
use whowins_fit::{self as fit, Attacked, Counterexample, Evidence, Fitted, Formula, Rule, Sample, Subject};
use whowins_rules::{Datum, Error, Instance};

use super::induction::try_lengths;
use super::search::{proved, standing};
use super::{RuleFinding, parts};
use crate::DEFAULT_TIME;
use crate::obstacle::Obstacle;

/// Judges `formula` at the starts that keep the game's promises. A spent budget is no error.
pub fn judge_formula(subject: &Subject, formula: Formula, budget: &Budget) -> Result<RuleFinding, Error> {
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let rule = Rule { formula, given: fit::premises(subject) };
    let refuted = |known: Sample| RuleFinding::Refuted(least(subject, &rule, known, budget));
    let inconsistent = |instance: &Instance, inputs: Vec<Datum>| {
        let shorter =
            length(&inputs).checked_sub(1).and_then(|shorter| try_lengths(instance, &rule, shorter, budget).err());
        let inputs = shorter.unwrap_or(inputs);
        fit::blame(subject, &rule, instance, &inputs, budget).map_or(RuleFinding::Inconsistent(inputs), refuted)
    };
    let evidence = match fit::attack(subject, &rule, &budget.sparing_a_quarter()) {
        Ok(Attacked::Survived(evidence)) => evidence,
        Ok(Attacked::Wrong(samples)) => {
            return Ok(samples.into_iter().next().map_or(unknown(Obstacle::Inconsistent), refuted));
        }
        Ok(Attacked::Inconsistent(instance, inputs)) => return Ok(inconsistent(&instance, inputs)),
        Err(Error::Stop(stop)) => return Ok(unknown(Obstacle::Stop(stop))),
        Err(error) => return Err(error),
    };
    if let Some((known, proof)) = parts::find(subject, budget)
        && let Some(rule) = parts::restated(&subject.instance, &known, &rule, budget)
    {
        return Ok(proved((rule, proof), evidence));
    }
    let fitted = Fitted { rule: rule.clone(), evidence };
    Ok(standing(subject, fitted, budget).unwrap_or_else(|inputs| inconsistent(&subject.instance, inputs)))
}

/// The length of the only input; 0 where there are others.
fn length(inputs: &[Datum]) -> usize {
    if inputs.len() == 1 { fit::total_length(inputs) } else { 0 }
}

/// The least start that refutes `rule`. Solving cannot exhaust the shorter lists, so the verifier is asked about them.
fn least(subject: &Subject, rule: &Rule, known: Sample, budget: &Budget) -> Counterexample {
    let found = fit::least_counterexample(subject, rule, known, budget);
    let Some(shorter) = length(&found.sample.inputs).checked_sub(1).filter(|_| !found.is_least) else { return found };
    match try_lengths(&subject.instance, rule, shorter, budget) {
        Ok(is_shortest) => Counterexample { is_least: is_shortest && found.leads_its_length, ..found },
        Err(inputs) => match fit::blame(subject, rule, &subject.instance, &inputs, budget) {
            Some(sample) if length(&sample.inputs) <= shorter => least(subject, rule, sample, budget),
            _ => found,
        },
    }
}

fn unknown(reason: Obstacle) -> RuleFinding {
    RuleFinding::Unknown { evidence: Evidence::default(), reason }
}
