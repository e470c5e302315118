//! The plain evaluator. It is the definition of the language: everything faster is tested against it.

mod arithmetic;
mod calculator;
mod foresight;
mod members;
mod play;
mod primes;
mod sets;

pub(crate) use arithmetic::{binary, too_large, unary};
pub use calculator::Calculator;
pub use play::Evaluator;
pub(crate) use sets::closed_set;
