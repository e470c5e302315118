//! Decides first-order arithmetic over a numeration system, by Büchi's method: a formula becomes an automaton that
//! reads the digits of its variables, most significant first. It knows nothing of games.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod adder;
mod atoms;
mod compile;
mod dfa;
mod form;
mod formula;
mod minimise;
mod numeration;
mod operations;
mod paths;
mod sums;

pub use compile::Compiler;
pub use dfa::Dfa;
pub use form::Form;
pub use formula::{Formula, Pattern, Predicate};
pub use numeration::{GreatestWord, Numeration, Prefix};
pub use paths::Paths;
use whowins_budget::Stop;

/// A variable over the natural numbers. Automata read the tracks of a column in ascending order, so related
/// variables should have near numbers.
pub type Track = u32;

/// Why there is no automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A budget ran out.
    #[error(transparent)]
    Stop(#[from] Stop),
    /// A constant has over about 80 bits, or there are too many tracks.
    #[error("a number is too large for the prover")]
    TooLarge,
    /// The formula uses a pattern that this numeration cannot recognise.
    #[error("the numeration cannot express it")]
    Numeration,
}
