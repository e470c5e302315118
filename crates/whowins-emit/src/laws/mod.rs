//! Programs that rest on a law, or on a conjecture about a family.

mod formula;
mod misere;
mod recurrence;

pub(crate) use formula::conjectured;
pub(crate) use misere::within_limits as misere_sums;
use whowins_budget::Budget;
use whowins_prove::laws::Law;
use whowins_rules::Cond;

use crate::lower::Writer;
use crate::problem::Problem;
use crate::{Fit, Program, Unfit};

/// The program by `law`, whose free params are all the numbers among those that are read.
pub(crate) fn write<'w>(
    problem: &Problem<'_>,
    writer: &dyn Fn() -> Writer<'w>,
    law: &Law,
    budget: &Budget,
) -> Fit<Program> {
    require_premises(problem, law.given())?;
    match law {
        Law::Formula(law) => formula::proved(problem, writer(), law),
        Law::Misere(law) => misere::proved(problem, writer(), law, budget),
        Law::Recurrence(law) => recurrence::proved(problem, writer, law, budget),
    }
}

/// Refuses limits that do not promise all that is `given`.
fn require_premises(problem: &Problem<'_>, given: &[Cond]) -> Fit<()> {
    let Some(open) = given.iter().find(|premise| !problem.facts.given(premise, false).is_impossible()) else {
        return Ok(());
    };
    let premise = problem.game.input_names().cond(open);
    Err(Unfit::unpromised(&premise))
}
