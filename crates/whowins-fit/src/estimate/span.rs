//! Sets of numbers that hold a value which is not known exactly, and arithmetic on them.

use whowins_rules::{BinOp, CmpOp};

/// The numbers `x ^ mask` for x in `low..=high`. The mask keeps a xor with a known number exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    low: i128,
    high: i128,
    /// It is 0 where there is one number, or a negative one.
    mask: i128,
    /// Where it is a linear function of the one unknown, and has no mask: whether it rises with that.
    rises: Option<bool>,
}

impl From<i128> for Span {
    fn from(value: i128) -> Span {
        Span::new(value, value)
    }
}

impl Span {
    pub fn new(low: i128, high: i128) -> Span {
        Span { low, high, mask: 0, rises: None }
    }

    /// A linear function of the one unknown, by its values at the ends of that one's range. So `x - k` and `y + k` are
    /// seen to have a fixed sum.
    pub fn linear(first: i128, last: i128) -> Span {
        Span { rises: (first != last).then_some(first < last), ..Span::new(first.min(last), first.max(last)) }
    }

    fn line(self) -> Option<(i128, i128)> {
        let rises = self.rises.or(self.exact().map(|_| true))?;
        Some(if rises { (self.low, self.high) } else { (self.high, self.low) })
    }

    /// The operation, where the result is linear too.
    fn op_on_lines(self, op: BinOp, other: Span) -> Option<Span> {
        let ((a, b), (c, d)) = (self.line()?, other.line()?);
        match op {
            BinOp::Add => Some(Span::linear(a.checked_add(c)?, b.checked_add(d)?)),
            BinOp::Sub => Some(Span::linear(a.checked_sub(c)?, b.checked_sub(d)?)),
            BinOp::Mul if a == b || c == d => Some(Span::linear(a.checked_mul(c)?, b.checked_mul(d)?)),
            BinOp::Min | BinOp::Max if a <= c && b <= d => Some(if op == BinOp::Min { self } else { other }),
            BinOp::Min | BinOp::Max if a >= c && b >= d => Some(if op == BinOp::Min { other } else { self }),
            _ => None,
        }
    }

    /// A condition counts as 0 or 1.
    pub fn of_truth(truth: Option<bool>) -> Span {
        truth.map_or(Span::new(0, 1), |holds| i128::from(holds).into())
    }

    pub fn exact(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// The bits that all its numbers share, and a mask of the others, where none is negative.
    fn bits(self) -> Option<(i128, i128)> {
        let free = (self.low >= 0).then(|| (self.low ^ self.high).checked_ilog2())?;
        let free = free.map_or(0, |top| i128::MAX >> (126 - top));
        Some(((self.low ^ self.mask) & !free, free))
    }

    /// No number of it is less than the first, or greater than the second.
    pub fn ends(self) -> (i128, i128) {
        if self.mask != 0
            && let Some((shared, free)) = self.bits()
        {
            return (shared, shared | free);
        }
        (self.low, self.high)
    }

    /// It holds the numbers of both.
    pub fn or(self, other: Span) -> Span {
        let ((a, b), (c, d)) = (self.ends(), other.ends());
        Span::new(a.min(c), b.max(d))
    }

    pub fn abs(self) -> Option<Span> {
        let (low, high) = self.ends();
        let (least, greatest) = (high.checked_neg()?.max(low).max(0), low.checked_neg()?.max(high));
        Some(Span::new(least, greatest))
    }

    /// `None` where the operation may be an error, or is not followed.
    pub fn op(self, op: BinOp, other: Span) -> Option<Span> {
        if op == BinOp::Add && self.exact() == Some(0) {
            return Some(other);
        }
        if let Some(line) = self.op_on_lines(op, other) {
            return Some(line);
        }
        let ((a, b), (c, d)) = (self.ends(), other.ends());
        let corners = |work: fn(i128, i128) -> Option<i128>| {
            let all = [work(a, c)?, work(a, d)?, work(b, c)?, work(b, d)?];
            Some(Span::new(all.into_iter().min()?, all.into_iter().max()?))
        };
        let power = || other.exact().filter(|shift| (0..127).contains(shift)).map(|shift| Span::from(1 << shift));
        match op {
            BinOp::Add => Some(Span::new(a.checked_add(c)?, b.checked_add(d)?)),
            BinOp::Sub => Some(Span::new(a.checked_sub(d)?, b.checked_sub(c)?)),
            BinOp::Min => Some(Span::new(a.min(c), b.min(d))),
            BinOp::Max => Some(Span::new(a.max(c), b.max(d))),
            BinOp::Mul => corners(i128::checked_mul),
            BinOp::Div if c > 0 => corners(i128::checked_div_euclid),
            BinOp::Mod if c == d && c > 0 && a.div_euclid(c) == b.div_euclid(c) => {
                Some(Span::new(a.rem_euclid(c), b.rem_euclid(c)))
            }
            BinOp::Mod if c > 0 => Some(Span::new(0, d - 1)),
            BinOp::Shl => self.op(BinOp::Mul, power()?),
            BinOp::Shr => self.op(BinOp::Div, power()?),
            BinOp::Xor | BinOp::And | BinOp::Or => self.bitwise(op, other),
            _ => None,
        }
    }

    fn bitwise(self, op: BinOp, other: Span) -> Option<Span> {
        let ((a, a_free), (b, b_free)) = (self.bits()?, other.bits()?);
        let free = a_free | b_free;
        Some(match op {
            BinOp::Xor if free == 0 => (a ^ b).into(),
            BinOp::Xor if b_free == 0 => Span { mask: self.mask ^ b, rises: None, ..self },
            BinOp::Xor if a_free == 0 => Span { mask: other.mask ^ a, rises: None, ..other },
            BinOp::Xor => Span::new((a ^ b) & !free, (a ^ b) | free),
            BinOp::And => Span::new(a & b, (a | a_free) & (b | b_free)),
            _ => Span::new(a | b, a | b | free),
        })
    }

    /// Whether it is sure not to hold the one number that `other` is.
    fn lacks(self, other: Span) -> bool {
        other.exact().is_some_and(|value| !(self.low..=self.high).contains(&(value ^ self.mask)))
    }

    /// Whether the comparison holds, where that is the same for all their numbers.
    pub fn compare(self, op: CmpOp, other: Span) -> Option<bool> {
        if other.rises.is_some()
            && let Some(difference) = self.op_on_lines(BinOp::Sub, other)
        {
            return difference.compare(op, 0.into());
        }
        let ((a, b), (c, d)) = (self.ends(), other.ends());
        match op {
            CmpOp::Eq if b < c || d < a || self.lacks(other) || other.lacks(self) => Some(false),
            CmpOp::Eq => (a == b && c == d).then_some(true),
            CmpOp::Lt => (b < c || a >= d).then_some(b < c),
            CmpOp::Gt => other.compare(CmpOp::Lt, self),
            CmpOp::Ne | CmpOp::Ge | CmpOp::Le => self.compare(op.negated(), other).map(|holds| !holds),
        }
    }
}
