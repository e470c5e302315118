//! The values that a kernel holds, in whatever form suits it.

use std::ops::Range;

use whowins_rules::Outcome;

use crate::simd::Simd;
use crate::sweep::{decode_plies, rank};
use crate::{Summary, Value};

#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// A bit for each cell that loses; the others win.
    Bits(&'a [u8]),
    /// The cells that lose, in order; the others win.
    Losers(&'a [usize]),
    /// Two bits for each cell: its rank.
    Ranks(&'a [u8]),
    Plies(&'a [u32]),
    /// Grundy values, which past their end repeat with this period, if there is one.
    Small(&'a [u16], Option<usize>),
    /// Grundy values, with the top bit set where one is unknown.
    Grundy(&'a [u32]),
}

impl Value {
    fn of_outcome(outcome: Outcome) -> Value {
        Value { outcome, plies: None, grundy: None }
    }

    #[inline]
    pub(crate) fn of_grundy(grundy: u64) -> Value {
        Value { grundy: Some(grundy), ..Value::of_outcome(if grundy == 0 { Outcome::Lose } else { Outcome::Win }) }
    }
}

/// The least cell with the value of `cell`, among the last `period` of `len` if it lies beyond them.
fn folded(cell: usize, len: usize, period: Option<usize>) -> usize {
    period.filter(|_| cell >= len).map_or(cell, |period| len - period + (cell - len) % period)
}

impl View<'_> {
    /// The value of a cell that was computed, if it is known.
    #[inline]
    pub fn get(self, cell: usize) -> Option<Value> {
        let decided = |loses: bool| Some(Value::of_outcome(if loses { Outcome::Lose } else { Outcome::Win }));
        match self {
            View::Bits(bits) => decided(bits[cell / 8] >> (cell % 8) & 1 == 1),
            View::Losers(losers) => decided(losers.binary_search(&cell).is_ok()),
            View::Ranks(ranks) => Outcome::ALL
                .into_iter()
                .find(|&outcome| rank(outcome) == ranks[cell / 4] >> (cell % 4 * 2) & 3)
                .map(Value::of_outcome),
            View::Plies(codes) => decode_plies(codes[cell]),
            View::Small(values, period) => Some(Value::of_grundy(values[folded(cell, values.len(), period)].into())),
            View::Grundy(values) => (values[cell] >> 31 == 0).then(|| Value::of_grundy(values[cell].into())),
        }
    }

    /// Whether every cell is known to win or to lose.
    pub fn is_decided(self) -> bool {
        matches!(self, View::Bits(_) | View::Losers(_) | View::Small(..))
    }

    /// Adds the first losing cells of `cells` to `out`, until it holds `most`, and returns the cell to go on from.
    pub fn losers(self, cells: Range<usize>, most: usize, out: &mut Vec<usize>) -> usize {
        let room = most - out.len();
        match self {
            View::Losers(losers) => {
                out.extend(
                    losers[losers.partition_point(|&cell| cell < cells.start)..]
                        .iter()
                        .take_while(|&&cell| cell < cells.end)
                        .take(room),
                );
            }
            View::Bits(bits) => {
                let bytes = (cells.start / 8..cells.end.div_ceil(8)).filter(|&byte| bits[byte] != 0);
                out.extend(
                    bytes
                        .flat_map(|byte| 8 * byte..8 * byte + 8)
                        .filter(|cell| cells.contains(cell) && bits[cell / 8] >> (cell % 8) & 1 == 1)
                        .take(room),
                );
            }
            _ => out.extend(
                cells
                    .clone()
                    .filter(|&cell| self.get(cell).is_some_and(|value| value.outcome == Outcome::Lose))
                    .take(room),
            ),
        }
        if out.len() == most { out[most - 1] + 1 } else { cells.end }
    }

    /// What computed cells add up to, if all of them are known.
    pub fn tally(self, cells: Range<usize>, simd: Simd) -> Option<Summary> {
        let mut summary = Summary::default();
        let decided = |losers: usize| [(cells.len() - losers) as u64, losers as u64, 0];
        match self {
            View::Losers(losers) => {
                summary.outcomes = decided(
                    losers.partition_point(|&cell| cell < cells.end)
                        - losers.partition_point(|&cell| cell < cells.start),
                );
            }
            View::Bits(bits) if cells.len() > 64 && cells.start.is_multiple_of(64) && cells.end.is_multiple_of(64) => {
                summary.outcomes = decided(count_bits(&bits[cells.start / 8..cells.end / 8], simd, |word| word));
            }
            View::Ranks(ranks)
                if cells.len() > 64 && cells.start.is_multiple_of(64) && cells.end.is_multiple_of(64) =>
            {
                let count = |outcome| {
                    let differences = move |word: u64| word ^ (u64::from(rank(outcome)) * (u64::MAX / 3));
                    let equal = |word: u64| !(differences(word) | differences(word) >> 1) & (u64::MAX / 3);
                    count_bits(&ranks[cells.start / 4..cells.end / 4], simd, equal) as u64
                };
                summary.outcomes = Outcome::ALL.map(count);
            }
            View::Bits(_) | View::Ranks(_) if cells.len() > 256 => {
                let first = cells.start.next_multiple_of(64);
                let last = cells.end / 64 * 64;
                for part in [cells.start..first, first..last, last..cells.end] {
                    summary.add_times(&self.tally(part, simd)?, 1);
                }
            }
            View::Small(values, Some(period)) if cells.end > values.len() => {
                let (len, beyond) = (values.len(), cells.start.max(values.len())..cells.end);
                summary = self.tally(cells.start.min(len)..len, simd)?;
                summary.add_times(&self.tally(len - period..len, simd)?, (beyond.len() / period) as u64);
                for cell in beyond.end - beyond.len() % period..beyond.end {
                    summary.count(self.get(cell)?);
                }
            }
            View::Small(values, _) => {
                for chunk in values[cells.clone()].chunks(1 << 15) {
                    let add = |(zeros, sum, greatest): (u32, u32, u16), &value: &u16| {
                        (zeros + u32::from(value == 0), sum + u32::from(value), greatest.max(value))
                    };
                    let (zeros, sum, greatest) = simd.run(
                        #[inline(always)]
                        || chunk.iter().fold((0, 0, 0), add),
                    );
                    let outcomes = [chunk.len() as u64 - u64::from(zeros), zeros.into(), 0];
                    summary.add_times(
                        &Summary {
                            outcomes,
                            grundy_sum: sum.into(),
                            grundy_max: Some(greatest.into()),
                            ..Summary::default()
                        },
                        1,
                    );
                }
            }
            _ => {
                for cell in cells.clone() {
                    summary.count(self.get(cell)?);
                }
            }
        }
        (summary.rows() == cells.len() as u64).then_some(summary)
    }
}

/// The set bits of `change(word)` over whole words.
fn count_bits(bytes: &[u8], simd: Simd, change: impl Fn(u64) -> u64) -> usize {
    simd.run(
        #[inline(always)]
        || bytes.as_chunks().0.iter().map(|word| change(u64::from_le_bytes(*word)).count_ones() as usize).sum(),
    )
}
