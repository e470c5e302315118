//! What a guess must survive.

use whowins_budget::Budget;
use whowins_rules::{Error, Int};

use crate::{Rule, Sample, Subject};

/// What a rule was held against.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// How many starts were solved.
    pub solved: u64,
    /// The greatest length among those.
    pub longest_solved: usize,
    /// Their largest number.
    pub largest_solved: Int,
    /// At how many starts, too large to solve, the rule passed the one-move test.
    pub one_move_tests: u64,
    /// The greatest length among those.
    pub longest_tested: usize,
    /// Their largest number.
    pub largest_tested: Int,
}

/// How an attack ended.
#[derive(Clone, Debug)]
pub enum Attacked {
    /// Nothing contradicts the rule.
    Survived(Evidence),
    /// It is wrong at these starts.
    Wrong(Vec<Sample>),
    /// It contradicts the game's rules at this start, so it is wrong there or one move on.
    Inconsistent(whowins_rules::Instance, Vec<whowins_rules::Datum>),
}

/// A start at which a rule is wrong.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// With its true value.
    pub sample: Sample,
    /// Whether it is known that no shorter start is one, and no lesser one of its length.
    pub is_least: bool,
}

/// Holds `rule` against fresh starts of every size.
pub fn attack(_subject: &Subject, _rule: &Rule, _budget: &Budget) -> Result<Attacked, Error> {
    todo!()
}

/// The shortest, least start that was found at which `rule` is wrong, given that it is wrong at `known`.
pub fn least_counterexample(_subject: &Subject, _rule: &Rule, _known: Sample, _budget: &Budget) -> Counterexample {
    todo!()
}
