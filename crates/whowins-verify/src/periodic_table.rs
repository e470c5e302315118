//! Values of one heap that repeat. Nothing here says that they are right.
use whowins_rules::Position;

use whowins_budget::Budget;
use whowins_logic::Numeration;

use crate::error::Result;
use crate::{Goal, Layout, Values};

/// How a sequence repeats: value(n + `period`) = value(n) for all n from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
}

impl Period {
    /// The end of the first period. The values before it give all others.
    pub fn end(self) -> usize {
        self.preperiod + self.period
    }

    /// The place before [`Period::end`] that has the same value as `n`.
    pub fn reduce(self, n: usize) -> usize {
        if n < self.end() { n } else { self.preperiod + (n - self.preperiod) % self.period }
    }

    /// Whether `values` are at least one period long and repeat so, taken in rows of `width`.
    pub(crate) fn fits<T: PartialEq>(self, values: &[T], width: usize) -> bool {
        let first_period = self.preperiod.saturating_add(self.period).saturating_mul(width);
        self.period > 0
            && first_period <= values.len()
            && values[self.preperiod * width..values.len() - self.period * width] == values[first_period..]
    }
}

/// Values of one heap, in each colour, that repeat.
#[derive(Clone, Debug)]
pub struct PeriodicTable {
    /// It has one heap.
    pub layout: Layout,
    /// What the values are.
    pub goal: Goal,
    /// How they repeat.
    pub period: Period,
    /// The table of the heaps up to the end of the first period.
    pub values: Vec<u32>,
}

impl PeriodicTable {
    /// The value of a legal position.
    pub(crate) fn at(&self, position: Position<'_>) -> Option<u32> {
        let Period { preperiod, period } = self.period;
        let heap = &position.numbers()[self.layout.heaps[0]];
        let row = match heap.to_usize() {
            Some(heap) => self.period.reduce(heap),
            None => {
                let (_, phase) = (heap - &preperiod.into()).div_mod(&period.into())?;
                preperiod + phase.to_usize()?
            }
        };
        Some(self.values[row * self.layout.colours + self.layout.colour(position)?])
    }

    /// The same values as an automaton that reads `base`.
    pub fn to_values(&self, base: u8, budget: &Budget) -> Result<Values> {
        // Heaps that reduce alike still do with one more digit.
        let step = |_, &heap: &usize, digit: u8| self.period.reduce(heap * usize::from(base) + usize::from(digit));
        let output = |&heap: &usize, colour| self.values[heap * self.layout.colours + colour];
        let dfa = self.layout.automaton(Numeration::Base(base), &[], 0, step, output, budget)?;
        Ok(Values::of_outputs(self.goal, dfa))
    }
}
