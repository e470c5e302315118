//! The search for a law: a theorem for every value of some params, or one that needs more than automata.

mod guess;
mod induction;
mod search;

pub use guess::{Checked, FormulaSearch, Surmise};
pub use induction::{Judgement, prove_statement};
pub use search::{LawSearch, Subject, premises};
pub use whowins_verify::laws::{Formula, FormulaLaw, Law, Statement, Valuation, factors};
