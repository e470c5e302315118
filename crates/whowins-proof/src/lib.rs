//! Guesses (untrusted) and verifies (trusted) statements about all positions of a game.
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod answers;
mod claim;
mod export;
mod failure;
mod finding;
mod guess;
mod layout;
mod logic;
mod survey;
mod synthesis;
mod values;
mod varied;
mod verify;

pub use answers::{Advice, Automaton, Formulas, Periodic, Periodicity};
pub use claim::{ClaimError, Ruling, judge_claim};
pub use export::{Checker, export};
pub use failure::Failure;
pub use finding::{Conjecture, DEFAULT_TIME, Finding, Unknown, prove, prove_resuming};
pub use guess::{Prover, find_theorem};
pub use survey::Survey;
pub use values::{Goal, Values};
pub use varied::{Varied, prove_varied, variations};
pub use verify::{Method, Ranking, Side, Theorem, Verdict, Verifier};
pub use whowins_logic::Numeration;
