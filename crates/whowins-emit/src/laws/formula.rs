//! A formula for a family, proved or not.

use whowins_prove::laws::{Formula, FormulaLaw, Surmise};
use whowins_prove::{Formulas, Goal};
use whowins_words::words;

use super::require_premises;
use crate::lower::Writer;
use crate::plan::Heading;
use crate::problem::Problem;
use crate::theorem::{Applied, Statement, Subject};
use crate::{Approach, Fit, Program, Unfit, program};

/// The plan for a formula whose variables are those of `subject`.
fn applied<'a>(problem: &'a Problem<'a>, formula: &Formula, subject: Subject) -> Fit<Applied<'a>> {
    let goal = problem.goal();
    let formulas = match subject {
        Subject::Inputs => Formulas::of_law(formula, goal),
        Subject::Positions => Formulas::at_start(formula, &problem.rules.start, goal),
    };
    let lacking = if goal == Goal::Grundy { words!("Grundy values", " SG 值") } else { words!("outcomes", "胜负") };
    let statement = Statement::of_formulas(formulas, goal).ok_or_else(|| {
        Unfit::because(words!("it does not give the {lacking} of all starts", "它没有给出所有初始局面的{lacking}"))
    })?;
    Ok(Applied::new(problem, statement, Subject::Inputs))
}

pub(super) fn proved(problem: &Problem<'_>, writer: Writer<'_>, law: &FormulaLaw) -> Fit<Program> {
    let mut plan = applied(problem, &law.statement().formula, Subject::Positions)?;
    let params = if problem.reads_params() { ", for every value of the params" } else { "" };
    let evidence = format!("whowins proved this from the rules, by an induction over all positions{params}.");
    let heading = Heading::new(Approach::Formula, plan.in_words(), evidence);
    program::write(problem, writer, &mut plan, heading)
}

pub(crate) fn conjectured(problem: &Problem<'_>, writer: Writer<'_>, surmise: &Surmise) -> Fit<Program> {
    require_premises(problem, &surmise.statement().given)?;
    let subject = if surmise.is_over_inputs() { Subject::Inputs } else { Subject::Positions };
    let mut plan = applied(problem, &surmise.statement().formula, subject)?;
    let evidence = format!(
        "CONJECTURE, not proved: this program may be wrong. Its pattern was checked only for {} small positions.",
        surmise.checked().positions
    );
    let heading = Heading::new(Approach::Conjecture, plan.in_words(), evidence);
    program::write(problem, writer, &mut plan, heading)
}
