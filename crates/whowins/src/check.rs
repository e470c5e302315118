//! Running someone's solution against the right answers.

use whowins_contest::check;

use crate::{Budget, Error, Game, Integer, Run, Solution, Verdict, call};

/// How to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The same seed gives the same cases.
    pub seed: u64,
    /// About how often the solution is run, before any failure is shrunk.
    pub runs: usize,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { seed: 0, runs: 1600, to: None }
    }
}

/// The least input that was found to break a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// What went wrong.
    pub verdict: Verdict,
    /// The whole input.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// The solution's output, cut short if it is very long; or how it crashed.
    pub got: String,
    /// Who wins the input's last case, and how.
    pub solution: Option<Solution>,
}

/// What a check found, and what it covered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// `None` if the solution passed.
    pub counterexample: Option<Counterexample>,
    /// How many cases were prepared.
    pub cases: usize,
    /// How many inputs they were packed into.
    pub runs: usize,
    /// How many of them the first player loses.
    pub losses: usize,
    /// How many of them are draws.
    pub draws: usize,
    /// How many of them are the small ones, which are all tried.
    pub small_cases: usize,
    /// Whether they are all that the limits allow.
    pub exhaustive: bool,
    /// The largest number in any of them.
    pub largest: Integer,
    /// Where the right answers fell short of the limits: the largest number of the least case that has none.
    pub unreached: Option<Integer>,
}

impl Game {
    /// Tries `solution`, which turns an input into a [`Run`], on cases within the game's `limits`. Outputs are compared
    /// word by word. It is called from up to the budget's number of threads at once.
    pub fn check(
        &self,
        options: &CheckOptions,
        solution: impl Fn(&str) -> Run + Sync,
        budget: &Budget,
    ) -> Result<Report, Error> {
        let options = check::Options { seed: options.seed, runs: options.runs, to: options.to.clone().map(|to| to.0) };
        let report = call(|| check::check(&self.setup, &options, &solution, &budget.0))?;
        let counterexample = report.counterexample.map(|found| Counterexample {
            verdict: found.verdict,
            input: found.input,
            expected: found.expected,
            got: found.got,
            solution: found.solution.map(|solution| Solution::of(&self.setup.game, self.setup.game.first, solution)),
        });
        Ok(Report {
            counterexample,
            cases: report.cases,
            runs: report.runs,
            losses: report.losses,
            draws: report.draws,
            small_cases: report.small_cases,
            exhaustive: report.exhaustive,
            largest: Integer(report.largest),
            unreached: report.unreached.map(Integer),
        })
    }
}
