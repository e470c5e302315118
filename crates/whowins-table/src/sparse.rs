//! The two engines that visit only what play reaches, and the choice between them.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Error, Instance, Sum};

use crate::explore::Explorer;
use crate::{Search, Simd, Value, Wanted};

/// The steps that the plain search gets before a program is built for the rules.
pub(crate) const WARM_UP: u64 = 20_000;

pub(crate) struct Sparse {
    instance: Instance,
    pub search: Search,
    explorer: Option<Explorer>,
    may_explore: bool,
    /// The steps that it has spent.
    pub spent: u64,
}

impl Sparse {
    pub fn new(instance: &Instance, budget: &Budget) -> Sparse {
        let search = Search::new(instance, budget);
        let may_explore = !instance.rules().has_splits();
        Sparse { instance: instance.clone(), search, explorer: None, may_explore, spent: 0 }
    }

    /// The value, unless that takes all its steps so far past `allowance`, or too much memory.
    /// A sum is under normal play, and its plies are not wanted.
    pub fn value_within(
        &mut self,
        allowance: u64,
        sum: &Sum,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Option<Value>, Error> {
        let Some(left) = allowance.checked_sub(self.spent).filter(|&left| left > 0) else { return Ok(None) };
        let limited = budget.with_steps(left);
        let before = self.reached();
        let found = if allowance <= WARM_UP {
            self.search.value(sum, wanted, &limited)
        } else {
            self.run(sum, wanted, &limited)
        };
        // A short search may end before its steps are counted.
        self.spent += limited.steps_spent().max(20 * self.reached().saturating_sub(before) as u64);
        match found {
            Err(Error::Stop(Stop::Steps | Stop::Memory)) => {
                budget.check()?;
                Ok(None)
            }
            found => found.map(Some),
        }
    }

    /// The same with no allowance.
    pub fn value(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        match self.value_within(WARM_UP, sum, wanted, budget)? {
            Some(value) => Ok(value),
            None => self.run(sum, wanted, budget),
        }
    }

    fn reached(&self) -> usize {
        self.search.reached() + self.explorer.as_ref().map_or(0, Explorer::reached)
    }

    /// Explores, and falls back on the plain search for good once the explorer gives up.
    fn run(&mut self, sum: &Sum, wanted: Wanted, budget: &Budget) -> Result<Value, Error> {
        if self.may_explore {
            let with_grundy = self.instance.has_grundy_values() && (wanted.grundy || sum.single().is_none());
            self.explorer.take_if(|explorer| with_grundy && !explorer.has_grundy());
            let explorer = self.explorer.get_or_insert_with(|| {
                budget.note(|| {
                    "breadth-first search with the block evaluator, through the positions that play reaches".to_owned()
                });
                Explorer::new(&self.instance, with_grundy, Simd::best(), budget)
            });
            match explorer.value(sum, budget) {
                Ok(Some(value)) => return Ok(value),
                Ok(None) | Err(Stop::Memory) => {
                    self.explorer = None;
                    self.may_explore = false;
                }
                Err(stop) => return Err(stop.into()),
            }
        }
        self.search.value(sum, wanted, budget)
    }
}
