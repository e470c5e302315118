//! Subtraction games, whose takes do not depend on the heap: 64 to 512 heaps an instruction.

mod grundy;
mod shifted;
mod sieve;

use whowins_budget::{Budget, Reservation, Stop};

use crate::simd::Simd;
pub(crate) use grundy::Values;
use sieve::{Bitmap, Sieve};

/// The losing heaps, a bit each.
pub(crate) struct Losers {
    sieve: Sieve,
    losers: Bitmap,
    len: usize,
    memory: Reservation,
}

impl Losers {
    /// `takes` are positive and sorted.
    pub fn new(takes: &[usize], simd: Simd, budget: &Budget) -> Result<Losers, Stop> {
        let mut memory = budget.reservation();
        Ok(Losers { sieve: Sieve::new(takes, simd, &mut memory)?, losers: Bitmap::default(), len: 0, memory })
    }

    /// Declares whether the next heap loses.
    #[inline]
    pub fn push(&mut self, loses: bool) -> Result<(), Stop> {
        if self.len.is_multiple_of(64) {
            self.losers.grow(self.len + 1, &mut self.memory)?;
        }
        if loses {
            self.losers.insert(self.len);
        }
        self.len += 1;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bits(&self) -> &[u8] {
        self.losers.bytes()
    }

    /// Computes the heaps below `len`.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        while self.len < len {
            let to = (self.len + 1).next_multiple_of(self.sieve.stride()).min(len);
            self.losers.grow(to, &mut self.memory)?;
            let steps = self.sieve.run(&mut self.losers, self.len, to, budget);
            self.len = to;
            budget.spend(steps)?;
        }
        Ok(())
    }
}
