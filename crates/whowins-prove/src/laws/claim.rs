//! The user's own losing condition or Grundy value, as the statement of a law or as what follows from one.

use whowins_budget::Budget;
use whowins_rules::{Calculator, CmpOp, Cond, Evaluator, Int, Node, Num};
use whowins_verify::laws::recurrence::terms::holds_at;
use whowins_verify::laws::{Entailment, Formula, Law, Statement, defined, entails};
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

/// How a claim stands to a law.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// It is no error, and says what the law does of every legal start.
    Full,
    /// It is wrong at these inputs, under the params of the family's first member.
    WrongAt(Vec<Int>),
    /// Neither could be shown.
    Unknown,
}

/// Holds `claim`, which is over the inputs, against `law`.
pub fn compare(law: &Law, claim: &Expression, budget: &Budget) -> Agreement {
    let (family, start) = (law.family(), &law.family().rules().start);
    let (known, within) = match law {
        Law::Formula(law) => (Formulas::at_start(&law.statement().formula, start, Goal::Grundy), &[][..]),
        Law::Recurrence(law) => (Formulas::of_recurrence(law, Goal::Grundy, budget), &law.claim().within[..]),
        Law::Misere(_) => return Agreement::Unknown,
    };
    let agrees = match (claim, known) {
        (Expression::Cond(claim), Formulas { lose: Some(lose), .. }) => {
            let claim = family.cond(claim, budget);
            let is_same = Cond::If(Box::new(lose), Box::new(claim.clone()), Box::new(claim.clone().negated()));
            Cond::all([defined(Node::Cond(&claim)), is_same])
        }
        (Expression::Num(claim), Formulas { grundy: Some(value), .. }) => {
            let claim = family.num(claim, budget);
            Cond::all([defined(Node::Num(&claim)), claim.compare(CmpOp::Eq, value)])
        }
        _ => return Agreement::Unknown,
    };
    let inputs = 0..family.game().inputs.len();
    let mut given = law.given().to_vec();
    // The law says nothing of the starts that it is not about, and the claim does.
    let is_covered = Cond::all(start.iter().flat_map(|part| within.iter().map(|bound| holds_at(bound, &part.target))));
    given.extend(inputs.clone().map(|input| Num::Var(input).compare(CmpOp::Ge, 0)));
    given.extend(start.iter().filter(|part| part.copies.is_none()).map(|part| family.is_legal(&part.target)));
    let point = match entails(&given, &Cond::all([is_covered.clone(), agrees.clone()]), budget) {
        Ok(Entailment::Holds) => return Agreement::Full,
        Ok(Entailment::Doubt(point)) => point,
        _ => return Agreement::Unknown,
    };
    let inputs: Vec<Int> = inputs.map(|input| point.variables.get(&input).cloned().unwrap_or_default()).collect();
    let is_legal = matches!(Evaluator::new(family.first(), budget).try_start(&inputs), Ok(Some(_)));
    let is_wrong = Cond::all(given.into_iter().chain([is_covered, agrees.negated()]));
    match Calculator::new(family.first().params(), budget).at(&inputs).cond(&is_wrong) {
        Ok(true) if is_legal => Agreement::WrongAt(inputs),
        _ => Agreement::Unknown,
    }
}
