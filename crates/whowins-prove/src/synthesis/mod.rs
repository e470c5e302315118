//! Finding a formula that a person would write. A formula is fitted to examples, held against all the evidence, and
//! fitted again with its mistakes added. A theorem is such evidence, and the verifier then does the holding.
//!
//! `grammar` says what terms there are, and `enumerate` lists them by size. `atoms` compares them with constants, and
//! `conditions` and `numbers` join a few of those into a formula, which `plain` rewords. For a whole family, `frame` takes
//! coordinates from the rules, `tiers` orders the grammar, and `cover` joins many atoms.

mod atoms;
mod bits;
mod conditions;
mod cover;
mod digits;
mod enumerate;
mod evidence;
mod frame;
mod functions;
mod grammar;
mod numbers;
mod plain;
mod sorts;
mod term;
mod tiers;
mod vocabulary;

pub(crate) use evidence::{Evidence, Listed, members, proved_evidence};
pub(crate) use frame::{Frame, never_moves};
pub(crate) use functions::primes_counted_to;
pub(crate) use term::Term;
use tiers::Tier;
pub(crate) use vocabulary::{Vocabulary, declared_names, hides};
use whowins_budget::Budget;
use whowins_rules::{Cond, Int, Num, Outcome};
use whowins_verify::{Expression, Goal, outcome_of};

use crate::obstacle::Attempt;
use enumerate::enumerate;
use sorts::Sort;

/// A value at one tuple; for a condition it is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Example {
    pub point: Vec<i64>,
    pub value: i64,
}

impl Example {
    /// Its point as the rules take it.
    pub fn numbers(&self) -> Vec<Int> {
        self.point.iter().map(|&number| number.into()).collect()
    }
}

/// What a formula is to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Is(Outcome),
    Grundy,
}

impl Question {
    /// The value of an example, from an outcome's number or a Grundy value as `goal` says.
    pub fn label(self, goal: Goal, value: i64) -> i64 {
        match (self, goal) {
            (Question::Grundy, _) => value,
            (Question::Is(outcome), Goal::Outcome) => i64::from(value == outcome as i64),
            (Question::Is(outcome), Goal::Grundy) => i64::from(outcome_of(value == 0) == outcome),
        }
    }
}

/// Terms for how much a move takes or leaves, with their values at `positions`.
pub(crate) fn amounts(vocabulary: &Vocabulary, positions: &[Example], budget: &Budget) -> Attempt<Vec<Term>> {
    let [amounts] = enumerate([Sort::Amount], vocabulary, positions, budget)?;
    Ok(amounts)
}

/// A short formula with the value of each example: a number for Grundy values, else a condition.
pub(crate) fn fit(
    goal: Goal,
    vocabulary: &Vocabulary,
    examples: &[Example],
    budget: &Budget,
) -> Attempt<Option<Expression>> {
    Ok(match goal {
        Goal::Outcome => conditions::fit(vocabulary, examples, budget)?.map(Expression::Cond),
        Goal::Grundy => numbers::fit(vocabulary, examples, budget)?.map(Expression::Num),
    })
}

/// Fits and mends a formula until `evidence` finds no mistake.
fn refine<T: Clone>(
    evidence: &dyn Evidence,
    wrap: fn(T) -> Expression,
    shorter: fn(&T) -> Vec<T>,
    fit: impl Fn(&[Example]) -> Attempt<Option<T>>,
    budget: &Budget,
) -> Attempt<Option<T>> {
    let mut examples = evidence.examples(Tier::GENERAL.examples, budget)?;
    for _ in 0..Tier::GENERAL.rounds {
        let Some(formula) = fit(&examples)? else { break };
        match evidence.mistakes(&wrap(formula.clone()), budget)? {
            None => return shortened(formula, shorter, &[&Listed(examples), evidence], wrap, budget).map(Some),
            Some(mistakes) if mistakes.is_empty() => break,
            Some(mistakes) => examples.extend(mistakes),
        }
    }
    Ok(None)
}

/// Replaces a formula by one of its `shorter` forms for as long as no `evidence` finds a mistake in that.
fn shortened<T: Clone>(
    mut formula: T,
    shorter: fn(&T) -> Vec<T>,
    [quick, whole]: &[&dyn Evidence; 2],
    wrap: fn(T) -> Expression,
    budget: &Budget,
) -> Attempt<T> {
    'shortening: loop {
        for other in shorter(&formula) {
            let expression = wrap(other.clone());
            if quick.mistakes(&expression, budget)?.is_none() && whole.mistakes(&expression, budget)?.is_none() {
                formula = other;
                continue 'shortening;
            }
        }
        return Ok(formula);
    }
}

/// A short condition that agrees with all of `evidence`.
pub(crate) fn condition(vocabulary: &Vocabulary, evidence: &dyn Evidence, budget: &Budget) -> Attempt<Option<Cond>> {
    refine(
        evidence,
        Expression::Cond,
        plain::shorter_conds,
        |examples| conditions::fit(vocabulary, examples, budget),
        budget,
    )
}

/// A short number that agrees with all of `evidence`.
pub(crate) fn number(vocabulary: &Vocabulary, evidence: &dyn Evidence, budget: &Budget) -> Attempt<Option<Num>> {
    refine(
        evidence,
        Expression::Num,
        plain::shorter_nums,
        |examples| numbers::fit(vocabulary, examples, budget),
        budget,
    )
}
