//! The runs of a game's one input up to its limit: exact values, where no theorem gives them all.

use whowins_budget::{Budget, Stop};
use whowins_prove::Goal;
use whowins_rules::format::Slot;
use whowins_rules::{Calculator, Instance, Int};
pub use whowins_table::InputRun;
use whowins_table::{Wanted, runs_of_input};

/// Where an input has no limit, it is taken to go up to this.
const USUAL_LIMIT: u64 = 1_000_000_000_000_000_000;
/// More runs than this are no help to a reader, and these steps are for finding them.
const MOST_SHOWN: usize = 200;
const STEPS: u64 = 200_000_000;
/// Up to so many inputs a run, a list of the values says as much.
const SHORT_RUN: u64 = 100;

/// The runs of the legal inputs from `first` to `last`, if there are at most `most`.
pub fn runs_between(
    instance: &Instance,
    goal: Goal,
    ends: (&Int, &Int),
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<InputRun>>, Stop> {
    let wanted = if goal == Goal::Grundy { Wanted::GRUNDY } else { Wanted::OUTCOME };
    let mut runs = runs_of_input(instance, wanted, ends, most, budget)?;
    runs.iter_mut().for_each(|runs| runs.retain(|run| run.value.is_some()));
    Ok(runs.filter(|runs| !runs.is_empty()))
}

/// The runs within the input's limits, if they are few and long. A spent budget only means that there are none.
pub(crate) fn runs_to_show(instance: &Instance, goal: Goal, budget: &Budget) -> Option<Vec<InputRun>> {
    let budget = &budget.sparing_a_quarter().with_steps(STEPS);
    let mut calculator = Calculator::new(instance.params(), budget);
    let (first, last) = match instance.game().format.limits.iter().find(|limit| limit.slot == Slot::Input(0)) {
        Some(limit) => (calculator.num(&limit.low).ok()?.max(Int::ZERO), calculator.num(&limit.high).ok()?),
        None => (Int::ZERO, USUAL_LIMIT.into()),
    };
    let runs = runs_between(instance, goal, (&first, &last), MOST_SHOWN, budget).ok()??;
    (&last - &first > (SHORT_RUN * runs.len() as u64).into()).then_some(runs)
}
