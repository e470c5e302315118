//! Arithmetic on words. The operations of the rules fail where the rules would, and past [`NUMBERS`].

use whowins_analysis::LIMIT;
use whowins_machine::{Binary, Unary};
use whowins_rules::{BinOp, CmpOp, UnOp};

use super::{ANY, Builder, Claim, NUMBERS, Range, Word};
use crate::runtime::Routine;

/// The products of two ranges, where all fit a word.
fn products(a: Range, b: Range) -> Option<Range> {
    let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
    corners.into_iter().try_fold(super::NO_NUMBER, |all, (a, b)| {
        let product = a.checked_mul(b)?;
        Some(all.hull(&Range::words(product, product)))
    })
}

/// All that bitwise operations can make of numbers in a range.
pub(crate) fn bitwise_hull(range: Range) -> Range {
    let high = (u64::MAX.checked_shr(range.high.max(!range.low).max(0).leading_zeros()).unwrap_or(0)) as i64;
    Range::words(if range.low < 0 { !high } else { 0 }, high)
}

/// A factor and a shift that divide every number up to `high` by `divisor`, with no overflow.
fn reciprocal(divisor: i64, high: i64) -> Option<(i64, i64)> {
    let (divisor, high) = (i128::from(divisor), i128::from(high));
    (0..63).find_map(|shift| {
        let factor = ((1 << shift) + divisor - 1) / divisor;
        let is_exact = high * (factor * divisor - (1 << shift)) < 1 << shift;
        (is_exact && high * factor <= i64::MAX.into()).then_some((factor as i64, shift))
    })
}

impl Builder {
    /// `a + factor * b`, which the caller knows to fit a word.
    pub fn plus_times(&mut self, a: impl Into<Word>, factor: i64, b: impl Into<Word>) -> Word {
        let (a, b) = (a.into(), b.into());
        if let Some(sum) = a.combined(factor, &b) {
            return sum;
        }
        let a = self.within(a, ANY);
        if let Some(sum) = a.combined(factor, &b) {
            return sum;
        }
        let b = self.within(b, ANY);
        if let Some(sum) = a.combined(factor, &b) {
            return sum;
        }
        let (left, right) = (self.range(a), products(self.range(b), Range::words(factor, factor)));
        let sum =
            |right: Range| Some(Range::words(left.low.checked_add(right.low)?, left.high.checked_add(right.high)?));
        let multiple = self.binary(Binary::Mul, b, factor, ANY);
        self.binary(Binary::Add, a, multiple, right.and_then(sum).unwrap_or(ANY))
    }

    pub fn plus(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.plus_times(a, 1, b)
    }

    pub fn minus(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.plus_times(a, -1, b)
    }

    pub fn at_most(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Claim {
        Claim::Natural(self.minus(b, a))
    }

    pub fn less(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Claim {
        let difference = self.minus(b, a);
        Claim::Natural(self.minus(difference, 1))
    }

    pub fn equal(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Claim {
        Claim::Zero(self.minus(a, b))
    }

    pub fn not(&mut self, claim: Claim) -> Claim {
        match claim {
            Claim::Natural(word) => Claim::Natural(self.minus(-1, word)),
            Claim::Zero(word) => Claim::NonZero(word),
            Claim::NonZero(word) => Claim::Zero(word),
        }
    }

    pub fn compare(&mut self, op: CmpOp, a: Word, b: Word) -> Claim {
        match op {
            CmpOp::Eq => self.equal(a, b),
            CmpOp::Ne => Claim::NonZero(self.minus(a, b)),
            CmpOp::Lt => self.less(a, b),
            CmpOp::Le => self.at_most(a, b),
            CmpOp::Gt => self.less(b, a),
            CmpOp::Ge => self.at_most(b, a),
        }
    }

    pub fn assume_at_most(&mut self, a: impl Into<Word>, b: impl Into<Word>) {
        let claim = self.at_most(a, b);
        self.assume(claim);
    }

    /// Fails unless `a <= b`.
    pub fn check_at_most(&mut self, a: impl Into<Word>, b: impl Into<Word>) {
        let claim = self.at_most(a, b);
        self.check(claim);
    }

    /// Fails unless a word that is at most twice too large is a number.
    pub fn checked(&mut self, word: Word) -> Word {
        let range = self.range(word);
        if range.low < -LIMIT {
            self.check_at_most(-LIMIT, word);
        }
        if range.high > LIMIT {
            self.check_at_most(word, LIMIT);
        }
        // What follows a sure failure is never run, but is still worked out.
        if self.is_reached { word } else { 0.into() }
    }

    pub fn min(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.extreme(Binary::Min, a.into(), b.into())
    }

    pub fn max(&mut self, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        self.extreme(Binary::Max, a.into(), b.into())
    }

    fn extreme(&mut self, op: Binary, a: Word, b: Word) -> Word {
        let sign = if op == Binary::Max { 1 } else { -1 };
        let difference = self.minus(a, b);
        match self.range(difference) {
            Range { low: 0.., .. } => return if sign > 0 { a } else { b },
            Range { high: ..=0, .. } => return if sign > 0 { b } else { a },
            _ => {}
        }
        let (left, right) = (self.range(a), self.range(b));
        let extreme = self.binary(op, a, b, Range::words(op.of(left.low, right.low), op.of(left.high, right.high)));
        for word in [a, b] {
            let (lower, higher) = if sign > 0 { (word, extreme) } else { (extreme, word) };
            self.assume_at_most(lower, higher);
        }
        extreme
    }

    pub fn multiply(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = if a.constant().is_some() { (b, a) } else { (a, b) };
        match (products(self.range(a), self.range(b)).filter(|range| NUMBERS.encloses(range)), b.constant()) {
            (Some(_), Some(factor)) => self.plus_times(0, factor, a),
            (Some(range), None) => self.binary(Binary::Mul, a, b, range),
            (None, _) => {
                let is_natural = self.range(a).low >= 0 && self.range(b).low >= 0;
                let product = self.binary(Binary::MulOrMax, a, b, ANY);
                let product = self.binary(Binary::Min, product, LIMIT + 1, ANY);
                let low = if is_natural { 0 } else { -LIMIT - 1 };
                let product = self.binary(Binary::Max, product, low, Range::words(low, LIMIT + 1));
                self.checked(product)
            }
        }
    }

    /// The quotient, rounded down, by a positive divisor.
    fn quotient(&mut self, a: Word, divisor: Word) -> Word {
        let (Range { low, high }, by) = (self.range(a).meet(&NUMBERS), self.range(divisor));
        let (least, most) = (by.low.max(1), by.high.max(1));
        let range = Range::words(
            low.div_euclid(least).min(low.div_euclid(most)),
            high.div_euclid(least).max(high.div_euclid(most)),
        );
        if range.low >= range.high {
            return range.low.into();
        }
        match divisor.constant() {
            Some(1) => a,
            Some(_) if least.count_ones() == 1 => self.binary(Binary::ShiftRight, a, i64::from(least.ilog2()), range),
            Some(_) if let Some((factor, shift)) = reciprocal(least, high).filter(|_| low >= 0) => {
                let product = self.binary(Binary::Mul, a, factor, ANY);
                self.binary(Binary::ShiftRight, product, shift, range)
            }
            _ if low >= 0 => self.binary(Binary::Quotient, a, divisor, range),
            _ => {
                // For a negative number, floor(a / d) is !(!a / d).
                let sign = self.binary(Binary::ShiftRight, a, 63, ANY);
                let natural = self.binary(Binary::Xor, a, sign, ANY);
                let quotient = self.binary(Binary::Quotient, natural, divisor, ANY);
                self.binary(Binary::Xor, quotient, sign, range)
            }
        }
    }

    /// The remainder by a positive divisor.
    pub fn remainder(&mut self, a: Word, divisor: Word) -> Word {
        let (range, by) = (self.range(a), self.range(divisor));
        let remainders = Range::words(0, by.high.max(1) - 1);
        let remainder = match divisor.constant() {
            _ if range.low >= 0 && range.high < by.low => return a,
            Some(by) if by > 0 && by.count_ones() == 1 => self.binary(Binary::And, a, by - 1, remainders),
            _ if range.low >= 0 && range.high / 2 < by.low => {
                let less = self.minus(a, divisor);
                self.select(Claim::Natural(less), less, a)
            }
            _ => {
                let quotient = self.quotient(a, divisor);
                let whole = self.binary(Binary::Mul, quotient, divisor, ANY);
                self.binary(Binary::Sub, a, whole, remainders)
            }
        };
        let remainder = self.within(remainder, remainders);
        if range.low >= 0 {
            self.assume_at_most(remainder, a);
        }
        remainder
    }

    fn divide(&mut self, op: BinOp, a: Word, b: Word) -> Word {
        self.check(Claim::NonZero(b));
        // With both signs changed, the quotient stays and the remainder changes its sign.
        let is_positive = Claim::Natural(b);
        let with_sign = |this: &mut Builder, word: Word| {
            let opposite = this.minus(0, word);
            this.select(is_positive, word, opposite)
        };
        let (a, divisor) = (with_sign(self, a), with_sign(self, b));
        if op == BinOp::Div {
            let quotient = self.quotient(a, divisor);
            if self.range(a).low >= 0 {
                let shrinks = self.range(a).low >= 1 && self.range(divisor).low >= 2;
                let most = self.minus(a, i64::from(shrinks));
                self.assume_at_most(quotient, most);
            }
            return quotient;
        }
        let remainder = self.remainder(a, divisor);
        with_sign(self, remainder)
    }

    /// `2 ** exponent`, for an exponent that is known to be from 0 to 61.
    pub fn bit(&mut self, exponent: Word) -> Word {
        let Range { low, high } = self.range(exponent);
        self.binary(Binary::ShiftLeft, 1, exponent, Range::words(1 << low.clamp(0, 61), 1 << high.clamp(0, 61)))
    }

    pub fn bitwise(&mut self, op: Binary, a: Word, b: Word) -> Word {
        let (left, right) = (self.range(a).meet(&NUMBERS), self.range(b).meet(&NUMBERS));
        let result = self.binary(op, a, b, bitwise_hull(left.hull(&right)));
        for (word, range) in [(a, left), (b, right)] {
            if op == Binary::And && range.low >= 0 {
                self.assume(Claim::Natural(result));
                self.assume_at_most(result, word);
            }
        }
        self.checked(result)
    }

    fn power(&mut self, base: Word, exponent: Word) -> Word {
        self.check(Claim::Natural(exponent));
        match (base.constant(), exponent.constant()) {
            (_, Some(count @ 0..=4)) => (0..count).fold(1.into(), |power, _| self.multiply(power, base)),
            (Some(2), _) => {
                self.check_at_most(exponent, 61);
                self.bit(exponent)
            }
            _ => {
                let low = if self.range(base).low >= 0 { 0 } else { -LIMIT };
                self.call(Routine::Power, &[base, exponent], Range { low, ..NUMBERS })
            }
        }
    }

    /// An operation of the rules.
    pub fn apply(&mut self, op: BinOp, a: Word, b: Word) -> Word {
        match op {
            BinOp::Add | BinOp::Sub => {
                let sum = self.plus_times(a, if op == BinOp::Add { 1 } else { -1 }, b);
                self.checked(sum)
            }
            BinOp::Mul => self.multiply(a, b),
            BinOp::Div | BinOp::Mod => self.divide(op, a, b),
            BinOp::Pow => self.power(a, b),
            BinOp::Shl => {
                let factor = self.power(2.into(), b);
                self.multiply(a, factor)
            }
            BinOp::Shr => {
                self.check(Claim::Natural(b));
                let count = self.min(b, 63);
                let (range, least) = (self.range(a), self.range(count).low.clamp(0, 63));
                self.binary(
                    Binary::ShiftRight,
                    a,
                    count,
                    Range::words(range.low.min(0) >> least, range.high.max(0) >> least),
                )
            }
            BinOp::And => self.bitwise(Binary::And, a, b),
            BinOp::Or => self.bitwise(Binary::Or, a, b),
            BinOp::Xor => self.bitwise(Binary::Xor, a, b),
            BinOp::Min => self.min(a, b),
            BinOp::Max => self.max(a, b),
            BinOp::Gcd => {
                let range = self.range(a).hull(&self.range(b)).meet(&NUMBERS);
                self.call(Routine::Gcd, &[a, b], Range::words(0, range.high.max(-range.low)))
            }
            BinOp::Zeros => {
                self.check(Claim::Natural(a));
                self.check_at_most(2, b);
                self.call(Routine::Zeros, &[a, b], Range::words(0, 63))
            }
        }
    }

    /// The same for an operation on one number.
    pub fn apply_unary(&mut self, op: UnOp, a: Word) -> Word {
        if matches!(op, UnOp::Isqrt | UnOp::Popcount) {
            self.check(Claim::Natural(a));
        }
        let high = self.range(a).high.max(0);
        let opposite = self.minus(0, a);
        match op {
            UnOp::Neg => opposite,
            UnOp::Abs => self.select(Claim::Natural(a), a, opposite),
            UnOp::Isqrt => self.call(Routine::Isqrt, &[a], Range::words(0, high.isqrt())),
            UnOp::Popcount => self.unary(Unary::Popcount, a, Range::words(0, (64 - high.leading_zeros()).into())),
        }
    }
}
