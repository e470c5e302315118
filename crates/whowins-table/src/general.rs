//! The two engines for games that are not on numbers alone, and the choice between them.
//!
//! Compiling costs as much as a plain search of some dozens of positions, so the plain search goes first for about that
//! long. Where it has just failed, it sits out more and more of the next questions.

use whowins_budget::{Budget, Stop};
use whowins_compile::Mode;
use whowins_rules::{Error, Instance, Sum};

use crate::{CompiledSolver, Search, Thresholds, Value, Wanted};

/// The steps that the plain search gets before the rules are compiled.
const WARM_UP: u64 = 4_000;
/// It would not get far from a start whose flat form is longer than this.
const LONGEST_START: usize = 48;
/// The most questions in a row that it sits out.
const LONGEST_REST: u32 = 255;

pub(crate) struct General {
    compiled: CompiledSolver,
    /// Where all positions have one form, one compilation serves all questions, so they share one warm-up.
    shares_warm_up: bool,
    steps_left: u64,
    /// How many more questions the plain search sits out, and how many it will after its next failure.
    rest: u32,
    next_rest: u32,
}

impl General {
    pub fn new(instance: &Instance, mode: Mode) -> General {
        let compiled = CompiledSolver::new(instance, mode, Thresholds::USUAL);
        General {
            compiled,
            shares_warm_up: instance.game().has_numeric_state(),
            steps_left: WARM_UP,
            rest: 0,
            next_rest: 0,
        }
    }

    pub fn value(&mut self, search: &mut Search, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        if let Some(value) = self.compiled.value(sum, wanted, false, budget)? {
            return Ok(value);
        }
        if self.compiled.applies(sum, wanted) {
            if let Some(value) = self.warm_up(search, sum, wanted, budget)? {
                return Ok(value);
            }
            if let Some(value) = self.compiled.value(sum, wanted, true, budget)? {
                return Ok(value);
            }
        }
        search.value(sum, wanted, budget)
    }

    fn warm_up(
        &mut self,
        search: &mut Search,
        sum: &Sum,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        if sum.parts().any(|(position, _)| position.numbers().len() > LONGEST_START) {
            return Ok(None);
        }
        if self.rest > 0 || self.steps_left == 0 {
            self.rest = self.rest.saturating_sub(1);
            return Ok(None);
        }
        let (limited, before) = (budget.with_steps(self.steps_left), search.reached());
        let found = search.value(sum, wanted, &limited);
        if self.shares_warm_up {
            // A short search may end before its steps are counted.
            let spent = limited.steps_spent().max(20 * (1 + search.reached().saturating_sub(before)) as u64);
            self.steps_left = self.steps_left.saturating_sub(spent);
        }
        match found {
            Err(Error::Stop(Stop::Steps | Stop::Memory)) => {
                budget.check()?;
                (self.rest, self.next_rest) = (self.next_rest, (4 * self.next_rest + 3).min(LONGEST_REST));
                Ok(None)
            }
            found => {
                self.next_rest = 0;
                found.map(Some)
            }
        }
    }
}
