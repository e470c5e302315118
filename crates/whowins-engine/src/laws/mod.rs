//! Laws and conjectures about games on numbers, for one session or for all the sessions of a request.
//!
//! | module | what it does |
//! | --- | --- |
//! | `subjects` | which families a law is sought for |
//! | `inquiry` | the search, paced by what tables and the prover spend in vain |
//! | `shortcut` | the answers that need no session |

mod inquiry;
mod shortcut;
mod subjects;

use std::sync::Arc;

pub(crate) use inquiry::Inquiry;
pub use shortcut::Shortcut;
pub use subjects::free_params;
pub(crate) use subjects::{Need, Scope};
use whowins_budget::Budget;
use whowins_prove::laws::{Formula, Law, Statement, Surmise, Valuation};
use whowins_rules::{Family, ParamValue, Sum};

use crate::{Basis, Fallible};

/// A statement about a family, by which questions are answered. Cloning is cheap.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Authority {
    Law(Law),
    Surmise(Arc<Surmise>),
}

impl Authority {
    /// The games that it is about.
    pub fn family(&self) -> &Family {
        match self {
            Authority::Law(law) => law.family(),
            Authority::Surmise(surmise) => surmise.family(),
        }
    }

    /// How far it can be trusted.
    pub fn basis(&self) -> Basis {
        match self {
            Authority::Law(_) => Basis::Theorem,
            Authority::Surmise(_) => Basis::Conjecture,
        }
    }

    /// Whether it covers only some listed parts, as a table does.
    pub(crate) fn is_bounded(&self) -> bool {
        matches!(self, Authority::Law(Law::Misere(law)) if law.is_bounded())
    }

    /// Its formula, where that is about all positions.
    pub(crate) fn statement(&self) -> Option<&Statement> {
        match self {
            Authority::Law(Law::Formula(law)) => Some(law.statement()),
            Authority::Surmise(surmise) if !surmise.is_over_inputs() => Some(surmise.statement()),
            _ => None,
        }
    }

    /// Its formula, if it is one.
    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Authority::Surmise(surmise) => Some(&surmise.statement().formula),
            law => law.statement().map(|statement| &statement.formula),
        }
    }

    /// What it says of a sum of legal positions under these values of all params, if anything.
    pub fn value(&self, params: &[ParamValue], sum: &Sum, budget: &Budget) -> Fallible<Option<Valuation>> {
        let value = match self {
            Authority::Law(law) => law.value(params, sum, budget),
            Authority::Surmise(surmise) => surmise.value(params, sum, budget),
        };
        // A number may be too large for its formula, and the fault is then not the user's.
        match value {
            Err(whowins_rules::Error::Input(_)) => Ok(None),
            value => value,
        }
    }
}
