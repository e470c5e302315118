//! Boxes of positions.

use std::ops::{Deref, DerefMut};

use crate::{End, Interval};

/// A box: one interval for each coordinate. It is not called `Box`, which means something else in Rust.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cuboid<T = End>(Vec<Interval<T>>);

impl<T: Ord + Clone> Cuboid<T> {
    /// Whether it holds no position.
    pub fn is_empty(&self) -> bool {
        self.iter().any(Interval::is_empty)
    }

    /// Whether it holds all of `other`.
    pub fn encloses(&self, other: &Self) -> bool {
        self.iter().zip(other.iter()).all(|(outer, inner)| outer.encloses(inner))
    }

    /// The positions in both.
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        self.iter().zip(other.iter()).map(|(a, b)| a.meet(b)).collect()
    }

    /// The least box that holds both.
    #[must_use]
    pub fn hull(&self, other: &Self) -> Self {
        self.iter().zip(other.iter()).map(|(a, b)| a.hull(b)).collect()
    }
}

impl Cuboid {
    /// About how many positions it holds.
    pub fn volume(&self) -> f64 {
        self.iter().map(Interval::size).product()
    }
}

impl Cuboid<i64> {
    /// About how many positions it holds.
    pub fn volume(&self) -> f64 {
        self.iter().map(|side| side.count() as f64).product()
    }
}

impl<T> FromIterator<Interval<T>> for Cuboid<T> {
    fn from_iter<Sides: IntoIterator<Item = Interval<T>>>(sides: Sides) -> Self {
        Cuboid(sides.into_iter().collect())
    }
}

impl<T> Deref for Cuboid<T> {
    type Target = [Interval<T>];

    fn deref(&self) -> &[Interval<T>] {
        &self.0
    }
}

impl<T> DerefMut for Cuboid<T> {
    fn deref_mut(&mut self) -> &mut [Interval<T>] {
        &mut self.0
    }
}
