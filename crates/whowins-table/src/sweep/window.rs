//! Sliding windows: the values on a segment, updated from those on the last segment of the same line.

use crate::valuation::{Grundy, Valuation};

/// A summary of a multiset of values.
pub(super) trait Tally: Clone + Default + Send + 'static {
    fn add(&mut self, value: u32);
    /// Returns false where the summary must now be made anew.
    fn remove(&mut self, value: u32) -> bool;
    fn clear(&mut self) {
        *self = Self::default();
    }
    /// The memory that it holds beyond its own size.
    fn bytes(&self) -> usize {
        0
    }
}

/// The slots `low`, `low + stride`, … below `end`.
#[derive(Clone, Default)]
pub(super) struct Window<T> {
    low: usize,
    end: usize,
    pub tally: T,
}

impl<T: Tally> Window<T> {
    /// Moves to `len` slots from `low`, which is on its line. Returns how many slots that read.
    #[inline(always)]
    pub fn slide(&mut self, low: usize, len: usize, stride: usize, value: impl Fn(usize) -> u32) -> usize {
        let end = low + len * stride;
        let mut read = 0;
        let mut is_exact = self.low.abs_diff(low) + self.end.abs_diff(end) < len * stride;
        while is_exact && self.end < end {
            self.tally.add(value(self.end));
            self.end += stride;
            read += 1;
        }
        while is_exact && self.low > low {
            self.low -= stride;
            read += 1;
            self.tally.add(value(self.low));
        }
        while is_exact && self.low < low {
            is_exact = self.tally.remove(value(self.low));
            self.low += stride;
            read += 1;
        }
        while is_exact && self.end > end {
            self.end -= stride;
            read += 1;
            is_exact = self.tally.remove(value(self.end));
        }
        if !is_exact {
            self.tally.clear();
            (low..end).step_by(stride).for_each(|slot| self.tally.add(value(slot)));
            self.low = low;
            self.end = end;
            read += len;
        }
        read
    }
}

/// How often each of four codes occurs.
#[derive(Clone, Default)]
pub(super) struct Counts([u32; 4]);

impl Counts {
    /// The least code that occurs, or 4.
    #[inline(always)]
    pub fn least(&self) -> u32 {
        (0..4).fold(1u32 << 4, |present, code| present | u32::from(self.0[code] > 0) << code).trailing_zeros()
    }
}

impl Tally for Counts {
    #[inline(always)]
    fn add(&mut self, value: u32) {
        self.0[value as usize % 4] += 1;
    }

    #[inline(always)]
    fn remove(&mut self, value: u32) -> bool {
        self.0[value as usize % 4] -= 1;
        true
    }
}

/// The least value, and how often it occurs.
#[derive(Clone, Default)]
pub(super) struct Least {
    pub value: u32,
    count: u32,
}

impl Tally for Least {
    #[inline(always)]
    fn add(&mut self, value: u32) {
        if value < self.value || self.count == 0 {
            *self = Least { value, count: 0 };
        }
        self.count += u32::from(value == self.value);
    }

    #[inline(always)]
    fn remove(&mut self, value: u32) -> bool {
        self.count -= u32::from(value == self.value);
        self.count > 0
    }
}

/// A multiset of Grundy values.
#[derive(Clone, Default)]
pub(super) struct Present {
    counts: Vec<u32>,
    /// A bit for each value that is present, then a bit for each full word of the level below.
    levels: [Vec<u64>; 4],
    /// How many values are unknown.
    pub unknown: u32,
}

impl Present {
    /// The least absent value from `from` on.
    #[inline(always)]
    pub fn absent_from(&self, from: usize) -> usize {
        let run = |level: usize, at: usize| {
            self.levels[level].get(at / 64).map_or(0, |word| (word >> (at % 64)).trailing_ones() as usize)
        };
        let mut level = 0;
        let mut at = from;
        // Up while the run reaches the end of its word, and then down into the first word that is not full.
        loop {
            let len = run(level, at);
            at += len;
            if len == 0 || !at.is_multiple_of(64) {
                return (0..level).rev().fold(at, |at, level| 64 * at + run(level, 64 * at));
            }
            if level + 1 < self.levels.len() {
                level += 1;
                at /= 64;
            }
        }
    }
}

impl Tally for Present {
    #[inline(always)]
    fn add(&mut self, value: u32) {
        if value == Grundy::UNKNOWN {
            return self.unknown += 1;
        }
        let mut at = value as usize;
        if at >= self.counts.len() {
            self.counts.resize(at / 64 * 64 + 64, 0);
        }
        self.counts[at] += 1;
        for level in &mut self.levels {
            if at / 64 >= level.len() {
                level.resize(at / 64 + 1, 0);
            }
            level[at / 64] |= 1 << (at % 64);
            at /= 64;
            if level[at] != !0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, value: u32) -> bool {
        let mut at = value as usize;
        let Some(count) = self.counts.get_mut(at) else {
            self.unknown -= 1;
            return true;
        };
        *count -= 1;
        if *count == 0 {
            for level in &mut self.levels {
                let was_full = level[at / 64] == !0;
                level[at / 64] &= !(1 << (at % 64));
                at /= 64;
                if !was_full {
                    break;
                }
            }
        }
        true
    }

    fn clear(&mut self) {
        self.counts.clear();
        self.levels.iter_mut().for_each(Vec::clear);
        self.unknown = 0;
    }

    fn bytes(&self) -> usize {
        5 * self.counts.capacity()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_absent_value_is_found_across_levels() {
        const END: u32 = 300_000;
        let mut rng = whowins_testkit::Rng::with_seed(1);
        let mut present = Present::default();
        (0..END).for_each(|value| present.add(value));
        for _ in 0..2000 {
            let mut pick = || rng.u32(1..END) >> rng.u32(..3) >> 6 << 6 | [0, 17, 63][rng.usize(..3)];
            let absent = [pick(), pick()].map(|value| value.min(END - 1));
            let from = pick().min(END);
            let absent = if absent[0] == absent[1] { &absent[1..] } else { &absent[..] };
            absent.iter().for_each(|&value| assert!(present.remove(value)));
            let expected = absent.iter().copied().filter(|&value| value >= from).min().unwrap_or(END);
            assert_eq!(present.absent_from(from as usize), expected as usize);
            absent.iter().for_each(|&value| present.add(value));
        }
    }
}
