//! Induction on a formula.

mod statement;

use std::sync::Arc;

pub use statement::{Formula, Statement};
use whowins_budget::Budget;
use whowins_rules::{Calculator, Error, Family, Instance, ParamValue, Sum};

use super::Valuation;
use crate::Goal;

/// A statement that is proved. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct FormulaLaw(Arc<(Family, Statement)>);

impl FormulaLaw {
    /// The games that it is about.
    pub fn family(&self) -> &Family {
        &self.0.0
    }

    /// What it says.
    pub fn statement(&self) -> &Statement {
        &self.0.1
    }

    pub(super) fn knows(&self) -> Goal {
        self.statement().formula.goal()
    }

    pub(super) fn value(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Result<Option<Valuation>, Error> {
        let calculator = &mut Calculator::new(params, budget);
        if !self.family().has(params, calculator)? {
            return Ok(None);
        }
        self.statement().value(sum, calculator)
    }

    pub(super) fn good_moves(&self, _: &Instance, _: &Sum, _: &Budget) -> Result<Vec<(usize, Sum)>, Error> {
        Ok(Vec::new())
    }
}
