//! The values that a kernel holds, in whatever form suits it.

use std::ops::Range;

use whowins_rules::Outcome;

use crate::simd::Simd;
use crate::valuation::{Grundy, Outcomes, Plies, Valuation};
use crate::{Summary, Value};

#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// A bit for each cell that loses; the others win.
    Bits(&'a [u8]),
    /// The cells that lose, in order; the others win.
    Losers(&'a [usize]),
    /// Grundy values, which past their end repeat with this period, if there is one.
    Small(&'a [u16], Option<usize>),
    /// The codes of each valuation; those of outcomes have two bits.
    Outcomes(&'a [u8]),
    Plies(&'a [u32]),
    Grundy(&'a [u32]),
}

/// The least cell with the value of `cell`, among the last `period` of `len` if it lies beyond them.
fn folded(cell: usize, len: usize, period: Option<usize>) -> usize {
    match period {
        Some(period) if cell >= len => len - period + (cell - len) % period,
        _ => cell,
    }
}

#[inline(always)]
fn bit(bits: &[u8], index: usize) -> bool {
    bits[index / 8] >> (index % 8) & 1 == 1
}

/// Those of some ascending cells that lie in `range`.
fn within<'a>(cells: &'a [usize], range: &Range<usize>) -> &'a [usize] {
    &cells[cells.partition_point(|&cell| cell < range.start)..cells.partition_point(|&cell| cell < range.end)]
}

impl View<'_> {
    /// The value of a cell that was computed, if it is known.
    #[inline]
    pub fn get(self, cell: usize) -> Option<Value> {
        let decided = |loses: bool| Some(Value::of_outcome(if loses { Outcome::Lose } else { Outcome::Win }));
        match self {
            View::Bits(bits) => decided(bit(bits, cell)),
            View::Losers(losers) => decided(losers.binary_search(&cell).is_ok()),
            View::Small(values, period) => Some(Value::of_grundy(values[folded(cell, values.len(), period)].into())),
            View::Outcomes(codes) => Outcomes::decode(u32::from(codes[cell / 4] >> (cell % 4 * 2) & 3)),
            View::Plies(codes) => Plies::decode(codes[cell]),
            View::Grundy(codes) => Grundy::decode(codes[cell]),
        }
    }

    /// Whether every cell is known to win or to lose.
    pub fn is_decided(self) -> bool {
        matches!(self, View::Bits(_) | View::Losers(_) | View::Small(..))
    }

    /// The first `most` losing cells of `cells`.
    pub fn losers(self, cells: Range<usize>, most: usize) -> Vec<usize> {
        match self {
            View::Losers(losers) => within(losers, &cells).iter().copied().take(most).collect(),
            View::Bits(bits) => {
                let busy_bytes = (cells.start / 8..cells.end.div_ceil(8)).filter(|&byte| bits[byte] != 0);
                let candidates = busy_bytes.flat_map(|byte| 8 * byte..8 * byte + 8);
                candidates.filter(|&cell| cells.contains(&cell) && bit(bits, cell)).take(most).collect()
            }
            _ => {
                let loses = |&cell: &usize| self.get(cell).is_some_and(|value| value.outcome == Outcome::Lose);
                cells.filter(loses).take(most).collect()
            }
        }
    }

    /// What computed cells add up to, if all of them are known. It takes far less time than computing them did.
    pub fn tally(self, cells: Range<usize>, simd: Simd) -> Option<Summary> {
        let whole_words = cells.start.next_multiple_of(64)..cells.end / 64 * 64;
        let summary = match self {
            View::Losers(losers) => Summary::decided(cells.len(), within(losers, &cells).len()),
            View::Small(values, Some(period)) if cells.end > values.len() => {
                self.tally_periodic(cells.clone(), values.len(), period, simd)?
            }
            View::Small(values, _) => tally_grundy(&values[cells.clone()], simd),
            View::Bits(bytes) | View::Outcomes(bytes) if !whole_words.is_empty() => {
                let mut summary = match self {
                    View::Bits(_) => tally_bits(bytes, &whole_words, simd),
                    _ => tally_outcomes(bytes, &whole_words, simd),
                };
                for edge in [cells.start..whole_words.start, whole_words.end..cells.end] {
                    summary.add_times(&self.tally_each(edge)?, 1);
                }
                summary
            }
            _ => self.tally_each(cells.clone())?,
        };
        (summary.rows() == cells.len() as u64).then_some(summary)
    }

    fn tally_each(self, cells: Range<usize>) -> Option<Summary> {
        let mut summary = Summary::default();
        for cell in cells {
            summary.count(self.get(cell)?);
        }
        Some(summary)
    }

    /// For cells that reach past the `len` values that are stored.
    fn tally_periodic(self, cells: Range<usize>, len: usize, period: usize, simd: Simd) -> Option<Summary> {
        let beyond = cells.end - cells.start.max(len);
        let mut summary = self.tally(cells.start.min(len)..len, simd)?;
        summary.add_times(&self.tally(len - period..len, simd)?, (beyond / period) as u64);
        summary.add_times(&self.tally_each(cells.end - beyond % period..cells.end)?, 1);
        Some(summary)
    }
}

/// The cells are whole words.
fn tally_bits(bits: &[u8], cells: &Range<usize>, simd: Simd) -> Summary {
    Summary::decided(cells.len(), count_bits(&bits[cells.start / 8..cells.end / 8], simd, |word| word))
}

/// The cells are whole words. Unknown ones are left out.
fn tally_outcomes(codes: &[u8], cells: &Range<usize>, simd: Simd) -> Summary {
    const LOW_BITS: u64 = u64::MAX / 3;
    let count = |outcome| {
        let everywhere = u64::from(Outcomes::ended(outcome)) * LOW_BITS;
        let equal_pairs = |word: u64| !((word ^ everywhere) | (word ^ everywhere) >> 1) & LOW_BITS;
        count_bits(&codes[cells.start / 4..cells.end / 4], simd, equal_pairs) as u64
    };
    Summary { outcomes: Outcome::ALL.map(count), ..Summary::default() }
}

fn tally_grundy(values: &[u16], simd: Simd) -> Summary {
    let mut summary = Summary::default();
    // A chunk's sum fits 32 bits.
    for chunk in values.chunks(1 << 15) {
        let part = simd.run(
            #[inline(always)]
            || {
                let mut zeros = 0u32;
                let mut sum = 0u32;
                let mut greatest = 0u16;
                for &value in chunk {
                    zeros += u32::from(value == 0);
                    sum += u32::from(value);
                    greatest = greatest.max(value);
                }
                let outcomes = Summary::decided(chunk.len(), zeros as usize);
                Summary { grundy_sum: sum.into(), grundy_max: Some(greatest.into()), ..outcomes }
            },
        );
        summary.add_times(&part, 1);
    }
    summary
}

/// The set bits of `change(word)` over whole words.
fn count_bits(bytes: &[u8], simd: Simd, change: impl Fn(u64) -> u64) -> usize {
    simd.run(
        #[inline(always)]
        || bytes.as_chunks().0.iter().map(|word| change(u64::from_le_bytes(*word)).count_ones() as usize).sum(),
    )
}
