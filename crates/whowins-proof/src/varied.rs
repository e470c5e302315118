//! One formula over the inputs and some params. It is proved for each value tried, which proves nothing for the rest.

use std::sync::Arc;

use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_rules::{Calculator, Diagnostic, Error, Game, Instance, Int, Node, Num, ParamValue, Set};

use crate::answers::{Formulas, Question};
use crate::failure::{Attempt, Failure};
use crate::finding::{DEFAULT_TIME, check_goal, part_of};
use crate::guess::find_theorem;
use crate::survey::Survey;
use crate::synthesis::{Candidate, Evidence, Example, Vocabulary};
use crate::values::Goal;
use crate::verify::Theorem;

/// The most combinations of values that one run tries.
pub const MAX_VARIATIONS: usize = 2000;
/// What the table may cost for a value that has no proof.
const SURVEY_STEPS: u64 = 2_000_000;

/// A formula over inputs and params, and for which of their values it holds.
#[derive(Clone, Debug, Default)]
pub struct Varied {
    /// `Num::Param` stands for each varied param.
    pub formulas: Formulas,
    /// The values for which the formulas are proved for all inputs.
    pub proved: Vec<Vec<Int>>,
    /// The values for which they only fit a table, with its bound on the inputs.
    pub checked: Vec<(Vec<Int>, u64)>,
    /// The values that the budget did not reach.
    pub unreached: Vec<Vec<Int>>,
}

/// The game under each combination of values; `varied` pairs a param's index with its values, over the params.
pub fn variations(
    game: &Arc<Game>,
    overrides: &[Option<ParamValue>],
    varied: &[(usize, Set)],
    budget: &Budget,
) -> Result<Vec<(Vec<Int>, Instance)>, Error> {
    let mut all = vec![(Vec::new(), overrides.to_vec())];
    for (param, values) in varied {
        let mut longer = Vec::new();
        for (chosen, overrides) in all {
            for value in Calculator::new(Instance::param_values(game, &overrides, budget)?.as_slice(), budget)
                .set(values)?
                .iter()
            {
                let mut overrides = overrides.clone();
                overrides[*param] = Some(ParamValue::Number(value.clone()));
                longer.push(([&chosen[..], &[value]].concat(), overrides));
                if longer.len() > MAX_VARIATIONS {
                    return Err(Diagnostic::new(format!("`--vary` may try up to {MAX_VARIATIONS} combinations"))
                        .hint("a few dozen values show a pattern")
                        .into());
                }
            }
        }
        all = longer;
    }
    if all.is_empty() {
        return Err(Diagnostic::new("`--vary` has no value to try")
            .hint("a range is written from low to high, like `m=1..30`")
            .into());
    }
    all.into_iter().map(|(chosen, overrides)| Ok((chosen, Instance::new(game, &overrides, budget)?))).collect()
}

enum Truth {
    Proved(Theorem),
    Tabled(Survey),
}

struct Case {
    chosen: Vec<i64>,
    params: Vec<ParamValue>,
    evidence: Box<dyn Evidence>,
}

/// The evidence of every variation together.
struct Across(Vec<Case>);

impl Case {
    fn tagged(&self, examples: Vec<Example>) -> impl Iterator<Item = Example> + '_ {
        examples
            .into_iter()
            .map(|Example { point, value }| Example { point: [point, self.chosen.clone()].concat(), value })
    }
}

impl Evidence for Across {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        let mut cases: Vec<&Case> = self.0.iter().collect();
        fastrand::Rng::with_seed(1).shuffle(&mut cases);
        cases.truncate(48);
        let each = (2 * count / cases.len().max(1)).max(8);
        cases
            .iter()
            .map(|case| Ok(case.tagged(case.evidence.examples(each, budget)?).collect()))
            .collect::<Attempt<Vec<Vec<_>>>>()
            .map(|all| all.concat())
    }

    fn mistakes(&self, candidate: &Candidate, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        let mut found = None::<Vec<Example>>;
        for case in &self.0 {
            let own = match candidate {
                Candidate::Cond(cond) => Candidate::Cond(cond.with_params(&case.params, budget)),
                Candidate::Num(num) => Candidate::Num(num.with_params(&case.params, budget)),
            };
            if let Some(mistakes) = case.evidence.mistakes(&own, budget)? {
                found.get_or_insert_default().extend(case.tagged(mistakes).take(12));
            }
            if found.as_ref().is_some_and(|found| found.len() >= 64) {
                break;
            }
        }
        Ok(found)
    }
}

/// Proves each of `variations`, whose values are those of `params`, and fits formulas to them all.
pub fn prove_varied(
    variations: &[(Vec<Int>, Instance)],
    params: &[usize],
    goal: Goal,
    budget: &Budget,
) -> Result<Varied, Error> {
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let mut varied = Varied::default();
    let mut known = Vec::new();
    let proving = part_of(budget, 0.7);
    for (index, (chosen, instance)) in variations.iter().enumerate() {
        check_goal(instance, goal)?;
        budget.progress("proving each value", index as u64, Some(variations.len() as u64));
        let words: Option<Vec<i64>> =
            chosen.iter().map(|value| value.to_i64().filter(|value| value.unsigned_abs() < 1 << 60)).collect();
        // Most values take milliseconds, so one may have several times its even share.
        let share = part_of(&proving, (4.0 / (variations.len() - index) as f64).min(0.5));
        let proved =
            find_theorem(instance, goal, &share).and_then(|theorem| theorem.inputs(&share).map(drop).map(|()| theorem));
        let truth = match proved {
            Ok(theorem) => Truth::Proved(theorem),
            Err(_) => Truth::Tabled(Survey::new(instance, goal, &proving.with_steps(SURVEY_STEPS))?),
        };
        match (&truth, &words) {
            (Truth::Proved(_), Some(_)) => varied.proved.push(chosen.clone()),
            (Truth::Tabled(survey), Some(_)) if let Some(checked) = survey.checked() => {
                varied.checked.push((chosen.clone(), checked))
            }
            _ => {
                varied.unreached.push(chosen.clone());
                continue;
            }
        }
        known.extend(words.map(|words| (words, instance, truth)));
    }
    let Some((_, first, _)) = known.first() else { return Ok(varied) };
    let mut vocabulary =
        Vocabulary::new(first, first.game().inputs.len(), varied.checked.is_empty().then_some(Numeration::Base(2)));
    // The first variation's own numbers say nothing about the others.
    let written = Vec::from_iter(first.game().rules.nodes().flat_map(Node::constants).filter_map(Int::to_i64));
    vocabulary.moduli.retain(|modulus| *modulus <= 4 || written.contains(modulus) || written.contains(&(modulus - 1)));
    vocabulary.params = params.iter().map(|&param| Num::Param(param)).collect();
    let evidence = |question: Question| -> Attempt<Box<dyn Evidence>> {
        let case = |(chosen, instance, truth): &(Vec<i64>, &Instance, Truth)| {
            let evidence = match truth {
                Truth::Proved(theorem) => theorem.inputs(budget)?.evidence(question, budget)?,
                Truth::Tabled(survey) => Box::new(survey.evidence(question)),
            };
            Ok::<_, Failure>(Case { chosen: chosen.clone(), params: instance.params().to_vec(), evidence })
        };
        Ok(Box::new(Across(known.iter().map(case).collect::<Attempt<_>>()?)))
    };
    varied.formulas = Formulas::fit(goal, &vocabulary, &evidence, 8, budget).unwrap_or_default();
    Ok(varied)
}
