//! A whole problem in the Kattis package format.

use std::time::Duration;

use crate::{
    Approach, Budget, Comparison, Error, Fate, Game, Integer, Language, Locale, PackageFile, Run, Warning, call,
};

/// How to make a package.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PackageOptions {
    /// The same seed gives the same tests.
    pub seed: u64,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
    /// How the judge compares outputs.
    pub comparison: Comparison,
    /// The language of the statement and the editorial.
    pub locale: Locale,
    /// The judge's time limit, which the solutions must fit; by default 2 s.
    pub time_limit: Option<Duration>,
    /// The judge's memory limit in bytes, likewise; by default 256 MiB.
    pub memory_limit: Option<u64>,
    /// Inputs of your own, which become further tests. Each must pass [`Game::validate`].
    pub own_inputs: Vec<String>,
}

/// A solution that some test of a package must kill.
pub struct WrongSolution<'a>(whowins_package::WrongSolution<'a>);

impl<'a> WrongSolution<'a> {
    /// One that `run` runs on an input, from up to the budget's number of threads at once.
    pub fn new(run: &'a (dyn Fn(&str) -> Run + Sync)) -> WrongSolution<'a> {
        WrongSolution(whowins_package::WrongSolution { source: None, run })
    }

    /// The same with its source file, so that it can go among the submissions.
    #[must_use]
    pub fn with_source(self, file_name: &'a str, contents: &'a [u8]) -> WrongSolution<'a> {
        WrongSolution(whowins_package::WrongSolution { source: Some((file_name, contents)), ..self.0 })
    }
}

/// A whole problem, as files that are yet to be written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// In the order of their paths.
    pub files: Vec<PackageFile>,
    /// How many tests it has, with the samples.
    pub tests: usize,
    /// Its accepted solutions. A judge takes no package without one.
    pub solutions: Vec<(Language, Approach)>,
    /// Whether an answer or a solution rests on a conjecture, which [`Game::allowing_conjecture`] permits.
    pub has_conjecture: bool,
    /// For each wrong solution, what became of it.
    pub wrong: Vec<Fate>,
    /// What it lacks.
    pub warnings: Vec<Warning>,
}

impl Game {
    /// Makes `problem.yaml`, a statement to start from, the tests, the validators, accepted solutions and the editorial.
    pub fn package(&self, options: &PackageOptions, budget: &Budget) -> Result<Package, Error> {
        self.package_against(options, &[], budget)
    }

    /// The same, with further tests until each of the `wrong` solutions fails one.
    pub fn package_against(
        &self,
        options: &PackageOptions,
        wrong: &[WrongSolution<'_>],
        budget: &Budget,
    ) -> Result<Package, Error> {
        let wrong: Vec<_> = wrong.iter().map(|solution| solution.0).collect();
        let options = whowins_package::Options {
            seed: options.seed,
            to: options.to.clone().map(|to| to.0),
            allows_conjecture: self.allows_conjecture,
            comparison: options.comparison,
            locale: options.locale,
            time_limit: options.time_limit,
            memory_limit: options.memory_limit,
            own_inputs: options.own_inputs.clone(),
        };
        let made = call(|| whowins_package::make(&self.setup, &options, &wrong, &budget.0))?;
        let outer = |inner| Language::all().iter().copied().find(|language| language.inner() == inner);
        Ok(Package {
            files: made.files,
            tests: made.tests,
            solutions: made.solutions.into_iter().filter_map(|(own, approach)| Some((outer(own)?, approach))).collect(),
            has_conjecture: made.has_conjecture,
            wrong: made.wrong,
            warnings: made.warnings.into_iter().map(Warning::of).collect(),
        })
    }
}
