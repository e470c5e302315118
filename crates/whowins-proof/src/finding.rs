//! The whole of `prove`: a theorem, or else a conjecture, or else what was seen.

use std::path::Path;
use std::time::Duration;

use whowins_budget::{Budget, Stop};
use whowins_rules::{Diagnostic, Error, Instance};

use crate::answers::{Formulas, Periodic, of_period};
use crate::failure::{Attempt, Failure};
use crate::guess::Prover;
use crate::survey::Survey;
use crate::synthesis::Vocabulary;
use crate::values::Goal;
use crate::verify::Theorem;

/// How long a search for a proof goes on, unless the budget has a deadline.
pub const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// What the table behind a conjecture may cost.
pub(crate) const SURVEY_STEPS: u64 = 40_000_000;
/// Fewer values than this make no conjecture.
const LEAST_EVIDENCE: usize = 64;

/// A pattern that fits all that was computed. It may be false.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// Over the inputs.
    pub formulas: Formulas,
    /// For one input.
    pub period: Option<Periodic>,
    /// What it fits.
    pub survey: Survey,
    /// Why it is not proved.
    pub reason: Failure,
}

/// No pattern was found.
#[derive(Clone, Debug)]
pub struct Unknown {
    /// What was computed.
    pub survey: Survey,
    /// Why there is no theorem.
    pub reason: Failure,
}

/// What a search for the pattern ends with.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Finding {
    Proved(Theorem),
    Conjecture(Box<Conjecture>),
    Unknown(Unknown),
}

/// Refuses a game with no position, Grundy values for a game that has none, and sums that the language does not allow.
pub(crate) fn check_goal(instance: &Instance, goal: Goal) -> Result<(), Diagnostic> {
    let (game, mut ranges) = (instance.game(), instance.game().state.iter().zip(instance.bounds()));
    if let Some((variable, _)) = ranges.find(|(_, bounds)| !bounds.contains(&bounds.low)) {
        let message = format!("no position is legal, as the range of `{}` is empty", variable.name);
        return Err(Diagnostic::at(variable.span, message)
            .hint("a range is written from low to high")
            .within(&game.source));
    }
    if goal == Goal::Grundy && !instance.has_grundy_values() {
        let hint =
            "they need normal play, with no `turn` and no `win if`, `lose if` or `draw if`; leave out `--grundy`";
        return Err(Diagnostic::new("this game has no Grundy values").hint(hint));
    }
    if instance.rules().starts_single() { Ok(()) } else { instance.sum_convention().map(drop) }
}

/// A part of the time that is left; the rest is for what follows.
pub(crate) fn part_of(budget: &Budget, share: f64) -> Budget {
    budget.time_left().map_or_else(|| budget.clone(), |left| budget.with_timeout(left.mul_f64(share)))
}

/// Finds the pattern and proves it if it can. A spent budget is no error.
pub fn prove(instance: &Instance, goal: Goal, budget: &Budget) -> Result<Finding, Error> {
    prove_resuming(instance, goal, None, budget)
}

/// Like [`prove`]; the search for an octal game's period resumes from `checkpoint` and saves to it.
pub fn prove_resuming(
    instance: &Instance,
    goal: Goal,
    checkpoint: Option<&Path>,
    budget: &Budget,
) -> Result<Finding, Error> {
    check_goal(instance, goal)?;
    let budget = &budget.or_timeout(DEFAULT_TIME);
    let mut prover = Prover::new(instance, goal, budget).with_checkpoint(checkpoint);
    let reason = match prover.run(&part_of(budget, 0.85)) {
        Ok(theorem) => return Ok(Finding::Proved(theorem)),
        Err(Failure::Checkpoint(cause)) => return Err(cause.into()),
        Err(reason) => reason,
    };
    let octal = prover.abandon(budget);
    if !octal.is_empty() && instance.rules().starts_at_inputs(instance.game().inputs.len()) {
        // The Guy–Smith criterion was tried on all of these, so any shorter evidence for a period would be weak.
        return Ok(Finding::Unknown(Unknown { survey: Survey::of_nimbers(goal, &octal), reason }));
    }
    let survey = Survey::new(instance, goal, &part_of(budget, 0.6).with_steps(SURVEY_STEPS))?;
    Ok(match conjecture(instance, goal, &survey, &mut prover, budget) {
        Ok(Some((formulas, period))) => Finding::Conjecture(Box::new(Conjecture { formulas, period, survey, reason })),
        Err(Failure::Stop(Stop::Cancelled)) => Finding::Unknown(Unknown { survey, reason: Stop::Cancelled.into() }),
        _ => Finding::Unknown(Unknown { survey, reason }),
    })
}

fn conjecture(
    instance: &Instance,
    goal: Goal,
    survey: &Survey,
    prover: &mut Prover,
    budget: &Budget,
) -> Attempt<Option<(Formulas, Option<Periodic>)>> {
    if survey.rows.len() < LEAST_EVIDENCE {
        return Ok(None);
    }
    let vocabulary = Vocabulary::new(instance, instance.game().inputs.len(), None);
    let period = survey.period();
    let formulas = match &period {
        Some(periodic) => of_period(periodic, goal, vocabulary, budget)?,
        None => Formulas::fit(goal, &vocabulary, &|question| Ok(Box::new(survey.evidence(question))), 2, budget)?,
    };
    let says_something =
        period.is_some() || if goal == Goal::Grundy { formulas.grundy.is_some() } else { formulas.lose.is_some() };
    // What fits the table may still be known to fail beyond it.
    Ok((says_something && !prover.refutes(&formulas, period.as_ref(), budget)?).then_some((formulas, period)))
}
