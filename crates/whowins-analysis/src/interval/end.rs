//! The ends of intervals: the integers, with an infinity on each side.

use whowins_rules::Int;

use End::{Above, At, Below};

/// An end with more bits than this counts as infinite, which bounds the cost of arithmetic.
pub(super) const MOST_BITS: u64 = 1 << 14;

/// An integer, or an infinity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    /// Less than every integer.
    Below,
    /// That integer.
    At(Int),
    /// Greater than every integer.
    Above,
}

impl<T: Into<Int>> From<T> for End {
    fn from(value: T) -> End {
        At(value.into())
    }
}

impl End {
    /// The integer, if it is one.
    pub fn finite(&self) -> Option<&Int> {
        if let At(value) = self { Some(value) } else { None }
    }

    /// The nearest floating-point number, for estimates.
    pub fn to_f64(&self) -> f64 {
        match self {
            Below => f64::NEG_INFINITY,
            At(value) => {
                let shift = value.bits().saturating_sub(62);
                let leading = value.shifted_right(shift).to_i64().unwrap_or_default();
                leading as f64 * (shift as f64).exp2()
            }
            Above => f64::INFINITY,
        }
    }

    pub(crate) fn negated(&self) -> End {
        match self {
            Below => Above,
            At(value) => At(-value),
            Above => Below,
        }
    }

    /// Of two lower ends, or of two upper ends.
    pub(crate) fn plus(&self, other: &End) -> End {
        match (self, other) {
            (At(a), At(b)) => At(a + b),
            (At(_), infinite) | (infinite, _) => infinite.clone(),
        }
    }

    pub(crate) fn times(&self, other: &End) -> End {
        let zero = End::from(0);
        match (self, other) {
            (At(a), At(b)) => At(a * b),
            _ if *self == zero || *other == zero => zero,
            _ if (*self > zero) == (*other > zero) => Above,
            _ => Below,
        }
    }

    /// Rounded down; `divisor` is positive.
    pub(crate) fn floor_div(&self, divisor: &End) -> End {
        match (self, divisor) {
            (At(a), At(b)) => At(a.div_mod(b).map_or(Int::ZERO, |(quotient, _)| quotient)),
            (At(a), _) => End::from(if a.is_negative() { -1 } else { 0 }),
            (infinite, _) => infinite.clone(),
        }
    }

    /// Rounded up; `divisor` is positive.
    pub(crate) fn ceil_div(&self, divisor: &End) -> End {
        self.negated().floor_div(divisor).negated()
    }

    /// Of natural numbers; too large a result is `Above`.
    pub(super) fn power(&self, exponent: &End) -> End {
        let exponent = exponent.finite().and_then(Int::to_u64);
        match (self, exponent) {
            (_, Some(0)) => 1.into(),
            (At(base), _) if base.bits() <= 1 => self.clone(),
            (At(base), Some(count)) if (base.bits() - 1).saturating_mul(count) <= MOST_BITS => {
                At(base.pow(count as u32))
            }
            _ => Above,
        }
    }
}
