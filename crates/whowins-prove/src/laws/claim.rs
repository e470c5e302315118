//! The user's own losing condition or Grundy value, as the statement of a law or as what follows from one.

use whowins_budget::Budget;
use whowins_rules::{CmpOp, Cond, Node, Num};
use whowins_verify::laws::{Entailment, Formula, FormulaLaw, Statement, defined, entails};
use whowins_verify::{Expression, Goal};

use super::Subject;
use crate::Formulas;

/// What `claim` says of every position; `None` unless the inputs are the position.
pub fn claimed_statement(subject: &Subject, claim: &Expression, budget: &Budget) -> Option<Statement> {
    let (family, never) = (&subject.family, Cond::Const(false));
    let formula = match claim {
        Expression::Cond(lose) => Formula::Outcome { lose: family.cond(lose, budget), draw: never },
        Expression::Num(value) => Formula::Grundy { value: family.num(value, budget), vague: never },
    };
    let is_about_positions = family.rules().starts_at_inputs(family.game().inputs.len());
    is_about_positions.then(|| Statement { given: subject.given.clone(), formula })
}

/// Whether `claim`, over the inputs, is shown to be no error and to say what `law` does of every legal start.
pub fn follows(law: &FormulaLaw, claim: &Expression, budget: &Budget) -> bool {
    let (family, start) = (law.family(), &law.family().rules().start);
    let known = Formulas::at_start(&law.statement().formula, start, Goal::Grundy);
    let agreement = match (claim, known) {
        (Expression::Cond(claim), Formulas { lose: Some(lose), .. }) => {
            let claim = family.cond(claim, budget);
            let is_same = Cond::If(Box::new(lose), Box::new(claim.clone()), Box::new(claim.clone().negated()));
            [defined(Node::Cond(&claim)), is_same]
        }
        (Expression::Num(claim), Formulas { grundy: Some(value), .. }) => {
            let claim = family.num(claim, budget);
            [defined(Node::Num(&claim)), claim.compare(CmpOp::Eq, value)]
        }
        _ => return false,
    };
    let mut given = law.statement().given.clone();
    given.extend((0..family.game().inputs.len()).map(|input| Num::Var(input).compare(CmpOp::Ge, 0)));
    given.extend(start.iter().filter(|part| part.copies.is_none()).map(|part| family.is_legal(&part.target)));
    agreement.iter().all(|goal| entails(&given, goal, budget) == Ok(Entailment::Holds))
}
