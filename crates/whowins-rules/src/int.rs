//! Exact integers: a machine word where it fits, a big integer otherwise.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Sub};
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// An exact integer with Python's rounding.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    /// Never fits an `i64`, so equal numbers have equal forms.
    Big(Arc<BigInt>),
}

use Repr::{Big, Small};

impl Int {
    /// 0
    pub const ZERO: Int = Int(Small(0));
    /// 1
    pub const ONE: Int = Int(Small(1));

    /// The value, where it fits a machine word.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(value) => Some(value),
            Big(_) => None,
        }
    }

    /// The value, where it is a natural number below 2⁶⁴.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Small(value) => u64::try_from(*value).ok(),
            Big(value) => value.to_u64(),
        }
    }

    /// The value, where it fits two machine words.
    pub fn to_i128(&self) -> Option<i128> {
        self.to_i64().map(i128::from).or_else(|| self.to_big().to_i128())
    }

    /// The value, where it can be an index.
    pub fn to_usize(&self) -> Option<usize> {
        usize::try_from(self.to_u64()?).ok()
    }

    /// The value as a big integer.
    pub fn to_big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Small(value) => Cow::Owned(BigInt::from(*value)),
            Big(value) => Cow::Borrowed(value),
        }
    }

    /// Whether it is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0))
    }

    /// Whether it is below 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Small(value) => *value < 0,
            Big(value) => value.sign() == Sign::Minus,
        }
    }

    /// Whether it is odd.
    pub fn is_odd(&self) -> bool {
        match &self.0 {
            Small(value) => value & 1 == 1,
            Big(value) => value.is_odd(),
        }
    }

    /// The binary digits of its magnitude; 0 has none.
    #[inline]
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Small(value) => u64::from(64 - value.unsigned_abs().leading_zeros()),
            Big(value) => value.bits(),
        }
    }

    /// The bytes that it keeps on the heap.
    pub fn heap_bytes(&self) -> u64 {
        if self.to_i64().is_some() { 0 } else { 80 + self.bits() / 8 }
    }

    /// The steps that the slowest operations take on it, beyond those for a machine word. They are quadratic.
    #[inline]
    pub fn cost(&self) -> u64 {
        match &self.0 {
            Small(_) => 0,
            Big(value) => {
                let words = value.bits() / 64;
                8 + words + words * words / 256
            }
        }
    }

    /// The ones in its magnitude.
    pub fn popcount(&self) -> u64 {
        match &self.0 {
            Small(value) => u64::from(value.unsigned_abs().count_ones()),
            Big(value) => value.magnitude().count_ones(),
        }
    }

    /// How many zeros end it in `base`. None end 0, nor anything in a base below 2.
    pub fn zeros(&self, base: &Int) -> u64 {
        if self.is_zero() || *base < Int::from(2) {
            return 0;
        }
        let quotient =
            |number: &Int, by: &Int| number.div_mod(by).filter(|(_, rest)| rest.is_zero()).map(|pair| pair.0);
        // Dividing by b, b², b⁴, … and back keeps the divisions few.
        let mut rest = self.clone();
        let mut squares = Vec::new();
        let mut square = base.clone();
        while let Some(shorter) = quotient(&rest, &square) {
            rest = shorter;
            let next = &square * &square;
            squares.push(std::mem::replace(&mut square, next));
        }
        let mut count = (1 << squares.len()) - 1;
        for (place, square) in squares.iter().enumerate().rev() {
            if let Some(shorter) = quotient(&rest, square) {
                rest = shorter;
                count += 1 << place;
            }
        }
        count
    }

    /// Its magnitude.
    #[must_use]
    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The quotient rounded down and the remainder with the divisor's sign; `None` for a zero divisor.
    #[inline]
    pub fn div_mod(&self, divisor: &Int) -> Option<(Int, Int)> {
        match (&self.0, &divisor.0) {
            (_, Small(0)) => None,
            (Small(a), Small(b)) if *b != -1 => {
                let (quotient, rest) = a.div_mod_floor(b);
                Some((quotient.into(), rest.into()))
            }
            _ => {
                let (quotient, rest) = self.to_big().div_mod_floor(&divisor.to_big());
                Some((quotient.into(), rest.into()))
            }
        }
    }

    /// The greatest common divisor, never negative.
    #[must_use]
    pub fn gcd(&self, other: &Int) -> Int {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.unsigned_abs().gcd(&b.unsigned_abs()).into(),
            _ => self.to_big().gcd(&other.to_big()).into(),
        }
    }

    /// The square root rounded down; `None` for a negative.
    pub fn isqrt(&self) -> Option<Int> {
        match &self.0 {
            Small(value) => value.checked_isqrt().map(Int::from),
            Big(value) => (!self.is_negative()).then(|| value.sqrt().into()),
        }
    }

    /// Its power. The caller bounds the size.
    #[must_use]
    pub fn pow(&self, exponent: u32) -> Int {
        self.to_i64()
            .and_then(|base| base.checked_pow(exponent))
            .map_or_else(|| self.to_big().pow(exponent).into(), Int::from)
    }

    /// `self * 2**shift`. The caller bounds the size.
    #[must_use]
    pub fn shifted_left(&self, shift: u64) -> Int {
        match self.0 {
            Small(value) if self.bits() + shift < 63 => Int(Small(value << shift)),
            _ => (self.to_big().as_ref() << shift).into(),
        }
    }

    /// `self // 2**shift`.
    #[must_use]
    pub fn shifted_right(&self, shift: u64) -> Int {
        match &self.0 {
            Small(value) => Int(Small(value >> shift.min(63))),
            Big(value) => (value.as_ref() >> shift.min(value.bits() + 1)).into(),
        }
    }

    /// The number for a message: in full where it is short, else its ends and its length.
    pub fn brief(&self) -> String {
        const WHOLE_BITS: u64 = 396;
        const SHOWN_DIGITS: u32 = 20;
        if self.bits() <= WHOLE_BITS {
            return self.to_string();
        }
        // Writing out all the digits takes far longer than two divisions. Rounding log₁₀ 2 down leaves enough of them.
        let skipped = (self.bits() * 30_102 / 100_000) as u32 - SHOWN_DIGITS - 1;
        let magnitude = self.abs().to_big().into_owned();
        let ten = BigInt::from(10);
        let head = (&magnitude / ten.pow(skipped)).to_string();
        let tail = &magnitude % ten.pow(SHOWN_DIGITS);
        let sign = if self.is_negative() { "-" } else { "" };
        let shown = SHOWN_DIGITS as usize;
        format!("{sign}{}…{tail:0shown$} ({} digits)", &head[..shown], skipped as usize + head.len())
    }
}

impl Default for Int {
    fn default() -> Self {
        Int::ZERO
    }
}

impl From<i64> for Int {
    #[inline]
    fn from(value: i64) -> Int {
        Int(Small(value))
    }
}

impl From<BigInt> for Int {
    fn from(value: BigInt) -> Int {
        value.to_i64().map_or_else(|| Int(Big(Arc::new(value))), Int::from)
    }
}

macro_rules! from_primitive {
    ($($type:ty),*) => {$(
        impl From<$type> for Int {
            #[inline]
            fn from(value: $type) -> Int {
                value.to_i64().map_or_else(|| BigInt::from(value).into(), Int::from)
            }
        }
    )*};
}
from_primitive!(u8, u16, i32, u32, u64, usize, i128, u128);

macro_rules! operator {
    ($trait:ident, $method:ident, $small:expr) => {
        impl $trait<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                let small: fn(i64, i64) -> Option<i64> = $small;
                if let (Small(a), Small(b)) = (&self.0, &other.0)
                    && let Some(value) = small(*a, *b)
                {
                    return Int(Small(value));
                }
                self.to_big().as_ref().$method(other.to_big().as_ref()).into()
            }
        }

        impl $trait<i64> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: i64) -> Int {
                self.$method(&Int::from(other))
            }
        }
    };
}
operator!(Add, add, i64::checked_add);
operator!(Sub, sub, i64::checked_sub);
operator!(Mul, mul, i64::checked_mul);
operator!(BitAnd, bitand, |a, b| Some(a & b));
operator!(BitOr, bitor, |a, b| Some(a | b));
operator!(BitXor, bitxor, |a, b| Some(a ^ b));

impl Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.cmp(b),
            // A big number lies beyond every small one.
            (Big(a), Small(_)) => a.sign().cmp(&Sign::NoSign),
            (Small(_), Big(b)) => Sign::NoSign.cmp(&b.sign()),
            (Big(a), Big(b)) => a.cmp(b),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Small(value) => value.fmt(f),
            Big(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Int {
    type Err = num_bigint::ParseBigIntError;

    /// Decimal digits with an optional sign. The caller bounds the length.
    fn from_str(text: &str) -> Result<Int, Self::Err> {
        text.parse::<i64>().map(Int::from).or_else(|_| text.parse::<BigInt>().map(Int::from))
    }
}
