//! One formula over the inputs and some params. It is proved for each value tried, which proves nothing for the rest.
//!
//! The values take turns at their proofs, so a hard one holds up no other. One formula is then fitted to them all.

use whowins_budget::{Budget, Schedule, Stop};
use whowins_logic::Numeration;
use whowins_rules::{
    Calculator, Diagnostic, Error, Instance, Int, Node, Num, Overrides, ParamValue, Set, Setting, Setup,
};
use whowins_verify::{Expression, Goal, Periodic};
use whowins_words::{Words, words};

use crate::finding::{DEFAULT_TIME, check_goal};
use crate::input_table::Tabulator;
use crate::obstacle::{Attempt, Obstacle};
use crate::synthesis::{Evidence, Example, Question, Vocabulary, proved_evidence};
use crate::{Formulas, InputTable, Proved, find_theorem};

/// The most combinations of values that one run tries.
const MAX_VARIATIONS: usize = 2000;
/// The first turn of each value. Most proofs take less.
const FIRST_TURN: u64 = 10_000_000;
/// What the table may cost for a value that has no proof.
const TABLE_STEPS: u64 = 2_000_000;
/// How many values give examples to fit a formula to. It is then held against all.
const EXAMPLE_VALUES: usize = 48;

/// The game under one combination of values.
#[derive(Clone, Debug)]
pub struct Variation {
    /// The value of each varied param.
    pub values: Vec<Int>,
    /// The game.
    pub instance: Instance,
}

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
    /// What is known of each variation by itself.
    pub each: Vec<(Variation, Knowledge)>,
    /// The budget that ended the search for formulas, if one did.
    pub cut_short: Option<Stop>,
}

/// The game under each combination of values; `varied` pairs a param's index with its values, over the params.
pub fn variations(setup: &Setup, varied: &[(usize, Set)], budget: &Budget) -> Result<Vec<Variation>, Error> {
    let refusal = |message: Words, hint: Words| Diagnostic::new(message).hint(hint).about(Setting::Vary).into();
    let mut combinations: Vec<(Vec<Int>, Overrides)> = vec![(Vec::new(), setup.overrides.clone())];
    for (param, choices) in varied {
        let mut longer = Vec::new();
        for (values, overrides) in combinations {
            let params = Instance::param_values(&setup.game, &overrides, budget)?;
            for value in Calculator::new(&params, budget).set(choices)?.iter() {
                if longer.len() == MAX_VARIATIONS {
                    let message = words!(
                        "up to {MAX_VARIATIONS} combinations of values can be tried",
                        "最多可以尝试 {MAX_VARIATIONS} 组取值"
                    );
                    return Err(refusal(
                        message,
                        words!("a few dozen values show a pattern", "几十个值就足以看出规律"),
                    ));
                }
                let mut overrides = overrides.clone();
                overrides[*param] = Some(ParamValue::Number(value.clone()));
                longer.push(([&values[..], &[value]].concat(), overrides));
            }
        }
        combinations = longer;
    }
    if combinations.is_empty() {
        return Err(refusal(
            words!("there is no value to try", "没有可以尝试的值"),
            words!("a range is written from low to high, like `m=1..30`", "范围要从小写到大，如 `m=1..30`"),
        ));
    }
    let bind = |(values, overrides): (_, Overrides)| {
        Ok(Variation { values, instance: Instance::new(&setup.game, &overrides, budget)? })
    };
    combinations.into_iter().map(bind).collect()
}

/// What is known about one variation.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Knowledge {
    Nothing,
    Table(InputTable),
    Theorem(Proved),
}

impl Knowledge {
    /// The period that a table shows, and its formulas. They may be false.
    pub fn guess(&self, instance: &Instance, goal: Goal, budget: &Budget) -> Option<(Periodic, Formulas)> {
        let Knowledge::Table(table) = self else { return None };
        let periodic = table.period()?;
        let vocabulary = Vocabulary::new(instance, instance.game().inputs.len(), None);
        let formulas = Formulas::of_period(&periodic, goal, vocabulary, budget).unwrap_or_default();
        Some((periodic, formulas))
    }
}

impl Variation {
    /// Its values as an example holds them, if they are small enough to calculate with.
    fn words(&self) -> Option<Vec<i64>> {
        self.values.iter().map(|value| value.to_i64().filter(|value| value.unsigned_abs() < 1 << 60)).collect()
    }

    /// A theorem that formulas over the inputs can be held against.
    fn prove(&self, goal: Goal, budget: &Budget) -> Attempt<Proved> {
        let theorem = find_theorem(&self.instance, goal, budget)?;
        theorem.inputs(budget)?;
        Ok(theorem)
    }
}

/// Proves as many of `variations` as `budget` allows, and makes small tables for the others.
pub fn prove_each(variations: &[Variation], goal: Goal, budget: &Budget) -> Result<Vec<(Variation, Knowledge)>, Error> {
    let mut known = vec![Knowledge::Nothing; variations.len()];
    let mut schedule = Schedule::new((0..variations.len()).filter(|&index| variations[index].words().is_some()));
    let mut done = 0;
    while let Ok(Some(turn)) = schedule.next_turn(budget, |_, account| account.tripling(FIRST_TURN)) {
        budget.progress("proving each value", done, Some(variations.len() as u64));
        let index = turn.task;
        let found = variations[index].prove(goal, &turn.budget);
        if matches!(found, Err(Obstacle::Stop(Stop::Steps))) {
            schedule.pass(turn);
        } else {
            done += 1;
        }
        if let Ok(theorem) = found {
            known[index] = Knowledge::Theorem(theorem);
        } else if matches!(known[index], Knowledge::Nothing) {
            let mut tabulator = Tabulator::new(&variations[index].instance, goal, TABLE_STEPS, budget);
            tabulator.grow(budget, |_| Ok(()))?;
            known[index] = Knowledge::Table(tabulator.table);
        }
    }
    Ok(variations.iter().cloned().zip(known).collect())
}

/// Proves each of `variations`, whose values are those of `params`, and fits formulas to them all.
pub fn prove_varied(variations: &[Variation], params: &[usize], goal: Goal, budget: &Budget) -> Result<Varied, Error> {
    for variation in variations {
        check_goal(&variation.instance, goal)?;
    }
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let each = prove_each(variations, goal, &budget.sparing_a_quarter())?;

    let mut varied = Varied { each: each.clone(), ..Varied::default() };
    let mut reached = Vec::new();
    for (variation, known) in &each {
        let values = variation.values.clone();
        match known {
            Knowledge::Theorem(_) => varied.proved.push(values),
            Knowledge::Table(table) if let Some(checked) = table.checked() => varied.checked.push((values, checked)),
            _ => {
                varied.unreached.push(values);
                continue;
            }
        }
        reached.push((variation, known));
    }
    let Some((first, _)) = reached.first() else { return Ok(varied) };

    // Tables can check any formula, and theorems only one that their numeration can read.
    let numeration = varied.checked.is_empty().then_some(Numeration::Base(2));
    let vocabulary = vocabulary(&first.instance, params, numeration);
    let evidence = |question| -> Attempt<Box<dyn Evidence>> {
        let cases = reached.iter().map(|(variation, known)| Case::new(variation, known, question, budget));
        Ok(Box::new(AllCases(cases.collect::<Attempt<_>>()?)))
    };
    match Formulas::fit(goal, &vocabulary, &evidence, 8, budget) {
        Ok(formulas) => varied.formulas = formulas,
        Err(Obstacle::Stop(stop)) => varied.cut_short = Some(stop),
        Err(_) => {}
    }
    Ok(varied)
}

fn vocabulary(first: &Instance, params: &[usize], numeration: Option<Numeration>) -> Vocabulary {
    let mut vocabulary = Vocabulary::new(first, first.game().inputs.len(), numeration);
    // The first variation's own numbers say nothing about the others.
    let written: Vec<i64> = first.game().rules.nodes().flat_map(Node::constants).filter_map(Int::to_i64).collect();
    vocabulary.moduli.retain(|modulus| *modulus <= 4 || written.contains(modulus) || written.contains(&(modulus - 1)));
    vocabulary.params = params.iter().map(|&param| Num::Param(param)).collect();
    vocabulary
}

/// The evidence of one variation.
struct Case {
    words: Vec<i64>,
    instance: Instance,
    evidence: Box<dyn Evidence>,
}

impl Case {
    fn new(variation: &Variation, known: &Knowledge, question: Question, budget: &Budget) -> Attempt<Case> {
        let evidence = match known {
            Knowledge::Theorem(theorem) => proved_evidence(theorem.inputs(budget)?, question, budget)?,
            Knowledge::Table(table) => Box::new(table.evidence(question)),
            Knowledge::Nothing => return Err(Obstacle::NoPattern),
        };
        Ok(Case { words: variation.words().unwrap_or_default(), instance: variation.instance.clone(), evidence })
    }

    /// The examples with the values of the params after their inputs.
    fn with_params(&self, examples: Vec<Example>) -> impl Iterator<Item = Example> + '_ {
        examples
            .into_iter()
            .map(|Example { point, value }| Example { point: [point, self.words.clone()].concat(), value })
    }
}

/// The evidence of every variation together.
struct AllCases(Vec<Case>);

impl Evidence for AllCases {
    fn examples(&self, count: usize, budget: &Budget) -> Attempt<Vec<Example>> {
        let mut cases: Vec<&Case> = self.0.iter().collect();
        fastrand::Rng::with_seed(1).shuffle(&mut cases);
        cases.truncate(EXAMPLE_VALUES);
        let each = (2 * count / cases.len().max(1)).max(8);
        let mut examples = Vec::new();
        for case in cases {
            examples.extend(case.with_params(case.evidence.examples(each, budget)?));
        }
        Ok(examples)
    }

    fn mistakes(&self, expression: &Expression, budget: &Budget) -> Attempt<Option<Vec<Example>>> {
        let mut found: Option<Vec<Example>> = None;
        for case in &self.0 {
            let params = case.instance.params();
            let bound = match expression {
                Expression::Cond(cond) => Expression::Cond(cond.with_params(params, budget)),
                Expression::Num(num) => Expression::Num(num.with_params(params, budget)),
            };
            let Some(mistakes) = case.evidence.mistakes(&bound, budget)? else { continue };
            // A few from each of several values teach more than many from one.
            let so_far = found.get_or_insert_default();
            so_far.extend(case.with_params(mistakes).take(12));
            if so_far.len() >= 64 {
                break;
            }
        }
        Ok(found)
    }
}
