//! A theorem in the forms that people and programs want: formulas, a period, recurrences, examples and a strategy. Each is searched
//! for here, and confirmed by the verifier.

mod examples;
mod formulas;
mod rays;
mod residues;
pub mod series;
mod strategy;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

pub use formulas::Formulas;
pub(crate) use formulas::coordinate_of;
pub(crate) use residues::{by_residues, length};
pub use strategy::Advice;
use whowins_budget::Budget;
use whowins_verify::{Goal, Periodic, Periodicity, Series, Theorem, remembered};

use crate::{Rays, period_of};

/// A theorem, with the forms of it that were found so far. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Proved {
    theorem: Theorem,
    found: Arc<Found>,
}

#[derive(Debug, Default)]
struct Found {
    periodicity: OnceLock<Periodicity>,
    position_formulas: OnceLock<Formulas>,
    formulas: OnceLock<Formulas>,
    series: OnceLock<Vec<Series>>,
    rays: OnceLock<Option<Rays>>,
}

impl Deref for Proved {
    type Target = Theorem;

    fn deref(&self) -> &Theorem {
        &self.theorem
    }
}

impl Proved {
    pub(crate) fn new(theorem: Theorem) -> Proved {
        Proved { theorem, found: Arc::default() }
    }

    /// The same theorem, whose formulas, period and automaton are about `goal`, as far as it knows that.
    #[must_use]
    pub fn asking(&self, goal: Goal) -> Proved {
        let theorem = self.theorem.asking(goal);
        if theorem.goal() == self.goal() { self.clone() } else { Proved::new(theorem) }
    }

    /// Whether there is a period, for a game with one input.
    pub fn periodicity(&self, budget: &Budget) -> &Periodicity {
        let guess = |values: &[u32]| Some(period_of(values)?.period);
        remembered(&self.found.periodicity, || self.decide_periodicity(guess, budget)).unwrap_or(&Periodicity::Unknown)
    }

    /// The period, for a game with one input.
    pub fn period(&self, budget: &Budget) -> Option<Periodic> {
        if let Periodicity::Periodic(periodic) = self.periodicity(budget) { Some(periodic.clone()) } else { None }
    }
}
