//! A problem setter's test files.

use crate::{Budget, Error, Game, Integer, Test, Warning, call};

/// How to make test files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// The same seed gives the same files.
    pub seed: u64,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
}

/// The test files of a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestData {
    /// Samples first, then from small to large. No two have the same input.
    pub tests: Vec<Test>,
    /// Where they fall short of the limits.
    pub warnings: Vec<Warning>,
}

impl Game {
    /// Makes samples, edges and hard large cases within the game's `limits`, balanced between the results.
    pub fn test_data(&self, options: &TestOptions, budget: &Budget) -> Result<TestData, Error> {
        let to = options.to.as_ref().map(|to| &to.0);
        let made = call(|| whowins_contest::test_data::make(&self.setup, options.seed, to, &budget.0))?;
        Ok(TestData { tests: made.tests, warnings: made.warnings.into_iter().map(Warning).collect() })
    }
}
