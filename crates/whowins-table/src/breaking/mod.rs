//! Take-and-break games by the sparse-space method of *Winning Ways*, chapter 4.
//!
//! Only a split with a rare heap can reach a common value, so the least missing common value is cheap to find. It is
//! the answer once every smaller rare value has been seen among the other splits, which is usually soon.

mod block;
mod period;
mod scan;
mod single;
mod space;

use whowins_analysis::shape::TakeAndBreak;
use whowins_budget::{Budget, Reservation, Stop};

use crate::simd::Simd;
use block::Blocks;
pub(crate) use period::Heaps;
pub use period::{Period, PeriodSearch, octal_period};
use single::Single;
use space::Space;

/// What both engines read: the rules, the values so far and their rare heaps.
struct Known {
    /// The takes that leave no heap, one heap and two heaps.
    takes: [Vec<usize>; 3],
    unequal: bool,
    simd: Simd,
    values: Vec<u16>,
    /// A power of two above every value.
    ceiling: usize,
    space: Space,
    /// Every rare heap but the empty one, in order.
    rare: Vec<Rare>,
}

#[derive(Clone, Copy)]
struct Rare {
    heap: usize,
    value: u16,
}

/// A move that leaves two heaps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    take: usize,
    smaller: usize,
}

impl Known {
    /// The greatest size of the smaller part when `rest` tokens are split.
    fn half(&self, rest: usize) -> usize {
        rest.saturating_sub(usize::from(self.unequal)) / 2
    }

    /// A split of heap `n` with the value `target` whose smaller part is at least `least`. Adds to `pairs` those it tried.
    /// The takes go in turn, in growing stretches, since one of them may have no such split at all.
    fn find_split(&self, n: usize, least: usize, target: u16, pairs: &mut u64) -> Option<Split> {
        let mut from = least;
        let mut stretch = if self.takes[2].len() == 1 { n } else { 512 };
        while from <= n / 2 {
            for &take in &self.takes[2] {
                let rest = n.saturating_sub(take);
                let to = (from + stretch).min(self.half(rest) + 1);
                if from < to {
                    let front = &self.values[from..to];
                    let back = &self.values[rest + 1 - to..=rest - from];
                    let found = scan::find_pair(self.simd, front, back, target);
                    *pairs += found.unwrap_or(to - from) as u64;
                    if let Some(index) = found {
                        return Some(Split { take, smaller: from + index });
                    }
                }
            }
            from += stretch;
            stretch *= 2;
        }
        None
    }
}

/// The Grundy values of a take-and-break game, from heap 0 up, extended on demand.
pub(crate) struct SparseSpace {
    known: Known,
    /// How often each value occurs at even and at odd heaps, among the first `counted`.
    counts: Vec<[u64; 2]>,
    counted: usize,
    /// The space is fitted again when the heaps or the rare heaps reach these numbers.
    refit_at_heaps: usize,
    refit_at_rare: usize,
    single: Single,
    blocks: Option<Box<Blocks>>,
    memory: Reservation,
}

impl SparseSpace {
    /// Starts with no values.
    pub fn new(game: &TakeAndBreak, simd: Simd, budget: &Budget) -> SparseSpace {
        let takes = [0, 1, 2].map(|heaps| game.takes(heaps));
        let space = Space::fit(&[], &takes[2]);
        let known =
            Known { takes, unequal: game.unequal, simd, values: Vec::new(), ceiling: 2, space, rare: Vec::new() };
        let memory = budget.reservation();
        SparseSpace {
            known,
            counts: Vec::new(),
            counted: 0,
            refit_at_heaps: 0,
            refit_at_rare: 0,
            single: Single::default(),
            blocks: None,
            memory,
        }
    }

    /// Takes over the values of an earlier run of the same game, if there are more of them.
    pub fn resume(&mut self, values: &[u16], budget: &Budget) -> Result<(), Stop> {
        budget.spend(values.len() as u64 / 8)?;
        if let Some(more) = values.get(self.known.values.len()..) {
            self.memory.make_room(&mut self.known.values, more.len())?;
            self.known.values.extend_from_slice(more);
            self.known.ceiling =
                (usize::from(values.iter().copied().max().unwrap_or(0)) + 1).next_power_of_two().max(2);
            self.refit(true)?;
        }
        Ok(())
    }

    /// The values so far; all are exact, also after a stop.
    pub fn values(&self) -> &[u16] {
        &self.known.values
    }

    /// The values so far.
    pub fn into_values(self) -> Vec<u16> {
        self.known.values
    }

    /// The mask and the rare heaps, in words.
    pub fn describe(&self) -> String {
        let Known { space, rare, .. } = &self.known;
        let parity = if space.alternates { " with the heap's parity" } else { "" };
        let last = rare.last().map_or(0, |rare| rare.heap);
        format!("mask {:#x}{parity}; {} rare heaps, the last at {last}", space.mask, rare.len())
    }

    /// Computes at least the heaps below `len`. A value that does not fit 16 bits counts as out of memory.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        while self.known.values.len() < len {
            let n = self.known.values.len();
            // The values are paid for as they come, so that a run that cannot finish still gets somewhere.
            self.memory.make_room(&mut self.known.values, (len - n).min(1 << 16) + crate::lanes::LANES)?;
            if n >= self.refit_at_heaps || self.known.rare.len() >= self.refit_at_rare {
                self.refit(false)?;
            }
            if let Some(blocks) = &mut self.blocks
                && blocks.is_ready(&self.known)
            {
                let (whole, steps) = blocks.advance(&mut self.known, &mut self.memory)?;
                meter.tick(steps)?;
                if whole {
                    continue;
                }
            }
            let n = self.known.values.len();
            let (value, steps) = self.single.next(&self.known);
            let value = u16::try_from(value).map_err(|_| Stop::Memory)?;
            let is_rare = n > 0 && !self.known.space.is_common(value, n);
            if is_rare {
                self.memory.push(&mut self.known.rare, Rare { heap: n, value })?;
            }
            self.known.values.push(value);
            self.known.ceiling = self.known.ceiling.max((usize::from(value) + 1).next_power_of_two());
            if self.known.ceiling > block::CEILING {
                self.blocks = None;
            } else if let Some(blocks) = self.blocks.as_mut().filter(|_| is_rare) {
                blocks.add_rare(&self.known, n, value);
            }
            meter.tick(steps)?;
        }
        Ok(())
    }

    /// Finds the best space for the values so far, and sets up the block engine if it will pay.
    fn refit(&mut self, resumed: bool) -> Result<(), Stop> {
        let Known { values, rare, space, takes, ceiling, .. } = &mut self.known;
        self.counts.resize(*ceiling, [0; 2]);
        // Once the space has settled, a sample keeps the counting cheap; a stale space is slow but never wrong.
        let settled = !resumed && rare.last().is_none_or(|rare| rare.heap < self.counted / 2);
        let from = if settled { self.counted.max(values.len().saturating_sub(1 << 17)) } else { self.counted };
        (from..values.len()).for_each(|n| self.counts[usize::from(values[n])][n % 2] += 1);
        self.counted = values.len();
        let best = Space::fit(&self.counts, &takes[2]);
        if best != *space || resumed {
            let mut found = Vec::new();
            for (n, &value) in values.iter().enumerate().skip(1).filter(|&(n, &value)| !best.is_common(value, n)) {
                self.memory.push(&mut found, Rare { heap: n, value })?;
            }
            self.memory.resize(self.memory.bytes() - size_of_val(&rare[..]) as u64)?;
            *space = best;
            *rare = found;
        }
        self.refit_at_heaps = 2 * values.len() + 32;
        self.refit_at_rare = rare.len() + rare.len() / 4 + 32;
        let pays = *ceiling <= block::CEILING && values.len() >= 1024 && rare.len() * 4 < values.len();
        self.blocks = pays.then(|| Blocks::new(&self.known, &self.counts));
        Ok(())
    }
}
