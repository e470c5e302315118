//! Periods of octal games.
//!
//! Guy and Smith (1956): let t be the longest take and n₀ ≥ 1. If G(n + p) = G(n) for n₀ ≤ n < 2n₀ + p + t, then it
//! holds for all n ≥ n₀.

use std::path::Path;

use whowins_analysis::shape::TakeAndBreak;
use whowins_budget::{Budget, Stop};
use whowins_rules::Error;

use super::SparseSpace;
use crate::checkpoint::{Checkpoint, Key, Packed};
use crate::simd::Simd;

/// The least p and n₀ with G(n + p) = G(n) for all n ≥ n₀.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Period {
    pub period: usize,
    pub preperiod: usize,
}

/// What a search for a period reached.
#[derive(Debug)]
pub struct PeriodSearch {
    /// The Grundy values from heap 0; with a period, at least as many as its proof needs.
    pub values: Vec<u16>,
    /// The period, or the budget that ended the search.
    pub found: Result<Period, Stop>,
}

/// Computes values until the Guy–Smith criterion holds, which it never does for a game with `unequal`.
/// The only errors are those of the checkpoint.
pub fn octal_period(game: &TakeAndBreak, checkpoint: Option<&Path>, budget: &Budget) -> Result<PeriodSearch, Error> {
    let mut heaps = Heaps::new(game, Simd::best(), budget);
    let key = Key::TakeAndBreak(game.clone());
    let mut checkpoint = checkpoint.map(|path| Checkpoint::resume(path, &key, &mut heaps, budget)).transpose()?;
    let found = loop {
        let len = heaps.kernel.values().len();
        budget.progress("looking for a period", len as u64, None);
        let flow = budget.check().and_then(|()| heaps.extend(len + (len / 64).clamp(64, 1 << 15), budget));
        let ended = heaps.period.map(Ok).or(flow.err().map(Err));
        if let Some(checkpoint) = &mut checkpoint {
            checkpoint.save(Packed::Halves(heaps.kernel.values()), ended.is_some())?;
        }
        if let Some(found) = ended {
            break found;
        }
    };
    budget.note(|| format!("sparse space: {} heaps; {}", heaps.kernel.values().len(), heaps.kernel.describe()));
    Ok(PeriodSearch { values: heaps.kernel.into_values(), found })
}

/// The values of a take-and-break game, computed until a period is proved and read from that afterwards.
pub(crate) struct Heaps {
    pub kernel: SparseSpace,
    pub period: Option<Period>,
    /// The longest take, plus one for a margin.
    reach: usize,
    /// The number of values at which to look for a period next.
    look_at: usize,
}

impl Heaps {
    pub fn new(game: &TakeAndBreak, simd: Simd, budget: &Budget) -> Heaps {
        let look_at = if game.unequal { usize::MAX } else { 64 };
        Heaps { kernel: SparseSpace::new(game, simd, budget), period: None, reach: game.digits.len(), look_at }
    }

    /// Computes the heaps below `len`, or fewer once there is a period.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        while self.period.is_none() && self.kernel.values().len() < len {
            self.kernel.extend(len.min(self.look_at), budget)?;
            if self.kernel.values().len() >= self.look_at {
                self.look(budget)?;
            }
        }
        Ok(())
    }

    /// Finds the least period that the values prove, or else the number of values that might prove one.
    fn look(&mut self, budget: &Budget) -> Result<(), Stop> {
        let values = self.kernel.values();
        let mut meter = budget.meter();
        let len = values.len();
        let mut next = len + len / 2;
        let Some((_, tail)) = values.split_last_chunk::<4>() else { return Ok(()) };
        // The longest run of repeats so far, and the heap that ended it, which usually ends a multiple's run too.
        let mut longest = len / 16;
        let mut defect = 0;
        for (period, window) in values.array_windows::<4>().rev().enumerate().take(len / 2).skip(1) {
            if window != tail {
                continue;
            }
            let ends_early = |heap: usize| {
                heap + period < len && values[heap] != values[heap + period] && len - period - heap <= longest + 1
            };
            if ends_early(defect) || defect.checked_sub(period).is_some_and(ends_early) {
                continue;
            }
            let run = common_suffix(&values[..len - period], values);
            meter.tick(1 + run as u64 / 256)?;
            let preperiod = len - period - run;
            let needed = 2 * (preperiod.max(1) + period) + self.reach;
            if needed <= len {
                self.period = Some(Period { period, preperiod });
                return Ok(());
            }
            if run > longest {
                longest = run;
                defect = preperiod.saturating_sub(1);
                next = next.min(needed);
            }
        }
        self.look_at = next;
        Ok(())
    }
}

/// How many last values two lists share.
fn common_suffix(a: &[u16], b: &[u16]) -> usize {
    let (_, a_chunks) = a.as_rchunks::<32>();
    let (_, b_chunks) = b.as_rchunks::<32>();
    let equal_chunks = a_chunks.iter().rev().zip(b_chunks.iter().rev()).take_while(|(a, b)| a == b).count();
    let rest = a.iter().rev().zip(b.iter().rev()).skip(32 * equal_chunks);
    32 * equal_chunks + rest.take_while(|(a, b)| a == b).count()
}
