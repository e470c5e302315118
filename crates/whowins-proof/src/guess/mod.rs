//! Guessing. Nothing here is trusted: a wrong guess is merely rejected.

mod learner;
mod patch;
pub(crate) mod periodic;
pub(crate) mod rankings;
mod search;
mod sieve;

pub use search::{Prover, find_theorem};
