//! What the translation knows of a number's size. It is kept apart from the intervals of `whowins-analysis`, so that
//! a theorem rests on these few lines and not on that crate.

use num_bigint::BigInt;
use num_traits::Signed;

/// The least and the greatest possible value, where known.
#[derive(Clone, Debug)]
pub(super) struct Ends {
    pub low: Option<BigInt>,
    pub high: Option<BigInt>,
}

fn of_both(a: Option<BigInt>, b: Option<BigInt>, join: fn(BigInt, BigInt) -> BigInt) -> Option<BigInt> {
    Some(join(a?, b?))
}

fn of_either(a: Option<BigInt>, b: Option<BigInt>, join: fn(BigInt, BigInt) -> BigInt) -> Option<BigInt> {
    a.into_iter().chain(b).reduce(join)
}

impl Ends {
    pub const NATURAL: Ends = Ends { low: Some(BigInt::ZERO), high: None };

    pub fn exactly(value: BigInt) -> Ends {
        Ends { low: Some(value.clone()), high: Some(value) }
    }

    pub fn is_natural(&self) -> bool {
        self.low.as_ref().is_some_and(|low| !low.is_negative())
    }

    /// Those of a number that is one of the two.
    pub fn hull(self, other: Ends) -> Ends {
        Ends { low: of_both(self.low, other.low, Ord::min), high: of_both(self.high, other.high, Ord::max) }
    }

    /// Those of the smaller of two numbers.
    pub fn of_min(self, other: Ends) -> Ends {
        Ends { low: of_both(self.low, other.low, Ord::min), high: of_either(self.high, other.high, Ord::min) }
    }

    /// Those of the larger of two numbers.
    pub fn of_max(self, other: Ends) -> Ends {
        Ends { low: of_either(self.low, other.low, Ord::max), high: of_both(self.high, other.high, Ord::max) }
    }

    /// Those of a number that is also at most `cap`.
    pub fn capped(self, cap: Option<BigInt>) -> Ends {
        Ends { high: of_either(self.high, cap, Ord::min), ..self }
    }

    /// Those of `self + factor · other`.
    pub fn plus(self, factor: &BigInt, other: Ends) -> Ends {
        let [low, high] = if factor.is_negative() { [other.high, other.low] } else { [other.low, other.high] };
        let add = |total: Option<BigInt>, end: Option<BigInt>| Some(total? + end? * factor);
        Ends { low: add(self.low, low), high: add(self.high, high) }
    }
}
