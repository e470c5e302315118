//! Solves the starts of one setting of the params.

use rustc_hash::FxHashSet;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Cond, Datum, Error, Instance, Sum};
use whowins_table::{Solver, Wanted};

use super::Space;
use crate::{Quantity, Verdict, Written};

/// The memory for one start. With more, a solver would clear a vast table that the steps could never fill.
const SOLVING_BYTES: u64 = 16 << 20;
/// A solver that has kept more than this begins afresh.
const KEPT_BYTES: u64 = 32 << 20;

/// One setting of the params.
pub(crate) struct Bench {
    pub space: Space,
    /// The starts that keep all the game's promises. An error of the rules anywhere else is no fault of theirs.
    promised: Space,
    solver: Solver,
    /// What the solver has kept from its starts.
    room: Reservation,
    /// The inputs that a sampler has handed out.
    pub(super) seen: FxHashSet<Vec<Datum>>,
}

impl Bench {
    pub fn new(instance: &Instance, given: &[Written<Cond>], promises: &[Written<Cond>], budget: &Budget) -> Bench {
        Bench {
            space: Space::new(instance, given, budget),
            promised: Space::new(instance, promises, budget),
            solver: Solver::interpreting(instance, budget),
            room: budget.reservation(),
            seen: FxHashSet::default(),
        }
    }

    /// The true value of `inputs`; `None` where they break a premise, or have no such value.
    pub fn solve(&mut self, inputs: &[Datum], quantity: Quantity, budget: &Budget) -> Result<Option<Verdict>, Error> {
        let Some(start) = self.space.start(inputs, budget)? else { return Ok(None) };
        let own = budget.with_memory(SOLVING_BYTES.min(budget.memory_left()));
        let before = own.memory_left();
        let verdict = verdict(&mut self.solver, &start, quantity, &own);
        self.room.grow(before - own.memory_left())?;
        if self.room.bytes() > KEPT_BYTES || matches!(verdict, Err(Error::Stop(Stop::Memory))) {
            self.solver = Solver::interpreting(&self.space.instance, budget);
            self.room.resize(0)?;
        }
        match verdict {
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
