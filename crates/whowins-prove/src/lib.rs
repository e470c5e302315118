//! All guessing: periods, automata, formulas and rankings. Nothing here can make a theorem; it can only put a guess
//! before `whowins-verify`.
//!
//! | start at | to see |
//! | --- | --- |
//! | `prover` | the list of guessers, and how they take turns |
//! | `finding` | the whole of `prove`: a theorem, or else a conjecture, or else a table |
//! | `restate` | a theorem as formulas, examples and a strategy |
//! | `count` | what the rows of a table add up to, from a theorem |
//! | `laws::guess` | the search for a formula that holds for every value of some params |
//! | `synthesis` | the search for a formula |
//!
//! This crate is private to whowins and promises nothing: use the `whowins` crate.

mod claim;
mod conjecture;
mod count;
mod export;
mod finding;
mod guess;
mod input_table;
pub mod laws;
mod lists;
mod obstacle;
mod prover;
mod rays;
mod restate;
mod synthesis;
mod varied;

pub use claim::{ClaimError, Ruling, judge_claim};
pub use count::{Census, Counted, Totals};
pub use export::{Checker, DigitAutomaton, Export, Output, export};
pub use finding::{Conjecture, DEFAULT_TIME, Finding, Unproved, check_goal, prove};
pub use guess::periodic::period_of;
pub use input_table::InputTable;
pub use lists::{Descent, RuleFinding, RuleProof, RuleSearch, Standing, has_list_inputs, judge_formula, prove_rule};
pub use obstacle::Obstacle;
pub use prover::{Diagnosis, Prover, find_theorem};
pub use rays::{Ray, Rays, Sequence, Surd};
pub use restate::series;
pub use restate::{Advice, Formulas, Proved};
pub use varied::{Knowledge, Variation, Varied, prove_each, prove_varied, variations};
pub use whowins_fit as fit;
pub use whowins_logic::Numeration;
pub use whowins_verify::{Argument, Automaton, Expression, Goal, Lemma, Period, Periodic, Periodicity, Ranking, Side};
pub use whowins_verify::{ArithmeticPeriod, Series};
