//! How long the next window should be. That has no bearing on the values.
//!
//! Windows double until one fails, and are then halved towards the change in it. The lengths of runs mostly grow or shrink
//! by a steady factor, so the first window of a run goes to just before where it is foreseen to end.

use super::span::LARGEST;

/// After so many windows in a row have held, the last failure is put down to the width of its window.
const STREAK: u8 = 3;
/// A run is compared with the one up to so many runs before it.
const LONGEST_CYCLE: usize = 6;

#[derive(Default)]
pub(super) struct Stride {
    len: i128,
    /// How many more windows are halved, if they hold.
    halvings: u8,
    /// How far the end of the run may be past this window, where that is foreseen.
    margin: Option<i128>,
    /// Where the last run began, and the lengths of those before it.
    run_start: i128,
    lengths: Vec<i128>,
}

/// What would follow `lengths` if each stood in a steady ratio to the one `cycle` before it.
fn foreseen(lengths: &[i128], cycle: usize) -> Option<i128> {
    let [earlier, later] = [lengths[lengths.len().checked_sub(2 * cycle)?], lengths[lengths.len() - cycle]];
    let roughly = || ((later as f64).powi(2) / earlier as f64) as i128;
    Some(later.checked_mul(later).map_or_else(roughly, |square| square / earlier).min(LARGEST))
}

impl Stride {
    pub fn starting(run_start: i128, len: i128) -> Stride {
        Stride { len, run_start, ..Stride::default() }
    }

    pub fn len(&self) -> i128 {
        self.len.clamp(1, LARGEST)
    }

    pub fn fail(&mut self, len: i128) {
        self.len = len / 2;
        self.halvings = STREAK;
        self.margin = None;
    }

    pub fn succeed(&mut self) {
        self.len = match (self.margin.take(), self.halvings) {
            (Some(margin), _) => margin,
            (None, 0) => 2 * self.len(),
            (None, 1) => self.len,
            (None, _) => self.len / 2,
        };
        self.halvings = self.halvings.saturating_sub(1);
    }

    /// The next length and how far it may be off, by the cycle that foresaw the last length best.
    fn forecast(&self) -> Option<(i128, i128)> {
        let (&last, before) = self.lengths.split_last()?;
        let by_cycle = |cycle| Some(((foreseen(before, cycle)? - last).abs(), foreseen(&self.lengths, cycle)?));
        let (error, length) = (1..=LONGEST_CYCLE).filter_map(by_cycle).min_by_key(|&(error, _)| error)?;
        let growth = length / last + 1;
        (error <= last / 16).then(|| (length, (error + 1) * growth.min(16) + (length >> 50)))
    }

    /// A run has begun at `first`, and `done` places of it are known. With no forecast it is taken to be as long as the one
    /// before, unless a window past its end might hold and so must be `avoided`.
    pub fn begin_run(&mut self, first: i128, done: i128, avoided: bool) {
        let last = first - std::mem::replace(&mut self.run_start, first);
        if self.lengths.len() > 4 * LONGEST_CYCLE {
            self.lengths.drain(..LONGEST_CYCLE);
        }
        self.lengths.extend((last > 0).then_some(last));
        self.halvings = 0;
        (self.len, self.margin) = match self.forecast() {
            Some((length, margin)) => ((length - done - margin).max(1), Some(margin)),
            None if avoided => (2, None),
            None => (last.max(2), None),
        };
    }
}
