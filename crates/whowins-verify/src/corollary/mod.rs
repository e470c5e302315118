//! What follows from a theorem: its values over the inputs, its period, good moves, small lemmas, and that a formula
//! or a recurrence says the same.

mod automaton;
mod equality;
mod legal_values;
mod lemma;
mod moves;
mod period;
mod series;

pub use automaton::Automaton;
pub use equality::{Cyclic, Expression, Separated};
pub use legal_values::LegalValues;
pub use lemma::Lemma;
pub(crate) use moves::read_moves;
pub use period::{Periodic, Periodicity, least_period};
pub use series::{ArithmeticPeriod, LinearSeries, MexPairs, Mistake, Series};
