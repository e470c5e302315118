//! The search for the shortest rule that survives.

use whowins_budget::Budget;
use whowins_rules::Error;

use crate::{Evidence, Rule, Subject};

/// A rule that has survived its attack.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// With only the premises that it needs.
    pub rule: Rule,
    /// What it was held against.
    pub evidence: Evidence,
}

/// A search that goes on from where it was stopped.
pub struct Fitter {}

impl Fitter {
    /// It has done no work yet.
    pub fn new(_subject: &Subject) -> Fitter {
        todo!()
    }

    /// The next rule that survives, shortest first; `None` once the grammar is spent. After a stop it can be called
    /// again. An input error is one of the game's own rules.
    pub fn next_rule(&mut self, _budget: &Budget) -> Result<Option<Fitted>, Error> {
        todo!()
    }

    /// What has been solved so far.
    pub fn evidence(&self) -> Evidence {
        todo!()
    }
}
