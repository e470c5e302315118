//! Guessing a formula for a family.

mod surmise;

pub use surmise::{Checked, Surmise};
use whowins_budget::{Budget, Stop};
use whowins_rules::{Cond, Family};
use whowins_verify::Goal;
use whowins_verify::laws::FormulaLaw;

use crate::Obstacle;

/// A search for a formula that gives the value of every position of a family. It goes on where it was stopped.
pub struct FormulaSearch {
    surmise: Option<Surmise>,
}

impl FormulaSearch {
    /// For the members of `family` whose free params keep the premises `given`.
    pub fn new(_family: &Family, _given: &[Cond], _goal: Goal) -> FormulaSearch {
        FormulaSearch { surmise: None }
    }

    /// Goes on until there is a law, or a reason to give up. After a [`Stop`] it may be called again. A piece of work
    /// that was cut off is begun afresh, so turns must grow.
    pub fn advance(&mut self, _budget: &Budget) -> Result<Result<FormulaLaw, Obstacle>, Stop> {
        Ok(Err(Obstacle::NoPattern))
    }

    /// The best conjecture so far.
    pub fn surmise(&self) -> Option<&Surmise> {
        self.surmise.as_ref()
    }
}
