//! Guesses for several heaps whose values repeat: in each heap, or in the least heap and in each gap between the sorted
//! heaps. Every position is then *folded* onto one in the table, and a prefix of its digits can be folded as it grows.

use std::hash::BuildHasher;

use num_integer::Integer;
use rustc_hash::FxBuildHasher;
use whowins_budget::Budget;
use whowins_logic::Numeration;
use whowins_verify::{Goal, Layout, Period, Values};

use super::periodic::period_of;
use super::tables::Table;
use crate::obstacle::Attempt;

const MOST_HEAPS: usize = 7;
/// Where more positions are left after folding, binary digits make too many states, and the period is the base.
const MOST_IN_BINARY: usize = 5000;

type Heaps = [usize; MOST_HEAPS];

/// What repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    Heaps,
    Gaps,
}

/// A period for each heap, or for each gap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Folding {
    frame: Frame,
    periods: Vec<Period>,
}

/// The places of the heaps from the least up, and by how much each exceeds the one before.
fn gaps(heaps: &[usize]) -> (Heaps, Heaps) {
    let mut order: Heaps = std::array::from_fn(|place| place);
    order[..heaps.len()].sort_by_key(|&place| heaps[place]);
    let mut gaps = Heaps::default();
    let mut below = 0;
    for (gap, &place) in gaps.iter_mut().zip(&order[..heaps.len()]) {
        *gap = heaps[place] - std::mem::replace(&mut below, heaps[place]);
    }
    (order, gaps)
}

impl Folding {
    /// The periods that `table` shows in `frame`.
    pub fn of(table: &Table, frame: Frame, budget: &Budget) -> Attempt<Option<Folding>> {
        if table.heaps > MOST_HEAPS {
            return Ok(None);
        }
        budget.spend(table.values.len() as u64 * if frame == Frame::Heaps { 1 } else { 2 })?;
        // By axis and by the size on it: a hash of all that the table has there. The gaps share the side, so the other
        // gaps get a third of it.
        let room = if frame == Frame::Heaps { 0 } else { table.side / 3 };
        let mut slices = vec![vec![0u64; table.side - room]; table.heaps];
        table.for_each(|heaps, values| {
            if values.iter().all(|&value| value == 0) {
                return;
            }
            let (order, mut sizes) = if frame == Frame::Gaps { gaps(heaps) } else { Default::default() };
            if frame == Frame::Heaps {
                sizes[..heaps.len()].copy_from_slice(heaps);
            }
            let total: usize = sizes.iter().sum();
            for (axis, slices) in slices.iter_mut().enumerate() {
                let is_within = frame == Frame::Heaps || total - sizes[axis] <= room;
                if let Some(slice) = slices.get_mut(sizes[axis]).filter(|_| is_within) {
                    let mut others = sizes;
                    others[axis] = 0;
                    let hash = FxBuildHasher.hash_one((order, others, values));
                    *slice = slice.wrapping_add(hash.wrapping_mul(hash.rotate_left(32) | 1));
                }
            }
        });
        let Some(mut periods) = slices.iter().map(|slices| period_of(slices)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        if frame == Frame::Gaps {
            // A gap that is folded to 0 would lose the order of its heaps.
            periods[1..].iter_mut().for_each(|period| period.preperiod = period.preperiod.max(1));
            if periods.iter().map(|period| period.end() - 1).sum::<usize>() >= table.side {
                return Ok(None);
            }
        }
        let folding = Folding { frame, periods };
        Ok(folding.keeps(table, budget)?.then_some(folding))
    }

    /// Whether folding changes no value in `table`.
    fn keeps(&self, table: &Table, budget: &Budget) -> Attempt<bool> {
        budget.spend(3 * table.values.len() as u64)?;
        let mut keeps = true;
        table.for_each(|heaps, values| keeps = keeps && table.at(&self.folded(heaps)[..heaps.len()]) == values);
        Ok(keeps)
    }

    fn folded(&self, heaps: &[usize]) -> Heaps {
        let mut folded = Heaps::default();
        if self.frame == Frame::Heaps {
            (0..heaps.len()).for_each(|place| folded[place] = self.periods[place].reduce(heaps[place]));
            return folded;
        }
        let (order, gaps) = gaps(heaps);
        let mut size = 0;
        for (rank, period) in self.periods.iter().enumerate() {
            size += period.reduce(gaps[rank]);
            folded[order[rank]] = size;
        }
        folded
    }

    /// The base in which its automaton is smallest, as far as that can be told.
    pub fn base(&self) -> u8 {
        let common = self.periods.iter().fold(1, |common, period| period.period.lcm(&common));
        let is_large = self.periods.iter().map(|period| period.end()).product::<usize>() > MOST_IN_BINARY;
        u8::try_from(common).ok().filter(|&base| self.frame == Frame::Heaps && is_large && base > 2).unwrap_or(2)
    }

    /// The guess that every position has the value of its folded one.
    pub fn values(&self, table: &Table, layout: &Layout, goal: Goal, base: u8, budget: &Budget) -> Attempt<Values> {
        let count = table.heaps;
        let step = |place: usize, state: &[u32; MOST_HEAPS], digit: u8| {
            let mut heaps = state.map(|size| size as usize * if place == 0 { base.into() } else { 1 });
            heaps[place] += usize::from(digit);
            // Gaps mean nothing until the column is whole.
            let can_fold = self.frame == Frame::Heaps || place + 1 == count;
            if can_fold { self.folded(&heaps[..count]) } else { heaps }.map(|size| size as u32)
        };
        let output =
            |state: &[u32; MOST_HEAPS], colour: usize| table.at(&state.map(|size| size as usize)[..count])[colour];
        let dfa = layout.automaton(Numeration::Base(base), &[], [0; MOST_HEAPS], step, output, budget)?;
        Ok(Values::of_outputs(goal, dfa))
    }
}
