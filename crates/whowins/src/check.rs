//! Running someone's solution against the right answers.

use whowins_contest::check;

use crate::{Budget, Comparison, Error, Game, Integer, Run, Solution, Verdict, call};

/// How to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The same seed gives the same cases.
    pub seed: u64,
    /// How often the solution is run, before any failure is shrunk. More runs bring more cases. The default, 1600, is
    /// lowered to as few as 100 where an input holds many cases. Any other number is taken as it is.
    pub runs: usize,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Integer>,
    /// How its output is held against the right one.
    pub comparison: Comparison,
}

const USUAL_RUNS: usize = 1600;

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { seed: 0, runs: USUAL_RUNS, to: None, comparison: Comparison::default() }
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
    /// Whether `expected` is exact. Otherwise it rests on a conjecture, and the input is too large to confirm it.
    pub is_confirmed: bool,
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
    /// How many of them the first player wins. Where `print` asks only about other starts, none is won, lost or drawn.
    pub wins: usize,
    /// How many of them the first player loses.
    pub losses: usize,
    /// How many of them are draws.
    pub draws: usize,
    /// How many of them are the small ones, which are all tried.
    pub small_cases: usize,
    /// How many of their answers rest on a conjecture.
    pub conjectured: usize,
    /// Whether they are all that the limits allow.
    pub exhaustive: bool,
    /// The largest number in any of them.
    pub largest: Integer,
    /// The length of the longest list or text in any of them.
    pub longest: usize,
    /// Where the right answers fell short of the limits: the largest number of the least case that has none.
    pub unreached: Option<Integer>,
    /// The length of the longest list or text in that case.
    pub unreached_length: usize,
}

impl Game {
    /// Tries `solution`, which turns an input into a [`Run`], on cases within the game's `limits`. It is called
    /// from up to the budget's number of threads at once. Where no exact answer reaches the limits, a conjecture finds
    /// failures, and [`Counterexample::is_confirmed`] says whether one stands without it.
    pub fn check(
        &self,
        options: &CheckOptions,
        solution: impl Fn(&str) -> Run + Sync,
        budget: &Budget,
    ) -> Result<Report, Error> {
        let &CheckOptions { seed, runs, ref to, comparison } = options;
        let runs = if runs == USUAL_RUNS { 0 } else { runs };
        let options = check::Options { seed, runs, to: to.clone().map(|to| to.0), comparison };
        let report = call(|| check::check(&self.setup, &options, &solution, &budget.0))?;
        let counterexample = report.counterexample.map(|found| Counterexample {
            verdict: found.verdict,
            input: found.input,
            expected: found.expected,
            got: found.got,
            is_confirmed: found.is_confirmed,
            solution: found.solution.map(|(solution, starter)| Solution::of(&self.setup.game, starter, solution)),
        });
        Ok(Report {
            counterexample,
            cases: report.cases,
            runs: report.runs,
            wins: report.wins,
            losses: report.losses,
            draws: report.draws,
            small_cases: report.small_cases,
            conjectured: report.conjectured,
            exhaustive: report.exhaustive,
            largest: Integer(report.largest),
            longest: report.longest,
            unreached: report.unreached.map(Integer),
            unreached_length: report.unreached_length,
        })
    }
}
