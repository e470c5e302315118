//! A problem setter's test files.

use whowins_contest::test_data;

use crate::{Budget, Comparison, Error, Game, Integer, Kill, Run, Test, Warning, call};

/// How to make test files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// The same seed gives the same files.
    pub seed: u64,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
    /// How the output of a wrong solution is held against the right one.
    pub comparison: Comparison,
}

/// The test files of a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestData {
    /// Samples first, then from small to large, and last those that were added for a wrong solution. No two have the
    /// same input.
    pub tests: Vec<Test>,
    /// For each wrong solution, the tests that it fails, in order. None where no failure was found.
    pub kills: Vec<Vec<Kill>>,
    /// Where they fall short of the limits, and what they rest on.
    pub warnings: Vec<Warning>,
}

impl Game {
    /// Makes samples, edges and hard large cases within the game's `limits`, balanced between the results. An answer
    /// rests on a conjecture only under [`Game::allowing_conjecture`], and its test then says so.
    pub fn test_data(&self, options: &TestOptions, budget: &Budget) -> Result<TestData, Error> {
        self.test_data_against(options, &[], budget)
    }

    /// The same, with further cases until each of the `wrong` solutions fails one. Each turns an input into a [`Run`],
    /// and is called from up to the budget's number of threads at once.
    pub fn test_data_against(
        &self,
        options: &TestOptions,
        wrong: &[&(dyn Fn(&str) -> Run + Sync)],
        budget: &Budget,
    ) -> Result<TestData, Error> {
        let &TestOptions { seed, ref to, comparison } = options;
        let to = to.clone().map(|to| to.0);
        let options = test_data::Options { seed, to, allows_conjecture: self.allows_conjecture, comparison };
        let made = call(|| test_data::make(&self.setup, &options, wrong, &budget.0))?;
        Ok(TestData {
            tests: made.tests,
            kills: made.kills,
            warnings: made.warnings.into_iter().map(Warning::of).collect(),
        })
    }
}
