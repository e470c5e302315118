//! Rules for games on lists and text: fitted to solved samples, attacked on fresh ones, and played by. Nothing here
//! proves anything.
//!
//! | start at | to see |
//! | --- | --- |
//! | `rule` | what a rule says, and its value at some inputs |
//! | `samples` | inputs that keep a problem's promises, with their true values |
//! | `search` | the grammar, and the search through it |
//! | `attack` | what a guess must survive |
//! | `moves` | good moves from a rule, without listing all moves |
//! | `estimate` | how `moves` rules out many moves at once |
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod attack;
mod automaton;
mod estimate;
#[cfg(test)]
mod fixtures;
mod moves;
mod rule;
mod samples;
mod search;

pub use attack::{Attacked, Counterexample, Evidence, attack, blame, least_counterexample};
pub use automaton::MemberAutomaton;
pub use moves::{GoodMoves, good_moves};
pub use rule::{Formula, Prepared, Quantity, Rule, Verdict, Written, input_kinds, inputs_of, premises, unless_faulty};
pub use samples::{Sample, Sampler, Subject, total_length};
pub use search::{Fitted, Fitter, free_name};
