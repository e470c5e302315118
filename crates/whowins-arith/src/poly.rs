//! Polynomials with integer coefficients.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::Zero;

/// An integer unknown, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

/// A product of unknowns, ascending. The empty one is 1.
pub(crate) type Monomial = Vec<Var>;

/// A sum of distinct monomials, each with a coefficient that is not 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Poly(BTreeMap<Monomial, BigInt>);

pub(crate) fn times(a: &[Var], b: &[Var]) -> Monomial {
    let mut product = [a, b].concat();
    product.sort_unstable();
    product
}

impl Poly {
    /// A constant.
    pub fn of(value: impl Into<BigInt>) -> Poly {
        Poly::sum([(Vec::new(), value.into())])
    }

    pub(crate) fn monomial(monomial: &[Var]) -> Poly {
        Poly::sum([(monomial.to_vec(), 1.into())])
    }

    pub(crate) fn sum(terms: impl IntoIterator<Item = (Monomial, BigInt)>) -> Poly {
        let mut sum: BTreeMap<Monomial, BigInt> = BTreeMap::new();
        for (monomial, by) in terms {
            *sum.entry(monomial).or_default() += by;
        }
        sum.retain(|_, by| !by.is_zero());
        Poly(sum)
    }

    /// Each monomial with its coefficient, the constant first.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&[Var], &BigInt)> + Clone {
        self.0.iter().map(|(monomial, by)| (&monomial[..], by))
    }

    /// Its value where all unknowns are 0.
    pub fn constant_term(&self) -> BigInt {
        self.0.get(&[][..]).cloned().unwrap_or_default()
    }

    /// Its value, where it has no unknown.
    pub fn constant(&self) -> Option<BigInt> {
        (self.degree() == 0).then(|| self.constant_term())
    }

    /// The most unknowns in one monomial.
    pub fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    /// The same with each coefficient changed.
    pub(crate) fn map(&self, change: impl Fn(&BigInt) -> BigInt) -> Poly {
        Poly::sum(self.terms().map(|(monomial, by)| (monomial.to_vec(), change(by))))
    }
}

impl Add for &Poly {
    type Output = Poly;

    fn add(self, other: &Poly) -> Poly {
        Poly::sum(self.0.clone().into_iter().chain(other.0.clone()))
    }
}

impl Neg for &Poly {
    type Output = Poly;

    fn neg(self) -> Poly {
        self.map(|by| -by)
    }
}

impl Sub for &Poly {
    type Output = Poly;

    fn sub(self, other: &Poly) -> Poly {
        self + &-other
    }
}

impl Mul for &Poly {
    type Output = Poly;

    fn mul(self, other: &Poly) -> Poly {
        Poly::sum(self.terms().flat_map(|(a, x)| other.terms().map(move |(b, y)| (times(a, b), x * y))))
    }
}
