//! Turns the rules of any game into programs for the machine: one that lists the moves of a position, and one that
//! values a whole region.
//!
//! | module | its job |
//! | --- | --- |
//! | `forms` | each state variable becomes a few whole numbers, its coordinates |
//! | `lower` | expressions become code, with the `builder`, the `store` of known data and the `runtime` |
//! | `region` | bounds on the coordinates that play never leaves |
//! | `expand`, `sweep` | the two programs |
//!
//! All numbers are machine words. Wherever that or anything else is in doubt, the answer is [`Refusal::Unsure`].
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod builder;
mod compiled;
mod expand;
mod forms;
mod lower;
mod region;
mod runtime;
mod signature;
mod store;
mod sweep;
mod workshop;

use whowins_budget::Stop;
use whowins_rules::Error;

pub use compiled::{Compiled, Expansion, Preferences};
pub use expand::{KeyShape, Note};
pub use sweep::{Goal, Plan, Table};
pub use whowins_machine::Mode;

/// Why there is no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A budget is spent.
    Stop(Stop),
    /// The rules are in error, a number is too large for a word, or a form is not supported. The plain search has the
    /// answer or the message.
    Unsure,
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::Stop(stop)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        if let Error::Stop(stop) = error { Refusal::Stop(stop) } else { Refusal::Unsure }
    }
}
