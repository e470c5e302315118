//! The prover, from rules to theorems.

mod count;
mod guess;
mod induction;
mod lemmas;
mod lists;
mod literature;
mod misere;
mod random;
mod recurrences;
mod traps;
mod walnut;

use whowins_budget::Budget;
use whowins_prove::{Goal, Obstacle, Proved, find_theorem};
use whowins_rules::Instance;

/// Steps, not time, so that a slow machine gives the same results.
fn budget() -> Budget {
    whowins_testkit::budget().with_steps(20_000_000)
}

fn theorem(rules: &str, goal: Goal) -> Result<Proved, Obstacle> {
    find_theorem(&Instance::parse(rules, &whowins_testkit::budget()).unwrap(), goal, &budget())
}
