//! Sparse space: a split of the values into rare and common ones, where two common values xor to a rare one.

/// The value v is *common* at heap n when `popcount(v & mask) + (n + phase) * alternates` is odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Space {
    /// Never zero.
    pub mask: u16,
    pub alternates: bool,
    /// The parity that all splitting takes share, when `alternates`.
    pub phase: usize,
}

impl Space {
    /// The space with the fewest rare heaps, by a Walsh–Hadamard transform of the counts at even and at odd heaps.
    pub fn fit(counts: &[[u64; 2]], splitting_takes: &[usize]) -> Space {
        let phase = splitting_takes.first().map_or(0, |take| take % 2);
        let may_alternate = splitting_takes.iter().all(|take| take % 2 == phase);
        let mut best = Space { mask: 1, alternates: false, phase };
        let mut least_excess = i64::MAX;
        for alternates in [false, true].into_iter().filter(|&alternates| may_alternate || !alternates) {
            let sign = if alternates { -1 } else { 1 };
            let mut excess: Vec<i64> =
                counts.iter().map(|count| count[phase] as i64 + sign * count[1 - phase] as i64).collect();
            excess.resize(counts.len().next_power_of_two(), 0);
            walsh_hadamard(&mut excess);
            // Now excess[mask] is the rare heaps less the common ones.
            for (mask, &excess) in excess.iter().enumerate().skip(1) {
                if excess < least_excess {
                    least_excess = excess;
                    best = Space { mask: mask as u16, alternates, phase };
                }
            }
        }
        best
    }

    #[inline(always)]
    pub fn is_common(self, value: u16, heap: usize) -> bool {
        ((value & self.mask).count_ones() as usize + usize::from(self.alternates) * (heap + self.phase)) % 2 == 1
    }

    /// Whether a common heap `back` below n, xor `value`, is common at n.
    pub fn keeps_common(self, value: u16, back: usize) -> bool {
        ((value & self.mask).count_ones() as usize + usize::from(self.alternates) * back).is_multiple_of(2)
    }

    /// The value without the mask's lowest bit. This is linear, and keeps the order among common or among rare values.
    #[inline(always)]
    pub fn code(self, value: u16) -> u16 {
        let below = (1 << self.mask.trailing_zeros()) - 1;
        value & below | value >> 1 & !below
    }

    /// The common or the rare value at `heap` that has this code.
    pub fn value(self, code: u8, heap: usize, common: bool) -> u16 {
        let bit = 1 << self.mask.trailing_zeros();
        let value = u16::from(code) & (bit - 1) | (u16::from(code) & !(bit - 1)) << 1;
        if self.is_common(value, heap) == common { value } else { value | bit }
    }
}

/// In place; the length is a power of two.
fn walsh_hadamard(values: &mut [i64]) {
    for half in (0..values.len().ilog2()).map(|bit| 1 << bit) {
        for pair in values.chunks_exact_mut(2 * half) {
            let (left, right) = pair.split_at_mut(half);
            left.iter_mut().zip(right).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}
