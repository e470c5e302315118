//! Which tests a wrong solution fails, and one more for each that fails none.

use whowins_budget::Budget;
use whowins_engine::Fallible;

use super::{Files, Options};
use crate::batch::File;
use crate::check::run::Runner;
use crate::check::{Campaign, Solver, Verdict};
use crate::sampler::Sampler;
use crate::space::Space;

/// How many checks, each with cases of its own, a solution gets before it is called a survivor.
const CHECKS: u64 = 3;

/// A test that a wrong solution fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kill {
    /// Its index among the tests.
    pub test: usize,
    /// How it fails.
    pub verdict: Verdict,
}

/// The kills among the files from index `from` on.
fn kills(runner: Runner<'_>, files: &Files, from: usize) -> Fallible<Vec<Kill>> {
    let inputs: Vec<&File> = files.0[from..].iter().map(|(_, file)| file).collect();
    Ok(runner
        .faults(&inputs, true)?
        .into_iter()
        .map(|(index, (verdict, _))| Kill { test: from + index, verdict })
        .collect())
}

/// Adds the least failing input of each solution that passes all `files`, and gives the kills of each.
pub(super) fn add<'a>(
    space: &'a Space,
    mut sampler: Sampler<'a>,
    files: &mut Files,
    wrong: &[&Solver<'_>],
    options: &Options,
    budget: &Budget,
) -> Fallible<Vec<Vec<Kill>>> {
    let runners = wrong.iter().map(|&solution| Runner { solution, comparison: options.comparison, budget });
    let mut found = Vec::new();
    for runner in runners.clone() {
        let own = kills(runner, files, 0)?;
        let tried = files.0.len();
        for round in (1..=CHECKS).filter(|_| own.is_empty()) {
            sampler = Sampler::new(space, sampler.key, options.seed.wrapping_add(round));
            let (report, failure) = Campaign::new(space, &mut sampler, runner, 0).run()?;
            if failure.map(|failure| files.add("kill", failure.file)).is_some() || report.exhaustive {
                break;
            }
        }
        found.push((own, tried));
    }
    if sampler.key.is_refuted() && files.0.iter().any(|(_, file)| file.is_guess) {
        files.0.retain(|(_, file)| !file.is_guess);
        found.fill((Vec::new(), 0));
    }
    let with_later =
        |((own, tried), runner): ((Vec<Kill>, usize), Runner<'_>)| Ok([own, kills(runner, files, tried)?].concat());
    found.into_iter().zip(runners).map(with_later).collect()
}
