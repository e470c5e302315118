//! Finding a formula that a person would write. A formula is fitted to examples, held against all the evidence, and
//! fitted again with its mistakes added. The search is not trusted; only the evidence is.

mod atoms;
mod bits;
mod conditions;
mod evidence;
mod numbers;
mod terms;
mod vocabulary;

pub(crate) use evidence::{Cyclic, Evidence, Listed, Nimbers, Separated, members};
pub(crate) use terms::{Term, terms};
pub(crate) use vocabulary::Vocabulary;
use whowins_budget::Budget;
use whowins_rules::{Cond, Node, Num};

use crate::failure::Attempt;

/// How many examples the first fit sees, and how often it is mended.
const EXAMPLES: usize = 384;
const ROUNDS: usize = 8;

/// A value at one tuple; for a condition it is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Example {
    pub point: Vec<i64>,
    pub value: i64,
}

/// A formula under test.
#[derive(Clone, Debug)]
pub(crate) enum Candidate {
    Cond(Cond),
    Num(Num),
}

impl Candidate {
    pub fn node(&self) -> Node<'_> {
        match self {
            Candidate::Cond(cond) => Node::Cond(cond),
            Candidate::Num(num) => Node::Num(num),
        }
    }
}

fn refine<T: Clone>(
    evidence: &dyn Evidence,
    wrap: fn(T) -> Candidate,
    fit: impl Fn(&[Example]) -> Attempt<Option<T>>,
    budget: &Budget,
) -> Attempt<Option<T>> {
    let mut examples = evidence.examples(EXAMPLES, budget)?;
    for _ in 0..ROUNDS {
        let Some(formula) = fit(&examples)? else { break };
        match evidence.mistakes(&wrap(formula.clone()), budget)? {
            None => return Ok(Some(formula)),
            Some(mistakes) if mistakes.is_empty() => break,
            Some(mistakes) => examples.extend(mistakes),
        }
    }
    Ok(None)
}

/// A short condition that agrees with all of `evidence`.
pub(crate) fn condition(vocabulary: &Vocabulary, evidence: &dyn Evidence, budget: &Budget) -> Attempt<Option<Cond>> {
    refine(evidence, Candidate::Cond, |examples| conditions::fit(vocabulary, examples, budget), budget)
}

/// A short number that agrees with all of `evidence`.
pub(crate) fn number(vocabulary: &Vocabulary, evidence: &dyn Evidence, budget: &Budget) -> Attempt<Option<Num>> {
    refine(evidence, Candidate::Num, |examples| numbers::fit(vocabulary, examples, budget), budget)
}
