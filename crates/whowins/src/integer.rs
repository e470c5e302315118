//! Integers of any size.

use std::fmt;
use std::str::FromStr;

use whowins_rules::{Int, parse_number};

use crate::{Budget, Error, call};

/// An exact integer. It parses from `1000000`, `1_000_000`, `1e6`, `10^6` or `2^64-1`, and displays in decimal.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(crate) Int);

impl Integer {
    /// Like `str::parse`, but the work is paid from `budget`: a number may be a costly expression.
    pub fn parse_within(text: &str, budget: &Budget) -> Result<Integer, Error> {
        call(|| Ok(Integer(parse_number("number", text, &budget.0)?)))
    }

    /// The value, where it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The value, where it fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }

    pub(crate) fn wrap(values: &[Int]) -> Vec<Integer> {
        values.iter().cloned().map(Integer).collect()
    }

    pub(crate) fn peel_terms(terms: &[impl AsRef<[Integer]>]) -> Vec<Vec<Int>> {
        terms.iter().map(|inputs| Integer::peel(inputs.as_ref())).collect()
    }

    pub(crate) fn peel(values: &[Integer]) -> Vec<Int> {
        values.iter().map(|value| value.0.clone()).collect()
    }
}

macro_rules! from_primitive {
    ($($type:ty),*) => {$(
        impl From<$type> for Integer {
            fn from(value: $type) -> Integer {
                Integer(value.into())
            }
        }
    )*};
}
from_primitive!(i32, u32, i64, u64, usize, i128, u128);

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Integer, Error> {
        Integer::parse_within(text, &Budget::default())
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
