//! Operations on two numbers, each with its value and its text.

use super::phrase::{Level, Phrase};

/// The value of an expression that is an error, or too large to follow.
pub(super) const UNDEFINED: i64 = i64::MIN;

/// A comparison gives 1 where it holds, and else 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Xor,
    And,
    Min,
    Max,
    Distance,
    Eq,
    Lt,
    Le,
    Gt,
}

impl Op {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        if a == UNDEFINED || b == UNDEFINED {
            return UNDEFINED;
        }
        match self {
            Op::Add => a.checked_add(b).unwrap_or(UNDEFINED),
            Op::Sub => a.checked_sub(b).unwrap_or(UNDEFINED),
            Op::Mul => a.checked_mul(b).unwrap_or(UNDEFINED),
            Op::Div | Op::Mod if b <= 0 => UNDEFINED,
            Op::Div => a.div_euclid(b),
            Op::Mod if b == 2 => a & 1,
            Op::Mod => a.rem_euclid(b),
            Op::Xor => a ^ b,
            Op::And => a & b,
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::Distance => i64::try_from(a.abs_diff(b)).unwrap_or(UNDEFINED),
            Op::Eq => i64::from(a == b),
            Op::Lt => i64::from(a < b),
            Op::Le => i64::from(a <= b),
            Op::Gt => i64::from(a > b),
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Op::Eq | Op::Lt | Op::Le | Op::Gt)
    }

    pub fn phrase(self, a: &Phrase, b: &Phrase) -> Phrase {
        let infix = |sign, level, left, right| Phrase::new(format!("{} {sign} {}", a.at(left), b.at(right)), level);
        let comparison = |sign| infix(sign, Level::Comparison, Level::Sum, Level::Sum);
        match self {
            Op::Add => infix("+", Level::Sum, Level::Sum, Level::Sum),
            Op::Sub => infix("-", Level::Sum, Level::Sum, Level::Product),
            Op::Mul => infix("*", Level::Product, Level::Product, Level::Tight),
            Op::Div => infix("/", Level::Product, Level::Product, Level::Tight),
            Op::Mod => infix("%", Level::Product, Level::Product, Level::Tight),
            Op::Xor => infix("xor", Level::Bitwise, Level::Tight, Level::Tight),
            Op::And => infix("&", Level::Bitwise, Level::Tight, Level::Tight),
            Op::Min => Phrase::tight(format!("min({a}, {b})")),
            Op::Max => Phrase::tight(format!("max({a}, {b})")),
            Op::Distance => Phrase::tight(format!("abs({})", Op::Sub.phrase(a, b))),
            Op::Eq => comparison("==").denied_by(comparison("!=")),
            Op::Lt => comparison("<").denied_by(comparison(">=")),
            Op::Le => comparison("<=").denied_by(comparison(">")),
            Op::Gt => comparison(">").denied_by(comparison("<=")),
        }
    }
}

/// That `number` leaves the remainder `parity` by 2.
pub(super) fn has_parity(number: &Phrase, parity: i64) -> Phrase {
    let leaves = |remainder| Op::Eq.phrase(&Op::Mod.phrase(number, &Phrase::number(2)), &Phrase::number(remainder));
    leaves(parity).denied_by(leaves(1 - parity))
}
