//! Linear forms with integer coefficients. A form may be negative although its variables never are.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::Zero;

use crate::Track;

/// `constant + Σ coefficient · track`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Form {
    /// No coefficient is 0.
    pub terms: BTreeMap<Track, BigInt>,
    /// The constant term.
    pub constant: BigInt,
}

impl Form {
    /// A constant.
    pub fn of(value: impl Into<BigInt>) -> Form {
        Form { terms: BTreeMap::new(), constant: value.into() }
    }

    /// One variable.
    pub fn track(track: Track) -> Form {
        Form { terms: BTreeMap::from([(track, 1.into())]), constant: BigInt::zero() }
    }

    /// Its value, where it has no variable.
    pub fn value(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// It with `replacement` for `track`.
    #[must_use]
    pub fn substitute(&self, track: Track, replacement: &Form) -> Form {
        let mut rest = self.clone();
        rest.terms.remove(&track).map_or_else(|| self.clone(), |coefficient| &rest + &(replacement * &coefficient))
    }
}

impl Add for &Form {
    type Output = Form;
    fn add(self, other: &Form) -> Form {
        let mut sum = Form { terms: self.terms.clone(), constant: &self.constant + &other.constant };
        for (&track, coefficient) in &other.terms {
            *sum.terms.entry(track).or_default() += coefficient;
        }
        sum.terms.retain(|_, coefficient| !coefficient.is_zero());
        sum
    }
}

impl Add<i32> for &Form {
    type Output = Form;
    fn add(self, constant: i32) -> Form {
        self + &Form::of(constant)
    }
}

impl Mul<&BigInt> for &Form {
    type Output = Form;
    fn mul(self, factor: &BigInt) -> Form {
        let terms =
            self.terms.iter().filter(|_| !factor.is_zero()).map(|(&track, coefficient)| (track, coefficient * factor));
        Form { terms: terms.collect(), constant: &self.constant * factor }
    }
}

impl Neg for &Form {
    type Output = Form;
    fn neg(self) -> Form {
        self * &BigInt::from(-1)
    }
}

impl Sub for &Form {
    type Output = Form;
    fn sub(self, other: &Form) -> Form {
        self + &-other
    }
}
