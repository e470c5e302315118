//! Whether one condition of the rule language follows from others. Both become polynomial inequalities, and what those
//! cannot say becomes an unknown, of which only true facts are asserted. So "it follows" is sure.

mod conditions;
mod defined;
mod facts;
mod numbers;

use std::collections::BTreeMap;

pub use defined::{defined, defined_under};
use facts::Terms;
use rustc_hash::FxHashMap;
use whowins_arith::{Answer, Poly, Problem, Prop};
use whowins_budget::{Budget, Meter};
use whowins_rules::{Cond, Int, Num};
use whowins_words::Words;

use crate::error::Result;

/// Values for the free names of some conditions, each by its index or slot. One that does not occur has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Point {
    pub variables: BTreeMap<usize, Int>,
    pub params: BTreeMap<usize, Int>,
    pub locals: BTreeMap<usize, Int>,
}

/// Whether a condition follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entailment {
    /// For all integers.
    Holds,
    /// The known facts allow it to fail here. It may still hold, even here.
    Doubt(Point),
    /// The search was given up.
    Unknown,
}

/// That `goal` holds wherever all of `given` do. Every `Num::Var`, `Num::Param` and free `Num::Local` stands for any
/// integer, and an operation that is an error for some value that is not told.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Obligation {
    /// What it says, in words that follow "that".
    pub name: Words,
    /// The hypotheses.
    pub given: Vec<Cond>,
    /// The conclusion.
    pub goal: Cond,
}

/// An attempt at an obligation.
#[derive(Debug)]
pub struct Decided {
    /// How it ended.
    pub entailment: Entailment,
    /// The system that has no solution if the obligation holds, with every fact that was asserted.
    pub problem: Problem,
    /// The unknown for each free name.
    pub names: Vec<(Num, Poly)>,
}

/// Whether `goal` holds wherever all of `given` do; see [`Obligation`].
pub fn entails(given: &[Cond], goal: &Cond, budget: &Budget) -> Result<Entailment> {
    Ok(decide(given, goal, budget)?.entailment)
}

impl Obligation {
    /// Tries to show it.
    pub fn decide(&self, budget: &Budget) -> Result<Decided> {
        decide(&self.given, &self.goal, budget)
    }
}

impl Decided {
    /// What the facts are about that were asserted, beside the arithmetic of sums and products.
    pub fn facts(&self) -> impl Iterator<Item = &'static str> {
        let reasons = self.problem.assertions().iter().map(|(_, reason)| *reason);
        reasons.filter(|reason| {
            ![HYPOTHESIS, DEFINITION, whowins_arith::DIVISION, whowins_arith::PRODUCT].contains(reason)
        })
    }
}

/// The reason for an assertion that is no fact, but part of the question.
pub const HYPOTHESIS: &str = "hypothesis";
/// The reason for one that only says what an operation means.
pub const DEFINITION: &str = "definition";

fn decide(given: &[Cond], goal: &Cond, budget: &Budget) -> Result<Decided> {
    let mut encoder = Encoder {
        problem: Problem::default(),
        names: Vec::new(),
        bound: Vec::new(),
        known: FxHashMap::default(),
        terms: Terms::default(),
        meter: budget.meter(),
    };
    for (cond, holds) in given.iter().map(|cond| (cond, true)).chain([(goal, false)]) {
        let prop = encoder.cond(cond)?;
        encoder.problem.assert(&[], &[prop.is(holds)], HYPOTHESIS);
    }
    encoder.assert_facts()?;
    let Encoder { mut problem, names, .. } = encoder;
    let entailment = match problem.solve(budget)? {
        Answer::Refuted => Entailment::Holds,
        Answer::Unknown => Entailment::Unknown,
        Answer::Solved(model) | Answer::Near(model) => {
            let mut point = Point::default();
            for (name, unknown) in &names {
                let (values, index) = match name {
                    Num::Var(index) => (&mut point.variables, index),
                    Num::Param(index) => (&mut point.params, index),
                    Num::Local(slot) => (&mut point.locals, slot),
                    _ => continue,
                };
                values.insert(*index, model.value(unknown).into());
            }
            Entailment::Doubt(point)
        }
    };
    Ok(Decided { entailment, problem, names })
}

/// An operation whose result is an unknown. Applied to the same arguments again, it gives the same one.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Operation {
    Choice(Prop),
    Unary(whowins_rules::UnOp),
    Binary(whowins_rules::BinOp),
    LeastPrime,
    OddOneOut,
    Without,
}

/// Writes expressions into a problem.
struct Encoder {
    problem: Problem,
    names: Vec<(Num, Poly)>,
    /// The values of the variables of the loops that stand around the present expression, the innermost last.
    bound: Vec<(usize, Poly)>,
    known: FxHashMap<(Operation, Vec<Poly>), Poly>,
    terms: Terms,
    meter: Meter,
}

impl Encoder {
    /// The unknown for `operation` on `arguments`. When it is new, `define` asserts what is known of it.
    fn applied(
        &mut self,
        operation: Operation,
        arguments: &[&Poly],
        define: impl FnOnce(&mut Encoder, &Poly) -> Result<()>,
    ) -> Result<Poly> {
        let key = (operation, arguments.iter().copied().cloned().collect());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        self.meter.tick(200)?;
        let result = self.problem.number();
        self.known.insert(key, result.clone());
        define(self, &result).map(|()| result)
    }
}
