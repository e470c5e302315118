//! Refutes systems of polynomial inequalities over the integers, joined by and, or and not. It knows nothing of games.
//!
//! | module | what it does |
//! | --- | --- |
//! | `problem` | states a system |
//! | `sat` | chooses which inequalities hold, and learns from each contradiction |
//! | `simplex` | finds contradictions over the rationals, with each product for one more unknown |
//! | `solve` | cuts off a solution that is not whole, or whose products are wrong |
//! | `products` | says which true facts about products cut it off |
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod poly;
mod problem;
mod products;
mod sat;
mod simplex;
mod solve;
#[cfg(test)]
mod tests;

pub use poly::{Poly, Var};
pub use problem::{Node, Problem, Prop};
pub use solve::{Answer, Model};
use whowins_budget::Stop;

/// The reason for an assertion that says what a quotient is.
pub const DIVISION: &str = "division";
/// The reason for one that the search adds. Each is true of all integers.
pub const PRODUCT: &str = "a product";

/// Why a search ends early.
#[derive(Clone, Copy, Debug)]
enum Halt {
    Stop(Stop),
    /// A number does not fit 128 bits.
    Overflow,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}

/// `sum + a · b`.
#[inline]
fn plus_product(sum: i128, a: i128, b: i128) -> Result<i128, Halt> {
    let product = match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    };
    // The margin lets a result be negated, or moved by one, unchecked.
    product
        .and_then(|product| sum.checked_add(product))
        .filter(|sum| sum.unsigned_abs() < 1 << 126)
        .ok_or(Halt::Overflow)
}

/// The same number in 128 bits.
fn narrow(value: &num_bigint::BigInt) -> Result<i128, Halt> {
    plus_product(0, i128::try_from(value).map_err(|_| Halt::Overflow)?, 1)
}
