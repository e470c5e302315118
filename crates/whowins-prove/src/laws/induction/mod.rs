//! Finds what an induction on a formula needs, the good moves and a ranking, and puts it before the verifier.

use whowins_budget::{Budget, Stop};
use whowins_rules::{Family, Int};
use whowins_verify::laws::{FormulaLaw, Statement};

use crate::Obstacle;

/// What became of a statement.
#[derive(Clone, Debug)]
pub enum Judgement {
    /// It is a law.
    Proved(FormulaLaw),
    /// It contradicts the rules at this position, so it is wrong there or one move further.
    Refuted {
        /// The values of the free params.
        params: Vec<Int>,
        /// The coordinates.
        position: Vec<Int>,
        /// The parts that the offending move leaves, if one move shows it.
        next: Vec<Vec<Int>>,
    },
    /// Neither could be shown.
    Open(Obstacle),
}

/// Tries to prove `statement` for the members of `family` that keep its premises.
pub fn prove_statement(_family: &Family, _statement: &Statement, _budget: &Budget) -> Result<Judgement, Stop> {
    Ok(Judgement::Open(Obstacle::NoPattern))
}
