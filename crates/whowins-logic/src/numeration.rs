//! Ways of writing natural numbers as digits.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use whowins_budget::{Budget, Stop};

/// A positional system in which addition is recognisable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// A base of at least 2.
    Base(u8),
    /// Zeckendorf's: the weights are 1, 2, 3, 5, 8, …, and no two neighbouring digits are both 1.
    Fibonacci,
}

/// The digits read so far, as a number. It saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Prefix {
    /// Their value.
    pub value: u64,
    /// In Fibonacci, their value with each weight one place lower; else 0.
    lower: u64,
}

impl Prefix {
    /// A prefix that is too large to tell from others.
    pub const BEYOND: Prefix = Prefix { value: u64::MAX, lower: 0 };
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::Fibonacci => f.write_str("Fibonacci"),
        }
    }
}

impl Numeration {
    /// How many digits there are.
    #[inline]
    pub fn radix(self) -> usize {
        match self {
            Numeration::Base(base) => base.into(),
            Numeration::Fibonacci => 2,
        }
    }

    /// `prefix` followed by `digit`.
    pub fn push(self, prefix: Prefix, digit: u8) -> Prefix {
        let with_digit = |value: u64| value.saturating_add(digit.into());
        match self {
            Numeration::Base(base) => Prefix { value: with_digit(prefix.value.saturating_mul(base.into())), lower: 0 },
            Numeration::Fibonacci => {
                Prefix { value: with_digit(prefix.value.saturating_add(prefix.lower)), lower: with_digit(prefix.value) }
            }
        }
    }

    /// How many numbers have at most `length` digits. It saturates.
    pub fn count(self, length: usize) -> u64 {
        (0..length).fold(self.push(Prefix::default(), 1), |prefix, _| self.push(prefix, 0)).value
    }

    /// The digits of a machine word, most significant first; 0 has none.
    pub fn word_digits(self, mut value: u64) -> Vec<u8> {
        let mut digits = Vec::with_capacity(96);
        if let Numeration::Base(base) = self {
            while value > 0 {
                digits.push((value % u64::from(base)) as u8);
                value /= u64::from(base);
            }
            digits.reverse();
            return digits;
        }
        let mut rest = u128::from(value);
        let mut weight = 1u128;
        let mut above = 1u128;
        while above <= rest {
            (weight, above) = (above, weight + above);
        }
        while above > 1 {
            digits.push(u8::from(weight <= rest));
            rest = rest.checked_sub(weight).unwrap_or(rest);
            (weight, above) = (above - weight, weight);
        }
        digits
    }

    /// The digits of a number, most significant first; 0 has none.
    pub fn digits(self, value: &BigUint, budget: &Budget) -> Result<Vec<u8>, Stop> {
        if let Some(word) = value.to_u64() {
            return Ok(self.word_digits(word));
        }
        if let Numeration::Base(base) = self {
            return Ok(value.to_radix_be(base.into()));
        }
        let mut meter = budget.meter();
        let cost = 1 + value.bits() / 512;
        let one = BigUint::from(1u8);
        let mut rest = value.clone();
        let mut weight = one.clone();
        let mut above = one.clone();
        let mut digits = Vec::new();
        while above <= rest {
            meter.tick(cost)?;
            weight += &above;
            std::mem::swap(&mut weight, &mut above);
        }
        while above > one {
            meter.tick(cost)?;
            digits.push(u8::from(weight <= rest));
            if weight <= rest {
                rest -= &weight;
            }
            above -= &weight;
            std::mem::swap(&mut weight, &mut above);
        }
        Ok(digits)
    }

    /// The number with these digits, most significant first.
    pub fn value(self, digits: &[u8]) -> BigUint {
        if let Numeration::Base(base) = self {
            return BigUint::from_radix_be(digits, base.into()).unwrap_or_default();
        }
        let mut value = BigUint::zero();
        let mut lower = BigUint::zero();
        for &digit in digits {
            value += digit;
            lower += &value;
            std::mem::swap(&mut value, &mut lower);
        }
        value
    }
}
