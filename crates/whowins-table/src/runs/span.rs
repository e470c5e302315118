//! Interval arithmetic in two machine words. It is exact on single numbers, and needs no heap, unlike that of `analysis`.

use whowins_rules::{BinOp, CmpOp, Int, UnOp};

/// No finite end is further from 0, so that adding two ends cannot overflow.
pub(super) const LARGEST: i128 = 1 << 124;
/// As a high end it means that there is none, and so does its negative as a low end.
pub(super) const ENDLESS: i128 = 2 * LARGEST;

/// The integers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub low: i128,
    pub high: i128,
}

/// What a condition is at all the positions in question; `None` where it may differ among them.
pub(super) type Truth = Option<bool>;

fn is_endless(end: i128) -> bool {
    end.abs() > LARGEST
}

#[inline]
fn times(a: i128, b: i128) -> i128 {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => i128::from(a) * i128::from(b),
        _ => a.saturating_mul(b).clamp(-ENDLESS, ENDLESS),
    }
}

/// Rounded down; `by` is positive.
#[inline]
fn over(end: i128, by: i128) -> i128 {
    match (u64::try_from(end), u64::try_from(by)) {
        (Ok(end), Ok(by)) => i128::from(end / by),
        _ if is_endless(end) => end,
        _ => end.div_euclid(by),
    }
}

/// Of natural numbers. From the exponent 127 on, the result is 0, 1 or endless.
fn power(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(exponent.min(127) as u32)
}

impl Span {
    pub const ALL: Span = Span { low: -ENDLESS, high: ENDLESS };

    /// Widened where an end is too large.
    #[inline]
    pub fn new(low: i128, high: i128) -> Span {
        Span {
            low: if low < -LARGEST { -ENDLESS } else { low.min(LARGEST) },
            high: if high > LARGEST { ENDLESS } else { high.max(-LARGEST) },
        }
    }

    #[inline]
    pub fn at(value: i128) -> Span {
        Span::new(value, value)
    }

    #[inline]
    pub fn of(value: &Int) -> Span {
        match value.to_i64() {
            Some(word) => Span { low: word.into(), high: word.into() },
            None => Span::at(value.to_i128().unwrap_or(if value.is_negative() { -ENDLESS } else { ENDLESS })),
        }
    }

    /// Its one member.
    #[inline]
    pub fn only(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn meet(self, other: Span) -> Span {
        Span { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn hull(self, other: Span) -> Span {
        Span { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn is_within(self, other: Span) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn negated(self) -> Span {
        Span { low: -self.high, high: -self.low }
    }

    /// Both halves of a finite span of several members.
    pub fn halves(self) -> [Span; 2] {
        let middle = (self.low + self.high) >> 1;
        [Span { high: middle, ..self }, Span { low: middle + 1, ..self }]
    }

    /// From its first member to its last that leave `residue` when divided by `modulus`.
    pub fn aligned(self, residue: i128, modulus: i128) -> Span {
        if modulus == 1 {
            return self;
        }
        let slack = |end: i128, gap: i128| if is_endless(end) { 0 } else { gap.rem_euclid(modulus) };
        Span {
            low: self.low + slack(self.low, residue - self.low),
            high: self.high - slack(self.high, self.high - residue),
        }
    }

    #[inline]
    fn plus(self, other: Span) -> Span {
        let end = |a: i128, b: i128| {
            if is_endless(a) {
                a
            } else if is_endless(b) {
                b
            } else {
                a + b
            }
        };
        Span::new(end(self.low, other.low), end(self.high, other.high))
    }

    /// For an operation that is monotone in each operand, and so has its extremes where both are at an end.
    fn corners(self, other: Span, apply: fn(i128, i128) -> i128) -> Span {
        let [a, b] = [self.low, self.high].map(|end| (apply(end, other.low), apply(end, other.high)));
        Span::new(a.0.min(a.1).min(b.0).min(b.1), a.0.max(a.1).max(b.0).max(b.1))
    }

    /// Holds `op` of each member; `None` where that may be an error.
    pub fn unary(self, op: UnOp) -> Option<Span> {
        let Span { low, high } = self;
        Some(match op {
            UnOp::Neg => self.negated(),
            UnOp::Abs => Span::new(low.max(-high).max(0), high.max(-low)),
            UnOp::Isqrt | UnOp::Popcount if low < 0 => return None,
            UnOp::Isqrt => Span::new(low.isqrt(), if is_endless(high) { high } else { high.isqrt() }),
            UnOp::Popcount if low == high => Span::at(low.count_ones().into()),
            UnOp::Popcount => Span::new(low.min(1), high),
        })
    }

    /// Holds `op` of each member and each member of `other`. It is `None` where that may be an error, and for negative
    /// divisors and bases. No number is too large here.
    #[inline]
    pub fn binary(self, op: BinOp, other: Span) -> Option<Span> {
        let (a, b) = (self, other);
        let are_natural = a.low >= 0 && b.low >= 0;
        Some(match op {
            BinOp::Add => a.plus(b),
            BinOp::Sub => a.plus(b.negated()),
            BinOp::Mul if are_natural => Span::new(times(a.low, b.low), times(a.high, b.high)),
            BinOp::Mul => a.corners(b, times),
            BinOp::Div | BinOp::Mod if b.low < 1 => return None,
            BinOp::Div if are_natural => Span::new(over(a.low, b.high), over(a.high, b.low)),
            BinOp::Div => a.corners(b, over),
            BinOp::Min => Span { low: a.low.min(b.low), high: a.high.min(b.high) },
            BinOp::Max => Span { low: a.low.max(b.low), high: a.high.max(b.high) },
            _ => return a.seldom(op, b, are_natural),
        })
    }

    fn seldom(self, op: BinOp, other: Span, are_natural: bool) -> Option<Span> {
        let (a, b) = (self, other);
        let points = a.only().zip(b.only());
        Some(match (op, points) {
            (BinOp::Mod, _) => {
                let any = Span::new(0, b.plus(Span::at(-1)).high);
                let Some(quotient) = a.binary(BinOp::Div, b)?.only() else { return Some(any) };
                a.binary(BinOp::Sub, b.binary(BinOp::Mul, Span::at(quotient))?)?.meet(any)
            }
            (BinOp::Pow, _) if !are_natural => return None,
            // Only 0**0 = 1 breaks the order, and it is a corner.
            (BinOp::Pow, _) => a.corners(b, power),
            (BinOp::Shl, _) => a.binary(BinOp::Mul, Span::at(2).binary(BinOp::Pow, b)?)?,
            (BinOp::Shr, _) => a.binary(BinOp::Div, Span::at(2).binary(BinOp::Pow, b)?)?,
            (BinOp::And, Some((a, b))) => Span::at(a & b),
            (BinOp::Or, Some((a, b))) => Span::at(a | b),
            (BinOp::Xor, Some((a, b))) => Span::at(a ^ b),
            (BinOp::Gcd, Some((a, b))) => Span::of(&Int::from(a).gcd(&b.into())),
            (BinOp::Zeros, _) if a.low < 0 || b.low < 2 => return None,
            (BinOp::Zeros, Some((a, b))) => Span::of(&Int::from(a).zeros(&b.into()).into()),
            (BinOp::Zeros, None) => Span::new(0, a.high),
            (BinOp::And, _) if are_natural => Span::new(0, a.high.min(b.high)),
            (BinOp::Or | BinOp::Xor | BinOp::Gcd, _) if are_natural => Span::new(0, a.plus(b).high),
            _ => Span::ALL,
        })
    }

    /// Holds `n - n / k` for each member n, and each member k of `by`. As n rises, that never falls.
    pub fn less_a_share(self, by: Span) -> Option<Span> {
        let rest = |whole: Span| whole.binary(BinOp::Sub, whole.binary(BinOp::Div, by)?);
        Some(Span { low: rest(Span::at(self.low))?.low, high: rest(Span::at(self.high))?.high })
    }

    /// How each member compares with each member of `other`.
    #[inline]
    pub fn compare(self, op: CmpOp, other: Span) -> Truth {
        let is_less = |a: Span, b: Span| (a.high < b.low || a.low >= b.high).then_some(a.high < b.low);
        let is_equal = || match self.meet(other) {
            both if both.is_empty() => Some(false),
            _ => (self.only().is_some() && self == other).then_some(true),
        };
        match op {
            CmpOp::Lt => is_less(self, other),
            CmpOp::Gt => is_less(other, self),
            CmpOp::Ge => is_less(self, other).map(|holds| !holds),
            CmpOp::Le => is_less(other, self).map(|holds| !holds),
            CmpOp::Eq => is_equal(),
            CmpOp::Ne => is_equal().map(|holds| !holds),
        }
    }
}

#[cfg(test)]
mod tests {
    use whowins_rules::{Calculator, Error, Num};
    use whowins_testkit::{Rng, budget};

    use super::*;

    /// A span and one of its members. Either may pass the largest finite end.
    fn sample(rng: &mut Rng) -> (Span, Int) {
        let near = [0, 0, 0, 0, 1 << 63, 1 << 64, LARGEST / 2, LARGEST, 3 * LARGEST][rng.usize(..9)];
        let member = if rng.u8(..4) == 0 { -near } else { near } + rng.i128(-3..7);
        let mut reach = || [0, 0, 0, 1, 2, 5, 1 << 70, ENDLESS][rng.usize(..8)];
        (Span::new(member - reach(), member + reach()), member.into())
    }

    fn holds(span: Span, value: &Int) -> bool {
        (span.low == -ENDLESS || Int::from(span.low) <= *value) && (span.high == ENDLESS || *value <= span.high.into())
    }

    #[test]
    fn a_span_holds_what_the_evaluator_gives() {
        use BinOp::*;
        let mut rng = Rng::with_seed(1);
        let mut calculator = Calculator::new(&[], &budget());
        let mut check = |num: Num, span: Option<Span>| match (calculator.num(&num), span) {
            (Ok(value), Some(span)) => assert!(holds(span, &value), "{num:?} in {span:?}"),
            (Err(Error::Input(cause)), Some(_)) => assert!(cause.message().contains("too large"), "{num:?}"),
            _ => {}
        };
        for _ in 0..10_000 {
            let ((a, x), (b, y)) = (sample(&mut rng), sample(&mut rng));
            for op in [Add, Sub, Mul, Div, Mod, Pow, Shl, Shr, And, Or, Xor, Min, Max, Gcd, Zeros] {
                check(Num::from(x.clone()).op(op, y.clone()), a.binary(op, b));
            }
            for op in [UnOp::Neg, UnOp::Abs, UnOp::Isqrt, UnOp::Popcount] {
                check(Num::from(x.clone()).apply(op), a.unary(op));
            }
            let share = Num::from(x.clone()).op(Div, y.clone());
            check(Num::from(x.clone()).op(Sub, share), a.less_a_share(b));
            for op in CmpOp::ALL {
                assert_ne!(a.compare(op, b), Some(!op.holds(&x, &y)), "{a:?} {op:?} {b:?}");
            }
        }
    }
}
