//! Solves the starts of one setting of the params.

use rustc_hash::FxHashSet;
use whowins_budget::Budget;
use whowins_rules::{Cond, Datum, Error, Instance, Sum};
use whowins_table::{Solver, Wanted};

use super::Space;
use crate::{Quantity, Verdict, Written};

/// One setting of the params.
pub(crate) struct Bench {
    pub space: Space,
    /// The starts that keep all the game's promises. An error of the rules anywhere else is no fault of theirs.
    promised: Space,
    solver: Solver,
    /// The inputs that a sampler has handed out.
    pub(super) seen: FxHashSet<Vec<Datum>>,
}

impl Bench {
    pub fn new(instance: &Instance, given: &[Written<Cond>], promises: &[Written<Cond>], budget: &Budget) -> Bench {
        Bench {
            space: Space::new(instance, given, budget),
            promised: Space::new(instance, promises, budget),
            solver: Solver::new(instance, budget),
            seen: FxHashSet::default(),
        }
    }

    /// The true value of `inputs`; `None` where they break a premise, or have no such value.
    pub fn solve(&mut self, inputs: &[Datum], quantity: Quantity, budget: &Budget) -> Result<Option<Verdict>, Error> {
        let Some(start) = self.space.start(inputs, budget)? else { return Ok(None) };
        match verdict(&mut self.solver, &start, quantity, budget) {
            Err(Error::Input(_)) if !self.promised.keeps(inputs, budget)? => Ok(None),
            other => other,
        }
    }
}

fn verdict(solver: &mut Solver, start: &Sum, quantity: Quantity, budget: &Budget) -> Result<Option<Verdict>, Error> {
    Ok(match quantity {
        Quantity::Outcome => Some(Verdict::of_outcome(solver.value(start, Wanted::OUTCOME, budget)?.outcome)),
        Quantity::Grundy => {
            solver.value(start, Wanted::GRUNDY, budget)?.grundy.map(|own| Verdict::of_grundy(own.into()))
        }
        Quantity::Score => solver.value(start, Wanted::SCORE, budget)?.score.map(|own| Verdict::of_score(own.into())),
    })
}
