//! Pays for reasoning that may give up at any point.

use std::cell::{Cell, RefCell};

use whowins_budget::{Budget, Meter, Stop};

/// An allowance of steps, drawn from the caller's budget.
///
/// "Cannot tell" is always a sound answer, so the reasoning treats the end of the allowance and the end of the budget
/// alike. Only the first is the same on every run, so the caller asks [`Effort::check`] before it uses a result.
pub(crate) struct Effort {
    meter: RefCell<Meter>,
    left: Cell<u64>,
    stop: Cell<Option<Stop>>,
}

impl Effort {
    pub fn new(allowance: u64, budget: &Budget) -> Effort {
        Effort { meter: RefCell::new(budget.meter()), left: Cell::new(allowance), stop: Cell::new(None) }
    }

    /// `None` once the reasoning must give up.
    pub fn spend(&self, steps: u64) -> Option<()> {
        let left = self.left.take().checked_sub(steps)?;
        if let Err(stop) = self.meter.borrow_mut().tick(steps) {
            self.stop.set(Some(stop));
            return None;
        }
        self.left.set(left);
        Some(())
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }

    /// Fails if the budget ended the reasoning.
    pub fn check(&self) -> Result<(), Stop> {
        self.stop.get().map_or(Ok(()), Err)
    }
}
