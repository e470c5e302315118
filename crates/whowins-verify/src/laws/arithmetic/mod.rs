//! Whether one condition of the rule language follows from others.

use std::collections::BTreeMap;

use whowins_budget::Budget;
use whowins_rules::{Cond, Int, Node};

use crate::error::Result;

/// Values for the free names of some conditions, each by its index or slot.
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

/// Whether `goal` holds wherever all of `given` do. Every `Num::Var`, `Num::Param` and free `Num::Local` stands for any
/// integer, and an operation that is an error for any value.
pub fn entails(_given: &[Cond], _goal: &Cond, _budget: &Budget) -> Result<Entailment> {
    Ok(Entailment::Unknown)
}

/// A condition under which working out `node` is no error, the limits on a number's size apart. The variables of the
/// loops inside it are left free, so it is only of use as a goal of [`entails`].
pub fn defined(node: Node<'_>) -> Cond {
    Cond::Const(!node.can_fail())
}
