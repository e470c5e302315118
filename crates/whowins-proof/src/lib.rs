//! Guesses (untrusted) and verifies (trusted) statements about all positions of a game.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod answers;
mod failure;
mod finding;
mod guess;
mod layout;
mod logic;
mod survey;
mod synthesis;
mod values;
mod verify;

pub use answers::{Advice, Automaton, Formulas, Periodic, Periodicity};
pub use failure::Failure;
pub use finding::{Conjecture, DEFAULT_TIME, Finding, Unknown, prove, prove_resuming};
pub use guess::{Prover, find_theorem};
pub use survey::Survey;
pub use values::{Goal, Values};
pub use verify::{Method, Ranking, Side, Theorem, Verdict, Verifier};
pub use whowins_automata::Numeration;
