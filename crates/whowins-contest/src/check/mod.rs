//! Runs someone's solution against the answers: on small cases first, and on each stage before the next is worked out.

mod campaign;
pub(crate) mod run;
mod shrink;
mod smaller;

use whowins_budget::Budget;
use whowins_engine::{Error, Solution};
use whowins_rules::{Int, Outcome, Setup};

use crate::answer_key::AnswerKey;
use crate::compare::Comparison;
use crate::sampler::{Kind, Sampler, Trial};
use crate::space::Space;
pub(crate) use campaign::Campaign;
use run::Runner;
pub use run::{Run, Solver, Verdict};
use shrink::Failure;

/// What may be spent on cases that prove to be out of reach.
pub(crate) const FUND: u64 = 500_000_000;
/// What may be spent on saying how the failing case is won.
const SOLVING_STEPS: u64 = 200_000_000;

/// How to check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The same seed gives the same cases.
    pub seed: u64,
    /// How often the solution is run, before any failure is shrunk; 0 for a number that suits the format.
    pub runs: usize,
    /// How large a number may be that is read and has no limit; by default 10¹⁸.
    pub to: Option<Int>,
    /// How its output is held against the right one.
    pub comparison: Comparison,
}

/// The least input that was found to break a solution.
#[derive(Clone, Debug)]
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
    /// Who wins the input's last case and how, with the index of the player who starts it.
    pub solution: Option<(Solution, usize)>,
}

/// What a check found, and what it covered.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// `None` if the solution passed.
    pub counterexample: Option<Counterexample>,
    /// How many cases were prepared.
    pub cases: usize,
    /// How many inputs they were packed into.
    pub runs: usize,
    /// How many of them the first player wins.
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
    pub largest: Int,
    /// The length of the longest list or text in any of them.
    pub longest: usize,
    /// Where the right answers fell short of the limits: the largest number of the least case that has none.
    pub unreached: Option<Int>,
    /// The length of the longest list or text in that case.
    pub unreached_length: usize,
}

impl Report {
    fn count(&mut self, trial: &Trial) {
        self.cases += 1;
        self.wins += usize::from(trial.truth.outcome == Some(Outcome::Win));
        self.losses += usize::from(trial.truth.outcome == Some(Outcome::Lose));
        self.draws += usize::from(trial.truth.outcome == Some(Outcome::Draw));
        self.small_cases += usize::from(trial.kind() == Kind::Small);
        self.conjectured += usize::from(trial.truth.is_guess);
        self.largest = trial.digest.size.height.clone().max(std::mem::take(&mut self.largest));
        self.longest = self.longest.max(trial.digest.length);
    }
}

fn counterexample(space: &Space, key: &mut AnswerKey<'_>, failure: Failure) -> Result<Counterexample, Error> {
    let Failure { batch, file, fault: (verdict, got) } = failure;
    // Under `cases n in`, the last start is seldom the one at fault.
    let last = batch.last().filter(|last| last.truth.outcome.is_some() && !file.is_guess && !space.has_rounds());
    let solution = last.map(|trial| {
        key.ask_within(&trial.case, false, SOLVING_STEPS, |session, start| {
            Ok((session.solve(start, Solution::LISTED_MOVES)?, session.starter(space.terms(&trial.case))?))
        })
    });
    Ok(Counterexample {
        verdict,
        expected: file.expected.text().to_owned(),
        is_confirmed: !file.is_guess,
        input: file.input,
        got,
        solution: solution.transpose()?.flatten(),
    })
}

/// Tries `solution`, which turns an input into a [`Run`], on cases within the game's `limits`.
pub fn check(setup: &Setup, options: &Options, solution: &Solver<'_>, budget: &Budget) -> Result<Report, Error> {
    let space = Space::new(setup, options.to.as_ref(), budget)?;
    let mut sampler = Sampler::new(&space, AnswerKey::new(&space, true, FUND, space.budget()), options.seed);
    let runner = Runner { solution, comparison: options.comparison, budget };
    let (mut report, failure) = Campaign::new(&space, &mut sampler, runner, options.runs).run()?;
    if report.cases == 0 {
        return Err(sampler.why_none());
    }
    report.counterexample = failure.map(|failure| counterexample(&space, &mut sampler.key, failure)).transpose()?;
    Ok(report)
}
