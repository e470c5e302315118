//! The verifier alone, handed true and false claims.

mod arithmetic;
mod lists;
mod recurrences;
mod series;
mod tables;

use whowins_rules::Instance;
use whowins_testkit::budget;

fn instance(rules: &str) -> Instance {
    Instance::parse(rules, &budget()).unwrap()
}
