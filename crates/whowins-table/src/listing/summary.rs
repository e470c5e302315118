//! What rows add up to.

use whowins_rules::Int;

use crate::Value;

/// The totals over the rows that were kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// How many are won, lost and drawn.
    pub outcomes: [u64; 3],
    /// Over the rows whose Grundy value is known.
    pub grundy_max: Option<u64>,
    /// Over the same rows.
    pub grundy_sum: u128,
    /// The total of the listing's expression.
    pub sum: Int,
}

impl Summary {
    /// How many rows there are.
    pub fn rows(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    /// Of some rows that are all won or lost.
    pub(crate) fn decided(rows: usize, lost: usize) -> Summary {
        Summary { outcomes: [(rows - lost) as u64, lost as u64, 0], ..Summary::default() }
    }

    /// Adds one row.
    #[inline]
    pub fn count(&mut self, value: Value) {
        self.outcomes[value.outcome as usize] += 1;
        self.grundy_max = self.grundy_max.max(value.grundy);
        self.grundy_sum += u128::from(value.grundy.unwrap_or(0));
    }

    /// Adds the rows of `other`, `times` over. The rows must still fit 64 bits.
    pub fn add_times(&mut self, other: &Summary, times: u64) {
        self.outcomes = std::array::from_fn(|index| self.outcomes[index] + times * other.outcomes[index]);
        self.grundy_max = self.grundy_max.max(other.grundy_max.filter(|_| times > 0));
        self.grundy_sum += u128::from(times) * other.grundy_sum;
        self.sum = &self.sum + &(&other.sum * &times.into());
    }
}
