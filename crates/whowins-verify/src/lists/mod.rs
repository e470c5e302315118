//! Proofs about lists and texts of any length.
//!
//! The rules are run on a list of which only a few members have names. Each *stretch* between those is known by its
//! length and its *totals*: what the folds of the claim and of the rules give on it. An index that falls into a stretch
//! splits it. What remains is arithmetic over a few numbers, which automata decide.
//!
//! | module | what it does |
//! | --- | --- |
//! | `term`, `value` | numbers, conditions and lists with unknowns in them |
//! | `path` | runs a question down every branch, and collects where it may hold |
//! | `stretch`, `total` | splitting a stretch, and what is known of its totals |
//! | `evaluate`, `functions`, `folds`, `choices` | the rule language on such values |
//! | `claim` | the questions that a claim raises at one position |
//! | `frame` | the forms of position that they are asked about |
//! | `argument` | the two rules of proof: for one length, and for all |

mod argument;
mod choices;
mod claim;
mod closure;
mod evaluate;
mod folds;
mod frame;
mod functions;
mod path;
mod stretch;
mod term;
mod total;
#[cfg(test)]
mod twin;
mod value;

pub use argument::{Flaw, ListTheorem, ListVerifier, Tactic};
pub use claim::{Claimed, Descent, ListClaim, Sense, homes};
pub use frame::Cursor;
