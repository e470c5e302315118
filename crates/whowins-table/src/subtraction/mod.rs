//! Subtraction games, whose takes do not depend on the heap: 64 to 512 heaps an instruction.

mod grundy;
mod shifted;
mod sieve;

use whowins_analysis::shape::Subtraction;
use whowins_budget::{Budget, Reservation, Stop};
use whowins_rules::{Error, Instance, Outcome, Position};

use crate::Search;
use crate::kernel::{Kernel, Kind};
use crate::simd::Simd;
pub(crate) use grundy::GrundyValues;
use sieve::{Bitmap, Sieve};

/// The kernel for the heaps below `end`, with the irregular first heaps filled in by the search.
/// `None` where the takes or those heaps turn out not to suit it.
pub(crate) fn kernel(
    shape: &Subtraction,
    instance: &Instance,
    end: usize,
    kind: Kind,
    simd: Simd,
    budget: &Budget,
) -> Result<Option<Box<dyn Kernel>>, Stop> {
    let Some(takes) = shape.takes(end - 1, budget)? else { return Ok(None) };
    let Some(first) = first_values(instance, takes.regular_from, budget)? else { return Ok(None) };
    if kind == Kind::Grundy {
        let mut kernel = GrundyValues::new(takes, end, simd, budget);
        kernel.seed(&first)?;
        return Ok(Some(Box::new(kernel)));
    }
    let mut kernel = Losers::new(&takes.takes, simd, budget)?;
    for value in first {
        kernel.push(value == 0)?;
    }
    Ok(Some(Box::new(kernel)))
}

/// The Grundy values of the heaps below `end`, or in a game without those, 0 for a loss and 1 for a win.
fn first_values(instance: &Instance, end: usize, budget: &Budget) -> Result<Option<Vec<u16>>, Stop> {
    let mut search = Search::new(instance, budget);
    let mut values = Vec::new();
    for heap in 0..end {
        let value = match search.position(Position::new(&[heap.into()]), budget) {
            Ok(value) if value.outcome != Outcome::Draw => value,
            Ok(_) | Err(Error::Input(_)) => return Ok(None),
            Err(Error::Stop(stop)) => return Err(stop),
        };
        let Ok(small) = value.grundy.unwrap_or(u64::from(value.outcome == Outcome::Win)).try_into() else {
            return Ok(None);
        };
        values.push(small);
    }
    Ok(Some(values))
}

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
