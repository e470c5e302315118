//! Sliding windows: the values on a segment, updated from those on the last segment of the same line.

/// A summary of a multiset of values.
pub(super) trait Tally: Clone + Default + Send {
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
        let (end, mut read) = (low + len * stride, 0);
        let mut is_exact = self.low.abs_diff(low) + self.end.abs_diff(end) < len * stride;
        while is_exact && self.end < end {
            self.tally.add(value(self.end));
            (self.end, read) = (self.end + stride, read + 1);
        }
        while is_exact && self.low > low {
            (self.low, read) = (self.low - stride, read + 1);
            self.tally.add(value(self.low));
        }
        while is_exact && self.low < low {
            is_exact = self.tally.remove(value(self.low));
            (self.low, read) = (self.low + stride, read + 1);
        }
        while is_exact && self.end > end {
            (self.end, read) = (self.end - stride, read + 1);
            is_exact = self.tally.remove(value(self.end));
        }
        if !is_exact {
            self.tally.clear();
            (low..end).step_by(stride).for_each(|slot| self.tally.add(value(slot)));
            (self.low, self.end, read) = (low, end, read + len);
        }
        read
    }
}

/// How often each of four ranks occurs.
#[derive(Clone, Default)]
pub(super) struct Counts(pub [u32; 4]);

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
    bits: Vec<u64>,
    /// Every value below this is present.
    pub full: usize,
    /// How many values are [`Present::UNKNOWN`].
    pub unknown: u32,
}

impl Present {
    pub const UNKNOWN: u32 = 1 << 31;

    /// The least absent value from `from` on.
    #[inline(always)]
    pub fn absent_from(&mut self, from: usize) -> usize {
        let mut value = from.max(self.full);
        let is_first = value == self.full;
        while let Some(word) = self.bits.get(value / 64) {
            let present = (word >> (value % 64)).trailing_ones() as usize;
            value += present;
            if present == 0 || !value.is_multiple_of(64) {
                break;
            }
        }
        self.full = if is_first { value } else { self.full };
        value
    }
}

impl Tally for Present {
    #[inline(always)]
    fn add(&mut self, value: u32) {
        if value == Present::UNKNOWN {
            return self.unknown += 1;
        }
        let value = value as usize;
        if value >= self.counts.len() {
            self.bits.resize(value / 64 + 1, 0);
            self.counts.resize(64 * self.bits.len(), 0);
        }
        self.counts[value] += 1;
        self.bits[value / 64] |= 1 << (value % 64);
    }

    #[inline(always)]
    fn remove(&mut self, value: u32) -> bool {
        let Some(count) = self.counts.get_mut(value as usize) else {
            self.unknown -= 1;
            return true;
        };
        *count -= 1;
        if *count == 0 {
            self.bits[value as usize / 64] &= !(1 << (value % 64));
            self.full = self.full.min(value as usize);
        }
        true
    }

    fn clear(&mut self) {
        self.counts.clear();
        self.bits.clear();
        (self.full, self.unknown) = (0, 0);
    }

    fn bytes(&self) -> usize {
        4 * self.counts.capacity() + 8 * self.bits.capacity()
    }
}
