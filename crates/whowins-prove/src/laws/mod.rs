//! The search for a law: a theorem for every value of some params, or one that needs more than automata.

mod claim;
mod guess;
mod induction;
pub mod misere;
mod moves;
pub mod recurrence;
mod search;

pub use claim::{Agreement, claimed_statement, compare};
pub use guess::{Checked, FormulaSearch, Surmise};
pub use induction::{Judgement, prove_statement};
pub use moves::{all_play_ends, solve_for_moves};
pub use search::{LawSearch, Subject, premises};
pub use whowins_verify::laws::{
    Aim, Entailment, Formula, FormulaLaw, Law, Part, Statement, Valuation, entails, factors,
};

pub use crate::export::export_law as export;
