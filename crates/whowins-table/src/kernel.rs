//! What every dense engine offers.

use whowins_budget::{Budget, Stop};

use crate::breaking::Heaps;
use crate::checkpoint::{Packed, Saved};
use crate::lines::{LineFlags, LineSets};
use crate::subtraction::{GrundyValues, Losers};
use crate::valuation::Outcomes;
use crate::view::View;

/// What a table holds beside the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Outcome,
    Plies,
    Grundy,
}

impl Kind {
    /// Its name in notes and in checkpoints' keys, which must never change.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Outcome => "outcomes",
            Kind::Plies => "plies",
            Kind::Grundy => "Grundy values",
        }
    }
}

/// Computes the cells of a grid in order. After a stop, what it holds is still right, and it can go on.
pub(crate) trait Kernel: Send {
    /// How many cells are computed; this may pass the grid's end, and is right there too.
    fn len(&self) -> usize;
    /// Computes at least `len` cells of the grid.
    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop>;
    fn view(&self) -> View<'_>;

    /// The values to save, where it can resume from them.
    fn packed(&self) -> Option<Packed<'_>> {
        None
    }

    /// Takes over the first saved values, as far as it can hold them and knows them to be right. Returns how many.
    fn resume(&mut self, _saved: &Saved, _budget: &Budget) -> Result<usize, Stop> {
        Ok(0)
    }

    /// What it has found out so far, for the observer.
    fn findings(&self) -> Option<String> {
        None
    }
}

impl Kernel for Heaps {
    fn len(&self) -> usize {
        if self.period.is_some() { usize::MAX } else { self.kernel.values().len() }
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        Heaps::extend(self, len, budget)
    }

    fn view(&self) -> View<'_> {
        View::Small(self.kernel.values(), self.period.map(|found| found.period))
    }

    fn packed(&self) -> Option<Packed<'_>> {
        Some(Packed::Halves(self.kernel.values()))
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<usize, Stop> {
        let (values, _memory) = saved.halves(budget)?;
        self.kernel.resume(&values, budget)?;
        Ok(values.len())
    }

    fn findings(&self) -> Option<String> {
        Some(match self.period {
            Some(found) => format!(
                "the Guy–Smith criterion proves period {} from heap {}, which gives the rest",
                found.period, found.preperiod
            ),
            None => self.kernel.describe(),
        })
    }
}

impl Kernel for Losers {
    fn len(&self) -> usize {
        Losers::len(self)
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        Losers::extend(self, len, budget)
    }

    fn view(&self) -> View<'_> {
        View::Bits(self.bits())
    }

    fn packed(&self) -> Option<Packed<'_>> {
        Some(Packed::Bits { bytes: self.bits(), bits: 1, len: Losers::len(self) })
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<usize, Stop> {
        let mut meter = budget.meter();
        for heap in self.len()..saved.len() {
            meter.tick(u64::from(heap % 4 == 0))?;
            match saved.get(heap) {
                Outcomes::LOSE => self.push(true)?,
                Outcomes::WIN => self.push(false)?,
                _ => return Ok(heap),
            }
        }
        Ok(saved.len())
    }
}

impl Kernel for GrundyValues {
    fn len(&self) -> usize {
        self.values().len()
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        GrundyValues::extend(self, len, budget)
    }

    fn view(&self) -> View<'_> {
        View::Small(self.values(), None)
    }

    fn packed(&self) -> Option<Packed<'_>> {
        Some(Packed::Halves(self.values()))
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<usize, Stop> {
        let (mut values, _memory) = saved.halves(budget)?;
        if saved.is_suspect() {
            values.truncate(self.right_prefix(&values, budget)?);
        }
        self.seed(&values)?;
        Ok(values.len())
    }
}

impl Kernel for LineFlags {
    fn len(&self) -> usize {
        LineFlags::len(self)
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        LineFlags::extend(self, len, budget)
    }

    fn view(&self) -> View<'_> {
        View::Losers(self.losers())
    }
}

impl Kernel for LineSets {
    fn len(&self) -> usize {
        self.values().len()
    }

    fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        LineSets::extend(self, len, budget)
    }

    fn view(&self) -> View<'_> {
        View::Small(self.values(), None)
    }
}
