//! The plain evaluator. It is the definition of the language: everything faster is tested against it.

mod arithmetic;
mod calculator;
mod data;
mod directory;
mod foresight;
mod functions;
mod members;
mod parts;
mod play;
mod primes;
mod sets;
mod start;

pub(crate) use arithmetic::{binary, too_large, unary};
pub use calculator::Calculator;
pub(crate) use calculator::closed;
pub use data::{Oracle, SharedOracle};
pub use play::{Bonus, End, Evaluator};
pub use primes::{is_prime_word, prime_factors};
