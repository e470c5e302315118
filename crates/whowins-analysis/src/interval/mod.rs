//! Intervals of integers. Their ends are exact and may be infinite, or for dense tables are machine words.

mod arithmetic;
mod end;

use whowins_rules::Int;

pub use end::End;
use end::MOST_BITS;

/// Machine words stay strictly within ± this, so that a sum of two cannot overflow.
pub const LIMIT: i64 = 1 << 61;

/// The nearest number within ± [`LIMIT`].
pub fn clamped(value: &Int) -> i64 {
    let beyond = if value.is_negative() { -LIMIT } else { LIMIT };
    value.to_i64().unwrap_or(beyond).clamp(-LIMIT, LIMIT)
}

/// The integers from `low` to `high`. It is empty where `low > high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval<T = End> {
    /// The least member.
    pub low: T,
    /// The greatest member.
    pub high: T,
}

impl<T: Ord + Clone> Interval<T> {
    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    /// Whether `value` is a member.
    pub fn contains(&self, value: &T) -> bool {
        self.low <= *value && *value <= self.high
    }

    /// Whether both ends of `other` are members.
    pub fn encloses(&self, other: &Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The members of both.
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        Interval { low: (&self.low).max(&other.low).clone(), high: (&self.high).min(&other.high).clone() }
    }

    /// The least interval that holds both.
    #[must_use]
    pub fn hull(&self, other: &Self) -> Self {
        if self.is_empty() {
            other.clone()
        } else if other.is_empty() {
            self.clone()
        } else {
            Interval { low: (&self.low).min(&other.low).clone(), high: (&self.high).max(&other.high).clone() }
        }
    }
}

impl Interval {
    /// Every integer.
    pub const ALL: Interval = Interval { low: End::Below, high: End::Above };
    /// No integer.
    pub const EMPTY: Interval = Interval { low: End::Above, high: End::Below };
    /// 0, 1, 2, …
    pub const NATURALS: Interval = Interval { low: End::At(Int::ZERO), high: End::Above };

    /// From `low` to `high`, or without the end that is too long to compute with.
    pub fn new(low: impl Into<End>, high: impl Into<End>) -> Interval {
        let or_else = |end: End, infinite: End| match &end {
            End::At(value) if value.bits() > MOST_BITS => infinite,
            _ => end,
        };
        match (low.into(), high.into()) {
            (End::Above, _) | (_, End::Below) => Interval::EMPTY,
            (low, high) => Interval { low: or_else(low, End::Below), high: or_else(high, End::Above) },
        }
    }

    /// Just `value`.
    pub fn point(value: &Int) -> Interval {
        Interval::new(value.clone(), value.clone())
    }

    /// Whether no member is below `least`.
    pub fn at_least(&self, least: i64) -> bool {
        self.low >= least.into()
    }

    /// Whether no member is above `most`.
    pub fn at_most(&self, most: i64) -> bool {
        self.high <= most.into()
    }

    /// Its one member.
    pub fn only(&self) -> Option<&Int> {
        self.low.finite().filter(|_| self.low == self.high)
    }

    /// About how many members it has.
    pub fn size(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.high.plus(&self.low.negated()).to_f64() + 1.0 }
    }

    /// Whether every member has at most `bits` bits besides its sign.
    pub fn fits(&self, bits: u64) -> bool {
        self.is_empty() || self.magnitude().finite().is_some_and(|most| most.bits() <= bits)
    }

    /// The greatest absolute value.
    pub fn magnitude(&self) -> End {
        self.high.clone().max(self.low.negated())
    }

    /// With each member [`clamped`].
    pub fn clamped(&self) -> Interval<i64> {
        let word = |end: &End| match end {
            End::Below => -LIMIT,
            End::At(value) => clamped(value),
            End::Above => LIMIT,
        };
        Interval { low: word(&self.low), high: word(&self.high) }
    }
}

impl Interval<i64> {
    /// From `low` to `high`, which are within ± [`LIMIT`].
    pub const fn words(low: i64, high: i64) -> Interval<i64> {
        Interval { low, high }
    }

    /// How many members it has.
    pub fn count(self) -> i64 {
        (self.high - self.low + 1).max(0)
    }

    /// The same with exact ends, for arithmetic.
    pub fn exact(self) -> Interval {
        Interval::new(self.low, self.high)
    }
}
