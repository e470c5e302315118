//! Automata over the members of a list or a text.

use crate::{Quantity, Verdict};

/// A finite automaton that reads one input, member by member, from state 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberAutomaton {
    /// What its states tell.
    pub quantity: Quantity,
    /// The list or text that it reads, in the rule language: `s`, or `reversed(a)`.
    pub reads: String,
    /// The name that `classes` give a member.
    pub member: String,
    /// Conditions in the rule language. Each member meets exactly one.
    pub classes: Vec<String>,
    /// By state and then by class, the next state.
    pub next: Vec<Vec<usize>>,
    /// By state, the value where the members end in it; `None` where no inputs within the premises do.
    pub values: Vec<Option<Verdict>>,
}
