//! Interval arithmetic: bounds on the result of each operation of the rule language.
//!
//! The bounds also hold the stand-ins for operations that fail. Dividing by zero gives 0, and a negative exponent,
//! shift or argument of a root counts as 0.

use whowins_rules::{BinOp, Int, UnOp};

use super::{End, Interval};

impl Interval {
    /// With members below `least` raised to it.
    #[must_use]
    pub fn raised(&self, least: i64) -> Interval {
        self.binary(BinOp::Max, &Interval::new(least, least))
    }

    /// Holds `op` of each member.
    #[must_use]
    pub fn unary(&self, op: UnOp) -> Interval {
        if self.is_empty() {
            return Interval::EMPTY;
        }
        match op {
            UnOp::Neg => Interval { low: self.high.negated(), high: self.low.negated() },
            UnOp::Abs => {
                let nearest_to_zero = self.low.clone().max(self.high.negated()).max(0.into());
                Interval::new(nearest_to_zero, self.magnitude())
            }
            UnOp::Isqrt => {
                let root = |end: &End| end.finite().and_then(Int::isqrt).map_or(end.clone(), End::At);
                let natural = self.raised(0);
                Interval::new(root(&natural.low), root(&natural.high))
            }
            UnOp::Popcount => {
                let most_bits = self.raised(0).high.finite().map_or(End::Above, |most| most.bits().into());
                Interval::new(i32::from(self.at_least(1)), most_bits)
            }
        }
    }

    /// Holds `op` of each member and each member of `other`.
    #[must_use]
    pub fn binary(&self, op: BinOp, other: &Interval) -> Interval {
        let a = self;
        let b = other;
        if a.is_empty() || b.is_empty() {
            return Interval::EMPTY;
        }
        match op {
            BinOp::Add => Interval::new(a.low.plus(&b.low), a.high.plus(&b.high)),
            BinOp::Sub => a.binary(BinOp::Add, &b.unary(UnOp::Neg)),
            BinOp::Mul => corners(a, b, End::times),
            BinOp::Div => quotient(a, b),
            BinOp::Mod => remainder(a, b),
            BinOp::Pow => power(a, b),
            BinOp::Shl => a.binary(BinOp::Mul, &power(&Interval::new(2, 2), b)),
            BinOp::Shr => quotient(a, &power(&Interval::new(2, 2), b)),
            BinOp::And if a.at_least(0) && b.at_least(0) => Interval::new(0, (&a.high).min(&b.high).clone()),
            BinOp::And if a.at_least(0) => Interval::new(0, a.high.clone()),
            BinOp::And if b.at_least(0) => Interval::new(0, b.high.clone()),
            BinOp::And | BinOp::Or | BinOp::Xor => as_many_bits(a, b),
            BinOp::Min => Interval { low: (&a.low).min(&b.low).clone(), high: (&a.high).min(&b.high).clone() },
            BinOp::Max => Interval { low: (&a.low).max(&b.low).clone(), high: (&a.high).max(&b.high).clone() },
            BinOp::Gcd => Interval::new(i32::from(a.at_least(1) || b.at_least(1)), a.magnitude().max(b.magnitude())),
            BinOp::Zeros => Interval::new(0, a.raised(0).unary(UnOp::Popcount).high),
        }
    }
}

/// For an operation that is monotone in each operand, and so has its extremes where both are at an end.
fn corners(a: &Interval, b: &Interval, apply: fn(&End, &End) -> End) -> Interval {
    let mut results = [apply(&a.low, &b.low), apply(&a.low, &b.high), apply(&a.high, &b.low), apply(&a.high, &b.high)];
    results.sort();
    let [least, _, _, greatest] = results;
    Interval::new(least, greatest)
}

fn around_zero(magnitude: End) -> Interval {
    Interval::new(magnitude.negated(), magnitude)
}

fn quotient(dividend: &Interval, divisor: &Interval) -> Interval {
    if divisor.at_least(1) {
        corners(dividend, divisor, End::floor_div)
    } else if dividend.at_least(0) && divisor.at_least(0) {
        Interval::new(0, dividend.high.clone())
    } else {
        around_zero(dividend.magnitude())
    }
}

fn remainder(dividend: &Interval, divisor: &Interval) -> Interval {
    let low = divisor.low.plus(&1.into()).min(0.into());
    let high = divisor.high.plus(&(-1).into()).max(0.into());
    Interval::new(low, if dividend.at_least(0) { high.min(dividend.high.clone()) } else { high })
}

fn power(base: &Interval, exponent: &Interval) -> Interval {
    let exponent = exponent.raised(0);
    let most = base.magnitude().max(1.into()).power(&exponent.high);
    if base.at_least(1) {
        let least = base.low.power(&exponent.low);
        Interval::new(if least == End::Above { 1.into() } else { least }, most)
    } else if base.at_least(0) {
        Interval::new(0, most)
    } else {
        around_zero(most)
    }
}

/// All numbers with no more bits than the operands have, and negative only if one of them can be.
fn as_many_bits(a: &Interval, b: &Interval) -> Interval {
    let magnitude = a.magnitude().max(b.magnitude());
    let next_power = magnitude.finite().map_or(End::Above, |most| Int::ONE.shifted_left(most.bits()).into());
    let low = if a.at_least(0) && b.at_least(0) { 0.into() } else { next_power.negated() };
    Interval::new(low, next_power.plus(&(-1).into()))
}
