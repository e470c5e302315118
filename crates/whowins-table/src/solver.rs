//! The one door to tables.

use whowins_budget::Budget;
use whowins_rules::{Error, Instance, Sum};

use crate::{Search, Value, Wanted};

/// Computes values of one instance and keeps them for later questions. It stays usable after an error.
pub struct Solver {
    search: Search,
}

impl Solver {
    /// A solver that has computed nothing, and takes its memory from `budget`.
    pub fn new(instance: &Instance, budget: &Budget) -> Solver {
        Solver { search: Search::new(instance, budget) }
    }

    /// The value of a sum of legal positions.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        self.search.value(sum, wanted, budget)
    }
}
