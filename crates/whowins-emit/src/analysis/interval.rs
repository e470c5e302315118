//! Interval arithmetic.

use whowins_rules::{BinOp, Int, UnOp};

/// An end with more bits than this counts as infinite.
const MOST_BITS: u64 = 1 << 14;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum End {
    Below,
    At(Int),
    Above,
}

use End::{Above, At, Below};

/// The integers from `low` to `high`. It is empty where `low > high`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: End,
    pub(crate) high: End,
}

impl<T: Into<Int>> From<T> for End {
    fn from(value: T) -> End {
        At(value.into())
    }
}

impl End {
    pub(crate) fn finite(&self) -> Option<&Int> {
        if let At(value) = self { Some(value) } else { None }
    }

    pub(crate) fn to_f64(&self) -> f64 {
        match self {
            Below => f64::NEG_INFINITY,
            At(value) => value.to_string().parse().unwrap_or(f64::INFINITY),
            Above => f64::INFINITY,
        }
    }

    pub(super) fn negated(&self) -> End {
        match self {
            Below => Above,
            At(value) => At(-value),
            Above => Below,
        }
    }

    /// Of two lower ends, or of two upper ends.
    fn plus(&self, other: &End) -> End {
        match (self, other) {
            (At(a), At(b)) => At(a + b),
            (At(_), infinite) | (infinite, _) => infinite.clone(),
        }
    }

    fn times(&self, other: &End) -> End {
        let zero = End::from(0);
        match (self, other) {
            (At(a), At(b)) => At(a * b),
            _ if *self == zero || *other == zero => zero,
            _ if (*self > zero) == (*other > zero) => Above,
            _ => Below,
        }
    }

    /// Rounded down; `by` is positive.
    pub(super) fn over(&self, by: &End) -> End {
        match (self, by) {
            (At(a), At(b)) => a.div_mod(b).map_or(At(Int::ZERO), |(quotient, _)| At(quotient)),
            (At(a), _) => End::from(-i32::from(a.is_negative())),
            (infinite, _) => infinite.clone(),
        }
    }

    /// Of natural numbers; too large a result is `Above`.
    fn power(&self, exponent: &End) -> End {
        match (self, exponent.finite().and_then(Int::to_u64)) {
            (_, Some(0)) => 1.into(),
            (At(base), _) if base.bits() <= 1 => self.clone(),
            (At(base), Some(count)) if (base.bits() - 1).saturating_mul(count) <= MOST_BITS => {
                At(base.pow(count as u32))
            }
            _ => Above,
        }
    }
}

impl Interval {
    pub(crate) const ALL: Interval = Interval { low: Below, high: Above };
    pub(crate) const EMPTY: Interval = Interval { low: Above, high: Below };

    pub(crate) fn new(low: impl Into<End>, high: impl Into<End>) -> Interval {
        let huge = |end: &End| end.finite().is_some_and(|value| value.bits() > MOST_BITS);
        let low = low.into();
        let high = high.into();
        Interval { low: if huge(&low) { Below } else { low }, high: if huge(&high) { Above } else { high } }
    }

    pub(crate) fn point(value: &Int) -> Interval {
        Interval::new(value.clone(), value.clone())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.low > self.high || self.low == Above || self.high == Below
    }

    pub(crate) fn at_least(&self, least: i64) -> bool {
        self.low >= least.into()
    }

    pub(crate) fn at_most(&self, most: i64) -> bool {
        self.high <= most.into()
    }

    /// Its one member.
    pub(crate) fn only(&self) -> Option<&Int> {
        self.low.finite().filter(|_| self.low == self.high)
    }

    /// How many members it has.
    pub(crate) fn size(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.high.plus(&self.low.negated()).to_f64() + 1.0 }
    }

    /// Whether every member has at most `bits` bits besides its sign.
    pub(crate) fn fits(&self, bits: u64) -> bool {
        self.is_empty() || self.magnitude().finite().is_some_and(|most| most.bits() <= bits)
    }

    pub(crate) fn magnitude(&self) -> End {
        self.high.clone().max(self.low.negated())
    }

    #[must_use]
    pub(crate) fn meet(&self, other: &Interval) -> Interval {
        Interval { low: (&self.low).max(&other.low).clone(), high: (&self.high).min(&other.high).clone() }
    }

    #[must_use]
    pub(crate) fn hull(&self, other: &Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => Interval { low: (&self.low).min(&other.low).clone(), high: (&self.high).max(&other.high).clone() },
        }
    }

    /// With members below `least` raised to it.
    #[must_use]
    pub(crate) fn raised(&self, least: i64) -> Interval {
        self.binary(BinOp::Max, &Interval::new(least, least))
    }

    fn corners(&self, other: &Interval, apply: fn(&End, &End) -> End) -> Interval {
        let mut ends =
            [(&self.low, &other.low), (&self.low, &other.high), (&self.high, &other.low), (&self.high, &other.high)]
                .map(|(a, b)| apply(a, b));
        ends.sort();
        let [low, _, _, high] = ends;
        Interval::new(low, high)
    }

    #[must_use]
    pub(crate) fn unary(&self, op: UnOp) -> Interval {
        let root = |end: &End| end.finite().and_then(Int::isqrt).map_or(end.clone(), At);
        match op {
            _ if self.is_empty() => Interval::EMPTY,
            UnOp::Neg => Interval { low: self.high.negated(), high: self.low.negated() },
            UnOp::Abs => Interval::new(self.low.clone().max(self.high.negated()).max(0.into()), self.magnitude()),
            UnOp::Isqrt => Interval::new(root(&self.raised(0).low), root(&self.raised(0).high)),
            UnOp::Popcount => Interval::new(
                i32::from(self.at_least(1)),
                self.raised(0).high.finite().map_or(Above, |most| most.bits().into()),
            ),
        }
    }

    #[must_use]
    pub(crate) fn binary(&self, op: BinOp, other: &Interval) -> Interval {
        let a = self;
        let b = other;
        let around = |most: End| Interval::new(most.negated(), most);
        let two_to = || Interval::new(2, 2).binary(BinOp::Pow, b);
        match op {
            _ if a.is_empty() || b.is_empty() => Interval::EMPTY,
            BinOp::Add => Interval::new(a.low.plus(&b.low), a.high.plus(&b.high)),
            BinOp::Sub => a.binary(BinOp::Add, &b.unary(UnOp::Neg)),
            BinOp::Mul => a.corners(b, End::times),
            BinOp::Div if b.at_least(1) => a.corners(b, End::over),
            BinOp::Div if a.at_least(0) && b.at_least(0) => Interval::new(0, a.high.clone()),
            BinOp::Div => around(a.magnitude()),
            BinOp::Mod => {
                let any = Interval::new(b.low.plus(&1.into()).min(0.into()), b.high.plus(&(-1).into()).max(0.into()));
                if a.at_least(0) { any.meet(&Interval::new(Below, a.high.clone())) } else { any }
            }
            BinOp::Pow => {
                let exponent = b.raised(0);
                let most = a.magnitude().max(1.into()).power(&exponent.high);
                match a.low.clone().max(1.into()).power(&exponent.low) {
                    least @ At(_) if a.at_least(1) => Interval::new(least, most),
                    _ if a.at_least(0) => Interval::new(i32::from(a.at_least(1)), most),
                    _ => around(most),
                }
            }
            BinOp::Shl => a.binary(BinOp::Mul, &two_to()),
            BinOp::Shr => a.binary(BinOp::Div, &two_to()),
            BinOp::And if a.at_least(0) || b.at_least(0) => Interval::new(
                0,
                [a, b]
                    .into_iter()
                    .filter(|side| side.at_least(0))
                    .fold(Above, |most, side| most.min(side.high.clone())),
            ),
            BinOp::And | BinOp::Or | BinOp::Xor => {
                let past = a
                    .magnitude()
                    .max(b.magnitude())
                    .finite()
                    .map_or(Above, |most| At(Int::ONE.shifted_left(most.bits())));
                Interval::new(
                    if a.at_least(0) && b.at_least(0) { 0.into() } else { past.negated() },
                    past.plus(&(-1).into()),
                )
            }
            BinOp::Min => Interval { low: (&a.low).min(&b.low).clone(), high: (&a.high).min(&b.high).clone() },
            BinOp::Max => Interval { low: (&a.low).max(&b.low).clone(), high: (&a.high).max(&b.high).clone() },
            BinOp::Gcd => Interval::new(i32::from(a.at_least(1) || b.at_least(1)), a.magnitude().max(b.magnitude())),
        }
    }
}
