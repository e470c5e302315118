//! The trusted rules of proof, and the only maker of a [`Theorem`]. What is handed to it is a mere guess, but for
//! a table too large to check: the theorem then names the kernel that it trusts.
//!
//! It may use the rules' own evaluator and the automata, and nothing else: it cannot name a kernel or a guesser.
//!
//! | module | what it does |
//! | --- | --- |
//! | [`translation`] | writes the rules as first-order formulas |
//! | [`obligations`] | says what an induction must show |
//! | `argument` | the four ways to a theorem |
//! | `corollary` | what follows from one: moves, periods, and that a formula says the same |
//! | [`laws`] | theorems for every value of some params, and those that need more than automata |
//! | [`lists`] | the same ends for lists and texts of any length |
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod argument;
mod corollary;
mod error;
pub mod laws;
mod layout;
pub mod lists;
pub mod obligations;
mod periodic_table;
mod ranking;
mod theorem;
pub mod translation;
mod values;
mod verifier;

pub use argument::{Argument, ClaimedTable, OctalCode, Recurrence, Verdict, Window, exhaustion, guy_smith};
pub use corollary::{ArithmeticPeriod, LinearSeries, MexPairs, Mistake, Series};
pub use corollary::{
    Automaton, Cyclic, Expression, LegalValues, Lemma, Periodic, Periodicity, Separated, least_period,
};
pub use error::{Error, Result};
pub use layout::{Axis, Layout};
pub use periodic_table::{Period, PeriodicTable};
pub use ranking::{Ranking, Side};
pub use theorem::{Theorem, remembered};
pub use values::{Goal, Values, outcome_of};
pub use verifier::Verifier;
